//! What MLIR's own conversion to SPIR-V prints.

use ptr_tests::{MLIR_OPT, SPIRV_VAL, Trial, opt_bytes, run, trial};

use super::valid_in;

const CONVERT: &str = "--convert-math-to-spirv --convert-gpu-to-spirv";
const FINISH: &str = "--spirv-lower-abi-attrs --spirv-update-vce";

/// Each defines `%r`, an `f32`, from `%x`, `%n` and `%i`.
const BODIES: [(&str, &str); 7] = [
    ("math", "%e = math.exp %x : f32\n%r = math.powf %e, %x : f32"),
    (
        "no wrapping",
        "%m = arith.addi %n, %n overflow<nsw> : i32\n%r = arith.sitofp %m : i32 to f32",
    ),
    (
        "a built-in of subgroups",
        "%l = gpu.lane_id\n%m = arith.index_cast %l : index to i32\n%r = arith.sitofp %m : i32 to f32",
    ),
    (
        "an atomic",
        "%m = memref.atomic_rmw addi %n, %counts[%i] : (i32, memref<?xi32>) -> i32\n%r = arith.sitofp %m : i32 to f32",
    ),
    ("a uniform reduction", "%r = gpu.subgroup_reduce add %x uniform : (f32) -> f32"),
    ("a rotation", "%r, %valid = gpu.rotate %x, 1, 16 : f32"),
    (
        "a loop",
        "%r = scf.for %j = %i to %i step %i iter_args(%s = %x) -> f32 {
           %t = arith.addf %s, %x : f32
           gpu.barrier
           scf.yield %t : f32
         }",
    ),
];

pub(super) fn trials() -> Vec<Trial> {
    let each = BODIES.map(|(name, body)| {
        trial(format!("spirv/converted: {name}"), &[MLIR_OPT, SPIRV_VAL], move || {
            let converted = MLIR_OPT.text(&format!("{CONVERT} {FINISH}"), kernel(body));
            // The `gpu.module` stays beside the result, and we do not know `gpu.rotate`.
            let converted = if name == "a rotation" { module_in(&converted) } else { &converted };
            // Vulkan lacks the capability `Groups`.
            let environment = if body.contains("uniform") { "spv1.3" } else { "vulkan1.2" };
            valid_in(environment, opt_bytes("--emit spirv", converted));
            let meaning = |text: &str| MLIR_OPT.text("", text);
            assert_eq!(meaning(&ptr_tests::opt("", converted)), meaning(converted));
        })
    });
    let early = trial("spirv/converted: with no entry point yet", &[MLIR_OPT], || {
        let converted = MLIR_OPT.text(CONVERT, kernel(BODIES[0].1));
        let messages = run("--emit spirv", &converted).messages;
        assert!(messages.contains("--spirv-lower-abi-attrs"), "{messages}");
    });
    each.into_iter().chain([early]).collect()
}

fn module_in(text: &str) -> &str {
    &text[text.find("spirv.module").unwrap()..text.find("gpu.module").unwrap()]
}

fn kernel(body: &str) -> String {
    format!(
        "module attributes {{gpu.container_module, spirv.target_env = #spirv.target_env<#spirv.vce<v1.3,
             [Shader, Groups, GroupNonUniformArithmetic, GroupNonUniformRotateKHR],
             [SPV_KHR_storage_buffer_storage_class, SPV_KHR_subgroup_rotate, SPV_AMD_shader_ballot]>,
             #spirv.resource_limits<>>}} {{
           gpu.module @kernels {{
             gpu.func @k(%data: memref<?xf32>, %counts: memref<?xi32>, %n: i32) kernel attributes {{
                 known_block_size = array<i32: 64, 1, 1>,
                 spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [64, 1, 1]>}} {{
               %i = gpu.global_id x
               %x = memref.load %data[%i] : memref<?xf32>
               {body}
               memref.store %r, %data[%i] : memref<?xf32>
               gpu.return
             }}
           }}
         }}"
    )
}
