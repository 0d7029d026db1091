//! Floats, memory, ordering and assertions on Vulkan.

use ptr_tests::{Trial, read};

use crate::devices::Argument::{Buffer, Value, Workgroup};
use crate::devices::Device::Vulkan;
use crate::devices::bytes_of;

pub(super) fn trials() -> Vec<Trial> {
    let all: [(_, fn()); _] = [
        ("vulkan-acquire-on-failure", acquire_on_failure),
        ("vulkan-assert", assertions),
        ("vulkan-contract", contract),
        ("vulkan-global", shared_global),
        ("vulkan-launch-sized", launch_sized),
        ("vulkan-push-rows", push_rows),
        ("vulkan fuses only what may contract", fusion),
        ("vulkan keeps NaNs and rounds to nearest", float_modes),
        ("vulkan orderings and scopes", orderings),
        ("vulkan remf", remainder),
        ("vulkan Restrict among threads", restrict),
    ];
    all.map(|(name, body)| Vulkan.trial(format!("faults/{name}"), body)).into()
}

fn case(name: &str) -> String {
    read(format!("faults/{name}.mlir"))
}

fn bits<const N: usize>(values: [f32; N]) -> [i32; N] {
    values.map(|value| value.to_bits().cast_signed())
}

/// The valid binary for `text`, in the `spirv` dialect.
fn lowered(text: &str) -> String {
    let outcome = Vulkan.lower("--verify-each", text);
    assert_eq!(outcome.status, 0, "{}", outcome.messages);
    ptr_tests::opt("--input-format spirv", Vulkan.assemble(&outcome.output).unwrap())
}

fn refusal(text: &str) -> String {
    let outcome = Vulkan.lower("", text);
    assert_eq!(outcome.status, 1, "{text}");
    outcome.messages
}

/// A kernel with `%g` in global memory, and `%w` in workgroup memory.
fn kernel(ops: &str) -> String {
    format!(
        "!g = !ptr.ptr<#gpu.address_space<global>>
         !w = !ptr.ptr<#gpu.address_space<workgroup>>
         memref.global @tile : memref<4xi32, #gpu.address_space<workgroup>> = uninitialized
         func.func @k(%g: !g) attributes {{gpu.kernel}} {{
           %w = memref.get_global_ptr @tile : !w
           %v = arith.constant 1 : i32
           {ops}
           return
         }}"
    )
}

fn acquire_on_failure() {
    assert!(lowered(&case("vulkan-acquire-on-failure")).contains("Coherent"));
}

fn assertions() {
    assert_eq!(Vulkan.run(&case("vulkan-assert"), "k", [1, 4], &[Buffer(&[0; 4])]), [[3, 3, 1, 0]]);
}

fn contract() {
    let buffers =
        Vulkan.run(&case("vulkan-contract"), "k", [1, 1], &[Buffer(&bits([1e8, 1.0, -5.0]))]);
    assert_eq!(buffers, [bits([1e8, 1.0, 0.0])]);
}

fn fusion() {
    let sums =
        [("addf %m, %x", 12.0), ("addf %x, %m", 12.0), ("subf %m, %x", 6.0), ("subf %x, %m", -6.0)];
    for (sum, expected) in sums {
        for (flags, is_fused) in [("fastmath<contract>", true), ("", false)] {
            let text = kernel(&format!(
                "%x = ptr.load %g : !g -> f32
                 %m = arith.mulf %x, %x {flags} : f32
                 %s = arith.{sum} fastmath<contract> : f32
                 ptr.store %s, %g : f32, !g"
            ));
            assert_eq!(lowered(&text).contains("GL.Fma"), is_fused, "{text}");
            assert_eq!(Vulkan.run(&text, "k", [1, 1], &[Buffer(&bits([3.0]))]), [bits([expected])]);
        }
    }
}

fn float_modes() {
    let text = lowered(&kernel("%x = ptr.load %g : !g -> f64\n%y = arith.truncf %x : f64 to f32"));
    for mode in ["SignedZeroInfNanPreserve", "RoundingModeRTE"] {
        for (width, is_used) in [(16, false), (32, true), (64, true)] {
            assert_eq!(text.contains(&format!("\"{mode}\", {width}")), is_used, "{text}");
        }
    }
}

fn remainder() {
    let (x, y) = (bits([1e8, 1.0, 1000.0, 5.5]), bits([3.0, 0.1, 0.1, f32::INFINITY]));
    let buffers = Vulkan.run(&case("remf"), "k", [4, 1], &[Buffer(&x), Buffer(&y)]);
    assert_eq!(buffers[0], bits([1.0, 1.0 % 0.1, 1000.0 % 0.1, 5.5]));
}

fn shared_global() {
    let text = case("vulkan-global");
    let message = refusal(&text);
    assert!(message.contains(":11:5: error") && message.contains("all threads share"), "{message}");
    let run = |space: &str| {
        let memref = format!("memref<i32, #gpu.address_space<{space}>>");
        let initial = if space == "private" { "dense<0>" } else { "uninitialized" };
        let text = text.replace("memref<i32>", &memref).replace("dense<0>", initial);
        Vulkan.run(&text, "k", [1, 4], &[Buffer(&[9; 4])])
    };
    assert_eq!(run("workgroup"), [[42; 4]]);
    assert_eq!(run("private"), [[42, 0, 0, 0]]);
}

fn launch_sized() {
    let arguments = [Buffer(&[0; 2000 * 64]), Workgroup(256)];
    let buffers = Vulkan.run(&case("vulkan-launch-sized"), "k", [2000, 64], &arguments);
    assert!(buffers[0].iter().zip((0..64).cycle()).all(|(&sum, thread)| sum == 1063 - thread));
}

fn push_rows() {
    let rows = bytes_of(&[1, 2, 3, -1, 4, 5, 6, -1]);
    let buffers =
        Vulkan.run(&case("vulkan-push-rows"), "k", [1, 1], &[Value(&rows), Buffer(&[0; 8])]);
    assert_eq!(buffers, [[1, 2, 3, 0, 4, 5, 6, 0]]);
}

fn orderings() {
    const BOTH: &str = "MemoryBarrier Device AcquireRelease";
    let cases: [(&str, &[&str]); _] = [
        ("ptr.atomic_rmw add %g, %v acquire : !g, i32", &["AtomicIAdd Device Acquire"]),
        ("ptr.atomic_rmw add %w, %v release : !w, i32", &["AtomicIAdd Workgroup Release"]),
        (
            r#"ptr.atomic_rmw add %w, %v syncscope("system") monotonic : !w, i32"#,
            &["AtomicIAdd Workgroup None"],
        ),
        (
            r#"ptr.atomic_rmw add %g, %v syncscope("workgroup") monotonic : !g, i32"#,
            &["AtomicIAdd Workgroup None"],
        ),
        (
            "ptr.load %g atomic seq_cst alignment = 4 : !g -> i32",
            &[BOTH, "AtomicLoad Device Acquire", BOTH],
        ),
        (
            "ptr.store %v, %g atomic seq_cst alignment = 4 : i32, !g",
            &[BOTH, "AtomicStore Device Release", BOTH],
        ),
        (
            "ptr.cmpxchg %g, %v, %v release acquire : !g, i32",
            &["AtomicCompareExchange Device AcquireRelease Acquire"],
        ),
        (
            "ptr.atomic_rmw nand %g, %v acq_rel : !g, i32",
            &[
                "MemoryBarrier Device Release",
                "AtomicLoad Device None",
                "AtomicCompareExchange Device None None",
                "MemoryBarrier Device Acquire",
            ],
        ),
        // Other threads own the rest of the word.
        (
            r#"ptr.load %g atomic syncscope("thread") monotonic alignment = 1 : !g -> i8"#,
            &["AtomicLoad Device None"],
        ),
    ];
    let word = regex::Regex::new(
        r"Atomic\w+|MemoryBarrier|\b(Device|Workgroup|None|Acquire\w*|Release)\b",
    )
    .unwrap();
    for (op, expected) in cases {
        let text = lowered(&kernel(op));
        let lines = text
            .lines()
            .filter(|line| line.contains("spirv.Atomic") || line.contains("MemoryBarrier"));
        let found = lines.map(|line| {
            let head = line.split(" : ").next().unwrap();
            let is_ordered = head.contains("Acquire") || head.contains("Release");
            assert_eq!(head.contains("UniformMemory|WorkgroupMemory"), is_ordered, "{line}");
            Vec::from_iter(word.find_iter(head).map(|word| word.as_str())).join(" ")
        });
        assert_eq!(Vec::from_iter(found), expected, "{op}");
    }
    for op in ["ptr.fence SCOPE acquire", "ptr.atomic_rmw add %g, %v SCOPE monotonic : !g, i32"] {
        let message = refusal(&kernel(&op.replace("SCOPE", "syncscope(\"system\")")));
        assert!(message.contains(":7:") && message.contains("widest is the device's"), "{message}");
    }
}

fn restrict() {
    for (facts, callee, is_restrict) in [
        ("llvm.noalias", "", true),
        ("llvm.noalias", "gpu.barrier", false),
        ("llvm.noalias", "ptr.fence acquire", false),
        ("spirv.decoration = #spirv.decoration<Restrict>", "gpu.barrier", false),
        ("llvm.noalias, llvm.readonly", "gpu.barrier", true),
    ] {
        let text = format!(
            "func.func private @callee() {{ {callee}\nreturn }}
             func.func @k(%p: !ptr.ptr<#gpu.address_space<global>> {{{facts}}}) attributes {{gpu.kernel}} {{
               call @callee() : () -> ()
               return
             }}"
        );
        assert_eq!(lowered(&text).contains("<Restrict>"), is_restrict, "{text}");
    }
    // A memref's two pointers reach one buffer.
    let text = r#"!m = memref<?xi32, #gpu.address_space<global>>
        func.func @k(%m: !m {llvm.noalias}, %i: index) attributes {gpu.kernel} {
          %metadata = ptr.get_metadata %m : !m
          %allocated = ptr.metadata_field %metadata "allocated" : !ptr.ptr_metadata<!m>
          %value = memref.load %m[%i] : !m
          ptr.store %value, %allocated : i32, !ptr.ptr<#gpu.address_space<global>>
          return
        }"#;
    assert!(!lowered(text).contains("<Restrict>"));
    assert_eq!(Vulkan.lower("", text).messages, "");
}
