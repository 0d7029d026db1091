//! Typed options of a pass, and their text.

use alloc::sync::Arc;
use core::any::Any;
use core::fmt::Display;
use core::str::FromStr;

use super::Pass;
use crate::prelude::*;

type Erased = Arc<dyn Any + Send + Sync>;
pub(super) type OptionValues = Vec<(&'static str, Erased)>;

/// An option of type `T`, which a pass [declares](Pass::with_options) and [reads](super::Env::option).
///
/// ```
/// use pliron_ptr::pass::{Configured, Pass, PassOption, Work};
///
/// const FACTOR: PassOption<u32> = PassOption::new("factor", "How often to unroll", || 4);
/// const UNROLL: Pass = Pass::new("unroll", "Unroll loops", Work::Function(|_, _, env| {
///     let _factor: u32 = env.option(&FACTOR);
///     Ok(())
/// }))
/// .with_options(&[FACTOR.declaration]);
///
/// assert!(Configured::parse(UNROLL, "factor=8").is_ok());
/// assert!(Configured::parse(UNROLL, "factor=many").is_err());
/// ```
#[derive(Debug)]
pub struct PassOption<T> {
    /// The option without its type, for [`Pass::with_options`].
    pub declaration: OptionDeclaration,
    default: fn() -> T,
}

/// The name and the parser of a [`PassOption`].
#[derive(Clone, Copy, Debug)]
pub struct OptionDeclaration {
    /// What stands before the `=`.
    pub name: &'static str,
    /// One line on what it does.
    pub summary: &'static str,
    parse: fn(&str) -> Result<Erased, String>,
}

impl<T: FromStr<Err: Display> + Clone + Send + Sync + 'static> PassOption<T> {
    /// An option whose text is read by `T`'s [`FromStr`].
    pub const fn new(name: &'static str, summary: &'static str, default: fn() -> T) -> Self {
        Self { declaration: OptionDeclaration { name, summary, parse: Self::parse }, default }
    }

    fn parse(text: &str) -> Result<Erased, String> {
        Ok(Arc::new(text.parse::<T>().map_err(|problem| problem.to_string())?))
    }
}

impl<T: Clone + 'static> PassOption<T> {
    pub(super) fn among(&self, values: &OptionValues) -> T {
        let given = values.iter().rfind(|(name, _)| *name == self.declaration.name);
        given.and_then(|(_, value)| value.downcast_ref().cloned()).unwrap_or_else(self.default)
    }
}

/// A pass with values for its options.
#[derive(Clone, Debug)]
pub struct Configured {
    /// The pass.
    pub pass: Pass,
    pub(super) values: OptionValues,
}

impl From<Pass> for Configured {
    fn from(pass: Pass) -> Self {
        Self { pass, values: Vec::new() }
    }
}

impl Configured {
    /// Reads options in MLIR's syntax: `depth=4 name="a b" fast`. A name alone stands for `true`.
    pub fn parse(pass: Pass, text: &str) -> Result<Self> {
        let mut configured = Self::from(pass);
        for item in split_options(text, char::is_whitespace)? {
            let item = item.trim_end();
            if item.is_empty() {
                continue;
            }
            let (name, value) = item.split_once('=').unwrap_or((item, "true"));
            let Some(option) = pass.options.iter().find(|option| option.name == name) else {
                let known: Vec<_> = pass.options.iter().map(|option| option.name).collect();
                let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
                return Err(error!(
                    "the pass `{}` has no option `{name}`; it has {known}",
                    pass.name
                ));
            };
            let value = (option.parse)(unquoted(value)).map_err(|problem| {
                error!("the option `{name}` of `{}` cannot be `{value}`: {problem}", pass.name)
            })?;
            configured.values.push((option.name, value));
        }
        Ok(configured)
    }

    /// Sets one of the pass's options.
    ///
    /// # Panics
    /// If the pass does not declare it.
    #[must_use]
    pub fn with<T: Send + Sync + 'static>(mut self, option: &PassOption<T>, value: T) -> Self {
        let (pass, name) = (self.pass.name, option.declaration.name);
        let is_declared = self.pass.options.iter().any(|own| own.name == name);
        assert!(is_declared, "the pass `{pass}` has no option `{name}`");
        self.values.push((name, Arc::new(value)));
        self
    }

    /// Another pass with the same values, as a step of a [sequence](super::Work::Sequence) gets.
    #[must_use]
    pub fn for_step(&self, pass: Pass) -> Self {
        Self { pass, values: self.values.clone() }
    }
}

/// Splits `text` after each separator that is outside quotes and braces.
#[doc(hidden)]
pub fn split_options(text: &str, is_separator: impl Fn(char) -> bool) -> Result<Vec<&str>> {
    let (mut pieces, mut start, mut depth, mut quote) = (Vec::new(), 0, 0usize, None);
    for (position, c) in text.char_indices() {
        match (quote, c) {
            (Some(open), _) => quote = Some(open).filter(|&open| open != c),
            (None, '"' | '\'') => quote = Some(c),
            (None, '{') => depth += 1,
            (None, '}') => {
                depth =
                    depth.checked_sub(1).ok_or_else(|| error!("`{text}` has a `}}` too many"))?
            }
            _ if depth == 0 && is_separator(c) => {
                pieces.push(&text[start..position + c.len_utf8()]);
                start = position + c.len_utf8();
            }
            _ => {}
        }
    }
    ensure!(depth == 0 && quote.is_none(), "`{text}` has a brace or a quote that is not closed");
    pieces.push(&text[start..]);
    Ok(pieces)
}

fn unquoted(value: &str) -> &str {
    let inside = |(open, close): (char, char)| value.strip_prefix(open)?.strip_suffix(close);
    [('"', '"'), ('\'', '\''), ('{', '}')].into_iter().find_map(inside).unwrap_or(value)
}
