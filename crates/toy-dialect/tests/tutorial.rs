//! The tutorial lists this crate's files, and its commands run.

use std::path::Path;

use ptr_tests::{page_trial_with, read, snapshot_trial, trial};

const CRATE: &str = env!("CARGO_MANIFEST_DIR");

/// The file that a listing shows. The manifest is the tutorial's own, since it has no workspace.
fn source(name: &str) -> Option<String> {
    match name {
        "Cargo.toml" => None,
        "toy.mlir" => Some(read("../docs/examples/toy.mlir")),
        _ => Some(read(Path::new(CRATE).join(name))),
    }
}

/// A listing is a fenced block after a paragraph that is only a file's name and a colon.
fn listings_are_current() {
    let path = Path::new(CRATE).join("../../docs/tutorial.md");
    let page = read(&path);
    let mut parts = page.split("`:\n\n```");
    let mut current = parts.next().unwrap().to_owned();
    for part in parts {
        let name = current.rsplit_once("\n`").unwrap().1;
        let (fence, rest) = part.split_once('\n').unwrap();
        let (listed, after) = rest.split_once("```\n").unwrap();
        let text = source(name).unwrap_or(listed.to_owned());
        current += &format!("`:\n\n```{fence}\n{text}```\n{after}");
    }
    expect_test::expect_file![path].assert_eq(&current);
}

fn main() {
    let mut trials = vec![
        trial("listings are current", &[], listings_are_current),
        page_trial_with(toy_dialect::driver, "docs/tutorial.md"),
    ];
    for entry in Path::new(CRATE).join("tests/ir").read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "mlir") {
            trials.extend(snapshot_trial(toy_dialect::driver, &path));
        }
    }
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials).exit();
}
