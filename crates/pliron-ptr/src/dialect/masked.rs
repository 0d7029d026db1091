//! Accesses to the lanes of a vector or tensor that a mask picks.

use pliron_ptr_syntax::builtin::same_shape;
use pliron_ptr_syntax::spec::Operand;
use pliron_ptr_syntax::spec::rule::{BOOL_LIKE, ONE_DIMENSION};

use super::access::{load, store};
use super::modifiers::ALIGNMENT;
use super::{Alignment, AsksItsSpace};
use crate::effects::MemoryAccess;
use crate::prelude::*;
use crate::ptr_like::types::{POINTER, POINTER_ROW};

const MASK: Operand = Operand::one("mask", BOOL_LIKE);
const PASSTHROUGH: Operand = Operand::one("passthrough", ONE_DIMENSION);
const VALUE: Operand = Operand::one("value", ONE_DIMENSION);
const RESULT: &[OpResult] = &[OpResult::like("result", 2)];
const LOAD: &str =
    "$ptr, $mask, $passthrough {alignment = $alignment}? attr-dict : type($ptr) -> type($result)";
const STORE: &str =
    "$value, $ptr, $mask {alignment = $alignment}? attr-dict : type($value), type($ptr)";

define_ops! {
    /// `%v = ptr.masked_load %p, %mask, %else : !p -> vector<4xf32>`: consecutive elements.
    MaskedLoadOp = "ptr.masked_load" as "ptr.masked_load" [AsksItsSpace]
        { new(ptr, mask, passthrough, alignment: Option<Alignment>) -> result } => |spec| spec
        .operands(&[Operand::one("ptr", POINTER), MASK, PASSTHROUGH]).results(RESULT).props(&[ALIGNMENT]).format(LOAD).verifier(same_lanes);

    /// `ptr.masked_store %v, %p, %mask : vector<4xf32>, !p`: consecutive elements.
    MaskedStoreOp = "ptr.masked_store" as "ptr.masked_store" [AsksItsSpace]
        { new(value, ptr, mask, alignment: Option<Alignment>) } => |spec| spec
        .operands(&[VALUE, Operand::one("ptr", POINTER), MASK]).props(&[ALIGNMENT]).format(STORE).verifier(same_lanes);

    /// `%v = ptr.gather %ps, %mask, %else : vector<4x!p> -> vector<4xf32>`: a pointer for each lane.
    GatherOp = "ptr.gather" as "ptr.gather" [AsksItsSpace]
        { new(ptr, mask, passthrough, alignment: Option<Alignment>) -> result } => |spec| spec
        .operands(&[Operand::one("ptr", POINTER_ROW), MASK, PASSTHROUGH]).results(RESULT).props(&[ALIGNMENT]).format(LOAD).verifier(same_lanes);

    /// `ptr.scatter %v, %ps, %mask : vector<4xf32>, vector<4x!p>`: a pointer for each lane.
    ScatterOp = "ptr.scatter" as "ptr.scatter" [AsksItsSpace]
        { new(value, ptr, mask, alignment: Option<Alignment>) } => |spec| spec
        .operands(&[VALUE, Operand::one("ptr", POINTER_ROW), MASK]).props(&[ALIGNMENT]).format(STORE).verifier(same_lanes);
}

attach! {
    MaskedLoadOp | GatherOp => MemoryAccess { pointer: GatherOp::SPEC.position("ptr"), access: load },
    MaskedStoreOp | ScatterOp => MemoryAccess { pointer: ScatterOp::SPEC.position("ptr"), access: store },
}

/// The mask, the data and the pointers, if there are several, have one shape.
fn same_lanes(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let [first, second, third] = [0, 1, 2].map(|position| op.operand_type(ctx, position));
    let (data, others) = if op.deref(ctx).get_num_results() == 1 {
        (third, [first, second])
    } else {
        (first, [second, third])
    };
    for other in others.into_iter().filter(|&ty| !POINTER.allows(ctx, ty)) {
        ensure!(
            same_shape(ctx, data, other),
            "has data of type {}, whose shape is not that of {}",
            show(ctx, data),
            show(ctx, other)
        );
    }
    Ok(())
}
