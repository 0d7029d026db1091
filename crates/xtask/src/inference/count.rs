//! Counts generic accesses in LLVM IR text. It shares no code with the pass that it judges.

use std::collections::{HashMap, HashSet};

/// A program of `tests/infer/programs`, and whether it has helper functions that take pointers.
pub(crate) const PROGRAMS: [(&str, bool); 9] = [
    ("reduce.cl", true),
    ("stencil.cl", true),
    ("sort.cl", true),
    ("matrix.cl", true),
    ("scan.cu", true),
    ("spans.cu", true),
    ("spans.hip", true),
    ("saxpy.cu", false),
    ("lists.cu", false),
];

/// How clang is to compile `program`. Without `optnone`, so that LLVM's pass runs at `-O0` too.
pub(crate) fn clang_flags(program: &str) -> String {
    let language = match program.rsplit('.').next() {
        Some("c") => "-target x86_64-unknown-linux-gnu",
        Some("cl") => "-cl-std=CL2.0 -nogpulib -target amdgcn-amd-amdhsa -mcpu=gfx90a",
        Some("hip") => "--cuda-device-only -nogpuinc -nogpulib --offload-arch=gfx90a",
        _ => "--cuda-device-only -nocudainc -nocudalib --cuda-gpu-arch=sm_80 --cuda-feature=+ptx70",
    };
    format!("{language} -w -Xclang -disable-O0-optnone -S -emit-llvm -o -")
}

/// The passes with which LLVM does its best. Only AMDGPU's attributor looks across calls.
pub(crate) fn all_of_llvm(program: &str) -> String {
    let attributor = if program.ends_with(".cu") { "" } else { "amdgpu-attributor," };
    format!("default<O2>,{attributor}function(infer-address-spaces)")
}

/// The accesses through address space 0 in the functions that the kernels of `module` reach.
///
/// `module` is as `opt -S` prints it. A copy counts once for each generic pointer that it takes.
pub(crate) fn generic_accesses(module: &str) -> usize {
    let (mut bodies, mut stack) = (HashMap::new(), Vec::new());
    for function in module.split("\ndefine ").skip(1) {
        let (header, rest) = function.split_once('\n').expect("a definition has a body");
        let name = symbols(header).next().expect("a function has a name");
        bodies.insert(name, rest.split("\n}").next().unwrap_or_default());
        if header.split('@').next().is_some_and(|words| words.contains("_kernel ")) {
            stack.push(name);
        }
    }
    let (mut seen, mut count) = (HashSet::new(), 0);
    while let Some(name) = stack.pop() {
        if let Some(body) = bodies.get(name).filter(|_| seen.insert(name)) {
            stack.extend(symbols(body));
            count += body.lines().map(generic_addresses).sum::<usize>();
        }
    }
    count
}

fn symbols(text: &str) -> impl Iterator<Item = &str> {
    let is_end = |c: char| !c.is_ascii_alphanumeric() && !"_.$".contains(c);
    text.split('@').skip(1).filter_map(move |rest| rest.split(is_end).next())
}

fn generic_addresses(line: &str) -> usize {
    let instruction = line.split_once(" = ").map_or(line, |(_, rest)| rest).trim_start();
    if let Some(name) = symbols(instruction).next().filter(|name| name.starts_with("llvm.mem")) {
        return name.split('.').filter(|&part| part == "p0").count();
    }
    let position = match instruction.split(' ').next() {
        Some("load" | "store") => 1,
        Some("atomicrmw" | "cmpxchg") => 0,
        _ => return 0,
    };
    let mut depth = 0;
    let mut operands = instruction.split(|c| {
        depth += i32::from("([{<".contains(c)) - i32::from(")]}>".contains(c));
        c == ',' && depth == 0
    });
    let address = operands.nth(position).and_then(|operand| operand.split_once("ptr "));
    usize::from(!address.expect("an access has an address").1.starts_with("addrspace("))
}
