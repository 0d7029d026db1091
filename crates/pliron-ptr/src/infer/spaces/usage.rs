//! Which versions are still needed, and which a kernel may run.

use super::versions::Version;
use crate::flow::Linkage;
use crate::infer::graph::{prefix_sums, reachable};
use crate::infer::program::{FunctionInfo, Program};
use crate::prelude::*;

/// For each version, whether a call reaches it from the original of a function that `is_start`.
fn reached(
    program: &Program<'_>,
    versions: &[Version],
    is_start: impl Fn(u32, &FunctionInfo) -> bool,
) -> Vec<bool> {
    let starts = (0..).zip(versions).filter(|(_, version)| {
        version.is_root && is_start(version.function, program.function(version.function))
    });
    let callees = |at: u32| versions[at as usize].callees.iter().flatten().copied();
    reachable(versions.len(), starts.map(|row| row.0), callees)
}

fn must_stay(function: &FunctionInfo) -> bool {
    function.linkage != Linkage::Discardable || function.is_always_root()
}

/// For each version, whether it survives the removal of discardable definitions that are unused.
pub(super) fn needed(program: &Program<'_>, versions: &[Version]) -> Vec<bool> {
    reached(program, versions, |_, function| must_stay(function))
}

/// For each version, whether a kernel may run it. In a module with no kernel, all that are needed count.
pub(super) fn run_by_kernels(program: &Program<'_>, versions: &[Version]) -> Vec<bool> {
    let has_kernel = program.defined().any(|(_, function, _)| function.is_kernel);
    if !has_kernel {
        return needed(program, versions);
    }
    // A call of a function that may be replaced names no version.
    let called: FxHashSet<_> = program.defined().flat_map(|row| program.callees(row.0)).collect();
    reached(program, versions, |at, function| {
        function.is_kernel
            || function.is_address_taken
            || function.known_body().is_none() && called.contains(&at)
    })
}

/// Removes each discardable original whose callers all have clones, and what only it called.
/// A function that nothing needed to begin with is left as it is.
pub(super) fn remove_unused_originals(program: &Program<'_>, versions: &mut Vec<Version>) {
    let mut is_served = vec![false; program.functions.len()];
    for (version, is_needed) in versions.iter().zip(needed(program, versions)) {
        is_served[version.function as usize] |= is_needed;
    }
    let is_live =
        reached(program, versions, |at, function| must_stay(function) || !is_served[at as usize]);
    let positions = prefix_sums(is_live.iter().map(|&is_live| is_live.into()));
    let mut verdicts = is_live.into_iter();
    versions.retain(|_| verdicts.next() == Some(true));
    for callee in versions.iter_mut().flat_map(|version| &mut version.callees).flatten() {
        *callee = positions[*callee as usize];
    }
}
