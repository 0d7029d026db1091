//! Which types an operand or result may have.

use crate::builtin::{is_float, is_signless};
use crate::prelude::*;

/// A test of a type, with the words for what passes it.
#[derive(Clone, Copy, Debug)]
pub struct Rule {
    pub(crate) what: &'static str,
    /// Every type passes if there is none.
    test: Option<fn(&Context, TypeHandle) -> bool>,
    pub(crate) short_form: Option<&'static str>,
}

impl Rule {
    /// A rule whose failure reads "must be `what`".
    pub const fn new(what: &'static str, test: fn(&Context, TypeHandle) -> bool) -> Self {
        Self { what, test: Some(test), short_form: None }
    }

    /// Also reads a type that starts at `<` as the dialect type `name`, as MLIR prints it where
    /// an op allows no other.
    #[must_use]
    pub const fn short_for(mut self, name: &'static str) -> Self {
        self.short_form = Some(name);
        self
    }

    /// The words for what passes.
    pub fn what(&self) -> &'static str {
        self.what
    }

    /// Whether `ty` passes.
    pub fn allows(&self, ctx: &Context, ty: TypeHandle) -> bool {
        self.test.is_none_or(|test| test(ctx, ty))
    }
}

/// Pads the tables of ops. It holds no pointer, so the loader has nothing to relocate in it.
pub(super) const BLANK: Rule = Rule { what: "", test: None, short_form: None };

/// Any type.
pub const ANY: Rule = Rule { what: "any type", ..BLANK };
/// `i1`.
pub const BOOL: Rule = Rule::new("i1", is_bool);
/// `index`.
pub const INDEX: Rule = Rule::new("index", is_index);
/// A signless integer.
pub const SIGNLESS: Rule = Rule::new("a signless integer", is_signless);
/// A signless integer or `index`.
pub const INTEGER: Rule =
    Rule::new("a signless integer or index", |ctx, ty| is_signless(ctx, ty) || is_index(ctx, ty));
/// [`BOOL`], or a vector or tensor of it.
pub const BOOL_LIKE: Rule =
    Rule::new("i1, or a vector or tensor of it", |ctx, ty| is_bool(ctx, element_type(ctx, ty)));
/// [`SIGNLESS`], or a vector or tensor of them.
pub const SIGNLESS_LIKE: Rule =
    Rule::new("a signless integer, or a vector or tensor of them", |ctx, ty| {
        is_signless(ctx, element_type(ctx, ty))
    });
/// [`INTEGER`], or a vector or tensor of them.
pub const INTEGER_LIKE: Rule =
    Rule::new("a signless integer or index, or a vector or tensor of them", |ctx, ty| {
        INTEGER.allows(ctx, element_type(ctx, ty))
    });
/// A float, or a vector or tensor of them.
pub const FLOAT_LIKE: Rule = Rule::new("a float, or a vector or tensor of them", |ctx, ty| {
    is_float(ctx, element_type(ctx, ty))
});
/// A vector or tensor of one dimension.
pub const ONE_DIMENSION: Rule = Rule::new("a vector or tensor of one dimension", |ctx, ty| {
    Shape::of(ctx, ty).is_some_and(|shape| shape.sizes.len() == 1)
});
