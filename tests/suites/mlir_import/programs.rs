//! What `mlir-translate --import-llvm` makes of real compilers' output.

use std::path::Path;

use ptr_tests::{CLANG, LLI, MLIR_TRANSLATE, OPT, Tool, Trial, opt, trial};

use super::{normal, stands_in};

const RUSTC: Tool = Tool(&["rustc"]);
const OPENCL: [&str; 4] = [
    "--target=nvptx64-nvidia-cuda -cl-std=CL2.0 -nogpulib",
    "--target=amdgcn-amd-amdhsa -cl-std=CL2.0 -nogpulib",
    "--target=spirv64 -cl-std=CL2.0",
    "--target=x86_64-unknown-linux-gnu -cl-std=CL2.0",
];
const DEVICES: [&str; 2] = [
    "--offload-arch=sm_80 --cuda-feature=+ptx80 --cuda-device-only -nogpulib -nogpuinc",
    "--offload-arch=gfx90a -x hip --cuda-device-only -nogpulib -nogpuinc",
];
const DEBUG: [&str; 2] = ["0 -g", "2 -g"];

/// Each program, the flags of each way to compile it, and the levels of optimization.
const PROGRAMS: &[(&str, &[&str], &[&str])] = &[
    ("mlir-import/programs/builtins.c", &[""], &DEBUG),
    ("mlir-import/programs/linkage.cpp", &["-fno-exceptions"], &DEBUG),
    ("mlir-import/programs/slices.rs", &[""], &DEBUG),
    ("mlir-import/programs/warps.cu", &DEVICES, &DEBUG),
    ("mlir-import/programs/kernels.cl", &OPENCL, &DEBUG),
    ("llvm-ir/programs/numbers.c", &["-std=gnu23"], &["2"]),
    ("llvm-ir/programs/device.cu", &DEVICES, &["2"]),
    ("llvm-ir/programs/images.cl", &OPENCL, &["0", "2"]),
];

pub(super) fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for &(path, ways, levels) in PROGRAMS {
        for (flags, level) in
            ways.iter().flat_map(|way| levels.iter().map(move |level| (way, level)))
        {
            let (file, way) = (path.rsplit('/').next().unwrap(), flags.split(' ').next().unwrap());
            let compiler = if path.ends_with(".rs") { RUSTC } else { CLANG };
            let name = format!("mlir-import/{file} -O{level} {way}");
            trials.push(trial(name.trim_end(), &[compiler, LLI, MLIR_TRANSLATE, OPT], move || {
                check(&compile(path, level, flags), level.ends_with("-g"));
            }));
        }
    }
    trials.push(trial("mlir-import/a static member", &[CLANG, MLIR_TRANSLATE, OPT], || {
        let source = "struct S { static inline int count; } s;";
        let original = CLANG.text("-x c++ -std=c++17 -g -gdwarf-5 -S -emit-llvm - -o -", source);
        let imported = MLIR_TRANSLATE.text("--import-llvm --mlir-print-debuginfo", original);
        // LLVM drops all debug info if some is not valid, as that of MLIR's own export is here.
        assert!(OPT.text("-S", opt("--emit llvm-ir", imported)).contains("DIFlagStaticMember"));
    }));
    trials
}

fn compile(path: &str, level: &str, flags: &str) -> String {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    if path.ends_with(".rs") {
        let fixed = "--edition 2024 --crate-type lib -C panic=abort --emit llvm-ir=-";
        return RUSTC.text(&format!("{fixed} -C opt-level={level} {flags} {file:?}"), "");
    }
    CLANG.text(&format!("-w -S -emit-llvm -O{level} {flags} {file:?} -o -"), "")
}

fn check(original: &str, has_debug_info: bool) {
    let places = if has_debug_info { "--mlir-print-debuginfo" } else { "" };
    let imported = MLIR_TRANSLATE.text(&format!("--import-llvm {places}"), original);
    stands_in(&imported, normal::FOLDING);
    let exported = opt("--emit llvm-ir", &imported);
    assert_eq!(layout(&exported), layout(original));
    if original.contains(" i32 @main(") {
        // The importer rounds a `long double`, so the original may print something else.
        let theirs = MLIR_TRANSLATE.text("--mlir-to-llvmir", imported);
        assert_eq!(LLI.text("", exported), LLI.text("", theirs));
    } else if original.contains("!kernel_arg_addr_space") && !original.contains("x86_64-") {
        assert_eq!(kernel_spaces(&exported), kernel_spaces(original));
        // A clone's loop annotations must follow it to its own subprogram, or LLVM warns.
        let inferred = opt("--infer-address-spaces --emit llvm-ir", imported);
        assert_eq!(String::from_utf8_lossy(&OPT.run("-disable-output", inferred).stderr), "");
    }
}

fn layout(ir: &str) -> &str {
    ir.lines().find(|line| line.starts_with("target datalayout")).expect("there is a layout")
}

/// The `!kernel_arg_addr_space` of each kernel, of which there must be some.
fn kernel_spaces(ir: &str) -> Vec<&str> {
    let kernels = ir.lines().filter(|line| line.starts_with("define") && line.contains("_kernel "));
    let list = |kernel: &str| {
        let (_, rest) = kernel.split_once("!kernel_arg_addr_space ")?;
        let start = format!("{} = ", rest.split(' ').next()?);
        ir.lines().find_map(|line| line.strip_prefix(&start))
    };
    let lists: Vec<_> =
        kernels.map(|kernel| list(kernel).expect("a kernel has the list")).collect();
    assert!(!lists.is_empty());
    lists
}
