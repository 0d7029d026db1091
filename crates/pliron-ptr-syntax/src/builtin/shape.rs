//! Vectors and tensors.

use pliron::builtin::types::{FunctionType, UnitType};
use pliron::common_traits::Verify;
use pliron::derive::pliron_type;
use pliron::r#type::Type;

use crate::ir::is;
use crate::prelude::*;

/// A size, stride or offset that is known only at run time, in MLIR's encoding.
pub const DYNAMIC: i64 = i64::MIN;

/// The dimensions and element type of a vector or ranked tensor.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    /// Whether it is a vector's.
    pub is_vector: bool,
    /// The sizes, some of them [`DYNAMIC`] in a tensor.
    pub sizes: SmallVec<[i64; 2]>,
    /// Bit `i` is set if size `i` is scaled by the hardware's vector length.
    pub scalable: u64,
    /// The type of each element.
    pub element: TypeHandle,
}

impl Shape {
    /// The shape of `ty`, if it has one.
    pub fn of(ctx: &Context, ty: TypeHandle) -> Option<Self> {
        (model::of_type::<Shaped>(ctx, ty)?.shape)(&*ty.deref(ctx))
    }

    /// The number of elements before scaling, unless a size is dynamic or the product overflows.
    pub fn count(&self) -> Option<u64> {
        self.sizes.iter().try_fold(1u64, |count, &size| count.checked_mul(size.try_into().ok()?))
    }

    /// The builtin vector or tensor of this shape.
    pub fn into_type(self, ctx: &Context) -> TypeHandle {
        if self.is_vector {
            Type::instantiate(VectorType(self), ctx).into()
        } else {
            TensorType::get(ctx, Some(self.sizes.to_vec()), self.element, None)
        }
    }
}

/// The [model](crate::model) of a type that has a [`Shape`].
#[derive(Debug)]
pub struct Shaped {
    /// Its shape.
    pub shape: fn(&dyn Type) -> Option<Shape>,
    /// The type of the same kind with another shape.
    pub with_shape: fn(Shape, &Context) -> TypeHandle,
}

impl Model for Shaped {}

/// The element type of a vector or tensor; any other type itself.
pub fn element_type(ctx: &Context, ty: TypeHandle) -> TypeHandle {
    Shape::of(ctx, ty).map_or(ty, |shape| shape.element)
}

/// `ty` with `element` for its elements; `element` itself if `ty` has no shape.
pub fn with_element(ctx: &Context, ty: TypeHandle, element: TypeHandle) -> TypeHandle {
    match (Shape::of(ctx, ty), model::of_type::<Shaped>(ctx, ty)) {
        (Some(shape), Some(model)) => (model.with_shape)(Shape { element, ..shape }, ctx),
        _ => element,
    }
}

/// Whether two types are both without a shape, or differ in their element type at most.
pub fn same_shape(ctx: &Context, a: TypeHandle, b: TypeHandle) -> bool {
    match (Shape::of(ctx, a), Shape::of(ctx, b)) {
        (Some(a), Some(b)) => Shape { element: b.element, ..a } == b,
        (a, b) => a.is_none() && b.is_none(),
    }
}

/// `vector<4x[8]xf32>`
#[pliron_type(name = "ptr_builtin.vector")]
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct VectorType(Shape);

impl VectorType {
    /// The vector of `length` elements.
    pub fn get(ctx: &Context, length: u32, element: TypeHandle) -> TypeHandle {
        Shape { is_vector: true, sizes: [length.into()][..].into(), scalable: 0, element }
            .into_type(ctx)
    }
}

impl Verify for VectorType {
    fn verify(&self, ctx: &Context) -> pliron::result::Result<()> {
        let Shape { sizes, element, .. } = &self.0;
        ensure!(sizes.iter().all(|&size| size > 0), "a vector's sizes must be positive constants");
        if self.0.count().is_none_or(|count| count > limits::VECTOR_LENGTH) {
            return Err(
                limits::exceeded("a vector has more elements", limits::VECTOR_LENGTH).into()
            );
        }
        let scalar = Shape::of(ctx, *element).is_none()
            && !is::<FunctionType>(ctx, *element)
            && !is::<UnitType>(ctx, *element);
        ensure!(scalar, "a vector's elements must be scalars");
        Ok(())
    }
}

/// `tensor<?x4xf32>` or `tensor<*xf32>`
#[pliron_type(name = "ptr_builtin.tensor", verifier = "succ")]
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct TensorType {
    pub(crate) sizes: Option<Vec<i64>>,
    pub(crate) element: TypeHandle,
    pub(crate) encoding: Option<AttrObj>,
}

impl TensorType {
    /// The tensor with these sizes, or of unknown rank.
    pub fn get(
        ctx: &Context,
        sizes: Option<Vec<i64>>,
        element: TypeHandle,
        encoding: Option<AttrObj>,
    ) -> TypeHandle {
        Type::instantiate(Self { sizes, element, encoding }, ctx).into()
    }
}

crate::quoted_syntax!(type VectorType, TensorType);

attach! {
    VectorType => Shaped { shape: |ty| Some(ty.downcast_ref::<VectorType>()?.0.clone()), with_shape: Shape::into_type },
    TensorType => Shaped {
        shape: |ty| {
            let TensorType { sizes, element, .. } = ty.downcast_ref()?;
            Some(Shape { is_vector: false, sizes: sizes.as_deref()?.into(), scalable: 0, element: *element })
        },
        with_shape: Shape::into_type,
    },
}
