//! The manual's examples run.

use std::collections::BTreeSet;

use pliron_ptr::syntax::model;
use pliron_ptr::syntax::spec::OpSpec;
use ptr_tests::{Trial, files, page_trial};

fn pages() -> Vec<String> {
    let docs = files("../docs", "md")
        .into_iter()
        .map(|path| format!("docs/{}", path.file_name().unwrap().display()));
    docs.chain(["README.md".to_owned()]).collect()
}

/// The names of a dialect's ops.
pub(crate) fn ops_of(dialect: &str) -> BTreeSet<&'static str> {
    model::all::<OpSpec>()
        .map(OpSpec::name)
        .filter(|name| name.rsplit_once('.').is_some_and(|(own, _)| own == dialect))
        .collect()
}

pub(crate) fn trials() -> Vec<Trial> {
    pages().iter().map(|page| page_trial(page)).collect()
}
