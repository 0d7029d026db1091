//! Arithmetic, comparisons and constants.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use rustc_apfloat::Float as _;

use super::cell::{Cell, cell};
use super::types::{Element, Lane, Type, ty, types, with_float};

const INTEGERS: &str = "i1 i7 i8 i16 i24 i32 i48 i64 i128 index 1xi32 3xi1 3xi7 3xi16 5xi8 5xi64";
const FLOATS: &str = "f8E5M2 f16 bf16 f32 f64 f80 f128 1xf32 3xf16 3xbf16 3xf32 5xf64";

/// The bits of the result, or `None` where it is undefined.
pub(super) type Binary = fn(Lane, Lane) -> Option<u128>;

const INTEGER_OPS: &[(&str, Binary)] = &[
    ("arith.addi", |a, b| Some(a.bits.wrapping_add(b.bits))),
    ("arith.subi", |a, b| Some(a.bits.wrapping_sub(b.bits))),
    ("arith.muli", |a, b| Some(a.bits.wrapping_mul(b.bits))),
    ("arith.divui", |a, b| a.bits.checked_div(b.bits)),
    ("arith.remui", |a, b| a.bits.checked_rem(b.bits)),
    ("arith.ceildivui", |a, b| b.is_set().then(|| a.bits.div_ceil(b.bits))),
    ("arith.divsi", |a, b| divide(a, b, |a, b| a / b)),
    ("arith.remsi", |a, b| divide(a, b, |a, b| a % b)),
    ("arith.ceildivsi", |a, b| {
        divide(a, b, |a, b| a / b + i128::from(a % b != 0 && (a < 0) == (b < 0)))
    }),
    ("arith.floordivsi", |a, b| {
        divide(a, b, |a, b| a / b - i128::from(a % b != 0 && (a < 0) != (b < 0)))
    }),
    ("arith.shli", |a, b| Some(a.bits << distance(b)?)),
    ("arith.shrui", |a, b| Some(a.bits >> distance(b)?)),
    ("arith.shrsi", |a, b| Some((a.signed() >> distance(b)?).cast_unsigned())),
    ("arith.andi", |a, b| Some(a.bits & b.bits)),
    ("arith.ori", |a, b| Some(a.bits | b.bits)),
    ("arith.xori", |a, b| Some(a.bits ^ b.bits)),
    ("arith.maxui", |a, b| Some(a.bits.max(b.bits))),
    ("arith.minui", |a, b| Some(a.bits.min(b.bits))),
    ("arith.maxsi", |a, b| Some(a.signed().max(b.signed()).cast_unsigned())),
    ("arith.minsi", |a, b| Some(a.signed().min(b.signed()).cast_unsigned())),
];

/// The model that computes `$result` from floats, in their own format.
macro_rules! floats {
    (|$($operand:ident),+| $result:expr) => {
        |$($operand: Lane),+| with_float!([$($operand),+][0].element, F => {
            $(let $operand = F::from_bits($operand.bits);)+
            Option::<F>::from($result).map(F::to_bits)
        })
    };
}

const FLOAT_OPS: &[(&str, Binary)] = &[
    ("arith.addf", floats!(|a, b| (a + b).value)),
    ("arith.subf", floats!(|a, b| (a - b).value)),
    ("arith.mulf", floats!(|a, b| (a * b).value)),
    ("arith.divf", floats!(|a, b| (a / b).value)),
    ("arith.remf", floats!(|a, b| a.c_fmod(b).value)),
    ("arith.maximumf", floats!(|a, b| a.maximum(b))),
    ("arith.minimumf", floats!(|a, b| a.minimum(b))),
    // Of two zeros, these may give either.
    ("arith.maxnumf", floats!(|a, b| (!a.is_zero() || !b.is_zero()).then(|| a.max(b)))),
    ("arith.minnumf", floats!(|a, b| (!a.is_zero() || !b.is_zero()).then(|| a.min(b)))),
];

type Unary = fn(Lane) -> Option<u128>;

const UNARY_FLOAT_OPS: &[(&str, Unary)] = &[("arith.negf", floats!(|a| -a))];

/// Each relation, and the orders in which it holds.
pub(super) const RELATIONS: [(&str, &[Ordering]); 6] = [
    ("eq", &[Equal]),
    ("ne", &[Less, Greater]),
    ("lt", &[Less]),
    ("le", &[Less, Equal]),
    ("gt", &[Greater]),
    ("ge", &[Greater, Equal]),
];

/// The model of a binary op, by its name.
pub(super) fn model_of(op: &str) -> Binary {
    INTEGER_OPS.iter().chain(FLOAT_OPS).find(|row| row.0 == op).expect("the op has a row").1
}

fn divide(a: Lane, b: Lane, quotient: fn(i128, i128) -> i128) -> Option<u128> {
    let overflows = a.bits == 1 << (a.width() - 1) && b.signed() == -1;
    (b.is_set() && !overflows).then(|| quotient(a.signed(), b.signed()).cast_unsigned())
}

fn distance(shift: Lane) -> Option<u128> {
    (shift.bits < shift.width().into()).then_some(shift.bits)
}

/// The low and the high half of a product.
fn whole_product(a: Lane, b: Lane, is_signed: bool) -> [u128; 2] {
    let (low, high) = a.bits.carrying_mul(b.bits, 0);
    let mut high = low.unbounded_shr(a.width()) | high << (128 - a.width());
    for (this, other) in [(a, b), (b, a)] {
        if is_signed && this.signed() < 0 {
            high = high.wrapping_sub(other.bits);
        }
    }
    [low, high]
}

fn binary(t: Type, &(op, model): &(&str, Binary)) -> Cell {
    let cell = cell(op, t, format!("%r0 = {op} %a, %b : {t}"));
    cell.takes(&[t, t]).gives(&[t]).model(|x| Some([model(x[0], x[1])?]))
}

/// One cell for all of an op's predicates. Each holds for some outcomes of `compare`.
fn comparison(
    op: &str,
    t: Type,
    predicates: &[(String, Vec<Option<Ordering>>)],
    compare: impl Fn(&str, Lane, Lane) -> Option<Ordering>,
) -> Cell {
    let ops = predicates.iter().enumerate();
    let ops = ops.map(|(at, (name, _))| format!("%r{at} = {op} {name}, %a, %b : {t}\n"));
    cell(op, t, String::from_iter(ops))
        .takes(&[t, t])
        .gives(&vec![t.flags(); predicates.len()])
        .model(|x| {
            let holds = predicates
                .iter()
                .map(|(name, outcomes)| outcomes.contains(&compare(name, x[0], x[1])));
            Some(Vec::from_iter(holds.map(u128::from)))
        })
}

fn select(t: Type) -> Cell {
    let (flag, flags) = (ty("i1"), t.flags());
    let condition = if t.lanes.is_some() { format!("{flags}, ") } else { String::new() };
    let ops = format!(
        "%r0 = arith.select %c, %a, %b : {t}\n%r1 = arith.select %d, %a, %b : {condition}{t}"
    );
    let cell = cell("arith.select", t, ops).takes(&[t, t, flag, flags]).gives(&[t, t]);
    cell.model(|x| Some([x[2], x[3]].map(|flag| x[usize::from(!flag.is_set())].bits)))
}

pub(super) fn integers() -> Vec<Cell> {
    let mut predicates = Vec::new();
    for (name, orders) in RELATIONS {
        let signs: &[_] = if matches!(name, "eq" | "ne") { &[""] } else { &["s", "u"] };
        let outcomes = || orders.iter().copied().map(Some).collect();
        predicates.extend(signs.iter().map(|sign| (format!("{sign}{name}"), outcomes())));
    }
    let mut cells = Vec::new();
    for t in types(INTEGERS) {
        cells.extend(INTEGER_OPS.iter().map(|row| binary(t, row)));
        cells.push(comparison("arith.cmpi", t, &predicates, |name, a, b| {
            Some(if name.starts_with('s') {
                a.signed().cmp(&b.signed())
            } else {
                a.bits.cmp(&b.bits)
            })
        }));
        cells.push(select(t));
        for (op, is_signed) in [("arith.mului_extended", false), ("arith.mulsi_extended", true)] {
            let cell = cell(op, t, format!("%r0, %r1 = {op} %a, %b : {t}")).takes(&[t, t]);
            cells.push(cell.gives(&[t, t]).model(|x| Some(whole_product(x[0], x[1], is_signed))));
        }
        let op = "arith.addui_extended";
        let cell = cell(op, t, format!("%r0, %r1 = {op} %a, %b : {t}, {}", t.flags()));
        cells.push(cell.takes(&[t, t]).gives(&[t, t.flags()]).model(|x| {
            let sum = x[0].bits.wrapping_add(x[1].bits) & t.element.mask();
            Some([sum, (sum < x[0].bits).into()])
        }));
    }
    cells
}

pub(super) fn floats() -> Vec<Cell> {
    let mut predicates = Vec::new();
    let constant: [(_, &[_]); 2] =
        [(["false", "uno"], &[]), (["ord", "true"], &[Less, Equal, Greater])];
    let relations =
        RELATIONS.map(|(name, orders)| (["o", "u"].map(|kind| format!("{kind}{name}")), orders));
    let constant = constant.map(|(names, orders)| (names.map(String::from), orders));
    for ([ordered, unordered], orders) in relations.into_iter().chain(constant) {
        let outcomes = orders.iter().copied().map(Some);
        predicates.push((ordered, outcomes.clone().collect()));
        predicates.push((unordered, outcomes.chain([None]).collect()));
    }
    let mut cells = Vec::new();
    for t in types(FLOATS) {
        cells.extend(FLOAT_OPS.iter().map(|row| binary(t, row)));
        for &(op, model) in UNARY_FLOAT_OPS {
            let cell = cell(op, t, format!("%r0 = {op} %a : {t}")).takes(&[t]).gives(&[t]);
            cells.push(cell.model(|x| Some([model(x[0])?])));
        }
        cells.push(comparison("arith.cmpf", t, &predicates, |_, a, b| {
            with_float!(t.element, F => F::from_bits(a.bits).partial_cmp(&F::from_bits(b.bits)))
        }));
        cells.push(select(t));
    }
    cells
}

/// A number as an attribute spells it.
pub(super) fn literal(element: Element, bits: u128) -> String {
    match element {
        Element::Float(_) => format!("{bits:#X}"),
        Element::Int(1) => bits.to_string(),
        _ => Lane { element, bits }.signed().to_string(),
    }
}

pub(super) fn constants() -> Vec<Cell> {
    let mut cells = Vec::new();
    for t in types(INTEGERS).chain(types(FLOATS)) {
        let edges = t.element.edges();
        let Some(lanes) = t.lanes else {
            let ops = edges.iter().enumerate();
            let ops = ops.map(|(at, &bits)| {
                format!("%r{at} = arith.constant {} : {t}\n", literal(t.element, bits))
            });
            let cell = cell("arith.constant", t, String::from_iter(ops));
            cells.push(cell.gives(&vec![t; edges.len()]).model(|_| Some(edges.clone())));
            continue;
        };
        let edge = |lane: usize| edges[edges.len() - 1 - lane % edges.len()];
        let list = Vec::from_iter((0..lanes).map(|lane| literal(t.element, edge(lane))));
        let ops = format!(
            "%r0 = arith.constant dense<{}> : {t}\n%r1 = arith.constant dense<[{}]> : {t}",
            list[0],
            list.join(", ")
        );
        let cell = cell("arith.constant", t, ops).gives(&[t, t]);
        cells.push(cell.model_by_lane(|lane, _| Some([edge(0), edge(lane)])));
    }
    let cell =
        cell("index.constant", "index", "%r0 = index.constant -5000000000").gives(&[ty("index")]);
    cells.push(cell.model(|_| Some([(-5_000_000_000i128).cast_unsigned()])));
    cells
}
