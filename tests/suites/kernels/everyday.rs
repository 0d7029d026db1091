//! Kernels as MLIR's users write them, unchanged, on every GPU. Each file says what is right.

use ptr_tests::{MLIR_OPT, Trial, opt, read, trial};

use crate::devices::{Argument, Device, Grid, OWN_ADDRESS, Program, libraries};

type Check = fn(&Kernel);

const KERNELS: [(&str, Check); 16] = [
    ("matmul", matmul),
    ("softmax", softmax),
    ("scan", scan),
    ("reverse", reverse),
    ("vcopy", vcopy),
    ("bvh", bvh),
    ("norm", norm),
    ("transpose", transpose),
    ("histogram", histogram),
    ("stencil", stencil),
    ("spmv", spmv),
    ("activation", activation),
    ("outlined-add", outlined_add),
    ("double-buffer", |k| {
        assert_eq!(k.run("k", Grid::linear(1, 4), &[Pointer(&[1, 2, 3, 4])])[0], [1, 3, 6, 10]);
    }),
    ("constant-table", |k| {
        assert_eq!(
            k.run("k", Grid::linear(1, 1), &[Pointer(&[0]), Plain(Argument::Number(1))])[0],
            [7]
        );
    }),
    ("bare-pointers", |k| {
        let data = [5; 64 * 64];
        assert_eq!(k.run("k", Grid::linear(1, 1), &[Pointer(&data); 3]), [data; 3]);
    }),
];

/// Those that have our own `ptr` types, which mlir-opt does not read.
const OURS: [&str; 2] = ["double-buffer", "constant-table"];

pub(super) fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for (name, check) in KERNELS {
        let text = move || read(format!("kernels/everyday/{name}.mlir"));
        for device in [Device::Nvptx, Device::Amdgpu, Device::OpenCl, Device::Vulkan] {
            if (name, device) == ("bvh", Device::Vulkan) {
                continue;
            }
            let trial = device.trial(format!("everyday/{}/{name}", device.name()), move || {
                // lavapipe has room for two memrefs of rank 2.
                let limit = if device == Device::Vulkan { "--max-push-constants 128" } else { "" };
                let program = device.compile(&format!("--verify-each {limit}"), &text());
                let program = program.unwrap_or_else(|problem| panic!("{problem}"));
                if device.is_present() {
                    check(&Kernel(program));
                }
                if device == Device::Vulkan {
                    let flags = format!("--check-bounds=policy=skip --verify-each {limit}");
                    check(&Kernel(device.compile(&flags, &text()).unwrap()));
                }
            });
            trials.push(libraries::needed_by(device, trial));
        }
        if !OURS.contains(&name) {
            trials.push(trial(format!("everyday/mlir-opt/{name}"), &[MLIR_OPT], move || {
                assert_eq!(MLIR_OPT.text("", opt("", text())), MLIR_OPT.text("", text()));
            }));
        }
    }
    trials
}

/// An argument as the kernel's source has it.
#[derive(Clone, Copy)]
enum Given<'a> {
    /// The words of a dense memref, and its sizes.
    MemRef(&'a [i32], &'a [usize]),
    Pointer(&'a [i32]),
    Plain(Argument<'a>),
}

use Given::{MemRef, Plain, Pointer};

struct Kernel(Program);

impl Kernel {
    /// Launches it, and gives the words of each memref and pointer as they are afterwards.
    fn run(&self, name: &str, grid: Grid, given: &[Given<'_>]) -> Vec<Vec<i32>> {
        let (mut arguments, number) = (Vec::new(), |size: usize| Argument::Number(size as i64));
        for &one in given {
            match one {
                MemRef(words, sizes) => {
                    arguments.extend([number(0), Argument::Buffer(words), number(0)]);
                    arguments.extend(sizes.iter().copied().map(number));
                    arguments
                        .extend((1..=sizes.len()).map(|at| number(sizes[at..].iter().product())));
                }
                Pointer(words) => arguments.push(Argument::Buffer(words)),
                Plain(argument) => arguments.push(argument),
            }
        }
        let buffers = self.0.launch(name, grid, &arguments).unwrap_or_else(|it| panic!("{it}"));
        let words = |bytes: &Vec<u8>| {
            bytes.as_chunks().0.iter().map(|&it| i32::from_le_bytes(it)).collect()
        };
        buffers.iter().map(words).collect()
    }
}

/// Numbers from `-limit` to `limit`, in steps of a sixteenth, so that small sums are exact.
fn numbers(count: usize, limit: i32) -> Vec<f64> {
    let mut random = fastrand::Rng::with_seed(count as u64);
    (0..count).map(|_| f64::from(random.i32(-16 * limit..=16 * limit)) / 16.0).collect()
}

fn words(numbers: &[f64]) -> Vec<i32> {
    numbers.iter().map(|&number| (number as f32).to_bits().cast_signed()).collect()
}

#[track_caller]
fn assert_near(given: &[i32], wanted: impl IntoIterator<Item = f64>, tolerance: f64) {
    let wanted = Vec::from_iter(wanted);
    assert_eq!(given.len(), wanted.len());
    for (at, (&given, wanted)) in given.iter().zip(wanted).enumerate() {
        let given = f64::from(f32::from_bits(given.cast_unsigned()));
        assert!((given - wanted).abs() <= tolerance, "element {at} is {given}, not {wanted}");
    }
}

fn tiles(columns: usize, rows: usize) -> Grid {
    let [x, y] = [columns, rows].map(|size| size.div_ceil(16) as u32);
    Grid { groups: [x, y, 1], size: [16, 16, 1] }
}

fn matmul(k: &Kernel) {
    let (rows, inner, columns) = (160, 96, 128);
    let (a, b) = (numbers(rows * inner, 4), numbers(inner * columns, 4));
    let (a_words, b_words, c) = (words(&a), words(&b), vec![0; rows * columns]);
    let given = [
        MemRef(&a_words, &[rows, inner]),
        MemRef(&b_words, &[inner, columns]),
        MemRef(&c, &[rows, columns]),
    ];
    let entry = |at: usize| {
        (0..inner).map(|i| a[at / columns * inner + i] * b[i * columns + at % columns]).sum()
    };
    assert_near(&k.run("matmul", tiles(columns, rows), &given)[2], (0..c.len()).map(entry), 0.0);
}

fn softmax(k: &Kernel) {
    let sizes = [300, 201];
    let mut x = numbers(sizes[0] * sizes[1], 8);
    (x[5], x[300]) = (f64::NEG_INFINITY, 500.0);
    let (x_words, out) = (words(&x), vec![0; x.len()]);
    let after =
        k.run("softmax", Grid::linear(300, 64), &[MemRef(&x_words, &sizes), MemRef(&out, &sizes)]);
    let wanted = x.chunks(sizes[1]).flat_map(|row| {
        let sum: f64 = row.iter().map(|x| x.exp()).sum();
        row.iter().map(move |x| x.exp() / sum)
    });
    assert_near(&after[1], wanted, 2e-7);
}

/// The device chooses the size of a subgroup, which a scan of ones shows.
fn scan(k: &Kernel) {
    let count = 200 * 64;
    let scan = |x: &[i32]| {
        k.run(
            "scan",
            Grid::linear(200, 64),
            &[MemRef(x, &[count]), MemRef(&vec![0; count], &[count])],
        )
        .remove(1)
    };
    let size = scan(&vec![1; count]).into_iter().max().unwrap() as usize;
    assert!(size > 1 && 64 % size == 0, "a subgroup has {size} lanes");
    let x = Vec::from_iter((0..count as i32).map(|i| i * i % 1009 - 300));
    let sums = (0..count).map(|at| x[at - at % size..=at].iter().sum::<i32>());
    assert_eq!(scan(&x), Vec::from_iter(sums));
}

fn reverse(k: &Kernel) {
    let x = words(&Vec::from_iter((0..400 * 96).map(f64::from)));
    let given = [MemRef(&x, &[x.len()]), Plain(Argument::Workgroup(4 * 96))];
    let wanted = x.chunks(96).flat_map(|part| part.iter().rev().copied());
    assert_eq!(k.run("reverse", Grid::linear(400, 96), &given)[0], Vec::from_iter(wanted));
}

fn vcopy(k: &Kernel) {
    let (x, factor) = (numbers(40_000, 100), 2.5f32.to_le_bytes());
    let (x_words, out, sizes) = (words(&x), vec![0; x.len()], [x.len()]);
    let given = [MemRef(&x_words, &sizes), MemRef(&out, &sizes), Plain(Argument::Value(&factor))];
    assert_near(&k.run("vcopy", Grid::linear(157, 64), &given)[1], x.iter().map(|x| 2.5 * x), 0.0);
}

/// A full binary tree of 128 intervals that overlap. Node `n` has the children `2n + 1` and `2n + 2`.
fn bvh(k: &Kernel) {
    let mut bounds = vec![[0f64; 2]; 127];
    bounds.extend((0..128).map(|leaf| [f64::from(leaf - 64), f64::from(leaf - 64 + leaf % 5)]));
    for n in (0..127).rev() {
        bounds[n] = [bounds[2 * n + 1][0], bounds[2 * n + 1][1].max(bounds[2 * n + 2][1])];
    }
    let node = |(n, bounds): (u64, &[f64; 2])| {
        let children =
            [1, 2].map(|side| if n < 127 { OWN_ADDRESS + 24 * (2 * n + side) } else { 0 });
        let children = children.into_iter().flat_map(|it| [it as i32, (it >> 32) as i32]);
        children.chain(words(bounds))
    };
    let (tree, queries) = (Vec::from_iter((0..).zip(&bounds).flat_map(node)), numbers(12_800, 70));
    let (query_words, hits, sizes) = (words(&queries), vec![-1; queries.len()], [queries.len()]);
    let given = [Pointer(&tree), MemRef(&query_words, &sizes), MemRef(&hits, &sizes)];
    let count =
        |x: &f64| bounds[127..].iter().filter(|[low, high]| low <= x && x <= high).count() as i32;
    assert_eq!(
        k.run("bvh", Grid::linear(200, 64), &given)[2],
        Vec::from_iter(queries.iter().map(count))
    );
}

fn norm(k: &Kernel) {
    let sizes @ [rows, columns] = [300, 200];
    let (x, gamma) = (numbers(rows * columns, 8), numbers(columns, 2));
    let beta = Vec::from_iter(gamma.iter().rev().copied());
    let ([x_words, g, b], out) = ([&x, &gamma, &beta].map(|it| words(it)), vec![0; x.len()]);
    let given = [
        MemRef(&x_words, &sizes),
        MemRef(&g, &sizes[1..]),
        MemRef(&b, &sizes[1..]),
        MemRef(&out, &sizes),
    ];
    let wanted = x.chunks(columns).flat_map(|row| {
        let mean = row.iter().sum::<f64>() / columns as f64;
        let variance = row.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / columns as f64;
        let entry = |c: usize| (row[c] - mean) / (variance + 1e-5).sqrt() * gamma[c] + beta[c];
        Vec::from_iter((0..columns).map(entry))
    });
    assert_near(&k.run("norm", Grid::linear(rows as u32, 64), &given)[3], wanted, 4e-6);
}

fn transpose(k: &Kernel) {
    let (rows, columns) = (203, 317);
    let (x, out) = (Vec::from_iter(0..(rows * columns) as i32), vec![0; rows * columns]);
    let x = words(&Vec::from_iter(x.into_iter().map(f64::from)));
    let given = [MemRef(&x, &[rows, columns]), MemRef(&out, &[columns, rows])];
    let wanted = (0..x.len()).map(|at| x[at % rows * columns + at / rows]);
    assert_eq!(k.run("transpose", tiles(columns, rows), &given)[1], Vec::from_iter(wanted));
}

fn histogram(k: &Kernel) {
    let x = Vec::from_iter(numbers(200_000, 40).into_iter().map(|x| x / 64.0 + 0.5));
    let mut bins = [3; 64];
    let (x_words, before, least) = (words(&x), bins, words(&[-1.0]));
    let given = [MemRef(&x_words, &[x.len()]), MemRef(&before, &[64]), MemRef(&least, &[1])];
    let after = k.run("histogram", Grid::linear(256, 64), &given);
    for x in &x {
        bins[(x * 64.0).clamp(0.0, 63.0) as usize] += 1;
    }
    assert_eq!(after[1], bins);
    assert_near(&after[2], x.into_iter().reduce(f64::max), 0.0);
}

fn stencil(k: &Kernel) {
    const WEIGHTS: [f64; 9] = [1.0, 2.0, 3.0, 4.0, -20.0, 5.0, 6.0, 7.0, 8.0];
    let (rows, x) = (500, numbers(500 * 64, 50));
    let (x_words, out) = (words(&x), vec![0; x.len()]);
    let given = [MemRef(&x_words, &[x.len()]), MemRef(&out, &[rows, 64])];
    let entry = |at: usize| {
        let near = |center: usize, step: usize, size: usize| (center + step).clamp(1, size) - 1;
        (0..9)
            .map(|i| WEIGHTS[i] * x[near(at / 64, i / 3, rows) * 64 + near(at % 64, i % 3, 64)])
            .sum()
    };
    assert_near(&k.run("stencil", Grid::linear(250, 128), &given)[1], (0..x.len()).map(entry), 0.0);
}

/// Rows have from 0 to 9 entries, and the last one ends with the arrays.
fn spmv(k: &Kernel) {
    let mut random = fastrand::Rng::with_seed(1);
    let next = |&start: &i32| (start < 4096).then(|| 4096.min(start + random.i32(0..10)));
    let starts = Vec::from_iter(std::iter::successors(Some(0), next));
    let columns = Vec::from_iter((0..4096).map(|_| random.i32(0..256)));
    let (values, x, y) = (numbers(4096, 4), numbers(256, 4), vec![0; starts.len() - 1]);
    let (value_words, x_words) = (words(&values), words(&x));
    let given = [
        MemRef(&starts, &[starts.len()]),
        MemRef(&columns, &[4096]),
        MemRef(&value_words, &[4096]),
        MemRef(&x_words, &[256]),
        MemRef(&y, &[y.len()]),
    ];
    let row = |ends: &[i32]| {
        (ends[0]..ends[1]).map(|at| values[at as usize] * x[columns[at as usize] as usize]).sum()
    };
    let grid = Grid::linear(y.len().div_ceil(16) as u32, 16);
    assert_near(&k.run("spmv", grid, &given)[4], starts.windows(2).map(row), 0.0);
}

/// The memref ends one element into a thread's four, and three before its buffer does.
fn activation(k: &Kernel) {
    let x = numbers(30_004, 12);
    let (x_words, out, sizes) = (words(&x), vec![0; x.len()], [x.len() - 3]);
    let gates: [fn(f64) -> f64; 3] = [
        |x| 0.5 + 0.5 * crate::conformance::erf(x / 2f64.sqrt()),
        |x| x.exp().ln_1p().tanh(),
        |x| 1.0 / (1.0 + (-x).exp()),
    ];
    for (kind, gate) in (0..).zip(gates) {
        let given = [MemRef(&x_words, &sizes), MemRef(&out, &sizes), Plain(Argument::Number(kind))];
        let wanted = x[..sizes[0]].iter().map(|&x| x * gate(x)).chain([0.0; 3]);
        assert_near(&k.run("activation", Grid::linear(120, 64), &given)[1], wanted, 4e-6);
    }
}

fn outlined_add(k: &Kernel) {
    let (sizes, a) = ([40, 30], numbers(1200, 100));
    let b = Vec::from_iter(a.iter().rev().copied());
    let (a_words, b_words, c) = (words(&a), words(&b), vec![0; a.len()]);
    let [step, start] = [1, 0].map(|number| Plain(Argument::Number(number)));
    let given =
        [step, start, MemRef(&a_words, &sizes), MemRef(&b_words, &sizes), MemRef(&c, &sizes)];
    let after = k.run("add_kernel", Grid { groups: [40, 30, 1], size: [1; 3] }, &given);
    assert_near(&after[2], a.iter().zip(&b).map(|(a, b)| a + b), 0.0);
}
