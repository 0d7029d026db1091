//! `#name = ...` and `!name = ...`.

use alloc::collections::VecDeque;

use super::Parser;
use crate::ErrorKind::{Redefined, Undefined};
use crate::document::Document;
use crate::prelude::*;
use crate::print;

#[derive(Clone)]
pub(super) enum Meaning {
    Type(TypeHandle),
    Attribute(AttrObj),
    Location(Location),
}

struct Alias {
    meaning: Meaning,
    /// Where its definition starts and ends.
    start: usize,
    end: usize,
    /// How long and how deep its text would be with every alias in it written out.
    length: usize,
    depth: usize,
}

/// Where the attribute aliases further down are defined: locations use them before that.
#[derive(Default)]
struct Ahead<'a> {
    starts: FxHashMap<&'a str, usize>,
    unread: VecDeque<usize>,
}

#[derive(Default)]
pub(super) struct Aliases<'a> {
    defined: FxHashMap<&'a str, Alias>,
    inherited: FxHashMap<String, AttrObj>,
    ahead: Option<Ahead<'a>>,
    finishers: Vec<fn(&mut Parser<'_>) -> Result<()>>,
    expanded: usize,
    /// The part of `expanded` that is arrays and dictionaries.
    copied: usize,
    pub(super) deepest: usize,
}

/// Reads the attribute aliases that `source` starts with, and tells how long their text is.
#[cfg(feature = "std")]
pub(crate) fn leading_aliases(
    ctx: &mut Context,
    source: super::Source<'_>,
    file: pliron::location::Source,
) -> Result<(Document, usize)> {
    let options = super::Options { allow_unregistered: true, ..Default::default() };
    let mut p = Parser::new(ctx, source, file, options);
    while p.peek() == b'#' {
        p.alias_definition()?;
    }
    p.finish()?;
    let length = if p.aliases.defined.is_empty() { 0 } else { p.previous_end };
    let aliases = p.aliases.defined.into_iter().filter_map(|(name, alias)| match alias.meaning {
        Meaning::Attribute(attr) => Some((name.to_owned(), attr)),
        _ => None,
    });
    let extensions = p.options.extensions;
    Ok((Document { extensions, aliases: aliases.collect(), ..Document::default() }, length))
}

impl<'a> Parser<'a> {
    pub(super) fn alias_definition(&mut self) -> Result<()> {
        let (start, sigil) = (self.position, self.peek());
        let name = self.sigil_name(sigil, "an alias")?;
        match self.aliases.defined.get(name) {
            Some(alias) if alias.start == start => {
                self.position = alias.end;
                return Ok(());
            }
            Some(_) => {
                return Err(self.place(start, Redefined(name.into())).about("the alias"));
            }
            None if name.contains('.') => {
                return Err(self.error_at(start, "an alias cannot have a `.` in its name"));
            }
            None => self.expect("=")?,
        }
        let (expanded, deepest) =
            (self.aliases.expanded, core::mem::replace(&mut self.aliases.deepest, self.depth));
        let outer = core::mem::replace(&mut self.in_type_or_alias, true);
        let meaning = match sigil {
            b'!' => Meaning::Type(self.ty()?),
            _ if self.eat_keyword("loc") => {
                Meaning::Location(self.enclosed("(", ")", Self::location)?)
            }
            _ => Meaning::Attribute(self.attribute()?),
        };
        self.in_type_or_alias = outer;
        let length = self.aliases.expanded - expanded + self.previous_end - start;
        let depth = core::mem::replace(&mut self.aliases.deepest, deepest) - self.depth;
        // Aliases that double each other end here, long before they reach the limit for all.
        let limit = limits::alias_length(self.text.len());
        if length > limit {
            return Err(
                self.place(start, limits::exceeded("this alias expands to more bytes", limit))
            );
        }
        let is_handle = matches!(&meaning, Meaning::Attribute(attr)
            if model::of_attr::<print::Handle>(&**attr).is_some());
        let (length, depth) = if is_handle { (0, 0) } else { (length, depth) };
        self.aliases
            .defined
            .insert(name, Alias { meaning, start, end: self.position, length, depth });
        Ok(())
    }

    pub(super) fn is_alias(&self, name: &str) -> bool {
        self.aliases.defined.contains_key(name)
    }

    /// Where the first alias after `offset` is, but for those of locations, which may come late.
    pub(super) fn alias_after(&self, offset: usize) -> Option<usize> {
        let all = self.aliases.defined.values();
        let ordered = all.filter(|alias| !matches!(alias.meaning, Meaning::Location(_)));
        ordered.map(|alias| alias.start).filter(|&start| start > offset).min()
    }

    /// Whether aliases have passed their limit, so that each further use of one would fail.
    pub(super) fn has_spent_aliases(&self) -> bool {
        self.exceeded_limit().is_some()
    }

    /// Leaves of each limit the share of `length` bytes of the text.
    pub(super) fn leave_aliases_for(&mut self, length: usize) {
        let spent = |limit: fn(usize) -> usize| limit(self.text.len()) - (limit(length) - limit(0));
        (self.aliases.expanded, self.aliases.copied) =
            (spent(limits::alias_expansion), spent(limits::alias_copies));
    }

    fn exceeded_limit(&self) -> Option<usize> {
        let (Aliases { expanded, copied, .. }, length) = (&self.aliases, self.text.len());
        let spent =
            [(*expanded, limits::alias_expansion(length)), (*copied, limits::alias_copies(length))];
        spent.into_iter().find_map(|(bytes, limit)| (bytes > limit).then_some(limit))
    }

    /// What the alias `name`, used at `offset`, stands for.
    pub(super) fn alias(&mut self, name: &str, offset: usize) -> Result<Meaning> {
        let Some(&Alias { length, depth, ref meaning, .. }) = self.aliases.defined.get(name) else {
            let inherited = self.aliases.inherited.get(name).cloned().map(Meaning::Attribute);
            return inherited
                .ok_or_else(|| self.place(offset, Undefined(name.into())).about("the alias"));
        };
        if matches!(meaning, Meaning::Attribute(attr) if attr.is::<VecAttr>() || attr.is::<DictionaryAttr>())
        {
            self.aliases.copied += length;
        }
        // Its name has taken the first of its levels.
        self.reach(depth.saturating_sub(1))?;
        self.aliases.expanded += length;
        if let Some(limit) = self.exceeded_limit() {
            return Err(self.place(offset, limits::exceeded("aliases expand to more bytes", limit)));
        }
        Ok(self.aliases.defined[name].meaning.clone())
    }

    /// Reads the definitions further down, up to that of `name`. Going in order keeps a long chain
    /// of them from recursing.
    pub(super) fn define_ahead(&mut self, name: &str) -> Result<()> {
        if self.is_alias(name) {
            return Ok(());
        }
        if self.aliases.ahead.is_none() {
            let (mut ahead, here) = (Ahead::default(), self.position);
            self.scan(|p, depth| {
                let start = p.position;
                if depth == 0
                    && start >= here
                    && p.peek() == b'#'
                    && let Ok(name) = p.sigil_name(b'#', "")
                    && p.at("=")
                {
                    ahead.starts.entry(name).or_insert(start);
                    ahead.unread.push_back(start);
                }
                None::<()>
            });
            self.aliases.ahead = Some(ahead);
        }
        let Some(&last) = self.aliases.ahead.as_ref().and_then(|ahead| ahead.starts.get(name))
        else {
            return Ok(());
        };
        let back = (self.position, self.previous_end);
        // Taking a definition out first makes an alias that refers to itself undefined.
        while let Some(start) = self
            .aliases
            .ahead
            .as_mut()
            .and_then(|ahead| ahead.unread.pop_front_if(|start| *start <= last))
        {
            if start >= back.0 {
                self.position = start;
                self.alias_definition()?;
            }
        }
        (self.position, self.previous_end) = back;
        Ok(())
    }

    /// Has `finish` run once the whole text is read, for attributes that refer to one another.
    pub fn when_done(&mut self, finish: fn(&mut Parser<'_>) -> Result<()>) {
        self.aliases.finishers.push(finish);
    }

    pub(super) fn finish(&mut self) -> Result<()> {
        core::mem::take(&mut self.aliases.finishers).into_iter().try_for_each(|finish| finish(self))
    }

    /// Reads a whole text, which may be a quoted part of the current [`Document`].
    pub(super) fn in_document<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        Document::lend(|mut document| {
            let mut exchange = |p: &mut Self| {
                if let Some(document) = &mut document {
                    core::mem::swap(&mut p.options.extensions, &mut document.extensions);
                    core::mem::swap(&mut p.aliases.inherited, &mut document.aliases);
                }
            };
            exchange(self);
            let value = read(self).and_then(|value| self.finish().map(|()| value));
            exchange(self);
            value
        })
    }

    /// A string attribute of the top-level module, even one that stands further down, for syntax
    /// that depends on it. This looks through the text, so keep the answer.
    pub fn module_string(&mut self, name: &str) -> Option<String> {
        self.scan(|p, depth| {
            (depth == 1).then_some(())?;
            p.eat_word_with(|word| (word == name).then_some(()))?;
            p.eat("=")
                .then(|| {
                    p.attribute().ok()?.downcast::<pliron::builtin::attributes::StringAttr>().ok()
                })?
                .map(|text| (*text).into())
        })
    }

    /// Offers every token of the text, with its depth in brackets, to `look` until that finds
    /// something. `look` may read tokens, but no bracket without its partner.
    fn scan<T>(&mut self, mut look: impl FnMut(&mut Self, usize) -> Option<T>) -> Option<T> {
        let back = (core::mem::take(&mut self.position), self.previous_end);
        self.advance(0);
        let (mut depth, mut found) = (0usize, None);
        while found.is_none() && !self.at_end() {
            let before = self.position;
            match self.peek() {
                b'{' | b'(' | b'[' => depth += 1,
                b'}' | b')' | b']' => depth = depth.saturating_sub(1),
                _ => found = look(self, depth),
            }
            if self.position == before {
                self.skip_token();
            }
        }
        (self.position, self.previous_end) = back;
        found
    }
}

impl Meaning {
    pub(super) fn show(&self, ctx: &Context) -> String {
        match self {
            Self::Type(ty) => print::show(ctx, *ty),
            Self::Attribute(attr) => print::show_attr(ctx, &**attr),
            Self::Location(location) => print::show_location(ctx, location),
        }
    }
}
