//! Solves each function's constraints, once for each list of spaces that it is called with.
//!
//! The transfer functions are monotone over a lattice of height three, so the worklist empties.

use super::graph::{Body, Constraint, Node, Nodes, is_unnamed};
use crate::prelude::*;
use crate::space::AddressSpace;

/// A function of `n` memrefs could otherwise be cloned `4^n` times.
const MOST_INSTANCES: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum State {
    /// Bottom: no value has reached the node.
    Unreached,
    In(AddressSpace),
    /// Top: it may be in either of two spaces.
    Mixed,
}

impl State {
    const PRIVATE: Self = Self::In(AddressSpace::DEFAULT);

    fn join(self, other: Self) -> Self {
        match (self, other) {
            (Self::Unreached, state) | (state, Self::Unreached) => state,
            _ if self == other => self,
            _ => Self::Mixed,
        }
    }

    pub(super) fn is_moved(self) -> bool {
        self != Self::Unreached && self != Self::PRIVATE
    }
}

/// A function in one calling context.
pub(super) struct Instance {
    pub(super) function: usize,
    pub(super) states: Vec<State>,
    /// The instance that each call calls.
    pub(super) callees: FxHashMap<Ptr<Operation>, usize>,
    /// Whether the final states need it. A call may have asked for it before its operands settled.
    pub(super) is_live: bool,
    /// The instances that depend on its results.
    callers: Vec<usize>,
}

impl Instance {
    pub(super) fn moves_anything(&self) -> bool {
        self.states.iter().any(|state| state.is_moved())
    }
}

struct Solver<'a> {
    ctx: &'a Context,
    bodies: &'a [Body],
    instances: Vec<Instance>,
    /// For each function, its instances by the states of its inputs.
    contexts: Vec<FxHashMap<Vec<State>, usize>>,
    worklist: Vec<usize>,
}

pub(super) fn solve(ctx: &Context, bodies: &[Body], global: AddressSpace) -> Result<Vec<Instance>> {
    let contexts = vec![FxHashMap::default(); bodies.len()];
    let mut solver = Solver { ctx, bodies, instances: Vec::new(), contexts, worklist: Vec::new() };
    // Kernels go first, so that only a function which none of them calls is left in space 0.
    let mut roots: Vec<_> = bodies.iter().enumerate().collect();
    roots.sort_by_key(|(_, body)| !body.function.is_kernel(ctx));
    for (function, body) in roots {
        if solver.contexts[function].values().any(|&at| solver.instances[at].is_live) {
            continue;
        }
        let is_kernel = body.function.is_kernel(ctx);
        let inputs = body.inputs.iter().zip(body.function.inputs(ctx));
        let states = inputs.filter(|(node, _)| node.is_some()).map(|(_, ty)| {
            if is_kernel && is_unnamed(ctx, ty) { State::In(global) } else { State::PRIVATE }
        });
        let root = solver.instance(function, states.collect())?;
        while let Some(instance) = solver.worklist.pop() {
            solver.propagate(instance)?;
        }
        solver.mark_live(root);
    }
    Ok(solver.instances)
}

impl Solver<'_> {
    fn instance(&mut self, function: usize, inputs: Vec<State>) -> Result<usize> {
        let (body, known) = (&self.bodies[function], &mut self.contexts[function]);
        if let Some(&instance) = known.get(&inputs) {
            return Ok(instance);
        }
        if known.len() == MOST_INSTANCES {
            let error = limits::exceeded("is called with more mixes of spaces", MOST_INSTANCES);
            let error = error.with_help("name the spaces of its memrefs");
            return Err(body.function.operation().blame(self.ctx, error));
        }
        let mut states = vec![State::Unreached; body.values.len()];
        body.inputs.iter().flatten().zip(&inputs).for_each(|(&node, &state)| states[node] = state);
        let (instance, callees, callers) = (self.instances.len(), FxHashMap::default(), Vec::new());
        self.instances.push(Instance { function, states, callees, is_live: false, callers });
        known.insert(inputs, instance);
        self.worklist.push(instance);
        Ok(instance)
    }

    fn states(&self, instance: usize, nodes: &Nodes) -> Vec<State> {
        nodes.iter().flatten().map(|&node| self.instances[instance].states[node]).collect()
    }

    /// Joins `new` into a node's state, and tells whether that changed.
    fn join(&mut self, instance: usize, node: Node, new: State) -> bool {
        let state = &mut self.instances[instance].states[node];
        let joined = state.join(new);
        core::mem::replace(state, joined) != joined
    }

    fn propagate(&mut self, instance: usize) -> Result<()> {
        let bodies = self.bodies;
        let body = &bodies[self.instances[instance].function];
        let (results, mut has_changed) = (self.states(instance, &body.results), true);
        while core::mem::take(&mut has_changed) {
            for constraint in &body.constraints {
                has_changed |= match *constraint {
                    Constraint::Seed(node, space) => self.join(instance, node, State::In(space)),
                    Constraint::Flow { from, to, .. } | Constraint::Same(from, to) => {
                        self.join(instance, to, self.instances[instance].states[from])
                    }
                    Constraint::Undefined { .. } => false,
                    Constraint::Call { op, callee, ref operands, ref results } => {
                        self.call(instance, op, callee, [operands, results])?
                    }
                };
            }
        }
        if results != self.states(instance, &body.results) {
            self.worklist.extend(&self.instances[instance].callers);
        }
        Ok(())
    }

    fn call(
        &mut self,
        caller: usize,
        op: Ptr<Operation>,
        function: usize,
        [operands, results]: [&Nodes; 2],
    ) -> Result<bool> {
        let inputs = self.states(caller, operands);
        if inputs.contains(&State::Unreached) {
            return Ok(false);
        }
        let callee = self.instance(function, inputs)?;
        let is_new = self.instances[caller].callees.insert(op, callee) != Some(callee);
        if is_new && self.instances[callee].callers.last() != Some(&caller) {
            self.instances[callee].callers.push(caller);
        }
        let (given, mut has_changed) = (self.states(callee, &self.bodies[function].results), false);
        for (&node, state) in results.iter().flatten().zip(given) {
            has_changed |= self.join(caller, node, state);
        }
        Ok(has_changed)
    }

    fn mark_live(&mut self, root: usize) {
        let mut pending = vec![root];
        while let Some(instance) = pending.pop() {
            let instance = &mut self.instances[instance];
            if !core::mem::replace(&mut instance.is_live, true) {
                pending.extend(instance.callees.values());
            }
        }
    }
}
