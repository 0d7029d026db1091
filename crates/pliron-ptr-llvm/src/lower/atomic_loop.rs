//! Compare-exchange loops for the atomic operations that llc would abort on or weaken.

use pliron::context::{Context, Ptr};
use pliron::op::Op;
use pliron::operation::Operation;
use pliron::r#type::Typed;
use pliron::value::Value;
use pliron_llvm::ops::BitcastOp;
use pliron_ptr::Rewriter;
use pliron_ptr::dialect::{AtomicKind, AtomicRmwOp, CmpXchgOp, Modifiers, Ordering};
use pliron_ptr::pass::{Env, Pass, Work};
use pliron_ptr_std::{arith, scf};
use pliron_ptr_syntax::builtin::{FloatKind, Shape, element_type, integer_attr, integer_type};
use pliron_ptr_syntax::ir::{self, OpExt};
use pliron_ptr_syntax::print::show;
use pliron_ptr_syntax::spec::OpBuilder;
use pliron_ptr_syntax::{Result, error};

use super::atomic::Form;

pub(super) const EXPAND_ATOMICS: Pass = Pass::new(
    "expand-atomics",
    "Make a compare-exchange loop of each atomic operation that the target lacks",
    Work::Function(expand_atomics),
);

/// Builds the bits to store from the old bits and the operand.
type Update = fn(&mut Builder<'_>, Value, Value) -> Value;

fn update_of(operation: AtomicKind) -> Option<Update> {
    Some(match operation {
        AtomicKind::Exchange => |b, old, operand| b.cast(operand, old),
        AtomicKind::Add => |b, old, operand| b.combine::<arith::AddIOp>(old, operand),
        AtomicKind::Sub => |b, old, operand| b.combine::<arith::SubIOp>(old, operand),
        AtomicKind::And => |b, old, operand| b.combine::<arith::AndIOp>(old, operand),
        AtomicKind::Or => |b, old, operand| b.combine::<arith::OrIOp>(old, operand),
        AtomicKind::Xor => |b, old, operand| b.combine::<arith::XOrIOp>(old, operand),
        AtomicKind::Max => |b, old, operand| b.combine::<arith::MaxSIOp>(old, operand),
        AtomicKind::Min => |b, old, operand| b.combine::<arith::MinSIOp>(old, operand),
        AtomicKind::UMax => |b, old, operand| b.combine::<arith::MaxUIOp>(old, operand),
        AtomicKind::UMin => |b, old, operand| b.combine::<arith::MinUIOp>(old, operand),
        AtomicKind::FAdd => |b, old, operand| b.combine::<arith::AddFOp>(old, operand),
        AtomicKind::FSub => |b, old, operand| b.combine::<arith::SubFOp>(old, operand),
        AtomicKind::FMax => |b, old, operand| b.combine::<arith::MaxNumFOp>(old, operand),
        AtomicKind::FMin => |b, old, operand| b.combine::<arith::MinNumFOp>(old, operand),
        AtomicKind::Nand => |b, old, operand| {
            let (both, ones) = (b.apply::<arith::AndIOp>(&[old, operand]), b.like(old, -1));
            b.apply::<arith::XOrIOp>(&[both, ones])
        },
        AtomicKind::UIncWrap => |b, old, limit| {
            let (zero, one) = (b.like(old, 0), b.like(old, 1));
            let (wraps, next) =
                (b.compare("uge", old, limit), b.apply::<arith::AddIOp>(&[old, one]));
            b.apply::<arith::SelectOp>(&[wraps, zero, next])
        },
        AtomicKind::UDecWrap => |b, old, limit| {
            // 0 - 1 is the largest number, so both ways to wrap are a minimum.
            let one = b.like(old, 1);
            let previous = b.apply::<arith::SubIOp>(&[old, one]);
            b.apply::<arith::MinUIOp>(&[previous, limit])
        },
        AtomicKind::USubCond => |b, old, operand| b.subtract_or(old, operand, old),
        AtomicKind::USubSat => |b, old, operand| {
            let zero = b.like(old, 0);
            b.subtract_or(old, operand, zero)
        },
        AtomicKind::FMaximum => |b, old, operand| b.combine::<arith::MaximumFOp>(old, operand),
        AtomicKind::FMinimum => |b, old, operand| b.combine::<arith::MinimumFOp>(old, operand),
        _ => return None,
    })
}

fn expand_atomics(ctx: &mut Context, root: Ptr<Operation>, env: &Env) -> Result<()> {
    if matches!(env.target.vendor, Some("opencl" | "nvptx")) {
        ir::rewrite(ctx, root, &mut |ctx, op| {
            let kind = Operation::get_op::<AtomicRmwOp>(op, ctx).map(|atomic| atomic.kind(ctx));
            let looped = kind.filter(|&kind| Form::of(ctx, op, kind, &env.target) == Form::Loop);
            match looped.and_then(update_of) {
                Some(update) => expand(Builder(Rewriter::before(ctx, env, op)), update),
                None => Ok(()),
            }
        })?;
    }
    Ok(())
}

/// The first guess is 0, and each failure gives the next.
fn expand(mut b: Builder<'_>, update: Update) -> Result<()> {
    let (ctx, op) = (&*b.0.ctx, b.0.op);
    let (pointer, operand, modifiers) =
        (op.operand(ctx, 0), op.operand(ctx, 1), Modifiers::of(ctx, op));
    let ty = op.result_type(ctx);
    let lanes = Shape::of(ctx, ty).and_then(|shape| shape.count()).unwrap_or(1);
    let width =
        FloatKind::of(ctx, element_type(ctx, ty)).map(|kind| u64::from(kind.width()) * lanes);
    let target = &b.0.env.target;
    if target.vendor == Some("opencl") && width > Some(64) {
        let problem = error!(
            "cannot change {} in one step on {target}, whose atomics have at most 64 bits",
            show(ctx, ty)
        );
        return Err(op.blame(ctx, problem));
    }
    let bits = width.map_or(ty, |width| integer_type(ctx, width as u32));

    let zero = b.0.value(|ctx| arith::ConstantOp::new(ctx, integer_attr(ctx, bits, 0)));
    let repeat = b.0.add(|ctx| scf::WhileOp::new(ctx, &[zero], &[bits]));
    let [(guess, placeholder), _] = [0, 1].map(|region| {
        let block = repeat.entry(b.0.ctx, region).expect("a new `scf.while` has both blocks");
        let argument = ir::arguments(b.0.ctx, block)[0];
        let end = b.0.add(|ctx| scf::YieldOp::new(ctx, &[argument]));
        end.unlink(b.0.ctx);
        end.insert_at_back(block, b.0.ctx);
        (argument, end)
    });

    b.0.op = placeholder;
    let new = update(&mut b, guess, operand);
    let attempt =
        b.0.add(|ctx| CmpXchgOp::new(ctx, pointer, guess, new, Ordering::Monotonic, &modifiers));
    let seen = attempt.result(b.0.ctx);
    let failed = b.compare("ne", seen, guess);
    b.0.build(OpBuilder::new::<scf::ConditionOp>().operands(&[failed]).group(&[seen]));
    Operation::erase(placeholder, b.0.ctx);

    b.0.op = op;
    b.0.bequeath(attempt);
    let old = b.cast(repeat.result(b.0.ctx), operand);
    b.0.replace(&[old])
}

struct Builder<'a>(Rewriter<'a>);

impl Builder<'_> {
    fn apply<T: Op>(&mut self, operands: &[Value]) -> Value {
        self.0.value(|ctx| arith::apply::<T>(ctx, operands))
    }

    /// The bits of what `T` makes of the old value and the operand.
    fn combine<T: Op>(&mut self, old_bits: Value, operand: Value) -> Value {
        let old = self.cast(old_bits, operand);
        let new = self.apply::<T>(&[old, operand]);
        self.cast(new, old_bits)
    }

    /// `number`, in the type of `model`.
    fn like(&mut self, model: Value, number: i128) -> Value {
        self.0.value(|ctx| {
            arith::ConstantOp::new(ctx, integer_attr(ctx, model.get_type(ctx), number))
        })
    }

    /// The bits of `value`, in the type of `model`.
    fn cast(&mut self, value: Value, model: Value) -> Value {
        let ty = model.get_type(self.0.ctx);
        if ty == value.get_type(self.0.ctx) {
            return value;
        }
        // `arith.bitcast` makes no integer of a vector.
        let mut cast = OpBuilder::new::<BitcastOp>();
        self.0.build(cast.operands(&[value]).results(&[ty])).result(self.0.ctx)
    }

    fn compare(&mut self, predicate: &str, lhs: Value, rhs: Value) -> Value {
        self.0.value(|ctx| arith::CmpIOp::new(ctx, predicate, lhs, rhs))
    }

    fn subtract_or(&mut self, old: Value, operand: Value, otherwise: Value) -> Value {
        let (fits, rest) =
            (self.compare("uge", old, operand), self.apply::<arith::SubIOp>(&[old, operand]));
        self.apply::<arith::SelectOp>(&[fits, rest, otherwise])
    }
}
