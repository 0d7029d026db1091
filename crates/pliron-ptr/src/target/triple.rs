//! What a triple says, as LLVM 22 reads it.

/// The first part of a triple, under the name that the built-in targets have for it.
pub(super) fn architecture(triple: &str) -> &str {
    match triple.split('-').next().unwrap_or_default() {
        "amd64" | "x86_64h" => "x86_64",
        "arm64" | "arm64e" => "aarch64",
        "bpf" => "bpfel",
        "i386" | "i486" | "i586" | "i786" | "i886" | "i986" => "i686",
        "ppc64le" => "powerpc64le",
        name if arm_version(name).is_some() && name.contains("eb") => "armeb",
        name if arm_version(name).is_some() => "arm",
        // SPIR-V's may end in a version: `spirv64v1.4`, `spirv1.6`.
        name if name.starts_with("spirv1.") => "spirv",
        name => name.split_once("v1.").map_or(name, |(plain, _)| plain),
    }
}

/// What follows the `v` of a 32-bit Arm or Thumb architecture: `7em` of `thumbebv7em`, or nothing.
fn arm_version(name: &str) -> Option<&str> {
    let rest =
        ["arm", "thumb", "xscale"].into_iter().find_map(|family| name.strip_prefix(family))?;
    let rest = rest.trim_start_matches("eb").trim_end_matches("eb");
    let version = rest.strip_prefix('v').filter(|it| it.starts_with(|c: char| c.is_ascii_digit()));
    version.or(rest.is_empty().then_some(rest))
}

/// The procedure call standards of 32-bit Arm, which align types differently.
#[derive(PartialEq)]
enum ArmAbi {
    Apcs,
    Aapcs,
    Watch,
}

/// As LLVM's `ARM::computeDefaultTargetABI`.
fn arm_abi(triple: &str) -> ArmAbi {
    let version = triple.split('-').next().and_then(arm_version).unwrap_or_default();
    if !is_mach_o(triple) {
        let is_old = names(triple, &["netbsd"]) && !triple.contains("eabi");
        return if is_old { ArmAbi::Apcs } else { ArmAbi::Aapcs };
    }
    let is_microcontroller = version.ends_with('m') || version.contains("m.");
    if is_microcontroller || names(triple, &["eabi"]) || !is_darwin(triple) {
        ArmAbi::Aapcs
    } else if version == "7k" {
        ArmAbi::Watch
    } else {
        ArmAbi::Apcs
    }
}

pub(super) fn is_apcs(triple: &str) -> bool {
    arm_abi(triple) == ArmAbi::Apcs
}

pub(super) fn is_watch(triple: &str) -> bool {
    arm_abi(triple) == ArmAbi::Watch
}

/// Whether a part after the architecture starts with one of `words`, which a version may follow.
pub(super) fn names(triple: &str, words: &[&str]) -> bool {
    triple.split('-').skip(1).any(|part| words.iter().any(|word| part.starts_with(word)))
}

/// The object format at the end of a triple, which wins over that of its system.
fn stated_format(triple: &str) -> Option<&'static str> {
    ["elf", "macho", "coff"].into_iter().find(|format| triple.ends_with(format))
}

pub(super) fn is_darwin(triple: &str) -> bool {
    let systems =
        ["darwin", "macos", "ios", "tvos", "watchos", "bridgeos", "driverkit", "xros", "visionos"];
    names(triple, &systems)
}

pub(super) fn is_mach_o(triple: &str) -> bool {
    stated_format(triple).map_or(is_darwin(triple), |format| format == "macho")
}

pub(super) fn is_windows(triple: &str) -> bool {
    names(triple, &["windows", "win32", "mingw", "cygwin", "msys", "uefi"])
}

/// Whether it is Windows with Microsoft's C library, which is the default there.
pub(super) fn is_msvc(triple: &str) -> bool {
    let others = ["gnu", "mingw", "cygwin", "cygnus", "msys", "itanium", "uefi"];
    is_windows(triple) && !names(triple, &others)
}

pub(super) fn is_coff(triple: &str) -> bool {
    stated_format(triple).map_or(is_windows(triple), |format| format == "coff")
}

pub(super) fn is_windows_coff(triple: &str) -> bool {
    is_windows(triple) && is_coff(triple)
}

/// Whether it asks for Vulkan on one of OpenCL's architectures. clang refuses that, and llc would
/// make a shader of a kernel.
pub(super) fn is_physical_vulkan(triple: &str) -> bool {
    ["spir", "spir64", "spirv32", "spirv64"].contains(&architecture(triple))
        && names(triple, &["vulkan"])
}
