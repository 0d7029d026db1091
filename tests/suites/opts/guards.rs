//! The optimizations take whatever verifies, at any size.

use ptr_tests::{LLVM_AS, Trial, files, opt, read, run, trial};

use super::ALL;

pub(super) fn trials() -> Vec<Trial> {
    vec![
        trial("opts/any LLVM IR", &[LLVM_AS], any_llvm_ir),
        trial("opts/any MLIR", &[], any_mlir),
        trial("opts/many slots", &[], many_slots),
        trial("opts/many cases", &[], many_cases),
    ]
}

fn any_llvm_ir() {
    let mut count = 0;
    for path in ["llvm-ir", "llvm-ir/reading", "faults", "infer", "released/1/llvm"]
        .iter()
        .flat_map(|folder| files(folder, "ll"))
    {
        let (flags, text) = ("--input-format llvm-ir --emit llvm-ir", read(&path));
        if run(flags, &text).status == 0 {
            let outcome = run(&format!("{flags} --verify-each {ALL}"), &text);
            assert_eq!(outcome.status, 0, "{}: {}", path.display(), outcome.messages);
            LLVM_AS.bytes("-o -", outcome.output);
            count += 1;
        }
    }
    assert!(count > 20, "only {count} files were read");
}

fn any_mlir() {
    let targets = [
        "--allow-unregistered-dialect",
        "--target nvptx64-nvidia-cuda --emit llvm-ir",
        "--target spirv-unknown-vulkan1.2-compute --emit spirv",
    ];
    let mut count = 0;
    for path in
        ["syntax", "programs", "kernels", "spirv"].iter().flat_map(|folder| files(folder, "mlir"))
    {
        let text = read(&path);
        for flags in targets.into_iter().filter(|flags| run(flags, &text).status == 0) {
            let outcome = run(&format!("{flags} {ALL}"), &text);
            assert_eq!(
                outcome.status,
                0,
                "{} with `{flags}`: {}",
                path.display(),
                outcome.messages
            );
            count += 1;
        }
    }
    assert!(count > 20, "only {count} files were read");
}

/// Slots in one block cost linear time. Those across blocks are promoted as far as the budget goes.
fn many_slots() {
    let text = |slots: usize, between: &str| {
        let each = |line: &str| {
            (0..slots).map(|at| line.replace('#', &at.to_string())).collect::<String>()
        };
        format!(
            "func.func @f(%x: i32) -> i32 {{\n{}{between}\n{}return %v0 : i32\n}}",
            each("%s# = memref.alloca() : memref<i32>\nmemref.store %x, %s#[] : memref<i32>\n"),
            each("%v# = memref.load %s#[] : memref<i32>\n"),
        )
    };
    assert!(!opt("--mem2reg", text(3000, "")).contains("memref"));
    let padding: String =
        (0..20_000).map(|at| format!("%c{at} = arith.constant 0 : i32\n")).collect();
    let outcome =
        run("--mem2reg", text(250, &format!("cf.br ^long\n^long:\n{padding}cf.br ^next\n^next:")));
    assert_eq!(outcome.status, 0, "{}", outcome.messages);
    let left = String::from_utf8_lossy(&outcome.output).matches("memref.alloca").count();
    assert!(
        outcome.messages.contains(&format!("leaves {left} variables in memory")),
        "{}",
        outcome.messages
    );
}

fn many_cases() {
    let cases: String = (0..5000).map(|case| format!(",\n{case}: ^exit")).collect();
    let text = format!(
        "func.func @f(%x: i32) {{\ncf.switch %x : i32, [default: ^exit{cases}]\n^exit:\nreturn\n}}"
    );
    let outcome = run("--sccp", text);
    assert!(
        outcome.status == 0 && outcome.messages.contains("more than 4096 successors"),
        "{}",
        outcome.messages
    );
}
