//! Members of structs and arrays, and lanes of vectors.

use pliron_llvm::attributes::{
    InsertExtractValueIndicesAttr as Position, ShuffleVectorMaskAttr as Mask,
};
use pliron_llvm::ops::{
    ExtractElementOp, ExtractValueOp, InsertElementOp, InsertValueOp, ShuffleVectorOp,
};
use pliron_ptr_syntax::builtin::Shaped;
use pliron_ptr_syntax::spec::Operand;
use pliron_ptr_syntax::spec::codec::List;
use pliron_ptr_syntax::spec::rule::SIGNLESS;

use super::types::{VALUE, VECTOR, member, member_count};
use crate::prelude::*;

fn narrowed<T: TryFrom<i64>>(numbers: Vec<i64>) -> Option<Vec<T>> {
    numbers.into_iter().map(|number| number.try_into().ok()).collect()
}

const POSITIONS: List<Position> = List {
    width: 64,
    from: |_, numbers| narrowed(numbers).map(Position),
    to: |position| position.0.iter().copied().map(i64::from).collect(),
};
const MASKS: List<Mask> = List {
    width: 32,
    from: |_, numbers| narrowed(numbers).map(Mask),
    to: |mask| mask.0.iter().copied().map(i64::from).collect(),
};

pub(crate) const EXTRACTED: Prop =
    Prop::field("position", key!("llvm_extract_value_indices"), &POSITIONS).required();
pub(crate) const INSERTED: Prop =
    Prop::field("position", key!("llvm_insert_value_indices"), &POSITIONS).required();
pub(crate) const MASK: Prop =
    Prop::field("mask", key!("llvm_shuffle_vector_mask"), &MASKS).required();

specs! {
    ExtractValueOp as "llvm.extractvalue" => |spec| spec
        .operands(&[Operand::one("container", VALUE)])
        .results(&[OpResult::inferred("result", |ctx, op| member_at(ctx, op, &EXTRACTED))])
        .props(&[EXTRACTED])
        .format("$container$position attr-dict : type($container)");
    InsertValueOp as "llvm.insertvalue" => |spec| spec
        .operands(&[Operand::one("container", VALUE), Operand::one("value", VALUE)])
        .results(&[OpResult::like("result", 0)])
        .props(&[INSERTED])
        .format("$value, $container$position attr-dict : type($container)")
        .verifier(|ctx, op| inserts(ctx, op, member_at(ctx, op, &INSERTED)?));
    ExtractElementOp as "llvm.extractelement" => |spec| spec
        .operands(&[Operand::one("vector", VECTOR), Operand::one("lane", SIGNLESS)])
        .results(&[OpResult::inferred("result", |ctx, op| Ok(element_type(ctx, op.operand_type(ctx, 0))))])
        .format("$vector[$lane : type($lane)] attr-dict : type($vector)");
    InsertElementOp as "llvm.insertelement" => |spec| spec
        .operands(&[Operand::one("vector", VECTOR), Operand::one("value", VALUE), Operand::one("lane", SIGNLESS)])
        .results(&[OpResult::like("result", 0)])
        .format("$value, $vector[$lane : type($lane)] attr-dict : type($vector)")
        .verifier(|ctx, op| inserts(ctx, op, element_type(ctx, op.result_type(ctx))));
    ShuffleVectorOp as "llvm.shufflevector" => |spec| spec
        .operands(&[Operand::one("lhs", VECTOR), Operand::like("rhs", 0)])
        .results(&[OpResult::inferred("result", shuffled_type)])
        .props(&[MASK])
        .format("$lhs, $rhs $mask attr-dict : type($lhs)");
}

/// The path of an `extractvalue` or `insertvalue`.
pub(crate) fn position(ctx: &Context, op: Ptr<Operation>, prop: &Prop) -> Vec<u32> {
    prop.get::<Position>(ctx, op).map(|position| position.0).unwrap_or_default()
}

fn member_at(ctx: &Context, op: Ptr<Operation>, prop: &Prop) -> Result<TypeHandle> {
    let path = position(ctx, op, prop);
    ensure!(!path.is_empty(), "needs a position");
    path.into_iter().map(u64::from).try_fold(op.operand_type(ctx, 0), |ty, step| {
        let is_inside =
            Shape::of(ctx, ty).is_none() && member_count(ctx, ty).is_some_and(|count| step < count);
        member(ctx, ty, step)
            .filter(|_| is_inside)
            .ok_or_else(|| error!("has the position {step}, which is outside {}", show(ctx, ty)))
    })
}

fn inserts(ctx: &Context, op: Ptr<Operation>, wanted: TypeHandle) -> Result<()> {
    let given = op.operand_type(ctx, 1);
    ensure!(given == wanted, "inserts {} in the place of {}", show(ctx, given), show(ctx, wanted));
    Ok(())
}

fn shuffled_type(ctx: &Context, op: Ptr<Operation>) -> Result<TypeHandle> {
    let (ty, mask) =
        (op.operand_type(ctx, 0), MASK.get::<Mask>(ctx, op).map(|mask| mask.0).unwrap_or_default());
    let (shape, shaped) = Shape::of(ctx, ty)
        .zip(model::of_type::<Shaped>(ctx, ty))
        .ok_or_else(|| error!("needs vectors"))?;
    let lanes = if shape.scalable == 0 { -1..2 * shape.sizes[0] } else { 0..1 };
    ensure!(
        !mask.is_empty() && mask.iter().all(|&lane| lanes.contains(&lane.into())),
        "needs a mask of lanes from {} to {}",
        lanes.start,
        lanes.end - 1
    );
    Ok((shaped.with_shape)(Shape { sizes: [mask.len() as i64][..].into(), ..shape }, ctx))
}
