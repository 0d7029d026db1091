//! Checks that the parts of a spec agree, and that models agree with it.

use core::any::TypeId;

use super::fault::{Fault, position, same};
use super::op::ResultType;
use super::{Arity, Form, OpSpec, format, rule};
use crate::prelude::*;

impl OpSpec {
    /// This spec, if its parts agree. [`define_ops!`](crate::define_ops) calls it on each. One that
    /// is attached without it is checked by [`check_names`](super::check_names).
    ///
    /// # Panics
    /// If they do not, which in a constant is the compiler's error.
    #[must_use]
    pub const fn checked(mut self) -> Self {
        if let Some(fault) = self.fault() {
            self.fail(fault);
        }
        self.is_checked = true;
        self
    }

    /// The position of the operand `name`, for a model.
    ///
    /// # Panics
    /// If it has no fixed position, which in a constant is the compiler's error.
    pub const fn position(&self, name: &'static str) -> usize {
        match self.group_named(name) {
            Some(group) if self.is_fixed(group) => group,
            Some(_) => self.fail(["has no fixed position for its operand `", name, "`"]),
            None => self.fail(["has no operand `", name, "`"]),
        }
    }

    /// Checks, for a model, that the op can have a pointer as its operand at `position`.
    pub fn check_pointer(&self, position: usize) -> Result<()> {
        use rule::{
            BOOL, BOOL_LIKE, FLOAT_LIKE, INDEX, INTEGER, INTEGER_LIKE, SIGNLESS, SIGNLESS_LIKE,
        };
        let numbers =
            [BOOL, BOOL_LIKE, FLOAT_LIKE, INDEX, INTEGER, INTEGER_LIKE, SIGNLESS, SIGNLESS_LIKE];
        ensure!(self.may_have(position), "names operand #{position}, which the op does not have");
        if self.is_fixed(position) {
            let own = &self.operands[position];
            ensure!(
                numbers.iter().all(|number| number.what != own.rule.what),
                "takes `{}` for a pointer, but that is {}",
                own.name,
                own.rule.what
            );
        }
        Ok(())
    }

    pub(super) const fn group_named(&self, name: &str) -> Option<usize> {
        position!(self.operands.as_slice(), |own| same(own.name, name))
    }

    /// Whether the group at `group` is one operand, at that position.
    pub(super) const fn is_fixed(&self, group: usize) -> bool {
        let operands = self.operands.as_slice();
        match position!(operands, |own| !matches!(own.arity, Arity::One)) {
            Some(variable) => group < variable,
            None => group < operands.len(),
        }
    }

    /// Whether the op can have an operand at `position`.
    const fn may_have(&self, position: usize) -> bool {
        let operands = self.operands.as_slice();
        position < operands.len()
            || position!(operands, |own| matches!(own.arity, Arity::Many)).is_some()
    }

    const fn fault(&self) -> Option<Fault> {
        const NO_MODEL: &str = "` the type of an operand that it does not have";
        let (operands, results) = (self.operands.as_slice(), self.results.as_slice());
        if let Some(at) =
            position!(operands, |own| matches!(own.like, Some(other) if !self.is_fixed(other)))
        {
            return Some(["gives its operand `", operands[at].name, NO_MODEL]);
        }
        if let Some(at) = position!(results, |own| {
            matches!(own.ty, ResultType::Like(operand) if !self.may_have(operand))
        }) {
            return Some(["gives its result `", results[at].name, NO_MODEL]);
        }
        if results.len() > 1 && position!(results, |own| own.many).is_some() {
            return Some(["cannot have other results beside a group of any number", "", ""]);
        }
        match self.form {
            Form::Format(text) => format::fault(self, text),
            Form::Generic | Form::Custom(..) => None,
        }
    }
}

impl Model for OpSpec {
    fn check(&self, subject: TypeId) -> Result<()> {
        ensure!((self.identity)().1 == subject || self.is_module, "is the spec of another op");
        if !self.is_checked
            && let Some(fault) = self.fault()
        {
            return Err(error!("{}", fault.concat()));
        }
        Ok(())
    }
}
