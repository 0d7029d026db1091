//! The SPIR-V back end, as spirv-val, glslang, MLIR and lavapipe judge it.

mod arguments;
mod chosen;
mod converted;
mod damage;
mod kernels;
mod modules;
mod programs;
mod shaders;
mod sweep;

use ptr_tests::{SPIRV_VAL, Tool, Trial, file_trials, opt, opt_bytes, trial};

const VULKAN: &str = "--target spirv-unknown-vulkan1.2-compute";

pub(crate) fn trials() -> Vec<Trial> {
    let all = [
        file_trials("spirv", "mlir"),
        arguments::trials(),
        chosen::trials(),
        converted::trials(),
        damage::trials(),
        kernels::trials(),
        modules::trials(),
        programs::trials(),
        shaders::trials(),
        sweep::trials(),
    ];
    all.into_iter().flatten().collect()
}

/// A trial that needs lavapipe and spirv-val beside `tools`.
fn device_trial(
    name: impl Into<String>,
    tools: &[Tool],
    body: impl FnOnce() + Send + 'static,
) -> Trial {
    let trial = trial(name, &[tools, &[SPIRV_VAL]].concat(), body);
    let lacks_device = !crate::devices::lavapipe::is_installed()
        && std::env::var_os("PTR_REQUIRE_TOOLS").is_none();
    let is_ignored = trial.has_ignored_flag() || lacks_device;
    trial.with_ignored_flag(is_ignored)
}

/// Gives back a binary that every spirv-val on the `PATH` accepts, since their rules differ.
fn valid_in(environment: &str, binary: Vec<u8>) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &binary).unwrap();
    let mut validators: Vec<_> =
        which::which_all("spirv-val").unwrap().map(|path| path.canonicalize().unwrap()).collect();
    validators.sort();
    validators.dedup();
    assert!(!validators.is_empty(), "spirv-val is not installed");
    for validator in validators {
        let mut command = std::process::Command::new(&validator);
        let output = command.args(["--target-env", environment]).arg(file.path()).output().unwrap();
        assert!(
            output.status.success(),
            "{}: {}",
            validator.display(),
            String::from_utf8_lossy(&output.stderr)
        );
    }
    binary
}

/// A valid binary for Vulkan 1.2.
fn compile(flags: &str, text: &str) -> Vec<u8> {
    valid_in("vulkan1.2", opt_bytes(&format!("{VULKAN} {flags} --verify-each --emit spirv"), text))
}

fn text_of(binary: &[u8]) -> String {
    opt("--input-format spirv", binary)
}

/// Every form of a module's text means the same.
fn check_forms(text: &str) {
    let printed = opt("", text);
    for form in ["", "--mlir-print-op-generic", "--mlir-print-debuginfo"] {
        assert_eq!(opt("", opt(form, text)), printed, "through `{form}`");
    }
    assert_eq!(
        opt("--input-format pliron", opt("--emit pliron", text)),
        printed,
        "through pliron's text"
    );
}

fn words_of(binary: &[u8]) -> Vec<u32> {
    binary.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

/// The offset, opcode and operands of each instruction.
fn instructions(binary: &[u8]) -> Vec<(usize, u32, Vec<u32>)> {
    let (words, mut offset, mut all) = (words_of(binary), 5, Vec::new());
    while let Some(&first) = words.get(offset) {
        let end = offset + (first >> 16) as usize;
        all.push((offset, first & 0xFFFF, words[offset + 1..end].to_vec()));
        offset = end;
    }
    all
}

const ALIASED: u32 = 20;
const RESTRICT: u32 = 19;
const ALIASED_POINTER: u32 = 5356;
const RESTRICT_POINTER: u32 = 5355;

/// The decorations of every parameter in a binary, each once, found without our reader.
fn parameter_decorations(binary: &[u8]) -> Vec<Vec<u32>> {
    const PARAMETER: u32 = 55;
    const DECORATE: u32 = 71;
    let all = instructions(binary);
    let of = |id| {
        let own =
            all.iter().filter(|(_, opcode, operands)| *opcode == DECORATE && operands[0] == id);
        Vec::from_iter(own.map(|each| each.2[1]).collect::<std::collections::BTreeSet<_>>())
    };
    all.iter().filter(|each| each.1 == PARAMETER).map(|each| of(each.2[1])).collect()
}
