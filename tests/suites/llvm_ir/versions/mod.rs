//! `--llvm-version`: each consumer's own tools take what is written for it, and it means the same.

mod clang;
mod formulas;
mod intrinsics;
mod kernels;
mod tools;

use ptr_tests::{Trial, file_trials, files, name_of, opt, read, run, trial};
use tools::{Llvm, OLDER, TYPED};

pub(crate) fn trials() -> Vec<Trial> {
    let mut trials = file_trials("versions", "ll");
    trials.extend(kernels::trials());
    trials.extend(formulas::trials());
    trials.extend(intrinsics::trials());
    trials.extend(clang::trials());
    for llvm in OLDER.into_iter().chain([TYPED]) {
        let name = format!("versions/programs under lli {}", llvm.number);
        trials.push(trial(name, &[llvm.tool("lli")], move || programs(llvm)));
        let name = format!("versions/spellings for {}", llvm.flag);
        trials.push(trial(name, &[llvm.tool("opt")], move || {
            llvm.verify(&llvm.write("", read("versions/spellings.ll")));
        }));
    }
    trials.push(trial("versions/parts", &[], parts));
    trials.push(trial("versions/command line", &[], || {
        let outcome = run("--llvm-version 14 --emit llvm-ir", "");
        assert!(outcome.status == 2 && outcome.messages.contains("21, 22, nvvm, nvvm7"));
        let kernel = read("../docs/examples/reduce.mlir");
        let flags = "--target nvptx64-nvidia-cuda --emit llvm-ir";
        assert_eq!(opt(&format!("{flags} --llvm-version 22"), &kernel), opt(flags, &kernel));
    }));
    trials
}

fn programs(llvm: Llvm) {
    for path in files("programs", "mlir") {
        let flags = format!("--emit llvm-ir --llvm-version {}", llvm.flag);
        let output = llvm.run(&opt(&flags, read(&path)));
        assert_eq!(output, read(path.with_extension("stdout")), "{}", name_of(&path));
    }
}

/// An intrinsic is declared in one part and called in the others.
fn parts() {
    let mut module = "llvm.func @llvm.sqrt.f32(f32) -> f32\n".to_owned();
    for number in 0..8 {
        module += &format!(
            "llvm.func @f{number}(%x: f32) -> f32 {{
               %r = llvm.call @llvm.sqrt.f32(%x) : (f32) -> f32
               llvm.return %r : f32
             }}\n"
        );
    }
    for version in ["16", "nvvm7"] {
        let ir = opt(&format!("--emit llvm-ir --llvm-version {version} --part-size 64"), &module);
        assert_eq!(ir.matches("declare float @llvm.sqrt.f32").count(), 1, "{ir}");
    }
    let unknown = module.replace("sqrt", "unheard.of");
    assert_eq!(run("--emit llvm-ir --part-size 64", unknown).status, 1);
}
