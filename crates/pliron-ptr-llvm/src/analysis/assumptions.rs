//! Withdraws what LLVM's ops say of an integer's value, for [`--check-bounds`](pliron_ptr_std::bounds).
//!
//! clang infers a `range` from `nsw`, which the pass drops, and a skipped load gives a zero that no
//! `range` or `nonnull` has allowed for. A program may also simply be wrong in what it assumes.

use pliron_llvm::ops::{CallIntrinsicOp, CallOp, InlineAsmOp, LoadOp, UnreachableOp};
use pliron_ptr::Rewriter;
use pliron_ptr::flow::Role;
use pliron_ptr::function::{ARG_ATTRS, RES_ATTRS, dictionaries, set_dictionaries};
use pliron_ptr_std::bounds::Assumes;
use pliron_ptr_std::range::Arithmetic;
use pliron_ptr_std::{arith, func};
use pliron_ptr_syntax::builtin::bool_type;

use super::call::name;
use super::intrinsic::is_in;
use crate::ir::types::void;
use crate::ir::{attributes, call};
use crate::metadata::detach;
use crate::prelude::*;

attach! {
    LoadOp | InlineAsmOp | func::FuncOp | func::CallOp => Assumes(forget_ranges),
    FuncOp => Assumes(|r| {
        forget_ranges(r);
        // A branch into an endless loop would be one that is never taken.
        attributes::remove(r.ctx, r.op, "mustprogress");
    }),
    CallOp | CallIntrinsicOp => Assumes(|r| {
        forget_ranges(r);
        forget_condition(r);
    }),
    UnreachableOp => Assumes(trap_first),
}

const TRAP: &str = "llvm.trap";

/// An intrinsic, the position of an `i1` among its operands, and the value with which that says nothing.
const CONDITIONS: [(&str, usize, bool); 4] = [
    ("llvm.assume", 0, true),
    ("llvm.abs", 1, false),
    ("llvm.ctlz", 1, false),
    ("llvm.cttz", 1, false),
];

fn forget_ranges(r: &mut Rewriter<'_>) {
    let (ctx, op) = (&*r.ctx, r.op);
    // The proofs trust the launch too.
    if ir::attributes(ctx, op).is_none()
        || matches!(Arithmetic::of(ctx, op), Arithmetic::Launch(..))
    {
        return;
    }
    for prop in [ARG_ATTRS, RES_ATTRS] {
        let mut all = dictionaries(ctx, op, &prop);
        let forget = |facts: &mut DictionaryAttr| {
            ["llvm.range", "llvm.nonnull"].map(|name| facts.remove(name))
        };
        if all.iter_mut().flat_map(forget).flatten().count() > 0 {
            set_dictionaries(ctx, op, &prop, all);
        }
    }
    detach(ctx, op, &["range", "nonnull"]);
}

fn forget_condition(r: &mut Rewriter<'_>) {
    // An assumption about a pointer's space is for inference.
    let name = name(r.ctx, r.op).filter(|_| !matches!(Role::of(r.ctx, r.op), Role::Assume(..)));
    let row = name.and_then(|name| CONDITIONS.iter().find(|row| is_in(&name, row.0)));
    if let Some(&(_, position, neutral)) = row {
        let neutral = integer_attr(r.ctx, bool_type(r.ctx), neutral.into());
        let neutral = r.value(|ctx| arith::ConstantOp::new(ctx, neutral));
        Operation::replace_operand(r.op, r.ctx, position, neutral);
    }
}

/// LLVM takes each branch to a bare `unreachable` for an assumption.
fn trap_first(r: &mut Rewriter<'_>) {
    let before = r.op.deref(r.ctx).get_prev();
    let never_returns =
        |op| name(r.ctx, op).as_deref() == Some(TRAP) || attributes::has(r.ctx, op, "noreturn");
    if !before.is_some_and(never_returns) {
        r.build(&mut call::intrinsic(r.ctx, TRAP.into(), &[], void(r.ctx)));
    }
}
