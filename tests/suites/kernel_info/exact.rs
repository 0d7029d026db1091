//! The extents of saxpy, matmul and stencil end where their last access does.

use fastrand::Rng;
use pliron_ptr_launch::Kind;
use ptr_tests::{CLANG, read};
use serde_json::json;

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
            assert_eq!(run.extent(&info, at), Some(range.end as u64), "{run:?}: {}", json!(own));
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

pub(super) fn matmul_and_stencil() {
    let matmul: Launcher = |rng| {
        let [rows, columns, inner] = [(); 3].map(|()| 16 * rng.i64(1..3));
        let mut matrix = |rows, columns| [0, 0, 0, rows, columns, columns + rng.i64(0..3), 1];
        let values = [matrix(rows, inner), matrix(inner, columns), matrix(rows, columns)].concat();
        (0, Grid { groups: [columns as u32 / 16, rows as u32 / 16, 1], size: [16, 16, 1] }, values)
    };
    check("", &read("kernels/everyday/matmul.mlir"), &[matmul]);
    let stencil: Launcher = |rng| {
        let rows = rng.i64(1..5);
        (0, Grid::linear(rows as u32, 64), vec![0, 0, 0, 64 * rows, 1, 0, 0, 0, rows, 64, 64, 1])
    };
    check("", &read("kernels/everyday/stencil.mlir"), &[stencil]);
}

pub(super) fn from_cuda(level: &str) {
    let flags = "-x cuda --cuda-device-only -nocudainc -nocudalib -S -emit-llvm -o - -";
    let ir = CLANG.text(&format!("{level} {flags}"), read("kernel-info/exact.cu"));
    let launchers: [Launcher; 4] = [
        |rng| (0, line(rng), vec![rng.i64(0..30), 0, 0, 0]),
        |rng| (1, plane(rng), vec![rng.i64(1..9), rng.i64(1..9), rng.i64(1..9), 0, 0, 0]),
        |rng| (2, plane(rng), vec![rng.i64(3..9), rng.i64(3..9), 0, 0]),
        |rng| (3, line(rng), vec![rng.i64(1..20), rng.i64(0..9), 0, 0, 0]),
    ];
    check("--input-format llvm-ir", &ir, &launchers);
}
