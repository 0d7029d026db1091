//! A module that is compiled in parts, on any number of threads, gives what it gives whole.

use ptr_tests::{Trial, files, name_of, read, refusal, run, trial};

pub(crate) fn trials() -> Vec<Trial> {
    let mut trials = vec![
        trial("parts: a large module is split", &[], splits_a_large_module),
        trial("parts: symbols are checked across parts", &[], checks_symbols_across_parts),
        trial("parts: a general warning is given once", &[], warns_once),
        trial("parts: each function reports its syntax error", &[], reports_each_syntax_error),
    ];
    for path in
        [files("programs", "mlir"), files("syntax", "mlir"), files("c-callers", "mlir")].concat()
    {
        trials.push(trial(format!("parts: {}", name_of(&path)), &[], move || {
            for flags in ["", "--mlir-print-op-generic --mlir-print-debuginfo", "--emit llvm-ir"] {
                agrees(&format!("--allow-unregistered-dialect {flags}"), &read(&path));
            }
        }));
    }
    trials
}

/// Gives the messages.
fn agrees(flags: &str, text: &str) -> String {
    let outcome = |schedule: &str| {
        let outcome = run(&format!("{flags} {schedule}"), text);
        (outcome.status, String::from_utf8(outcome.output).unwrap(), outcome.messages)
    };
    let whole = outcome("--part-size 1000000000");
    for schedule in ["--part-size 1", "--part-size 300 --mlir-disable-threading"] {
        assert_eq!(outcome(schedule), whole, "`{flags} {schedule}`");
    }
    whole.2
}

/// Functions that call each other in a ring, with braces and references where they mean nothing.
fn ring(count: usize, attributes: &str) -> String {
    let function = |number: usize| {
        let (next, space) = ((number + 1) % count, number % 5);
        format!(
            "llvm.func @\"f{number} !7\"(%p: !llvm.ptr<{space}>) attributes {{passthrough = [\"}} !1 @\"] {attributes}}} {{ // }} \"
               %q = llvm.mlir.zero : !llvm.ptr<{}>
               llvm.call @\"f{next} !7\"(%q) : (!llvm.ptr<{0}>) -> ()
               llvm.return
             }}\n",
            next % 5
        )
    };
    (0..count).map(function).collect()
}

fn splits_a_large_module() {
    let text = ring(100, "");
    for format in ["mlir", "llvm-ir"] {
        assert_eq!(agrees(&format!("--emit {format}"), &text), "");
        let timing = run(&format!("--emit {format} --part-size 300 --mlir-timing"), &text).messages;
        assert!(timing.contains("outline"), "{timing}");
    }
}

fn checks_symbols_across_parts() {
    let wrong_call = "llvm.func @last() { llvm.call @\"f0 !7\"() : () -> () llvm.return }";
    assert!(agrees("", &(ring(20, "") + wrong_call)).contains("does not match"));
    assert!(agrees("", &(ring(20, "") + "llvm.func @\"f0 !7\"()")).contains("defined twice"));
    let wrapped = "func.func @f() attributes {llvm.emit_c_interface} { return }\nfunc.func @_mlir_ciface_f() { return }";
    assert!(agrees("--emit llvm-ir", wrapped).contains("defined twice"));
}

fn warns_once() {
    assert_eq!(agrees("--emit llvm-ir", &ring(50, ", note")).matches("warning").count(), 1);
}

fn reports_each_syntax_error() {
    let text =
        "func.func @a() { nonsense }\nfunc.func @b() { return }\nfunc.func @c() { return %x : i1 }";
    let messages = refusal("", text);
    assert!(messages.contains(":1:18: error") && messages.contains(":3:25: error"), "{messages}");
}
