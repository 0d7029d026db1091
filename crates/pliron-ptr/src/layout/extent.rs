//! How much memory a pointer-like value stands for.

use crate::prelude::*;

/// The [model] of a pointer-like type whose values know their extent. `--check-bounds` holds every
/// access through such a value against it.
#[derive(Debug)]
pub struct HasExtent(pub fn(&Context, TypeHandle) -> Option<Extent>);

impl Model for HasExtent {}

/// The memory that a value may reach from its data pointer. A field is named by its position in the
/// type's [metadata](crate::PtrLike::metadata), and an element is of its
/// [element type](crate::PtrLike::element_type).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Extent {
    /// As many elements as this field says.
    Elements(usize),
    /// As many bytes as this field says.
    Bytes(usize),
    /// Up to the pointer in this field.
    End(usize),
    /// This many elements in every value.
    Fixed(u32),
    /// From the lowest element of a strided view to its highest.
    Strided {
        /// The field that counts the elements before the first.
        offset: usize,
        /// The fields of the size and the stride of each dimension, from the outermost in.
        dimensions: Vec<[usize; 2]>,
    },
}

impl Extent {
    /// The extent that the values of `ty` state.
    pub fn of(ctx: &Context, ty: TypeHandle) -> Option<Self> {
        model::of_type(ctx, ty).and_then(|HasExtent(extent)| extent(ctx, ty))
    }

    /// The positions of the fields that it names.
    pub fn fields(&self) -> Vec<usize> {
        match *self {
            Self::Elements(field) | Self::Bytes(field) | Self::End(field) => vec![field],
            Self::Fixed(_) => Vec::new(),
            Self::Strided { offset, ref dimensions } => {
                [&[offset], dimensions.as_flattened()].concat()
            }
        }
    }
}
