//! Atomics, fences and barriers.
//!
//! Vulkan's atomic instructions take integers of 32 or 64 bits. Anything else is a compare-exchange
//! loop on the *word* that holds the value.

use pliron_ptr::dialect::{AtomicKind, AtomicRmwOp, CmpXchgOp, FenceOp, Modifiers, Ordering};
use pliron_ptr::effects::Synchronizes;
use pliron_ptr::target;
use pliron_ptr_std::expand::atomic_update;
use pliron_ptr_std::gpu::BarrierOp;
use tracel_rspirv::spirv::{MemorySemantics as Semantics, Op, Scope, StorageClass};

use super::access::Access;
use super::{Lowerer, Lowering, Scalar};
use crate::prelude::*;

attach! {
    AtomicRmwOp => Lowering(|l, op| on_operand(l, op, update)),
    CmpXchgOp => Lowering(|l, op| on_operand(l, op, compare_exchange)),
    FenceOp => Lowering(|l, op| {
        l.fence(Order::of(l.ctx, op).on_device()?);
        Ok(Vec::new())
    }),
    BarrierOp => Lowering(|l, _| {
        let [scope, semantics] = Order { acquires: true, releases: true, ..RELAXED }.words();
        l.with_words(Op::ControlBarrier, &[scope, scope, semantics], &[], None);
        Ok(Vec::new())
    }),
}

/// Whether an op lets one thread see another's plain accesses.
pub(super) fn orders_memory(ctx: &Context, op: Ptr<Operation>) -> bool {
    Operation::is_op::<BarrierOp>(op, ctx)
        || model::of_op::<Synchronizes>(ctx, op).is_some() && Order::of(ctx, op).words()[1] != 0
}

/// An ordering and its scope.
#[derive(Clone, Copy)]
struct Order {
    scope: Scope,
    acquires: bool,
    releases: bool,
    /// `seq_cst`, which Vulkan's instructions lack.
    is_sequential: bool,
}

const RELAXED: Order =
    Order { scope: Scope::Workgroup, acquires: false, releases: false, is_sequential: false };

impl Order {
    /// A compare-exchange gets the stronger of its two orderings, as SPIR-V requires.
    fn of(ctx: &Context, op: Ptr<Operation>) -> Self {
        let Modifiers { ordering, scope, .. } = Modifiers::of(ctx, op);
        let failure = Operation::get_op::<CmpXchgOp>(op, ctx).map(|op| op.failure_ordering(ctx));
        let both = [ordering, failure.unwrap_or(ordering)];
        let scope = match scope.as_deref().map(|name| (name, target::Scope::named(name))) {
            Some(("singlethread", _) | (_, Some(target::Scope::Thread))) => Scope::Invocation,
            // The scope of a subgroup takes a capability, and a wider one is always right.
            Some((_, Some(target::Scope::Subgroup | target::Scope::Workgroup))) => Scope::Workgroup,
            Some((_, Some(target::Scope::System))) => Scope::CrossDevice,
            // Vulkan lets only the device's threads use a buffer while a kernel runs.
            _ => Scope::Device,
        };
        Self {
            scope,
            acquires: both.into_iter().any(Ordering::acquires),
            releases: both.into_iter().any(Ordering::releases),
            is_sequential: both.contains(&Ordering::SeqCst),
        }
    }

    fn on_device(self) -> Result<Self> {
        if self.scope == Scope::CrossDevice {
            let error = error!("has the system's scope, but Vulkan's widest is the device's");
            return Err(error.with_help("use `syncscope(\"device\")`"));
        }
        Ok(self)
    }

    /// The scope and the memory semantics. These name every storage class that threads share.
    fn words(self) -> [u32; 2] {
        let order = match (self.acquires, self.releases) {
            (true, true) => Semantics::ACQUIRE_RELEASE,
            (true, false) => Semantics::ACQUIRE,
            (false, true) => Semantics::RELEASE,
            (false, false) => Semantics::empty(),
        };
        if order.is_empty() || self.scope == Scope::Invocation {
            return [self.scope as u32, 0];
        }
        [
            self.scope as u32,
            (order | Semantics::UNIFORM_MEMORY | Semantics::WORKGROUP_MEMORY).bits(),
        ]
    }
}

/// The integer that an atomic instruction works on.
#[derive(Clone, Copy)]
struct Word {
    pointer: Value,
    ty: TypeHandle,
    /// The integer type of the accessed value.
    field: TypeHandle,
    /// Where that starts, in bits, if it is only a part of the word.
    shift: Option<Value>,
    order: Order,
}

impl Lowerer<'_> {
    /// The word around the `lanes` scalars that `op` accesses.
    fn word(&mut self, op: Ptr<Operation>, access: Access, lanes: usize) -> Result<Word> {
        let (size, mut order) = (access.size * lanes as u32, Order::of(self.ctx, op));
        ensure!(
            size.is_power_of_two() && size <= 8,
            "is an atomic access to {} bits, but Vulkan's have at most 64",
            8 * size
        );
        ensure!(access.alignment >= size, "is atomic, so it must be aligned to its size");
        let (widest, bytes) = match access.variable {
            Some((StorageClass::Workgroup, _)) => {
                (Scope::Workgroup, self.widen_cells(access.at, size.max(4)))
            }
            Some((class, _)) => return Err(error!("cannot be atomic in {class:?} memory")),
            None => (order.on_device().map(|_| Scope::Device)?, size.max(4)),
        };
        // The rest of a word may be any thread's.
        if bytes > size || matches!(order.scope, Scope::Device | Scope::CrossDevice) {
            order.scope = widest;
        }
        let (ty, field, mut at) = (self.int(8 * bytes), self.int(8 * size), access.at);
        let mut shift = None;
        if bytes > size {
            shift = Some(self.bit_offset(at, ty));
            at.value = self.by(Op::BitwiseAnd, at.value, !u64::from(bytes - 1));
        }
        Ok(Word { pointer: self.typed_pointer(at, ty, false), ty, field, shift, order })
    }

    fn fence(&mut self, order: Order) {
        if let words @ [_, 1..=u32::MAX] = order.words() {
            self.with_words(Op::MemoryBarrier, &words, &[], None);
        }
    }

    /// One atomic instruction. A `seq_cst` one stands between two fences.
    fn atomic(&mut self, code: Op, word: Word, operands: &[Value]) -> Ptr<Operation> {
        let order = word.order;
        let acquires = order.acquires && code != Op::AtomicStore;
        let releases = order.releases && code != Op::AtomicLoad;
        let mut words = Order { acquires, releases, ..order }.words().to_vec();
        if code == Op::AtomicCompareExchange {
            words.push(Order { releases: false, ..order }.words()[1]);
        }
        let fence = if order.is_sequential { order } else { RELAXED };
        self.fence(fence);
        let result = (code != Op::AtomicStore).then_some(word.ty);
        let op = self.with_words(code, &words, &[&[word.pointer], operands].concat(), result);
        self.fence(fence);
        op
    }

    fn field(&mut self, word: Word, whole: Value) -> Value {
        let Some(shift) = word.shift else { return whole };
        let shifted = self.same(Op::ShiftRightLogical, &[whole, shift]);
        self.resize(shifted, word.field, false)
    }

    /// Replaces the accessed value by a function of it, in a compare-exchange loop, and gives the old one.
    fn replace_field(
        &mut self,
        word: Word,
        update: impl FnOnce(&mut Self, Value) -> Result<Value>,
    ) -> Result<Value> {
        let order = word.order;
        let word = Word { order: Order { scope: order.scope, ..RELAXED }, ..word };
        let attempt = |l: &mut Self, expected: &[Scalar]| {
            let expected = expected[0].value;
            let old = l.field(word, expected);
            let mut new = update(l, old)?;
            if let Some(shift) = word.shift {
                let changed = l.same(Op::BitwiseXor, &[old, new]);
                let changed = l.resize(changed, word.ty, false);
                let changed = l.same(Op::ShiftLeftLogical, &[changed, shift]);
                new = l.same(Op::BitwiseXor, &[expected, changed]);
            }

            let seen = l.atomic(Op::AtomicCompareExchange, word, &[new, expected]).result(l.ctx);
            Ok((l.test(Op::INotEqual, &[seen, expected]), vec![seen.into()]))
        };
        // Fences give the order, so that it is paid for once, however many tries it takes.
        self.fence(Order { acquires: order.is_sequential, ..order });
        let guess = self.atomic(Op::AtomicLoad, word, &[]).result(self.ctx);
        let seen = self.repeat(&[guess.into()], attempt, |_, seen| Ok(seen.to_vec()))?;
        self.fence(Order { releases: order.is_sequential, ..order });
        Ok(self.field(word, seen[0].value))
    }

    pub(super) fn atomic_load(&mut self, op: Ptr<Operation>, access: Access) -> Result<Value> {
        let word = self.word(op, access, 1)?;
        let whole = self.atomic(Op::AtomicLoad, word, &[]).result(self.ctx);
        let bits = self.field(word, whole);
        Ok(self.reinterpret(bits, access.ty))
    }

    pub(super) fn atomic_store(
        &mut self,
        op: Ptr<Operation>,
        access: Access,
        value: Value,
    ) -> Result<()> {
        let word = self.word(op, access, 1)?;
        let bits = self.reinterpret(value, word.field);
        if word.shift.is_some() {
            self.replace_field(word, |_, _| Ok(bits))?;
        } else {
            self.atomic(Op::AtomicStore, word, &[bits]);
        }
        Ok(())
    }

    /// Clears all but the `kept` bits of a workgroup cell and sets the `new` ones, while other
    /// threads may store to the kept.
    pub(super) fn replace_shared_bits(&mut self, cell: Access, kept: Value, new: Value) {
        self.widen_cells(cell.at, 4);
        let (pointer, ty) = (self.typed_pointer(cell.at, cell.ty, false), cell.ty);
        let word = Word { pointer, ty, field: ty, shift: None, order: RELAXED };
        self.atomic(Op::AtomicAnd, word, &[kept]);
        self.atomic(Op::AtomicOr, word, &[new]);
    }
}

fn instruction_for(kind: AtomicKind) -> Option<Op> {
    Some(match kind {
        AtomicKind::Exchange => Op::AtomicExchange,
        AtomicKind::Add => Op::AtomicIAdd,
        AtomicKind::Sub => Op::AtomicISub,
        AtomicKind::And => Op::AtomicAnd,
        AtomicKind::Or => Op::AtomicOr,
        AtomicKind::Xor => Op::AtomicXor,
        AtomicKind::Max => Op::AtomicSMax,
        AtomicKind::Min => Op::AtomicSMin,
        AtomicKind::UMax => Op::AtomicUMax,
        AtomicKind::UMin => Op::AtomicUMin,
        _ => return None,
    })
}

/// Lowers an op whose operands are a pointer and then values of the accessed type.
fn on_operand(
    l: &mut Lowerer<'_>,
    op: Ptr<Operation>,
    lower: fn(&mut Lowerer<'_>, Ptr<Operation>, Access) -> Result<Vec<Scalar>>,
) -> Result<Vec<Scalar>> {
    l.each_access(op, [0, 0], op.operand_type(l.ctx, 1), |l, access| lower(l, op, access))
}

fn update(l: &mut Lowerer<'_>, op: Ptr<Operation>, access: Access) -> Result<Vec<Scalar>> {
    let (ty, kind) = (op.operand_type(l.ctx, 1), l.this::<AtomicRmwOp>(op).kind(l.ctx));
    let operands = l.stored(op.operand(l.ctx, 1))?;
    let (word, width) = (l.word(op, access, operands.len())?, 8 * access.size);
    let old = match instruction_for(kind) {
        Some(code) if word.shift.is_none() => {
            let bits = l.reinterpret(operands[0], word.ty);
            l.atomic(code, word, &[bits]).result(l.ctx)
        }
        _ => l.replace_field(word, |l, old| {
            let (leaf, mut lanes) =
                (l.leaves(ty)?[0], l.unpack(old, access.ty, width, operands.len()));
            for (lane, &operand) in lanes.iter_mut().zip(&operands) {
                *lane = l.formula(leaf, &[*lane, operand], |x| atomic_update(kind, x[0], x[1]))?;
            }
            Ok(l.pack(&lanes, width, word.field))
        })?,
    };
    Ok(l.unpack(old, access.ty, width, operands.len()).into_iter().map(Scalar::from).collect())
}

fn compare_exchange(
    l: &mut Lowerer<'_>,
    op: Ptr<Operation>,
    access: Access,
) -> Result<Vec<Scalar>> {
    let (all, leaf) = (l.operands(op)?, l.operand_leaf(op, 1));
    let expected = l.escape(all[1], leaf, "compare with")?;
    let new = l.escape(all[2], leaf, "store")?;
    let word = l.word(op, access, 1)?;
    let old = if word.shift.is_some() {
        l.replace_field(word, |l, old| {
            let is_expected = l.test(Op::IEqual, &[old, expected]);
            Ok(l.select(is_expected, new, old))
        })?
    } else {
        l.atomic(Op::AtomicCompareExchange, word, &[new, expected]).result(l.ctx)
    };
    Ok(vec![old.into(), l.test(Op::IEqual, &[old, expected]).into()])
}
