//! The attributes of parameters, results and functions.

use pliron_ptr::function::{ArgFacts, METADATA, RES_ATTRS};

use super::Writer;
use crate::ir::attributes::{Attribute, Attributes};
use crate::ir::parameter_attribute::{self as parameter, Argument, ParameterAttribute};
use crate::ir::zero::ZERO_IS_ADDRESS;
use crate::metadata::NAMED_METADATA;
use crate::metadata::debug::GLOBAL_EXPRESSIONS;
use crate::prelude::*;
use crate::version::feature::*;
use crate::version::{Fate, Part};

/// Attributes whose meaning is LLVM's or a vendor's, so that leaving one out could change the program.
const MEANINGFUL: [&str; 4] = ["llvm.", "nvvm.", "rocdl.", "gpu."];

impl Writer<'_> {
    /// Accounts for the named attributes that are neither properties of `op` nor `written`.
    pub(super) fn leftovers(
        &mut self,
        op: Ptr<Operation>,
        written: impl Fn(&str) -> bool,
    ) -> Result<()> {
        let Some(attributes) = ir::attributes(self.ctx, op) else { return Ok(()) };
        if attributes.iter().all(|(name, _)| name == METADATA) {
            return Ok(());
        }
        let spec = OpSpec::of(self.ctx, op);
        let is_left = |name: &&str| {
            ![METADATA, NAMED_METADATA, GLOBAL_EXPRESSIONS, ZERO_IS_ADDRESS].contains(name)
                && !spec.is_some_and(|spec| spec.has_prop(name))
                && !written(name)
        };
        attributes
            .iter()
            .map(|(name, _)| name)
            .filter(is_left)
            .try_for_each(|name| self.leave_out(op, name))
    }

    fn leave_out(&self, op: Ptr<Operation>, name: &str) -> Result<()> {
        if MEANINGFUL.iter().any(|dialect| name.starts_with(dialect)) {
            return Err(op.blame(
                self.ctx,
                error!(
                    "has the attribute `{}`, which cannot be written to LLVM IR",
                    name.escape_debug()
                ),
            ));
        }
        self.env.dropped(op.deref(self.ctx).loc(), name);
        Ok(())
    }

    /// The attributes of the argument or result at `position`, as `prop` lists them.
    pub(super) fn parameter_attributes(
        &mut self,
        op: Ptr<Operation>,
        prop: &Prop,
        position: usize,
    ) -> Result<&mut Self> {
        let ctx = self.ctx;
        let list = ir::attribute(ctx, op, prop.name());
        let facts = list.as_ref().and_then(|list| list.downcast_ref::<VecAttr>()?.0.get(position));
        let Some(mut facts) = facts.and_then(|facts| facts.downcast_ref::<DictionaryAttr>()) else {
            return Ok(self);
        };
        let translated;
        if facts.iter().any(|(name, _)| ParameterAttribute::named(name).is_none()) {
            translated = ArgFacts::from(facts.clone()).in_llvm_terms();
            facts = translated.attributes();
        }
        let (start, is_result) = (self.out.len(), prop.name() == RES_ATTRS.name());
        for (name, value) in facts.iter() {
            match ParameterAttribute::named(name).filter(|it| it.suits_results || !is_result) {
                // A pass has found out more than the text said.
                Some(_) if name == parameter::CAPTURES && facts.contains(parameter::NO_CAPTURE) => {
                }
                Some(known) => self.parameter_attribute(known.word(), known.argument(ctx, value)?),
                None if name == parameter::STRINGS => {
                    for (name, value) in parameter::strings(ctx, value)? {
                        self.string_attribute(name, value.unwrap_or_default());
                    }
                }
                None => self.leave_out(op, name)?,
            }
        }
        self.order_attributes(start);
        Ok(self)
    }

    fn parameter_attribute(&mut self, keyword: &str, argument: Argument<'_>) {
        if keyword == "nocapture"
            || keyword == "captures" && matches!(argument, Argument::Text("none"))
        {
            let word = self.spelling(Part::Attribute, "captures(none)");
            self.keyword(word);
            return;
        }
        let Some(keyword) = self.spelling(Part::Attribute, keyword) else { return };
        self.text(" ").text(keyword);
        match argument {
            Argument::None => self,
            // The pointer says it.
            Argument::Type(_)
                if self.consumer.is_libnvvm && !self.consumer.has(TYPED_ATTRIBUTES) =>
            {
                self
            }
            Argument::Number(bytes) if keyword == "align" => self.text(" ").number(bytes),
            Argument::Number(number) => self.text("(").number(number).text(")"),
            Argument::Type(ty) => self.text("(").ty(ty).text(")"),
            Argument::Range([ty, low, high]) => self.text(&format!("({ty} {low}, {high})")),
            Argument::Text(text) => self.text("(").text(text).text(")"),
        };
    }

    fn string_attribute(&mut self, name: &str, mut value: &str) {
        if !self.consumer.is_latest()
            && let Fate::Respelled(older) =
                self.consumer.fate(Part::Attribute, &[name, "=", value].concat())
        {
            value = older;
        }
        self.text(" ").string(name);
        if !value.is_empty() {
            self.text("=").string(value);
        }
    }

    pub(super) fn function_attributes(&mut self, op: Ptr<Operation>) -> Result<&mut Self> {
        let (op, start) = (op.deref(self.ctx), self.out.len());
        self.attribute_list(Attributes::of(self.ctx, &op)?);
        self.refer_to_group(start);
        Ok(self)
    }

    pub(super) fn attribute_list(&mut self, attributes: Attributes<'_>) {
        let mut keywords = SmallVec::<[_; 16]>::new();
        for attribute in attributes.0 {
            match attribute {
                Attribute::Keyword(keyword) => keywords.push(keyword),
                Attribute::Valued(valued, bits)
                    if valued.word == "memory" && !self.consumer.has(TARGET_MEMORY) =>
                {
                    keywords.extend(self.older_memory(valued, bits));
                }
                Attribute::Valued(valued, _) => {
                    let word = if valued.word == "alignstack" {
                        "alignstack(function)"
                    } else {
                        valued.word
                    };
                    if self.spelling(Part::Attribute, word).is_some() {
                        self.keyword(Some(valued.word))
                            .text("(")
                            .text(&attribute.value())
                            .text(")");
                    }
                }
                Attribute::String(name, value) => self.string_attribute(name, value),
            }
        }
        keywords.sort_unstable();
        keywords.dedup();
        for keyword in keywords {
            let keyword = self.spelling(Part::Attribute, keyword);
            self.keyword(keyword);
        }
    }
}
