//! The examples in a page of the manual.
//!
//! - An `mlir` block must read and verify. Arguments for `ptr-opt` may follow the language on the
//!   fence; with `ignore` there, it is a fragment and is left alone.
//! - In a `console` block, each line that starts with `$ ` is run, and must print the lines under
//!   it, where `...` stands for any text. It may be a pipeline. It must succeed unless those lines
//!   have an error.
//! - A command's standard input is the last `mlir`, `llvm` or `plir` block above it. A file that it
//!   names is the repository's, or one that a command above wrote, or else that same block.

use std::path::{Path, PathBuf};

use expect_test::expect_file;
use ptr_opt::Driver;

use crate::{Tool, Trial, read, trial, words};

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
const EXTENSIONS: [&str; 8] = ["mlir", "plir", "ll", "spv", "ptx", "s", "o", "cl"];

struct Block {
    language: String,
    arguments: String,
    text: String,
}

fn blocks(page: &str) -> Vec<Block> {
    let fenced = page.split("\n```").skip(1).step_by(2);
    let block = |fenced: &str| {
        let (fence, text) = fenced.split_once('\n').unwrap_or((fenced, ""));
        let (language, arguments) = fence.split_once(' ').unwrap_or((fence, ""));
        Block { language: language.into(), arguments: arguments.into(), text: format!("{text}\n") }
    };
    fenced.map(block).collect()
}

/// The pipelines of a `console` block, as their stages' words, each with what it must print.
fn commands(block: &Block) -> Vec<(Vec<Vec<String>>, String)> {
    let text = format!("\n{}", block.text.replace("\\\n", ""));
    let command = |entry: &str| {
        let (line, expected) = entry.split_once('\n').unwrap_or((entry, ""));
        let line =
            line.replace("cargo run --release --", "ptr-opt").replace("cargo run -q --", "ptr-opt");
        (words(&line).split(|word| word == "|").map(<[_]>::to_vec).collect(), expected.to_owned())
    };
    text.split("\n$ ").skip(1).map(command).collect()
}

fn tool(name: &str) -> Tool {
    Tool(vec![&*name.to_owned().leak()].leak())
}

/// A trial that runs the examples of a page, whose path starts at the repository's root.
pub fn page_trial(name: &str) -> Trial {
    page_trial_with(|| Driver::new("ptr-opt"), name)
}

/// A [`page_trial`] with another `driver` in the place of `ptr-opt`.
pub fn page_trial_with(driver: fn() -> Driver, name: &str) -> Trial {
    let blocks = blocks(&read(Path::new(REPOSITORY).join(name)));
    let sessions = blocks.iter().filter(|block| block.language == "console");
    let stages = sessions.flat_map(commands).flat_map(|(stages, _)| stages);
    let tools: Vec<_> =
        stages.filter(|stage| stage[0] != "ptr-opt").map(|stage| tool(&stage[0])).collect();
    trial(format!("manual/{name}"), &tools, move || {
        let (folder, mut input) = (tempfile::tempdir().expect("there is a folder for files"), "");
        for block in &blocks {
            match &*block.language {
                "mlir" if block.arguments == "ignore" => input = &block.text,
                "mlir" => {
                    input = &block.text;
                    let outcome = driver().run(words(&block.arguments), input.as_bytes());
                    assert_eq!(outcome.status, 0, "{}", outcome.messages);
                }
                "llvm" | "plir" => input = &block.text,
                "console" => {
                    for (stages, expected) in commands(block) {
                        check(&driver(), &stages, &expected, input, folder.path());
                    }
                }
                _ => {}
            }
        }
    })
}

fn check(driver: &Driver, stages: &[Vec<String>], expected: &str, input: &str, folder: &Path) {
    let (mut piped, mut messages, mut succeeded) = (input.as_bytes().to_vec(), String::new(), true);
    for stage in stages {
        let placed = stage.windows(2).map(|pair| place(&pair[1], pair[0] == "-o", input, folder));
        let arguments: Vec<_> = placed.map(|path| path.display().to_string()).collect();
        let (is_ok, output, errors) = if stage[0] == "ptr-opt" {
            let outcome = driver.run(arguments, &*piped);
            (outcome.status == 0, outcome.output, outcome.messages)
        } else {
            let line =
                shlex::try_join(arguments.iter().map(String::as_str)).expect("there is no NUL");
            let output = tool(&stage[0]).run(&line, &piped);
            (output.status.success(), output.stdout, String::from_utf8_lossy(&output.stderr).into())
        };
        (succeeded, piped) = (succeeded && is_ok, output);
        messages += &errors;
    }
    let printed = (messages + &String::from_utf8_lossy(&piped))
        .replace(&format!("{}/", folder.display()), "")
        .replace(&format!("{REPOSITORY}/"), "");
    assert!(
        matches(expected.trim(), printed.trim()) && succeeded != expected.contains("error"),
        "{stages:?} must print\n{expected}\nbut printed\n{printed}"
    );
}

/// An argument, with a file's name made into its path.
fn place(word: &str, is_output: bool, input: &str, folder: &Path) -> PathBuf {
    let (kept, scratch) = (Path::new(REPOSITORY).join(word), folder.join(word));
    match word.rsplit_once('.') {
        Some((_, extension)) if EXTENSIONS.contains(&extension) => {
            if !is_output && kept.exists() {
                return kept;
            }
            let written = folder.join(format!("{word}.written"));
            if is_output {
                std::fs::write(written, "").expect("the folder is writable");
            } else if !written.exists() {
                std::fs::write(&scratch, input).expect("the folder is writable");
            }
            scratch
        }
        _ => word.into(),
    }
}

/// Whether `text` is `pattern`, in which `...` and the white space around it stand for anything.
fn matches(pattern: &str, text: &str) -> bool {
    let Some((head, rest)) = pattern.split_once("...") else { return pattern == text };
    let (middle, tail) = rest.rsplit_once("...").unwrap_or(("", rest));
    let inner =
        text.strip_prefix(head.trim_end()).and_then(|text| text.strip_suffix(tail.trim_start()));
    let found = |text| {
        middle
            .split("...")
            .try_fold(text, |text: &str, piece| Some(text.split_once(piece.trim())?.1))
    };
    inner.and_then(found).is_some()
}

/// Checks that a page has `text` between `<!-- generated -->` and `<!-- end -->`.
pub fn expect_generated(name: &str, text: &str) {
    let path = Path::new(REPOSITORY).join(name);
    let page = read(&path);
    let (before, rest) = page.split_once("<!-- generated -->").expect("the page has the mark");
    let (_, after) = rest.split_once("<!-- end -->").expect("the page has the mark");
    expect_file![path].assert_eq(&format!(
        "{before}<!-- generated -->\n{}\n<!-- end -->{after}",
        text.trim_end()
    ));
}
