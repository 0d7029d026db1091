//! Strided memrefs, with or without a rank. [`EXPAND`](pliron_ptr::fat::EXPAND) rewrites each op here, but for
//! globals, in terms of `ptr` and `arith`.

mod access;
mod affine_layout;
mod atomic;
mod copy;
mod expand;
mod generic_atomic;
mod global;
mod heap;
mod hoist;
mod parts;
mod reshape;
mod source;
mod types;
mod unranked;
mod view;

pub use access::{AllocaOp, DimOp, LoadOp, StoreOp};
pub(crate) use access::{INDICES, NONTEMPORAL, element_access};
pub use atomic::AtomicRmwOp;
pub use copy::CopyOp;
pub use generic_atomic::{AtomicYieldOp, GenericAtomicRmwOp};
pub use global::{GetGlobalOp, GetGlobalPtrOp, GlobalOp, Initializer};
pub use heap::{AllocOp, AllocPtrOp, DeallocOp, DeallocPtrOp};
pub use parts::{
    AssumeAlignmentOp, AssumeAlignmentPtrOp, ExtractAlignedPointerOp, ExtractStridedMetadataOp,
    RankOp, ViewOp,
};
pub use reshape::{CollapseShapeOp, ExpandShapeOp, TransposeOp};
pub(crate) use source::Source;
pub use types::{MemRefType, StridedLayout};
pub(crate) use types::{RANKED, memref};
pub use unranked::{receive_unranked, return_unranked};
pub use view::{CastOp, MemorySpaceCastOp, ReinterpretCastOp, SubViewOp};

use pliron_ptr::dialect::Alignment;

use crate::prelude::*;

pub(crate) const ALIGNMENT: Prop =
    Prop::field("alignment", key!("ptr_alignment"), &Alignment::CODEC);
