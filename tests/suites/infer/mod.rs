//! Inference and canonicalization.

mod generate;
mod machine;
mod programs;
mod random;

use ptr_tests::{Trial, file_trials};

pub(crate) fn trials() -> Vec<Trial> {
    let suites = [
        file_trials("infer", "mlir"),
        file_trials("canonicalize", "mlir"),
        file_trials("infer", "ll"),
        programs::trials(),
        random::trials(),
    ];
    suites.into_iter().flatten().collect()
}
