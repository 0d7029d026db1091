//! What the pass asks of ops and types, and the answers of this crate's.

use pliron_ptr::dialect as ptr;
use pliron_ptr::flow::Promises;
use pliron_ptr::layout::{Extent, HasExtent};
use pliron_ptr::metadata_fields;
use pliron_ptr::space::AddressSpace;

use crate::prelude::*;
use crate::{arith, memref};

/// The model of an access on a bare pointer whose [role](pliron_ptr::flow::Role) does not say which
/// bytes it reaches. Without it, such an access counts as unchecked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Footprint {
    /// One value at the pointer, as an atomic operation reaches.
    Value,
    /// The lanes that the next vector of `i1` among its operands picks: those that follow the
    /// pointer, or with a vector of pointers one at each.
    Lanes,
}

impl Model for Footprint {}

/// The model of a global.
#[derive(Debug)]
pub struct Allocated(pub fn(&Context, Ptr<Operation>) -> Option<Allocation>);

/// What a global holds.
#[derive(Clone, Copy, Debug)]
pub struct Allocation {
    /// The type of an element.
    pub ty: TypeHandle,
    /// How many elements.
    pub count: u64,
    /// Whether another module defines it, and may have put more behind them, as a linker script does.
    pub may_go_on: bool,
}

impl Model for Allocated {}

/// The model of a type that has no `arith.constant`. It builds the zero that a skipped load gives,
/// outside any block.
#[derive(Debug)]
pub struct Zero(pub fn(&mut Context, TypeHandle) -> Ptr<Operation>);

impl Model for Zero {}

/// The model of an op that is not pure. It says whether the op does the same whichever other threads
/// run it too, so that a loop around it may be copied on a GPU.
#[derive(Debug)]
pub struct ThreadLocal(pub fn(&Context, Ptr<Operation>) -> bool);

impl Model for ThreadLocal {}

/// The model of an op that may tell an optimizer which values an integer has, as `llvm.assume` does.
/// It withdraws that, since a check is deleted if it cannot fail for those values.
#[derive(Debug)]
pub struct Assumes(pub fn(&mut Rewriter<'_>));

impl Model for Assumes {}

/// The model of a function or a compare-exchange that has only LLVM's types, and one result.
#[doc(hidden)]
#[derive(Debug)]
pub struct LlvmLike {
    pub pointer: fn(&Context, AddressSpace) -> TypeHandle,
    pub record: fn(&Context, Vec<TypeHandle>) -> TypeHandle,
    pub pack: fn(&mut Rewriter<'_>, TypeHandle, &[Value]) -> Value,
    pub member: fn(&mut Rewriter<'_>, Value, u32) -> Value,
}

impl Model for LlvmLike {}

attach! {
    ptr::AtomicRmwOp | ptr::CmpXchgOp => Footprint::Value,
    ptr::MaskedLoadOp | ptr::MaskedStoreOp | ptr::GatherOp | ptr::ScatterOp => Footprint::Lanes,
    arith::AddIOp | arith::SubIOp | arith::MulIOp | arith::ShLIOp | arith::TruncIOp
        => Promises(|ctx, op| arith::OVERFLOW.clear(ctx, op)),
    arith::DivSIOp | arith::DivUIOp | arith::ShRSIOp | arith::ShRUIOp
        => Promises(|ctx, op| arith::EXACT.clear(ctx, op)),
    memref::GlobalOp => Allocated(|ctx, op| {
        let ty = Operation::get_op::<memref::GlobalOp>(op, ctx)?.ty(ctx);
        let ty = ir::downcast::<memref::MemRefType>(ctx, ty)?;
        let count = ty.sizes().iter().try_fold(1u64, |count, size| count.checked_mul(size.unsigned_abs()));
        Some(Allocation { ty: ty.element(), count: count?, may_go_on: false })
    }),
    memref::MemRefType => HasExtent(|ctx, ty| {
        let fields = metadata_fields(ctx, ty);
        let named = |name| (0..fields.len()).filter(|&at| fields[at].name == name).collect::<Vec<_>>();
        let dimensions = named("size").into_iter().zip(named("stride")).map(Into::into).collect();
        Some(Extent::Strided { offset: *named("offset").first()?, dimensions })
    }),
}
