//! Each GPU's way from LLVM IR to code, and a way to run it.

use std::process::Command;

use ptr_tests::{CLANG, LLC, PTXAS, SPIRV_VAL, Tool, opt};

/// PoCL 7 or later, by a program that is installed with it.
const POCL: Tool = Tool(&["poclcc"]);

/// What [`run_on_pocl`] needs.
pub(crate) const POCL_TOOLS: &[Tool] = &[POCL, CLANG, LLC, SPIRV_VAL];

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

pub(crate) enum Argument<'a> {
    Number(i64),
    Buffer(&'a [i32]),
}

/// Launches `groups` workgroups of `size` threads, and gives the buffers as they are afterwards.
pub(crate) fn run_on_pocl(
    text: &str,
    kernel: &str,
    [groups, size]: [u32; 2],
    arguments: &[Argument<'_>],
) -> Vec<Vec<i32>> {
    let (folder, program) = (tempfile::tempdir().unwrap(), POCL.path().unwrap());
    let prefix = program.ancestors().nth(2).unwrap();
    let (host, module, libraries) =
        (folder.path().join("host"), folder.path().join("module.spv"), prefix.join("lib"));
    let flags = format!(
        "-Wall -Wextra -Werror -I {:?} -L {libraries:?} -rpath {libraries:?}",
        prefix.join("include")
    );
    CLANG.bytes(&format!("{flags} -x c - -lOpenCL -o {host:?}"), ptr_tests::read("kernels/host.c"));
    std::fs::write(&module, OPENCL.build(text)).unwrap();

    let output = Command::new(host)
        .args([kernel.to_owned(), (groups * size).to_string(), size.to_string()])
        .args(arguments.iter().map(|argument| match argument {
            Argument::Number(number) => number.to_string(),
            Argument::Buffer(words) => format!("{words:?}"),
        }))
        .env("OCL_ICD_VENDORS", prefix.join("etc/OpenCL/vendors"))
        .env("POCL_CACHE_DIR", folder.path())
        .stdin(std::fs::File::open(module).unwrap())
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let words = |line: &str| {
        line.trim_matches(['[', ']']).split(", ").map(|word| word.parse().unwrap()).collect()
    };
    String::from_utf8_lossy(&output.stdout).lines().map(words).collect()
}
