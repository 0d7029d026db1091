//! Alignment analysis: a forward dataflow analysis over the whole call graph.
//!
//! A node's value is the exponent of a power of two that divides its address. It starts
//! optimistically at [`UNBOUNDED`], so that a loop or a recursion keeps the alignment that it is
//! entered with, and the meet is the minimum. Values only fall, so the solver reaches a fixed point.
//! With `p` aligned to 16, `q = phi(p, q + 8)` falls to 4 and then to 3.
//!
//! A parameter never falls below its *floor*: the alignment that it states, or without which an
//! access that always executes would be undefined.

use super::table::{Table, bindings, visit_promoted};
use crate::dialect::{Alignment, MetadataFieldOp};
use crate::flow::is_within;
use crate::function::argument_facts;
use crate::infer::body::{Body, Kind, NodeId, Origin, Seed, flat};
use crate::infer::program::Program;
use crate::prelude::*;
use crate::target::{Null, Target};

/// The value of a pointer that is only ever null, or never defined.
const UNBOUNDED: u8 = 32;

pub(super) struct Alignments(Table<u8>);

fn bits(alignment: Option<Alignment>) -> u8 {
    alignment.map_or(0, |alignment| alignment.bytes().trailing_zeros() as u8)
}

impl Alignments {
    pub(super) fn of(ctx: &Context, program: &Program<'_>) -> Self {
        let mut floors = Table::new(program, 0);
        // Each node `to` is at most `limit` and at most `from`, which is itself if there is no other.
        let mut bounds = Vec::new();
        for (index, function, body) in program.defined() {
            let mut bound = |to, from, limit| bounds.push(((index, to), (index, from), limit));
            local_bounds(ctx, program.types.target, body, &mut bound);
            let mut facts = argument_facts(ctx, function.op).into_iter();
            let required = required_alignments(body);
            for nodes in &body.parameters {
                let stated = bits(facts.next().and_then(|facts| facts.alignment(ctx)));
                for node in nodes.clone() {
                    let required = if function.is_exact() { required[node as usize] } else { 0 };
                    *floors.at(index, node) = stated.max(required);
                    if function.has_external_callers()
                        || body.nodes[node as usize].origin == Origin::ByValue
                    {
                        bound(node, node, 0);
                    }
                }
            }
            for call in &body.calls {
                let (callee, results) =
                    (call.callee, flat(&call.results).map(|node| (index, node)));
                if !program.function(callee).is_exact() {
                    bounds.extend(results.map(|to| (to, to, 0)));
                    continue;
                }
                let returned = flat(&program.body(callee).results);
                bounds.extend(
                    results.zip(returned).map(|(to, from)| (to, (callee, from), UNBOUNDED)),
                );
                let passed = bindings(&call.arguments, program.body(callee)).filter(|row| !row.2);
                bounds.extend(passed.map(|(from, to, _)| ((callee, to), (index, from), UNBOUNDED)));
            }
        }
        let mut table = Table::new(program, UNBOUNDED);
        let edges = bounds.into_iter().map(|(to, from, limit)| {
            (table.id(from.0, from.1), (table.id(to.0, to.1), (limit, floors.get(to.0, to.1))))
        });
        table.solve(edges.collect(), |from, to, (limit, floor)| to.min(from.min(limit).max(floor)));
        Self(table)
    }

    /// The alignment of a pointer, if there is one to state.
    pub(super) fn on(&self, function: u32, node: NodeId) -> Option<Alignment> {
        let bits = Some(self.0.get(function, node)).filter(|bits| (1..UNBOUNDED).contains(bits))?;
        Alignment::new(1 << bits)
    }
}

/// Calls `bound(to, from, limit)` for each constraint of `body` but its calls.
fn local_bounds(
    ctx: &Context,
    target: &Target,
    body: &Body,
    mut bound: impl FnMut(NodeId, NodeId, u8),
) {
    let space = |node: NodeId| body.nodes[node as usize].space.number;
    // Null is aligned to anything only where it is 0.
    let null = |node| if target.null(space(node)) == Null::Zero { UNBOUNDED } else { 0 };
    visit_promoted(target, body, |op, kind| match *kind {
        // A fat pointer's node has the alignment of its data pointer, not of its fields.
        Kind::Copy { to, .. } if Operation::is_op::<MetadataFieldOp>(op, ctx) => bound(to, to, 0),
        Kind::Copy { from, to } => bound(to, from, UNBOUNDED),
        Kind::Seed { to, seed: Seed::Stack { alignment, .. } | Seed::Global(alignment) } => {
            bound(to, to, bits(alignment))
        }
        Kind::Seed { to, seed: Seed::Null } => bound(to, to, null(to)),
        Kind::Seed { to, .. } | Kind::SameAddress { to, .. } => bound(to, to, 0),
        Kind::Cast { from, to } => {
            let (a, b) = (space(from), space(to));
            let is_same_memory = is_within(target, a, b) || is_within(target, b, a);
            bound(to, from, if is_same_memory { null(to) } else { 0 });
        }
        Kind::Offset { from, to, by, is_final: true, .. } => {
            bound(to, from, by.alignment_bits() as u8)
        }
        Kind::Offset { to, .. } => bound(to, to, 0),
        Kind::Load(ref access) => access.nodes().for_each(|node| bound(node, node, 0)),
        _ => {}
    });
}

/// For each node, the alignment without which an access that always executes would be undefined.
fn required_alignments(body: &Body) -> Vec<u8> {
    let mut required = vec![0; body.nodes.len()];
    for constraint in body.constraints.iter().rev() {
        let (node, bits) = match constraint.kind {
            Kind::Load(ref access) | Kind::Store(ref access) => {
                (access.address, bits(access.alignment))
            }
            Kind::Offset { from, to, by, is_final: true, .. } => {
                (from, required[to as usize].min(by.alignment_bits() as u8))
            }
            _ => continue,
        };
        required[node as usize] = required[node as usize].max(bits);
    }
    required
}
