//! How each pointer is aligned, from what it is made of and from the accesses that surely happen.
//!
//! The table holds exponents of two. Each starts at the most and falls, which lets a loop or a
//! recursion keep what it starts with.

use pliron::context::Context;
use pliron::operation::Operation;

use super::graph::{Table, Variables, passed};
use crate::dialect::{Alignment, MetadataFieldOp};
use crate::function::argument_facts;
use crate::infer::body::{Body, NodeId, Origin, RuleKind, Seed, flat};
use crate::infer::program::Program;
use crate::prelude::*;
use crate::target::{Null, Target};

/// What a pointer keeps that is only ever null, or never made at all.
const UNBOUNDED: u8 = 32;

pub(super) struct Alignments(Table<u8>);

fn bits(alignment: Option<Alignment>) -> u8 {
    alignment.map_or(0, |alignment| alignment.bytes().trailing_zeros() as u8)
}

/// A node gets no more than `limit`, nor than what `from` has, if there is such a node.
struct Bound {
    to: NodeId,
    from: Option<(u32, NodeId)>,
    limit: u8,
}

impl Alignments {
    pub(super) fn of(ctx: &Context, program: &Program<'_>) -> Self {
        let (mut table, mut floors) = (Table::new(program, UNBOUNDED), Table::new(program, 0));
        let mut bounds = Vec::new();
        for (position, member, body) in program.defined() {
            let mut own = local_bounds(ctx, program.types.target, position, body);
            let mut facts = argument_facts(ctx, member.function.operation()).into_iter();
            let certain = certain_alignments(body);
            for nodes in &body.parameters {
                let stated = bits(facts.next().and_then(|facts| facts.alignment(ctx)));
                for to in nodes.clone() {
                    let id = floors.id(position, to);
                    floors.values[id] =
                        stated.max(if member.is_exact() { certain[to as usize] } else { 0 });
                    if member.is_open() || body.nodes[to as usize].origin == Origin::ByValue {
                        own.push(Bound { to, from: None, limit: 0 });
                    }
                }
            }
            for call in &body.calls {
                let callee = &program.members[call.callee as usize];
                let Some(inner) = callee.body.as_ref().filter(|_| callee.is_exact()) else {
                    own.extend(flat(&call.results).map(|to| Bound { to, from: None, limit: 0 }));
                    continue;
                };
                let flows = |to, from| Bound { to, from: Some(from), limit: UNBOUNDED };
                own.extend(
                    flat(&call.results)
                        .zip(flat(&inner.results))
                        .map(|(to, from)| flows(to, (call.callee, from))),
                );
                bounds.extend(
                    passed(&call.arguments, inner)
                        .map(|(from, to)| (call.callee, flows(to, (position, from)))),
                );
            }
            bounds.extend(own.into_iter().map(|bound| (position, bound)));
        }
        let edges = bounds.into_iter().map(|(member, Bound { to, from, limit })| {
            let to = table.id(member, to);
            (
                from.map_or(to, |(member, node)| table.id(member, node)),
                to,
                (limit, floors.values[to]),
            )
        });
        let edges = edges.collect();
        table.settle(edges, |from, to, (limit, floor)| to.min(from.min(limit).max(floor)));
        Self(table)
    }

    /// The alignment of a pointer, if there is one to state.
    pub(super) fn on(&self, member: u32, node: NodeId) -> Option<Alignment> {
        Some(self.0.get(member, node))
            .filter(|bits| (1..UNBOUNDED).contains(bits))
            .and_then(|bits| Alignment::new(1 << bits))
    }
}

fn local_bounds(ctx: &Context, target: &Target, member: u32, body: &Body) -> Vec<Bound> {
    let (variables, mut bounds) = (Variables::of(target, body), Vec::new());
    let mut bound = |to, from: Option<NodeId>, limit| {
        bounds.push(Bound { to, from: from.map(|node| (member, node)), limit })
    };
    // Null is aligned to anything only where it is 0.
    let null = |node: NodeId| {
        if target.null(body.nodes[node as usize].space.number) == Null::Zero {
            UNBOUNDED
        } else {
            0
        }
    };
    for rule in &body.rules {
        match rule.kind {
            RuleKind::Seed { to, .. } | RuleKind::Cast { to, .. } if variables.at(to).is_some() => {
            }
            RuleKind::Seed {
                to,
                seed: Seed::Stack { alignment, .. } | Seed::Global(alignment),
            } => bound(to, None, bits(alignment)),
            RuleKind::Seed { to, seed: Seed::Null } => bound(to, None, null(to)),
            RuleKind::Seed { to, .. } | RuleKind::SameAddress { to, .. } => bound(to, None, 0),
            // A fat pointer's node has the alignment of its data pointer, which says nothing of a field.
            RuleKind::Copy { to, .. } if Operation::is_op::<MetadataFieldOp>(rule.op, ctx) => {
                bound(to, None, 0)
            }
            RuleKind::Copy { from, to } => bound(to, Some(from), UNBOUNDED),
            RuleKind::Cast { from, to } => {
                let [source, result] =
                    [from, to].map(|node| body.nodes[node as usize].space.number);
                let is_same_memory = crate::flow::is_within(target, source, result)
                    || crate::flow::is_within(target, result, source);
                bound(to, Some(from), if is_same_memory { null(to) } else { 0 });
            }
            RuleKind::Offset { from, to, by, is_portable, .. } => {
                bound(to, Some(from), if is_portable { by.alignment_bits() as u8 } else { 0 })
            }
            RuleKind::Load(ref touch) => match variables.at(touch.address) {
                Some(variable) => bound(touch.first, Some(variable), UNBOUNDED),
                None => touch.nodes().for_each(|node| bound(node, None, 0)),
            },
            RuleKind::Store(ref touch) => variables
                .at(touch.address)
                .into_iter()
                .for_each(|variable| bound(variable, Some(touch.first), UNBOUNDED)),
            _ => {}
        }
    }
    bounds
}

/// For each node, the alignment without which an access that surely happens would be undefined.
fn certain_alignments(body: &Body) -> Vec<u8> {
    let mut certain = vec![0; body.nodes.len()];
    for rule in body.rules.iter().rev() {
        let (node, bits) = match rule.kind {
            RuleKind::Load(ref touch) | RuleKind::Store(ref touch) => {
                (touch.address, bits(touch.certain_alignment))
            }
            RuleKind::Offset { from, to, by, is_portable: true, .. } => {
                (from, certain[to as usize].min(by.alignment_bits() as u8))
            }
            _ => continue,
        };
        certain[node as usize] = certain[node as usize].max(bits);
    }
    certain
}
