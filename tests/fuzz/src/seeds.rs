//! Small valid inputs to start from, made of the tests' own files.

use std::fs;
use std::path::Path;

use crate::Reader;
use crate::promises::compile;

/// A longer input costs more than it finds.
const LONGEST: usize = 5000;

const LAYOUTS: [&str; 4] = [
    "e-p6:32:32-i64:64-i128:128-v16:16-v32:32-n16:32:64",
    "e-m:e-p:64:64-p3(local):32:32:32:16-p7:160:256:256:32-f80:128-S32-A5-G1-ni:7:8",
    "E-P1-p:16:8-i8:8-f64:8-a:8-Fn32-n8",
    "e-pu1:64:64:128-pe2:128:128:128:64-Fi8-v1024:1024-a:0:32",
];

const PIPELINES: [&str; 3] = [
    "builtin.module(canonicalize, func.func(expand-fat-pointers), convert-scf-to-cf)",
    "annotate-arg-spaces,infer-address-spaces,convert-to-llvm,infer-arg-attrs,lower-arg-metadata",
    "any(add-line-tables{}, convert-to-llvm, canonicalize)",
];

impl Reader {
    /// Inputs that it accepts, in a fixed order.
    pub fn seeds(self) -> Vec<Vec<u8>> {
        let written = |flags: &[&str]| -> Vec<_> {
            Self::Mlir.seeds().iter().filter_map(|module| compile(flags, module)).collect()
        };
        let mut seeds = match self {
            Self::Mlir => pieces("mlir", &[]),
            Self::LlvmIr => {
                [pieces("ll", &["--input-format=llvm-ir"]), written(&["--emit=llvm-ir"])].concat()
            }
            Self::Spirv => written(&["--target=spirv-unknown-vulkan1.2-compute", "--emit=spirv"]),
            Self::Pliron => written(&["--emit=pliron"]),
            Self::Layout => LAYOUTS.map(Vec::from).into(),
            Self::Pipeline => PIPELINES.map(Vec::from).into(),
        };
        seeds.retain(|seed| seed.len() <= LONGEST);
        seeds
    }
}

/// Each file, part of a split file and paragraph that is valid alone, without its comments.
fn pieces(extension: &str, flags: &[&str]) -> Vec<Vec<u8>> {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let entries = |folder: &Path| folder.read_dir().into_iter().flatten().flatten();
    let folders = entries(&tests).map(|entry| entry.path()).chain([tests.join("../docs/examples")]);
    let files = folders.flat_map(|folder| entries(&folder).map(|entry| entry.path()));
    let mut pieces = Vec::new();
    for path in files.filter(|path| path.extension().is_some_and(|own| own == extension)) {
        let text = fs::read_to_string(path).expect("a test file is text");
        for part in text.split("-----\n") {
            let is_code = |line: &&str| !line.trim_start().starts_with([';', '/']);
            let code: String = part.split_inclusive('\n').filter(is_code).collect();
            let is_alias = |line: &&str| line.starts_with(['!', '#']) && extension == "mlir";
            let aliases: String = code.split_inclusive('\n').filter(is_alias).collect();
            pieces.extend(code.split("\n\n").map(|paragraph| format!("{aliases}{paragraph}\n")));
            pieces.push(code);
        }
    }
    pieces.sort();
    pieces.dedup_by(|a, b| a.trim() == b.trim());
    pieces.retain(|piece| piece.len() <= LONGEST && compile(flags, piece.as_bytes()).is_some());
    pieces.into_iter().map(String::into_bytes).collect()
}
