//! What ties functions together, other than symbols. A part that is read alone would miss it.

use memchr::memmem;

use super::lexer::angled_length;
use crate::prelude::*;

/// How many times the length of a text is spent on its structs, which may nest.
const BUDGET: usize = 16;

/// Whether each function of `text` means the same, whichever others were read before it.
/// This looks at comments and strings too, and so may say no when it need not.
pub(super) fn functions_stand_alone(text: &[u8]) -> bool {
    memmem::find(text, b"distinct[").is_none() && structs_agree(text).is_some()
}

/// A struct's name has one body in a module. That holds if it has one spelling.
fn structs_agree(text: &[u8]) -> Option<()> {
    let (mut spellings, mut left) = (FxHashMap::default(), BUDGET * text.len());
    for start in memmem::find_iter(text, "struct") {
        let rest = text[start + "struct".len()..].trim_ascii_start();
        let Some(inside) = rest.strip_prefix(b"<").map(<[u8]>::trim_ascii_start) else { continue };
        if inside.starts_with(b"(") {
            continue;
        }
        let spelling = &rest[..angled_length(rest)?];
        left = left.checked_sub(spelling.len())?;
        let mut pieces = spelling[1..].splitn(2, |&byte| byte == b',');
        if let (Some(name), Some(body)) = (pieces.next().map(<[u8]>::trim_ascii), pieces.next())
            && !name.starts_with(b"packed")
        {
            // With escapes, one name has many spellings.
            (!name.contains(&b'\\') && *spellings.entry(name).or_insert(body) == body)
                .then_some(())?;
        }
    }
    Some(())
}
