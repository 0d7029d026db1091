//! `memref.copy`, as loops over the elements. They need no library, and LLVM widens them.

use pliron_ptr::derive_interfaces;
use pliron_ptr::dialect::{self, AddFlags, ElementPtrOp, Modifiers};
use pliron_ptr::effects::MemoryAccess;
use pliron_ptr::fat::Expansion;
use pliron_ptr::flow::Index::{self, Known};
use pliron_ptr::flow::{Flow, NoSync, Transfer};
use pliron_ptr::space::AccessKind;
use pliron_ptr_syntax::builtin::DYNAMIC;

use super::access::element_access;
use super::source::Source;
use super::types::{MEMREF, memref};
use super::unranked::Descriptor;
use crate::arith::{DivUIOp, RemUIOp};
use crate::expand::index::{multiply, value_of};
use crate::expand::{self, Builder, Expr};
use crate::prelude::*;

define_ops! {
    /// `memref.copy %from, %to : memref<?xf32> to memref<?xf32, strided<[2]>>`. The two have one
    /// shape, and do not overlap unless they are the same view.
    CopyOp = "ptr_memref.copy" as "memref.copy" { new(source, target) } => |spec| spec
        .operands(&[Operand::one("source", MEMREF), Operand::one("target", MEMREF)])
        .format("$source, $target attr-dict : type($source) to type($target)")
        .verifier(verify);
}

attach! {
    CopyOp => Expansion(copy),
    CopyOp => NoSync(|_, _| true),
    CopyOp => MemoryAccess {
        pointer: CopyOp::SPEC.position("target"),
        access: |ctx, op| {
            let element = memref(ctx, op.operand_type(ctx, 1)).element();
            element_access(ctx, op, AccessKind::Store, element)
        },
    },
    CopyOp => Flow(|_, _| {
        let length = Known(DYNAMIC);
        Role::Transfer(Transfer { destination: 1, source: Some(0), fills_zero: false, length, is_volatile: false })
    }),
}
derive_interfaces!(operands = 2 for CopyOp);
derive_interfaces!(results = 0 for CopyOp);

fn verify(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let types = [0, 1].map(|at| op.operand_type(ctx, at));
    let [from, to] = types.map(|ty| memref(ctx, ty));
    let agree = |(&a, &b)| a == b || a == DYNAMIC || b == DYNAMIC;
    let same_shape =
        from.sizes().len() == to.sizes().len() && from.sizes().iter().zip(to.sizes()).all(agree);
    ensure!(
        from.element() == to.element() && (same_shape || !from.is_ranked() || !to.is_ranked()),
        "cannot copy {} to {}: their shapes or elements differ",
        show(ctx, types[0]),
        show(ctx, types[1])
    );
    Ok(())
}

/// How many elements the source's and the target's are from their first.
type Positions<'b> = [Expr<'b>; 2];

fn copy(r: &mut Rewriter<'_>) -> Result<()> {
    let mut sides = [0, 1].map(|at| Source::operand(r, at));
    let rank = sides[0].rank.max(sides[1].rank);
    sides.iter_mut().for_each(|side| side.rank = rank);
    let ([from, to], element) = (&sides, sides[0].element);
    let firsts =
        [from.address(r, &[], AddFlags::Inbounds)?, to.address(r, &[], AddFlags::Inbounds)?];
    let descriptors = from.descriptor().zip(to.descriptor());
    let dimensions = dimensions(r, from, to).into_iter();
    let dimensions: Vec<_> = dimensions.map(|all| all.map(|one| value_of(r, one))).collect();
    expand::build(r, |b| {
        let copy_one = |positions: Positions<'_>| {
            b.with(|r| {
                let [from, to] = [0, 1].map(|side| {
                    let (first, position) = (firsts[side], positions[side].value);
                    r.value(|ctx| {
                        ElementPtrOp::new(ctx, first, position, element, AddFlags::Inbounds)
                    })
                });
                let plain = Modifiers::default();
                let value = r.value(|ctx| dialect::LoadOp::new(ctx, from, element, &plain));
                r.add(|ctx| dialect::StoreOp::new(ctx, value, to, &plain));
            });
        };
        match descriptors {
            Some((from, to)) => each_unranked(b, [from, to], copy_one),
            None => {
                let dimensions: Vec<_> =
                    dimensions.iter().map(|all| all.map(|one| b.of(one))).collect();
                each_ranked(&dimensions, [b.index(0); 2], &copy_one);
            }
        }
    });
    r.replace(&[])
}

/// The size and the two strides of each loop. Memrefs without layouts need only one.
fn dimensions(r: &mut Rewriter<'_>, from: &Source, to: &Source) -> Vec<[Index; 3]> {
    let is_dense = [0, 1].into_iter().all(|at| {
        let ty = memref(r.ctx, r.op.operand_type(r.ctx, at));
        ty.is_ranked() && ty.layout().is_none()
    });
    if is_dense {
        let count = (0..from.rank).fold(Known(1), |count, at| {
            let size = from.size(r, at);
            multiply(r, count, size)
        });
        return vec![[count, Known(1), Known(1)]];
    }
    (0..from.rank).map(|at| [from.size(r, at), from.stride(r, at), to.stride(r, at)]).collect()
}

fn each_ranked<'b>(
    dimensions: &[[Expr<'b>; 3]],
    at: Positions<'b>,
    visit: &impl Fn(Positions<'b>),
) {
    let Some((&[size, from, to], inner)) = dimensions.split_first() else { return visit(at) };
    size.builder.for_each([size.constant(0), size, size.constant(1)], |index| {
        each_ranked(inner, [at[0] + index * from, at[1] + index * to], visit);
    });
}

/// Counts through the elements, and takes each count apart into indices.
fn each_unranked<'b>(b: Builder<'b>, sides: [Descriptor; 2], visit: impl Fn(Positions<'b>)) {
    let (zero, one, rank) = (b.index(0), b.index(1), b.of(sides[0].rank));
    let number =
        |side: usize, at: Expr<'b>| b.of(b.with(|r| sides[side].number(r, Index::Value(at.value))));
    let [count] = b.fold([zero, rank, one], [one], |at, [count]| [count * number(0, at + one)]);
    b.for_each([zero, count, one], |element| {
        let [_, from, to] =
            b.fold([zero, rank, one], [element, zero, zero], |inner, [rest, from, to]| {
                let at = rank - inner;
                let size = number(0, at);
                let index = rest.binary::<RemUIOp>(size);
                let moves = [0, 1].map(|side| index * number(side, at + rank));
                [rest.binary::<DivUIOp>(size), from + moves[0], to + moves[1]]
            });
        visit([from, to]);
    });
}
