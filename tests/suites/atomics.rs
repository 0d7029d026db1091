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

fn run_on_lli() {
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
    let bytes = LLI.bytes("", opt("--emit llvm-ir", function("0", "") + &main));
    let words: Vec<_> = bytes.as_chunks().0.iter().map(|&word| i32::from_ne_bytes(word)).collect();
    check(&words.chunks(count).map(<[_]>::to_vec).collect::<Vec<_>>());
}

/// Each portable scope, and its word on NVPTX, AMDGPU and SPIR-V. The system's has none.
const SCOPES: [(&str, [&str; 3]); 6] = [
    ("thread", ["block", "singlethread", "singlethread"]),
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
            let ir = opt(&format!("{} --emit llvm-ir", chain.target), scoped(scope));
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

pub(crate) fn trials() -> Vec<Trial> {
    let mut trials = vec![
        trial("atomics/operations on lli", &[LLI], run_on_lli),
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
