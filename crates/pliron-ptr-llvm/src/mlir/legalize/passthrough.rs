//! MLIR 22 exports an attribute with an argument, such as `memory(read)`, only from LLVM's number for it.

use pliron::attribute::AttrObj;
use pliron::builtin::attributes::{StringAttr, VecAttr};
use pliron_ptr_syntax::builtin::string_attr;

use crate::ir::function_attribute::Valued;

/// A `passthrough` list with each such argument as its number.
pub(super) fn encoded(mut list: AttrObj) -> AttrObj {
    if let Some(VecAttr(entries)) = list.downcast_mut() {
        for entry in entries {
            if let Some((word, number)) = numbered(entry) {
                *entry = VecAttr(vec![string_attr(word), string_attr(number.to_string())]).into();
            }
        }
    }
    list
}

fn numbered(entry: &AttrObj) -> Option<(&'static str, u64)> {
    fn text(attr: &AttrObj) -> Option<&str> {
        attr.downcast_ref().map(StringAttr::as_str)
    }
    let (word, argument) = match entry.downcast_ref().map(|VecAttr(pair)| &pair[..]) {
        Some([word, argument]) => (text(word)?, text(argument)?),
        _ => (text(entry).filter(|&word| word == "uwtable")?, "async"),
    };
    let valued = Valued::called(word)?;
    Some((valued.word, argument.parse().ok().or_else(|| (valued.encode)(argument))?))
}
