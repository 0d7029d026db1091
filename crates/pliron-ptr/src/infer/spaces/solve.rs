//! The worklist solver, and the transfer functions of the ops that touch no memory.
//!
//! A [`WorkItem`] is one constraint in one [`Instance`] of a function. Applying it computes a state
//! from its inputs and joins that into its output. If the output rises, its users are scheduled.
//!
//! # Termination
//!
//! States only rise in a [lattice](super::lattice) of finite height, and there are finitely many,
//! since the number of [instances](super::contexts) is bounded and each has a fixed number of nodes
//! and slots. An item is scheduled when its instance is created or when an input rises, and each
//! such run defers itself at most once. So the worklist empties, at a fixed point.
//!
//! A seed has no inputs, so it runs once and makes at most one slot. An input that is still at the
//! bottom after deferral is treated as unknown, so the fixed point is sound but not always the least.

use alloc::collections::VecDeque;

use super::contexts::{Contexts, Instance};
use super::lattice::{Cause, Loss, PointsTo, SpaceState, State};
use super::slots::Slot;
use crate::flow::{Promise, is_within};
use crate::infer::body::{Body, Constraint, Kind, NodeId, Seed};
use crate::infer::congruence::Congruence;
use crate::infer::program::Program;
use crate::infer::types::Space;
use crate::prelude::*;
use crate::space::{MemorySpace, Portable};

/// One constraint of one instance.
#[derive(Clone, Copy, Debug)]
pub(super) struct WorkItem {
    pub(super) instance: u32,
    pub(super) constraint: u32,
}

/// The priority of an item. A queue is served once those before it are empty, so that no context
/// is created, and no state raised to the top, on inputs that are about to rise anyway.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Queue {
    Constraints,
    Calls,
    /// Calls with an argument that is still at the bottom.
    DeferredCalls,
    /// Other constraints with an input that is still at the bottom.
    Deferred,
}

const QUEUES: [Queue; 4] =
    [Queue::Constraints, Queue::Calls, Queue::DeferredCalls, Queue::Deferred];

/// The flag of an item that is a reader of a slot. The lower bits say which queues it is in.
const SUBSCRIBED: u8 = 1 << QUEUES.len();

pub(super) struct Solver<'a> {
    pub(super) ctx: &'a Context,
    /// The op whose transfer function is being applied, which is blamed for what it loses.
    pub(super) op: Ptr<Operation>,
    /// Whether that transfer function may wait for an input to leave the bottom.
    pub(super) can_defer: bool,
    pub(super) program: &'a Program<'a>,
    pub(super) instances: Vec<Instance>,
    pub(super) contexts: Contexts,
    pub(super) slots: Vec<Slot>,
    /// The slots that escaped at these ops, and whose contents have yet to rise to the top.
    pub(super) escaping: Vec<(u32, Ptr<Operation>)>,
    pub(super) losses: Vec<Loss>,
    /// The states of the nodes of all instances.
    pub(super) states: Vec<State>,
    /// The flags of the items of all instances.
    pub(super) flags: Vec<u8>,
    queues: [VecDeque<WorkItem>; QUEUES.len()],
}

impl<'a> Solver<'a> {
    pub(super) fn run(ctx: &'a Context, program: &'a Program<'a>, max_clones: usize) -> Self {
        let mut solver = Self {
            ctx,
            op: program.module,
            can_defer: false,
            program,
            instances: Vec::new(),
            contexts: Contexts::new(program, max_clones),
            slots: Vec::new(),
            escaping: Vec::new(),
            losses: Vec::new(),
            states: Vec::new(),
            flags: Vec::new(),
            queues: Default::default(),
        };
        solver.add_roots();
        loop {
            while let Some((slot, op)) = solver.escaping.pop() {
                solver.op = op;
                solver.mark_escaped(slot);
            }
            let next = QUEUES
                .into_iter()
                .find_map(|queue| Some((queue, solver.queues[queue as usize].pop_front()?)));
            let Some((queue, item)) = next else { return solver };
            *solver.flag(item) &= !(1 << queue as u8);
            solver.can_defer = matches!(queue, Queue::Constraints | Queue::Calls);
            solver.apply(item);
        }
    }

    pub(super) fn body(&self, instance: u32) -> &'a Body {
        self.program.body(self.instances[instance as usize].function)
    }

    fn constraint(&self, item: WorkItem) -> &'a Constraint {
        &self.body(item.instance).constraints[item.constraint as usize]
    }

    fn flag(&mut self, item: WorkItem) -> &mut u8 {
        &mut self.flags
            [self.instances[item.instance as usize].first_flag + item.constraint as usize]
    }

    /// Whether `item` was not yet a reader of a slot. It never reads two: they would join to the top.
    pub(super) fn subscribe(&mut self, item: WorkItem) -> bool {
        let flag = self.flag(item);
        core::mem::replace(flag, *flag | SUBSCRIBED) & SUBSCRIBED == 0
    }

    pub(super) fn enqueue(&mut self, item: WorkItem, queue: Queue) {
        let (flag, bit) = (self.flag(item), 1 << queue as u8);
        if core::mem::replace(flag, *flag | bit) & bit == 0 {
            self.queues[queue as usize].push_back(item);
        }
    }

    pub(super) fn schedule(&mut self, item: WorkItem) {
        let is_call = matches!(self.constraint(item).kind, Kind::Call(_));
        self.enqueue(item, if is_call { Queue::Calls } else { Queue::Constraints });
    }

    pub(super) fn state(&self, instance: u32, node: NodeId) -> State {
        self.states[self.instances[instance as usize].first_state + node as usize]
    }

    /// The space of a node, as its type states it or as inferred.
    pub(super) fn space(&self, instance: u32, node: NodeId) -> Option<Space> {
        let own = &self.body(instance).nodes[node as usize];
        if own.is_generic { self.state(instance, node).space.space() } else { Some(own.space) }
    }

    /// The top of the space lattice, with its cause recorded.
    pub(super) fn lost(&mut self, cause: Cause) -> SpaceState {
        self.losses.push((self.op, cause));
        SpaceState::Top(self.losses.len() as u32 - 1)
    }

    pub(super) fn unknown(&mut self, cause: Cause) -> State {
        State::new(self.lost(cause), PointsTo::Top)
    }

    /// The state of a generic pointer that is cast from `space`.
    pub(super) fn cast_from(&mut self, space: Space) -> SpaceState {
        let target = self.program.types.target;
        match target.generic {
            Some(generic) if generic == space.number => self.lost(Cause::Produced),
            Some(generic) if is_within(target, space.number, generic) => SpaceState::In(space),
            _ => self.lost(Cause::Outside(space)),
        }
    }

    /// The target's global space.
    pub(super) fn global(&self) -> Option<Space> {
        let types = &self.program.types;
        Some(types.numbered(Portable::Global.resolve(types.target).ok()?))
    }

    /// The state of a generic pointer to the stack.
    pub(super) fn stack(&mut self) -> SpaceState {
        let types = &self.program.types;
        let space = types.target.physical_stack.unwrap_or(types.target.layout().alloca_space());
        self.cast_from(types.numbered(space))
    }

    pub(super) fn escape(&mut self, place: PointsTo) {
        if let PointsTo::Slot(slot, _) = place {
            self.escaping.push((slot, self.op));
        }
    }

    /// Joins `new` into the node's state, and puts its users on the worklist if that rose.
    pub(super) fn join_into(&mut self, instance: u32, node: NodeId, new: State) {
        let (body, old) = (self.body(instance), self.state(instance, node));
        let own = &body.nodes[node as usize];
        let new = if own.is_generic { new } else { State::new(SpaceState::Bottom, new.points_to) };
        let mut new = self.join(old, new);
        if new == old {
            return;
        }
        if let Some((space, ty)) = new.space.space().zip(own.ty)
            && self.program.types.in_space(self.ctx, ty, space).is_none()
        {
            new.space = self.lost(Cause::Type(space));
        }
        self.states[self.instances[instance as usize].first_state + node as usize] = new;
        for &constraint in body.users.of(node) {
            self.schedule(WorkItem { instance, constraint });
        }
        if body.results.last().is_some_and(|last| (body.results[0].start..last.end).contains(&node))
        {
            for at in 0..self.instances[instance as usize].callers.len() {
                self.schedule(self.instances[instance as usize].callers[at]);
            }
        }
    }

    /// Applies a transfer function.
    fn apply(&mut self, item: WorkItem) {
        let (instance, body, constraint) =
            (item.instance, self.body(item.instance), self.constraint(item));
        self.op = constraint.op;
        let (to, new) = match constraint.kind {
            Kind::Seed { to, ref seed } => (to, self.seed(instance, seed)),
            Kind::Copy { from, to } => (to, self.state(instance, from)),
            Kind::Cast { from, to } => {
                let (source, mut state) = (&body.nodes[from as usize], self.state(instance, from));
                if !source.is_generic {
                    state = State::new(self.cast_from(source.space), state.points_to);
                }
                (to, state)
            }
            Kind::SameAddress { from, to } => (to, self.same_address(instance, from)),
            Kind::Offset { from, to, by, promise, .. } => {
                let mut state = self.state(instance, from);
                let is_unchecked = promise != Promise::InBounds;
                state.may_be_out_of_bounds |= is_unchecked && by != Congruence::ZERO;
                // Some front ends make a pointer by adding an address to null.
                let is_from_null = is_unchecked && state.space == SpaceState::Bottom;
                match state.points_to {
                    PointsTo::Slot(slot, at) => state.points_to = PointsTo::Slot(slot, at.plus(by)),
                    PointsTo::Bottom if is_from_null && self.can_defer => {
                        self.enqueue(item, Queue::Deferred)
                    }
                    PointsTo::Bottom if is_from_null => state = self.unknown(Cause::Produced),
                    _ => {}
                }
                (to, state)
            }
            Kind::Load(ref access) => return self.load_value(item, access),
            Kind::Store(ref access) => return self.store_value(item, access),
            Kind::Transfer(ref transfer) => return self.transfer(item, transfer),
            Kind::Reach { address: node, .. } | Kind::Escape(node) => {
                return self.escape(self.state(instance, node).points_to);
            }
            Kind::Observe(_) => return,
            Kind::Call(call) => return self.call(item, call),
        };
        self.join_into(instance, to, new);
    }

    /// A pointer with the bits of `from`. It may reach any allocation that has this address, so it
    /// is in the same space only if no offset can have taken `from` out of that.
    fn same_address(&mut self, instance: u32, from: NodeId) -> State {
        let source = &self.body(instance).nodes[from as usize];
        let state = self.state(instance, from);
        match state.points_to {
            _ if !source.is_generic => State::new(self.cast_from(source.space), PointsTo::Top),
            _ if state.may_be_out_of_bounds => self.unknown(Cause::Produced),
            PointsTo::Slot(..) => State { points_to: PointsTo::Top, ..state },
            _ => state,
        }
    }

    fn seed(&mut self, instance: u32, seed: &Seed) -> State {
        match seed {
            Seed::Unknown => self.unknown(Cause::Produced),
            Seed::Global(_) => match self.global() {
                Some(global) if self.program.types.target.moves_generic_globals => {
                    State::new(SpaceState::In(global), PointsTo::Top)
                }
                _ => self.unknown(Cause::Produced),
            },
            Seed::Null => State::null(),
            Seed::Undefined => State::default(),
            Seed::Stack { contents, .. } => {
                let slot = self.add_slot(instance, contents.clone(), State::default());
                State::new(self.stack(), slot)
            }
        }
    }
}
