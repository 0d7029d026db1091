//! Loads and stores, in each space.

use std::fmt::Display;
use std::sync::LazyLock;

use regex::Regex;

use super::arithmetic::literal;
use super::cell::{Builder, Cell, cell};
use super::types::{Element, Type, ty, types};

const STORED: &str = "i1 i7 i8 i16 i24 i32 i48 i64 i128 index f16 bf16 f32 f64 f80 f128 !global \
                      1xi32 3xi1 3xi7 3xi16 3xf32 5xi8 5xf64 3x!global";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Space {
    Global,
    Workgroup,
    Private,
    /// Global memory, through a generic pointer.
    Generic,
}

impl Space {
    pub(super) const OWN: [Self; 3] = [Self::Global, Self::Workgroup, Self::Private];
    pub(super) const ALL: [Self; 4] = [Self::Global, Self::Workgroup, Self::Private, Self::Generic];

    pub(super) fn name(self) -> &'static str {
        ["global", "workgroup", "private", "generic"][self as usize]
    }

    fn attribute(self) -> String {
        if self == Self::Generic {
            return "#ptr.generic_space".into();
        }
        format!("#gpu.address_space<{}>", self.name())
    }

    /// Replaces `!p` with this space's pointer type, and `#s` with the space.
    pub(super) fn expand(self, text: &str) -> String {
        static POINTER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"!p\b").unwrap());
        POINTER.replace_all(text, format!("!{}", self.name())).replace("#s", &self.attribute())
    }

    /// Starts a cell with an array of `count` elements in this space: the memref `%m`, and the
    /// pointer `%p`. In `ops`, `!m` and `!p` are their types, `#s` is the space, and `%c0` to `%c3`
    /// are indices.
    pub(super) fn cell(
        self,
        op: impl Into<String>,
        variant: impl Display,
        (count, element): (usize, impl Display),
        ops: &str,
    ) -> Builder {
        let to_pointer = "%p = ptr.to_ptr %m : !m -> !p";
        let from_pointer = "%m = ptr.from_ptr %p : !p -> !m";
        let (declaration, first, second) = match self {
            Self::Global => ("", "%p = ptr.ptr_add %scratch, %c0 : !p, index", from_pointer),
            Self::Generic => ("", "%p = ptr.space_cast %scratch : !global -> !p", from_pointer),
            Self::Private => ("", "%m = memref.alloca() : !m", to_pointer),
            Self::Workgroup => (
                "memref.global \"private\" @cell.array : !m = uninitialized\n",
                "%m = memref.get_global @cell.array : !m",
                to_pointer,
            ),
        };
        let memref = format!("memref<{count}x{element}, #s>");
        let expand = |text: &str| self.expand(&text.replace("!m", &memref));
        let ops = format!("{first}\n{second}\n{ops}");
        let used = (0..4).filter(|index| ops.contains(&format!("%c{index}")));
        let indices = used.map(|index| format!("%c{index} = arith.constant {index} : index\n"));
        let variant = format!("{variant} in {}", self.name());
        cell(op, variant, expand(&(String::from_iter(indices) + &ops)))
            .declare(&expand(declaration))
    }
}

/// Defines `%i` as `%c` and `%j` as its opposite, so that no compiler knows which store a load sees.
const EITHER_ORDER: &str =
    "%i = arith.index_castui %c : i1 to index\n%j = arith.subi %c1, %i : index";

/// Ends a cell that stores `%a` at `%i` and `%b` at `%j`, and loads from 0 and 1.
fn round_trip(cell: Builder, t: Type) -> Cell {
    let cell = cell.takes(&[t, t, ty("i1")]).gives(&[t, t]);
    cell.model(|x| Some([0, 1].map(|at| x[at ^ x[2].bits as usize].bits)))
}

fn through_pointers(t: Type, base: &str, [before, after]: [&str; 2]) -> String {
    format!(
        "{EITHER_ORDER}
         %pi = ptr.element_ptr {base}[%i] of {t} : !p, index
         %pj = ptr.element_ptr {base}[%j] of {t} : !p, index
         ptr.store {before} %a, %pi {after} : {t}, !p
         ptr.store {before} %b, %pj {after} : {t}, !p
         %size = ptr.type_offset {t} : index
         %second = ptr.ptr_add {base}, %size : !p, index
         %r0 = ptr.load {before} {base} {after} : !p -> {t}
         %r1 = ptr.load {before} %second {after} : !p -> {t}"
    )
}

pub(super) fn accesses() -> Vec<Cell> {
    let mut cells = Vec::new();
    for t in types(STORED) {
        for space in Space::OWN {
            let ops = through_pointers(t, "%p", ["", ""]);
            cells.push(round_trip(space.cell("ptr.load, ptr.store", t, (2, t), &ops), t));
        }
        let ops = format!(
            "{EITHER_ORDER}
             memref.store %a, %m[%i] : !m
             memref.store %b, %m[%j] : !m
             %r0 = memref.load %m[%c0] : !m
             %r1 = memref.load %m[%c1] : !m"
        );
        cells.push(round_trip(Space::Global.cell("memref.load, memref.store", t, (2, t), &ops), t));
        if t.element != Element::Pointer && t.lanes.is_none() {
            cells.push(constant_table(t));
        }
    }
    for space in Space::ALL {
        for t in types("i1 i32 3xf32") {
            let ops = through_pointers(t, "%p", ["volatile", "nontemporal"]);
            cells.push(round_trip(space.cell("volatile ptr.load, ptr.store", t, (2, t), &ops), t));
        }
        for t in types("i16 i24 f32 3xi16") {
            let odd = "%odd = ptr.ptr_add %p, %c1 : !p, index\n";
            let ops = odd.to_owned() + &through_pointers(t, "%odd", ["", "alignment = 1"]);
            cells.push(round_trip(
                space.cell("unaligned ptr.load, ptr.store", t, (32, "i8"), &ops),
                t,
            ));
        }
        for [whole, part] in [["i16", "i8"], ["i32", "i8"], ["f64", "i16"], ["i64", "i32"]] {
            cells.push(part_of_element(space, ty(whole), ty(part)));
        }
    }
    cells.extend(allocas());
    cells
}

fn constant_table(t: Type) -> Cell {
    let edges = t.element.edges();
    let list = Vec::from_iter(edges.iter().map(|&bits| literal(t.element, bits))).join(", ");
    let table = format!("memref<{}x{t}, #gpu.address_space<constant>>", edges.len());
    let ops =
        format!("%m = memref.get_global @cell.table : {table}\n%r0 = memref.load %m[%a] : {table}");
    cell("memref.global", format!("{t} in constant"), ops)
        .declare(&format!(
            "memref.global \"private\" constant @cell.table : {table} = dense<[{list}]>"
        ))
        .takes_among(ty("index"), 0..edges.len() as u128)
        .gives(&[t])
        .model(|x| Some([edges[x[0].bits as usize]]))
}

/// Memory has no type: one half of an element is stored and the other is loaded.
fn part_of_element(space: Space, whole: Type, part: Type) -> Cell {
    let ops = format!(
        "{EITHER_ORDER}
         ptr.store %a, %p : {whole}, !p
         %pi = ptr.element_ptr %p[%i] of {part} : !p, index
         %pj = ptr.element_ptr %p[%j] of {part} : !p, index
         ptr.store %b, %pi : {part}, !p
         %r0 = ptr.load %p : !p -> {whole}
         %r1 = ptr.load %pj : !p -> {part}"
    );
    let cell = space.cell("ptr.load, ptr.store", format!("{part} of {whole}"), (2, whole), &ops);
    cell.takes(&[whole, part, ty("i1")]).gives(&[whole, part]).model(|x| {
        let [i, j] = [x[2].bits, 1 - x[2].bits].map(|at| at * u128::from(part.element.width()));
        Some([x[0].bits & !(part.element.mask() << i) | x[1].bits << i, x[0].bits >> j])
    })
}

fn allocas() -> Vec<Cell> {
    let (t, dynamic) = (ty("i32"), "memref<?xi32, #gpu.address_space<private>>");
    let sizes = "%c1 = arith.constant 1 : index
                 %c2 = arith.constant 2 : index
                 %extra = arith.index_castui %c : i1 to index
                 %n = arith.addi %c2, %extra : index";
    let memref =
        format!("%m = memref.alloca(%n) : {dynamic}\n%p = ptr.to_ptr %m : {dynamic} -> !p");
    let rows = [
        ("ptr.alloca", "a constant size", "%p = ptr.alloca %c2 x i32 alignment = 16 : index -> !p"),
        ("ptr.alloca", "a dynamic size", "%p = ptr.alloca %n x i32 : index -> !p"),
        ("dynamic memref.alloca", "a dynamic size", &memref),
    ];
    let cells = rows.map(|(op, variant, alloca)| {
        let ops = format!("{sizes}\n{alloca}\n{}", through_pointers(t, "%p", ["", ""]));
        round_trip(cell(op, variant, ops.replace("!p", "!private")), t)
    });
    cells.into()
}

pub(super) fn masked() -> Vec<Cell> {
    let mut cells = Vec::new();
    for t in types("1xi32 3xi16 3xf32 3xi24 4xf16 5xi8 5xf64 3x!global") {
        let (element, lanes, flags) = (t.element, t.count(), t.flags());
        let is_packed = element == element.container();
        let aligned = format!("alignment = {}", if is_packed { element.width() / 8 } else { 1 });
        let contiguous = format!(
            "ptr.store %a, %p {aligned} : {t}, !p
             ptr.masked_store %b, %p, %c {aligned} : {t}, !p
             %r0 = ptr.load %p {aligned} : !p -> {t}
             %r1 = ptr.masked_load %p, %d, %b {aligned} : !p -> {t}"
        );
        // The lanes lie in reverse, with gaps.
        let offsets = Vec::from_iter(
            (0..lanes as u32).rev().map(|lane| lane * element.container().width() / 4),
        );
        let scattered = format!(
            "%offsets = arith.constant dense<{offsets:?}> : vector<{lanes}xi32>
             %all = arith.constant dense<true> : {flags}
             %each = ptr.ptr_add %p, %offsets : !p, vector<{lanes}xi32>
             ptr.scatter %a, %each, %all {aligned} : {t}, vector<{lanes}x!p>
             ptr.scatter %b, %each, %c {aligned} : {t}, vector<{lanes}x!p>
             %r0 = ptr.gather %each, %all, %b {aligned} : vector<{lanes}x!p> -> {t}
             %r1 = ptr.gather %each, %d, %b {aligned} : vector<{lanes}x!p> -> {t}"
        );
        let rows = [
            ("ptr.masked_load, ptr.masked_store", contiguous),
            ("ptr.gather, ptr.scatter", scattered),
        ];
        for (op, ops) in rows {
            let spaces =
                if lanes == 3 && element.is_float() { &Space::ALL[..] } else { &[Space::Global] };
            for space in spaces {
                let cell = space.cell(op, t, (2 * lanes, element), &ops);
                cells.push(cell.takes(&[t, t, flags, flags]).gives(&[t, t]).model(|x| {
                    let stored = x[usize::from(x[2].is_set())].bits;
                    Some([stored, if x[3].is_set() { stored } else { x[1].bits }])
                }));
            }
        }
    }
    cells
}
