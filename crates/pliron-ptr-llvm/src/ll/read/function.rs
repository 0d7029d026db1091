//! The definitions and declarations of functions, apart from their bodies.

use pliron::builtin::ops::ForwardRefOp;
use pliron::region::Region;
use pliron_llvm::attributes::{AddressSpaceAttr, SymbolAddrAttr};
use pliron_llvm::types::FuncType;
use pliron_ptr::function::adopt_dictionaries;
use pliron_ptr_std::arith::CaseAttr;

use super::body::Attachments;
use super::{Mode, Reader};
use crate::ir::function::*;
use crate::ir::modifiers::NAMED_ALIGNMENT;
use crate::ir::symbol::*;
use crate::metadata::attach;
use crate::prelude::*;

impl<'a> Reader<'a, '_> {
    /// Reads what follows `define` or `declare`.
    pub(super) fn function(&mut self, start: usize, is_definition: bool) -> Result<()> {
        let (op, mut attachments) = (&mut OpBuilder::new::<FuncOp>(), Attachments::new());
        self.function_attachments(&mut attachments, !is_definition)?;
        let linkage = self.linkage(op);
        op.set_some(self.ctx, &LINKAGE, linkage);
        self.convention(op)?;
        let (result_facts, result, symbol) =
            (self.parameter_attributes()?, self.ty()?, self.symbol()?);
        let (mut inputs, mut facts, mut names, mut is_variadic) =
            (Vec::new(), Vec::new(), Vec::new(), false);
        self.lexer.expect("(")?;
        self.items(")", |r| {
            is_variadic = r.dots()?;
            if !is_variadic {
                if inputs.len() >= limits::ARGUMENTS {
                    return Err(limits::exceeded(
                        "a function has more parameters",
                        limits::ARGUMENTS,
                    ));
                }
                inputs.push(r.ty()?);
                facts.push(r.parameter_attributes()?);
                let start = r.lexer.offset();
                names.push((start, if r.lexer.at("%") { Some(r.lexer.name(b'%')?) } else { None }));
            }
            Ok(())
        })?;
        let ty = FuncType::get(self.ctx, result, inputs.clone(), is_variadic);
        adopt_dictionaries(
            self.ctx,
            op.set(self.ctx, &TYPE, TypeAttr::new(ty.into())),
            facts,
            vec![result_facts],
        );
        self.choice(op, &UNNAMED_ADDRESS, &ADDRESS_KINDS);
        let space = self.space()?.filter(|&space| space != self.target.layout().program_space());
        op.set_some(self.ctx, &SPACE, space.map(|space| AddressSpaceAttr(space.into())));
        let attributes = self.function_attributes()?;
        self.function_details(symbol, op)?;
        self.function_attachments(&mut attachments, is_definition)?;
        let known = &self.symbols.all[symbol];
        if self.mode == Mode::Whole
            && !is_definition
            && known.had_pointees
            && known.definition.is_some()
        {
            // Intrinsics that differed only in their pointees are now one.
            return Ok(());
        }
        let op = self.define_symbol(symbol, op, start)?;
        self.give_attributes(op, attributes);
        attach(self.ctx, op, attachments);
        if !is_definition {
            return Ok(());
        }
        if self.mode == Mode::Outline {
            OUTLINED.set(self.ctx, op, UnitAttr);
            return self.skip_past("\n}");
        }
        let region = Operation::add_region(op, self.ctx);
        self.function_body(symbol, region, inputs, names).inspect_err(|_| {
            // What is left is a declaration, so that the rest of the module can be checked.
            Region::move_to_op(region, ForwardRefOp::new(self.ctx).get_operation(), self.ctx);
            LINKAGE.clear(self.ctx, op);
        })
    }

    fn function_attachments(
        &mut self,
        attachments: &mut Attachments<'a>,
        stand_here: bool,
    ) -> Result<()> {
        while stand_here && self.lexer.at("!") {
            attachments.push(self.attachment()?);
        }
        Ok(())
    }

    /// Reads a calling convention, if one comes next.
    pub(super) fn convention(&mut self, op: &mut OpBuilder) -> Result<()> {
        let start = self.lexer.offset();
        let known = if self.lexer.eat_keyword("cc") {
            Some(CaseAttr(self.lexer.integer()?))
                .filter(|number| LLVM_CONVENTIONS.word(number).is_some())
        } else {
            // No type or attribute ends so.
            let is_one = |word: &str| {
                word.ends_with("cc") || word.contains('_') && LLVM_CONVENTIONS.value(word).is_some()
            };
            let Some(word) = self.lexer.eat_word_with(|word| is_one(word).then_some(word)) else {
                return Ok(());
            };
            LLVM_CONVENTIONS.value(word)
        };
        let unknown = || {
            self.unsupported(
                start,
                format_args!("the calling convention `{}`", self.lexer.since(start)),
            )
        };
        op.set(self.ctx, &CONVENTION, known.ok_or_else(unknown)?);
        Ok(())
    }

    /// Reads what stands between the attributes and the attachments.
    fn function_details(&mut self, symbol: usize, op: &mut OpBuilder) -> Result<()> {
        loop {
            let start = self.lexer.offset();
            if let Some(alignment) = self.alignment()? {
                alignment.mark(op.set(self.ctx, &NAMED_ALIGNMENT, alignment.stored));
            } else if self.lexer.eat_keyword("prefalign") {
                let (name, bytes) = self.sized_hint("prefalign")?;
                op.edit_attributes(|all| all.insert(name, bytes));
            } else if self.lexer.eat_keyword("comdat") {
                self.comdat(symbol, op)?;
            } else if self.lexer.eat_keyword("personality") {
                let routine = self.typed_constant()?.downcast::<SymbolAddrAttr>();
                let routine = routine
                    .map_err(|_| self.unsupported(start, "a personality that is no symbol"))?;
                op.set(self.ctx, &PERSONALITY, IdentifierAttr::new(routine.symbol().clone()));
            } else if let Some(word @ ("prefix" | "prologue")) = self.lexer.peek_word() {
                return Err(self.unsupported(start, format_args!("`{word}` data")));
            } else if !(self.setting(op, "section", &SECTION)?
                || self.setting(op, "partition", &PARTITION)?
                || self.setting(op, "gc", &COLLECTOR)?)
            {
                return Ok(());
            }
        }
    }
}
