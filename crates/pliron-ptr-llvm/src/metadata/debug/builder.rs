//! Typed ids, and what makes nodes of [descriptions](super::nodes).

use std::marker::PhantomData;

use pliron::context::Context;

use crate::metadata::schema::{Value, names};
use crate::metadata::{Kind, Node, Operand, Store};

/// The id of a node that a `T` describes.
#[derive(Debug)]
pub struct Id<T>(pub(super) Node, PhantomData<fn() -> T>);

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Id<T> {}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Id<T> {}

impl<T> From<Id<T>> for Node {
    fn from(id: Id<T>) -> Self {
        id.0
    }
}

/// The fields of a node that is not made yet. Every type in [`nodes`](super::nodes) becomes one.
#[derive(Clone, Debug)]
pub struct Description {
    pub(super) kind: Kind,
    pub(super) settings: Vec<(&'static str, Value)>,
}

impl Description {
    pub(super) fn new(kind: Kind) -> Self {
        Self { kind, settings: Vec::new() }
    }

    fn operands(self, ctx: &Context, store: &mut Store) -> Vec<Operand> {
        let fields = self.kind.fields();
        let mut operands = vec![Operand::Null; fields.len()];
        for (name, value) in self.settings {
            let position = self.kind.position(name).expect("a setter names a field of its kind");
            let operand = fields[position].operand(ctx, store, value);
            operands[position] = operand.expect("a setter's type suits its field");
        }
        operands
    }
}

/// Makes debug-info nodes in a context. See the [module's docs](crate::debug) for an example.
#[derive(Clone, Copy)]
pub struct Builder<'a>(&'a Context);

impl core::fmt::Debug for Builder<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Builder").finish_non_exhaustive()
    }
}

impl<'a> Builder<'a> {
    /// A builder for the modules of `ctx`.
    pub fn new(ctx: &'a Context) -> Self {
        Self(ctx)
    }

    /// Makes a node. Structures, classes, unions, enumerations, units, defined subprograms, lexical
    /// blocks and global variables are new each time; any other is uniqued by its content.
    #[expect(clippy::should_implement_trait, reason = "it adds a node, not a number")]
    pub fn add<T: Into<Description>>(self, description: T) -> Id<T> {
        let (description, mut store) = (description.into(), Store::of_mut(self.0));
        let (kind, operands) = (description.kind, description.operands(self.0, &mut store));
        let make = if kind.is_distinct(&operands) { Store::distinct } else { Store::unique };
        Id(make(&mut store, kind, &operands), PhantomData)
    }

    /// A distinct id that nodes and ops can refer to before it is [filled in](Self::fill). If it
    /// never is, verifying or writing a module that uses it gives an error that says where.
    #[track_caller]
    pub fn reserve<T: Into<Description>>(self) -> Id<T> {
        Id(Store::of_mut(self.0).reserve(), PhantomData)
    }

    /// Gives a [reserved](Self::reserve) id its content.
    ///
    /// # Panics
    /// If it already has one.
    #[track_caller]
    pub fn fill<T: Into<Description>>(self, reserved: Id<T>, description: T) {
        let (description, mut store) = (description.into(), Store::of_mut(self.0));
        let (kind, operands) = (description.kind, description.operands(self.0, &mut store));
        store.fill(reserved.0, kind, &operands);
    }

    /// A DWARF expression from its operations' numbers, each followed by its arguments.
    pub fn expression(
        self,
        elements: &[u64],
    ) -> pliron_ptr_syntax::Result<Id<super::nodes::Expression>> {
        let elements: Vec<_> = elements.iter().copied().map(Operand::Number).collect();
        names::operations(&elements)?;
        Ok(Id(Store::of_mut(self.0).unique(Kind::Expression, &elements), PhantomData))
    }
}
