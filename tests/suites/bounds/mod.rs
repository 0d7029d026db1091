//! `--check-bounds`: checked programs keep their results, and stay inside their objects.

mod faults;
mod generate;
mod model;
mod random;

use std::path::PathBuf;

use ptr_tests::{CLANG, LLI, Trial, expect_generated, file_trials, files, opt, read, run, trial};

use crate::devices::Argument::{Buffer, Number};
use crate::devices::{Device, Grid};

pub(crate) fn trials() -> Vec<Trial> {
    let mut trials = file_trials("bounds", "mlir");
    trials.extend(file_trials("bounds", "ll"));
    // More seeds than these are for a look by hand.
    let more = std::env::var("PTR_BOUNDS_SEEDS").ok().map(|count| count.parse().unwrap());
    for (device, seeds) in [(Device::Host, 4), (Device::OpenCl, 2), (Device::Vulkan, 2)] {
        for seed in 0..more.unwrap_or(seeds) {
            let name = format!("bounds/random {seed} on {}", device.name());
            trials.push(device.trial(name, move || random::run(device, seed)));
        }
    }
    for device in [Device::OpenCl, Device::Vulkan] {
        trials.push(
            device.trial(format!("bounds/barriers on {}", device.name()), move || barriers(device)),
        );
    }
    for device in [Device::Nvptx, Device::Amdgpu, Device::OpenCl, Device::Vulkan] {
        trials.push(
            device.trial(format!("bounds/compile for {}", device.name()), move || compiles(device)),
        );
    }
    for level in ["-O1", "-O2"] {
        trials.push(trial(format!("bounds/C at {level}"), &[CLANG, LLI], move || c_program(level)));
    }
    trials.extend(faults::trials());
    trials.push(trial("bounds/the manual's counts", &[], counts));
    trials
}

fn words(buffers: Vec<Vec<u8>>) -> Vec<Vec<i32>> {
    let words = |bytes: &Vec<u8>| {
        bytes.as_chunks().0.iter().map(|&word| i32::from_le_bytes(word)).collect()
    };
    buffers.iter().map(words).collect()
}

/// Threads past the end still meet the others at each barrier, and one of them fills the record.
fn barriers(device: Device) {
    const SIZE: usize = 501;
    let text = read("bounds/programs/tile.mlir");
    let input: Vec<_> = (1..=1024).collect();
    let doubled = |at: usize| if at < SIZE && at ^ 7 < SIZE { 2 * input[at ^ 7] } else { 0 };
    let memref = |words| [Number(0), Buffer(words), Number(0), Number(SIZE as i64), Number(1)];
    for (policy, record) in
        [("trap", Some(Buffer(&[0; 3]))), ("trap", Some(Number(0))), ("skip", None)]
    {
        let program = device
            .compile(&format!("--check-bounds='policy={policy} unknown=error'"), &text)
            .unwrap();
        let arguments: Vec<_> =
            [memref(&input), memref(&[0; 1024])].into_iter().flatten().chain(record).collect();
        let buffers = words(program.launch("k", Grid::linear(128, 8), &arguments).unwrap());
        assert_eq!(buffers[1], (0..1024).map(doubled).collect::<Vec<_>>());
        assert!(buffers.get(2).is_none_or(|record| *record == [1, 16, 12]), "{:?}", buffers.get(2));
    }
}

fn compiles(device: Device) {
    for path in
        ["../docs/examples/saxpy.mlir", "../docs/examples/reduce.mlir", "bounds/programs/tile.mlir"]
    {
        for policy in ["trap", "skip"] {
            let flags = format!("--check-bounds='policy={policy} unknown=ignore' --verify-each");
            assert_eq!(
                device.lower(&flags, &read(path)).messages,
                device.lower("", &read(path)).messages
            );
            device.compile(&flags, &read(path)).unwrap();
        }
    }
}

/// clang's output, with its loops as branches: each planted overrun traps, or is skipped.
fn c_program(level: &str) {
    let flags = format!("{level} -g -fno-vectorize -x c -S -emit-llvm -o - -");
    let plain = CLANG.text(&flags, read("bounds/programs/walks.c"));
    let [trapping, skipping] = ["trap", "skip"].map(|policy| {
        opt(
            &format!(
                "--input-format llvm-ir --check-bounds=policy={policy} --verify-each --emit llvm-ir"
            ),
            &plain,
        )
    });
    let status = |ir: &str, planted: u32| {
        let mut lli = LLI.command();
        let program = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&program, ir).unwrap();
        lli.env("LLVM_DISABLE_SYMBOLIZATION", "1").arg(program.path()).arg(planted.to_string());
        lli.output().unwrap().status.code()
    };
    let digest = status(&plain, 0);
    assert!(matches!(digest, Some(0..100)));
    assert_eq!([status(&trapping, 0), status(&skipping, 0)], [digest; 2]);
    for planted in 1..=11 {
        assert_eq!(status(&trapping, planted), None, "overrun {planted} must trap");
        assert!(
            matches!(status(&skipping, planted), Some(0..100)),
            "overrun {planted} must be skipped"
        );
    }
}

fn counts() {
    let mut table = "| Kernel | Accesses | Proved | Checked before a loop | Checked in place | Unchecked |\n|---|--:|--:|--:|--:|--:|\n".to_owned();
    let everyday = "matmul stencil transpose softmax norm spmv histogram".split(' ');
    let everyday = everyday.map(|name| PathBuf::from(format!("kernels/everyday/{name}.mlir")));
    for path in files("../docs/examples/bounds", "mlir").into_iter().chain(everyday) {
        let outcome =
            run("--target nvptx64-nvidia-cuda --check-bounds='report unknown=ignore'", read(&path));
        assert_eq!(outcome.status, 0, "{}", outcome.messages);
        let mut sums = [0u32; 5];
        for remark in
            outcome.messages.lines().filter_map(|line| line.split_once("remark: accesses in "))
        {
            let numbers = remark
                .1
                .split("; ")
                .map(|count| count.rsplit(' ').next().unwrap().parse::<u32>().unwrap());
            sums.iter_mut().zip(numbers).for_each(|(sum, number)| *sum += number);
        }
        let folder = path.parent().unwrap().file_name().unwrap().display();
        let (name, sums) = (path.file_stem().unwrap().display(), sums.map(|sum| sum.to_string()));
        table += &format!("| `{folder}/{name}` | {} |\n", sums.join(" | "));
    }
    expect_generated("docs/bounds.md", &table);
}
