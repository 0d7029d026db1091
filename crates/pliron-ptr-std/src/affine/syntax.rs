//! The custom forms of the `affine` ops.

use std::collections::HashMap;

use pliron_ptr_syntax::builtin::IndexAttr;
use pliron_ptr_syntax::parse::Operand;

use super::expr::{Expr, Leaf};
use super::{AffineMap, CONDITION, ForOp, IfOp, IntegerSet, LOWER, MAP, STEP, UPPER, YieldOp};
use crate::memref::MemRefType;
use crate::prelude::*;
use crate::scf::syntax as scf;

fn parse_index(p: &mut Parser<'_>) -> Result<Value> {
    let operand = p.operand()?;
    p.typed_as(operand, index_type(p.ctx))
}

fn parse_attribute<T: Attribute + Clone>(p: &mut Parser<'_>, what: &str) -> Result<T> {
    let (start, attr) = (p.offset(), p.attribute()?);
    attr.downcast_ref().cloned().ok_or_else(|| p.error_at(start, format!("expected {what}")))
}

/// Reads `(%dimensions)[%symbols]`.
fn parse_inputs(p: &mut Parser<'_>, map: &AffineMap) -> Result<Vec<Value>> {
    let (start, dimensions) = (p.offset(), p.list("(", ")", parse_index)?);
    let symbols = if p.at("[") { p.list("[", "]", parse_index)? } else { Vec::new() };
    if (dimensions.len(), symbols.len()) != (map.dimensions, map.symbols) {
        let wanted = format!("expected {} dimensions and {} symbols", map.dimensions, map.symbols);
        return Err(p.error_at(start, wanted));
    }
    Ok([dimensions, symbols].concat())
}

fn print_inputs(p: &mut Printer<'_>, map: &AffineMap, inputs: &[Value]) {
    let (dimensions, symbols) = inputs.split_at(map.dimensions.min(inputs.len()));
    p.text("(").values(dimensions).text(")");
    if !symbols.is_empty() {
        p.text("[").values(symbols).text("]");
    }
}

fn parse_applied(p: &mut Parser<'_>) -> Result<(AffineMap, Vec<Value>)> {
    let map = parse_attribute(p, "an affine map")?;
    parse_inputs(p, &map).map(|inputs| (map, inputs))
}

pub(super) fn parse_application(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    let (map, inputs) = parse_applied(p)?;
    p.attr_dict(op.group(&inputs).set(p.ctx, &MAP, map))
}

pub(super) fn print_application(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let (map, inputs) = (MAP.value::<AffineMap>(p.ctx, op), op.operands(p.ctx));
    print_inputs(p.text(" ").attribute(&map), &map, &inputs);
    p.attr_dict(op, &[&MAP]);
}

/// Reads `[%i + symbol(%n)]`. A value is the dimension or symbol that it first appears as.
fn parse_subscripts<'a>(p: &mut Parser<'a>) -> Result<(AffineMap, Vec<Value>)> {
    let (mut dimensions, mut symbols, mut leaves) = (Vec::new(), Vec::new(), HashMap::new());
    let mut variable = |p: &mut Parser<'a>| {
        let is_symbol = p.eat_keyword("symbol");
        let value = if is_symbol { p.enclosed("(", ")", parse_index)? } else { parse_index(p)? };
        Ok(*leaves.entry(value).or_insert_with(|| {
            let list = if is_symbol { &mut symbols } else { &mut dimensions };
            list.push(value);
            if is_symbol { Leaf::Symbol(list.len() - 1) } else { Leaf::Dimension(list.len() - 1) }
        }))
    };
    let results = p.list("[", "]", |p| Expr::parse(p, &mut variable))?;
    let map = AffineMap { dimensions: dimensions.len(), symbols: symbols.len(), results };
    Ok((map, [dimensions, symbols].concat()))
}

pub(super) fn parse_store(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    let stored = p.operand()?;
    p.expect(",")?;
    parse_access(p, op, Some(stored))
}

pub(super) fn parse_access(
    p: &mut Parser<'_>,
    op: &mut OpBuilder,
    stored: Option<Operand>,
) -> Result<()> {
    let (memref, (map, inputs)) = (p.operand()?, parse_subscripts(p)?);
    p.attr_dict(op)?;
    let ty = p.expect(":").and_then(|()| p.ty())?;
    if let Some(stored) = stored {
        let element = ir::downcast::<MemRefType>(p.ctx, ty).map(|ty| ty.element());
        op.operands(&[element.map_or(Ok(stored.value), |ty| p.typed_as(stored, ty))?]);
    }
    op.operands(&[p.typed_as(memref, ty)?]).group(&inputs).set(p.ctx, &MAP, map);
    Ok(())
}

/// Writes a load or store whose memref is at `position`.
pub(super) fn print_access(p: &mut Printer<'_>, op: Ptr<Operation>, position: usize) {
    let (ctx, map) = (p.ctx, MAP.value::<AffineMap>(p.ctx, op));
    let operands = op.operands(ctx);
    let (named, inputs) = operands.split_at(position + 1);
    p.text(" ").values(named).text("[").separated(&map.results, |p, result| {
        result.print(p, &|p, leaf| {
            match leaf {
                Leaf::Constant(number) => p.number(number),
                Leaf::Dimension(at) => p.value(inputs[at]),
                Leaf::Symbol(at) => p.text("symbol(").value(inputs[map.dimensions + at]).text(")"),
            };
        });
        p
    });
    p.text("]").attr_dict(op, &[&MAP]).text(" : ").ty(op.operand_type(ctx, position));
}

/// Reads a number, a value or an applied map, which needs `keyword` if it has several results.
fn parse_bound(p: &mut Parser<'_>, keyword: &str) -> Result<(AffineMap, Vec<Value>)> {
    let (start, has_keyword) = (p.offset(), p.eat_keyword(keyword));
    let (map, inputs) = match p.peek() {
        b'%' => (AffineMap::of_leaf(Leaf::Symbol(0)), vec![parse_index(p)?]),
        b'-' | b'0'..=b'9' => (AffineMap::of_leaf(Leaf::Constant(p.integer()?)), Vec::new()),
        _ => parse_applied(p)?,
    };
    if map.result_count() > 1 && !has_keyword {
        return Err(p.error_at(start, format!("a bound with several results needs `{keyword}`")));
    }
    Ok((map, inputs))
}

fn print_bound(p: &mut Printer<'_>, keyword: &str, map: &AffineMap, inputs: &[Value]) {
    match (&map.results[..], inputs) {
        (&[Expr::Leaf(Leaf::Constant(number))], []) => _ = p.number(number),
        ([Expr::Leaf(Leaf::Symbol(_))], &[only]) => _ = p.value(only),
        ([_], _) => print_inputs(p.attribute(map), map, inputs),
        _ => print_inputs(p.text(keyword).text(" ").attribute(map), map, inputs),
    }
}

pub(super) fn parse_for(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    let mut arguments = vec![p.argument()?];
    p.stated_location()?;
    for (introduction, keyword, prop) in [("=", "max", &LOWER), ("to", "min", &UPPER)] {
        let (map, inputs) = p.expect(introduction).and_then(|()| parse_bound(p, keyword))?;
        op.group(&inputs).set(p.ctx, prop, map);
    }
    let step = if p.eat_keyword("step") { p.integer()? } else { 1 };
    let initial = scf::parse_carried(p, op, &mut arguments)?;
    op.group(&initial).set(p.ctx, &STEP, IndexAttr(step));
    arguments[0].ty = index_type(p.ctx);
    scf::parse_body::<YieldOp>(p, op, &arguments)?;
    p.attr_dict(op)
}

pub(super) fn print_for(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let (ctx, own, counter) = (p.ctx, ForOp { op }, scf::entry_arguments(p, op)[0]);
    p.text(" ").argument(counter);
    print_bound(p.text(" = "), "max", &own.lower_bound_map(ctx), &own.lower(ctx));
    print_bound(p.text(" to "), "min", &own.upper_bound_map(ctx), &own.upper(ctx));
    if own.step(ctx).0 != 1 {
        p.text(" step ").number(own.step(ctx).0);
    }
    scf::print_carried(p, op, &own.values(ctx));
    scf::print_body(p, op, 0);
    p.attr_dict(op, &[&LOWER, &UPPER, &STEP]);
}

pub(super) fn parse_if(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    let set: IntegerSet = parse_attribute(p, "an affine set")?;
    op.group(&parse_inputs(p, &set.sides)?).set(p.ctx, &CONDITION, set);
    scf::parse_branches::<YieldOp>(p, op)
}

pub(super) fn print_if(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let (set, inputs) = (IfOp { op }.condition(p.ctx), op.operands(p.ctx));
    print_inputs(p.text(" ").attribute(&set), &set.sides, &inputs);
    scf::print_branches(p, op);
    p.attr_dict(op, &[&CONDITION]);
}
