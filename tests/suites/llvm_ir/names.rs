//! From `.ll` to `.ll`, only the lines that a pass changed differ.

use ptr_tests::{CLANG, OPT, Trial, opt, trial};

use super::{AMDGCN, COPY, CUDA, HOST, program};

const PROGRAMS: [(&str, &str, &str); 4] = [
    ("numbers.c", "-std=gnu23", HOST),
    ("classes.cpp", "-std=c++20 -fno-exceptions -fno-rtti -fno-threadsafe-statics", HOST),
    ("../../infer/programs/reduce.cl", "-cl-std=CL2.0", AMDGCN),
    ("device.cu", "", CUDA),
];
const PASSES: &str =
    "--mem2reg --infer-address-spaces --infer-arg-attrs --simplify-cfg --cse --dce";

pub(super) fn trials() -> Vec<Trial> {
    let each = PROGRAMS.map(|(name, language, target)| {
        let short = name.rsplit('/').next().unwrap();
        trial(format!("llvm-ir/names of {short}"), &[CLANG, OPT], move || {
            for level in ["-O0 -fno-discard-value-names", "-O2 -g"] {
                let flags = format!("-w -S -emit-llvm {language} {target} {level} -o -");
                let input = CLANG.text(&format!("{flags} {:?}", program(name)), "");
                let output = opt(&format!("{COPY} --space-names=number"), &input);
                input.lines().zip(output.lines()).for_each(|(old, new)| assert_eq!(old, new));
                assert_eq!(input.len(), output.len());
                OPT.text("-disable-output", opt(&format!("{COPY} {PASSES}"), &input));
            }
        })
    });
    each.into()
}
