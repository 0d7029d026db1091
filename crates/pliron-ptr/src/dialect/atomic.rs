//! Atomic read-modify-write operations and fences.

use pliron::context::{Context, Ptr};
use pliron::derive::pliron_attr;
use pliron::operation::Operation;
use pliron::value::Value;
use pliron_ptr_syntax::builtin::bool_type;
use pliron_ptr_syntax::ir::OpExt;
use pliron_ptr_syntax::spec::codec::{Choice, Generic};
use pliron_ptr_syntax::spec::{OpBuilder, OpResult, Operand, Prop, rule};
use pliron_ptr_syntax::{Result, attach, define_ops, ensure, key};

use super::modifiers::{
    ALIGNMENT, ORDERING, ORDERINGS, SCOPE, SYNCHRONIZES, VOLATILE, WEAK, access,
};
use super::types::POINTER;
use super::{AsksItsSpace, Modifiers, Ordering};
use crate::effects::MemoryAccess;
use crate::space::{Access, AccessKind, check_atomic_type};

macro_rules! atomic_ops {
    ($($(#[$doc:meta])* $case:ident = $number:literal, $($word:literal)|+;)+) => {
        /// What an atomic operation stores, given the `old` value and its `operand`.
        #[pliron_attr(name = "ptr.atomic_op", format, verifier = "succ")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum AtomicKind { $($(#[$doc])* $case,)+ }

        const CASES: &[(&str, i64, AtomicKind)] = &[$($(($word, $number, AtomicKind::$case),)+)+];
    };
}

atomic_ops! {
    /// `operand`
    Exchange = 0, "xchg";
    /// `old + operand`
    Add = 1, "add";
    /// `old - operand`
    Sub = 2, "sub";
    /// `old & operand`
    And = 3, "_and" | "and";
    /// `!(old & operand)`
    Nand = 4, "nand";
    /// `old | operand`
    Or = 5, "_or" | "or";
    /// `old ^ operand`
    Xor = 6, "_xor" | "xor";
    /// The signed maximum.
    Max = 7, "max";
    /// The signed minimum.
    Min = 8, "min";
    /// The unsigned maximum.
    UMax = 9, "umax";
    /// The unsigned minimum.
    UMin = 10, "umin";
    /// The sum of floats.
    FAdd = 11, "fadd";
    /// The difference of floats.
    FSub = 12, "fsub";
    /// The larger float; a NaN loses.
    FMax = 13, "fmax";
    /// The smaller float; a NaN loses.
    FMin = 14, "fmin";
    /// `if old >= operand { 0 } else { old + 1 }`
    UIncWrap = 15, "uinc_wrap";
    /// `if old == 0 || old > operand { operand } else { old - 1 }`
    UDecWrap = 16, "udec_wrap";
    /// `if old >= operand { old - operand } else { old }`
    USubCond = 17, "usub_cond";
    /// `old.saturating_sub(operand)`
    USubSat = 18, "usub_sat";
    /// The larger float; a NaN wins.
    FMaximum = 19, "fmaximum";
    /// The smaller float; a NaN wins.
    FMinimum = 20, "fminimum";
}

impl AtomicKind {
    /// The codec of MLIR's `AtomicBinOp`.
    pub const CODEC: Choice<Self> = Choice::new(Generic::Integer(64), CASES);

    /// Its word in LLVM.
    pub fn name(self) -> &'static str {
        Self::CODEC.word(&self).expect("every operation has a word").trim_start_matches('_')
    }

    /// Whether it works on floats.
    pub fn is_float(self) -> bool {
        self.name().starts_with('f')
    }
}

const OPERATION: Prop = Prop::field("bin_op", key!("ptr_atomic_op"), &AtomicKind::CODEC).required();
const FAILURE: Prop =
    Prop::field("failure_ordering", key!("ptr_failure_ordering"), &ORDERINGS).required();
const RMW_PROPS: &[Prop] = &[OPERATION, ORDERING, SCOPE, ALIGNMENT, VOLATILE];
const CMPXCHG_PROPS: &[Prop] = &[ORDERING, FAILURE, SCOPE, ALIGNMENT, VOLATILE, WEAK];

define_ops! {
    /// `%old = ptr.atomic_rmw add %p, %v syncscope("device") monotonic : !p, i32`
    AtomicRmwOp = "ptr.atomic_rmw" as "ptr.atomic_rmw" [AsksItsSpace] => |spec| spec
        .operands(&[Operand::one("ptr", POINTER), Operand::one("value", rule::ANY)])
        .results(&[OpResult::like("old", 1)])
        .props(RMW_PROPS)
        .format("$volatile_ $bin_op $ptr, $value {syncscope($syncscope)}? $ordering {alignment = $alignment}? attr-dict : type($ptr), type($value)")
        .verifier(|ctx, op| read_modify_write(ctx, op).check_atomic(ctx));

    /// `%old, %ok = ptr.cmpxchg %p, %expected, %new acq_rel monotonic : !p, i32`, with the
    /// orderings of success and of failure.
    CmpXchgOp = "ptr.cmpxchg" as "ptr.cmpxchg" [AsksItsSpace] => |spec| spec
        .operands(&[Operand::one("ptr", POINTER), Operand::one("expected", rule::ANY), Operand::like("new", 1)])
        .results(&[OpResult::like("old", 1), OpResult::inferred("success", |ctx, _| Ok(bool_type(ctx)))])
        .props(CMPXCHG_PROPS)
        .format("$weak $volatile_ $ptr, $expected, $new {syncscope($syncscope)}? $ordering $failure_ordering \
            {alignment = $alignment}? attr-dict : type($ptr), type($expected)")
        .verifier(|ctx, op| {
            compare_exchange(ctx, op).check_atomic(ctx)?;
            CmpXchgOp { op }.failure_ordering(ctx).check_failure()
        });

    /// `ptr.fence syncscope("workgroup") acq_rel`
    FenceOp = "ptr.fence" as "ptr.fence" => |spec| spec
        .props(&[ORDERING, SCOPE])
        .format("{syncscope($syncscope)}? $ordering attr-dict")
        .verifier(|ctx, op| Modifiers::of(ctx, op).ordering.check_fence());
}

fn read_modify_write(ctx: &Context, op: Ptr<Operation>) -> Access {
    access(ctx, op, AccessKind::Atomic(AtomicRmwOp { op }.kind(ctx)), op.operand_type(ctx, 1))
}

fn compare_exchange(ctx: &Context, op: Ptr<Operation>) -> Access {
    access(ctx, op, AccessKind::CompareExchange, op.operand_type(ctx, 1))
}

attach! {
    AtomicRmwOp => MemoryAccess { pointer: 0, access: read_modify_write },
    CmpXchgOp => MemoryAccess { pointer: 0, access: compare_exchange },
    AtomicRmwOp | CmpXchgOp | FenceOp => SYNCHRONIZES,
}

impl Access {
    /// Checks the ordering and the type of an access that may be atomic.
    pub fn check_atomic(&self, ctx: &Context) -> Result<()> {
        self.check_ordering(false)?;
        check_atomic_type(ctx, self).map_err(|refusal| {
            refusal.explain(format_args!(
                "cannot work on {}",
                pliron_ptr_syntax::print::show(ctx, self.ty)
            ))
        })
    }
}

impl Ordering {
    /// Checks that a compare-exchange can have this ordering when it fails, and so only loads.
    pub fn check_failure(self) -> Result<()> {
        ensure!(
            matches!(self, Self::Monotonic | Self::Acquire | Self::SeqCst),
            "cannot have the ordering `{}` on failure",
            self.name()
        );
        Ok(())
    }

    /// Checks that a fence can have this ordering.
    pub fn check_fence(self) -> Result<()> {
        ensure!(
            self.acquires() || self.releases(),
            "must have the ordering acquire, release, acq_rel or seq_cst"
        );
        Ok(())
    }
}

impl AtomicRmwOp {
    /// Applies `operation` with `value` at `pointer`, and gives what was there.
    pub fn new(
        ctx: &mut Context,
        operation: AtomicKind,
        pointer: Value,
        value: Value,
        modifiers: &Modifiers,
    ) -> Self {
        modifiers
            .apply(
                ctx,
                OpBuilder::new::<Self>()
                    .operands(&[pointer, value])
                    .set(ctx, &OPERATION, operation),
                RMW_PROPS,
            )
            .build_as(ctx)
    }

    /// What it does.
    pub fn kind(self, ctx: &Context) -> AtomicKind {
        OPERATION.get(ctx, self.op).expect("a verified op has its operation")
    }
}

impl CmpXchgOp {
    /// Stores `new` at `pointer` if `expected` is there, and gives what was there and whether it did.
    pub fn new(
        ctx: &mut Context,
        pointer: Value,
        expected: Value,
        new: Value,
        failure: Ordering,
        modifiers: &Modifiers,
    ) -> Self {
        modifiers
            .apply(
                ctx,
                OpBuilder::new::<Self>()
                    .operands(&[pointer, expected, new])
                    .set(ctx, &FAILURE, failure),
                CMPXCHG_PROPS,
            )
            .build_as(ctx)
    }

    /// The ordering when nothing is stored.
    pub fn failure_ordering(self, ctx: &Context) -> Ordering {
        FAILURE.get(ctx, self.op).unwrap_or_default()
    }
}

impl FenceOp {
    /// A fence with the ordering and scope of `modifiers`.
    pub fn new(ctx: &mut Context, modifiers: &Modifiers) -> Self {
        modifiers.apply(ctx, &mut OpBuilder::new::<Self>(), &[ORDERING, SCOPE]).build_as(ctx)
    }
}
