//! The attributes of parameters, results and functions.

use pliron::attribute::AttrObj;
use pliron::builtin::attributes::{StringAttr, TypeAttr, UnitAttr, VecAttr};
use pliron::context::Ptr;
use pliron::operation::Operation;
use pliron_llvm::llvm_attrs::{LlvmAttrValue, LlvmAttributesAttr};
use pliron_ptr::function::{ArgFacts, METADATA, PASSTHROUGH, RES_ATTRS};
use pliron_ptr_syntax::builtin::{DictionaryAttr, VerbatimAttr, string_bytes, u64_value};
use pliron_ptr_syntax::ir::{self, OpExt};
use pliron_ptr_syntax::print::show_attr;
use pliron_ptr_syntax::spec::{OpSpec, Prop};
use pliron_ptr_syntax::{Result, bail, ensure, error};
use smallvec::SmallVec;

use super::Writer;
use crate::ir::function_attribute::{FLAGS, STRINGS, Valued, keyword};
use crate::ir::parameter_attribute::{self as parameter, Form, ParameterAttribute};
use crate::ir::zero::ZERO_IS_ADDRESS;
use crate::metadata::NAMED_METADATA;
use crate::metadata::debug::GLOBAL_EXPRESSIONS;

/// Pairs that LLVM refuses on one function.
const CONFLICTS: &[[&str; 2]] = &[
    ["alwaysinline", "noinline"],
    ["alwaysinline", "optnone"],
    ["optnone", "optsize"],
    ["minsize", "optnone"],
];

/// Attributes whose meaning is LLVM's or a vendor's, so that leaving one out could change the program.
const MEANINGFUL: [&str; 4] = ["llvm.", "nvvm.", "rocdl.", "gpu."];

pub(super) fn is_function_attribute(name: &str) -> bool {
    name == PASSTHROUGH || FLAGS.iter().chain(STRINGS).any(|row| row.0 == name)
}

/// The names and values in a list such as `passthrough`. No value is the same as an empty one.
fn entries(list: &AttrObj) -> Option<Vec<(&[u8], &[u8])>> {
    let entries = list.downcast_ref::<VecAttr>()?.0.iter();
    let pairs =
        entries.map(|entry| match entry.downcast_ref::<VecAttr>().map(|pair| &pair.0[..]) {
            Some([name, value]) => string_bytes(&**name).zip(string_bytes(&**value)),
            _ => string_bytes(&**entry).map(|name| (name, &[][..])),
        });
    pairs.collect()
}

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
        entries(list)?.into_iter().for_each(|(name, value)| self.string_attribute(name, value));
        Some(())
    }

    fn string_attribute(&mut self, name: &[u8], value: &[u8]) {
        self.require(super::rules::string_attribute(name, value));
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
        let (ctx, mut words) = (self.ctx, SmallVec::new());
        for (name, value) in ir::attributes(ctx, op).iter().flat_map(|all| all.iter()) {
            if let Some(&(_, word)) = FLAGS.iter().find(|row| row.0 == name) {
                ensure!(value.is::<UnitAttr>(), "cannot have a value for `{name}`");
                words.push(word);
            } else if let Some((_, key)) = STRINGS.iter().find(|row| row.0 == name) {
                let text = string_bytes(&**value)
                    .ok_or_else(|| error!("must have a string for `{name}`"))?;
                self.string_attribute(key.as_bytes(), text);
            } else if name == PASSTHROUGH {
                let wrong =
                    || error!("must have an array of strings and pairs of strings for `{name}`");
                for (name, value) in entries(value).ok_or_else(wrong)? {
                    self.function_attribute(name, value, &mut words)?;
                }
            }
        }
        let operation = op.deref(ctx);
        let native = operation.attributes.0.values().filter_map(|field| field.downcast_ref());
        for (name, value) in native.flat_map(LlvmAttributesAttr::iter) {
            match value {
                LlvmAttrValue::Unit => self.function_attribute(name.as_bytes(), b"", &mut words)?,
                LlvmAttrValue::Int(number) => self.function_attribute(
                    name.as_bytes(),
                    number.to_string().as_bytes(),
                    &mut words,
                )?,
                LlvmAttrValue::Str(text) => self.string_attribute(name.as_bytes(), text.as_bytes()),
                LlvmAttrValue::Type(_) => bail!("cannot have a type for the attribute {name:?}"),
            }
        }
        words.sort_unstable();
        words.dedup();
        if let Some([first, second]) =
            CONFLICTS.iter().find(|pair| pair.iter().all(|word| words.contains(word)))
        {
            bail!("cannot be both `{first}` and `{second}`");
        }
        ensure!(
            !words.contains(&"optnone") || words.contains(&"noinline"),
            "must be `noinline` to be `optnone`"
        );
        words.into_iter().for_each(|word| _ = self.word(Some(word)));
        Ok(())
    }

    /// Writes an attribute, or adds it to `words` if it is only a word.
    fn function_attribute(
        &mut self,
        name: &[u8],
        value: &[u8],
        words: &mut SmallVec<[&'static str; 16]>,
    ) -> Result<()> {
        let word = str::from_utf8(name).unwrap_or_default();
        match (keyword(word), Valued::called(word)) {
            (Some(word), _) if value.is_empty() => words.push(word),
            (_, Some(valued)) => {
                let value = String::from_utf8_lossy(value);
                let argument = valued.argument(&value).ok_or_else(|| {
                    error!("cannot have the value {value:?} for the attribute `{word}`")
                })?;
                self.word(Some(word)).text("(").text(&argument).text(")");
            }
            (Some(_), None) => bail!("cannot have a value for the attribute `{word}`"),
            (None, None) => self.string_attribute(name, value),
        }
        Ok(())
    }

    pub(super) fn result_attributes(&mut self, op: Ptr<Operation>) -> &mut Self {
        self.parameter_attributes(op, &RES_ATTRS, 0)
    }
}
