//! Warns of `noalias` on workgroup memory in a function that has a barrier.
//!
//! A barrier is there to show one thread what another wrote. `noalias` promises that nobody else
//! writes, so LLVM may move accesses across the barrier.

use pliron::context::{Context, Ptr};
use pliron::operation::Operation;
use pliron_ptr_syntax::error;
use pliron_ptr_syntax::ir::OpExt;

use super::effects::{Effects, READS, WRITES};
use crate::function::argument_facts;
use crate::infer::program::Program;
use crate::infer::spaces::parameter_spaces;
use crate::pass::Env;
use crate::prelude::*;
use crate::space::{AddressSpace, Portable};
use crate::target::{Sharing, Target};

pub(super) fn check_no_alias(ctx: &Context, program: &Program<'_>, effects: &Effects, env: &Env) {
    let barriers = barriers(program);
    let mut inferred = None;
    for (position, member, body) in program.defined() {
        let Some(barrier) = barriers[position as usize] else { continue };
        let op = member.function.operation();
        for (at, (facts, nodes)) in argument_facts(ctx, op).iter().zip(&body.parameters).enumerate()
        {
            let is_accessed = |&node: &u32| {
                facts.is_no_alias() && effects.on(position, node) & (READS | WRITES) != 0
            };
            let Some(node) = nodes.clone().find(is_accessed) else { continue };
            let is_shared = match &body.nodes[node as usize] {
                own if own.is_generic => inferred
                    .get_or_insert_with(|| shared_parameters(ctx, program))
                    .contains(&(position, node)),
                own => is_workgroup(&env.target, own.space.number),
            };
            if is_shared {
                let warning = error!("has `noalias` on argument #{at}, which points into workgroup memory, and waits at a barrier")
                    .with_note(barrier.deref(ctx).loc(), "accesses through it may be moved across this barrier")
                    .with_help("remove `noalias`, or `restrict` in the source, if other threads use this memory");
                env.warn(op.blame(ctx, warning));
            }
        }
    }
}

fn is_workgroup(target: &Target, space: AddressSpace) -> bool {
    match target.triple() {
        Some(_) => target.space(space).is_some_and(|info| info.sharing == Sharing::Workgroup),
        None => target.portable.contains(&(Portable::Workgroup, space)),
    }
}

/// The generic parameters that some caller points at workgroup memory.
fn shared_parameters(ctx: &Context, program: &Program<'_>) -> FxHashSet<(u32, u32)> {
    let mut shared = FxHashSet::default();
    parameter_spaces(ctx, program, |member, node, space| {
        shared.extend(is_workgroup(program.types.target, space).then_some((member, node)));
    });
    shared
}

/// For each member, a barrier that it or one of its callees has.
fn barriers(program: &Program<'_>) -> Vec<Option<Ptr<Operation>>> {
    let mut callers = vec![Vec::new(); program.members.len()];
    let mut stack = Vec::new();
    for (position, _, body) in program.defined() {
        body.calls.iter().for_each(|call| callers[call.callee as usize].push(position));
        stack.extend(body.barrier.map(|barrier| (position, barrier)));
    }
    let mut barriers = vec![None; program.members.len()];
    while let Some((member, barrier)) = stack.pop() {
        if barriers[member as usize].is_none() {
            barriers[member as usize] = Some(barrier);
            stack.extend(callers[member as usize].iter().map(|&caller| (caller, barrier)));
        }
    }
    barriers
}
