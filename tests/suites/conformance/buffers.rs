//! The ops of `memref` that make, copy or reshape memory, and unranked memrefs.

use super::cell::{Cell, cell};
use super::memory::Space;
use super::types::{ty, types};

/// `%m` has 32 elements, and each holds its position.
const FILL: &str = "%count = memref.dim %m, %c0 : !m
    scf.for %i = %c0 to %count step %c1 {
      %number = arith.index_cast %i : index to i32
      memref.store %number, %m[%i] : !m
    }";

/// `!v` is any view of two dimensions, and `!u` any at all.
fn with_types(ops: &str) -> String {
    ops.replace("!v", "memref<?x?xi32, strided<[?, ?], offset: ?>, #s>")
        .replace("!u", "memref<*xi32, #s>")
}

/// `%w` has the offset `a`, the sizes 2 and 3, and the strides 9 and `a`.
const WINDOW: &str = "%w = memref.reinterpret_cast %m to offset: [%a], sizes: [%c2, %c3], strides: [9, %a] : !m to !v";

/// The offset, the two sizes and the two strides of a view, given the input `%a`, which is 1 or 2.
type View = fn(u128) -> [u128; 5];

/// Ops that make `%view` of the type `!v` from `%m` or `%w`.
const VIEWS: &[(&str, &str, View)] = &[
    ("memref.transpose", "%view = memref.transpose %w (i, j) -> (j, i) : !v to !v", |a| [a, 3, 2, a, 9]),
    (
        "memref.expand_shape",
        "%line = memref.reinterpret_cast %m to offset: [%c1], sizes: [6], strides: [%a] : !m to memref<?xi32, strided<[?], offset: ?>, #s>
         %view = memref.expand_shape %line [[0, 1]] output_shape [%c2, %c3] : memref<?xi32, strided<[?], offset: ?>, #s> into !v",
        |a| [1, 2, 3, 3 * a, a],
    ),
    // If the innermost size is 1, its stride means nothing.
    (
        "memref.collapse_shape",
        "%outer = arith.constant 13 : index
         %is_one = arith.cmpi eq, %a, %c1 : index
         %inner = arith.select %is_one, %outer, %c1 : index
         %cube = memref.reinterpret_cast %m to offset: [%a], sizes: [%c2, %c3, %a], strides: [%outer, %c2, %inner]
           : !m to memref<?x?x?xi32, strided<[?, ?, ?], offset: ?>, #s>
         %view = memref.collapse_shape %cube [[0], [1, 2]] : memref<?x?x?xi32, strided<[?, ?, ?], offset: ?>, #s> into !v",
        |a| [a, 2, 3 * a, 13, 3 - a],
    ),
    (
        "memref.extract_strided_metadata",
        "%base, %o, %n:2, %t:2 = memref.extract_strided_metadata %w : !v -> memref<i32, #s>, index, index, index, index, index
         %view = memref.reinterpret_cast %base to offset: [%n#1], sizes: [%n#1, %n#0], strides: [%t#0, %o] : memref<i32, #s> to !v",
        |a| [3, 3, 2, 9, a],
    ),
    (
        "memref.assume_alignment",
        "%view = memref.assume_alignment %w, 4 : !v\nmemref.assume_alignment_ptr %p, 4 : !p",
        |a| [a, 2, 3, 9, a],
    ),
    (
        "memref.cast of an affine layout",
        "%mapped = memref.cast %w : !v to memref<2x3xi32, affine_map<(i, j)[s, t] -> (s + i * 9 + t * j)>, #s>
         %view = memref.cast %mapped : memref<2x3xi32, affine_map<(i, j)[s, t] -> (s + i * 9 + t * j)>, #s> to !v",
        |a| [a, 2, 3, 9, a],
    ),
];

const PASS: &str = "func.func private @cell.pass(%u: !u) -> !u { func.return %u : !u }";

/// Ops that make the unranked `%other` from `%u`, which is `%w`, and how far they move its data.
const UNRANKED: &[(&str, &str, &str, u128)] = &[
    ("unranked memref.cast", "", "%true = arith.constant true\n%other = arith.select %true, %u, %u : !u", 0),
    (
        "unranked func.call",
        "func.func private @cell.rank(%u: !u) -> index {
           %rank = memref.rank %u : !u
           func.return %rank : index
         }",
        "%two = func.call @cell.rank(%u) : (!u) -> index
         %again = memref.reinterpret_cast %u to offset: [%a], sizes: [%two, %c3], strides: [9, %a] : !u to !v
         %other = memref.cast %again : !v to !u",
        0,
    ),
    ("unranked func.return", PASS, "%other = func.call @cell.pass(%u) : (!u) -> !u", 0),
    (
        "unranked ptr.to_ptr, ptr.from_ptr",
        "func.func private @cell.first(%u: !u) -> i32 {
           %zero = arith.constant 0 : index
           %data = ptr.to_ptr %u : !u -> !p
           %fields = ptr.get_metadata %u : !u
           %same = ptr.from_ptr %data metadata %fields : !p -> !u
           %ranked = memref.cast %same : !u to !v
           %first = memref.load %ranked[%zero, %zero] : !v
           func.return %first : i32
         }",
        "%data = ptr.to_ptr %u : !u -> !p
         %first = func.call @cell.first(%u) : (!u) -> i32
         %offset = arith.index_cast %a : index to i32
         %none = arith.subi %first, %offset : i32
         %same = ptr.element_ptr %data[%none] of i32 : !p, i32
         %next = ptr.element_ptr %same[%c2] of i32 : !p, index
         %fields = ptr.get_metadata %u : !u
         %other = ptr.from_ptr %next metadata %fields : !p -> !u",
        2,
    ),
    (
        "unranked memref.memory_space_cast",
        "",
        "%wide = memref.memory_space_cast %u : !u to memref<*xi32, #ptr.generic_space>
         %other = memref.memory_space_cast %wide : memref<*xi32, #ptr.generic_space> to !u",
        0,
    ),
];

/// Ops that copy `%w` to `%to`, which has its shape.
const COPIES: &[(&str, &str)] = &[
    ("memref.copy", "memref.copy %w, %to : !v to !v"),
    (
        "unranked memref.copy",
        "%source = memref.cast %w : !v to !u
         %target = memref.cast %to : !v to !u
         memref.copy %source, %target : !u to !u",
    ),
];

pub(super) fn views() -> Vec<Cell> {
    let (index, word, mut cells) = (ty("index"), ty("i32"), Vec::new());
    for space in Space::OWN {
        let start = |op: &str, ops: String| {
            let cell =
                space.cell(op, word, (32, word), &with_types(&format!("{FILL}\n{WINDOW}\n{ops}")));
            cell.takes_among(index, 1..3).takes_among(index, 0..2)
        };
        for &(op, ops, view) in VIEWS {
            let ops = format!(
                "{ops}\n%r0 = memref.dim %view, %b : !v\n%r1 = memref.load %view[%c1, %b] : !v"
            );
            cells.push(start(op, ops).gives(&[index, word]).model(|x| {
                let ([offset, rows, columns, down, across], b) = (view(x[0].bits), x[1].bits);
                Some([if b == 0 { rows } else { columns }, offset + down + b * across])
            }));
        }
        for &(op, declarations, ops, distance) in UNRANKED {
            let ops = format!(
                "%u = memref.cast %w : !v to !u
                 {ops}
                 %r0 = memref.rank %other : !u
                 %r1 = memref.dim %other, %b : !u
                 %view = memref.cast %other : !u to !v
                 %r2 = memref.load %view[%c1, %b] : !v"
            );
            let cell = start(op, ops).declare(&space.expand(&with_types(declarations)));
            cells.push(cell.gives(&[index, index, word]).model(|x| {
                let (a, b) = (x[0].bits, x[1].bits);
                Some([2, 2 + b, distance + a + 9 + b * a])
            }));
        }
        for (op, ops) in COPIES {
            let ops = format!(
                "%to = memref.reinterpret_cast %m to offset: [20], sizes: [%c2, %c3], strides: [%c1, %c2] : !m to !v
                 {ops}
                 %r0 = memref.load %to[%b, %c2] : !v"
            );
            cells.push(
                start(op, ops).gives(&[word]).model(|x| Some([3 * x[0].bits + 9 * x[1].bits])),
            );
        }
        for t in types("i8 i16 f32 i64 3xf32") {
            // The memory must be as aligned as the view's elements.
            let array = if t.lanes.is_some() { (4, t) } else { (8, ty("i64")) };
            let ops = format!(
                "%sixteen = arith.constant 16 : index
                 %shift = arith.muli %c, %sixteen : index
                 %bytes = ptr.from_ptr %p : !p -> memref<64xi8, #s>
                 %moved = memref.view %bytes[%shift][%c2] : memref<64xi8, #s> to memref<?x{t}, #s>
                 %size = ptr.type_offset {t} : index
                 %skipped = arith.divui %shift, %size : index
                 memref.store %a, %moved[%c0] : memref<?x{t}, #s>
                 memref.store %b, %moved[%c1] : memref<?x{t}, #s>
                 %first = ptr.element_ptr %p[%skipped] of {t} : !p, index
                 %r0 = ptr.load %first : !p -> {t}
                 %r1 = memref.load %moved[%c1] : memref<?x{t}, #s>"
            );
            let cell =
                space.cell("memref.view", t, array, &ops).takes(&[t, t]).takes_among(index, 0..2);
            cells.push(cell.gives(&[t, t]).model(|x| Some([x[0].bits, x[1].bits])));
        }
    }
    cells
}

pub(super) fn memory() -> Vec<Cell> {
    let (index, word, mut cells) = (ty("index"), ty("i32"), Vec::new());
    for space in Space::OWN {
        let ops = "%from = memref.view %m[%a][] : !m to memref<i8, #s>
                   %to = memref.view %m[%b][] : !m to memref<i8, #s>
                   %first = memref.extract_aligned_pointer_as_index %from : memref<i8, #s> -> index
                   %second = memref.extract_aligned_pointer_as_index %to : memref<i8, #s> -> index
                   %r0 = arith.subi %second, %first : index";
        let cell = space.cell("memref.extract_aligned_pointer_as_index", "i8", (4, "i8"), ops);
        let cell = cell.takes_among(index, 0..3).takes_among(index, 0..3).gives(&[index]);
        cells.push(cell.model(|x| Some([x[1].bits.wrapping_sub(x[0].bits)])));
        for t in types("i8 i16 i32 i64 f16 f32 f64") {
            let (op, sign) = match t.element.is_float() {
                true => ("arith.negf %old", 1 << (t.element.width() - 1)),
                false => ("arith.addi %old, %old", 0),
            };
            let ops = format!(
                "memref.store %a, %m[%c1] : !m
                 %r0 = memref.generic_atomic_rmw %m[%c1] : !m {{
                 ^bb0(%old: {t}):
                   %new = {op} : {t}
                   memref.atomic_yield %new : {t}
                 }}
                 %r1 = memref.load %m[%c1] : !m"
            );
            let cell =
                space.cell("memref.generic_atomic_rmw", t, (4, t), &ops).takes(&[t]).gives(&[t, t]);
            cells.push(cell.model(|x| {
                Some([x[0].bits, if sign == 0 { x[0].bits << 1 } else { x[0].bits ^ sign }])
            }));
        }
    }
    for t in types("i8 f64 3xf32") {
        let ops = format!(
            "%one = arith.constant 1 : index
             %m = memref.alloc(%b) {{alignment = 256}} : memref<?x2x{t}>
             %other = memref.alloc(%b) : memref<?x2x{t}>
             %last = arith.subi %b, %one : index
             memref.store %a, %m[%last, %one] : memref<?x2x{t}>
             memref.copy %m, %other : memref<?x2x{t}> to memref<?x2x{t}>
             %r0 = memref.load %other[%last, %one] : memref<?x2x{t}>
             %address = memref.extract_aligned_pointer_as_index %m : memref<?x2x{t}> -> index
             %r1 = arith.index_cast %address : index to i8
             memref.dealloc %m : memref<?x2x{t}>
             memref.dealloc %other : memref<?x2x{t}>"
        );
        let cell =
            cell("memref.alloc, memref.dealloc", t, ops).takes(&[t]).takes_among(index, [1, 5]);
        cells.push(cell.gives(&[t, ty("i8")]).model(|x| Some([x[0].bits, 0])));
    }
    let ops = "%four = arith.constant 4 : index
               %p = memref.alloc_ptr %four : !global
               ptr.store %a, %p : i32, !global
               %r0 = ptr.load volatile %p : !global -> i32
               memref.dealloc_ptr %p : !global";
    let cell = cell("memref.alloc_ptr, memref.dealloc_ptr", word, ops).takes(&[word]);
    cells.push(cell.gives(&[word]).model(|x| Some([x[0].bits])));
    cells
}
