//! The `index` and `affine` dialects, and the ops that only make or rename a value.

use super::arithmetic::{RELATIONS, model_of};
use super::cell::{Cell, cell};
use super::memory::Space;
use super::types::{Lane, ty, types};

/// Each op of `index` with two operands, and the op of `arith` that has its model.
const TWINS: &str = "add:addi sub:subi mul:muli divs:divsi divu:divui ceildivs:ceildivsi \
    ceildivu:ceildivui floordivs:floordivsi rems:remsi remu:remui maxs:maxsi maxu:maxui mins:minsi \
    minu:minui shl:shli shrs:shrsi shru:shrui and:andi or:ori xor:xori";

pub(super) fn indices() -> Vec<Cell> {
    let (index, flag, mut cells) = (ty("index"), ty("i1"), Vec::new());
    for (name, twin) in TWINS.split_whitespace().filter_map(|pair| pair.split_once(':')) {
        let (op, model) = (format!("index.{name}"), model_of(&format!("arith.{twin}")));
        let cell = cell(&op, index, format!("%r0 = {op} %a, %b")).takes(&[index; 2]);
        cells.push(cell.gives(&[index]).model(|x| Some([model(x[0], x[1])?])));
    }
    for (relation, orders) in RELATIONS {
        for sign in if ["eq", "ne"].contains(&relation) { &[""][..] } else { &["s", "u"] } {
            let ops = format!("%r0 = index.cmp {sign}{relation}(%a, %b)");
            let cell = cell("index.cmp", format!("{sign}{relation}"), ops).takes(&[index; 2]);
            cells.push(cell.gives(&[flag]).model(|x| {
                let signed = x[0].signed().cmp(&x[1].signed());
                let order = if *sign == "s" { signed } else { x[0].bits.cmp(&x[1].bits) };
                Some([orders.contains(&order).into()])
            }));
        }
    }
    for t in types("i8 i24 i32 i64") {
        for (op, sign) in [("index.casts", 's'), ("index.castu", 'u')] {
            let ops = format!(
                "%narrow = {op} %a : index to {sign}{t}
                 %r0 = builtin.unrealized_conversion_cast %narrow : {sign}{t} to {t}
                 %r1 = {op} %narrow : {sign}{t} to index"
            );
            cells.push(cell(op, t, ops).takes(&[index]).gives(&[t, index]).model(|x| {
                let narrow = Lane { element: t.element, bits: x[0].bits & t.element.mask() };
                Some([
                    narrow.bits,
                    if sign == 's' { narrow.signed().cast_unsigned() } else { narrow.bits },
                ])
            }));
        }
    }
    let ops = "%r0 = index.sizeof\n%r1 = index.bool.constant true\n%r2 = index.bool.constant false";
    let constants = cell("index.sizeof, index.bool.constant", index, ops);
    cells.push(constants.gives(&[index, flag, flag]).model(|_| Some([64, 1, 0])));

    let ops = "%r0 = builtin.unrealized_conversion_cast %a : index to i64
               %opaque = builtin.unrealized_conversion_cast %a : index to tensor<f32>
               %r1 = builtin.unrealized_conversion_cast %opaque : tensor<f32> to index";
    let casts = cell("builtin.unrealized_conversion_cast", index, ops).takes(&[index]);
    cells.push(casts.gives(&[ty("i64"), index]).model(|x| Some([x[0].bits; 2])));
    for t in types("i1 i24 i32 index f16 f32 3xf32 !global") {
        let ops = format!("%none = ub.poison : {t}\n%r0 = arith.select %b, %a, %none : {t}");
        let cell = cell("ub.poison", t, ops).takes(&[t]).takes_among(flag, [1]);
        cells.push(cell.gives(&[t]).model(|x| Some([x[0].bits])));
    }
    cells
}

/// An op, the results of its map of `(a)[b]`, and their value. `b` is positive.
type Application = (&'static str, &'static str, fn(i128, i128) -> i128);

const APPLICATIONS: &[Application] = &[
    ("affine.apply", "a * 3 - (b - 7) + -a * b", |a, b| a * 3 - (b - 7) - a * b),
    ("affine.apply", "a floordiv b", i128::div_euclid),
    ("affine.apply", "a ceildiv b", |a, b| -(-a).div_euclid(b)),
    ("affine.apply", "a mod b", i128::rem_euclid),
    ("affine.apply", "a floordiv 4 * 100 + a mod 4", |a, _| {
        a.div_euclid(4) * 100 + a.rem_euclid(4)
    }),
    ("affine.apply", "a floordiv 3 * 100 + a mod 3", |a, _| {
        a.div_euclid(3) * 100 + a.rem_euclid(3)
    }),
    ("affine.apply", "a ceildiv 4 + -7 ceildiv 2", |a, _| -(-a).div_euclid(4) - 3),
    ("affine.min", "a, b - 2, 5", |a, b| a.min(b - 2).min(5)),
    ("affine.max", "a, -b, -4", |a, b| a.max(-b).max(-4)),
];

pub(super) fn affine() -> Vec<Cell> {
    let (index, word, mut cells) = (ty("index"), ty("i32"), Vec::new());
    let mut add = |op: &str, variant: &str, ops: String, model: &dyn Fn(i128, i128) -> i128| {
        let cell = cell(op, variant, ops).takes_among(index, (-9..10).map(i128::cast_unsigned));
        let cell = cell.takes_among(index, [1, 2, 3, 8]).gives(&[index]);
        cells.push(cell.model(|x| Some([model(x[0].signed(), x[1].signed()).cast_unsigned()])));
    };
    for (op, results, model) in APPLICATIONS {
        add(op, results, format!("%r0 = {op} affine_map<(a)[b] -> ({results})>(%a)[%b]"), model);
    }
    let ops = "%r0 = affine.for %i = max affine_map<(a) -> (a, -5)>(%a) to min affine_map<()[b] -> (b, 6)>()[%b]
                   step 2 iter_args(%sum = %b) -> index {
                 %next = arith.addi %sum, %i : index
                 affine.yield %next : index
               }";
    add("affine.for", "index", ops.into(), &|a, b| {
        b + (a.max(-5)..b.min(6)).step_by(2).sum::<i128>()
    });
    let ops =
        "%r0 = affine.if affine_set<(a)[b] : (a <= b, a + 6 >= 0, a mod 2 == 0)>(%a)[%b] -> index {
                 affine.yield %a : index
               } else {
                 affine.yield %b : index
               }";
    add("affine.if", "index", ops.into(), &|a, b| {
        if (-6..=b).contains(&a) && a % 2 == 0 { a } else { b }
    });

    for space in Space::OWN {
        let ops = "affine.for %i = 0 to 8 {
                     %number = arith.index_cast %i : index to i32
                     affine.store %number, %m[7 - %i] : !m
                   }
                   %r0 = affine.load %m[(%a * 3 + symbol(%c1)) mod 8] : !m";
        let cell = space.cell("affine.load, affine.store", word, (8, word), ops);
        let cell = cell.takes_among(index, 0..8).gives(&[word]);
        cells.push(cell.model(|x| Some([7 - (x[0].bits * 3 + 1) % 8])));
    }
    cells
}
