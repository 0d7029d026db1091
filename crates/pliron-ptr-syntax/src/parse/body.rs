//! The body of a function, which can be stepped over.

use super::{Argument, Parser};
use crate::prelude::*;
use crate::spec::registry;

impl<'a> Parser<'a> {
    /// Reads a function's body, or steps over it for an outline. After an error in one, reading
    /// goes on behind it, so that one run reports the errors of every function.
    pub(super) fn body(&mut self, op: &mut OpBuilder, arguments: &[Argument<'a>]) -> Result<()> {
        let (start, regions) = (self.position, op.regions.len());
        // A declaration's empty region in the generic form is no body.
        let is_empty = self.eat("{") && self.at("}");
        self.position = start;
        if self.index.as_ref().is_none_or(|index| index.reads_bodies) || is_empty {
            let (scope, dialect) = (core::mem::take(&mut self.scope), self.default_dialect);
            let read = self.plain_region(op, arguments);
            (self.scope, self.default_dialect, self.in_type_or_alias) = (scope, dialect, false);
            let Err(problem) = read else { return Ok(()) };
            if braced_length(&self.text.as_bytes()[start..]).is_none() {
                return Err(problem);
            }
            self.problems.push(self.place(start, problem));
            op.regions.truncate(regions);
        }
        self.position = start;
        let length = braced_length(self.rest()).ok_or_else(|| self.expected("a body in braces"))?;
        self.advance(length);
        self.index.iter_mut().for_each(|index| index.skipped += length);
        let region = self.empty_region(op);
        BasicBlock::new(self.ctx, None, Vec::new()).insert_at_back(region, self.ctx);
        Ok(())
    }

    /// Notes the `problem` of the op at `start` and goes on behind it, if that is a function and
    /// another op is seen to follow.
    #[cold]
    pub(super) fn skip_function(&mut self, start: usize, problem: Diagnostic) -> Result<()> {
        self.position = start;
        if self.has_spent_aliases() || !self.peek_op().is_some_and(|spec| spec.has_body) {
            return Err(problem);
        }
        let mut depth = 0usize;
        self.skip_token();
        while depth > 0 || self.peek_op().is_none() {
            match self.peek() {
                _ if self.at_end() => return Err(problem),
                b'{' | b'(' | b'[' => depth += 1,
                b'}' | b')' | b']' if depth > 0 => depth -= 1,
                // The module ends here, or something is defined that what follows may use.
                b'}' | b')' | b']' | b'=' if depth == 0 => return Err(problem),
                // The name after a sigil is no op's.
                b'@' | b'!' | b'#' => self.skip_token(),
                _ => {}
            }
            self.skip_token();
        }
        self.in_type_or_alias = false;
        self.problems.push(problem);
        Ok(())
    }

    /// The op whose full name comes next, in either form.
    fn peek_op(&self) -> Option<&'static OpSpec> {
        let quoted = || self.text[self.position..].strip_prefix('"')?.split('"').next();
        registry::op(self.peek_word().or_else(quoted)?)
    }
}

/// The length of the `{ ... }` that `text` starts with.
fn braced_length(text: &[u8]) -> Option<usize> {
    let (mut length, mut mark, mut depth) = (0, 0, 0usize);
    text.first().filter(|&&first| first == b'{')?;
    loop {
        // Found once, however many comments stand before it.
        if mark <= length {
            mark = length + memchr::memchr3(b'{', b'}', b'"', &text[length..])?;
        }
        length = memchr::memchr(b'/', &text[length..mark]).map_or(mark, |slash| length + slash);
        length += match &text[length..] {
            [b'}', ..] if depth == 1 => return Some(length + 1),
            [brace @ (b'{' | b'}'), ..] => {
                depth = if *brace == b'{' { depth + 1 } else { depth - 1 };
                1
            }
            rest @ [b'"', ..] => super::lexer::string_length(rest)?,
            rest @ [b'/', b'/', ..] => memchr::memchr(b'\n', rest)?,
            _ => 1,
        };
    }
}
