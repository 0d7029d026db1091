//! pliron's op interfaces on the `ptr` ops, and the means to put them on other ops with a spec.
//!
//! Side effects and promotion are read from an op's [`Pure`], [`MemoryAccess`] and
//! [`Flow`](crate::flow::Flow) models. Only the casts are registered and not the interfaces'
//! verifiers, since the spec checks the same with better messages.

use pliron::attribute::boxed_attr_cast;
use pliron::builtin::attr_interfaces::{MaterializableAttr, TypedAttrInterface};
use pliron::builtin::ops::ConstantOp as BuiltinConstantOp;
use pliron::derive::attr_interface_impl;
use pliron::irbuild::IRStatus;
use pliron::irbuild::rewriter::Rewriter;
use pliron::op::op_cast;
use pliron::opts::constants::ConstFoldInterface;
use pliron::opts::dce::SideEffects;
use pliron::opts::mem2reg::{AllocInfo, PromotableOpKind};
use pliron_ptr_syntax::builtin::{DenseAttr, FloatAttr};
use pliron_ptr_syntax::spec::rule::{FLOAT_LIKE, INTEGER_LIKE};

use crate::dialect::*;
use crate::effects::MemoryAccess;
use crate::flow::{Extent, Index, Pure, Role};
use crate::prelude::*;
use crate::space::{AccessKind, MemorySpace, Portable};

/// Implements pliron's interfaces for ops of `define_ops!`. A count that is not the spec's fails to
/// compile.
///
/// | Form | Interfaces |
/// |---|---|
/// | `operands = N for A, B` | `NOpdsInterface<N>`, and `OneOpdInterface` for 1 |
/// | `results = N for A, B` | `NResultsInterface<N>`, and `OneResultInterface` for 1 |
/// | `effects for A, B` | `SideEffects`: none for a [`Pure`] op and for a plain load |
/// | `slot for A` | `PromotableAllocationInterface`, from [`Role::Stack`] |
/// | `access for A, B` | `PromotableOpInterface`, from [`MemoryAccess`] and [`Role::Access`] |
/// | `A, B => Interface, { ... }` | That one, with this body and without its verifier |
#[macro_export]
macro_rules! derive_interfaces {
    (operands = $count:tt for $($op:ty),+) => {
        $(const _: () = assert!(matches!(<$op>::SPEC.operand_count(), Some($count)));)+
        $crate::derive_interfaces!(@count NOpdsInterface OneOpdInterface $count $($op),+);
    };
    (results = $count:tt for $($op:ty),+) => {
        $(const _: () = assert!(matches!(<$op>::SPEC.result_count(), Some($count)));)+
        $crate::derive_interfaces!(@count NResultsInterface OneResultInterface $count $($op),+);
    };
    (@count $n:ident $one:ident 1 $($op:ty),+) => {
        $crate::derive_interfaces!($($op),+ => ::pliron::builtin::op_interfaces::$n<1>, {});
        $crate::derive_interfaces!($($op),+ => ::pliron::builtin::op_interfaces::$one, {});
    };
    (@count $n:ident $one:ident $count:tt $($op:ty),+) => {
        $crate::derive_interfaces!($($op),+ => ::pliron::builtin::op_interfaces::$n<$count>, {});
    };
    (effects for $($op:ty),+) => {
        $crate::derive_interfaces!($($op),+ => ::pliron::opts::dce::SideEffects, {
            fn has_side_effects(&self, ctx: &::pliron::context::Context) -> bool {
                $crate::interfaces::has_side_effects(ctx, ::pliron::op::Op::get_operation(self))
            }
        });
    };
    (slot for $($op:ty),+) => { const _: () = {
        use ::pliron::irbuild::{inserter::Inserter, rewriter::Rewriter};
        use ::pliron::opts::mem2reg::{AllocInfo, PromotableAllocationInterface};
        use ::pliron::{alloc::vec::Vec, context::Context, op::Op, result::Result, value::Value};
        $crate::derive_interfaces!($($op),+ => PromotableAllocationInterface, {
            fn alloc_info(&self, ctx: &Context) -> Vec<AllocInfo> {
                $crate::interfaces::slot(ctx, self.get_operation()).into_iter().collect()
            }

            fn default_value(&self, ctx: &mut Context, at: &mut dyn Inserter, slot: &AllocInfo) -> Result<Value> {
                let zero = $crate::interfaces::zero_constant(ctx, slot.ty);
                at.insert_operation(ctx, zero);
                Ok(zero.deref(ctx).get_result(0))
            }

            fn promote(&self, ctx: &mut Context, rewriter: &mut dyn Rewriter, _: &[AllocInfo]) -> Result<()> {
                rewriter.erase_operation(ctx, self.get_operation());
                Ok(())
            }
        });
    }; };
    (access for $($op:ty),+) => { const _: () = {
        use ::pliron::irbuild::rewriter::Rewriter;
        use ::pliron::opts::mem2reg::{AllocInfo, PromotableOpInterface, PromotableOpKind};
        use ::pliron::{context::Context, op::Op, result::Result, value::Value};
        $crate::derive_interfaces!($($op),+ => PromotableOpInterface, {
            fn promotion_kind(&self, ctx: &Context, slot: &AllocInfo) -> PromotableOpKind {
                $crate::interfaces::promotion_kind(ctx, self.get_operation(), slot)
            }

            fn promote(&self, ctx: &mut Context, held: &[(AllocInfo, Value)], rewriter: &mut dyn Rewriter) -> Result<()> {
                let op = self.get_operation();
                let loaded = held.iter().map(|slot| slot.1).take(op.deref(ctx).get_num_results()).collect();
                rewriter.replace_operation_with_values(ctx, op, loaded);
                Ok(())
            }
        });
    }; };
    ($($op:ty),+ => $interface:path, $body:tt) => {
        $(impl $interface for $op $body)+
        ::pliron::type_to_trait!($(($op, $interface)),+);
    };
}

derive_interfaces!(operands = 0 for ConstantOp, FenceOp, TypeOffsetOp);
derive_interfaces!(operands = 1 for AllocaOp, LoadOp, ToPtrOp, SpaceCastOp, PtrToIntOp, IntToPtrOp,
    GetMetadataOp, MetadataFieldOp);
derive_interfaces!(operands = 2 for StoreOp, AtomicRmwOp, PtrAddOp, ElementPtrOp, PtrDiffOp, CmpOp);
derive_interfaces!(operands = 3 for CmpXchgOp, MaskedLoadOp, MaskedStoreOp, GatherOp, ScatterOp);
derive_interfaces!(results = 0 for StoreOp, FenceOp, MaskedStoreOp, ScatterOp);
derive_interfaces!(results = 1 for ConstantOp, TypeOffsetOp, AllocaOp, LoadOp, ToPtrOp, FromPtrOp,
    SpaceCastOp, PtrToIntOp, IntToPtrOp, GetMetadataOp, MakeMetadataOp, MetadataFieldOp, AtomicRmwOp,
    PtrAddOp, ElementPtrOp, PtrDiffOp, CmpOp, MaskedLoadOp, GatherOp);
derive_interfaces!(results = 2 for CmpXchgOp);
derive_interfaces!(effects for ConstantOp, TypeOffsetOp, AllocaOp, LoadOp, ToPtrOp, FromPtrOp,
    SpaceCastOp, PtrToIntOp, IntToPtrOp, GetMetadataOp, MakeMetadataOp, MetadataFieldOp, AtomicRmwOp,
    PtrAddOp, ElementPtrOp, PtrDiffOp, CmpOp, MaskedLoadOp, GatherOp, StoreOp, FenceOp, MaskedStoreOp,
    ScatterOp, CmpXchgOp);
derive_interfaces!(slot for AllocaOp);
derive_interfaces!(access for LoadOp, StoreOp);

derive_interfaces!(ConstantOp => ConstFoldInterface, {
    fn check_fold(&self, ctx: &Context, _: &[Option<AttrObj>]) -> Vec<Option<AttrObj>> {
        vec![Some(self.value(ctx))]
    }

    fn fold_in_place(&self, _: &mut Context, _: &[Option<AttrObj>], _: &mut dyn Rewriter) -> IRStatus {
        IRStatus::Unchanged
    }
});

#[attr_interface_impl]
impl MaterializableAttr for NullAttr {
    fn materialize(&self, ctx: &mut Context) -> Ptr<Operation> {
        ConstantOp::null(ctx, self.0).get_operation()
    }
}

#[attr_interface_impl]
impl MaterializableAttr for AddressAttr {
    fn materialize(&self, ctx: &mut Context) -> Ptr<Operation> {
        ConstantOp::address(ctx, self.ty, self.address).get_operation()
    }
}

/// Whether `op` only reads memory, and is neither volatile nor atomic.
pub(crate) fn is_plain_load(ctx: &Context, op: Ptr<Operation>) -> bool {
    let access = model::of_op::<MemoryAccess>(ctx, op).map(|model| (model.access)(ctx, op));
    access.is_some_and(|access| {
        access.kind == AccessKind::Load && access.ordering == Ordering::NotAtomic
    }) && matches!(Role::of(ctx, op), Role::Access { is_volatile: false, .. })
}

/// Whether `op`, or an op inside it, must run even if nothing uses its results.
#[doc(hidden)]
pub fn has_side_effects(ctx: &Context, op: Ptr<Operation>) -> bool {
    let has_any = |inner| {
        op_cast::<dyn SideEffects>(Operation::get_op_dyn(inner, ctx).op_ref())
            .map_or_else(|| has_side_effects(ctx, inner), |inner| inner.has_side_effects(ctx))
    };
    model::of_op::<Pure>(ctx, op).is_none() && !is_plain_load(ctx, op)
        || ir::blocks(ctx, op).into_iter().any(|block| block.iter(ctx).any(has_any))
}

/// The variable that a stack allocation holds, if its type has a zero to start with.
#[doc(hidden)]
pub fn slot(ctx: &Context, op: Ptr<Operation>) -> Option<AllocInfo> {
    let Role::Stack(ty, Some(Index::Known(1) | Index::Value(_)), _) = Role::of(ctx, op) else {
        return None;
    };
    let has_zero = ir::is::<PtrType>(ctx, ty) || zero(ctx, ty).is_some();
    (has_zero && !is_shared(ctx, op)).then(|| AllocInfo { ptr: op.result(ctx), ty })
}

/// Whether other threads may see what `alloca` allocates. A GPU target refuses such an op, but the
/// module may not have its target yet.
#[doc(hidden)]
pub fn is_shared(ctx: &Context, alloca: Ptr<Operation>) -> bool {
    let Some(space) = crate::ptr_like::memory_space(ctx, alloca.result_type(ctx)) else {
        return false;
    };
    let target = crate::target::Target::default();
    let shared = [Portable::Global, Portable::Workgroup, Portable::Constant];
    shared.iter().any(|shared| shared.resolve(&target) == space.resolve(&target))
}

fn zero(ctx: &Context, ty: TypeHandle) -> Option<Box<dyn TypedAttrInterface>> {
    if !INTEGER_LIKE.allows(ctx, ty) && !FLOAT_LIKE.allows(ctx, ty) {
        return None;
    }
    let element = element_type(ctx, ty);
    let scalar = match FloatKind::of(ctx, element) {
        Some(kind) => FloatAttr::new(kind, 0.0).to_pliron(),
        None => integer_attr(ctx, element, 0),
    };
    if element != ty {
        return Some(Box::new(DenseAttr::new(ctx, ty, [scalar]).ok()?));
    }
    boxed_attr_cast(scalar)
}

/// The zero or null of the type of a [`slot`], outside any block.
#[doc(hidden)]
pub fn zero_constant(ctx: &mut Context, ty: TypeHandle) -> Ptr<Operation> {
    match zero(ctx, ty) {
        Some(zero) => BuiltinConstantOp::new(ctx, zero).get_operation(),
        None => ConstantOp::null(ctx, ty).get_operation(),
    }
}

/// What `op` does to `slot`. Only a plain load or store of the whole variable can be promoted.
#[doc(hidden)]
pub fn promotion_kind(ctx: &Context, op: Ptr<Operation>, slot: &AllocInfo) -> PromotableOpKind {
    plain_access(ctx, op, slot).unwrap_or(PromotableOpKind::NonPromotableUse)
}

fn plain_access(ctx: &Context, op: Ptr<Operation>, slot: &AllocInfo) -> Option<PromotableOpKind> {
    // pliron asks each access about each slot, so the common answer must be cheap.
    if op.deref(ctx).operands().filter(|&operand| operand == slot.ptr).count() != 1 {
        return None;
    }
    let model = model::of_op::<MemoryAccess>(ctx, op)?;
    let access = (model.access)(ctx, op);
    let Role::Access { extent, stored, is_volatile: false } = Role::of(ctx, op) else {
        return None;
    };
    let role = Role::of(ctx, slot.ptr.defining_op()?);
    let is_whole = extent == Extent::AtPointer
        || extent == Extent::Element && matches!(role, Role::Stack(_, Some(Index::Known(1)), _));
    if !is_whole
        || op.operand(ctx, model.pointer) != slot.ptr
        || access.ordering != Ordering::NotAtomic
    {
        return None;
    }
    let (value, kind) = match (access.kind, stored, &op.results(ctx)[..]) {
        (AccessKind::Load, None, &[loaded]) => (loaded, PromotableOpKind::Load),
        (AccessKind::Store, Some(position), []) => {
            let value = op.operand(ctx, position);
            (value, PromotableOpKind::Store(value))
        }
        _ => return None,
    };
    (ir::type_of(ctx, value) == slot.ty).then_some(kind)
}
