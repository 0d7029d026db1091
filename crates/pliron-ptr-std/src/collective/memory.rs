//! The workgroup globals that expansions add, and `gpu.dynamic_shared_memory`.

use pliron_ptr::fat::{self, Expansion};
use pliron_ptr::space::Portable;
use pliron_ptr_syntax::builtin::IndexAttr;

use super::DynamicSharedMemoryOp;
use crate::arith::ConstantOp;
use crate::func::Visibility;
use crate::memref::{DimOp, GetGlobalPtrOp, GlobalOp, Initializer, MemRefType};
use crate::prelude::*;

/// How many globals in front of a function are searched for one to use again.
const MOST_SHARED: usize = 16;

attach!(DynamicSharedMemoryOp => Expansion(dynamic_shared_memory));

/// Every back end takes a workgroup global of size 0 to be the memory that the launch sizes.
fn dynamic_shared_memory(rewriter: &mut Rewriter<'_>) -> Result<()> {
    let (ctx, op, target) = (&*rewriter.ctx, rewriter.op, &rewriter.env.target);
    if target.triple().is_some() && !target.is_gpu() {
        return Err(op.blame(ctx, error!("needs a launch, which {target} does not have")));
    }
    let mut users = op.result(ctx).uses(ctx).into_iter().map(|place| place.user_op());
    if let Some(dim) = users.find(|&user| Operation::is_op::<DimOp>(user, ctx)) {
        let problem =
            error!("asks for the size of dynamic shared memory, which only the host knows");
        return Err(dim.blame(ctx, problem.with_help("pass the size as an argument")));
    }
    let (ty, byte) = (op.result_type(ctx), integer_type(ctx, 8));
    let data = workgroup_array(rewriter, "dynamic_shmem", 0, byte)?;
    let size = rewriter.value(|ctx| ConstantOp::new(ctx, IndexAttr(0)));
    let whole = fat::assemble(rewriter, ty, data, &[data, size]);
    rewriter.replace(&[whole])
}

/// A pointer to a workgroup array, which the ops of one function share for one `purpose` and type.
/// Its global stands in front of the function.
pub(super) fn workgroup_array(
    rewriter: &mut Rewriter<'_>,
    purpose: &str,
    length: u32,
    element: TypeHandle,
) -> Result<Value> {
    // Another part of the module could have a symbol of the same name.
    rewriter.env.require_whole_module()?;
    let (ctx, op) = (&*rewriter.ctx, rewriter.op);
    let parent = |op: &Ptr<Operation>| op.deref(ctx).get_parent_op(ctx);
    let function = core::iter::successors(Some(op), parent)
        .find(|&outer| Function::of(ctx, outer).is_some())
        .and_then(|function| Some((function, parent(&function)?)));
    let Some((function, module)) = function else {
        return Err(op.blame(ctx, error!("cannot be lowered outside a function")));
    };
    let ty = MemRefType::get(ctx, vec![length.into()], element, None, Portable::Workgroup);
    let owner = symbol::defined_by(ctx, function).map(|name| symbol::unescape(&name).into_owned());
    // PTX can spell only some names.
    let owner = owner.into_iter().flatten().filter(|&c| c.is_ascii_alphanumeric() || c == b'_');
    let mut stem = format!("__{purpose}_").into_bytes();
    stem.extend(owner);

    let before = core::iter::successors(Some(function), |op| op.deref(ctx).get_prev()).skip(1);
    let known = before
        .take(MOST_SHARED)
        .map_while(|op| Operation::get_op::<GlobalOp>(op, ctx))
        .filter(|global| global.ty(ctx) == ty)
        .map(|global| global.sym_name(ctx))
        .find(|name| symbol::unescape(name).starts_with(&stem));
    let name = known.unwrap_or_else(|| {
        let ctx = &mut *rewriter.ctx;
        let suffixes = [String::new()].into_iter().chain((1..).map(|number| format!("_{number}")));
        let mut names = suffixes.map(|suffix| symbol::escape([&stem, suffix.as_bytes()].concat()));
        let name = names.find(|name| rewriter.env.reserve_symbol(ctx, module, name));
        let name = name.expect("a module has only so many symbols");
        let global = GlobalOp::new(ctx, name.clone(), ty, Initializer::Uninitialized);
        let global = global.with_visibility(ctx, Visibility::Private).get_operation();
        let location = op.deref(ctx).loc().clone();
        global.deref_mut(ctx).set_loc(location);
        global.insert_before(ctx, function);
        name
    });
    Ok(rewriter.value(|ctx| GetGlobalPtrOp::new(ctx, name, fat::data_type(ctx, ty))))
}
