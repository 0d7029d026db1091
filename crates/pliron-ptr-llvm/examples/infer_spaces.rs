//! Takes a module that was made with pliron-llvm alone, infers its address spaces, attaches the
//! argument metadata and prints its LLVM IR.
//!
//! `cargo run -p pliron-ptr-llvm --example infer_spaces`

use pliron::builtin::op_interfaces::{
    CallOpCallable, OneResultInterface, SingleBlockRegionInterface,
};
use pliron::builtin::{ops::ModuleOp, types::FP32Type};
use pliron::{context::Context, op::Op, result::Result as PlironResult};
use pliron_llvm::attributes::LinkageAttr;
use pliron_llvm::op_interfaces::CastOpInterface;
use pliron_llvm::ops::{AddrSpaceCastOp, CallOp, FuncOp, ReturnOp, StoreOp};
use pliron_llvm::types::{FuncType, PointerType, VoidType};
use pliron_ptr::pass::{self, Env};
use pliron_ptr::syntax::Diagnostics;
use pliron_ptr::{function, infer, target::TargetChoice, text::SpaceNames, verify};

/// Stands for another front end: `entry` casts a global pointer to a generic one for `put`.
fn front_end(ctx: &mut Context) -> PlironResult<ModuleOp> {
    let module = ModuleOp::new(ctx, "theirs".try_into()?);
    let [generic, global] = [0, 1].map(|space| PointerType::get(ctx, space).into());
    let (void, float) = (VoidType::get(ctx).into(), FP32Type::get(ctx).into());
    let define = |ctx: &mut Context, name, pointer| {
        let function =
            FuncOp::new(ctx, name, FuncType::get(ctx, void, vec![pointer, float], false));
        module.append_operation(ctx, function.get_operation(), 0);
        let (body, end) = (function.get_or_create_entry_block(ctx), ReturnOp::new(ctx, None));
        end.get_operation().insert_at_back(body, ctx);
        let [pointer, value] = [0, 1].map(|position| body.deref(ctx).get_argument(position));
        (function, pointer, value, end.get_operation())
    };

    let (put, pointer, value, end) = define(ctx, "put".try_into()?, generic);
    put.set_attr_llvm_function_linkage(ctx, LinkageAttr::InternalLinkage);
    StoreOp::new(ctx, value, pointer).get_operation().insert_before(ctx, end);

    let (_, pointer, value, end) = define(ctx, "entry".try_into()?, global);
    let cast = AddrSpaceCastOp::new(ctx, pointer, generic);
    cast.get_operation().insert_before(ctx, end);
    let (callee, arguments) =
        (CallOpCallable::Direct("put".try_into()?), vec![cast.get_result(ctx), value]);
    CallOp::new(ctx, callee, put.get_type(ctx), arguments).get_operation().insert_before(ctx, end);
    Ok(module)
}

pub(crate) fn compile() -> Result<String, Diagnostics> {
    let ctx = &mut Context::new();
    let module = front_end(ctx)?;
    pliron_ptr_llvm::metadata::adopt(ctx, module)?;

    let env = Env::new(TargetChoice::triple("nvptx64-nvidia-cuda").apply(ctx, module)?);
    verify::module(ctx, module, &env)?;
    let passes = [infer::ADDRESS_SPACES, infer::ARG_ATTRS, function::LOWER_ARG_METADATA];
    pass::run(ctx, module, &passes, &env)?;
    pliron_ptr_llvm::write(ctx, module, &env, SpaceNames::Comment)
}

fn main() -> Result<(), Diagnostics> {
    print!("{}", compile()?);
    Ok(())
}
