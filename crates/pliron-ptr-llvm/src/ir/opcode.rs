//! The table of LLVM's instructions.
//!
//! A row gives an instruction's ops, mnemonic, syntax and flags. From it, the `.ll` reader and
//! writer get the instruction and its constant expression. A row that ends in a spec also gives the
//! op its MLIR syntax and its verifier, so a plain instruction needs nothing else.

use std::any::TypeId;

use pliron_llvm::ops::*;
use pliron_ptr_std::arith::{cast, narrowing, widening};

use super::address::VectorGepOp;
use super::aggregate::{EXTRACTED, INSERTED};
use super::arithmetic::*;
use super::atomic::AnyRmwOp;
use super::cast::*;
use super::control::ResumeOp;
use super::flags::{self, Flags};
use super::types::{FLOATS, INTEGERS, POINTERS, VALUE};
use crate::prelude::*;

/// A row of the table, which is also a [model] of each of its ops.
#[derive(Debug)]
pub(crate) struct Opcode {
    pub(crate) mnemonic: &'static str,
    pub(crate) syntax: Syntax,
    pub(crate) flags: Flags,
    /// Whether LLVM also has it as a constant expression.
    pub(crate) is_expression: bool,
    ops: &'static [fn() -> OpBuilder],
}

impl Model for Opcode {}

/// What follows the mnemonic and the flags in LLVM IR.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Syntax {
    /// `T a, b`
    Binary,
    /// `predicate T a, b`, of integers or pointers.
    IntegerCompare,
    /// `predicate T a, b`, of floats.
    FloatCompare,
    /// `T a to U`
    Cast,
    /// `T a, U b`, with this many operands.
    Operands(usize),
    /// This many operands, and then the indices that the property holds.
    Member(usize, &'static Prop),
    // Each of the others is that of one instruction.
    Shuffle,
    VaArg,
    Gep,
    Alloca,
    Load,
    Store,
    AtomicRmw,
    CmpXchg,
    Fence,
    Call,
    Return,
    Branch,
    Switch,
    IndirectBranch,
}

/// A row is `Op | OtherOp, "mnemonic", syntax, FLAGS, expression => spec;`. The other ops, the word
/// `expression` and the spec are optional.
macro_rules! opcodes {
    (|$spec:ident| $(
        $op:ty $(| $other:ty)*, $mnemonic:literal, $syntax:expr, $flags:ident
        $(, $expression:ident)? $(=> $body:expr)?;
    )+) => {
        attach!($($op $(| $other)* => Opcode {
            mnemonic: $mnemonic,
            syntax: { use Syntax::*; $syntax },
            flags: flags::$flags,
            is_expression: !stringify!($($expression)?).is_empty(),
            ops: &[OpBuilder::new::<$op> $(, OpBuilder::new::<$other>)*],
        }),+);
        specs!($($($op as concat!("llvm.", $mnemonic) => |$spec| $body;)?)+);

        impl Opcode {
            pub(crate) fn named(mnemonic: &str) -> Option<&'static Self> {
                model::of(match mnemonic {
                    $($mnemonic => TypeId::of::<$op>(),)+
                    _ => return None,
                })
            }
        }
    };
}

opcodes! { |spec|
    AddOp, "add", Binary, OVERFLOW, expression => wrapping(spec);
    SubOp, "sub", Binary, OVERFLOW, expression => wrapping(spec);
    MulOp, "mul", Binary, OVERFLOW => wrapping(spec);
    ShlOp, "shl", Binary, OVERFLOW => wrapping(spec);
    SDivOp, "sdiv", Binary, EXACT => exact(spec);
    UDivOp, "udiv", Binary, EXACT => exact(spec);
    AShrOp, "ashr", Binary, EXACT => exact(spec);
    LShrOp, "lshr", Binary, EXACT => exact(spec);
    SRemOp, "srem", Binary, NONE => binary(spec, INTEGERS);
    URemOp, "urem", Binary, NONE => binary(spec, INTEGERS);
    AndOp, "and", Binary, NONE => binary(spec, INTEGERS);
    XorOp, "xor", Binary, NONE, expression => binary(spec, INTEGERS);
    OrOp, "or", Binary, DISJOINT => disjoint(spec);
    FAddOp, "fadd", Binary, FAST_MATH => float(spec);
    FSubOp, "fsub", Binary, FAST_MATH => float(spec);
    FMulOp, "fmul", Binary, FAST_MATH => float(spec);
    FDivOp, "fdiv", Binary, FAST_MATH => float(spec);
    FRemOp, "frem", Binary, FAST_MATH => float(spec);
    FNegOp, "fneg", Operands(1), FAST_MATH => unary(spec, FLOATS).props(&[FAST_MATH]);
    FreezeOp, "freeze", Operands(1), NONE => unary(spec, VALUE);
    ICmpOp, "icmp", IntegerCompare, SAME_SIGN => integer_comparison(spec);
    FCmpOp, "fcmp", FloatCompare, FAST_MATH => float_comparison(spec);
    SelectOp, "select", Operands(3), SELECT => selection(spec);

    SExtOp, "sext", Cast, NONE => widening(spec, INTEGERS);
    ZExtOp, "zext", Cast, NON_NEGATIVE => unsigned(widening(spec, INTEGERS));
    TruncOp, "trunc", Cast, TRUNCATION, expression => truncation(spec);
    FPExtOp, "fpext", Cast, FAST_MATH => widening(spec, FLOATS).props(&[FAST_MATH]);
    FPTruncOp, "fptrunc", Cast, FAST_MATH => narrowing(spec, FLOATS).props(&[FAST_MATH]);
    SIToFPOp, "sitofp", Cast, NONE => cast(spec, INTEGERS, FLOATS);
    UIToFPOp, "uitofp", Cast, NON_NEGATIVE => unsigned(cast(spec, INTEGERS, FLOATS));
    FPToSIOp, "fptosi", Cast, NONE => cast(spec, FLOATS, INTEGERS);
    FPToUIOp, "fptoui", Cast, NONE => cast(spec, FLOATS, INTEGERS);
    BitcastOp, "bitcast", Cast, NONE, expression => bitcast(spec);
    PtrToAddrOp, "ptrtoaddr", Cast, NONE, expression;
    PtrToIntOp | VectorPtrToIntOp, "ptrtoint", Cast, NONE, expression
        => cast(spec, POINTERS, INTEGERS).after_parse(for_vectors::<VectorPtrToIntOp>);
    IntToPtrOp | VectorIntToPtrOp, "inttoptr", Cast, NONE, expression
        => from_integer(spec).after_parse(for_vectors::<VectorIntToPtrOp>);
    AddrSpaceCastOp | VectorAddrSpaceCastOp, "addrspacecast", Cast, NONE, expression
        => between_spaces(spec).after_parse(for_vectors::<VectorAddrSpaceCastOp>);

    ExtractElementOp, "extractelement", Operands(2), NONE;
    InsertElementOp, "insertelement", Operands(3), NONE;
    ShuffleVectorOp, "shufflevector", Shuffle, NONE;
    ExtractValueOp, "extractvalue", Member(1, &EXTRACTED), NONE;
    InsertValueOp, "insertvalue", Member(2, &INSERTED), NONE;

    GetElementPtrOp | VectorGepOp, "getelementptr", Gep, NO_WRAP, expression;
    AllocaOp, "alloca", Alloca, IN_ALLOCA;
    LoadOp | AtomicLoadOp, "load", Load, NONE;
    StoreOp | AtomicStoreOp, "store", Store, NONE;
    AtomicRmwOp | AnyRmwOp, "atomicrmw", AtomicRmw, NONE;
    AtomicCmpxchgOp, "cmpxchg", CmpXchg, NONE;
    FenceOp, "fence", Fence, NONE;
    VAArgOp, "va_arg", VaArg, NONE;

    CallOp | CallIntrinsicOp | InlineAsmOp, "call", Call, NONE;
    ReturnOp, "ret", Return, NONE;
    BrOp | CondBrOp, "br", Branch, NONE;
    SwitchOp, "switch", Switch, NONE;
    IndirectBrOp, "indirectbr", IndirectBranch, NONE;
    ResumeOp, "resume", Operands(1), NONE;
    UnreachableOp, "unreachable", Operands(0), NONE;
}

impl Opcode {
    pub(crate) fn of(ctx: &Context, op: Ptr<Operation>) -> Option<&'static Self> {
        model::of_op(ctx, op)
    }

    /// Starts the row's first op.
    pub(crate) fn builder(&self) -> OpBuilder {
        self.ops[0]()
    }

    /// Starts the op that gives a `ty`. A cast of a vector of pointers has an op of its own.
    pub(crate) fn builder_for(&self, ctx: &Context, ty: TypeHandle) -> OpBuilder {
        let mut op = match self.ops {
            [_, of_vectors] if Shape::of(ctx, ty).is_some() => of_vectors(),
            _ => self.builder(),
        };
        op.results(&[ty]);
        op
    }
}
