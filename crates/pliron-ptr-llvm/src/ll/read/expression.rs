//! Constant expressions, and the ops that constants become in a function.

use pliron_llvm::attributes::{GepNoWrapFlags, ZeroAttr};
use pliron_llvm::ops::ConstantOp;
use pliron_ptr_syntax::builtin::integer_value;

use super::Reader;
use crate::ir::address::GepIndex;
use crate::ir::constant::{CONSTANT, Constant};
use crate::ir::expression::{ExpressionAttr, Operator, WAS_CONSTANT};
use crate::ir::opcode::{Opcode, Syntax};
use crate::ir::zero;
use crate::ir::{address, constant, fold, label};
use crate::prelude::*;

impl ExpressionAttr {
    /// Its operand, if it is a `bitcast` that does nothing, as one between typed pointers.
    pub(super) fn simplified(mut self, ctx: &Context) -> AttrObj {
        let is_idle = self.operator.mnemonic() == "bitcast" && self.operand_types(ctx) == [self.ty];
        if is_idle { self.operands.remove(0) } else { self.into() }
    }
}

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
        Ok(super::constant::typed(expression.simplified(self.ctx)))
    }

    /// Reads what follows `word` in an expression whose text gives its type, or else is of type `ty`.
    pub(super) fn untyped_expression(
        &mut self,
        start: usize,
        word: &str,
        ty: TypeHandle,
    ) -> Result<ExpressionAttr> {
        let syntax = Opcode::named(word).map(|opcode| opcode.syntax);
        let Some(operator) = Operator::named(word) else {
            if self.lexer.at("(")
                || matches!(
                    syntax,
                    Some(Syntax::Binary | Syntax::IntegerCompare | Syntax::FloatCompare)
                )
            {
                self.body.met_former_expression = syntax.is_some();
                return Err(
                    self.unsupported(start, format_args!("the constant expression `{word}`"))
                );
            }
            self.lexer.seek(start);
            return Err(self.lexer.expected("a value"));
        };
        let mut it = ExpressionAttr::new(operator, Vec::new(), ty);
        while let Some(flag) = self.lexer.eat_word_with(Some) {
            match flag {
                "inrange" => it.add_flag(&format!("inrange({})", self.lexer.parenthesized()?))?,
                _ => it.add_flag(flag)?,
            }
        }
        if matches!(operator, Operator::Equivalent | Operator::NoCfi) {
            it.operands.push(self.address(ty)?.into());
            return Ok(it);
        }
        self.lexer.expect("(")?;
        if let Some(Syntax::Gep) = syntax {
            it.indexed = Some(self.ty()?);
        }
        match syntax {
            None => {
                let (function, tag) = self.block_address(ty)?;
                it.operands = vec![function.into(), label::tag_attr(self.ctx, tag)];
            }
            Some(Syntax::Gep) => {}
            Some(_) => it.operands.push(self.typed_constant()?),
        }
        while self.lexer.eat(",") {
            // Before LLVM 19, this hint marked an index.
            self.lexer.eat_keyword("inrange");
            it.operands.push(self.typed_constant()?);
        }
        if let Some(Syntax::Cast) = syntax {
            it.ty = self.lexer.expect_keyword("to").and_then(|()| self.ty())?;
        } else if it.indexed.is_some() && !it.operands.is_empty() {
            it.ty = address::address_of_types(self.ctx, &it.operand_types(self.ctx));
        }
        self.lexer.expect(")")?;
        it.check(self.ctx).map(|()| it).map_err(|problem| self.lexer.place(start, problem))
    }

    /// Reads an expression that LLVM no longer has, such as `mul (i64 ..., i64 3)`, or one that holds
    /// such, as instructions at the start of the function. None if something else comes next.
    pub(super) fn former_expression(&mut self, ty: TypeHandle) -> Result<Option<Value>> {
        let start = self.lexer.offset();
        let is_pure = |opcode: &&Opcode| {
            use Syntax::*;
            let syntax = opcode.syntax;
            matches!(
                syntax,
                Binary | IntegerCompare | FloatCompare | Cast | Member(..) | Shuffle | Gep
            ) || matches!(syntax, Operands(1..)) && opcode.mnemonic != "resume"
        };
        let Some(opcode) = self.lexer.eat_word_with(|word| Opcode::named(word).filter(is_pure))
        else {
            return Ok(None);
        };
        self.lexer.enter()?;
        let was_constant = std::mem::replace(&mut self.body.is_in_constant, true);
        let mut op = self.operation(opcode)?;
        self.body.is_in_constant = was_constant;
        self.lexer.leave();
        self.lexer.expect(")")?;
        let op = self.hoist(&mut op, start);
        // It now runs whether or not its user does, so it must not trap.
        let divides = ["udiv", "sdiv", "urem", "srem"].contains(&opcode.mnemonic);
        if divides
            && constant::integer_of(self.ctx, op.operand(self.ctx, 1)).is_none_or(|it| it < 1)
        {
            return Err(
                self.unsupported(start, "a constant division by anything but a positive number")
            );
        }
        if op.result_type(self.ctx) != ty {
            return Err(self.lexer.place(start, self.wrong_type("this constant", ty)));
        }
        Ok(Some(op.result(self.ctx)))
    }

    /// The value of a constant of type `ty`, whose ops go to the start of the function.
    ///
    /// An expression becomes the ops that compute it, so that passes see through it.
    pub(super) fn materialize(&mut self, constant: AttrObj, ty: TypeHandle, start: usize) -> Value {
        let mut op;
        if let Some(computed) = constant.downcast_ref().and_then(|it| self.computation(it, start)) {
            op = computed;
            op.edit_attributes(|all| all.insert(WAS_CONSTANT, UnitAttr));
        } else if constant.is::<ZeroAttr>()
            && zero::address_in_type(self.ctx, ty, &self.target).is_some()
        {
            // Where null is -1, the verifier takes `llvm.mlir.zero` for a mistake. LLVM IR means it.
            op = OpBuilder::new::<ConstantOp>();
            op.set(self.ctx, &CONSTANT, constant).results(&[ty]);
        } else {
            op = fold::materialize(self.ctx, constant, ty);
        }
        self.hoist(&mut op, start).result(self.ctx)
    }

    /// The op that computes an expression, if one can say all that it says.
    fn computation(&mut self, expression: &ExpressionAttr, start: usize) -> Option<OpBuilder> {
        let opcode = expression.operator.opcode().filter(|_| expression.in_range.is_none())?;
        let (mut operands, mut indices) = (Values::new(), Vec::new());
        for (operand, ty) in expression.operands.iter().zip(expression.operand_types(self.ctx)) {
            let is_index = expression.indexed.is_some() && !operands.is_empty();
            let number =
                integer_value(self.ctx, &**operand).and_then(|number| self.small_index(ty, number));
            match number.filter(|_| is_index) {
                Some(number) => indices.push(GepIndex::Constant(number)),
                None if is_index => {
                    indices.push(GepIndex::Dynamic(self.materialize(operand.clone(), ty, start)))
                }
                None => operands.push(self.materialize(operand.clone(), ty, start)),
            }
        }
        let mut op;
        if let Some(indexed) = expression.indexed {
            op = address::element_pointer(
                self.ctx,
                operands[0],
                indexed,
                &indices,
                GepNoWrapFlags::empty(),
            );
        } else {
            op = opcode.builder_for(self.ctx, expression.ty);
            op.operands(&operands);
        }
        opcode.flags.set(self.ctx, &mut op, expression.flags);
        Some(op)
    }
}
