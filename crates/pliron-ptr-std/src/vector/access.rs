//! Vectors to and from a memref.
//!
//! Lane `k` is the element `k` places further on in the last dimension, or as many as an index vector
//! says. Lanes that lie as a vector's do become one plain or masked `ptr` access, and any others a
//! `ptr.gather` or `ptr.scatter`.

use pliron_ptr::dialect::{self, AddFlags, Alignment, Modifiers, Ordering};
use pliron_ptr::effects::MemoryAccess;
use pliron_ptr::fat::Expansion;
use pliron_ptr::flow::{Extent, Flow, Index};
use pliron_ptr::space::{Access, AccessKind};
use pliron_ptr::{derive_interfaces, layout};
use pliron_ptr_syntax::builtin::{bool_type, with_element};
use pliron_ptr_syntax::spec::rule::{INTEGER_LIKE, Rule};

use super::expand::by_lane;
use super::lanes::MASK;
use super::{BroadcastOp, VECTOR, has_type, length, one_dimension};
use crate::arith::{self, IndexCastOp};
use crate::expand::{self, index::value_of};
use crate::memref::{ALIGNMENT, INDICES, MemRefType, NONTEMPORAL, RANKED, Source, memref};
use crate::prelude::*;

const INTEGERS: Rule = Rule::new("a vector of signless integers or indices", |ctx, ty| {
    VECTOR.allows(ctx, ty) && INTEGER_LIKE.allows(ctx, ty)
});

const BASE: Operand = Operand::one("base", RANKED);
const STEPS: Operand = Operand::one("steps", INTEGERS);
const PICKED: Operand = Operand::one("mask", MASK);
const VALUE: Operand = Operand::one("value", VECTOR);
const PASS_THRU: Operand = Operand::one("pass_thru", VECTOR);
const LOADED: &[OpResult] = &[OpResult::one("result", VECTOR)];

const fn access(spec: OpSpec, operands: &[Operand]) -> OpSpec {
    spec.operands(operands).props(&[ALIGNMENT]).verifier(verify)
}

define_ops! {
    /// `%v = vector.load %m[%i] : memref<?xf32>, vector<4xf32>`
    LoadOp = "ptr_vector.load" as "vector.load"
        { new(base, indices: many, ty: type) -> result; with_alignment(alignment: Option<Alignment>); with_nontemporal(nontemporal: bool) } => |spec|
        access(spec, &[BASE, INDICES]).results(LOADED).props(&[NONTEMPORAL, ALIGNMENT])
        .format("$base[$indices] attr-dict : type($base), type($result)");

    /// `vector.store %v, %m[%i] : memref<?xf32>, vector<4xf32>`
    StoreOp = "ptr_vector.store" as "vector.store"
        { new(value, base, indices: many); with_alignment(alignment: Option<Alignment>); with_nontemporal(nontemporal: bool) } => |spec|
        access(spec, &[VALUE, BASE, INDICES]).props(&[NONTEMPORAL, ALIGNMENT])
        .format("$value, $base[$indices] attr-dict : type($base), type($value)");

    /// `%v = vector.maskedload %m[%i], %mask, %else : ...`. A lane that is left out may be out of bounds.
    MaskedLoadOp = "ptr_vector.maskedload" as "vector.maskedload"
        { new(base, indices: many, mask, pass_thru, ty: type) -> result; with_alignment(alignment: Option<Alignment>) } => |spec|
        access(spec, &[BASE, INDICES, PICKED, PASS_THRU]).results(LOADED)
        .format("$base[$indices], $mask, $pass_thru attr-dict : type($base), type($mask), type($pass_thru) into type($result)");

    /// `vector.maskedstore %m[%i], %mask, %v : ...`. A lane that is left out may be out of bounds.
    MaskedStoreOp = "ptr_vector.maskedstore" as "vector.maskedstore"
        { new(base, indices: many, mask, value); with_alignment(alignment: Option<Alignment>) } => |spec|
        access(spec, &[BASE, INDICES, PICKED, VALUE])
        .format("$base[$indices], $mask, $value attr-dict : type($base), type($mask), type($value)");

    /// `%v = vector.gather %m[%i] [%steps], %mask, %else : ...`. The steps are signed.
    GatherOp = "ptr_vector.gather" as "vector.gather"
        { new(base, indices: many, steps, mask, pass_thru, ty: type) -> result; with_alignment(alignment: Option<Alignment>) } => |spec|
        access(spec, &[BASE, INDICES, STEPS, PICKED, PASS_THRU]).results(LOADED)
        .format("$base[$indices] [$steps], $mask, $pass_thru attr-dict : \
            type($base), type($steps), type($mask), type($pass_thru) into type($result)");

    /// `vector.scatter %m[%i] [%steps], %mask, %v : ...`. Of two lanes with one step, the later wins.
    ScatterOp = "ptr_vector.scatter" as "vector.scatter"
        { new(base, indices: many, steps, mask, value); with_alignment(alignment: Option<Alignment>) } => |spec|
        access(spec, &[BASE, INDICES, STEPS, PICKED, VALUE])
        .format("$base[$indices] [$steps], $mask, $value attr-dict : type($base), type($steps), type($mask), type($value)");
}

derive_interfaces!(effects for LoadOp, StoreOp, MaskedLoadOp, MaskedStoreOp, GatherOp, ScatterOp);

attach! {
    LoadOp | MaskedLoadOp | MaskedStoreOp | GatherOp | ScatterOp => MemoryAccess { pointer: 0, access: effect },
    StoreOp => MemoryAccess { pointer: 1, access: effect },
    LoadOp | StoreOp | MaskedLoadOp | MaskedStoreOp | GatherOp | ScatterOp => Flow(|_, _| {
        Role::Access { extent: Extent::Other, stored: None, is_volatile: false }
    }),
    LoadOp | StoreOp | MaskedLoadOp | MaskedStoreOp | GatherOp | ScatterOp => Expansion(expand),
}

/// The operands of any of the six ops.
struct Parts {
    base: Value,
    indices: Vec<Value>,
    steps: Option<Value>,
    mask: Option<Value>,
    /// What is stored, or what a load gives in the lanes that are left out.
    data: Option<Value>,
    is_load: bool,
    ty: TypeHandle,
}

impl Parts {
    fn of(ctx: &Context, op: Ptr<Operation>) -> Self {
        let mut operands = op.operands(ctx).to_vec();
        let is_vector = |value: &mut Value| VECTOR.allows(ctx, ir::type_of(ctx, *value));
        let stored = Operation::is_op::<StoreOp>(op, ctx).then(|| operands.remove(0));
        let [last, mask, steps] = [(); 3].map(|()| operands.pop_if(is_vector));
        let (data, is_load) = (stored.or(last), op.deref(ctx).get_num_results() > 0);
        let ty = data.map_or_else(|| op.result_type(ctx), |data| ir::type_of(ctx, data));
        Self { base: operands.remove(0), indices: operands, steps, mask, data, is_load, ty }
    }

    fn memref(&self, ctx: &Context) -> MemRefType {
        memref(ctx, ir::type_of(ctx, self.base)).clone()
    }
}

fn effect(ctx: &Context, op: Ptr<Operation>) -> Access {
    let parts = Parts::of(ctx, op);
    let kind = if parts.is_load { AccessKind::Load } else { AccessKind::Store };
    Access::new(kind, parts.ty).with(Ordering::NotAtomic, ALIGNMENT.get(ctx, op))
}

fn verify(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    one_dimension(ctx, op)?;
    let parts = Parts::of(ctx, op);
    let (memref, ty, given) = (parts.memref(ctx), parts.ty, parts.indices.len());
    let rank = memref.sizes().len();
    ensure!(rank == given, "needs {rank} indices, but is given {given}");
    if parts.is_load {
        has_type(ctx, "result", op.result_type(ctx), ty)?;
    }
    for (what, other) in [("steps", parts.steps), ("mask", parts.mask)] {
        let Some(found) = other.map(|other| ir::type_of(ctx, other)) else { continue };
        has_type(ctx, what, found, with_element(ctx, ty, element_type(ctx, found)))?;
    }
    if parts.mask.is_none() && memref.element() == ty {
        return Ok(());
    }
    has_type(ctx, "lanes", element_type(ctx, ty), memref.element())?;
    ensure!(rank > 0, "needs a memref that has dimensions");
    ensure!(
        memref.strided().strides[rank - 1] == 1 || parts.mask.is_some() || length(ctx, ty) == 1,
        "needs a last stride of 1, which {} lacks",
        show(ctx, ir::type_of(ctx, parts.base))
    );
    Ok(())
}

fn expand(r: &mut Rewriter<'_>) -> Result<()> {
    let parts = Parts::of(r.ctx, r.op);
    let Parts { steps, mask, data, is_load, ty, .. } = parts;
    let element = parts.memref(r.ctx).element();
    let own = layout::of(r.ctx, &r.env.target, element)?;
    let source = Source::of(r, parts.base);
    // A mask may leave out the first lanes, which then need not be in the allocation.
    let flags = if mask.is_some() { AddFlags::None } else { AddFlags::Inbounds };
    let start = source.address(r, &parts.indices, flags)?;
    let stride = match parts.indices.len().checked_sub(1).map(|last| source.stride(r, last)) {
        None | Some(Index::Known(1)) => None,
        Some(stride) => Some(value_of(r, stride)),
    };
    // A vector packs lanes such as `i1`, each of which has whole bytes in a memref.
    let is_padded =
        arith::number_width(r.ctx, element).is_some_and(|bits| u64::from(bits) != 8 * own.size);
    let is_whole = element == ty || steps.is_none() && stride.is_none() && !is_padded;
    let stated = ALIGNMENT.get(r.ctx, r.op).filter(|_| is_whole || steps.is_some());
    let alignment = stated.or(Alignment::new(own.alignment));
    let mut modifiers = Modifiers::default().aligned(alignment);
    modifiers.nontemporal = NONTEMPORAL.value(r.ctx, r.op);
    let access = match (mask, data) {
        _ if !is_whole => {
            let pointers = lane_pointers(r, &parts, start, stride, element)?;
            let flags = with_element(r.ctx, ty, bool_type(r.ctx));
            let mask = mask.map_or_else(|| by_lane(r, flags, |_| 1), Ok)?;
            // No lane of a plain load is left out, so any vector serves for those.
            let data = data.unwrap_or_else(|| {
                let lane = r.value(|ctx| dialect::LoadOp::new(ctx, start, element, &modifiers));
                r.value(|ctx| BroadcastOp::new(ctx, lane, ty))
            });
            if is_load {
                r.add(|ctx| dialect::GatherOp::new(ctx, pointers, mask, data, alignment))
            } else {
                r.add(|ctx| dialect::ScatterOp::new(ctx, data, pointers, mask, alignment))
            }
        }
        (_, None) => r.add(|ctx| dialect::LoadOp::new(ctx, start, ty, &modifiers)),
        (None, Some(data)) => r.add(|ctx| dialect::StoreOp::new(ctx, data, start, &modifiers)),
        (Some(mask), Some(data)) if is_load => {
            r.add(|ctx| dialect::MaskedLoadOp::new(ctx, start, mask, data, alignment))
        }
        (Some(mask), Some(data)) => {
            r.add(|ctx| dialect::MaskedStoreOp::new(ctx, data, start, mask, alignment))
        }
    };
    r.replace_with(access)
}

/// The address of each lane.
fn lane_pointers(
    r: &mut Rewriter<'_>,
    parts: &Parts,
    start: Value,
    stride: Option<Value>,
    element: TypeHandle,
) -> Result<Value> {
    let index = index_type(r.ctx);
    let indices = with_element(r.ctx, parts.ty, index);
    let steps = parts.steps.map_or_else(|| by_lane(r, indices, |lane| lane), Ok)?;
    Ok(expand::build(r, |b| {
        let size = b.value(|ctx| dialect::TypeOffsetOp::new(ctx, element, index));
        let pitch = stride.map_or(size, |stride| size * b.of(stride));
        let pitch = b.value(|ctx| BroadcastOp::new(ctx, pitch.value, indices));
        let bytes = b.of(steps).cast::<IndexCastOp>(index) * pitch;
        b.value(|ctx| dialect::PtrAddOp::new(ctx, start, bytes.value, AddFlags::None)).value
    }))
}
