//! The `llvm` dialect: pliron-llvm's ops and types, with MLIR's syntax and every rule of validity.
//!
//! | Module | Holds |
//! |---|---|
//! | [`opcode`] | The table of instructions, which the `.ll` reader and writer also use |
//! | [`constant`], [`expression`], [`fold`] | Constants |
//! | [`attributes`], [`parameter_attribute`] | The attributes of functions, calls and parameters |
//! | [`link`], [`intrinsic`] | The rules that need more than one op, and the intrinsics' signatures |
//!
//! An op's spec replaces pliron-llvm's own verifier, which trusts its input and knows neither
//! builtin vectors nor `!ptr.ptr`. What an op has no field for is among its named attributes. What
//! pliron-llvm's op cannot hold at all has an op of ours, under the same MLIR name.

/// Gives ops of pliron-llvm their specs.
macro_rules! specs {
    ($($op:ty as $name:expr => |$spec:ident| $body:expr;)+) => {
        pliron_ptr_syntax::attach!($($op => const {
            let $spec = pliron_ptr_syntax::spec::OpSpec::new::<$op>($name);
            $body.checked()
        }),+);
        pliron_ptr_syntax::attach!($($op)|+ => pliron_ptr::verify::SpecOnly);
    };
}

pub(crate) mod access;
pub(crate) mod address;
pub(crate) mod aggregate;
pub(crate) mod alias;
pub(crate) mod arithmetic;
pub(crate) mod assembly;
pub(crate) mod atomic;
pub(crate) mod attributes;
pub(crate) mod call;
pub(crate) mod cast;
pub(crate) mod comdat;
pub(crate) mod constant;
pub(crate) mod control;
pub(crate) mod debug_record;
pub(crate) mod expression;
pub(crate) mod flags;
pub(crate) mod fold;
pub(crate) mod function;
pub(crate) mod function_attribute;
pub(crate) mod global;
pub(crate) mod intrinsic;
pub(crate) mod label;
pub(crate) mod link;
pub(crate) mod mlir_record;
pub(crate) mod modifiers;
pub(crate) mod opaque;
pub(crate) mod opcode;
pub(crate) mod packed;
pub(crate) mod parameter_attribute;
pub(crate) mod spelling;
pub(crate) mod symbol;
pub(crate) mod types;
pub(crate) mod zero;

use pliron_ptr_syntax::spec;

use crate::prelude::*;

/// A module's attribute for its `source_filename`.
pub(crate) const SOURCE_FILE: &str = "ptr.source_filename";
/// A module's attribute for the lines of its `module asm`.
pub(crate) const ASSEMBLY: &str = "llvm.module_asm";

/// Verifies a function or call that a lowering made. Names and attributes that meant nothing to the
/// op that it replaces may break LLVM's rules.
pub(crate) fn verify_new(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let is_ordinary = |callee| !pliron_ptr_syntax::symbol::unescape(&callee).starts_with(b"llvm.");
    if pliron_ptr_syntax::ir::attributes(ctx, op).is_none()
        && call::callee(ctx, op).is_some_and(is_ordinary)
    {
        // The rules are then those of its callee, which is verified by itself.
        return Ok(());
    }
    spec::verify(ctx, OpSpec::of(ctx, op).expect("the op was built from its spec"), op)
}

/// The model of an op that belongs with the `llvm` dialect under another dialect's name.
pub(crate) struct LlvmOp;

impl Model for LlvmOp {}

/// Whether `op` needs no lowering to be LLVM's.
pub(crate) fn is_llvm(ctx: &Context, op: Ptr<Operation>) -> bool {
    let is_named =
        |spec: &OpSpec| ["llvm.", "ptr.llvm."].iter().any(|it| spec.name().starts_with(it));
    OpSpec::of(ctx, op).is_some_and(is_named)
        || Operation::is_op::<debug_record::DbgRecordOp>(op, ctx)
        || model::of_op::<LlvmOp>(ctx, op).is_some()
}
