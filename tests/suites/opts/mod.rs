//! pliron's optimizations on our ops, and passes across the two pass managers.

mod folds;
mod guards;
mod managers;
mod variables;

use ptr_tests::{Trial, file_trials};

/// Every optimization, in an order that leaves little.
const ALL: &str = "--mem2reg --sccp --simplify-cfg --cse --dce";

pub(crate) fn trials() -> Vec<Trial> {
    let suites = [
        file_trials("opts", "mlir"),
        file_trials("opts", "ll"),
        folds::trials(),
        guards::trials(),
        managers::trials(),
        variables::trials(),
    ];
    suites.into_iter().flatten().collect()
}
