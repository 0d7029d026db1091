//! The custom forms of loops and choices.

use pliron::builtin::op_interfaces::IsTerminatorInterface;
use pliron_ptr_syntax::builtin::bool_type;
use pliron_ptr_syntax::parse::Argument;

use super::{BOUNDS, UNSIGNED, YieldOp, result_types};
use crate::prelude::*;

/// Reads a region whose `Yield` may be left out.
pub(crate) fn parse_body<'a, Yield: Op>(
    p: &mut Parser<'a>,
    op: &mut OpBuilder,
    arguments: &[Argument<'a>],
) -> Result<()> {
    let here = p.location_at(p.offset());
    p.region(op, arguments)?;
    let region = *op.regions().last().expect("one was just read");
    let last_block = region.deref(p.ctx).get_tail();
    let block = last_block.unwrap_or_else(|| {
        let block = BasicBlock::new(p.ctx, None, Vec::new());
        block.insert_at_back(region, p.ctx);
        block
    });
    if !block
        .deref(p.ctx)
        .get_tail()
        .is_some_and(|last| ir::implements::<dyn IsTerminatorInterface>(p.ctx, last))
    {
        let implicit = OpBuilder::new::<Yield>().group(&[]).build(p.ctx);
        implicit.deref_mut(p.ctx).set_loc(here);
        implicit.insert_at_back(block, p.ctx);
    }
    Ok(())
}

pub(crate) fn print_body(p: &mut Printer<'_>, op: Ptr<Operation>, region: usize) {
    let last = op.entry(p.ctx, region).and_then(|block| block.deref(p.ctx).get_tail());
    let implicit = last.filter(|last| {
        last.deref(p.ctx).get_num_operands() == 0
            && last.deref(p.ctx).attributes.0.is_empty()
            && !p.options.locations
    });
    p.text(" ").body_without(op, region, implicit);
}

fn give_types(arguments: &mut [Argument<'_>], types: &[TypeHandle]) {
    arguments.iter_mut().zip(types).for_each(|(argument, &ty)| argument.ty = ty);
}

fn print_assignments(p: &mut Printer<'_>, arguments: &[Value], values: &[Value]) {
    p.text("(")
        .separated(arguments.iter().zip(values), |p, (&argument, &value)| {
            p.argument(argument).text(" = ").value(value)
        })
        .text(")");
}

pub(crate) fn entry_arguments(p: &Printer<'_>, op: Ptr<Operation>) -> ir::Values {
    op.entry(p.ctx, 0).map(|entry| ir::arguments(p.ctx, entry)).unwrap_or_default()
}

pub(super) fn parse_for(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    UNSIGNED.parse(p, op)?;
    let mut arguments = vec![p.argument()?];
    let lower = p.expect("=").and_then(|()| p.operand())?;
    let upper = p.expect_keyword("to").and_then(|()| p.operand())?;
    let step = p.expect_keyword("step").and_then(|()| p.operand())?;
    let initial = parse_carried(p, op, &mut arguments)?;
    let counter = if p.eat(":") { p.ty()? } else { index_type(p.ctx) };
    op.operands(&p.all_typed_as(&[lower, upper, step], &[counter; BOUNDS])?).group(&initial);
    arguments[0].ty = counter;
    parse_body::<YieldOp>(p, op, &arguments)?;
    p.attr_dict(op)
}

/// Reads `iter_args(%argument = %value) -> type`, if that comes next, and gives the values.
pub(crate) fn parse_carried<'a>(
    p: &mut Parser<'a>,
    op: &mut OpBuilder,
    arguments: &mut Vec<Argument<'a>>,
) -> Result<ir::Values> {
    if !p.eat_keyword("iter_args") {
        return Ok(ir::Values::new());
    }
    let (mut carried, initial) = p.assignments()?;
    let types = p.expect("->").and_then(|()| p.result_types())?;
    give_types(&mut carried, &types);
    arguments.extend(carried);
    op.results(&types);
    p.all_typed_as(&initial, &types)
}

pub(crate) fn print_carried(p: &mut Printer<'_>, op: Ptr<Operation>, initial: &[Value]) {
    if !initial.is_empty() {
        let (arguments, types) = (entry_arguments(p, op), result_types(p.ctx, op));
        print_assignments(p.text(" iter_args"), &arguments[1..], initial);
        p.text(" -> (").types(&types).text(")");
    }
}

pub(super) fn print_for(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let (ctx, arguments) = (p.ctx, entry_arguments(p, op));
    let operands = op.operands(ctx);
    p.prop(" ", &UNSIGNED, op)
        .text(" ")
        .argument(arguments[0])
        .text(" = ")
        .value(operands[0])
        .text(" to ")
        .value(operands[1])
        .text(" step ")
        .value(operands[2]);
    print_carried(p, op, &operands[BOUNDS..]);
    if !is_index(ctx, op.operand_type(ctx, 0)) {
        p.text(" : ").ty(op.operand_type(ctx, 0));
    }
    print_body(p, op, 0);
    p.attr_dict(op, &[&UNSIGNED]);
}

pub(super) fn parse_if(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    let condition = p.operand()?;
    op.operands(&[p.typed_as(condition, bool_type(p.ctx))?]);
    parse_branches::<YieldOp>(p, op)
}

/// Reads all of a choice that follows its condition.
pub(crate) fn parse_branches<Yield: Op>(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    if p.eat("->") {
        op.results(&p.result_types()?);
    }
    parse_body::<Yield>(p, op, &[])?;
    if p.eat_keyword("else") {
        parse_body::<Yield>(p, op, &[])?
    } else {
        _ = p.empty_region(op)
    }
    p.attr_dict(op)
}

pub(super) fn print_if(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let condition = op.operand(p.ctx, 0);
    print_branches(p.text(" ").value(condition), op);
    p.attr_dict(op, &[]);
}

pub(crate) fn print_branches(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let (ctx, results) = (p.ctx, result_types(p.ctx, op));
    if !results.is_empty() {
        p.text(" -> (").types(&results).text(")");
    }
    print_body(p, op, 0);
    if op.entry(ctx, 1).is_some() {
        print_body(p.text(" else"), op, 1);
    }
}

pub(super) fn parse_while(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    let (mut arguments, initial) = if p.at("(") { p.assignments()? } else { Default::default() };
    p.expect(":")?;
    let (inputs, results) = p.function_type()?;
    op.group(&p.all_typed_as(&initial, &inputs)?).results(&results);
    give_types(&mut arguments, &inputs);
    p.region(op, &arguments)?;
    p.expect_keyword("do")?;
    p.region(op, &[])?;
    p.attr_dict_with_keyword(op)
}

pub(super) fn print_while(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let (ctx, arguments) = (p.ctx, entry_arguments(p, op));
    let operands = op.operands(ctx);
    if !operands.is_empty() {
        print_assignments(p.text(" "), &arguments, &operands);
    }
    p.text(" : ").function_type(&ir::types_of(ctx, &operands), &result_types(ctx, op));
    p.text(" ").body(op, 0).text(" do ").region(op, 1).attr_dict_with_keyword(op, &[]);
}
