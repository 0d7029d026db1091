//! Seeded mutants, what the fuzzers found, and their corpus if there is one, all judged by real tools.

use std::fs;
use std::panic::catch_unwind;
use std::path::Path;

use ptr_fuzz::Reader;
use ptr_tests::{OPT, SPIRV_VAL, Trial, trial};

pub(crate) fn trials() -> Vec<Trial> {
    // `PTR_MUTANTS=100000` makes a longer search of it.
    let count = std::env::var("PTR_MUTANTS").map_or(300, |count| count.parse().expect("a number"));
    let mut trials = Vec::new();
    for (reader, name) in Reader::ALL {
        trials.push(trial(format!("fuzz/{name} mutants"), &[OPT, SPIRV_VAL], move || {
            let seeds = reader.seeds();
            let mutants = (0..count).zip(seeds.iter().cycle());
            let written = hold(reader, mutants.map(|(number, seed)| reader.mutate(seed, number)));
            assert!(written > 0, "some mutants get as far as an output");
        }));
        for folder in ["findings", "corpus"] {
            let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz").join(folder).join(name);
            let Ok(entries) = path.read_dir() else { continue };
            trials.push(trial(format!("fuzz/{name} {folder}"), &[OPT, SPIRV_VAL], move || {
                hold(reader, entries.map(|entry| fs::read(entry.unwrap().path()).unwrap()));
            }));
        }
    }
    trials
}

/// Holds the reader to its promises on every input, and counts those that gave an output.
fn hold(reader: Reader, inputs: impl Iterator<Item = Vec<u8>>) -> usize {
    let (mut written, mut kept) = (0, Vec::new());
    for input in inputs {
        match catch_unwind(|| judge(reader, &input)) {
            Ok(has_output) => written += usize::from(has_output),
            Err(_) => {
                let (_, path) = tempfile::NamedTempFile::new().unwrap().keep().unwrap();
                fs::write(&path, input).unwrap();
                eprintln!("the input is in {}", path.display());
                kept.push(path);
            }
        }
    }
    assert!(kept.is_empty(), "{} inputs broke a promise", kept.len());
    written
}

fn judge(reader: Reader, input: &[u8]) -> bool {
    let Some(written) = reader.exercise(input) else { return false };
    let verdict = match written.is_spirv {
        true => SPIRV_VAL.run("--target-env vulkan1.2 -", &written.bytes),
        false => OPT.run("-passes=verify -disable-output", &written.bytes),
    };
    let complaint = String::from_utf8_lossy(&verdict.stderr);
    // LLVM only warns of debug info that it drops.
let is_accepted = verdict.status.success() && !complaint.contains("invalid debug info");
assert!(is_accepted, "`{}` writes what is refused: {complaint}", written.flags);
    true
}
