//! What the quoted attributes of one text in pliron's syntax have in common.
//!
//! Each is MLIR text that is read or written on its own, from deep inside pliron's parser or
//! printer. The aliases that they share are defined in front of the module.

use crate::Extensions;
use crate::prelude::*;

#[derive(Default)]
pub(crate) struct Document {
    pub(crate) extensions: Extensions,
    /// The definitions that were written.
    pub(crate) definitions: String,
    /// The definitions that were read.
    pub(crate) aliases: FxHashMap<String, AttrObj>,
}

#[cfg(feature = "std")]
thread_local!(static CURRENT: core::cell::Cell<Option<Document>> = const { core::cell::Cell::new(None) });

/// Whole texts in pliron's syntax need `std`.
#[cfg(not(feature = "std"))]
impl Document {
    pub(crate) fn lend<R>(work: impl FnOnce(Option<&mut Self>) -> R) -> R {
        work(None)
    }
}

#[cfg(feature = "std")]
impl Document {
    /// Runs `work` with this as the current document, and gives it back.
    pub(crate) fn around<R>(self, work: impl FnOnce() -> R) -> (R, Self) {
        let outer = CURRENT.replace(Some(self));
        (work(), CURRENT.replace(outer).unwrap_or_default())
    }

    /// Lends the current document, if there is one, to `work`.
    pub(crate) fn lend<R>(work: impl FnOnce(Option<&mut Self>) -> R) -> R {
        let mut document = CURRENT.take();
        let result = work(document.as_mut());
        CURRENT.set(document);
        result
    }
}
