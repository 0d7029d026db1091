//! The extents of saxpy, matmul and stencil end where their last access does.

use fastrand::Rng;
use pliron_ptr_launch::Kind;
use ptr_tests::{CLANG, read};

use super::tracer::{Run, touched};
use crate::devices::{Device, Grid};

/// Gives a kernel's position, a launch and its values. The grid may be too small for the data.
type Launcher = fn(&mut Rng) -> (usize, Grid, Vec<i64>);

fn check(flags: &str, text: &str, launchers: &[Launcher]) {
    let (info, rng) = (Device::Nvptx.describe(flags, text).unwrap(), &mut Rng::with_seed(1));
    let runs = launchers.iter().cycle().take(24 * launchers.len()).map(|launcher| launcher(rng));
    let runs: Vec<_> = runs.map(|(kernel, grid, values)| Run { kernel, grid, values }).collect();
    for (run, ranges) in runs.iter().zip(touched(flags, text, &info, &runs)) {
        let parameters = info.kernels[run.kernel].parameters.iter().enumerate();
        for (at, own) in parameters.filter(|(_, own)| own.kind == Kind::Buffer) {
            let range = ranges[at].clone().unwrap_or_default();
            assert!(range.start >= 0, "{run:?}");
            assert_eq!(run.extent(&info, at), Some(range.end as u64), "{run:?}: {own:?}");
        }
    }
}

fn line(rng: &mut Rng) -> Grid {
    Grid::linear(rng.u32(1..6), rng.u32(1..9))
}

fn plane(rng: &mut Rng) -> Grid {
    Grid { groups: [rng.u32(1..4), rng.u32(1..4), 1], size: [rng.u32(2..5), rng.u32(2..5), 1] }
}

pub(super) fn saxpy() {
    let launcher: Launcher = |rng| {
        let (n, offset, stride) = (rng.i64(1..30), rng.i64(0..9), rng.i64(0..4));
        (0, line(rng), vec![n, 0, 0, 0, offset, n, stride, 0])
    };
    check("", &read("../docs/examples/saxpy.mlir"), &[launcher]);
}

pub(super) fn from_cuda(level: &str) {
    let flags = "-x cuda --cuda-device-only -nocudainc -nocudalib -S -emit-llvm -o - -";
    let ir = CLANG.text(&format!("{level} {flags}"), read("kernel-info/exact.cu"));
    let launchers: [Launcher; 3] = [
        |rng| (0, line(rng), vec![rng.i64(0..30), 0, 0, 0]),
        |rng| (1, plane(rng), vec![rng.i64(1..9), rng.i64(1..9), rng.i64(1..9), 0, 0, 0]),
        |rng| (2, plane(rng), vec![rng.i64(3..9), rng.i64(3..9), 0, 0]),
    ];
    check("--input-format llvm-ir", &ir, &launchers);
}
