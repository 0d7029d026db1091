//! The attributes of parameters, results and functions.

use pliron::attribute::AttrObj;
use pliron::builtin::attributes::{StringAttr, TypeAttr, UnitAttr, VecAttr};
use pliron::context::Ptr;
use pliron::operation::Operation;
use pliron_ptr::function::{ArgFacts, METADATA, RES_ATTRS, passthrough_entry};
use pliron_ptr_syntax::builtin::{DictionaryAttr, VerbatimAttr, u64_value};
use pliron_ptr_syntax::ir::{self, OpExt};
use pliron_ptr_syntax::print::show_attr;
use pliron_ptr_syntax::spec::{OpSpec, Prop};
use pliron_ptr_syntax::{Result, error};
use smallvec::SmallVec;

use super::Writer;
use crate::ir::attributes::{Attribute, Attributes};
use crate::ir::parameter_attribute::{self as parameter, Form, ParameterAttribute};
use crate::ir::zero::ZERO_IS_ADDRESS;
use crate::metadata::NAMED_METADATA;
use crate::metadata::debug::GLOBAL_EXPRESSIONS;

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
    ) -> &mut Self {
        let list = ir::attribute(self.ctx, op, prop.name());
        let facts = list.as_ref().and_then(|list| list.downcast_ref::<VecAttr>()?.0.get(position));
        let Some(facts) = facts.and_then(|facts| facts.downcast_ref::<DictionaryAttr>()) else {
            return self;
        };
        let facts = ArgFacts::from(facts.clone()).in_llvm_terms();
        let facts = facts.attributes();
        let is_result = prop.name() == RES_ATTRS.name();
        for (name, value) in facts.iter() {
            let written = match ParameterAttribute::named(name)
                .filter(|known| known.suits_results || !is_result)
            {
                // A pass has found out more than the text said.
                Some(_) if name == parameter::CAPTURES && facts.contains(parameter::NO_CAPTURE) => {
                    Some(())
                }
                Some(known) => self.fact(known, value),
                None if name == parameter::STRINGS => self.string_attributes(value),
                None => {
                    Some(self.leave_out(op, name).unwrap_or_else(|problem| _ = self.fail(problem)))
                }
            };
            if written.is_none() {
                self.fail(op.blame(
                    self.ctx,
                    error!("cannot have `{name}` = {}", show_attr(self.ctx, &**value)),
                ));
            }
        }
        self
    }

    /// Nothing, if the value does not suit the attribute.
    fn fact(&mut self, attribute: &ParameterAttribute, value: &AttrObj) -> Option<()> {
        let (ctx, word) = (self.ctx, attribute.word());
        self.text(" ").text(if word == "nocapture" { "captures(none)" } else { word });
        match attribute.form {
            Form::Flag => value.is::<UnitAttr>().then_some(self)?,
            Form::Number if word == "align" => self.text(" ").number(u64_value(ctx, &**value)?),
            Form::Number => self.text("(").number(u64_value(ctx, &**value)?).text(")"),
            Form::Type => {
                self.text("(").ty(value.downcast_ref::<TypeAttr>()?.clone().into()).text(")")
            }
            Form::Range => {
                let [ty, low, high] =
                    parameter::range_parts(VerbatimAttr::body(&**value, parameter::RANGE)?)?;
                self.text("(").text(ty).text(" ").text(low).text(", ").text(high).text(")")
            }
            Form::Text(is_valid) => {
                let text =
                    value.downcast_ref::<StringAttr>().filter(|text| is_valid(text.as_str()))?;
                self.text("(").text(text.as_str()).text(")")
            }
        };
        Some(())
    }

    /// Nothing, unless `list` has strings and pairs of strings.
    pub(super) fn string_attributes(&mut self, list: &AttrObj) -> Option<()> {
        for entry in &list.downcast_ref::<VecAttr>()?.0 {
            let (name, value) = passthrough_entry(self.ctx, entry).ok()?;
            self.string_attribute(name, value.unwrap_or_default());
        }
        Some(())
    }

    fn string_attribute(&mut self, name: &str, value: &str) {
        self.text(" ").string(name);
        if !value.is_empty() {
            self.text("=").string(value);
        }
    }

    pub(super) fn function_attributes(&mut self, op: Ptr<Operation>) -> &mut Self {
        match self.try_function_attributes(op) {
            Ok(()) => self,
            Err(problem) => self.fail(op.blame(self.ctx, problem)),
        }
    }

    fn try_function_attributes(&mut self, op: Ptr<Operation>) -> Result<()> {
        let (op, mut keywords) = (op.deref(self.ctx), SmallVec::<[_; 16]>::new());
        for attribute in Attributes::of(self.ctx, &op)?.0 {
            match attribute {
                Attribute::Keyword(keyword) => keywords.push(keyword),
                Attribute::Valued(valued, _) => {
                    self.word(Some(valued.word)).text("(").text(&attribute.value()).text(")");
                }
                Attribute::String(name, value) => self.string_attribute(name, value),
            }
        }
        keywords.sort_unstable();
        keywords.dedup();
        for keyword in keywords {
            self.word(Some(keyword));
        }
        Ok(())
    }

    pub(super) fn result_attributes(&mut self, op: Ptr<Operation>) -> &mut Self {
        self.parameter_attributes(op, &RES_ATTRS, 0)
    }
}
