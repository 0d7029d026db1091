//! The properties of an op.

use core::fmt;

use pliron::attribute::AttributeDict;
use pliron::dyn_clone::clone_box;

use crate::prelude::*;

/// Joins the three spellings of a property: the attribute that the op stores, the attribute of
/// MLIR's generic form, and the text of the custom form. [`codec`](super::codec) has the usual ones.
pub trait Codec: Sync {
    /// Whether `stored` is a value of this property.
    fn holds(&self, stored: &dyn Attribute) -> bool;

    /// The stored value for a generic one, unless it is none of this property's. One that the
    /// property [`holds`](Self::holds) as it is may be used without this.
    fn import(&self, _ctx: &Context, generic: AttrObj) -> Option<AttrObj> {
        self.holds(&*generic).then_some(generic)
    }

    /// The generic value for a stored one.
    fn export(&self, _ctx: &Context, stored: &dyn Attribute) -> AttrObj {
        clone_box(stored)
    }

    /// The value that holds when the text gives none.
    fn default(&self) -> Option<AttrObj> {
        None
    }

    /// Whether `stored` is the [`default`](Self::default).
    fn is_default(&self, stored: &dyn Attribute) -> bool {
        self.default().is_some_and(|default| default.eq_attr(stored))
    }

    /// Reads the custom form, if it comes next. Unless overridden, that is the generic attribute.
    fn parse(&self, p: &mut Parser<'_>) -> Result<Option<AttrObj>> {
        let start = p.offset();
        let generic = p.attribute()?;
        self.import(p.ctx, generic)
            .map(Some)
            .ok_or_else(|| p.error_at(start, "this kind of attribute is not valid here"))
    }

    /// What a valid value is, to complete "expected ...".
    fn expectation(&self) -> Option<String> {
        None
    }

    /// Writes the custom form.
    fn print(&self, p: &mut Printer<'_>, stored: &dyn Attribute) {
        p.attribute(&*self.export(p.ctx, stored));
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Presence {
    Optional,
    Required,
    AlwaysStored,
}

/// One of an op's own attributes.
#[derive(Clone, Copy)]
pub struct Prop {
    name: &'static str,
    key: Option<&'static Identifier>,
    pub(crate) codec: &'static dyn Codec,
    pub(crate) presence: Presence,
    pub(crate) is_discardable: bool,
}

impl fmt::Debug for Prop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Prop").field(&self.name).finish()
    }
}

/// A `&'static Identifier` for [`Prop::field`](crate::spec::Prop::field).
#[macro_export]
macro_rules! key {
    ($key:literal) => {{
        const KEY: &$crate::pliron::identifier::Identifier =
            &$crate::pliron::identifier::Identifier::new($key);
        KEY
    }};
}

impl Prop {
    /// An optional property, called `name` in MLIR and stored under `key`.
    pub const fn field(
        name: &'static str,
        key: &'static Identifier,
        codec: &'static dyn Codec,
    ) -> Self {
        Self { name, key: Some(key), codec, presence: Presence::Optional, is_discardable: false }
    }

    /// An optional property for which the op has no field. It is kept among the op's
    /// [named attributes](ir::attributes), in its generic form.
    pub const fn named(name: &'static str, codec: &'static dyn Codec) -> Self {
        Self { name, key: None, codec, presence: Presence::Optional, is_discardable: false }
    }

    /// Makes it an error to leave the property out.
    #[must_use]
    pub const fn required(mut self) -> Self {
        self.presence = Presence::Required;
        self
    }

    /// Stores the default too, for an op that insists on the field.
    #[must_use]
    pub const fn always_stored(mut self) -> Self {
        self.presence = Presence::AlwaysStored;
        self
    }

    /// Puts it among the generic form's attributes, for an op of MLIR's that has no such property.
    #[must_use]
    pub const fn discardable(mut self) -> Self {
        self.is_discardable = true;
        self
    }

    /// Its MLIR name.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    pub(crate) fn is_named(&self) -> bool {
        self.key.is_none()
    }

    /// Whether the text must give `value`.
    pub(crate) fn is_shown(&self, value: &dyn Attribute) -> bool {
        self.presence == Presence::Required || !self.codec.is_default(value)
    }

    /// Reads the custom form into `op` if it comes next, and says whether it did.
    pub fn parse(&self, p: &mut Parser<'_>, op: &mut super::OpBuilder) -> Result<bool> {
        Ok(self.codec.parse(p)?.map(|value| op.set(p.ctx, self, value)).is_some())
    }

    /// The error for a value that the codec does not hold.
    pub(crate) fn invalid(&self, ctx: &Context, value: &dyn Attribute) -> crate::Diagnostic {
        let expected =
            self.codec.expectation().map(|what| format!(": expected {what}")).unwrap_or_default();
        crate::error!(
            "cannot have {} = {}{expected}",
            self.name,
            crate::print::show_attr(ctx, value)
        )
    }

    /// What is stored, in whichever form.
    pub(crate) fn raw<'a>(&self, fields: &'a AttributeDict) -> Option<&'a AttrObj> {
        match self.key {
            Some(key) => ir::field(fields, key),
            None => ir::named(fields)?.get(self.name),
        }
    }

    /// As [`raw`](Self::raw), for a caller that has found the `named` attributes among the fields.
    pub(crate) fn raw_among<'a>(
        &self,
        fields: &'a AttributeDict,
        named: Option<&'a DictionaryAttr>,
    ) -> Option<&'a AttrObj> {
        self.key.map_or_else(|| named?.get(self.name), |key| ir::field(fields, key))
    }

    pub(crate) fn read<R>(
        &self,
        ctx: &Context,
        fields: &AttributeDict,
        look: impl FnOnce(&dyn Attribute) -> R,
    ) -> Option<R> {
        self.decoded(ctx, self.raw(fields)?, look)
    }

    pub(crate) fn decoded<R>(
        &self,
        ctx: &Context,
        raw: &AttrObj,
        look: impl FnOnce(&dyn Attribute) -> R,
    ) -> Option<R> {
        if self.key.is_some() || self.codec.holds(&**raw) {
            Some(look(&**raw))
        } else {
            Some(look(&*self.codec.import(ctx, raw.clone())?))
        }
    }

    pub(crate) fn write(&self, ctx: &Context, fields: &mut AttributeDict, value: Option<AttrObj>) {
        let value = value.filter(|value| {
            self.presence != Presence::Optional || !self.codec.is_default(&**value)
        });
        match (self.key, value) {
            (Some(key), Some(value)) => drop(fields.0.insert(key.clone(), value)),
            (Some(key), None) => drop(fields.0.remove(key)),
            (None, Some(value)) => ir::edit_named(fields, |named| {
                named.insert(self.name, self.codec.export(ctx, &*value))
            }),
            (None, None) => drop(ir::edit_named(fields, |named| named.remove(self.name))),
        }
    }

    /// Calls `look` on the value, if the op has one. `look` must not change the op.
    pub fn with<R>(
        &self,
        ctx: &Context,
        op: Ptr<Operation>,
        look: impl FnOnce(&dyn Attribute) -> R,
    ) -> Option<R> {
        self.read(ctx, &op.deref(ctx).attributes, look)
    }

    /// The value, if the op has one and it is a `T`.
    pub fn get<T: Attribute + Clone>(&self, ctx: &Context, op: Ptr<Operation>) -> Option<T> {
        self.with(ctx, op, |value| value.downcast_ref().cloned())?
    }

    /// The value, of whatever type.
    pub fn get_any(&self, ctx: &Context, op: Ptr<Operation>) -> Option<AttrObj> {
        self.with(ctx, op, clone_box)
    }

    /// Whether the op has a value other than the default.
    pub fn is_set(&self, ctx: &Context, op: Ptr<Operation>) -> bool {
        self.with(ctx, op, |value| !self.codec.is_default(value)) == Some(true)
    }

    /// Sets the value.
    pub fn set(&self, ctx: &Context, op: Ptr<Operation>, value: impl Into<AttrObj>) {
        self.write(ctx, &mut op.deref_mut(ctx).attributes, Some(value.into()));
    }

    /// Removes the value.
    pub fn clear(&self, ctx: &Context, op: Ptr<Operation>) {
        self.write(ctx, &mut op.deref_mut(ctx).attributes, None);
    }
}
