//! Files and names that belong to other tools, and what to do about each.

use std::path::Path;

/// A kind of input that no text format reads.
#[derive(Clone, Copy)]
pub(crate) struct Foreign {
    pub(crate) problem: &'static str,
    /// `FILE` stands for the input's name.
    help: &'static str,
    /// The format of ours that reads it.
    pub(crate) format: Option<&'static str>,
}

const fn foreign(problem: &'static str, help: &'static str) -> Foreign {
    Foreign { problem, help, format: None }
}

const BITCODE: Foreign = foreign(
    "LLVM bitcode is not supported",
    "turn it into text with `llvm-dis FILE -o text.ll`, or give clang `-S`",
);
const SPIRV: Foreign = Foreign {
    format: Some("spirv"),
    ..foreign("this is a SPIR-V binary, not text", "give `--input-format spirv`")
};
const UTF_16: &str = "this is UTF-16 text, and only UTF-8 is read";
const UTF_32: Foreign = foreign(
    "this is UTF-32 text, and only UTF-8 is read",
    "convert it with `iconv -f UTF-32 -t UTF-8 FILE`",
);
const MARKED_UTF_16: Foreign = foreign(UTF_16, "convert it with `iconv -f UTF-16 -t UTF-8 FILE`");

/// How each kind of file starts.
#[rustfmt::skip]
const MAGIC: &[(&[u8], Foreign)] = &[
    (b"BC\xC0\xDE", BITCODE),
    (b"\xDE\xC0\x17\x0B", BITCODE),
    (b"ML\xEFR", foreign("MLIR bytecode is not supported", "turn it into text with `mlir-opt FILE -o text.mlir`")),
    (b"\x03\x02\x23\x07", SPIRV),
    (b"\x07\x23\x02\x03", SPIRV),
    (b"\xFF\xFE\0\0", UTF_32),
    (b"\0\0\xFE\xFF", UTF_32),
    (b"\xFF\xFE", MARKED_UTF_16),
    (b"\xFE\xFF", MARKED_UTF_16),
    (b"\x7FELF", foreign("this is an ELF object, not IR", "have the compiler write IR, as with `clang -S -emit-llvm`")),
    (b"\x1F\x8B", foreign("this is compressed with gzip", "unpack it with `gunzip`")),
];

impl Foreign {
    /// What `bytes` are, if they are no UTF-8 text. Only where text is wanted does it guess.
    pub(crate) fn of(bytes: &[u8], wants_text: bool) -> Option<Self> {
        if let Some(row) = MAGIC.iter().find(|row| bytes.starts_with(row.0)) {
            return Some(row.1);
        }
        let start = &bytes[..bytes.len().min(1024)];
        match start {
            _ if !wants_text => None,
            // With no byte order mark, the first characters show it: they are ASCII.
            [1..=127, 0, 1..=127, 0, ..] => {
                Some(foreign(UTF_16, "convert it with `iconv -f UTF-16LE -t UTF-8 FILE`"))
            }
            [0, 1..=127, 0, 1..=127, ..] => {
                Some(foreign(UTF_16, "convert it with `iconv -f UTF-16BE -t UTF-8 FILE`"))
            }
            _ => (start.contains(&0) && str::from_utf8(bytes).is_err()).then_some(foreign(
                "the input is not UTF-8 text, but binary data",
                "`file FILE` may tell what it is",
            )),
        }
    }

    /// What to do with the file at `path`, or with standard input.
    pub(crate) fn help(self, path: Option<&Path>) -> String {
        self.help.replace("FILE", &path.map_or("-".into(), Path::to_string_lossy))
    }
}

/// Extensions of what other tools write, what each is, our flags for that tool, and its command.
#[rustfmt::skip]
const OUTPUTS: &[(&str, &str, &str, &str)] = &[
    ("ptx", "PTX", "--target nvptx64-nvidia-cuda --emit llvm-ir", "llc -mcpu=sm_80"),
    ("cubin fatbin", "NVIDIA's machine code", "--target nvptx64-nvidia-cuda --emit llvm-ir", "llc -mcpu=sm_80 | ptxas -arch=sm_80 -"),
    ("hsaco", "AMD's machine code", "--target amdgcn-amd-amdhsa --emit llvm-ir", "clang -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib -x ir -"),
    ("bc", "LLVM bitcode", "--emit llvm-ir", "llvm-as"),
    ("o obj", "an object file", "--emit llvm-ir", "llc -filetype=obj"),
    ("s asm", "assembly", "--emit llvm-ir", "llc"),
    ("mlirbc", "MLIR bytecode", "--emit mlir", "mlir-opt --emit-bytecode"),
    ("spvasm", "SPIR-V assembly", "--emit spirv", "spirv-dis"),
];

/// Refuses an `output` whose extension asks for what another tool writes.
pub(crate) fn check_output(tool: &str, input: Option<&Path>, output: &Path) -> Result<(), String> {
    let extension = output.extension().unwrap_or_default();
    let is_listed = |list: &str| list.split(' ').any(|known| extension.eq_ignore_ascii_case(known));
    let Some((_, what, flags, next)) = OUTPUTS.iter().find(|row| is_listed(row.0)) else {
        return Ok(());
    };
    let (input, output) = (input.unwrap_or("-".as_ref()).display(), output.display());
    Err(format!(
        "`{output}` would be {what}, which {tool} does not write\n\n  \
         tip: {tool} {input} {flags} | {next} -o {output}\n  \
         tip: to write IR under that name, give `--emit`"
    ))
}

/// How the names of processors, vendors and APIs start, and the triple for them.
const TARGETS: &[(&str, &str)] = &[
    ("sm_ compute_ sm7 sm8 sm9 cuda nvidia nvvm ptx", "nvptx64-nvidia-cuda"),
    ("gfx amd hip rocm rocdl", "amdgcn-amd-amdhsa"),
    ("vulkan", "spirv-unknown-vulkan1.3-compute"),
    ("opencl", "spirv64-unknown-unknown"),
    ("wasm", "wasm32-unknown-unknown"),
    ("x86-64 x64", "x86_64-unknown-linux-gnu"),
];

/// Refuses an unknown `--target` that is a name for one of ours.
pub(crate) fn check_target(name: &str) -> Result<(), String> {
    let lower = name.to_ascii_lowercase();
    let fits = |starts: &str| starts.split(' ').any(|start| lower.starts_with(start));
    let Some((_, triple)) = TARGETS.iter().find(|row| fits(row.0)) else { return Ok(()) };
    let mut message = format!("`{name}` is no known triple\n\n  tip: use `--target {triple}`");
    if lower.starts_with("sm_") || lower.starts_with("gfx") {
        message += &format!(", and give llc `-mcpu={lower}`");
    }
    Err(message)
}
