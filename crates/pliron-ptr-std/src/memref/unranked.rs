//! Unranked memrefs, as MLIR's ABI has them: a rank, and the address of a *descriptor*.
//!
//! ```text
//! memref<*xf32> = { rank, descriptor } --> { allocated, data, offset, sizes[rank], strides[rank] }
//! ```
//!
//! A descriptor is on the stack of the function that made it, and never changes: a new data pointer
//! or space means a new descriptor. A function returns a copy on the heap, which its caller moves to
//! its own stack. After expansion, an unranked memref is only ever cast to and from its metadata.

use pliron_ptr::dialect::{
    self, AddFlags, Alignment, ElementPtrOp, MakeMetadataOp, MetadataFieldOp, MetadataType,
    Modifiers, PtrType, TypeOffsetOp,
};
use pliron_ptr::fat::{self, Indirect};
use pliron_ptr::flow::Index::{self, Known};
use pliron_ptr::space::AddressSpace;
use pliron_ptr::{Field, FieldValue, layout, metadata_fields};

use super::source::{Source, in_type};
use super::types::OFFSET;
use super::{AllocPtrOp, DeallocPtrOp, MemRefType, hoist};
use crate::arith::{self, IntegerPredicate};
use crate::expand::index::{add, multiply, value_of};
use crate::prelude::*;
use crate::unrealized::UnrealizedCastOp;
use crate::{cf, expand};

/// A GPU's stack slots have fixed sizes, so there a descriptor of unknown rank has room for this many.
const GPU_RANK: i64 = 16;

/// The type of a descriptor's address. On every target, space 0 is or encloses the stack's.
fn address_type(ctx: &Context) -> TypeHandle {
    PtrType::get(ctx, AddressSpace::DEFAULT)
}

pub(super) fn fields(ctx: &Context) -> Vec<Field> {
    let fields = [("rank", index_type(ctx)), ("descriptor", address_type(ctx))];
    fields.map(|(name, ty)| Field::new(name, ty, FieldValue::Dynamic)).into()
}

attach!(MemRefType => Indirect {
    data: |r, value| Descriptor::of(r, value).data(r),
    metadata,
    whole: |r, ty, metadata, data| {
        let Some(data) = data else { return Ok(convert(r, metadata, ty)) };
        let old = Descriptor::in_metadata(r, ty, metadata);
        let new = Descriptor::on_stack(r, r.op, ty, old.rank)?;
        new.fill(r, old, Some(data));
        Ok(new.value(r))
    },
});

fn convert(r: &mut Rewriter<'_>, value: Value, ty: TypeHandle) -> Value {
    let source = ir::made_by::<UnrealizedCastOp>(r.ctx, value).map(|cast| cast.operands(r.ctx));
    match source.as_deref() {
        Some(&[source]) if ir::type_of(r.ctx, source) == ty => source,
        _ => r.value(|ctx| UnrealizedCastOp::new(ctx, &[value], &[ty])),
    }
}

fn metadata(r: &mut Rewriter<'_>, value: Value) -> Value {
    convert(r, value, MetadataType::get(r.ctx, ir::type_of(r.ctx, value)))
}

/// The parts of an unranked memref of type `ty`.
#[derive(Clone, Copy)]
pub(super) struct Descriptor {
    ty: TypeHandle,
    pub(super) rank: Value,
    address: Value,
}

impl Descriptor {
    pub(super) fn of(r: &mut Rewriter<'_>, value: Value) -> Self {
        let (ty, metadata) = (ir::type_of(r.ctx, value), metadata(r, value));
        Self::in_metadata(r, ty, metadata)
    }

    fn in_metadata(r: &mut Rewriter<'_>, ty: TypeHandle, metadata: Value) -> Self {
        let (made, fields) =
            (ir::made_by::<MakeMetadataOp>(r.ctx, metadata), metadata_fields(r.ctx, ty));
        let [rank, address] = [0, 1].map(|at| match made {
            Some(made) => made.operand(r.ctx, at),
            None => r.value(|ctx| MetadataFieldOp::new(ctx, metadata, &fields[at])),
        });
        Self { ty, rank, address }
    }

    fn metadata(self, r: &mut Rewriter<'_>) -> Value {
        r.value(|ctx| MakeMetadataOp::new(ctx, self.ty, &[self.rank, self.address]))
    }

    fn value(self, r: &mut Rewriter<'_>) -> Value {
        let metadata = self.metadata(r);
        convert(r, metadata, self.ty)
    }

    /// How many indices have the room of a descriptor.
    fn length(r: &mut Rewriter<'_>, ty: TypeHandle, rank: Index) -> Result<Value> {
        let size = |ty| layout::of(r.ctx, &r.env.target, ty).map(|layout| layout.size);
        let pointers = (2 * size(fat::data_type(r.ctx, ty))?).div_ceil(size(index_type(r.ctx))?);
        let dimensions = multiply(r, rank, Known(2));
        let length = add(r, dimensions, Known(pointers.cast_signed() + 1));
        Ok(value_of(r, length))
    }

    /// An empty descriptor for a result of `origin`.
    fn on_stack(
        r: &mut Rewriter<'_>,
        origin: Ptr<Operation>,
        ty: TypeHandle,
        rank: Value,
    ) -> Result<Self> {
        let room = match arith::constant_integer(r.ctx, rank) {
            Some(known) => Known(known as i64),
            None if r.env.target.is_gpu() => {
                let fits = expand::build(r, |b| {
                    b.of(rank).is(IntegerPredicate::Ule, b.index(GPU_RANK)).value
                });
                r.add(|ctx| cf::AssertOp::new(ctx, fits, String::new()));
                Known(GPU_RANK)
            }
            None => Index::Value(rank),
        };
        let (here, index) = (r.op, index_type(r.ctx));
        let alignment = |ty| layout::of(r.ctx, &r.env.target, ty).map(|layout| layout.alignment);
        let alignment =
            Alignment::new(alignment(fat::data_type(r.ctx, ty))?.max(alignment(index)?).max(4));
        if matches!(room, Known(_)) {
            r.op = hoist::place(r.ctx, origin, &r.env.target).unwrap_or(here);
        }
        let length = Self::length(r, ty, room)?;
        let address =
            r.value(|ctx| dialect::AllocaOp::new(ctx, length, index, address_type(ctx), alignment));
        r.op = here;
        Ok(Self { ty, rank, address })
    }

    /// The place of the allocated pointer at 0, of the data pointer at 1, and of the offset at 2.
    fn pointer_place(self, r: &mut Rewriter<'_>, at: i64) -> Value {
        step(r, self.address, Known(at), fat::data_type(r.ctx, self.ty))
    }

    fn number_place(self, r: &mut Rewriter<'_>, at: Index) -> Value {
        let first = self.pointer_place(r, 2);
        step(r, first, at, index_type(r.ctx))
    }

    fn pointer(self, r: &mut Rewriter<'_>, at: i64) -> Value {
        let place = self.pointer_place(r, at);
        load(r, place, fat::data_type(r.ctx, self.ty))
    }

    pub(super) fn allocated(self, r: &mut Rewriter<'_>) -> Value {
        self.pointer(r, 0)
    }

    pub(super) fn data(self, r: &mut Rewriter<'_>) -> Value {
        self.pointer(r, 1)
    }

    /// The offset at 0, and after it the sizes and the strides.
    pub(super) fn number(self, r: &mut Rewriter<'_>, at: Index) -> Value {
        let place = self.number_place(r, at);
        load(r, place, index_type(r.ctx))
    }

    fn set_pointers(self, r: &mut Rewriter<'_>, pointers: [Value; 2]) {
        for (at, pointer) in (0..).zip(pointers) {
            let pointer = in_type(r, pointer, fat::data_type(r.ctx, self.ty));
            let place = self.pointer_place(r, at);
            store(r, pointer, place);
        }
    }

    /// Makes it a copy of `old`, with another data pointer if one is given.
    fn fill(self, r: &mut Rewriter<'_>, old: Self, data: Option<Value>) {
        let pointers = [old.allocated(r), data.unwrap_or_else(|| old.data(r))];
        self.set_pointers(r, pointers);
        expand::build(r, |b| {
            b.for_each([b.index(0), b.of(self.rank) * 2 + 1, b.index(1)], |at| {
                b.with(|r| {
                    let at = Index::Value(at.value);
                    let (number, place) = (old.number(r, at), self.number_place(r, at));
                    store(r, number, place);
                });
            });
        });
    }
}

fn step(r: &mut Rewriter<'_>, base: Value, count: Index, element: TypeHandle) -> Value {
    if matches!(count, Known(0)) {
        return base;
    }
    let count = value_of(r, count);
    r.value(|ctx| ElementPtrOp::new(ctx, base, count, element, AddFlags::Inbounds))
}

fn load(r: &mut Rewriter<'_>, place: Value, ty: TypeHandle) -> Value {
    r.value(|ctx| dialect::LoadOp::new(ctx, place, ty, &Modifiers::default()))
}

fn store(r: &mut Rewriter<'_>, value: Value, place: Value) {
    r.add(|ctx| dialect::StoreOp::new(ctx, value, place, &Modifiers::default()));
}

/// Replaces a cast of `source` whose result is unranked.
pub(super) fn cast(r: &mut Rewriter<'_>, source: &Source) -> Result<()> {
    let (op, ty, rank) = (r.op, r.op.result_type(r.ctx), source.rank as i64);
    if let Some(old) = source.descriptor() {
        let new = Descriptor::on_stack(r, op, ty, old.rank)?;
        new.fill(r, old, None);
        let value = new.value(r);
        return r.replace(&[value]);
    }
    if r.env.target.is_gpu() && rank > GPU_RANK {
        let excess = "gives a GPU an unranked memref of more dimensions";
        return Err(op.blame(r.ctx, limits::exceeded(excess, GPU_RANK)));
    }
    let known = value_of(r, Known(rank));
    let new = Descriptor::on_stack(r, op, ty, known)?;
    let pointers = [source.allocated(r), source.data(r)];
    new.set_pointers(r, pointers);
    for at in 0..=2 * rank {
        let number = source.field(r, OFFSET + at as usize);
        let (number, place) = (value_of(r, number), new.number_place(r, Known(at)));
        store(r, number, place);
    }
    let value = new.value(r);
    r.replace(&[value])
}

/// The unranked type that `value` is of, or is the metadata of.
fn unranked_type(ctx: &Context, value: Value) -> Option<TypeHandle> {
    let own = ir::type_of(ctx, value);
    let ty = ir::downcast::<MetadataType>(ctx, own).map_or(own, |metadata| metadata.of());
    ir::downcast::<MemRefType>(ctx, ty).is_some_and(|ty| !ty.is_ranked()).then_some(ty)
}

/// `value`, an unranked `ty` or its metadata, with the descriptor that `relocate` makes of its own.
fn moved(
    r: &mut Rewriter<'_>,
    value: Value,
    ty: TypeHandle,
    relocate: impl FnOnce(&mut Rewriter<'_>, Descriptor) -> Result<Descriptor>,
) -> Result<Value> {
    let is_whole = ir::type_of(r.ctx, value) == ty;
    let old =
        if is_whole { Descriptor::of(r, value) } else { Descriptor::in_metadata(r, ty, value) };
    let new = relocate(r, old)?;
    Ok(if is_whole { new.value(r) } else { new.metadata(r) })
}

fn check_heap(r: &Rewriter<'_>, op: Ptr<Operation>) -> Result<()> {
    let target = &r.env.target;
    if target.has_heap {
        return Ok(());
    }
    let error =
        error!("returns an unranked memref, whose descriptor needs a heap, which {target} lacks");
    Err(op.blame(r.ctx, error.with_help("return a ranked memref")))
}

/// Copies to the heap the descriptor of each unranked memref that the rewriter's op returns.
///
/// A back end whose calls have frames does this once, after expansion, and also [`receive_unranked`].
pub fn return_unranked(r: &mut Rewriter<'_>) -> Result<()> {
    for (position, value) in r.op.operands(r.ctx).into_iter().enumerate() {
        let Some(ty) = unranked_type(r.ctx, value) else { continue };
        check_heap(r, r.op)?;
        let copy = moved(r, value, ty, |r, old| {
            let (length, index) =
                (Descriptor::length(r, ty, Index::Value(old.rank))?, index_type(r.ctx));
            let each = r.value(|ctx| TypeOffsetOp::new(ctx, index, index));
            let bytes = r.value(|ctx| arith::MulIOp::new(ctx, length, each));
            let address = r.value(|ctx| AllocPtrOp::new(ctx, bytes, address_type(ctx)));
            let new = Descriptor { address, ..old };
            new.fill(r, old, None);
            Ok(new)
        })?;
        Operation::replace_operand(r.op, r.ctx, position, copy);
    }
    Ok(())
}

/// Moves to the stack the descriptor of each unranked memref that the rewriter's op, a call, gives.
pub fn receive_unranked(r: &mut Rewriter<'_>) -> Result<()> {
    let call = r.op;
    for result in call.results(r.ctx) {
        let Some(ty) = unranked_type(r.ctx, result) else { continue };
        check_heap(r, call)?;
        let uses = result.uses(r.ctx).into_iter();
        let uses: Vec<_> = uses.map(|place| (place.user_op(), place.find_index(r.ctx))).collect();
        let next = call.deref(r.ctx).get_next();
        r.op = next.expect("a terminator follows each call");
        let copy = moved(r, result, ty, |r, old| {
            let new = Descriptor::on_stack(r, call, ty, old.rank)?;
            new.fill(r, old, None);
            r.add(|ctx| DeallocPtrOp::new(ctx, old.address));
            Ok(new)
        })?;
        for (user, position) in uses {
            Operation::replace_operand(user, r.ctx, position, copy);
        }
    }
    Ok(())
}
