//! Formulas in what a host knows before it launches a kernel.

use std::fmt::{self, Display, Formatter};

use crate::gpu::Dimension;

/// A number that is the same for every thread of a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// An integer argument, or a field of a fat one, read as signed.
    Argument {
        /// Its place among the function's arguments.
        position: usize,
        /// The field's place among the type's [metadata](pliron_ptr::metadata_fields).
        field: Option<usize>,
    },
    /// The number of threads in a workgroup.
    BlockDim(Dimension),
    /// The number of workgroups.
    GridDim(Dimension),
}

/// A formula in unbounded integers, whose value may be unknown.
pub type Expr = pliron_ptr_launch::Expr<Input>;

/// The size of a formula.
pub(super) fn nodes(formula: &Expr) -> usize {
    let all = |parts: &[Expr]| parts.iter().map(nodes).sum::<usize>();
    1 + match formula {
        Expr::Constant(_) | Expr::Input(_) => 0,
        Expr::Sum(parts)
        | Expr::Product(parts)
        | Expr::Min(parts)
        | Expr::Max(parts)
        | Expr::Tightest(parts) => all(parts),
        Expr::FloorDiv(parts) => all(&**parts),
        Expr::Wrap { value, .. } => nodes(value),
        Expr::Provided { at_most_zero, value } => all(at_most_zero) + nodes(value),
    }
}

/// The low `bits` of `value`.
pub(super) fn wrap(value: i128, bits: u32, is_signed: bool) -> i128 {
    if is_signed { value << (128 - bits) >> (128 - bits) } else { value & ((1 << bits) - 1) }
}

impl Display for Input {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Argument { position, field: None } => write!(f, "arg{position}"),
            Self::Argument { position, field: Some(field) } => write!(f, "arg{position}.{field}"),
            Self::BlockDim(dimension) => write!(f, "block_dim.{}", dimension.name()),
            Self::GridDim(dimension) => write!(f, "grid_dim.{}", dimension.name()),
        }
    }
}
