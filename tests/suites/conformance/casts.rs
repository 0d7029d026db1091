//! Casts between numbers.

use rustc_apfloat::ieee::Quad;
use rustc_apfloat::{Float as _, FloatConvert, Round, Status};

use super::cell::{Cell, cell};
use super::types::{Element, Lane, Type, ty, types, with_float};

const INTEGERS: &str = "i1 i7 i8 i16 i24 i32 i64 i128 1xi8 1xi32 3xi1 3xi7 3xi32 5xi16 5xi64";
const FLOATS: &str = "f16 bf16 f32 f64 f80 f128 1xf32 1xf64 3xf16 3xbf16 3xf32 5xf32 5xf64";
const INDICES: &str = "index 3xindex";

struct Cast {
    op: &'static str,
    from: &'static str,
    to: &'static str,
    /// Whether it exists between these widths.
    exists: fn(&u32, &u32) -> bool,
    model: fn(Lane, Element) -> Option<u128>,
}

const fn cast(
    op: &'static str,
    [from, to]: [&'static str; 2],
    exists: fn(&u32, &u32) -> bool,
    model: fn(Lane, Element) -> Option<u128>,
) -> Cast {
    Cast { op, from, to, exists, model }
}

const ANY: fn(&u32, &u32) -> bool = |_, _| true;

const CASTS: &[Cast] = &[
    cast("arith.extui", [INTEGERS; 2], u32::lt, zero_extend),
    cast("arith.extsi", [INTEGERS; 2], u32::lt, sign_extend),
    cast("arith.trunci", [INTEGERS; 2], u32::gt, zero_extend),
    cast("arith.index_cast", [INTEGERS, INDICES], ANY, sign_extend),
    cast("arith.index_cast", [INDICES, INTEGERS], ANY, sign_extend),
    cast("arith.index_castui", [INTEGERS, INDICES], ANY, zero_extend),
    cast("arith.index_castui", [INDICES, INTEGERS], ANY, zero_extend),
    cast("arith.bitcast", [INTEGERS, FLOATS], u32::eq, zero_extend),
    cast("arith.bitcast", [FLOATS, INTEGERS], u32::eq, zero_extend),
    cast("arith.extf", [FLOATS; 2], u32::lt, |a, to| round(a, to, Round::NearestTiesToEven)),
    cast("arith.truncf", [FLOATS; 2], u32::gt, |a, to| round(a, to, Round::NearestTiesToEven)),
    cast(
        "arith.uitofp",
        [INTEGERS, FLOATS],
        ANY,
        |a, to| with_float!(to, F => Some(F::from_u128(a.bits).value.to_bits())),
    ),
    cast(
        "arith.sitofp",
        [INTEGERS, FLOATS],
        ANY,
        |a, to| with_float!(to, F => Some(F::from_i128(a.signed()).value.to_bits())),
    ),
    cast("arith.fptoui", [FLOATS, INTEGERS], ANY, |a, to| {
        let integer = exact(a).to_u128(to.width() as usize);
        (!integer.status.contains(Status::INVALID_OP)).then_some(integer.value)
    }),
    cast("arith.fptosi", [FLOATS, INTEGERS], ANY, |a, to| {
        let integer = exact(a).to_i128(128);
        let fits = matches!(integer.value >> (to.width() - 1), 0 | -1);
        (fits && !integer.status.contains(Status::INVALID_OP))
            .then_some(integer.value.cast_unsigned())
    }),
];

const ROUNDINGS: [(&str, Round); 5] = [
    ("to_nearest_even", Round::NearestTiesToEven),
    ("to_nearest_away", Round::NearestTiesToAway),
    ("downward", Round::TowardNegative),
    ("upward", Round::TowardPositive),
    ("toward_zero", Round::TowardZero),
];

fn zero_extend(value: Lane, _: Element) -> Option<u128> {
    Some(value.bits)
}

fn sign_extend(value: Lane, _: Element) -> Option<u128> {
    Some(value.signed().cast_unsigned())
}

/// A float in the format that holds every other.
fn exact(value: Lane) -> Quad {
    with_float!(value.element, F => F::from_bits(value.bits).convert(&mut false).value)
}

fn round(value: Lane, to: Element, how: Round) -> Option<u128> {
    with_float!(to, F => Some(FloatConvert::<F>::convert_r(exact(value), how, &mut false).value.to_bits()))
}

/// The edge values, and those at which a cast rounds a tie, rounds twice or needs the top bit.
fn inputs(from: Type) -> Vec<u128> {
    let mut all = from.element.edges();
    if from.element.is_float() {
        let texts = "-1 -0.75 2.5 127.9 200 40000 3e9 -2147483648 1e19 1e30 0x1.01p0 0x1.03p0 \
                     0x1.002p0 0x1.006p0 0x1.01000001p0 0x1.00200001p0 0x1.000001p0 0x1.8p-24";
        let bits =
            |text: &str| with_float!(from.element, F => text.parse::<F>().unwrap().to_bits());
        all.extend(texts.split_whitespace().map(bits));
    } else {
        all.extend([257, 2049, 2051, 0x100_0001, 0x4040_0001, 0x4000_0040_0000_0001]);
    }
    all
}

pub(super) fn cells() -> Vec<Cell> {
    let mut cells = Vec::new();
    for &Cast { op, from, to, exists, model } in CASTS {
        for (from, to) in types(from).flat_map(|from| types(to).map(move |to| (from, to))) {
            if from.lanes == to.lanes && exists(&from.element.width(), &to.element.width()) {
                let cell =
                    cell(op, format!("{from} to {to}"), format!("%r0 = {op} %a : {from} to {to}"));
                let cell = cell.takes_among(from, inputs(from)).gives(&[to]);
                cells.push(cell.model(|x| Some([model(x[0], to.element)?])));
            }
        }
    }
    let (from, to) = (ty("f32"), ty("f16"));
    for (name, how) in ROUNDINGS {
        let ops = format!("%r0 = arith.truncf %a {name} : {from} to {to}");
        let cell = cell(format!("arith.truncf {name}"), format!("{from} to {to}"), ops);
        let cell = cell.takes_among(from, inputs(from)).gives(&[to]);
        cells.push(cell.model(|x| Some([round(x[0], to.element, how)?])));
    }
    cells
}
