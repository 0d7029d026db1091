//! Which of LLVM's calls and atomics are known not to synchronize with other threads.

use pliron_llvm::ops::{AtomicCmpxchgOp, CallIntrinsicOp, CallOp};
use pliron_ptr::flow::NoSync;

use super::call::name;
use super::intrinsic::is_in;
use crate::ir::attributes;
use crate::ir::{atomic, modifiers};
use crate::prelude::*;

attach! {
    CallOp | CallIntrinsicOp => NoSync(|ctx, op| {
        name(ctx, op).is_some_and(|name| is_no_sync(&name)) || says_no_sync(ctx, op)
    }),
    FuncOp => NoSync(says_no_sync),
    AtomicCmpxchgOp => NoSync(|ctx, op| {
        [modifiers::of(ctx, op).ordering, atomic::failure_ordering(ctx, op)] == [Ordering::Monotonic; 2]
    }),
}

/// The families of intrinsics that may synchronize: each target's, and those that run other code.
#[rustfmt::skip]
const MAY_SYNC: &[&str] = &[
    "aarch64", "amdgcn", "arm", "bpf", "dx", "hexagon", "loongarch", "mips", "nvvm", "ppc", "r600",
    "riscv", "s390", "spv", "ve", "wasm", "x86", "xcore",
    "coro", "eh", "experimental.deoptimize", "experimental.gc", "experimental.guard",
    "experimental.patchpoint", "icall", "objc", "seh",
];

/// The exceptions to [`MAY_SYNC`], since a declaration need not say so and MLIR's ops cannot.
#[rustfmt::skip]
const NO_SYNC: &[&str] = &[
    "amdgcn.ballot", "amdgcn.cluster.id", "amdgcn.dispatch", "amdgcn.ds.bpermute", "amdgcn.ds.swizzle",
    "amdgcn.implicitarg", "amdgcn.is", "amdgcn.mbcnt", "amdgcn.readfirstlane", "amdgcn.readlane",
    "amdgcn.wavefrontsize", "amdgcn.workgroup.id", "amdgcn.workitem.id",
    "nvvm.cos", "nvvm.ex2", "nvvm.isspacep", "nvvm.lg2", "nvvm.match", "nvvm.rcp", "nvvm.read.ptx.sreg",
    "nvvm.redux", "nvvm.rsqrt", "nvvm.shfl", "nvvm.sin", "nvvm.sqrt", "nvvm.vote",
];

/// The prefixes of the device libraries' functions for thread ids and mathematics.
#[rustfmt::skip]
const NO_SYNC_BUILTINS: &[&str] = &[
    "_Z12get_group_idj", "_Z12get_local_idj", "_Z13get_global_idj", "_Z14get_local_sizej",
    "_Z14get_num_groupsj", "_Z15get_global_sizej", "__ockl_get_", "__ocml_",
];

/// Whether the intrinsic or builtin `name` is known not to synchronize.
pub(crate) fn is_no_sync(name: &str) -> bool {
    let Some(name) = name.strip_prefix("llvm.") else {
        return NO_SYNC_BUILTINS.iter().any(|prefix| name.starts_with(prefix));
    };
    let is_among = |families: &[&str]| families.iter().any(|family| is_in(name, family));
    !is_among(MAY_SYNC) || is_among(NO_SYNC)
}

/// Whether a call or function is `nosync`, or reaches no memory and so can order none.
fn says_no_sync(ctx: &Context, op: Ptr<Operation>) -> bool {
    ir::attribute(ctx, op, "llvm.readnone").is_some_and(|flag| flag.is::<UnitAttr>())
        || ["nosync", "readnone"].iter().any(|name| attributes::has(ctx, op, name))
        || attributes::get(ctx, op, "memory").is_some_and(|effects| effects == "none")
}
