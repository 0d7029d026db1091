//! Takes an op's named attributes, into pliron-llvm's fields or as settings.

use pliron_llvm::attributes::LinkageAttr;
use pliron_llvm::llvm_attrs::{LlvmAttrValue, LlvmAttributesAttr};
use pliron_llvm::ops::{CallIntrinsicOp, CallOp, InlineAsmOp};
use pliron_ptr::function::{ARG_ATTRS, ArgFacts, GPU_KERNEL, RES_ATTRS, dictionaries};
use pliron_ptr::symbols::SymbolTable;
use pliron_ptr_std::arith::CaseAttr;

use super::Setting;
use crate::ir::attributes::{self, Attribute, Attributes};
use crate::ir::expression::WAS_CONSTANT;
use crate::ir::function::{self, CONVENTION, LLVM_CONVENTIONS};
use crate::ir::parameter_attribute::{self as parameter, Argument, ParameterAttribute};
use crate::ir::zero::ZERO_IS_ADDRESS;
use crate::ir::{assembly, call, global, modifiers, symbol};
use crate::prelude::*;

/// What only an optimizer reads, so that leaving it out costs no more than speed.
const HINTS: [&str; 7] = [
    "dereferenceable",
    "dso_local",
    "fastmathFlags",
    "isDisjoint",
    "isExact",
    "overflowFlags",
    "ptr.samesign",
];
/// What means nothing in LLVM IR.
const INERT: [&str; 3] = [WAS_CONSTANT, ZERO_IS_ADDRESS, "sym_visibility"];
/// The dialects whose attributes may change what a program does.
const MEANINGFUL: [&str; 5] = ["llvm.", "nvvm.", "rocdl.", "gpu.", "ptr."];

/// Accounts for the named attributes that nothing took, and removes them.
pub(super) fn drop_rest(ctx: &Context, op: Ptr<Operation>, env: &Env) -> Result<()> {
    for (name, _) in ir::edit_attributes(ctx, op, std::mem::take).iter() {
        if INERT.contains(&name) {
            continue;
        }
        let is_own = OpSpec::of(ctx, op).is_some_and(|spec| spec.has_prop(name));
        if !HINTS.contains(&name) && (is_own || MEANINGFUL.iter().any(|it| name.starts_with(it))) {
            bail!("has `{}`, which pliron-llvm has no place for", name.escape_debug());
        }
        env.dropped(op.deref(ctx).loc(), name);
    }
    Ok(())
}

/// The settings that a function, global or instruction needs.
pub(super) fn take_settings(
    ctx: &Context,
    op: Ptr<Operation>,
    env: &Env,
    symbols: &SymbolTable,
) -> Result<Vec<Setting>> {
    let mut settings = Vec::from_iter(take_convention(ctx, op, env, symbols)?);
    let is_declaration = Operation::is_op::<FuncOp>(op, ctx) && op.entry(ctx, 0).is_none();
    if is_declaration && function::linkage(ctx, op) != LinkageAttr::ExternalLinkage {
        settings.push(Setting::Linkage(function::linkage(ctx, op)));
    }
    if ir::attributes(ctx, op).is_none() {
        return Ok(settings);
    }
    let spec = OpSpec::of(ctx, op).expect("each of pliron-llvm's ops has a spec");
    let take = |prop: &Prop| {
        let value = spec.has_prop(prop.name()).then(|| prop.get_any(ctx, op))?;
        let value = value.filter(|_| prop.is_set(ctx, op));
        prop.clear(ctx, op);
        value
    };
    let case = |prop| Some(take(prop)?.downcast_ref::<CaseAttr>()?.0);
    let text = |prop| Some(take(prop)?.downcast_ref::<StringAttr>()?.as_str().to_owned());
    let (alignment, tls_model) = (modifiers::of(ctx, op).alignment, case(&global::TLS_MODEL));
    let taken = [
        take(&modifiers::NAMED_VOLATILE).map(|_| Setting::Volatile),
        take(&modifiers::WEAK).map(|_| Setting::Weak),
        take(&modifiers::NAMED_ALIGNMENT).and(alignment).map(|it| Setting::Alignment(it.bytes())),
        case(&call::TAIL).map(Setting::TailCall),
        case(&assembly::TAIL).map(Setting::TailCall),
        case(&symbol::VISIBILITY).map(Setting::Visibility),
        case(&symbol::DLL_STORAGE).map(Setting::DllStorage),
        case(&symbol::UNNAMED_ADDRESS).map(Setting::UnnamedAddress),
        text(&symbol::SECTION).map(Setting::Section),
        take(&global::THREAD_LOCAL).map(|_| Setting::ThreadLocal(1 + tls_model.unwrap_or(0))),
        take(&global::EXTERNALLY_INITIALIZED).map(|_| Setting::ExternallyInitialized),
    ];
    settings.extend(taken.into_iter().flatten());
    for (prop, first) in [(&RES_ATTRS, 0), (&ARG_ATTRS, 1)] {
        for (facts, index) in dictionaries(ctx, op, prop).into_iter().zip(first..) {
            for (name, value) in parameter_attributes(ctx, op, env, facts)? {
                settings.push(Setting::Attribute { index, name, value });
            }
        }
        prop.clear(ctx, op);
    }
    move_function_attributes(ctx, op)?;
    Ok(settings)
}

/// A call that states no convention has its callee's, as our own writer gives it.
fn take_convention(
    ctx: &Context,
    op: Ptr<Operation>,
    env: &Env,
    symbols: &SymbolTable,
) -> Result<Option<Setting>> {
    let name = if let Some(function) = Function::of(ctx, op) {
        let name = function.kernel_convention(ctx, &env.target).or(function.convention(ctx));
        ir::edit_attributes(ctx, op, |all| all.remove(GPU_KERNEL));
        name
    } else if Operation::is_op::<CallOp>(op, ctx) {
        let inherited = || function::convention(ctx, symbols.get(&call::callee(ctx, op)?)?);
        function::convention(ctx, op).or_else(inherited)
    } else {
        return Ok(None);
    };
    CONVENTION.clear(ctx, op);
    let number = |name| match LLVM_CONVENTIONS.value(name) {
        Some(CaseAttr(number)) => Ok(Setting::CallingConvention(number)),
        None => Err(error!("LLVM has no calling convention `{name}`")),
    };
    name.map(number).transpose()
}

fn parameter_attributes(
    ctx: &Context,
    op: Ptr<Operation>,
    env: &Env,
    facts: DictionaryAttr,
) -> Result<Vec<(String, LlvmAttrValue)>> {
    let (facts, mut all) = (ArgFacts::from(facts).in_llvm_terms(), Vec::new());
    for (name, value) in facts.attributes().iter() {
        if name == parameter::NO_CAPTURE {
            all.push(("captures".to_owned(), LlvmAttrValue::Int(0)));
        } else if name == parameter::STRINGS {
            for (name, value) in parameter::strings(ctx, value)? {
                all.push((name.to_owned(), LlvmAttrValue::Str(value.unwrap_or_default().into())));
            }
        } else if let Some(known) = ParameterAttribute::named(name) {
            let value = match known.argument(ctx, value)? {
                Argument::None => LlvmAttrValue::Unit,
                Argument::Number(number) => LlvmAttrValue::Int(number),
                Argument::Type(ty) => LlvmAttrValue::Type(ty),
                // Each of these is a hint.
                Argument::Range(_) | Argument::Text(_) => {
                    env.dropped(op.deref(ctx).loc(), name);
                    continue;
                }
            };
            all.push((known.word().to_owned(), value));
        } else {
            let is_meaningful = MEANINGFUL[..4].iter().any(|it| name.starts_with(it));
            ensure!(!is_meaningful, "has `{}`, which LLVM IR cannot hold", name.escape_debug());
            env.dropped(op.deref(ctx).loc(), name);
        }
    }
    Ok(all)
}

fn move_function_attributes(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let mut native = LlvmAttributesAttr::new();
    for attribute in Attributes::of(ctx, &op.deref(ctx))?.0 {
        match attribute {
            // LLVM holds the bare keyword as `uwtable(async)`.
            Attribute::Keyword(name @ "uwtable") => native.set(name, LlvmAttrValue::Int(2)),
            Attribute::Keyword(name) => native.set(name, LlvmAttrValue::Unit),
            Attribute::Valued(valued, bits) => native.set(valued.word, LlvmAttrValue::Int(bits)),
            Attribute::String(name, value) => native.set(name, LlvmAttrValue::Str(value.into())),
        }
    }
    ir::edit_attributes(ctx, op, |all| all.retain(|name| !attributes::is_stored_under(name)));
    if native.is_empty() {
        return Ok(());
    }
    if let Some(function) = Operation::get_op::<FuncOp>(op, ctx) {
        function.set_attr_llvm_func_attrs(ctx, native);
    } else if let Some(call) = Operation::get_op::<CallOp>(op, ctx) {
        call.set_attr_llvm_call_attrs(ctx, native);
    } else if let Some(call) = Operation::get_op::<CallIntrinsicOp>(op, ctx) {
        call.set_attr_llvm_intrinsic_attrs(ctx, native);
    } else if let Some(call) = Operation::get_op::<InlineAsmOp>(op, ctx) {
        call.set_attr_llvm_inline_asm_attrs(ctx, native);
    } else {
        bail!("has attributes, which pliron-llvm has only for functions and calls");
    }
    Ok(())
}
