//! Launches a kernel in a copy of this program, so that a driver's crash fails only one trial.
//!
//! The command line describes the launch, and standard input holds the arguments' bytes and then
//! the code. The buffers come back in a file, since drivers print to standard output.

use std::io::Read;
use std::process::Command;
use std::time::Duration;

use pliron_ptr_launch::KernelInfo;

use super::{Device, Grid, Passed, Program, TIME_LIMIT, filter, foreign, lavapipe, pocl_prefix};

const FLAG: &str = "--launch-kernel";
const INFO_FILE: &str = "kernels.json";
const RESULT_FILE: &str = "buffers";

/// Gives the buffers, one after the other.
pub(super) fn launch(
    Program { device, code, info }: &Program,
    kernel: &str,
    grid: Grid,
    passed: &[Passed],
) -> Result<Vec<u8>, String> {
    let (folder, mut input) = (tempfile::tempdir().unwrap(), Vec::new());
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.current_dir(&folder).args([FLAG, &device.name(), kernel]);
    command.args(grid.groups.iter().chain(&grid.size).map(u32::to_string));
    for argument in passed {
        let (kind, bytes) = match argument {
            Passed::Value(bytes) => ("value", &bytes[..]),
            Passed::Buffer(bytes) => ("buffer", &bytes[..]),
            Passed::Workgroup(size) => ("workgroup", &size.to_le_bytes()[..]),
        };
        command.args([kind, &bytes.len().to_string()]);
        input.extend_from_slice(bytes);
    }
    input.extend_from_slice(code);
    std::fs::write(folder.path().join(INFO_FILE), serde_json::to_vec(info).unwrap()).unwrap();
    if *device == Device::OpenCl {
        command.env("OCL_ICD_VENDORS", pocl_prefix().join("etc/OpenCL/vendors"));
        command.env("POCL_CACHE_DIR", folder.path());
    }
    filter(&mut command, &input)?;
    std::fs::read(folder.path().join(RESULT_FILE)).map_err(|_| "the driver gave up".to_owned())
}

/// If this process is such a copy, does the launch and exits.
pub(crate) fn serve_launch() {
    let words: Vec<_> = std::env::args().skip(1).collect();
    let [flag, device, kernel, rest @ ..] = &words[..] else { return };
    if flag != FLAG {
        return;
    }
    std::thread::spawn(|| {
        std::thread::sleep(Duration::from_secs(TIME_LIMIT.into()));
        eprintln!("the kernel hangs");
        std::process::exit(1);
    });
    let triple = |start: usize| std::array::from_fn(|at| rest[start + at].parse().unwrap());
    let grid = Grid { groups: triple(0), size: triple(3) };
    let mut input = Vec::new();
    std::io::stdin().read_to_end(&mut input).unwrap();
    let mut code = &input[..];
    let passed = rest[6..].as_chunks().0.iter().map(|[kind, size]| {
        let bytes = code.split_off(..size.parse().unwrap()).unwrap();
        match kind.as_str() {
            "value" => Passed::Value(bytes.into()),
            "buffer" => Passed::Buffer(bytes.into()),
            _ => Passed::Workgroup(u32::from_le_bytes(bytes.try_into().unwrap())),
        }
    });
    let passed: Vec<_> = passed.collect();
    let info: KernelInfo = serde_json::from_slice(&std::fs::read(INFO_FILE).unwrap()).unwrap();
    let described = info.kernel(kernel).unwrap();
    let buffers = match Device::ALL.into_iter().find(|each| each.name() == *device) {
        Some(Device::OpenCl) => foreign::launch_on_pocl(code, kernel, grid, &passed),
        Some(Device::Nvptx) => foreign::launch_on_cuda(code, kernel, grid, &passed),
        Some(Device::Vulkan) => lavapipe::launch(code, described, grid, &passed),
        _ => panic!("there is no driver for {device}"),
    };
    std::fs::write(RESULT_FILE, buffers).unwrap();
    std::process::exit(0);
}
