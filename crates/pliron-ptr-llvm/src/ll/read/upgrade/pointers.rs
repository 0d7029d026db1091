//! Typed pointers, as up to LLVM 14.

use std::borrow::Cow;

use crate::ll::read::Reader;
use crate::ll::read::lexer::Name;
use crate::prelude::*;

impl Reader<'_, '_> {
    /// Reads a typed pointer without a look at its pointee, if one comes next.
    ///
    /// In the body of a named type, the pointee may hold that type, or start a chain of any length.
    pub(in crate::ll::read) fn skip_typed_pointer(&mut self) -> Result<Option<AddressSpace>> {
        let start = self.lexer.offset();
        if start < self.types.has_no_pointers_until {
            return Ok(None);
        }
        let (mut depth, mut has_star, mut space) = (0usize, false, None);
        while !self.lexer.at_end() {
            let is_first = self.lexer.offset() == start;
            match self.lexer.peek() {
                b'{' | b'[' | b'<' if is_first || depth > 0 => depth += 1,
                b'(' => (depth, space) = (depth + 1, None),
                b'}' | b']' | b'>' | b')' if depth > 0 => depth -= 1,
                b'*' | b'a' if depth == 0 && !is_first => {
                    let stated = self.space()?;
                    space = self.lexer.eat("*").then(|| stated.unwrap_or_default());
                    match (space, stated) {
                        (Some(_), _) => continue,
                        (None, Some(_)) => break,
                        // The word belongs to whatever follows the type.
                        (None, None) => return self.end_of_skip(start, has_star),
                    }
                }
                b'%' if is_first => {
                    self.lexer.name(b'%')?;
                    continue;
                }
                b'*' => has_star = true,
                _ if is_first || depth > 0 => {}
                _ => break,
            }
            self.lexer.skip_token();
        }
        if space.is_some() { Ok(space) } else { self.end_of_skip(start, has_star) }
    }

    fn end_of_skip(&mut self, start: usize, has_star: bool) -> Result<Option<AddressSpace>> {
        if !has_star {
            self.types.has_no_pointers_until = self.lexer.offset();
        }
        self.lexer.seek(start);
        Ok(None)
    }
}

/// The name of an intrinsic without the pointees in its suffixes: `llvm.memset.p0i8.i64` is
/// `llvm.memset.p0.i64`.
pub(in crate::ll::read) fn without_pointees(name: &Name<'_>) -> Option<Name<'static>> {
    let Name::Text(name) = name else { return None };
    let mut parts = str::from_utf8(name.strip_prefix(b"llvm.")?).ok()?.split('.');
    let mut new = "llvm".to_owned();
    while let Some(part) = parts.next() {
        let (pointer, pointee) = split_pointer(part).unwrap_or((part, ""));
        new.extend([".", pointer]);
        // The name of a struct may have dots, and ends in an `s`.
        if pointee.contains("s_") && !pointee.ends_with('s') {
            parts.find(|part| part.ends_with('s'));
        }
    }
    (new.as_bytes() != &**name).then(|| Name::Text(Cow::Owned(new.into())))
}

/// `v4p1` and `f32` for `v4p1f32`.
fn split_pointer(suffix: &str) -> Option<(&str, &str)> {
    fn after_number(text: &str) -> Option<&str> {
        Some(text.trim_start_matches(|c: char| c.is_ascii_digit())).filter(|&rest| rest != text)
    }
    let lanes = suffix.strip_prefix("nx").unwrap_or(suffix).strip_prefix('v');
    let pointee = after_number(lanes.and_then(after_number).unwrap_or(suffix).strip_prefix('p')?)?;
    let is_sized = |kind| pointee.strip_prefix(kind).and_then(after_number).is_some();
    let is_type = ["i", "f", "bf", "v", "nxv", "p", "a"].into_iter().any(is_sized)
        || ["s_", "sl_", "f_"].iter().any(|kind| pointee.starts_with(kind));
    is_type.then(|| suffix.split_at(suffix.len() - pointee.len()))
}

/// The constraints that stand for an argument, each with its position among them all.
fn argument_constraints(constraints: &str) -> impl Iterator<Item = (usize, &str)> {
    let takes_one = |one: &str| !one.starts_with(['~', '!', '=']) || one.starts_with("=*");
    constraints.split_terminator(',').enumerate().filter(move |&(_, one)| takes_one(one))
}

/// Gives each indirect operand of inline assembly the `elementtype` that its pointer implied.
pub(in crate::ll::read) fn add_element_types(
    constraints: &str,
    pointees: &[Option<TypeHandle>],
    facts: &mut [DictionaryAttr],
) {
    const NAME: &str = "llvm.elementtype";
    let arguments = argument_constraints(constraints).zip(pointees).zip(facts);
    for (((_, constraint), &pointee), facts) in arguments {
        if constraint.trim_start_matches('=').starts_with('*')
            && !facts.contains(NAME)
            && let Some(pointee) = pointee
        {
            facts.insert(NAME, TypeAttr::new(pointee));
        }
    }
}

/// The constraints of a `callbr` whose last `labels` arguments are the addresses of its labels, for
/// one without those arguments. None if they are of today's kind.
pub(in crate::ll::read) fn label_constraints(constraints: &str, labels: usize) -> Option<String> {
    if labels == 0 || constraints.split(',').any(|one| one.starts_with('!')) {
        return None;
    }
    let arguments: Vec<_> = argument_constraints(constraints).collect();
    let mut all: Vec<_> = constraints.split(',').collect();
    for &(position, _) in &arguments[arguments.len().checked_sub(labels)?..] {
        all[position] = "!i";
    }
    Some(all.join(","))
}
