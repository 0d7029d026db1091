//! The parts of the manual that are made from the code. `UPDATE_EXPECT=1` rewrites them.

use std::collections::BTreeMap;

use pliron::context::Context;
use pliron::printable::Printable;
use pliron_ptr::layout;
use pliron_ptr::syntax::spec::{OpSpec, TypeSyntax};
use pliron_ptr::syntax::{model, parse};
use pliron_ptr::target::Target;
use ptr_tests::{Trial, expect_generated, opt, read, trial};

/// The dialects that are no back end's.
const DIALECTS: [&str; 12] = [
    "ptr", "memref", "gpu", "func", "scf", "cf", "arith", "math", "vector", "index", "affine", "ub",
];

/// One triple for each table that differs in more than its layout string.
const DESCRIBED: [&str; 10] = [
    "nvptx64-nvidia-cuda",
    "amdgcn-amd-amdhsa",
    "spirv64-unknown-unknown",
    "spirv-unknown-vulkan1.3-compute",
    "wasm32-unknown-unknown",
    "x86_64-unknown-linux-gnu",
    "i686-unknown-linux-gnu",
    "aarch64-unknown-linux-gnu",
    "avr",
    "bpfel",
];

const TYPES: [&str; 10] = [
    "!ptr.ptr<#ptr.generic_space>",
    "!ptr.ptr<#gpu.address_space<workgroup>>",
    "vector<2x!ptr.ptr<1>>",
    "memref<f32>",
    "memref<?x4xf32>",
    "!ptr.ptr_metadata<memref<?x4xf32>>",
    "index",
    "vector<2x3xi16>",
    "complex<f32>",
    "(i32) -> i32",
];

pub(super) fn trials() -> Vec<Trial> {
    let all: [(&str, fn()); 7] = [
        ("flags", flags),
        ("passes", passes),
        ("ops", ops),
        ("covered ops", covered_ops),
        ("examples of ops", examples_of_ops),
        ("types", types),
        ("targets", targets),
    ];
    all.map(|(name, body)| trial(format!("manual/reference of {name}"), &[], body)).into()
}

/// A dialect's ops, by name.
pub(crate) fn ops_of(dialect: &str) -> BTreeMap<&'static str, &'static OpSpec> {
    let is_own = |name: &str| name.rsplit_once('.').is_some_and(|(own, _)| own == dialect);
    model::all::<OpSpec>().filter(|op| is_own(op.name())).map(|op| (op.name(), op)).collect()
}

fn flags() {
    let help = opt("--help", "");
    let (options, _) = help.split_once("\nPasses").unwrap();
    expect_generated("docs/command-line.md", &format!("```text\n{options}```"));
}

fn passes() {
    let row = |line: &str| {
        let (flag, summary) = line.split_once(' ').unwrap();
        format!("| `{flag}` | {} |\n", summary.trim())
    };
    let rows: String = opt("--list-passes", "").lines().map(row).collect();
    expect_generated("docs/passes.md", &format!("| Pass | What it does |\n|---|---|\n{rows}"));
}

fn ops() {
    let section = |dialect| {
        let entries: Vec<_> = ops_of(dialect).values().map(|op| op.describe()).collect();
        format!("## `{dialect}`\n\n{}", entries.join("\n"))
    };
    expect_generated("docs/ops.md", &DIALECTS.map(section).join("\n"));
}

fn covered_ops() {
    let row = |dialect: &str| {
        let names: Vec<_> = ops_of(dialect).keys().map(|name| &name[dialect.len() + 1..]).collect();
        format!("| `{dialect}` | {} |\n", names.join(", "))
    };
    let rows = DIALECTS.map(row).concat();
    expect_generated("docs/from-mlir.md", &format!("| Dialect | Ops |\n|---|---|\n{rows}"));
}

fn examples_of_ops() {
    let page = read("../docs/ptr-dialect.md");
    for name in ops_of("ptr").keys() {
        assert!(page.contains(&format!("`{name}`")), "{name} is not described");
        assert!(page.contains(&format!(" {name} ")), "{name} has no example");
    }
}

fn types() {
    let (ctx, target) = (&mut Context::new(), Target::for_triple("amdgcn").unwrap());
    let mut table = "| Type | LLVM IR | Bytes |\n|---|---|---|\n".to_owned();
    for text in TYPES {
        let declaration = format!("func.func private @f() -> ({text})");
        let ir = opt("--target amdgcn --emit llvm-ir --space-names=number", declaration);
        let lowered = ir.split_once("declare ").unwrap().1.split_once(" @f").unwrap().0;
        let ty = parse::ty(ctx, text).unwrap();
        let size = layout::of(ctx, &target, ty).map_or("-".into(), |of| of.size.to_string());
        table += &format!("| `{text}` | `{lowered}` | {size} |\n");
    }
    table += "\nIn pliron's syntax:\n\n| MLIR | pliron |\n|---|---|\n";
    for text in &TYPES[..6] {
        table += &format!("| `{text}` | `{}` |\n", parse::ty(ctx, text).unwrap().disp(ctx));
    }
    expect_generated("docs/types.md", &table);

    let page = read("../docs/types.md");
    for TypeSyntax { name, .. } in model::all() {
        assert!(!name.starts_with("ptr.") || page.contains(name), "{name} is not described");
    }
}

fn targets() {
    let mut text = "| Triple | Pointer bits |\n|---|---|\n".to_owned();
    for triple in Target::builtin_triples() {
        let width = Target::for_triple(triple).unwrap().layout().pointer(Default::default()).width;
        text += &format!("| `{triple}` | {width} |\n");
    }
    for triple in DESCRIBED {
        text += &format!("\n{}", Target::for_triple(triple).unwrap().describe());
    }
    expect_generated("docs/targets.md", &text);
}
