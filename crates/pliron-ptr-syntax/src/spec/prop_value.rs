//! The Rust types in which constructors take properties, and accessors give them.

use pliron::builtin::attributes::BoolAttr;
use pliron::dyn_clone::clone_box;

use super::Prop;
use crate::builtin::{IndexAttr, SymbolRefAttr, integer_value};
use crate::prelude::*;

/// A Rust value that a [`Prop`] stores as an attribute. Its [`Codec`](super::Codec) must hold that.
pub trait PropValue: Sized {
    /// The attribute to store, if any.
    fn to_stored(self, ctx: &Context) -> Option<AttrObj>;

    /// The value of a stored attribute.
    fn from_stored(ctx: &Context, stored: &dyn Attribute) -> Option<Self>;

    /// The value of a property that is absent and has no default.
    fn absent() -> Option<Self> {
        None
    }
}

/// An attribute that is its own [`PropValue`].
pub trait PropAttr: Attribute + Clone {}

impl PropAttr for IndexAttr {}
impl PropAttr for SymbolRefAttr {}

impl<T: PropAttr> PropValue for T {
    fn to_stored(self, _: &Context) -> Option<AttrObj> {
        Some(Box::new(self))
    }
    fn from_stored(_: &Context, stored: &dyn Attribute) -> Option<Self> {
        stored.downcast_ref().cloned()
    }
}

impl<T: PropValue> PropValue for Option<T> {
    fn to_stored(self, ctx: &Context) -> Option<AttrObj> {
        self?.to_stored(ctx)
    }
    fn from_stored(ctx: &Context, stored: &dyn Attribute) -> Option<Self> {
        Some(T::from_stored(ctx, stored))
    }
    fn absent() -> Option<Self> {
        Some(None)
    }
}

impl PropValue for AttrObj {
    fn to_stored(self, _: &Context) -> Option<AttrObj> {
        Some(self)
    }
    fn from_stored(_: &Context, stored: &dyn Attribute) -> Option<Self> {
        Some(clone_box(stored))
    }
}

macro_rules! wrapped {
    ($($value:ty: $attr:ident, $absent:expr;)+) => {$(
        impl PropValue for $value {
            fn to_stored(self, _: &Context) -> Option<AttrObj> {
                Some(Box::new($attr::new(self)))
            }
            fn from_stored(_: &Context, stored: &dyn Attribute) -> Option<Self> {
                stored.downcast_ref::<$attr>().cloned().map(Self::from)
            }
            fn absent() -> Option<Self> {
                $absent
            }
        }
    )+};
}

wrapped! {
    bool: BoolAttr, Some(false);
    Identifier: IdentifierAttr, None;
    String: StringAttr, None;
    TypeHandle: TypeAttr, None;
}

macro_rules! integers {
    ($($value:ty),+) => {$(
        impl PropValue for $value {
            fn to_stored(self, ctx: &Context) -> Option<AttrObj> {
                Some(integer_attr(ctx, integer_type(ctx, Self::BITS), self.into()))
            }
            fn from_stored(ctx: &Context, stored: &dyn Attribute) -> Option<Self> {
                integer_value(ctx, stored).map(|number| number as Self)
            }
        }
    )+};
}

integers!(i32, i64);

impl Prop {
    /// The value, or else the default.
    ///
    /// # Panics
    /// If that is no `T`, or there is neither and `T` is no `Option`.
    pub fn value<T: PropValue>(&self, ctx: &Context, op: Ptr<Operation>) -> T {
        let stored = self.with(ctx, op, |stored| T::from_stored(ctx, stored));
        let default = || match self.codec.default() {
            Some(default) => T::from_stored(ctx, &*default),
            None => T::absent(),
        };
        stored.unwrap_or_else(default).unwrap_or_else(|| {
            panic!("the op has no `{}` of type {}", self.name(), core::any::type_name::<T>())
        })
    }

    /// Sets the value, or removes it for `None`.
    pub fn set_value(&self, ctx: &Context, op: Ptr<Operation>, value: impl PropValue) {
        self.write(ctx, &mut op.deref_mut(ctx).attributes, value.to_stored(ctx));
    }
}
