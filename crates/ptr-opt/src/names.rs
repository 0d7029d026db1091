//! Checks that each name in a tool stands for one thing.

use std::collections::BTreeSet;

use pliron_ptr_syntax::spec;

use crate::{Driver, command};

/// What is wrong with the names that were registered.
pub(crate) fn problems(driver: &Driver) -> Vec<String> {
    let fixed = command::fixed_names();
    let own = (driver.passes.iter().map(|pass| pass.name))
        .chain(driver.switches.iter().map(|switch| switch.name));
    let flags = fixed.iter().map(String::as_str).chain(own.clone());
    let formats = driver.formats.iter();
    let mut problems: Vec<_> = repeated("flag", flags)
        .chain(repeated("target", driver.triples()))
        .chain(repeated("format", formats.clone().map(|format| format.name)))
        .chain(repeated("extension", formats.map(|format| format.extension)))
        .chain(spec::check_names().err().map(|problem| problem.to_string()))
        .chain(own.filter(|name| !is_flag(name)).map(|name| {
            format!(
                "`{name}` cannot name a flag: use a letter, then letters, digits, `-`, `_` or `.`"
            )
        }))
        .collect();
    for target in &driver.targets {
        let Some(triple) = target.triple().filter(|triple| !triple.is_empty()) else {
            problems.push("a target is registered that has no triple".to_owned());
            continue;
        };
        let spaces = repeated("space", target.spaces.iter().map(|space| space.name));
        problems.extend(spaces.map(|problem| format!("{problem} in the target `{triple}`")));
    }
    problems
}

/// A single letter would be taken for a short flag.
fn is_flag(name: &str) -> bool {
    name.len() > 1
        && name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}

fn repeated<'a>(kind: &str, names: impl Iterator<Item = &'a str>) -> impl Iterator<Item = String> {
    let mut seen = BTreeSet::new();
    names
        .filter(move |&name| !name.is_empty() && !seen.insert(name))
        .map(move |name| format!("the {kind} `{name}` is registered twice"))
}
