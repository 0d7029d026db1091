//! Kernels go unchanged through each GPU's tools, and compute the right thing on PoCL.

mod everyday;
pub(crate) mod toolchain;

use ptr_tests::{LLC, Trial, opt, read, trial};
use toolchain::Argument::{Buffer, Number, Value};
use toolchain::{ALL, AMDGPU, NVPTX, POCL_TOOLS, run_on_pocl};

const SAXPY: &str = "../docs/examples/saxpy.mlir";
const REDUCE: &str = "../docs/examples/reduce.mlir";
const INDICES: &str = "kernels/indices.mlir";
const NULL: &str = "kernels/null.mlir";
const BUFFERS: &str = "kernels/buffers.mlir";
const SLOTS: &str = "kernels/slots.mlir";
const EXTREMES: &str = "kernels/extremes.mlir";
const PACKED: &str = "kernels/packed.mlir";
const ORDERED: &str = "kernels/ordered.mlir";
const WIDE_ATOMICS: &str = "kernels/wide-atomics.mlir";

pub(crate) fn trials() -> Vec<Trial> {
    let mut trials = vec![
        trial("kernels/saxpy runs", POCL_TOOLS, saxpy),
        trial("kernels/reduce runs", POCL_TOOLS, reduce),
        trial("kernels/indices runs", POCL_TOOLS, indices),
        trial("kernels/null runs", POCL_TOOLS, || {
            let buffers = run_on_pocl(&read(NULL), "null", [1, 1], &[Buffer(&[9; 4]), Number(1)]);
            assert_eq!(buffers, [[0, 0, 1, 1]]);
        }),
        trial("kernels/buffers runs", POCL_TOOLS, || {
            let arguments = [Buffer(&[10, 0]), Buffer(&[0; 3]), Number(3)];
            let buffers = run_on_pocl(&read(BUFFERS), "buffers", [1, 1], &arguments);
            assert_eq!(buffers, [&[12, 0][..], &[13, 3, 0]]);
        }),
        trial("kernels/slots runs", POCL_TOOLS, || {
            let buffers = run_on_pocl(&read(SLOTS), "slots", [1, 1], &[Buffer(&[0; 4]), Number(3)]);
            assert_eq!(buffers, [[10, 11, 12, 0]]);
        }),
        trial("kernels/extremes runs", POCL_TOOLS, extremes),
        trial("kernels/packed runs", POCL_TOOLS, || {
            let buffers =
                run_on_pocl(&read(PACKED), "packed", [1, 1], &[Buffer(&[5, 0, 0]), Number(1)]);
            assert_eq!(buffers, [[5, 5, 10]]);
        }),
        trial("kernels/wide atomics runs", POCL_TOOLS, || {
            let pair = bits([1.5, -4.0]);
            let arguments = [Buffer(&[0; 2]), Buffer(&pair), Buffer(&[7, 0, 0])];
            let buffers = run_on_pocl(&read(WIDE_ATOMICS), "wide", [1, 1], &arguments);
            assert_eq!(buffers, [&[0; 2][..], &bits([2.5, -2.0]), &[7, 7, 1]]);
        }),
        trial("kernels/ordered runs", POCL_TOOLS, || {
            let written = opt("--target spirv64 --emit llvm-ir", read(ORDERED));
            assert_eq!(written.matches("call spir_func").count(), 6, "{written}");
            let buffers =
                run_on_pocl(&read(ORDERED), "ordered", [1, 1], &[Buffer(&[7, 0]), Buffer(&[0; 2])]);
            assert_eq!(buffers[0], [7, 7]);
        }),
        trial("kernels/sizes on each AMDGPU system", &[LLC], amdgpu_systems),
        trial("kernels/instructions", &[LLC], instructions),
        trial("kernels/parts declare a library's function once", &[], declared_once),
    ];
    trials.extend(everyday::trials());
    for chain in ALL {
        trials.push(trial(format!("kernels/compile for {}", chain.name), chain.tools, move || {
            for path in [
                SAXPY,
                REDUCE,
                INDICES,
                NULL,
                BUFFERS,
                SLOTS,
                EXTREMES,
                PACKED,
                ORDERED,
                WIDE_ATOMICS,
            ] {
                chain.build(&read(path));
            }
        }));
    }
    trials
}

fn bits<const N: usize>(values: [f32; N]) -> [i32; N] {
    values.map(|value| value.to_bits().cast_signed())
}

fn declared_once() {
    let function = |name| format!("func.func @{name}(%x: f32) {{ math.erf %x : f32 return }}\n");
    let text = ["a", "b", "c"].map(function).concat();
    for flags in
        ["--emit llvm-ir", "--convert-to-llvm", "--convert-to-llvm --mlir-print-op-generic"]
    {
        let written = opt(&format!("{} {flags} --part-size 1", NVPTX.target), &text);
        assert_eq!(written.matches("__nv_erff").count(), 4, "{written}");
    }
}

fn extremes() {
    const NAN: f32 = f32::NAN;
    let (a, b) = (bits([NAN, 1.0, 0.0, -0.0, 2.0, -3.0]), bits([1.0, NAN, -0.0, 0.0, -3.0, 2.0]));
    let buffers = run_on_pocl(&read(EXTREMES), "extremes", [1, 6], &[Buffer(&a), Buffer(&b)]);
    assert_eq!(buffers[0], bits([NAN, NAN, 0.0, 0.0, 2.0, 2.0]));
    assert_eq!(buffers[1], bits([NAN, NAN, -0.0, -0.0, -3.0, -3.0]));
}

fn amdgpu_systems() {
    for (triple, source) in [("amdgcn", "implicitarg"), ("amdgcn-mesa-mesa3d", "dispatch")] {
        let ir = opt(&format!("--target {triple} --emit llvm-ir"), read(INDICES));
        assert!(ir.contains(&format!("llvm.amdgcn.{source}.ptr")), "{ir}");
        LLC.text("-mcpu=gfx90a", ir);
    }
}

/// `x` is every other element from the second on, and the last group is not full.
fn saxpy() {
    const N: i32 = 9999;
    let floats = |count, value: fn(i32) -> i32| -> Vec<_> {
        (0..count).map(|i| bits([value(i) as f32])[0]).collect()
    };
    let (x, y) = (floats(2 * N, |i| i), floats(N + 1, |i| 7 - i));
    let a = 3f32.to_le_bytes();
    let view = [Buffer(&[0]), Buffer(&x), Number(1), Number(N.into()), Number(2)];
    let arguments = [&[Number(N.into()), Value(&a)], &view[..], &[Buffer(&y)]].concat();
    let expected = floats(N + 1, |i| if i < N { 3 * (2 * i + 1) + 7 - i } else { 7 - i });
    assert_eq!(run_on_pocl(&read(SAXPY), "saxpy", [157, 64], &arguments)[2], expected);
}

/// The last tile is not full.
fn reduce() {
    let data: Vec<i32> = (0..1000).map(|i| i * i % 1009 - 300).collect();
    let buffers = run_on_pocl(
        &read(REDUCE),
        "reduce",
        [16, 64],
        &[Number(1000), Buffer(&data), Buffer(&[7])],
    );
    assert_eq!(buffers[1], [7 + data.iter().sum::<i32>()]);
}

fn indices() {
    let buffers = run_on_pocl(&read(INDICES), "indices", [3, 4], &[Buffer(&[0; 12]), Buffer(&[0])]);
    assert_eq!(buffers[0], (0..12).map(|i| 34001 + i / 4 * 100 + i % 4 * 10).collect::<Vec<_>>());
    assert_eq!(buffers[1], [12 % 5]);
}

/// The targets that cannot be run here use the registers and instructions that they should.
fn instructions() {
    let nvptx = (NVPTX.target, "sm_90");
    let amdgpu = (AMDGPU.target, "gfx90a");
    let cases: [(_, _, &[&str]); 3] = [
        (nvptx, REDUCE, &[".reqntid 64, 1, 1", ".shared", "bar.sync", "atom.global.add"]),
        (
            nvptx,
            INDICES,
            &["%nctaid.x", "%ntid.x", "%ctaid.x", "%tid.x", "%nctaid.y", "fence.acq_rel.gpu"],
        ),
        (
            amdgpu,
            REDUCE,
            &[
                ".max_flat_workgroup_size: 64",
                ".group_segment_fixed_size: 256",
                "ds_write",
                "global_atomic_add",
            ],
        ),
    ];
    for ((target, cpu), path, wanted) in cases {
        let code =
            LLC.text(&format!("-mcpu={cpu}"), opt(&format!("{target} --emit llvm-ir"), read(path)));
        for piece in wanted {
            assert!(code.contains(piece), "`{piece}` is missing from\n{code}");
        }
    }
}
