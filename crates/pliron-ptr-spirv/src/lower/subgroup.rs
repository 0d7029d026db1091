//! Subgroups. [`collective::expand`] leaves only what Vulkan has an instruction for: a shuffle of
//! words by index, a reduction of 32-bit numbers, a ballot and the built-ins.
//!
//! Vulkan does not say which lanes a subgroup that is not full has, so nothing here assumes any.

use pliron_ptr::Rewriter;
use pliron_ptr_std::arith::FloatPredicate::Uno;
use pliron_ptr_std::arith::{BitcastOp, IndexCastUIOp, MaxUIOp, ShRSIOp};
use pliron_ptr_std::collective::{
    self, AllReduceOp, LaneIdOp, Members, NumSubgroupsOp, Reduction, ShuffleMode, ShuffleOp,
    SubgroupIdOp, SubgroupReduceOp, SubgroupSizeOp, Subgroups,
};
use pliron_ptr_std::expand::{Builder, Expr};
use pliron_ptr_syntax::builtin::VectorType;
use tracel_rspirv::spirv::{BuiltIn, GroupOperation, Op, Scope};

use super::{Lowerer, Lowering, Scalar};
use crate::prelude::*;

pub(super) const EXPAND: Pass = Pass::new(
    "expand-collectives",
    "Rewrite shuffles and reductions as those that Vulkan has",
    Work::Function(expand_all),
);

const fn half(name: &'static str) -> OpResult {
    OpResult::inferred(name, |ctx, _| Ok(integer_type(ctx, 64)))
}

define_ops! {
    /// A bit for each lane that runs it. It exists only within the lowering.
    BallotOp = "ptr_vulkan.ballot" as "vulkan.ballot" { new() -> low, high } => |spec| spec
        .results(&[half("low"), half("high")]);
}

attach! {
    LaneIdOp => Lowering(|l, op| l.query(op, BuiltIn::SubgroupLocalInvocationId)),
    SubgroupIdOp => Lowering(|l, op| l.query(op, BuiltIn::SubgroupId)),
    SubgroupSizeOp => Lowering(|l, op| l.query(op, BuiltIn::SubgroupSize)),
    NumSubgroupsOp => Lowering(|l, op| l.query(op, BuiltIn::NumSubgroups)),
    BallotOp => Lowering(ballot),
    ShuffleOp => Lowering(shuffle),
    SubgroupReduceOp => Lowering(reduce),
}

fn expand_all(ctx: &mut Context, root: Ptr<Operation>, env: &Env) -> Result<()> {
    let expanded = [
        Operation::is_op::<NumSubgroupsOp>,
        Operation::is_op::<ShuffleOp>,
        Operation::is_op::<SubgroupReduceOp>,
        Operation::is_op::<AllReduceOp>,
    ];
    ir::rewrite(ctx, root, &mut |ctx, op| {
        if expanded.iter().any(|is| is(op, ctx)) {
            collective::expand(&mut Rewriter::before(ctx, env, op), &Vulkan)?;
        }
        Ok(())
    })
}

struct Vulkan;

impl Subgroups for Vulkan {
    fn is_linear(&self) -> bool {
        false
    }

    fn lane<'b>(&self, b: Builder<'b>) -> Expr<'b> {
        b.value(LaneIdOp::new).to_integer::<IndexCastUIOp>(32)
    }

    fn size<'b>(&self, b: Builder<'b>) -> Expr<'b> {
        b.value(SubgroupSizeOp::new).to_integer::<IndexCastUIOp>(32)
    }

    fn id<'b>(&self, b: Builder<'b>) -> Expr<'b> {
        b.value(SubgroupIdOp::new).to_integer::<IndexCastUIOp>(32)
    }

    /// lavapipe 22 leaves out a subgroup that is not full.
    fn count<'b>(&self, b: Builder<'b>) -> Expr<'b> {
        let stated = b.value(NumSubgroupsOp::new).to_integer::<IndexCastUIOp>(32);
        stated.binary::<MaxUIOp>(self.least_count(b))
    }

    fn population<'b>(&self, _: Builder<'b>) -> Option<Expr<'b>> {
        None
    }

    fn ballot<'b>(&self, b: Builder<'b>) -> Option<Vec<Expr<'b>>> {
        let ballot = b.add(BallotOp::new);
        Some(b.all(&b.with(|r| ballot.results(r.ctx))))
    }

    fn read_lane<'b>(&self, word: Expr<'b>, lane: Expr<'b>, _: Members<'_, 'b>) -> Expr<'b> {
        let (b, width) = (word.builder, lane.constant(i128::from(self.most_lanes())));
        let [word, lane, width] = [word, lane, width].map(|operand| operand.value);
        let shuffle = b.add(|ctx| ShuffleOp::new(ctx, ShuffleMode::Index, word, lane, width));
        b.of(b.with(|r| shuffle.results(r.ctx)[0]))
    }

    /// Other widths than 32 bits take a feature that a device may lack.
    fn reduce<'b>(&self, kind: Reduction, value: Expr<'b>) -> Option<Expr<'b>> {
        let (b, width) = (value.builder, value.width());
        let native = |wide: Expr<'b>| b.value(|ctx| SubgroupReduceOp::new(ctx, kind, wide.value));
        match (value.float_kind(), kind) {
            _ if width > 32 => None,
            (None, Reduction::MinSI | Reduction::MaxSI) => {
                Some(native(value.signed(32)).unsigned(width))
            }
            (None, _) => Some(native(value.unsigned(32)).unsigned(width)),
            (Some(format), Reduction::Add | Reduction::Mul) => {
                (format == FloatKind::F32).then(|| native(value))
            }
            (Some(format), _) => self.extremum(kind, value, format),
        }
    }
}

impl Vulkan {
    /// `FMin` and `FMax` leave the result for NaNs open, so this compares integers that are ordered
    /// as the floats are. A NaN becomes the least or the greatest, each of which is a NaN's.
    fn extremum<'b>(
        &self,
        kind: Reduction,
        value: Expr<'b>,
        format: FloatKind,
    ) -> Option<Expr<'b>> {
        let sign = i128::from(value.width()) - 1;
        let ordered = |bits: Expr<'b>| bits ^ (bits.binary::<ShRSIOp>(sign) >> 1);
        let (least, greatest) = (-1i128 << sign, (1i128 << sign) - 1);
        let (kind, nan) = match kind {
            Reduction::MinNumF => (Reduction::MinSI, greatest),
            Reduction::MinimumF => (Reduction::MinSI, least),
            Reduction::MaxNumF => (Reduction::MaxSI, least),
            _ => (Reduction::MaxSI, greatest),
        };
        let key = ordered(value.bits());
        let key = value.is(Uno, value).select(key.constant(nan), key);
        Some(ordered(self.reduce(kind, key)?).to_float::<BitcastOp>(format))
    }
}

impl Lowerer<'_> {
    fn in_subgroup(&mut self, code: Op, operands: &[Value], ty: TypeHandle) -> Value {
        let words = [Scope::Subgroup as u32, GroupOperation::Reduce as u32];
        self.with_words(code, &words, operands, Some(ty)).result(self.ctx)
    }
}

fn ballot(l: &mut Lowerer<'_>, _: Ptr<Operation>) -> Result<Vec<Scalar>> {
    let (truth, ty) = (l.constant(l.int(1), 1), VectorType::get(l.ctx, 4, l.int(32)));
    let all = l.in_subgroup(Op::GroupNonUniformBallot, &[truth], ty);
    let words = [0, 1, 2, 3].map(|position| l.extract(all, position));
    Ok(words.chunks(2).map(|pair| l.pack(pair, 32, l.int(64)).into()).collect())
}

fn shuffle(l: &mut Lowerer<'_>, op: Ptr<Operation>) -> Result<Vec<Scalar>> {
    let mut words = l.each_lane(op, |l, operands| {
        let operands = [operands[0].value, operands[1].value];
        Ok(l.in_subgroup(Op::GroupNonUniformShuffle, &operands, l.int(32)).into())
    })?;
    words.push(l.constant(l.int(1), 1).into());
    Ok(words)
}

fn reduce(l: &mut Lowerer<'_>, op: Ptr<Operation>) -> Result<Vec<Scalar>> {
    let ty = l.result_lane(op)?;
    let format = FloatKind::of(l.ctx, ty);
    l.float_widths.extend(format.map(FloatKind::width));
    let code = match l.this::<SubgroupReduceOp>(op).op(l.ctx) {
        Reduction::Add if format.is_some() => Op::GroupNonUniformFAdd,
        Reduction::Mul if format.is_some() => Op::GroupNonUniformFMul,
        Reduction::Add => Op::GroupNonUniformIAdd,
        Reduction::Mul => Op::GroupNonUniformIMul,
        Reduction::MinUI => Op::GroupNonUniformUMin,
        Reduction::MinSI => Op::GroupNonUniformSMin,
        Reduction::MaxUI => Op::GroupNonUniformUMax,
        Reduction::MaxSI => Op::GroupNonUniformSMax,
        Reduction::And => Op::GroupNonUniformBitwiseAnd,
        Reduction::Or => Op::GroupNonUniformBitwiseOr,
        Reduction::Xor => Op::GroupNonUniformBitwiseXor,
        _ => unreachable!("the extremes of floats were expanded"),
    };
    l.each_lane(op, |l, only| Ok(l.in_subgroup(code, &[only[0].value], ty).into()))
}
