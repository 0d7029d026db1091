//! What `llvm.assume` can say of a pointer's space.

use pliron_llvm::ops::{AndOp, OrOp, XorOp};
use pliron_ptr::flow::Role;
use pliron_ptr_syntax::ir::made_by;

use crate::prelude::*;

const IS_LOCAL: &str = "llvm.amdgcn.is.shared";
const IS_PRIVATE: &str = "llvm.amdgcn.is.private";
/// Where AMDGPU's generic pointers are if they pass neither of its tests.
const GLOBAL: u32 = 1;

/// The space that the intrinsic `name` asks if a pointer is in.
pub(super) fn tested_space(name: &str) -> Option<u32> {
    match name {
        "llvm.nvvm.isspacep.global" => Some(1),
        "llvm.nvvm.isspacep.shared" | IS_LOCAL => Some(3),
        "llvm.nvvm.isspacep.const" => Some(4),
        "llvm.nvvm.isspacep.local" | IS_PRIVATE => Some(5),
        "llvm.nvvm.isspacep.shared.cluster" => Some(7),
        _ => None,
    }
}

/// The role of an op that assumes `condition`, if that says where a pointer is.
pub(super) fn role(ctx: &Context, condition: Value) -> Option<Role> {
    let (pointer, space) = match test(ctx, condition) {
        Some((name, pointer)) => (pointer, tested_space(&name)?),
        None => {
            let [(a, pointer), (b, other)] = failed_tests(ctx, condition)?;
            let are_both = matches!((&*a, &*b), (IS_LOCAL, IS_PRIVATE) | (IS_PRIVATE, IS_LOCAL));
            if !are_both || pointer != other {
                return None;
            }
            (pointer, GLOBAL)
        }
    };
    Some(Role::Assume(pointer, AddressSpace::new(space)?))
}

fn operands_of<T: Op>(ctx: &Context, value: Value) -> Option<[Value; 2]> {
    made_by::<T>(ctx, value).map(|op| [0, 1].map(|at| op.operand(ctx, at)))
}

/// The callee and the one argument of the call that gives `value`.
fn test(ctx: &Context, value: Value) -> Option<(String, Value)> {
    let op = value.defining_op()?;
    let [pointer] = op.operands(ctx)[..] else { return None };
    Some((super::call::name(ctx, op)?, pointer))
}

/// `a`, if `value` is `!a`.
fn negated(ctx: &Context, value: Value) -> Option<Value> {
    let [a, mask] = operands_of::<XorOp>(ctx, value)?;
    matches!(Role::of(ctx, mask.defining_op()?), Role::Integer(1 | -1)).then_some(a)
}

/// The two tests, if `condition` is `!a & !b` or `!(a | b)`.
fn failed_tests(ctx: &Context, condition: Value) -> Option<[(String, Value); 2]> {
    let [a, b] = match operands_of::<AndOp>(ctx, condition) {
        Some([a, b]) => [negated(ctx, a)?, negated(ctx, b)?],
        None => operands_of::<OrOp>(ctx, negated(ctx, condition)?)?,
    };
    Some([test(ctx, a)?, test(ctx, b)?])
}
