//! Takes one input through reading, verification and lowering.

use std::hash::BuildHasher;
use std::sync::LazyLock;

use fastrand::Rng;
use ptr_opt::{Driver, Outcome};
use rustc_hash::FxBuildHasher;

use crate::Reader;

const VULKAN: &str = "--target=spirv-unknown-vulkan1.2-compute";

const TARGETS: [&str; 8] = [
    "",
    "",
    "--target=x86_64-unknown-linux-gnu",
    "--target=nvptx64-nvidia-cuda",
    "--target=amdgcn-amd-amdhsa",
    "--target=spirv64-unknown-unknown",
    "--target=avr",
    VULKAN,
];

const PASSES: [&str; 4] = [
    "--canonicalize",
    "--infer-address-spaces",
    "--infer-arg-attrs",
    "--check-bounds=unknown=ignore",
];

/// Outputs that LLVM 22 cannot judge, so they only must not panic.
const UNJUDGED: [&[&str]; 3] = [
    &["--emit=kernel-info"],
    &["--emit=llvm-ir", "--llvm-version=15"],
    &["--emit=llvm-ir", "--llvm-version=nvvm7"],
];

/// What the layouts and pipelines are tried on.
const KERNEL: &str = include_str!("../../cases/saxpy.mlir");

/// An output that an outside tool must accept.
#[derive(Debug)]
pub struct Written {
    /// The command line that gave it.
    pub flags: String,
    /// Whether it is SPIR-V, and not LLVM IR.
    pub is_spirv: bool,
    /// The output.
    pub bytes: Vec<u8>,
}

impl Reader {
    /// Compiles `input`, for a target and with passes that follow from its bytes.
    ///
    /// # Panics
    /// If an error has no location, or if what we print does not read back as the same.
    pub fn exercise(self, input: &[u8]) -> Vec<Written> {
        let mut rng = Rng::with_seed(FxBuildHasher.hash_one(input));
        let passes: Vec<_> = PASSES.into_iter().filter(|_| rng.u8(..3) == 0).collect();
        self.compile(input, rng.choice(TARGETS).as_slice(), &[&passes])
    }

    /// The same for every target, with no pass and with all.
    pub fn exercise_fully(self, input: &[u8]) -> Vec<Written> {
        self.compile(input, &TARGETS[1..], &[&[], &PASSES])
    }

    fn compile(self, input: &[u8], targets: &[&str], pipelines: &[&[&str]]) -> Vec<Written> {
        let as_option = |name| {
            let flag = format!("--{name}={}", String::from_utf8_lossy(input));
            Vec::from_iter(lower(&[&flag], KERNEL.as_bytes(), false))
        };
        let (format, targets) = match self {
            Self::Layout => return as_option("data-layout"),
            Self::Pipeline => return as_option("pass-pipeline"),
            Self::Mlir => ("--input-format=mlir", targets),
            Self::LlvmIr => ("--input-format=llvm-ir", targets),
            Self::Spirv => ("--input-format=spirv", &[VULKAN][..]),
            Self::Pliron => ("--input-format=pliron", targets),
        };
        let Some(printed) = compile(&[format], input) else { return Vec::new() };
        let again = run(&[], &printed);
        assert!(
            again.status == 0 && again.output == printed,
            "this does not read back:\n{}\n{}{}",
            String::from_utf8_lossy(&printed),
            again.messages,
            String::from_utf8_lossy(&again.output)
        );
        let mut written = Vec::new();
        for &target in targets {
            for passes in pipelines {
                let flags = [&[format, target, "--verify-each"], *passes].concat();
                if let Some(output) = lower(&flags, input, target == VULKAN) {
                    written.push(output);
                    compile(&[&flags, UNJUDGED[input.len() % UNJUDGED.len()]].concat(), input);
                }
            }
        }
        written
    }
}

fn lower(flags: &[&str], input: &[u8], is_spirv: bool) -> Option<Written> {
    let flags = [flags, &[if is_spirv { "--emit=spirv" } else { "--emit=llvm-ir" }]].concat();
    compile(&flags, input).map(|bytes| Written { flags: flags.join(" "), is_spirv, bytes })
}

/// The output, unless the input is refused as it should be.
pub(crate) fn compile(flags: &[&str], input: &[u8]) -> Option<Vec<u8>> {
    let Outcome { status, output, messages, .. } = run(flags, input);
    let is_unplaced = |line: &str| line.starts_with("<stdin>: error");
    let needs_line = status == 1 && !flags.contains(&"--input-format=spirv");
    assert!(
        !(needs_line && messages.lines().any(is_unplaced)),
        "{flags:?}: no location: {messages}"
    );
    assert!(status == 0 || messages.contains("error: "), "{flags:?}: no cause: {messages}");
    (status == 0).then_some(output)
}

fn run(flags: &[&str], input: &[u8]) -> Outcome {
    static DRIVER: LazyLock<Driver> = LazyLock::new(|| Driver::new("ptr-opt"));
    let flags = flags.iter().filter(|flag| !flag.is_empty());
    DRIVER.run(flags.chain(&["--allow-unregistered-dialect"]), input)
}
