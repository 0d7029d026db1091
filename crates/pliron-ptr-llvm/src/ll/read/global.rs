//! Global variables, aliases and indirect functions.

use pliron::builtin::attributes::BoolAttr;
use pliron_llvm::attributes::{AddressSpaceAttr, AlignmentAttr, LinkageAttr, SymbolAddrAttr};
use pliron_llvm::ops::ReturnOp;
use pliron_ptr_std::arith::CaseAttr;
use pliron_ptr_syntax::builtin::constant_type;
use pliron_ptr_syntax::spec::codec::Choice;

use super::body::Attachments;
use super::{Mode, Reader};
use crate::ir::alias::{self, AliasOp, IFuncOp};
use crate::ir::expression::Operator;
use crate::ir::global::{
    CODE_MODEL, CONSTANT, EXTERNALLY_INITIALIZED, INITIALIZER, LINKAGE, SANITIZER_FLAGS, SPACE,
    THREAD_LOCAL, TLS_MODEL, TLS_MODELS, TYPE,
};
use crate::ir::modifiers::ALIGNMENT;
use crate::ir::symbol::*;
use crate::ir::types::{POINTER, void};
use crate::ir::zero;
use crate::metadata::attach;
use crate::prelude::*;

impl Reader<'_, '_> {
    /// Sets a flag if its word comes next.
    pub(super) fn flag(&mut self, op: &mut OpBuilder, word: &str, prop: &Prop) -> bool {
        let found = self.lexer.eat_keyword(word);
        op.set_some(self.ctx, prop, found.then(|| BoolAttr::new(true)));
        found
    }

    /// Sets a property if one of the words for it comes next.
    pub(super) fn choice(&mut self, op: &mut OpBuilder, prop: &Prop, choice: &Choice<CaseAttr>) {
        op.set_some(self.ctx, prop, self.lexer.eat_word_with(|word| choice.value(word)));
    }

    /// Sets a property if `word "text"` comes next.
    pub(super) fn setting(&mut self, op: &mut OpBuilder, word: &str, prop: &Prop) -> Result<bool> {
        let found = self.lexer.eat_keyword(word);
        if found {
            let text = StringAttr::new(self.utf8()?);
            op.set(self.ctx, prop, text);
        }
        Ok(found)
    }

    /// Reads a symbol's linkage, preemption, visibility and DLL storage, and gives any linkage.
    pub(super) fn linkage(&mut self, op: &mut OpBuilder) -> Option<LinkageAttr> {
        let linkage = self.lexer.eat_word_with(|word| LINKAGES.value(word));
        if !self.flag(op, "dso_local", &DSO_LOCAL) {
            self.lexer.eat_keyword("dso_preemptable");
        }
        self.choice(op, &VISIBILITY, &VISIBILITIES);
        self.choice(op, &DLL_STORAGE, &DLL_STORAGES);
        linkage
    }

    /// Reads `@name = ...`.
    pub(super) fn global(&mut self) -> Result<()> {
        let (start, symbol, op) =
            (self.lexer.offset(), self.symbol()?, &mut OpBuilder::new::<GlobalOp>());
        self.lexer.expect("=")?;
        let linkage = self.linkage(op);
        let is_declaration = matches!(
            linkage,
            Some(LinkageAttr::ExternalLinkage | LinkageAttr::ExternalWeakLinkage)
        );
        op.set_some(self.ctx, &LINKAGE, linkage);
        if self.flag(op, "thread_local", &THREAD_LOCAL) && self.lexer.eat("(") {
            self.choice(op, &TLS_MODEL, &TLS_MODELS);
            self.lexer.expect(")")?;
        }
        self.choice(op, &UNNAMED_ADDRESS, &ADDRESS_KINDS);
        let mut aliasee = None;
        match self.lexer.eat_word_with(|word| ["alias", "ifunc"].contains(&word).then_some(word)) {
            Some(word) => aliasee = self.indirect_symbol(op, word == "alias")?,
            None => self.variable(op, is_declaration)?,
        }
        let mut attachments = Attachments::new();
        while self.lexer.eat(",") {
            match self.lexer.peek() {
                b'!' => attachments.push(self.attachment()?),
                _ => self.global_detail(symbol, op)?,
            }
        }
        let attributes = self.function_attributes()?;
        let op = self.define_symbol(symbol, op, start)?;
        self.give_attributes(op, attributes);
        attach(self.ctx, op, attachments);
        if let Some(aliasee) = aliasee {
            let (block, ty) = (
                self.only_block(op),
                constant_type(self.ctx, &*aliasee).expect("a constant has a type"),
            );
            self.body.restart(block);
            let address = self.materialize(aliasee, ty, start);
            self.build(OpBuilder::new::<ReturnOp>().group(&[address]), start)
                .insert_at_back(block, self.ctx);
        }
        Ok(())
    }

    fn variable(&mut self, op: &mut OpBuilder, is_declaration: bool) -> Result<()> {
        let space = self.space()?.map(u32::from).filter(|&number| number != 0);
        op.set_some(self.ctx, &SPACE, space.map(AddressSpaceAttr));
        self.flag(op, "externally_initialized", &EXTERNALLY_INITIALIZED);
        if !self.flag(op, "constant", &CONSTANT) && !self.lexer.eat_keyword("global") {
            return Err(self.lexer.expected("`global`, `constant`, `alias` or `ifunc`"));
        }
        let ty = self.ty()?;
        let value = match self.mode {
            _ if is_declaration => None,
            Mode::Outline => {
                op.set(self.ctx, &OUTLINED, UnitAttr);
                self.skip_past("\n").map(|()| None)?
            }
            _ => Some(self.constant(ty)?),
        };
        if let Some(value) = &value
            && zero::address_in_constant(self.ctx, &**value, ty, &self.target).is_some()
        {
            op.edit_attributes(|all| all.insert(zero::ZERO_IS_ADDRESS, UnitAttr));
        }
        op.set(self.ctx, &TYPE, TypeAttr::new(ty)).set_some(
            self.ctx,
            &INITIALIZER,
            value.map(|value| value as AttrObj),
        );
        Ok(())
    }

    /// Reads what follows `alias` or `ifunc`, and gives the address of an alias.
    fn indirect_symbol(&mut self, op: &mut OpBuilder, is_alias: bool) -> Result<Option<AttrObj>> {
        let ty = TypeAttr::new(self.ty()?);
        let start = self.lexer.expect(",").map(|()| self.lexer.offset())?;
        let address = match self.lexer.eat_word_with(|word| Operator::named(word).map(|_| word)) {
            Some(word) => {
                self.untyped_expression(start, word, void(self.ctx))?.simplified(self.ctx)
            }
            None => self.typed_constant()?,
        };
        let pointer = constant_type(self.ctx, &*address).expect("a constant has a type");
        ensure!(POINTER.allows(self.ctx, pointer), "an alias or `ifunc` needs a pointer");
        if is_alias {
            op.set(self.ctx, &alias::ALIAS_TYPE, ty).become_variant::<AliasOp>();
            return Ok(Some(address));
        }
        let resolver = address.downcast_ref::<SymbolAddrAttr>();
        let resolver =
            resolver.ok_or_else(|| self.unsupported(start, "a resolver that is no symbol"))?;
        op.set(self.ctx, &alias::IFUNC_TYPE, ty)
            .set(self.ctx, &alias::RESOLVER, IdentifierAttr::new(resolver.symbol().clone()))
            .set(self.ctx, &alias::RESOLVER_TYPE, TypeAttr::new(pointer))
            .become_variant::<IFuncOp>();
        Ok(None)
    }

    /// Reads what follows a comma, but for an attachment.
    fn global_detail(&mut self, symbol: usize, op: &mut OpBuilder) -> Result<()> {
        let sanitizer =
            |word| SANITIZER_FLAGS.into_iter().find(|name| name.strip_prefix("ptr.") == Some(word));
        if let Some(alignment) = self.alignment()? {
            op.set(self.ctx, &ALIGNMENT, AlignmentAttr(alignment.stored.bytes()));
            alignment.mark(op);
        } else if self.lexer.eat_keyword("comdat") {
            self.comdat(symbol, op)?;
        } else if let Some(name) = self.lexer.eat_word_with(sanitizer) {
            op.edit_attributes(|all| all.insert(name, UnitAttr));
        } else if !(self.setting(op, "section", &SECTION)?
            || self.setting(op, "partition", &PARTITION)?
            || self.setting(op, "code_model", &CODE_MODEL)?)
        {
            return Err(self.lexer.expected("a property of a global, such as `align`"));
        }
        Ok(())
    }
}
