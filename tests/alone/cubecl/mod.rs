//! A kernel of cubecl-ir's ops alone, through the checks, inference and both back ends.

mod models;

use cubecl_ir::attributes::{EntrypointAbiAttr, EntrypointInterface};
use cubecl_ir::dialect::{branch, general, math, memory};
use cubecl_ir::settings::Dim3;
use cubecl_ir::types::scalar::{Float32Type, IndexType};
use cubecl_ir::types::{PointerType, RuntimeArrayType};
use cubecl_ir::{AddressSpace, Builtin};
use pliron::builtin::op_interfaces::SingleBlockRegionInterface;
use pliron::builtin::ops::{FuncOp, ModuleOp};
use pliron::builtin::types::FunctionType;
use pliron::{context::Context, op::Op};
use pliron_ptr::pass::{self, Env};
use pliron_ptr::syntax::{Diagnostics, ir, symbol};
use pliron_ptr::{Rewriter, infer, target::TargetChoice, text, verify};
use ptr_tests::{LLC, SPIRV_VAL};

/// `output[i] = input[i] * input[i]`, where the input is in `space`.
fn square(ctx: &mut Context, env: &Env, space: AddressSpace) -> FuncOp {
    let floats = RuntimeArrayType::get(ctx, Float32Type::get(ctx).into()).into();
    let inputs =
        [space, AddressSpace::Global(1)].map(|it| PointerType::get(ctx, floats, it).into());
    let ty = FunctionType::get(ctx, inputs.into(), Vec::new());
    let kernel = FuncOp::new(ctx, symbol::escape("square"), ty);
    kernel.set_entrypoint_abi(ctx, EntrypointAbiAttr::new(Dim3 { x: 64, y: 1, z: 1 }, None));
    let (entry, end) = (kernel.get_entry_block(ctx), branch::ReturnOp::new(ctx).get_operation());
    end.insert_at_back(entry, ctx);

    let (buffers, index) = (ir::arguments(ctx, entry), IndexType::get(ctx).into());
    let mut body = Rewriter::before(ctx, env, end);
    let i = body.value(|ctx| general::ReadBuiltinOp::new(ctx, index, Builtin::AbsolutePosX));
    let from = body.value(|ctx| memory::IndexOp::new(ctx, buffers[0], i, None));
    let to = body.value(|ctx| memory::IndexOp::new(ctx, buffers[1], i, None));
    let x = body.value(|ctx| memory::LoadOp::new(ctx, from));
    let y = body.value(|ctx| math::FMulOp::new(ctx, x, x));
    body.add(|ctx| memory::StoreOp::new(ctx, to, y));
    kernel
}

fn compile(triple: &str, space: AddressSpace) -> Result<Vec<u8>, Diagnostics> {
    let ctx = &mut Context::new();
    let module = ModuleOp::new(ctx, symbol::escape("m"));
    let env = Env::new(TargetChoice::triple(triple).apply(ctx, module)?);
    let kernel = square(ctx, &env, space);
    module.append_operation(ctx, kernel.get_operation(), 0);

    pass::run(ctx, module, &[models::MARK_KERNELS], &env)?;
    verify::module(ctx, module, &env)?;
    pass::run(ctx, module, &[infer::ADDRESS_SPACES, infer::ARG_ATTRS], &env)?;
    if triple.contains("vulkan") {
        pass::run(ctx, module, pliron_ptr_spirv::LOWERING, &env)?;
        return Ok(pliron_ptr_spirv::write(ctx, module, &env)?);
    }
    pass::run(ctx, module, pliron_ptr_llvm::LOWERING, &env)?;
    Ok(pliron_ptr_llvm::write(ctx, module, &env, text::SpaceNames::Number)?.into())
}

#[test]
fn to_llvm_ir() {
    let ir = compile("nvptx64-nvidia-cuda", AddressSpace::Global(0)).unwrap();
    let ir = String::from_utf8(ir).unwrap();
    let header = ir.lines().find(|line| line.starts_with("define ptx_kernel")).unwrap();
    let (input, output) = header.split_once("%0").unwrap();
    assert!(input.contains("readonly") && output.contains("writeonly"), "{ir}");
    assert!(header.contains("!arg_addr_space") && ir.contains("= !{i32 1, i32 1}"), "{ir}");
    let ptx = LLC.text("", ir);
    for instruction in ["ld.global", "mul.rn.f32", "st.global", "ntid 64, 1, 1"] {
        assert!(ptx.contains(instruction), "{instruction} is not in\n{ptx}");
    }
}

#[test]
fn to_vulkan() {
    let binary = compile("spirv-unknown-vulkan1.2-compute", AddressSpace::Global(0)).unwrap();
    SPIRV_VAL.bytes("--target-env vulkan1.2 -", &binary);
    let text = ptr_tests::opt("--input-format spirv", binary);
    for part in ["spirv.FMul", "GlobalInvocationId", "NonReadable", "64, 1, 1"] {
        assert!(text.contains(part), "{part} is not in\n{text}");
    }
}

#[test]
fn a_kernel_takes_no_private_pointer() {
    let errors = compile("amdgcn-amd-amdhsa", AddressSpace::Local).unwrap_err().to_string();
    assert!(errors.contains("argument #0") && errors.contains("private"), "{errors}");
}
