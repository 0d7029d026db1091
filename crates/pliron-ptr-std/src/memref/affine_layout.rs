//! The strides and offset that an `affine_map` stands for.
//!
//! The map is evaluated over linear forms, which a [`StridedLayout`] is. A symbol is a
//! [`DYNAMIC`] number, so `(d0, d1)[s0] -> (d0 * s0 + d1 + 4)` gives `strided<[?, 1], offset: 4>`.

use pliron_ptr_syntax::builtin::DYNAMIC;
use pliron_ptr_syntax::{Diagnostic, Result, ensure, error};

use super::StridedLayout;
use super::types::{plus, times};
use crate::affine::{AffineMap, Leaf, Operator};

impl StridedLayout {
    /// The layout of a memref of `rank` dimensions that states `map`; none if that is the identity.
    pub(super) fn of_map(map: &AffineMap, rank: usize) -> Result<Option<Self>> {
        ensure!(map.dimensions == rank, "a memref's layout must have its {rank} dimensions");
        if map.permutation().is_some_and(|order| order.is_sorted()) {
            return Ok(None);
        }
        if map.result_count() != 1 {
            return Err(not_strided());
        }
        let leaf = |leaf| Self {
            strides: (0..rank).map(|at| i64::from(leaf == Leaf::Dimension(at))).collect(),
            offset: match leaf {
                Leaf::Constant(number) => number,
                Leaf::Dimension(_) => 0,
                Leaf::Symbol(_) => DYNAMIC,
            },
        };
        Ok(map.evaluate(leaf, Self::combine)?.pop())
    }

    fn combine(operator: Operator, a: Self, b: Self) -> Result<Self> {
        Ok(match operator {
            Operator::Add => Self {
                strides: a.strides.iter().zip(&b.strides).map(|(&a, &b)| plus(a, b)).collect(),
                offset: plus(a.offset, b.offset),
            },
            Operator::Sub => Self::combine(Operator::Add, a, b.scaled(-1))?,
            Operator::Mul if a.is_number() => b.scaled(a.offset),
            Operator::Mul => a.scaled(b.offset),
            _ if !a.is_number() => return Err(not_strided()),
            _ if a.offset == DYNAMIC => a,
            _ => Self { offset: operator.on(a.offset, b.offset).unwrap_or(DYNAMIC), ..a },
        })
    }

    fn is_number(&self) -> bool {
        self.strides.iter().all(|&stride| stride == 0)
    }

    fn scaled(self, factor: i64) -> Self {
        let strides = self.strides.into_iter().map(|stride| times(stride, factor)).collect();
        Self { strides, offset: times(self.offset, factor) }
    }
}

fn not_strided() -> Diagnostic {
    error!("a memref's layout must be strided").with_help(
        "write it as `strided<[...], offset: ...>`, or run `mlir-opt --normalize-memrefs`",
    )
}
