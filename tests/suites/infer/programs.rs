//! OpenCL, CUDA and HIP programs, from clang through inference to llc.

#[path = "../../../crates/xtask/src/inference/count.rs"]
pub(crate) mod count;

use std::path::PathBuf;

use count::{PROGRAMS, clang_flags, generic_accesses};
use ptr_tests::*;

use crate::debug_info::dwarf;

const FROM_LLVM: &str = "--input-format llvm-ir --emit llvm-ir";

pub(super) fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for (program, has_helpers) in PROGRAMS {
        trials.push(trial(format!("infer/table {program}"), &[CLANG, OPT], move || {
            matches_the_manual(program, has_helpers)
        }));
        trials.push(trial(
            format!("infer/debug info of {program}"),
            &[CLANG, OPT, LLC, LLVM_DWARFDUMP],
            move || ["-O0", "-O2"].into_iter().for_each(|level| keeps_debug_info(program, level)),
        ));
    }
    trials
}

fn compile(program: &str, flags: &str) -> String {
    let path = PathBuf::from_iter([env!("CARGO_MANIFEST_DIR"), "infer/programs", program]);
    CLANG.text(&format!("{} {flags} '{}'", clang_flags(program), path.display()), "")
}

fn left_by(passes: &str, module: &str) -> usize {
    generic_accesses(&OPT.text(&format!("-S -passes={passes}"), module))
}

fn matches_the_manual(program: &str, has_helpers: bool) {
    let mut row = format!("| `{program}` | {} |", if has_helpers { "yes" } else { "no" });
    for level in ["-O0", "-O2"] {
        let input = compile(program, level);
        let ours = left_by("verify", &opt(&format!("{FROM_LLVM} --infer-address-spaces"), &input));
        let llvm = left_by("infer-address-spaces", &input);
        assert!(ours * if has_helpers { 10 } else { 1 } <= llvm, "{ours} to {llvm} at {level}");
        let all = left_by(&format!("'{}'", count::all_of_llvm(program)), &input);
        row += &format!(" {} | {llvm} | {all} | {ours} |", generic_accesses(&input));
    }
    assert!(read("../docs/inference.md").contains(&row), "the manual has no row\n{row}");
}

/// Debug info hinders no inference, loses no variable, and is valid afterwards.
fn keeps_debug_info(program: &str, level: &str) {
    let passes = format!("{FROM_LLVM} --infer-address-spaces --infer-arg-attrs --canonicalize");
    let [plain, input] = ["", "-g --cuda-noopt-device-debug"]
        .map(|flag| compile(program, &format!("{level} {flag}")));
    let output = opt(&passes, &input);
    assert_eq!(left_by("verify", &output), left_by("verify", &opt(&passes, plain)));
    for variable in input.split("!DILocalVariable(").skip(1) {
        let name = variable.split(',').next().unwrap_or_default();
        assert!(output.contains(&format!("!DILocalVariable({name},")), "{name} is lost");
    }
    // llc makes no object file for NVPTX.
    if !program.ends_with(".cu") {
        assert!(dwarf(&output).contains("DW_TAG_formal_parameter"));
    } else {
        assert!(LLC.text("-mcpu=sm_70", &output).contains(".debug_info"));
    }
}
