//! Functions and globals.

use pliron::attribute::Attribute;
use pliron::basic_block::BasicBlock;
use pliron::builtin::attributes::{IdentifierAttr, StringAttr};
use pliron::context::Ptr;
use pliron::identifier::Identifier;
use pliron::operation::Operation;
use pliron_llvm::attributes::{LinkageAttr, SymbolAddrAttr};
use pliron_ptr::function::{ARG_ATTRS, KERNEL_MARKERS};
use pliron_ptr::space::AddressSpace;
use pliron_ptr_syntax::ir::{self, OpExt};
use pliron_ptr_syntax::spec::Prop;
use pliron_ptr_syntax::{Diagnostic, Result, ensure, error, symbol};

use super::Writer;
use crate::ir::address::type_in;
use crate::ir::attributes;
use crate::ir::constant::Constant;
use crate::ir::expression::{ExpressionAttr, Operator, WAS_CONSTANT};
use crate::ir::symbol::*;
use crate::ir::types::{SIZED, space_of};
use crate::ir::{alias, comdat, constant, fold, function, global, modifiers};

fn is_unnamed(name: &Identifier) -> bool {
    symbol::unescape(name).starts_with(UNNAMED.as_bytes())
}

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
        for name in items.iter().filter_map(|&op| symbol::defined_by(ctx, op)) {
            if is_unnamed(&name) {
                let next = self.unnamed.len();
                self.unnamed.insert(name, next);
            }
        }
        errors
    }

    /// The op that defines `name`, here or in the rest of a module that this is a part of.
    pub(super) fn definition(&self, name: &Identifier) -> Option<Ptr<Operation>> {
        self.symbols.get(name).copied().or_else(|| self.env.outside_symbol(name))
    }

    /// Fails for what only the whole module tells of a symbol that another part defines.
    fn elsewhere(&mut self, name: &Identifier) -> &mut Self {
        self.fail(error!("this use of {} cannot be written apart from it", symbol::show(name)))
    }

    /// The space that a symbol is in. An op of another part is not lowered, and may not say.
    pub(super) fn space_of_symbol(&mut self, name: &Identifier) -> Option<AddressSpace> {
        let own = space(self.ctx, self.definition(name)?, &self.env.target);
        if own.is_none() && !self.symbols.contains_key(name) {
            self.elsewhere(name);
        }
        own
    }

    pub(super) fn symbol(&mut self, name: &Identifier) -> &mut Self {
        if let Some(&number) = self.unnamed.get(name) {
            return self.text("@").number(number);
        }
        match self.definition(name) {
            Some(_) if !self.symbols.contains_key(name) && is_unnamed(name) => self.elsewhere(name),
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
        let name = address.symbol();
        if symbol::unescape(name).starts_with(b"llvm.")
            && self
                .definition(name)
                .is_some_and(|op| Operation::is_op::<pliron_llvm::ops::FuncOp>(op, ctx))
        {
            let name = symbol::show(name);
            return self.fail(error!("the intrinsic {name} has no address, and must be called with the types that it is declared with"));
        }
        match self
            .space_of_symbol(address.symbol())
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
        self.word(DSO_LOCAL.is_set(ctx, op).then_some("dso_local"))
            .word(keyword(ctx, op, &VISIBILITY, &VISIBILITIES))
            .word(keyword(ctx, op, &DLL_STORAGE, &DLL_STORAGES))
    }

    /// `before` and the string in `prop`, if there is one.
    fn setting(&mut self, op: Ptr<Operation>, before: &str, prop: &Prop) -> &mut Self {
        prop.get::<StringAttr>(self.ctx, op)
            .into_iter()
            .fold(self, |w, name| w.text(before).string(name.as_str()))
    }

    fn comdat(&mut self, op: Ptr<Operation>, before: &str) -> &mut Self {
        match comdat::of(self.ctx, op) {
            Some(name) if self.comdats.contains(&name) => {
                self.text(before).text("comdat($").name(&symbol::unescape(&name)).text(")")
            }
            Some(name) => self.fail(error!("the comdat {} is not defined", symbol::show(&name))),
            None => self,
        }
    }

    /// The comdats in an `llvm.comdat`.
    pub(super) fn comdats(&mut self, table: Ptr<Operation>) -> Result<()> {
        let ctx = self.ctx;
        for op in ir::blocks(ctx, table).into_iter().flat_map(|block| block.iter(ctx)) {
            let name = symbol::defined_by(ctx, op).expect("a verified comdat has a name");
            let selection =
                comdat::SELECTION.get(ctx, op).and_then(|one| comdat::SELECTIONS.word(&one));
            self.text("$")
                .name(&symbol::unescape(&name))
                .text(" = comdat")
                .word(selection)
                .text("\n");
            ensure!(
                self.comdats.insert(name.clone()),
                "the comdat {} is defined twice",
                symbol::show(&name)
            );
        }
        Ok(())
    }

    /// All of a global, alias or indirect function up to its space.
    fn assignment(&mut self, op: Ptr<Operation>, is_declaration: bool) -> &mut Self {
        let ctx = self.ctx;
        self.own_name(op).text(" =").reach(op, &global::linkage(ctx, op), is_declaration);
        if global::THREAD_LOCAL.is_set(ctx, op) {
            let model = keyword(ctx, op, &global::TLS_MODEL, &global::TLS_MODELS);
            model
                .into_iter()
                .fold(self.text(" thread_local"), |w, model| w.text("(").text(model).text(")"));
        }
        self.word(keyword(ctx, op, &UNNAMED_ADDRESS, &ADDRESS_KINDS))
    }

    fn initializer(&mut self, block: Ptr<BasicBlock>) -> Result<Constant> {
        let value = fold::initializer(self.ctx, block)?;
        for op in block.iter(self.ctx) {
            self.leftovers(op, |name| name == WAS_CONSTANT)?;
        }
        Ok(value)
    }

    pub(super) fn alias(&mut self, op: Ptr<Operation>) -> Result<()> {
        let ctx = self.ctx;
        let aliasee = self.initializer(op.entry(ctx, 0).expect("a verified alias has a block"))?;
        self.assignment(op, false)
            .text(" alias ")
            .ty(type_in(ctx, op, &alias::ALIAS_TYPE))
            .text(", ");
        // LLVM reads these expressions here without their type.
        let expression = (&*aliasee as &dyn Attribute).downcast_ref::<ExpressionAttr>();
        match expression.map(|expression| expression.operator) {
            Some(Operator::Instruction(_)) => self.constant(&*aliasee),
            _ => self.typed_constant(&*aliasee),
        };
        self.setting(op, ", partition ", &PARTITION).text("\n");
        self.leftovers(op, |_| false)
    }

    pub(super) fn indirect_function(&mut self, op: Ptr<Operation>) -> Result<()> {
        let ctx = self.ctx;
        let resolver =
            fold::address_in(ctx, op, &alias::RESOLVER, type_in(ctx, op, &alias::RESOLVER_TYPE))?;
        self.assignment(op, false)
            .text(" ifunc ")
            .ty(type_in(ctx, op, &alias::IFUNC_TYPE))
            .text(", ");
        self.typed_constant(&*resolver)
            .setting(op, ", partition ", &PARTITION)
            .attachments(op, ", ")
            .text("\n");
        self.leftovers(op, |_| false)
    }

    pub(super) fn function(&mut self, op: Ptr<Operation>) -> Result<()> {
        let ctx = self.ctx;
        let ((inputs, result, is_variadic), blocks) =
            (function::signature(ctx, op), ir::blocks(ctx, op));
        let arguments = blocks.first().map(|&entry| ir::arguments(ctx, entry)).unwrap_or_default();
        self.name_all(op, &blocks)?;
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
        let is_intrinsic =
            self.out[name_start..].trim_start_matches(['@', '"']).starts_with("llvm.");
        super::rules::signature(ctx, &inputs, result, is_intrinsic)?;
        ensure!(
            blocks.is_empty() || !is_intrinsic,
            "a function whose name starts with `llvm.` is an intrinsic, and cannot have a body"
        );
        self.parameter_list(inputs.into_iter().enumerate(), is_variadic, |w, (position, ty)| {
            w.ty(ty).parameter_attributes(op, &ARG_ATTRS, position);
            arguments.get(position).into_iter().fold(w, |w, &argument| w.text(" ").value(argument))
        });
        self.word(keyword(ctx, op, &UNNAMED_ADDRESS, &ADDRESS_KINDS));
        let target = &self.env.target;
        if let Some(own) =
            space(ctx, op, target).filter(|&own| own != target.layout().program_space())
        {
            self.space(own);
        }
        self.function_attributes(op)
            .setting(op, " section ", &SECTION)
            .setting(op, " partition ", &PARTITION)
            .comdat(op, " ")
            .alignment(op, " ", &modifiers::of(ctx, op))
            .setting(op, " gc ", &function::COLLECTOR);
        if let Some(name) = function::PERSONALITY.get::<IdentifierAttr>(ctx, op) {
            let own = self.space_of_symbol(name.as_ref());
            self.text(" personality ptr")
                .space_unless_default(own.unwrap_or_default())
                .text(" ")
                .symbol(name.as_ref());
        }
        // Where kernels have no convention, one is a plain function.
        self.leftovers(op, |name| {
            attributes::is_stored_under(name)
                || [KERNEL_MARKERS[0], modifiers::WIDEST_ALIGNMENT].contains(&name)
        })?;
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
        let (ty, linkage) = (type_in(ctx, op, &global::TYPE), global::linkage(ctx, op));
        let is_declaration = global::is_declaration(ctx, op);
        ensure!(
            is_declaration || SIZED.allows(ctx, ty),
            "a global of an opaque type can only be declared"
        );
        let flag = |prop: &Prop, word| prop.is_set(ctx, op).then_some(word);
        self.assignment(op, is_declaration).space_unless_default(global::space(ctx, op));
        self.word(flag(&global::EXTERNALLY_INITIALIZED, "externally_initialized"));
        self.word(flag(&global::CONSTANT, "constant").or(Some("global"))).text(" ").ty(ty);
        let value = match op.entry(ctx, 0) {
            Some(block) => Some(self.initializer(block)),
            None => global::INITIALIZER.with(ctx, op, |value| constant::typed(ctx, value, ty)),
        };
        match value.transpose()? {
            Some(value) => self.text(" ").constant(&*value),
            None if is_declaration => self,
            None if linkage == LinkageAttr::CommonLinkage => self.text(" zeroinitializer"),
            None => self.text(" undef"),
        };
        self.setting(op, ", section ", &SECTION).setting(op, ", partition ", &PARTITION).setting(
            op,
            ", code_model ",
            &global::CODE_MODEL,
        );
        for name in
            global::SANITIZER_FLAGS.iter().filter(|name| ir::attribute(ctx, op, name).is_some())
        {
            self.text(", ").text(&name["ptr.".len()..]);
        }
        self.comdat(op, ", ")
            .alignment(op, ", ", &modifiers::of(ctx, op))
            .attachments(op, ", ")
            .function_attributes(op)
            .text("\n");
        self.leftovers(op, |name| {
            attributes::is_stored_under(name)
                || global::SANITIZER_FLAGS.contains(&name)
                || name == modifiers::WIDEST_ALIGNMENT
        })
    }
}
