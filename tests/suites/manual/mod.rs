//! The manual's examples run, its links lead somewhere, and its tables are the code's.

mod reference;

use std::path::Path;

use ptr_tests::{Trial, files, page_trial, read, trial};
pub(crate) use reference::ops_of;

pub(crate) fn trials() -> Vec<Trial> {
    // The toy dialect's own tests run the tutorial.
    let examples = pages().into_iter().filter(|page| page != "docs/tutorial.md");
    let mut trials: Vec<_> = examples.map(|page| page_trial(&page)).collect();
    trials.push(trial("manual/links", &[], links));
    trials.push(trial("manual/other dialects", &[], excerpts));
    trials.extend(reference::trials());
    trials
}

fn pages() -> Vec<String> {
    let docs = files("../docs", "md")
        .into_iter()
        .map(|path| format!("docs/{}", path.file_name().unwrap().display()));
    docs.chain(["README.md".to_owned()]).collect()
}

/// The page's code is that of the tests.
fn excerpts() {
    let sources = ["alone/cubecl/mod.rs", "alone/cubecl/models.rs", "suites/api/foreign.rs"];
    let (sources, page) = (sources.map(read).concat(), read("../docs/other-dialects.md"));
    let blocks: Vec<_> = page.split("```rust\n").skip(1).collect();
    assert!(!blocks.is_empty());
    for code in blocks.iter().filter_map(|block| block.split("```").next()) {
        assert!(sources.contains(code), "no test has\n{code}");
    }
}

/// Each link leads to a file and to a heading in it, and the README lists every page.
fn links() {
    let (readme, mut broken) = (read("../README.md"), Vec::new());
    for page in pages() {
        assert!(
            page == "README.md" || readme.contains(&format!("]({page})")),
            "{page} is not listed"
        );
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(&page);
        let text = read(&path);
        let prose = text.split('`').step_by(2);
        let links = prose.flat_map(|text| text.split("](").skip(1));
        for link in links.filter_map(|rest| rest.split(')').next()) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let is_sound = target.exists() && (heading.is_empty() || has_heading(&target, heading));
            if !is_sound && !link.contains("://") {
                broken.push(format!("{page} links to {link}"));
            }
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}

fn has_heading(page: &Path, anchor: &str) -> bool {
    let anchor_of = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    };
    read(page).lines().any(|line| line.starts_with('#') && anchor_of(line) == anchor)
}
