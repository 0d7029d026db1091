//! The library's runnable examples, judged by LLVM.
#![expect(dead_code, reason = "each example has a `main`")]

#[path = "../../crates/pliron-ptr-llvm/examples/build_kernel.rs"]
mod build_kernel;
#[path = "../../crates/pliron-ptr-llvm/examples/infer_spaces.rs"]
mod infer_spaces;
#[path = "../../crates/pliron-ptr-llvm/examples/recursive_type.rs"]
mod recursive_type;

use ptr_tests::*;

pub(crate) fn trials() -> Vec<Trial> {
    vec![
        trial("example build_kernel", &[LLC], builds_kernel),
        trial("example infer_spaces", &[LLC], infers_spaces),
        trial("example recursive_type", &[LLC, LLVM_DWARFDUMP], describes_list),
    ]
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "`{part}` is not in\n{text}"));
}

fn builds_kernel() {
    let ir = build_kernel::compile("nvptx64-nvidia-cuda").unwrap();
    assert_has(&ir, &["ptr addrspace(/* global */ 1) noalias", "!arg_addr_space"]);
    assert_has(
        &LLC.text("", ir),
        &[".entry add", "%tid.x", "ld.global", "add.rn.f32", "st.global"],
    );
    let ir = build_kernel::compile("amdgcn-amd-amdhsa").unwrap();
    assert_has(&LLC.text("-mcpu=gfx900", ir), &[".amdhsa_kernel add", "global_store_dword"]);
}

fn infers_spaces() {
    let ir = infer_spaces::compile().unwrap();
    assert_has(&ir, &["void @put(ptr addrspace(/* global */ 1)", "writeonly", "!{i32 1, i32 0}"]);
    assert!(!ir.contains("addrspacecast"), "{ir}");
    assert_has(&LLC.text("-O0", ir), &["st.global"]);
}

fn describes_list() {
    let object = LLC.bytes("-mcpu=gfx900 -filetype=obj", recursive_type::compile().unwrap());
    let dwarf = LLVM_DWARFDUMP.text("-", object);
    assert_eq!(dwarf.matches("DW_TAG_structure_type").count(), 1, "{dwarf}");
    let (_, next) = dwarf.split_once("(\"next\")\n").unwrap();
    assert_has(next.lines().next().unwrap(), &["DW_AT_type", "\"List *\""]);
}
