//! Shuffles and reductions.
//!
//! What they give depends on how a device forms its subgroups, so each kernel judges itself. Its
//! threads publish their subgroups and lanes, and then each works out with a plain loop over all
//! of them what the op must give. It stores whether the two differ.

use rustc_apfloat::Float as _;

use super::cell::{Body, Cell, Kernel};
use super::types::{Element, Type, ty, types, with_float};
use crate::devices::Argument::{Buffer, Bytes, Workgroup};
use crate::devices::{Grid, bytes_of};

const GROUPS: u32 = 40;
/// No device's subgroups fill it.
const RAGGED: [u32; 3] = [43, 1, 1];
/// PoCL makes a subgroup of each row. lavapipe 22 misnumbers its subgroups unless they fill the rows.
const ROWS: [u32; 3] = [8, 5, 2];
const RAGGED_ROWS: [u32; 3] = [3, 17, 2];

/// Each keyword, with the `arith` op of the same meaning.
const OF_INTEGERS: &str =
    "add:addi mul:muli minui:minui minsi:minsi maxui:maxui maxsi:maxsi and:andi or:ori xor:xori";
const OF_FLOATS: &str =
    "add:addf mul:mulf minnumf:minnumf maxnumf:maxnumf minimumf:minimumf maximumf:maximumf";

pub(super) fn cells() -> Vec<Cell> {
    let mut cells = vec![places(), region(), clusters(), divergent(), dynamic_memory()];
    cells.extend(types("i64 2xf16").map(shuffles));
    for (t, size) in types("i8 f32 2xi64").zip([RAGGED, ROWS].into_iter().cycle()) {
        let checks =
            each_kind(t, |kind, x| format!("gpu.subgroup_reduce {kind} {x}"), SAME_SUBGROUP);
        cells.push(cell("gpu.subgroup_reduce", t, t, size, &checks));
    }
    for (t, size) in types("i32 f16").zip([RAGGED_ROWS, RAGGED].into_iter().cycle()) {
        let checks = each_kind(t, |kind, x| format!("gpu.all_reduce {kind} {x} {{}}"), ANY_THREAD);
        cells.push(cell("gpu.all_reduce", t, t, size, &checks));
    }
    cells
}

/// One op, and its model. `#` in a name stands for the check's number.
struct Check {
    /// Defines `%got#` from `input`.
    ops: String,
    /// `%wide`, or `%tame`, whose sums and products are exact in any order.
    input: &'static str,
    /// Defines `%counts`: whether the thread in `%their_id` and `%their_lane` contributes.
    member: String,
    /// The `arith` op that joins two contributions.
    combiner: &'static str,
}

const ANY_THREAD: &str = "%counts = arith.constant true";
const SAME_SUBGROUP: &str = "%counts = arith.cmpi eq, %their_id, %id : i32";

fn each_kind(t: Type, op: impl Fn(&str, &str) -> String, member: &str) -> Vec<Check> {
    let kinds = if t.element.is_float() { OF_FLOATS } else { OF_INTEGERS };
    let check = |(kind, combiner): (&str, &'static str)| {
        let input = if ["addf", "mulf"].contains(&combiner) { "%tame" } else { "%wide" };
        let ops = format!("%got# = {} : ({t}) -> {t}", op(kind, input));
        Check { ops, input, member: member.to_owned(), combiner }
    };
    kinds.split(' ').filter_map(|pair| pair.split_once(':')).map(check).collect()
}

fn sum(ops: &str, member: &str) -> Check {
    Check { ops: ops.to_owned(), input: "%wide", member: member.to_owned(), combiner: "addi" }
}

/// A thread of the same subgroup for which `ops` define `%also` as true.
fn in_subgroup(ops: &str) -> String {
    format!(
        "{ops}\n%same = arith.cmpi eq, %their_id, %id : i32\n%counts = arith.andi %same, %also : i1"
    )
}

/// No other thread has the same place, and each place is within the sizes.
fn places() -> Cell {
    let ops = "%subgroups = gpu.num_subgroups : index
         %size = gpu.subgroup_size : index
         %has_id = arith.cmpi ult, %id_index, %subgroups : index
         %has_lane = arith.cmpi ult, %lane_index, %size : index
         %fits = arith.andi %has_id, %has_lane : i1
         %next_id = arith.addi %id_index, %c1 : index
         %is_last = arith.cmpi eq, %next_id, %subgroups : index
         %has_last = gpu.all_reduce or %is_last {} : (i1) -> i1
         %right = arith.andi %fits, %has_last : i1
         %other = arith.addi %wide, %one : i32
         %got# = arith.select %right, %wide, %other : i32";
    let member = in_subgroup("%also = arith.cmpi eq, %their_lane, %lane : i32");
    cell("gpu ids and sizes", "subgroups", ty("i32"), RAGGED, &[sum(ops, &member)])
}

fn region() -> Cell {
    let ops = "%got# = gpu.all_reduce %wide uniform {
         ^both(%a: i32, %b: i32):
           %ab = arith.addi %a, %b : i32
           gpu.yield %ab : i32
         } : (i32) -> i32";
    cell("gpu.all_reduce", "a region", ty("i32"), [150, 1, 1], &[sum(ops, ANY_THREAD)])
}

fn clusters() -> Cell {
    let check = |(size, stride): (i32, i32)| {
        let ops = format!(
            "%got# = gpu.subgroup_reduce add %wide cluster(size = {size}, stride = {stride}) : (i32) -> i32"
        );
        let member = in_subgroup(&format!(
            "%apart = arith.xori %their_lane, %lane : i32
             %outside = arith.constant {} : i32
             %beyond = arith.andi %apart, %outside : i32
             %also = arith.cmpi eq, %beyond, %zero : i32",
            !((size - 1) * stride)
        ));
        sum(&ops, &member)
    };
    let checks = [(1, 1), (4, 1), (2, 4), (8, 2)].map(check);
    cell("gpu.subgroup_reduce", "clusters", ty("i32"), RAGGED, &checks)
}

/// The lanes reduce in two arms of a choice, each with gaps between its lanes.
fn divergent() -> Cell {
    let arm = "%part = gpu.subgroup_reduce add %wide : (i64) -> i64\nscf.yield %part : i64";
    let ops = format!(
        "%three = arith.constant 3 : i32
         %rest = arith.remui %lane, %three : i32
         %is_first = arith.cmpi eq, %rest, %one : i32
         %got# = scf.if %is_first -> i64 {{ {arm} }} else {{ {} }}",
        arm.replace("%part", "%others").replace("add %wide", "add %wide cluster(size = 32)")
    );
    let member = in_subgroup(
        "%their_rest = arith.remui %their_lane, %three : i32
         %they_are_first = arith.cmpi eq, %their_rest, %one : i32
         %also = arith.cmpi eq, %they_are_first, %is_first : i1",
    );
    cell("gpu.subgroup_reduce", "some lanes", ty("i64"), [29, 1, 1], &[sum(&ops, &member)])
}

/// A thread with no valid source must keep its value, which is also the model's default.
fn shuffles(t: Type) -> Cell {
    let modes = [
        ("xor", "xori %lane,"),
        ("up", "subi %lane,"),
        ("down", "addi %lane,"),
        ("idx", "addi %zero,"),
    ];
    let check = |(mode, source): (&str, &str)| Check {
        ops: format!(
            "%size# = gpu.subgroup_size : index
             %width# = arith.index_cast %size# : index to i32
             %offset# = arith.constant 3 : i32
             %theirs#, %valid# = gpu.shuffle {mode} %wide, %offset#, %width# : {t}
             %source# = arith.{source} %offset# : i32
             %exists# = arith.cmpi ult, %source#, %width# : i32
             %agrees# = arith.cmpi eq, %exists#, %valid# : i1
             %got# = arith.select %agrees#, %theirs#, %tame : {t}"
        ),
        input: "%wide",
        member: in_subgroup("%also = arith.cmpi eq, %their_lane, %source# : i32"),
        combiner: if t.element.is_float() { "addf" } else { "addi" },
    };
    cell("gpu.shuffle", t, t, [64, 1, 1], &modes.map(check))
}

/// Each thread's value of `%wide` and then of `%tame`.
fn inputs(t: Type, threads: u32) -> Vec<u8> {
    let (mut random, size) =
        (fastrand::Rng::with_seed(7), t.element.container().width() as usize / 8);
    let mut lane = |is_tame: bool| {
        if !t.element.is_float() {
            return random.u128(..) | u128::from(t.element.width() > 1 && random.u8(..) > 3);
        }
        let edges = t.element.edges();
        with_float!(t.element, F => match random.u8(..) {
            _ if is_tame => F::from_i128(if random.bool() { 1 } else { -1 }).value.to_bits(),
            0..16 => edges[random.usize(..edges.len())],
            _ => F::from_i128(random.i128(-999..999)).value.to_bits(),
        })
    };
    let lanes = (0..2 * threads as usize * t.count()).map(|at| lane(at / t.count() % 2 == 1));
    lanes.flat_map(|bits| bits.to_le_bytes().into_iter().take(size)).collect()
}

fn cell(op: &str, variant: impl ToString, t: Type, size: [u32; 3], checks: &[Check]) -> Cell {
    let ([x, y, z], count) = (size, size.iter().product::<u32>());
    let (stored, flags, bytes) = (t.of(t.element.container()), t.flags(), t.of(Element::Int(8)));
    let table = format!("memref<{count}x2xi32, #gpu.address_space<workgroup>>");
    let load = |name: &str, input: &str, thread: &str| {
        let column = if input == "%wide" { "%c0" } else { "%c1" };
        let (read, narrow) = if stored == t {
            (name.to_owned(), String::new())
        } else {
            (format!("{name}.all"), format!("{name} = arith.trunci {name}.all : {stored} to {t}"))
        };
        format!(
            "{name}.thread = arith.addi %first, {thread} : index
             {name}.row = arith.muli {name}.thread, %c2 : index
             {name}.at = arith.addi {name}.row, {column} : index
             {name}.p = ptr.element_ptr %in[{name}.at] of {stored} : !global, index
             {read} = ptr.load {name}.p : !global -> {stored}
             {narrow}"
        )
    };
    let differs = if t.element.is_float() {
        format!(
            "%unequal# = arith.cmpf one, %got#, %want# : {t}
             %got_nan# = arith.cmpf uno, %got#, %got# : {t}
             %want_nan# = arith.cmpf uno, %want#, %want# : {t}
             %one_nan# = arith.xori %got_nan#, %want_nan# : {flags}
             %differs# = arith.ori %unequal#, %one_nan# : {flags}"
        )
    } else {
        format!("%differs# = arith.cmpi ne, %got#, %want# : {t}")
    };
    let each = checks.iter().enumerate().map(|(at, Check { ops, input, member, combiner })| {
        let text = format!(
            "{ops}
             %found#, %want# = scf.for %j = %c0 to %count step %c1 iter_args(%any = %false, %sum = {input}) -> (i1, {t}) {{
               %their_id = memref.load %table[%j, %c0] : TABLE
               %their_lane = memref.load %table[%j, %c1] : TABLE
               {}
               {member}
               %both = arith.{combiner} %sum, %x : {t}
               %joined = arith.select %any, %both, %x : {t}
               %next = arith.select %counts, %joined, %sum : {t}
               %some = arith.ori %any, %counts : i1
               scf.yield %some, %next : i1, {t}
             }}
             {differs}
             %byte# = arith.extui %differs# : {flags} to {bytes}
             %p{} = ptr.element_ptr %p#[%c1] of {bytes} : !global, index
             ptr.store %byte#, %p# : {bytes}, !global\n",
            load("%x", input, "%j"),
            at + 1
        );
        text.replace('#', &at.to_string()).replace("TABLE", &table)
    });
    let text = format!(
        "memref.global \"private\" @cell.table : {table} = uninitialized
         func.func @cell(%in: !global, %out: !global)
             attributes {{gpu.kernel, gpu.known_block_size = array<i32: {x}, {y}, {z}>}} {{
           %c0 = arith.constant 0 : index
           %c1 = arith.constant 1 : index
           %c2 = arith.constant 2 : index
           %zero = arith.constant 0 : i32
           %one = arith.constant 1 : i32
           %false = arith.constant false
           %count = arith.constant {count} : index
           %checks = arith.constant {} : index
           %columns = gpu.block_dim x
           %rows = gpu.block_dim y
           %tx = gpu.thread_id x
           %ty = gpu.thread_id y
           %tz = gpu.thread_id z
           %above = arith.muli %tz, %rows : index
           %row = arith.addi %above, %ty : index
           %before = arith.muli %row, %columns : index
           %thread = arith.addi %before, %tx : index
           %group = gpu.block_id x
           %first = arith.muli %group, %count : index
           %id_index = gpu.subgroup_id : index
           %lane_index = gpu.lane_id
           %id = arith.index_cast %id_index : index to i32
           %lane = arith.index_cast %lane_index : index to i32
           %table = memref.get_global @cell.table : {table}
           memref.store %id, %table[%thread, %c0] : {table}
           memref.store %lane, %table[%thread, %c1] : {table}
           gpu.barrier
           {}
           {}
           %start = arith.muli %wide.thread, %checks : index
           %p0 = ptr.element_ptr %out[%start] of {bytes} : !global, index
           {}
           func.return
         }}",
        checks.len(),
        load("%wide", "%wide", "%thread"),
        load("%tame", "%tame", "%thread"),
        String::from_iter(each),
    );
    let verdicts = (GROUPS * count) as usize * checks.len() * t.count();
    let kernel = Kernel {
        text,
        grid: Grid { groups: [GROUPS, 1, 1], size },
        arguments: vec![
            Bytes(inputs(t, GROUPS * count).leak()),
            Bytes(vec![0xA5; verdicts].leak()),
        ],
        expected: vec![0; verdicts],
    };
    let (op, variant) = (op.to_owned(), variant.to_string());
    Cell { op, variant, elements: vec![t.element], body: Body::Kernel(kernel) }
}

/// Each group reverses its numbers through a view of `i64`s, and reads halves of them through another.
fn dynamic_memory() -> Cell {
    const SIZE: i32 = 48;
    const ALL: i32 = 500 * SIZE;
    let text = "func.func @cell(%out: !global) attributes {gpu.kernel} {
           %c1 = arith.constant 1 : index
           %c8 = arith.constant 8 : index
           %thread = gpu.thread_id x
           %size = gpu.block_dim x
           %id = gpu.global_id x
           %twice = arith.addi %size, %size : index
           %bytes = gpu.dynamic_shared_memory : memref<?xi8, W>
           %again = gpu.dynamic_shared_memory : memref<?xi8, W>
           %longs = memref.view %bytes[%c8][%size] : memref<?xi8, W> to memref<?xi64, W>
           %words = memref.view %again[%c8][%twice] : memref<?xi8, W> to memref<?xi32, W>
           %own = arith.index_cast %id : index to i64
           memref.store %own, %longs[%thread] : memref<?xi64, W>
           gpu.barrier
           %last = arith.subi %size, %c1 : index
           %other = arith.subi %last, %thread : index
           %low = arith.addi %other, %other : index
           %theirs = memref.load %words[%low] : memref<?xi32, W>
           %p = ptr.element_ptr %out[%id] of i32 : !global, index
           ptr.store %theirs, %p : i32, !global
           func.return
         }";
    let kernel = Kernel {
        text: text.replace('W', "#gpu.address_space<workgroup>"),
        grid: Grid::linear((ALL / SIZE) as u32, SIZE as u32),
        arguments: vec![Buffer(&[0; ALL as usize]), Workgroup(8 + 8 * SIZE as u32)],
        expected: bytes_of(&Vec::from_iter(
            (0..ALL).map(|id| id / SIZE * SIZE + SIZE - 1 - id % SIZE),
        )),
    };
    let (op, variant) = ("gpu.dynamic_shared_memory".to_owned(), "two views".to_owned());
    Cell { op, variant, elements: Vec::new(), body: Body::Kernel(kernel) }
}
