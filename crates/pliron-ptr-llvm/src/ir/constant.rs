//! Constants.
//!
//! A [`Constant`] carries its type, as in LLVM. MLIR spells one as an attribute that gets its type
//! from its place, such as `dense<0>` or `#llvm.zero`. An op keeps that spelling until it is lowered,
//! so that it prints as it was read; [`typed`] imports it, and [`untyped`] is the reverse.

use pliron::attribute::{attr_cast, boxed_attr_cast};
use pliron::builtin::attr_interfaces::TypedAttrInterface;
use pliron::builtin::attributes::IntegerAttr;
use pliron::dyn_clone::clone_box;
use pliron::r#type::TypedHandle;
use pliron_llvm::attributes::{
    AggregateAttr, BytesAttr, PoisonAttr, SplatAttr, SymbolAddrAttr, UndefAttr, ZeroAttr,
};
use pliron_llvm::ops::{ConstantOp, PoisonOp, UndefOp, ZeroOp};
use pliron_ptr_syntax::builtin::*;
use pliron_ptr_syntax::spec::Codec;
use pliron_ptr_syntax::verbatim_attrs;

use super::expression::ExpressionAttr;
use super::packed::{MAX_UNPACKED, PackedAttr};
use super::types::{POINTER, VALUE, member, member_count};
use crate::prelude::*;

/// An integer, a float, one of pliron-llvm's constant attributes, an [`ExpressionAttr`] or a [`PackedAttr`].
pub(crate) type Constant = Box<dyn TypedAttrInterface>;

pub(crate) const CONSTANT: Prop =
    Prop::field("value", key!("llvm_constant_value"), &Constants).required();

/// A constant that every type has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Filler {
    Zero,
    Undef,
    Poison,
}

verbatim_attrs!("llvm.zero", "llvm.undef", "llvm.poison");

impl Filler {
    /// The one that `value` is, with a type or in MLIR's spelling.
    pub(super) fn of(value: &dyn Attribute) -> Option<Self> {
        let text = value.downcast_ref::<VerbatimAttr>().map(|verbatim| &*verbatim.0);
        let typed = [
            (Self::Zero, value.is::<ZeroAttr>()),
            (Self::Undef, value.is::<UndefAttr>()),
            (Self::Poison, value.is::<PoisonAttr>()),
        ];
        typed.into_iter().find(|&(filler, is)| is || text == Some(filler.text())).map(|row| row.0)
    }

    fn text(self) -> &'static str {
        ["#llvm.zero", "#llvm.undef", "#llvm.poison"][self as usize]
    }

    pub(super) fn typed(self, ty: TypeHandle) -> Constant {
        match self {
            Self::Zero => Box::new(ZeroAttr(ty)),
            Self::Undef => Box::new(UndefAttr(ty)),
            Self::Poison => Box::new(PoisonAttr(ty)),
        }
    }
}

/// Holds a constant in either form, and prints MLIR's.
pub(super) struct Constants;

impl Codec for Constants {
    fn holds(&self, _: &dyn Attribute) -> bool {
        true
    }

    fn export(&self, ctx: &Context, stored: &dyn Attribute) -> AttrObj {
        untyped(ctx, stored)
    }
}

const fn nullary(spec: OpSpec) -> OpSpec {
    spec.results(&[OpResult::one("result", VALUE)]).format("attr-dict : type($result)")
}

specs! {
    ConstantOp as "llvm.mlir.constant" => |spec| nullary(spec)
        .props(&[CONSTANT])
        .format("($value) attr-dict : type($result)")
        .verifier(|ctx, op| CONSTANT.with(ctx, op, |value| check(ctx, value, op.result_type(ctx))).unwrap_or(Ok(())));
    ZeroOp as "llvm.mlir.zero" => |spec| nullary(spec);
    UndefOp as "llvm.mlir.undef" => |spec| nullary(spec);
    PoisonOp as "llvm.mlir.poison" => |spec| nullary(spec);
}

/// The members of an aggregate, the element of a splat, or the operands of an expression.
pub(crate) fn parts(value: &dyn Attribute) -> impl Iterator<Item = &dyn Attribute> {
    let members = value.downcast_ref().map_or(&[][..], AggregateAttr::elements);
    let listed = value.downcast_ref().map_or(&[][..], |VecAttr(members)| members);
    let operands = value.downcast_ref().map_or(listed, |it: &ExpressionAttr| &it.operands);
    (members.iter().map(|member| &**member as &dyn Attribute))
        .chain(operands.iter().map(|operand| &**operand))
        .chain(value.downcast_ref::<SplatAttr>().map(|splat| splat.element() as &dyn Attribute))
}

pub(crate) fn is_undefined(value: &dyn Attribute) -> bool {
    matches!(Filler::of(value), Some(Filler::Undef | Filler::Poison))
}

pub(crate) fn is_zero(value: &dyn Attribute) -> bool {
    Filler::of(value) == Some(Filler::Zero)
        || value.downcast_ref::<IntegerAttr>().is_some_and(|integer| integer.value().is_zero())
        || FloatAttr::of(value).is_some_and(|float| float.bits == 0)
        || value.downcast_ref().is_some_and(DenseAttr::is_zero)
        || (value.is::<AggregateAttr>() || value.is::<SplatAttr>() || value.is::<VecAttr>())
            && parts(value).all(is_zero)
}

/// How many numbers are in nested arrays and vectors, and their type.
pub(crate) fn leaves(ctx: &Context, ty: TypeHandle) -> (Option<u64>, TypeHandle) {
    match ir::downcast::<ArrayType>(ctx, ty) {
        Some(array) => {
            let (count, leaf) = leaves(ctx, array.elem_type());
            (count.and_then(|count| count.checked_mul(array.size())), leaf)
        }
        None => Shape::of(ctx, ty).map_or((Some(1), ty), |shape| (shape.count(), shape.element)),
    }
}

/// Whether a number of type `given` can stand for a `wanted`. As in MLIR, integers change width.
fn number_fits(ctx: &Context, given: TypeHandle, wanted: TypeHandle) -> bool {
    let is_narrow =
        is_index(ctx, given) || integer_width(ctx, given).is_some_and(|width| width <= 64);
    given == wanted || is_narrow && is_signless(ctx, wanted)
}

/// Checks that a constant of either form can be a `ty`.
pub(crate) fn check(ctx: &Context, value: &dyn Attribute, ty: TypeHandle) -> Result<()> {
    let fits = if let Some(packed) = value.downcast_ref::<PackedAttr>() {
        check(ctx, &packed.dense, packed.ty)?;
        packed.ty == ty
    } else if let Some(dense) = value.downcast_ref::<DenseAttr>() {
        let (given, wanted) = (leaves(ctx, dense.ty()), leaves(ctx, ty));
        let is_scalable = Shape::of(ctx, ty).is_some_and(|shape| shape.scalable != 0);
        wanted.1 != ty
            && given.0 == wanted.0
            && number_fits(ctx, given.1, wanted.1)
            && (dense.is_splat() || !is_scalable)
    } else if let Some(own) =
        attr_cast::<dyn TypedAttrInterface>(value).and(constant_type(ctx, value))
    {
        value.verify(ctx)?;
        number_fits(ctx, own, ty)
    } else if let Some(bytes) = string_bytes(value) {
        ty == ArrayType::get(ctx, integer_type(ctx, 8), bytes.len() as u64).into()
    } else if let Some(VecAttr(members)) = value.downcast_ref() {
        let fits = member_count(ctx, ty) == Some(members.len() as u64);
        for (value, ty) in members
            .iter()
            .zip((0..).map_while(|position| member(ctx, ty, position)))
            .filter(|_| fits)
        {
            check(ctx, &**value, ty)?;
        }
        fits
    } else if let Some(SymbolRefAttr(path)) = value.downcast_ref() {
        path.len() == 1 && POINTER.allows(ctx, ty)
    } else {
        Filler::of(value).is_some()
    };
    ensure!(fits, "cannot have {} as a constant of type {}", show_attr(ctx, value), show(ctx, ty));
    Ok(())
}

/// Whether a constant is already as pliron-llvm holds one of type `ty`.
pub(crate) fn is_typed(ctx: &Context, value: &dyn Attribute, ty: TypeHandle) -> bool {
    !value.is::<FloatAttr>() && !value.is::<DenseAttr>() && constant_type(ctx, value) == Some(ty)
}

/// A [checked](check) constant as pliron-llvm holds one of the lowered type `ty`.
pub(crate) fn typed(ctx: &Context, value: &dyn Attribute, ty: TypeHandle) -> Result<Constant> {
    let members = |values: &[AttrObj]| {
        let types = (0..).map_while(|position| member(ctx, ty, position));
        values.iter().zip(types).map(|(value, ty)| typed(ctx, &**value, ty)).collect::<Result<_>>()
    };
    Ok(if let Some(dense) = value.downcast_ref::<DenseAttr>() {
        let is_small = leaves(ctx, ty).0.is_some_and(|count| count <= MAX_UNPACKED);
        match ir::is::<ArrayType>(ctx, ty) {
            true if dense.is_zero() => Box::new(ZeroAttr(ty)),
            true if !is_small => Box::new(PackedAttr { ty, dense: dense.clone() }),
            _ => unpacked(ctx, dense, ty, &mut 0)?,
        }
    } else if let Some(expression) = value.downcast_ref::<ExpressionAttr>() {
        Box::new(ExpressionAttr { ty, ..expression.clone() })
    } else if let Some(VecAttr(values)) = value.downcast_ref() {
        Box::new(AggregateAttr::new(members(values)?, ty))
    } else if let Some(bytes) = string_bytes(value) {
        Box::new(BytesAttr::new(bytes.to_vec()))
    } else if let Some(SymbolRefAttr(path)) = value.downcast_ref() {
        Box::new(SymbolAddrAttr::new(path[0].clone(), TypedHandle::from_handle(ty, ctx)?))
    } else if let Some(filler) = Filler::of(value) {
        filler.typed(ty)
    } else {
        scalar(ctx, value, ty)?
    })
}

pub(crate) fn scalar(ctx: &Context, value: &dyn Attribute, ty: TypeHandle) -> Result<Constant> {
    let value = match value.downcast_ref::<FloatAttr>() {
        Some(float) => float.to_pliron(),
        None if constant_type(ctx, value) == Some(ty) => clone_box(value),
        // An `i1` is widened with zeros, and any other integer with its sign.
        None => match integer_value(ctx, value).filter(|_| is_signless(ctx, ty)) {
            Some(number) => integer_attr(ctx, ty, number),
            None => {
                let spelled = untyped(ctx, value);
                ensure!(!spelled.eq_attr(value), "LLVM has no constant {}", show_attr(ctx, value));
                return typed(ctx, &*spelled, ty);
            }
        },
    };
    Ok(boxed_attr_cast(value).expect("it was seen to have a type"))
}

pub(super) fn unpacked(
    ctx: &Context,
    dense: &DenseAttr,
    ty: TypeHandle,
    next: &mut usize,
) -> Result<Constant> {
    let Some(inner) = member(ctx, ty, 0) else {
        *next += 1;
        return scalar(ctx, &*dense.element(ctx, *next - 1), ty);
    };
    if dense.is_splat() && Shape::of(ctx, ty).is_some() {
        let vector = TypedHandle::from_handle(ty, ctx)?;
        return Ok(Box::new(SplatAttr::new(unpacked(ctx, dense, inner, next)?, vector)));
    }
    let members =
        (0..member_count(ctx, ty).unwrap_or(0)).map(|_| unpacked(ctx, dense, inner, next));
    Ok(Box::new(AggregateAttr::new(members.collect::<Result<_>>()?, ty)))
}

/// A constant of either form as MLIR spells it.
pub(super) fn untyped(ctx: &Context, value: &dyn Attribute) -> AttrObj {
    if let Some(aggregate) = value.downcast_ref::<AggregateAttr>() {
        let list = || {
            VecAttr(aggregate.elements().iter().map(|member| untyped(ctx, &**member)).collect())
                .into()
        };
        packed(ctx, aggregate).map_or_else(list, AttrObj::from)
    } else if let Some(splat) = value.downcast_ref::<SplatAttr>() {
        let (ty, element) = (splat.ty().into(), untyped(ctx, splat.element()));
        let list =
            |_| VecAttr(vec![element.clone(); member_count(ctx, ty).unwrap_or(0) as usize]).into();
        DenseAttr::new(ctx, ty, [element.clone()]).map_or_else(list, AttrObj::from)
    } else if let Some(packed) = value.downcast_ref::<PackedAttr>() {
        packed.dense.clone().into()
    } else if let Some(bytes) = value.downcast_ref::<BytesAttr>() {
        string_attr(bytes.clone())
    } else if let Some(address) = value.downcast_ref::<SymbolAddrAttr>() {
        SymbolRefAttr(vec![address.symbol().clone()]).into()
    } else if let Some(filler) = Filler::of(value) {
        VerbatimAttr(filler.text().to_owned()).into()
    } else {
        clone_box(value)
    }
}

/// Nested arrays and vectors of plain numbers as dense elements.
fn packed(ctx: &Context, aggregate: &AggregateAttr) -> Option<DenseAttr> {
    fn flatten(ctx: &Context, value: &dyn Attribute, numbers: &mut Vec<AttrObj>) -> Option<()> {
        if let Some(splat) = value.downcast_ref::<SplatAttr>() {
            return (0..member_count(ctx, splat.ty().into())?)
                .try_for_each(|_| flatten(ctx, splat.element(), numbers));
        }
        match value
            .downcast_ref::<AggregateAttr>()
            .filter(|inner| !ir::is::<StructType>(ctx, inner.ty()))
        {
            Some(inner) => {
                inner.elements().iter().try_for_each(|member| flatten(ctx, &**member, numbers))
            }
            None => (value.is::<IntegerAttr>() || FloatAttr::of(value).is_some())
                .then(|| numbers.push(clone_box(value))),
        }
    }
    let (mut numbers, mut sizes, mut ty, mut is_vector) =
        (Vec::new(), Vec::new(), aggregate.ty(), false);
    flatten(ctx, aggregate, &mut numbers).filter(|()| !numbers.is_empty())?;
    while let Some((count, inner)) = member_count(ctx, ty).zip(member(ctx, ty, 0)) {
        sizes.push(count as i64);
        (is_vector, ty) = (Shape::of(ctx, ty).is_some(), inner);
    }
    DenseAttr::new(
        ctx,
        Shape { is_vector, sizes: sizes.into(), scalable: 0, element: ty }.into_type(ctx),
        numbers,
    )
    .ok()
}

/// The integer that `value` is, if an `llvm.mlir.constant` defines it.
pub(crate) fn integer_of(ctx: &Context, value: Value) -> Option<i128> {
    CONSTANT.with(ctx, value.defining_op()?, |constant| integer_value(ctx, constant))?
}
