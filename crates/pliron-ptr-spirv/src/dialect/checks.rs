//! What the [shapes](super::shapes) check beyond the kinds of their operands.

use pliron_ptr_syntax::builtin::{same_shape, unsigned_value};
use tracel_rspirv::spirv::MemoryAccess;

use super::constant::{ConstantOp, VALUE};
use super::shapes::{ACCESS, COMPONENTS, INDICES, SOURCE_ACCESS};
use super::types::{Kind, PointerType, contents, member, member_count};
use super::words::{Word, word, words};
use crate::prelude::*;

type Op = Ptr<Operation>;

fn expect(ctx: &Context, what: &str, found: TypeHandle, wanted: TypeHandle) -> Result<()> {
    ensure!(
        found == wanted,
        "{what} must be of type {}, but is {}",
        show(ctx, wanted),
        show(ctx, found)
    );
    Ok(())
}

fn pointer(ctx: &Context, ty: TypeHandle) -> PointerType {
    PointerType::of(ctx, ty).expect("the shape asks for a pointer")
}

pub(super) fn pointee(ctx: &Context, op: Op) -> Result<TypeHandle> {
    let pointer = PointerType::of(ctx, op.operand_type(ctx, 0));
    Ok(pointer.ok_or_else(|| error!("needs a pointer that is defined before it"))?.pointee)
}

pub(super) fn lane(ctx: &Context, op: Op) -> Result<TypeHandle> {
    member(ctx, op.operand_type(ctx, 0), 0)
}

/// The member of an operand that the op's indices lead to.
pub(super) fn indexed(ctx: &Context, op: Op, operand: usize) -> Result<TypeHandle> {
    let indices = words(ctx, op, &INDICES);
    ensure!(!indices.is_empty(), "needs at least one index");
    indices.into_iter().try_fold(op.operand_type(ctx, operand), |ty, index| member(ctx, ty, index))
}

pub(super) fn same_lanes(ctx: &Context, op: Op) -> Result<()> {
    let (result, operands) = (op.result_type(ctx), ir::types_of(ctx, &op.operands(ctx)));
    ensure!(
        operands.into_iter().all(|ty| same_shape(ctx, ty, result)),
        "must have as many lanes in each operand as in its result"
    );
    Ok(())
}

pub(super) fn select(ctx: &Context, op: Op) -> Result<()> {
    if is_bool(ctx, op.operand_type(ctx, 0)) { Ok(()) } else { same_lanes(ctx, op) }
}

pub(super) fn resize(ctx: &Context, op: Op) -> Result<()> {
    let [from, to] = [op.operand_type(ctx, 0), op.result_type(ctx)]
        .map(|ty| Kind::of_lane(ctx, ty).and_then(|kind| kind.width()));
    ensure!(from != to, "must change the width");
    same_lanes(ctx, op)
}

pub(super) fn bitcast(ctx: &Context, op: Op) -> Result<()> {
    let (from, to) = (op.operand_type(ctx, 0), op.result_type(ctx));
    let bits = |ty| Some(Kind::of_lane(ctx, ty)?.width()? * member_count(ctx, ty).unwrap_or(1));
    let fits = match [from, to].map(|ty| PointerType::of(ctx, ty).map(|pointer| pointer.class)) {
        [Some(from), Some(to)] => from == to,
        [None, None] => bits(from).is_some() && bits(from) == bits(to),
        _ => [from, to].iter().any(|&ty| matches!(Kind::of_lane(ctx, ty), Some(Kind::Int { .. }))),
    };
    ensure!(fits, "cannot cast {} to {}", show(ctx, from), show(ctx, to));
    Ok(())
}

pub(super) fn two_halves(ctx: &Context, op: Op) -> Result<()> {
    let half = op.operand_type(ctx, 0);
    ensure!(
        contents(ctx, op.result_type(ctx)) == [half; 2],
        "must give a struct of two {}",
        show(ctx, half)
    );
    Ok(())
}

pub(super) fn construct(ctx: &Context, op: Op) -> Result<()> {
    let (ty, mut given) = (op.result_type(ctx), ir::types_of(ctx, &op.operands(ctx)));
    if let Some(Kind::Vector(..)) = Kind::of(ctx, ty) {
        let lanes = |part| match Kind::of(ctx, part) {
            Some(Kind::Vector(count, lane)) => vec![lane; count as usize],
            _ => vec![part],
        };
        given = given.into_iter().flat_map(lanes).collect();
    }
    ensure!(
        member_count(ctx, ty) == Some(given.len() as u32),
        "cannot make {} of {} members",
        show(ctx, ty),
        given.len()
    );
    given
        .into_iter()
        .zip(0..)
        .try_for_each(|(part, at)| expect(ctx, "a member", part, member(ctx, ty, at)?))
}

pub(super) fn insert(ctx: &Context, op: Op) -> Result<()> {
    expect(ctx, "value", op.operand_type(ctx, 0), indexed(ctx, op, 1)?)
}

pub(super) fn insert_lane(ctx: &Context, op: Op) -> Result<()> {
    expect(ctx, "value", op.operand_type(ctx, 1), lane(ctx, op)?)
}

pub(super) fn shuffle(ctx: &Context, op: Op) -> Result<()> {
    let (components, result) = (words(ctx, op, &COMPONENTS), op.result_type(ctx));
    let mut lanes = 0;
    for source in ir::types_of(ctx, &op.operands(ctx)) {
        expect(ctx, "each lane", member(ctx, source, 0)?, member(ctx, result, 0)?)?;
        lanes += member_count(ctx, source).unwrap_or(0);
    }
    ensure!(
        member_count(ctx, result) == Some(components.len() as u32),
        "needs a component for each lane of its result"
    );
    ensure!(
        components.iter().all(|&lane| lane < lanes || lane == u32::MAX),
        "chooses a lane past the {lanes} that it has"
    );
    Ok(())
}

fn memory_operand(ctx: &Context, op: Op, [mask, alignment, scope]: &[Prop; 3]) -> Result<()> {
    let mask = MemoryAccess::from_bits_retain(word(ctx, op, mask));
    let alignment = alignment.get(ctx, op).map(|Word(bytes)| bytes);
    ensure!(
        mask.contains(MemoryAccess::ALIGNED) == alignment.is_some(),
        "must have an alignment just if its access is Aligned"
    );
    ensure!(
        alignment.is_none_or(u32::is_power_of_two),
        "must have a power of two for its alignment"
    );
    let scoped = mask & (MemoryAccess::MAKE_POINTER_AVAILABLE | MemoryAccess::MAKE_POINTER_VISIBLE);
    ensure!(
        scoped.bits().count_ones() == u32::from(scope.is_set(ctx, op)),
        "must have `{}` just if its access has one of MakePointerAvailable and MakePointerVisible",
        scope.name()
    );
    Ok(())
}

fn values_fit(ctx: &Context, op: Op) -> Result<()> {
    let pointee = pointee(ctx, op)?;
    ir::types_of(ctx, &op.operands(ctx)[1..])
        .into_iter()
        .try_for_each(|ty| expect(ctx, "value", ty, pointee))
}

pub(super) fn access(ctx: &Context, op: Op) -> Result<()> {
    values_fit(ctx, op).and_then(|()| memory_operand(ctx, op, &ACCESS))
}

pub(super) fn copy(ctx: &Context, op: Op) -> Result<()> {
    expect(
        ctx,
        "source's pointee",
        pointer(ctx, op.operand_type(ctx, 1)).pointee,
        pointee(ctx, op)?,
    )?;
    memory_operand(ctx, op, &ACCESS).and_then(|()| memory_operand(ctx, op, &SOURCE_ACCESS))
}

pub(super) fn atomic(ctx: &Context, op: Op) -> Result<()> {
    let pointee = pointee(ctx, op)?;
    ensure!(
        Kind::of(ctx, pointee).and_then(|kind| kind.width()).is_some(),
        "cannot work on {}",
        show(ctx, pointee)
    );
    values_fit(ctx, op)
}

/// An access chain whose indices start at operand `FIRST`.
pub(super) fn chain<const FIRST: usize>(ctx: &Context, op: Op) -> Result<()> {
    let (base, result) = (pointer(ctx, op.operand_type(ctx, 0)), pointer(ctx, op.result_type(ctx)));
    let mut ty = base.pointee;
    for index in &op.operands(ctx)[FIRST..] {
        ty = match Kind::of(ctx, ty) {
            Some(Kind::Struct) => {
                let constant = ir::made_by::<ConstantOp>(ctx, *index);
                let position = constant
                    .and_then(|op| VALUE.with(ctx, op, |value| unsigned_value(ctx, value))?);
                let Some(position) = position else {
                    bail!("must choose a struct's member with a `spirv.Constant`")
                };
                member(ctx, ty, position)?
            }
            _ => member(ctx, ty, 0)?,
        };
    }
    ensure!(base.class == result.class, "must keep the storage class {:?}", base.class);
    expect(ctx, "result's pointee", result.pointee, ty)
}
