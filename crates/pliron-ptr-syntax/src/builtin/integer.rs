//! Integers and `index`.

use core::num::NonZero;

use pliron::builtin::attr_interfaces::{MaterializableAttr, TypedAttrInterface};
use pliron::builtin::attributes::{BoolAttr, IntegerAttr};
use pliron::builtin::ops::ConstantOp;
use pliron::builtin::types::{IntegerType, Signedness};
use pliron::derive::{attr_interface_impl, pliron_attr, pliron_type};
use pliron::r#type::TypedHandle;
use pliron::utils::apint::APInt;

use crate::ir::{downcast, is};
use crate::prelude::*;

/// `index`: an integer as wide as the target's sizes.
#[pliron_type(name = "ptr_builtin.index", format, generate_get = true, verifier = "succ")]
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct IndexType;

/// A constant of type `index`.
#[pliron_attr(name = "ptr_builtin.index", format = "$0", verifier = "succ")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct IndexAttr(pub i64);

#[attr_interface_impl]
impl TypedAttrInterface for IndexAttr {
    fn get_type(&self, ctx: &Context) -> TypeHandle {
        index_type(ctx)
    }
}

#[attr_interface_impl]
impl MaterializableAttr for IndexAttr {
    fn materialize(&self, ctx: &mut Context) -> Ptr<Operation> {
        ConstantOp::new(ctx, Box::new(*self)).get_operation()
    }
}

/// The type `index`.
pub fn index_type(ctx: &Context) -> TypeHandle {
    IndexType::get(ctx).into()
}

/// The signless integer type of `width` bits.
pub fn integer_type(ctx: &Context, width: u32) -> TypeHandle {
    IntegerType::get(ctx, width, Signedness::Signless).into()
}

/// The type `i1`.
pub fn bool_type(ctx: &Context) -> TypeHandle {
    integer_type(ctx, 1)
}

/// The width of an integer type of any signedness.
pub fn integer_width(ctx: &Context, ty: TypeHandle) -> Option<u32> {
    downcast::<IntegerType>(ctx, ty).map(|ty| ty.width())
}

/// Whether `ty` is a signless integer.
pub fn is_signless(ctx: &Context, ty: TypeHandle) -> bool {
    downcast::<IntegerType>(ctx, ty).is_some_and(|ty| ty.is_signless())
}

/// Whether `ty` is `i1`.
pub fn is_bool(ctx: &Context, ty: TypeHandle) -> bool {
    downcast::<IntegerType>(ctx, ty).is_some_and(|ty| ty.is_signless() && ty.width() == 1)
}

/// Whether `ty` is `index`.
pub fn is_index(ctx: &Context, ty: TypeHandle) -> bool {
    is::<IndexType>(ctx, ty)
}

/// `value`, wrapped to `ty`. Any type but an integer is taken for `index`.
pub fn integer_attr(ctx: &Context, ty: TypeHandle, value: i128) -> AttrObj {
    match integer_width(ctx, ty).and_then(|width| NonZero::new(width as usize)) {
        Some(width) => {
            let ty = TypedHandle::from_handle(ty, ctx).expect("it has an integer's width");
            Box::new(IntegerAttr::new(ty, APInt::from_i128(value, width)))
        }
        None => Box::new(IndexAttr(value as i64)),
    }
}

/// The value of an integer, index or boolean attribute, if it fits. `true` is 1.
pub fn integer_value(ctx: &Context, attr: &dyn Attribute) -> Option<i128> {
    if let Some(integer) = attr.downcast_ref::<IntegerAttr>() {
        let (value, signed) = (integer.value(), integer.get_type().deref(ctx).prints_as_signed());
        return match (128usize.checked_sub(value.bw()), signed) {
            (Some(spare), true) => Some((value.to_u128() << spare).cast_signed() >> spare),
            (Some(_), false) => value.to_u128().try_into().ok(),
            (None, _) => {
                let low = value.to_i128();
                let width = NonZero::new(value.bw())?;
                Some(low)
                    .filter(|&low| (signed || low >= 0) && APInt::from_i128(low, width) == value)
            }
        };
    }
    let index = attr.downcast_ref::<IndexAttr>().map(|index| index.0.into());
    index.or_else(|| attr.downcast_ref::<BoolAttr>().map(|flag| bool::from(flag.clone()).into()))
}

/// [`unsigned_value`] for a count of 64 bits, which MLIR prints as a negative `i64` from 2^63 up.
pub fn u64_value(ctx: &Context, attr: &dyn Attribute) -> Option<u64> {
    match attr.downcast_ref::<IntegerAttr>().map(IntegerAttr::value) {
        Some(bits) if bits.bw() == 64 => Some(bits.to_u64()),
        _ => unsigned_value(ctx, attr),
    }
}

/// [`integer_value`], if it is not negative and fits `T`.
pub fn unsigned_value<T: TryFrom<u128>>(ctx: &Context, attr: &dyn Attribute) -> Option<T> {
    u128::try_from(integer_value(ctx, attr)?).ok()?.try_into().ok()
}
