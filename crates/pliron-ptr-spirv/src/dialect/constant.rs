//! Constant values: numbers, `dense`, lists of members, `#spirv.null` and specialization constants.

use pliron::derive::pliron_attr;
use pliron_ptr_syntax::attr_syntax;
use pliron_ptr_syntax::builtin::{
    DenseAttr, FloatAttr, SymbolRefAttr, constant_type, integer_value,
};
use pliron_ptr_syntax::spec::codec;
use tracel_rspirv::spirv::StorageClass;

use super::shapes::ANY;
use super::types::{Kind, PointerType, member, member_count};
use crate::prelude::*;

/// The most scalars in one constant.
pub(crate) const MOST_SCALARS: u64 = 1 << 20;

/// `#spirv.null`: all zeros, in any type.
#[pliron_attr(name = "ptr_spirv.null", format, verifier = "succ")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Null;

attr_syntax!(Null as "spirv.null");

/// A constant whose shape is that of its type.
pub(crate) enum Constant {
    Bits(u64),
    Null,
    Symbol(Identifier),
    Composite(Vec<Constant>),
    /// A composite whose members are all this one.
    Splat(Box<Constant>),
}

impl Constant {
    pub(crate) fn of(ctx: &Context, attr: &dyn Attribute, ty: TypeHandle) -> Result<Self> {
        let misfit = || error!("has a value that is not of type {}", show(ctx, ty));
        if attr.is::<Null>() {
            let class = PointerType::of(ctx, ty).map(|pointer| pointer.class);
            ensure!(
                class != Some(StorageClass::PhysicalStorageBuffer),
                "cannot be a null physical pointer: convert 0 with `spirv.ConvertUToPtr`"
            );
            Ok(Self::Null)
        } else if let Some([name]) = attr.downcast_ref::<SymbolRefAttr>().map(|path| &path.0[..]) {
            Ok(Self::Symbol(name.clone()))
        } else if let Some(VecAttr(members)) = attr.downcast_ref() {
            (member_count(ctx, ty) == Some(members.len() as u32))
                .then_some(())
                .ok_or_else(misfit)?;
            let each = members
                .iter()
                .zip(0..)
                .map(|(attr, at)| Self::of(ctx, &**attr, member(ctx, ty, at)?));
            each.collect::<Result<_>>().map(Self::Composite)
        } else if let Some(dense) = attr.downcast_ref::<DenseAttr>() {
            let shape = Shape::of(ctx, dense.ty()).ok_or_else(misfit)?;
            let (mut scalar, mut count) = (ty, 1u64);
            while let Some(element) = Kind::of(ctx, scalar).and_then(|kind| kind.element()) {
                count = count.saturating_mul(member_count(ctx, scalar).ok_or_else(misfit)?.into());
                scalar = element;
            }
            (scalar == shape.element && shape.count() == Some(count))
                .then_some(())
                .ok_or_else(misfit)?;
            if count > MOST_SCALARS {
                return Err(limits::exceeded("has more scalars", MOST_SCALARS));
            }
            Self::from_dense(ctx, dense, ty, &mut 0)
        } else {
            let bits = bits_of(ctx, attr).filter(|_| constant_type(ctx, attr) == Some(ty));
            bits.map(Self::Bits).ok_or_else(misfit)
        }
    }

    fn from_dense(
        ctx: &Context,
        dense: &DenseAttr,
        ty: TypeHandle,
        next: &mut usize,
    ) -> Result<Self> {
        let Some(count) = member_count(ctx, ty) else {
            *next += 1;
            return Self::of(ctx, &*dense.element(ctx, *next - 1), ty);
        };
        if dense.is_splat() && count > 0 {
            return Ok(Self::Splat(
                Self::from_dense(ctx, dense, member(ctx, ty, 0)?, next)?.into(),
            ));
        }
        let each = (0..count).map(|at| Self::from_dense(ctx, dense, member(ctx, ty, at)?, next));
        each.collect::<Result<_>>().map(Self::Composite)
    }
}

/// The bits of a number, with the sign extended.
pub(crate) fn bits_of(ctx: &Context, attr: &dyn Attribute) -> Option<u64> {
    let float = FloatAttr::of(attr).map(|float| float.bits as u64);
    float.or_else(|| integer_value(ctx, attr).map(|integer| integer as u64))
}

/// The scalar of type `ty` that has these low bits.
pub(crate) fn scalar(ctx: &Context, ty: TypeHandle, bits: u64) -> AttrObj {
    match FloatKind::of(ctx, ty) {
        Some(kind) => {
            FloatAttr { kind, bits: (bits & u64::MAX >> (64 - kind.width())).into() }.into()
        }
        None => integer_attr(ctx, ty, bits.into()),
    }
}

pub(crate) const VALUE: Prop = Prop::field("value", key!("ptr_value"), &codec::ANY).required();

define_ops! {
    /// `spirv.Constant`
    ConstantOp = "ptr_spirv.Constant" as "spirv.Constant" => |spec| spec
        .results(&[OpResult::one("constant", ANY)])
        .props(&[VALUE])
        .custom(parse, print)
        .verifier(|ctx, op| ConstantOp::value(ctx, op).map(drop));
}

impl ConstantOp {
    pub(crate) fn build(ctx: &mut Context, value: AttrObj, ty: TypeHandle) -> Ptr<Operation> {
        OpBuilder::new::<Self>().results(&[ty]).set(ctx, &VALUE, value).build(ctx)
    }

    pub(crate) fn value(ctx: &Context, op: Ptr<Operation>) -> Result<Constant> {
        let value = VALUE.with(ctx, op, |value| Constant::of(ctx, value, op.result_type(ctx)));
        value.expect("the value is required")
    }
}

fn parse(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    let value = p.attribute()?;
    let ty = match constant_type(p.ctx, &*value) {
        Some(own) if !p.at(":") => own,
        _ => p.expect(":").and_then(|()| p.ty())?,
    };
    p.attr_dict(op.results(&[ty]).set(p.ctx, &VALUE, value))
}

fn print(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let (ctx, ty) = (p.ctx, op.result_type(p.ctx));
    p.prop(" ", &VALUE, op);
    if VALUE.with(ctx, op, |value| constant_type(ctx, value)) != Some(Some(ty)) {
        p.text(" : ").ty(ty);
    }
    p.attr_dict(op, &[&VALUE]);
}
