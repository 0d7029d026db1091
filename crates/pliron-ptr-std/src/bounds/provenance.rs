//! Where each pointer comes from: a sparse forward dataflow analysis over the call graph.
//!
//! Only the values that an access depends on get a node. A node's state is two bits that only ever
//! get set, so the worklist reaches a fixed point in linear time: whether some path to it has a
//! window, and whether some path has none. With both, as in `select(c, global, argument)`, the
//! window says at run time whether it is known.
//!
//! A fat value that inherits no window is trusted: its own extent is its object. One that does is a
//! view, and an access through it must lie in both.

use pliron_ptr::flow::Tie;

use super::Failure;
use super::access::Accesses;
use super::calls::CallGraph;
use super::extent::Stated;
use super::number::Int;
use super::source::Reader;
use crate::prelude::*;

/// Why a value inherits no window.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cause {
    /// It is the argument at this position of the function at this position.
    Argument(usize, usize),
    Memory,
    Integer,
    Call,
    /// It is the address of a symbol of unknown size.
    Symbol,
    /// A type on the way has no size yet.
    Layout,
    Op,
}

#[derive(Clone)]
pub(super) enum Source {
    /// The start of an object of so many elements, of so many bytes each.
    Object(Int, u64),
    /// So many bytes from the heap, or null. A size that overflowed is less than its memref states.
    Heap(Int),
    /// A fat value that a skipped load may have made of zeros.
    Loaded,
    Lost(Cause),
    /// This value's data pointer, plus so many elements of so many bytes for each step.
    Offset(Value, Vec<(Int, u64)>),
    /// Somewhere in the object of this value.
    Derived(Value),
    /// This value, in another type.
    Same(Value),
    /// Operand 1 or 2.
    Select([Value; 2]),
    /// The [`Merge`] at this position.
    Merge(usize),
}

/// Where the values of a [`Merge`] meet.
#[derive(Clone)]
pub(super) enum Joint {
    Tie(Tie),
    /// A block, by each terminator and successor that leads to it.
    Block(Vec<(Ptr<Operation>, usize)>),
    /// A function's position, and its parameter's.
    Parameter(usize, usize),
    /// A function's position, and its result's.
    Result(usize, usize),
}

/// Values that are each any one of some others.
pub(super) struct Merge {
    pub(super) joint: Joint,
    /// Each with the op that passes it.
    pub(super) incoming: Vec<(Ptr<Operation>, Value)>,
    pub(super) values: Vec<Value>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct State {
    pub(super) has_window: bool,
    /// The first value without a window that it may come from.
    pub(super) loss: Option<(Value, Cause)>,
}

/// What a value says of its own extent.
#[derive(Clone)]
pub(super) enum Own {
    Nothing,
    Type(Stated),
    /// So many bytes, by an attribute.
    Promised(u64),
}

pub(super) struct Node {
    pub(super) source: Source,
    pub(super) own: Own,
    /// What it has from its source.
    pub(super) inherited: State,
}

#[derive(Default)]
pub(super) struct Provenance {
    pub(super) nodes: FxHashMap<Value, Node>,
    /// The nodes in the order in which they were found.
    pub(super) order: Vec<Value>,
    pub(super) merges: Vec<Merge>,
}

impl Provenance {
    pub(super) fn solve(
        ctx: &Context,
        target: &Target,
        graph: &CallGraph,
        accesses: &[Accesses],
        failure: Failure,
    ) -> Self {
        let (merged, merges) = Default::default();
        let mut reader = Reader { ctx, target, graph, failure, merged, merges };
        let (mut all, mut users) = (Self::default(), FxHashMap::<_, Vec<_>>::default());
        let mut pending: Vec<_> = accesses.iter().flat_map(Accesses::pointers).collect();
        pending.reverse();
        while let Some(value) = pending.pop() {
            if all.nodes.contains_key(&value) {
                continue;
            }
            let (own, merges) = (reader.own(value), reader.merges.len());
            let source = reader.source(value, &own);
            // The first value of a merge stands for it, so that its edges are read once.
            let inputs = match source {
                Source::Merge(at) if at == merges => {
                    let merge = &reader.merges[at];
                    pending.extend(&merge.values);
                    merge.incoming.iter().map(|edge| edge.1).collect()
                }
                _ => source.operands(),
            };
            for input in inputs {
                users.entry(input).or_default().push(value);
                pending.push(input);
            }
            let inherited = match source {
                Source::Object(..) | Source::Heap(_) | Source::Loaded => {
                    State { has_window: true, loss: None }
                }
                Source::Lost(cause) => State { has_window: false, loss: Some((value, cause)) },
                _ => State::default(),
            };
            all.nodes.insert(value, Node { source, own, inherited });
            all.order.push(value);
        }
        all.merges = reader.merges;
        all.propagate(&users);
        all
    }

    fn propagate(&mut self, users: &FxHashMap<Value, Vec<Value>>) {
        let mut worklist = self.order.clone();
        while let Some(value) = worklist.pop() {
            for &user in users.get(&value).into_iter().flatten() {
                let (node, mut new) = (&self.nodes[&user], self.state(value));
                // Between two values that each state an extent, only what a view inherits is passed on.
                if matches!((&node.own, &self.nodes[&value].own), (Own::Type(_), Own::Type(_))) {
                    new.has_window = self.nodes[&value].inherited.has_window;
                }
                let old = node.inherited;
                let joined = State {
                    has_window: old.has_window || new.has_window,
                    loss: old.loss.or(new.loss),
                };
                let all = match node.source {
                    _ if joined == old => continue,
                    Source::Merge(at) => self.merges[at].values.clone(),
                    _ => vec![user],
                };
                for one in all {
                    self.nodes.entry(one).and_modify(|node| node.inherited = joined);
                    worklist.push(one);
                }
            }
        }
    }

    /// The state of a value's window, with what it states itself.
    pub(super) fn state(&self, value: Value) -> State {
        match &self.nodes[&value] {
            Node { own: Own::Nothing, inherited, .. } => *inherited,
            _ => State { has_window: true, loss: None },
        }
    }

    /// The merges that need values for a window.
    pub(super) fn merges_with_windows(&self) -> impl Iterator<Item = &Merge> {
        self.merges.iter().filter(|merge| self.nodes[&merge.values[0]].inherited.has_window)
    }

    /// The positions of the functions that take or give a window.
    pub(super) fn functions_with_windows(&self) -> Vec<usize> {
        let function = |merge: &Merge| match merge.joint {
            Joint::Parameter(function, _) | Joint::Result(function, _) => Some(function),
            _ => None,
        };
        let mut all: Vec<_> = self.merges_with_windows().filter_map(function).collect();
        all.sort_unstable();
        all.dedup();
        all
    }
}

impl Source {
    /// The values whose windows its own is computed from.
    pub(super) fn operands(&self) -> Vec<Value> {
        match *self {
            Self::Offset(base, _) | Self::Derived(base) | Self::Same(base) => vec![base],
            Self::Select(both) => both.into(),
            _ => Vec::new(),
        }
    }
}
