//! Joins the LLVM IR of a module's parts.

pub(super) mod original;

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::ops::Range;

use memchr::memmem::{self, Finder};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// Makes one file of the texts that [`write`](crate::write()) gives for the parts of one module.
///
/// The writer puts each top-level entity but a function on one line, so this needs no parser.
#[derive(Debug, Default)]
pub struct Linker {
    /// It does all the work for the parts of an [`Outline`](crate::Outline).
    original: Option<original::Linker>,
    /// The triple and the layout, which are the same in every part.
    header: Option<String>,
    types: String,
    globals: String,
    functions: String,
    intrinsics: BTreeMap<String, String>,
    /// The hashes of the names so far. Two that collide only make [`add`](Self::add) decline.
    symbols: FxHashSet<u64>,
    /// The declarations so far. Each part that calls a library's function has declared it.
    declarations: FxHashSet<String>,
    type_lines: FxHashSet<String>,
    flat_nodes: FxHashMap<String, usize>,
    /// The metadata in the writer's order, which is breadth first: what code refers to, then alias
    /// scopes, then their domains. Each has its part, whose numbers it still uses.
    nodes: [Vec<(String, usize)>; 3],
    /// For each node of each part, its level in `nodes` and its position there.
    places: Vec<Vec<(usize, usize)>>,
}

impl Linker {
    /// Adds the next part. It declines a part with more than functions, globals, flat metadata
    /// and alias scopes, or with a symbol that another has otherwise, and is then of no further use.
    #[must_use]
    pub fn add(&mut self, part: &str) -> bool {
        if part.starts_with(original::SECTION) {
            return self.original.get_or_insert_default().add(part).is_some();
        }
        self.try_add(part).is_some()
    }

    fn try_add(&mut self, part: &str) -> Option<()> {
        let (mut rest, nodes) =
            part.split_at(memmem::find(part.as_bytes(), b"\n!").unwrap_or(part.len()));
        self.add_nodes(nodes)?;
        let numbers: Vec<_> = self
            .places
            .last()?
            .iter()
            .take_while(|place| place.0 == 0)
            .map(|place| place.1)
            .collect();
        let (mut header, closing_brace) = (String::new(), Finder::new("\n}\n"));
        while !rest.is_empty() {
            let end = if rest.starts_with("define") {
                closing_brace.find(rest.as_bytes())? + 3
            } else {
                rest.find('\n')? + 1
            };
            let entity;
            (entity, rest) = rest.split_at(end);
            match entity.as_bytes()[0] {
                b'\n' => {}
                b's' | b't' | b'm' => header += entity,
                b'%' if self.type_lines.insert(entity.to_owned()) => self.types += entity,
                b'%' => {}
                b'@' | b'd' => self.symbol(entity, &numbers)?,
                _ => return None,
            }
        }
        self.header.get_or_insert(header);
        Some(())
    }

    fn add_nodes(&mut self, lines: &str) -> Option<()> {
        let mut bodies = Vec::new();
        for (own, line) in lines.lines().skip(1).enumerate() {
            let (name, body) = line.split_once(" = ")?;
            bodies.push((name.strip_prefix('!')?.parse() == Ok(own)).then_some(body)?);
        }
        // A named distinct tuple is an alias scope or its domain, which only one function has.
        let is_scope = |body: &str| body.starts_with("distinct !{") && body.ends_with("\"}");
        let mut places = Vec::new();
        for &body in &bodies {
            let child = |digits: Range<usize>| bodies.get(body[digits].parse::<usize>().ok()?);
            let holds_scopes =
                references(body).all(|digits| child(digits).is_some_and(|child| is_scope(child)));
            let level = match (is_scope(body), references(body).count()) {
                _ if !holds_scopes => return None,
                (true, 2) => 1,
                (true, 1) => 2,
                _ if body.starts_with("!{") => 0,
                _ => return None,
            };
            let next = self.nodes[level].len();
            let position = match references(body).next() {
                None => *self.flat_nodes.entry(body.to_owned()).or_insert(next),
                Some(_) => next,
            };
            if position == next {
                self.nodes[level].push((body.to_owned(), self.places.len()));
            }
            places.push((level, position));
        }
        self.places.push(places);
        Some(())
    }

    fn symbol(&mut self, entity: &str, numbers: &[usize]) -> Option<()> {
        let after = &entity[outside_strings(entity, b'@').next()? + 1..];
        let name = after
            .strip_prefix('"')
            .map_or(after.split([' ', '(']).next(), |quoted| quoted.split('"').next())?;
        if name.starts_with("llvm.") && entity.starts_with("declare") {
            let first = self.intrinsics.entry(name.to_owned()).or_insert_with(|| entity.to_owned());
            return (first == entity && references(entity).next().is_none()).then_some(());
        }
        if entity.starts_with("declare") {
            let mut line = String::new();
            renumber(entity, |own| numbers.get(own).copied(), &mut line)?;
            if !self.declarations.insert(line) {
                return Some(());
            }
        }
        self.symbols.insert(FxBuildHasher.hash_one(name)).then_some(())?;
        let out = if entity.starts_with('@') { &mut self.globals } else { &mut self.functions };
        out.push_str(if entity.starts_with('@') { "" } else { "\n" });
        renumber(entity, |own| numbers.get(own).copied(), out)
    }

    /// The whole file.
    pub fn finish(self) -> String {
        if let Some(original) = self.original {
            return original.finish();
        }
        let section =
            |lines: &str| if lines.is_empty() { String::new() } else { format!("\n{lines}") };
        // The functions are most of it, and are not copied.
        let mut text = self.functions;
        text.insert_str(
            0,
            &[self.header.unwrap_or_default(), section(&self.types), section(&self.globals)]
                .concat(),
        );
        text.extend(self.intrinsics.values().map(|line| section(line)));
        let starts = [0, self.nodes[0].len(), self.nodes[0].len() + self.nodes[1].len()];
        let mut nodes = String::new();
        for (number, (body, part)) in self.nodes.iter().flatten().enumerate() {
            nodes += &format!("!{number} = ");
            let place = |own| {
                self.places[*part].get(own).map(|&(level, at): &(usize, usize)| starts[level] + at)
            };
            renumber(body, place, &mut nodes)
                .expect("its references were checked when it was added");
            nodes.push('\n');
        }
        text + &section(&nodes)
    }
}

/// Appends `text` to `out`, with each `!N` replaced by its `number`.
fn renumber(text: &str, number: impl Fn(usize) -> Option<usize>, out: &mut String) -> Option<()> {
    let mut copied = 0;
    for digits in references(text) {
        out.push_str(&text[copied..digits.start]);
        copied = digits.end;
        out.push_str(itoa::Buffer::new().format(number(text[digits].parse().ok()?)?));
    }
    out.push_str(&text[copied..]);
    Some(())
}

/// Where `wanted` stands in code. A string has no quote in it, since the writer escapes those.
fn outside_strings(text: &str, wanted: u8) -> impl Iterator<Item = usize> {
    let mut in_string = false;
    memchr::memchr2_iter(wanted, b'"', text.as_bytes()).filter(move |&at| {
        in_string ^= text.as_bytes()[at] == b'"';
        !in_string && text.as_bytes()[at] == wanted
    })
}

/// The digits of each `!N`.
fn references(text: &str) -> impl Iterator<Item = Range<usize>> {
    let digits =
        |at: usize| at + 1..at + 1 + text[at + 1..].bytes().take_while(u8::is_ascii_digit).count();
    outside_strings(text, b'!').map(digits).filter(|digits| !digits.is_empty())
}
