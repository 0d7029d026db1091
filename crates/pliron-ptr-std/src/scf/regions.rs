//! `scf.index_switch` and `scf.execute_region`, which run one of their regions once.

use std::collections::HashSet;

use pliron_ptr::derive_interfaces;
use pliron_ptr::flow::{Flow, Pure};
use pliron_ptr_syntax::builtin::DenseArrayAttr;
use pliron_ptr_syntax::print::show_all;
use pliron_ptr_syntax::spec::codec::Flag;
use pliron_ptr_syntax::spec::rule::INDEX;

use super::syntax::{parse_body, print_body};
use super::{RESULTS, YieldOp, result_types, verify_region, with_blocks};
use crate::flow;
use crate::prelude::*;

const CASES: Prop = Prop::field("cases", key!("ptr_cases"), &codec::DENSE_ARRAY).required();
const NO_INLINE: Prop = Prop::field("no_inline", key!("ptr_no_inline"), &Flag("no_inline"));

define_ops! {
    /// `%x = scf.index_switch %i -> f32 case 2 { ... } default { ... }`. The default is region 0.
    IndexSwitchOp = "ptr_scf.index_switch" as "scf.index_switch" { (index) -> results: many } => |spec| spec
        .operands(&[Operand::one("index", INDEX)])
        .results(RESULTS)
        .props(&[CASES])
        .regions(1)
        .has_more_regions()
        .custom(parse_switch, print_switch)
        .verifier(verify_switch);

    /// `%x = scf.execute_region -> f32 { ... }`: a region whose blocks may branch to each other.
    ExecuteRegionOp = "ptr_scf.execute_region" as "scf.execute_region" { () -> results: many } => |spec| spec
        .results(RESULTS).props(&[NO_INLINE]).regions(1).custom(parse_execute, print_execute).verifier(verify_execute);
}

attach! {
    IndexSwitchOp | ExecuteRegionOp => Flow(flow::choice),
    IndexSwitchOp | ExecuteRegionOp => Pure,
}
derive_interfaces!(effects for IndexSwitchOp, ExecuteRegionOp);

impl ExecuteRegionOp {
    /// A region with one empty block.
    pub fn new(ctx: &mut Context, results: &[TypeHandle]) -> Self {
        with_blocks(ctx, OpBuilder::new::<Self>().results(results), &[&[]])
    }
}

impl IndexSwitchOp {
    /// A switch with an empty block for the default, and then one for each case.
    pub fn new(ctx: &mut Context, index: Value, cases: &[i64], results: &[TypeHandle]) -> Self {
        let (mut op, numbers) =
            (OpBuilder::new::<Self>(), DenseArrayAttr::integers(ctx, 64, cases.to_vec()));
        op.operands(&[index]).results(results).set(ctx, &CASES, numbers);
        let switch: Self = with_blocks(ctx, &mut op, &[&[]]);
        for _ in cases {
            let region = Operation::add_region(switch.op, ctx);
            BasicBlock::new(ctx, None, Vec::new()).insert_at_back(region, ctx);
        }
        switch
    }

    /// The number of each case, whose regions follow the default's.
    pub fn cases(self, ctx: &Context) -> Vec<i64> {
        CASES.get::<DenseArrayAttr>(ctx, self.op).map(|cases| cases.values).unwrap_or_default()
    }

    /// Checks that `index` can hold each case, as a signed number, so that no two become one.
    pub(crate) fn check_cases(self, ctx: &Context, target: &Target) -> Result<()> {
        let width = target.index_width();
        match self.cases(ctx).into_iter().find(|case| !matches!(case >> (width - 1), 0 | -1)) {
            Some(case) => {
                bail!("the case {case} does not fit the {width} bits that an index has on {target}")
            }
            None => Ok(()),
        }
    }
}

pub(crate) fn runs_once(ctx: &Context, op: Ptr<Operation>) -> bool {
    Operation::is_op::<IndexSwitchOp>(op, ctx) || Operation::is_op::<ExecuteRegionOp>(op, ctx)
}

fn verify_switch(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let (cases, regions) = (IndexSwitchOp { op }.cases(ctx), op.deref(ctx).num_regions());
    ensure!(cases.len() + 1 == regions, "has {} cases, but {} values", regions - 1, cases.len());
    let mut seen = HashSet::new();
    if let Some(case) = cases.into_iter().find(|&case| !seen.insert(case)) {
        bail!("has the case {case} twice");
    }
    let results = result_types(ctx, op);
    (0..regions).try_for_each(|region| verify_region::<YieldOp>(ctx, op, region, &[], &results))
}

fn verify_execute(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let is_plain = op.entry(ctx, 0).is_some_and(|entry| ir::arguments(ctx, entry).is_empty());
    ensure!(is_plain, "must have an entry block without arguments");
    let results = result_types(ctx, op);
    let ends = ir::blocks(ctx, op).into_iter().filter_map(|block| block.deref(ctx).get_tail());
    for end in ends.filter(|&end| Operation::is_op::<YieldOp>(end, ctx)) {
        let given = ir::types_of(ctx, &end.operands(ctx));
        ensure!(
            given == results,
            "needs ({}) from its region, which gives ({})",
            show_all(ctx, &results),
            show_all(ctx, &given)
        );
    }
    Ok(())
}

fn parse_switch(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    let index = p.operand()?;
    p.typed_as(index, index_type(p.ctx)).and_then(|index| p.attr_dict(op.operands(&[index])))?;
    if p.eat("->") {
        op.results(&p.separated(Parser::ty)?);
    }
    let mut cases = Vec::<i64>::new();
    while p.eat_keyword("case") {
        cases.push(p.integer()?);
        parse_body::<YieldOp>(p, op, &[])?;
    }
    p.expect_keyword("default")?;
    parse_body::<YieldOp>(p, op, &[])?;
    op.set(p.ctx, &CASES, DenseArrayAttr::integers(p.ctx, 64, cases)).regions_mut().rotate_right(1);
    Ok(())
}

fn print_switch(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let (ctx, results) = (p.ctx, result_types(p.ctx, op));
    p.text(" ").value(op.operand(ctx, 0)).attr_dict(op, &[&CASES]);
    if !results.is_empty() {
        p.text(" -> ").types(&results);
    }
    for (region, case) in (1..).zip(IndexSwitchOp { op }.cases(ctx)) {
        p.newline(0).text("case ").number(case).text(" ").body(op, region);
    }
    print_body(p.newline(0).text("default"), op, 0);
}

fn parse_execute(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    if p.eat("->") {
        op.results(&p.result_types()?);
    }
    NO_INLINE.parse(p, op)?;
    p.region(op, &[])?;
    p.attr_dict(op)
}

fn print_execute(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let results = result_types(p.ctx, op);
    if !results.is_empty() {
        p.text(" -> ").result_types(&results);
    }
    p.prop(" ", &NO_INLINE, op).text(" ").body(op, 0).attr_dict(op, &[&NO_INLINE]);
}
