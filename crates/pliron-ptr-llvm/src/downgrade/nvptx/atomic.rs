//! Atomics and fences for a back end that predates PTX's memory model.
//!
//! It aborts on a fence and on an ordered load or store, and writes every `atomicrmw` and `cmpxchg`
//! as relaxed and atomic within one device. So an ordering becomes `membar`s around a relaxed
//! access, a relaxed load or store becomes a volatile one, and the system's scope is spelled out.
//! PTX defines `membar` as `fence.sc` and a volatile access as `relaxed.sys`, so this holds on every GPU.

use pliron_llvm::ops::{AddrSpaceCastOp, PtrToIntOp};
use pliron_ptr::dialect::AtomicKind;
use pliron_ptr::dialect::AtomicKind::*;
use pliron_ptr::space::AccessKind;
use pliron_ptr::target::{Scope, Sharing};
use pliron_ptr_std::arith::number_width;
use pliron_ptr_std::expand::Expr;

use super::assembly;
use crate::ir::modifiers;
use crate::ir::spelling::OLD_ATOMICS;
use crate::ir::types::void;
use crate::lower::Lowerer;
use crate::prelude::*;
use crate::vendor::expand::atomic::Atomic;
use crate::vendor::expand::composite::reinterpret;
use crate::vendor::expand::{self, apply};
use crate::vendor::nvptx::atomic::{self as current, is_cuda};
use crate::version::Consumer;
use crate::version::feature::*;

pub(super) fn rewrite(
    l: &mut Lowerer<'_>,
    consumer: &Consumer<'_>,
    mnemonic: &str,
) -> Result<bool> {
    // `--no-workarounds` may have skipped this, and the rest builds on it.
    if current::legalize(l)? {
        return Ok(true);
    }
    let Some(mut atomic) = Atomic::of(l) else {
        return if mnemonic == "fence" && !consumer.has(PTX_FENCES) {
            membar(l)
        } else {
            Ok(false)
        };
    };
    let is_transfer = matches!(atomic.kind, AccessKind::Load | AccessKind::Store);
    if is_transfer && atomic.width <= 64 && consumer.has(PTX_FENCES) {
        return Ok(false);
    }
    if atomic.sharing == Sharing::Thread {
        return atomic.as_plain(l);
    }
    let is_instruction = matches!(atomic.kind, AccessKind::Atomic(kind) if current::is_instruction(l, &atomic, kind));
    let stated = &mut atomic.modifiers;
    if is_instruction && stated.ordering == Ordering::SeqCst && stated.scope.is_none() && is_cuda(l)
    {
        // This is CUDA's relaxed atomic, which is all that an older llc makes of it.
        let device = l.env.target.scope_word(Scope::Device);
        (stated.ordering, stated.scope) = (Ordering::Monotonic, device.map(str::to_owned));
        return Ok(relaxed(l, consumer, &atomic)? || consumer.is_libnvvm && rebuild(l, &atomic)?);
    }
    if atomic.strongest_ordering() != Ordering::Monotonic {
        return between_fences(l, atomic);
    }
    relaxed(l, consumer, &atomic)
}

fn membar(l: &mut Lowerer<'_>) -> Result<bool> {
    let word = modifiers::of(l.ctx, l.op).scope;
    let level = match word.and_then(|word| l.env.target.scope_of_word(&word)) {
        Some(Scope::Cluster | Scope::Device) => "gl",
        Some(scope) if scope <= Scope::Workgroup => "cta",
        _ => "sys",
    };
    l.intrinsic(&format!("llvm.nvvm.membar.{level}"), &[], &[], void(l.ctx));
    expand::finish(l, &[])
}

fn between_fences(l: &mut Lowerer<'_>, mut atomic: Atomic) -> Result<bool> {
    let ordering = atomic.strongest_ordering();
    (atomic.modifiers.ordering, atomic.failure) = (Ordering::Monotonic, Ordering::Monotonic);
    let widest = l.env.target.scope_word(atomic.sharing.scope()).map(str::to_owned);
    let scope = atomic.modifiers.scope.clone().or(widest);
    if ordering.releases() {
        l.fence(
            if ordering == Ordering::SeqCst { ordering } else { Ordering::Release },
            scope.as_deref(),
        );
    }
    let access = copy(l, &atomic);
    if ordering.acquires() && atomic.kind != AccessKind::Store {
        l.fence(Ordering::Acquire, scope.as_deref());
    }
    let results = access.results(l.ctx);
    expand::finish(l, &results)
}

/// Builds `atomic` on the op's operands.
fn copy(l: &mut Lowerer<'_>, atomic: &Atomic) -> Ptr<Operation> {
    let mut operands = l.op.operands(l.ctx);
    let address = operands.remove(usize::from(atomic.kind == AccessKind::Store));
    let mut access = atomic.builder(l.ctx, address, &operands);
    l.build(&mut access)
}

fn rebuild(l: &mut Lowerer<'_>, atomic: &Atomic) -> Result<bool> {
    let results = copy(l, atomic).results(l.ctx);
    expand::finish(l, &results)
}

fn relaxed(l: &mut Lowerer<'_>, consumer: &Consumer<'_>, atomic: &Atomic) -> Result<bool> {
    let is_system_wide = atomic.modifiers.scope.is_none() && atomic.sharing == Sharing::Program;
    let is_integer = integer_width(l.ctx, atomic.ty).is_some();
    match (atomic.kind, atomic.width) {
        (_, 65..) if !consumer.has(PTX_WIDE_EXCHANGE) && !consumer.is_libnvvm => {
            Err(consumer.lacks("atomics of 128 bits on NVPTX"))
        }
        (AccessKind::CompareExchange, 65..) => exchange(l, atomic, is_system_wide),
        (_, 65..) => atomic.as_loop(l),
        (AccessKind::Load | AccessKind::Store, _) => {
            let mut plain = atomic.clone();
            let modifiers = &mut plain.modifiers;
            (modifiers.ordering, modifiers.scope, modifiers.volatile) =
                (Ordering::NotAtomic, None, true);
            rebuild(l, &plain)
        }
        (_, ..32) => atomic.in_word(l),
        (AccessKind::CompareExchange, _) if is_system_wide => exchange(l, atomic, true),
        (AccessKind::CompareExchange | AccessKind::Atomic(Exchange), _) if !is_integer => {
            atomic.on_integer(l)
        }
        (AccessKind::CompareExchange, _) => Ok(false),
        (AccessKind::Atomic(kind), _) if current::is_instruction(l, atomic, kind) => {
            update(l, consumer, atomic, kind)
        }
        _ => atomic.as_loop(l),
    }
}

/// An `atomicrmw` that is one instruction, and that the consumer may need to be told is.
fn update(
    l: &mut Lowerer<'_>,
    consumer: &Consumer<'_>,
    atomic: &Atomic,
    kind: AtomicKind,
) -> Result<bool> {
    let needs_intrinsic =
        if kind == FAdd { consumer.is_libnvvm } else { !consumer.has(PTX_WRAPPING_UPDATES) };
    let row = OLD_ATOMICS.iter().find(|row| (row.1, row.2) == (kind, atomic.width));
    let Some(name) = row.filter(|_| needs_intrinsic).map(|row| format!("llvm.{}", row.0)) else {
        return Ok(false);
    };
    let operands = l.op.operands(l.ctx);
    if consumer.knows(&name) {
        let old = l.intrinsic(&name, &[l.type_of(operands[0])], &operands, atomic.ty).result(l.ctx);
        return expand::finish(l, &[old]);
    }
    let template =
        format!("atom{}.add.f{} $0, [$1], $2;", state_space(l, l.operand(0)), atomic.width);
    atomic.replace(l, |address, given| on_memory(&template, address, given, &[atomic.ty]).pop())
}

/// A compare-exchange that llc would give a narrower scope, or has no instruction for.
fn exchange(l: &mut Lowerer<'_>, atomic: &Atomic, is_system_wide: bool) -> Result<bool> {
    let atom = format!(
        "atom{}{}.cas",
        if is_system_wide { ".sys" } else { "" },
        state_space(l, l.operand(0))
    );
    let (bits, half) = (l.integer_type(atomic.width), l.integer_type(64));
    atomic.replace(l, |address, given| {
        let given = given.iter().map(|&it| reinterpret(it, bits));
        if atomic.width <= 64 {
            let template = format!("{atom}.b{} $0, [$1], $2, $3;", atomic.width);
            return on_memory(&template, address, &given.collect::<Vec<_>>(), &[bits]).pop();
        }
        let template = format!(
            "{{ .reg .b128 a, b; mov.b128 a, {{$3, $4}}; mov.b128 b, {{$5, $6}}; \
             {atom}.b128 a, [$2], a, b; mov.b128 {{$0, $1}}, a; }}"
        );
        let given: Vec<_> =
            given.flat_map(|it| [it.unsigned(64), (it >> 64).unsigned(64)]).collect();
        let old = on_memory(&template, address, &given, &[half; 2]);
        Some(old[0].unsigned(128) | (old[1].unsigned(128) << 64))
    })
}

/// `llvm.nvvm.atomic.name` takes only a generic address. Where that is a cast, inline PTX keeps the
/// memory that it is in.
pub(super) fn in_own_space(l: &mut Lowerer<'_>, name: &str) -> Result<bool> {
    let words: Vec<_> = name.split('.').collect();
    let [operation, "gen", kind, scope @ ("sys" | "cta"), ..] = words[..] else { return Ok(false) };
    let (operands, ty) = (l.op.operands(l.ctx), l.result_type());
    let cast = operands.first().and_then(|&it| ir::made_by::<AddrSpaceCastOp>(l.ctx, it));
    let (Some(cast), Some(width @ (32 | 64))) = (cast, number_width(l.ctx, ty)) else {
        return Ok(false);
    };
    let address = cast.operand(l.ctx, 0);
    let class = match operation {
        _ if state_space(l, address).is_empty() => return Ok(false),
        _ if kind == "f" => 'f',
        "max" | "min" => 's',
        "add" | "inc" | "dec" => 'u',
        _ => 'b',
    };
    let (space, last) = (state_space(l, address), if operation == "cas" { ", $3" } else { "" });
    let template = format!("atom.{scope}{space}.{operation}.{class}{width} $0, [$1], $2{last};");
    expand::replace(l, |b, x| Ok(on_memory(&template, b.of(address), &x[1..], &[ty]).pop()))
}

/// PTX's suffix for the memory that `address` is in.
fn state_space(l: &Lowerer<'_>, address: Value) -> &'static str {
    match l.env.target.space_name(l.space_of(l.type_of(address))) {
        Some("global") => ".global",
        Some("shared") => ".shared",
        Some("shared_cluster") => ".shared::cluster",
        _ => "",
    }
}

/// Inline PTX whose first operand is an address. A short pointer needs a register of 64 bits too.
fn on_memory<'b>(
    template: &str,
    address: Expr<'b>,
    given: &[Expr<'b>],
    results: &[TypeHandle],
) -> Vec<Expr<'b>> {
    let b = address.builder;
    let (is_short, long) = b.with(|r| {
        let size = pliron_ptr::layout::of(r.ctx, &r.env.target, ir::type_of(r.ctx, address.value));
        (size.is_ok_and(|it| it.size < 8), integer_type(r.ctx, 64))
    });
    let address = if is_short { apply::<PtrToIntOp>(b, &[address], long) } else { address };
    assembly::instruction(b, template, &[&[address], given].concat(), results, false)
}
