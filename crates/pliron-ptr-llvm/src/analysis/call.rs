//! The roles of calls, and how a call is updated when its operands change space.

use pliron_llvm::ops::{CallIntrinsicOp, CallOp};
use pliron_llvm::types::FuncType;
use pliron_ptr::effects::TargetRule;
use pliron_ptr::flow::{Flow, Returns, Retyped, Role};
use pliron_ptr::function::{argument_facts, set_argument_facts};
use pliron_ptr::symbols::CallLike;

use super::intrinsic;
use crate::ir::{attributes, call, function, symbol::keyword, types};
use crate::prelude::*;

attach! {
    CallOp => CallLike::SYMBOL_OR_OPERAND,
    CallOp | CallIntrinsicOp => Flow(role),
    CallOp | CallIntrinsicOp => Retyped(retype),
    CallOp | CallIntrinsicOp => TargetRule(verify_on_target),
    CallOp | CallIntrinsicOp => Returns(|ctx, op| {
        name(ctx, op).is_some_and(|name| intrinsic::returns(&name)) || says_it_returns(ctx, op)
    }),
    FuncOp => Returns(says_it_returns),
}

/// The prefixes of the names of workgroup barriers.
const BARRIERS: [&str; 9] = [
    "llvm.nvvm.barrier",
    "llvm.nvvm.bar.sync",
    "llvm.amdgcn.s.barrier",
    "llvm.spv.group.memory.barrier.with.group.sync",
    "_Z7barrierj",
    "_Z18work_group_barrier",
    "_Z22__spirv_ControlBarrier",
    "_Z13__syncthreadsv",
    "__syncthreads",
];

pub(super) fn name(ctx: &Context, op: Ptr<Operation>) -> Option<String> {
    let callee = call::CALLEE.with(ctx, op, |callee| {
        let callee: &IdentifierAttr = callee.downcast_ref()?;
        String::from_utf8(symbol::unescape(callee.as_ref()).into_owned()).ok()
    });
    callee.unwrap_or_else(|| call::INTRINSIC.get::<StringAttr>(ctx, op).map(String::from))
}

fn role(ctx: &Context, op: Ptr<Operation>) -> Role {
    if keyword(ctx, op, &call::TAIL, &call::TAIL_KINDS) == Some("musttail") {
        return Role::NoClone;
    }
    let has_bundles = !call::bundles(ctx, op).is_empty();
    match name(ctx, op) {
        Some(name) if has_bundles && intrinsic::may_access(&name) => Role::Intrinsic,
        _ if has_bundles => Role::Unknown,
        Some(name) if BARRIERS.iter().any(|start| name.starts_with(start)) => Role::Barrier,
        Some(name) if name.starts_with("llvm.") => intrinsic::role(ctx, op, &name),
        Some(_) => Role::Call,
        None => Role::Unknown,
    }
}

fn verify_on_target(ctx: &Context, op: Ptr<Operation>, target: &Target) -> Result<()> {
    let Some(name) = call::intrinsic_name(ctx, op) else { return Ok(()) };
    if intrinsic::is_in(&name, "llvm.ptrmask") && !target.layout().as_str().is_empty() {
        let [pointer, mask] = [0, 1].map(|at| element_type(ctx, op.operand_type(ctx, at)));
        let needed =
            types::space_of(ctx, pointer).map(|space| target.layout().pointer(space).index_width);
        if let Some((needed, given)) = needed.zip(integer_width(ctx, mask)) {
            ensure!(
                needed == given,
                "needs a mask of {needed} bits for this pointer, not of {given}"
            );
        }
    }
    pliron_ptr::verify::check_reach(ctx, op, target)
}

fn says_it_returns(ctx: &Context, op: Ptr<Operation>) -> bool {
    ["nounwind", "willreturn"].iter().all(|name| attributes::has(ctx, op, name))
}

/// `name` with the spaces of these pointers, which are those that its last pointer suffixes stand for.
fn remangled(name: &str, mut spaces: Vec<u32>) -> String {
    let mut parts: Vec<_> = name.split('.').map(str::to_owned).collect();
    for part in parts.iter_mut().rev() {
        let stem = part.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_pointer = stem.len() < part.len()
            && (stem == "p" || stem.ends_with('p') && stem.contains(|c: char| c.is_ascii_digit()));
        if is_pointer && let Some(space) = spaces.pop() {
            *part = format!("{stem}{space}");
        }
    }
    parts.join(".")
}

fn retype(ctx: &mut Context, op: Ptr<Operation>) {
    let addresses = match role(ctx, op) {
        Role::Transfer(transfer) => {
            [transfer.destination].into_iter().chain(transfer.source).collect()
        }
        Role::Reach(pointer, _) | Role::ReachIn(pointer, ..) => vec![pointer],
        _ => {
            let signature = types::signature(ctx, call::callee_type(ctx, op));
            let (inputs, result) = (ir::types_of(ctx, &op.operands(ctx)), op.result_type(ctx));
            let ty = FuncType::get(ctx, result, inputs, signature.is_some_and(|own| own.2));
            return call::CALLEE_TYPE.set(ctx, op, TypeAttr::new(ty.into()));
        }
    };
    let spaces = addresses
        .iter()
        .filter_map(|&at| types::space_of(ctx, op.operand_type(ctx, at)))
        .map(u32::from);
    let name = remangled(&name(ctx, op).unwrap_or_default(), spaces.collect());
    let new = call::intrinsic(ctx, name, &op.operands(ctx), op.result_type(ctx)).build(ctx);
    let mut attributes = ir::edit_attributes(ctx, op, std::mem::take);
    attributes.retain(|name| name != call::TAIL.name() && name != function::CONVENTION.name());
    ir::edit_attributes(ctx, new, |all| all.merge(attributes));
    forget_null_facts(ctx, new);
    let location = op.deref(ctx).loc().clone();
    new.deref_mut(ctx).set_loc(location);
    new.insert_before(ctx, op);
    ir::replace(ctx, op, &[new.result(ctx)]);
}

/// Removes the attributes that speak of null, since 0 can be a valid address in the new space.
pub(crate) fn forget_null_facts(ctx: &Context, op: Ptr<Operation>) {
    let mut facts = argument_facts(ctx, op);
    for one in &mut facts {
        one.attributes_mut()
            .retain(|name| !matches!(name, "llvm.nonnull" | "llvm.dereferenceable_or_null"));
    }
    set_argument_facts(ctx, op, facts);
}

#[cfg(test)]
mod tests {
    use super::remangled;

    #[test]
    fn only_the_addresses_change_in_a_name() {
        assert_eq!(
            remangled("llvm.memcpy.inline.p0.p4.i64", vec![3, 4]),
            "llvm.memcpy.inline.p3.p4.i64"
        );
        assert_eq!(
            remangled("llvm.masked.gather.v4p0.v4p0", vec![1]),
            "llvm.masked.gather.v4p0.v4p1"
        );
        assert_eq!(remangled("llvm.memset", vec![1]), "llvm.memset");
    }
}
