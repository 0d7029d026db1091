//! Reads from a lowered module what a host must know to launch its kernels.

mod requirements;

use pliron::builtin::ops::ModuleOp as Outer;
use pliron_ptr::layout;
use pliron_ptr::pass;
use pliron_ptr::symbols::SymbolTable;
use pliron_ptr_std::kernel_info::{Kernel, KernelInfo, Passing, describe};
use tracel_rspirv::spirv::{Decoration, StorageClass};

use crate::dialect::decoration;
use crate::dialect::globals::stated_type;
use crate::dialect::module::{ModuleOp, WORKGROUP_SIZE};
use crate::dialect::structs::{Member, StructType};
use crate::dialect::types::{ArrayType, Kind, Length, PointerType};
use crate::prelude::*;
use crate::survey::Uses;

/// Runs [`LOWERING`](crate::LOWERING) on a verified module, and describes its kernels. The module is
/// then ready to [`write()`](crate::write()).
pub fn kernel_info(ctx: &mut Context, outer: Outer, env: &Env) -> Result<KernelInfo, Diagnostics> {
    let whole = outer.get_operation();
    if let Some(lowered) = spirv_module(ctx, whole) {
        let error =
            error!("is already lowered, and no longer says what its kernels' arguments are");
        let error = error.with_help("describe the module that it was made from");
        return Err(lowered
            .get_operation()
            .blame(ctx, error.of_kind(ErrorKind::Unsupported))
            .into());
    }
    let (kernels, sources) = (describe(ctx, outer, env)?, SymbolTable::of(ctx, whole));
    let inputs =
        |name| sources.get(name).and_then(|op| Function::of(ctx, op)).map(|it| it.inputs(ctx));
    let inputs: Vec<_> = kernels.iter().map(|(name, _)| inputs(name).unwrap_or_default()).collect();
    pass::run(ctx, outer, crate::LOWERING, env)?;

    let module = spirv_module(ctx, whole).expect("the lowering makes a module");
    let (uses, symbols) = (Uses::of(ctx, module), SymbolTable::of(ctx, module.get_operation()));
    let (requires, constants) =
        (requirements::of(ctx, module, &env.target)?, constants(ctx, module)?);
    let mut info = KernelInfo::default();
    info.target = env.target.to_string();
    for ((name, mut kernel), inputs) in kernels.into_iter().zip(inputs) {
        kernel.requires = requires.clone();
        kernel.parameter_block.passed_as = Passing::PushConstants;
        if WORKGROUP_SIZE.is_set(ctx, module.get_operation()) {
            kernel.workgroup_size_constants = constants.first_chunk().copied();
        }
        for variable in uses.variables(ctx, &name)? {
            let Some(pointer) = PointerType::of(ctx, stated_type(ctx, symbols[&variable])) else {
                continue;
            };
            match (pointer.class, Kind::of(ctx, pointer.pointee)) {
                (StorageClass::PushConstant, _) => {
                    place_parameters(ctx, &env.target, pointer.pointee, &inputs, &mut kernel)?
                }
                (StorageClass::Workgroup, Some(Kind::Array(ArrayType { length, element, .. }))) => {
                    match length {
                        Length::Fixed(cells) => {
                            kernel.static_workgroup_memory += u64::from(cells) * bytes(ctx, element)
                        }
                        Length::Symbol(_) => {
                            kernel.launch_sized_workgroup_memory.get_or_insert_default().constant =
                                constants.last().copied()
                        }
                    }
                }
                _ => {}
            }
        }
        info.kernels.push(kernel);
    }
    Ok(info)
}

fn spirv_module(ctx: &Context, outer: Ptr<Operation>) -> Option<ModuleOp> {
    ir::children(ctx, outer).into_iter().find_map(|op| Operation::get_op(op, ctx))
}

/// The ids of the specialization constants: any for the workgroup's size, then any for its memory.
fn constants(ctx: &Context, module: ModuleOp) -> Result<Vec<u32>> {
    let mut ids = Vec::new();
    for op in ir::children(ctx, module.get_operation()) {
        let all = decoration::of_op(ctx, op)?.into_iter();
        ids.extend(all.filter(|it| it.kind == Decoration::SpecId).filter_map(|it| it.value));
    }
    ids.sort_unstable();
    Ok(ids)
}

fn bytes(ctx: &Context, scalar: TypeHandle) -> u64 {
    Kind::of(ctx, scalar).and_then(|kind| kind.width()).map_or(0, |bits| u64::from(bits / 8))
}

/// The block has a member for each lane of each parameter.
fn place_parameters(
    ctx: &Context,
    target: &Target,
    block: TypeHandle,
    inputs: &[TypeHandle],
    kernel: &mut Kernel,
) -> Result<()> {
    let block = ir::downcast::<StructType>(ctx, block).and_then(|block| block.body().cloned());
    let members = block.map(|block| block.members).unwrap_or_default();
    // A parameter that is a pointer is an integer here.
    if let Some(outer) = members.first().and_then(|only| PointerType::of(ctx, only.ty)) {
        kernel.parameter_block.passed_as = Passing::Buffer;
        return place_parameters(ctx, target, outer.pointee, inputs, kernel);
    }
    let offset = |member: &Member| u64::from(member.decorations[0].value.unwrap_or_default());
    let mut rest = &members[..];
    for (parameter, &ty) in kernel.parameters.iter_mut().zip(inputs) {
        let count = Shape::of(ctx, ty).and_then(|shape| shape.count()).unwrap_or(1);
        let lanes = rest.split_off(..count as usize).unwrap_or_default();
        let (first, last) = lanes.first().zip(lanes.last()).expect("each lane has a member");
        let (whole, lane) = (layout::of(ctx, target, ty)?, bytes(ctx, last.ty));
        parameter.offset = offset(first);
        parameter.size = whole.size.max(offset(last) + lane - offset(first));
        parameter.alignment = whole.alignment.max(lane);
        kernel.parameter_block.size = (parameter.offset + parameter.size).next_multiple_of(4);
    }
    Ok(())
}
