//! The `math` ops, at their edges. `suites/accuracy.rs` measures them in between.

use std::ops::Neg as _;

use rustc_apfloat::ieee::Double;
use rustc_apfloat::{Float, FloatConvert};

use super::arithmetic::model_of;
use super::cell::{Builder, Cell, cell};
use super::types::{Element, Lane, Type, ty, types, with_float};

const FLOATS: &str = "f16 bf16 f32 f64 f128 2xf32";
/// For the ops that have code of their own for more types.
const MORE_FLOATS: &str = "f8E5M2 f80 3xf16 5xf64";
const INTEGERS: &str = "i1 i7 i8 i16 i24 i32 i48 i64 i128 index 1xi32 3xi1 3xi16 5xi64";

#[expect(unsafe_code, reason = "Rust's library lacks these two of C's")]
unsafe extern "C" {
    pub(crate) safe fn erf(x: f64) -> f64;
    safe fn erfc(x: f64) -> f64;
}

type Unary = (&'static str, fn(f64) -> f64);

const EXACT: [Unary; 7] = [
    ("absf", f64::abs),
    ("ceil", f64::ceil),
    ("floor", f64::floor),
    ("trunc", f64::trunc),
    ("round", f64::round),
    ("roundeven", f64::round_ties_even),
    ("sqrt", f64::sqrt),
];

const ELEMENTARY: [Unary; 23] = [
    ("rsqrt", |x| x.sqrt().recip()),
    ("cbrt", f64::cbrt),
    ("exp", f64::exp),
    ("exp2", f64::exp2),
    ("expm1", f64::exp_m1),
    ("log", f64::ln),
    ("log2", f64::log2),
    ("log10", f64::log10),
    ("log1p", f64::ln_1p),
    ("sin", f64::sin),
    ("cos", f64::cos),
    ("tan", f64::tan),
    ("asin", f64::asin),
    ("acos", f64::acos),
    ("atan", f64::atan),
    ("sinh", f64::sinh),
    ("cosh", f64::cosh),
    ("tanh", f64::tanh),
    // Rust's own overflow on the way.
    ("asinh", |x| if x.abs() > 1e100 { (x.abs().ln() + 2f64.ln()).copysign(x) } else { x.asinh() }),
    ("acosh", |x| if x > 1e100 { x.ln() + 2f64.ln() } else { x.acosh() }),
    ("atanh", f64::atanh),
    ("erf", |x| erf(x)),
    ("erfc", |x| erfc(x)),
];

/// The number in a lane, if an `f64` holds it.
fn number(lane: Lane) -> Option<f64> {
    let mut is_lossy = false;
    let double: Double =
        with_float!(lane.element, F => F::from_bits(lane.bits).convert(&mut is_lossy).value);
    (!is_lossy).then(|| f64::from_bits(double.to_bits() as u64))
}

fn nearest(element: Element, number: f64) -> u128 {
    let double = Double::from_bits(number.to_bits().into());
    with_float!(element, F => FloatConvert::<F>::convert(double, &mut false).value.to_bits())
}

/// A model that computes in `f64`. Of a wider format it knows only results that an `f64` holds well.
fn in_doubles(x: &[Lane], model: impl Fn(&[f64]) -> f64) -> Option<u128> {
    let result = model(&x.iter().map(|&lane| number(lane)).collect::<Option<Vec<_>>>()?);
    let is_known = x[0].width() <= 64 || result.is_normal() || result.is_nan();
    is_known.then(|| nearest(x[0].element, result))
}

/// Starts a cell of `count` operands, among the edges and these numbers.
fn floats(op: &str, t: Type, count: usize, numbers: &[f64], text: String) -> Builder {
    let values =
        || t.element.edges().into_iter().chain(numbers.iter().map(|&x| nearest(t.element, x)));
    (0..count).fold(cell(format!("math.{op}"), t, text), |cell, _| cell.takes_among(t, values()))
}

/// How far a function may be off: as far as OpenCL lets its worst be, and as the model is.
fn tolerance(t: Type) -> u128 {
    match t.element.width() {
        ..32 => 1,
        80 => 16 << 11,
        128 => 16 << 60,
        _ => 16,
    }
}

fn unary(t: Type, (op, model): Unary, tolerance: u128) -> Cell {
    let numbers = [-1.0, 0.5, -0.5, 0.75, 1.5, 2.5, -0.499_999_97, 8_388_609.0, 1e-5, -80.0, 1e22];
    let cell = floats(op, t, 1, &numbers, format!("%r0 = math.{op} %a : {t}")).gives(&[t]);
    cell.within(tolerance).model(|x| Some([in_doubles(x, |x| model(x[0]))?]))
}

fn fma(t: Type) -> Cell {
    let text = format!("%r0 = math.fma %a, %b, %c : {t}");
    let (one, fraction) = (nearest(t.element, 1.0), nearest(t.element, 1.5));
    // 1.5 times the next number after 1 lies halfway, so that the least addend decides.
    let factors = [one + 1, fraction, nearest(t.element, -3.0), nearest(t.element, 0.0)];
    let cell = cell("math.fma", t, text).takes_among(t, factors).takes_among(t, factors);
    let addends = [-1e-7, 1e-7, -1e-20, 7.0, -0.0, f64::INFINITY, f64::NAN];
    cell.takes_among(t, addends.map(|x| nearest(t.element, x))).gives(&[t]).model(|x| {
        with_float!(t.element, F => {
            let [a, b, c] = [0, 1, 2].map(|at| F::from_bits(x[at].bits));
            let [fused, apart] = [a.mul_add(b, c), (a * b).value + c].map(|it| it.value.to_bits());
            // A Vulkan driver may round the product. The accuracy suite holds the others to it.
            (fused == apart || !matches!(t.element.width(), 32 | 64)).then_some([fused])
        })
    })
}

fn bitwise(t: Type) -> [Cell; 4] {
    let classes = ["isnan", "isinf", "isfinite", "isnormal"];
    let tests = classes.iter().enumerate().map(|(at, op)| format!("%r{at} = math.{op} %a : {t}\n"));
    let tests = floats(&classes.join(", math."), t, 1, &[], String::from_iter(tests));
    let sign = floats("copysign", t, 2, &[], format!("%r0 = math.copysign %a, %b : {t}"));
    let clamp =
        cell("math.clampf", t, format!("%r0 = math.clampf %a to [%b, %c] : {t}")).takes(&[t]);
    let bounds = |numbers: [f64; 3]| numbers.map(|x| nearest(t.element, x));
    let clamp = clamp.takes_among(t, bounds([-1.0, 0.0, f64::NAN]));
    [
        tests.gives(&[t.flags(); 4]).model(|x| {
            with_float!(t.element, F => {
                let a = F::from_bits(x[0].bits);
                Some([a.is_nan(), a.is_infinite(), a.is_finite(), a.is_normal()].map(u128::from))
            })
        }),
        sign.gives(&[t]).model(|x| {
            with_float!(t.element, F => {
                let [a, b] = [0, 1].map(|at| F::from_bits(x[at].bits));
                Some([if b.is_negative() { a.abs().neg() } else { a.abs() }.to_bits()])
            })
        }),
        clamp.takes_among(t, bounds([0.5, 2.0, f64::INFINITY])).gives(&[t]).model(|x| {
            let bits = model_of("arith.minimumf")(x[0], x[2])?;
            Some([model_of("arith.maximumf")(Lane { bits, ..x[0] }, x[1])?])
        }),
        fma(t),
    ]
}

/// The exponents of `fpowi` and `ipowi` that are constants, most of which are multiplied out.
const EXPONENTS: [i32; 6] = [0, 1, 3, 8, -1, -3];

/// `%r0` is `op` of `%a` and `%b`, and the other results are those of the constant exponents.
fn powers(op: &str, n: Type, types: &str) -> String {
    let constant = |(at, exponent): (usize, &i32)| {
        let exponent = if n.element.width() == 1 { exponent & 1 } else { *exponent };
        let value = n.lanes.map_or(exponent.to_string(), |_| format!("dense<{exponent}>"));
        format!("%n{at} = arith.constant {value} : {n}\n%r{at} = math.{op} %a, %n{at} : {types}\n")
    };
    let constants = (1..).zip(&EXPONENTS).map(constant);
    format!("%r0 = math.{op} %a, %b : {types}\n{}", String::from_iter(constants))
}

fn float_power(t: Type, n: Type) -> Cell {
    let text = powers("fpowi", n, &format!("{t}, {n}"));
    let bases =
        [0.0, -0.0, -1.0, 1.5, -0.75, f64::INFINITY, f64::NAN].map(|x| nearest(t.element, x));
    let exponents = [0, 1, 2, 7, -1, -8, 101, 0x7fff_ffff].map(i128::cast_unsigned);
    let cell = cell("math.fpowi", format!("{t}, {n}"), text).takes_among(t, bases);
    cell.takes_among(n, exponents).gives(&[t; 7]).within(tolerance(t)).model(|x| {
        let exponents = [x[1].signed() as i32].into_iter().chain(EXPONENTS);
        exponents.map(|n| in_doubles(&x[..1], |x| x[0].powf(n.into()))).collect::<Option<Vec<_>>>()
    })
}

pub(super) fn exact() -> Vec<Cell> {
    let mut cells = Vec::new();
    for t in types(FLOATS).chain(types(MORE_FLOATS)) {
        let slack = |op| if op == "sqrt" && t.element.width() > 64 { tolerance(t) } else { 0 };
        cells.extend(EXACT.map(|row| unary(t, row, slack(row.0))));
        cells.extend(bitwise(t));
    }
    for t in types(INTEGERS) {
        let spare = 128 - t.element.width();
        let counts: [(_, &dyn Fn(Lane) -> u128); 4] = [
            ("math.absi", &|a| a.signed().unsigned_abs()),
            ("math.ctlz", &|a| (a.bits.leading_zeros() - spare).into()),
            ("math.cttz", &|a| a.bits.trailing_zeros().min(a.width()).into()),
            ("math.ctpop", &|a| a.bits.count_ones().into()),
        ];
        cells.extend(counts.map(|(op, model)| {
            let cell = cell(op, t, format!("%r0 = {op} %a : {t}")).takes(&[t]).gives(&[t]);
            cell.model(|x| Some([model(x[0])]))
        }));
        let cell = cell("math.ipowi", t, powers("ipowi", t, &t.to_string())).takes(&[t, t]);
        cells.push(cell.gives(&[t; 7]).model(|x| {
            let constant = |n: i32| i128::from(n).cast_unsigned() & t.element.mask();
            let exponents = [x[1].bits].into_iter().chain(EXPONENTS.map(constant));
            exponents
                .map(|bits| integer_power(x[0], Lane { bits, ..x[1] }))
                .collect::<Option<Vec<_>>>()
        }));
    }
    cells
}

fn integer_power(base: Lane, exponent: Lane) -> Option<u128> {
    match (base.signed(), exponent.signed()) {
        (0, ..0) => None,
        (..=-2 | 2.., ..0) => Some(0),
        _ => Some((0..128).rev().fold(1u128, |power, bit| {
            let factor = if exponent.bits >> bit & 1 == 1 { base.bits } else { 1 };
            power.wrapping_mul(power).wrapping_mul(factor)
        })),
    }
}

pub(super) fn elementary() -> Vec<Cell> {
    let mut cells = Vec::new();
    for t in types(FLOATS) {
        cells.extend(ELEMENTARY.map(|row| unary(t, row, tolerance(t))));
        for (op, model) in [("powf", f64::powf as fn(f64, f64) -> f64), ("atan2", f64::atan2)] {
            let cell = floats(op, t, 2, &[], format!("%r0 = math.{op} %a, %b : {t}")).gives(&[t]);
            let model = |x: &[Lane]| Some([in_doubles(x, |x| model(x[0], x[1]))?]);
            cells.push(cell.within(tolerance(t)).model(model));
        }
        let cell = floats("sincos", t, 1, &[], format!("%r0, %r1 = math.sincos %a : {t}"));
        cells.push(
            cell.gives(&[t, t])
                .within(tolerance(t))
                .model(|x| Some([in_doubles(x, |x| x[0].sin())?, in_doubles(x, |x| x[0].cos())?])),
        );
        cells.push(float_power(t, t.of(Element::Int(32))));
    }
    cells.extend(types("i8 i64 index").map(|n| float_power(ty("f32"), n)));
    // With `afn`, a GPU takes its instruction, of which Vulkan promises 11 bits.
    for t in types("f16 f32 f64") {
        let rows = EXACT.iter().chain(&ELEMENTARY);
        let fast = ["sqrt", "rsqrt", "exp", "exp2", "log", "log2", "log10", "sin", "cos", "tan"];
        for (op, model) in rows.filter(|row| fast.contains(&row.0)) {
            let text = format!("%r0 = math.{op} %a fastmath<afn> : {t}");
            let inputs = [0.25, 0.375, 2.5].map(|x| nearest(t.element, x));
            let cell = cell(format!("math.{op} afn"), t, text).takes_among(t, inputs).gives(&[t]);
            let cell = cell.within(if t.element.width() == 16 { 8 } else { 1 << 14 });
            cells.push(cell.model(|x| Some([in_doubles(x, |x| model(x[0]))?])));
        }
    }
    cells
}
