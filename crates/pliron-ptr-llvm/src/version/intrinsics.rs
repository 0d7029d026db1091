//! Which intrinsics each consumer knows. Any other it would take for an external function.
//!
//! `intrinsics.py` makes the table from the consumers' own libraries. A line that ends in a colon
//! names some consumers, and the patterns below it are what exactly those know, after `llvm.`.
//! Braces hold alternatives. `.*` stands for any suffixes or none, and the longest match counts.
//! An LLVM knows what it upgrades as it reads.

use std::sync::LazyLock;

use super::{Consumer, Version};
use crate::prelude::*;

/// The consumers that know a name as it is, and with suffixes: a bit for each [`column`].
#[derive(Clone, Copy, Default)]
struct Known {
    plain: u32,
    suffixed: u32,
}

/// An LLVM's bit is its number.
fn column(name: &str) -> u32 {
    1 << name.parse().unwrap_or(u32::from(name == Version::NVVM.name))
}

/// Calls `found` with each name that `pattern` stands for.
fn expand(pattern: &str, found: &mut impl FnMut(&str)) {
    let Some((before, rest)) = pattern.split_once('{') else { return found(pattern) };
    let (mut depth, mut start, mut choices) = (0, 0, Vec::new());
    for (at, letter) in rest.char_indices() {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        if depth < 0 || depth == 0 && letter == ',' {
            choices.push(&rest[start..at]);
            start = at + 1;
        }
        if depth < 0 {
            break;
        }
    }
    for choice in choices {
        expand(&[before, choice, &rest[start..]].concat(), found);
    }
}

/// The consumers that know the intrinsic `llvm.name`.
fn columns(name: &str) -> u32 {
    static TABLE: LazyLock<FxHashMap<Box<str>, Known>> = LazyLock::new(|| {
        let (mut table, mut columns) = (FxHashMap::<Box<str>, Known>::default(), 0);
        for line in include_str!("intrinsics.txt").lines() {
            if let Some(names) = line.strip_suffix(':') {
                columns = names.split(' ').map(column).sum();
                continue;
            }
            for pattern in line.split_whitespace() {
                expand(pattern, &mut |name| match name.strip_suffix(".*") {
                    Some(stem) => table.entry(stem.into()).or_default().suffixed = columns,
                    None => table.entry(name.into()).or_default().plain = columns,
                });
            }
        }
        table
    });
    if let Some(known) = TABLE.get(name) {
        return known.plain | known.suffixed;
    }
    let stems = name.rmatch_indices('.').filter_map(|(dot, _)| TABLE.get(&name[..dot]));
    stems.map(|known| known.suffixed).find(|&columns| columns != 0).unwrap_or(0)
}

impl Consumer<'_> {
    /// Whether it knows the function `name`, as it does any that is no intrinsic.
    pub(crate) fn knows(&self, name: &str) -> bool {
        let own = if self.is_libnvvm { column(self.version.name) } else { 1 << self.version.llvm };
        name.strip_prefix("llvm.").is_none_or(|name| columns(name) & own != 0)
    }

    /// The error for a call of an intrinsic that it does not know.
    pub(crate) fn lacks_intrinsic(&self, name: &str) -> Diagnostic {
        let columns = name.strip_prefix("llvm.").map_or(0, columns);
        let others = Version::ALL.iter().filter(|it| columns & column(it.name) != 0);
        let others: Vec<_> = others.map(|it| it.name).collect();
        let problem = self.lacks(format_args!("the intrinsic `{}`", name.escape_debug()));
        match &others[..] {
            [] if self.is_latest() => {
                problem.with_help("for an LLVM that has it, `--no-workarounds` writes it as it is")
            }
            [] => problem,
            _ => problem.with_help(format!("these versions have it: {}", others.join(", "))),
        }
    }
}
