//! Joins the LLVM IR of a module's parts.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use memchr::memmem::{self, Finder};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// Makes one file of the texts that [`write`](crate::write()) gives for the parts of one module.
///
/// The writer puts each top-level entity but a function on one line, so this needs no parser.
#[derive(Debug, Default)]
pub struct Linker {
    /// The triple and the layout, which are the same in every part.
    header: Option<String>,
    types: String,
    globals: String,
    functions: String,
    intrinsics: BTreeMap<String, String>,
    /// The hashes of the names so far. Two that collide only make [`add`](Self::add) decline.
    symbols: FxHashSet<u64>,
    type_lines: FxHashSet<String>,
    node_numbers: FxHashMap<String, usize>,
    nodes: String,
}

impl Linker {
    /// Adds the next part. It declines a part with more than functions, globals and flat metadata,
    /// or with a symbol that another has, and is then of no further use.
    #[must_use]
    pub fn add(&mut self, part: &str) -> bool {
        self.try_add(part).is_some()
    }

    fn try_add(&mut self, part: &str) -> Option<()> {
        let (mut rest, nodes) =
            part.split_at(memmem::find(part.as_bytes(), b"\n!").unwrap_or(part.len()));
        let numbers = nodes
            .lines()
            .skip(1)
            .enumerate()
            .map(|(own, line)| self.node(own, line))
            .collect::<Option<Vec<_>>>()?;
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

    /// The number in the whole of a part's node, which must be a tuple that holds no other.
    fn node(&mut self, own: usize, line: &str) -> Option<usize> {
        let (name, body) = line.split_once(" = ")?;
        (name.strip_prefix('!')?.parse() == Ok(own)
            && body.starts_with("!{")
            && references(body).next().is_none())
        .then_some(())?;
        if let Some(&known) = self.node_numbers.get(body) {
            return Some(known);
        }
        let number = self.node_numbers.len();
        self.nodes += &format!("!{number} = {body}\n");
        self.node_numbers.insert(body.to_owned(), number);
        Some(number)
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
        self.symbols.insert(FxBuildHasher.hash_one(name)).then_some(())?;
        let out = if entity.starts_with('@') { &mut self.globals } else { &mut self.functions };
        out.push_str(if entity.starts_with('@') { "" } else { "\n" });
        let mut copied = 0;
        for digits in references(entity) {
            out.push_str(&entity[copied..digits.start]);
            copied = digits.end;
            out.push_str(
                itoa::Buffer::new().format(*numbers.get(entity[digits].parse::<usize>().ok()?)?),
            );
        }
        out.push_str(&entity[copied..]);
        Some(())
    }

    /// The whole file.
    pub fn finish(self) -> String {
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
        text + &section(&self.nodes)
    }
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
fn references(text: &str) -> impl Iterator<Item = std::ops::Range<usize>> {
    let digits =
        |at: usize| at + 1..at + 1 + text[at + 1..].bytes().take_while(u8::is_ascii_digit).count();
    outside_strings(text, b'!').map(digits).filter(|digits| !digits.is_empty())
}
