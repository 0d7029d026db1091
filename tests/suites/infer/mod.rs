//! Inference and canonicalization.

mod generate;
mod machine;
pub(crate) mod programs;
mod random;

use ptr_tests::{Trial, file_trials, read, refusal, trial};

pub(crate) fn trials() -> Vec<Trial> {
    let suites = [
        file_trials("infer", "mlir"),
        file_trials("canonicalize", "mlir"),
        file_trials("infer", "ll"),
        file_trials("canonicalize", "ll"),
        vec![trial("infer/way out of an illegal access", &[], names_the_way_out)],
        programs::trials(),
        random::trials(),
    ];
    suites.into_iter().flatten().collect()
}

fn names_the_way_out() {
    let flags = "--input-format llvm-ir --infer-address-spaces";
    let messages = refusal(flags, read("infer/guarded.ll"));
    assert!(messages.contains("`--trust-spaces` makes it a warning"), "{messages}");
}
