//! Programs on which a check is easily lost, or fails an access that is right.

use ptr_tests::{CLANG, LLC, LLI, OPT, Trial, opt, read, trial};

const SKIP: &str = "--target x86_64-unknown-linux-gnu --emit llvm-ir --check-bounds='policy=skip";

pub(super) fn trials() -> Vec<Trial> {
    let mlir = |name: &'static str| {
        trial(format!("bounds/{name}"), &[OPT, LLI], move || {
            let text = read(format!("bounds/programs/{name}.mlir"));
            succeeds(&opt(&format!("{SKIP} unknown=error'"), text));
        })
    };
    let clang = |name: &'static str| {
        trial(format!("bounds/{name}"), &[CLANG, OPT, LLI], move || {
            let path = format!("{}/bounds/programs/{name}", env!("CARGO_MANIFEST_DIR"));
            let flags = "-Xclang -disable-O0-optnone -fno-exceptions -S -emit-llvm -o -";
            let ir = CLANG.text(&format!("{flags} {path:?}"), "");
            let checked =
                opt(&format!("--input-format llvm-ir --mem2reg {SKIP} unknown=ignore'"), ir);
            // The linker's part: it defines what the program only declares.
            let defined = checked
                .replace(
                    "external global %struct.Table",
                    "global [4 x i32] [i32 1, i32 2, i32 3, i32 4]",
                )
                .replace("external global i32", "global [4 x i32] [i32 5, i32 6, i32 7, i32 8]");
            succeeds(&defined);
        })
    };
    vec![
        mlir("exit-test"),
        mlir("huge-allocation"),
        clang("overflow.c"),
        clang("beyond.cpp"),
        trial("bounds/assumptions", &[OPT], assumptions),
        trial("bounds/a float as an index", &[LLC], float_index),
    ]
}

/// Each function can still trap once LLVM has drawn its conclusions.
fn assumptions() {
    let flags =
        "--input-format llvm-ir --target x86_64-unknown-linux-gnu --emit llvm-ir --check-bounds";
    let optimized = OPT.text("-O2 -S", opt(flags, read("bounds/programs/assumptions.ll")));
    let bodies: Vec<_> = optimized.split("\ndefine ").skip(1).collect();
    assert_eq!(bodies.len(), 10);
    for body in bodies {
        // Those two need no check, but the guard that proves it.
        let is_guarded = body.contains("@half(") || body.contains("@endless(");
        assert!(
            body.contains(if is_guarded { "cmp " } else { "call void @llvm.trap()" }),
            "{body}"
        );
    }
}

/// The proof rests on the index having 8 bits, so the code must mask it. Without that it has no bound.
fn float_index() {
    let (flags, text) = ("--target nvptx64-nvidia-cuda", read("bounds/programs/histogram.mlir"));
    let ptx =
        LLC.text("-mcpu=sm_80", opt(&format!("{flags} --check-bounds --emit llvm-ir"), &text));
    assert!(ptx.lines().any(|line| line.contains("and.b") && line.ends_with(" 255;")), "{ptx}");
    let has_extent =
        |pass| opt(&format!("{flags} {pass} --emit kernel-info"), &text).contains("\"1024\"");
    assert!(has_extent("--check-bounds") && !has_extent(""));
}

/// `main` gives 0, also once LLVM has drawn its conclusions.
fn succeeds(ir: &str) {
    LLI.bytes("", ir);
    LLI.bytes("", OPT.bytes("-O2", ir));
}
