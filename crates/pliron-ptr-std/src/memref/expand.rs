//! Each memref op in terms of its data pointer and metadata.

use pliron::builtin::attributes::BoolAttr;
use pliron_ptr::dialect::{self, AddFlags, FromPtrOp, Modifiers};
use pliron_ptr::fat::{self, Expansion};
use pliron_ptr::flow::Index::{self, Known};
use pliron_ptr_syntax::spec::operand_group;

use super::access::NONTEMPORAL;
use super::heap::element_count;
use super::source::Source;
use super::types::{OFFSET, memref};
use super::{
    ALIGNMENT, AllocaOp, CastOp, DimOp, GetGlobalOp, GetGlobalPtrOp, LoadOp, MemorySpaceCastOp,
    ReinterpretCastOp, StoreOp, SubViewOp, hoist, unranked, view,
};
use crate::arith::{self, CmpIOp, IntegerPredicate, SelectOp};
use crate::expand::index::{add, multiply, value_of};
use crate::prelude::*;

attach! {
    AllocaOp => Expansion(alloca),
    LoadOp => Expansion(load),
    StoreOp => Expansion(store),
    DimOp => Expansion(dim),
    GetGlobalOp => Expansion(get_global),
    CastOp | MemorySpaceCastOp => Expansion(cast),
    SubViewOp => Expansion(subview),
    ReinterpretCastOp => Expansion(reinterpret),
}

/// The address of the element that a load or store names, whose memref is at `position`.
pub(super) fn element_address(
    rewriter: &mut Rewriter<'_>,
    position: usize,
) -> Result<(Value, Modifiers)> {
    let (op, source) = (rewriter.op, Source::operand(rewriter, position));
    let indices = op.operands(rewriter.ctx);
    let address = source.address(rewriter, &indices[position + 1..], AddFlags::Inbounds)?;
    let mut modifiers = Modifiers::default().aligned(ALIGNMENT.get(rewriter.ctx, op));
    modifiers.nontemporal = NONTEMPORAL.get::<BoolAttr>(rewriter.ctx, op).is_some_and(bool::from);
    Ok((address, modifiers))
}

fn load(rewriter: &mut Rewriter<'_>) -> Result<()> {
    let ((address, modifiers), ty) =
        (element_address(rewriter, 0)?, rewriter.op.result_type(rewriter.ctx));
    let load = rewriter.add(|ctx| dialect::LoadOp::new(ctx, address, ty, &modifiers));
    rewriter.replace_with(load)
}

fn store(rewriter: &mut Rewriter<'_>) -> Result<()> {
    let ((address, modifiers), value) =
        (element_address(rewriter, 1)?, rewriter.op.operand(rewriter.ctx, 0));
    let store = rewriter.add(|ctx| dialect::StoreOp::new(ctx, value, address, &modifiers));
    rewriter.replace_with(store)
}

fn alloca(rewriter: &mut Rewriter<'_>) -> Result<()> {
    let (op, ty) = (rewriter.op, rewriter.op.result_type(rewriter.ctx));
    let shape = memref(rewriter.ctx, ty).clone();
    let dynamic = operand_group(rewriter.ctx, op, 0);
    if dynamic.is_empty() {
        rewriter.op = hoist::place(rewriter.ctx, op, &rewriter.env.target).unwrap_or(op);
    }
    let count = element_count(rewriter, op)?;
    let (count, pointer, alignment) = (
        value_of(rewriter, count),
        fat::data_type(rewriter.ctx, ty),
        ALIGNMENT.get(rewriter.ctx, op),
    );
    let data = rewriter
        .value(|ctx| dialect::AllocaOp::new(ctx, count, shape.element(), pointer, alignment));
    rewriter.op = op;
    let whole = fat::assemble(rewriter, ty, data, &[&[data], &dynamic[..]].concat());
    rewriter.replace(&[whole])
}

fn get_global(rewriter: &mut Rewriter<'_>) -> Result<()> {
    let (op, ty) = (rewriter.op, rewriter.op.result_type(rewriter.ctx));
    let name = Operation::get_op::<GetGlobalOp>(op, rewriter.ctx)
        .expect("the model is attached to this op")
        .global(rewriter.ctx);
    let data = rewriter.value(|ctx| GetGlobalPtrOp::new(ctx, name, fat::data_type(ctx, ty)));
    let whole = rewriter.value(|ctx| FromPtrOp::new(ctx, data, None, ty));
    rewriter.replace(&[whole])
}

fn dim(rewriter: &mut Rewriter<'_>) -> Result<()> {
    let (source, dimension) = (Source::operand(rewriter, 0), rewriter.op.operand(rewriter.ctx, 1));
    if let Some(descriptor) = source.descriptor() {
        let position = add(rewriter, Index::Value(dimension), Known(1));
        let size = descriptor.number(rewriter, position);
        return rewriter.replace(&[size]);
    }
    let known = arith::constant_integer(rewriter.ctx, dimension)
        .and_then(|known| usize::try_from(known).ok())
        .filter(|&known| known < source.rank);
    let first = source.size(rewriter, known.unwrap_or(0));
    let mut size = value_of(rewriter, first);
    for other in (1..source.rank).filter(|_| known.is_none()) {
        let candidate = source.size(rewriter, other);
        let (number, candidate) =
            (value_of(rewriter, Known(other as i64)), value_of(rewriter, candidate));
        let is_this =
            rewriter.value(|ctx| CmpIOp::new(ctx, IntegerPredicate::Eq, dimension, number));
        size = rewriter.value(|ctx| SelectOp::new(ctx, is_this, candidate, size));
    }
    rewriter.replace(&[size])
}

fn cast(rewriter: &mut Rewriter<'_>) -> Result<()> {
    let source = Source::operand(rewriter, 0);
    if fat::is_indirect(rewriter.ctx, rewriter.op.result_type(rewriter.ctx)) {
        return unranked::cast(rewriter, &source);
    }
    source.replace_by_view(rewriter, |rewriter, position| source.field(rewriter, position))
}

fn reinterpret(rewriter: &mut Rewriter<'_>) -> Result<()> {
    let given = view::lists(rewriter.ctx, rewriter.op).concat();
    Source::operand(rewriter, 0).replace_by_view(rewriter, |_, position| given[position - OFFSET])
}

fn subview(rewriter: &mut Rewriter<'_>) -> Result<()> {
    let (source, kept) =
        (Source::operand(rewriter, 0), view::kept_dimensions(rewriter.ctx, rewriter.op)?);
    let [offsets, sizes, steps] = view::lists(rewriter.ctx, rewriter.op);
    source.replace_by_view(rewriter, |rewriter, position| {
        match (position - OFFSET).checked_sub(1) {
            None => source.position(rewriter, offsets.iter().copied()),
            Some(at) if at < kept.len() => sizes[kept[at]],
            Some(at) => {
                let dimension = kept[at - kept.len()];
                let stride = source.stride(rewriter, dimension);
                multiply(rewriter, stride, steps[dimension])
            }
        }
    })
}
