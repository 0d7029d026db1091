//! What compilers emit comes back from `.ll` in and out as the same module, also by way of our other texts.

mod names;
mod parts;
mod releases;
mod versions;

use std::path::{Path, PathBuf};

use ptr_tests::{CLANG, LLC, LLI, OPT, Tool, Trial, file_trials, opt, read, refusal, run, trial};

const RUSTC: Tool = Tool(&["rustc"]);
const COPY: &str = "--input-format llvm-ir --emit llvm-ir --no-arg-metadata --no-workarounds";

const HOST: &str = "-target x86_64-unknown-linux-gnu";
const NVPTX: &str = "-target nvptx64-nvidia-cuda -nogpulib";
const AMDGCN: &str = "-target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib";
const SPIRV: &str = "-target spirv64";
const EVERY: &[&str] = &[HOST, NVPTX, AMDGCN, SPIRV];
const CUDA: &str =
    "-x cuda --cuda-device-only --offload-arch=sm_70 --cuda-feature=+ptx70 -nogpulib -nogpuinc";
const HIP: &str = "-x hip --cuda-device-only --offload-arch=gfx90a -nogpulib -nogpuinc";

/// Each program of `llvm-ir/programs`, with its language's flags and its targets.
const PROGRAMS: &[(&str, &str, &[&str])] = &[
    ("numbers.c", "-std=gnu23", &[HOST]),
    ("control.c", "-std=gnu17", &[HOST]),
    ("symbols.c", "", &[HOST]),
    ("portable.c", "", EVERY),
    ("classes.cpp", "-std=c++20 -fno-exceptions -fno-rtti -fno-threadsafe-statics", &[HOST]),
    ("../../infer/programs/reduce.cl", "-cl-std=CL2.0 -cl-kernel-arg-info", EVERY),
    ("images.cl", "-cl-std=CL2.0 -cl-kernel-arg-info", EVERY),
    ("device.cu", "", &[CUDA, HIP]),
];

pub(crate) fn trials() -> Vec<Trial> {
    let mut trials = file_trials("llvm-ir/reading", "ll");
    trials.extend(names::trials());
    trials.extend(versions::trials());
    trials.extend(parts::trials());
    trials.extend(releases::trials());
    for &(name, language, targets) in PROGRAMS {
        for (target, level) in targets
            .iter()
            .flat_map(|target| ["-O0", "-O2", "-O0 -g", "-O2 -g"].map(|level| (target, level)))
        {
            let machine = target.split([' ', '-']).nth(2).unwrap();
            trials.push(trial(
                format!("llvm-ir/{} {machine} {level}", name.rsplit('/').next().unwrap()),
                &[CLANG, OPT, LLC, LLI],
                move || {
                    let flags = format!(
                        "-w -S -emit-llvm {language} {target} {level} {:?} -o -",
                        program(name)
                    );
                    check_program(&CLANG.text(&flags, ""), "");
                },
            ));
        }
    }
    for level in ["-Copt-level=0", "-Copt-level=2", "-Copt-level=0 -g", "-Copt-level=2 -g"] {
        trials.push(trial(
            format!("llvm-ir/collections.rs {level}"),
            &[RUSTC, OPT, LLC, LLI],
            move || {
                let flags = format!(
                    "--edition 2024 --crate-type lib -Cpanic=abort {level} --emit llvm-ir=- {:?}",
                    program("collections.rs")
                );
                check_program(&RUSTC.text(&flags, ""), &format!("-load {:?}", rust_library()));
            },
        ));
    }
    trials.push(trial("llvm-ir/everything.ll", &[OPT], || {
        drop(copied(&read("llvm-ir/everything.ll")))
    }));
    trials.push(trial("llvm-ir/older.ll", &[OPT], || drop(copied(&read("llvm-ir/older.ll")))));
    trials.push(trial("llvm-ir/line ends", &[], line_ends));
    trials.push(trial("llvm-ir/every prefix", &[], every_prefix));
    trials.push(trial("llvm-ir/limits", &[], limits));
    trials.push(trial("llvm-ir/intrinsics", &[OPT], intrinsics));
    trials
}

/// The verifier accepts a call of an intrinsic exactly if LLVM's does.
fn intrinsics() {
    let names = "sqrt.f32 fma.f32 powi.f32.i32 abs.i32 sadd.with.overflow.i32 trap assume \
                 memcpy.p0.p0.i64 masked.load.v4f32.p0 vector.reduce.add.v4i32 \
                 nvvm.read.ptx.sreg.tid.x";
    // Each argument is a parameter of the caller, unless it is given.
    let signatures = [
        ("void", ""),
        ("i32", ""),
        ("void", "i1"),
        ("float", "float"),
        ("float", "double"),
        ("float", "float,i32"),
        ("float", "float,float,float"),
        ("i32", "i32,i1"),
        ("i32", "i32,i1 true"),
        ("{ i32, i1 }", "i32,i32"),
        ("i32", "<4 x i32>"),
        ("void", "ptr,ptr,i64,i1 false"),
        ("<4 x float>", "ptr,<4 x i1>,<4 x float>"),
    ];
    for name in names.split(' ') {
        let mut accepted = 0;
        for (result, arguments) in signatures {
            let (mut types, mut parameters, mut values) = (Vec::new(), Vec::new(), Vec::new());
            for (at, argument) in arguments.split_terminator(',').enumerate() {
                let ty = argument.trim_end_matches(" true").trim_end_matches(" false");
                types.push(ty);
                parameters.push(format!("{ty} %p{at}"));
                values.push(if ty == argument { format!("{ty} %p{at}") } else { argument.into() });
            }
            let module = format!(
                "declare {result} @llvm.{name}({})\n\
                 define void @f({}) {{\n call {result} @llvm.{name}({})\n ret void\n}}\n",
                types.join(", "),
                parameters.join(", "),
                values.join(", ")
            );
            let is_valid = OPT.run("-disable-output", &module).status.success();
            assert_eq!(run("--input-format llvm-ir", &module).status == 0, is_valid, "{module}");
            accepted += usize::from(is_valid);
        }
        assert!(accepted > 0, "no signature suits {name}");
    }
}

fn program(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("llvm-ir/programs").join(name)
}

/// The shared library that has `core`.
fn rust_library() -> PathBuf {
    let folder = RUSTC.text("--print target-libdir", "");
    let paths = Path::new(folder.trim()).read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths
        .into_iter()
        .find(|path| path.extension().is_some_and(|own| own == std::env::consts::DLL_EXTENSION))
        .unwrap()
}

fn check_program(input: &str, lli_flags: &str) {
    let output = copied(input);
    if input.contains(" i32 @main(") {
        let run = |module: &str| LLI.text(&format!("{lli_flags} -"), module);
        let printed = run(input);
        assert!(printed.ends_with('\n'));
        assert_eq!(run(&output), printed);
    }
    let compiled = LLC.run("-O0", &output);
    assert!(compiled.status.success(), "{}", String::from_utf8_lossy(&compiled.stderr));
}

/// Our copy of a module, which must be the same by each way.
fn copied(input: &str) -> String {
    let output = opt(COPY, input);
    assert_same(&normalized(input), &normalized(&output));
    for (format, flags) in [
        ("mlir", "--mlir-print-debuginfo"),
        ("mlir", "--mlir-print-debuginfo --mlir-print-op-generic"),
        ("pliron", ""),
    ] {
        let text = opt(&format!("--input-format llvm-ir --emit {format} {flags}"), input);
        let back = opt(&COPY.replacen("llvm-ir", format, 1), text);
        if back != output {
            assert_same(&normalized(&output), &normalized(&back));
        }
    }
    output
}

fn assert_same(expected: &[String], actual: &[String]) {
    expected.iter().zip(actual).for_each(|(expected, actual)| assert_eq!(expected, actual));
    assert_eq!(expected.len(), actual.len());
}

/// The lines that LLVM prints for a module, without local names and with the inputs of phis sorted.
pub(crate) fn normalized(module: &str) -> Vec<String> {
    let bitcode = OPT.run("-o -", module);
    // Broken debug info is only a warning.
    assert_eq!(String::from_utf8_lossy(&bitcode.stderr), "");
    let line = |line: &str| {
        let line = line.split("; preds = ").next().unwrap().trim_end();
        let Some(((before, _), (_, after))) =
            line.split_once(" [ ").zip(line.rsplit_once(" ]")).filter(|_| line.contains(" = phi "))
        else {
            return line.to_owned();
        };
        let mut inputs: Vec<_> =
            line[before.len() + 3..line.len() - after.len() - 2].split(" ], [ ").collect();
        inputs.sort_unstable();
        format!("{before} {inputs:?}{after}")
    };
    OPT.text("-S -discard-value-names", bitcode.stdout).lines().map(line).collect()
}

fn line_ends() {
    let clean = read("llvm-ir/everything.ll");
    let other = format!("\u{feff}; größe\n{}", clean.trim_end())
        .replace('\n', "\r\n")
        .replace("\n  ", "\n\t");
    assert_eq!(opt(COPY, other), opt(COPY, &clean));
    assert_eq!(opt(COPY, format!("; a\n{clean}").replace('\n', "\r")), opt(COPY, clean));
}

/// A text that ends early is accepted or gets a located error.
fn every_prefix() {
    let text = read("llvm-ir/everything.ll");
    for length in (0..text.len()).step_by(23) {
        let outcome = run(COPY, &text[..length]);
        assert!(
            outcome.status == 0 || outcome.status == 1 && outcome.messages.contains("<stdin>:"),
            "{}",
            outcome.messages
        );
    }
}

fn limits() {
    let nested = |open: &str, inside: &str, close: &str| {
        format!("{}{inside}{}", open.repeat(100_000), close.repeat(100_000))
    };
    let chain = |count: usize, body: fn(usize) -> String| -> String {
        (0..count)
            .map(|at| format!("%t{at} = type {}\n", body(at + 1)))
            .chain([format!("%t{count} = type i8")])
            .collect()
    };
    let cases = [
        (format!("@g = external global {}", nested("[1 x ", "i8", "]")), "nesting is deeper"),
        (format!("declare void @f(i8{})", "()".repeat(100_000)), "cannot take or return"),
        (
            format!("@g = global ptr {}", nested("getelementptr (i8, ptr ", "@g", ", i64 1)")),
            "nesting is deeper",
        ),
        (chain(10_000, |next| format!("{{ %t{next} }}")), "nesting is deeper"),
        (chain(10_000, |next| format!("%t{next}")), "nesting is deeper"),
        (chain(60, |next| format!("{{ %t{next}, %t{next} }}")), "more parts than the limit"),
    ];
    for (text, message) in cases {
        assert!(refusal(COPY, text).contains(message), "{message}");
    }
    assert!(refusal(COPY, b"BC\xC0\xDE\x35\x14").contains("LLVM bitcode is not supported"));
}
