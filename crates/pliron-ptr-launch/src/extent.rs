//! How far a kernel may reach from a pointer.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Expr;

/// An upper bound on the bytes that a kernel may touch from a pointer on. It touches none before.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Extent {
    /// At most this many. At a launch for which the expression has no value, there is no bound.
    Bytes(Expr<Input>),
    /// No bound is known.
    Unknown(Loss),
}

impl Default for Extent {
    fn default() -> Self {
        Self::Bytes(Expr::Constant(0))
    }
}

/// A number that a launch gives.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// The integer parameter of this name, read as signed.
    Named(String),
    /// The integer parameter at this position, whose name a formula cannot hold.
    Positional(usize),
    /// The threads of a workgroup in dimension 0, 1 or 2.
    BlockDim(usize),
    /// The workgroups of the grid in dimension 0, 1 or 2.
    GridDim(usize),
}

/// The op at which the analysis lost a pointer or its bound.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Loss {
    /// Its `file:line:column`, if it has that.
    pub location: Option<String>,
    /// Its name, once memrefs are expanded.
    pub op: String,
    /// What it does, as a phrase whose subject is the op.
    pub reason: String,
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "'{}'", self.op)?;
        if let Some(location) = &self.location {
            write!(f, " at {location}")?;
        }
        write!(f, " {}", self.reason)
    }
}
