//! Dictionaries, symbols, strings and other attributes that hold no typed constant.

use alloc::borrow::Cow;

use pliron::builtin::attr_interfaces::OutlinedAttr;
use pliron::derive::{attr_interface_impl, pliron_attr};

use super::integer_type;
use crate::prelude::*;

/// `{a.b = 1, "c d"}`: attributes by any name, in the order of their names.
#[pliron_attr(name = "ptr_builtin.dictionary", verifier = "succ")]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct DictionaryAttr(Vec<(Cow<'static, str>, AttrObj)>);

// Only an outlined attribute survives the custom printer of an op that does not know it.
#[attr_interface_impl]
impl OutlinedAttr for DictionaryAttr {}

impl DictionaryAttr {
    fn find(&self, name: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|(key, _)| (**key).cmp(name))
    }

    /// The entry called `name`.
    pub fn get(&self, name: &str) -> Option<&AttrObj> {
        // Most names differ in length, which equality sees at once and ordering does not.
        if self.0.len() <= 8 {
            return self.0.iter().find_map(|(key, value)| (key == name).then_some(value));
        }
        self.find(name).ok().map(|index| &self.0[index].1)
    }

    /// The entry called `name`, if it is a `T`.
    pub fn get_as<T: Attribute>(&self, name: &str) -> Option<&T> {
        self.get(name)?.downcast_ref()
    }

    /// Whether there is an entry called `name`.
    pub fn contains(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// Adds or replaces an entry.
    pub fn insert(&mut self, name: impl Into<Cow<'static, str>>, value: impl Into<AttrObj>) {
        let entry = (name.into(), value.into());
        match self.find(&entry.0) {
            Ok(index) => self.0[index] = entry,
            Err(index) => self.0.insert(index, entry),
        }
    }

    /// Takes an entry out.
    pub fn remove(&mut self, name: &str) -> Option<AttrObj> {
        self.find(name).ok().map(|index| self.0.remove(index).1)
    }

    /// Keeps the entries whose names pass `keep`.
    pub fn retain(&mut self, mut keep: impl FnMut(&str) -> bool) {
        self.0.retain(|(name, _)| keep(name));
    }

    /// Adds the entries of `other`, which replace those of the same names.
    pub fn merge(&mut self, other: Self) {
        let earlier = core::mem::replace(self, other);
        if !earlier.is_empty() {
            self.0.extend(earlier.0);
            self.0.sort_by(|a, b| a.0.cmp(&b.0));
            self.0.dedup_by(|a, b| a.0 == b.0);
        }
    }

    /// Whether it has no entries.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The entries.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &AttrObj)> {
        self.0.iter().map(|(name, value)| (&**name, value))
    }

    /// The dictionary of `entries`, or a name that they hold twice.
    pub(crate) fn from_distinct(
        mut entries: Vec<(Cow<'static, str>, AttrObj)>,
    ) -> Result<Self, String> {
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        match entries.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(pair) => Err(pair[0].0.to_string()),
            None => Ok(Self(entries)),
        }
    }
}

/// `@f` or `@module::@f`, with each name [escaped](crate::symbol).
#[pliron_attr(name = "ptr_builtin.symbol_ref", verifier = "succ")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SymbolRefAttr(pub Vec<Identifier>);

/// A string that is not UTF-8. [`string_attr`] and [`string_bytes`] hide the difference.
#[pliron_attr(name = "ptr_builtin.raw_string", verifier = "succ")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RawStringAttr(Vec<u8>);

/// The attribute for a string of any bytes.
pub fn string_attr(bytes: impl Into<Vec<u8>>) -> AttrObj {
    match String::from_utf8(bytes.into()) {
        Ok(text) => Box::new(StringAttr::new(text)),
        Err(raw) => Box::new(RawStringAttr(raw.into_bytes())),
    }
}

/// The bytes of a string attribute.
pub fn string_bytes(attr: &dyn Attribute) -> Option<&[u8]> {
    let text = attr.downcast_ref::<StringAttr>().map(|text| text.as_str().as_bytes());
    text.or_else(|| attr.downcast_ref::<RawStringAttr>().map(|raw| &raw.0[..]))
}

/// `array<i32: 1, 2>`
#[pliron_attr(name = "ptr_builtin.dense_array", verifier = "succ")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DenseArrayAttr {
    /// An integer or floating-point type of at most 64 bits.
    pub element: TypeHandle,
    /// The integers, or the encodings of the floats.
    pub values: Vec<i64>,
}

impl DenseArrayAttr {
    /// An array of signless integers of `width` bits.
    pub fn integers(
        ctx: &Context,
        width: u32,
        values: impl IntoIterator<Item = impl Into<i64>>,
    ) -> Self {
        Self {
            element: integer_type(ctx, width),
            values: values.into_iter().map(Into::into).collect(),
        }
    }

    /// The values of an array attribute, if each fits `T`.
    pub fn values_of<T: TryFrom<i64>>(attr: &dyn Attribute) -> Option<Vec<T>> {
        attr.downcast_ref::<Self>()?.values.iter().map(|&value| value.try_into().ok()).collect()
    }
}

/// An attribute that is kept as its text: one of an unknown dialect, or one that is
/// registered with [`verbatim_attrs!`](crate::verbatim_attrs).
#[pliron_attr(name = "ptr_builtin.verbatim", verifier = "succ")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct VerbatimAttr(pub String);

impl VerbatimAttr {
    /// `#name<body>`
    pub fn new(name: &str, body: &str) -> Self {
        Self(format!("#{name}<{body}>"))
    }

    /// The body of `attr` if it is `#name<body>`, or MLIR's other spelling, `#dialect<mnemonic body>`.
    pub fn body<'a>(attr: &'a dyn Attribute, name: &str) -> Option<&'a str> {
        let text = attr.downcast_ref::<Self>()?.0.strip_prefix('#')?.strip_suffix('>')?;
        let short = || {
            let (dialect, mnemonic) = name.split_once('.')?;
            text.strip_prefix(dialect)?.strip_prefix('<')?.strip_prefix(mnemonic)
        };
        Some(text.strip_prefix(name).and_then(|rest| rest.strip_prefix('<')).or_else(short)?.trim())
    }
}

crate::quoted_syntax!(attr DictionaryAttr, SymbolRefAttr, RawStringAttr, DenseArrayAttr, VerbatimAttr);
