//! The functions and globals on which libNVVM or an older NVPTX back end aborts.

use pliron_llvm::ops::GlobalOp;

use crate::ir::alias::AliasOp;
use crate::ir::attributes;
use crate::ir::symbol::{LINK_NAME, link_name};
use crate::ir::types::{member, member_count, space_of};
use crate::metadata::debug::GLOBAL_EXPRESSIONS;
use crate::prelude::*;
use crate::version::Consumer;
use crate::version::feature::*;

/// Changes or refuses an op of the module.
pub(crate) fn adapt(
    ctx: &Context,
    op: Ptr<Operation>,
    env: &Env,
    consumer: &Consumer<'_>,
) -> Result<()> {
    let is_llc = !consumer.is_libnvvm;
    if let Some(function) = Function::of(ctx, op) {
        if function.entry(ctx).is_some() {
            check_passed(ctx, [function.inputs(ctx), function.results(ctx)].concat(), consumer)?;
        }
        let is_apart = |&ty: &TypeHandle| space_of(ctx, ty).is_some_and(|it| u32::from(it) > 1);
        // It casts every pointer to global memory and back, and only its optimizer undoes that.
        if is_llc
            && !consumer.has(PTX_ARGUMENT_SPACES)
            && function.is_kernel(ctx)
            && function.inputs(ctx).iter().any(is_apart)
        {
            attributes::remove(ctx, op, "optnone");
        }
    } else if Operation::is_op::<AliasOp>(op, ctx) && is_llc && !consumer.has(PTX_ALIASES) {
        return Err(consumer.lacks("aliases on NVPTX").with_help("use the aliasee"));
    } else if Operation::is_op::<GlobalOp>(op, ctx) && is_llc && !consumer.has(PTX_DEBUG_NAMES) {
        let name = String::from_utf8_lossy(&link_name(ctx, op)).into_owned();
        if name.contains('.') && ir::attribute(ctx, op, GLOBAL_EXPRESSIONS).is_some() {
            env.require_whole_module()?;
            let module = op.deref(ctx).get_parent_op(ctx).expect("a global is in a module");
            let mut name = name.replace('.', "_$_");
            while !env.reserve_symbol(ctx, module, &symbol::escape(&name)) {
                name.push('$');
            }
            LINK_NAME.set(ctx, op, StringAttr::new(name));
        }
    }
    Ok(())
}

/// Refuses the parameters and results that the back end cannot pass.
pub(super) fn check_passed(
    ctx: &Context,
    mut pending: Vec<TypeHandle>,
    consumer: &Consumer<'_>,
) -> Result<()> {
    let can_pass = |width| match width {
        ..=16 | 32 | 64 | 128 => true,
        ..64 => consumer.has(PTX_ODD_PARAMETERS),
        _ => consumer.has(PTX_WIDE_PARAMETERS),
    };
    let mut seen = FxHashSet::default();
    while let Some(ty) = pending.pop() {
        if let Some(width) = integer_width(ctx, ty).filter(|&width| !can_pass(width)) {
            let problem =
                consumer.lacks(format_args!("a way to pass an integer of {width} bits on NVPTX"));
            return Err(problem.with_help("use one of 32, 64 or 128 bits"));
        }
        let count =
            if ir::is::<StructType>(ctx, ty) { member_count(ctx, ty).unwrap_or(0) } else { 1 };
        pending
            .extend((0..count).filter_map(|at| member(ctx, ty, at)).filter(|&it| seen.insert(it)));
    }
    Ok(())
}
