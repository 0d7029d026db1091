//! We share a program, a context and a function with cubecl-ir and pliron-arith.
//!
//! They take long to build, so this runs only with `--features neighbours`.

mod cubecl;

use cubecl_ir::{AddressSpace, dialect::memory, types::PointerType};
use pliron::builtin::op_interfaces::SingleBlockRegionInterface;
use pliron::builtin::{ops::ModuleOp, types::FP32Type};
use pliron::{context::Context, op::Op};
use pliron_ptr::dialect::{Modifiers, PtrType, StoreOp};
use pliron_ptr::pass::{self, Env};
use pliron_ptr::syntax::parse::Source;
use pliron_ptr::syntax::{Diagnostics, attach, ir, native, symbol};
use pliron_ptr::{Rewriter, space::Portable, target::TargetChoice, text, verify};
use pliron_ptr_llvm::Lowering;
use pliron_ptr_std::func::{FuncOp, ReturnOp};
use pliron_ptr_std::{arith, gpu};
use ptr_tests::LLC;

attach! {
    pliron_arith::ops::MulFOp => Lowering(|l| {
        let (operands, ty) = ([l.operand(0), l.operand(1)], l.result_type());
        let product = l.apply::<pliron_llvm::ops::FMulOp>(&operands, ty);
        l.replace(&[product])
    }),
}

/// `*out = x * x + x`, in which cubecl-ir loads `x`, pliron-arith multiplies and we do the rest.
fn kernel(ctx: &mut Context) -> Result<(ModuleOp, Env), Diagnostics> {
    let module = ModuleOp::new(ctx, symbol::escape("m"));
    let env = Env::new(TargetChoice::triple("nvptx64-nvidia-cuda").apply(ctx, module)?);
    let theirs = PointerType::get(ctx, FP32Type::get(ctx).into(), AddressSpace::Shared).into();
    let inputs = vec![theirs, PtrType::get(ctx, Portable::Global)];
    let kernel = FuncOp::new(ctx, symbol::escape("k"), inputs, Vec::new());
    module.append_operation(ctx, kernel.get_operation(), 0);
    gpu::mark_kernel(ctx, kernel.get_operation());
    let (entry, end) = (kernel.define(ctx), ReturnOp::new(ctx, &[]).get_operation());
    end.insert_at_back(entry, ctx);

    let arguments = ir::arguments(ctx, entry);
    let mut body = Rewriter::before(ctx, &env, end);
    let x = body.value(|ctx| memory::LoadOp::new(ctx, arguments[0]));
    let square = body.value(|ctx| pliron_arith::ops::MulFOp::new(ctx, x, x));
    let sum = body.value(|ctx| arith::apply::<arith::AddFOp>(ctx, &[square, x]));
    body.add(|ctx| StoreOp::new(ctx, sum, arguments[1], &Modifiers::default()));
    verify::module(ctx, module, &env)?;
    Ok((module, env))
}

#[test]
fn one_kernel_of_all_three_compiles() -> Result<(), Diagnostics> {
    let ctx = &mut Context::new();
    let (module, env) = kernel(ctx)?;
    pass::run(ctx, module, pliron_ptr_llvm::LOWERING, &env)?;
    let ir = pliron_ptr_llvm::write(ctx, module, &env, text::SpaceNames::Number)?;
    assert!(ir.contains("= !{i32 3, i32 1}"), "{ir}");
    let ptx = LLC.text("", ir);
    for instruction in ["ld.shared", "mul.rn.f32", "add.rn.f32", "st.global"] {
        assert!(ptx.contains(instruction), "{instruction} is not in\n{ptx}");
    }
    Ok(())
}

/// A name that two crates took would be read back as the wrong one's op.
#[test]
fn each_op_reads_back_as_its_own() -> Result<(), Diagnostics> {
    let kinds = |ctx: &Context, module: ModuleOp| {
        let mut kinds = Vec::new();
        ir::walk(ctx, module.get_operation(), &mut |op| kinds.push(ir::kind(ctx, op)));
        kinds
    };
    let ctx = &mut Context::new();
    let (module, _) = kernel(ctx)?;
    let text = native::print_module(ctx, module);
    let read = native::parse_module(ctx, Source::new("k.plir", &text))?;
    assert_eq!(kinds(ctx, read), kinds(ctx, module));
    Ok(())
}
