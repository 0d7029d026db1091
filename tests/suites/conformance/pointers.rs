//! Pointer arithmetic and casts, and the ops that make one memref of another.

use super::arithmetic::RELATIONS;
use super::cell::{Cell, cell};
use super::memory::Space;
use super::types::{Element, Lane, ty, types};

pub(super) fn pointers() -> Vec<Cell> {
    let mut cells = Vec::new();
    for t in types("i1 i8 i24 i32 i64 i128 index 1xi32 3xi16 5xi64") {
        let p = t.of(Element::Pointer);
        let row = |op: &str, rest: String| cell(op, t, format!("%r0 = {op} {rest}"));
        cells.extend([
            row("ptr.ptr_add", format!("%a, %b : {p}, {t}"))
                .takes(&[p, t])
                .gives(&[p])
                .model(|x| Some([x[0].bits.wrapping_add_signed(x[1].signed())])),
            row("ptr.ptr_diff", format!("%a, %b : {p} -> {t}")).takes(&[p, p]).gives(&[t]).model(
                |x| Some([i128::from((x[0].signed() - x[1].signed()) as i64).cast_unsigned()]),
            ),
            row("ptr.ptr_diff nuw", format!("%a, %b : {p} -> {t}"))
                .takes(&[p, p])
                .gives(&[t])
                .model(|x| {
                    Some([x[0]
                        .bits
                        .checked_sub(x[1].bits)
                        .filter(|&bits| bits <= t.element.mask())?])
                }),
            row("ptr.ptr_to_int", format!("%a : {p} -> {t}"))
                .takes(&[p])
                .gives(&[t])
                .model(|x| Some([x[0].bits])),
            row("ptr.int_to_ptr", format!("%a : {t} -> {p}"))
                .takes(&[t])
                .gives(&[p])
                .model(|x| Some([x[0].bits])),
        ]);
        if t.lanes.is_none() {
            let cell = row("ptr.element_ptr", format!("%a[%b] of vector<3xf32> : {p}, {t}"));
            let cell = cell.takes(&[p, t]).gives(&[p]);
            cells.push(
                cell.model(|x| {
                    Some([x[0].bits.wrapping_add_signed(x[1].signed().wrapping_mul(16))])
                }),
            );
        }
    }
    let predicate =
        |name: &str| if matches!(name, "eq" | "ne") { name.into() } else { format!("u{name}") };
    let compare = |operands: &str| {
        let each = RELATIONS.iter().enumerate();
        String::from_iter(
            each.map(|(at, row)| format!("%r{at} = ptr.cmp {} {operands}\n", predicate(row.0))),
        )
    };
    let relations =
        |a: u128, b: u128| Some(RELATIONS.map(|row| u128::from(row.1.contains(&a.cmp(&b)))));
    for p in types("!global 1x!global 3x!global 5x!global") {
        let cell = cell("ptr.cmp", p, compare(&format!("%a, %b : {p}"))).takes(&[p, p]);
        cells.push(cell.gives(&[p.flags(); 6]).model(|x| relations(x[0].bits, x[1].bits)));
    }
    let address = cell(
        "ptr.constant",
        "an address",
        "%r0 = ptr.constant #ptr.address<0x123456789A> : !global",
    );
    cells.push(address.gives(&[ty("!global")]).model(|_| Some([0x12_3456_789A])));

    let (word, flag) = (ty("i32"), ty("i1"));
    for space in Space::ALL {
        let row = |op: &str, ops: &str| {
            let pair = "%x = ptr.element_ptr inbounds %p[%a] of i32 : !p, i32
                        %y = ptr.element_ptr inbounds %p[%b] of i32 : !p, i32";
            let cell = space.cell(op, "i32", (4, word), &format!("{pair}\n{ops}"));
            cell.takes_among(word, 0..4).takes_among(word, 0..4)
        };
        let distance = |x: &[Lane]| Some([x[0].bits.wrapping_sub(x[1].bits).wrapping_mul(4)]);
        let null = "%null = ptr.constant #ptr.null : !p
                    %r0 = ptr.cmp eq %x, %null : !p
                    %r1 = ptr.cmp eq %null, %null : !p";
        let integers = "%from = ptr.ptr_to_int %x : !p -> i64
                        %to = ptr.ptr_to_int %y : !p -> i64
                        %r0 = arith.subi %from, %to : i64";
        cells.extend([
            row("ptr.cmp", &compare("%x, %y : !p"))
                .gives(&[flag; 6])
                .model(|x| relations(x[0].bits, x[1].bits)),
            row("ptr.ptr_diff", "%r0 = ptr.ptr_diff %x, %y : !p -> i64")
                .gives(&[ty("i64")])
                .model(distance),
            row("ptr.ptr_to_int", integers).gives(&[ty("i64")]).model(distance),
            row("ptr.constant", null).gives(&[flag; 2]).model(|_| Some([0, 1])),
        ]);
        if space != Space::Generic {
            let casts = "%wide = ptr.space_cast %x : !p -> !generic
                         ptr.store %b, %wide : i32, !generic
                         %back = ptr.space_cast %wide : !generic -> !p
                         %r0 = ptr.load %back : !p -> i32
                         %null = ptr.constant #ptr.null : !p
                         %same = arith.cmpi eq, %a, %b : i32
                         %maybe = arith.select %same, %null, %x : !p
                         %cast = ptr.space_cast %maybe : !p -> !generic
                         %wide_null = ptr.constant #ptr.null : !generic
                         %r1 = ptr.cmp eq %cast, %wide_null : !generic";
            let cell = row("ptr.space_cast", casts).gives(&[word, flag]);
            cells.push(cell.model(|x| Some([x[1].bits, (x[0].bits == x[1].bits).into()])));
        }
    }
    let ops = "%p = memref.get_global_ptr @cell.array : !workgroup
               ptr.store %a, %p : i32, !workgroup
               %r0 = ptr.load volatile %p : !workgroup -> i32";
    let array =
        "memref.global @cell.array : memref<i32, #gpu.address_space<workgroup>> = uninitialized";
    let cell = cell("memref.get_global_ptr", "i32 in workgroup", ops).declare(array);
    cells.push(cell.takes(&[word]).gives(&[word]).model(|x| Some([x[0].bits])));
    cells
}

/// The offset, the two sizes and the two strides of a view, given the input `%a`.
type View = fn(u128) -> [u128; 5];

/// Ops that make `%view` of the type `!v` from `%m`, which has 32 elements, and from `%a`, which is 1 or 2.
const VIEWS: &[(&str, &str, View)] = &[
    (
        "memref.reinterpret_cast",
        "%v = memref.reinterpret_cast %m to offset: [%a], sizes: [%c3, 2], strides: [%a, 7] : !m to memref<?x2xi32, strided<[?, 7], offset: ?>, #s>
         %view = memref.cast %v : memref<?x2xi32, strided<[?, 7], offset: ?>, #s> to !v",
        |a| [a, 3, 2, a, 7],
    ),
    (
        "memref.cast",
        "%v = ptr.from_ptr %p : !p -> memref<4x8xi32, #s>
         %view = memref.cast %v : memref<4x8xi32, #s> to !v",
        |_| [0, 4, 8, 8, 1],
    ),
    (
        "memref.subview",
        "%v = ptr.from_ptr %p : !p -> memref<4x8xi32, #s>
         %view = memref.subview %v[%a, %c1] [%c2, %c3] [%c1, %a] : memref<4x8xi32, #s> to !v",
        |a| [8 * a + 1, 2, 3, 8, a],
    ),
    (
        "ptr.make_metadata",
        "%fields = ptr.make_metadata %p, %a, %c2, %c3, %c3, %a : !ptr.ptr_metadata<!v>
         %view = ptr.from_ptr %p metadata %fields : !p -> !v",
        |a| [a, 2, 3, 3, a],
    ),
    (
        "memref.memory_space_cast",
        "%v = memref.reinterpret_cast %m to offset: [%a], sizes: [%c2, %c2], strides: [%c3, %a] : !m to !v
         %wide = memref.memory_space_cast %v : !v to memref<?x?xi32, strided<[?, ?], offset: ?>, #ptr.generic_space>
         %view = memref.memory_space_cast %wide : memref<?x?xi32, strided<[?, ?], offset: ?>, #ptr.generic_space> to !v",
        |a| [a, 2, 2, 3, a],
    ),
];

pub(super) fn memrefs() -> Vec<Cell> {
    const FILL: &str = "%count = memref.dim %m, %c0 : !m
        scf.for %i = %c0 to %count step %c1 {
          %number = arith.index_cast %i : index to i32
          memref.store %number, %m[%i] : !m
        }";
    const OBSERVE: &str = r#"%metadata = ptr.get_metadata %view : !v
        %r0 = ptr.metadata_field %metadata "offset" : !ptr.ptr_metadata<!v>
        %r1 = memref.dim %view, %b : !v
        %r2 = ptr.metadata_field %metadata "stride[0]" : !ptr.ptr_metadata<!v>
        %r3 = memref.load %view[%c1, %b] : !v"#;
    let (index, mut cells) = (ty("index"), Vec::new());
    for space in Space::OWN {
        for &(op, ops, view) in VIEWS {
            let ops = format!("{FILL}\n{ops}\n{OBSERVE}");
            let ops = ops.replace("!v", "memref<?x?xi32, strided<[?, ?], offset: ?>, #s>");
            let cell = space.cell(op, "i32", (32, "i32"), &ops).takes_among(index, 1..3);
            cells.push(
                cell.takes_among(index, 0..2).gives(&[index, index, index, ty("i32")]).model(|x| {
                    let ([offset, rows, columns, down, across], b) = (view(x[0].bits), x[1].bits);
                    Some([
                        offset,
                        if b == 0 { rows } else { columns },
                        down,
                        offset + down + b * across,
                    ])
                }),
            );
        }
    }
    cells
}
