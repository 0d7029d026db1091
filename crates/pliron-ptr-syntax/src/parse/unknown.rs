//! Finds every unknown op of a text.
//!
//! The custom form of an unknown op has no known end, so reading cannot go on behind it. This goes
//! by tokens instead: an op is a name with a dot, directly in braces, that is no key of a dictionary.

use super::Parser;
use crate::prelude::*;
use crate::spec::registry;
use crate::unknown::Met;

impl<'a> Parser<'a> {
    /// If some of the `problems` are unknown names, gives each kind of unknown op one error.
    pub(super) fn with_all_unknown_ops(
        &mut self,
        mut problems: Vec<Diagnostic>,
    ) -> Vec<Diagnostic> {
        if problems.iter().any(|problem| matches!(problem.kind(), ErrorKind::Unknown(_))) {
            let ops = self.unknown_ops();
            let kinds: FxHashSet<_> = ops.iter().map(Diagnostic::kind).collect();
            problems.retain(|problem| !kinds.contains(problem.kind()));
            drop(kinds);
            problems.extend(ops);
        }
        problems
    }

    fn unknown_ops(&mut self) -> Vec<Diagnostic> {
        let (mut brackets, mut met, mut found) = (Vec::new(), Met::default(), Vec::new());
        self.seek(0);
        while !self.at_end() {
            let (start, first, before) = (self.position, self.peek(), self.previous_end);
            self.skip_token();
            let token = self.since(start);
            match first {
                b'{' | b'(' | b'[' => brackets.push(first),
                b'}' | b')' | b']' => _ = brackets.pop(),
                _ if first.is_ascii_alphabetic() && self.touches("<") => {
                    let length = super::lexer::angled_length(self.rest());
                    self.skip(length);
                }
                _ if brackets.last().is_none_or(|&open| open == b'{') => {
                    let Some(name) = self.op_name(token, before..start) else { continue };
                    met.reach(brackets.len());
                    let is_kept = first == b'"' && self.options.allow_unregistered;
                    if registry::op(name).is_none() && !is_kept && met.is_new(brackets.len(), name)
                    {
                        found.push(self.unknown_op(name, start));
                    }
                }
                _ => {}
            }
        }
        found
    }

    /// The op that the `token` just read names, if any. `gap` is the white space before it.
    fn op_name(&self, token: &'a str, gap: core::ops::Range<usize>) -> Option<&'a str> {
        let previous = self.text.as_bytes()[..gap.start].last().copied().unwrap_or(b'}');
        let is_suffix = gap.is_empty() && !b"{}=".contains(&previous);
        let is_only_key = previous == b'{' && self.at("}") && !self.text[gap].contains('\n');
        let is_key = previous == b',' || self.at("=") || self.at(",") || is_only_key;
        let name = match token.strip_prefix('"') {
            Some(quoted) => quoted.strip_suffix('"').filter(|_| self.at("("))?,
            None => token,
        };
        (name.len() > 1 && name.contains('.') && !is_suffix && !is_key).then_some(name)
    }

    pub(super) fn unknown_op(&self, name: &str, offset: usize) -> Diagnostic {
        let error = self.unknown("op", name, offset);
        match crate::unknown::advice(name) {
            Some(help) => error.with_help(help),
            None if self.options.allow_unregistered => {
                error.with_help("an unknown op can be read only in the generic form")
            }
            None => error,
        }
    }
}
