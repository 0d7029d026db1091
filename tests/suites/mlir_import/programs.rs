//! What `mlir-translate --import-llvm` makes of real compilers' output.

use std::path::Path;

use ptr_tests::{CLANG, LLI, MLIR_TRANSLATE, OPT, Tool, Trial, files, name_of, opt, trial};

use super::{normal, stands_in};

const RUSTC: Tool = Tool(&["rustc"]);
const FOLDER: &str = "mlir-import/programs";
const OPENCL: &str = "-cl-std=CL2.0 -nogpulib --target=";
const DEVICE: &str = "--cuda-device-only -nogpulib -nogpuinc";
const LEVELS: [(u8, &str); 3] = [(0, "-g"), (2, ""), (2, "-g")];

pub(super) fn trials() -> Vec<Trial> {
    let opencl = |target| ("cl", target, format!("{OPENCL}{target}"));
    let ways = [
        ("c", "host", String::new()),
        ("cpp", "host", "-fno-exceptions".to_owned()),
        ("rs", "host", String::new()),
        ("cu", "cuda", format!("{DEVICE} --offload-arch=sm_80 --cuda-feature=+ptx80")),
        ("cu", "hip", format!("-x hip {DEVICE} --offload-arch=gfx90a")),
        opencl("nvptx64-nvidia-cuda"),
        opencl("amdgcn-amd-amdhsa"),
        opencl("spirv64"),
        opencl("x86_64-unknown-linux-gnu"),
    ];
    let mut trials = Vec::new();
    for (extension, target, flags) in ways {
        for path in files(FOLDER, extension) {
            for (level, debug) in LEVELS {
                let name = format!("{} {target} -O{level}{debug}", name_of(&path));
                let (path, flags) = (path.clone(), format!("{flags} {debug}"));
                let compiler = if extension == "rs" { RUSTC } else { CLANG };
                trials.push(trial(name, &[compiler, LLI, MLIR_TRANSLATE, OPT], move || {
                    let original = compile(&path, level, &flags);
                    let places = if debug.is_empty() { "" } else { "--mlir-print-debuginfo" };
                    let imported =
                        MLIR_TRANSLATE.text(&format!("--import-llvm {places}"), &original);
                    stands_in(&imported, normal::FOLDING);
                    let exported = opt("--emit llvm-ir", imported);
                    assert_eq!(layout(&exported), layout(&original));
                    if extension == "cl" && !target.starts_with("x86") {
                        assert_eq!(kernel_spaces(&exported), kernel_spaces(&original));
                    } else if extension == "c" || extension == "cpp" {
                        assert_eq!(LLI.text("", exported), LLI.text("", original));
                    }
                }));
            }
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

fn compile(path: &Path, level: u8, flags: &str) -> String {
    if path.extension().is_some_and(|extension| extension == "rs") {
        let fixed = "--edition 2024 --crate-type lib -C panic=abort --emit llvm-ir=-";
        return RUSTC.text(&format!("{fixed} -C opt-level={level} {flags} {path:?}"), "");
    }
    CLANG.text(&format!("-w -S -emit-llvm -O{level} {flags} {path:?} -o -"), "")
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
