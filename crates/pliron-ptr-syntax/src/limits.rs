//! The sizes past which input is refused.

use crate::{Diagnostic, ErrorKind, error};

/// The error "`excess` than the limit of `limit`", where `excess` is such as "more results".
#[cold]
pub fn exceeded(excess: impl core::fmt::Display, limit: impl TryInto<u64>) -> Diagnostic {
    let limit = limit.try_into().unwrap_or(u64::MAX);
    error!("{excess} than the limit of {limit}").of_kind(ErrorKind::Limit(limit))
}

/// How deep regions, types, attributes and locations may nest, all counted together.
pub const NESTING: usize = 256;

/// The widest integer type, in bits.
pub const INTEGER_WIDTH: u32 = 1 << 16;

/// The most elements in a vector.
pub const VECTOR_LENGTH: u64 = 1 << 20;

/// The most dimensions of a vector, tensor or memref.
pub const RANK: usize = 256;

/// The most arguments of a block, and results of an op. pliron finds one by searching them all.
pub const ARGUMENTS: usize = 1 << 14;

/// The most members that lowering packs into one aggregate: results, or rows of a vector.
pub const PACKED: usize = 1 << 10;

/// How many bytes of text the aliases of a file of `length` bytes may stand for in all.
pub const fn alias_expansion(length: usize) -> usize {
    (4 << 20) + 64 * length
}

/// How many of those bytes may be arrays and dictionaries, of which each use is a tree of its own.
pub const fn alias_copies(length: usize) -> usize {
    (4 << 20) + 4 * length
}

/// How many bytes of text one alias may stand for, in a file of `length` bytes.
pub const fn alias_length(length: usize) -> usize {
    (4 << 20) + length
}

/// How many elements a constant may come to that its text does not spell out, as when one element
/// other than zero fills an array. An integer of `n` 64-bit words counts `n` squared times.
pub const CONSTANT_LENGTH: u64 = 1 << 22;

/// How many bytes of a module's LLVM IR may repeat what its input says once, as a splat's elements do.
pub const REPEATED_TEXT: u64 = 1 << 27;

/// How many bytes of memory `length` bytes of LLVM IR may take for what it writes in short: the uses of
/// attribute groups, and integers wider than 128 bits. A whole file has [`SPARE_SHORTHAND`] more.
pub const fn shorthand(length: usize) -> usize {
    128 * length
}

/// See [`shorthand`].
pub const SPARE_SHORTHAND: usize = 1 << 25;

/// How many ops the rewrites for a back end may add to a module, beyond [`LEGALIZED_FOR_EACH`].
pub const LEGALIZED: usize = 1 << 17;

/// How many they may add for each op that it has.
pub const LEGALIZED_FOR_EACH: usize = 64;
