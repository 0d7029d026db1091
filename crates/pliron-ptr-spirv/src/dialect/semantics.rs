//! The memory semantics of atomics and barriers.

use tracel_rspirv::spirv::{MemorySemantics as Semantics, StorageClass};

use super::types::PointerType;
use crate::prelude::*;

pub(crate) const ORDERS: Semantics = Semantics::ACQUIRE
    .union(Semantics::RELEASE)
    .union(Semantics::ACQUIRE_RELEASE)
    .union(Semantics::SEQUENTIALLY_CONSISTENT);
pub(crate) const MEMORIES: Semantics = Semantics::UNIFORM_MEMORY
    .union(Semantics::WORKGROUP_MEMORY)
    .union(Semantics::IMAGE_MEMORY)
    .union(Semantics::OUTPUT_MEMORY);

/// What `word` means on `op`. MLIR gives an atomic an order and no kind of memory, which Vulkan
/// refuses, so that order is for the memory that the op accesses.
pub(crate) fn completed(ctx: &Context, op: Ptr<Operation>, word: u32) -> Semantics {
    let stated = Semantics::from_bits_retain(word);
    let first = op.deref(ctx).operand_types(ctx).next();
    match first.and_then(|ty| PointerType::of(ctx, ty)).map(|pointer| pointer.class) {
        _ if stated.is_empty() || !ORDERS.contains(stated) => stated,
        Some(StorageClass::Workgroup) => stated | Semantics::WORKGROUP_MEMORY,
        Some(
            StorageClass::Uniform
            | StorageClass::StorageBuffer
            | StorageClass::PhysicalStorageBuffer,
        ) => stated | Semantics::UNIFORM_MEMORY,
        _ => stated,
    }
}
