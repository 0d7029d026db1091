//! The back end's flags.

use pliron_ptr::pass::Switch;

/// `--max-push-constants BYTES`. The arguments of a kernel that needs more lie in a buffer, in the
/// same layout, and the buffer's address is its one push constant.
pub const MAX_PUSH_CONSTANTS: Switch = Switch::new(
    "max-push-constants",
    "Pass a Vulkan kernel's arguments in a buffer if they take more push constants than this",
)
.takes("BYTES", |text| parse_limit(text).map(drop));

pub(crate) fn parse_limit(text: &str) -> Result<u64, String> {
    match text.parse() {
        Ok(bytes @ 8..) => Ok(bytes),
        _ => Err("it must be a number, and at least the 8 bytes of an address".to_owned()),
    }
}
