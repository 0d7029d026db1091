//! Measures the `math` functions on each device that runs here, against the table in `docs/math.md`.
//!
//! The reference is glibc's function of `f128`, which no measured code shares.

use std::sync::OnceLock;

use ptr_tests::{Trial, read};

use crate::devices::{Argument, Device, Grid};

const SAMPLES: usize = 1 << 13;
const DEVICES: [Device; 3] = [Device::Host, Device::OpenCl, Device::Vulkan];
const FORMATS: [Format; 2] = [
    Format { name: "f32", bytes: 4, digits: 24, least_exponent: -126 },
    Format { name: "f64", bytes: 8, digits: 53, least_exponent: -1022 },
];

#[derive(Clone, Copy)]
struct Format {
    name: &'static str,
    bytes: usize,
    digits: i32,
    least_exponent: i32,
}

/// The functions of the table, each with its bound for every device and format.
fn table() -> Vec<(String, Vec<f64>)> {
    let page = read("../docs/math.md");
    let (_, section) = page.split_once("## Accuracy").expect("the page has the section");
    let rows = section.lines().skip_while(|line| !line.starts_with("| `"));
    let row = |line: &str| {
        let mut cells = line.split('|').map(str::trim).filter(|cell| !cell.is_empty());
        let name = cells.next().unwrap().trim_matches('`').to_owned();
        (name, cells.map(|cell| cell.parse().unwrap_or(f64::INFINITY)).collect())
    };
    rows.take_while(|line| line.starts_with('|')).map(row).collect()
}

pub(crate) fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for (row, format) in FORMATS.into_iter().enumerate() {
        for (column, device) in DEVICES.into_iter().enumerate() {
            let name = format!("accuracy/{}/{}", device.name(), format.name);
            let trial = device.trial(name, move || check(device, row, 2 * column + row));
            let host = Device::Host.trial("", || {});
            let is_ignored = trial.has_ignored_flag() || host.has_ignored_flag();
            trials.push(trial.with_ignored_flag(is_ignored));
        }
    }
    trials
}

impl Format {
    fn round(self, number: f64) -> f64 {
        if self.bytes == 4 { (number as f32).into() } else { number }
    }

    /// Three operands for each sample. The first is in turn of any size, small, middling, near 1,
    /// and near where the exponential overflows.
    fn samples(self) -> Vec<f64> {
        let mut random = fastrand::Rng::with_seed(1);
        let mut within = |limit: f64| limit * (2.0 * random.f64() - 1.0);
        let (range, digits) = (-f64::from(self.least_exponent), f64::from(self.digits));
        let sample = |at: usize| {
            let sign = within(1.0).signum();
            let x = match at % 6 {
                0 => sign * (within(range + digits / 2.0) - digits / 2.0).exp2(),
                1 => within(1.0),
                2 => within(4.0),
                3 => within(30.0),
                4 => 1.0 + sign * (within(digits / 2.0) - digits / 2.0).exp2(),
                _ => within(0.75 * range),
            };
            // Some exponents are whole, and some take the power to the ends of the range.
            let y = [within(4.0), within(12.0).round(), within(range) / x.abs().log2()][at / 6 % 3];
            let [x, y] = [x, y].map(|number| self.round(number));
            [x, y, self.round(-x * y)]
        };
        (0..SAMPLES).flat_map(sample).collect()
    }

    /// How many units in the last place `given` is from the sum of two numbers.
    fn error(self, given: f64, [high, low]: [f64; 2]) -> f64 {
        if !given.is_finite() || !high.is_finite() {
            let is_right = given == self.round(high) || given.is_nan() && high.is_nan();
            return if is_right { 0.0 } else { f64::INFINITY };
        }
        let exponent = ((high.abs().to_bits() >> 52) as i32 - 1023).max(self.least_exponent);
        (given - high - low).abs() / f64::from(exponent).exp2() * f64::from(self.digits - 1).exp2()
    }
}

/// A function or kernel `@all` that computes every function in the type `ty` on each sample. Each
/// result is two `f64`s: the nearest, and the rest.
fn module(device: Device, ty: &str, names: &[String]) -> String {
    let cast = |to: &str, from: &str, [source, target]: [&str; 2]| {
        let bits = |ty: &str| ty[1..].parse::<u32>().unwrap();
        let op =
            ["truncf", "bitcast", "extf"][(bits(target).cmp(&bits(source)) as i8 + 1) as usize];
        format!("{to} = arith.{op} {from} : {source} to {target}\n")
    };
    let place = |base: &str, at: usize| {
        format!(
            "%{base}.n{at} = arith.constant {at} : index\n%{base}{at} = ptr.element_ptr %{base}[%{base}.n{at}] of f64 : !p, index\n"
        )
    };
    let mut body = format!(
        "%in = ptr.element_ptr %samples[%i] of !llvm.array<3 x f64> : !p, index
         %out = ptr.element_ptr %results[%i] of !llvm.array<{} x f64> : !p, index\n",
        2 * names.len()
    );
    for at in 0..3 {
        body += &format!("{}%d{at} = ptr.load %in{at} : !p -> f64\n", place("in", at));
        body += &cast(&format!("%x{at}"), &format!("%d{at}"), ["f64", ty]);
    }
    for (at, name) in names.iter().enumerate() {
        let operands = match &**name {
            "fma" => "%x0, %x1, %x2",
            "powf" | "atan2" => "%x0, %x1",
            _ => "%x0",
        };
        let [result, high, back, rest, low] =
            ["r", "h", "b", "s", "l"].map(|stem| format!("%{stem}{at}"));
        body += &format!("{result} = math.{name} {operands} : {ty}\n");
        body += &(cast(&high, &result, [ty, "f64"]) + &cast(&back, &high, ["f64", ty]));
        body += &format!(
            "{rest} = arith.subf {result}, {back} : {ty}\n{}",
            cast(&low, &rest, [ty, "f64"])
        );
        for (at, value) in [(2 * at, high), (2 * at + 1, low)] {
            body += &format!("{}ptr.store {value}, %out{at} : f64, !p\n", place("out", at));
        }
    }
    let rest = if device == Device::Host {
        format!(
            "{{\n%zero = arith.constant 0 : index\n%one = arith.constant 1 : index
             %count = arith.constant {SAMPLES} : index
             scf.for %i = %zero to %count step %one {{\n{body}}}"
        )
    } else {
        format!("attributes {{gpu.kernel}} {{\n%i = gpu.global_id x\n{body}")
    };
    format!(
        "!p = !ptr.ptr<#gpu.address_space<global>>\nfunc.func @all(%samples: !p, %results: !p) {rest}\nreturn\n}}"
    )
}

fn compute(device: Device, ty: &str, names: &[String], samples: &[f64]) -> Vec<[f64; 2]> {
    let samples = Vec::from_iter(samples.iter().flat_map(|sample| sample.to_le_bytes()));
    let arguments =
        [Argument::Bytes(&samples), Argument::Bytes(&vec![0; 16 * SAMPLES * names.len()])];
    let buffers = device
        .compile("", &module(device, ty, names))
        .and_then(|all| all.launch("all", Grid::linear(SAMPLES as u32 / 8, 8), &arguments))
        .unwrap_or_else(|problem| panic!("{problem}"));
    let numbers = Vec::from_iter(buffers[1].as_chunks().0.iter().map(|&it| f64::from_le_bytes(it)));
    numbers.as_chunks().0.to_vec()
}

fn check(device: Device, row: usize, column: usize) {
    static EXACT: [OnceLock<Vec<[f64; 2]>>; FORMATS.len()] = [const { OnceLock::new() }; _];
    let (format, (names, bounds)): (_, (Vec<_>, Vec<_>)) =
        (FORMATS[row], table().into_iter().unzip());
    assert!(names.len() > 20, "the table has only {names:?}");
    let samples = format.samples();
    let exact = EXACT[row].get_or_init(|| compute(Device::Host, "f128", &names, &samples));
    let given = compute(device, format.name, &names, &samples);
    let mut report = String::new();
    for (at, name) in names.iter().enumerate() {
        let error = |sample: usize| {
            let place = sample * names.len() + at;
            (format.error(given[place][0], exact[place]), sample)
        };
        let (worst, sample) = (0..SAMPLES).map(error).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        if worst > bounds[at][column] {
            report +=
                &format!("{name} is off by {worst:.2} at {:?}\n", &samples[3 * sample..][..3]);
        }
    }
    assert!(report.is_empty(), "these are worse than the manual says:\n{report}");
}
