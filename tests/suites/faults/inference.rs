//! Inference proves only what holds.

use pliron_ptr::effects::MemoryAccess;
use pliron_ptr::space::{Access, AccessKind};
use pliron_ptr::syntax::ir::OpExt;
use pliron_ptr::syntax::spec::{OpResult, Operand, rule};
use pliron_ptr::syntax::{attach, define_ops};
use ptr_tests::*;

const FROM_LLVM: &str = "--input-format llvm-ir --emit llvm-ir";
const NVPTX: &str = "--target nvptx64-nvidia-cuda";

pub(super) fn trials() -> Vec<Trial> {
    vec![
        trial("faults/alignment-of-allocated", &[OPT, LLI], alignment_of_allocated),
        trial("faults/facts of a declared memref", &[], declared_memref),
        trial("faults/collected-pointer", &[LLC], collected_pointer),
        trial("faults/unknown-target-segment", &[CLANG, LLC], unknown_target_segment),
        trial("faults/unlisted spaces are not nested", &[], unlisted_spaces),
        trial("faults/coroutine", &[CLANG, OPT, LLI], coroutine),
        trial("faults/slots of a coroutine", &[], coroutine_slots),
        trial("faults/interposition", &[OPT], interposition),
        trial("faults/private-function", &[LLC], private_function),
        trial("faults/valid-local-compare-exchange", &[CLANG, LLC, PTXAS], local_compare_exchange),
        trial("faults/opencl-handles", &[CLANG, MLIR_TRANSLATE], opencl_handles),
        trial("faults/access without a flow", &[], access_without_flow),
    ]
}

fn alignment_of_allocated() {
    let flags = "--target x86_64 --infer-arg-attrs --emit llvm-ir";
    let main = "define i64 @main() {
        %r = call i64 @f(ptr inttoptr (i64 80 to ptr), ptr inttoptr (i64 128 to ptr), i64 0)
        ret i64 %r }";
    let program = opt(flags, read("faults/alignment-of-allocated.mlir")) + main;
    assert_eq!(LLI.run("", OPT.bytes("-O2", program)).status.code(), Some(16));
}

/// The callee may still write through the allocated pointer, which is `%p` too.
fn declared_memref() {
    let text = "func.func private @g(memref<i32> {llvm.readonly, llvm.nocapture})
        func.func @f(%p: !ptr.ptr<0>, %m: !ptr.ptr_metadata<memref<i32>>) {
          %v = ptr.from_ptr %p metadata %m : !ptr.ptr<0> -> memref<i32>
          call @g(%v) : (memref<i32>) -> ()
          return }";
    assert_eq!(opt("--infer-arg-attrs", text).matches("llvm.readonly").count(), 1);
}

fn collected_pointer() {
    let flags = format!("{FROM_LLVM} --infer-address-spaces");
    let ir = opt(&flags, read("faults/collected-pointer.ll"));
    let store = ir.lines().find(|line| line.contains("store ")).unwrap();
    assert!(!store.contains("addrspace"), "{store}");
    LLC.bytes("", ir);
}

fn unknown_target_segment() {
    let source = read("faults/unknown-target-segment.c");
    let ir = CLANG.text("-x c --target=i686-linux-gnu -O1 -S -emit-llvm -o - -", source);
    let assembly = LLC.text("", opt(&format!("{FROM_LLVM} --infer-address-spaces"), ir));
    assert!(assembly.contains("(%eax)") && !assembly.contains("%gs"), "{assembly}");
}

fn unlisted_spaces() {
    let narrows = |header: &str, space: u32| {
        let text = format!(
            "{header}\ndefine i8 @f(ptr addrspace({space}) %p) {{
               %q = addrspacecast ptr addrspace({space}) %p to ptr
               %v = load i8, ptr %q
               ret i8 %v }}"
        );
        !opt(&format!("{FROM_LLVM} --infer-address-spaces"), text).contains("addrspacecast")
    };
    assert!(narrows("", 1) && narrows(r#"target triple = "amdgcn-amd-amdhsa""#, 1));
    assert!(!narrows("", 256) && !narrows(r#"target datalayout = "ni:1""#, 1));
    for triple in ["amdgcn-amd-amdhsa", "x86_64-linux-gnu"] {
        assert!(!narrows(&format!("target triple = \"{triple}\""), 77), "{triple}");
    }
}

fn coroutine() {
    let flags =
        "-x c++ -std=c++20 -O1 -fno-exceptions -Xclang -disable-llvm-passes -S -emit-llvm -o - -";
    let ir = CLANG.text(flags, read("faults/coroutine.cpp"));
    let ir = opt(&format!("{FROM_LLVM} --infer-arg-attrs"), ir);
    assert_eq!(LLI.text("", OPT.bytes("-O2", ir)), "42\n");
}

/// They may move into the coroutine's frame, which is not in the stack's space.
fn coroutine_slots() {
    let narrows = |attributes: &str, first: &str| {
        let text = format!(
            "declare token @llvm.coro.id(i32, ptr, ptr, ptr)
             define void @f() {attributes} {{ {first}\n%p = alloca i8\nstore i8 1, ptr %p\nret void }}"
        );
        opt(&format!("{FROM_LLVM} {NVPTX} --infer-address-spaces"), text).contains("addrspacecast")
    };
    assert!(narrows("", "") && !narrows("presplitcoroutine", ""));
    assert!(!narrows("", "%id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)"));
}

fn interposition() {
    let text = read("faults/interposition.ll");
    let infer = |text: &str| opt(&format!("{FROM_LLVM} --infer-arg-attrs"), text);
    assert!(OPT.text("-S -O2", infer(&text)).contains("load i32"));

    let has_facts = |text: &str, header: &str| {
        infer(&text.replace("void @hook(ptr %p)", header)).contains("readnone")
    };
    let without_flag = text.replace("Interposition\", i32 1", "Interposition\", i32 0");
    for bound in ["dso_local", "hidden", "protected", "internal"] {
        assert!(has_facts(&text, &format!("{bound} void @hook(ptr %p)")), "{bound}");
    }
    assert!(has_facts(&without_flag, "void @hook(ptr %p)"));
    for linkage in ["weak", "linkonce", "weak_odr", "linkonce_odr", "available_externally"] {
        assert!(!has_facts(&without_flag, &format!("{linkage} void @hook(ptr %p)")), "{linkage}");
    }
    assert!(!has_facts(&format!("{without_flag}$hook = comdat any"), "void @hook(ptr %p) comdat"));

    let mlir = |first: &str, attributes: &str| {
        let function =
            format!("func.func @f(%p: !ptr.ptr<0>) attributes {{{attributes}}} {{ return }}");
        opt("--infer-arg-attrs", format!("{first}\n{function}")).contains("readnone")
    };
    let flag =
        r#"llvm.module_flags [#llvm.mlir.module_flag<error, "SemanticInterposition", 1 : i32>]"#;
    assert!(mlir("", "") && !mlir(flag, ""));
    for attributes in ["llvm.linkage = #llvm.linkage<weak>", r#"passthrough = ["naked"]"#] {
        assert!(!mlir("", attributes), "{attributes}");
    }
}

fn private_function() {
    let flags = format!("{NVPTX} --infer-address-spaces --emit llvm-ir");
    let ir = opt(&flags, read("faults/private-function.mlir"));
    assert!(ir.contains("define float @first(ptr %0)"), "{ir}");
    assert!(ir.contains("define internal float @first_shared("), "{ir}");
    assert!(LLC.text("", ir).contains("ld.shared"));
}

fn local_compare_exchange() {
    let flags = "-x cuda --cuda-device-only -nocudainc -nocudalib --cuda-gpu-arch=sm_90 \
        --cuda-feature=+ptx80 -w -O2 -S -emit-llvm -o - -";
    let ir = CLANG.text(flags, read("faults/valid-local-compare-exchange.cu"));
    let ir = opt(&format!("{FROM_LLVM} --infer-address-spaces --generic-access-errors"), ir);
    let ptx = LLC.text("-mcpu=sm_90", ir);
    let atomics: Vec<_> = ptx.lines().filter(|line| line.contains("atom.")).collect();
    assert!(
        matches!(atomics[..], [only] if only.contains(".global")) && ptx.contains("st.local"),
        "{ptx}"
    );
    let folder = tempfile::tempdir().unwrap();
    let (text, code) = (folder.path().join("k.ptx"), folder.path().join("k.o"));
    std::fs::write(&text, ptx).unwrap();
    PTXAS.bytes(&format!("-arch sm_90 {text:?} -o {code:?}"), "");
}

fn opencl_handles() {
    for target in ["amdgcn-amd-amdhsa", "nvptx64-nvidia-nvcl"] {
        for level in ["-O0", "-O2"] {
            let flags = format!(
                "-x cl -cl-std=CL2.0 -nogpulib -target {target} {level} -S -emit-llvm -o - -"
            );
            let original = CLANG.text(&flags, read("faults/opencl-handles.cl"));
            let exported = opt("--emit llvm-ir", MLIR_TRANSLATE.text("--import-llvm", &original));
            for ir in [original, exported] {
                let node =
                    ir.split("!kernel_arg_addr_space ").nth(1).unwrap().split(' ').next().unwrap();
                assert!(
                    ir.contains(&format!("\n{node} = !{{i32 1, i32 1, i32 0, i32 0}}")),
                    "{target} {level}"
                );
            }
        }
    }
}

define_ops! {
    /// A load whose two pointers must have one type.
    PeekOp = "faults.peek" as "faults.peek" => |spec| spec
        .operands(&[Operand::one("ptr", rule::ANY), Operand::like("end", 0)])
        .results(&[OpResult::one("result", rule::ANY)]);
}

attach!(PeekOp => MemoryAccess { pointer: 0, access: |ctx, op| Access::new(AccessKind::Load, op.result_type(ctx)) });

fn access_without_flow() {
    let text = r#"!p = !ptr.ptr<#ptr.generic_space>
        func.func @f(%s: !ptr.ptr<3>) -> i32 {
          %p = ptr.space_cast %s : !ptr.ptr<3> -> !p
          %v = "faults.peek"(%p, %p) : (!p, !p) -> i32
          return %v : i32 }"#;
    let flags = format!("{NVPTX} --infer-address-spaces");
    assert_eq!(opt(&flags, text), opt(NVPTX, text));
    assert!(refusal(&format!("{flags} --generic-access-errors"), text).contains("stays generic"));
}
