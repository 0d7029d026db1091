//! Ranked, strided memrefs. [`EXPAND`](pliron_ptr::fat::EXPAND) rewrites each op here, but for
//! globals, in terms of `ptr` and `arith`.

mod access;
mod atomic;
mod expand;
mod global;
mod hoist;
mod types;
mod view;

pub use access::{AllocaOp, DimOp, LoadOp, StoreOp};
pub use atomic::AtomicRmwOp;
pub use global::{GetGlobalOp, GetGlobalPtrOp, GlobalOp, Initializer};
pub use types::{MemRefType, StridedLayout};
pub use view::{CastOp, MemorySpaceCastOp, ReinterpretCastOp, SubViewOp};

use pliron_ptr::dialect::Alignment;
use pliron_ptr_syntax::key;
use pliron_ptr_syntax::spec::Prop;

pub(crate) const ALIGNMENT: Prop =
    Prop::field("alignment", key!("ptr_alignment"), &Alignment::CODEC);
