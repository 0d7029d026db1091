//! The manual's examples run, and its tables are the code's.

mod reference;

use ptr_tests::{Trial, files, page_trial};
pub(crate) use reference::ops_of;

pub(crate) fn trials() -> Vec<Trial> {
    let mut trials: Vec<_> = pages().iter().map(|page| page_trial(page)).collect();
    trials.extend(reference::trials());
    trials
}

fn pages() -> Vec<String> {
    let docs = files("../docs", "md")
        .into_iter()
        .map(|path| format!("docs/{}", path.file_name().unwrap().display()));
    docs.chain(["README.md".to_owned()]).collect()
}
