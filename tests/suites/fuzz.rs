//! Seeded mutants, what the fuzzers found, and their corpus if there is one, all judged by real tools.

use std::fs;
use std::panic::catch_unwind;
use std::path::Path;

use ptr_fuzz::{Reader, Written};
use ptr_tests::{LLVM_AS, SPIRV_VAL, Trial, trial};

type Exercise = fn(Reader, &[u8]) -> Vec<Written>;

pub(crate) fn trials() -> Vec<Trial> {
    // `PTR_MUTANTS=100000` makes a longer search of it.
    let count = std::env::var("PTR_MUTANTS").map_or(300, |count| count.parse().expect("a number"));
    let mut trials = Vec::new();
    for (reader, name) in Reader::ALL {
        trials.push(trial(format!("fuzz/{name} mutants"), &[LLVM_AS, SPIRV_VAL], move || {
            let seeds = [reader.seeds(), saved("corpus", name)].concat();
            let mutants = (0..count).zip(seeds.iter().cycle());
            let written = hold(
                reader,
                Reader::exercise,
                mutants.map(|(number, seed)| reader.mutate(seed, number)),
            );
            assert!(written > 0, "some mutants get as far as an output");
        }));
        let ways: [(_, Exercise); 2] =
            [("findings", Reader::exercise_fully), ("corpus", Reader::exercise)];
        for (folder, exercise) in ways {
            let inputs = saved(folder, name);
            if inputs.is_empty() {
                continue;
            }
            trials.push(trial(format!("fuzz/{name} {folder}"), &[LLVM_AS, SPIRV_VAL], move || {
                hold(reader, exercise, inputs.into_iter());
            }));
        }
    }
    trials
}

fn saved(folder: &str, target: &str) -> Vec<Vec<u8>> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz").join(folder).join(target);
    // A running fuzzer deletes the files that it has shortened.
    path.read_dir()
        .into_iter()
        .flatten()
        .filter_map(|entry| fs::read(entry.ok()?.path()).ok())
        .collect()
}

/// Holds the reader to its promises on every input, and counts the outputs.
fn hold(reader: Reader, exercise: Exercise, inputs: impl Iterator<Item = Vec<u8>>) -> usize {
    let (mut written, mut broken) = (0, 0);
    for input in inputs {
        match catch_unwind(|| exercise(reader, &input).iter().inspect(|one| judge(one)).count()) {
            Ok(outputs) => written += outputs,
            Err(_) => {
                let (_, path) = tempfile::NamedTempFile::new().unwrap().keep().unwrap();
                fs::write(&path, input).unwrap();
                eprintln!("the input is in {}", path.display());
                broken += 1;
            }
        }
    }
    assert_eq!(broken, 0, "inputs that broke a promise");
    written
}

fn judge(written: &Written) {
    let verdict = match written.is_spirv {
        true => SPIRV_VAL.run("--target-env vulkan1.2 -", &written.bytes),
        false => LLVM_AS.run("-disable-output", &written.bytes),
    };
    let complaint = String::from_utf8_lossy(&verdict.stderr);
    // LLVM only warns of debug info that it drops.
    let is_accepted = verdict.status.success() && !complaint.contains("invalid debug info");
    assert!(is_accepted, "`{}` writes what is refused: {complaint}", written.flags);
}
