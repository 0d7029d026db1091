//! Builds a tiled matrix product as a front end would, with a stack slot for each variable, and
//! cleans it with pliron's passes. It writes SPIR-V for Vulkan, and LLVM IR for any other GPU.
//!
//! `cargo run --example matmul -- spirv64`

use std::io::Write;

use pliron::builtin::op_interfaces::SingleBlockRegionInterface;
use pliron::{builtin::ops::ModuleOp, context::Context, op::Op, r#type::TypeHandle};
use pliron_ptr::dialect::{AddFlags, AllocaOp, ElementPtrOp, LoadOp, Modifiers, PtrType, StoreOp};
use pliron_ptr::pass::{self, Env};
use pliron_ptr::syntax::builtin::{FloatAttr, FloatKind::F32, index_type};
use pliron_ptr::syntax::{Diagnostics, ir, symbol::escape};
use pliron_ptr::{Rewriter, space::Portable, target::TargetChoice, text::SpaceNames, verify};
use pliron_ptr_std::arith::{AddFOp, IntegerPredicate::Ult, MulFOp};
use pliron_ptr_std::expand::{self, Builder, Expr};
use pliron_ptr_std::func::{FuncOp, ReturnOp, Visibility};
use pliron_ptr_std::gpu::{self, Dimension::X, Dimension::Y};
use pliron_ptr_std::kernel_info::KernelInfo;
use pliron_ptr_std::memref::{self, GetGlobalOp, GlobalOp, Initializer, MemRefType};
use pliron_ptr_std::opts::{CSE, DCE, MEM2REG, SCCP, SIMPLIFY_CFG};

/// A workgroup has `TILE` by `TILE` threads, and each computes one element.
pub(crate) const TILE: u32 = 8;
const TILES: [&str; 2] = ["lhs_tile", "rhs_tile"];

/// A place in memory, and the type of what is there.
#[derive(Clone, Copy)]
struct Place<'b>(Expr<'b>, TypeHandle);

impl<'b> Place<'b> {
    fn variable(initial: Expr<'b>) -> Self {
        let (b, ty, one) = (initial.builder, initial.ty(), initial.builder.index(1).value);
        let pointer = b.with(|r| PtrType::get(r.ctx, Portable::Private));
        let slot = Self(b.value(|ctx| AllocaOp::new(ctx, one, ty, pointer, None)), ty);
        slot.set(initial);
        slot
    }

    fn element(base: Expr<'b>, at: Expr<'b>, ty: TypeHandle) -> Self {
        let flags = AddFlags::Inbounds;
        Self(base.builder.value(|ctx| ElementPtrOp::new(ctx, base.value, at.value, ty, flags)), ty)
    }

    fn get(self) -> Expr<'b> {
        self.0.builder.value(|ctx| LoadOp::new(ctx, self.0.value, self.1, &Modifiers::default()))
    }

    fn set(self, new: Expr<'b>) {
        new.builder.add(|ctx| StoreOp::new(ctx, new.value, self.0.value, &Modifiers::default()));
    }
}

/// `product = lhs * rhs`, for matrices of `n` by `n` floats that are stored row by row.
fn body<'b>(b: Builder<'b>, [n, lhs, rhs, product]: [Expr<'b>; 4], tile: TypeHandle) {
    let zero = b.constant(FloatAttr::new(F32, 0.0));
    let tiles = TILES.map(|name| b.value(|ctx| GetGlobalOp::new(ctx, escape(name), tile)).value);
    let [x, y] = [X, Y].map(|axis| b.value(|ctx| gpu::ThreadIdOp::new(ctx, axis)));
    let [column, row] = [X, Y].map(|axis| b.value(|ctx| gpu::GlobalIdOp::new(ctx, axis)));
    let [column, row, sum] = [column, row, zero].map(Place::variable);
    let is_inside = |row: Expr<'b>, column: Expr<'b>| row.is(Ult, n) & column.is(Ult, n);
    let at = |matrix, row, column| Place::element(matrix, row * n + column, zero.ty());

    b.for_each([b.index(0), n, b.index(TILE.into())], |start| {
        let sources = [(lhs, row.get(), start + x), (rhs, start + y, column.get())];
        for (tile, (matrix, i, j)) in tiles.into_iter().zip(sources) {
            let value = b.when(is_inside(i, j), || vec![at(matrix, i, j).get()], &[zero])[0];
            b.add(|ctx| memref::StoreOp::new(ctx, value.value, tile, &[y.value, x.value]));
        }
        b.add(gpu::BarrierOp::new);
        b.for_each([0, TILE.into(), 1].map(|bound| b.index(bound)), |k| {
            let left = b.value(|ctx| memref::LoadOp::new(ctx, tiles[0], &[y.value, k.value]));
            let right = b.value(|ctx| memref::LoadOp::new(ctx, tiles[1], &[k.value, x.value]));
            sum.set(sum.get().binary::<AddFOp>(left.binary::<MulFOp>(right)));
        });
        b.add(gpu::BarrierOp::new);
    });
    let (i, j) = (row.get(), column.get());
    b.only_if(is_inside(i, j), || at(product, i, j).set(sum.get()));
    b.add(|ctx| ReturnOp::new(ctx, &[]));
}

/// Builds the kernel `matmul` in `module`, and cleans it.
pub(crate) fn build(ctx: &mut Context, module: ModuleOp, env: &Env) -> Result<(), Diagnostics> {
    let tile = MemRefType::get(ctx, vec![TILE.into(); 2], F32.ty(ctx), None, Portable::Workgroup);
    for name in TILES {
        let global = GlobalOp::new(ctx, escape(name), tile, Initializer::Uninitialized);
        let global = global.with_visibility(ctx, Visibility::Private);
        module.append_operation(ctx, global.get_operation(), 0);
    }
    let (size, matrix) = (index_type(ctx), PtrType::get(ctx, Portable::Global));
    let kernel = FuncOp::new(ctx, escape("matmul"), vec![size, matrix, matrix, matrix], Vec::new());
    module.append_operation(ctx, kernel.get_operation(), 0);
    gpu::mark_kernel(ctx, kernel.get_operation());
    gpu::set_block_size(ctx, kernel.get_operation(), [TILE, TILE, 1]);

    let entry = kernel.define(ctx);
    let arguments = ir::arguments(ctx, entry);
    expand::build(&mut Rewriter::at_end(ctx, env, entry), |b| {
        body(b, std::array::from_fn(|at| b.of(arguments[at])), tile);
    });
    verify::module(ctx, module, env)?;
    pass::run(ctx, module, &[MEM2REG, SCCP, SIMPLIFY_CFG, CSE, DCE], env)
}

/// The code, and what a host must know to launch it.
pub(crate) fn compile(triple: &str) -> Result<(Vec<u8>, KernelInfo), Diagnostics> {
    let ctx = &mut Context::new();
    let module = ModuleOp::new(ctx, escape("kernels"));
    let env = Env::new(TargetChoice::triple(triple).apply(ctx, module)?);
    build(ctx, module, &env)?;
    if triple.contains("vulkan") {
        let info = pliron_ptr_spirv::kernel_info(ctx, module, &env)?;
        return Ok((pliron_ptr_spirv::write(ctx, module, &env)?, info));
    }
    let info = pliron_ptr_llvm::kernel_info(ctx, module, &env)?;
    Ok((pliron_ptr_llvm::write(ctx, module, &env, SpaceNames::Comment)?.into_bytes(), info))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let triple = std::env::args().nth(1).unwrap_or("nvptx64-nvidia-cuda".to_owned());
    Ok(std::io::stdout().write_all(&compile(&triple)?.0)?)
}
