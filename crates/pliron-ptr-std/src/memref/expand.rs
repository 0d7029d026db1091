//! Each memref op in terms of its data pointer and metadata.

use pliron::builtin::attributes::BoolAttr;
use pliron::operation::Operation;
use pliron::r#type::{TypeHandle, Typed};
use pliron::value::Value;
use pliron_ptr::dialect::{
    self, AddFlags, ElementPtrOp, FromPtrOp, Modifiers, PtrType, SpaceCastOp,
};
use pliron_ptr::fat::{self, Expansion};
use pliron_ptr::flow::Index::{self, Known};
use pliron_ptr::space::{Access, AccessKind, GenericSpace, Usage};
use pliron_ptr::{Field, FieldValue, Rewriter, memory_space, metadata_fields};
use pliron_ptr_syntax::builtin::{DYNAMIC, IndexAttr};
use pliron_ptr_syntax::ir::OpExt;
use pliron_ptr_syntax::print::show;
use pliron_ptr_syntax::{Result, attach, ensure, error};

use super::access::NONTEMPORAL;
use super::types::{OFFSET, memref};
use super::{
    ALIGNMENT, AllocaOp, CastOp, DimOp, GetGlobalOp, GetGlobalPtrOp, LoadOp, MemorySpaceCastOp,
    ReinterpretCastOp, StoreOp, SubViewOp, hoist, view,
};
use crate::arith::{self, AddIOp, CmpIOp, IntegerPredicate, MulIOp, SelectOp};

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

fn value_of(rewriter: &mut Rewriter<'_>, index: Index) -> Value {
    match index {
        Known(number) => rewriter.value(|ctx| arith::ConstantOp::new(ctx, IndexAttr(number))),
        Index::Value(value) => value,
    }
}

fn add(rewriter: &mut Rewriter<'_>, a: Index, b: Index) -> Index {
    match (a, b) {
        (Known(a), Known(b)) => Known(a.wrapping_add(b)),
        (Known(0), other) | (other, Known(0)) => other,
        _ => apply::<AddIOp>(rewriter, a, b),
    }
}

fn multiply(rewriter: &mut Rewriter<'_>, a: Index, b: Index) -> Index {
    match (a, b) {
        (Known(a), Known(b)) => Known(a.wrapping_mul(b)),
        (Known(0), _) | (_, Known(0)) => Known(0),
        (Known(1), other) | (other, Known(1)) => other,
        _ => apply::<MulIOp>(rewriter, a, b),
    }
}

fn apply<T: pliron::op::Op>(rewriter: &mut Rewriter<'_>, a: Index, b: Index) -> Index {
    let operands = [value_of(rewriter, a), value_of(rewriter, b)];
    Index::Value(rewriter.value(|ctx| arith::apply::<T>(ctx, &operands)))
}

/// A memref, whose fields are read only when they are asked for.
struct Source {
    value: Value,
    fields: Vec<Field>,
    rank: usize,
}

fn ranked_fields(rewriter: &Rewriter<'_>, ty: TypeHandle) -> Result<Vec<Field>> {
    ensure!(
        memref(rewriter.ctx, ty).is_ranked(),
        "{} cannot be lowered, since it has no rank",
        show(rewriter.ctx, ty)
    );
    Ok(metadata_fields(rewriter.ctx, ty))
}

impl Source {
    fn operand(rewriter: &Rewriter<'_>, position: usize) -> Result<Self> {
        let value = rewriter.op.operand(rewriter.ctx, position);
        let fields = ranked_fields(rewriter, value.get_type(rewriter.ctx))?;
        Ok(Self { value, rank: fields.len() / 2 - 1, fields })
    }

    fn field(&self, rewriter: &mut Rewriter<'_>, position: usize) -> Index {
        match self.fields[position].value {
            FieldValue::Known(number) => Known(number),
            _ => Index::Value(fat::field(rewriter, self.value, &self.fields, position)),
        }
    }

    fn size(&self, rewriter: &mut Rewriter<'_>, dimension: usize) -> Index {
        self.field(rewriter, OFFSET + 1 + dimension)
    }

    fn stride(&self, rewriter: &mut Rewriter<'_>, dimension: usize) -> Index {
        self.field(rewriter, OFFSET + 1 + self.rank + dimension)
    }

    /// How many elements from the data pointer the element at `indices` is.
    fn position(
        &self,
        rewriter: &mut Rewriter<'_>,
        indices: impl IntoIterator<Item = Index>,
    ) -> Index {
        let offset = self.field(rewriter, OFFSET);
        indices.into_iter().enumerate().filter(|(_, index)| !matches!(index, Known(0))).fold(
            offset,
            |sum, (dimension, index)| {
                let stride = self.stride(rewriter, dimension);
                let distance = multiply(rewriter, index, stride);
                add(rewriter, sum, distance)
            },
        )
    }

    /// Replaces the op by a view of the same memory. `field` is asked for each field from the
    /// offset on that the new type does not fix.
    fn replace_by_view(
        &self,
        rewriter: &mut Rewriter<'_>,
        mut field: impl FnMut(&mut Rewriter<'_>, usize) -> Index,
    ) -> Result<()> {
        let ty = rewriter.op.result_type(rewriter.ctx);
        let (fields, pointer) = (ranked_fields(rewriter, ty)?, fat::data_type(rewriter.ctx, ty));
        let [data, allocated] =
            [fat::data(rewriter, self.value), fat::field(rewriter, self.value, &self.fields, 0)]
                .map(|old| in_type(rewriter, old, pointer));
        let mut stored = vec![allocated];
        for position in (OFFSET..fields.len()).filter(|&position| fields[position].is_stored()) {
            let index = field(rewriter, position);
            stored.push(value_of(rewriter, index));
        }
        let view = fat::assemble(rewriter, ty, data, &stored);
        rewriter.replace(&[view])
    }
}

fn in_type(rewriter: &mut Rewriter<'_>, pointer: Value, ty: TypeHandle) -> Value {
    if pointer.get_type(rewriter.ctx) == ty {
        pointer
    } else {
        rewriter.value(|ctx| SpaceCastOp::new(ctx, pointer, ty))
    }
}

/// `address` in a space that can hold the fat `element`: its own, or else the generic one, since
/// LLVM's spaces hold only LLVM's types.
fn able_to_hold(rewriter: &mut Rewriter<'_>, address: Value, element: TypeHandle) -> Result<Value> {
    let (ctx, target) = (&*rewriter.ctx, &rewriter.env.target);
    let space = memory_space(ctx, address.get_type(ctx)).expect("an address has a space");
    if space.permits(ctx, &Usage::Access(Access::new(AccessKind::Load, element))).is_ok() {
        return Ok(address);
    }
    let number = space.number(ctx, target)?;
    if !target.generic.is_some_and(|generic| target.encloses(generic, number)) {
        let (element, space) = (show(ctx, element), target.show_space(number));
        return Err(error!(
            "cannot access {element} in {space}, which no generic pointer reaches on {target}"
        )
        .with_help("keep its pointer and its metadata there, and join them with `ptr.from_ptr`"));
    }
    let generic = PtrType::get(ctx, GenericSpace);
    Ok(in_type(rewriter, address, generic))
}

/// The address of the element that a load or store names, whose memref is at `position`.
pub(super) fn element_address(
    rewriter: &mut Rewriter<'_>,
    position: usize,
) -> Result<(Value, Modifiers)> {
    let (op, source) = (rewriter.op, Source::operand(rewriter, position)?);
    let element = memref(rewriter.ctx, source.value.get_type(rewriter.ctx)).element();
    let mut address = fat::data(rewriter, source.value);
    let index = source.position(
        rewriter,
        op.operands(rewriter.ctx).into_iter().skip(position + 1).map(Index::Value),
    );
    if !matches!(index, Known(0)) {
        let index = value_of(rewriter, index);
        address = rewriter
            .value(|ctx| ElementPtrOp::new(ctx, address, index, element, AddFlags::Inbounds));
    }
    if fat::is_fat(rewriter.ctx, element) {
        address = able_to_hold(rewriter, address, element)?;
    }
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
    if shape.layout().is_some() {
        return Err(error!("a memref with a layout cannot be allocated")
            .with_help("allocate one without, and take a `memref.subview` of it"));
    }
    let dynamic = op.operands(rewriter.ctx);
    let fixed = shape
        .sizes()
        .iter()
        .filter(|&&size| size != DYNAMIC)
        .try_fold(1i64, |count, &size| count.checked_mul(size));
    let fixed = fixed
        .ok_or_else(|| error!("the size of {} does not fit 64 bits", show(rewriter.ctx, ty)))?;
    if dynamic.is_empty() {
        rewriter.op = hoist::place(rewriter.ctx, op, &rewriter.env.target).unwrap_or(op);
    }
    let mut count = Known(fixed);
    for &size in &dynamic {
        count = multiply(rewriter, count, Index::Value(size));
    }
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
    let (source, dimension) = (Source::operand(rewriter, 0)?, rewriter.op.operand(rewriter.ctx, 1));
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
    let source = Source::operand(rewriter, 0)?;
    source.replace_by_view(rewriter, |rewriter, position| source.field(rewriter, position))
}

fn reinterpret(rewriter: &mut Rewriter<'_>) -> Result<()> {
    let given = view::lists(rewriter.ctx, rewriter.op).concat();
    Source::operand(rewriter, 0)?.replace_by_view(rewriter, |_, position| given[position - OFFSET])
}

fn subview(rewriter: &mut Rewriter<'_>) -> Result<()> {
    let (source, kept) =
        (Source::operand(rewriter, 0)?, view::kept_dimensions(rewriter.ctx, rewriter.op)?);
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
