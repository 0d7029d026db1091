//! Moves a type to another memory space.

use pliron_ptr_syntax::builtin::with_element;

use crate::prelude::*;
use crate::ptr_like::types::MetadataType;
use crate::ptr_like::{described, is_fat, is_indirect, memory_space, metadata_fields, ptr_like};
use crate::space::{AddressSpace, MemorySpace};
use crate::target::Target;

type InSpace = fn(&Context, &Target, TypeHandle, AddressSpace) -> Option<TypeHandle>;

/// The model of a pointer type that has a space cast of its own.
///
/// A [`PtrLike`](crate::PtrLike) type needs none: its value is taken apart, cast and put together.
/// A [`ForeignPointer`](crate::ForeignPointer) without one keeps its space.
#[derive(Debug)]
pub struct Castable {
    /// For a foreign pointer: the given type in a space of the target, if it can name that space.
    pub in_space: Option<InSpace>,
    /// Builds the cast of a value to a type, outside any block.
    pub cast: fn(&mut Context, Value, TypeHandle) -> Ptr<Operation>,
}

impl model::Model for Castable {}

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
    let has_fields = |ty| !metadata_fields(ctx, ty).is_empty() && !is_indirect(ctx, ty);
    if let Some(of) = described(ctx, ty) {
        let moved = in_space(ctx, target, of, space).filter(|_| has_fields(of))?;
        return Some(MetadataType::get(ctx, moved));
    }
    let element = element_type(ctx, ty);
    let own_cast = model::of_type::<Castable>(ctx, element);
    let moved = match own_cast.and_then(|model| model.in_space) {
        Some(in_space) => in_space(ctx, target, element, space.resolve(target).ok()?)?,
        None if is_fat(ctx, element)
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
