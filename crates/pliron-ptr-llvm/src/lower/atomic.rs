//! Atomic operations, fences and their scopes.

use pliron::context::{Context, Ptr};
use pliron::operation::Operation;
use pliron::r#type::TypeHandle;
use pliron::value::Value;
use pliron_llvm::ops::{BitcastOp, SubOp};
use pliron_ptr::dialect::{AtomicKind, AtomicRmwOp, CmpXchgOp, FenceOp, Modifiers, Ordering};
use pliron_ptr::target::{Memory, Scope, Sharing, Target};
use pliron_ptr::{layout, memory_space};
use pliron_ptr_syntax::builtin::{FloatKind, Shape};
use pliron_ptr_syntax::ir::{OpExt, Values};
use pliron_ptr_syntax::{Result, attach};

use super::{Lowerer, Lowering};
use crate::ir::atomic;
use crate::ir::types::POINTER;

attach! {
    AtomicRmwOp => Lowering(read_modify_write),
    CmpXchgOp => Lowering(compare_exchange),
    FenceOp => Lowering(|l| {
        let Modifiers { ordering, scope, .. } = for_target(l);
        l.finish_with(&mut atomic::fence(l.ctx, ordering, scope.as_deref()))
    }),
}

impl Lowerer<'_> {
    pub(crate) fn fence(&mut self, ordering: Ordering, scope: Option<&str>) {
        let mut op = atomic::fence(self.ctx, ordering, scope);
        self.build(&mut op);
    }
}

/// The op's modifiers, with the target's word for a portable scope.
pub(super) fn for_target(l: &Lowerer<'_>) -> Modifiers {
    let (mut modifiers, target) = (Modifiers::of(l.ctx, l.op), &l.env.target);
    let is_thread = modifiers.scope.as_deref() == Some("singlethread");
    if let Some(scope) =
        modifiers.scope.as_deref().and_then(Scope::named).or(is_thread.then_some(Scope::Thread))
    {
        // llc 22 aborts on an ordered NVPTX access within one thread. A wider scope orders no less.
        let least = if target.vendor == Some("nvptx") { Scope::Workgroup } else { Scope::Thread };
        modifiers.scope = target.scope_word(scope.max(least)).map(str::to_owned);
    }
    modifiers
}

/// What a `ptr.atomic_rmw` must become for llc 22 to do as it says.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Instruction,
    /// NVVM's intrinsic for the whole system, by its operation and class of type.
    SystemIntrinsic(&'static str),
    /// A loop around a compare-exchange.
    Loop,
}

impl Form {
    pub(super) fn of(ctx: &Context, op: Ptr<Operation>, kind: AtomicKind, target: &Target) -> Self {
        use AtomicKind::*;
        match (target.vendor, kind) {
            // llc has none of these, or only with extensions that few drivers have.
            (Some("opencl"), Nand | UIncWrap | UDecWrap | USubCond | USubSat) => Self::Loop,
            (Some("opencl"), _) if kind.is_float() => Self::Loop,
            // llc makes a loop of its own for a vector, which keeps the scope.
            _ if Shape::of(ctx, op.result_type(ctx)).is_some() => Self::Instruction,
            // An `atomicrmw` loses its scope here, and is atomic within one device.
            (Some("nvptx"), _) if reaches_other_devices(ctx, op, target) => {
                system_intrinsic(ctx, op, kind, target).map_or(Self::Loop, Self::SystemIntrinsic)
            }
            _ => Self::Instruction,
        }
    }
}

/// Whether the op names the system's scope, for memory that is seen outside a workgroup.
fn reaches_other_devices(ctx: &Context, op: Ptr<Operation>, target: &Target) -> bool {
    let space = memory_space(ctx, op.operand_type(ctx, 0));
    let info = space.and_then(|space| target.space(space.resolve(target).ok()?));
    Modifiers::of(ctx, op).scope.as_deref() == Some(Scope::System.name())
        && info.is_none_or(|info| info.sharing == Sharing::Program)
}

fn system_intrinsic(
    ctx: &Context,
    op: Ptr<Operation>,
    kind: AtomicKind,
    target: &Target,
) -> Option<&'static str> {
    let ty = op.result_type(ctx);
    let size = layout::of(ctx, target, ty).ok()?.size;
    Some(match (kind, size) {
        (AtomicKind::Exchange, 4 | 8) if FloatKind::of(ctx, ty).is_none() => "exch.gen.i",
        (AtomicKind::Add | AtomicKind::Sub, 4 | 8) => "add.gen.i",
        (AtomicKind::And, 4 | 8) => "and.gen.i",
        (AtomicKind::Or, 4 | 8) => "or.gen.i",
        (AtomicKind::Xor, 4 | 8) => "xor.gen.i",
        (AtomicKind::Max, 4 | 8) => "max.gen.i",
        (AtomicKind::Min, 4 | 8) => "min.gen.i",
        (AtomicKind::UIncWrap, 4) => "inc.gen.i",
        (AtomicKind::UDecWrap, 4) => "dec.gen.i",
        (AtomicKind::FAdd, 4 | 8) => "add.gen.f",
        _ => return None,
    })
}

/// A pointer as an integer of its width; any other value itself.
fn as_number(l: &mut Lowerer<'_>, value: Value) -> Value {
    let ty = l.type_of(value);
    if !POINTER.allows(l.ctx, ty) {
        return value;
    }
    let bits = l.integer_type(l.env.target.layout().pointer(l.space_of(ty)).width);
    l.ptr_to_int(value, bits)
}

/// The op's address and values. SPIR-V's atomics take no pointer as a value.
fn operands(l: &mut Lowerer<'_>) -> Values {
    let mut operands = l.op.operands(l.ctx);
    if l.env.target.vendor == Some("opencl") {
        operands[1..].iter_mut().for_each(|value| *value = as_number(l, *value));
    }
    operands
}

/// Whether the op is an atomic access that llc 22 would make a plain one, in memory that can change.
pub(super) fn needs_update(l: &Lowerer<'_>, address: Value) -> bool {
    let target = &l.env.target;
    target.vendor == Some("opencl")
        && Modifiers::of(l.ctx, l.op).ordering != Ordering::NotAtomic
        && target
            .space(l.space_of(l.type_of(address)))
            .is_none_or(|info| info.memory != Memory::ReadOnly)
}

/// Replaces a store by an exchange of its bits, and a load by an `or` with 0.
pub(super) fn access_by_update(
    l: &mut Lowerer<'_>,
    address: Value,
    stored: Option<Value>,
) -> Result<()> {
    let ty = stored.map_or_else(|| l.result_type(), |value| l.type_of(value));
    let bits = l.integer_type(8 * layout::of(l.ctx, &l.env.target, ty)?.size as u32);
    let mut modifiers = for_target(l);
    if modifiers.ordering == Ordering::Unordered {
        modifiers.ordering = Ordering::Monotonic;
    }
    let (kind, operand) = match stored {
        Some(value) => (AtomicKind::Exchange, reinterpret(l, value, bits)),
        None => (AtomicKind::Or, l.integer(bits, 0)?),
    };
    let mut op = atomic::read_modify_write(l.ctx, kind, &[address, operand], &modifiers);
    let op = l.build(&mut op);
    l.bequeath(op);
    let loaded = stored.is_none().then(|| reinterpret(l, op.result(l.ctx), ty));
    l.replace(loaded.as_slice())
}

/// `value` as a `ty` of the same bits. One of the two is an integer.
fn reinterpret(l: &mut Lowerer<'_>, value: Value, ty: TypeHandle) -> Value {
    match l.type_of(value) {
        own if own == ty => value,
        own if POINTER.allows(l.ctx, own) => l.ptr_to_int(value, ty),
        _ if POINTER.allows(l.ctx, ty) => l.int_to_ptr(value, ty),
        _ => l.apply::<BitcastOp>(&[value], ty),
    }
}

fn compare_exchange(l: &mut Lowerer<'_>) -> Result<()> {
    let (operands, failure) = (operands(l), l.this::<CmpXchgOp>().failure_ordering(l.ctx));
    let mut op = atomic::compare_exchange(l.ctx, &operands, failure, &for_target(l));
    let op = l.build(&mut op);
    l.bequeath(op);
    let [old, success] = [0, 1].map(|position| l.extract(op.result(l.ctx), &[position]));
    let old = reinterpret(l, old, l.result_type());
    l.replace(&[old, success])
}

fn read_modify_write(l: &mut Lowerer<'_>) -> Result<()> {
    let (modifiers, kind) = (for_target(l), l.this::<AtomicRmwOp>().kind(l.ctx));
    let Modifiers { ordering, ref scope, .. } = modifiers;
    // llc 22 drops the ordering of an NVPTX `atomicrmw`, so fences must give it.
    let needs_fences = l.env.target.vendor == Some("nvptx");
    if needs_fences && ordering.releases() {
        let before = if ordering == Ordering::SeqCst { ordering } else { Ordering::Release };
        l.fence(before, scope.as_deref());
    }
    let old = match Form::of(l.ctx, l.op, kind, &l.env.target) {
        Form::SystemIntrinsic(name) => call_system_intrinsic(l, name, kind)?,
        _ => {
            let operands = operands(l);
            let mut op = atomic::read_modify_write(l.ctx, kind, &operands, &modifiers);
            let op = l.build(&mut op);
            l.bequeath(op);
            op.result(l.ctx)
        }
    };
    let old = reinterpret(l, old, l.result_type());
    if needs_fences && ordering.acquires() {
        l.fence(Ordering::Acquire, scope.as_deref());
    }
    l.replace(&[old])
}

/// The intrinsics take a generic address and a number, and none subtracts.
fn call_system_intrinsic(l: &mut Lowerer<'_>, name: &str, kind: AtomicKind) -> Result<Value> {
    let (target, ty) = (&l.env.target, l.result_type());
    let generic = l.pointer_type(target.generic.unwrap_or_default());
    let address = l.space_cast(l.operand(0), generic);
    let mut operand = as_number(l, l.operand(1));
    if kind == AtomicKind::Sub {
        let zero = l.integer(ty, 0)?;
        operand = l.binary::<SubOp>(zero, operand);
    }
    let (name, number) = (format!("llvm.nvvm.atomic.{name}.sys"), l.type_of(operand));
    let call = l.intrinsic(&name, &[number, generic], &[address, operand], number);
    l.bequeath(call);
    Ok(call.result(l.ctx))
}
