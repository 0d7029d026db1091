//! Applies each function's rules until nothing changes.

use alloc::collections::VecDeque;

use pliron::context::{Context, Ptr};
use pliron::operation::Operation;

use super::calls::{Contexts, Instance};
use super::slots::Slot;
use super::state::{Cause, Known, Loss, Place, State};
use crate::flow::{Promise, is_within};
use crate::infer::body::{Body, NodeId, RuleKind, Seed};
use crate::infer::program::Program;
use crate::infer::stride::Stride;
use crate::infer::types::Space;
use crate::prelude::*;
use crate::space::Portable;

/// One rule of one instance.
#[derive(Clone, Copy, Debug)]
pub(super) struct Task {
    pub(super) instance: u32,
    pub(super) rule: u32,
}

/// When a task runs. A queue is served once those before it are empty, so that a call is not
/// specialised for, nor a pointer given up on with, less than could be known.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Queue {
    Rules,
    Calls,
    /// Calls with an argument of which nothing is known yet.
    WaitingCalls,
    /// Other rules with such an input.
    Waiting,
}

const QUEUES: [Queue; 4] = [Queue::Rules, Queue::Calls, Queue::WaitingCalls, Queue::Waiting];

/// Marks a task that its slot wakes. The lower bits mark the queues that it is in.
const WATCHES: u8 = 1 << QUEUES.len();

/// The rules that read each node, as sorted pairs of node and rule.
struct Readers(Vec<(NodeId, u32)>);

impl Readers {
    fn new(body: &Body) -> Self {
        let inputs = |(at, rule): (u32, &crate::infer::body::Rule)| {
            rule.inputs(body).into_iter().map(move |node| (node, at))
        };
        let mut pairs: Vec<_> = (0..).zip(&body.rules).flat_map(inputs).collect();
        pairs.sort_unstable();
        Self(pairs)
    }

    fn of(&self, node: NodeId) -> core::ops::Range<usize> {
        self.0.partition_point(|pair| pair.0 < node)..self.0.partition_point(|pair| pair.0 <= node)
    }
}

pub(super) struct Solver<'a> {
    pub(super) ctx: &'a Context,
    pub(super) program: &'a Program<'a>,
    pub(super) instances: Vec<Instance>,
    pub(super) contexts: Contexts,
    pub(super) slots: Vec<Slot>,
    /// Slots that went out of sight at these ops, and whose contents are yet to be given up.
    pub(super) escaping: Vec<(u32, Ptr<Operation>)>,
    pub(super) losses: Vec<Loss>,
    pub(super) states: Vec<State>,
    pub(super) marks: Vec<u8>,
    readers: Vec<Readers>,
    queues: [VecDeque<Task>; QUEUES.len()],
}

impl<'a> Solver<'a> {
    pub(super) fn run(ctx: &'a Context, program: &'a Program<'a>) -> Self {
        let readers = program
            .members
            .iter()
            .map(|member| member.body.as_ref().map_or(Readers(Vec::new()), Readers::new));
        let (instances, slots, escaping, losses, states, marks, queues) = Default::default();
        let (contexts, readers) = (Contexts::new(program), readers.collect());
        let mut solver = Self {
            ctx,
            program,
            instances,
            contexts,
            slots,
            escaping,
            losses,
            states,
            marks,
            readers,
            queues,
        };
        solver.add_roots();
        loop {
            while let Some((slot, op)) = solver.escaping.pop() {
                solver.give_up_slot(slot, op);
            }
            let next = QUEUES
                .into_iter()
                .find_map(|queue| Some((queue, solver.queues[queue as usize].pop_front()?)));
            let Some((queue, task)) = next else { return solver };
            *solver.mark(task) &= !(1 << queue as u8);
            solver.apply(task, matches!(queue, Queue::Rules | Queue::Calls));
        }
    }

    pub(super) fn body(&self, instance: u32) -> &'a Body {
        self.program.body(self.instances[instance as usize].member)
    }

    fn mark(&mut self, task: Task) -> &mut u8 {
        &mut self.marks[self.instances[task.instance as usize].first_mark + task.rule as usize]
    }

    /// Whether this is the first time that `task` asks to be woken by a slot. It never has two.
    pub(super) fn starts_watching(&mut self, task: Task) -> bool {
        let mark = self.mark(task);
        core::mem::replace(mark, *mark | WATCHES) & WATCHES == 0
    }

    pub(super) fn enqueue(&mut self, task: Task, queue: Queue) {
        let (mark, bit) = (self.mark(task), 1 << queue as u8);
        if core::mem::replace(mark, *mark | bit) & bit == 0 {
            self.queues[queue as usize].push_back(task);
        }
    }

    pub(super) fn wake(&mut self, task: Task) {
        let is_call =
            matches!(self.body(task.instance).rules[task.rule as usize].kind, RuleKind::Call(_));
        self.enqueue(task, if is_call { Queue::Calls } else { Queue::Rules });
    }

    pub(super) fn state(&self, instance: u32, node: NodeId) -> State {
        self.states[self.instances[instance as usize].first_state + node as usize]
    }

    /// The space of a node, be that in its type or known.
    pub(super) fn space(&self, instance: u32, node: NodeId) -> Option<Space> {
        let own = &self.body(instance).nodes[node as usize];
        if own.is_generic { self.state(instance, node).space.space() } else { Some(own.space) }
    }

    pub(super) fn lost(&mut self, op: Ptr<Operation>, cause: Cause) -> Known {
        self.losses.push(Loss { op, cause });
        Known::Lost(self.losses.len() as u32 - 1)
    }

    pub(super) fn unknown(&mut self, op: Ptr<Operation>, cause: Cause) -> State {
        State::new(self.lost(op, cause), Place::Elsewhere)
    }

    /// What is known of a generic pointer into `space`, which `op` made.
    pub(super) fn known(&mut self, op: Ptr<Operation>, space: Space) -> Known {
        let target = self.program.types.target;
        match target.generic {
            Some(generic) if generic == space.number => self.lost(op, Cause::Produced),
            Some(generic) if is_within(target, space.number, generic) => Known::In(space),
            _ => self.lost(op, Cause::Outside(space)),
        }
    }

    pub(super) fn portable(&self, wanted: Portable) -> Option<Space> {
        let types = &self.program.types;
        let number = crate::space::MemorySpace::resolve(&wanted, types.target).ok()?;
        Some(types.numbered(number))
    }

    /// What is known of a generic pointer to the stack.
    pub(super) fn stack(&mut self, op: Ptr<Operation>) -> Known {
        let types = &self.program.types;
        let space = types.target.physical_stack.unwrap_or(types.target.layout().alloca_space());
        self.known(op, types.numbered(space))
    }

    pub(super) fn escape(&mut self, place: Place, op: Ptr<Operation>) {
        if let Place::Slot(slot, _) = place {
            self.escaping.push((slot, op));
        }
    }

    /// What is known of a pointer that `op` may make either `old` or `new`.
    pub(super) fn join(&mut self, old: State, new: State, op: Ptr<Operation>) -> State {
        let space = match (old.space, new.space) {
            (lost @ Known::Lost(_), _) | (_, lost @ Known::Lost(_)) => lost,
            (Known::Nothing, space) | (space, Known::Nothing) => space,
            (Known::In(a), Known::In(b)) if a == b => old.space,
            (Known::In(a), Known::In(b)) if a.number == b.number => {
                Known::In(self.program.types.numbered(a.number))
            }
            (Known::In(a), Known::In(b)) => self.lost(op, Cause::Merged(a, b)),
        };
        let place = match (old.place, new.place) {
            (Place::Nowhere, place) | (place, Place::Nowhere) => place,
            (Place::Slot(a, here), Place::Slot(b, there)) if a == b => {
                Place::Slot(a, here.or(there))
            }
            (a, b) => {
                [a, b].into_iter().for_each(|place| self.escape(place, op));
                Place::Elsewhere
            }
        };
        State {
            space,
            place,
            may_be_null: old.may_be_null || new.may_be_null,
            may_stray: old.may_stray || new.may_stray,
        }
    }

    /// Takes in that a node may also be `new`, and wakes what depends on it.
    pub(super) fn raise(&mut self, instance: u32, node: NodeId, new: State, op: Ptr<Operation>) {
        let (body, old) = (self.body(instance), self.state(instance, node));
        let own = &body.nodes[node as usize];
        let mut new = self.join(
            old,
            if own.is_generic { new } else { State::new(Known::Nothing, new.place) },
            op,
        );
        if new == old {
            return;
        }
        if let Some((space, ty)) = new.space.space().zip(own.ty)
            && self.program.types.in_space(self.ctx, ty, space).is_none()
        {
            new.space = self.lost(op, Cause::Type(space));
        }
        let Instance { member, first_state, .. } = self.instances[instance as usize];
        self.states[first_state + node as usize] = new;
        for at in self.readers[member as usize].of(node) {
            self.wake(Task { instance, rule: self.readers[member as usize].0[at].1 });
        }
        if body.results.last().is_some_and(|last| (body.results[0].start..last.end).contains(&node))
        {
            for at in 0..self.instances[instance as usize].callers.len() {
                self.wake(self.instances[instance as usize].callers[at]);
            }
        }
    }

    /// Applies a rule. If it `can_wait`, it may put off what an input that is still empty implies.
    fn apply(&mut self, task: Task, can_wait: bool) {
        let (instance, body) = (task.instance, self.body(task.instance));
        let rule = &body.rules[task.rule as usize];
        let op = rule.op;
        let (to, new) = match rule.kind {
            RuleKind::Seed { to, ref seed } => (to, self.seed(instance, seed, op)),
            RuleKind::Copy { from, to } => (to, self.state(instance, from)),
            RuleKind::Cast { from, to } => {
                let (source, state) = (&body.nodes[from as usize], self.state(instance, from));
                (
                    to,
                    if source.is_generic {
                        state
                    } else {
                        State::new(self.known(op, source.space), state.place)
                    },
                )
            }
            RuleKind::SameAddress { from, to } => (to, self.same_address(instance, from, op)),
            RuleKind::Offset { from, to, by, promise, .. } => {
                let mut state = self.state(instance, from);
                state.may_stray |= promise != Promise::InBounds && by != Stride::ZERO;
                match state.place {
                    Place::Slot(slot, at) => state.place = Place::Slot(slot, at.plus(by)),
                    // Some front ends make a pointer by adding an address to null.
                    Place::Nowhere
                        if promise != Promise::InBounds && state.space == Known::Nothing =>
                    {
                        match can_wait {
                            true => self.enqueue(task, Queue::Waiting),
                            false => state = self.unknown(op, Cause::Produced),
                        }
                    }
                    _ => {}
                }
                (to, state)
            }
            RuleKind::Load(ref touch) => return self.load_value(task, touch, op, can_wait),
            RuleKind::Store(ref touch) => return self.store_value(task, touch, op, can_wait),
            RuleKind::Transfer { .. } => return self.transfer(task, rule, can_wait),
            RuleKind::Reach { address: node, .. } | RuleKind::Escape(node) => {
                return self.escape(self.state(instance, node).place, op);
            }
            RuleKind::Observe(_) => return,
            RuleKind::Call(call) => return self.call(task, call, can_wait),
        };
        self.raise(instance, to, new, op);
    }

    /// A pointer with the bits of `from`. It may reach any allocation that has this address, so it
    /// is in the same space only if no offset can have taken `from` out of that.
    fn same_address(&mut self, instance: u32, from: NodeId, op: Ptr<Operation>) -> State {
        let (source, state) =
            (&self.body(instance).nodes[from as usize], self.state(instance, from));
        match state.place {
            _ if !source.is_generic => State::new(self.known(op, source.space), Place::Elsewhere),
            _ if state.may_stray => self.unknown(op, Cause::Produced),
            Place::Slot(..) => State { place: Place::Elsewhere, ..state },
            _ => state,
        }
    }

    fn seed(&mut self, instance: u32, seed: &Seed, op: Ptr<Operation>) -> State {
        match seed {
            Seed::Unknown => self.unknown(op, Cause::Produced),
            Seed::Global(_) => match self.portable(Portable::Global) {
                Some(global) if self.program.types.target.moves_generic_globals => {
                    State::new(Known::In(global), Place::Elsewhere)
                }
                _ => self.unknown(op, Cause::Produced),
            },
            Seed::Null => State::null(),
            Seed::Undefined => State::default(),
            Seed::Stack { contents, .. } => {
                let slot = contents
                    .clone()
                    .map(|contents| self.add_slot(instance, contents, State::default()));
                State::new(self.stack(op), slot.unwrap_or(Place::Elsewhere))
            }
        }
    }
}
