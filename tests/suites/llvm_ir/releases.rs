//! What other releases of LLVM write reads, and means the same.

use ptr_tests::{CLANG, LLI, OPT, Tool, Trial, file_trials, opt, trial};

use super::{AMDGCN, COPY, HOST, program};

const CLANGS: [Tool; 3] = [Tool(&["clang-14"]), Tool(&["clang-16"]), Tool(&["clang-19"])];
const PROGRAMS: [(&str, &str, &str); 3] = [
    ("control.c", "-std=gnu17", HOST),
    ("../../debug-info/programs/classes.cpp", "-fno-exceptions", HOST),
    ("../../infer/programs/reduce.cl", "-cl-std=CL2.0 -cl-kernel-arg-info", AMDGCN),
];

pub(super) fn trials() -> Vec<Trial> {
    let mut trials = file_trials("llvm-ir/releases", "ll");
    for clang in CLANGS {
        let name = format!("llvm-ir/releases/{}", clang.0[0]);
        trials.push(trial(name, &[clang, CLANG, OPT, LLI], move || programs(clang)));
    }
    trials.push(trial("llvm-ir/releases/a chain of typed pointers", &[], chain));
    trials
}

fn programs(clang: Tool) {
    for (name, language, target) in PROGRAMS {
        let flags = format!("-w -S -emit-llvm -O1 -g {language} {target} {:?} -o -", program(name));
        let output = opt(COPY, clang.text(&flags, ""));
        // Broken debug info is only a warning.
        assert_eq!(String::from_utf8_lossy(&OPT.run("-disable-output", &output).stderr), "");
        assert!(output.contains("DISubprogram"));
        if name == "control.c" {
            assert_eq!(LLI.text("-", output), LLI.text("-", CLANG.text(&flags, "")), "{name}");
        }
    }
}

/// A pointer does not nest its pointee.
fn chain() {
    let types: String =
        (0..5000).map(|at| format!("%t{at} = type {{ %t{}* }}\n", at + 1)).collect();
    let output = opt(COPY, types + "%t5000 = type { %t0* }\n@head = external global %t0\n");
    assert!(output.contains("%t0 = type { ptr }"));
}
