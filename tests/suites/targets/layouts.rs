//! Layout strings and the sizes of types, held against LLVM.

use pliron_ptr::layout::DataLayout;
use pliron_ptr::target::Target;
use ptr_tests::{CLANG, OPT, Trial, opt, trial};

/// Other spellings of the built-in triples.
const SPELLINGS: [&str; 21] = [
    "nvptx64",
    "nvptx64-nvidia-nvcl",
    "amdgcn-amd-amdpal",
    "spirv64v1.2",
    "spirv1.6-unknown-vulkan1.3-compute",
    "arm64-apple-ios",
    "x86_64-unknown-freebsd",
    "wasm32-wasip1",
    "bpf",
    "x86_64-unknown-none-macho",
    "x86_64-pc-windows-elf",
    "x86_64-apple-none-elf",
    "x86_64-apple-none",
    "x86_64-unknown-ios",
    "x86_64-unknown-none-coff",
    "x86_64-pc-win32",
    "x86_64-w64-mingw32",
    "aarch64-unknown-none-macho",
    "aarch64-unknown-none-coff",
    "aarch64-pc-windows-elf",
    "aarch64-apple-none",
];

/// Sub-architectures and systems of the embedded triples.
const EMBEDDED: &str = "arm thumb xscale armv4t-none-eabi armv6-unknown-freebsd armv7a-none-eabi armv7r-none-eabihf \
    armv7-unknown-linux-gnueabihf armv7-linux-androideabi armv7-unknown-netbsd-eabihf \
    armv7-apple-none-eabi armv7s-apple-ios armv7k-apple-ios armv7-none-macho armebv7r-none-eabi \
    armv7eb-none-eabi thumbv6m-none-eabi thumbv7em-none-eabihf thumbv8.1m.main-none-eabi \
    thumbebv7m-none-eabi thumbv7-w64-mingw32 riscv32 riscv32-linux-gnu riscv64 \
    riscv64-linux-android i686 i386-linux-gnu i586-none-elf i686-linux-android i386-apple-ios \
    i686-none-coff i686-pc-windows i686-pc-windows-elf i686-w64-mingw32 \
    i686-pc-cygwin i686-windows-itanium msp430-none-elf powerpc64le ppc64le-linux-musl \
    powerpc64le-none-elf";

const WELL_FORMED: [&str; 14] = [
    "E",
    "p:16:8",
    "p1:32:32:64:16-p3:24:32",
    "i64:64-i128:128",
    "i16:32-i24:8-i32:64",
    "f32:64-f80:32-f64:32:64",
    "v64:8-v96:32:128",
    "a:64",
    "a:0:32",
    "A5-G1-P2-S64-Fn8-m:o-n8:16",
    "ni:1:2",
    "pu1:64:64-pe2:32:32",
    "p1(global):32:32",
    "p1:32:32-p1:16:16",
];

const MALFORMED: [&str; 23] = [
    "x",
    "e-",
    "-e",
    "e1",
    "p:64",
    "p:0:8",
    "p:64:0",
    "p:64:24",
    "p:64:64:32",
    "p:32:32:32:64",
    "p16777216:64:64",
    "pz1:64:64",
    "i8:16",
    "i32",
    "i0:8",
    "S0",
    "S12",
    "Fx8",
    "m:q",
    "ni:0",
    "n0",
    "p1(G):64:64",
    "p1(a):64:64-p2(a):64:64",
];

/// A type in MLIR's text and in LLVM's.
const TYPES: [(&str, &str); 27] = [
    ("i1", "i1"),
    ("i16", "i16"),
    ("i24", "i24"),
    ("i48", "i48"),
    ("i65", "i65"),
    ("i128", "i128"),
    ("i300", "i300"),
    ("f16", "half"),
    ("bf16", "bfloat"),
    ("f64", "double"),
    ("f80", "x86_fp80"),
    ("f128", "fp128"),
    ("!ptr.ptr<0>", "ptr"),
    ("!ptr.ptr<1>", "ptr addrspace(1)"),
    ("!ptr.ptr<3>", "ptr addrspace(3)"),
    ("!llvm.ptr<7>", "ptr addrspace(7)"),
    ("!ptr.ptr<270>", "ptr addrspace(270)"),
    ("vector<3xi8>", "<3 x i8>"),
    ("vector<9xi1>", "<9 x i1>"),
    ("vector<3xf32>", "<3 x float>"),
    ("vector<5xf64>", "<5 x double>"),
    ("vector<3x!ptr.ptr<3>>", "<3 x ptr addrspace(3)>"),
    ("vector<2x3xi16>", "[2 x <3 x i16>]"),
    ("complex<f64>", "{double, double}"),
    ("!llvm.array<3 x struct<(i64, i8)>>", "[3 x {i64, i8}]"),
    ("!llvm.struct<packed (i8, i32)>", "<{i8, i32}>"),
    ("!llvm.struct<()>", "{}"),
];

pub(super) fn trials() -> Vec<Trial> {
    vec![
        trial("targets/default layouts", &[CLANG], default_layouts),
        trial("targets/layout strings", &[OPT], || {
            for (layouts, is_valid) in [(&WELL_FORMED[..], true), (&MALFORMED, false)] {
                for layout in layouts {
                    let theirs =
                        OPT.run("-disable-output", format!("target datalayout = \"{layout}\""));
                    assert_eq!(theirs.status.success(), is_valid, "LLVM on `{layout}`");
                    assert_eq!(layout.parse::<DataLayout>().is_ok(), is_valid, "we on `{layout}`");
                }
            }
        }),
        trial("targets/sizes", &[OPT], || {
            let layout = |triple| Target::for_triple(triple).unwrap().layout().to_string();
            Target::builtin_triples()
                .map(layout)
                .chain(WELL_FORMED.map(str::to_owned))
                .for_each(|layout| sizes(&layout));
        }),
    ]
}

fn default_layouts() {
    let check = |arguments: &str, target: Target| {
        let ir = CLANG.text(&format!("{arguments} -nogpulib -x c -S -emit-llvm -o - -"), "");
        assert!(
            ir.contains(&format!("target datalayout = \"{}\"", target.layout())),
            "{arguments}:\n{ir}"
        );
    };
    for triple in Target::builtin_triples().chain(SPELLINGS).chain(EMBEDDED.split_whitespace()) {
        check(&format!("-target {triple}"), Target::for_triple(triple).unwrap());
    }
    let short = Target::for_triple("nvptx64").and_then(Target::with_short_pointers).unwrap();
    check("-target nvptx64 -Xclang -fcuda-short-ptr -mllvm --nvptx-short-ptr", short);
}

/// Each type's size, and its size after a byte, which shows its alignment.
fn sizes(layout: &str) {
    let mut types: Vec<_> =
        TYPES.iter().map(|&(ours, theirs)| (ours.to_owned(), theirs.to_owned())).collect();
    let members = TYPES
        .iter()
        .filter(|(ours, _)| !["vector<2x3", "complex"].iter().any(|kind| ours.starts_with(kind)));
    types.extend(members.map(|(ours, theirs)| {
        (format!("!llvm.struct<(i8, {ours})>"), format!("{{i8, {theirs}}}"))
    }));

    let (mut ours, mut theirs) = (String::new(), format!("target datalayout = \"{layout}\"\n"));
    for (i, (mlir, llvm)) in types.iter().enumerate() {
        ours += &format!(
            "func.func @f{i}() -> i64 {{ %s = ptr.type_offset {mlir} : i64  return %s : i64 }}\n"
        );
        theirs += &format!(
            "define i64 @f{i}() {{ ret i64 ptrtoint (ptr getelementptr ({llvm}, ptr null, i32 1) to i64) }}\n"
        );
    }
    let returned = |ir: String| -> Vec<_> {
        let sizes = ir.lines().filter_map(|line| line.trim().strip_prefix("ret i64 "));
        types.iter().zip(sizes).map(|((ty, _), size)| format!("{ty}: {size}")).collect()
    };
    let ours = returned(opt(&format!("--data-layout '{layout}' --emit llvm-ir"), ours));
    assert_eq!(ours.len(), types.len());
    assert_eq!(ours, returned(OPT.text("-S -passes=instcombine", theirs)), "in `{layout}`");
}
