//! Constant expressions, and the ops that constants become in a function.

use pliron::attribute::AttrObj;
use pliron::builtin::attributes::{IdentifierAttr, UnitAttr};
use pliron::r#type::TypeHandle;
use pliron::value::Value;
use pliron_llvm::attributes::{PoisonAttr, SymbolAddrAttr, UndefAttr, ZeroAttr};
use pliron_llvm::ops::{AddressOfOp, ConstantOp, PoisonOp, UndefOp, ZeroOp};
use pliron_ptr_syntax::builtin::integer_value;
use pliron_ptr_syntax::ir::{OpExt, Values};
use pliron_ptr_syntax::print::show;
use pliron_ptr_syntax::spec::OpBuilder;
use pliron_ptr_syntax::{Result, ensure};

use super::Reader;
use super::flags::{Flags, Takes};
use super::instruction::{cast_op, plain_op};
use crate::ir::constant::{CONSTANT, Constant};
use crate::ir::expression::{ExpressionAttr, Form, WAS_CONSTANT};
use crate::ir::global::ADDRESSED;
use crate::ir::zero;
use crate::ir::{address, label};

impl Reader<'_, '_> {
    /// Reads what follows `word` in an expression of type `ty`.
    pub(super) fn expression(
        &mut self,
        start: usize,
        word: &str,
        ty: TypeHandle,
    ) -> Result<Constant> {
        let expression = self.untyped_expression(start, word, ty)?;
        ensure!(
            expression.ty == ty,
            "this is of type {}, but is used as {}",
            show(self.ctx, expression.ty),
            show(self.ctx, ty)
        );
        Ok(Box::new(expression))
    }

    /// The same for one that says its own type. One that does not is of type `ty`.
    pub(super) fn untyped_expression(
        &mut self,
        start: usize,
        word: &str,
        ty: TypeHandle,
    ) -> Result<ExpressionAttr> {
        let Some(form) = Form::of(word) else {
            if self.lexer.at("(") || plain_op(word).is_some() || word.ends_with("cmp") {
                return Err(
                    self.unsupported(start, format_args!("the constant expression `{word}`"))
                );
            }
            self.lexer.seek(start);
            return Err(self.lexer.expected("a value"));
        };
        let mut it =
            ExpressionAttr { head: word.to_owned(), indexed: None, operands: Vec::new(), ty };
        while let Some(flag) = self.lexer.eat_word_with(Some) {
            it.head.extend([" ", flag]);
            if flag == "inrange" {
                it.head += &format!("({})", self.lexer.parenthesized()?.replace(' ', ""));
            }
        }
        if form != Form::Function {
            self.lexer.expect("(")?;
        }
        match form {
            Form::Function => it.operands.push(self.address(ty)?.into()),
            Form::Block => {
                let (function, tag) = self.block_address(ty)?;
                it.operands = vec![function.into(), label::tag_attr(self.ctx, tag)];
                self.lexer.expect(")")?;
            }
            Form::Cast => {
                it.operands.push(self.typed_constant()?);
                it.ty = self.lexer.expect_keyword("to").and_then(|()| self.ty())?;
                self.lexer.expect(")")?;
            }
            Form::Binary | Form::Offset => {
                if form == Form::Offset {
                    it.indexed = Some(self.ty()?);
                    self.lexer.expect(",")?;
                }
                self.items(")", |r| r.typed_constant().map(|operand| it.operands.push(operand)))?;
                if form == Form::Offset && !it.operands.is_empty() {
                    it.ty = address::address_of_types(self.ctx, &it.operand_types(self.ctx));
                }
            }
        }
        it.check(self.ctx).map(|()| it).map_err(|problem| self.lexer.place(start, problem))
    }

    /// The value of a constant of type `ty`, whose ops go to the start of the function.
    ///
    /// An expression becomes the ops that compute it, so that passes see through it.
    pub(super) fn materialize(&mut self, constant: AttrObj, ty: TypeHandle, start: usize) -> Value {
        // Where null is -1, the verifier takes `llvm.mlir.zero` for a mistake. LLVM IR means it.
        let is_plain_zero = || zero::address_in_type(self.ctx, ty, &self.target).is_none();
        let mut op = if let Some(address) = constant.downcast_ref::<SymbolAddrAttr>() {
            let mut op = OpBuilder::new::<AddressOfOp>();
            op.set(self.ctx, &ADDRESSED, IdentifierAttr::new(address.symbol().clone()));
            op
        } else if constant.is::<ZeroAttr>() && is_plain_zero() {
            OpBuilder::new::<ZeroOp>()
        } else if constant.is::<PoisonAttr>() {
            OpBuilder::new::<PoisonOp>()
        } else if constant.is::<UndefAttr>() {
            OpBuilder::new::<UndefOp>()
        } else if let Some(mut op) =
            constant.downcast_ref().and_then(|expression| self.computation(expression, start))
        {
            op.edit_attributes(|all| all.insert(WAS_CONSTANT, UnitAttr));
            op
        } else {
            let mut op = OpBuilder::new::<ConstantOp>();
            op.set(self.ctx, &CONSTANT, constant);
            op
        };
        if op.result_types().is_empty() {
            op.results(&[ty]);
        }
        self.hoist(&mut op, start).result(self.ctx)
    }

    /// The op that computes an expression, if one can say all that it says.
    fn computation(&mut self, expression: &ExpressionAttr, start: usize) -> Option<OpBuilder> {
        let (word, form) = (expression.word(), expression.form());
        let op = plain_op(word).or_else(|| cast_op(self.ctx, word, expression.ty));
        let mut flags = Flags::new(op.as_ref().map_or(Takes::NoWrap, |op| op.1));
        expression.head.split(' ').skip(1).try_for_each(|flag| flags.add(flag))?;
        if matches!(form, Form::Function | Form::Block) {
            return None;
        }
        let (mut operands, mut indices) = (Values::new(), Vec::new());
        for (operand, ty) in expression.operands.iter().zip(expression.operand_types(self.ctx)) {
            let is_index = form == Form::Offset && !operands.is_empty();
            let number =
                integer_value(self.ctx, &**operand).and_then(|number| self.small_index(ty, number));
            match number.filter(|_| is_index) {
                Some(number) => indices.push(Ok(number)),
                None if is_index => indices.push(Err(self.materialize(operand.clone(), ty, start))),
                None => operands.push(self.materialize(operand.clone(), ty, start)),
            }
        }
        if let Some(indexed) = expression.indexed {
            return Some(address::element_pointer(
                self.ctx,
                operands[0],
                indexed,
                &indices,
                flags.no_wrap(),
            ));
        }
        let (mut op, _) = op?;
        flags.apply(self.ctx, op.operands(&operands));
        Some(op)
    }
}
