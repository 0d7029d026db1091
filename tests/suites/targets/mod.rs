//! The targets' tables, held against LLVM.

mod layouts;

use pliron_ptr::space::AddressSpace;
use pliron_ptr::target::Target;
use ptr_tests::{LLC, LLI, Trial, opt, run, trial};

use crate::kernels::toolchain::{AMDGPU, NVPTX, OPENCL, Toolchain};

const fn cpu(name: &'static str, target: &'static str, compile: fn(&str) -> Vec<u8>) -> Toolchain {
    Toolchain { name, target, tools: &[LLC], compile }
}

const CHAINS: [Toolchain; 14] = [
    NVPTX,
    AMDGPU,
    OPENCL,
    cpu("x86_64", "--target x86_64", |ir| LLC.bytes("", ir)),
    cpu("aarch64", "--target aarch64", |ir| LLC.bytes("", ir)),
    cpu("i686", "--target i686", |ir| LLC.bytes("-mcpu=pentium4", ir)),
    cpu("thumbv7em-none-eabi", "--target thumbv7em-none-eabi", |ir| LLC.bytes("", ir)),
    cpu("riscv32", "--target riscv32", |ir| LLC.bytes("-mattr=+a", ir)),
    cpu("riscv64", "--target riscv64", |ir| LLC.bytes("", ir)),
    cpu("powerpc64le", "--target powerpc64le", |ir| LLC.bytes("", ir)),
    cpu("msp430", "--target msp430", |ir| LLC.bytes("", ir)),
    cpu("wasm32", "--target wasm32", |ir| LLC.bytes("-mattr=+atomics", ir)),
    cpu("avr", "--target avr", |ir| LLC.bytes("-mcpu=atmega2560", ir)),
    cpu("bpfel", "--target bpfel", |ir| LLC.bytes("-mcpu=v4", ir)),
];

pub(crate) fn trials() -> Vec<Trial> {
    let mut trials = vec![
        trial("targets/names", &[], names),
        trial("targets/overlapping spaces", &[], overlaps),
        trial("targets/null", &[LLC], null),
        trial("targets/32-bit pointers run", &[LLI], short_pointers),
    ];
    for chain in CHAINS {
        let name = format!("targets/llc compiles what we allow on {}", chain.name);
        trials.push(trial(name, chain.tools, move || allowed_code_compiles(chain)));
    }
    trials.extend(layouts::trials());
    trials
}

/// Number to name and name to number agree, and every name reads and prints.
fn names() {
    for triple in Target::builtin_triples() {
        let target = Target::for_triple(triple).unwrap();
        for name in target.space_names() {
            let space = target.space_named(name).unwrap();
            assert_eq!(target.space_name(space), Some(name));
            let text = format!("func.func private @f(!ptr.ptr<{name}>)");
            let numbered = opt(&format!("--target {triple}"), &text);
            assert!(numbered.contains(&format!("<#llvm.address_space<{space}>>")), "{numbered}");
            assert!(opt("--space-names=name", numbered).contains(&text));
        }
        assert_eq!(target.space_name(AddressSpace::MAX), None);
        assert_eq!(target.space_named(""), None);
    }
}

fn overlaps() {
    let nvptx: &[_] = &[(0, 1), (0, 3), (0, 4), (0, 5), (0, 7), (0, 101), (3, 7)];
    let amdgpu: &[_] = &[(0, 1), (0, 3), (0, 4), (0, 5), (0, 6), (1, 4), (1, 6), (4, 6)];
    let opencl: &[_] = &[(4, 0), (4, 1), (4, 3), (1, 5), (1, 6)];
    for (triple, pairs) in [
        ("nvptx64", nvptx),
        ("amdgcn", amdgpu),
        ("spirv64", opencl),
        ("x86_64", &[(0, 258), (0, 270)]),
    ] {
        for (from, to) in pairs.iter().flat_map(|&(a, b)| [(a, b), (b, a)]) {
            opt(&format!("--target {triple}"), cast(from, to));
        }
    }
}

fn cast(from: u32, to: u32) -> String {
    format!(
        "func.func @cast_{from}_{to}(%p: !ptr.ptr<{from}>) -> !ptr.ptr<{to}> {{
           %q = ptr.space_cast %p : !ptr.ptr<{from}> -> !ptr.ptr<{to}>
           return %q : !ptr.ptr<{to}>
         }}"
    )
}

const ACCESSES: [&str; 6] = [
    "%r = ptr.load volatile %p : !p -> i32",
    "ptr.store %v, %p : i32, !p",
    "%r = ptr.load %p atomic acquire alignment = 4 : !p -> i32",
    "ptr.store %v, %p atomic release alignment = 4 : i32, !p",
    "%r = ptr.atomic_rmw add %p, %v monotonic : !p, i32",
    "%r:2 = ptr.cmpxchg %p, %v, %v monotonic monotonic : !p, i32",
];

fn allowed_code_compiles(chain: Toolchain) {
    let target = Target::for_triple(chain.name).unwrap();
    // SPIR-V's functions are pointed at only with an extension of Intel's.
    let spaces =
        target.spaces.iter().filter(|info| info.name != "code").map(|info| u32::from(info.number));
    let mut functions = Vec::new();
    for space in spaces.clone() {
        functions.extend(spaces.clone().filter(|&to| to != space).map(|to| cast(space, to)));
        functions.extend(ACCESSES.iter().zip(0..).map(|(access, i)| {
            format!("func.func @access_{space}_{i}(%p: !p, %v: i32) {{ {access} return }}")
                .replace("!p", &format!("!ptr.ptr<{space}>"))
        }));
    }
    functions.retain(|function| run(chain.target, function).status == 0);
    assert!(functions.len() >= ACCESSES.len(), "at least one space allows everything");
    chain.build(&functions.join("\n"));
}

/// Our null, a comparison with it and a cast of it give the same code as clang's spelling does.
fn null() {
    const CAST: &str = "addrspacecast (ptr null to PTR)";
    let cases = [
        ("amdgcn-amd-amdhsa", &[3, 5][..], CAST),
        ("amdgcn-amd-amdhsa", &[2], "inttoptr (i32 -1 to PTR)"),
        ("amdgcn-amd-amdhsa", &[1, 4, 6], "null"),
        ("nvptx64-nvidia-cuda", &[3, 4, 5], CAST),
        ("nvptx64-nvidia-cuda", &[1], "null"),
        ("x86_64-unknown-linux-gnu", &[256, 270], "null"),
        ("aarch64-unknown-linux-gnu", &[270, 272], "null"),
        ("spirv64-unknown-unknown", &[1], "null"),
        ("wasm32-unknown-unknown", &[0], "null"),
        ("bpfel", &[1], "null"),
        ("avr", &[1], "null"),
    ];
    for (triple, spaces, spelling) in cases {
        for space in spaces {
            // The region space, `gs` and flash lie outside the generic one.
            let generic = Target::for_triple(triple).unwrap().generic.unwrap().into();
            let is_outside = [2, 256].contains(space) || triple == "avr";
            let outer = if is_outside { *space } else { generic };
            let ours = format!(
                "!p = !ptr.ptr<{space}>
                 !outer = !ptr.ptr<{outer}>
                 func.func @get() -> !p {{ %n = ptr.constant #ptr.null : !p  return %n : !p }}
                 func.func @test(%p: !p) -> i1 {{
                   %n = ptr.constant #ptr.null : !p  %t = ptr.cmp eq %p, %n : !p  return %t : i1
                 }}
                 func.func @narrow() -> !p {{
                   %n = ptr.constant #ptr.null : !outer  %p = ptr.space_cast %n : !outer -> !p  return %p : !p
                 }}
                 func.func @widen() -> !outer {{
                   %n = ptr.constant #ptr.null : !p  %p = ptr.space_cast %n : !p -> !outer  return %p : !outer
                 }}"
            );
            let outer_null = if outer == generic { "null" } else { spelling };
            let theirs = format!(
                "target triple = \"{triple}\"
                 define PTR @get() {{ ret PTR {spelling} }}
                 define i1 @test(PTR %0) {{ %2 = icmp eq PTR %0, {spelling}  ret i1 %2 }}
                 define PTR @narrow() {{ ret PTR {spelling} }}
                 define ptr addrspace({outer}) @widen() {{ ret ptr addrspace({outer}) {outer_null} }}"
            );
            let cpu = if triple.starts_with("amdgcn") { "-mcpu=gfx90a" } else { "" };
            assert_eq!(
                LLC.text(cpu, opt(&format!("--target {triple} --emit llvm-ir"), ours)),
                LLC.text(cpu, theirs.replace("PTR", &format!("ptr addrspace({space})"))),
                "space {space} of {triple}"
            );
        }
    }
}

/// x86-64 has 32-bit pointers too, so their arithmetic can be run.
fn short_pointers() {
    if !cfg!(all(target_arch = "x86_64", target_os = "linux")) {
        return;
    }
    let cases = [
        ("%r = ptr.type_offset !p : i64", 4_i64),
        ("%r = ptr.ptr_to_int %high : !p -> i64", 0xffff_fff0),
        ("%r = ptr.ptr_diff %low, %middle : !p -> i64", -0x7000_0000),
        ("%r = ptr.ptr_diff nuw %high, %low : !p -> i64", 0xffff_ffe0),
        (
            "%o = arith.constant -8 : i8  %q = ptr.ptr_add %low, %o : !p, i8  %r = ptr.ptr_to_int %q : !p -> i64",
            8,
        ),
        (
            "%o = arith.constant 0x90000000 : index  %q = ptr.ptr_add %low, %o : !p, index  %r = ptr.ptr_to_int %q : !p -> i64",
            0x9000_0010,
        ),
        (
            "%i = arith.constant 0x100000007 : i64  %q = ptr.int_to_ptr %i : i64 -> !p  %r = ptr.ptr_to_int %q : !p -> i64",
            7,
        ),
    ];
    for (ops, expected) in cases {
        let text = format!(
            "!p = !ptr.ptr<ptr32_uptr>
             func.func @main() -> i32 {{
               %low = ptr.constant #ptr.address<0x10> : !p
               %middle = ptr.constant #ptr.address<0x70000010> : !p
               %high = ptr.constant #ptr.address<0xfffffff0> : !p
               {ops}
               %expected = arith.constant {expected} : i64
               %differs = arith.cmpi ne, %r, %expected : i64
               %status = arith.extui %differs : i1 to i32
               return %status : i32
             }}"
        );
        let program = opt("--target x86_64-unknown-linux-gnu --emit llvm-ir", text);
        assert!(LLI.run("", program).status.success(), "`{ops}` must give {expected:#x}");
    }
}
