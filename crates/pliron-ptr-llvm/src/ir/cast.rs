//! Casts.

use pliron_llvm::op_interfaces::ATTR_KEY_NNEG_FLAG;
use pliron_llvm::ops::*;
use pliron_ptr::effects::{IntegerCast, SpaceCast, Speculatable};
use pliron_ptr_std::arith::{cast, narrowing, number_width};
use pliron_ptr_syntax::builtin::same_shape;
use pliron_ptr_syntax::spec::codec::Flag;

use super::arithmetic::OVERFLOW_FLAGS;
use super::mlir_record::DEREFERENCEABLE;
use super::types::{INTEGERS, POINTERS, VALUE, space_of};
use crate::prelude::*;

pub(crate) const TRUNCATION_OVERFLOW: Prop = Prop::named("overflowFlags", &OVERFLOW_FLAGS);
pub(crate) const NON_NEGATIVE: Prop =
    Prop::field("nonNeg", &ATTR_KEY_NNEG_FLAG, &Flag("nneg")).always_stored();

pub(super) const fn unsigned(spec: OpSpec) -> OpSpec {
    spec.props(&[NON_NEGATIVE]).format("$nonNeg $value attr-dict : type($value) to type($result)")
}

pub(super) const fn between_spaces(spec: OpSpec) -> OpSpec {
    cast(spec, POINTERS, POINTERS).verifier(|ctx, op| {
        let (from, to) = (op.operand_type(ctx, 0), op.result_type(ctx));
        ensure!(same_shape(ctx, from, to), "must keep the shape of {}", show(ctx, from));
        ensure!(space_of(ctx, from) != space_of(ctx, to), "must change the address space");
        Ok(())
    })
}

pub(super) const fn truncation(spec: OpSpec) -> OpSpec {
    narrowing(spec, INTEGERS)
        .props(&[TRUNCATION_OVERFLOW])
        .format("$value $overflowFlags attr-dict : type($value) to type($result)")
}

pub(super) const fn bitcast(spec: OpSpec) -> OpSpec {
    cast(spec, VALUE, VALUE)
        .verifier(|ctx, op| check_bitcast(ctx, op.operand_type(ctx, 0), op.result_type(ctx)))
}

pub(super) const fn from_integer(spec: OpSpec) -> OpSpec {
    cast(spec, INTEGERS, POINTERS)
        .props(&[DEREFERENCEABLE])
        .format("$value {$dereferenceable}? attr-dict : type($value) to type($result)")
}

define_ops! {
    /// `ptrtoint` of a vector.
    VectorPtrToIntOp = "ptr_llvm.vector_ptrtoint" as "llvm.ptrtoint" => |spec| cast(spec, POINTERS, INTEGERS).variant();
    /// `ptrtoaddr`: the address of a pointer, without what else it holds.
    PtrToAddrOp = "ptr_llvm.ptrtoaddr" as "llvm.ptrtoaddr" => |spec| cast(spec, POINTERS, INTEGERS);
    /// `inttoptr` of a vector.
    VectorIntToPtrOp = "ptr_llvm.vector_inttoptr" as "llvm.inttoptr" => |spec| cast(spec, INTEGERS, POINTERS).variant();
    /// `addrspacecast` of a vector.
    VectorAddrSpaceCastOp = "ptr_llvm.vector_addrspacecast" as "llvm.addrspacecast" => |spec| between_spaces(spec).variant();
}

attach! {
    AddrSpaceCastOp | VectorAddrSpaceCastOp => SpaceCast,
    AddrSpaceCastOp | VectorAddrSpaceCastOp => Speculatable,
    PtrToIntOp | IntToPtrOp | VectorPtrToIntOp | VectorIntToPtrOp => IntegerCast,
}

/// pliron-llvm's ops on pointers take no vectors.
pub(super) fn for_vectors<T: Op>(ctx: &mut Context, op: &mut OpBuilder) -> Result<()> {
    if op.result_types().first().is_some_and(|&ty| Shape::of(ctx, ty).is_some()) {
        op.become_variant::<T>();
    }
    Ok(())
}

pub(super) fn check_bitcast(ctx: &Context, from: TypeHandle, to: TypeHandle) -> Result<()> {
    let lanes =
        |ty| Shape::of(ctx, ty).map_or((Some(1), 0), |shape| (shape.count(), shape.scalable));
    let bits = |ty: TypeHandle| {
        Some((lanes(ty).0? * u64::from(number_width(ctx, element_type(ctx, ty))?), lanes(ty).1))
    };
    let (fits, rule) = match (space_of(ctx, from), space_of(ctx, to)) {
        (None, None) => (
            bits(from).is_some() && bits(from) == bits(to),
            "both must be numbers or vectors of one size",
        ),
        (Some(old), Some(new)) => (
            old == new && lanes(from) == lanes(to),
            "`llvm.addrspacecast` changes a pointer's space",
        ),
        _ => (false, "`llvm.ptrtoint` and `llvm.inttoptr` cast between pointers and integers"),
    };
    ensure!(fits, "cannot cast {} to {}: {rule}", show(ctx, from), show(ctx, to));
    Ok(())
}
