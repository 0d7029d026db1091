//! Moves a type or a value to another memory space.

use pliron::context::{Context, Ptr};
use pliron::operation::Operation;
use pliron::r#type::{TypeHandle, Typed};
use pliron::value::Value;
use pliron_ptr_syntax::builtin::{element_type, with_element};
use pliron_ptr_syntax::ir::{self, OpExt};
use pliron_ptr_syntax::model;

use crate::dialect::{
    FromPtrOp, GetMetadataOp, MakeMetadataOp, MetadataFieldOp, MetadataType, SpaceCastOp, ToPtrOp,
};
use crate::prelude::*;
use crate::space::{AddressSpace, MemorySpace};
use crate::target::Target;
use crate::{Rewriter, fat, memory_space, metadata_fields, ptr_like};

/// The model of a pointer type that has a space cast of its own.
///
/// A [`PtrLike`](crate::PtrLike) type needs none: its value is taken apart, cast and put together.
/// A [`ForeignPointer`](crate::ForeignPointer) without one keeps its space.
#[derive(Debug)]
pub struct Castable {
    /// For a foreign pointer, its type in a space.
    pub in_space: Option<fn(&Context, AddressSpace) -> TypeHandle>,
    /// Builds the cast of a value to a type, outside any block.
    pub cast: fn(&mut Context, Value, TypeHandle) -> Ptr<Operation>,
}

fn described(ctx: &Context, ty: TypeHandle) -> Option<TypeHandle> {
    ir::downcast::<MetadataType>(ctx, ty).map(|metadata| metadata.of())
}

/// The space of a pointer, of a vector of them, or of a fat pointer's metadata.
pub(crate) fn space_of(ctx: &Context, ty: TypeHandle) -> Option<Box<dyn MemorySpace>> {
    memory_space(ctx, described(ctx, ty).unwrap_or(ty))
}

/// `ty` in `space`, if it is a pointer, a vector of them or metadata, and can be cast there.
pub fn in_space(
    ctx: &Context,
    target: &Target,
    ty: TypeHandle,
    space: &dyn MemorySpace,
) -> Option<TypeHandle> {
    let has_fields = |ty| !metadata_fields(ctx, ty).is_empty();
    if let Some(of) = described(ctx, ty) {
        let moved = in_space(ctx, target, of, space).filter(|_| has_fields(of))?;
        return Some(MetadataType::get(ctx, moved));
    }
    let element = element_type(ctx, ty);
    let own_cast = model::of_type::<Castable>(ctx, element);
    let moved = match own_cast.and_then(|model| model.in_space) {
        Some(in_space) => in_space(ctx, space.resolve(target).ok()?),
        None if fat::is_fat(ctx, element)
            && (element != ty || own_cast.is_none() && !has_fields(ty)) =>
        {
            return None;
        }
        None => {
            let pointer = ptr_like(ctx, element)?;
            pointer.clone_with(ctx, pliron::dyn_clone::clone_box(space), None).ok()?
        }
    };
    Some(with_element(ctx, ty, moved))
}

/// Casts `value` to `ty`, which is its own type [in another space](in_space).
pub(crate) fn cast(rewriter: &mut Rewriter<'_>, value: Value, ty: TypeHandle) -> Value {
    let ctx = &*rewriter.ctx;
    let from = value.get_type(ctx);
    if from == ty {
        return value;
    }
    if let Some(model) = model::of_type::<Castable>(ctx, element_type(ctx, ty)) {
        let op = (model.cast)(rewriter.ctx, value, ty);
        return rewriter.insert(op).result(rewriter.ctx);
    }
    if let Some((old, new)) = described(ctx, from).zip(described(ctx, ty)) {
        let pairs = metadata_fields(ctx, old).into_iter().zip(metadata_fields(ctx, new));
        let mut fields = Vec::new();
        for (old, new) in pairs.filter(|(old, _)| old.is_stored()) {
            let field = rewriter.value(|ctx| MetadataFieldOp::new(ctx, value, &old));
            fields.push(cast(rewriter, field, new.ty));
        }
        return rewriter.value(|ctx| MakeMetadataOp::new(ctx, new, &fields));
    }
    if ptr_like(ctx, ty).is_none() || crate::ptr_like::is_bare_pointer(ctx, ty) {
        return rewriter.value(|ctx| SpaceCastOp::new(ctx, value, ty));
    }
    let data_type = fat::data_type(ctx, ty);
    let metadata_type = fat::is_fat(ctx, ty).then(|| MetadataType::get(ctx, ty));
    let data = rewriter.value(|ctx| ToPtrOp::new(ctx, value));
    let data = cast(rewriter, data, data_type);
    let metadata = metadata_type.map(|ty| {
        let metadata = rewriter.value(|ctx| GetMetadataOp::new(ctx, value));
        cast(rewriter, metadata, ty)
    });
    rewriter.value(|ctx| FromPtrOp::new(ctx, data, metadata, ty))
}
