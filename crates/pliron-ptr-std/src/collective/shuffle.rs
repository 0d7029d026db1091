//! `gpu.shuffle`, from a target's exchange of 32-bit words.

use super::{Members, ShuffleMode, ShuffleOp, Subgroups};
use crate::arith::IntegerPredicate::Ult;
use crate::arith::{BitcastOp, MinUIOp};
use crate::expand::{self, Expr};
use crate::prelude::*;

pub(super) fn expand(
    rewriter: &mut Rewriter<'_>,
    own: ShuffleOp,
    subgroups: &dyn Subgroups,
) -> Result<()> {
    let (mode, operands) = (own.mode(rewriter.ctx), rewriter.op.operands(rewriter.ctx));
    let results = expand::build(rewriter, |b| {
        let [value, offset, width] = [0, 1, 2].map(|position| b.of(operands[position]));
        let width = width.binary::<MinUIOp>(subgroups.size(b));
        let lane = subgroups.lane(b);
        let (takes_part, mut is_found) = (lane.is(Ult, width), None);
        let result = by_words(value, |word| {
            let [word, found] = subgroups.shuffle(mode, word, offset, width).unwrap_or_else(|| {
                let source = match mode {
                    ShuffleMode::Xor => lane ^ offset,
                    ShuffleMode::Up => lane - offset,
                    ShuffleMode::Down => lane + offset,
                    ShuffleMode::Index => offset,
                };
                // As in CUDA, a lane that finds no source keeps its own value.
                let found = source.is(Ult, width);
                let source = (found | (takes_part ^ 1)).select(source, lane);
                [subgroups.read_lane(word, source, Members::First(width)), found]
            });
            is_found = Some(found);
            word
        });
        [result.value, (takes_part & is_found.expect("a value has a word")).value]
    });
    rewriter.replace(&results)
}

/// Passes each 32 bits of every lane of `value` through `exchange`.
pub(super) fn by_words<'b>(
    value: Expr<'b>,
    mut exchange: impl FnMut(Expr<'b>) -> Expr<'b>,
) -> Expr<'b> {
    let (bits, width, ty) = (value.bits(), value.width(), value.ty());
    let mut whole = exchange(bits.unsigned(32)).unsigned(width);
    for start in (32..i128::from(width)).step_by(32) {
        whole = whole | (exchange((bits >> start).unsigned(32)).unsigned(width) << start);
    }
    whole.cast::<BitcastOp>(value.builder.with(|r| element_type(r.ctx, ty)))
}
