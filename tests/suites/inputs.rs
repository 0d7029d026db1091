//! Files as people save them, and names as people choose them.

use ptr_tests::{OPT, Trial, opt, read, refusal, trial};

type Change = (&'static str, fn(&str) -> String);

const SAVED: [Change; 7] = [
    ("CRLF", |text| text.replace('\n', "\r\n")),
    ("CR", |text| text.replace('\n', "\r")),
    ("a BOM", |text| format!("\u{feff}{text}")),
    ("tabs", |text| text.replace("  ", "\t")),
    ("trailing blanks", |text| text.replace('\n', " \t\n\n")),
    ("comments", |text| text.replace('\n', " // größe → 大小\n") + "// the end"),
    ("no last newline", |text| text.trim_end().to_owned()),
];

/// A symbol as MLIR spells it, and as LLVM prints it.
const NAMES: [(&str, &str); 9] = [
    ("a.b", "a.b"),
    ("a_b", "a_b"),
    ("esc_a", "esc_a"),
    ("a$b", "\"a$b\""),
    ("\"x y\"", "\"x y\""),
    ("\"a-b\"", "a-b"),
    ("\"42\"", "\"42\""),
    ("\"größe\"", "\"gr\\C3\\B6\\C3\\9Fe\""),
    ("\"q\\22\\5C\\0A;\"", "\"q\\22\\\\\\0A;\""),
];

pub(crate) fn trials() -> Vec<Trial> {
    vec![
        trial("inputs/as saved", &[], as_saved),
        trial("inputs/not text", &[], || {
            assert!(
                refusal("", b"// ok\n// \xff\n")
                    .starts_with("<stdin>:2:4: error: the input is not UTF-8")
            );
        }),
        trial("inputs/symbol names", &[OPT], symbol_names),
    ]
}

fn as_saved() {
    let (text, arguments) =
        (read("../docs/examples/reduce.mlir"), "--target spirv64 --emit llvm-ir");
    let expected = opt(arguments, &text);
    for (name, change) in SAVED {
        assert_eq!(opt(arguments, change(&text)), expected, "with {name}");
    }
    let errors = read("errors/memref.mlir").replace('\n', "\r\n");
    opt("--split-input-file --verify-diagnostics", format!("\u{feff}{errors}"));
}

fn symbol_names() {
    let function =
        |(name, _)| format!("func.func @{name}() {{ call @{name}() : () -> ()  return }}\n");
    let global = |(name, _)| format!("memref.global @{name} : memref<i8> = dense<1>\n");
    for (text, uses) in [(NAMES.map(function).concat(), 2), (NAMES.map(global).concat(), 1)] {
        for format in ["mlir", "pliron"] {
            let saved = opt(&format!("--emit {format}"), &text);
            let ir = OPT.text("-S", opt(&format!("--input-format {format} --emit llvm-ir"), saved));
            for (_, name) in NAMES {
                let count = |end| ir.matches(&format!("@{name}{end}")).count();
                assert_eq!(count("(") + count(" ="), uses, "{name} in\n{ir}");
            }
        }
    }
}
