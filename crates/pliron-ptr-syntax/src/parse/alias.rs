//! `#name = ...` and `!name = ...`.

use pliron::attribute::AttrObj;
use pliron::location::Location;
use pliron::r#type::TypeHandle;
use rustc_hash::FxHashMap;

use super::Parser;
use crate::{Result, limits, print};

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

#[derive(Default)]
pub(super) struct Aliases<'a> {
    defined: FxHashMap<&'a str, Alias>,
    /// Where each attribute alias is defined: those of locations are used before that.
    ahead: Option<FxHashMap<&'a str, usize>>,
    expanded: usize,
    pub(super) deepest: usize,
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
                return Err(self.error_at(start, format!("the alias `{name}` is defined twice")));
            }
            None if name.contains('.') => {
                return Err(self.error_at(start, "an alias cannot have a `.` in its name"));
            }
            None => self.expect("=")?,
        }
        let (expanded, deepest) =
            (self.aliases.expanded, std::mem::replace(&mut self.aliases.deepest, self.depth));
        let outer = std::mem::replace(&mut self.in_type_or_alias, true);
        let meaning = match sigil {
            b'!' => Meaning::Type(self.ty()?),
            _ if self.eat_keyword("loc") => {
                Meaning::Location(self.enclosed("(", ")", Self::location)?)
            }
            _ => Meaning::Attribute(self.attribute()?),
        };
        self.in_type_or_alias = outer;
        let length = self.aliases.expanded - expanded + self.previous_end - start;
        let depth = std::mem::replace(&mut self.aliases.deepest, deepest) - self.depth;
        self.aliases
            .defined
            .insert(name, Alias { meaning, start, end: self.position, length, depth });
        Ok(())
    }

    pub(super) fn is_alias(&self, name: &str) -> bool {
        self.aliases.defined.contains_key(name)
    }

    /// What the alias `name`, used at `offset`, stands for.
    pub(super) fn alias(&mut self, name: &str, offset: usize) -> Result<Meaning> {
        let Some(&Alias { length, depth, .. }) = self.aliases.defined.get(name) else {
            return Err(self.error_at(offset, format!("the alias `{name}` is not defined")));
        };
        self.reach(depth)?;
        self.aliases.expanded += length;
        let limit = limits::alias_expansion(self.text.len());
        if self.aliases.expanded > limit {
            return Err(self.error_at(
                offset,
                format!("aliases expand to more than the limit of {limit} bytes"),
            ));
        }
        Ok(self.aliases.defined[name].meaning.clone())
    }

    /// Reads the definition of `name` now if it stands further down.
    pub(super) fn define_ahead(&mut self, name: &str) -> Result<()> {
        if self.aliases.defined.contains_key(name) {
            return Ok(());
        }
        if self.aliases.ahead.is_none() {
            let mut starts = FxHashMap::default();
            self.scan(|p, depth| {
                let start = p.position;
                if depth == 0
                    && p.peek() == b'#'
                    && let Ok(name) = p.sigil_name(b'#', "")
                    && p.at("=")
                {
                    starts.entry(name).or_insert(start);
                }
                None::<()>
            });
            self.aliases.ahead = Some(starts);
        }
        // Taking it out makes an alias that refers to itself undefined.
        let Some(start) = self.aliases.ahead.as_mut().and_then(|starts| starts.remove(name)) else {
            return Ok(());
        };
        let back = (std::mem::replace(&mut self.position, start), self.previous_end);
        self.alias_definition()?;
        (self.position, self.previous_end) = back;
        Ok(())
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
        let back = (std::mem::take(&mut self.position), self.previous_end);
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
    pub(super) fn show(&self, ctx: &pliron::context::Context) -> String {
        match self {
            Self::Type(ty) => print::show(ctx, *ty),
            Self::Attribute(attr) => print::show_attr(ctx, &**attr),
            Self::Location(location) => print::show_location(ctx, location),
        }
    }
}
