//! What inference knows of LLVM's intrinsics, which it tells by their names.

use pliron_ptr::dialect::AtomicKind;
use pliron_ptr::flow::{self, Index, Role, Transfer};
use pliron_ptr::space::{Access, AccessKind};

use super::assume;
use crate::prelude::*;

/// The intrinsics whose result points into the allocation of their first operand.
const DERIVING: [&str; 3] =
    ["llvm.ptrmask", "llvm.launder.invariant.group", "llvm.strip.invariant.group"];

/// The intrinsics whose first operand is generic or in one other space, as LLVM's inference has them.
const NARROWED: [(&str, AccessKind, u32); 4] = [
    ("llvm.amdgcn.flat.atomic.fmax.num", AccessKind::Atomic(AtomicKind::FMax), 1),
    ("llvm.amdgcn.flat.atomic.fmin.num", AccessKind::Atomic(AtomicKind::FMin), 1),
    ("llvm.amdgcn.load.to.lds", AccessKind::Load, 1),
    ("llvm.nvvm.prefetch.tensormap", AccessKind::Load, 4),
];

/// The intrinsics that take pointers and access no memory through them, without `llvm.`.
#[rustfmt::skip]
const NO_ACCESS: &[&str] = &[
    "annotation", "assume", "fake.use", "invariant", "is.constant", "launder.invariant.group",
    "lifetime", "objectsize", "preserve", "ptr.annotation", "ptrmask", "public.type.test", "ssa.copy",
    "stackrestore", "strip.invariant.group", "threadlocal.address", "type.test", "va_end",
    "var.annotation", "vector", "vp.merge", "vp.ptrtoint", "vp.select",
    "amdgcn.is", "amdgcn.make.buffer.rsrc", "amdgcn.permlane16", "amdgcn.permlane64",
    "amdgcn.permlanex16", "amdgcn.readfirstlane", "amdgcn.readlane", "amdgcn.set.inactive",
    "amdgcn.strict", "amdgcn.update.dpp", "amdgcn.wqm", "amdgcn.writelane",
    "nvvm.getctarank", "nvvm.internal.addrspace.wrap", "nvvm.isspacep", "nvvm.mapa",
];

/// Common intrinsics that always return, without `llvm.`. A declaration need not say so, and MLIR's ops cannot.
#[rustfmt::skip]
const RETURNING: &[&str] = &[
    "abs", "assume", "fabs", "fma", "fmuladd", "maxnum", "minnum", "smax", "smin", "sqrt", "umax",
    "umin", "amdgcn.workgroup.id", "amdgcn.workitem.id", "nvvm.read.ptx.sreg",
];

pub(super) fn is_in(name: &str, family: &str) -> bool {
    name.strip_prefix(family).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// Whether `name` is an intrinsic that may access memory through a pointer that it takes.
pub(super) fn may_access(name: &str) -> bool {
    name.strip_prefix("llvm.")
        .is_some_and(|name| !NO_ACCESS.iter().any(|family| is_in(name, family)))
}

/// Whether `name` is an intrinsic that is known to return.
pub(crate) fn returns(name: &str) -> bool {
    name.strip_prefix("llvm.")
        .is_some_and(|name| RETURNING.iter().any(|family| is_in(name, family)))
}

/// The role of an op that is the intrinsic `name`, and takes that one's operands.
pub(super) fn role(ctx: &Context, op: Ptr<Operation>, name: &str) -> Role {
    let is = |family| is_in(name, family);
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
        _ if name.contains(".element.") => Role::Intrinsic,
        [_, second, length, volatile]
            if is("llvm.memcpy")
                || is("llvm.memmove")
                || is("llvm.memset") && !name.contains(".pattern") =>
        {
            Role::Transfer(Transfer {
                destination: 0,
                source: (!is("llvm.memset")).then_some(1),
                fills_zero: is("llvm.memset") && flow::is_zero(ctx, second),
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
        _ => role_by_name(ctx, op, name),
    }
}

/// The role of an op for the intrinsic `name`, which may hold its constant arguments as attributes.
pub(crate) fn role_by_name(ctx: &Context, op: Ptr<Operation>, name: &str) -> Role {
    if is_in(name, "llvm.coro.id") {
        return Role::Coroutine;
    }
    if op.deref(ctx).get_num_operands() == 0 || !may_access(name) {
        return Role::Call;
    }
    let bytes = |kind| Access::new(kind, integer_type(ctx, 8));
    if is_in(name, "llvm.prefetch") {
        return Role::Reach(0, bytes(AccessKind::Load));
    }
    let row = NARROWED.iter().find(|row| is_in(name, row.0));
    let reach = row.and_then(|&(_, kind, space)| {
        Some(Role::ReachIn(0, bytes(kind), AddressSpace::new(space)?))
    });
    reach.unwrap_or(Role::Intrinsic)
}
