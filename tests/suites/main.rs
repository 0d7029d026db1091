//! Every suite, as one program. `cargo test -p ptr-tests -- WORD` runs the trials whose name has `WORD`.

mod api;
mod atomics;
mod cases;
mod command_line;
mod debug_api;
mod debug_info;
mod debug_merge;
mod debug_text;
mod dominance;
mod examples;
mod fuzz;
mod infer;
mod inputs;
mod kernel_args;
mod kernels;
mod limits;
mod llvm_ir;
mod manual;
mod mlir_import;
mod names;
mod parts;
mod programs;
mod released;
mod spirv;
mod syntax;
mod targets;

fn main() {
    let mut trials = Vec::new();
    trials.extend(api::trials());
    trials.extend(atomics::trials());
    trials.extend(cases::trials());
    trials.extend(command_line::trials());
    trials.extend(debug_api::trials());
    trials.extend(dominance::trials());
    trials.extend(fuzz::trials());
    trials.extend(examples::trials());
    trials.extend(debug_info::trials());
    trials.extend(debug_merge::trials());
    trials.extend(debug_text::trials());
    trials.extend(infer::trials());
    trials.extend(names::trials());
    trials.extend(limits::trials());
    trials.extend(parts::trials());
    trials.extend(inputs::trials());
    trials.extend(kernel_args::trials());
    trials.extend(kernels::trials());
    trials.extend(llvm_ir::trials());
    trials.extend(manual::trials());
    trials.extend(mlir_import::trials());
    trials.extend(programs::trials());
    trials.extend(released::trials());
    trials.extend(spirv::trials());
    trials.extend(syntax::trials());
    trials.extend(targets::trials());
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials).exit();
}
