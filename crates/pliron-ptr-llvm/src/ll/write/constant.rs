//! Constants.

use pliron::builtin::attributes::IntegerAttr;
use pliron_llvm::attributes::{
    AggregateAttr, BytesAttr, PoisonAttr, SplatAttr, SymbolAddrAttr, UndefAttr, ZeroAttr,
};
use pliron_ptr_syntax::builtin::{
    FloatAttr, SymbolRefAttr, constant_type, integer_value, unsigned_value,
};

use super::Writer;
use super::body::Label;
use super::typed::{indexed_type, symbol_in};
use crate::ir::expression::{ExpressionAttr, Operator};
use crate::ir::opaque::TokenType;
use crate::ir::opcode::{Opcode, Syntax};
use crate::ir::types::POINTER;
use crate::prelude::*;
use crate::version::feature::SPLAT;

impl Writer<'_> {
    /// A constant of pliron-llvm's, after its type.
    pub(super) fn typed_constant(&mut self, value: &dyn Attribute) -> &mut Self {
        // Metadata may hold a bare symbol, whose definition gives the type.
        if let Some(SymbolRefAttr(path)) = value.downcast_ref()
            && let [name] = &path[..]
        {
            return self.typed_symbol(name);
        }
        if let Some(ty) = constant_type(self.ctx, value) {
            self.ty(ty).text(" ");
        }
        self.constant(value)
    }

    pub(super) fn constant(&mut self, value: &dyn Attribute) -> &mut Self {
        if let Some(integer) = value.downcast_ref::<IntegerAttr>() {
            match integer_value(self.ctx, value) {
                Some(truth) if is_bool(self.ctx, integer.get_type().into()) => {
                    self.text(if truth == 0 { "false" } else { "true" })
                }
                Some(small) => self.number(small),
                None => self.text(&integer.value().to_string_decimal(true)),
            }
        } else if let Some(float) = FloatAttr::of(value) {
            self.float(float)
        } else if let Some(address) = value.downcast_ref::<SymbolAddrAttr>() {
            if self.is_typed() {
                self.neutral_symbol(address.symbol())
            } else {
                self.symbol(address.symbol())
            }
        } else if let Some(aggregate) = value.downcast_ref::<AggregateAttr>() {
            self.members(aggregate.ty(), aggregate.elements(), |w, member| {
                w.typed_constant(&**member)
            })
        } else if let Some(packed) = value.downcast_ref() {
            self.packed(packed)
        } else if let Some(splat) = value.downcast_ref::<SplatAttr>() {
            match constant_type(self.ctx, value).filter(|_| !self.consumer.has(SPLAT)) {
                Some(ty) => self.spelled_out(ty, splat.element()),
                None => self.text("splat (").typed_constant(splat.element()).text(")"),
            }
        } else if let Some(bytes) = value.downcast_ref::<BytesAttr>() {
            self.text("c").string(bytes.as_ref())
        } else if let Some(&ZeroAttr(ty)) = value.downcast_ref() {
            let other = if ir::is::<TokenType>(self.ctx, ty) { "none" } else { "zeroinitializer" };
            self.text(if POINTER.allows(self.ctx, ty) { "null" } else { other })
        } else if let Some(expression) = value.downcast_ref() {
            self.expression(expression)
        } else if value.is::<UndefAttr>() || value.is::<PoisonAttr>() {
            self.text(if value.is::<UndefAttr>() { "undef" } else { self.poison() })
        } else {
            self.cannot_spell(error!("LLVM has no constant {}", show_attr(self.ctx, value)))
        }
    }

    fn expression(&mut self, expression: &ExpressionAttr) -> &mut Self {
        let path = expression.operands[1..].iter().map(|index| integer_value(self.ctx, &**index));
        let indexed = expression.indexed.filter(|_| self.is_typed());
        let pointee = indexed.map(|indexed| indexed_type(self.ctx, indexed, path));
        self.neutral_constant(expression.ty, pointee, |w| w.bare_expression(expression))
    }

    fn bare_expression(&mut self, expression: &ExpressionAttr) -> &mut Self {
        let comma = if self.original.is_some() { ", " } else { "," };
        let (first, mnemonic) = (&*expression.operands[0], expression.operator.mnemonic());
        let w = self.mnemonic(mnemonic);
        for flag in expression.head().split(' ').skip(1) {
            w.flag(mnemonic, &flag.replace(',', comma), None);
        }
        match expression.operator {
            Operator::Equivalent | Operator::NoCfi => w.text(" ").constant(first),
            Operator::BlockAddress => {
                let tag = unsigned_value(w.ctx, &*expression.operands[1]).unwrap_or_default();
                let Some(function) = symbol_in(first) else { return w };
                w.needs_in_this_part(function);
                w.text("(").symbol(function).text(", %").label(Label::Tag(tag)).text(")")
            }
            Operator::Instruction(_) => {
                w.text(" (");
                if let Some(ty) = expression.indexed {
                    w.ty(ty).text(", ");
                }
                let mut pointee = expression.indexed.filter(|_| w.is_typed());
                w.separated(&expression.operands, |w, operand| match pointee.take() {
                    Some(pointee) => w.constant_address(&**operand, pointee),
                    None => w.typed_constant(&**operand),
                });
                if let Some(Opcode { syntax: Syntax::Cast, .. }) = expression.operator.opcode() {
                    w.text(" to ").ty(expression.ty);
                }
                w.text(")")
            }
        }
    }
}
