//! Compiles a kernel for a device, and runs it there as its kernel-info says.
//!
//! ```ignore
//! let buffers = Device::Vulkan.run(text, "kernel", [groups, size], &[Buffer(&[1, 2]), Number(2)]);
//! ```

mod child;
mod foreign;
mod host;
pub(crate) mod lavapipe;
pub(crate) mod libraries;
mod program;

use std::io::{Seek, Write};
use std::process::Command;

pub(crate) use child::serve_launch;
use pliron_ptr_launch::KernelInfo;
pub(crate) use program::Program;
use ptr_opt::Outcome;
use ptr_tests::{LLC, LLI, PTXAS, SPIRV_VAL, Tool, Trial, trial};

/// PoCL 7 or later, by a program that is installed with it.
const POCL: Tool = Tool(&["poclcc"]);

/// The seconds after which a kernel counts as hung.
const TIME_LIMIT: u32 = 300;

/// In a buffer for OpenCL or CUDA, 8 aligned bytes that are this plus an offset become a pointer to
/// that byte of the buffer.
pub(crate) const OWN_ADDRESS: u64 = 0x5E1F_ADD2_0000_0000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Device {
    /// x86-64 under lli. It has no grid, so a launch is one call.
    Host,
    /// PoCL.
    OpenCl,
    /// lavapipe.
    Vulkan,
    /// llc and ptxas, and a GPU if there is one.
    Nvptx,
    /// Only llc.
    Amdgpu,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Argument<'a> {
    /// An integer of its parameter's width, which on the host is 64 bits.
    Number(i64),
    /// An `i1`.
    Bool(bool),
    /// The bytes of any other value. The host takes it as an integer.
    Value(&'a [u8]),
    /// A pointer to these words in global memory.
    Buffer(&'a [i32]),
    /// A pointer to these bytes in global memory.
    Bytes(&'a [u8]),
    /// The bytes of the workgroup memory that is sized at launch. It comes last.
    Workgroup(u32),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid {
    pub(crate) groups: [u32; 3],
    pub(crate) size: [u32; 3],
}

impl Grid {
    pub(crate) fn linear(groups: u32, size: u32) -> Self {
        Self { groups: [groups, 1, 1], size: [size, 1, 1] }
    }
}

/// An [`Argument`] as a driver takes it.
enum Passed {
    Value(Vec<u8>),
    Buffer(Vec<u8>),
    Workgroup(u32),
}

impl Device {
    pub(crate) const ALL: [Self; 5] =
        [Self::Host, Self::Nvptx, Self::Amdgpu, Self::OpenCl, Self::Vulkan];

    pub(crate) fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub(crate) fn triple(self) -> &'static str {
        match self {
            Self::Host => "x86_64-unknown-linux-gnu",
            Self::OpenCl => "spirv64",
            Self::Vulkan => "spirv-unknown-vulkan1.2-compute",
            Self::Nvptx => "nvptx64-nvidia-cuda",
            Self::Amdgpu => "amdgcn-amd-amdhsa",
        }
    }

    pub(crate) const fn tools(self) -> &'static [Tool] {
        match self {
            Self::Host => &[LLI, POCL],
            Self::OpenCl => &[LLC, SPIRV_VAL, POCL],
            Self::Vulkan => &[SPIRV_VAL],
            Self::Nvptx => &[LLC, PTXAS],
            Self::Amdgpu => &[LLC],
        }
    }

    /// Whether there is something here to run its code.
    pub(crate) fn is_present(self) -> bool {
        match self {
            Self::Host => cfg!(all(target_arch = "x86_64", target_os = "linux")),
            Self::OpenCl => POCL.is_installed(),
            Self::Vulkan => lavapipe::is_installed(),
            Self::Nvptx => foreign::has_cuda_device(),
            Self::Amdgpu => false,
        }
    }

    /// A trial that is ignored without the device's tools, or without a CPU's or lavapipe's driver.
    pub(crate) fn trial(
        self,
        name: impl Into<String>,
        body: impl FnOnce() + Send + 'static,
    ) -> Trial {
        let trial = trial(name, self.tools(), body);
        let is_needed = match self {
            Self::Host => true,
            Self::Vulkan => std::env::var_os("PTR_REQUIRE_TOOLS").is_none(),
            Self::OpenCl | Self::Nvptx | Self::Amdgpu => false,
        };
        let is_ignored = trial.has_ignored_flag() || is_needed && !self.is_present();
        trial.with_ignored_flag(is_ignored)
    }

    /// Runs `ptr-opt`, to LLVM IR or to SPIR-V.
    pub(crate) fn lower(self, flags: &str, text: &str) -> Outcome {
        let format = if self == Self::Vulkan { "spirv" } else { "llvm-ir" };
        ptr_tests::run(&format!("--target {} {flags} --emit {format}", self.triple()), text)
    }

    /// What the driver takes, made from the lowered code. Every tool on the way must accept it.
    pub(crate) fn assemble(self, lowered: &[u8]) -> Result<Vec<u8>, String> {
        let lowered = &libraries::link(self, lowered)?[..];
        match self {
            Self::Host => Ok(lowered.to_vec()),
            Self::OpenCl => {
                let module = filter(LLC.command().arg("-filetype=obj"), lowered)?;
                filter(SPIRV_VAL.command().arg("-"), &module)?;
                Ok(module)
            }
            Self::Vulkan => {
                filter(SPIRV_VAL.command().args(["--target-env", "vulkan1.2", "-"]), lowered)?;
                Ok(lowered.to_vec())
            }
            Self::Nvptx => {
                let ptx = filter(LLC.command().args(["-mcpu=sm_90", "-mattr=+ptx84"]), lowered)?;
                let folder = tempfile::tempdir().unwrap();
                std::fs::write(folder.path().join("kernel.ptx"), &ptx).unwrap();
                let mut ptxas = PTXAS.command();
                filter(ptxas.args(["-arch=sm_90", "-O0", "kernel.ptx"]).current_dir(&folder), &[])?;
                Ok(ptx)
            }
            Self::Amdgpu => filter(LLC.command().args(["-mcpu=gfx90a", "-filetype=obj"]), lowered),
        }
    }

    /// Reads what `--emit kernel-info` writes. The host has no kernels: it calls a function.
    pub(crate) fn describe(self, flags: &str, text: &str) -> Result<KernelInfo, String> {
        if self == Self::Host {
            return Ok(KernelInfo::default());
        }
        let flags = format!("--target {} {flags} --emit kernel-info", self.triple());
        serde_json::from_slice(&output_of(ptr_tests::run(&flags, text))?)
            .map_err(|problem| problem.to_string())
    }

    /// Assembles lowered code, whose kernels `info` describes.
    pub(crate) fn load(self, lowered: &[u8], info: KernelInfo) -> Result<Program, String> {
        Ok(Program { device: self, code: self.assemble(lowered)?, info })
    }

    pub(crate) fn compile(self, flags: &str, text: &str) -> Result<Program, String> {
        self.load(&output_of(self.lower(flags, text))?, self.describe(flags, text)?)
    }

    /// Compiles `text`, launches `groups` workgroups of `size` threads, and gives the buffers as
    /// they are afterwards. It panics if a step fails.
    pub(crate) fn run(
        self,
        text: &str,
        kernel: &str,
        [groups, size]: [u32; 2],
        arguments: &[Argument<'_>],
    ) -> Vec<Vec<i32>> {
        let buffers = self
            .compile("--verify-each", text)
            .and_then(|program| program.launch(kernel, Grid::linear(groups, size), arguments))
            .unwrap_or_else(|problem| panic!("{problem}"));
        let words = |bytes: &Vec<u8>| {
            bytes.as_chunks().0.iter().map(|&word| i32::from_le_bytes(word)).collect()
        };
        buffers.iter().map(words).collect()
    }
}

impl Passed {
    fn buffer(&self) -> Option<&[u8]> {
        if let Self::Buffer(bytes) = self { Some(bytes) } else { None }
    }
}

pub(crate) fn bytes_of(words: &[i32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn output_of(outcome: Outcome) -> Result<Vec<u8>, String> {
    if outcome.status == 0 { Ok(outcome.output) } else { Err(outcome.messages) }
}

/// Where PoCL and the libraries that come with it are installed.
fn pocl_prefix() -> std::path::PathBuf {
    POCL.path().expect("PoCL is installed").ancestors().nth(2).unwrap().to_owned()
}

/// A program's output for `input`, or the start of its complaint.
fn filter(command: &mut Command, input: &[u8]) -> Result<Vec<u8>, String> {
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(input).and_then(|()| stdin.rewind()).unwrap();
    // Symbolizing a crash takes LLVM longer than compiling.
    let output = command.env("LLVM_DISABLE_SYMBOLIZATION", "1").stdin(stdin).output().unwrap();
    if output.status.success() {
        return Ok(output.stdout);
    }
    let program = std::path::Path::new(command.get_program()).file_name().unwrap().display();
    let complaint = String::from_utf8_lossy(&output.stderr);
    let lines = complaint.lines().take_while(|line| !line.starts_with("PLEASE submit")).take(4);
    Err(format!("{program} failed ({}): {}", output.status, Vec::from_iter(lines).join("\n")))
}
