//! Data layouts, and the sizes and alignments of types under them.

mod cache;
mod dlti;
mod extent;
mod string;

use pliron::r#type::Type;
use pliron_ptr_syntax::builtin::ComplexType;

pub use dlti::{DlSpecAttr, PtrSpecAttr};
pub use extent::{Extent, HasExtent};
pub use string::{DataLayout, PointerLayout};

use crate::prelude::*;
use crate::ptr_like::{described, is_fat, memory_space, metadata_fields, part_types};
use crate::target::Target;

/// The size and alignment of a type, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Layout {
    /// The distance from one element of an array to the next.
    pub size: u64,
    /// The alignment that the ABI asks for.
    pub alignment: u64,
}

fn too_large() -> Diagnostic {
    error!("the size of a type does not fit 64 bits")
}

impl Layout {
    /// `size` bytes, padded to `alignment`.
    pub fn padded(size: u64, alignment: u64) -> Result<Self> {
        Ok(Self {
            size: size.checked_next_multiple_of(alignment).ok_or_else(too_large)?,
            alignment,
        })
    }

    /// An array of `count` of these.
    pub fn repeated(self, count: u64) -> Result<Self> {
        Ok(Self { size: self.size.checked_mul(count).ok_or_else(too_large)?, ..self })
    }

    /// A struct of `fields`, each at its alignment unless the struct is `packed`.
    pub fn of_struct(
        ctx: &Context,
        target: &Target,
        fields: impl IntoIterator<Item = TypeHandle>,
        packed: bool,
    ) -> Result<Self> {
        Self::of_fields(target, fields.into_iter().map(|field| of(ctx, target, field)), packed)
    }

    fn of_fields(
        target: &Target,
        fields: impl Iterator<Item = Result<Self>>,
        packed: bool,
    ) -> Result<Self> {
        let (mut size, mut alignment) =
            (0, if packed { 1 } else { target.layout().aggregate_alignment() });
        for field in fields {
            let field = field?;
            let field_alignment = if packed { 1 } else { field.alignment };
            size = Self::padded(size, field_alignment)?
                .size
                .checked_add(field.size)
                .ok_or_else(too_large)?;
            alignment = alignment.max(field_alignment);
        }
        Self::padded(size, alignment)
    }
}

/// The [model] of a type that has a layout and is not builtin, pointer-like or an [`Aggregate`].
#[derive(Debug)]
pub struct HasLayout(pub fn(&dyn Type, &Context, &Target) -> Result<Layout>);

impl Model for HasLayout {}

/// The [model] of a type that holds values of other types.
#[derive(Debug)]
pub struct Aggregate(pub fn(&dyn Type) -> Option<Members>);

impl Model for Aggregate {}

/// What an [`Aggregate`] holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Members {
    /// Fields, each at its alignment.
    Struct(Vec<TypeHandle>),
    /// Fields with no padding between them.
    Packed(Vec<TypeHandle>),
    /// So many elements.
    Array(TypeHandle, u64),
}

/// The layout of `ty` on `target`.
pub fn of(ctx: &Context, target: &Target, ty: TypeHandle) -> Result<Layout> {
    match model::of_type::<Aggregate>(ctx, ty) {
        Some(_) => cache::with(ctx, target, |known| memoized(ctx, target, ty, known)),
        None => of_leaf(ctx, target, ty),
    }
}

/// The offset in bytes of each field of `ty`, if it is a struct that has a layout.
pub fn field_offsets(ctx: &Context, target: &Target, ty: TypeHandle) -> Option<Vec<u64>> {
    let Aggregate(members) = model::of_type(ctx, ty)?;
    let (fields, is_packed) = match members(&*ty.deref(ctx))? {
        Members::Struct(fields) => (fields, false),
        Members::Packed(fields) => (fields, true),
        Members::Array(..) => return None,
    };
    let mut end = 0u64;
    let place = |field| {
        let field = of(ctx, target, field).ok()?;
        let start = end.checked_next_multiple_of(if is_packed { 1 } else { field.alignment })?;
        end = start.checked_add(field.size)?;
        Some(start)
    };
    fields.into_iter().map(place).collect()
}

/// The layout of `ty`, unless whoever compiles the module may come to another: there is no data
/// layout yet, or the back end may use its own in place of the module's.
pub fn settled(ctx: &Context, target: &Target, ty: TypeHandle) -> Option<Layout> {
    if target.layout().as_str().is_empty() {
        return None;
    }
    let layout = of(ctx, target, ty).ok()?;
    match target.fixed_layout.as_ref().filter(|&fixed| fixed != target.layout()) {
        Some(fixed) => {
            of(ctx, &target.clone().with_layout(fixed.clone()), ty).ok().filter(|&it| it == layout)
        }
        None => Some(layout),
    }
}

/// Aggregates share their members, so without `known` the time could be exponential.
fn memoized(
    ctx: &Context,
    target: &Target,
    ty: TypeHandle,
    known: &mut FxHashMap<TypeHandle, Layout>,
) -> Result<Layout> {
    if let Some(&layout) = known.get(&ty) {
        return Ok(layout);
    }
    let members = model::of_type(ctx, ty).and_then(|Aggregate(members)| members(&*ty.deref(ctx)));
    let measure = |member| memoized(ctx, target, member, known);
    let layout = match members {
        Some(Members::Struct(all)) => {
            Layout::of_fields(target, all.into_iter().map(measure), false)
        }
        Some(Members::Packed(all)) => Layout::of_fields(target, all.into_iter().map(measure), true),
        Some(Members::Array(element, count)) => {
            memoized(ctx, target, element, known)?.repeated(count)
        }
        None => return of_leaf(ctx, target, ty),
    }?;
    known.insert(ty, layout);
    Ok(layout)
}

fn of_leaf(ctx: &Context, target: &Target, ty: TypeHandle) -> Result<Layout> {
    if let Some(HasLayout(layout)) = model::of_type(ctx, ty) {
        return layout(&*ty.deref(ctx), ctx, target);
    }
    if let Some(complex) = ir::downcast::<ComplexType>(ctx, ty) {
        return Layout::of_struct(ctx, target, [complex.element; 2], false);
    }
    if let Some(fat) = described(ctx, ty) {
        let stored = metadata_fields(ctx, fat).into_iter().filter(|field| field.is_stored());
        return Layout::of_struct(ctx, target, stored.map(|field| field.ty), false);
    }
    if is_fat(ctx, ty) {
        return Layout::of_struct(ctx, target, part_types(ctx, ty)?, false);
    }
    let Some(shape) = Shape::of(ctx, ty) else {
        let (bits, alignment) = scalar(ctx, target, ty)?;
        return Layout::padded(bits.div_ceil(8), alignment);
    };
    let fixed = shape.count().filter(|_| shape.is_vector && shape.scalable == 0);
    let count = fixed.ok_or_else(|| error!("{} has no fixed size", show(ctx, ty)))?;
    // A vector of several dimensions is arrays of its last.
    let lanes = shape.sizes.last().map_or(1, |lanes| lanes.cast_unsigned());
    let bits = lanes * scalar(ctx, target, shape.element)?.0;
    Layout::padded(bits.div_ceil(8), target.layout().vector_alignment(bits))?
        .repeated(count / lanes.max(1))
}

/// The width in bits and the alignment.
fn scalar(ctx: &Context, target: &Target, ty: TypeHandle) -> Result<(u64, u64)> {
    let layout = target.layout();
    if let Some(width) = integer_width(ctx, ty).or(is_index(ctx, ty).then(|| target.index_width()))
    {
        Ok((width.into(), layout.integer_alignment(width)))
    } else if let Some(kind) = FloatKind::of(ctx, ty) {
        Ok((kind.width().into(), layout.float_alignment(kind.width())))
    } else if let Some(space) = memory_space(ctx, ty) {
        let pointer = layout.pointer(space.number(ctx, target)?);
        Ok((pointer.width.into(), pointer.alignment))
    } else {
        Err(error!("{} has no size", show(ctx, ty)))
    }
}
