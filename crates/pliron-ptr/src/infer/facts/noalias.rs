//! Chooses the strongest spelling of `noalias` that is safe among threads.
//!
//! Users mean by `noalias` that no other argument reaches the buffer. LLVM's attribute also says
//! that no other *thread* writes it while the function runs, and so it removes the second load here:
//!
//! ```text
//! a = load p;  barrier;  if thread == 1 { store 42, p };  barrier;  b = load p
//! ```
//!
//! The users' meaning is held as a [group](crate::function::ArgFacts::no_alias_group): the pointer
//! parameters that alone reach one buffer. [`resolve`] gives each group the first spelling that holds:
//!
//! | Spelling | Condition |
//! |---|---|
//! | `noalias readonly` | Nothing writes the buffer or polls it with an atomic load. If the function [synchronizes](crate::infer::synchronizing_ops), it must be a kernel, since only then do all threads run this code. |
//! | `noalias` | The function does not synchronize or poll, and uses one pointer of the group. |
//! | Alias scopes | Always. They tell accesses apart, and say nothing of a barrier. |
//!
//! The scopes come from a forward dataflow analysis of which groups each pointer may be based on.
//! Its lattice is the sets of groups, and the join is union.

use alloc::collections::BTreeMap;

use super::effects::{ESCAPES, Effects, INEXACT, POLLS, READS, WRITES};
use super::table::{Table, visit_promoted};
use super::{stated_effects, sync};
use crate::flow::Role;
use crate::function::{ArgFacts, Function, argument_facts, set_argument_facts};
use crate::infer::body::{Body, Call, Kind, NodeId, Seed, flat};
use crate::infer::program::{FunctionInfo, Program};
use crate::pass::Env;
use crate::prelude::*;
use crate::symbols::Callee;
use crate::target::Target;

/// A set of one function's scopes, with a bit for each.
pub type ScopeSet = u64;

/// In a set of origins: memory that no group reaches.
const OTHER: ScopeSet = 1 << 63;
/// In a set of origins: any pointer that has escaped.
const ESCAPED: ScopeSet = 1 << 62;
/// Further groups get no scope, which only loses precision.
const MAX_SCOPES: usize = 62;

/// The alias scopes that one function needs.
#[derive(Debug)]
#[non_exhaustive]
pub struct AliasScopes {
    /// The function. Its groups that need a scope are still on its parameters.
    pub function: Function,
    /// For each scope, the position of a parameter that reaches its buffer.
    pub parameters: Vec<usize>,
    /// Each access, the scopes of which it must be in one, and those that it cannot be in.
    pub accesses: Vec<(Ptr<Operation>, ScopeSet, ScopeSet)>,
}

/// Spells each group in `module` as attributes where that is safe, and returns the scopes that the
/// other groups need.
///
/// It fails only on a [part](Env::set_outside) of a module, when it needs a callee in another part.
pub fn resolve(ctx: &Context, module: ModuleOp, env: &Env) -> Result<Vec<AliasScopes>> {
    let mut all = Vec::new();
    let mut roots = FxHashSet::default();
    for op in ir::children(ctx, module.get_operation()) {
        if let Some(inner) = Operation::get_op(op, ctx) {
            all.extend(resolve(ctx, inner, env)?);
        } else if Function::of(ctx, op).is_some_and(|function| function.has_no_alias_group(ctx)) {
            roots.insert(op);
        }
    }
    if roots.is_empty() {
        return Ok(all);
    }
    let program = Program::read_from(ctx, module, &env.target, |op| roots.contains(&op));
    for (_, function, _) in program.defined() {
        require_callees(ctx, function.handle, env)?;
    }
    let effects = Effects::of(ctx, &program, |callee| callee.known_body().is_some());
    let analysis =
        Analysis { ctx, program: &program, effects, synchronizing: sync::find(ctx, &program) };
    for (index, function) in (0..).zip(&program.functions) {
        if roots.contains(&function.op) {
            function.handle.state_qualifiers(ctx, &env.target);
            all.extend(analysis.resolve(index, function));
        }
    }
    Ok(all)
}

/// Guessing at a callee in another part would make the output depend on where the parts end.
fn require_callees(ctx: &Context, function: Function, env: &Env) -> Result<()> {
    for op in ir::nested(ctx, function.operation()) {
        if let Some(name) =
            Callee::symbol(ctx, op).filter(|name| env.outside_symbol(name).is_some())
        {
            let name = symbol::show(&name);
            return Err(op.locate(ctx, error!("`noalias` cannot be lowered apart from {name}")));
        }
    }
    Ok(())
}

struct Analysis<'a> {
    ctx: &'a Context,
    program: &'a Program<'a>,
    effects: Effects,
    synchronizing: FxHashSet<Ptr<Operation>>,
}

impl Analysis<'_> {
    fn resolve(&self, index: u32, function: &FunctionInfo) -> Option<AliasScopes> {
        let (ctx, op) = (self.ctx, function.op);
        let mut facts = argument_facts(ctx, op);
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (position, one) in facts.iter().enumerate() {
            if let Some(group) = one.no_alias_group(ctx) {
                groups.entry(group).or_default().push(position);
            }
        }
        let scoped: Vec<_> = groups
            .into_values()
            .filter(|group| !self.spell_as_attributes(index, group, &mut facts))
            .collect();
        set_argument_facts(ctx, op, facts);
        let body = function.body.as_ref().filter(|_| !scoped.is_empty())?;
        let scoped = &scoped[..scoped.len().min(MAX_SCOPES)];
        Some(AliasScopes {
            function: function.handle,
            parameters: scoped.iter().map(|group| group[0]).collect(),
            accesses: self.scope_accesses(index, body, scoped),
        })
    }

    /// Replaces the group of the parameters at these positions by attributes, if that is safe.
    fn spell_as_attributes(&self, index: u32, group: &[usize], facts: &mut [ArgFacts]) -> bool {
        let function = self.program.function(index);
        let effects_of = |&position: &usize| {
            let node =
                function.body.as_ref().and_then(|body| body.parameters[position].clone().next());
            let possible = stated_effects(&facts[position]) | POLLS | INEXACT;
            node.map_or(READS | WRITES, |node| self.effects.on(index, node) & possible)
        };
        let each: Vec<_> = group.iter().map(effects_of).collect();
        let effects = each.iter().fold(0, |all, one| all | one);
        let is_used = |effects: u8| effects & (READS | WRITES | ESCAPES) != 0;
        let used = each.iter().filter(|&&one| is_used(one)).count();
        let synchronizes = self.synchronizing.contains(&function.op);
        let is_constant = effects & (WRITES | POLLS) == 0 && (function.is_kernel || !synchronizes);
        let is_exclusive = effects & POLLS == 0 && !synchronizes && used <= 1;
        if !is_constant && !is_exclusive {
            return false;
        }
        // A caller would rely on `readonly` for whichever copy of the code the linker keeps.
        let is_proved = function.is_kernel || function.is_exact() && effects & INEXACT == 0;
        for (&position, one) in group.iter().zip(each) {
            let facts = &mut facts[position];
            facts.clear_no_alias_group();
            if used == 0 || is_used(one) {
                facts.set_no_alias();
                let may_add = stated_effects(facts) & (READS | WRITES) == READS | WRITES
                    && !facts.attributes().contains("llvm.writable");
                if is_constant && is_proved && may_add && is_used(one) {
                    facts.set_read_only();
                }
            }
        }
        true
    }

    fn scope_accesses(
        &self,
        index: u32,
        body: &Body,
        groups: &[Vec<usize>],
    ) -> Vec<(Ptr<Operation>, ScopeSet, ScopeSet)> {
        let target = self.program.types.target;
        let (mut origins, mut escaped) = (Table::for_body(body, 0), 0);
        flat(&body.parameters).for_each(|node| *origins.at(0, node) = OTHER);
        for (scope, group) in groups.iter().enumerate() {
            for node in group.iter().flat_map(|&position| body.parameters[position].clone()) {
                *origins.at(0, node) = 1 << scope;
                escaped |= ScopeSet::from(self.effects.on(index, node) & ESCAPES != 0) << scope;
            }
        }
        propagate_origins(target, body, &mut origins);

        let origin = |node: NodeId| origins.get(0, node);
        let mut accesses = Vec::new();
        visit_promoted(target, body, |op, kind| {
            let is_known = |call: &Call| self.program.function(call.callee).known_body().is_some();
            let reached = match *kind {
                _ if self.synchronizing.contains(&op) => return,
                Kind::Load(ref access) | Kind::Store(ref access) => origin(access.address),
                Kind::Transfer(copy) => origin(copy.destination) | copy.source.map_or(0, origin),
                // Such an intrinsic has a second pointer.
                Kind::Reach { .. } if matches!(Role::of(self.ctx, op), Role::ReachIn(..)) => return,
                Kind::Reach { address, .. } => origin(address),
                Kind::Call(call) if is_known(&body.calls[call as usize]) => {
                    flat(&body.calls[call as usize].arguments)
                        .fold(ESCAPED, |all, node| all | origin(node))
                }
                _ => return,
            };
            let within = if reached & (OTHER | ESCAPED) == 0 { reached } else { 0 };
            let possible = if reached & ESCAPED == 0 { reached } else { reached | escaped };
            accesses.push((op, within, ((1 << groups.len()) - 1) & !possible));
        });
        accesses
    }
}

/// Extends the origins of the parameters to every pointer of the body.
fn propagate_origins(target: &Target, body: &Body, origins: &mut Table<ScopeSet>) {
    let mut edges = Vec::new();
    let mut seed = |node, origin| *origins.at(0, node) |= origin;
    visit_promoted(target, body, |_, kind| match *kind {
        Kind::Copy { from, to } | Kind::Cast { from, to } | Kind::Offset { from, to, .. } => {
            edges.push((from, (to, ())))
        }
        Kind::Seed { seed: Seed::Undefined, .. } => {}
        Kind::Seed { to, seed: Seed::Stack { .. } } => seed(to, OTHER),
        Kind::Seed { to, .. } | Kind::SameAddress { to, .. } => seed(to, ESCAPED),
        Kind::Load(ref access) => access.nodes().for_each(|node| seed(node, ESCAPED)),
        Kind::Call(call) => {
            flat(&body.calls[call as usize].results).for_each(|node| seed(node, ESCAPED))
        }
        _ => {}
    });
    origins.solve(edges, |from, to, ()| from | to);
}
