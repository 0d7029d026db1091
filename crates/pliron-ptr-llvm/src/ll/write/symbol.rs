//! Functions and globals.

use pliron_llvm::attributes::LinkageAttr;
use pliron_ptr::function::{GPU_KERNEL, RES_ATTRS};

use super::Writer;
use super::typed::symbol_in;
use crate::ir::address::type_in;
use crate::ir::attributes;
use crate::ir::constant::Constant;
use crate::ir::expression::{ExpressionAttr, Operator, WAS_CONSTANT};
use crate::ir::symbol::*;
use crate::ir::{alias, comdat, constant, fold, function, global, modifiers};
use crate::mlir::module::STRUCTORS;
use crate::prelude::*;
use crate::version::Part;
use crate::version::feature::PTX_KERNEL_CONVENTION;

fn is_unnamed(name: &Identifier) -> bool {
    symbol::unescape(name).starts_with(UNNAMED.as_bytes())
}

impl Writer<'_> {
    /// Numbers the symbols that have no name.
    pub(super) fn number_unnamed(&mut self, items: &[Ptr<Operation>]) {
        let names = items.iter().filter_map(|&op| symbol::defined_by(self.ctx, op));
        self.unnamed = names.filter(is_unnamed).zip(0..).collect();
    }

    /// Gives up on a part of a module, if another part defines `name`. The whole is written instead.
    pub(super) fn needs_in_this_part(&mut self, name: &Identifier) {
        if !self.definitions.symbols.contains(name) {
            let name = symbol::show(name);
            self.cannot_spell(error!("this use of {name} cannot be written apart from it"));
        }
    }

    /// The space that a symbol is in. An op of another part is not lowered, and may not say.
    pub(super) fn space_of_symbol(&mut self, name: &Identifier) -> Option<AddressSpace> {
        let own = space(self.ctx, self.definitions.get(name)?, &self.env.target);
        if own.is_none() {
            self.needs_in_this_part(name);
        }
        own
    }

    pub(super) fn symbol(&mut self, name: &Identifier) -> &mut Self {
        if let Some(&number) = self.unnamed.get(name) {
            return self.text("@").number(number);
        }
        let own = symbol::unescape(name);
        if own.starts_with(UNNAMED.as_bytes()) {
            self.needs_in_this_part(name);
        }
        let stated =
            self.definitions.get(name).and_then(|op| LINK_NAME.get::<StringAttr>(self.ctx, op));
        self.text("@").name(stated.as_ref().map_or(&own, |name| name.as_str().as_bytes()))
    }

    /// A constant that no op holds, such as one in metadata, whose symbols are resolved only here.
    pub(super) fn linked_constant(&mut self, value: &dyn Attribute) -> Result<&mut Self> {
        self.definitions.check_constant(value, None)?;
        match symbol_in(value).filter(|_| self.is_typed()) {
            Some(name) => Ok(self.typed_symbol(name)),
            None => Ok(self.typed_constant(value)),
        }
    }

    fn own_name(&mut self, op: Ptr<Operation>) -> &mut Self {
        self.symbol(&symbol::defined_by(self.ctx, op).expect("a verified symbol has a name"))
    }

    /// The linkage, preemption, visibility and DLL storage. Only a global's declaration spells out
    /// `external`.
    fn linkage(
        &mut self,
        op: Ptr<Operation>,
        linkage: &LinkageAttr,
        spells_external: bool,
    ) -> &mut Self {
        let ctx = self.ctx;
        self.newer_keyword(
            LINKAGES
                .word(linkage)
                .filter(|_| spells_external || *linkage != LinkageAttr::ExternalLinkage),
        );
        self.keyword(DSO_LOCAL.is_set(ctx, op).then_some("dso_local"))
            .keyword(keyword(ctx, op, &VISIBILITY, &VISIBILITIES))
            .keyword(keyword(ctx, op, &DLL_STORAGE, &DLL_STORAGES))
    }

    /// `before` and the string in `prop`, if there is one.
    pub(super) fn setting(&mut self, op: Ptr<Operation>, before: &str, prop: &Prop) -> &mut Self {
        let Some(text) = prop.get::<StringAttr>(self.ctx, op) else { return self };
        // That section marks LLVM's own globals, and is in no object file.
        if text.as_str() != "llvm.metadata" {
            self.spelling(Part::Keyword, before.trim_matches([' ', ',']));
        }
        self.text(before).string(text.as_str())
    }

    fn comdat(&mut self, op: Ptr<Operation>, before: &str) -> &mut Self {
        let Some(name) = comdat::of(self.ctx, op) else { return self };
        if self.original.is_some() && *symbol::unescape(&name) == *link_name(self.ctx, op) {
            return self.text(before).text("comdat");
        }
        self.text(before).text("comdat($").name(&symbol::unescape(&name)).text(")")
    }

    /// The comdats in an `llvm.comdat`.
    pub(super) fn comdats(&mut self, table: Ptr<Operation>) {
        for op in ir::nested(self.ctx, table) {
            let name = link_name(self.ctx, op);
            let selection = comdat::SELECTION.get(self.ctx, op);
            let selection = selection.and_then(|one| comdat::SELECTIONS.word(&one));
            self.text("$").name(&name).text(" = comdat").newer_keyword(selection).text("\n");
            self.text(if self.original.is_some() { "\n" } else { "" });
        }
    }

    /// All of a global, alias or indirect function up to its space.
    fn assignment(&mut self, op: Ptr<Operation>, is_declaration: bool) -> &mut Self {
        let ctx = self.ctx;
        self.own_name(op).text(" =").linkage(op, &global::linkage(ctx, op), is_declaration);
        if global::THREAD_LOCAL.is_set(ctx, op) {
            self.text(" thread_local");
            if let Some(model) = keyword(ctx, op, &global::TLS_MODEL, &global::TLS_MODELS) {
                self.text("(").text(model).text(")");
            }
        }
        self.keyword(keyword(ctx, op, &UNNAMED_ADDRESS, &ADDRESS_KINDS))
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
            _ if self.is_typed() => {
                self.constant_address(&*aliasee, type_in(ctx, op, &alias::ALIAS_TYPE))
            }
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
            .newer_keyword(Some("ifunc"))
            .text(" ")
            .ty(type_in(ctx, op, &alias::IFUNC_TYPE))
            .text(", ");
        self.typed_constant(&*resolver)
            .setting(op, ", partition ", &PARTITION)
            .attachments(op, ", ")?
            .text("\n");
        self.leftovers(op, |_| false)
    }

    pub(super) fn function(&mut self, op: Ptr<Operation>) -> Result<()> {
        let ctx = self.ctx;
        let ((inputs, result, is_variadic), blocks) =
            (function::signature(ctx, op), ir::blocks(ctx, op));
        let arguments = blocks.first().map(|&entry| ir::arguments(ctx, entry)).unwrap_or_default();
        self.name_all(&blocks)?;
        self.text("\n").attribute_comment(op)?;
        if blocks.is_empty() {
            self.text("declare").attachments(op, " ")?
        } else {
            self.text("define")
        };
        // A pass may have marked a kernel after the lowering.
        let marked = || Function::of(ctx, op)?.kernel_convention(ctx, &self.env.target);
        // Else an annotation marks it.
        let is_stated = |it: &&str| *it != "ptx_kernel" || self.consumer.has(PTX_KERNEL_CONVENTION);
        let convention = function::convention(ctx, op).or_else(marked).filter(is_stated);
        self.linkage(op, &function::linkage(ctx, op), false)
            .newer_keyword(convention)
            .parameter_attributes(op, &RES_ATTRS, 0)?;
        let pointees = self.pointees(&[op]);
        self.text(" ").ty(result).text(" ").own_name(op);
        self.parameters(op, &inputs, &arguments, &pointees, Self::definition)?
            .close_parameters(&inputs, is_variadic);
        self.keyword(keyword(ctx, op, &UNNAMED_ADDRESS, &ADDRESS_KINDS));
        let target = &self.env.target;
        if let Some(own) =
            space(ctx, op, target).filter(|&own| own != target.layout().program_space())
        {
            self.space(own);
        }
        let mut stated = modifiers::of(ctx, op);
        stated.alignment =
            stated.alignment.filter(|_| self.spelling(Part::Keyword, "align(function)").is_some());
        self.function_attributes(op)?
            .setting(op, " section ", &SECTION)
            .setting(op, " partition ", &PARTITION)
            .comdat(op, " ")
            .alignment(op, " ", &stated)
            .setting(op, " gc ", &function::COLLECTOR);
        if let Some(name) = function::PERSONALITY.get::<IdentifierAttr>(ctx, op) {
            self.newer_keyword(Some("personality")).text(" ").typed_symbol(name.as_ref());
        }
        // Where kernels have no convention, one is a plain function.
        self.leftovers(op, |name| {
            attributes::is_stored_under(name)
                || [GPU_KERNEL, modifiers::WIDEST_ALIGNMENT].contains(&name)
        })?;
        if !blocks.is_empty() {
            self.guarded(op, |w| Ok(_ = w.attachments(op, " ")?.text(" {\n")))?;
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
        let flag = |prop: &Prop, word| prop.is_set(ctx, op).then_some(word);
        self.assignment(op, is_declaration).space_unless_default(global::space(ctx, op));
        self.keyword(flag(&global::EXTERNALLY_INITIALIZED, "externally_initialized"));
        self.keyword(flag(&global::CONSTANT, "constant").or(Some("global"))).text(" ");
        let value = match op.entry(ctx, 0) {
            Some(block) => Some(self.initializer(block)),
            None => global::INITIALIZER.with(ctx, op, |value| constant::typed(ctx, value, ty)),
        };
        let is_list = |list: &&(&str, _)| link_name(ctx, op) == list.0.as_bytes();
        let list = STRUCTORS.iter().filter(|_| !self.consumer.is_latest()).find(is_list);
        match (value.transpose()?, list) {
            (Some(value), Some((name, _))) => self.structor_list(name, &*value),
            (Some(value), None) => self.ty(ty).text(" ").constant(&*value),
            _ if is_declaration => self.ty(ty),
            _ if linkage == LinkageAttr::CommonLinkage => self.ty(ty).text(" zeroinitializer"),
            _ => self.ty(ty).text(" undef"),
        };
        self.setting(op, ", section ", &SECTION).setting(op, ", partition ", &PARTITION).setting(
            op,
            ", code_model ",
            &global::CODE_MODEL,
        );
        for name in
            global::SANITIZER_FLAGS.iter().filter(|name| ir::attribute(ctx, op, name).is_some())
        {
            if let Some(word) = self.spelling(Part::Keyword, &name["ptr.".len()..]) {
                self.text(", ").text(word);
            }
        }
        self.comdat(op, ", ")
            .alignment(op, ", ", &modifiers::of(ctx, op))
            .attachments(op, ", ")?
            .function_attributes(op)?
            .text("\n");
        self.leftovers(op, |name| {
            attributes::is_stored_under(name)
                || global::SANITIZER_FLAGS.contains(&name)
                || name == modifiers::WIDEST_ALIGNMENT
        })
    }
}
