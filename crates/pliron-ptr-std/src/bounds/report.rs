//! Remarks on the accesses that have no known bounds, and the counts of the others.

use pliron_ptr_syntax::location::Position;
use pliron_ptr_syntax::spec::name_of;

use super::access::{Access, Accesses, Kind};
use super::calls::{CallGraph, Callers};
use super::check::Check;
use super::hoist::Version;
use super::provenance::{Cause, Provenance};
use super::{REPORT, UNKNOWN, Unknown};
use crate::prelude::*;

fn name(ctx: &Context, function: Ptr<Operation>) -> String {
    symbol::defined_by(ctx, function).map(|name| symbol::show(&name)).unwrap_or_default()
}

/// A pointer of `access` that has no window on some path.
fn unbounded(access: &Access, provenance: &Provenance) -> Option<Value> {
    let mut pointers = access.places.iter().map(|place| place.0);
    pointers.find(|&pointer| {
        !provenance.state(pointer).has_window || provenance.state(pointer).loss.is_some()
    })
}

pub(super) fn unchecked(
    ctx: &Context,
    env: &Env,
    graph: &CallGraph,
    accesses: &[Accesses],
    provenance: &Provenance,
) -> Result<()> {
    let (mut problems, mut seen) = (Vec::new(), FxHashSet::default());
    for (node, own) in
        graph.functions.iter().zip(accesses).filter(|_| env.option(&UNKNOWN) != Unknown::Ignore)
    {
        let function = name(ctx, node.op);
        let lost = own.known.iter().filter_map(|access| {
            let state = provenance.state(unbounded(access, provenance)?);
            let what = match access.kind {
                Kind::Load => "load",
                Kind::Store => "store",
                Kind::Atomic => "atomic access",
                Kind::Copy => "copy",
            };
            let when = if state.has_window { " on some paths" } else { "" };
            let problem = error!("this {what} in {function} has no known bounds{when}");
            Some((
                access.op,
                state
                    .loss
                    .into_iter()
                    .fold(problem, |problem, loss| explain(ctx, graph, problem, loss)),
            ))
        });
        let opaque = own.opaque.iter().map(|(op, reason)| {
            (
                *op,
                error!(
                    "this '{}' op in {function} has no known bounds: {reason}",
                    name_of(ctx, *op)
                ),
            )
        });
        for (op, problem) in lost.chain(opaque) {
            // A clone, or an expansion into several accesses, would repeat it.
            let place =
                Position::of(ctx, op.deref(ctx).loc()).map(|it| (it.file, it.line, it.column));
            if place.is_none_or(|place| seen.insert((place, name_of(ctx, op)))) {
                problems.push(op.locate(ctx, problem));
            }
        }
    }
    if env.option(&UNKNOWN) == Unknown::Error {
        return Ok(Diagnostics::check(problems)?);
    }
    problems.into_iter().for_each(|problem| env.remark(problem));
    Ok(())
}

/// Adds where the bounds were lost, and the way out.
fn explain(
    ctx: &Context,
    graph: &CallGraph,
    problem: Diagnostic,
    (value, cause): (Value, Cause),
) -> Diagnostic {
    const WRAP: &str = "make a memref of it with `ptr.from_ptr`, which states its extent";
    let (note, help) = match cause {
        Cause::Argument(function, position) => {
            let node = &graph.functions[function];
            let note = format!(
                "the pointer comes from argument #{position} of {}, which states no extent",
                name(ctx, node.op)
            );
            let help = match node.function.is_kernel(ctx) || node.callers == Callers::Known {
                true => "pass a memref, or mark the argument `llvm.dereferenceable`",
                false => {
                    "pass a memref, mark the argument `llvm.dereferenceable`, or make the function private if no other module calls it"
                }
            };
            return problem.with_note(node.op.deref(ctx).loc(), note).with_help(help);
        }
        Cause::Memory => (
            "the pointer is loaded from memory here",
            "run `--mem2reg` first, or keep a memref there",
        ),
        Cause::Integer => ("the pointer is made from an integer here", WRAP),
        Cause::Call => {
            ("the pointer comes from this call, whose callee's body cannot be followed", WRAP)
        }
        Cause::Symbol => {
            ("the pointer is the address of this symbol, whose size is not known", WRAP)
        }
        Cause::Layout => {
            ("a size here depends on the data layout", "give the target with `--target`")
        }
        Cause::Op => {
            ("the bounds are lost here, where nothing says what the pointer points into", WRAP)
        }
    };
    let holder =
        value.defining_op().or_else(|| value.defining_block()?.deref(ctx).get_parent_op(ctx));
    let location = holder.map_or_else(|| value.loc(ctx), |op| op.deref(ctx).loc().clone());
    problem.with_note(&location, note).with_help(help)
}

/// What has become of the accesses of one function.
pub(super) struct Tally {
    unchecked: usize,
    /// The positions of those whose checks are not proved.
    unproved: Vec<usize>,
    total: usize,
}

impl Tally {
    pub(super) fn new(accesses: &Accesses, provenance: &Provenance, checks: &[Check]) -> Self {
        let is_bounded =
            |&position: &usize| unbounded(&accesses.known[position], provenance).is_none();
        let bounded: Vec<_> = (0..accesses.known.len()).filter(is_bounded).collect();
        let total = accesses.known.len() + accesses.opaque.len();
        let unproved =
            bounded.iter().copied().filter(|&position| !checks[position].is_proved()).collect();
        Self { unchecked: total - bounded.len(), unproved, total }
    }

    /// Gives the remark, once checks have been hoisted.
    pub(super) fn report(
        &self,
        ctx: &Context,
        env: &Env,
        function: Ptr<Operation>,
        checks: &[Check],
        versions: &[Version],
    ) {
        let Self { unchecked, unproved, total } = self;
        if !env.option(&REPORT) || *total == 0 {
            return;
        }
        let spared: FxHashSet<_> = versions.iter().flat_map(|version| &version.spared).collect();
        let stays = |&&position: &&usize| {
            let mut conditions = checks[position].conditions.iter().enumerate();
            conditions
                .any(|(at, condition)| condition.is_some() && !spared.contains(&(position, at)))
        };
        let (left, proved) =
            (unproved.iter().filter(stays).count(), total - unchecked - unproved.len());
        let remark = error!(
            "accesses in {}: {total}; proved: {proved}; checked before a loop: {}; checked in place: {left}; unchecked: {unchecked}",
            name(ctx, function),
            unproved.len() - left
        );
        env.remark(function.locate(ctx, remark));
    }
}
