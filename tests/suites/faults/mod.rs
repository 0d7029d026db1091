//! Inputs that are easy to compile wrongly, each with its right result. The files are in `faults/`.

mod inference;
mod noalias;
mod targets;
mod vendors;
mod vulkan;

pub(crate) fn trials() -> Vec<ptr_tests::Trial> {
    let mut trials = Vec::new();
    trials.extend(inference::trials());
    trials.extend(noalias::trials());
    trials.extend(targets::trials());
    trials.extend(vendors::trials());
    trials.extend(vulkan::trials());
    trials
}
