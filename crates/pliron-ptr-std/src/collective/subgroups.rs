//! What a back end knows of subgroups.

use super::{Reduction, ShuffleMode};
use crate::arith::{self, IndexCastUIOp};
use crate::expand::{Builder, Expr};
use crate::gpu::{self, BlockDimOp, Dimension, ThreadIdOp};
use crate::prelude::*;

/// The lanes of a subgroup that run an op together.
#[derive(Clone, Copy, Debug)]
pub enum Members<'a, 'b> {
    /// So many, from lane 0 on. It is at least 1, and at most the subgroup's size.
    First(Expr<'b>),
    /// Those whose bit is set in a [ballot](Subgroups::ballot).
    Marked(&'a [Expr<'b>]),
}

/// A target's primitives for subgroups. Each builds its ops with the builder of its arguments.
///
/// Ids and counts are `i32`s. A *word* is an `i32` or a vector of them. The defaults suit
/// [linear](Self::is_linear) subgroups.
pub trait Subgroups {
    /// The most lanes that a subgroup can have. The default is MLIR's bound.
    fn most_lanes(&self) -> u32 {
        128
    }

    /// Whether subgroups are filled one by one with the threads in their linear order, x first. If
    /// not, a reduction over a workgroup uses none of these primitives.
    fn is_linear(&self) -> bool {
        true
    }

    /// The thread's place in its subgroup.
    fn lane<'b>(&self, b: Builder<'b>) -> Expr<'b>;

    /// The number of lanes of a full subgroup.
    fn size<'b>(&self, b: Builder<'b>) -> Expr<'b>;

    /// The subgroup's place in its workgroup.
    fn id<'b>(&self, b: Builder<'b>) -> Expr<'b> {
        linear_thread(b).binary::<arith::DivUIOp>(self.size(b))
    }

    /// The number of subgroups in the workgroup.
    fn count<'b>(&self, b: Builder<'b>) -> Expr<'b> {
        self.least_count(b)
    }

    /// The fewest subgroups that hold the workgroup.
    fn least_count<'b>(&self, b: Builder<'b>) -> Expr<'b> {
        (threads(b) - 1).binary::<arith::DivUIOp>(self.size(b)) + 1
    }

    /// The number of threads in this subgroup, provided that they have its first lanes.
    fn population<'b>(&self, b: Builder<'b>) -> Option<Expr<'b>> {
        let size = self.size(b);
        Some((threads(b) - self.id(b) * size).binary::<arith::MinUIOp>(size))
    }

    /// A bit for each lane that runs this: one integer, or two for more than 64 lanes.
    fn ballot<'b>(&self, _: Builder<'b>) -> Option<Vec<Expr<'b>>> {
        None
    }

    /// The word that another lane has. It is unspecified unless that lane is a member.
    fn read_lane<'b>(&self, word: Expr<'b>, lane: Expr<'b>, members: Members<'_, 'b>) -> Expr<'b>;

    /// An instruction for a whole `gpu.shuffle` of a word, whose `width` is at most the subgroup's
    /// size. It gives the word, and whether that came from one of the first `width` lanes.
    fn shuffle<'b>(
        &self,
        _mode: ShuffleMode,
        _word: Expr<'b>,
        _offset: Expr<'b>,
        _width: Expr<'b>,
    ) -> Option<[Expr<'b>; 2]> {
        None
    }

    /// An instruction that reduces a value over the lanes that run it.
    fn reduce<'b>(&self, _kind: Reduction, _value: Expr<'b>) -> Option<Expr<'b>> {
        None
    }
}

fn along<T: Op>(b: Builder<'_>, dimension: Dimension) -> Expr<'_> {
    b.value(|ctx: &mut Context| gpu::query::<T>(ctx, dimension)).to_integer::<IndexCastUIOp>(32)
}

/// The thread's place in its workgroup, x first.
pub(super) fn linear_thread(b: Builder<'_>) -> Expr<'_> {
    let inward = [Dimension::Y, Dimension::X].into_iter();
    inward.fold(along::<ThreadIdOp>(b, Dimension::Z), |outer, dimension| {
        outer * along::<BlockDimOp>(b, dimension) + along::<ThreadIdOp>(b, dimension)
    })
}

/// The number of threads in the workgroup.
pub(super) fn threads(b: Builder<'_>) -> Expr<'_> {
    let [x, y, z] = [Dimension::X, Dimension::Y, Dimension::Z].map(|it| along::<BlockDimOp>(b, it));
    x * y * z
}
