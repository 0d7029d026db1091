//! MLIR 22 exports an attribute with an argument, such as `memory(read)`, only from LLVM's number for it.

use pliron_ptr::function::passthrough_entry;
use pliron_ptr_syntax::builtin::string_attr;

use crate::ir::attributes::Attribute;
use crate::prelude::*;

/// A `passthrough` list with each such argument as its number.
pub(super) fn encoded(ctx: &Context, mut list: AttrObj) -> AttrObj {
    for entry in list.downcast_mut().into_iter().flat_map(|VecAttr(entries)| entries) {
        let Ok((name, value)) = passthrough_entry(ctx, entry) else { continue };
        // A bare `uwtable` means `uwtable(async)`.
        if let Ok(Attribute::Valued(valued, bits)) = Attribute::new(name, value.unwrap_or("async"))
        {
            *entry = VecAttr(vec![string_attr(valued.word), string_attr(bits.to_string())]).into();
        }
    }
    list
}
