//! Each op on each type, in each space and with each ordering, lowers to what spirv-val accepts.

use ptr_tests::{SPIRV_VAL, Trial, trial};

use super::{compile, text_of};

const INTEGERS: [&str; 7] = ["i1", "i8", "i16", "i32", "i64", "index", "vector<2xi16>"];
const FLOATS: [&str; 4] = ["f16", "f32", "f64", "vector<3xf32>"];

pub(super) fn trials() -> Vec<Trial> {
    let all = [
        ("arithmetic", arithmetic as fn() -> Vec<Case>),
        ("casts", casts),
        ("accesses", accesses),
        ("atomics", atomics),
    ];
    all.map(|(name, cases)| {
        trial(format!("spirv: all {name} validate"), &[SPIRV_VAL], move || check(cases()))
    })
    .into()
}

/// A type, and ops on the values `%a` and `%b` of it.
type Case = (&'static str, String);

fn check(cases: Vec<Case>) {
    let functions = cases.iter().enumerate().map(|(at, (ty, ops))| {
        format!("func.func @f{at}(%a: {ty}, %b: {ty}, %global: !global) {{\n{ops}\nreturn\n}}\n")
    });
    let spaces = ["global", "workgroup", "private"]
        .map(|space| format!("!{space} = !ptr.ptr<#gpu.address_space<{space}>>\n"));
    let variables = ["i8", "i32", "i64"].map(|ty| {
        format!(
            "memref.global @{ty} : memref<64x{ty}, #gpu.address_space<workgroup>> = uninitialized\n"
        )
    });
    let text = [spaces.concat(), variables.concat(), functions.collect()].concat()
        + "func.func @main() attributes {gpu.kernel} { return }";
    compile("", &text_of(&compile("", &text)));
}

fn each(names: &str, op: impl Fn(&str) -> String) -> String {
    names
        .split_whitespace()
        .enumerate()
        .map(|(at, name)| op(name).replace("%r", &format!("%r{at}")) + "\n")
        .collect()
}

fn arithmetic() -> Vec<Case> {
    let binary = |ty, names| (ty, each(names, |name| format!("%r = arith.{name} %a, %b : {ty}")));
    let compare =
        |ty, op, names| (ty, each(names, |name| format!("%r = arith.{op} {name}, %a, %b : {ty}")));
    let integers = INTEGERS.into_iter().flat_map(|ty| {
        let flag = if ty.starts_with("vector") { "vector<2xi1>" } else { "i1" };
        [
            binary(ty, "addi subi muli divsi divui remsi remui ceildivsi ceildivui floordivsi shli shrsi shrui andi ori xori maxsi maxui minsi minui"),
            compare(ty, "cmpi", "eq ne slt sle sgt sge ult ule ugt uge"),
            (ty, each("mulsi mului", |name| format!("%r:2 = arith.{name}_extended %a, %b : {ty}"))),
            (ty, format!("%r:2 = arith.addui_extended %a, %b : {ty}, {flag}\n%s = arith.select %r#1, %a, %b : {flag}, {ty}")),
        ]
    });
    let floats = FLOATS.into_iter().flat_map(|ty| {
        [
            binary(ty, "addf subf mulf divf remf maximumf minimumf maxnumf minnumf"),
            compare(
                ty,
                "cmpf",
                "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true",
            ),
            (ty, format!("%r = arith.negf %a : {ty}")),
        ]
    });
    let loops =
        INTEGERS[..6].iter().map(|&ty| (ty, format!("scf.for %i = %a to %b step %a : {ty} {{}}")));
    integers.chain(floats).chain(loops).collect()
}

fn casts() -> Vec<Case> {
    let (integers, floats, mut cases) = (&INTEGERS[..5], &FLOATS[..3], Vec::new());
    let mut both = |low, up, high, down| {
        cases.push((low, each(up, |name| format!("%r = arith.{name} %a : {low} to {high}"))));
        cases.push((high, each(down, |name| format!("%r = arith.{name} %a : {high} to {low}"))));
    };
    for (at, &ty) in integers.iter().enumerate() {
        integers[at + 1..].iter().for_each(|&wider| both(ty, "extsi extui", wider, "trunci"));
        floats.iter().for_each(|&float| both(ty, "sitofp uitofp", float, "fptosi fptoui"));
        both(ty, "index_cast index_castui", "index", "index_cast index_castui");
    }
    for (at, &ty) in floats.iter().enumerate() {
        floats[at + 1..].iter().for_each(|&wider| both(ty, "extf", wider, "truncf"));
        both(ty, "bitcast", integers[at + 2], "bitcast");
    }
    cases
}

/// Defines `%workgroup`, a pointer to a variable of this element type.
fn workgroup(ty: &str) -> String {
    let memref = format!("memref<64x{ty}, #gpu.address_space<workgroup>>");
    format!(
        "%m = memref.get_global @{ty} : {memref}\n%workgroup = ptr.to_ptr %m : {memref} -> !workgroup\n"
    )
}

fn accesses() -> Vec<Case> {
    let pointers = workgroup("i8")
        + "%n = arith.constant 8 : i32\n%private = ptr.alloca %n x f32 : i32 -> !private\n";
    let mut cases = Vec::new();
    for ty in INTEGERS.into_iter().chain(FLOATS).chain([
        "si8",
        "ui32",
        "!global",
        "vector<2x!global>",
        "vector<5xi8>",
    ]) {
        let access = |space: &str, how| {
            format!(
                "%r = ptr.load volatile %{space} {how} : !{space} -> {ty}\nptr.store %a, %{space} nontemporal {how} : {ty}, !{space}"
            )
        };
        cases.push((
            ty,
            pointers.clone() + &each("global workgroup private", |space| access(space, "")),
        ));
        cases.push((ty, access("global", "alignment = 1")));
    }
    cases
}

fn atomics() -> Vec<Case> {
    let mut cases = Vec::new();
    for (space, ty, bits) in [
        ("global", "i32", "i32"),
        ("global", "f64", "i64"),
        ("workgroup", "i64", "i64"),
        ("workgroup", "f32", "i32"),
    ] {
        let names = match ty == bits {
            true => {
                "xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat"
            }
            false => "xchg fadd fsub fmax fmin fmaximum fminimum",
        };
        cases.push((
            ty,
            workgroup(bits)
                + &each(names, |name| {
                    format!("%r = ptr.atomic_rmw {name} %{space}, %a acq_rel : !{space}, {ty}")
                }),
        ));
    }
    for ty in ["si32", "ui64", "!global"] {
        cases.push((
            ty,
            format!("%r:2 = ptr.cmpxchg %global, %a, %b monotonic monotonic : !global, {ty}"),
        ));
        cases.push((ty, format!("%r = ptr.atomic_rmw xchg %global, %a monotonic : !global, {ty}")));
    }
    for scope in ["singlethread", "subgroup", "workgroup", "device"]
        .map(|name| format!("syncscope(\"{name}\")"))
        .iter()
        .chain([&String::new()])
    {
        let (loads, all) =
            ("monotonic acquire seq_cst", "monotonic acquire release acq_rel seq_cst");
        let ops = [
            each(loads, |order| {
                format!(
                    "%r = ptr.load %global atomic {scope} {order} alignment = 4 : !global -> f32"
                )
            }),
            each("unordered release seq_cst", |order| {
                format!("ptr.store %a, %global atomic {scope} {order} alignment = 4 : i32, !global")
            }),
            each(all, |order| {
                format!("%r = ptr.atomic_rmw nand %global, %a {scope} {order} : !global, i32")
            }),
            each("acquire release acq_rel seq_cst", |order| format!("ptr.fence {scope} {order}")),
        ];
        let exchanges = loads.split(' ').map(|failure| {
            each(all, |order| {
                format!(
                    "%r:2 = ptr.cmpxchg %global, %a, %b {scope} {order} {failure} : !global, i32"
                )
            })
        });
        cases.extend(ops.into_iter().chain(exchanges).map(|ops| ("i32", ops)));
    }
    cases
}
