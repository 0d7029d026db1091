//! What the dialect can express, as MLIR's can, but a valid shader cannot hold.

use tracel_rspirv::spirv::{Op, StorageClass as Class};

use crate::dialect::instruction::Row;
use crate::dialect::types::{Kind, PointerType};
use crate::prelude::*;

/// Checks one op of a shader, and the phis that it feeds.
pub(super) fn check(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    for phi in op.deref(ctx).successors().flat_map(|block| ir::arguments(ctx, block)) {
        check_varying(ctx, ir::type_of(ctx, phi))?;
    }
    let Some(code) = model::of_op::<Row>(ctx, op).map(|row| row.grammar().opcode) else {
        return Ok(());
    };
    let types = ir::types_of(ctx, &[&op.operands(ctx)[..], &op.results(ctx)].concat());
    let first = types.first().and_then(|&ty| PointerType::of(ctx, ty));
    if matches!(code, Op::UConvert | Op::UDiv | Op::UMod | Op::ConvertFToU | Op::ConvertPtrToU) {
        let ty = op.result_type(ctx);
        let is_signed = matches!(Kind::of_lane(ctx, ty), Some(Kind::Int { signed: true, .. }));
        ensure!(!is_signed, "cannot give the signed type {}", show(ctx, ty));
    }
    if ir::attribute(ctx, op, "fp_rounding_mode").is_some() {
        let is_store =
            |op| model::of_op::<Row>(ctx, op).is_some_and(|row| row.code == Op::Store.into());
        let mut uses = op.results(ctx).into_iter().flat_map(|result| result.uses(ctx));
        ensure!(
            uses.all(|place| is_store(place.user_op())),
            "has a rounding mode, so a shader can only store its result"
        );
    }
    match (code, first) {
        (Op::ConvertPtrToU | Op::ConvertUToPtr | Op::Bitcast, _) => {
            let is_logical = |&ty: &TypeHandle| {
                PointerType::of(ctx, ty).is_some_and(|pointer| !pointer.is_physical())
            };
            ensure!(
                !types.iter().any(is_logical),
                "can cast only pointers to PhysicalStorageBuffer"
            );
        }
        (Op::Store | Op::CopyMemory, Some(PointerType { class, .. })) => {
            ensure!(
                !matches!(class, Class::Input | Class::PushConstant | Class::UniformConstant),
                "writes to {class:?} memory, which is read-only"
            );
        }
        (Op::PtrAccessChain, Some(PointerType { class, stride, .. })) => {
            ensure!(can_vary(class), "cannot step a pointer to {class:?} memory");
            if stride.is_none() && class != Class::Workgroup {
                let error = error!("steps by {}, which has no stride", show(ctx, types[0]));
                return Err(error.with_help("add `, stride=N` to the pointer's type"));
            }
        }
        (_, Some(pointer)) if is_atomic(code) => check_atomic(ctx, code, pointer)?,
        (Op::Select, _) => check_varying(ctx, op.result_type(ctx))?,
        _ => {}
    }
    Ok(())
}

fn is_atomic(code: Op) -> bool {
    is_float_atomic(code) || (Op::AtomicLoad as u32..=Op::AtomicXor as u32).contains(&(code as u32))
}

fn is_float_atomic(code: Op) -> bool {
    matches!(code, Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT)
}

fn check_atomic(ctx: &Context, code: Op, pointer: PointerType) -> Result<()> {
    let PointerType { pointee, class, .. } = pointer;
    ensure!(can_vary(class) || class == Class::Uniform, "cannot be atomic in {class:?} memory");
    let fits = match Kind::of(ctx, pointee) {
        Some(Kind::Int { width, .. }) => width >= 32 && !is_float_atomic(code),
        _ => {
            is_float_atomic(code)
                || matches!(code, Op::AtomicLoad | Op::AtomicStore | Op::AtomicExchange)
        }
    };
    ensure!(fits, "cannot work on {}", show(ctx, pointee));
    Ok(())
}

/// Whether a pointer to a storage class can be chosen while the shader runs.
fn can_vary(class: Class) -> bool {
    matches!(class, Class::PhysicalStorageBuffer | Class::StorageBuffer | Class::Workgroup)
}

/// Checks the type of a value that is chosen while the shader runs.
fn check_varying(ctx: &Context, ty: TypeHandle) -> Result<()> {
    let is_allowed = PointerType::of(ctx, ty).is_none_or(|pointer| can_vary(pointer.class));
    ensure!(is_allowed, "chooses a {}, which must trace to one variable", show(ctx, ty));
    Ok(())
}
