//! `noalias` keeps its users' meaning among threads, and keeps paying off.

use ptr_tests::*;

const NVPTX: &str = "--target nvptx64-nvidia-cuda --emit llvm-ir";
const AMDGPU: &str = "--target amdgcn-amd-amdhsa --emit llvm-ir";
const TYPES: &str = "!g = !ptr.ptr<#gpu.address_space<global>>
    !m = memref<i32, #gpu.address_space<global>>";
const HELPERS: &str = "func.func private @unknown()
    func.func @waits() { gpu.barrier return }
    func.func @calls_waits() { call @waits() : () -> () return }
    func.func @reads(%p: !g) -> i32 { %v = ptr.load %p : !g -> i32 return %v : i32 }
    func.func @writes(%p: !g, %v: i32) { ptr.store %v, %p : i32, !g return }";

pub(super) fn trials() -> Vec<Trial> {
    vec![
        trial("faults/noalias-across-barrier", &[OPT, LLC], across_barrier),
        trial("faults/noalias-fat-pointer", &[OPT, LLI], fat_pointer),
        trial("faults/noalias-restrict", &[CLANG, OPT, LLC], restrict),
        trial("faults/noalias spellings", &[OPT], spellings),
        trial("faults/noalias in an inlined helper", &[OPT], inlined_helper),
        trial("faults/noalias scopes end with the call", &[OPT, LLI], scopes_end_with_the_call),
        trial("faults/noalias of a pointer that escapes", &[OPT, LLI], escapes),
        trial("faults/noalias still pays off", &[OPT, LLC], pays_off),
        trial("faults/noalias through MLIR", &[MLIR_TRANSLATE, OPT], through_mlir),
        trial("faults/noalias in parts", &[], in_parts),
    ]
}

/// The definition of `name`, from its name on.
fn function<'a>(ir: &'a str, name: &str) -> &'a str {
    let mut bodies = ir.split("\ndefine ").skip(1).filter_map(|rest| rest.split_once(" @"));
    let body =
        bodies.find(|(_, rest)| rest.starts_with(&format!("{name}("))).expect("it is defined");
    body.1.split("\n}").next().unwrap()
}

fn loads_after_opt(ir: &str, name: &str) -> usize {
    function(&OPT.text("-S -O2", ir), name).matches("= load i32").count()
}

fn across_barrier() {
    for target in [NVPTX, AMDGPU, "--target spirv64 --emit llvm-ir"] {
        let ir = opt(target, read("faults/noalias-across-barrier.mlir"));
        assert!(!function(&ir, "k").lines().next().unwrap().contains("noalias"), "{ir}");
        assert_eq!(loads_after_opt(&ir, "k"), 2, "{target}");
        LLC.bytes("", ir);
    }
}

fn status_after_opt(ir: &str) -> Option<i32> {
    LLI.run("", OPT.bytes("-O2", ir)).status.code()
}

fn fat_pointer() {
    let text = read("faults/noalias-fat-pointer.mlir");
    for text in [opt("--expand-fat-pointers", &text), opt("--convert-to-llvm", &text), text] {
        assert_eq!(status_after_opt(&opt("--emit llvm-ir", text)), Some(2));
    }
}

fn restrict() {
    let cuda = "-x cuda -nocudainc -nocudalib --cuda-gpu-arch=sm_80 --cuda-feature=+ptx70";
    let hip = "-x hip -nogpuinc -nogpulib --offload-arch=gfx90a";
    for (language, processor) in [(cuda, "-mcpu=sm_80"), (hip, "-mcpu=gfx90a")] {
        let flags = "--cuda-device-only -w -O2 -Xclang -disable-llvm-passes -S -emit-llvm -o - -";
        let input = CLANG.text(&format!("{language} {flags}"), read("faults/noalias-restrict.cu"));
        let ir = opt("--input-format llvm-ir --scope-noalias --emit llvm-ir", &input);
        assert_eq!([loads_after_opt(&ir, "direct"), loads_after_opt(&ir, "inlined")], [3, 2]);
        let header = function(&ir, "direct").lines().next().unwrap();
        assert_eq!(header.matches("noalias").count(), 1, "{header}");
        let assembly = LLC.text(processor, OPT.bytes("-O2", ir));
        if language == cuda {
            assert_eq!(assembly.matches("ld.global.nc").count(), 1, "{assembly}");
            let untouched = opt("--input-format llvm-ir --emit llvm-ir", input);
            assert_eq!(loads_after_opt(&untouched, "direct"), 2, "LLVM's own meaning stays");
        }
    }
}

/// A function whose first argument is `noalias`, with helpers to call.
fn module(attributes: &str, body: &str) -> String {
    format!(
        "{TYPES}\nfunc.func @f(%p: !g {{llvm.noalias}}, %q: !g, %v: i32) attributes {{{attributes}}} {{
           {body}\nreturn }}\n{HELPERS}"
    )
}

fn spellings() {
    let [constant, exclusive, scoped] = ["noalias readonly", "noalias", ""];
    let (load, store) = ("%a = ptr.load %p : !g -> i32", "ptr.store %v, %p : i32, !g");
    let (read, write) =
        ("%a = call @reads(%p) : (!g) -> i32", "call @writes(%p, %v) : (!g, i32) -> ()");
    let kernel = "gpu.kernel";
    let rows = [
        (kernel, load, "", constant),
        (kernel, load, "gpu.barrier", constant),
        (kernel, read, "gpu.barrier", constant),
        (kernel, load, "call @unknown() : () -> ()", constant),
        ("", load, "", constant),
        // Another thread may be in a function that does write.
        ("", load, "gpu.barrier", scoped),
        ("llvm.linkage = #llvm.linkage<weak>", load, "", exclusive),
        (kernel, store, "%t = gpu.thread_id x", exclusive),
        (kernel, write, "", exclusive),
        (kernel, store, "%b = ptr.atomic_rmw add %q, %v monotonic : !g, i32", exclusive),
        (kernel, store, "%b:2 = ptr.cmpxchg %q, %v, %v monotonic monotonic : !g, i32", exclusive),
        (kernel, store, "%b:2 = ptr.cmpxchg %q, %v, %v monotonic acquire : !g, i32", scoped),
        (kernel, store, "%b = ptr.atomic_rmw add %q, %v release : !g, i32", scoped),
        (kernel, store, "ptr.fence acq_rel", scoped),
        (kernel, store, "%b = ptr.load volatile %q : !g -> i32", scoped),
        (kernel, store, "call @unknown() : () -> ()", scoped),
        (kernel, store, "call @calls_waits() : () -> ()", scoped),
        (kernel, write, "gpu.barrier", scoped),
        (kernel, "ptr.store %p, %q : !g, !g", "gpu.barrier", scoped),
        (kernel, "%a = ptr.load %p atomic monotonic alignment = 4 : !g -> i32", "", scoped),
    ];
    for (attributes, access, other, expected) in rows {
        let text = module(attributes, &format!("{access}\n{other}"));
        let ir = opt(&format!("{AMDGPU} --space-names number"), text);
        let first = function(&ir, "f").split("%0").next().unwrap();
        assert_eq!(
            first.trim_start_matches("f(ptr addrspace(1)").trim(),
            expected,
            "{access}; {other}"
        );
        OPT.bytes("-passes=verify", ir);
    }
}

fn inlined_helper() {
    let helper = read("faults/noalias-across-barrier.mlir").replace("attributes {gpu.kernel}", "");
    for at_call in ["", "{arg_attrs = [{llvm.noalias}, {}]}"] {
        let kernel = format!(
            "func.func @outer(%p: !g, %out: !g) attributes {{gpu.kernel}} {{
               call @k(%p, %out) {at_call} : (!g, !g) -> ()\nreturn }}"
        );
        assert_eq!(loads_after_opt(&opt(NVPTX, helper.clone() + &kernel), "outer"), 2);
    }
}

/// Each call copies `from + 1` to `to`, and the two trade places in a loop that is unrolled.
fn scopes_end_with_the_call() {
    let text = "!p = !ptr.ptr<0>
        func.func @step(%to: !p {llvm.noalias}, %from: !p {llvm.noalias}) {
          %one = arith.constant 1 : i32
          %v = ptr.load %from : !p -> i32
          %w = arith.addi %v, %one : i32
          ptr.store %w, %to : i32, !p
          ptr.fence syncscope(\"singlethread\") acq_rel
          return }";
    let caller = "define i32 @swaps(ptr %a, ptr %b) noinline {
        entry: br label %loop
        loop:
          %i = phi i32 [0, %entry], [%next, %loop]
          %to = phi ptr [%a, %entry], [%from, %loop]
          %from = phi ptr [%b, %entry], [%to, %loop]
          call void @step(ptr %to, ptr %from)
          %next = add i32 %i, 1
          %done = icmp eq i32 %next, 4
          br i1 %done, label %exit, label %loop
        exit:
          %r = load i32, ptr %b
          ret i32 %r }
        @a = global i32 0
        @b = global i32 0
        define i32 @main() { %r = call i32 @swaps(ptr @a, ptr @b) ret i32 %r }";
    let ir = opt("--emit llvm-ir", text) + caller;
    assert_eq!(status_after_opt(&ir), Some(4));
    let optimized = OPT.text("-S -O2", ir);
    let lists = function(&optimized, "swaps").lines().filter(|line| line.contains("store i32"));
    let lists: std::collections::HashSet<_> =
        lists.map(|line| line.split("!alias.scope").nth(1)).collect();
    assert_eq!(lists.len(), 4, "each call has scopes of its own:\n{optimized}");
}

/// The second store reaches the buffer of `%p` by another way, which must not look like no alias.
fn escapes() {
    for other_way in [
        "ptr.store volatile %p, %cell : !p, !p\n%q = ptr.load volatile %cell : !p -> !p",
        "%n = ptr.ptr_to_int %p : !p -> i64\n%m = arith.xori %n, %zero : i64\n%q = ptr.int_to_ptr %m : i64 -> !p",
        "%q = call @plus(%p, %zero) : (!p, i64) -> !p",
        "%c = arith.trunci %zero : i64 to i1\n%q = arith.select %c, %cell, %p : !p",
    ] {
        let text = format!(
            "!p = !ptr.ptr<0>
             func.func @plus(%p: !p, %n: i64) -> !p attributes {{passthrough = [\"noinline\"]}} {{
               %q = ptr.ptr_add %p, %n : !p, i64\nreturn %q : !p }}
             func.func @f(%p: !p {{llvm.noalias}}, %cell: !p {{llvm.noalias}}, %zero: i64) -> i32
                 attributes {{passthrough = [\"noinline\"]}} {{
               ptr.fence seq_cst
               {other_way}
               %one = arith.constant 1 : i32\n%two = arith.constant 2 : i32
               ptr.store %one, %p : i32, !p\nptr.store %two, %q : i32, !p
               %r = ptr.load %p : !p -> i32\nreturn %r : i32 }}"
        );
        let main = "define i32 @main() { %p = alloca i32\n%cell = alloca ptr
            %r = call i32 @f(ptr %p, ptr %cell, i64 0)\nret i32 %r }";
        assert_eq!(status_after_opt(&(opt("--emit llvm-ir", text) + main)), Some(2), "{other_way}");
    }
}

/// Both `%scale`, which only has a scope, and `%bias` are loaded before the loop.
fn pays_off() {
    let text = format!(
        "{TYPES}\n{HELPERS}
         func.func @k(%scale: !m {{llvm.noalias}}, %bias: !g {{llvm.noalias}}, %out: !g, %n: index, %v: i32)
             attributes {{gpu.kernel}} {{
           %c0 = arith.constant 0 : index\n%c4 = arith.constant 4 : index
           memref.store %v, %scale[] : !m
           gpu.barrier
           scf.for %i = %c0 to %n step %c4 {{
             %a = memref.load %scale[] : !m
             %b = func.call @reads(%bias) : (!g) -> i32
             %sum = arith.addi %a, %b : i32
             %q = ptr.ptr_add %out, %i : !g, index
             func.call @writes(%q, %sum) : (!g, i32) -> ()
           }}
           return }}"
    );
    let optimized = OPT.text("-S -O2", opt(NVPTX, text));
    let loops = function(&optimized, "k").split("\n\n").filter(|block| block.contains(" phi "));
    assert_eq!(loops.map(|block| block.contains("= load")).max(), Some(false), "{optimized}");
    assert_eq!(LLC.text("-mcpu=sm_80", optimized).matches("ld.global.nc").count(), 1);
}

fn through_mlir() {
    let flags = "--target nvptx64-nvidia-cuda --convert-to-llvm";
    let converted = opt(flags, read("faults/noalias-across-barrier.mlir"));
    assert_eq!(loads_after_opt(&MLIR_TRANSLATE.text("--mlir-to-llvmir", converted), "k"), 2);
    assert!(opt(flags, module("", "ptr.store %v, %p : i32, !g")).contains("llvm.noalias"));
}

fn in_parts() {
    let store = "ptr.store %v, %p : i32, !g";
    for (body, is_split) in [
        (store, true),
        (&format!("{store}\ngpu.barrier"), true),
        ("call @writes(%p, %v) : (!g, i32) -> ()", false),
    ] {
        let second = format!("func.func @g(%p: !g {{llvm.noalias}}, %v: i32) {{ {body}\nreturn }}");
        let text = module("gpu.kernel", body) + &second;
        let parts = run(&format!("{NVPTX} --part-size 1 --mlir-timing"), &text);
        assert_eq!(String::from_utf8(parts.output).unwrap(), opt(NVPTX, &text));
        assert_eq!(parts.messages.contains("outline"), is_split, "{body}\n{}", parts.messages);
    }
}
