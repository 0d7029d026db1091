//! What a triple says, as LLVM 22 reads it.

/// The first part of a triple, under the name that the built-in targets have for it.
pub(super) fn architecture(triple: &str) -> &str {
    match triple.split('-').next().unwrap_or_default() {
        "amd64" | "x86_64h" => "x86_64",
        "arm64" | "arm64e" => "aarch64",
        "bpf" => "bpfel",
        // SPIR-V's may end in a version: `spirv64v1.4`, `spirv1.6`.
        name if name.starts_with("spirv1.") => "spirv",
        name => name.split_once("v1.").map_or(name, |(plain, _)| plain),
    }
}

/// Whether a part after the architecture starts with one of `words`, which a version may follow.
fn names(triple: &str, words: &[&str]) -> bool {
    triple.split('-').skip(1).any(|part| words.iter().any(|word| part.starts_with(word)))
}

/// The object format at the end of a triple, which wins over that of its system.
fn stated_format(triple: &str) -> Option<&'static str> {
    ["elf", "macho", "coff"].into_iter().find(|format| triple.ends_with(format))
}

pub(super) fn is_mach_o(triple: &str) -> bool {
    let systems =
        ["darwin", "macos", "ios", "tvos", "watchos", "bridgeos", "driverkit", "xros", "visionos"];
    stated_format(triple).map_or(names(triple, &systems), |format| format == "macho")
}

fn is_windows(triple: &str) -> bool {
    names(triple, &["windows", "win32", "mingw", "cygwin", "msys", "uefi"])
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
