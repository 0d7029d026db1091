//! Sizes, spaces, scopes and limits of each target.

use pliron_ptr::target::Target;
use ptr_tests::{CLANG, LLC, LLI, OPT, SPIRV_VAL, Trial, opt, read, refusal, run, trial};

const NVPTX: &str = "--target nvptx64-nvidia-cuda";
const AMDGPU: &str = "--target amdgcn-amd-amdhsa";
const LL: &str = "--input-format llvm-ir --emit llvm-ir";

pub(super) fn trials() -> Vec<Trial> {
    vec![
        trial("faults/misuses", &[], misuses),
        trial("faults/layouts are llc's", &[LLC, OPT], layouts_are_llcs),
        trial("faults/layout-imported", &[LLC, CLANG], imported_layout),
        trial("faults/layout-short-pointers", &[LLC, OPT], short_pointers),
        trial("faults/LLVM IR keeps its layout", &[LLC, OPT], kept_layout),
        trial("faults/widest atomics", &[LLC], widest_atomics),
        trial("faults/globals only where llc has them", &[LLC], globals),
        trial("faults/valid code", &[CLANG, LLC, OPT, SPIRV_VAL], valid_code),
        trial("faults/disjoint casts", &[], disjoint_casts),
        trial("faults/opencl-null", &[LLC], opencl_null),
        trial("faults/alloca-in-loop", &[LLI], slots_in_loops),
        trial("faults/scope of memref.atomic_rmw", &[], memref_scope),
        trial("faults/size of shared structs", &[], shared_structs),
    ]
}

fn case(name: &str) -> String {
    read(format!("faults/{name}"))
}

fn misuses() {
    let address = "starts with the address of @tile";
    let (from_nvptx, from_amdgpu) = (format!("{NVPTX} {LL}"), format!("{AMDGPU} {LL}"));
    let cases = [
        ("no-such-space.mlir", NVPTX, "3:1", "the target has no such space"),
        ("avr-too-large.mlir", "--target avr", "3:1", "has 360000 bytes"),
        ("avr-too-large.mlir", "--target avr", "6:8", "has 80000 bytes"),
        ("wide-atomic.mlir", AMDGPU, "4:10", "an atomic access has at most 64 bits"),
        ("x86-foreign-scope.mlir", "--target x86_64", "7:3", "which x86_64 does not know"),
        ("workgroup-address-in-initializer.ll", &from_nvptx, "4:1", address),
        ("workgroup-address-in-initializer.ll", &from_amdgpu, "4:1", address),
    ];
    for (name, arguments, place, cause) in cases {
        let messages = refusal(arguments, case(name));
        let at = format!("<stdin>:{place}: error");
        assert!(messages.lines().any(|it| it.starts_with(&at) && it.contains(cause)), "{messages}");
        assert!(messages.contains("`--trust-spaces`"), "{messages}");
        opt(&format!("{arguments} --trust-spaces"), case(name));
    }
    let scopes = refusal("--target aarch64", case("x86-foreign-scope.mlir"));
    assert!(scopes.contains("its scopes are \"singlethread\""), "{scopes}");
    refusal(AMDGPU, case("no-such-space.mlir").replace(", 2>", ", 42>"));

    let kernel = "func.func @k(%p: !ptr.ptr<42>) attributes {gpu.kernel} { return }";
    assert!(refusal("--target spirv64", kernel).contains("the target has no such space"));

    for object in ["@g = global [N x i8] undef", "define void @f() { alloca i8, i32 N ret void }"] {
        opt(&format!("--target avr {LL}"), object.replace('N', "65535"));
        refusal(&format!("--target avr {LL}"), object.replace('N', "65536"));
    }
    let tile = "@tile = addrspace(3) global [4 x i32] undef";
    let member = "{ i64, ptr addrspace(3) } { i64 0, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @tile, i32 4) }";
    refusal(&from_amdgpu, format!("{tile}\n@g = addrspace(1) global {member}"));
    let list = "[1 x ptr] [ptr addrspacecast (ptr addrspace(3) @tile to ptr)]";
    opt(
        &from_amdgpu,
        format!("{tile}\n@llvm.used = appending global {list}, section \"llvm.metadata\""),
    );
}

/// The difference of a struct's size and the step from one to the next.
const SIZE_MINUS_STEP: &str = "func.func @f() -> i64 {
  %size = ptr.type_offset !llvm.struct<(i32, i64, ptr)> : i64
  %p = ptr.constant #ptr.null : !ptr.ptr<0>
  %one = arith.constant 1 : i64
  %next = ptr.element_ptr %p[%one] of !llvm.struct<(i32, i64, ptr)> : !ptr.ptr<0>, i64
  %step = ptr.ptr_to_int %next : !ptr.ptr<0> -> i64
  %difference = arith.subi %size, %step : i64
  return %difference : i64
}";

fn assert_returns_zero(ir: &str) {
    for ir in [ir.to_owned(), OPT.text("-S -O1", ir)] {
        let code = LLC.text("", &ir);
        assert!(code.contains("xorl\t%eax, %eax"), "{ir}{code}");
    }
}

fn layouts_are_llcs() {
    let pointers = "!llvm.ptr = dense<32> : vector<4xi64>";
    for (flags, attribute) in [
        ("--data-layout e-p:32:32", String::new()),
        ("", "llvm.data_layout = \"e-i64:32\"".to_owned()),
        ("", format!("dlti.dl_spec = #dlti.dl_spec<{pointers}>")),
    ] {
        let text = format!("module attributes {{{attribute}}} {{ {SIZE_MINUS_STEP} }}");
        let outcome = run(&format!("--target x86_64 {flags} --emit llvm-ir"), text);
        assert!(outcome.messages.contains("gives way to that of x86_64"), "{}", outcome.messages);
        assert_returns_zero(&String::from_utf8(outcome.output).unwrap());
    }
}

fn imported_layout() {
    let outcome = run("--emit llvm-ir", case("layout-imported.mlir"));
    assert_eq!(outcome.messages, "");
    let object = LLC.bytes("-filetype=obj -relocation-model=pic", outcome.output);
    if cfg!(all(target_arch = "x86_64", target_os = "linux")) {
        let folder = tempfile::tempdir().unwrap();
        let (path, program) = (folder.path().join("main.o"), folder.path().join("main"));
        std::fs::write(&path, object).unwrap();
        CLANG.bytes(&format!("{path:?} -o {program:?}"), "");
        assert_eq!(std::process::Command::new(program).output().unwrap().stdout, b"16 16\n");
    }
}

fn short_pointers() {
    let second_store = |flags: &str, ir: &str, store: &str, offset: &str| {
        let code = LLC.text(&format!("-mcpu=sm_90 {flags}"), ir);
        assert!(code.lines().any(|line| line.contains(store) && line.contains(offset)), "{code}");
    };
    let text = case("layout-short-pointers.mlir");
    let ir = opt("--emit llvm-ir", &text);
    second_store("", &ir, "st.global.b64", "+8]");
    second_store("", &OPT.text("-S -O1", ir), "st.global.b64", "+8]");

    // A module that states the short layout is right whether or not llc is told.
    let ir = opt("--emit llvm-ir", opt("--nvptx-short-ptr", text));
    second_store("", &ir, "st.global.b64", "+8]");
    second_store("--nvptx-short-ptr", &ir, "st.global.b32", "+4]");
}

fn kept_layout() {
    let header = "target datalayout = \"e-i64:32\"\ntarget triple = \"x86_64\"\n";
    let outcome = run(LL, header);
    assert_eq!(outcome.messages, "");
    assert!(String::from_utf8(outcome.output).unwrap().contains(header));

    let module = opt("--input-format llvm-ir --emit mlir", header);
    let open = module.trim_end().strip_suffix('}').unwrap();
    let ir = opt("--emit llvm-ir", format!("{open}{SIZE_MINUS_STEP}}}"));
    assert!(ir.contains(header), "{ir}");
    assert_returns_zero(&ir);
}

/// Each built-in family that llc compiles for, with the flags that give it the most.
const MACHINES: [(&str, &str); 8] = [
    ("nvptx64-nvidia-cuda", "-mcpu=sm_90 -mattr=+ptx84"),
    ("amdgcn-amd-amdhsa", "-mcpu=gfx90a"),
    ("spirv64", ""),
    ("x86_64", ""),
    ("aarch64", ""),
    ("wasm32", "-mattr=+atomics"),
    ("avr", "-mcpu=atmega2560"),
    ("bpfel", "-mcpu=v4"),
];

fn assert_agrees_with_llc(triple: &str, flags: &str, ir: &str) {
    let ir = format!("target triple = \"{triple}\"\n{ir}");
    assert_eq!(
        run("--input-format llvm-ir", &ir).status == 0,
        LLC.run(flags, &ir).status.success(),
        "{ir}"
    );
}

fn widest_atomics() {
    for (triple, flags) in MACHINES {
        let target = Target::for_triple(triple).unwrap();
        let (space, widest) = (target.portable[0].1, target.widest_atomic.unwrap_or(128));
        for width in [widest, 2 * widest] {
            let update = format!("atomicrmw add ptr addrspace({space}) @g, i{width} 1 monotonic");
            let global = format!("@g = external addrspace({space}) global i{width}");
            assert_agrees_with_llc(
                triple,
                flags,
                &format!("{global}\ndefine void @f() {{ {update} ret void }}"),
            );
        }
    }
}

fn globals() {
    let (triple, flags) = MACHINES[0];
    for space in [0, 1, 2, 3, 4, 6, 7, 8, 101] {
        assert_agrees_with_llc(triple, flags, &format!("@g = addrspace({space}) global i32 undef"));
    }
}

fn valid_code() {
    let ir = opt(LL, case("valid-front-end-spaces.ll"));
    assert!(ir.contains("\"e-i64:64-i128:128-v16:16-v32:32-n16:32:64-ni:10:11:12:13\""), "{ir}");
    LLC.bytes("-mcpu=sm_90", OPT.bytes("-O2", ir));

    SPIRV_VAL.bytes("-", LLC.bytes("-filetype=obj", opt(LL, case("valid-null-cast.ll"))));
    opt(LL, case("valid-null-cast.ll").replace("ptr null", "ptr undef"));
    let code = LLC.text("-mattr=+reference-types", opt(LL, case("valid-wasm-local.ll")));
    assert!(code.contains("local.set") && code.contains("global.set\tcount"), "{code}");

    for (triple, flags) in &MACHINES[..2] {
        let compile =
            format!("-x cl -cl-std=CL2.0 -O2 -nogpulib -target {triple} -S -emit-llvm -o - -");
        let ir = CLANG.text(&compile, case("valid-guarded-cast.cl"));
        LLC.bytes(flags, opt(&format!("{LL} --infer-address-spaces"), ir));
    }
}

fn disjoint_casts() {
    let cast = "%q = addrspacecast ptr addrspace(3) %p to ptr addrspace(1)";
    let store = "store i32 1, ptr addrspace(1) %q";
    let branch = "br i1 %c, label %then, label %end\nthen:";
    let end = "br label %end\nend:";
    let offset = "%r = getelementptr i8, ptr addrspace(1) %q, i64 4";
    let select = "%s = select i1 %c, ptr addrspace(1) %q, ptr addrspace(1) null";
    for (body, is_error) in [
        ([cast, store, "", "", ""], true),
        ([branch, end, cast, store, ""], true),
        ([cast, branch, end, store, ""], true),
        ([branch, cast, store, end, ""], false),
        ([cast, offset, branch, "store i32 1, ptr addrspace(1) %r", end], false),
        ([cast, select, "", "", ""], false),
    ] {
        let body = body.join("\n");
        let text = format!("define void @f(ptr addrspace(3) %p, i1 %c) {{\n{body}\nret void }}");
        let outcome = run(&format!("{AMDGPU} {LL}"), &text);
        assert_eq!(outcome.status == 1, is_error, "{text}\n{}", outcome.messages);
        assert!(outcome.messages.contains("the spaces are disjoint"), "{text}");
    }
}

fn opencl_null() {
    for triple in ["spirv64", "spirv64-amd-amdhsa"] {
        for space in ["workgroup", "private"] {
            let text = case("opencl-null.mlir").replace("workgroup", space);
            let code = LLC.text("", opt(&format!("--target {triple} --emit llvm-ir"), text));
            assert!(code.contains("OpGenericCastToPtr"), "{code}");
        }
    }
}

fn slots_in_loops() {
    let text = case("alloca-in-loop.mlir");
    let store = "memref.store %slot, %table[%i] : memref<2xmemref<i32>>";
    let keep = format!(
        "func.func @keep(%slot: memref<i32>, %table: memref<2xmemref<i32>>, %i: index) {{ {store} return }}"
    );
    let stored = |value: &str| format!("%copy = {value}\n{}", store.replace("%slot", "%copy"));
    for escape in [
        store.to_owned(),
        "func.call @keep(%slot, %table, %i) : (memref<i32>, memref<2xmemref<i32>>, index) -> ()"
            .to_owned(),
        stored("memref.cast %slot : memref<i32> to memref<i32>"),
        format!(
            "%c = arith.constant true\n{}",
            stored(
                "scf.if %c -> memref<i32> { scf.yield %slot : memref<i32> } else { scf.yield %slot : memref<i32> }"
            )
        ),
    ] {
        let program = opt("--emit llvm-ir", text.replace(store, &escape) + &keep);
        assert_eq!(LLI.run("", &program).status.code(), Some(10), "{program}");
    }
    let ir = opt("--emit llvm-ir", text.replace(store, ""));
    assert!(ir.rfind("alloca") < ir.find("br "), "a slot that stays in its loop is hoisted:\n{ir}");
}

fn memref_scope() {
    let text = "func.func @f(%m: memref<i32, 1>, %v: i32) {
      %old = memref.atomic_rmw addi %v, %m[] : (i32, memref<i32, 1>) -> i32
      return
    }";
    assert!(
        opt(&format!("{AMDGPU} --emit llvm-ir"), text).contains("syncscope(\"agent\") acq_rel")
    );
    for target in ["", "--target x86_64"] {
        assert!(!opt(&format!("{target} --emit llvm-ir"), text).contains("syncscope"));
    }
}

/// A struct with 2^20 members is measured at once.
fn shared_structs() {
    let types: String =
        (0..20).map(|i| format!("%s{} = type {{ %s{i}, %s{i} }}\n", i + 1)).collect();
    let text = format!("%s0 = type {{ i64 }}\n{types}@g = external global %s20");
    assert!(refusal(&format!("--target avr {LL}"), text).contains("has 8388608 bytes"));
}
