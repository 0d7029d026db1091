//! The library as a Rust program uses it.

mod builders;
mod errors;
mod export;
mod foreign;
mod gpu_builders;
mod interfaces;
mod math_builders;
mod more_builders;
mod specs;
mod vendor;

use pliron::context::Context;
use pliron::linked_list::ContainsLinkedList;
use pliron::op::Op;
use pliron::operation::verify_operation;
use pliron_ptr::pass::{self, Env};
use pliron_ptr::syntax::ir::OpExt;
use pliron_ptr::syntax::parse::{Options, Source};
use pliron_ptr::target::TargetChoice;
use pliron_ptr::{function, text, verify};
use ptr_tests::{LLI, MLIR_OPT, Trial, files, read, trial};

pub(crate) fn trials() -> Vec<Trial> {
    let own = vec![
        trial("api/builders", &[], builders::every_op),
        trial("api/builders of the standard dialects", &[MLIR_OPT], builders::every_standard_op),
        trial("api/specs with regions", &[], specs::regions),
        trial("api/specs with faults", &[], specs::faults),
        trial("api/errors", &[], errors::conversions),
        trial("api/error kinds", &[], errors::kinds),
        trial("api/pointer-like types", &[], interfaces::pointer_like),
        trial("api/memory spaces", &[], interfaces::memory_spaces),
        trial("api/a GPU from outside", &[LLI], vendor::outside_gpu),
        trial("api/pliron's verifier", &[], || {
            for path in files("programs", "mlir") {
                pliron_verifies(&read(path), "x86_64");
            }
            for path in
                [files("kernels", "mlir"), vec!["../docs/examples/reduce.mlir".into()]].concat()
            {
                ["nvptx64", "amdgcn", "spirv64"]
                    .iter()
                    .for_each(|triple| pliron_verifies(&read(&path), triple));
            }
        }),
    ];
    own.into_iter().chain(export::trials()).chain(foreign::trials()).collect()
}

/// pliron's own verifier accepts a module as it is read, and as it is lowered.
fn pliron_verifies(input: &str, triple: &str) {
    let (ctx, choice) = (&mut Context::new(), TargetChoice::triple(triple));
    let module = text::read(ctx, Source::new("input", input), &choice, Options::default()).unwrap();
    let env = Env::new(choice.apply(ctx, module).unwrap());
    // pliron refuses valid code that never runs.
    let body = module.get_operation().entry(ctx, 0).unwrap();
    let functions: Vec<_> = body.deref(ctx).iter(ctx).collect();
    functions.into_iter().for_each(|function| verify::erase_unreachable_blocks(ctx, function));
    let lowering =
        [pliron_ptr_llvm::CONVERT, function::ANNOTATE_ARG_SPACES, function::LOWER_ARG_METADATA];
    // An `llvm` op has the constants and vector types of MLIR until it is lowered.
    let as_read = (!input.contains("= llvm.")).then_some(&[][..]);
    for passes in as_read.into_iter().chain([&lowering[..]]) {
        pass::run(ctx, module, passes, &env).unwrap();
        if let Err(error) = verify_operation(module.get_operation(), ctx) {
            panic!("after {} passes for {triple}: {error}\n{input}", passes.len());
        }
    }
}
