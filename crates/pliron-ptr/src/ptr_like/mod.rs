//! Types that point into a memory space.

pub(crate) mod types;

use core::cell::Ref;
use core::fmt;

use pliron::derive::type_interface;
use pliron::r#type::{Type, type_cast};

use self::types::{MetadataType, PtrType};
use crate::prelude::*;
use crate::space::{AddressSpace, MemorySpace};

/// A type that is a pointer to data and, perhaps, some metadata.
///
/// That is all that casts to and from raw pointers, metadata ops, argument facts and the back ends
/// need: a value is passed as its data pointer and its fields, and stored as a struct of them.
#[type_interface]
pub trait PtrLike {
    /// The space that the data is in.
    fn memory_space(&self, ctx: &Context) -> Box<dyn MemorySpace>;

    /// The type of the data, if the type says.
    fn element_type(&self, ctx: &Context) -> Option<TypeHandle>;

    /// This type in `space`, and with `element` if one is given.
    ///
    /// Fails if the type cannot be in that space or have that element.
    fn clone_with(
        &self,
        ctx: &Context,
        space: Box<dyn MemorySpace>,
        element: Option<TypeHandle>,
    ) -> Result<TypeHandle>;

    /// Whether there is more to a value than its data pointer.
    fn has_metadata(&self, ctx: &Context) -> bool {
        !self.metadata(ctx).is_empty()
    }

    /// The fields of the metadata, in the order in which they are passed and stored.
    fn metadata(&self, _ctx: &Context) -> Vec<Field> {
        Vec::new()
    }

    /// How many fields are passed and stored before the data pointer.
    fn data_position(&self) -> usize {
        0
    }

    /// Whether the data pointer is in memory that a field points at, as an unranked memref's is. A
    /// value is then passed and stored as its fields alone, and the type needs the model
    /// [`Indirect`](crate::fat::Indirect).
    fn is_indirect(&self) -> bool {
        false
    }

    #[doc(hidden)]
    fn verify(_ty: &dyn Type, _ctx: &Context) -> pliron::result::Result<()>
    where
        Self: Sized,
    {
        Ok(())
    }
}

/// Where the value of a [`Field`] comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FieldValue {
    /// The type fixes it.
    Known(i64),
    /// Each value has its own.
    Dynamic,
    /// Each value has its own, which is the data pointer in one made from a bare pointer.
    DataByDefault,
    /// Each value has its own, which is the product of the fields at these two positions.
    Product(usize, usize),
}

/// One field of a pointer-like type's metadata.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Field {
    /// Its name.
    pub name: &'static str,
    /// Its place among the fields of this name, which follow each other and are stored as an array.
    pub index: Option<u32>,
    /// Its type: an integer, `index` or `!ptr.ptr`.
    pub ty: TypeHandle,
    /// Where its value comes from.
    pub value: FieldValue,
}

impl Field {
    /// A field that stands alone.
    pub fn new(name: &'static str, ty: TypeHandle, value: FieldValue) -> Self {
        Self { name, index: None, ty, value }
    }

    /// This field as element `index` of an array of fields.
    #[must_use]
    pub fn at(self, index: u32) -> Self {
        Self { index: Some(index), ..self }
    }

    /// Whether a value must hold it, as the type does not.
    pub fn is_stored(&self) -> bool {
        !matches!(self.value, FieldValue::Known(_))
    }

    /// Whether neither the type nor the other fields give it.
    pub fn is_free(&self) -> bool {
        matches!(self.value, FieldValue::Dynamic | FieldValue::DataByDefault)
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)?;
        self.index.map_or(Ok(()), |index| write!(f, "[{index}]"))
    }
}

/// The [model](pliron_ptr_syntax::model) of another crate's bare pointer type, for which nobody
/// else could implement [`PtrLike`]. The type holds LLVM's number for its space.
#[derive(Debug)]
pub struct ForeignPointer {
    /// The number of its space.
    pub space: fn(&dyn Type) -> u32,
}

impl model::Model for ForeignPointer {}

/// The [model](pliron_ptr_syntax::model) of another crate's bare pointer type whose space has
/// another number on each target. It takes the place of [`ForeignPointer`].
#[derive(Debug)]
pub struct PortablePointer {
    /// Its space, which each target [resolves](MemorySpace::resolve).
    pub space: fn(&Context, &dyn Type) -> Box<dyn MemorySpace>,
}

impl model::Model for PortablePointer {}

/// The space of a [`ForeignPointer`] or a [`PortablePointer`].
fn foreign_space(ctx: &Context, ty: TypeHandle) -> Option<Box<dyn MemorySpace>> {
    if let Some(ForeignPointer { space }) = model::of_type(ctx, ty) {
        return Some(Box::new(AddressSpace(space(&*ty.deref(ctx)))));
    }
    model::of_type(ctx, ty).map(|PortablePointer { space }| space(ctx, &*ty.deref(ctx)))
}

/// `ty` as a [`PtrLike`].
pub fn ptr_like(ctx: &Context, ty: TypeHandle) -> Option<Ref<'_, dyn PtrLike>> {
    Ref::filter_map(ty.deref(ctx), type_cast::<dyn PtrLike>).ok()
}

/// The metadata of `ty`, which is none unless it is pointer-like.
pub fn metadata_fields(ctx: &Context, ty: TypeHandle) -> Vec<Field> {
    ptr_like(ctx, ty).map(|ty| ty.metadata(ctx)).unwrap_or_default()
}

/// The space that a pointer of any kind, or a vector or tensor of them, points into.
pub fn memory_space(ctx: &Context, ty: TypeHandle) -> Option<Box<dyn MemorySpace>> {
    let scalar =
        |ty| ptr_like(ctx, ty).map(|ty| ty.memory_space(ctx)).or_else(|| foreign_space(ctx, ty));
    scalar(ty)
        .or_else(|| Some(element_type(ctx, ty)).filter(|&element| element != ty).and_then(scalar))
}

/// The type whose metadata `ty` is, if it is a [`MetadataType`].
pub(crate) fn described(ctx: &Context, ty: TypeHandle) -> Option<TypeHandle> {
    ir::downcast::<MetadataType>(ctx, ty).map(|metadata| metadata.of())
}

pub(crate) fn is_bare_pointer(ctx: &Context, ty: TypeHandle) -> bool {
    ir::is::<PtrType>(ctx, ty) || is_foreign_pointer(ctx, ty)
}

pub(crate) fn is_foreign_pointer(ctx: &Context, ty: TypeHandle) -> bool {
    model::of_type::<ForeignPointer>(ctx, ty).is_some()
        || model::of_type::<PortablePointer>(ctx, ty).is_some()
}

/// Whether `ty` is pointer-like and has metadata.
pub fn is_fat(ctx: &Context, ty: TypeHandle) -> bool {
    ptr_like(ctx, ty).is_some_and(|ty| ty.has_metadata(ctx))
}

/// Whether `ty` is pointer-like and [indirect](PtrLike::is_indirect).
pub fn is_indirect(ctx: &Context, ty: TypeHandle) -> bool {
    ptr_like(ctx, ty).is_some_and(|ty| ty.is_indirect())
}

/// The fields of a fat type with `None` where the data pointer goes, as they are passed and stored.
pub fn parts_of(ctx: &Context, ty: TypeHandle) -> Result<Vec<Option<Field>>> {
    let mut parts: Vec<_> = metadata_fields(ctx, ty).into_iter().map(Some).collect();
    ensure!(
        !parts.is_empty(),
        "{} cannot be lowered, since the fields of its metadata are not known",
        show(ctx, ty)
    );
    if let Some(direct) = ptr_like(ctx, ty).filter(|ty| !ty.is_indirect()) {
        parts.insert(direct.data_position().min(parts.len()), None);
    }
    Ok(parts)
}

/// The type of the data pointer of a pointer-like type; any other type itself.
pub fn data_type(ctx: &Context, ty: TypeHandle) -> TypeHandle {
    let space = ptr_like(ctx, ty).map(|ty| ty.memory_space(ctx));
    space.map_or(ty, |space| PtrType::get(ctx, space))
}

/// The types of the parameters that a `ty` is passed as.
pub fn part_types(ctx: &Context, ty: TypeHandle) -> Result<Vec<TypeHandle>> {
    if !is_fat(ctx, ty) {
        return Ok(vec![ty]);
    }
    Ok(parts_of(ctx, ty)?
        .iter()
        .map(|part| part.map_or_else(|| data_type(ctx, ty), |field| field.ty))
        .collect())
}
