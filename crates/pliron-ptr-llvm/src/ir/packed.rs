//! Large arrays of numbers, which stay as bytes, like LLVM's `ConstantDataArray`.

use pliron::builtin::attr_interfaces::TypedAttrInterface;
use pliron::derive::{attr_interface_impl, pliron_attr};
use pliron_llvm::attributes::AggregateAttr;
use pliron_ptr_syntax::builtin::DenseAttr;

use super::constant::{self, Constant};
use crate::prelude::*;

/// An array of up to this many numbers is one of pliron-llvm's own attributes.
pub(super) const MAX_UNPACKED: u64 = 64;

/// The constant of the nested arrays and vectors `ty`, whose numbers are those of `dense`.
#[pliron_attr(name = "ptr_llvm.packed", format = "`<` $ty `, ` $dense `>`", verifier = "succ")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PackedAttr {
    pub(crate) ty: TypeHandle,
    pub(crate) dense: DenseAttr,
}

#[attr_interface_impl]
impl TypedAttrInterface for PackedAttr {
    fn get_type(&self, _: &Context) -> TypeHandle {
        self.ty
    }
}

/// `value` with an attribute for each number, for code that takes constants apart.
pub(crate) fn unpack(ctx: &Context, value: Constant) -> Result<Constant> {
    let attribute = &*value as &dyn Attribute;
    if let Some(aggregate) = attribute.downcast_ref::<AggregateAttr>().filter(|&it| has_packed(it))
    {
        let members = aggregate.elements().iter().map(|member| unpack(ctx, member.clone()));
        return Ok(Box::new(AggregateAttr::new(members.collect::<Result<_>>()?, aggregate.ty())));
    }
    let Some(PackedAttr { ty, dense }) = attribute.downcast_ref() else { return Ok(value) };
    let (count, leaf) = constant::leaves(ctx, *ty);
    let words = integer_width(ctx, leaf).map_or(1, |width| width.div_ceil(64));
    let limit = limits::CONSTANT_LENGTH / u64::from(words);
    if dense.is_splat() && count.is_none_or(|count| count > limit) {
        return Err(limits::exceeded("a constant repeats an element more often", limit));
    }
    constant::unpacked(ctx, dense, *ty, &mut 0)
}

fn has_packed(value: &dyn Attribute) -> bool {
    value.is::<PackedAttr>() || constant::parts(value).any(has_packed)
}
