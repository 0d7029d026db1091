//! The library's runnable examples, judged by LLVM.
#![expect(dead_code, reason = "each example has a `main`")]

#[path = "../../crates/pliron-ptr-llvm/examples/build_kernel.rs"]
mod build_kernel;
#[path = "../../crates/pliron-ptr-llvm/examples/infer_spaces.rs"]
mod infer_spaces;
#[path = "../../crates/ptr-opt/examples/matmul.rs"]
mod matmul;
#[path = "../../crates/pliron-ptr-llvm/examples/recursive_type.rs"]
mod recursive_type;

use pliron::{builtin::ops::ModuleOp, context::Context};
use pliron_ptr::syntax::{print, symbol};
use pliron_ptr::{pass::Env, target::Target};
use ptr_tests::*;

use crate::devices::{Argument, Device, Grid};

pub(crate) fn trials() -> Vec<Trial> {
    vec![
        trial("example build_kernel", &[LLC], builds_kernel),
        trial("example infer_spaces", &[LLC], infers_spaces),
        trial("example recursive_type", &[LLC, LLVM_DWARFDUMP], describes_list),
        trial("example matmul has no slots left", &[], is_cleaned),
        Device::OpenCl.trial("example matmul on opencl", || multiplies(Device::OpenCl)),
        Device::Vulkan.trial("example matmul on vulkan", || multiplies(Device::Vulkan)),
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

fn is_cleaned() {
    let (ctx, env) = (&mut Context::new(), Env::new(Target::default()));
    let module = ModuleOp::new(ctx, symbol::escape(""));
    matmul::build(ctx, module, &env).unwrap();
    let text = print::module(ctx, module, print::Options::default());
    assert!(!text.contains("alloca"), "{text}");
    assert_eq!(text.matches("ptr.load").count(), 2, "{text}");
    assert_eq!(text.matches("arith.constant 8 : index").count(), 1, "{text}");
    assert_has(&text, &["iter_args"]);
}

fn multiplies(device: Device) {
    // No multiple of the tile, and small integers, whose sums are exact in any order.
    const N: usize = 19;
    let mut random = fastrand::Rng::with_seed(1);
    let [lhs, rhs]: [[f32; N * N]; 2] =
        [(); 2].map(|()| [(); N * N].map(|()| random.i8(..).into()));
    let element = |at: usize| (0..N).map(|k| lhs[at / N * N + k] * rhs[k * N + at % N]).sum();
    let expected: Vec<f32> = (0..N * N).map(element).collect();

    let (lowered, info) = matmul::compile(device.triple()).unwrap();
    let program = device.load(&lowered, info).unwrap();
    let groups = (N as u32).div_ceil(matmul::TILE);
    let grid = Grid { groups: [groups, groups, 1], size: [matmul::TILE, matmul::TILE, 1] };
    let bytes = [lhs, rhs, [f32::NAN; N * N]].map(|matrix| matrix.map(f32::to_le_bytes).concat());
    let [lhs, rhs, product] = bytes.each_ref().map(|matrix| Argument::Bytes(matrix));
    let arguments = [Argument::Number(N as i64), lhs, rhs, product];
    let buffers = program.launch("matmul", grid, &arguments).unwrap();
    let product = buffers[2].as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
    assert_eq!(product.collect::<Vec<_>>(), expected);
}
