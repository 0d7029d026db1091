//! The `ptr` dialect: all of MLIR 22's, and the pointer operations that it lacks.
//!
//! Each op's `new` builds it outside any block. Operands that do not fit give an op that fails to
//! verify. Each operand and result has an accessor of its name, and [`Modifiers::of`] reads the rest of
//! an access.
//!
//! ```
//! use pliron::{context::Context, op::Op};
//! use pliron_ptr::dialect::{ConstantOp, LoadOp, Modifiers, PtrType, StoreOp};
//! use pliron_ptr::space::Portable;
//! use pliron_ptr::syntax::{builtin::integer_type, ir::OpExt};
//! use pliron::common_traits::Verify;
//!
//! let ctx = &mut Context::new();
//! let (pointer, int) = (PtrType::get(ctx, Portable::Constant), integer_type(ctx, 32));
//! let address = ConstantOp::address(ctx, pointer, 0x1000).get_operation().result(ctx);
//! let load = LoadOp::new(ctx, address, int, &Modifiers::default()).get_operation();
//! assert!(load.verify(ctx).is_ok());
//!
//! let value = load.result(ctx);
//! let store = StoreOp::new(ctx, value, address, &Modifiers::default()).get_operation();
//! assert!(store.verify(ctx).unwrap_err().to_string().contains("read-only"));
//! ```

mod access;
mod arithmetic;
mod atomic;
mod cast;
mod constant;
mod flow;
mod masked;
mod metadata;
mod modifiers;
mod respace;
mod stack;

pub use access::{LoadOp, StoreOp};
pub use arithmetic::{
    AddFlags, CmpOp, DiffFlags, ElementPtrOp, Predicate, PtrAddOp, PtrDiffOp, TypeOffsetOp,
};
pub use atomic::{AtomicRmwOp, CmpXchgOp, FenceOp};
pub use cast::{FromPtrOp, IntToPtrOp, PtrToIntOp, SpaceCastOp, ToPtrOp};
pub use constant::{AddressAttr, ConstantOp, NullAttr};
pub use masked::{GatherOp, MaskedLoadOp, MaskedStoreOp, ScatterOp};
pub use metadata::{GetMetadataOp, MakeMetadataOp, MetadataFieldOp};
pub use modifiers::Modifiers;
pub(crate) use respace::cast_to_space;
pub use stack::AllocaOp;

pub use crate::ptr_like::types::{MetadataType, PtrType};
pub use crate::space::{Alignment, AtomicKind, Ordering};

use pliron::derive::op_interface;

use crate::prelude::*;

/// Lets pliron's own verifier, which knows no target, ask the space about an op.
#[op_interface]
pub(crate) trait AsksItsSpace {
    fn verify(op: &dyn Op, ctx: &Context) -> pliron::result::Result<()>
    where
        Self: Sized,
    {
        op.verify(ctx)?;
        Ok(crate::effects::check::check_spaces(ctx, op.get_operation(), None)?)
    }
}
