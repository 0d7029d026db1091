//! Each GPU's way from LLVM IR to code, and a way to run it.

use ptr_tests::{LLC, PTXAS, SPIRV_VAL, Tool, opt};

pub(crate) use crate::devices::Argument;
use crate::devices::Device;

/// What [`run_on_pocl`] needs.
pub(crate) const POCL_TOOLS: &[Tool] = Device::OpenCl.tools();

#[derive(Clone, Copy)]
pub(crate) struct Toolchain {
    pub(crate) name: &'static str,
    /// The arguments of `ptr-opt` that choose the target.
    pub(crate) target: &'static str,
    pub(crate) tools: &'static [Tool],
    /// Compiles LLVM IR, which every tool on the way must accept.
    pub(crate) compile: fn(&str) -> Vec<u8>,
}

pub(crate) const NVPTX: Toolchain = Toolchain {
    name: "nvptx64",
    target: "--target nvptx64-nvidia-cuda",
    tools: &[LLC, PTXAS],
    compile: |ir| {
        let folder = tempfile::tempdir().unwrap();
        let (ptx, code) = (folder.path().join("kernel.ptx"), folder.path().join("kernel.o"));
        LLC.bytes(&format!("-mcpu=sm_90 -mattr=+ptx83 -o {ptx:?}"), ir);
        PTXAS.bytes(&format!("-arch sm_90 -c {ptx:?} -o {code:?}"), "");
        std::fs::read(ptx).unwrap()
    },
};

pub(crate) const AMDGPU: Toolchain = Toolchain {
    name: "amdgcn",
    target: "--target amdgcn-amd-amdhsa",
    tools: &[LLC],
    // One of the last that have the region space.
    compile: |ir| LLC.bytes("-mcpu=gfx900 -filetype=obj", ir),
};

pub(crate) const OPENCL: Toolchain = Toolchain {
    name: "spirv64",
    target: "--target spirv64",
    tools: &[LLC, SPIRV_VAL],
    compile: |ir| {
        let module = LLC.bytes("-filetype=obj", ir);
        SPIRV_VAL.bytes("-", &module);
        module
    },
};

pub(crate) const ALL: [Toolchain; 5] = [
    NVPTX,
    Toolchain {
        name: "nvptx64 short",
        target: "--target nvptx64-nvidia-cuda --nvptx-short-ptr",
        compile: short_nvptx,
        ..NVPTX
    },
    AMDGPU,
    OPENCL,
    Toolchain { name: "spirv32", target: "--target spirv32", ..OPENCL },
];

fn short_nvptx(ir: &str) -> Vec<u8> {
    LLC.bytes("-mcpu=sm_90 -mattr=+ptx83 --nvptx-short-ptr", ir)
}

impl Toolchain {
    pub(crate) fn build(self, text: &str) -> Vec<u8> {
        (self.compile)(&opt(&format!("{} --verify-each --emit llvm-ir", self.target), text))
    }
}

/// Launches `groups` workgroups of `size` threads, and gives the buffers as they are afterwards.
pub(crate) fn run_on_pocl(
    text: &str,
    kernel: &str,
    grid: [u32; 2],
    arguments: &[Argument<'_>],
) -> Vec<Vec<i32>> {
    Device::OpenCl.run(text, kernel, grid, arguments)
}
