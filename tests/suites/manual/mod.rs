//! The manual's examples run, and its tables are the code's.

mod reference;

use ptr_tests::{Trial, files, page_trial};
pub(crate) use reference::ops_of;

pub(crate) fn trials() -> Vec<Trial> {
    // The toy dialect's own tests run the tutorial.
    let pages = pages().into_iter().filter(|page| page != "docs/tutorial.md");
    let mut trials: Vec<_> = pages.map(|page| page_trial(&page)).collect();
    trials.extend(reference::trials());
    trials
}

fn pages() -> Vec<String> {
    let docs = files("../docs", "md")
        .into_iter()
        .map(|path| format!("docs/{}", path.file_name().unwrap().display()));
    docs.chain(["README.md".to_owned()]).collect()
}
