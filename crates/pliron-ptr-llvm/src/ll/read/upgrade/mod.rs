//! What LLVM 7 to 21 and LLVM 23 say in other words. The reader makes LLVM 22's of them.
//!
//! A text does not state its release, and need not: no spelling has two meanings. What LLVM 22
//! upgrades by itself, and no pass needs to understand, stays as it is.
//!
//! | Module | Reads |
//! |---|---|
//! | [`pointers`] | Typed pointers, and what took its type from them |
//! | [`intrinsics`] | NVVM's intrinsics that are now instructions |
//! | [`attributes`] | The keywords before `memory`, and LLVM 23's attributes |
//! | [`debug`] | Fields of debug info that came or went, and LLVM 23's retained nodes |

pub(super) mod attributes;
pub(super) mod debug;
pub(super) mod intrinsics;
pub(super) mod pointers;
