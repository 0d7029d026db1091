//! Which ops touch memory, and which bytes.

use pliron::builtin::op_interfaces::IsTerminatorInterface;
use pliron_ptr::effects::{DebugOnly, MemoryAccess, SpaceCast};
use pliron_ptr::flow::{Extent, Index, Pure};
use pliron_ptr::function::argument_facts;
use pliron_ptr::layout::{Aggregate, Members};
use pliron_ptr::opts::Deterministic;
use pliron_ptr::space::AccessKind;
use pliron_ptr::symbols::Callee;
use pliron_ptr::{fat, memory_space, ptr_like};

use super::Footprint;
use super::calls::CallGraph;
use super::extent::promised;
use super::number::{Int, size_of};
use crate::arith::number_width;
use crate::memref;
use crate::prelude::*;

/// What an access does. The numbers are those of the failure record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Load = 1,
    Store = 2,
    Atomic = 3,
    Copy = 4,
}

/// The bytes that an access reaches from one pointer.
#[derive(Clone, Copy)]
pub(super) enum Reach {
    Bytes(u64),
    /// As many as this unsigned value says.
    Dynamic(Value),
    /// The element of a memref at the operands from this position on.
    Element(usize),
    /// Lanes of `size` bytes, which the operand at `mask` picks.
    Lanes {
        mask: usize,
        size: u64,
        count: u64,
    },
}

pub(super) struct Access {
    pub(super) op: Ptr<Operation>,
    pub(super) kind: Kind,
    pub(super) places: Vec<(Value, Reach)>,
}

/// All that one function does with memory.
#[derive(Default)]
pub(super) struct Accesses {
    pub(super) known: Vec<Access>,
    /// The ops that may access memory in a way that is not understood, each with the reason.
    pub(super) opaque: Vec<(Ptr<Operation>, String)>,
}

impl Accesses {
    pub(super) fn of(
        ctx: &Context,
        target: &Target,
        graph: &CallGraph,
        function: Ptr<Operation>,
    ) -> Self {
        let mut all = Self::default();
        ir::walk(ctx, function, &mut |op| {
            let role = Role::of(ctx, op);
            if let Some(access) = understood(ctx, target, op, &role) {
                all.known.push(access);
            } else if let Some(reason) = obstacle(ctx, graph, op, &role) {
                all.opaque.push((op, reason));
            } else if matches!(role, Role::Call) && copies_argument(ctx, target, op) {
                all.opaque
                    .push((op, "it copies a `byval` argument that is no whole slot".to_owned()));
            }
        });
        all
    }

    pub(super) fn pointers(&self) -> impl Iterator<Item = Value> {
        self.known.iter().flat_map(|access| &access.places).map(|place| place.0)
    }
}

/// The position of the memref of an op that names one element by its indices.
pub(super) fn indexed(ctx: &Context, op: Ptr<Operation>) -> Option<usize> {
    let is_indexed = Operation::is_op::<memref::LoadOp>(op, ctx)
        || Operation::is_op::<memref::StoreOp>(op, ctx)
        || Operation::is_op::<memref::AtomicRmwOp>(op, ctx);
    model::of_op::<MemoryAccess>(ctx, op).filter(|_| is_indexed).map(|access| access.pointer)
}

/// Whether `op` neither reads nor writes memory. One that merely has no side effects may read.
pub(super) fn is_computation(ctx: &Context, op: Ptr<Operation>) -> bool {
    model::of_op::<Pure>(ctx, op).is_some() || model::of_op::<Deterministic>(ctx, op).is_some()
}

fn understood(ctx: &Context, target: &Target, op: Ptr<Operation>, role: &Role) -> Option<Access> {
    if let Role::Transfer(transfer) = role {
        let reach = match transfer.length {
            Index::Known(bytes) => Reach::Bytes(bytes.cast_unsigned()),
            Index::Value(bytes) => match Int::of(ctx, target, bytes) {
                Int::Known(known @ 0..) => Reach::Bytes(known.cast_unsigned()),
                _ => Reach::Dynamic(bytes),
            },
        };
        let pointers =
            [transfer.destination].into_iter().chain(transfer.source).map(|at| op.operand(ctx, at));
        let places: Vec<_> = pointers.map(|pointer| (pointer, reach)).collect();
        let is_bare = places.iter().all(|place| !fat::is_fat(ctx, ir::type_of(ctx, place.0)));
        return is_bare.then_some(Access { op, kind: Kind::Copy, places });
    }
    let (position, access) = match (role, model::of_op::<MemoryAccess>(ctx, op)) {
        (_, Some(model)) => (model.pointer, (model.access)(ctx, op)),
        (&Role::Reach(position, access), None) => (position, access),
        _ => return None,
    };
    let pointer = op.operand(ctx, position);
    let is_at_pointer = matches!(role, Role::Access { extent: Extent::AtPointer, .. });
    let reach = match model::of_op::<Footprint>(ctx, op) {
        _ if indexed(ctx, op).is_some() => {
            let element = ptr_like(ctx, ir::type_of(ctx, pointer))?.element_type(ctx)?;
            size_of(ctx, target, element).map(|_| Reach::Element(position + 1))?
        }
        Some(Footprint::Lanes) => lanes(ctx, target, op, position, access.ty)?,
        Some(Footprint::Value) => Reach::Bytes(stored_size(ctx, target, access.ty)?),
        None if is_at_pointer => Reach::Bytes(stored_size(ctx, target, access.ty)?),
        None => return None,
    };
    let kind = match access.kind {
        AccessKind::Load => Kind::Load,
        AccessKind::Store => Kind::Store,
        _ => Kind::Atomic,
    };
    Some(Access { op, kind, places: vec![(pointer, reach)] })
}

fn lanes(
    ctx: &Context,
    target: &Target,
    op: Ptr<Operation>,
    pointer: usize,
    data: TypeHandle,
) -> Option<Reach> {
    let shape = Shape::of(ctx, data)
        .filter(|it| it.is_vector && it.scalable == 0 && it.sizes.len() == 1)?;
    let is_mask = |ty| Shape::of(ctx, ty).is_some_and(|shape| is_bool(ctx, shape.element));
    let mask = (pointer + 1..op.deref(ctx).get_num_operands())
        .find(|&at| is_mask(op.operand_type(ctx, at)))?;
    let size = stored_size(ctx, target, shape.element)?;
    // Lanes that do not fill their bytes are packed on one target and padded on another.
    let is_full = number_width(ctx, shape.element).is_none_or(|bits| u64::from(bits) == 8 * size)
        && size_of(ctx, target, shape.element) == Some(size);
    let is_gather = Shape::of(ctx, op.operand_type(ctx, pointer)).is_some();
    (is_full || is_gather).then_some(Reach::Lanes { mask, size, count: shape.count()? })
}

/// The bytes that a store of a `ty` writes, which leaves out the padding after a number or a vector.
fn stored_size(ctx: &Context, target: &Target, ty: TypeHandle) -> Option<u64> {
    let count = match Shape::of(ctx, ty) {
        Some(shape) if shape.sizes.len() > 1 => return size_of(ctx, target, ty),
        Some(shape) => shape.count().filter(|_| shape.is_vector && shape.scalable == 0)?,
        None => 1,
    };
    let element = element_type(ctx, ty);
    match number_width(ctx, element) {
        Some(bits) => Some(count.checked_mul(bits.into())?.div_ceil(8)),
        None => count.checked_mul(size_of(ctx, target, element)?),
    }
}

/// Whether a value of type `ty` is or holds a pointer.
fn has_pointer(ctx: &Context, ty: TypeHandle) -> bool {
    let (mut pending, mut seen) = (vec![ty], Vec::new());
    while let Some(ty) = pending.pop() {
        if memory_space(ctx, ty).is_some() {
            return true;
        }
        let members = model::of_type(ctx, ty).filter(|_| !seen.contains(&ty));
        match members.and_then(|Aggregate(members)| members(&*ty.deref(ctx))) {
            Some(Members::Struct(all) | Members::Packed(all)) => pending.extend(all),
            Some(Members::Array(element, _)) => pending.push(element),
            _ => continue,
        }
        seen.push(ty);
    }
    false
}

/// Why an op that is not [`understood`] may access memory all the same.
fn obstacle(ctx: &Context, graph: &CallGraph, op: Ptr<Operation>, role: &Role) -> Option<String> {
    let unknown = || Some("the bytes that it reaches are not known".to_owned());
    if model::of_op::<MemoryAccess>(ctx, op).is_some() {
        return unknown();
    }
    let callee = Callee::of(ctx, op);
    let skipped = usize::from(matches!(callee, Some(Callee::Value(_))));
    let takes_pointer =
        || op.operands(ctx).iter().skip(skipped).any(|&it| has_pointer(ctx, ir::type_of(ctx, it)));
    match (role, callee) {
        (Role::Access { .. } | Role::Reach(..) | Role::ReachIn(..) | Role::Transfer(_), _) => {
            unknown()
        }
        (Role::Intrinsic, _) if takes_pointer() => unknown(),
        (Role::Call | Role::Unknown | Role::NoClone, Some(Callee::Symbol(name))) => {
            // An intrinsic that may access memory has another role.
            let is_intrinsic =
                matches!(role, Role::Call) && symbol::unescape(&name).starts_with(b"llvm.");
            let body = graph.symbols.get(&name).and_then(|callee| graph.position(callee));
            let is_checked = body.is_some_and(|body| graph.functions[body].is_exact);
            (!is_intrinsic && !is_checked && takes_pointer()).then(|| {
                format!("it passes a pointer to {}, whose body is not known", symbol::show(&name))
            })
        }
        (_, Some(Callee::Value(_))) if takes_pointer() => {
            Some("it passes a pointer to a function that is not known".to_owned())
        }
        (Role::Unknown, None) => {
            let is_inert = is_computation(ctx, op)
                || Operation::is_op::<memref::DeallocPtrOp>(op, ctx)
                || model::of_op::<DebugOnly>(ctx, op).is_some()
                || model::of_op::<SpaceCast>(ctx, op).is_some()
                || ir::implements::<dyn IsTerminatorInterface>(ctx, op)
                    && op.deref(ctx).get_num_successors() == 0;
            (!is_inert && takes_pointer())
                .then(|| "nothing says what it does with its pointers".to_owned())
        }
        _ => None,
    }
}

/// Whether a call copies from a pointer that may have too few bytes. It cannot be skipped, since
/// the callee may have a barrier.
fn copies_argument(ctx: &Context, target: &Target, call: Ptr<Operation>) -> bool {
    let slot = |pointer: Value| match Role::of(ctx, pointer.defining_op()?) {
        Role::Stack(ty, Some(Index::Value(count)), _)
            if Int::of(ctx, target, count) == Int::Known(1) =>
        {
            size_of(ctx, target, ty)
        }
        _ => None,
    };
    argument_facts(ctx, call).iter().zip(call.operands(ctx)).any(|(facts, pointer)| {
        facts.attributes().contains("llvm.byval") && slot(pointer) < promised(ctx, target, facts)
    })
}
