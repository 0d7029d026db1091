//! Diagnostics as the user sees them.

use std::collections::HashSet;
use std::fmt::Display;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use pliron::context::Context;
use pliron_ptr_syntax::location::Position;
use pliron_ptr_syntax::{Diagnostic, Severity};

use crate::Input;

/// How much of a line is looked at on each side of a column, in bytes.
const WINDOW: usize = 400;

/// A diagnostic with its locations looked up.
#[derive(Clone, PartialEq)]
pub(crate) struct Message {
    pub(crate) severity: Severity,
    pub(crate) position: Option<Position>,
    pub(crate) text: String,
    is_general: bool,
    pub(crate) help: Option<String>,
    pub(crate) notes: Vec<(Option<Position>, String)>,
}

impl Message {
    pub(crate) fn error(position: Option<Position>, text: String) -> Self {
        let severity = Severity::Error;
        Self { severity, position, text, is_general: false, help: None, notes: Vec::new() }
    }

    pub(crate) fn of(ctx: &Context, diagnostic: &Diagnostic) -> Self {
        let note = |(location, note): &(_, String)| (Position::of(ctx, location), note.clone());
        Self {
            severity: diagnostic.severity(),
            position: Position::of(ctx, diagnostic.location()),
            text: diagnostic.message().to_owned(),
            is_general: diagnostic.is_general(),
            help: diagnostic.help().map(str::to_owned),
            notes: diagnostic.notes().iter().map(note).collect(),
        }
    }

    /// Each message once, though several verifications or threads may have given it.
    pub(crate) fn in_source_order(mut messages: Vec<Self>) -> Vec<Self> {
        messages.sort_by(|a, b| (&a.position, &a.text).cmp(&(&b.position, &b.text)));
        messages.dedup();
        let mut said = HashSet::new();
        messages.retain(|message| !message.is_general || said.insert(message.text.clone()));
        messages
    }
}

/// The lines of an input.
pub(crate) struct Listing<'a> {
    pub(crate) name: &'a str,
    pub(crate) first_line: usize,
    pub(crate) lines: Vec<&'a [u8]>,
}

impl<'a> Listing<'a> {
    pub(crate) fn new(input: Input<'a>, is_text: bool) -> Self {
        let text = input.bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(input.bytes);
        let lines =
            text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end).filter(|_| is_text);
        Self { name: input.name, first_line: input.first_line as usize, lines: lines.collect() }
    }

    pub(crate) fn render(&self, message: &Message) -> String {
        let Message { severity, position, text, help, notes, .. } = message;
        let mut rendered = self.entry(position.as_ref(), severity, text);
        rendered.extend(help.iter().map(|help| format!("help: {help}\n")));
        rendered.extend(
            notes.iter().map(|(position, note)| self.entry(position.as_ref(), "note", note)),
        );
        rendered
    }

    fn entry(&self, position: Option<&Position>, kind: impl Display, text: &str) -> String {
        let Some(position) = position else { return format!("{}: {kind}: {text}\n", self.name) };
        format!("{position}: {kind}: {text}\n{}", self.excerpt(position).unwrap_or_default())
    }

    /// The line of `position`, with a mark under its column.
    fn excerpt(&self, position: &Position) -> Option<String> {
        let line = self
            .lines
            .get(position.line.checked_sub(self.first_line)?)
            .filter(|_| position.file == self.name)?;
        let (before, after) = line.split_at(position.column.saturating_sub(1).min(line.len()));
        let before = String::from_utf8_lossy(&before[before.len().saturating_sub(WINDOW)..]);
        let after = String::from_utf8_lossy(&after[..after.len().min(WINDOW)]);
        let snippet = Snippet::source(format!("{before}{after}"))
            .line_start(position.line)
            .annotation(AnnotationKind::Primary.span(before.len()..before.len()));
        Some(Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)]) + "\n")
    }
}
