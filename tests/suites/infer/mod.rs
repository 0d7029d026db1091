//! Inference and canonicalization.

use ptr_tests::{Trial, file_trials};

pub(crate) fn trials() -> Vec<Trial> {
    let suites = [file_trials("infer", "mlir"), file_trials("canonicalize", "mlir")];
    suites.into_iter().flatten().collect()
}
