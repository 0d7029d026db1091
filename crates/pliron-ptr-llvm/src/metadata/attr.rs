//! Between attributes and nodes.

use pliron::derive::pliron_attr;
use pliron::dyn_clone::clone_box;
use pliron_ptr_syntax::builtin::{
    DenseArrayAttr, FloatAttr, SymbolRefAttr, constant_type, integer_value, string_attr,
    string_bytes,
};

use super::{Kind, Node, Operand, Store};
use crate::prelude::*;

/// Refers to a node of the context's [`Store`].
#[pliron_attr(name = "ptr_llvm.node", verifier = "succ")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeAttr(pub Node);

pliron_ptr_syntax::quoted_syntax!(attr NodeAttr);

impl NodeAttr {
    /// The node that `attr` refers to, if it is a `NodeAttr`.
    pub fn node_of(attr: &dyn Attribute) -> Option<Node> {
        attr.downcast_ref().map(|&Self(node)| node)
    }
}

impl Store {
    /// The operand that an attribute stands for.
    pub fn operand(&mut self, ctx: &Context, attr: &dyn Attribute) -> Result<Operand> {
        if let Some(node) = NodeAttr::node_of(attr) {
            return Ok(node.into());
        } else if let Some(bytes) = string_bytes(attr) {
            return Ok(self.text(bytes));
        } else if attr.is::<UnitAttr>() {
            return Ok(Operand::Null);
        } else if let Some(VecAttr(elements)) = attr.downcast_ref() {
            return self.tuple_of(ctx, elements).map(Operand::Node);
        } else if let Some(&DenseArrayAttr { element, ref values }) = attr.downcast_ref() {
            let number = |&value: &i64| match FloatKind::of(ctx, element) {
                Some(kind) => FloatAttr { kind, bits: value.cast_unsigned().into() }.into(),
                None => integer_attr(ctx, element, value.into()),
            };
            let elements: Vec<_> = values.iter().map(number).collect();
            return self.tuple_of(ctx, &elements).map(Operand::Node);
        }
        let ty = constant_type(ctx, attr);
        let width = ty.and_then(|ty| integer_width(ctx, ty).or(is_index(ctx, ty).then_some(64)));
        match width.zip(integer_value(ctx, attr)) {
            Some((width @ ..=64, value)) => Ok(Operand::integer(width as u8, value as i64)),
            _ if ty.is_some() || attr.is::<SymbolRefAttr>() => Ok(self.constant(clone_box(attr))),
            _ => Err(error!("metadata cannot hold the attribute `{}`", attr.get_attr_id())
                .with_help("it holds nodes, arrays, strings, typed constants and symbols")),
        }
    }

    pub(super) fn tuple_of(&mut self, ctx: &Context, elements: &[AttrObj]) -> Result<Node> {
        let operands = elements.iter().map(|element| self.operand(ctx, &**element));
        let operands = operands.collect::<Result<Vec<_>>>()?;
        for node in operands.iter().filter_map(|operand| operand.node()) {
            self.check_is_single(node)?;
        }
        Ok(self.tuple(&operands))
    }

    /// The node that an attribute stands for. What is no node is put in a tuple of its own.
    pub fn node(&mut self, ctx: &Context, attr: &dyn Attribute) -> Result<Node> {
        Ok(match self.operand(ctx, attr)? {
            Operand::Node(node) => node,
            Operand::Null => self.tuple(&[]),
            lone => self.tuple(&[lone]),
        })
    }

    /// The attribute for an operand. A bare number becomes an `i64`.
    pub fn to_attribute(&self, ctx: &Context, operand: Operand) -> AttrObj {
        match operand {
            Operand::Null => UnitAttr.into(),
            Operand::Node(node) => NodeAttr(node).into(),
            Operand::Text(text) => string_attr(self.bytes(text)),
            Operand::Constant(constant) => self.attribute(constant).clone(),
            Operand::Number(number) => integer_attr(ctx, integer_type(ctx, 64), number.into()),
            Operand::Integer { width, value } => {
                integer_attr(ctx, integer_type(ctx, width.into()), value.into())
            }
        }
    }

    /// A tuple as a plain array, if it is not distinct and holds no node.
    pub fn flat_tuple(&self, ctx: &Context, node: Node) -> Option<VecAttr> {
        let is_flat = self.kind(node) == Some(Kind::Tuple)
            && !self.is_distinct(node)
            && self.children(node).next().is_none();
        let elements = self.operands(node).iter().map(|&operand| self.to_attribute(ctx, operand));
        is_flat.then(|| VecAttr(elements.collect()))
    }
}
