//! What ties functions together, other than symbols. A part that is read alone would miss it.

use memchr::memmem;

use super::lexer::angled_length;
use crate::prelude::*;

/// The [model] of a type that is written `keyword<"name", body>`, where a name has one body in a
/// module. It holds the keyword.
#[derive(Debug)]
pub struct Nominal(pub &'static str);

impl Model for Nominal {}

/// How many times the length of a text is spent on its nominal types, which may nest.
const BUDGET: usize = 16;

/// Whether each function of `text` means the same, whichever others were read before it.
/// This looks at comments and strings too, and so may say no when it need not.
pub(super) fn functions_stand_alone(text: &[u8]) -> bool {
    memmem::find(text, b"distinct[").is_none()
        && model::all().all(|Nominal(keyword)| bodies_agree(text, keyword).is_some())
}

/// A name has one body if it has one spelling.
fn bodies_agree(text: &[u8], keyword: &str) -> Option<()> {
    let (mut spellings, mut left) = (FxHashMap::default(), BUDGET * text.len());
    for start in memmem::find_iter(text, keyword) {
        let rest = text[start + keyword.len()..].trim_ascii_start();
        if !rest.strip_prefix(b"<").is_some_and(|it| it.trim_ascii_start().starts_with(b"\"")) {
            continue;
        }
        let spelling = &rest[..angled_length(rest)?];
        left = left.checked_sub(spelling.len())?;
        let Some(comma) = memchr::memchr(b',', spelling) else { continue };
        let (name, body) = (spelling[1..comma].trim_ascii(), &spelling[comma..]);
        // With escapes, one name has many spellings.
        if name.contains(&b'\\') || *spellings.entry(name).or_insert(body) != body {
            return None;
        }
    }
    Some(())
}
