//! Control flow and calls, with each kind of value passing through.

use super::cell::{Builder, Cell, cell};
use super::memory::Space;
use super::types::{Lane, ty, types};

const CARRIED: &str = "i1 i8 i24 i64 i128 index f16 bf16 f64 1xi32 3xi1 3xf32 5xi8 3x!global";

/// Ops that give `%r` the value of `%x` or of `%y`, whose type is `!t`. They are given the `i32`
/// `%c`, which is 0 to 3, and `%odd`, its low bit.
struct Choice {
    op: &'static str,
    declarations: &'static str,
    ops: &'static str,
    gives_y: fn(u128) -> bool,
}

const fn choice(op: &'static str, declarations: &'static str, ops: &'static str) -> Choice {
    Choice { op, declarations, ops, gives_y: |c| c % 2 == 1 }
}

const SWAP: &str = "func.func private @cell.swap(%x: !t, %n: i32, %y: !t) -> (!t, i32, !t) {
  func.return %y, %n, %x : !t, i32, !t
}";

const STRUCTURED: &[Choice] = &[
    choice("scf.if", "", "%r = scf.if %odd -> !t { scf.yield %y : !t } else { scf.yield %x : !t }"),
    choice(
        "scf.for",
        "",
        "%r, %other = scf.for %i = %zero to %c step %one iter_args(%u = %x, %v = %y) -> (!t, !t) : i32 {
           scf.yield %v, %u : !t, !t
         }",
    ),
    Choice {
        gives_y: |c| c == 1 || c == 2,
        ..choice(
            "scf.index_switch",
            "",
            "%index = arith.index_cast %c : i32 to index
             %r = scf.index_switch %index -> !t
             case 2 { scf.yield %y : !t } case 0 { scf.yield %x : !t } case 1 { scf.yield %y : !t }
             default { scf.yield %x : !t }",
        )
    },
    choice(
        "scf.execute_region",
        "",
        "%r = scf.execute_region -> !t {
           %chosen = arith.select %odd, %y, %x : !t
           scf.yield %chosen : !t
         }",
    ),
    choice(
        "scf.while",
        "",
        "%r, %other, %last = scf.while (%u = %x, %v = %y, %i = %zero) : (!t, !t, i32) -> (!t, !t, i32) {
           %more = arith.cmpi ult, %i, %c : i32
           scf.condition(%more) %u, %v, %i : !t, !t, i32
         } do {
         ^body(%u: !t, %v: !t, %i: i32):
           %next = arith.addi %i, %one : i32
           scf.yield %v, %u, %next : !t, !t, i32
         }",
    ),
    choice(
        "func.call",
        "func.func private @cell.pick(%x: !t, %y: !t, %odd: i1) -> !t {
           %r = arith.select %odd, %y, %x : !t
           func.return %r : !t
         }",
        "%r = func.call @cell.pick(%x, %y, %odd) : (!t, !t, i1) -> !t",
    ),
    choice(
        "func.call with several results",
        SWAP,
        "%u, %n, %v = func.call @cell.swap(%x, %c, %y) : (!t, i32, !t) -> (!t, i32, !t)
         %bit = arith.trunci %n : i32 to i1
         %r = arith.select %bit, %u, %v : !t",
    ),
];

const BRANCHES: &[Choice] = &[
    choice("cf.cond_br", "", "cf.cond_br %odd, ^join(%y : !t), ^join(%x : !t)\n^join(%r: !t):"),
    choice(
        "scf.execute_region with branches",
        "",
        "%r = scf.execute_region -> !t {
           cf.cond_br %odd, ^second, ^first
         ^first:
           scf.yield %x : !t
         ^second:
           scf.yield %y : !t
         }",
    ),
    choice(
        "cf.br",
        "",
        "cf.br ^head(%x, %y, %zero : !t, !t, i32)
         ^head(%r: !t, %other: !t, %i: i32):
           %more = arith.cmpi ult, %i, %c : i32
           %next = arith.addi %i, %one : i32
           cf.cond_br %more, ^head(%other, %r, %next : !t, !t, i32), ^exit
         ^exit:",
    ),
    Choice {
        gives_y: |c| c == 1 || c == 2,
        ..choice(
            "cf.switch",
            "",
            "cf.switch %c : i32, [default: ^join(%x : !t), 1: ^join(%y : !t), 2: ^two, 0: ^join(%x : !t)]
             ^two:
               cf.br ^join(%y : !t)
             ^join(%r: !t):",
        )
    },
    choice(
        "func.call_indirect",
        "func.func private @cell.first(%x: !t, %y: !t) -> !t { func.return %x : !t }
         func.func private @cell.second(%x: !t, %y: !t) -> !t { func.return %y : !t }",
        "%first = func.constant @cell.first : (!t, !t) -> !t
         %second = func.constant @cell.second : (!t, !t) -> !t
         %callee = arith.select %odd, %second, %first : (!t, !t) -> !t
         %r = func.call_indirect %callee(%x, %y) : (!t, !t) -> !t",
    ),
];

/// Types that refer to memory: their name, the type, the ops that make `%x` and `%y` refer to the
/// array's elements 0 and 1, and those that load `%r0` through `%r`.
const REFERENCES: [[&str; 4]; 2] = [
    [
        "a pointer",
        "!p",
        "%x = ptr.element_ptr %p[%c0] of i32 : !p, index\n%y = ptr.element_ptr %p[%c1] of i32 : !p, index",
        "%r0 = ptr.load %r : !p -> i32",
    ],
    [
        "a memref",
        "memref<?xi32, strided<[?], offset: ?>, #s>",
        "%x = memref.subview %m[%c0] [%c2] [%c1] : !m to !t\n%y = memref.subview %m[%c1] [%c1] [%c1] : !m to !t",
        "%r0 = memref.load %r[%c0] : !t",
    ],
];

fn choices(rows: &[Choice]) -> Vec<Cell> {
    const GIVEN: &str = "%zero = arith.constant 0 : i32
                         %one = arith.constant 1 : i32
                         %odd = arith.trunci %c : i32 to i1";
    let (word, mut cells) = (ty("i32"), Vec::new());
    let mut add = |cell: Builder, t, row: &Choice| {
        let cell = cell.takes(&[t, t]).takes_among(word, 0..4).gives(&[t]);
        cells.push(cell.model(|x| Some([x[usize::from((row.gives_y)(x[2].bits))].bits])));
    };
    for t in types(CARRIED) {
        for row in rows {
            let typed = |text: &str| text.replace("!t", &t.to_string());
            let ops = typed(row.ops).replace("%x", "%a").replace("%y", "%b").replace("%r", "%r0");
            add(
                cell(row.op, t, format!("{GIVEN}\n{ops}")).declare(&typed(row.declarations)),
                t,
                row,
            );
        }
    }
    for space in Space::OWN {
        for [name, t, make, load] in REFERENCES {
            for row in rows {
                let fill = "memref.store %a, %m[%c0] : !m\nmemref.store %b, %m[%c1] : !m";
                let ops = [GIVEN, fill, make, row.ops, load].join("\n").replace("!t", t);
                let declarations = space.expand(&row.declarations.replace("!t", t));
                add(space.cell(row.op, name, (2, word), &ops).declare(&declarations), word, row);
            }
        }
    }
    cells
}

pub(super) fn structured() -> Vec<Cell> {
    let mut cells = choices(STRUCTURED);
    for t in types("i7 i8 i24 i32 i64 i128 index") {
        for (op, is_signed) in [("scf.for", true), ("scf.for unsigned", false)] {
            let ops = format!(
                "%zero = arith.constant 0 : {t}
                 %r0 = {op} %i = %a to %b step %c iter_args(%sum = %zero) -> {t} : {t} {{
                   %next = arith.addi %sum, %i : {t}
                   scf.yield %next : {t}
                 }}"
            );
            // The bounds straddle the point at which the other signedness wraps.
            let middle: u128 = if is_signed { 0 } else { 1 << (t.element.width() - 1) };
            let bounds = [-9, -1, 0, 4, 11].map(|distance| middle.wrapping_add_signed(distance));
            let cell =
                cell(op, format!("{t} bounds"), ops).takes_among(t, bounds).takes_among(t, bounds);
            cells.push(cell.takes_among(t, [1, 3]).gives(&[t]).model(|x| {
                let [from, to] =
                    [0, 1].map(|at| Lane { bits: x[at].bits ^ middle, ..x[at] }.signed());
                let steps = (from..to).step_by(x[2].bits as usize);
                Some([steps.fold(0u128, |sum, i| sum.wrapping_add(middle).wrapping_add_signed(i))])
            }));
        }
    }
    let ops = "%ok = arith.cmpi ne, %a, %b : i32\ncf.assert %ok, \"they differ\"\n%r0 = arith.subi %a, %b : i32";
    let cell =
        cell("cf.assert", "a true condition", ops).takes(&[ty("i32"); 2]).gives(&[ty("i32")]);
    cells.push(
        cell.model(|x| (x[0].bits != x[1].bits).then(|| [x[0].bits.wrapping_sub(x[1].bits)])),
    );
    cells
}

pub(super) fn branches() -> Vec<Cell> {
    let mut cells = choices(BRANCHES);
    for t in types("i1 i7 i8 i24 i64 i128") {
        let ops = format!(
            "%none = arith.constant 10 : i32
             %zero = arith.constant 11 : i32
             %ones = arith.constant 12 : i32
             cf.switch %a : {t}, [default: ^join(%none : i32), 0: ^join(%zero : i32), -1: ^join(%ones : i32)]
             ^join(%r0: i32):"
        );
        let cell = cell("cf.switch", format!("an {t} flag"), ops).takes(&[t]).gives(&[ty("i32")]);
        cells.push(cell.model(|x| {
            Some([match x[0].signed() {
                0 => 11,
                -1 => 12,
                _ => 10,
            }])
        }));
    }
    cells
}
