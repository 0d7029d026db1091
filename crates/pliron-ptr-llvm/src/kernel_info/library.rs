//! The atomic functions of OpenCL C, SPIR-V and NVVM, each of which accesses one value.

use pliron_llvm::ops::{CallIntrinsicOp, CallOp};
use pliron_ptr::space::{Access, AccessKind};
use pliron_ptr_std::kernel_info::LibraryAccess;

use crate::ir::call;
use crate::prelude::*;

attach!(CallOp | CallIntrinsicOp => LibraryAccess(access));

/// What follows `atomic_` or `atom_` in the name of a function that reads and writes.
const UPDATES: &str = "add sub xchg inc dec cmpxchg min max and or xor exchange fetch_add fetch_sub \
    fetch_or fetch_xor fetch_and fetch_min fetch_max compare_exchange_strong compare_exchange_weak";

fn access(ctx: &Context, op: Ptr<Operation>) -> Option<Access> {
    // An update is said to be a compare-exchange, since only its reading and writing matter.
    let kind = match call::intrinsic_name(ctx, op) {
        Some(name) => name.starts_with("llvm.nvvm.atomic.").then_some(AccessKind::CompareExchange),
        None => kind_of(str::from_utf8(&symbol::unescape(&call::callee(ctx, op)?)).ok()?),
    }?;
    // The orderings and scopes have 32 bits, and a narrower access counts as that many.
    let width =
        |&ty: &TypeHandle| integer_width(ctx, ty).or(FloatKind::of(ctx, ty).map(FloatKind::width));
    let types = ir::types_of(ctx, &[op.operands(ctx), op.results(ctx)].concat());
    let ty = types.into_iter().max_by_key(width).filter(|ty| width(ty).is_some())?;
    Some(Access::new(kind, ty).with(Ordering::Monotonic, None))
}

fn kind_of(mangled: &str) -> Option<AccessKind> {
    let counted = mangled.strip_prefix("_Z")?;
    let (length, rest) = counted.split_at(counted.find(|c: char| !c.is_ascii_digit())?);
    let name = rest.get(..length.parse().ok()?)?;
    let stems = ["atomic_", "atom_", "__spirv_Atomic"];
    let operation =
        stems.iter().find_map(|stem| name.strip_prefix(stem))?.trim_end_matches("_explicit");
    match operation {
        "load" | "Load" => Some(AccessKind::Load),
        "store" | "Store" => Some(AccessKind::Store),
        _ => (name.starts_with("__") || UPDATES.split(' ').any(|known| known == operation))
            .then_some(AccessKind::CompareExchange),
    }
}
