//! Every op that is one instruction, by its [shape](super::shapes).
//!
//! A name here gives the op its syntax, its checks, its writing and its reading.

use std::any::TypeId;

use pliron_ptr_syntax::native::LateRegistration;
use tracel_rspirv::spirv::{GLOp, Op};

use super::instruction::{Code, Instruction, Named, Row};
use super::shapes;
use crate::prelude::*;

macro_rules! table {
    (
        core { $($shape:ident: $($op:ident)+;)+ }
        vendor { $($vendor_shape:ident: $vendor_op:ident as $vendor_name:literal;)+ }
        glsl { $($glsl_shape:ident: $($glsl_op:ident)+;)+ }
    ) => {
        table! {
            $($(($shape, Op::$op as u32, stringify!($op), stringify!($op)))+)+
            $(($vendor_shape, Op::$vendor_op as u32, stringify!($vendor_op), $vendor_name))+
            $($(($glsl_shape, Code::EXTENDED + GLOp::$glsl_op as u32, concat!("GL", stringify!($glsl_op)), concat!("GL.", stringify!($glsl_op))))+)+
        }
    };
    ($(($shape:ident, $code:expr, $id:expr, $name:expr))+) => {
        $(impl Named for Instruction<{ $code }> {
            const NAME: &'static str = $id;
        })+

        attach! {$(
            Instruction<{ $code }> => shapes::$shape.complete(OpSpec::new::<Instruction<{ $code }>>(concat!("spirv.", $name))).checked(),
            Instruction<{ $code }> => Row { code: Code($code), shape: &shapes::$shape, op: TypeId::of::<Instruction<{ $code }>>() },
        )+}

        attach!(Row => LateRegistration(|ctx| {
            $(Instruction::<{ $code }>::register(ctx);)+
        }));
    };
}

table! {
    core {
        NEGATE_INT: SNegate;
        INT_1: Not BitReverse BitCount;
        INT_2: IAdd ISub IMul UDiv SDiv UMod SRem SMod BitwiseAnd BitwiseOr BitwiseXor;
        NEGATE_FLOAT: FNegate;
        FLOAT_2: FAdd FSub FMul FDiv FRem FMod;
        BOOL_1: LogicalNot;
        BOOL_2: LogicalAnd LogicalOr LogicalEqual LogicalNotEqual;
        SHIFT: ShiftLeftLogical ShiftRightLogical ShiftRightArithmetic;
        EXTRACT_BITS: BitFieldSExtract BitFieldUExtract;
        INSERT_BITS: BitFieldInsert;
        EXTENDED: IAddCarry ISubBorrow UMulExtended SMulExtended;
        COMPARE_INTS: IEqual INotEqual ULessThan ULessThanEqual UGreaterThan UGreaterThanEqual
            SLessThan SLessThanEqual SGreaterThan SGreaterThanEqual;
        COMPARE_FLOATS: FOrdEqual FOrdNotEqual FOrdLessThan FOrdLessThanEqual FOrdGreaterThan FOrdGreaterThanEqual
            FUnordEqual FUnordNotEqual FUnordLessThan FUnordLessThanEqual FUnordGreaterThan FUnordGreaterThanEqual
            Ordered Unordered;
        TEST_FLOAT: IsNan IsInf IsFinite;
        SELECT: Select;

        FLOAT_TO_INT: ConvertFToS ConvertFToU;
        INT_TO_FLOAT: ConvertSToF ConvertUToF;
        RESIZE_INT: SConvert UConvert;
        RESIZE_FLOAT: FConvert;
        POINTER_TO_INT: ConvertPtrToU;
        INT_TO_POINTER: ConvertUToPtr;
        BITCAST: Bitcast;

        UNDEF: Undef;
        CONSTRUCT: CompositeConstruct;
        EXTRACT: CompositeExtract;
        INSERT: CompositeInsert;
        EXTRACT_LANE: VectorExtractDynamic;
        INSERT_LANE: VectorInsertDynamic;
        SHUFFLE: VectorShuffle;
        SCALE_MATRIX: MatrixTimesScalar;
        REDUCE_PAIR: Dot;
        MAP_1: Transpose;
        MAP_2: MatrixTimesMatrix MatrixTimesVector VectorTimesMatrix;
        SIGNED: All Any CopyLogical CopyObject QuantizeToF16 VectorTimesScalar OuterProduct;

        LOAD: Load;
        STORE: Store;
        COPY: CopyMemory;
        CHAIN: AccessChain InBoundsAccessChain;
        POINTER_CHAIN: PtrAccessChain InBoundsPtrAccessChain;
        ARRAY_LENGTH: ArrayLength;

        ATOMIC_READ: AtomicLoad AtomicIIncrement AtomicIDecrement;
        ATOMIC_UPDATE: AtomicExchange AtomicIAdd AtomicISub AtomicSMin AtomicUMin AtomicSMax AtomicUMax AtomicAnd AtomicOr AtomicXor;
        ATOMIC_STORE: AtomicStore;
        COMPARE_EXCHANGE: AtomicCompareExchange AtomicCompareExchangeWeak;
        CONTROL_BARRIER: ControlBarrier;
        MEMORY_BARRIER: MemoryBarrier;

        ELECT: GroupNonUniformElect;
        VOTE: GroupNonUniformAll GroupNonUniformAny GroupNonUniformBallot;
        GROUP_1: GroupNonUniformAllEqual GroupNonUniformBallotFindLSB GroupNonUniformBallotFindMSB
            GroupNonUniformBroadcastFirst GroupNonUniformInverseBallot;
        GROUP_2: GroupNonUniformBallotBitExtract;
        EXCHANGE: GroupNonUniformBroadcast GroupNonUniformShuffle GroupNonUniformShuffleXor GroupNonUniformShuffleUp
            GroupNonUniformShuffleDown GroupNonUniformQuadBroadcast;
        QUAD_SWAP: GroupNonUniformQuadSwap;
        GROUP_REDUCE: GroupNonUniformIAdd GroupNonUniformFAdd GroupNonUniformIMul GroupNonUniformFMul
            GroupNonUniformSMin GroupNonUniformUMin GroupNonUniformFMin GroupNonUniformSMax GroupNonUniformUMax GroupNonUniformFMax
            GroupNonUniformBitwiseAnd GroupNonUniformBitwiseOr GroupNonUniformBitwiseXor
            GroupNonUniformLogicalAnd GroupNonUniformLogicalOr GroupNonUniformLogicalXor GroupNonUniformBallotBitCount;
        ROTATE: GroupNonUniformRotateKHR;
        UNIFORM_INTS: GroupIAdd GroupSMin GroupUMin GroupSMax GroupUMax;
        UNIFORM_FLOATS: GroupFAdd GroupFMin GroupFMax;
    }
    vendor {
        ATOMIC_UPDATE: AtomicFAddEXT as "EXT.AtomicFAdd";
        ATOMIC_UPDATE: AtomicFMinEXT as "EXT.AtomicFMin";
        ATOMIC_UPDATE: AtomicFMaxEXT as "EXT.AtomicFMax";
        UNIFORM_INTS: GroupIMulKHR as "KHR.GroupIMul";
        UNIFORM_FLOATS: GroupFMulKHR as "KHR.GroupFMul";
    }
    glsl {
        INT_1: SAbs SSign FindILsb FindSMsb FindUMsb;
        INT_2: SMin UMin SMax UMax;
        INT_3: SClamp UClamp;
        FLOAT_1: Round RoundEven Trunc FAbs FSign Floor Ceil Fract Radians Degrees Sin Cos Tan Asin Acos Atan
            Sinh Cosh Tanh Asinh Acosh Atanh Exp Log Exp2 Log2 Sqrt InverseSqrt Normalize;
        FLOAT_2: Atan2 Pow FMin FMax NMin NMax Step Cross Reflect;
        FLOAT_3: FClamp NClamp Fma SmoothStep FaceForward;
        MIX: FMix;
        SCALE_BY_POWER: Ldexp;
        MAP_1: Length Determinant MatrixInverse FrexpStruct ModfStruct
            PackSnorm4x8 PackUnorm4x8 PackSnorm2x16 PackUnorm2x16 PackHalf2x16 PackDouble2x32
            UnpackSnorm4x8 UnpackUnorm4x8 UnpackSnorm2x16 UnpackUnorm2x16 UnpackHalf2x16 UnpackDouble2x32;
        MAP_2: Distance Modf Frexp;
        SIGNED: Refract;
    }
}
