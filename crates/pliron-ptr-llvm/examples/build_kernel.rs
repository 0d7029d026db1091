//! Builds a kernel op by op, and prints its LLVM IR: `to[thread] += from[thread]`.
//!
//! `cargo run -p pliron-ptr-llvm --example build_kernel -- amdgcn-amd-amdhsa`

use pliron::builtin::op_interfaces::SingleBlockRegionInterface;
use pliron::builtin::{ops::ModuleOp, types::FP32Type};
use pliron::{context::Context, op::Op};
use pliron_ptr::dialect::{AddFlags, ElementPtrOp, LoadOp, Modifiers, PtrType, StoreOp};
use pliron_ptr::function::{ArgFacts, set_argument_facts};
use pliron_ptr::pass::{self, Env};
use pliron_ptr::syntax::{Diagnostics, ir, symbol};
use pliron_ptr::{Rewriter, space::Portable, target::TargetChoice, text::SpaceNames, verify};
use pliron_ptr_std::func::{FuncOp, ReturnOp};
use pliron_ptr_std::{arith, gpu};

pub(crate) fn compile(triple: &str) -> Result<String, Diagnostics> {
    let ctx = &mut Context::new();
    let module = ModuleOp::new(ctx, symbol::escape("kernels"));
    let env = Env::new(TargetChoice::triple(triple).apply(ctx, module)?);

    // A portable space gets its number from the target.
    let (global, float) = (PtrType::get(ctx, Portable::Global), FP32Type::get(ctx).into());
    let kernel = FuncOp::new(ctx, symbol::escape("add"), vec![global, global], Vec::new());
    module.append_operation(ctx, kernel.get_operation(), 0);
    gpu::mark_kernel(ctx, kernel.get_operation());
    let mut unaliased = ArgFacts::default();
    unaliased.set_no_alias();
    set_argument_facts(ctx, kernel.get_operation(), [ArgFacts::default(), unaliased]);

    // The body grows in front of its terminator.
    let (entry, end) = (kernel.define(ctx), ReturnOp::new(ctx, &[]).get_operation());
    end.insert_at_back(entry, ctx);
    let (arguments, plain) = (ir::arguments(ctx, entry), Modifiers::default());
    let mut body = Rewriter::before(ctx, &env, end);
    let thread = body.value(|ctx| gpu::query::<gpu::ThreadIdOp>(ctx, gpu::Dimension::X));
    let [from, to] = [arguments[0], arguments[1]].map(|base| {
        body.value(|ctx| ElementPtrOp::new(ctx, base, thread, float, AddFlags::Inbounds))
    });
    let terms =
        [from, to].map(|address| body.value(|ctx| LoadOp::new(ctx, address, float, &plain)));
    let sum = body.value(|ctx| arith::apply::<arith::AddFOp>(ctx, &terms));
    body.add(|ctx| StoreOp::new(ctx, sum, to, &plain));

    verify::module(ctx, module, &env)?;
    pass::run(ctx, module, pliron_ptr_llvm::LOWERING, &env)?;
    pliron_ptr_llvm::write(ctx, module, &env, SpaceNames::Comment)
}

fn main() -> Result<(), Diagnostics> {
    let triple = std::env::args().nth(1);
    print!("{}", compile(triple.as_deref().unwrap_or("nvptx64-nvidia-cuda"))?);
    Ok(())
}
