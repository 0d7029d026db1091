//! Builds what a failed check does.

use pliron_ptr::dialect::{self as ptr, FromPtrOp, Predicate, PtrType};
use pliron_ptr::effects::MemoryAccess;
use pliron_ptr::space::AccessKind;
use pliron_ptr::{fat, memory_space, metadata_fields};
use pliron_ptr_syntax::builtin::{DenseAttr, FloatAttr};
use pliron_ptr_syntax::spec::rule::INTEGER_LIKE;

use super::access::Kind;
use super::build::Builder;
use super::calls::Node;
use super::check::Subject;
use super::extent::bare;
use super::number::Int::{self, Known};
use super::record::Record;
use super::version::{Guard, release};
use super::{Failure, LlvmLike, Zero};
use crate::arith::{self, AndIOp, IntegerPredicate, OrIOp, XOrIOp};
use crate::prelude::*;
use crate::{cf, scf, vector};

/// Builds the guards of one function, and gives whether it has any.
pub(super) fn build(
    b: &mut Builder<'_>,
    function: &Node,
    guards: Vec<Guard>,
    failure: Failure,
) -> Result<bool> {
    let (mut record, mut has_any) = (Record::new(function.function, failure), false);
    for mut guard in guards {
        b.before(guard.op);
        let conditions = guard.take(b.ctx);
        let lanes = guard.lanes.map(|(mask, holder)| (mask, release(b.ctx, holder)));
        has_any |= !conditions.is_empty();
        match (b.all(&conditions), guard.subject, lanes) {
            (None, ..) => {}
            (Some(_), Subject::Access(kind), Some((mask, passing))) => {
                narrow_mask(b, mask, passing, failure, |b| record.note(b, kind))?;
            }
            (Some(holds), Subject::Access(kind), None) if failure != Failure::Stop => {
                skip_unless(b, holds, kind, |b| record.note(b, kind))?;
            }
            (Some(holds), ..) => stop_unless(b, holds),
        }
        if guard.subject == Subject::Progress {
            Operation::erase(guard.op, b.ctx);
        }
    }
    Ok(has_any)
}

fn stop_unless(b: &mut Builder<'_>, holds: Value) {
    b.add(|ctx| cf::AssertOp::new(ctx, holds, String::new()));
}

/// Builds an `scf.if` with no results, and `body` in its first region.
pub(super) fn only_if(b: &mut Builder<'_>, condition: Value, body: impl FnOnce(&mut Builder<'_>)) {
    let (outside, choice) = (b.op, b.add(|ctx| scf::IfOp::new(ctx, condition, &[])));
    let ends = ir::blocks(b.ctx, choice)
        .into_iter()
        .map(|block| b.inside(block, |r| r.add(|ctx| scf::YieldOp::new(ctx, &[]))));
    b.op = ends.collect::<Vec<_>>()[0];
    body(b);
    b.op = outside;
}

/// Moves the builder's op into an `scf.if`, whose other side acts as memory that reads as zero.
fn skip_unless(
    b: &mut Builder<'_>,
    holds: Value,
    kind: Kind,
    on_failure: impl FnOnce(&mut Builder<'_>),
) -> Result<()> {
    let op = b.op;
    let results: Vec<_> =
        op.results(b.ctx).into_iter().filter(|result| result.is_used(b.ctx)).collect();
    let types = ir::types_of(b.ctx, &results);
    let choice = b.add(|ctx| scf::IfOp::new(ctx, holds, &types));
    for (old, new) in results.iter().zip(choice.results(b.ctx)) {
        old.replace_all_uses_with(b.ctx, &new);
    }
    let blocks = ir::blocks(b.ctx, choice);
    b.op = choice;
    op.unlink(b.ctx);
    op.insert_at_back(blocks[0], b.ctx);
    b.inside(blocks[0], |r| r.add(|ctx| scf::YieldOp::new(ctx, &results)));
    b.inside(blocks[1], |r| r.add(|ctx| scf::YieldOp::new(ctx, &[])));
    let end = blocks[1].deref(b.ctx).get_tail().expect("it has just got its terminator");
    b.op = end;
    on_failure(b);
    let access =
        model::of_op::<MemoryAccess>(b.ctx, op).map(|it| (it.pointer, (it.access)(b.ctx, op).kind));
    for result in results {
        let ty = b.type_of(result);
        let given = match access.filter(|_| kind == Kind::Atomic) {
            Some((pointer, AccessKind::CompareExchange)) => {
                exchanged(b, op, op.operand(b.ctx, pointer + 1), result)
            }
            _ => zero(b, ty),
        };
        Operation::push_operand(end, b.ctx, given.map_err(|problem| op.blame(b.ctx, problem))?);
    }
    Ok(())
}

/// A result of a skipped compare-exchange. It succeeds if it expects zero, so a loop around it ends.
fn exchanged(
    b: &mut Builder<'_>,
    op: Ptr<Operation>,
    expected: Value,
    result: Value,
) -> Result<Value> {
    let old = zero(b, b.type_of(expected))?;
    let succeeds = match memory_space(b.ctx, b.type_of(expected)) {
        Some(_) => {
            let [expected, null] = [expected, old].map(|pointer| bare(b, pointer));
            b.value(|ctx| ptr::CmpOp::new(ctx, Predicate::Eq, expected, null))
        }
        None => b.compare(IntegerPredicate::Eq, Int::Value(expected), Known(0)),
    };
    let ty = b.type_of(result);
    Ok(match model::of_op::<LlvmLike>(b.ctx, op) {
        Some(llvm) => (llvm.pack)(b, ty, &[old, succeeds]),
        None => [old, succeeds][result.find_index(b.ctx)],
    })
}

/// Guards each lane of the builder's op, whose mask is the operand at `position`.
fn narrow_mask(
    b: &mut Builder<'_>,
    position: usize,
    passing: Value,
    failure: Failure,
    on_failure: impl FnOnce(&mut Builder<'_>),
) -> Result<()> {
    let op = b.op;
    let mask = op.operand(b.ctx, position);
    let kept = b.connect::<AndIOp>(mask, passing);
    let failing = b.connect::<XOrIOp>(mask, kept);
    if failure != Failure::Skip {
        let shape = Shape::of(b.ctx, b.type_of(mask)).expect("a mask is a vector");
        let types = vec![shape.element; shape.sizes[0] as usize];
        let mut split = OpBuilder::new::<vector::ToElementsOp>();
        let lanes = b.build(split.operands(&[failing]).results(&types)).results(b.ctx);
        let any =
            lanes.into_iter().reduce(|x, y| b.connect::<OrIOp>(x, y)).expect("a vector has a lane");
        if failure == Failure::Stop {
            let truth = b.truth(true);
            let none = b.connect::<XOrIOp>(any, truth);
            stop_unless(b, none);
            return Ok(());
        }
        only_if(b, any, on_failure);
    }
    Operation::replace_operand(op, b.ctx, position, kept);
    if let Some(&loaded) = op.results(b.ctx).first().filter(|result| result.is_used(b.ctx)) {
        b.after(loaded);
        let zeros = zero(b, b.type_of(loaded)).map_err(|problem| op.blame(b.ctx, problem))?;
        let choice = b.add(|ctx| arith::SelectOp::new(ctx, failing, zeros, loaded));
        let chosen = choice.result(b.ctx);
        loaded.replace_some_uses_with(b.ctx, |_, place| place.user_op() != choice, &chosen);
    }
    Ok(())
}

/// What a skipped load of a `ty` gives.
fn zero(b: &mut Builder<'_>, ty: TypeHandle) -> Result<Value> {
    let lane = element_type(b.ctx, ty);
    if let Some(Zero(make)) = model::of_type(b.ctx, lane) {
        let op = make(b.ctx, ty);
        return Ok(b.insert(op).result(b.ctx));
    }
    if INTEGER_LIKE.allows(b.ctx, ty) {
        return Ok(b.typed(Known(0), ty));
    }
    if let Some(kind) = FloatKind::of(b.ctx, lane) {
        let mut attr: AttrObj = FloatAttr::new(kind, 0.0).into();
        if lane != ty {
            attr = DenseAttr::new(b.ctx, ty, [attr])?.into();
        }
        return Ok(b.value(|ctx| arith::ConstantOp::new(ctx, attr)));
    }
    if ir::is::<PtrType>(b.ctx, lane) {
        let null = b.value(|ctx| ptr::ConstantOp::null(ctx, lane));
        return Ok(b.typed(Int::Value(null), ty));
    }
    let Some(space) = memory_space(b.ctx, ty).filter(|_| lane == ty) else {
        return Err(error!("cannot be skipped, since {} has no zero", show(b.ctx, ty))
            .with_help("give the type the model `bounds::Zero`"));
    };
    let data = zero(b, PtrType::get(b.ctx, space))?;
    if !fat::is_fat(b.ctx, ty) {
        return Ok(b.value(|ctx| FromPtrOp::new(ctx, data, None, ty)));
    }
    let free = metadata_fields(b.ctx, ty).into_iter().filter(|field| field.is_free());
    let fields = free.map(|field| zero(b, field.ty)).collect::<Result<Vec<_>>>()?;
    Ok(fat::assemble(b, ty, data, &fields))
}
