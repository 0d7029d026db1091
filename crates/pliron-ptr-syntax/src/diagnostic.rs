//! The error and warning type of every reader, verifier, pass and writer.

use alloc::sync::Arc;
use core::error::Error;
use core::fmt;

use pliron::printable::{Printable, State};

use crate::location::Position;
use crate::prelude::*;

/// A result whose error is a [`Diagnostic`].
pub type Result<T, E = Diagnostic> = core::result::Result<T, E>;

/// Whether a [`Diagnostic`] stops the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// There is no usable result.
    Error,
    /// The result is usable, but may not be what was meant.
    Warning,
    /// Something that the user asked to be told.
    Remark,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Remark => "remark",
        })
    }
}

/// What is wrong, where, and the way out if there is one.
///
/// Its `Display` is the message and the way out. [`disp`](Printable::disp) adds the place.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Parts>);

#[derive(Clone, Debug)]
struct Parts {
    severity: Severity,
    kind: ErrorKind,
    cause: Option<Arc<dyn Error + Send + Sync>>,
    location: Location,
    message: String,
    is_general: bool,
    help: Option<String>,
    notes: Vec<(Location, String)>,
    /// The rest of the [`Diagnostics`](crate::Diagnostics) that this was converted from.
    others: Vec<Diagnostic>,
}

impl Diagnostic {
    /// An error with no location yet.
    #[cold]
    pub fn error(message: impl Into<String>) -> Self {
        Self(Box::new(Parts {
            severity: Severity::Error,
            kind: ErrorKind::Other,
            cause: None,
            location: Location::Unknown,
            message: message.into(),
            is_general: false,
            help: None,
            notes: Vec::new(),
            others: Vec::new(),
        }))
    }

    /// Gives it a kind unless it has one: the innermost caller knows best.
    #[must_use]
    pub fn of_kind(mut self, kind: ErrorKind) -> Self {
        if self.0.kind == ErrorKind::Other {
            self.0.kind = kind;
        }
        self
    }

    /// Attaches an error of any type, which [`reason`](Self::reason) gives back.
    #[must_use]
    pub fn caused_by(mut self, cause: impl Error + Send + Sync + 'static) -> Self {
        self.0.cause = Some(Arc::new(cause));
        self
    }

    pub(crate) fn others(&mut self) -> &mut Vec<Self> {
        &mut self.0.others
    }

    /// Makes it a warning.
    #[must_use]
    pub fn into_warning(mut self) -> Self {
        self.0.severity = Severity::Warning;
        self
    }

    /// Lets it stand for every other place that has its message, so that only the first is reported.
    #[must_use]
    pub fn into_general(mut self) -> Self {
        self.0.is_general = true;
        self
    }

    /// Whether it [stands for other places](Self::into_general) too.
    pub fn is_general(&self) -> bool {
        self.0.is_general
    }

    /// Makes it a remark.
    #[must_use]
    pub fn into_remark(mut self) -> Self {
        self.0.severity = Severity::Remark;
        self
    }

    /// Gives it a location unless it has one: the innermost caller knows best.
    #[must_use]
    pub fn at(mut self, location: &Location) -> Self {
        if self.0.location.is_unknown() {
            self.0.location = location.clone();
        }
        self
    }

    /// Puts `subject` in front of the message.
    #[must_use]
    pub fn about(mut self, subject: impl fmt::Display) -> Self {
        self.0.message = format!("{subject} {}", self.0.message);
        self
    }

    /// Adds the way out.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Points at another place that explains this one.
    #[must_use]
    pub fn with_note(mut self, location: &Location, note: impl Into<String>) -> Self {
        self.0.notes.push((location.clone(), note.into()));
        self
    }

    /// Whether this stops the work.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// Why it was given.
    pub fn kind(&self) -> &ErrorKind {
        &self.0.kind
    }

    /// The error that it was [caused by](Self::caused_by), if that is an `E`.
    pub fn reason<E: Error + 'static>(&self) -> Option<&E> {
        self.0.cause.as_deref()?.downcast_ref()
    }

    /// Where it happened.
    pub fn location(&self) -> &Location {
        &self.0.location
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The way out.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// Other places that explain this one.
    pub fn notes(&self) -> &[(Location, String)] {
        &self.0.notes
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())?;
        self.help().map_or(Ok(()), |help| write!(f, "; {help}"))
    }
}

impl Error for Diagnostic {}

impl From<ErrorKind> for Diagnostic {
    fn from(kind: ErrorKind) -> Self {
        Self::error(kind.to_string()).of_kind(kind)
    }
}

/// `FILE:LINE:COL: error: ...`, and such a line for each note.
impl Printable for Diagnostic {
    fn fmt(&self, ctx: &Context, _: &State, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place =
            |location| Position::of(ctx, location).map(|at| format!("{at}: ")).unwrap_or_default();
        write!(f, "{}{}: {self}", place(self.location()), self.severity())?;
        self.notes().iter().try_for_each(|(at, note)| write!(f, "\n{}note: {note}", place(at)))?;
        self.0.others.iter().try_for_each(|other| write!(f, "\n{}", other.disp(ctx)))
    }
}

impl From<pliron::result::Error> for Diagnostic {
    fn from(error: pliron::result::Error) -> Self {
        match error.err.downcast_ref::<Diagnostic>() {
            Some(ours) => ours.clone().at(&error.loc),
            None => Self::error(error.err.to_string().trim_end()).at(&error.loc),
        }
    }
}

impl From<Diagnostic> for pliron::result::Error {
    fn from(diagnostic: Diagnostic) -> Self {
        let location = diagnostic.location().clone();
        pliron::create_error!(location, pliron::result::ErrorKind::VerificationFailed, diagnostic)
    }
}

/// Formats an error [`Diagnostic`] with no location yet.
#[macro_export]
macro_rules! error {
    ($($message:tt)+) => { $crate::Diagnostic::error($crate::pliron::alloc::format!($($message)+)) };
}

/// Returns an [`error!`].
#[macro_export]
macro_rules! bail {
    ($($message:tt)+) => { return Err($crate::error!($($message)+).into()) };
}

/// Returns an [`error!`] unless the condition holds.
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            $crate::bail!($($message)+)
        }
    };
}
