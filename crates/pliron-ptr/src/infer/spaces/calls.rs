//! Gives a function an instance for each way in which it is called, within a budget.

use alloc::rc::Rc;

use pliron::builtin::attributes::TypeAttr;
use pliron::context::Ptr;
use pliron::operation::Operation;
use smallvec::SmallVec;

use super::solve::{Queue, Solver, Task};
use super::state::{Cause, Known, Place, State};
use crate::function::{ArgFacts, argument_facts};
use crate::infer::body::{NodeId, Origin, flat};
use crate::infer::program::Program;
use crate::infer::types::Space;
use crate::prelude::*;
use crate::space::Portable;

/// The most combinations of argument spaces that one function is specialised for.
const MOST_COMBINATIONS: usize = 32;
/// All further instances together may have this many times the ops of the module, plus a little.
const GROWTH: usize = 8;
const SPARE_OPS: usize = 100_000;
/// How long a chain of instances may get that each exist for a slot of the one before.
const MOST_NESTING: u32 = 8;

/// One analysis of a function's body.
pub(super) struct Instance {
    pub(super) member: u32,
    pub(super) first_state: usize,
    pub(super) first_mark: usize,
    /// Whether it stands for the callers that are not in sight, and so has the first signature.
    pub(super) is_root: bool,
    /// The instance that each call runs, unless the callee's body is not known.
    pub(super) callees: SmallVec<[Option<u32>; 2]>,
    pub(super) callers: Vec<Task>,
    nesting: u32,
}

type Spaces = SmallVec<[Option<Space>; 2]>;

/// What tells a function's instances apart: the space and place of each pointer that it is given.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    member: u32,
    spaces: Spaces,
    places: SmallVec<[Place; 2]>,
}

pub(super) struct Contexts {
    instances: FxHashMap<Key, u32>,
    /// For each member, the spaces in its keys.
    combinations: Vec<SmallVec<[Spaces; 1]>>,
    /// For each member that ran out of budget, the one instance that serves all further calls.
    shared: FxHashMap<u32, u32>,
    ops_left: usize,
}

impl Contexts {
    pub(super) fn new(program: &Program<'_>) -> Self {
        let size: usize = program.defined().map(|(_, _, body)| body.size).sum();
        Self {
            instances: FxHashMap::default(),
            combinations: vec![SmallVec::new(); program.members.len()],
            shared: FxHashMap::default(),
            ops_left: GROWTH * size + SPARE_OPS,
        }
    }

    fn add(&mut self, key: Key, instance: u32) {
        let combinations = &mut self.combinations[key.member as usize];
        if !combinations.contains(&key.spaces) {
            combinations.push(key.spaces.clone());
        }
        self.instances.insert(key, instance);
    }

    /// Takes the cost of one more instance from the budget, if that allows it.
    fn affords(&mut self, key: &Key, size: usize) -> bool {
        let combinations = &self.combinations[key.member as usize];
        let cost = if combinations.is_empty() { 0 } else { size };
        let fits = cost <= self.ops_left
            && (combinations.len() < MOST_COMBINATIONS || combinations.contains(&key.spaces));
        self.ops_left -= if fits { cost } else { 0 };
        fits
    }
}

impl Solver<'_> {
    fn add_instance(&mut self, member: u32, nesting: u32, is_root: bool) -> u32 {
        let (body, instance) = (self.program.body(member), self.instances.len() as u32);
        let (first_state, first_mark) = (self.states.len(), self.marks.len());
        self.states.resize(first_state + body.nodes.len(), State::default());
        self.marks.resize(first_mark + body.rules.len(), 0);
        let (callees, callers) = (SmallVec::from_elem(None, body.calls.len()), Vec::new());
        self.instances.push(Instance {
            member,
            first_state,
            first_mark,
            is_root,
            callees,
            callers,
            nesting,
        });
        (0..body.rules.len() as u32).for_each(|rule| self.wake(Task { instance, rule }));
        instance
    }

    /// Starts from each function that something out of sight may call, or that nothing calls.
    pub(super) fn add_roots(&mut self) {
        let program = self.program;
        let reached = program.reached_from(
            program.defined().filter(|(_, member, _)| member.is_open()).map(|row| row.0),
        );
        for (position, member, body) in program.defined() {
            if !member.is_open() && reached[position as usize] {
                continue;
            }
            let (instance, op) =
                (self.add_instance(position, 0, true), member.function.operation());
            let global = self
                .portable(Portable::Global)
                .filter(|_| member.is_kernel && self.program.types.target.host_passes_global);
            let mut facts = argument_facts(self.ctx, op).into_iter();
            for (at, nodes) in body.parameters.iter().enumerate() {
                let facts = facts.next().unwrap_or_default();
                for node in nodes.clone() {
                    let state = match global {
                        Some(global) => self.kernel_argument(instance, at, &facts, global),
                        None if member.is_kernel => self.unknown(op, Cause::Parameter(at)),
                        None => {
                            let unknown = self.unknown(op, Cause::Parameter(at));
                            self.received(position, node, unknown)
                        }
                    };
                    self.raise(instance, node, state, op);
                }
            }
            if global.is_none() {
                let nodes = || flat(&body.parameters);
                let (spaces, places) =
                    (nodes().map(|_| None).collect(), nodes().map(|_| Place::Elsewhere).collect());
                self.contexts.add(Key { member: position, spaces, places }, instance);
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
        let from_host = State::new(Known::In(global), Place::Elsewhere);
        if !facts.is_by_value() {
            return from_host;
        }
        let member = &self.program.members[self.instances[instance as usize].member as usize];
        let ty = ["llvm.byval", "llvm.byref"]
            .iter()
            .find_map(|name| facts.attributes().get_as::<TypeAttr>(name));
        let contents = ty.and_then(|ty| self.program.types.slot(self.ctx, ty.clone().into(), 1));
        let place = contents.map_or(Place::Elsewhere, |contents| {
            self.add_slot(instance, Rc::new(contents), from_host)
        });
        State::new(self.lost(member.function.operation(), Cause::ByValue(position)), place)
    }

    /// What a parameter is, given its argument.
    fn received(&mut self, member: u32, parameter: NodeId, argument: State) -> State {
        if self.program.body(member).nodes[parameter as usize].origin != Origin::ByValue {
            return argument;
        }
        // The copy shares the original's slot, which is vaguer than need be but never wrong.
        State::new(
            self.stack(self.program.members[member as usize].function.operation()),
            argument.place,
        )
    }

    fn instance_for(&mut self, member: u32, arguments: &[State]) -> u32 {
        let body = self.program.body(member);
        let is_copied = |node: NodeId| body.nodes[node as usize].origin == Origin::ByValue;
        let given = || flat(&body.parameters).zip(arguments);
        let spaces: Spaces =
            given().map(|(node, state)| state.space.space().filter(|_| !is_copied(node))).collect();
        // Null fits any space, so it joins callers that agree on the rest.
        let fits = |known: &&Spaces| {
            (0..spaces.len())
                .all(|at| known[at] == spaces[at] || arguments[at].space == Known::Nothing)
        };
        let spaces = self.contexts.combinations[member as usize]
            .iter()
            .find(fits)
            .unwrap_or(&spaces)
            .clone();
        let places = arguments.iter().map(|state| {
            if state.place == Place::Nowhere { Place::Elsewhere } else { state.place }
        });
        let key = Key { member, spaces, places: places.collect() };
        if let Some(&instance) = self.contexts.instances.get(&key) {
            return instance;
        }
        let nesting = |place: &Place| match *place {
            Place::Slot(slot, _) => {
                self.instances[self.slots[slot as usize].owner as usize].nesting + 1
            }
            _ => 0,
        };
        let nesting = key.places.iter().map(nesting).max().unwrap_or(0);
        if nesting <= MOST_NESTING && self.contexts.affords(&key, body.size) {
            let instance = self.add_instance(member, nesting, false);
            self.contexts.add(key, instance);
            return instance;
        }
        if let Some(&shared) = self.contexts.shared.get(&member) {
            return shared;
        }
        let shared = self.add_instance(member, MOST_NESTING, false);
        self.contexts.shared.insert(member, shared);
        shared
    }

    pub(super) fn call(&mut self, task: Task, position: u32, can_wait: bool) {
        let (instance, call) = (task.instance, &self.body(task.instance).calls[position as usize]);
        let arguments: SmallVec<[State; 4]> =
            flat(&call.arguments).map(|node| self.state(instance, node)).collect();
        let Some(body) = self.program.members[call.callee as usize].trusted_body() else {
            arguments.iter().for_each(|argument| self.escape(argument.place, call.op));
            for node in flat(&call.results) {
                let unknown = self.unknown(call.op, Cause::Returned);
                self.raise(instance, node, unknown, call.op);
            }
            return;
        };
        if can_wait && arguments.iter().any(|argument| argument.place == Place::Nowhere) {
            return self.enqueue(task, Queue::WaitingCalls);
        }
        let callee = self.instance_for(call.callee, &arguments);
        let before = self.instances[instance as usize].callees[position as usize].replace(callee);
        if before != Some(callee) && flat(&call.results).next().is_some() {
            self.instances[callee as usize].callers.push(task);
        }
        let losses = self.losses.len();
        for (node, argument) in flat(&body.parameters).zip(arguments) {
            let state = self.received(call.callee, node, argument);
            self.raise(callee, node, state, call.op);
        }
        self.blame_budget(losses, call.op);
        for (node, returned) in flat(&call.results).zip(flat(&body.results)) {
            self.raise(instance, node, self.state(callee, returned), call.op);
        }
    }

    /// Two spaces meet in a parameter only where calls had to share an instance.
    fn blame_budget(&mut self, first: usize, call: Ptr<Operation>) {
        for loss in self.losses[first..].iter_mut().filter(|loss| loss.op == call) {
            if let Cause::Merged(a, b) = loss.cause {
                loss.cause = Cause::Budget(a, b);
            }
        }
    }
}
