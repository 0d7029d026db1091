//! What the [optimizations](pliron_ptr::opts) may do with LLVM's ops.

use pliron::builtin::attributes::IntegerAttr;
use pliron_llvm::ops::*;
use pliron_ptr::opts::{Deterministic, Unfoldable, Uninitialized};
use pliron_ptr_syntax::builtin::{constant_type, is_signless};

use crate::ir::address::VectorGepOp;
use crate::ir::constant::CONSTANT;
use crate::prelude::*;

attach! {
    // pliron-llvm's default is poison, which would spoil `(x & 0) | 1`, as a bit field's first store is.
    AllocaOp => Uninitialized(|ctx, ty| UndefOp::new(ctx, ty).get_operation()),

    // Its folds know neither MLIR's forms of constants nor a function's floating-point mode.
    ConstantOp => Unfoldable(|ctx, op| {
        let fits = CONSTANT.with(ctx, op, |value| value.is::<IntegerAttr>() && constant_type(ctx, value) == Some(op.result_type(ctx)));
        fits != Some(true)
    }),
    AddOp | SubOp | MulOp | ShlOp | UDivOp | SDivOp | URemOp | SRemOp | AndOp | OrOp | XorOp | LShrOp
    | AShrOp | ICmpOp | SExtOp | ZExtOp | TruncOp | FreezeOp => Unfoldable(has_non_integer),
    UndefOp | PoisonOp | ShuffleVectorOp | ExtractElementOp | InsertElementOp | ExtractValueOp
    | InsertValueOp | FPToSIOp | FPToUIOp | SIToFPOp | UIToFPOp | FPExtOp | FPTruncOp | FNegOp | FAddOp
    | FSubOp | FMulOp | FDivOp | FRemOp | FCmpOp => Unfoldable(|_, _| true),

    AddOp | SubOp | MulOp | ShlOp | UDivOp | SDivOp | URemOp | SRemOp | AndOp | OrOp | XorOp | LShrOp
    | AShrOp | ICmpOp | SExtOp | ZExtOp | TruncOp | ShuffleVectorOp | ExtractElementOp | InsertElementOp
    | ExtractValueOp | InsertValueOp | FPToSIOp | FPToUIOp | SIToFPOp | UIToFPOp | FPExtOp | FPTruncOp
    | FNegOp | FAddOp | FSubOp | FMulOp | FDivOp | FRemOp | FCmpOp | SelectOp | ConstantOp | ZeroOp
    | UndefOp | PoisonOp | AddressOfOp | BitcastOp | IntToPtrOp | PtrToIntOp | AddrSpaceCastOp
    | GetElementPtrOp | VectorGepOp => Deterministic,
}

fn has_non_integer(ctx: &Context, op: Ptr<Operation>) -> bool {
    !op.operands(ctx).iter().all(|&operand| is_signless(ctx, ir::type_of(ctx, operand)))
}
