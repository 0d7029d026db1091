//! `memref.generic_atomic_rmw`, as a loop around a compare-exchange.

use pliron::builtin::op_interfaces::IsTerminatorInterface;
use pliron_ptr::dialect::{self, AddFlags, Alignment, CmpXchgOp, FenceOp, Ordering};
use pliron_ptr::effects::MemoryAccess;
use pliron_ptr::fat::Expansion;
use pliron_ptr::flow::{Extent, Flow, is_pure};
use pliron_ptr::space::{Access, AccessKind};
use pliron_ptr_syntax::builtin::is_float;
use pliron_ptr_syntax::spec;

use super::MemRefType;
use super::access::{INDICES, verify_indices};
use super::atomic::{ORDERING, on_device};
use super::source::Source;
use super::types::{RANKED, memref};
use crate::arith::{BitcastOp, number_width};
use crate::prelude::*;
use crate::{expand, scf};

define_ops! {
    /// `%old = memref.generic_atomic_rmw %m[%i] : memref<4xf32> { ^bb0(%x: f32): ... }`: stores what
    /// its region makes of an element. The region may run many times, so it has no effects.
    GenericAtomicRmwOp = "ptr_memref.generic_atomic_rmw" as "memref.generic_atomic_rmw"
        { (memref, indices: many) -> result } => |spec| spec
        .operands(&[Operand::one("memref", RANKED), INDICES])
        .results(&[OpResult::inferred("result", |ctx, op| Ok(memref(ctx, op.operand_type(ctx, 0)).element()))])
        .named_regions(&["body"])
        .format("$memref[$indices] : type($memref) $body attr-dict")
        .verifier(verify);

    /// `memref.atomic_yield %new : f32`: ends the region of a [`GenericAtomicRmwOp`].
    AtomicYieldOp = "ptr_memref.atomic_yield" as "memref.atomic_yield" [IsTerminatorInterface]
        { new(value) } => |spec| spec
        .operands(&[Operand::one("value", rule::ANY)])
        .format("$value attr-dict : type($value)")
        .verifier(|ctx, op| {
            let parent = op.deref(ctx).get_parent_op(ctx);
            let is_inside = parent.is_some_and(|parent| Operation::is_op::<GenericAtomicRmwOp>(parent, ctx));
            ensure!(is_inside, "must be in a `memref.generic_atomic_rmw`");
            Ok(())
        });
}

attach! {
    GenericAtomicRmwOp => MemoryAccess { pointer: GenericAtomicRmwOp::SPEC.position("memref"), access },
    GenericAtomicRmwOp => Flow(|_, _| Role::Access { extent: Extent::Other, stored: None, is_volatile: false }),
    GenericAtomicRmwOp => Expansion(exchange_loop),
}

impl GenericAtomicRmwOp {
    /// An update of the element at `indices`, with an empty block whose argument is that element.
    pub fn new(ctx: &mut Context, memref: Value, indices: &[Value]) -> Self {
        let element =
            ir::downcast::<MemRefType>(ctx, ir::type_of(ctx, memref)).map(|ty| ty.element());
        let mut op = OpBuilder::new::<Self>();
        scf::with_blocks(ctx, op.operands(&[memref]).group(indices), &[element.as_slice()])
    }
}

/// The type in which elements are compared: a float's bits, so that a NaN equals itself.
fn bits_type(ctx: &Context, element: TypeHandle) -> TypeHandle {
    number_width(ctx, element).map_or(element, |width| integer_type(ctx, width))
}

fn access(ctx: &Context, op: Ptr<Operation>) -> Access {
    Access::new(AccessKind::CompareExchange, bits_type(ctx, op.result_type(ctx)))
        .with(ORDERING, None)
}

fn verify(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let element = op.result_type(ctx);
    let is_number = rule::INTEGER.allows(ctx, element) || is_float(ctx, element);
    ensure!(is_number, "needs a memref of signless integers or floats");
    access(ctx, op).check_atomic(ctx)?;
    verify_indices(ctx, op, 0)?;
    scf::verify_region::<AtomicYieldOp>(ctx, op, 0, &[element], &[element])?;
    let is_harmless = |inner| {
        is_pure(ctx, inner)
            || ir::implements::<dyn IsTerminatorInterface>(ctx, inner)
            || Operation::is_op::<scf::WhileOp>(inner, ctx)
    };
    if let Some(inner) = ir::nested(ctx, op).into_iter().find(|&inner| !is_harmless(inner)) {
        bail!("may run its region many times, which cannot hold `{}`", spec::name_of(ctx, inner));
    }
    Ok(())
}

/// Moves the ops of `op`'s region to where `r` inserts, and gives what they make of `current`.
fn inline(r: &mut Rewriter<'_>, op: Ptr<Operation>, current: Value) -> Value {
    let body = op.entry(r.ctx, 0).expect("a verified op has its block");
    ir::arguments(r.ctx, body)[0].replace_all_uses_with(r.ctx, &current);
    let mut ops: Vec<_> = body.deref(r.ctx).iter(r.ctx).collect();
    let end = ops.pop().expect("a verified block has a terminator");
    for inner in ops {
        inner.unlink(r.ctx);
        inner.insert_before(r.ctx, r.op);
    }
    end.operand(r.ctx, 0)
}

fn exchange_loop(r: &mut Rewriter<'_>) -> Result<()> {
    let (op, element) = (r.op, r.op.result_type(r.ctx));
    let (indices, bits) = (GenericAtomicRmwOp { op }.indices(r.ctx), bits_type(r.ctx, element));
    let address = Source::operand(r, 0).address(r, &indices, AddFlags::Inbounds)?;
    let width = number_width(r.ctx, bits).unwrap_or(r.env.target.index_width());
    let first = on_device(r, Ordering::Monotonic).aligned(Alignment::new((width / 8).into()));
    // On a GPU, fences around the loop give the order once, however many tries it takes. lavapipe
    // also loses updates if they are inside.
    let is_fenced = r.env.target.is_gpu();
    let exchange = on_device(r, if is_fenced { Ordering::Monotonic } else { ORDERING });
    let fence = |r: &mut Rewriter<'_>, ordering| {
        let modifiers = on_device(r, ordering);
        if is_fenced {
            r.add(|ctx| FenceOp::new(ctx, &modifiers));
        }
    };
    fence(r, Ordering::Release);
    let old = expand::build(r, |b| {
        let old = expand::compare_exchange_loop(
            b.value(|ctx| dialect::LoadOp::new(ctx, address, bits, &first)),
            |current| {
                let current = current.cast::<BitcastOp>(element).value;
                b.of(b.with(|r| inline(r, op, current))).cast::<BitcastOp>(bits)
            },
            |expected, new| {
                let failure = Ordering::Monotonic;
                b.value(|ctx| {
                    CmpXchgOp::new(ctx, address, expected.value, new.value, failure, &exchange)
                })
            },
        );
        old.cast::<BitcastOp>(element).value
    });
    fence(r, Ordering::Acquire);
    r.replace(&[old])
}
