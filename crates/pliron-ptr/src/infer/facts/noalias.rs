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
//! | `noalias readonly` | Nothing writes the buffer or polls it with an atomic load. If the function [synchronizes](super::synchronizing_ops), it must be a kernel, since only then do all threads run this code. |
//! | `noalias` | The function does not synchronize or poll, and uses one pointer of the group. |
//! | Alias scopes | Always. They order accesses against each other and say nothing of a barrier. |
//!
//! The scopes come from a forward dataflow analysis of which groups each pointer may be based on.
//! Its lattice is the sets of groups, and the join is union.

use alloc::collections::BTreeMap;

use pliron::builtin::ops::ModuleOp;
use pliron::context::{Context, Ptr};
use pliron::linked_list::ContainsLinkedList;
use pliron::op::Op;
use pliron::operation::Operation;
use pliron_ptr_syntax::ir::{self, OpExt};
use pliron_ptr_syntax::{Result, error, symbol};

use super::effects::{Effects, INEXACT, LEAKS, POLLS, READS, WRITES};
use super::graph::{Table, Variables};
use super::{stated_effects, sync};
use crate::flow::Role;
use crate::function::{ArgFacts, Function, argument_facts, set_argument_facts};
use crate::infer::body::{Body, NodeId, RuleKind, Seed, flat};
use crate::infer::program::{Member, Program};
use crate::pass::Env;
use crate::prelude::*;
use crate::symbols::Callee;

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
    let blocks = ir::blocks(ctx, module.get_operation());
    let mut all = Vec::new();
    let mut roots = FxHashSet::default();
    for op in blocks.iter().flat_map(|block| block.deref(ctx).iter(ctx)) {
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
    for (_, member, _) in program.defined() {
        require_callees(ctx, member.function, env)?;
    }
    let effects = Effects::of(ctx, &program, |callee| callee.trusted_body().is_some());
    let analysis =
        Analysis { ctx, program: &program, effects, synchronizing: sync::find(ctx, &program) };
    for (index, member) in (0..).zip(&program.members) {
        if roots.contains(&member.function.operation()) {
            member.function.state_qualifiers(ctx, &env.target);
            all.extend(analysis.resolve(index, member));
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
    fn resolve(&self, index: u32, member: &Member) -> Option<AliasScopes> {
        let (ctx, op) = (self.ctx, member.function.operation());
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
        let body = member.body.as_ref().filter(|_| !scoped.is_empty())?;
        let scoped = &scoped[..scoped.len().min(MAX_SCOPES)];
        Some(AliasScopes {
            function: member.function,
            parameters: scoped.iter().map(|group| group[0]).collect(),
            accesses: self.scope_accesses(index, body, scoped),
        })
    }

    /// Replaces the group of the parameters at these positions by attributes, if that is safe.
    fn spell_as_attributes(&self, index: u32, group: &[usize], facts: &mut [ArgFacts]) -> bool {
        let member = &self.program.members[index as usize];
        let effects_of = |&position: &usize| match member
            .body
            .as_ref()
            .map(|body| body.parameters[position].clone().next())
        {
            Some(Some(node)) => {
                self.effects.on(index, node) & (stated_effects(&facts[position]) | POLLS | INEXACT)
            }
            _ => READS | WRITES,
        };
        let each: Vec<_> = group.iter().map(effects_of).collect();
        let effects = each.iter().fold(0, |all, one| all | one);
        let is_used = |effects: u8| effects & (READS | WRITES | LEAKS) != 0;
        let used = each.iter().filter(|&&one| is_used(one)).count();
        let synchronizes = self.synchronizing.contains(&member.function.operation());
        let is_constant = effects & (WRITES | POLLS) == 0 && (member.is_kernel || !synchronizes);
        let is_exclusive = effects & POLLS == 0 && !synchronizes && used <= 1;
        if !is_constant && !is_exclusive {
            return false;
        }
        // A caller would rely on `readonly` for whichever copy of the code the linker keeps.
        let is_proved = member.is_kernel || member.is_exact() && effects & INEXACT == 0;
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
        let variables = Variables::of(self.program.types.target, body);
        let (mut origins, mut escaped) = (Table::for_body(body, 0), 0);
        flat(&body.parameters).for_each(|node| origins.values[node as usize] = OTHER);
        for (scope, group) in groups.iter().enumerate() {
            for node in group.iter().flat_map(|&position| body.parameters[position].clone()) {
                origins.values[node as usize] = 1 << scope;
                escaped |= ScopeSet::from(self.effects.on(index, node) & LEAKS != 0) << scope;
            }
        }
        propagate_origins(body, &variables, &mut origins);

        let origin = |node: NodeId| origins.values[node as usize];
        let mut accesses = Vec::new();
        for rule in body.rules.iter().filter(|rule| !self.synchronizing.contains(&rule.op)) {
            let reached = match rule.kind {
                RuleKind::Load(ref touch) | RuleKind::Store(ref touch)
                    if variables.at(touch.address).is_none() =>
                {
                    origin(touch.address)
                }
                RuleKind::Transfer { destination, source, .. } => {
                    origin(destination) | source.map_or(0, origin)
                }
                // Such an intrinsic has a second pointer.
                RuleKind::Reach { .. }
                    if matches!(Role::of(self.ctx, rule.op), Role::ReachIn(..)) =>
                {
                    continue;
                }
                RuleKind::Reach { address, .. } => origin(address),
                RuleKind::Call(call) => {
                    let call = &body.calls[call as usize];
                    if self.program.members[call.callee as usize].trusted_body().is_none() {
                        continue;
                    }
                    flat(&call.arguments).fold(ESCAPED, |all, node| all | origin(node))
                }
                _ => continue,
            };
            let within = if reached & (OTHER | ESCAPED) == 0 { reached } else { 0 };
            let possible = if reached & ESCAPED == 0 { reached } else { reached | escaped };
            accesses.push((rule.op, within, ((1 << groups.len()) - 1) & !possible));
        }
        accesses
    }
}

/// Extends the origins of the parameters to every pointer of the body.
fn propagate_origins(body: &Body, variables: &Variables, origins: &mut Table<ScopeSet>) {
    let mut edges = Vec::new();
    let mut edge = |from: NodeId, to: NodeId| edges.push((from as usize, to as usize, ()));
    let mut seed = |node: NodeId, origin| origins.values[node as usize] |= origin;
    for rule in &body.rules {
        match rule.kind {
            RuleKind::Seed { to, .. } | RuleKind::Cast { to, .. } if variables.at(to).is_some() => {
            }
            RuleKind::Seed { seed: Seed::Undefined, .. } => {}
            RuleKind::Seed { to, seed: Seed::Stack { .. } } => seed(to, OTHER),
            RuleKind::Seed { to, .. } | RuleKind::SameAddress { to, .. } => seed(to, ESCAPED),
            RuleKind::Copy { from, to }
            | RuleKind::Cast { from, to }
            | RuleKind::Offset { from, to, .. } => edge(from, to),
            RuleKind::Load(ref touch) => match variables.at(touch.address) {
                Some(variable) => edge(variable, touch.first),
                None => touch.nodes().for_each(|node| seed(node, ESCAPED)),
            },
            RuleKind::Store(ref touch) => {
                if let Some(variable) = variables.at(touch.address) {
                    edge(touch.first, variable);
                }
            }
            RuleKind::Call(call) => {
                flat(&body.calls[call as usize].results).for_each(|node| seed(node, ESCAPED))
            }
            _ => {}
        }
    }
    origins.settle(edges, |from, to, ()| from | to);
}
