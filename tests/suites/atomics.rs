//! Every atomic operation against a model of it, and every scope on every GPU.

use ptr_tests::{LLI, Trial, opt, trial};

use crate::kernels::toolchain::Argument::Buffer;
use crate::kernels::toolchain::{ALL, AMDGPU, NVPTX, OPENCL, POCL_TOOLS, run_on_pocl};

type Model<T> = (&'static str, fn(T, T) -> T);

const INTEGERS: [Model<u32>; 15] = [
    ("xchg", |_, b| b),
    ("add", u32::wrapping_add),
    ("sub", u32::wrapping_sub),
    ("_and", |a, b| a & b),
    ("nand", |a, b| !(a & b)),
    ("_or", |a, b| a | b),
    ("_xor", |a, b| a ^ b),
    ("max", |a, b| a.cast_signed().max(b.cast_signed()).cast_unsigned()),
    ("min", |a, b| a.cast_signed().min(b.cast_signed()).cast_unsigned()),
    ("umax", u32::max),
    ("umin", u32::min),
    ("uinc_wrap", |a, b| if a >= b { 0 } else { a + 1 }),
    ("udec_wrap", |a, b| if a == 0 || a > b { b } else { a - 1 }),
    ("usub_cond", |a, b| if a >= b { a - b } else { a }),
    ("usub_sat", u32::saturating_sub),
];
const INTEGER_PAIRS: [(u32, u32); 6] = [(12, 5), (5, 12), (0, 7), (7, 7), (8, 7), (u32::MAX, 3)];

const FLOATS: [Model<f32>; 6] = [
    ("fadd", |a, b| a + b),
    ("fsub", |a, b| a - b),
    ("fmax", f32::max),
    ("fmin", f32::min),
    ("fmaximum", |a, b| if a.is_nan() || !b.is_nan() && a.total_cmp(&b).is_gt() { a } else { b }),
    ("fminimum", |a, b| if a.is_nan() || !b.is_nan() && a.total_cmp(&b).is_lt() { a } else { b }),
];
const FLOAT_PAIRS: [(f32, f32); 2] = [(1.5, -4.0), (-4.0, 1.5)];
/// Only `fmaximum` and `fminimum` promise the same for these everywhere.
const FLOAT_EDGES: [(f32, f32); 4] = [(f32::NAN, 1.0), (1.0, f32::NAN), (0.0, -0.0), (-0.0, 0.0)];

struct Case {
    operation: &'static str,
    ty: &'static str,
    /// The bits of the old value, the operand and the new value.
    bits: [u32; 3],
}

fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for (operation, model) in INTEGERS {
        cases.extend(INTEGER_PAIRS.map(|(a, b)| Case {
            operation,
            ty: "i32",
            bits: [a, b, model(a, b)],
        }));
    }
    for (operation, model) in FLOATS {
        let edges = FLOAT_EDGES.into_iter().filter(|_| operation.ends_with("imum"));
        let case =
            |(a, b)| Case { operation, ty: "f32", bits: [a, b, model(a, b)].map(f32::to_bits) };
        cases.extend(FLOAT_PAIRS.into_iter().chain(edges).map(case));
    }
    cases
}

fn column(position: usize) -> Vec<i32> {
    cases().iter().map(|case| case.bits[position].cast_signed()).collect()
}

/// Applies each case to its cell, and puts the old value in the operand's place.
fn function(space: &str, attributes: &str) -> String {
    let step = |(i, Case { operation, ty, .. }): (usize, &Case)| {
        format!(
            "%i{i} = arith.constant {i} : index
             %cell{i} = ptr.element_ptr %cells[%i{i}] of {ty} : !p, index
             %slot{i} = ptr.element_ptr %operands[%i{i}] of {ty} : !p, index
             %operand{i} = ptr.load %slot{i} : !p -> {ty}
             %old{i} = ptr.atomic_rmw {operation} %cell{i}, %operand{i} syncscope(\"device\") acq_rel : !p, {ty}
             ptr.store %old{i}, %slot{i} : {ty}, !p\n"
        )
    };
    let body: String = cases().iter().enumerate().map(step).collect();
    format!(
        "!p = !ptr.ptr<{space}>
         func.func @apply(%cells: !p, %operands: !p) attributes {{{attributes}}} {{ {body} return }}"
    )
}

fn kernel(space: &str) -> String {
    function(&format!("#gpu.address_space<{space}>"), "gpu.kernel")
}

fn check(buffers: &[Vec<i32>]) {
    assert_eq!(buffers[1], column(0), "each operation gives the old value");
    for (i, Case { operation, bits, .. }) in cases().into_iter().enumerate() {
        assert_eq!(
            buffers[0][i].cast_unsigned(),
            bits[2],
            "`{operation}` of {:#x} and {:#x}",
            bits[0],
            bits[1]
        );
    }
}

/// A program that calls `apply`, and writes out both buffers.
fn program(apply: &str) -> String {
    let count = cases().len();
    let main = format!(
        "memref.global @words : memref<2x{count}xi32> = dense<{:?}>
         llvm.func @write(i32, !p, i64) -> i64
         func.func @main() -> i32 {{
           %words = memref.get_global @words : memref<2x{count}xi32>
           %cells = ptr.to_ptr %words : memref<2x{count}xi32> -> !p
           %count = arith.constant {count} : index
           %operands = ptr.element_ptr %cells[%count] of i32 : !p, index
           call @apply(%cells, %operands) : (!p, !p) -> ()
           %stdout = arith.constant 1 : i32
           %bytes = arith.constant {} : i64
           %written = llvm.call @write(%stdout, %cells, %bytes) : (i32, !p, i64) -> i64
           %success = arith.constant 0 : i32
           return %success : i32
         }}",
        [column(0), column(1)],
        8 * count
    );
    format!("{apply}{main}")
}

fn run_on_lli(ir: &str) {
    let bytes = LLI.bytes("", ir);
    let words: Vec<_> = bytes.as_chunks().0.iter().map(|&word| i32::from_ne_bytes(word)).collect();
    check(&words.chunks(cases().len()).map(<[_]>::to_vec).collect::<Vec<_>>());
}

/// Each portable scope, and its word on NVPTX, AMDGPU and SPIR-V. The system's has none.
const SCOPES: [(&str, [&str; 3]); 6] = [
    ("thread", ["singlethread", "singlethread", "singlethread"]),
    ("subgroup", ["block", "wavefront", "subgroup"]),
    ("workgroup", ["block", "workgroup", "workgroup"]),
    ("cluster", ["cluster", "cluster", "device"]),
    ("device", ["device", "agent", "device"]),
    ("system", [""; 3]),
];

fn scoped(scope: &str) -> String {
    format!(
        "!p = !ptr.ptr<#gpu.address_space<global>>
         func.func @{scope}(%p: !p) attributes {{gpu.kernel}} {{
           %a = ptr.load %p atomic syncscope(\"{scope}\") acquire alignment = 4 : !p -> i32
           %b = ptr.atomic_rmw add %p, %a syncscope(\"{scope}\") seq_cst : !p, i32
           %c, %ok = ptr.cmpxchg %p, %a, %b syncscope(\"{scope}\") acq_rel acquire : !p, i32
           ptr.fence syncscope(\"{scope}\") release
           ptr.store %c, %p atomic syncscope(\"{scope}\") release alignment = 4 : i32, !p
           return
         }}"
    )
}

fn scope_words() {
    for (scope, words) in SCOPES {
        for (chain, word) in [NVPTX, AMDGPU, OPENCL].into_iter().zip(words) {
            let arguments = format!("{} --no-workarounds --emit llvm-ir", chain.target);
            let ir = opt(&arguments, scoped(scope));
            let used: Vec<_> = ir
                .split("syncscope(\"")
                .skip(1)
                .map(|rest| rest.split('"').next().unwrap())
                .collect();
            let is_right = if word.is_empty() {
                used.is_empty()
            } else {
                used.len() >= 5 && used.iter().all(|&used| used == word)
            };
            assert!(is_right, "`{scope}` on {} is {used:?}", chain.name);
        }
    }
}

/// llc drops the scope of NVPTX's `atomicrmw`, so the PTX is what counts.
fn system_scope_on_nvptx() {
    let integers = INTEGERS.map(|row| (row.0, &["i8", "i16", "i32", "i64", "index"][..]));
    let floats = FLOATS.map(|row| (row.0, &["f16", "bf16", "f32", "f64", "vector<2xf16>"][..]));
    let others = [("xchg", &["f32", "!p"][..])];
    let cases = integers.into_iter().chain(floats).chain(others);
    let cases: Vec<_> =
        cases.flat_map(|(name, types)| types.iter().map(move |ty| (name, ty))).collect();
    let function = |(i, (operation, ty)): (usize, &(&str, &&str))| {
        format!(
            "func.func @f{i}(%p: !p, %v: {ty}) -> {ty} {{
               %old = ptr.atomic_rmw {operation} %p, %v syncscope(\"system\") monotonic : !p, {ty}
               return %old : {ty}
             }}\n"
        )
    };
    let functions: String = cases.iter().enumerate().map(function).collect();
    let ptx = String::from_utf8(NVPTX.build(&format!("!p = !ptr.ptr<1>\n{functions}"))).unwrap();
    let bodies: Vec<_> = ptx.split(".visible .func").skip(1).collect();
    assert_eq!(bodies.len(), cases.len());
    for (case, body) in cases.iter().zip(bodies) {
        let atomics: Vec<_> = body.lines().filter(|line| line.contains("\tatom.")).collect();
        assert!(matches!(atomics[..], [only] if only.contains(".sys.")), "{case:?}: {atomics:?}");
    }
}

/// NVPTX's loops and calls, on the CPU: each intrinsic is given the meaning that PTX states.
fn system_operations_on_lli() {
    let text = program(&function("0", "").replace("\"device\"", "\"system\""));
    let ir = opt(&format!("{} --emit llvm-ir", NVPTX.target), text);
    let kept = ir.lines().filter(|line| {
        !line.starts_with("target") && !line.contains("declare") || line.contains("@write")
    });
    let mut ir = kept
        .collect::<Vec<_>>()
        .join("\n")
        .replace("addrspace(/* global */ 1)", "")
        .replace("@llvm.nvvm.", "@");
    let meanings = [
        ("exch", "xchg"),
        ("add", "add"),
        ("and", "and"),
        ("or", "or"),
        ("xor", "xor"),
        ("max", "max"),
        ("min", "min"),
        ("inc", "uinc_wrap"),
        ("dec", "udec_wrap"),
    ];
    let integers =
        meanings.map(|(name, operation)| (format!("{name}.gen.i.sys.i32"), operation, "i32"));
    for (name, operation, ty) in
        integers.into_iter().chain([("add.gen.f.sys.f32".into(), "fadd", "float")])
    {
        assert!(ir.contains(&name), "`{name}` is not used");
        ir += &format!(
            "\ndefine {ty} @atomic.{name}.p0(ptr %p, {ty} %v) {{
               %old = atomicrmw {operation} ptr %p, {ty} %v monotonic
               ret {ty} %old
             }}"
        );
    }
    run_on_lli(&ir.replace("addrspacecast", "bitcast"));
}

pub(crate) fn trials() -> Vec<Trial> {
    let mut trials = vec![
        trial("atomics/operations on lli", &[LLI], || {
            run_on_lli(&opt("--emit llvm-ir", program(&function("0", ""))))
        }),
        trial("atomics/system operations of NVPTX on lli", &[LLI], system_operations_on_lli),
        trial("atomics/system scope on NVPTX", NVPTX.tools, system_scope_on_nvptx),
        trial("atomics/operations on PoCL", POCL_TOOLS, || {
            check(&run_on_pocl(
                &kernel("global"),
                "apply",
                [1, 1],
                &[Buffer(&column(0)), Buffer(&column(1))],
            ));
        }),
        trial("atomics/scope words", &[], scope_words),
    ];
    for chain in ALL {
        trials.push(trial(format!("atomics/compile for {}", chain.name), chain.tools, move || {
            let texts = ["global", "workgroup"]
                .map(kernel)
                .into_iter()
                .chain(SCOPES.map(|row| scoped(row.0)));
            texts.for_each(|text| _ = chain.build(&text));
        }));
    }
    trials
}
