//! One spelling for LLVM IR that differs only in order, numbering, folded constants and in what
//! MLIR loses as it exports.

use std::collections::HashMap;
use std::sync::LazyLock;

use ptr_tests::OPT;
use regex::{Captures, Regex};

macro_rules! patterns {
    ($($(#[$doc:meta])* $name:ident = $pattern:literal;)+) => {$(
        $(#[$doc])*
        static $name: LazyLock<Regex> = LazyLock::new(|| Regex::new($pattern).unwrap());
    )+};
}

patterns! {
    NUMBER = r"[!#][0-9]+";
    ATTACHMENT = r",? ![a-z_.]+ ![0-9]+";
    /// What MLIR leaves out of a declaration.
    LOST = r#" "(tune-cpu|denormal-fp-math-f32)"="[^"]*""#;
    /// MLIR leaves globals out of their unit, and makes second copies of retained variables.
    LISTED = r", (globals|retainedNodes): ![0-9]+";
    /// MLIR loses the datum of a constructor.
    DATUM = r"(\{ i32 [0-9]+, ptr @[^,]+, ptr) @[^ ]+";
    /// MLIR turns each constant address into a count of bytes. The programs that run check ours.
    OFFSET = r"getelementptr[^@]*(@[^,]*),[^)]*\)";
}

/// MLIR folds ops on constants as it exports them, and LLVM's simplifier does the same for ours.
/// It also drops unused calls, so it must not run on samples of those.
pub(super) const FOLDING: &str = "function(instsimplify),strip-dead-prototypes";
pub(super) const COMBINING: &str = "function(instcombine),strip-dead-prototypes";
pub(super) const EXACT: &str = "verify";

pub(super) fn form(ir: &str, passes: &str) -> String {
    // Passes skip a function that is `optnone`.
    let ir = OPT.text(&format!("-S -passes={passes}"), ir.replace(" optnone", " \"optnone\""));
    let ir = LISTED.replace_all(&ir, "");
    let numbered =
        ir.lines().filter_map(|line| line.trim_start_matches("attributes ").split_once(" = "));
    let numbered: HashMap<_, _> = numbered.filter(|(name, _)| NUMBER.is_match(name)).collect();
    let (mut lines, mut unordered) = (Vec::new(), Vec::new());
    for line in ir.lines().map(|line| line.split("  ; preds").next().unwrap().trim_end()) {
        let is_numbered = NUMBER.find(line).is_some_and(|found| found.start() == 0);
        let starts = |starts: &[&str]| starts.iter().any(|start| line.starts_with(start));
        if line.is_empty()
            || is_numbered
            || starts(&[";", "source_filename", "target datalayout", "attributes"])
        {
        } else if starts(&["!llvm.module.flags"]) {
            // MLIR adds the version whether there is debug info or not.
            let flags = NUMBER.find_iter(line).map(|flag| numbered[flag.as_str()]);
            let flags = flags.filter(|flag| !flag.contains("Debug Info Version"));
            unordered.extend(flags.map(|flag| format!("flag {flag}")));
        } else if starts(&["declare"]) {
            let (head, group) = line.split_once(" #").unwrap_or((line, ""));
            let group = numbered.get(&*format!("#{group}")).unwrap_or(&"");
            unordered.push(LOST.replace_all(&format!("{head} {group}"), "").into_owned());
        } else if starts(&["@", "!", "%", "$"]) {
            let line =
                if line.contains(" alias ") { &line.replace(" dso_local", "") } else { line };
            let line = DATUM.replace_all(line, "$1 null");
            unordered.push(OFFSET.replace_all(&line, "$1 + some").into_owned());
        } else {
            lines.push(sorted_attachments(&sorted_phi(line)));
        }
    }
    unordered.sort();
    lines.append(&mut unordered);
    // Each node and group of attributes follows the text, in the order of first use.
    let (mut text, mut numbers, mut next) = (String::new(), HashMap::new(), 0);
    while let Some(line) = lines.get(next).cloned() {
        text += &NUMBER.replace_all(&line, |found: &Captures<'_>| {
            let fresh = numbers.len();
            let number = numbers.entry(found[0].to_owned()).or_insert_with(|| {
                lines.extend(numbered.get(&found[0]).map(|body| format!("{fresh} = {body}")));
                fresh
            });
            format!("!{number}")
        });
        (text, next) = (text + "\n", next + 1);
    }
    text
}

fn sorted_attachments(line: &str) -> String {
    let mut all: Vec<_> = ATTACHMENT.find_iter(line).map(|one| one.as_str()).collect();
    all.sort_unstable();
    ATTACHMENT.replace_all(line, "").into_owned() + &all.concat()
}

fn sorted_phi(line: &str) -> String {
    let parts = line.split_once(" [ ").filter(|_| line.contains(" = phi "));
    let Some((head, (inputs, tail))) =
        parts.and_then(|(head, rest)| Some((head, rest.rsplit_once(" ]")?)))
    else {
        return line.to_owned();
    };
    let mut inputs: Vec<_> = inputs.split(" ], [ ").collect();
    inputs.sort_unstable();
    format!("{head} {inputs:?}{tail}")
}

#[track_caller]
pub(super) fn assert_same(actual: &str, expected: &str, what: &str) {
    for (actual, expected) in
        actual.lines().chain(["the end"]).zip(expected.lines().chain(["the end"]))
    {
        assert_eq!(actual, expected, "{what} differs from MLIR's export");
    }
}
