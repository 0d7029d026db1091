//! Checks an op against its spec.

use pliron::builtin::ops::ForwardRefOp;
use pliron::builtin::types::UnitType;

use super::prop::Presence;
use super::{Arity, OpSpec, Successors};
use crate::prelude::*;
use crate::print::show_all;

/// Checks one op against `spec`, without what is nested in it. After this passes, the op's
/// operands, results, regions and required properties can be read without a panic.
pub fn verify(ctx: &Context, spec: &OpSpec, op: Ptr<Operation>) -> Result<()> {
    let all = || {
        inputs(ctx, spec, op)?;
        if !spec.any_shape {
            results(ctx, spec, op)?;
            successors(ctx, op)?;
            terminators(ctx, spec, op)?;
        }
        spec.verifier.map_or(Ok(()), |check| check(ctx, op))
    };
    all().map_err(|problem| op.blame(ctx, problem.of_kind(ErrorKind::Invalid)))
}

/// Everything but results.
pub(super) fn inputs(ctx: &Context, spec: &OpSpec, op: Ptr<Operation>) -> Result<()> {
    let operation = op.deref(ctx);
    if !operation.attributes.0.is_empty()
        || spec.props.iter().any(|prop| prop.presence != Presence::Optional)
    {
        let named = ir::named(&operation.attributes);
        for prop in spec.props {
            match prop.raw_among(&operation.attributes, named) {
                None => ensure!(
                    prop.presence == Presence::Optional,
                    "requires the attribute `{}`",
                    prop.name()
                ),
                Some(raw)
                    if prop.decoded(ctx, raw, |value| prop.codec.holds(value)) == Some(true) => {}
                Some(raw) => return Err(prop.invalid(ctx, &**raw)),
            }
        }
    }
    if spec.any_shape {
        return Ok(());
    }
    let regions = operation.num_regions();
    ensure!(
        spec.takes_regions(regions) || regions == 0 && spec.omits_empty_region,
        "must have {} regions, but has {regions}",
        spec.regions
    );
    match (spec.successors, operation.get_num_successors()) {
        (Successors::Exactly(expected), found) => {
            ensure!(expected == found, "must have {expected} successors, but has {found}")
        }
        (Successors::Cases, found) => ensure!(found > 0, "must have a default successor"),
    }
    let Some(segments) = spec.segments(&operation) else {
        let names: Vec<_> = spec.operands.iter().map(|group| group.name).collect();
        bail!(
            "has {} operands, which do not fit ({})",
            operation.get_num_operands(),
            names.join(", ")
        );
    };
    for (group, range) in spec.operands.iter().zip(ir::ranges(segments.into_iter())) {
        let fits = group.arity == Arity::Many
            || range.len() == 1
            || range.is_empty() && group.arity == Arity::Optional;
        ensure!(fits, "cannot have {} operands for `{}`", range.len(), group.name);
        for value in range.map(|position| operation.get_operand(position)) {
            let ty = ir::type_of(ctx, value);
            // While reading, a value that is defined further down may have no type yet.
            let pending = || ir::made_by::<ForwardRefOp>(ctx, value).is_some();
            let mismatch = |expected: &str| {
                wrong_type(ctx, expected, ty).about(format_args!("operand `{}`", group.name))
            };
            if !(group.rule.allows(ctx, ty) || pending() && ir::is::<UnitType>(ctx, ty)) {
                return Err(mismatch(group.rule.what));
            }
            let other = group.like.map_or(ty, |other| op.operand_type(ctx, other));
            if ty != other && !pending() {
                return Err(mismatch(&format!("of type {}", show(ctx, other))));
            }
        }
    }
    Ok(())
}

fn wrong_type(ctx: &Context, expected: &str, found: TypeHandle) -> Diagnostic {
    ErrorKind::Type { expected: expected.to_owned(), found: show(ctx, found) }.into()
}

fn results(ctx: &Context, spec: &OpSpec, op: Ptr<Operation>) -> Result<()> {
    if spec.results.first().is_some_and(|result| result.many) {
        return Ok(());
    }
    let operation = op.deref(ctx);
    let found = operation.get_num_results();
    ensure!(
        found == spec.results.len(),
        "must have {} results, but has {found}",
        spec.results.len()
    );
    for (result, ty) in spec.results.iter().zip(operation.result_types()) {
        if !result.rule.allows(ctx, ty) {
            return Err(wrong_type(ctx, result.rule.what, ty).about("result"));
        }
        if let Some(implied) = result.implied_type(ctx, op)?.filter(|&implied| implied != ty) {
            let expected = format!("of type {}", show(ctx, implied));
            return Err(wrong_type(ctx, &expected, ty).about("result"));
        }
    }
    Ok(())
}

fn successors(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let operation = op.deref(ctx);
    if operation.get_num_successors() == 0 {
        return Ok(());
    }
    for (position, (block, range)) in
        operation.successors().zip(ir::successor_operands(ctx, op)).enumerate()
    {
        let (passed, taken) = (op.operands_in(ctx, range), ir::arguments(ctx, block));
        let same = passed.len() == taken.len()
            && passed.iter().zip(&taken).all(|(&a, b)| ir::type_of(ctx, a) == b.get_type(ctx));
        let list = |values| show_all(ctx, &ir::types_of(ctx, values));
        ensure!(
            same,
            "passes ({}) to successor #{position}, which takes ({})",
            list(&passed),
            list(&taken)
        );
    }
    Ok(())
}

fn terminators(ctx: &Context, spec: &OpSpec, op: Ptr<Operation>) -> Result<()> {
    let Some(terminator) = spec.terminator else { return Ok(()) };
    for block in ir::blocks(ctx, op) {
        let ends_well = block.deref(ctx).get_tail().is_some_and(|last| {
            last.deref(ctx).get_num_successors() > 0 || spec.is_terminated_by(ctx, last)
        });
        ensure!(ends_well, "must end each block in `{}` or a branch", terminator().name);
    }
    Ok(())
}
