//! The error type of the steps that go on after an error.

use core::fmt;
use core::ops::Deref;

use pliron::context::Context;
use pliron::printable::{Printable, State};

use crate::Diagnostic;
use crate::location::line_and_column;
use crate::prelude::*;

/// All that one step found wrong, as a slice of [`Diagnostic`]s.
///
/// Its `Display` has a line for each. The names of files are in the context, so only
/// [`disp`](Printable::disp) shows them.
///
/// ```
/// use pliron::{context::Context, printable::Printable};
/// use pliron_ptr_syntax::parse::{self, Source};
///
/// let ctx = &mut Context::new();
/// let errors = parse::module(ctx, Source::new("m.mlir", "\n  ?"), Default::default()).err().unwrap();
/// assert_eq!(errors.len(), 1);
/// assert!(errors.to_string().starts_with("2:3: expected"));
/// assert!(errors.disp(ctx).to_string().starts_with("m.mlir:2:3: error: expected"));
/// ```
#[derive(Clone, Debug)]
pub struct Diagnostics(Vec<Diagnostic>);

impl Diagnostics {
    fn write_lines(
        &self,
        f: &mut fmt::Formatter<'_>,
        line: impl Fn(&Diagnostic, &mut fmt::Formatter<'_>) -> fmt::Result,
    ) -> fmt::Result {
        self.iter().enumerate().try_for_each(|(position, diagnostic)| {
            f.write_str(if position == 0 { "" } else { "\n" })?;
            line(diagnostic, f)
        })
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_lines(f, |diagnostic, f| match line_and_column(diagnostic.location()) {
            Some((line, column)) => write!(f, "{line}:{column}: {diagnostic}"),
            None => write!(f, "{diagnostic}"),
        })
    }
}

impl Printable for Diagnostics {
    fn fmt(&self, ctx: &Context, state: &State, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_lines(f, |diagnostic, f| Printable::fmt(diagnostic, ctx, state, f))
    }
}

impl core::error::Error for Diagnostics {}

impl Deref for Diagnostics {
    type Target = [Diagnostic];

    fn deref(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl IntoIterator for Diagnostics {
    type Item = Diagnostic;
    type IntoIter = alloc::vec::IntoIter<Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a> IntoIterator for &'a Diagnostics {
    type Item = &'a Diagnostic;
    type IntoIter = core::slice::Iter<'a, Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl From<pliron::result::Error> for Diagnostics {
    fn from(error: pliron::result::Error) -> Self {
        Diagnostic::from(error).into()
    }
}

impl From<Vec<Diagnostic>> for Diagnostics {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        Self(diagnostics)
    }
}

impl From<Diagnostics> for Vec<Diagnostic> {
    fn from(diagnostics: Diagnostics) -> Self {
        diagnostics.0
    }
}

/// For a pass that runs other passes, or a step of pliron's: the first, with the others as notes.
impl From<Diagnostics> for Diagnostic {
    fn from(diagnostics: Diagnostics) -> Self {
        let noted = |first: Self, next: Self| first.with_note(next.location(), next.to_string());
        diagnostics.into_iter().reduce(noted).unwrap_or_else(|| Self::error("an unknown error"))
    }
}

impl From<Diagnostics> for pliron::result::Error {
    fn from(diagnostics: Diagnostics) -> Self {
        Diagnostic::from(diagnostics).into()
    }
}
