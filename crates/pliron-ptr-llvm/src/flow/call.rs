//! Calls, and the intrinsics whose meaning inference knows.

use pliron::builtin::attributes::{StringAttr, TypeAttr};
use pliron::context::{Context, Ptr};
use pliron::operation::Operation;
use pliron_llvm::ops::{CallIntrinsicOp, CallOp};
use pliron_llvm::types::FuncType;
use pliron_ptr::effects::TargetRule;
use pliron_ptr::flow::{self, Flow, Index, Retyped, Role, Transfer};
use pliron_ptr::function::{argument_facts, set_argument_facts};
use pliron_ptr::space::{Access, AccessKind};
use pliron_ptr_syntax::ir::{self, OpExt};
use pliron_ptr_syntax::{attach, symbol};

use super::assume;
use crate::dialect::{call, function, symbol::keyword, types};

attach! {
    CallOp | CallIntrinsicOp => Flow(role),
    CallOp | CallIntrinsicOp => Retyped(retype),
    CallOp | CallIntrinsicOp => TargetRule(pliron_ptr::verify::check_reach),
}

/// The starts of the names of functions that wait for the workgroup.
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

/// The intrinsics whose result points into the allocation of their first operand.
const DERIVING: [&str; 3] =
    ["llvm.ptrmask", "llvm.launder.invariant.group", "llvm.strip.invariant.group"];

pub(super) fn name(ctx: &Context, op: Ptr<Operation>) -> Option<String> {
    let callee = || String::from_utf8(symbol::unescape(&call::callee(ctx, op)?).into_owned()).ok();
    call::INTRINSIC.get::<StringAttr>(ctx, op).map(String::from).or_else(callee)
}

fn role(ctx: &Context, op: Ptr<Operation>) -> Role {
    if keyword(ctx, op, &call::TAIL, &call::TAIL_KINDS) == Some("musttail") {
        return Role::Anchor;
    }
    if !call::bundles(ctx, op).is_empty() {
        return Role::Unknown;
    }
    match name(ctx, op) {
        Some(name) if BARRIERS.iter().any(|start| name.starts_with(start)) => Role::Barrier,
        Some(name) if name.starts_with("llvm.") => intrinsic(ctx, op, &name),
        Some(_) => Role::Call,
        None => Role::Unknown,
    }
}

/// The role of an op that is the intrinsic `name`, and takes that one's operands.
fn intrinsic(ctx: &Context, op: Ptr<Operation>, name: &str) -> Role {
    let is = |family: &str| {
        name.strip_prefix(family).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    let operands = op.operands(ctx);
    match operands[..] {
        _ if is("llvm.lifetime") || is("llvm.invariant") => Role::Marker,
        [_, ..]
            if DERIVING.into_iter().any(is) && op.operand_type(ctx, 0) == op.result_type(ctx) =>
        {
            Role::Derive
        }
        [_] if assume::tested_space(name).is_some() => Role::Examine,
        [condition] if is("llvm.assume") => assume::role(ctx, condition).unwrap_or(Role::Call),
        // The forms that are atomic for each element take a size in place of the flag.
        _ if name.contains(".element.") => Role::Call,
        [_, second, length, volatile]
            if is("llvm.memcpy")
                || is("llvm.memmove")
                || is("llvm.memset") && !name.contains(".pattern") =>
        {
            let source = if is("llvm.memset") { Err(second) } else { Ok(1) };
            Role::Transfer(Transfer {
                destination: 0,
                source,
                length: Index::Value(length),
                is_volatile: !flow::is_zero(ctx, volatile),
            })
        }
        [_, _, ..] if is("llvm.masked.load") || is("llvm.masked.gather") => {
            Role::Reach(0, Access::new(AccessKind::Load, op.result_type(ctx)))
        }
        [_, _, ..] if is("llvm.masked.store") || is("llvm.masked.scatter") => {
            Role::Reach(1, Access::new(AccessKind::Store, op.operand_type(ctx, 0)))
        }
        _ => Role::Call,
    }
}

/// `name` with the spaces of these pointers, which are those that its last pointer suffixes stand for.
fn remangled(name: &str, mut spaces: Vec<u32>) -> String {
    let mut parts: Vec<_> = name.split('.').map(str::to_owned).collect();
    for part in parts.iter_mut().rev() {
        let stem = part.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_pointer = stem.len() < part.len()
            && (stem == "p" || stem.ends_with('p') && stem.contains(|c: char| c.is_ascii_digit()));
        if let Some(space) = is_pointer.then(|| spaces.pop()).flatten() {
            *part = format!("{stem}{space}");
        }
    }
    parts.join(".")
}

fn retype(ctx: &mut Context, op: Ptr<Operation>) {
    let addresses = match role(ctx, op) {
        Role::Transfer(transfer) => {
            [transfer.destination].into_iter().chain(transfer.source.ok()).collect()
        }
        Role::Reach(pointer, _) => vec![pointer],
        _ => {
            let is_variadic = types::signature(ctx, call::callee_type(ctx, op))
                .is_some_and(|signature| signature.2);
            let ty = FuncType::get(
                ctx,
                op.result_type(ctx),
                ir::types_of(ctx, &op.operands(ctx)),
                is_variadic,
            );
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

/// 0 can be a valid address in the new space.
pub(crate) fn forget_null_facts(ctx: &Context, op: Ptr<Operation>) {
    let mut facts = argument_facts(ctx, op);
    facts.iter_mut().for_each(|facts| {
        facts
            .attributes_mut()
            .retain(|name| !["llvm.nonnull", "llvm.dereferenceable_or_null"].contains(&name))
    });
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
