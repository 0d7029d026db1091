//! What we print, we and mlir-opt read, and the reverse.

use ptr_tests::{MLIR_OPT, Trial, files, name_of, opt, read, trial};

const FLAGS: &str = "--allow-unregistered-dialect";
const FORMS: [&str; 3] = ["", "--mlir-print-op-generic", "--mlir-print-debuginfo"];

pub(crate) fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for path in files("syntax", "mlir") {
        let (name, text) = (name_of(&path), read(&path));
        let copy = text.clone();
        trials.push(trial(format!("{name} read back"), &[], move || reads_back(&copy)));
        trials.push(trial(format!("{name} with mlir-opt"), &[MLIR_OPT], move || {
            agrees_with_mlir(&text)
        }));
    }
    trials
}

fn reads_back(text: &str) {
    let printed = opt(FLAGS, text);
    for form in FORMS {
        assert_eq!(opt(FLAGS, opt(&format!("{FLAGS} {form}"), text)), printed, "through `{form}`");
    }
    let native = opt(&format!("{FLAGS} --emit pliron"), text);
    assert_eq!(
        opt(&format!("{FLAGS} --input-format pliron"), native),
        printed,
        "through pliron's text"
    );
}

/// mlir-opt sees the same module whether or not the text went through us, in any form.
fn agrees_with_mlir(text: &str) {
    let meaning = |text: &str| MLIR_OPT.text(FLAGS, text);
    let expected = meaning(text);
    for form in FORMS {
        let flags = format!("{FLAGS} {form}");
        assert_eq!(meaning(&opt(&flags, text)), expected, "we write `{form}`");
        assert_eq!(meaning(&opt(FLAGS, MLIR_OPT.text(&flags, text))), expected, "we read `{form}`");
    }
}
