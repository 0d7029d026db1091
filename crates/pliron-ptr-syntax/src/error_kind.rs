//! Why something was refused, for a program to match on.

use crate::prelude::*;

/// The class of a [`Diagnostic`](crate::Diagnostic), with the offending values.
///
/// The first three are what a step gives when no other fits. A later version may give one of
/// their errors a more precise kind.
#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A reader cannot make IR of the input.
    #[error("the input is malformed")]
    Syntax,
    /// The IR breaks a rule of the verifier's.
    #[error("the IR is not valid")]
    Invalid,
    /// A pass or a writer has no form for valid IR.
    #[error("this is not supported")]
    Unsupported,
    /// No dialect has this op, type or attribute, or the target has no space of this name.
    #[error("`{0}` is unknown")]
    Unknown(String),
    /// Nothing defines this symbol, value, block or alias. The name has its sigil, as in `@f`.
    #[error("`{0}` is not defined")]
    Undefined(String),
    /// This symbol, value, block or alias has a second definition.
    #[error("`{0}` is defined twice")]
    Redefined(String),
    /// An operand or a result has the wrong type.
    #[error("must be {expected}, but is {found}")]
    Type {
        /// What would fit, such as "a memref" or "of type i32".
        expected: String,
        /// Its type, as MLIR spells it.
        found: String,
    },
    /// A count or a size is beyond this [limit](crate::limits), or this one of the target's.
    #[error("the limit of {0} is exceeded")]
    Limit(u64),
    /// A memory space or the target refuses a use of the space, which has this number if the target
    /// gives it one. The [reason](crate::Diagnostic::reason) is a `pliron_ptr::space::Refusal`.
    #[error("the memory space cannot be used so")]
    Space(Option<u32>),
    /// The target has no sync scope of this name.
    #[error("the sync scope `{0}` is unknown")]
    Scope(String),
    /// The triple, the layout and the options do not make a target.
    #[error("there is no such target")]
    Target,
    /// No step has classified it: it is a warning or a remark, or comes from a helper called alone.
    #[error("an error")]
    Other,
}
