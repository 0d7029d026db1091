//! Joins the parts of a module that was read from LLVM IR.
//!
//! Types, attribute groups and metadata have the names and numbers of the original in every part,
//! so the whole has the union of their lines. Only the nodes that a pass made are renumbered.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{references, renumber};

/// Stands before each section of a part's text. The writer escapes it everywhere else.
pub(in crate::ll) const SECTION: char = '\0';

#[derive(Debug, Default)]
pub(super) struct Linker {
    /// The lines before the types, and the named metadata. Both are the same in every part.
    frame: Option<(String, String)>,
    /// Each line by its rank and its first mention.
    types: FxHashMap<String, (usize, usize)>,
    comdats: String,
    globals: String,
    functions: String,
    intrinsics: BTreeMap<String, String>,
    groups: BTreeMap<usize, String>,
    /// The lines of all nodes, and the number of each with where it is.
    nodes: String,
    lines: Vec<(usize, Range<usize>)>,
    kept: FxHashSet<usize>,
    /// How many new nodes there are, and the number of each that refers to no other.
    new: usize,
    flat: FxHashMap<String, usize>,
}

/// The number after the first `sigil` of a line.
fn number_after(line: &str, sigil: char) -> Option<usize> {
    line.split_once(sigil)?.1.split(' ').next()?.parse().ok()
}

fn lines(section: &str) -> impl Iterator<Item = &str> {
    section.split_inclusive('\n').filter(|&line| line != "\n")
}

impl Linker {
    pub(super) fn add(&mut self, part: &str) -> Option<()> {
        let sections: Vec<_> = part.split(SECTION).collect();
        let [_, first_new, header, types, globals, functions, intrinsics, groups, metadata] =
            sections[..]
        else {
            return None;
        };
        let first_new: usize = first_new.parse().ok()?;
        let is_list = |line: &&str| !line.as_bytes().get(1).is_some_and(u8::is_ascii_digit);
        let lists: String = lines(metadata).take_while(is_list).collect();
        let numbers = self.add_nodes(lines(metadata).skip_while(is_list), first_new)?;
        let copy = |text: &str, out: &mut String| {
            if numbers.is_empty() {
                out.push_str(text);
                return Some(());
            }
            renumber(text, |own| renumbered(own, first_new, &numbers), out)
        };
        let mut own_lists = String::new();
        copy(&lists, &mut own_lists)?;
        let frame = self.frame.get_or_insert_with(|| (header.to_owned(), own_lists.clone()));
        (frame.0 == header && frame.1 == own_lists).then_some(())?;
        for line in lines(types) {
            let (rank, line) = line.split_once(' ')?;
            if !self.types.contains_key(line) {
                self.types.insert(line.to_owned(), (rank.parse().ok()?, self.types.len()));
            }
        }
        for line in lines(globals) {
            match line.starts_with('$') {
                true => self.comdats.extend([line, "\n"]),
                false => copy(line, &mut self.globals)?,
            }
        }
        copy(functions, &mut self.functions)?;
        for line in lines(intrinsics) {
            // A comment stands for an intrinsic that has several types.
            let name = line.strip_prefix("declare")?.split_once('@')?.1.split('(').next()?;
            let first = self.intrinsics.entry(name.to_owned()).or_insert_with(|| line.to_owned());
            (first == line).then_some(())?;
        }
        for line in lines(groups) {
            self.groups.entry(number_after(line, '#')?).or_insert_with(|| line.to_owned());
        }
        Some(())
    }

    /// Adds the nodes of a part, and gives the number in the whole of each new one.
    fn add_nodes<'t>(
        &mut self,
        lines: impl Iterator<Item = &'t str>,
        first_new: usize,
    ) -> Option<Vec<usize>> {
        let (mut numbers, mut added, mut kept) = (Vec::new(), Vec::new(), Vec::new());
        for line in lines {
            let own = number_after(line, '!')?;
            if own < first_new {
                kept.extend(self.kept.insert(own).then_some((own, line)));
                continue;
            }
            let (body, next) = (line.split_once(" = ")?.1, first_new + self.new);
            let is_flat = !body.starts_with("distinct") && references(body).next().is_none();
            let number =
                if is_flat { *self.flat.entry(body.to_owned()).or_insert(next) } else { next };
            if number == next {
                self.new += 1;
                added.push((number, body));
            }
            (own == first_new + numbers.len()).then(|| numbers.push(number))?;
        }
        for (number, line) in kept {
            // Each thread writes such a line once, so it must not depend on the part.
            let is_kept =
                |digits: Range<usize>| line[digits].parse().is_ok_and(|it| first_new > it);
            (numbers.is_empty() || references(line).all(is_kept)).then_some(())?;
            self.lines.push((number, self.nodes.len()..self.nodes.len() + line.len()));
            self.nodes.push_str(line);
        }
        for (number, body) in added {
            let start = self.nodes.len();
            self.nodes += &format!("!{number} = ");
            renumber(body, |own| renumbered(own, first_new, &numbers), &mut self.nodes)?;
            self.lines.push((number, start..self.nodes.len()));
        }
        Some(numbers)
    }

    pub(super) fn finish(mut self) -> String {
        let section =
            |lines: &str| if lines.is_empty() { String::new() } else { format!("\n{lines}") };
        let (header, lists) = self.frame.unwrap_or_default();
        let mut types: Vec<_> = self.types.into_iter().collect();
        types.sort_unstable_by_key(|entry| entry.1);
        let types: String = types.into_iter().map(|entry| entry.0).collect();
        let has_globals = !self.comdats.is_empty() || !self.globals.is_empty();
        let front = header + &section(&types) + if has_globals { "\n" } else { "" } + &self.comdats;
        // The functions and the globals are most of it, and only one of them is copied.
        let mut text = self.globals;
        text.insert_str(0, &front);
        if text.len() < self.functions.len() {
            self.functions.insert_str(0, &text);
            text = self.functions;
        } else {
            text += &self.functions;
        }
        text.extend(self.intrinsics.values().map(|line| section(line)));
        text += &section(&self.groups.into_values().collect::<String>());
        text += &section(&lists);
        text += if self.lines.is_empty() { "" } else { "\n" };
        self.lines.sort_unstable_by_key(|line| line.0);
        text.extend(self.lines.into_iter().map(|line| &self.nodes[line.1]));
        text
    }
}

fn renumbered(own: usize, first_new: usize, numbers: &[usize]) -> Option<usize> {
    own.checked_sub(first_new).map_or(Some(own), |position| numbers.get(position).copied())
}
