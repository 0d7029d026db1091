//! The outside programs that judge our output.

use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::{Command, Output};

/// A program, by the names that it may have on the `PATH`.
#[derive(Clone, Copy, Debug)]
pub struct Tool(pub &'static [&'static str]);

macro_rules! llvm_tools {
    ($($constant:ident = $name:literal),+) => {$(
        #[doc = concat!("`", $name, "` of LLVM 22.")]
        pub const $constant: Tool = Tool(&[concat!($name, "-22")]);
    )+};
}

llvm_tools!(
    CLANG = "clang",
    LLC = "llc",
    LLI = "lli",
    LLVM_AS = "llvm-as",
    LLVM_DIFF = "llvm-diff",
    LLVM_DWARFDUMP = "llvm-dwarfdump",
    MLIR_OPT = "mlir-opt",
    MLIR_TRANSLATE = "mlir-translate",
    OPT = "opt"
);

/// The SPIR-V validator.
pub const SPIRV_VAL: Tool = Tool(&["spirv-val"]);

/// NVIDIA's assembler, which needs no GPU.
pub const PTXAS: Tool = Tool(&["ptxas"]);

impl Tool {
    /// Where it is, if it is on the `PATH`.
    pub fn path(&self) -> Option<PathBuf> {
        self.0.iter().find_map(|name| which::which(name).ok())
    }

    /// Whether it is on the `PATH`.
    pub fn is_installed(&self) -> bool {
        self.path().is_some()
    }

    /// The command that starts it.
    pub fn command(&self) -> Command {
        Command::new(self.path().unwrap_or_else(|| panic!("{} is not installed", self.0[0])))
    }

    /// Runs it on `input`, with arguments as a shell would split them.
    pub fn run(&self, arguments: &str, input: impl AsRef<[u8]>) -> Output {
        let run = || {
            let mut stdin = tempfile::tempfile()?;
            stdin.write_all(input.as_ref())?;
            stdin.rewind()?;
            self.command().args(crate::words(arguments)).stdin(stdin).output()
        };
        run().unwrap_or_else(|error| panic!("cannot run {}: {error}", self.0[0]))
    }

    /// The output of a [`run`](Self::run) that must succeed.
    pub fn bytes(&self, arguments: &str, input: impl AsRef<[u8]>) -> Vec<u8> {
        let Output { status, stdout, stderr } = self.run(arguments, input);
        let stderr = String::from_utf8_lossy(&stderr);
        assert!(status.success(), "`{} {arguments}` failed ({status}):\n{stderr}", self.0[0]);
        stdout
    }

    /// The text of a [`run`](Self::run) that must succeed.
    pub fn text(&self, arguments: &str, input: impl AsRef<[u8]>) -> String {
        String::from_utf8(self.bytes(arguments, input)).expect("the output is text")
    }
}
