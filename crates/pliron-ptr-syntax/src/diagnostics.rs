//! The error type of the steps that go on after an error.

use core::fmt;
use core::ops::Deref;

use pliron::printable::{Printable, State};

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
    /// Fails with `errors`, unless there are none.
    pub fn check(errors: Vec<Diagnostic>) -> Result<(), Self> {
        if errors.is_empty() { Ok(()) } else { Err(errors.into()) }
    }

    /// Gives each that has no kind this one.
    #[must_use]
    pub fn of_kind(self, kind: ErrorKind) -> Self {
        Self(self.into_iter().map(|one| one.of_kind(kind.clone())).collect())
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = self.iter().map(|one| match line_and_column(one.location()) {
            Some((line, column)) => format!("{line}:{column}: {one}"),
            None => one.to_string(),
        });
        f.write_str(&lines.collect::<Vec<_>>().join("\n"))
    }
}

impl Printable for Diagnostics {
    fn fmt(&self, ctx: &Context, _: &State, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = self.iter().map(|one| one.disp(ctx).to_string());
        f.write_str(&lines.collect::<Vec<_>>().join("\n"))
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
    fn from(mut first: Diagnostic) -> Self {
        let mut all = core::mem::take(first.others());
        all.insert(0, first);
        Self(all)
    }
}

impl From<pliron::result::Error> for Diagnostics {
    fn from(error: pliron::result::Error) -> Self {
        Diagnostic::from(error).into()
    }
}

impl From<Vec<Diagnostic>> for Diagnostics {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        Self(diagnostics.into_iter().flat_map(Self::from).collect())
    }
}

impl From<Diagnostics> for Vec<Diagnostic> {
    fn from(diagnostics: Diagnostics) -> Self {
        diagnostics.0
    }
}

/// The first, which carries the others until it is converted back. A pass returns several errors so.
impl From<Diagnostics> for Diagnostic {
    fn from(diagnostics: Diagnostics) -> Self {
        let mut all = diagnostics.into_iter();
        let mut first = all.next().unwrap_or_else(|| ErrorKind::Other.into());
        first.others().extend(all);
        first
    }
}

impl From<Diagnostics> for pliron::result::Error {
    fn from(diagnostics: Diagnostics) -> Self {
        Diagnostic::from(diagnostics).into()
    }
}
