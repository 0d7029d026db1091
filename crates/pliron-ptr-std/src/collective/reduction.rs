//! The kinds of reduction, and the syntax and the rules of the two ops that have one.

use pliron::derive::pliron_attr;
use pliron_ptr_syntax::builtin::is_float;
use pliron_ptr_syntax::spec::PropAttr;
use pliron_ptr_syntax::spec::codec::{Choice, Flag, Generic, I32};

use super::YieldOp;
use crate::arith;
use crate::expand::Expr;
use crate::prelude::*;

/// How a reduction combines two values: as the `arith` op of that name does.
#[pliron_attr(name = "ptr_gpu.reduction", format, verifier = "succ")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reduction {
    /// `addi` or `addf`
    Add,
    /// `muli` or `mulf`
    Mul,
    /// `minui`
    MinUI,
    /// `minsi`
    MinSI,
    /// `minnumf`, in which a NaN loses
    MinNumF,
    /// `maxui`
    MaxUI,
    /// `maxsi`
    MaxSI,
    /// `maxnumf`, in which a NaN loses
    MaxNumF,
    /// `andi`
    And,
    /// `ori`
    Or,
    /// `xori`
    Xor,
    /// `minimumf`, in which a NaN wins
    MinimumF,
    /// `maximumf`, in which a NaN wins
    MaximumF,
}

impl PropAttr for Reduction {}

const KINDS: Choice<Reduction> = Choice::new(
    Generic::Spaced("gpu.all_reduce_op"),
    &[
        ("add", 0, Reduction::Add),
        ("mul", 1, Reduction::Mul),
        ("minui", 2, Reduction::MinUI),
        ("minsi", 3, Reduction::MinSI),
        ("minnumf", 4, Reduction::MinNumF),
        ("maxui", 5, Reduction::MaxUI),
        ("maxsi", 6, Reduction::MaxSI),
        ("maxnumf", 7, Reduction::MaxNumF),
        ("and", 8, Reduction::And),
        ("or", 9, Reduction::Or),
        ("xor", 10, Reduction::Xor),
        ("minimumf", 11, Reduction::MinimumF),
        ("maximumf", 12, Reduction::MaximumF),
    ],
);

pub(super) const KIND: Prop = Prop::field("op", key!("ptr_reduction"), &KINDS);
pub(super) const UNIFORM: Prop = Prop::field("uniform", key!("ptr_uniform"), &Flag("uniform"));
pub(super) const CLUSTER_SIZE: Prop = Prop::field("cluster_size", key!("ptr_cluster_size"), &I32);
pub(super) const CLUSTER_STRIDE: Prop =
    Prop::field("cluster_stride", key!("ptr_cluster_stride"), &I32);

impl Reduction {
    /// Combines two values.
    pub fn apply<'b>(self, a: Expr<'b>, b: Expr<'b>) -> Expr<'b> {
        match self {
            Self::Add if a.float_kind().is_some() => a.binary::<arith::AddFOp>(b),
            Self::Mul if a.float_kind().is_some() => a.binary::<arith::MulFOp>(b),
            Self::Add => a + b,
            Self::Mul => a * b,
            Self::MinUI => a.binary::<arith::MinUIOp>(b),
            Self::MinSI => a.binary::<arith::MinSIOp>(b),
            Self::MinNumF => a.binary::<arith::MinNumFOp>(b),
            Self::MaxUI => a.binary::<arith::MaxUIOp>(b),
            Self::MaxSI => a.binary::<arith::MaxSIOp>(b),
            Self::MaxNumF => a.binary::<arith::MaxNumFOp>(b),
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::MinimumF => a.binary::<arith::MinimumFOp>(b),
            Self::MaximumF => a.binary::<arith::MaximumFOp>(b),
        }
    }

    fn takes(self, floats: bool) -> bool {
        match self {
            Self::Add | Self::Mul => true,
            Self::MinNumF | Self::MaxNumF | Self::MinimumF | Self::MaximumF => floats,
            _ => !floats,
        }
    }
}

pub(super) fn parse<const HAS_BODY: bool>(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    if !(KIND.parse(p, op)? || HAS_BODY && p.at("%")) {
        return Err(p.expected("a reduction, such as `add` or `maxnumf`"));
    }
    let value = p.operand()?;
    UNIFORM.parse(p, op)?;
    if HAS_BODY {
        p.region(op, &[])?;
    } else if p.eat_keyword("cluster") {
        p.expect("(")?;
        parse_number(p, op, "size", &CLUSTER_SIZE)?;
        if p.eat(",") {
            parse_number(p, op, "stride", &CLUSTER_STRIDE)?;
        }
        p.expect(")")?;
    }
    p.attr_dict(op)?;
    p.expect(":")?;
    let (inputs, results) = p.function_type()?;
    op.operands(&p.all_typed_as(&[value], &inputs)?).results(&results);
    Ok(())
}

fn parse_number(p: &mut Parser<'_>, op: &mut OpBuilder, name: &str, prop: &Prop) -> Result<()> {
    p.expect_keyword(name)?;
    p.expect("=")?;
    if prop.parse(p, op)? { Ok(()) } else { Err(p.expected("a number")) }
}

pub(super) fn print(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let (ctx, ty) = (p.ctx, op.operand_type(p.ctx, 0));
    p.prop(" ", &KIND, op).text(" ").value(op.operand(ctx, 0)).prop(" ", &UNIFORM, op);
    if op.deref(ctx).num_regions() > 0 {
        p.text(" ").region(op, 0);
    } else if let (Some(size), stride) = cluster(ctx, op) {
        p.text(" cluster(size = ").number(size);
        if stride != 1 {
            p.text(", stride = ").number(stride);
        }
        p.text(")");
    }
    p.attr_dict(op, &[&KIND, &UNIFORM, &CLUSTER_SIZE, &CLUSTER_STRIDE]);
    p.text(" : ").function_type(&[ty], &[ty]);
}

/// The number of lanes in each cluster, if it has clusters, and the distance between them.
pub(super) fn cluster(ctx: &Context, op: Ptr<Operation>) -> (Option<u32>, u32) {
    let number = |prop: &Prop| prop.value::<Option<i32>>(ctx, op).map(i32::cast_unsigned);
    (number(&CLUSTER_SIZE), number(&CLUSTER_STRIDE).unwrap_or(1))
}

fn verify_kind(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let ty = op.operand_type(ctx, 0);
    if let Some(kind) = KIND.get::<Reduction>(ctx, op) {
        ensure!(
            kind.takes(is_float(ctx, element_type(ctx, ty))),
            "cannot reduce {} with `{}`",
            show(ctx, ty),
            KINDS.word(&kind).unwrap_or_default()
        );
    }
    Ok(())
}

pub(super) fn verify_subgroup(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let (size, stride) = cluster(ctx, op);
    let is_fixed = Shape::of(ctx, op.operand_type(ctx, 0)).is_none_or(|shape| shape.scalable == 0);
    ensure!(is_fixed, "cannot reduce a scalable vector");
    ensure!(size.is_some() || stride == 1, "has a cluster stride, and so needs a cluster size");
    for (what, number) in [("size", size.unwrap_or(1)), ("stride", stride)] {
        ensure!(
            number.is_power_of_two(),
            "has the cluster {what} {number}, which is no power of two"
        );
    }
    verify_kind(ctx, op)
}

pub(super) fn verify_all(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let (ty, entry) = (op.operand_type(ctx, 0), op.entry(ctx, 0));
    ensure!(
        KIND.is_set(ctx, op) != entry.is_some(),
        "must have either a reduction's keyword or a region that is not empty"
    );
    let Some(entry) = entry else { return verify_kind(ctx, op) };
    let takes = ir::types_of(ctx, &ir::arguments(ctx, entry));
    ensure!(takes == [ty; 2], "must have a region that takes two {}", show(ctx, ty));
    let ends = ir::blocks(ctx, op).into_iter().filter_map(|block| block.deref(ctx).get_tail());
    let yields: Vec<_> = ends.filter(|&end| Operation::is_op::<YieldOp>(end, ctx)).collect();
    let gives_one = |end: &Ptr<Operation>| ir::types_of(ctx, &end.operands(ctx)) == [ty];
    ensure!(
        !yields.is_empty() && yields.iter().all(gives_one),
        "must have a region that ends in a `gpu.yield` of one {}",
        show(ctx, ty)
    );
    Ok(())
}
