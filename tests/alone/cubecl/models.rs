//! What cubecl-ir's types and ops mean, as models.

use cubecl_ir::attributes::{ATTR_KEY_ENTRY_POINT, EntrypointInterface};
use cubecl_ir::dialect::{branch, general, math, memory};
use cubecl_ir::types::PointerType;
use cubecl_ir::types::scalar::{Float32Type, IndexType};
use cubecl_ir::{AddressSpace, Builtin};
use pliron::builtin::{ops::FuncOp, types::FP32Type};
use pliron::context::{Context, Ptr};
use pliron::operation::Operation;
use pliron::r#type::TypeHandle;
use pliron::value::Value;
use pliron_ptr::dialect::{AddFlags, ElementPtrOp, FromPtrOp, LoadOp, Modifiers, StoreOp, ToPtrOp};
use pliron_ptr::effects::MemoryAccess;
use pliron_ptr::fat::{Expansion, TypeExpansion};
use pliron_ptr::flow::{Flow, Pure, Role};
use pliron_ptr::pass::{Env, Pass, Work};
use pliron_ptr::space::{Access, AccessKind, Portable};
use pliron_ptr::syntax::builtin::index_type;
use pliron_ptr::syntax::ir::{self, OpExt};
use pliron_ptr::syntax::{Result, attach, ensure, model};
use pliron_ptr::{PortablePointer, Rewriter};
use pliron_ptr_std::{arith, func, gpu};

attach! {
    PointerType => PortablePointer {
        space: |_, ty| match ty.downcast_ref::<PointerType>().unwrap().address_space {
            AddressSpace::Global(_) => Portable::Global.into(),
            AddressSpace::Shared => Portable::Workgroup.into(),
            AddressSpace::Local => Portable::Private.into(),
        },
    },
    Float32Type => TypeExpansion(|ctx, _| FP32Type::get(ctx).into()),
    IndexType => TypeExpansion(|ctx, _| index_type(ctx)),
}

/// What a cubecl-ir pointer points at, as one of our types.
fn pointee(ctx: &Context, pointer: TypeHandle) -> TypeHandle {
    let inner = ir::downcast::<PointerType>(ctx, pointer).unwrap().inner;
    model::of_type(ctx, inner).map_or(inner, |TypeExpansion(expand)| expand(ctx, inner))
}

attach! {
    memory::LoadOp => MemoryAccess { pointer: 0, access: |ctx, op| access(ctx, op, AccessKind::Load) },
    memory::StoreOp => MemoryAccess { pointer: 0, access: |ctx, op| access(ctx, op, AccessKind::Store) },
    memory::LoadOp => Flow(|_, _| Role::access(None, false)),
    memory::StoreOp => Flow(|_, _| Role::access(Some(1), false)),
    memory::IndexOp => Flow(|_, _| Role::Derive),
    branch::ReturnOp => Flow(|_, _| Role::Return),
    memory::IndexOp | math::FMulOp | general::ReadBuiltinOp => Pure,
}

fn access(ctx: &Context, op: Ptr<Operation>, kind: AccessKind) -> Access {
    Access::new(kind, pointee(ctx, op.operand_type(ctx, 0)))
}

attach! {
    memory::LoadOp => Expansion(|r| {
        let (pointer, ty) = (raw_pointer(r), r.op.result_type(r.ctx));
        let load = r.add(|ctx| LoadOp::new(ctx, pointer, ty, &Modifiers::default()));
        r.replace_with(load)
    }),
    memory::StoreOp => Expansion(|r| {
        let (pointer, value) = (raw_pointer(r), r.op.operand(r.ctx, 1));
        let store = r.add(|ctx| StoreOp::new(ctx, value, pointer, &Modifiers::default()));
        r.replace_with(store)
    }),
    memory::IndexOp => Expansion(|r| {
        let op: memory::IndexOp = Operation::get_op(r.op, r.ctx).unwrap();
        ensure!(!op.checked(r.ctx), "a checked index needs the length of its buffer");
        let (base, index, ty) = (raw_pointer(r), op.index(r.ctx), r.op.result_type(r.ctx));
        let element = pointee(r.ctx, ty);
        let raw = r.value(|ctx| ElementPtrOp::new(ctx, base, index, element, AddFlags::Inbounds));
        let typed = r.add(|ctx| FromPtrOp::new(ctx, raw, None, ty));
        r.replace_with(typed)
    }),
    math::FMulOp => Expansion(|r| {
        let operands = r.op.operands(r.ctx);
        let product = r.add(|ctx| arith::apply::<arith::MulFOp>(ctx, &operands));
        r.replace_with(product)
    }),
    general::ReadBuiltinOp => Expansion(|r| {
        let op: general::ReadBuiltinOp = Operation::get_op(r.op, r.ctx).unwrap();
        let builtin = op.builtin(r.ctx).0;
        ensure!(builtin == Builtin::AbsolutePosX, "{builtin:?} has no expansion");
        let id = r.add(|ctx| gpu::query::<gpu::GlobalIdOp>(ctx, gpu::Dimension::X));
        r.replace_with(id)
    }),
    branch::ReturnOp => Expansion(|r| {
        let values = r.op.operands(r.ctx);
        let end = r.add(|ctx| func::ReturnOp::new(ctx, &values));
        r.replace_with(end)
    }),
}

/// The op's first operand as a `!ptr.ptr`.
fn raw_pointer(r: &mut Rewriter<'_>) -> Value {
    let typed = r.op.operand(r.ctx, 0);
    r.value(|ctx| ToPtrOp::new(ctx, typed))
}

pub(crate) const MARK_KERNELS: Pass =
    Pass::new("cube-mark-kernels", "Make each entry point a kernel", Work::Function(mark));

fn mark(ctx: &mut Context, op: Ptr<Operation>, _: &Env) -> Result<()> {
    let function = Operation::get_op::<FuncOp>(op, ctx);
    if let Some(abi) = function.and_then(|function| function.get_entrypoint_abi(ctx)) {
        gpu::set_block_size(ctx, op, [abi.cube_dim.x, abi.cube_dim.y, abi.cube_dim.z]);
        gpu::mark_kernel(ctx, op);
        op.deref_mut(ctx).attributes.0.remove(&ATTR_KEY_ENTRY_POINT);
    }
    Ok(())
}
