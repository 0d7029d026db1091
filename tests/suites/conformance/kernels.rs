//! Whole kernels: their arguments, their place in the grid, and memory that their threads share.

mod modules;

use ptr_tests::read;
use rustc_apfloat::Float as _;

use super::cell::{Body, Cell, Kernel};
use super::types::{Element, Type, ty, types, with_float};
use crate::devices::Argument::{self, Bool, Buffer, Bytes, Number, Value};
use crate::devices::{Grid, bytes_of};

/// Enough workgroups that many run at once on any device.
const GROUPS: u32 = 2000;
const SIZE: u32 = 64;
const THREADS: u32 = GROUPS * SIZE;

/// A kernel whose last parameter is `%out`, a buffer of zeros that must become `expected`.
struct Row<'a> {
    declarations: &'a str,
    parameters: &'a str,
    arguments: &'a [Argument<'static>],
    grid: Grid,
    ops: &'a str,
    expected: Vec<u8>,
}

impl Row<'_> {
    fn new(grid: Grid, ops: &str, expected: Vec<u8>) -> Row<'_> {
        Row { declarations: "", parameters: "", arguments: &[], grid, ops, expected }
    }

    fn cell(self, op: &str, variant: impl ToString, types: &[Type]) -> Cell {
        let Self { declarations, parameters, arguments, grid, ops, expected } = self;
        let [x, y, z] = grid.size;
        let text = format!(
            "{declarations}
             func.func @cell({parameters}%out: !global)
                 attributes {{gpu.kernel, gpu.known_block_size = array<i32: {x}, {y}, {z}>}} {{
               {ops}
               func.return
             }}"
        );
        let arguments = [arguments, &[Bytes(vec![0; expected.len()].leak())]].concat();
        let elements = types.iter().map(|ty| ty.element).collect();
        let body = Body::Kernel(Kernel { text, grid, arguments, expected });
        Cell { op: op.into(), variant: variant.to_string(), elements, body }
    }
}

/// The bytes of some numbers of one type.
fn packed(t: Type, numbers: impl IntoIterator<Item = u128>) -> Vec<u8> {
    let size = t.element.container().width() as usize / 8;
    let each = numbers.into_iter().map(|bits| (bits & t.element.mask()).to_le_bytes());
    each.flat_map(|bytes| bytes.into_iter().take(size)).collect()
}

pub(super) fn arguments() -> Vec<Cell> {
    // A CPU has no launch to pass arguments, and refuses the id.
    const OWN: &str = "%group = gpu.block_id x\n%own = ptr.ptr_add %out, %group : !global, index";
    let (grid, mut cells) = (Grid::linear(1, 1), Vec::new());
    for t in types("i1 i8 i16 i24 i128 f16 bf16 f64 1xf32 3xi16 3xf32 5xi8") {
        let stored = t.of(t.element.container());
        let expected = packed(t, t.element.edges().into_iter().rev().take(t.count()));
        let mut bytes = expected.clone();
        bytes.resize(bytes.len().next_power_of_two(), 0);
        let value = if t.element == Element::Int(1) { Bool(true) } else { Value(bytes.leak()) };
        let store = if stored == t {
            format!("ptr.store %a, %own : {t}, !global")
        } else {
            format!(
                "%wide = arith.extui %a : {t} to {stored}\nptr.store %wide, %own : {stored}, !global"
            )
        };
        // The byte in front puts the value's alignment to the test.
        let (parameters, ops) = (format!("%byte: i8, %a: {t}, "), format!("{OWN}\n{store}"));
        let row = Row {
            parameters: &parameters,
            arguments: &[Value(&[7]), value],
            ..Row::new(grid, &ops, expected)
        };
        cells.push(row.cell("a kernel's argument", t, &[t]));
    }
    let memref = "memref<?xi32, strided<[?], offset: ?>, #gpu.address_space<global>>";
    let ops = format!(
        "{OWN}
         %c0 = arith.constant 0 : index
         %c1 = arith.constant 1 : index
         %size = memref.dim %a, %c0 : {memref}
         %last = arith.subi %size, %c1 : index
         %value = memref.load %a[%last] : {memref}
         ptr.store %value, %own : i32, !global"
    );
    let row = Row {
        parameters: &format!("%a: {memref}, "),
        arguments: &[
            Buffer(&[0]),
            Buffer(&[10, 11, 12, 13, 14, 15]),
            Number(1),
            Number(3),
            Number(2),
        ],
        ..Row::new(grid, &ops, bytes_of(&[15]))
    };
    cells.push(row.cell("a kernel's argument", "a memref", &[]));
    cells
}

pub(super) fn threads() -> Vec<Cell> {
    let mut cells = vec![ids(), reduction(), last_group_sums()];
    let named = [", #gpu.address_space<workgroup>", ", #gpu.address_space<private>"];
    cells.extend([named, ["", ""]].map(modules::attributions));
    cells.extend(types("i8 i16 i32 i64").map(rotation));
    for space in ["global", "workgroup"] {
        cells.extend(types("i8 i16 i32 i64 f16 f32").map(|t| counters(t, space)));
    }
    cells
}

/// The ops that tell a thread where it is, along an axis, given its group's and its own coordinate.
type Query = fn(Grid, usize, u32, u32) -> u32;

const QUERIES: [(&str, Query); 5] = [
    ("gpu.thread_id", |_, _, _, thread| thread),
    ("gpu.block_id", |_, _, group, _| group),
    ("gpu.global_id", |grid, axis, group, thread| group * grid.size[axis] + thread),
    ("gpu.block_dim", |grid, axis, _, _| grid.size[axis]),
    ("gpu.grid_dim", |grid, axis, _, _| grid.groups[axis]),
];

/// Each thread stores the answer to every query, at its place in the grid.
fn ids() -> Cell {
    let grid = Grid { groups: [5, 2, 3], size: [4, 3, 2] };
    let extent = |axis: usize| grid.groups[axis] * grid.size[axis];
    let mut ops = format!(
        "%x = gpu.global_id x
         %y = gpu.global_id y
         %z = gpu.global_id z
         %c1 = arith.constant 1 : index
         %in_row = ptr.element_ptr %out[%x] of vector<16xi32> : !global, index
         %width = arith.constant {} : index
         %height = arith.constant {} : index
         %rows = arith.muli %z, %height : index
         %row = arith.addi %rows, %y : index
         %before = arith.muli %row, %width : index
         %p0 = ptr.element_ptr %in_row[%before] of vector<16xi32> : !global, index\n",
        extent(0),
        extent(1)
    );
    let asked = || QUERIES.iter().flat_map(|query| [0, 1, 2].map(|axis| (query, axis)));
    for (at, ((op, _), axis)) in asked().enumerate() {
        ops += &format!(
            "%answer{at} = {op} {}
             %word{at} = arith.index_cast %answer{at} : index to i32
             ptr.store %word{at}, %p{at} : i32, !global
             %p{} = ptr.element_ptr %p{at}[%c1] of i32 : !global, index\n",
            ["x", "y", "z"][axis],
            at + 1
        );
    }
    let answers = (0..extent(0) * extent(1) * extent(2)).flat_map(|thread| {
        let place =
            [thread % extent(0), thread / extent(0) % extent(1), thread / extent(0) / extent(1)];
        let answer = move |(&(_, query), axis): (&(_, Query), usize)| {
            query(grid, axis, place[axis] / grid.size[axis], place[axis] % grid.size[axis])
        };
        asked().map(answer).chain([0]).map(u128::from)
    });
    Row::new(grid, &ops, packed(ty("i32"), answers)).cell(
        "gpu ids and sizes",
        "three dimensions",
        &[],
    )
}

/// The manual's example. Its last tile is not full.
fn reduction() -> Cell {
    let data: Vec<_> = (0..THREADS.cast_signed() - 7).map(|i| i % 1009 * (i % 13) - 3000).collect();
    let text = read("../docs/examples/reduce.mlir").replace("@reduce", "@cell");
    let kernel = Kernel {
        text: text
            .lines()
            .filter(|line| !line.starts_with("!global ="))
            .collect::<Vec<_>>()
            .join("\n"),
        grid: Grid::linear(GROUPS, SIZE),
        expected: bytes_of(&[7 + data.iter().sum::<i32>()]),
        arguments: vec![Number(data.len() as i64), Buffer(data.leak()), Buffer(&[7])],
    };
    let (op, variant) = ("gpu.barrier".into(), "reduce.mlir".into());
    Cell { op, variant, elements: Vec::new(), body: Body::Kernel(kernel) }
}

/// Each thread gets its neighbour's number through workgroup memory.
fn rotation(t: Type) -> Cell {
    let tile = format!("memref<{SIZE}x{t}, #gpu.address_space<workgroup>>");
    let ops = format!(
        "%tile = memref.get_global @cell.tile : {tile}
         %thread = gpu.thread_id x
         %group = gpu.block_id x
         %id = gpu.global_id x
         %sum = arith.addi %id, %group : index
         %own = arith.index_cast %sum : index to {t}
         memref.store %own, %tile[%thread] : {tile}
         gpu.barrier
         %other = arith.constant {} : index
         %neighbour = arith.xori %thread, %other : index
         %theirs = memref.load %tile[%neighbour] : {tile}
         %p = ptr.element_ptr %out[%id] of {t} : !global, index
         ptr.store %theirs, %p : {t}, !global",
        SIZE - 1
    );
    let expected = packed(t, (0..THREADS).map(|id| ((id ^ (SIZE - 1)) + id / SIZE).into()));
    let declarations = &format!("memref.global \"private\" @cell.tile : {tile} = uninitialized");
    let row = Row { declarations, ..Row::new(Grid::linear(GROUPS, SIZE), &ops, expected) };
    row.cell("gpu.barrier", t, &[t])
}

/// Threads contend for counters that lie side by side. Those in workgroup memory are then added to
/// the global ones.
fn counters(t: Type, space: &str) -> Cell {
    // Prime, and enough that each total is exact in f16.
    const COUNTERS: u32 = 67;
    let (add, one, zero) =
        if t.element.is_float() { ("fadd", "1.0", "0.0") } else { ("add", "1", "0") };
    let tile = format!("memref<4x{t}, #gpu.address_space<workgroup>>");
    let total = |value: &str| {
        format!(
            "%before = ptr.atomic_rmw {add} %total, {value} syncscope(\"device\") monotonic : !global, {t}"
        )
    };
    let mut ops = format!(
        "%id = gpu.global_id x
         %counters = arith.constant {COUNTERS} : index
         %counter = arith.remui %id, %counters : index
         %total = ptr.element_ptr %out[%counter] of {t} : !global, index
         %one = arith.constant {one} : {t}\n"
    );
    let (mut totals, mut declarations) = ([0u32; COUNTERS as usize], String::new());
    if space == "global" {
        ops += &total("%one");
        for id in 0..THREADS {
            totals[(id % COUNTERS) as usize] += 1;
        }
    } else {
        declarations = format!("memref.global \"private\" @cell.tile : {tile} = uninitialized");
        ops += &format!(
            "%tile = memref.get_global @cell.tile : {tile}
             %start = ptr.to_ptr %tile : {tile} -> !workgroup
             %thread = gpu.thread_id x
             %c4 = arith.constant 4 : index
             %zero = arith.constant {zero} : {t}
             %slot = arith.remui %thread, %c4 : index
             %p = ptr.element_ptr %start[%slot] of {t} : !workgroup, index
             %owns = arith.cmpi ult, %thread, %c4 : index
             scf.if %owns {{ ptr.store %zero, %p : {t}, !workgroup }}
             gpu.barrier
             %old = ptr.atomic_rmw {add} %p, %one monotonic : !workgroup, {t}
             gpu.barrier
             scf.if %owns {{
               %count = ptr.load %p : !workgroup -> {t}
               {}
             }}",
            total("%count")
        );
        for id in (0..THREADS).filter(|id| id % SIZE < 4) {
            totals[(id % COUNTERS) as usize] += SIZE / 4;
        }
    }
    let bits = |total: u32| {
        if t.element.is_float() {
            with_float!(t.element, F => F::from_u128(total.into()).value.to_bits())
        } else {
            total.into()
        }
    };
    let mut expected = packed(t, totals.map(bits));
    // A narrow atomic may touch the whole word around it.
    expected.resize(expected.len().next_multiple_of(4), 0);
    let row =
        Row { declarations: &declarations, ..Row::new(Grid::linear(GROUPS, SIZE), &ops, expected) };
    row.cell("contended ptr.atomic_rmw", format!("{t} in {space}"), &[t])
}

/// Each group publishes a number with a release, and the last one to finish acquires them all.
fn last_group_sums() -> Cell {
    let ops = "%group = gpu.block_id x
         %groups = gpu.grid_dim x
         %c0 = arith.constant 0 : index
         %c1 = arith.constant 1 : index
         %zero = arith.constant 0 : i32
         %one = arith.constant 1 : i32
         %number = arith.index_cast %group : index to i32
         %own = ptr.element_ptr %numbers[%group] of i32 : !global, index
         ptr.store %number, %own : i32, !global
         ptr.fence syncscope(\"device\") release
         %ticket = scf.while (%guess = %zero) : (i32) -> i32 {
           %next = arith.addi %guess, %one : i32
           %seen, %ok = ptr.cmpxchg weak %tickets, %guess, %next syncscope(\"device\") monotonic monotonic : !global, i32
           %true = arith.constant true
           %again = arith.xori %ok, %true : i1
           scf.condition(%again) %seen : i32
         } do {
         ^retry(%seen: i32):
           scf.yield %seen : i32
         }
         %finished = arith.addi %ticket, %one : i32
         %all = arith.index_cast %groups : index to i32
         %is_last = arith.cmpi eq, %finished, %all : i32
         scf.if %is_last {
           ptr.fence syncscope(\"device\") acquire
           %total = scf.for %i = %c0 to %groups step %c1 iter_args(%sum = %zero) -> i32 {
             %p = ptr.element_ptr %numbers[%i] of i32 : !global, index
             %value = ptr.load %p : !global -> i32
             %more = arith.addi %sum, %value : i32
             scf.yield %more : i32
           }
           ptr.store %total, %out : i32, !global
         }";
    let row = Row {
        parameters: "%numbers: !global, %tickets: !global, ",
        arguments: &[Buffer(&[-1; GROUPS as usize]), Buffer(&[0])],
        ..Row::new(Grid::linear(GROUPS, 1), ops, packed(ty("i32"), [(0..u128::from(GROUPS)).sum()]))
    };
    row.cell("contended ptr.cmpxchg", "i32 in global", &[])
}
