//! Symbol names. MLIR allows any bytes; pliron allows only identifiers.
//!
//! A name that is an identifier stands for itself. Any other is escaped, reversibly and without
//! regard to other names, so two names never collide and the order of reading does not matter.
//!
//! ```
//! use pliron_ptr_syntax::symbol;
//!
//! assert_eq!(symbol::escape("saxpy").as_ref(), "saxpy");
//! assert_eq!(symbol::escape("a.b").as_ref(), "esc_a_2Eb");
//! assert_eq!(&*symbol::unescape(&symbol::escape("a.b")), b"a.b");
//! ```

use alloc::borrow::Cow;

use pliron::builtin::op_interfaces::ATTR_KEY_SYM_NAME;

use crate::prelude::*;

const PREFIX: &str = "esc_";

/// `name`, if it stands for itself.
fn plain(name: &[u8]) -> Option<&str> {
    str::from_utf8(name).ok().filter(|name| Identifier::is_valid(name) && !name.starts_with(PREFIX))
}

/// The identifier that stands for `name`.
pub fn escape(name: impl AsRef<[u8]>) -> Identifier {
    let name = name.as_ref();
    let text = match plain(name) {
        Some(plain) => plain.to_owned(),
        None => name.iter().fold(PREFIX.to_owned(), |mut text, &byte| {
            if byte.is_ascii_alphanumeric() {
                text.push(byte.into());
            } else {
                let digit = |bits: u8| char::from(b"0123456789ABCDEF"[usize::from(bits)]);
                text.extend(['_', digit(byte >> 4), digit(byte & 15)]);
            }
            text
        }),
    };
    Identifier::try_new(text).expect("only letters, digits and underscores are left")
}

/// The name that `identifier` stands for.
pub fn unescape(identifier: &Identifier) -> Cow<'_, [u8]> {
    let text: &str = identifier.as_ref();
    let digit = |digit: u8| match digit {
        b'0'..=b'9' => Some(digit - b'0'),
        b'A'..=b'F' => Some(digit - b'A' + 10),
        _ => None,
    };
    let decoded = text.strip_prefix(PREFIX).and_then(|escaped| {
        let (mut name, mut bytes) = (Vec::with_capacity(escaped.len()), escaped.bytes());
        while let Some(mut byte) = bytes.next() {
            if byte == b'_' {
                byte = digit(bytes.next()?)? << 4 | digit(bytes.next()?)?;
                (!byte.is_ascii_alphanumeric()).then_some(())?;
            }
            name.push(byte);
        }
        // Only what `escape` would have written stands for another name.
        (name.contains(&b'.') || plain(&name).is_none()).then_some(name)
    });
    decoded.map_or(Cow::Borrowed(text.as_bytes()), Cow::Owned)
}

/// How many bytes of a name a message has.
const MOST_SHOWN: usize = 1024;

/// The name as MLIR refers to it, such as `@"x y"`, for messages. A huge one is cut short.
pub fn show(identifier: &Identifier) -> String {
    let (name, mut text) = (unescape(identifier), String::new());
    let shown = name.get(..MOST_SHOWN).unwrap_or(&name);
    crate::print::write_symbol(&mut text, shown);
    if shown.len() < name.len() { text + "..." } else { text }
}

/// The symbol that `op` defines.
pub fn defined_by(ctx: &Context, op: Ptr<Operation>) -> Option<Identifier> {
    let op = op.deref(ctx);
    Some(
        crate::ir::field(&op.attributes, &ATTR_KEY_SYM_NAME)?
            .downcast_ref::<IdentifierAttr>()?
            .clone()
            .into(),
    )
}
