//! Context sensitivity: a function is analysed once for each abstract value of its arguments.
//!
//! A [`CallContext`] holds the space and the points-to state of each pointer argument, and an
//! [`Instance`] is the analysis of a function in one context. So `f(shared)` and `f(global)` do not
//! pollute each other. Three limits keep the number of instances finite, and the cost linear:
//! `max-clones`, [`GROWTH`] and [`MAX_DEPTH`]. A call whose new context would pass a limit
//! goes to the function's one context-insensitive instance, in which arguments are joined.

use super::lattice::{Cause, PointsTo, SpaceState, State};
use super::solve::{Queue, Solver, WorkItem};
use crate::function::{ArgFacts, argument_facts};
use crate::infer::body::{NodeId, Origin, flat};
use crate::infer::graph::reachable;
use crate::infer::program::Program;
use crate::infer::types::Space;
use crate::prelude::*;

/// All further instances together may have this many times the ops of the module, plus a little.
const GROWTH: usize = 8;
const SPARE_OPS: usize = 100_000;
/// The limit on context depth. A recursive function that passes on one of its own stack slots would
/// otherwise create instances for ever, since each new instance has a new slot.
const MAX_DEPTH: u32 = 8;

/// The analysis of one function in one context.
pub(super) struct Instance {
    pub(super) function: u32,
    pub(super) first_state: usize,
    pub(super) first_flag: usize,
    /// Whether it stands for external callers, and so keeps the original signature.
    pub(super) is_root: bool,
    /// The instance that each call runs, unless the callee's body is not known.
    pub(super) callees: SmallVec<[Option<u32>; 2]>,
    /// The calls to schedule when a result rises.
    pub(super) callers: Vec<WorkItem>,
    /// One more than the depth of the deepest instance whose slot it is passed.
    depth: u32,
}

type Spaces = SmallVec<[Option<Space>; 2]>;

/// A function, and the space and points-to state of each pointer that it is passed.
#[derive(Clone, PartialEq, Eq, Hash)]
struct CallContext {
    function: u32,
    spaces: Spaces,
    places: SmallVec<[PointsTo; 2]>,
}

pub(super) struct Contexts {
    instances: FxHashMap<CallContext, u32>,
    /// For each function, the combinations of spaces in its contexts.
    combinations: Vec<SmallVec<[Spaces; 1]>>,
    /// For each function that ran out of budget, the one instance that serves all further calls.
    shared: FxHashMap<u32, u32>,
    ops_left: usize,
    max_combinations: usize,
}

impl Contexts {
    pub(super) fn new(program: &Program<'_>, max_combinations: usize) -> Self {
        let size: usize = program.defined().map(|(_, _, body)| body.size).sum();
        Self {
            instances: FxHashMap::default(),
            combinations: vec![SmallVec::new(); program.functions.len()],
            shared: FxHashMap::default(),
            ops_left: GROWTH * size + SPARE_OPS,
            max_combinations,
        }
    }

    fn add(&mut self, key: CallContext, instance: u32) {
        let combinations = &mut self.combinations[key.function as usize];
        if !combinations.contains(&key.spaces) {
            combinations.push(key.spaces.clone());
        }
        self.instances.insert(key, instance);
    }

    /// Takes the cost of one more instance from the budget, if that allows it.
    fn affords(&mut self, key: &CallContext, size: usize) -> bool {
        let combinations = &self.combinations[key.function as usize];
        let cost = if combinations.is_empty() { 0 } else { size };
        let fits = cost <= self.ops_left
            && (combinations.len() < self.max_combinations || combinations.contains(&key.spaces));
        self.ops_left -= if fits { cost } else { 0 };
        fits
    }
}

impl Solver<'_> {
    fn add_instance(&mut self, function: u32, depth: u32, is_root: bool) -> u32 {
        let (body, instance) = (self.program.body(function), self.instances.len() as u32);
        let (first_state, first_flag) = (self.states.len(), self.flags.len());
        self.states.resize(first_state + body.nodes.len(), State::default());
        self.flags.resize(first_flag + body.constraints.len(), 0);
        let (callees, callers) = (SmallVec::from_elem(None, body.calls.len()), Vec::new());
        let new = Instance { function, first_state, first_flag, is_root, callees, callers, depth };
        self.instances.push(new);
        for constraint in 0..body.constraints.len() as u32 {
            self.schedule(WorkItem { instance, constraint });
        }
        instance
    }

    /// Adds a root instance for each function that has external callers, or that none of those reach.
    pub(super) fn add_roots(&mut self) {
        let program = self.program;
        let roots = program.defined().filter(|row| row.1.has_external_callers()).map(|row| row.0);
        let reached = reachable(program.functions.len(), roots, |index| program.callees(index));
        for (position, function, body) in program.defined() {
            if !function.has_external_callers() && reached[position as usize] {
                continue;
            }
            let instance = self.add_instance(position, 0, true);
            self.op = function.op;
            let gets_global = function.is_kernel && program.types.target.host_passes_global;
            let global = self.global().filter(|_| gets_global);
            let mut facts = argument_facts(self.ctx, function.op).into_iter();
            for (at, nodes) in body.parameters.iter().enumerate() {
                let facts = facts.next().unwrap_or_default();
                for node in nodes.clone() {
                    let state = match global {
                        Some(global) => self.kernel_argument(instance, at, &facts, global),
                        None if function.is_kernel => self.unknown(Cause::Parameter(at)),
                        None => {
                            let unknown = self.unknown(Cause::Parameter(at));
                            self.received(position, node, unknown)
                        }
                    };
                    self.join_into(instance, node, state);
                }
            }
            if global.is_none() {
                let nodes = || flat(&body.parameters);
                let (spaces, places) =
                    (nodes().map(|_| None).collect(), nodes().map(|_| PointsTo::Top).collect());
                self.contexts.add(CallContext { function: position, spaces, places }, instance);
            }
        }
    }

    fn kernel_argument(
        &mut self,
        instance: u32,
        position: usize,
        facts: &ArgFacts,
        global: Space,
    ) -> State {
        let from_host = State::new(SpaceState::In(global), PointsTo::Top);
        if !facts.is_by_value() {
            return from_host;
        }
        let all = facts.attributes();
        let ty = all.get_as::<TypeAttr>("llvm.byval").or(all.get_as("llvm.byref"));
        let contents = ty.and_then(|ty| self.program.types.slot(self.ctx, ty.clone().into(), 1));
        let place = self.add_slot(instance, contents, from_host);
        State::new(self.lost(Cause::ByValue(position)), place)
    }

    /// The state of a parameter, given that of its argument.
    fn received(&mut self, function: u32, parameter: NodeId, argument: State) -> State {
        if self.program.body(function).nodes[parameter as usize].origin != Origin::ByValue {
            return argument;
        }
        let call = core::mem::replace(&mut self.op, self.program.function(function).op);
        let stack = self.stack();
        self.op = call;
        // The copy shares the original's slot, which is imprecise but sound.
        State::new(stack, argument.points_to)
    }

    fn instance_for(&mut self, function: u32, arguments: &[State]) -> u32 {
        let body = self.program.body(function);
        let is_copied = |node: NodeId| body.nodes[node as usize].origin == Origin::ByValue;
        let given = || flat(&body.parameters).zip(arguments);
        let spaces: Spaces =
            given().map(|(node, state)| state.space.space().filter(|_| !is_copied(node))).collect();
        // Null fits any space, so it joins callers that agree on the rest.
        let fits = |known: &&Spaces| {
            (0..spaces.len())
                .all(|at| known[at] == spaces[at] || arguments[at].space == SpaceState::Bottom)
        };
        let known = self.contexts.combinations[function as usize].iter().find(fits);
        let spaces = known.unwrap_or(&spaces).clone();
        let places = arguments.iter().map(|state| {
            if state.points_to == PointsTo::Bottom { PointsTo::Top } else { state.points_to }
        });
        let key = CallContext { function, spaces, places: places.collect() };
        if let Some(&instance) = self.contexts.instances.get(&key) {
            return instance;
        }
        let depth = |place: &PointsTo| match *place {
            PointsTo::Slot(slot, _) => {
                self.instances[self.slots[slot as usize].owner as usize].depth + 1
            }
            _ => 0,
        };
        let depth = key.places.iter().map(depth).max().unwrap_or(0);
        if depth <= MAX_DEPTH && self.contexts.affords(&key, body.size) {
            let instance = self.add_instance(function, depth, false);
            self.contexts.add(key, instance);
            return instance;
        }
        if let Some(&shared) = self.contexts.shared.get(&function) {
            return shared;
        }
        let shared = self.add_instance(function, MAX_DEPTH, false);
        self.contexts.shared.insert(function, shared);
        shared
    }

    pub(super) fn call(&mut self, item: WorkItem, position: u32) {
        let (instance, call) = (item.instance, &self.body(item.instance).calls[position as usize]);
        let arguments: SmallVec<[State; 4]> =
            flat(&call.arguments).map(|node| self.state(instance, node)).collect();
        let Some(body) = self.program.function(call.callee).known_body() else {
            arguments.iter().for_each(|argument| self.escape(argument.points_to));
            for node in flat(&call.results) {
                let unknown = self.unknown(Cause::Returned);
                self.join_into(instance, node, unknown);
            }
            return;
        };
        if self.can_defer && arguments.iter().any(|argument| argument.points_to == PointsTo::Bottom)
        {
            return self.enqueue(item, Queue::DeferredCalls);
        }
        let callee = self.instance_for(call.callee, &arguments);
        let before = self.instances[instance as usize].callees[position as usize].replace(callee);
        if before != Some(callee) && flat(&call.results).next().is_some() {
            self.instances[callee as usize].callers.push(item);
        }
        let losses = self.losses.len();
        for (node, argument) in flat(&body.parameters).zip(arguments) {
            let state = self.received(call.callee, node, argument);
            self.join_into(callee, node, state);
        }
        // Two spaces meet in a parameter only where calls had to share an instance.
        for (_, cause) in &mut self.losses[losses..] {
            if let Cause::Merged(a, b) = *cause {
                *cause = Cause::Budget(a, b);
            }
        }
        for (node, returned) in flat(&call.results).zip(flat(&body.results)) {
            self.join_into(instance, node, self.state(callee, returned));
        }
    }
}
