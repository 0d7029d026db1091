//! The benchmark's inputs, as MLIR text or LLVM IR.
//!
//! MLIR 22 can lower every shape, so both tools do the same work.

use std::fmt;
use std::io::{self, BufWriter, Write};

use clap::ValueEnum;
use clap::builder::RangedI64ValueParser;
use fastrand::Rng;

use crate::clang::{self, Program};

/// The number of operations unless the command line gives another.
pub(crate) const DEFAULT_SIZE: u32 = 200_000;

/// Roughly the operations in one function of [`Shape::Kernels`] or [`Shape::Flat`].
const FUNCTION_SIZE: u32 = 100;

/// The operations that [`copy_step`] writes.
const STEP_SIZE: u32 = 7;

/// Fixed, so that figures from different runs are about the same input.
const SEED: u64 = 0;

const GENERIC: &str = "#ptr.generic_space";
const GLOBAL: &str = "!ptr.ptr<#llvm.address_space<1>>";
const SHARED: &str = "!ptr.ptr<#llvm.address_space<3>>";

/// Accepts sizes that give every shape at least one function and leave room to grow tenfold.
pub(crate) fn size_parser() -> RangedI64ValueParser<u32> {
    RangedI64ValueParser::new().range(i64::from(FUNCTION_SIZE)..=100_000_000)
}

/// A kind of module. Each stresses another part of a compiler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Shape {
    /// Loops over memrefs and raw pointers: the whole lowering runs.
    Kernels,
    /// `kernels` in a `gpu.module` for NVPTX, with `noalias` and barriers.
    GpuKernels,
    /// Many straight-line functions.
    Flat,
    /// One unrolled function, whose arguments each have very many uses.
    OneBlock,
    /// One function of many blocks that all may leave through one exit.
    ManyBlocks,
    /// Many tiny functions, each calling the next and one at random.
    Calls,
    /// Functions whose variables have recursive types, in the form that MLIR 22 has for them.
    DebugInfo,
    /// Structs that each point at three others, each written once. MLIR 22 cannot express it.
    TypeGraph,
    /// `calls` with generic pointers into two spaces. ptr-opt infers them, and clones every function.
    GenericCalls,
    /// LLVM IR in and out, beside `opt -S`.
    LlvmIr,
    /// LLVM IR in and out, beside MLIR's import and export.
    LlvmIrImport,
    /// C from clang at `-O0`, in and out.
    #[value(name = "c-O0")]
    CO0,
    /// C from clang at `-O2`, in and out.
    #[value(name = "c-O2")]
    CO2,
    /// C from clang at `-O2 -g`, in and out.
    CDebug,
    /// OpenCL from clang at `-O2`, in and out.
    Opencl,
    /// OpenCL from clang at `-O2 -g`, in and out.
    OpenclDebug,
    /// Inference on OpenCL at `-O0`, of half the size.
    InferOpencl,
    /// Inference on CUDA templates at `-O0`, of a tenth of the size.
    InferCuda,
    /// One constant, of 20 bytes for each operation that the size stands for.
    Constant,
    /// One function of `flat`, whatever the size: the cost of starting up.
    Small,
}

impl Shape {
    /// Streams a module of about `size` operations to `out`; the same text every time.
    pub(crate) fn write(self, size: u32, out: impl Write) -> io::Result<()> {
        let out = &mut BufWriter::new(out);
        let rng = &mut Rng::with_seed(SEED);
        match self {
            Shape::Kernels => kernels(out, size, rng, false),
            Shape::GpuKernels => kernels(out, size, rng, true),
            Shape::Flat => flat(out, size, rng),
            Shape::OneBlock => copy_function(out, "unrolled", size, rng),
            Shape::ManyBlocks => many_blocks(out, size, rng),
            Shape::Calls => calls(out, size, rng),
            Shape::DebugInfo => crate::debug_info::rings(out, size),
            Shape::TypeGraph => crate::debug_info::graph(out, size, rng),
            Shape::GenericCalls => generic_calls(out, size, rng),
            Shape::LlvmIr | Shape::LlvmIrImport => crate::llvm_ir::lists(out, size, rng),
            Shape::Constant => constant(out, size, rng),
            Shape::Small => flat(out, FUNCTION_SIZE, rng),
            _ => {
                let (program, divisor) = self.program().expect("the other shapes are clang's");
                program.write(out, size / divisor)
            }
        }?;
        out.flush()
    }

    /// The program that clang compiles for this shape, and by what its size is divided.
    fn program(self) -> Option<(Program, u32)> {
        Some(match self {
            Shape::CO0 => (clang::C_O0, 1),
            Shape::CO2 => (clang::C_O2, 1),
            Shape::CDebug => (clang::C_DEBUG, 1),
            Shape::Opencl => (clang::OPENCL_O2, 1),
            Shape::OpenclDebug => (clang::OPENCL_DEBUG, 1),
            Shape::InferOpencl => (clang::OPENCL_O0, 2),
            Shape::InferCuda => (clang::CUDA_O0, 10),
            _ => return None,
        })
    }

    /// The flags that ptr-opt gets for this shape alone.
    pub(crate) fn passes(self) -> &'static [&'static str] {
        match self {
            Shape::GenericCalls => {
                &["--infer-address-spaces", "--generic-access-errors", "--infer-arg-attrs"]
            }
            Shape::GpuKernels => &["--target", "nvptx64-nvidia-cuda"],
            Shape::InferOpencl | Shape::InferCuda => {
                &["--infer-address-spaces", "--no-arg-metadata"]
            }
            _ if self.is_llvm_ir() => &["--no-arg-metadata"],
            _ => &[],
        }
    }

    /// Whether it is LLVM IR, and not MLIR text.
    pub(crate) fn is_llvm_ir(self) -> bool {
        matches!(self, Shape::LlvmIr | Shape::LlvmIrImport) || self.program().is_some()
    }
}

impl fmt::Display for Shape {
    /// Writes the name that the command line takes.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = self.to_possible_value().expect("no shape is skipped");
        f.pad(value.get_name())
    }
}

/// Writes [`Shape::Kernels`], or [`Shape::GpuKernels`].
fn kernels(out: &mut impl Write, size: u32, rng: &mut Rng, is_gpu: bool) -> io::Result<()> {
    let pointer = format!("!ptr.ptr<{GENERIC}>");
    let memref = format!("memref<?xf32, {GENERIC}>");
    let on_gpu = |text| if is_gpu { text } else { "" };
    let (noalias, kernel) = (on_gpu(" {llvm.noalias}"), on_gpu(" kernel"));
    let dialect = if is_gpu { "gpu" } else { "func" };
    write!(out, "{}", on_gpu("gpu.module @kernels {\n"))?;
    for k in 0..size / FUNCTION_SIZE {
        writeln!(
            out,
            "{dialect}.func @kernel{k}(%n: index, %x: {memref}{noalias}, %y: {pointer}){kernel} {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %base = ptr.to_ptr %x : {memref} -> <{GENERIC}>
  %shape = ptr.get_metadata %x : {memref}
  %view = ptr.from_ptr %y metadata %shape : <{GENERIC}> -> {memref}
  %size = ptr.type_offset f32 : index
  scf.for %i = %c0 to %n step %c1 {{"
        )?;
        for j in 0..10 {
            let distance = rng.u32(2..4096);
            let combine = if rng.bool() { "addf" } else { "mulf" };
            writeln!(
                out,
                "    %k{j} = arith.constant {distance} : index
    %i{j} = arith.addi %i, %k{j} : index
    %o{j} = arith.muli %i{j}, %size : index
    %p{j} = ptr.ptr_add inbounds %base, %o{j} : {pointer}, index
    %e{j} = ptr.from_ptr %p{j} metadata %shape : <{GENERIC}> -> {memref}
    %v{j} = memref.load %e{j}[%c1] : {memref}
    %w{j} = memref.load %view[%i{j}] : {memref}
    %s{j} = arith.{combine} %v{j}, %w{j} : f32
    memref.store %s{j}, %view[%i{j}] : {memref}"
            )?;
        }
        writeln!(out, "{}  }}\n  {dialect}.return\n}}", on_gpu("    gpu.barrier\n"))?;
    }
    write!(out, "{}", on_gpu("}\n"))
}

/// Writes [`Shape::Constant`].
fn constant(out: &mut impl Write, size: u32, rng: &mut Rng) -> io::Result<()> {
    let bytes = u64::from(size) * 20;
    write!(out, "llvm.mlir.global constant @weights(dense<\"0x")?;
    (0..bytes).try_for_each(|_| write!(out, "{:02X}", rng.u8(..)))?;
    writeln!(out, "\"> : tensor<{bytes}xi8>) : !llvm.array<{bytes} x i8>")
}

/// Writes [`Shape::Flat`].
fn flat(out: &mut impl Write, size: u32, rng: &mut Rng) -> io::Result<()> {
    (0..size / FUNCTION_SIZE)
        .try_for_each(|k| copy_function(out, &format!("copy{k}"), FUNCTION_SIZE, rng))
}

/// Writes a straight-line function of about `size` operations.
fn copy_function(out: &mut impl Write, name: &str, size: u32, rng: &mut Rng) -> io::Result<()> {
    writeln!(out, "llvm.func @{name}(%src: {GLOBAL}, %tile: {SHARED}, %i: i64, %a: f32) {{")?;
    for j in 0..size / STEP_SIZE {
        copy_step(out, j, rng)?;
    }
    writeln!(out, "  llvm.return\n}}")
}

/// Writes the operations that move one scaled value from global to shared memory.
fn copy_step(out: &mut impl Write, j: u32, rng: &mut Rng) -> io::Result<()> {
    let offset = 4 * rng.u32(1..4096);
    writeln!(
        out,
        "  %k{j} = llvm.mlir.constant({offset} : i64) : i64
  %o{j} = llvm.add %i, %k{j} : i64
  %p{j} = ptr.ptr_add inbounds %src, %o{j} : {GLOBAL}, i64
  %v{j} = ptr.load %p{j} alignment = 4 : {GLOBAL} -> f32
  %m{j} = llvm.fmul %a, %v{j} : f32
  %q{j} = ptr.ptr_add %tile, %o{j} : {SHARED}, i64
  ptr.store %m{j}, %q{j} : f32, {SHARED}"
    )
}

/// Writes [`Shape::ManyBlocks`].
fn many_blocks(out: &mut impl Write, size: u32, rng: &mut Rng) -> io::Result<()> {
    let count = size / 4;
    writeln!(
        out,
        "llvm.func @walk(%start: {GLOBAL}, %i: i64) -> i64 {{
  llvm.br ^b0(%start : {GLOBAL})"
    )?;
    for j in 0..count {
        let next = j + 1;
        let predicate = if rng.bool() { "slt" } else { "ne" };
        writeln!(
            out,
            r#"^b{j}(%p{j}: {GLOBAL}):
  %v{j} = ptr.load %p{j} : {GLOBAL} -> i64
  %q{j} = ptr.ptr_add %p{j}, %v{j} : {GLOBAL}, i64
  %c{j} = llvm.icmp "{predicate}" %v{j}, %i : i64
  llvm.cond_br %c{j}, ^b{next}(%q{j} : {GLOBAL}), ^exit(%v{j} : i64)"#
        )?;
    }
    writeln!(
        out,
        "^b{count}(%last: {GLOBAL}):
  llvm.br ^exit(%i : i64)
^exit(%result: i64):
  llvm.return %result : i64
}}"
    )
}

/// Writes [`Shape::Calls`].
fn calls(out: &mut impl Write, size: u32, rng: &mut Rng) -> io::Result<()> {
    let count = size / 5;
    for k in 0..count {
        let next = (k + 1) % count;
        let random = rng.u32(0..count);
        writeln!(
            out,
            "llvm.func @f{k}(%p: {GLOBAL}, %i: i64) {{
  %q = ptr.ptr_add %p, %i : {GLOBAL}, i64
  llvm.call @f{next}(%q, %i) : ({GLOBAL}, i64) -> ()
  llvm.call @f{random}(%q, %i) : ({GLOBAL}, i64) -> ()
  llvm.return
}}"
        )?;
    }
    Ok(())
}

/// Writes [`Shape::GenericCalls`].
fn generic_calls(out: &mut impl Write, size: u32, rng: &mut Rng) -> io::Result<()> {
    let count = size / 6;
    writeln!(out, r#"module attributes {{llvm.target_triple = "nvptx64-nvidia-cuda"}} {{"#)?;
    for k in 0..count {
        let (next, random) = ((k + 1) % count, rng.u32(0..count));
        writeln!(
            out,
            "llvm.func internal @f{k}(%p: !llvm.ptr, %i: i64) {{
  %q = llvm.getelementptr %p[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  llvm.store %i, %q : i64, !llvm.ptr
  llvm.call @f{next}(%q, %i) : (!llvm.ptr, i64) -> ()
  llvm.call @f{random}(%q, %i) : (!llvm.ptr, i64) -> ()
  llvm.return
}}"
        )?;
    }
    writeln!(
        out,
        "llvm.func @kernel(%data: !llvm.ptr, %tile: !llvm.ptr<3>, %i: i64) attributes {{nvvm.kernel}} {{
  %shared = llvm.addrspacecast %tile : !llvm.ptr<3> to !llvm.ptr
  llvm.call @f0(%data, %i) : (!llvm.ptr, i64) -> ()
  llvm.call @f0(%shared, %i) : (!llvm.ptr, i64) -> ()
  llvm.return
}}
}}"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(shape: Shape, size: u32) -> String {
        let mut bytes = Vec::new();
        shape.write(size, &mut bytes).unwrap();
        String::from_utf8(bytes).unwrap()
    }

    /// The shapes that need no clang.
    fn generated() -> impl Iterator<Item = Shape> {
        Shape::value_variants().iter().copied().filter(|shape| shape.program().is_none())
    }

    #[test]
    fn the_size_is_about_the_number_of_operations() {
        for shape in generated().filter(|&shape| shape != Shape::Constant) {
            let expected = if shape == Shape::Small { 100 } else { 5000 };
            let operations = text(shape, 5000)
                .lines()
                .filter(|line| !line.trim_start().starts_with(['^', '}', '@']))
                .filter(|line| !line.is_empty() && !line.ends_with(':'))
                .count();
            assert!(
                operations.abs_diff(expected) <= expected / 20,
                "{shape} has {operations} operations"
            );
        }
    }

    #[test]
    fn the_text_is_the_same_every_time() {
        for shape in generated() {
            assert_eq!(text(shape, 500), text(shape, 500), "{shape}");
        }
    }
}
