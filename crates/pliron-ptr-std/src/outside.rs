//! The way out for the ops of MLIR that are no business of a pointer layer.

use pliron_ptr_syntax::attach;
use pliron_ptr_syntax::unknown::Advice;

const BUFFERIZE: &str = "--one-shot-bufferize=bufferize-function-boundaries";

/// The starts of ops' names, and the passes of mlir-opt 22 that remove them. The first row counts.
#[rustfmt::skip]
const PASSES: &[(&[&str], &str)] = &[
    (&["linalg."], "--convert-linalg-to-loops"),
    (&["tensor.", "bufferization.to_", "bufferization.alloc_tensor", "bufferization.materialize"], BUFFERIZE),
    (&["bufferization."], "--convert-bufferization-to-memref"),
    (&["tosa."], "--tosa-to-linalg-pipeline"),
    (&["sparse_tensor."], "--sparsification-and-bufferization"),
    (&["shape."], "--convert-shape-to-std"),
    (&["scf.forall"], "--scf-forall-to-for"),
    (&["scf.parallel"], "--convert-scf-to-cf"),
    (&["affine.delinearize_index", "affine.linearize_index"], "--affine-expand-index-ops"),
    (&["affine."], "--lower-affine"),
    (&["gpu.launch"], "--gpu-kernel-outlining"),
    (&["gpu.printf"], "--convert-gpu-to-nvvm` or `--convert-gpu-to-rocdl"),
    (&["gpu.cluster_", "gpu.subgroup_mma_", "gpu.rotate"], "--convert-gpu-to-nvvm"),
    (&["gpu.subgroup_broadcast"], "--convert-gpu-to-rocdl"),
    (&["gpu.create_", "gpu.destroy_", "gpu.sp", "gpu.sddmm", "gpu.set_csr_pointers"], "--gpu-to-llvm"),
    (&["nvgpu."], "--convert-nvgpu-to-nvvm"),
    (&["amdgpu."], "--convert-amdgpu-to-rocdl"),
    (&["vector.transfer_"], "--convert-vector-to-scf=full-unroll"),
    (&["vector.multi_reduction"], "--lower-vector-multi-reduction"),
    (&["vector.mask"], "--lower-vector-mask"),
    (&["vector."], "--convert-vector-to-llvm"),
    (&["complex.re", "complex.im", "complex.create", "complex.constant"], "--convert-complex-to-llvm"),
    (&["complex."], "--convert-complex-to-standard"),
    (&["memref.realloc"], "--expand-realloc"),
    (&["memref.reshape"], "--memref-expand"),
    (&["memref.alloca_scope", "memref.prefetch", "memref.distinct_objects"], "--finalize-memref-to-llvm"),
    (&["arith.scaling_"], "--arith-expand"),
    (&["quant."], "--lower-quant-ops"),
    (&["async."], "--async-to-async-runtime"),
];

/// The dialects whose ops are one vendor's intrinsics.
const VENDORS: [&str; 8] =
    ["nvvm.", "rocdl.", "xevm.", "llvm.intr.", "x86vector.", "arm_neon.", "arm_sve.", "amx."];

struct Outside;

attach!(Outside => Advice(|name| {
    let is_among = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
    if is_among(&VENDORS) {
        return Some("write it as `llvm.call_intrinsic`, which takes any intrinsic by name".into());
    }
    if name == "gpu.binary" {
        return Some("this code is compiled already; stop before `--gpu-module-to-binary`".into());
    }
    let (_, pass) = PASSES.iter().find(|row| is_among(row.0))?;
    Some(format!("remove it first, with `mlir-opt {pass}`"))
}));
