//! Checks that a format is well formed, and that what it prints reads back as the same op.

use super::Item;
use super::lexer::{Lexer, Token};
use crate::spec::fault::{Fault, position};
use crate::spec::op::{MOST_GROUPS, ResultType};
use crate::spec::{OpSpec, Successors};

const LEAVES_OUT: &str = "has a format that leaves out `$";

/// What the format has shown so far.
struct Shown {
    operands: [bool; MOST_GROUPS],
    results: usize,
    regions: usize,
    has_dictionary: bool,
    /// Whether a `{` would be read as the start of the attributes.
    expects_dictionary: bool,
}

/// What is wrong with `text` as the format of `spec`.
pub(in crate::spec) const fn fault(spec: &OpSpec, text: &'static str) -> Option<Fault> {
    let mut lexer = Lexer::new(spec, text);
    let mut shown = Shown {
        operands: [false; MOST_GROUPS],
        results: 0,
        regions: 0,
        has_dictionary: false,
        expects_dictionary: false,
    };
    match shown.sequence(spec, &mut lexer, false) {
        Ok(Token::End) => shown.omission(spec, lexer.successors),
        Ok(_) => Some(["has a format with a `}` or `|` outside any group", "", ""]),
        Err(fault) => Some(fault),
    }
}

impl Shown {
    /// Goes to the end of a group or of the format, and gives the token that ends it.
    const fn sequence(
        &mut self,
        spec: &OpSpec,
        lexer: &mut Lexer<'_>,
        in_group: bool,
    ) -> Result<Token, Fault> {
        let mut is_anchor = in_group;
        loop {
            lexer.skip_space();
            let (here, token) = (lexer.rest, lexer.token());
            let can_anchor = matches!(
                token,
                Token::Item(
                    Item::Punctuation(_) | Item::Keyword(_) | Item::Operands(_) | Item::Prop(_)
                )
            );
            let problem = match token {
                Token::Unknown(name) => {
                    return Err(["has nothing to show for `$", name, "` in its format"]);
                }
                Token::Malformed => Some("has a format that is malformed at `"),
                _ if is_anchor && !can_anchor => Some(
                    "must start a group of its format with a literal, an operand or a property, at `",
                ),
                Token::Item(item) => self.item(spec, item, in_group),
                Token::Open => match self.group(spec, lexer) {
                    Ok(problem) => problem,
                    Err(fault) => return Err(fault),
                },
                end => return Ok(end),
            };
            if let Some(problem) = problem {
                return Err([problem, here, "`"]);
            }
            is_anchor = false;
        }
    }

    const fn group(
        &mut self,
        spec: &OpSpec,
        lexer: &mut Lexer<'_>,
    ) -> Result<Option<&'static str>, Fault> {
        let (regions, results) = (self.regions, self.results);
        let (expects_dictionary, mut has_choices) = (self.expects_dictionary, false);
        loop {
            let end = self.sequence(spec, lexer, true);
            // The group may be absent.
            self.expects_dictionary = expects_dictionary;
            let is_ordered = (self.regions > regions) || (self.results > results);
            match end {
                Err(fault) => return Err(fault),
                Ok(Token::Or) => has_choices = true,
                Ok(Token::CloseOptional) if !has_choices => return Ok(None),
                Ok(Token::CloseAnyOrder) if !is_ordered => return Ok(None),
                Ok(Token::CloseAnyOrder) => {
                    return Ok(Some("cannot have a region or a result's type in the group at `"));
                }
                Ok(_) => return Ok(Some("has a format that is malformed at `")),
            }
        }
    }

    const fn item(&mut self, spec: &OpSpec, item: Item, in_group: bool) -> Option<&'static str> {
        const ORDER: &str = "must show each part once and in order, but has `";
        match item {
            Item::AttrDict
            | Item::AttrDictWithKeyword
            | Item::Successor(_)
            | Item::Signature(_)
                if in_group =>
            {
                return Some("cannot leave out what its format has in a group at `");
            }
            Item::OperandTypes(group) | Item::Signature(group) if !self.operands[group] => {
                return Some("must show an operand before its type, at `");
            }
            Item::Region(_) if self.expects_dictionary => {
                return Some("needs `attr-dict-with-keyword` before the region at `");
            }
            Item::Operands(group) if self.operands[group] => return Some(ORDER),
            Item::ResultTypes(group) if group != self.results => return Some(ORDER),
            Item::Region(at) if at != self.regions => return Some(ORDER),
            Item::AttrDict | Item::AttrDictWithKeyword if self.has_dictionary => {
                return Some(ORDER);
            }
            Item::Operands(group) => self.operands[group] = true,
            Item::ResultTypes(_) => self.results += 1,
            Item::Signature(_) => self.results = spec.results.as_slice().len(),
            Item::Region(_) => self.regions += 1,
            Item::AttrDict | Item::AttrDictWithKeyword => self.has_dictionary = true,
            _ => {}
        }
        // Operands, their types and properties may print as nothing.
        if !matches!(item, Item::Operands(_) | Item::OperandTypes(_) | Item::Prop(_)) {
            self.expects_dictionary = matches!(item, Item::AttrDict);
        }
        None
    }

    const fn omission(&self, spec: &OpSpec, successors: usize) -> Option<Fault> {
        let (operands, results) = (spec.operands.as_slice(), spec.results.as_slice());
        if let Some(group) = position!(self.operands.split_at(operands.len()).0, |shown| !*shown) {
            return Some([LEAVES_OUT, operands[group].name, "`"]);
        }
        // The builder infers all types or none. A hook may supply them too.
        let is_stated = position!(results, |own| matches!(own.ty, ResultType::Stated)).is_some();
        let is_needed = self.results > 0 || is_stated && spec.after_parse.is_none();
        if is_needed && self.results < results.len() {
            return Some([
                "has a format that leaves out `type($",
                results[self.results].name,
                ")`",
            ]);
        }
        if self.regions < spec.region_names.len() {
            return Some([LEAVES_OUT, spec.region_names[self.regions], "`"]);
        }
        if self.regions < spec.regions {
            return Some([
                "has a format that leaves out a region: name it with `named_regions`",
                "",
                "",
            ]);
        }
        if !matches!(spec.successors, Successors::Exactly(count) if count == successors) {
            return Some(["must have a `^` in its format for each successor", "", ""]);
        }
        if !self.has_dictionary {
            return Some(["has a format that leaves out `attr-dict`", "", ""]);
        }
        None
    }
}
