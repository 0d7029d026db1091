//! Constants of vectors and tensors.

use alloc::sync::Arc;
use core::num::NonZero;

use pliron::builtin::attr_interfaces::TypedAttrInterface;
use pliron::builtin::attributes::IntegerAttr;
use pliron::derive::{attr_interface_impl, pliron_attr};
use pliron::r#type::TypedHandle;
use pliron::utils::apint::APInt;

use super::{FloatAttr, FloatKind, IndexAttr, Shape, element_type, integer_width, is_index};
use crate::prelude::*;

/// `dense<[1, 2]> : vector<2xi32>`: integers, indices or floats, in row-major order.
#[pliron_attr(name = "ptr_builtin.dense", verifier = "succ")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DenseAttr {
    ty: TypeHandle,
    /// The number of bytes that an element takes.
    stride: usize,
    /// Little-endian elements; only one if all are equal.
    bytes: Arc<[u8]>,
}
crate::quoted_syntax!(attr DenseAttr);

#[attr_interface_impl]
impl TypedAttrInterface for DenseAttr {
    fn get_type(&self, _: &Context) -> TypeHandle {
        self.ty
    }
}

impl DenseAttr {
    /// The constant of `ty` with these elements, or with one element everywhere.
    pub fn new(
        ctx: &Context,
        ty: TypeHandle,
        elements: impl IntoIterator<Item = AttrObj>,
    ) -> Result<Self> {
        let (stride, element) = (Self::stride(ctx, ty)?, element_type(ctx, ty));
        let mut bytes = Vec::new();
        for value in elements {
            ensure!(
                super::constant_type(ctx, &*value) == Some(element),
                "an element is not of type {}",
                show(ctx, element)
            );
            encode(&*value, stride, &mut bytes);
        }
        Self::from_bytes(ctx, ty, bytes)
    }

    pub(crate) fn stride(ctx: &Context, ty: TypeHandle) -> Result<usize> {
        let element = element_type(ctx, ty);
        let width = (integer_width(ctx, element)
            .or(FloatKind::of(ctx, element).map(FloatKind::width)))
        .or(is_index(ctx, element).then_some(64));
        let width = width.ok_or_else(|| {
            error!("dense elements must be integers or floats, not {}", show(ctx, element))
        })?;
        Ok(width.div_ceil(8) as usize)
    }

    pub(crate) fn from_bytes(ctx: &Context, ty: TypeHandle, mut bytes: Vec<u8>) -> Result<Self> {
        let stride = Self::stride(ctx, ty)?;
        let shape = Shape::of(ctx, ty);
        let count = shape.as_ref().and_then(Shape::count);
        let count = count.ok_or_else(|| {
            error!("dense elements need a vector or tensor of static shape, not {}", show(ctx, ty))
        })?;
        let whole = bytes.len().is_multiple_of(stride) && (bytes.len() / stride) as u64 == count;
        ensure!(
            whole || bytes.len() == stride,
            "{} has {count} elements, not {}",
            show(ctx, ty),
            bytes.len() / stride
        );
        if bytes.chunks(stride).all(|element| element == &bytes[..stride]) {
            bytes.truncate(if count == 0 { 0 } else { stride });
        }
        ensure!(
            bytes.len() == stride || shape.is_some_and(|shape| shape.scalable == 0),
            "all elements of a scalable vector constant must be equal"
        );
        Ok(Self { ty, stride, bytes: bytes.into() })
    }

    /// Its type.
    pub fn ty(&self) -> TypeHandle {
        self.ty
    }

    /// Whether all elements are equal.
    pub fn is_splat(&self) -> bool {
        self.bytes.len() == self.stride
    }

    /// The little-endian bytes of each element, or of one if it is a [splat](Self::is_splat).
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Whether every bit is zero.
    pub fn is_zero(&self) -> bool {
        self.bytes.iter().all(|&byte| byte == 0)
    }

    /// The element at a row-major position, which must exist.
    pub fn element(&self, ctx: &Context, position: usize) -> AttrObj {
        let start = if self.is_splat() { 0 } else { position * self.stride };
        let bytes = &self.bytes[start..start + self.stride];
        let low_bits =
            || bytes.iter().rev().fold(0u128, |bits, &byte| bits << 8 | u128::from(byte));
        let element = element_type(ctx, self.ty);
        if let Some(width) =
            integer_width(ctx, element).and_then(|width| NonZero::new(width as usize))
        {
            let ty = TypedHandle::from_handle(element, ctx).expect("it has an integer's width");
            return Box::new(IntegerAttr::new(ty, APInt::from_u8_slice(bytes, width)));
        }
        match FloatKind::of(ctx, element) {
            Some(kind) => Box::new(FloatAttr { kind, bits: low_bits() }),
            None => Box::new(IndexAttr(low_bits() as i64)),
        }
    }
}

fn encode(value: &dyn Attribute, stride: usize, bytes: &mut Vec<u8>) {
    if let Some(integer) = value.downcast_ref::<IntegerAttr>() {
        let start = bytes.len();
        bytes.resize(start + stride, 0);
        integer.value().to_u8_slice(&mut bytes[start..]);
    } else if let Some(float) = FloatAttr::of(value) {
        bytes.extend(&float.bits.to_le_bytes()[..stride]);
    } else if let Some(IndexAttr(index)) = value.downcast_ref() {
        bytes.extend(index.to_le_bytes());
    }
}
