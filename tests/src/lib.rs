//! What the test suites share: running the driver in process, running outside tools, and trials.
//!
//! A suite is a module of `suites/` that gives a list of trials. A trial passes unless it panics.
//! `UPDATE_EXPECT=1` rewrites expected outputs, and `PTR_REQUIRE_TOOLS=1` makes a missing tool a
//! failure instead of a reason to ignore a trial.

mod files;
mod page;
mod tool;

pub use files::{file_trials, files, name_of, read, snapshot_trial};
pub use libtest_mimic::Trial;
pub use page::{expect_generated, page_trial, page_trial_with};
use ptr_opt::Driver;
pub use tool::*;

#[cfg(doctest)]
#[doc = include_str!("../../docs/library.md")]
mod library {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/gpus.md")]
mod gpus {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/kernel-info.md")]
mod kernel_info {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/building.md")]
mod building {}

/// A trial that is ignored if one of `tools` is missing.
pub fn trial(
    name: impl Into<String>,
    tools: &[Tool],
    body: impl FnOnce() + Send + 'static,
) -> Trial {
    let is_ignored =
        std::env::var_os("PTR_REQUIRE_TOOLS").is_none() && !tools.iter().all(Tool::is_installed);
    let run = move || {
        body();
        Ok(())
    };
    Trial::test(name, run).with_ignored_flag(is_ignored)
}

/// Runs `ptr-opt` on `input`, with arguments as a shell would split them.
pub fn run(arguments: &str, input: impl AsRef<[u8]>) -> ptr_opt::Outcome {
    Driver::new("ptr-opt").run(words(arguments), input.as_ref())
}

/// The output of a [`run`] that must succeed.
pub fn opt_bytes(arguments: &str, input: impl AsRef<[u8]>) -> Vec<u8> {
    let outcome = run(arguments, input);
    assert_eq!(outcome.status, 0, "`ptr-opt {arguments}` failed:\n{}", outcome.messages);
    outcome.output
}

/// The text of a [`run`] that must succeed.
pub fn opt(arguments: &str, input: impl AsRef<[u8]>) -> String {
    String::from_utf8(opt_bytes(arguments, input)).expect("the output is text")
}

/// The messages of a [`run`] that must refuse its input.
pub fn refusal(arguments: &str, input: impl AsRef<[u8]>) -> String {
    let outcome = run(arguments, input);
    assert_eq!(outcome.status, 1, "`ptr-opt {arguments}` must refuse:\n{}", outcome.messages);
    outcome.messages
}

fn words(line: &str) -> Vec<String> {
    shlex::split(line).expect("quotes are balanced")
}
