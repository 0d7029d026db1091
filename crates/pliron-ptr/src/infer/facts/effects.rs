//! Mod/ref and capture analysis: what is done through each pointer, or any that is derived from it.
//!
//! It is a backward dataflow analysis over the whole call graph. The lattice is the sets of the
//! effects below, starting empty, and the join is union. A node's set can grow only seven times, so
//! the solver reaches a fixed point. In `q = p + 4; store 0, q; return`, the store gives `q` the
//! set {`WRITES`}, which flows back to `p`, and from a parameter to the argument of each call.

use super::stated_effects;
use super::table::{Table, bindings, visit_promoted};
use crate::fat;
use crate::function::argument_facts;
use crate::infer::body::{Call, Kind, NodeId, Transfer, flat};
use crate::infer::program::{FunctionInfo, Program};
use crate::prelude::*;

pub(super) const READS: u8 = 1;
pub(super) const WRITES: u8 = 2;
/// Its address is observed, as by a comparison.
const OBSERVES: u8 = 4;
/// The function returns it.
const RETURNS: u8 = 8;
/// Unknown code or memory gets a copy of it.
pub(super) const ESCAPES: u8 = 16;
/// An atomic load goes through it, which may be waiting for another thread's write.
pub(super) const POLLS: u8 = 32;
/// It goes to a callee of which the linker may keep another, equivalent copy.
pub(super) const INEXACT: u8 = 64;
pub(super) const CAPTURES: u8 = OBSERVES | RETURNS | ESCAPES;
const ALL: u8 = READS | WRITES | CAPTURES;

pub(in crate::infer) struct Effects(Table<u8>);

impl Effects {
    /// It looks into the callees for which `follows` holds, and believes the attributes of others.
    pub(in crate::infer) fn of(
        ctx: &Context,
        program: &Program<'_>,
        follows: fn(&FunctionInfo) -> bool,
    ) -> Self {
        // An edge's label says whether it goes from a parameter to an argument.
        let (mut table, mut edges) = (Table::new(program, 0), Vec::new());
        for (index, _, body) in program.defined() {
            flat(&body.results).for_each(|node| *table.at(index, node) |= RETURNS);
            visit_promoted(program.types.target, body, |_, kind| match *kind {
                Kind::Copy { from, to }
                | Kind::Cast { from, to }
                | Kind::Offset { from, to, .. } => {
                    edges.push((table.id(index, to), (table.id(index, from), false)))
                }
                _ => direct_effects(kind, |node, effects| *table.at(index, node) |= effects),
            });
            for call in &body.calls {
                let callee = program.function(call.callee);
                let Some(inner) = callee.body.as_ref().filter(|_| follows(callee)) else {
                    declared_effects(ctx, callee, call, |node, effects| {
                        *table.at(index, node) |= effects
                    });
                    continue;
                };
                for (argument, parameter, is_copied) in bindings(&call.arguments, inner) {
                    *table.at(index, argument) |= if callee.is_exact() { 0 } else { INEXACT };
                    if is_copied {
                        *table.at(index, argument) |= READS;
                    } else {
                        edges.push((
                            table.id(call.callee, parameter),
                            (table.id(index, argument), true),
                        ));
                    }
                }
            }
        }
        // A caller may do anything with an argument that it gets back.
        table.solve(edges, |user, used, is_argument| {
            used | user | if is_argument && user & RETURNS != 0 { ALL } else { 0 }
        });
        Self(table)
    }

    pub(super) fn on(&self, function: u32, node: NodeId) -> u8 {
        self.0.get(function, node)
    }

    /// Whether anything but an access may be done with a pointer.
    pub(in crate::infer) fn captures(&self, function: u32, node: NodeId) -> bool {
        self.on(function, node) & CAPTURES != 0
    }
}

/// Calls `add` with what a constraint itself does to each node.
fn direct_effects(kind: &Kind, mut add: impl FnMut(NodeId, u8)) {
    match *kind {
        Kind::Load(ref access) if access.is_atomic => add(access.address, READS | POLLS),
        Kind::Load(ref access) => add(access.address, READS),
        Kind::Store(ref access) => {
            add(access.address, WRITES);
            access.nodes().for_each(|node| add(node, ALL));
        }
        Kind::Transfer(Transfer { destination, source, .. }) => {
            add(destination, WRITES);
            if let Some(source) = source {
                add(source, READS);
            }
        }
        Kind::Reach { address, reads, writes } => {
            add(address, (u8::from(reads) * READS) | (u8::from(writes) * WRITES))
        }
        Kind::Observe(node) => add(node, OBSERVES),
        Kind::Escape(node) => add(node, ALL),
        _ => {}
    }
}

/// Calls `add` with what a call may do to each argument, going by its and its callee's attributes.
fn declared_effects(
    ctx: &Context,
    callee: &FunctionInfo,
    call: &Call,
    mut add: impl FnMut(NodeId, u8),
) {
    let stated = [callee.op, call.op].map(|op| argument_facts(ctx, op));
    for (position, nodes) in call.arguments.iter().enumerate() {
        let facts = || stated.iter().filter_map(|all| all.get(position));
        let mut effects = facts().fold(ALL, |effects, facts| effects & stated_effects(facts));
        if facts().any(|facts| facts.attributes().contains("llvm.byval")) {
            effects = READS;
        } else if effects & CAPTURES != 0 || fat::is_fat(ctx, callee.inputs[position]) {
            // The attributes bind neither a captured copy nor a fat pointer's other pointers.
            effects = ALL;
        }
        nodes.clone().for_each(|node| add(node, effects));
    }
}
