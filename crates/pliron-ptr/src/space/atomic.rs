//! The orderings and operations of atomic accesses.

use pliron::derive::pliron_attr;
use pliron_ptr_syntax::spec::codec::{Choice, Generic};
use pliron_ptr_syntax::{Result, ensure};

/// How an access is ordered with those of other threads, as in LLVM's memory model.
#[pliron_attr(name = "ptr.ordering", format, verifier = "succ")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Ordering {
    /// A plain access.
    #[default]
    NotAtomic,
    /// Atomic, and in no order even with others to the same address.
    Unordered,
    /// Atomic, and in one order with others to the same address.
    Monotonic,
    /// Later accesses stay after it.
    Acquire,
    /// Earlier accesses stay before it.
    Release,
    /// Both acquire and release.
    AcqRel,
    /// Acquire and release, in one order with all others of its kind.
    SeqCst,
}

pub(crate) const ORDERINGS: Choice<Ordering> = Choice::new(
    Generic::Integer(32),
    &[
        ("not_atomic", 0, Ordering::NotAtomic),
        ("unordered", 1, Ordering::Unordered),
        ("monotonic", 2, Ordering::Monotonic),
        ("acquire", 3, Ordering::Acquire),
        ("release", 4, Ordering::Release),
        ("acq_rel", 5, Ordering::AcqRel),
        ("seq_cst", 6, Ordering::SeqCst),
    ],
);

impl Ordering {
    /// Its keyword in MLIR and LLVM.
    pub fn name(self) -> &'static str {
        ORDERINGS.word(&self).expect("every ordering has a word")
    }

    /// Whether later accesses stay after it.
    pub fn acquires(self) -> bool {
        matches!(self, Self::Acquire | Self::AcqRel | Self::SeqCst)
    }

    /// Whether earlier accesses stay before it.
    pub fn releases(self) -> bool {
        matches!(self, Self::Release | Self::AcqRel | Self::SeqCst)
    }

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

    /// Its keyword in LLVM.
    pub fn name(self) -> &'static str {
        Self::CODEC.word(&self).expect("every operation has a word").trim_start_matches('_')
    }

    /// Whether it works on floats.
    pub fn is_float(self) -> bool {
        self.name().starts_with('f')
    }
}
