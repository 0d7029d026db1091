//! Atomics, fences and barriers.

use pliron::context::{Context, Ptr};
use pliron::operation::Operation;
use pliron::value::Value;
use pliron_ptr::dialect::{AtomicKind, AtomicRmwOp, CmpXchgOp, FenceOp, Modifiers};
use pliron_ptr::effects::Synchronizes;
use pliron_ptr::target;
use pliron_ptr_std::gpu::BarrierOp;
use pliron_ptr_syntax::ir::OpExt;
use pliron_ptr_syntax::{Result, attach, bail, ensure, error, model};
use tracel_rspirv::spirv::{GLOp, MemorySemantics as Semantics, Op, Scope, StorageClass};

use super::access::Access;
use super::{Lowerer, Lowering, Scalar};

attach! {
    AtomicRmwOp => Lowering(update),
    CmpXchgOp => Lowering(compare_exchange),
    FenceOp => Lowering(|l, op| {
        l.fence(Order::of(l.ctx, op));
        Ok(Vec::new())
    }),
    BarrierOp => Lowering(|l, _| {
        let [scope, semantics] = Order { scope: Scope::Workgroup, acquires: true, releases: true }.words();
        l.with_words(Op::ControlBarrier, &[scope, scope, semantics], &[], None);
        Ok(Vec::new())
    }),
}

/// Whether an op lets one thread see another's plain accesses.
pub(super) fn orders_memory(ctx: &Context, op: Ptr<Operation>) -> bool {
    let is_ordered = |_| Order::of(ctx, op).words()[1] != 0;
    Operation::is_op::<BarrierOp>(op, ctx)
        || model::of_op::<Synchronizes>(ctx, op).is_some_and(is_ordered)
}

#[derive(Clone, Copy)]
struct Order {
    scope: Scope,
    acquires: bool,
    releases: bool,
}

impl Order {
    /// Vulkan has no order stronger than acquire and release, and no scope wider than the device.
    fn of(ctx: &Context, op: Ptr<Operation>) -> Self {
        let Modifiers { ordering, scope, .. } = Modifiers::of(ctx, op);
        let scope = match scope.map(|name| {
            if name == "singlethread" {
                Some(target::Scope::Thread)
            } else {
                target::Scope::named(&name)
            }
        }) {
            Some(Some(target::Scope::Thread)) => Scope::Invocation,
            // The scope of a subgroup takes a capability, and a wider one is always right.
            Some(Some(target::Scope::Subgroup | target::Scope::Workgroup)) => Scope::Workgroup,
            _ => Scope::Device,
        };
        Self { scope, acquires: ordering.acquires(), releases: ordering.releases() }
    }

    /// The scope and the semantics.
    fn words(self) -> [u32; 2] {
        let order = match (self.acquires, self.releases) {
            _ if self.scope == Scope::Invocation => None,
            (true, true) => Some(Semantics::ACQUIRE_RELEASE),
            (true, false) => Some(Semantics::ACQUIRE),
            (false, true) => Some(Semantics::RELEASE),
            (false, false) => None,
        };
        [
            self.scope as u32,
            order.map_or(0, |order| {
                (order | Semantics::UNIFORM_MEMORY | Semantics::WORKGROUP_MEMORY).bits()
            }),
        ]
    }
}

impl Lowerer<'_> {
    /// A pointer to the integer that has the bits of what is accessed.
    fn atomic_pointer(&mut self, access: Access) -> Result<Value> {
        let size = self.bytes(access.ty);
        ensure!(size >= 4, "is an atomic access to {} bits, but Vulkan's have 32 or 64", 8 * size);
        ensure!(access.alignment >= size, "is atomic, so it must be aligned to its size");
        if let Some((class, cell)) = access.variable {
            ensure!(class == StorageClass::Workgroup, "cannot be atomic in {class:?} memory");
            ensure!(
                cell == size,
                "is an atomic access to {size} bytes, but the variable's elements have {cell}"
            );
        }
        Ok(self.typed_pointer(access.at, self.int(8 * size), false))
    }

    fn fence(&mut self, order: Order) {
        if let words @ [_, 1..=u32::MAX] = order.words() {
            self.with_words(Op::MemoryBarrier, &words, &[], None);
        }
    }

    fn bits(&mut self, value: Value) -> Value {
        self.reinterpret(value, self.int(self.width(self.type_of(value))))
    }

    fn atomic(&mut self, code: Op, words: &[u32], operands: &[Value], access: Access) -> Value {
        self.with_words(code, words, operands, Some(self.int(self.width(access.ty))))
            .result(self.ctx)
    }

    pub(super) fn atomic_load(&mut self, op: Ptr<Operation>, access: Access) -> Result<Value> {
        let (pointer, order) =
            (self.atomic_pointer(access)?, Order { releases: false, ..Order::of(self.ctx, op) });
        let bits = self.atomic(Op::AtomicLoad, &order.words(), &[pointer], access);
        Ok(self.reinterpret(bits, access.ty))
    }

    pub(super) fn atomic_store(
        &mut self,
        op: Ptr<Operation>,
        access: Access,
        value: Value,
    ) -> Result<()> {
        let (operands, order) = (
            [self.atomic_pointer(access)?, self.bits(value)],
            Order { acquires: false, ..Order::of(self.ctx, op) },
        );
        Ok(_ = self.with_words(Op::AtomicStore, &order.words(), &operands, None))
    }

    /// Clears all but the `kept` bits of a workgroup cell and sets the `new` ones, while other
    /// threads may store to the kept.
    pub(super) fn replace_shared_bits(
        &mut self,
        cell: Access,
        kept: Value,
        new: Value,
    ) -> Result<()> {
        if self.bytes(cell.ty) < 4 {
            let error = error!(
                "may store a part of a 2-byte element, and in Vulkan would overwrite what other threads store to the rest"
            );
            return Err(error.with_help(
                "state the store's alignment, or declare the variable with the narrowest type that is stored to it",
            ));
        }
        let (pointer, relaxed) = (self.atomic_pointer(cell)?, [Scope::Workgroup as u32, 0]);
        self.atomic(Op::AtomicAnd, &relaxed, &[pointer, kept], cell);
        self.atomic(Op::AtomicOr, &relaxed, &[pointer, new], cell);
        Ok(())
    }

    /// What an operation that Vulkan's core lacks makes of the old value.
    fn updated(&mut self, operation: AtomicKind, old: Value, value: Value) -> Result<Value> {
        let pair = [old, value];
        Ok(match operation {
            AtomicKind::FAdd => self.float(Op::FAdd, &pair, false),
            AtomicKind::FSub => self.float(Op::FSub, &pair, false),
            AtomicKind::FMax | AtomicKind::FMaximum => {
                self.extreme(GLOp::FMax, old, value, operation == AtomicKind::FMaximum)
            }
            AtomicKind::FMin | AtomicKind::FMinimum => {
                self.extreme(GLOp::FMin, old, value, operation == AtomicKind::FMinimum)
            }
            AtomicKind::Nand => {
                let both = self.same(Op::BitwiseAnd, &pair);
                self.same(Op::Not, &[both])
            }
            AtomicKind::UIncWrap => {
                let (wraps, zero, next) = (
                    self.test(Op::UGreaterThanEqual, &pair),
                    self.like(old, 0),
                    self.by(Op::IAdd, old, 1),
                );
                self.select(wraps, zero, next)
            }
            // 0 and whatever is above the bound are just those for which this is not below it.
            AtomicKind::UDecWrap => {
                let next = self.by(Op::ISub, old, 1);
                self.same(GLOp::UMin, &[next, value])
            }
            AtomicKind::USubCond | AtomicKind::USubSat => {
                let otherwise =
                    if operation == AtomicKind::USubSat { self.like(old, 0) } else { old };
                let (fits, less) =
                    (self.test(Op::UGreaterThanEqual, &pair), self.same(Op::ISub, &pair));
                self.select(fits, less, otherwise)
            }
            _ => bail!("has no lowering to SPIR-V for `{}`", operation.name()),
        })
    }
}

fn update(l: &mut Lowerer<'_>, op: Ptr<Operation>) -> Result<Vec<Scalar>> {
    let [_, value] = l.operands(op)?[..] else { bail!("cannot be atomic on a vector in Vulkan") };
    let (access, order) = (l.access(op, 0, 0, op.operand_type(l.ctx, 1))?, Order::of(l.ctx, op));
    let (pointer, value) = (l.atomic_pointer(access)?, value.plain("store")?);
    let operation = l.this::<AtomicRmwOp>(op).kind(l.ctx);
    let direct = match operation {
        AtomicKind::Exchange => Some(Op::AtomicExchange),
        AtomicKind::Add => Some(Op::AtomicIAdd),
        AtomicKind::Sub => Some(Op::AtomicISub),
        AtomicKind::And => Some(Op::AtomicAnd),
        AtomicKind::Or => Some(Op::AtomicOr),
        AtomicKind::Xor => Some(Op::AtomicXor),
        AtomicKind::Max => Some(Op::AtomicSMax),
        AtomicKind::Min => Some(Op::AtomicSMin),
        AtomicKind::UMax => Some(Op::AtomicUMax),
        AtomicKind::UMin => Some(Op::AtomicUMin),
        _ => None,
    };
    let old = if let Some(code) = direct {
        let operands = [pointer, l.bits(value)];
        l.atomic(code, &order.words(), &operands, access)
    } else {
        // A failed exchange is a load, so the first try is only a guess.
        let (scope, guess) = (order.scope as u32, l.constant(l.int(l.width(access.ty)), 0));
        let attempt = |l: &mut Lowerer<'_>, expected: &[Scalar]| {
            let old = l.reinterpret(expected[0].value, access.ty);
            let new = l.updated(operation, old, value)?;
            let operands = [pointer, l.bits(new), expected[0].value];
            let seen = l.atomic(Op::AtomicCompareExchange, &[scope, 0, 0], &operands, access);
            Ok((l.test(Op::INotEqual, &[seen, expected[0].value]), vec![seen.into()]))
        };
        // Fences give the order, so that it is paid for once, however many tries it takes.
        l.fence(Order { acquires: false, ..order });
        let seen = l.repeat(&[guess.into()], attempt, |_, seen| Ok(seen.to_vec()))?;
        l.fence(Order { releases: false, ..order });
        seen[0].value
    };
    Ok(vec![l.reinterpret(old, access.ty).into()])
}

fn compare_exchange(l: &mut Lowerer<'_>, op: Ptr<Operation>) -> Result<Vec<Scalar>> {
    let (access, all) = (l.access(op, 0, 0, op.operand_type(l.ctx, 1))?, l.operands(op)?);
    let operands =
        [l.atomic_pointer(access)?, all[2].plain("store")?, all[1].plain("compare with")?];
    let (mut success, acquires) =
        (Order::of(l.ctx, op), l.this::<CmpXchgOp>(op).failure_ordering(l.ctx).acquires());
    // SPIR-V's order on failure cannot be the stronger one.
    success.acquires |= acquires;
    let ([scope, equal], [_, unequal]) =
        (success.words(), Order { acquires, releases: false, ..success }.words());
    let old = l.atomic(Op::AtomicCompareExchange, &[scope, equal, unequal], &operands, access);
    Ok(vec![old.into(), l.test(Op::IEqual, &[old, operands[2]]).into()])
}
