//! Functions and globals.

use pliron::builtin::attributes::StringAttr;
use pliron::context::Ptr;
use pliron::identifier::Identifier;
use pliron::operation::Operation;
use pliron_llvm::attributes::{LinkageAttr, SymbolAddrAttr};
use pliron_llvm::ops::{FuncOp, GlobalOp};
use pliron_ptr::function::{ARG_ATTRS, KERNEL_MARKERS};
use pliron_ptr_syntax::ir::{self, OpExt};
use pliron_ptr_syntax::{Diagnostic, Result, ensure, error, symbol};

use super::Writer;
use super::attributes::is_function_attribute;
use crate::dialect::address::type_in;
use crate::dialect::symbol::*;
use crate::dialect::types::{SIZED, space_of};
use crate::dialect::{constant, function, global, modifiers};

impl Writer<'_> {
    /// Lowering adds symbols, whose names may be taken.
    pub(super) fn collect_symbols(&mut self, items: &[Ptr<Operation>]) -> Vec<Diagnostic> {
        let (ctx, mut errors) = (self.ctx, Vec::new());
        for &op in items {
            if let Some(name) = symbol::defined_by(ctx, op)
                && let Some(first) = self.symbols.insert(name.clone(), op)
            {
                let error =
                    op.locate(ctx, error!("the symbol {} is defined twice", symbol::show(&name)));
                errors
                    .push(error.with_note(first.deref(ctx).loc(), "the first definition is here"));
            }
        }
        errors
    }

    /// The op that defines `name`, here or in the rest of a module that this is a part of.
    pub(super) fn definition(&self, name: &Identifier) -> Option<Ptr<Operation>> {
        self.symbols.get(name).copied().or_else(|| self.env.outside_symbol(name))
    }

    pub(super) fn symbol(&mut self, name: &Identifier) -> &mut Self {
        match self.definition(name) {
            Some(op) if LINK_NAME.is_set(self.ctx, op) => {
                let name = link_name(self.ctx, op);
                self.text("@").name(&name)
            }
            Some(_) => self.text("@").name(&symbol::unescape(name)),
            None => self.fail(error!("the symbol {} is not defined", symbol::show(name))),
        }
    }

    /// A symbol within a constant has not been checked against its definition.
    pub(super) fn address(&mut self, address: &SymbolAddrAttr) -> &mut Self {
        let (ctx, target) = (self.ctx, &self.env.target);
        let space = |op| match () {
            () if Operation::is_op::<GlobalOp>(op, ctx) => Some(global::space(ctx, op)),
            () => Operation::is_op::<FuncOp>(op, ctx).then(|| target.layout().program_space()),
        };
        match self
            .definition(address.symbol())
            .and_then(space)
            .filter(|&actual| Some(actual) != space_of(ctx, address.ty().into()))
        {
            Some(actual) => self.fail(error!(
                "{} is in {}, but is used as a pointer into another",
                symbol::show(address.symbol()),
                target.show_space(actual)
            )),
            None => self.symbol(address.symbol()),
        }
    }

    fn own_name(&mut self, op: Ptr<Operation>) -> &mut Self {
        self.symbol(&symbol::defined_by(self.ctx, op).expect("a verified symbol has a name"))
    }

    /// Who can see and replace a symbol. Only a global's declaration spells out `external`.
    fn reach(
        &mut self,
        op: Ptr<Operation>,
        linkage: &LinkageAttr,
        spells_external: bool,
    ) -> &mut Self {
        let ctx = self.ctx;
        self.word(
            LINKAGES
                .word(linkage)
                .filter(|_| spells_external || *linkage != LinkageAttr::ExternalLinkage),
        );
        self.word(DSO_LOCAL.is_set(ctx, op).then_some("dso_local")).word(keyword(
            ctx,
            op,
            &VISIBILITY,
            &VISIBILITIES,
        ))
    }

    fn section(&mut self, op: Ptr<Operation>, before: &str) -> &mut Self {
        SECTION
            .get::<StringAttr>(self.ctx, op)
            .into_iter()
            .fold(self, |w, name| w.text(before).text("section ").string(name.as_str()))
    }

    pub(super) fn function(&mut self, op: Ptr<Operation>) -> Result<()> {
        let ctx = self.ctx;
        let ((inputs, result, is_variadic), blocks) =
            (function::signature(ctx, op), ir::blocks(ctx, op));
        let arguments = blocks.first().map(|&entry| ir::arguments(ctx, entry)).unwrap_or_default();
        self.name_all(&blocks)?;
        if blocks.is_empty() {
            self.text("\ndeclare").attachments(op, " ")
        } else {
            self.text("\ndefine")
        };
        self.reach(op, &function::linkage(ctx, op), false)
            .word(function::convention(ctx, op))
            .result_attributes(op);
        self.text(" ").ty(result).text(" ");
        let name_start = self.out.len();
        self.own_name(op);
        ensure!(
            blocks.is_empty() || !self.out[name_start..].replace('"', "").starts_with("@llvm."),
            "a function whose name starts with `llvm.` is an intrinsic, and cannot have a body"
        );
        self.parameter_list(inputs.into_iter().enumerate(), is_variadic, |w, (position, ty)| {
            w.ty(ty).parameter_attributes(op, &ARG_ATTRS, position);
            arguments.get(position).into_iter().fold(w, |w, &argument| w.text(" ").value(argument))
        });
        self.word(keyword(ctx, op, &UNNAMED_ADDRESS, &ADDRESS_KINDS))
            .function_attributes(op)
            .section(op, " ");
        if let Some(alignment) =
            modifiers::NAMED_ALIGNMENT.get::<pliron_ptr::dialect::Alignment>(ctx, op)
        {
            self.text(" align ").number(alignment.bytes());
        }
        // Where kernels have no convention, one is a plain function.
        self.leftovers(op, |name| is_function_attribute(name) || name == KERNEL_MARKERS[0])?;
        if !blocks.is_empty() {
            self.attachments(op, " ").text(" {\n");
            self.problem.take().map_or(Ok(()), Err)?;
            self.blocks(&blocks)?;
            self.text("}");
        }
        self.text("\n");
        Ok(())
    }

    pub(super) fn global(&mut self, op: Ptr<Operation>) -> Result<()> {
        let ctx = self.ctx;
        let (ty, linkage, block) =
            (type_in(ctx, op, &global::TYPE), global::linkage(ctx, op), op.entry(ctx, 0));
        let value = global::INITIALIZER
            .with(ctx, op, |value| constant::typed(ctx, value, ty))
            .transpose()?;
        let is_declaration = value.is_none()
            && block.is_none()
            && matches!(linkage, LinkageAttr::ExternalLinkage | LinkageAttr::ExternalWeakLinkage);
        ensure!(
            is_declaration || SIZED.allows(ctx, ty),
            "a global of an opaque type can only be declared"
        );
        let flag =
            |prop: &pliron_ptr_syntax::spec::Prop, word| prop.is_set(ctx, op).then_some(word);
        self.own_name(op)
            .text(" =")
            .reach(op, &linkage, is_declaration)
            .word(flag(&global::THREAD_LOCAL, "thread_local"));
        self.word(keyword(ctx, op, &UNNAMED_ADDRESS, &ADDRESS_KINDS))
            .space_unless_default(global::space(ctx, op));
        self.word(flag(&global::EXTERNALLY_INITIALIZED, "externally_initialized"));
        self.word(flag(&global::CONSTANT, "constant").or(Some("global")))
            .text(" ")
            .ty(ty)
            .text(if is_declaration { "" } else { " " });
        self.problem.take().map_or(Ok(()), Err)?;
        match (value, block) {
            (Some(value), _) => _ = self.constant(&*value),
            (_, Some(block)) => self.initializer(block)?,
            _ if is_declaration => {}
            _ => {
                _ = self.text(if linkage == LinkageAttr::CommonLinkage {
                    "zeroinitializer"
                } else {
                    "undef"
                })
            }
        }
        self.section(op, ", ")
            .alignment(modifiers::of(ctx, op).alignment)
            .attachments(op, ", ")
            .text("\n");
        self.leftovers(op, |_| false)
    }
}
