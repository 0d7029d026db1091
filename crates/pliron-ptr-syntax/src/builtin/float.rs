//! Floating-point types and constants.

use pliron::builtin::attr_interfaces::TypedAttrInterface;
use pliron::builtin::attributes::{FPBFloatAttr, FPDoubleAttr, FPHalfAttr, FPSingleAttr};
use pliron::builtin::type_interfaces::FloatTypeInterface;
use pliron::builtin::types::{BF16Type, FP16Type, FP32Type, FP64Type};
use pliron::derive::{attr_interface_impl, format, pliron_attr, pliron_type, type_interface_impl};
use pliron::utils::apfloat::{self, Double, Float, FloatConvert, GetSemantics, Semantics};

use crate::prelude::*;

/// A floating-point format.
#[format]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FloatKind {
    /// `f8E5M2`
    F8E5M2,
    /// `f8E4M3FN`
    F8E4M3FN,
    /// `f16`
    F16,
    /// `bf16`
    BF16,
    /// `f32`
    F32,
    /// `f64`
    F64,
    /// `f80`, of the x87
    F80,
    /// `f128`
    F128,
}

/// Evaluates `$body` with `$format` naming the apfloat type of `$kind`.
macro_rules! with_format {
    ($kind:expr, $format:ident => $body:expr) => {
        with_format!($kind, $format, $body; F8E5M2 Float8E5M2, F8E4M3FN Float8E4M3FN, F16 Half, BF16 BFloat,
            F32 Single, F64 Double, F80 X87DoubleExtended, F128 Quad)
    };
    ($kind:expr, $format:ident, $body:expr; $($case:ident $name:ident),+) => {
        match $kind { $(FloatKind::$case => { type $format = apfloat::$name; $body })+ }
    };
}

const NAMES: [(FloatKind, &str); 8] = [
    (FloatKind::F8E5M2, "f8E5M2"),
    (FloatKind::F8E4M3FN, "f8E4M3FN"),
    (FloatKind::F16, "f16"),
    (FloatKind::BF16, "bf16"),
    (FloatKind::F32, "f32"),
    (FloatKind::F64, "f64"),
    (FloatKind::F80, "f80"),
    (FloatKind::F128, "f128"),
];

impl FloatKind {
    /// The format of a type.
    pub fn of(ctx: &Context, ty: TypeHandle) -> Option<Self> {
        let ty = ty.deref(ctx);
        if ty.is::<FP32Type>() {
            Some(Self::F32)
        } else if ty.is::<FP64Type>() {
            Some(Self::F64)
        } else if ty.is::<FP16Type>() {
            Some(Self::F16)
        } else if ty.is::<BF16Type>() {
            Some(Self::BF16)
        } else {
            ty.downcast_ref::<RareFloatType>().map(|rare| rare.kind)
        }
    }

    /// The format with this MLIR name.
    pub fn named(name: &str) -> Option<Self> {
        NAMES.iter().find(|row| row.1 == name).map(|row| row.0)
    }

    /// Its MLIR name.
    pub fn name(self) -> &'static str {
        NAMES[self as usize].1
    }

    /// Its width in bits.
    pub fn width(self) -> u32 {
        with_format!(self, F => F::BITS as u32)
    }

    /// Its type.
    pub fn ty(self, ctx: &Context) -> TypeHandle {
        match self {
            Self::F16 => FP16Type::get(ctx).into(),
            Self::BF16 => BF16Type::get(ctx).into(),
            Self::F32 => FP32Type::get(ctx).into(),
            Self::F64 => FP64Type::get(ctx).into(),
            rare => RareFloatType::get(ctx, rare).into(),
        }
    }
}

/// Whether `ty` is a floating-point type.
pub fn is_float(ctx: &Context, ty: TypeHandle) -> bool {
    FloatKind::of(ctx, ty).is_some()
}

/// The formats for which pliron has no type.
#[pliron_type(name = "ptr_builtin.float", format = "$kind", generate_get = true, verifier = "succ")]
#[derive(Debug, PartialEq, Eq, Hash)]
struct RareFloatType {
    kind: FloatKind,
}

#[type_interface_impl]
impl FloatTypeInterface for RareFloatType {
    fn get_semantics(&self) -> Semantics {
        with_format!(self.kind, F => F::get_semantics())
    }
}

/// A floating-point constant, exact to the bit: pliron's own lose a NaN's payload in their text.
#[pliron_attr(name = "ptr_builtin.float", verifier = "succ")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FloatAttr {
    /// The format.
    pub kind: FloatKind,
    /// The encoding, in the low bits.
    pub bits: u128,
}
crate::quoted_syntax!(attr FloatAttr);

#[attr_interface_impl]
impl TypedAttrInterface for FloatAttr {
    fn get_type(&self, ctx: &Context) -> TypeHandle {
        self.kind.ty(ctx)
    }
}

impl FloatAttr {
    /// The number nearest to `value`.
    pub fn new(kind: FloatKind, value: f64) -> Self {
        let value = apfloat::f64_to_double(value);
        let bits =
            with_format!(kind, F => FloatConvert::<F>::convert(value, &mut false).value.to_bits());
        Self { kind, bits }
    }

    /// This attribute, or one of pliron's float attributes.
    pub fn of(attr: &dyn Attribute) -> Option<Self> {
        let make = |kind, bits| Self { kind, bits };
        (attr.downcast_ref().copied())
            .or_else(|| {
                attr.downcast_ref().map(|FPSingleAttr(value)| make(FloatKind::F32, value.to_bits()))
            })
            .or_else(|| {
                attr.downcast_ref().map(|FPDoubleAttr(value)| make(FloatKind::F64, value.to_bits()))
            })
            .or_else(|| {
                attr.downcast_ref().map(|FPHalfAttr(value)| make(FloatKind::F16, value.to_bits()))
            })
            .or_else(|| {
                attr.downcast_ref()
                    .map(|FPBFloatAttr(value)| make(FloatKind::BF16, value.to_bits()))
            })
    }

    /// The nearest `f64`.
    pub fn to_f64(self) -> f64 {
        let double = with_format!(self.kind, F => FloatConvert::<Double>::convert(F::from_bits(self.bits), &mut false).value);
        apfloat::double_to_f64(double)
    }

    /// pliron's attribute for this number where that keeps every bit in its text, or else this one.
    pub fn to_pliron(self) -> AttrObj {
        match self.kind {
            _ if self.to_f64().is_nan() && self != Self::new(self.kind, f64::NAN) => Box::new(self),
            FloatKind::F16 => Box::new(FPHalfAttr(Float::from_bits(self.bits))),
            FloatKind::BF16 => Box::new(FPBFloatAttr(Float::from_bits(self.bits))),
            FloatKind::F32 => Box::new(FPSingleAttr(Float::from_bits(self.bits))),
            FloatKind::F64 => Box::new(FPDoubleAttr(Float::from_bits(self.bits))),
            _ => Box::new(self),
        }
    }
}
