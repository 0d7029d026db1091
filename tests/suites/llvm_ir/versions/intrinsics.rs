//! Intrinsics that an older consumer knows by another signature, or has no code for.

use ptr_tests::{CLANG, PTXAS, Trial, read, refusal, run, trial};

use super::tools::{Llvm, OLDER, assemble, libnvvm, nvvm_releases, nvvm_trial};

const LL: &str = "--input-format llvm-ir --emit llvm-ir";
const NVPTX: &str = "--target nvptx64-nvidia-cuda";

pub(super) fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for llvm in OLDER {
        let name = format!("versions/intrinsics through llc {}", llvm.number);
        trials.push(trial(name, &[CLANG, llvm.tool("llc"), PTXAS], move || through_llc(llvm)));
    }
    for (flag, arch) in [("nvvm7", "-arch=compute_80"), ("nvvm", "-arch=compute_100")] {
        let name = format!("versions/intrinsics through {flag}");
        trials.push(nvvm_trial(name, move || through_libnvvm(Llvm { number: 7, flag }, arch)));
    }
    trials.push(trial("versions/what libNVVM gets wrong", &[], || {
        let flags = format!("{LL} {NVPTX} --llvm-version nvvm7");
        let flushing = r#"define void @f() "denormal-fp-math-f32"="preserve-sign" { ret void }"#;
        assert!(run(&flags, flushing).messages.contains("give it `-ftz=1`"));
        let matrix = "define void @f(ptr %p) {
            call {float, float, float, float, float, float, float, float}
                @llvm.nvvm.wmma.m16n16k16.load.c.row.stride.f32.p0(ptr %p, i32 16)
            ret void }";
        assert!(refusal(&flags, matrix).contains("inline PTX"));
    }));
    trials
}

fn case(name: &str) -> String {
    read(format!("versions/programs/{name}.ll"))
}

fn unoptimized_opencl() -> String {
    let flags =
        "-xcl -O0 -g --target=nvptx64-nvidia-cuda -march=sm_80 -nogpulib -S -emit-llvm -o - -";
    CLANG.text(flags, read("versions/programs/local.cl"))
}

fn through_llc(llvm: Llvm) {
    let llc = llvm.tool("llc");
    for name in ["generic", "nvvm", "unusual"] {
        assemble(&llc.text("-mcpu=sm_80 -mattr=+ptx70", llvm.write(NVPTX, case(name))), name);
    }
    assemble(
        &llc.text("-mcpu=sm_80 -mattr=+ptx70", llvm.write("", unoptimized_opencl())),
        "local.cl",
    );
    let buffers = (llvm.number >= 19).then_some("buffer");
    for name in ["generic", "lanes", "unusual"].into_iter().chain(buffers) {
        let kernel = case(name).replace("ptx_kernel", "amdgpu_kernel");
        let ir = llvm.write("--target amdgcn-amd-amdhsa", kernel);
        assert!(llc.text("-mcpu=gfx90a", ir).contains(".amdhsa_kernel"));
    }
}

fn through_libnvvm(version: Llvm, arch: &str) {
    for release in nvvm_releases() {
        let ptx = |name| libnvvm(&release, arch, &version.write(NVPTX, case(name)));
        for name in ["generic", "nvvm", "tensor-cores", "unusual"] {
            assemble(&ptx(name), name);
        }
        libnvvm(&release, arch, &version.write("", unoptimized_opencl()));
        // Only the product that may be contracted is.
        let products = ptx("products");
        assert_eq!(products.matches("fma.rn").count(), 1, "{products}");
    }
}
