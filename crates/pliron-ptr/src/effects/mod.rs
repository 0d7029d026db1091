//! [Models](pliron_ptr_syntax::model) that say what an op does with pointers and symbols.
//!
//! The verifier knows no list of ops. It checks whatever has these attached, in any dialect.

pub(crate) mod check;

use core::any::TypeId;

use crate::prelude::*;
use crate::space::Access;
use crate::target::Target;

/// The op reads or writes memory.
#[derive(Debug)]
pub struct MemoryAccess {
    /// The position of the operand that points at the memory, which [`OpSpec::position`] gives by name.
    pub pointer: usize,
    /// What the op does there.
    pub access: fn(&Context, Ptr<Operation>) -> Access,
}

impl Model for MemoryAccess {
    fn check(&self, subject: TypeId) -> Result<()> {
        model::of::<OpSpec>(subject).map_or(Ok(()), |spec| spec.check_pointer(self.pointer))
    }
}

/// The op's result is its operand in another space.
#[derive(Debug)]
pub struct SpaceCast;

impl Model for SpaceCast {
    fn check(&self, subject: TypeId) -> Result<()> {
        model::of::<OpSpec>(subject).map_or(Ok(()), |spec| spec.check_pointer(0))
    }
}

/// The op is a [`SpaceCast`] that gives poison between disjoint spaces, and null for null. An
/// optimizer leaves such casts on paths that never run, so only one that is sure to run is an error.
#[derive(Debug)]
pub struct Speculatable;

impl Model for Speculatable {}

/// The op turns a pointer into an integer, or an integer into a pointer.
#[derive(Debug)]
pub struct IntegerCast;

impl Model for IntegerCast {}

/// The op orders memory within a named scope.
#[derive(Debug)]
pub struct Synchronizes {
    /// The name, unless it is the whole system.
    pub scope: fn(&Context, Ptr<Operation>) -> Option<String>,
    /// Whether a [portable name](crate::target::Scope) will be replaced by the target's.
    pub is_portable: bool,
}

impl Model for Synchronizes {}

/// The op has a rule of its own that depends on the target.
#[derive(Debug)]
pub struct TargetRule(pub fn(&Context, Ptr<Operation>, &Target) -> Result<()>);

impl Model for TargetRule {}

/// The op refers to a symbol of the nearest module.
#[derive(Debug)]
pub struct SymbolUser {
    /// The property that holds the symbol, if the op has one.
    pub symbol: Prop,
    /// Checks the op, which comes first, against the op that defines the symbol.
    pub check: fn(&Context, Ptr<Operation>, Ptr<Operation>, &Target) -> Result<()>,
}

impl Model for SymbolUser {
    fn check(&self, subject: TypeId) -> Result<()> {
        let name = self.symbol.name();
        let has_it = model::of::<OpSpec>(subject).is_none_or(|spec| spec.has_prop(name));
        ensure!(has_it, "names the property `{name}`, which the op does not have");
        Ok(())
    }
}

/// The op only tells a debugger about its operands, so they need not dominate it.
#[derive(Debug)]
pub struct DebugOnly;

impl Model for DebugOnly {}
