//! The roles of the `ptr` ops.

use super::*;
use crate::flow::{Extent, Flow, Index, NoSync, Promise, Pure, Role, Step};
use crate::prelude::*;
use crate::space::AddressSpace;
use crate::{Field, metadata_fields, ptr_like};

attach! {
    LoadOp => Flow(|ctx, op| Role::access(None, Modifiers::of(ctx, op).volatile)),
    StoreOp => Flow(|ctx, op| Role::access(Some(0), Modifiers::of(ctx, op).volatile)),
    AtomicRmwOp | CmpXchgOp => Flow(|ctx, op| {
        Role::Access { extent: Extent::Other, stored: None, is_volatile: Modifiers::of(ctx, op).volatile }
    }),
    MaskedLoadOp | MaskedStoreOp | GatherOp | ScatterOp => Flow(|_, _| {
        Role::Access { extent: Extent::Other, stored: None, is_volatile: false }
    }),
    CmpXchgOp => NoSync(|ctx, op| {
        let on_failure = typed::<CmpXchgOp>(ctx, op).failure_ordering(ctx);
        [Modifiers::of(ctx, op).ordering, on_failure] == [Ordering::Monotonic; 2]
    }),
    PtrAddOp => Flow(|ctx, op| {
        let own = typed::<PtrAddOp>(ctx, op);
        Role::Offset(vec![Step::Bytes(Index::Value(own.offset(ctx)))], own.flags(ctx).into())
    }),
    ElementPtrOp => Flow(|ctx, op| {
        let own = typed::<ElementPtrOp>(ctx, op);
        let elements = Step::Elements(own.element_type(ctx), Index::Value(own.index(ctx)));
        Role::Offset(vec![elements], own.flags(ctx).into())
    }),
    TypeOffsetOp => Flow(|ctx, op| Role::SizeOf(typed::<TypeOffsetOp>(ctx, op).element_type(ctx))),
    CmpOp => Flow(|ctx, op| {
        let predicate = typed::<CmpOp>(ctx, op).predicate(ctx);
        Role::Compare { is_ordered: !matches!(predicate, Predicate::Eq | Predicate::Ne) }
    }),
    ConstantOp => Flow(|ctx, op| {
        if typed::<ConstantOp>(ctx, op).value(ctx).is::<NullAttr>() { Role::Null } else { Role::Unknown }
    }),
    AllocaOp => Flow(|ctx, op| {
        let own = typed::<AllocaOp>(ctx, op);
        Role::Stack(own.element_type(ctx), Some(Index::Value(own.count(ctx))), own.alignment(ctx))
    }),
    ToPtrOp | GetMetadataOp | FromPtrOp => Flow(|ctx, op| Role::forward(ctx, op, 0..op.deref(ctx).get_num_operands())),
    PtrToIntOp => Flow(|_, _| Role::ToInteger),
    IntToPtrOp => Flow(|_, _| Role::FromInteger),
    MakeMetadataOp => Flow(make_metadata),
    MetadataFieldOp => Flow(metadata_field),
    PtrAddOp | ElementPtrOp | PtrDiffOp | TypeOffsetOp | CmpOp | ConstantOp | AllocaOp
    | ToPtrOp | FromPtrOp | SpaceCastOp | PtrToIntOp | IntToPtrOp
    | GetMetadataOp | MakeMetadataOp | MetadataFieldOp => Pure,
}

fn typed<T: Op>(ctx: &Context, op: Ptr<Operation>) -> T {
    Operation::get_op(op, ctx).expect("the model is attached to this op")
}

impl From<AddFlags> for Promise {
    fn from(flags: AddFlags) -> Self {
        match flags {
            AddFlags::None => Self::None,
            AddFlags::Nusw | AddFlags::Nuw => Self::NoWrap,
            AddFlags::Inbounds => Self::InBounds,
        }
    }
}

/// The fields of a metadata type, each with whether it is a pointer that follows the data's space.
fn fields(ctx: &Context, metadata: TypeHandle) -> (Vec<Field>, Vec<bool>) {
    let of = ir::downcast::<MetadataType>(ctx, metadata).map_or(metadata, |ty| ty.of());
    let fields = metadata_fields(ctx, of);
    let in_space = |number| {
        let space = Box::new(AddressSpace::new(number)?);
        ptr_like(ctx, of)?.clone_with(ctx, space, None).ok()
    };
    // A field in a fixed space can match the data's space by chance, but not in two spaces.
    let other = [1, 3].into_iter().filter_map(in_space).find(|&other| other != of).unwrap_or(of);
    let follows = |(own, moved): (&Field, Field)| {
        own.ty == ptr_like::data_type(ctx, of) && moved.ty == ptr_like::data_type(ctx, other)
    };
    let follow = fields.iter().zip(metadata_fields(ctx, other)).map(follows).collect();
    (fields, follow)
}

/// Whether the data pointer can be reached through a field of this metadata type.
fn hides_data(ctx: &Context, metadata: TypeHandle) -> bool {
    ptr_like::described(ctx, metadata).is_some_and(|of| ptr_like::is_indirect(ctx, of))
}

fn make_metadata(ctx: &Context, op: Ptr<Operation>) -> Role {
    if hides_data(ctx, op.result_type(ctx)) {
        return Role::Unknown;
    }
    let (fields, follow) = fields(ctx, op.result_type(ctx));
    let given = typed::<MakeMetadataOp>(ctx, op).operands_for(ctx, &fields);
    let follow =
        given.iter().zip(follow).filter_map(|(operand, follows)| operand.and(Some(follows)));
    Role::forward(ctx, op, follow.enumerate().filter(|&(_, follows)| follows).map(|(at, _)| at))
}

fn metadata_field(ctx: &Context, op: Ptr<Operation>) -> Role {
    if hides_data(ctx, op.operand_type(ctx, 0)) {
        return Role::Unknown;
    }
    let (fields, follow) = fields(ctx, op.operand_type(ctx, 0));
    match typed::<MetadataFieldOp>(ctx, op).position_in(ctx, &fields) {
        Some(position) if follow.get(position) == Some(&true) => Role::forward(ctx, op, [0]),
        _ => Role::Inspect,
    }
}
