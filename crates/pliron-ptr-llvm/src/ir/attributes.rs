//! The attributes of a function, call or global, by LLVM's names.
//!
//! An op holds them as MLIR spells them, so that MLIR's text needs no translation: a few under
//! names of their own, such as `no_unwind`, and the others in the list `passthrough`. An op that
//! pliron-llvm built may also have an [`LlvmAttributesAttr`]. Passes see one set, [`Attributes`].

use pliron_llvm::llvm_attrs::{LlvmAttrValue, LlvmAttributesAttr};
use pliron_ptr::function::{PASSTHROUGH, passthrough_entry};
use pliron_ptr_syntax::builtin::string_attr;

use super::function_attribute::{Valued, check_string, keyword};
use crate::prelude::*;

/// MLIR's name and LLVM's for the keywords that are not in `passthrough`.
const NAMED_KEYWORDS: &[(&str, &str)] = &[
    ("always_inline", "alwaysinline"),
    ("convergent", "convergent"),
    ("inline_hint", "inlinehint"),
    ("no_inline", "noinline"),
    ("no_unwind", "nounwind"),
    ("optimize_none", "optnone"),
    ("will_return", "willreturn"),
];
/// MLIR's name and LLVM's for the string attributes that are not in `passthrough`.
const NAMED_STRINGS: &[(&str, &str)] = &[("target_cpu", "target-cpu"), ("tune_cpu", "tune-cpu")];
/// Pairs that LLVM refuses on one function.
const CONFLICTS: &[[&str; 2]] = &[
    ["alwaysinline", "noinline"],
    ["alwaysinline", "optnone"],
    ["optnone", "optsize"],
    ["minsize", "optnone"],
];

#[derive(Clone, Copy)]
pub(crate) enum Attribute<'a> {
    /// `nounwind`
    Keyword(&'static str),
    /// `memory(read)`, with LLVM's encoding of the argument.
    Valued(&'static Valued, u64),
    /// `"name"="value"`. An empty value is the same as none.
    String(&'a str, &'a str),
}

impl<'a> Attribute<'a> {
    /// The attribute for an entry of `passthrough`.
    pub(crate) fn new(name: &'a str, value: &'a str) -> Result<Self> {
        match (keyword(name), Valued::called(name)) {
            (Some(keyword), _) if value.is_empty() => Ok(Self::Keyword(keyword)),
            (_, Some(valued)) => {
                Self::valued(valued, value.parse().ok().or_else(|| (valued.encode)(value)))
                    .ok_or_else(|| {
                        error!("cannot have the value {value:?} for the attribute `{name}`")
                    })
            }
            (Some(_), None) => bail!("cannot have a value for the attribute `{name}`"),
            (None, None) => Ok(Self::String(name, value)),
        }
    }

    /// The attribute with this encoded argument, if that is valid.
    pub(crate) fn valued(valued: &'static Valued, bits: Option<u64>) -> Option<Self> {
        bits.filter(|&bits| (valued.decode)(bits).is_some()).map(|bits| Self::Valued(valued, bits))
    }

    fn name(self) -> &'a str {
        match self {
            Self::Keyword(name) => name,
            Self::String(name, _) => name,
            Self::Valued(valued, _) => valued.word,
        }
    }

    /// The string's value, or the text in LLVM's parentheses.
    pub(crate) fn value(self) -> String {
        match self {
            Self::Keyword(_) => String::new(),
            Self::Valued(valued, bits) => (valued.decode)(bits).expect("the argument was checked"),
            Self::String(_, value) => value.to_owned(),
        }
    }

    /// Its entry in `passthrough`.
    pub(crate) fn entry(self) -> AttrObj {
        let (name, mut value) = (string_attr(self.name()), self.value());
        // A bare number is taken for the encoding.
        if let (Self::Valued(_, bits), Ok(_)) = (self, value.parse::<u64>()) {
            value = bits.to_string();
        }
        if value.is_empty() { name } else { VecAttr(vec![name, string_attr(value)]).into() }
    }

    /// Adds it to the named attributes of an op.
    pub(crate) fn add_to(self, named: &mut DictionaryAttr) {
        match (self, mlir_name(self.name())) {
            (Self::Keyword(_), Some(name)) => named.insert(name, UnitAttr),
            (Self::String(_, value), Some(name)) => named.insert(name, StringAttr::from(value)),
            _ => edit_passthrough(named, |entries| entries.push(self.entry())),
        }
    }
}

/// All the attributes of an op.
pub(crate) struct Attributes<'a>(pub(crate) SmallVec<[Attribute<'a>; 16]>);

impl<'a> Attributes<'a> {
    /// Those of `op`, unless one is malformed.
    pub(crate) fn of(ctx: &Context, op: &'a Operation) -> Result<Self> {
        let Self(mut all) = Self::of_named(ctx, op.attributes.get(&ir::ATTRIBUTES_KEY))?;
        let native = op.attributes.0.values().filter_map(|field| field.downcast_ref());
        for (name, value) in native.flat_map(LlvmAttributesAttr::iter) {
            let attribute = match *value {
                LlvmAttrValue::Unit => Some(Attribute::new(name, "")?),
                LlvmAttrValue::Int(bits) => {
                    Valued::called(name).and_then(|valued| Attribute::valued(valued, Some(bits)))
                }
                LlvmAttrValue::Str(ref text) => Some(Attribute::String(name, text)),
                LlvmAttrValue::Type(_) => None,
            };
            all.push(
                attribute
                    .ok_or_else(|| error!("cannot have this value for the attribute `{name}`"))?,
            );
        }
        Ok(Self(all))
    }

    /// Those among an op's named attributes.
    pub(crate) fn of_named(ctx: &Context, named: Option<&'a DictionaryAttr>) -> Result<Self> {
        let mut all = SmallVec::new();
        for (name, value) in named.into_iter().flat_map(DictionaryAttr::iter) {
            if let Some(&(_, keyword)) = NAMED_KEYWORDS.iter().find(|row| row.0 == name) {
                ensure!(value.is::<UnitAttr>(), "cannot have a value for `{name}`");
                all.push(Attribute::Keyword(keyword));
            } else if let Some((_, key)) = NAMED_STRINGS.iter().find(|row| row.0 == name) {
                let Some(text) = value.downcast_ref::<StringAttr>() else {
                    bail!("must have a string for `{name}`")
                };
                all.push(Attribute::String(key, text.as_str()));
            } else if name == PASSTHROUGH {
                let Some(VecAttr(entries)) = value.downcast_ref() else {
                    bail!("must have an array for `{name}`")
                };
                for entry in entries {
                    let (name, value) = passthrough_entry(ctx, entry)?;
                    all.push(Attribute::new(name, value.unwrap_or_default())?);
                }
            }
        }
        Ok(Self(all))
    }

    fn get(&self, name: &str) -> Option<Attribute<'a>> {
        self.0.iter().copied().find(|attribute| attribute.name() == name)
    }
}

/// Checks the attributes of `op` as LLVM's verifier does.
pub(crate) fn verify(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let op = op.deref(ctx);
    let (all, mut keywords) = (Attributes::of(ctx, &op)?, SmallVec::<[_; 16]>::new());
    for &attribute in &all.0 {
        match attribute {
            Attribute::Keyword(keyword) => keywords.push(keyword),
            Attribute::String(name, value) => check_string(name, value)?,
            Attribute::Valued(..) => {}
        }
    }
    let has = |keyword: &&str| keywords.contains(keyword);
    if let Some([first, second]) = CONFLICTS.iter().find(|pair| pair.iter().all(has)) {
        bail!("cannot be both `{first}` and `{second}`");
    }
    ensure!(!has(&"optnone") || has(&"noinline"), "must be `noinline` to be `optnone`");
    Ok(())
}

/// Whether `name`, among an op's named attributes, holds some of these.
pub(crate) fn is_stored_under(name: &str) -> bool {
    name == PASSTHROUGH || NAMED_KEYWORDS.iter().chain(NAMED_STRINGS).any(|row| row.0 == name)
}

pub(crate) fn has(ctx: &Context, op: Ptr<Operation>, name: &str) -> bool {
    get(ctx, op, name).is_some()
}

/// The [value](Attribute::value) of the attribute `name`, if `op` has it.
pub(crate) fn get(ctx: &Context, op: Ptr<Operation>, name: &str) -> Option<String> {
    Some(Attributes::of(ctx, &op.deref(ctx)).ok()?.get(name)?.value())
}

/// Gives `op` an attribute in place of any of that name. The value is empty for a keyword.
pub(crate) fn set(ctx: &Context, op: Ptr<Operation>, name: &str, value: &str) -> Result<()> {
    let attribute = Attribute::new(name, value)?;
    check_string(name, value)?;
    remove(ctx, op, name);
    ir::edit_attributes(ctx, op, |named| attribute.add_to(named));
    Ok(())
}

/// [Sets](set) an attribute unless `op` has one of that name.
pub(crate) fn set_default(
    ctx: &Context,
    op: Ptr<Operation>,
    name: &str,
    value: &str,
) -> Result<()> {
    let is_new = Attributes::of(ctx, &op.deref(ctx))?.get(name).is_none();
    if is_new { set(ctx, op, name, value) } else { Ok(()) }
}

pub(crate) fn remove(ctx: &Context, op: Ptr<Operation>, name: &str) {
    for field in op.deref_mut(ctx).attributes.0.values_mut() {
        if let Some(native) = field.downcast_mut::<LlvmAttributesAttr>() {
            native.remove(name);
        }
    }
    let is_other = |entry: &AttrObj| !passthrough_entry(ctx, entry).is_ok_and(|own| own.0 == name);
    ir::edit_attributes(ctx, op, |named| {
        named.remove(mlir_name(name).unwrap_or_default());
        edit_passthrough(named, |entries| entries.retain(is_other));
    });
}

/// Adds attributes that were [collected](Attribute::add_to) apart to those of an op.
pub(crate) fn merge(named: &mut DictionaryAttr, mut more: DictionaryAttr) {
    edit_passthrough(&mut more, |new| edit_passthrough(named, |entries| entries.append(new)));
    named.merge(more);
}

fn mlir_name(name: &str) -> Option<&'static str> {
    NAMED_KEYWORDS.iter().chain(NAMED_STRINGS).find(|row| row.1 == name).map(|row| row.0)
}

fn edit_passthrough(named: &mut DictionaryAttr, edit: impl FnOnce(&mut Vec<AttrObj>)) {
    let list = named.remove(PASSTHROUGH).and_then(|list| list.downcast::<VecAttr>().ok());
    let mut entries = list.map(|list| list.0).unwrap_or_default();
    edit(&mut entries);
    if !entries.is_empty() {
        named.insert(PASSTHROUGH, VecAttr(entries));
    }
}
