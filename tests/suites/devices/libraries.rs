//! Links LLVM IR with the vendors' libraries of math functions, as `docs/math.md` shows.

use std::path::PathBuf;

use ptr_tests::{PTXAS, Tool, Trial};

use super::{Device, filter};

const LLVM_LINK: Tool = Tool(&["llvm-link-22"]);

/// ocml, and the files that set its options for gfx90a.
const OCML: [&str; 6] = [
    "ocml",
    "oclc_isa_version_90a",
    "oclc_daz_opt_off",
    "oclc_finite_only_off",
    "oclc_unsafe_math_off",
    "oclc_correctly_rounded_sqrt_on",
];

/// The prefix of the library's names, and its files. libdevice is installed with ptxas.
fn library(device: Device) -> Option<(&'static str, Vec<PathBuf>)> {
    if device == Device::Nvptx {
        let prefix = PTXAS.path()?.ancestors().nth(2)?.to_owned();
        return Some(("@__nv_", vec![prefix.join("nvvm/libdevice/libdevice.10.bc")]));
    }
    let folder = std::env::var_os("HIP_DEVICE_LIB_PATH");
    let folder = PathBuf::from(folder.unwrap_or("/opt/rocm/amdgcn/bitcode".into()));
    let files = OCML.map(|name| folder.join(name).with_extension("bc"));
    (device == Device::Amdgpu).then(|| ("@__ocml_", files.into()))
}

/// `trial`, ignored if the device has a library that is not installed.
pub(crate) fn needed_by(device: Device, trial: Trial) -> Trial {
    let is_missing = std::env::var_os("PTR_REQUIRE_TOOLS").is_none()
        && library(device).is_some_and(|(_, files)| !files.iter().all(|file| file.exists()));
    let is_ignored = is_missing || trial.has_ignored_flag();
    trial.with_ignored_flag(is_ignored)
}

/// `ir` with a definition of each function of the library that it calls.
pub(crate) fn link(device: Device, ir: &[u8]) -> Result<Vec<u8>, String> {
    let declares = |ir: &[u8], prefix: &str| {
        let text = String::from_utf8_lossy(ir);
        let mut lines = text.lines().filter(|line| line.starts_with("declare"));
        lines.find(|line| line.contains(prefix)).map(str::to_owned)
    };
    let Some((prefix, files)) = library(device).filter(|it| declares(ir, it.0).is_some()) else {
        return Ok(ir.to_vec());
    };
    let flags = ["-S", "--only-needed", "--internalize", "--suppress-warnings", "-"];
    let linked = filter(LLVM_LINK.command().args(flags).args(files), ir)?;
    declares(&linked, prefix).map_or(Ok(linked), |line| Err(format!("the library lacks `{line}`")))
}
