//! One attribute type for all of MLIR's structured attributes, other than debug info.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use pliron::derive::pliron_attr;
use pliron_ptr::symbols::{SymbolRefs, Visitor, walk_attribute};
use pliron_ptr_syntax::builtin::string_bytes;
use rustc_hash::FxBuildHasher;

use super::schema::records::Schema;
use super::schema::{Field, Form, Value};
use crate::prelude::*;

/// The most records that are ever handled as a tree, in which shared ones count each time.
pub(crate) const LARGEST_TREE: usize = 10_000;

#[derive(Debug)]
struct Record {
    schema: &'static Schema,
    values: Vec<Option<Value>>,
    hash: u64,
    depth: usize,
    /// How many records it is when written out as a tree.
    size: usize,
    has_location: bool,
}

/// An attribute that a [`Schema`] describes. Copies share their content.
#[pliron_attr(name = "ptr_llvm.record", verifier = "succ")]
#[derive(Clone, Debug)]
pub(crate) struct RecordAttr(Arc<Record>);
pliron_ptr_syntax::quoted_syntax!(attr RecordAttr);

impl PartialEq for RecordAttr {
    fn eq(&self, Self(other): &Self) -> bool {
        let own = &self.0;
        Arc::ptr_eq(own, other)
            || own.hash == other.hash
                && own.schema.name == other.schema.name
                && own.values == other.values
    }
}

impl Eq for RecordAttr {}

impl Hash for RecordAttr {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash.hash(state);
    }
}

attach!(RecordAttr => SymbolRefs(symbol_refs));

fn symbol_refs(ctx: &Context, attr: &dyn Attribute, visit: &mut Visitor<'_>) {
    let RecordAttr(record) = attr.downcast_ref().expect("it is the subject");
    // The aliased records, which may be widely shared, have no field for a symbol.
    if !record.schema.is_aliased {
        for inner in record.values.iter().flatten().flat_map(Value::attributes) {
            walk_attribute(ctx, &**inner, visit);
        }
    }
}

impl RecordAttr {
    /// The record with a value, or none, for each field of `schema`.
    pub(crate) fn new(schema: &'static Schema, values: Vec<Option<Value>>) -> Result<Self> {
        let (mut depth, mut size, mut has_location) = (1, 1usize, false);
        for value in values.iter().flatten() {
            has_location |= matches!(value, Value::Location(_));
            for Self(inner) in value.attributes().iter().filter_map(|attr| attr.downcast_ref()) {
                (depth, size) = (depth.max(inner.depth + 1), size.saturating_add(inner.size));
                has_location |= inner.has_location;
            }
        }
        if depth > limits::NESTING {
            return Err(limits::exceeded("nesting is deeper", limits::NESTING));
        } else if has_location && size > LARGEST_TREE {
            return Err(limits::exceeded("a loop annotation has more parts", LARGEST_TREE));
        }
        let hash = FxBuildHasher.hash_one((schema.name, &values));
        Ok(Self(Arc::new(Record { schema, values, hash, depth, size, has_location })))
    }

    /// `attr`, if it is an `#llvm.NAME`.
    pub(crate) fn of<'a>(attr: &'a dyn Attribute, name: &str) -> Option<&'a Self> {
        attr.downcast_ref::<Self>().filter(|record| record.schema().name == name)
    }

    pub(crate) fn schema(&self) -> &'static Schema {
        self.0.schema
    }

    pub(crate) fn size(&self) -> usize {
        self.0.size
    }

    /// The fields that have a value.
    pub(crate) fn fields(&self) -> impl Iterator<Item = (&'static Field, &Value)> {
        let all = self.0.schema.fields.iter().zip(&self.0.values);
        all.filter_map(|(field, value)| Some((field, value.as_ref()?)))
    }

    fn get(&self, name: &str) -> Option<&Value> {
        self.fields().find(|(field, _)| field.name == name).map(|(_, value)| value)
    }

    pub(crate) fn number(&self, name: &str) -> Option<i128> {
        if let Value::Number(number) = self.get(name)? { Some(*number) } else { None }
    }

    /// The enumerator in a field, which is empty if there is none.
    pub(crate) fn word(&self, name: &str) -> &'static str {
        match self.fields().find(|(field, _)| field.name == name) {
            Some((Field { form: Form::Named(names), .. }, &Value::Number(number))) => {
                names.name(number as u64).unwrap_or_default()
            }
            _ => "",
        }
    }

    pub(crate) fn attribute(&self, name: &str) -> Option<&dyn Attribute> {
        if let Value::Attribute(attr) = self.get(name)? { Some(&**attr) } else { None }
    }

    pub(crate) fn bytes(&self, name: &str) -> Option<&[u8]> {
        string_bytes(self.attribute(name)?)
    }

    /// A copy with each location in it changed, at any depth.
    pub(crate) fn map_locations(
        &self,
        change: &mut dyn FnMut(&Location) -> Result<Location>,
    ) -> Result<Self> {
        if !self.0.has_location {
            return Ok(self.clone());
        }
        let mut values = self.0.values.clone();
        for value in values.iter_mut().flatten() {
            match value {
                Value::Location(location) => **location = change(location)?,
                // No record in a list has a location.
                Value::Attribute(attr) => {
                    if let Some(inner) = attr.downcast_mut::<Self>() {
                        *inner = inner.map_locations(change)?;
                    }
                }
                Value::Number(_) | Value::List(_) => {}
            }
        }
        Self::new(self.0.schema, values)
    }
}
