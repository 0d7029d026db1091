//! What atomics compute in one thread. `kernels.rs` has those that threads contend for.

use super::arithmetic::{Binary, model_of};
use super::cell::Cell;
use super::memory::Space;
use super::types::{Type, ty, types};

/// The new value: that of an `arith` op, or its own.
enum Update {
    As(&'static str),
    Own(Binary),
}
use Update::{As, Own};

/// The operation of `ptr.atomic_rmw`, that of `memref.atomic_rmw`, and the model.
type Row = (&'static str, Option<&'static str>, Update);

const EXCHANGE: Row = ("xchg", Some("assign"), Own(|_, b| Some(b.bits)));

const INTEGER_UPDATES: &[Row] = &[
    EXCHANGE,
    ("add", Some("addi"), As("arith.addi")),
    ("sub", None, As("arith.subi")),
    ("_and", Some("andi"), As("arith.andi")),
    ("_or", Some("ori"), As("arith.ori")),
    ("_xor", Some("xori"), As("arith.xori")),
    ("max", Some("maxs"), As("arith.maxsi")),
    ("min", Some("mins"), As("arith.minsi")),
    ("umax", Some("maxu"), As("arith.maxui")),
    ("umin", Some("minu"), As("arith.minui")),
    ("nand", None, Own(|a, b| Some(!(a.bits & b.bits)))),
    ("uinc_wrap", None, Own(|a, b| Some(if a.bits >= b.bits { 0 } else { a.bits + 1 }))),
    (
        "udec_wrap",
        None,
        Own(|a, b| Some(if a.bits == 0 || a.bits > b.bits { b.bits } else { a.bits - 1 })),
    ),
    ("usub_cond", None, Own(|a, b| Some(a.bits.checked_sub(b.bits).unwrap_or(a.bits)))),
    ("usub_sat", None, Own(|a, b| Some(a.bits.saturating_sub(b.bits)))),
];

const FLOAT_UPDATES: &[Row] = &[
    ("fadd", Some("addf"), As("arith.addf")),
    ("fsub", None, As("arith.subf")),
    ("fmax", Some("maxnumf"), As("arith.maxnumf")),
    ("fmin", Some("minnumf"), As("arith.minnumf")),
    ("fmaximum", Some("maximumf"), As("arith.maximumf")),
    ("fminimum", Some("minimumf"), As("arith.minimumf")),
];

const SCOPES: [&str; 7] = ["", "thread", "subgroup", "workgroup", "cluster", "device", "system"];

/// Memory holds `%b`, `%a`, and `atomic` defines `%r0` from the second element, at `%q`. The first
/// one must not change.
fn on_second_element(
    space: Space,
    op: impl Into<String>,
    (t, variant): (Type, &str),
    atomic: &str,
    update: &Update,
) -> Cell {
    let ops = format!(
        "%q = ptr.element_ptr %p[%c1] of {t} : !p, index
         ptr.store %b, %p : {t}, !p
         ptr.store %a, %q : {t}, !p
         {atomic}
         %r1 = ptr.load %q : !p -> {t}
         %r2 = ptr.load %p : !p -> {t}"
    );
    let model = match *update {
        As(op) => model_of(op),
        Own(model) => model,
    };
    let cell = space.cell(op, format!("{t}{variant}"), (2, t), &ops).takes(&[t, t]).gives(&[t; 3]);
    cell.model(|x| Some([x[0].bits, model(x[0], x[1])?, x[1].bits]))
}

fn update(space: Space, t: Type, (name, _, model): &Row) -> Cell {
    let atomic = format!("%r0 = ptr.atomic_rmw {name} %q, %b monotonic : !p, {t}");
    on_second_element(space, format!("ptr.atomic_rmw {name}"), (t, ""), &atomic, model)
}

/// An atomic load, and then an atomic store.
fn load_and_store(t: Type, scope: &str, [load, store]: [&str; 2]) -> String {
    let size = (t.element.width() / 8).next_power_of_two();
    format!(
        "%r0 = ptr.load %q atomic {scope} {load} alignment = {size} : !p -> {t}
         ptr.store %b, %q atomic {scope} {store} alignment = {size} : {t}, !p"
    )
}

fn compare_exchange(space: Space, op: &str, (t, variant): (Type, &str), how: &str) -> Cell {
    let ops = format!(
        "%q = ptr.element_ptr %p[%c1] of {t} : !p, index
         ptr.store %c, %p : {t}, !p
         ptr.store %a, %q : {t}, !p
         %r0, %r1 = ptr.cmpxchg %q, %b, %c {how} : !p, {t}
         %r2 = ptr.load %q : !p -> {t}
         %r3 = ptr.load %p : !p -> {t}"
    );
    let cell = space.cell(op, format!("{t}{variant}"), (2, t), &ops).takes(&[t, t]);
    cell.takes_among(t, [0x1234_5678_9ABC_DEF7]).gives(&[t, ty("i1"), t, t]).model(|x| {
        let [old, expected, new] = [0, 1, 2].map(|at| x[at].bits);
        Some([old, (old == expected).into(), if old == expected { new } else { old }, new])
    })
}

pub(super) fn operations() -> Vec<Cell> {
    let mut cells = Vec::new();
    let all = [
        (Space::Global, "i8 i16 i32 i64 i128 index !global f16 bf16 f32 f64 f128 2xf16 2xf32"),
        (Space::Workgroup, "i8 i32 i64 f16 f32 f64"),
        (Space::Private, "i32 f32"),
        (Space::Generic, "i32"),
    ];
    for (space, list) in all {
        for t in types(list) {
            let rows = match t {
                t if t == ty("!global") || t == ty("index") => &INTEGER_UPDATES[..1],
                t if t.element.is_float() => FLOAT_UPDATES,
                _ => INTEGER_UPDATES,
            };
            cells.extend(rows.iter().map(|row| update(space, t, row)));
            if t.lanes.is_some() {
                continue;
            }
            let atomic = load_and_store(t, "", ["monotonic"; 2]);
            let op = "atomic ptr.load, ptr.store";
            cells.push(on_second_element(space, op, (t, ""), &atomic, &EXCHANGE.2));
            cells.push(if t.element.is_float() {
                update(space, t, &EXCHANGE)
            } else {
                compare_exchange(space, "ptr.cmpxchg", (t, ""), "monotonic monotonic")
            });
        }
    }
    for (t, rows) in [(ty("i32"), INTEGER_UPDATES), (ty("f32"), FLOAT_UPDATES)] {
        for (_, name, model) in rows {
            let Some(name) = name else { continue };
            let op = format!("memref.atomic_rmw {name}");
            let atomic = format!("%r0 = {op} %b, %m[%c1] : ({t}, !m) -> {t}");
            cells.push(on_second_element(Space::Global, op, (t, ""), &atomic, model));
        }
    }
    cells
}

/// Each ordering in each scope. One thread cannot see them, but every tool has to take them.
pub(super) fn orderings() -> Vec<Cell> {
    // An ordering, and the nearest that a load and that a store can have.
    const ORDERINGS: [(&str, [&str; 2]); 5] = [
        ("monotonic", ["unordered", "unordered"]),
        ("acquire", ["acquire", "monotonic"]),
        ("release", ["monotonic", "release"]),
        ("acq_rel", ["acquire", "release"]),
        ("seq_cst", ["seq_cst", "seq_cst"]),
    ];
    let places = SCOPES.map(|scope| (Space::Global, scope));
    let places =
        places.into_iter().chain([(Space::Workgroup, ""), (Space::Workgroup, "workgroup")]);
    let (t, mut cells) = (ty("i32"), Vec::new());
    for (space, name) in places {
        let scope = if name.is_empty() { String::new() } else { format!("syncscope({name:?})") };
        for (ordering, [load, store]) in ORDERINGS {
            let variant = format!(" {ordering} {scope}");
            let variant = (t, variant.trim_end());
            let mut add = |op: &str, atomic: &str, model| {
                cells.push(on_second_element(space, op, variant, atomic, model));
            };
            let rmw = |name: &str| {
                format!("%r0 = ptr.atomic_rmw {name} %q, %b {scope} {ordering} : !p, {t}")
            };
            add("ptr.atomic_rmw add", &rmw("add"), &As("arith.addi"));
            add(
                "atomic ptr.load, ptr.store",
                &load_and_store(t, &scope, [load, store]),
                &EXCHANGE.2,
            );
            if ordering != "monotonic" {
                let fenced = format!("ptr.fence {scope} {ordering}\n{}", rmw("xchg"));
                add("ptr.fence", &fenced, &EXCHANGE.2);
            }
            // The ordering on failure may be the stronger one.
            let failure = if ordering == "monotonic" { "acquire" } else { load };
            cells.push(compare_exchange(
                space,
                "ptr.cmpxchg",
                variant,
                &format!("{scope} {ordering} {failure}"),
            ));
        }
    }
    cells
}
