//! Variables and pointers, and what may be decorated how.

use tracel_rspirv::spirv::{BuiltIn, Decoration as D, StorageClass as Class};

use super::layout::Layouts;
use crate::dialect::constant::Null;
use crate::dialect::decoration::{self, Decoration};
use crate::dialect::function::{FuncOp, VariableOp};
use crate::dialect::globals::{GlobalVariableOp, INITIALIZER, SpecConstantOp, stated_type};
use crate::dialect::structs::StructType;
use crate::dialect::types::{Kind, PointerType, member_count, unseen_types, without_arrays};
use crate::prelude::*;

const ALIASING: &[D] = &[D::Aliased, D::Restrict, D::AliasedPointer, D::RestrictPointer];
const ACCESS: &[D] = &[D::Volatile, D::Coherent, D::NonReadable];
const ON_VALUES: &[D] =
    &[D::NoContraction, D::NonUniform, D::NoSignedWrap, D::NoUnsignedWrap, D::FPRoundingMode];
const ON_DESCRIPTORS: &[D] = &[D::DescriptorSet, D::Binding, D::NonWritable];
const ON_MEMBERS: &[D] =
    &[D::Offset, D::MatrixStride, D::RowMajor, D::ColMajor, D::NonWritable, D::Restrict];

/// The types that have been checked.
pub(super) struct Types {
    /// The minor number of the module's version of SPIR-V.
    minor: u8,
    seen: FxHashSet<TypeHandle>,
    layouts: Layouts,
}

impl Types {
    pub(super) fn new(minor: u8) -> Self {
        Self { minor, seen: FxHashSet::default(), layouts: Layouts::default() }
    }
}

fn allow(decorations: &[Decoration], allowed: &[&[D]], subject: &str) -> Result<()> {
    let is_allowed =
        |kind| kind == D::RelaxedPrecision || allowed.iter().any(|kinds| kinds.contains(&kind));
    match decorations.iter().find(|each| !is_allowed(each.kind)) {
        Some(other) => bail!("cannot have the decoration {other} on {subject} in Vulkan"),
        None => Ok(()),
    }
}

pub(super) fn check(ctx: &Context, op: Ptr<Operation>, types: &mut Types) -> Result<()> {
    let decorations = decoration::of_op(ctx, op)?;
    op.deref(ctx).result_types().try_for_each(|ty| check_type(ctx, ty, types))?;
    if Operation::is_op::<GlobalVariableOp>(op, ctx) {
        check_type(ctx, stated_type(ctx, op), types)
            .and_then(|()| check_global(ctx, op, &decorations))
    } else if Operation::is_op::<FuncOp>(op, ctx) {
        for parameter in FuncOp::function(ctx, op).parameters(ctx) {
            check_type(ctx, parameter.ty, types)?;
            let allowed: &[_] = if PointerType::of(ctx, parameter.ty).is_some() {
                &[ALIASING, ACCESS]
            } else {
                &[]
            };
            let mut all = decoration::of_argument(&parameter.facts)?;
            decoration::complete_aliasing(ctx, parameter.ty, &mut all, false);
            allow(&all, allowed, &format!("a parameter of type {}", show(ctx, parameter.ty)))?;
        }
        allow(&decorations, &[], "a function")
    } else if Operation::is_op::<VariableOp>(op, ctx) {
        allow(&decorations, &[ALIASING, ACCESS, &[D::NonWritable, D::NonUniform]], "a variable")
    } else if Operation::is_op::<SpecConstantOp>(op, ctx) {
        allow(&decorations, &[&[D::SpecId]], "a constant")
    } else {
        allow(&decorations, &[ON_VALUES], "a value")
    }
}

/// Checks the types in `ty` that are new.
fn check_type(ctx: &Context, ty: TypeHandle, types: &mut Types) -> Result<()> {
    for ty in unseen_types(ctx, ty, &mut types.seen) {
        if let Some(body) =
            ir::downcast::<StructType>(ctx, ty).as_ref().and_then(|record| record.body())
        {
            let is_block = |each: &Decoration| matches!(each.kind, D::Block | D::BufferBlock);
            ensure!(
                body.decorations.iter().all(is_block),
                "uses {}, but a struct can only be a Block",
                show(ctx, ty)
            );
            ensure!(
                types.minor <= 3 || body.decorations.iter().all(|each| each.kind == D::Block),
                "uses {}, but SPIR-V has no BufferBlock after 1.3",
                show(ctx, ty)
            );
            body.members.iter().try_for_each(|member| {
                allow(&member.decorations, &[ON_MEMBERS, ACCESS], "a member")
            })?;
        }
        check_pointer(ctx, ty, types)?;
    }
    Ok(())
}

fn check_pointer(ctx: &Context, ty: TypeHandle, types: &mut Types) -> Result<()> {
    let Some(PointerType { pointee, class, .. }) = PointerType::of(ctx, ty) else { return Ok(()) };
    let inner = without_arrays(ctx, pointee);
    match class {
        // An array of descriptors has no stride.
        Class::StorageBuffer | Class::Uniform => types.layouts.of(ctx, inner).map(drop),
        Class::PhysicalStorageBuffer | Class::PushConstant => {
            types.layouts.of(ctx, pointee).map(drop)
        }
        Class::Function | Class::Private | Class::Workgroup | Class::Input => {
            let holds_logical =
                PointerType::of(ctx, inner).is_some_and(|inner| !inner.is_physical());
            ensure!(
                !holds_logical && !matches!(Kind::of(ctx, pointee), Some(Kind::RuntimeArray(_))),
                "cannot have {} in {class:?} memory",
                show(ctx, pointee)
            );
            Ok(())
        }
        _ => bail!("uses the storage class {class:?}, which is not for Vulkan's compute shaders"),
    }
}

fn check_global(ctx: &Context, op: Ptr<Operation>, decorations: &[Decoration]) -> Result<()> {
    let PointerType { pointee, class, .. } =
        PointerType::of(ctx, stated_type(ctx, op)).expect("a verified variable is a pointer");
    let value = |kind| decorations.iter().find(|each| each.kind == kind)?.value;
    let may_start = |initial: &dyn pliron::attribute::Attribute| {
        class == Class::Private || class == Class::Workgroup && initial.is::<Null>()
    };
    ensure!(
        INITIALIZER.with(ctx, op, may_start) != Some(false),
        "cannot have this initializer in {class:?} memory"
    );
    let own = match class {
        Class::Input => {
            let lanes = value(D::BuiltIn).and_then(BuiltIn::from_u32).and_then(lanes_of);
            let Some(lanes) = lanes else {
                bail!("must be one of a compute shader's built-ins, to be an input")
            };
            let fits = matches!(Kind::of_lane(ctx, pointee), Some(Kind::Int { width: 32, .. }))
                && member_count(ctx, pointee).unwrap_or(1) == lanes;
            ensure!(fits, "must have {lanes} lanes of i32 to be this built-in");
            &[D::BuiltIn]
        }
        Class::StorageBuffer | Class::Uniform => {
            ensure!(
                value(D::DescriptorSet).and(value(D::Binding)).is_some(),
                "needs `bind(set, binding)`"
            );
            ensure!(
                ir::is::<StructType>(ctx, without_arrays(ctx, pointee)),
                "must be a struct, or an array of them"
            );
            ON_DESCRIPTORS
        }
        Class::PushConstant => {
            ensure!(ir::is::<StructType>(ctx, pointee), "must be a struct");
            &[]
        }
        _ => &[],
    };
    allow(decorations, &[own, ALIASING, ACCESS], "this variable")
}

/// How many `i32` are in a built-in variable, if a compute shader has it.
pub(crate) fn lanes_of(built_in: BuiltIn) -> Option<u32> {
    use BuiltIn::*;
    match built_in {
        NumWorkgroups | WorkgroupId | LocalInvocationId | GlobalInvocationId => Some(3),
        LocalInvocationIndex
        | SubgroupSize
        | NumSubgroups
        | SubgroupId
        | SubgroupLocalInvocationId
        | DeviceIndex => Some(1),
        SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask => {
            Some(4)
        }
        _ => None,
    }
}
