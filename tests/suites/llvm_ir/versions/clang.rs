//! What a clang wrote goes back into its own LLVM, and what the latest wrote goes into each.

use std::collections::BTreeSet;

use ptr_tests::{CLANG, LLI, PTXAS, Tool, Trial, opt, trial};

use super::tools::{LATEST, Llvm, OLDER, TYPED, assemble, libnvvm, nvvm_releases, nvvm_trial};
use crate::infer::programs::count::generic_accesses;

const HOST: &str = "-target x86_64-unknown-linux-gnu";
const CPP: &str =
    "-target x86_64-unknown-linux-gnu -std=c++20 -fno-exceptions -fno-rtti -fno-threadsafe-statics";
const OPENCL: &str =
    "-cl-std=CL2.0 -cl-kernel-arg-info -nogpulib -target amdgcn-amd-amdhsa -mcpu=gfx90a";
const CUDA: &str = "--cuda-device-only -nocudainc -nocudalib --cuda-gpu-arch=sm_80 -Xclang -target-feature -Xclang +ptx70";

/// Programs that print what they compute.
const RUNNING: [(&str, &str); 2] =
    [("llvm-ir/programs/control.c", HOST), ("llvm-ir/programs/classes.cpp", CPP)];
const OTHERS: [(&str, &str); 4] = [
    ("debug-info/programs/lists.c", HOST),
    ("debug-info/programs/classes.cpp", CPP),
    ("infer/programs/reduce.cl", OPENCL),
    ("infer/programs/scan.cu", CUDA),
];
const CUDA_PROGRAMS: [&str; 4] = ["scan.cu", "spans.cu", "saxpy.cu", "lists.cu"];

pub(super) fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for llvm in OLDER {
        let tools = ["clang", "opt", "llc"].map(|name| llvm.tool(name));
        trials.push(trial(
            format!("versions/clang {} comes back", llvm.number),
            &tools,
            move || {
                for (program, flags) in RUNNING.into_iter().chain(OTHERS) {
                    ["-O0", "-O2"]
                        .into_iter()
                        .for_each(|level| comes_back(llvm, program, flags, level));
                }
            },
        ));
    }
    for llvm in OLDER.into_iter().chain([TYPED]) {
        let tools = [CLANG, LLI, llvm.tool("opt"), llvm.tool("lli")];
        trials.push(trial(format!("versions/clang 22 for {}", llvm.flag), &tools, move || {
            from_latest(llvm)
        }));
    }
    for llvm in OLDER {
        let tools = [CLANG, PTXAS, llvm.tool("llc")];
        trials.push(trial(
            format!("versions/CUDA through llc {}", llvm.number),
            &tools,
            move || {
                for program in CUDA_PROGRAMS {
                    let ir = llvm.write(
                        "",
                        compile(CLANG, &format!("infer/programs/{program}"), CUDA, "-O2"),
                    );
                    assemble(&tools[2].text("-mcpu=sm_80 -mattr=+ptx70", ir), program);
                }
            },
        ));
    }
    for program in CUDA_PROGRAMS {
        trials.push(nvvm_trial(
            format!("versions/{program} through inference and libNVVM"),
            move || {
                ["-O0", "-O1", "-O2 -g"].into_iter().for_each(|level| inferred(program, level));
            },
        ));
    }
    trials
}

fn compile(clang: Tool, program: &str, flags: &str, level: &str) -> String {
    let path = format!("{}/{program}", env!("CARGO_MANIFEST_DIR"));
    clang.text(&format!("-w -S -emit-llvm {flags} {level} {path:?} -o -"), "")
}

/// llc makes the same of both, debug info and the kernels' argument metadata included.
fn comes_back(llvm: Llvm, program: &str, flags: &str, level: &str) {
    let input = compile(llvm.tool("clang"), program, flags, &format!("{level} -g"));
    let output = llvm.write("", &input);
    llvm.verify(&output);
    let [before, after] = [&input, &output].map(|ir| {
        let code =
            llvm.tool("llc").text(if flags == CUDA { "-mcpu=sm_80 -mattr=+ptx70" } else { "" }, ir);
        // Comments have the names of blocks, and labels their order of creation.
        code.lines()
            .filter_map(|line| line.split(['#', ';']).next())
            .map(str::trim_end)
            .filter(|line| !line.is_empty())
            .collect::<Vec<_>>()
            .join("\n")
    });
    // An older llc leaves out the system's scope, which the IR states.
    let before = before.replace("atom.add.u32", "atom.sys.add.s32");
    let difference = before.lines().zip(after.lines()).find(|(a, b)| a != b);
    assert!(before == after, "{program} {level}: {difference:?}");
}

fn from_latest(llvm: Llvm) {
    let variables = |ir: &str| -> BTreeSet<String> {
        ir.split("!DILocalVariable(name: ")
            .skip(1)
            .filter_map(|it| Some(it.split(',').next()?.into()))
            .collect()
    };
    for (program, flags) in RUNNING.into_iter().chain(OTHERS) {
        if llvm.flag == TYPED.flag && [OPENCL, CUDA].contains(&flags) {
            continue;
        }
        // Before 17, llc loses what a `preserve_most` function returns.
        let input = compile(CLANG, program, flags, "-O2 -g -Dpreserve_most=cold");
        // Typed pointers have no `callbr`.
        if llvm.flag == TYPED.flag && input.contains("callbr") {
            continue;
        }
        let output = llvm.write("", &input);
        let printed = llvm.verify(&output);
        assert!(printed.contains("!DILocation("), "{program}");
        assert!(llvm.flag == TYPED.flag || variables(&printed) == variables(&input), "{program}");
        if RUNNING.contains(&(program, flags)) {
            assert_eq!(llvm.run(&output), LLI.text("", &input), "{program}");
        }
    }
}

/// libNVVM leaves no more generic accesses than inference did.
fn inferred(program: &str, level: &str) {
    let input = compile(CLANG, &format!("infer/programs/{program}"), CUDA, level);
    let flags = "--input-format llvm-ir --emit llvm-ir --infer-address-spaces";
    let ir = opt(&format!("{flags} --llvm-version nvvm7"), &input);
    let left = generic_accesses(&LATEST.verify(&opt(flags, &input)));
    for (release, arch) in nvvm_releases().iter().flat_map(|it| [(it, 80), (it, 90)]) {
        let ptx = libnvvm(release, &format!("-arch=compute_{arch}"), &ir);
        assemble(&ptx, program);
        assert_eq!(ptx.contains(".loc\t"), level.contains("-g"), "{ptx}");
        // The helpers that the kernels no longer call keep their generic accesses.
        let generic = reached_from_kernels(&ptx).flat_map(generic_in_ptx);
        assert!(left > 0 || generic.count() == 0, "{program} {level}:\n{ptx}");
    }
}

/// The generic accesses of a function, but for the loads by which libNVVM copies a `byval` argument.
fn generic_in_ptx(function: &str) -> impl Iterator<Item = &str> {
    let is_passed = move |register: &str| {
        let last = format!(" {};", register.trim_end_matches(','));
        function.lines().any(|line| line.contains("st.param") && line.ends_with(&last))
    };
    function.lines().filter(move |line| {
        let mut words = line.split_whitespace().skip_while(|word| word.starts_with('@'));
        let mut parts = words.next().unwrap_or_default().split('.');
        parts.next().is_some_and(|it| ["ld", "st", "atom", "red"].contains(&it))
            && !parts.any(|it| ["global", "shared", "local", "const", "param"].contains(&it))
            && !words.next().is_some_and(is_passed)
    })
}

/// The text of each kernel, and of each function that one calls.
fn reached_from_kernels(ptx: &str) -> impl Iterator<Item = &str> {
    let functions: Vec<_> =
        ptx.split("\n}\n").map(|it| it.rsplit_once("\n{\n").unwrap_or_default()).collect();
    let is_kernel = |head: &str| head.rfind(".entry") > head.rfind(".func");
    let mut reached: Vec<_> =
        functions.iter().filter(|it| is_kernel(it.0)).map(|it| it.1).collect();
    let mut next = 0;
    while let Some(&caller) = reached.get(next) {
        next += 1;
        for (head, body) in &functions {
            let name = head
                .rsplit(".func")
                .next()
                .and_then(|it| it.split_whitespace().find(|it| it.starts_with("_Z")));
            let name = name.and_then(|it| it.split('(').next());
            if name.is_some_and(|name| caller.contains(&format!("{name},")))
                && !reached.contains(body)
            {
                reached.push(body);
            }
        }
    }
    reached.into_iter()
}
