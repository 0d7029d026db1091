//! Random programs give the same results before and after each pass.

use std::ops::Range;

use ptr_tests::{LLI, Trial, opt, trial};

use super::generate;
use super::machine::Machine;

const AMDGPU: Machine = Machine {
    name: "amdgcn",
    flags: "--target amdgcn-amd-amdhsa",
    has_short_pointers: true,
    null_is_ones: true,
    has_generic_stack: false,
};
const NVPTX: Machine = Machine {
    name: "nvptx64",
    flags: "--target nvptx64-nvidia-cuda",
    has_short_pointers: false,
    null_is_ones: false,
    has_generic_stack: true,
};

const NVPTX_SHORT: Machine = Machine {
    name: "nvptx64 with short pointers",
    flags: "--target nvptx64-nvidia-cuda --nvptx-short-ptr",
    has_short_pointers: true,
    ..NVPTX
};

const PIPELINES: [&str; 5] = [
    "--infer-address-spaces",
    "--convert-to-llvm --infer-address-spaces",
    "--canonicalize",
    "--infer-arg-attrs",
    "--infer-address-spaces --canonicalize --convert-to-llvm --infer-address-spaces --infer-arg-attrs --canonicalize",
];

/// lli runs the output, so it needs no work-around for a GPU's llc.
const OUTPUT: &str = "--emit llvm-ir --no-workarounds --no-arg-metadata --space-names=number";

/// The programs of one module.
const BATCH: u64 = 12;

pub(super) fn trials() -> Vec<Trial> {
    // `PTR_RANDOM_BATCHES=100` makes a longer search of it.
    let batches =
        std::env::var("PTR_RANDOM_BATCHES").map_or(3, |count| count.parse().expect("a number"));
    let batch = |batch: u64| {
        let (machine, seeds) =
            ([AMDGPU, NVPTX, NVPTX_SHORT][batch as usize % 3], batch * BATCH..(batch + 1) * BATCH);
        trial(format!("infer/random {seeds:?} on {}", machine.name), &[LLI], move || {
            agree(machine, seeds)
        })
    };
    (0..batches)
        .map(batch)
        .chain([trial("infer/random notices faults", &[LLI], notices_faults)])
        .chain((0..batches).map(optimized))
        .collect()
}

fn compile(machine: Machine, seeds: Range<u64>, passes: &str) -> String {
    let programs: String = seeds.map(generate::program).collect();
    let flags = format!("{} {passes} {OUTPUT}", machine.flags);
    opt(&flags, generate::PRELUDE.to_owned() + &programs)
}

fn agree(machine: Machine, seeds: Range<u64>) {
    let before = compile(machine, seeds.clone(), "");
    let expected = machine.run(&before, seeds.clone());
    assert_eq!(expected.lines().count() as u64, BATCH);
    for passes in PIPELINES {
        let after = compile(machine, seeds.clone(), passes);
        assert_ne!(after, before, "`{passes}` does something");
        assert_eq!(machine.run(&after, seeds.clone()), expected, "after `{passes}`");
    }
    let passes = "--infer-address-spaces --infer-arg-attrs --canonicalize";
    let after = opt(&format!("--input-format llvm-ir {passes} {OUTPUT}"), before);
    assert_eq!(machine.run(&after, seeds), expected, "after `{passes}` on LLVM IR");
}

/// Two programs go through pliron's optimizations at each level.
fn optimized(batch: u64) -> Trial {
    const PASSES: &str = "--mem2reg --sccp --simplify-cfg --cse --dce";
    let (machine, seeds) = ([AMDGPU, NVPTX][batch as usize % 2], batch * 2..batch * 2 + 2);
    trial(format!("infer/optimized {seeds:?} on {}", machine.name), &[LLI], move || {
        let before = compile(machine, seeds.clone(), "");
        let expected = machine.run(&before, seeds.clone());
        let levels = ["", "--convert-scf-to-cf", "--convert-to-llvm"];
        let outputs =
            levels.map(|level| compile(machine, seeds.clone(), &format!("{level} {PASSES}")));
        let from_text = opt(&format!("--input-format llvm-ir {PASSES} {OUTPUT}"), &before);
        for (level, after) in outputs.iter().chain([&from_text]).enumerate() {
            assert_ne!(*after, before, "nothing changed at level {level}");
            assert_eq!(machine.run(after, seeds.clone()), expected, "at level {level}");
        }
    })
}

/// A wrong space, or a false attribute, gives another answer.
fn notices_faults() {
    let run = |module: &str| NVPTX.run(module, 0..4);
    let inferred = compile(NVPTX, 0..4, "--infer-address-spaces");
    let plain = compile(NVPTX, 0..4, "");
    let expected = run(&plain);
    assert_ne!(run(&inferred.replace("addrspace(5)", "addrspace(3)")), expected);
    for fact in ["align 16", "captures(none) readonly", "captures(none) writeonly"] {
        assert_ne!(
            run(&plain
                .replace("(i32 %0, ptr %1, ptr %2,", &format!("(i32 %0, ptr %1, ptr {fact} %2,"))),
            expected,
            "{fact}"
        );
    }
}
