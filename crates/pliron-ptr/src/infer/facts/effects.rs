//! What is done through each pointer, or through any that is derived from it.

use pliron::context::Context;

use super::graph::{Table, Variables, passed};
use super::stated_effects;
use crate::fat;
use crate::function::{ArgFacts, argument_facts};
use crate::infer::body::{Body, Call, NodeId, Origin, RuleKind, flat};
use crate::infer::program::{Member, Program};
use crate::prelude::*;
use crate::target::Target;

pub(super) const READS: u8 = 1;
pub(super) const WRITES: u8 = 2;
/// Its address is looked at.
const SHOWS: u8 = 4;
/// The function returns it.
const RETURNS: u8 = 8;
/// A copy outlives the function, for anybody to use.
pub(super) const LEAKS: u8 = 16;
/// An atomic load goes through it, which may be waiting for another thread's write.
pub(super) const POLLS: u8 = 32;
/// It goes to a callee of which the linker may keep another, equivalent copy.
pub(super) const INEXACT: u8 = 64;
pub(super) const CAPTURES: u8 = SHOWS | RETURNS | LEAKS;
const ALL: u8 = READS | WRITES | CAPTURES;

pub(in crate::infer) struct Effects(Table<u8>);

/// How a user's effects become those of what it uses.
#[derive(Clone, Copy)]
enum Edge {
    Same,
    /// From a parameter to an argument, which the caller may do anything with if it gets it back.
    Argument,
}

impl Effects {
    /// It looks into the callees for which `follows` holds, and believes the attributes of others.
    pub(in crate::infer) fn of(
        ctx: &Context,
        program: &Program<'_>,
        follows: fn(&Member) -> bool,
    ) -> Self {
        let (mut table, mut edges) = (Table::new(program, 0), Vec::new());
        for (member, _, body) in program.defined() {
            let mut own = Vec::new();
            local_effects(
                program.types.target,
                body,
                |node, effects| own.push((node, effects)),
                |user, used| {
                    edges.push((table.id(member, user), table.id(member, used), Edge::Same))
                },
            );
            for call in &body.calls {
                let callee = &program.members[call.callee as usize];
                let Some(inner) = callee.body.as_ref().filter(|_| follows(callee)) else {
                    own.extend(declared_effects(ctx, program, call));
                    continue;
                };
                if !callee.is_exact() {
                    own.extend(flat(&call.arguments).map(|node| (node, INEXACT)));
                }
                let flows = passed(&call.arguments, inner);
                edges.extend(flows.map(|(from, to)| {
                    (table.id(call.callee, to), table.id(member, from), Edge::Argument)
                }));
                let copied = flat(&call.arguments)
                    .zip(flat(&inner.parameters))
                    .filter(|&(_, to)| inner.nodes[to as usize].origin == Origin::ByValue);
                own.extend(copied.map(|(from, _)| (from, READS)));
            }
            for (node, effects) in own {
                let id = table.id(member, node);
                table.values[id] |= effects;
            }
        }
        table.settle(edges, |user, used, edge| match edge {
            Edge::Argument if user & RETURNS != 0 => used | user | ALL,
            _ => used | user,
        });
        Self(table)
    }

    pub(super) fn on(&self, member: u32, node: NodeId) -> u8 {
        self.0.get(member, node)
    }

    /// Whether anything but an access may be done with a pointer.
    pub(in crate::infer) fn captures(&self, member: u32, node: NodeId) -> bool {
        self.on(member, node) & CAPTURES != 0
    }
}

/// Passes on what a body's own ops do to each node, and each pair of a user and what it uses.
fn local_effects(
    target: &Target,
    body: &Body,
    mut effect: impl FnMut(NodeId, u8),
    mut uses: impl FnMut(NodeId, NodeId),
) {
    let variables = Variables::of(target, body);
    flat(&body.results).for_each(|node| effect(node, RETURNS));
    for rule in &body.rules {
        match rule.kind {
            RuleKind::Copy { from, to }
            | RuleKind::Cast { from, to }
            | RuleKind::Offset { from, to, .. } => uses(to, from),
            RuleKind::Load(ref touch) => match variables.at(touch.address) {
                Some(variable) => uses(touch.first, variable),
                None => effect(touch.address, if touch.is_atomic { READS | POLLS } else { READS }),
            },
            RuleKind::Store(ref touch) => match variables.at(touch.address) {
                Some(variable) => uses(variable, touch.first),
                None => {
                    effect(touch.address, WRITES);
                    touch.nodes().for_each(|node| effect(node, ALL));
                }
            },
            RuleKind::Transfer { destination, source, .. } => {
                effect(destination, WRITES);
                source.into_iter().for_each(|source| effect(source, READS));
            }
            RuleKind::Reach { address, reads, writes } => {
                effect(address, (u8::from(reads) * READS) | (u8::from(writes) * WRITES))
            }
            RuleKind::Observe(node) => effect(node, SHOWS),
            RuleKind::Escape(node) => effect(node, ALL),
            RuleKind::Seed { .. } | RuleKind::SameAddress { .. } | RuleKind::Call(_) => {}
        }
    }
}

/// What a call may do with each pointer, going by what it and its callee state.
fn declared_effects(ctx: &Context, program: &Program<'_>, call: &Call) -> Vec<(NodeId, u8)> {
    let callee = &program.members[call.callee as usize];
    let stated = [callee.function.operation(), call.op].map(|op| argument_facts(ctx, op));
    let effects = |position: usize| {
        let facts = || stated.iter().filter_map(|all| all.get(position));
        let effects = facts().fold(ALL, |effects, facts| effects & stated_effects(facts));
        match facts().any(|facts: &ArgFacts| facts.attributes().contains("llvm.byval")) {
            true => READS,
            // The attributes of a fat pointer speak of its data pointer, and not of its others.
            false if fat::is_fat(ctx, callee.inputs[position]) => ALL,
            // Whoever gets a copy is not bound by what the callee promised.
            false if effects & CAPTURES != 0 => ALL,
            false => effects,
        }
    };
    call.arguments
        .iter()
        .enumerate()
        .flat_map(|(position, nodes)| nodes.clone().map(move |node| (node, position)))
        .map(|(node, position)| (node, effects(position)))
        .collect()
}
