//! Follows pointers through stack memory, for as long as every access to it is in sight.
//!
//! The order of accesses is ignored: a load may give whatever any store to its place wrote.

use alloc::rc::Rc;

use pliron::context::Ptr;
use pliron::operation::Operation;
use smallvec::SmallVec;

use super::solve::{Queue, Solver, Task};
use super::state::{Cause, Known, Place, State};
use crate::flow::is_flat;
use crate::infer::body::{NodeId, Rule, RuleKind, Touch};
use crate::infer::stride::Stride;
use crate::infer::types::{Contents, Leaf};
use crate::prelude::*;
use crate::space::Portable;
use crate::target::Target;

/// The memory that one op of one instance allocates, if it may hold pointers.
pub(super) struct Slot {
    pub(super) owner: u32,
    contents: Rc<Contents>,
    /// What each of its leaves may hold.
    cells: Vec<State>,
    readers: Vec<Task>,
    has_escaped: bool,
}

/// Bytes that are read or written, and the pointers that are taken to be among them.
#[derive(Clone, Copy)]
struct Piece<'a> {
    size: i64,
    leaves: &'a [Leaf],
}

impl Touch {
    fn piece(&self) -> Piece<'_> {
        Piece { size: self.contents.size.unwrap_or(0), leaves: self.leaves() }
    }
}

type States = SmallVec<[State; 2]>;

/// How an access lies over the cells of a slot.
#[derive(Default)]
struct Overlap {
    /// Pairs of a cell and a leaf of the access that may be the same bytes.
    links: SmallVec<[(usize, usize); 2]>,
    /// The cells that it may reach in any other way.
    punned: SmallVec<[usize; 2]>,
    /// The leaves that may be somewhere other than a cell.
    loose: SmallVec<[usize; 2]>,
}

impl Slot {
    fn overlap(&self, target: &Target, at: Stride, piece: Piece<'_>) -> Overlap {
        let last = self.contents.size.unwrap_or(0) - piece.size;
        let mut overlap = Overlap::default();
        for (position, cell) in self.contents.leaves.iter().enumerate() {
            for start in at.between(
                (cell.offset - piece.size + 1).max(0),
                (cell.offset + cell.size - 1).min(last),
            ) {
                let leaf =
                    piece.leaves.binary_search_by_key(&(cell.offset - start), |leaf| leaf.offset);
                let Some(leaf) = leaf.ok().filter(|&leaf| piece.leaves[leaf].fits(target, cell))
                else {
                    overlap.punned.push(position);
                    break;
                };
                overlap.links.push((position, leaf));
            }
        }
        let starts = at.between(0, last).size_hint().0.max(1);
        let is_loose =
            |&leaf: &usize| overlap.links.iter().filter(|link| link.1 == leaf).count() < starts;
        overlap.loose = (0..piece.leaves.len()).filter(is_loose).collect();
        overlap
    }

    /// The cells that lie within `size` bytes from `start`, with their offsets from there.
    fn leaves_within(&self, start: i64, size: i64) -> Vec<Leaf> {
        let moved =
            self.contents.leaves.iter().map(|&leaf| Leaf { offset: leaf.offset - start, ..leaf });
        moved.filter(|leaf| leaf.offset >= 0 && leaf.offset + leaf.size <= size).collect()
    }
}

impl Solver<'_> {
    /// A new slot, each of whose cells starts as `initial`.
    pub(super) fn add_slot(&mut self, owner: u32, contents: Rc<Contents>, initial: State) -> Place {
        let cells = vec![initial; contents.leaves.len()];
        self.slots.push(Slot { owner, contents, cells, readers: Vec::new(), has_escaped: false });
        Place::Slot(self.slots.len() as u32 - 1, Stride::ZERO)
    }

    /// Anything may now be written to the slot, and whatever it points at is out of sight too.
    pub(super) fn give_up_slot(&mut self, slot: u32, op: Ptr<Operation>) {
        if !core::mem::replace(&mut self.slots[slot as usize].has_escaped, true) {
            let unknown = self.unknown(op, Cause::Escaped);
            (0..self.slots[slot as usize].cells.len())
                .for_each(|cell| self.raise_cell(slot, cell, unknown, op));
        }
    }

    fn raise_cell(&mut self, slot: u32, cell: usize, new: State, op: Ptr<Operation>) {
        let old = self.slots[slot as usize].cells[cell];
        let new = self.join(old, new, op);
        if new != old {
            self.slots[slot as usize].cells[cell] = new;
            for at in 0..self.slots[slot as usize].readers.len() {
                self.wake(self.slots[slot as usize].readers[at]);
            }
        }
    }

    /// The overlap of an access with a slot, whose punned cells are given up.
    fn touch(&mut self, slot: u32, at: Stride, piece: Piece<'_>, op: Ptr<Operation>) -> Overlap {
        let overlap = self.slots[slot as usize].overlap(self.program.types.target, at, piece);
        for &cell in &overlap.punned {
            let unknown = self.unknown(op, Cause::Punned);
            self.raise_cell(slot, cell, unknown, op);
        }
        overlap
    }

    /// Where an address points, plus `at`. If that is still nowhere, the task waits while it can.
    fn place(&mut self, task: Task, address: NodeId, at: Stride, can_wait: bool) -> Option<Place> {
        match self.state(task.instance, address).place {
            Place::Slot(slot, offset) => Some(Place::Slot(slot, offset.plus(at))),
            Place::Nowhere if can_wait => {
                self.enqueue(task, Queue::Waiting);
                None
            }
            _ => Some(Place::Elsewhere),
        }
    }

    /// What is known of a pointer in memory that is not followed.
    fn stranger(&mut self, instance: u32, address: NodeId, op: Ptr<Operation>) -> State {
        let target = self.program.types.target;
        let info = self.space(instance, address).and_then(|space| target.space(space.number));
        match self.portable(Portable::Global).filter(|_| !self.program.initializers_leave_global) {
            Some(global) if info.is_some_and(|info| info.is_filled_by_host) => {
                State::new(Known::In(global), Place::Elsewhere)
            }
            _ => self.unknown(op, Cause::Loaded),
        }
    }

    fn load(
        &mut self,
        task: Task,
        address: NodeId,
        place: Place,
        piece: Piece<'_>,
        op: Ptr<Operation>,
    ) -> States {
        let Place::Slot(slot, at) = place else {
            return piece
                .leaves
                .iter()
                .map(|_| self.stranger(task.instance, address, op))
                .collect();
        };
        if !piece.leaves.is_empty() && self.starts_watching(task) {
            self.slots[slot as usize].readers.push(task);
        }
        let mut values = States::from_elem(State::default(), piece.leaves.len());
        let overlap = self.touch(slot, at, piece, op);
        for leaf in overlap.loose {
            values[leaf] = self.unknown(op, Cause::Loaded);
        }
        for (cell, leaf) in overlap.links {
            values[leaf] = self.join(values[leaf], self.slots[slot as usize].cells[cell], op);
        }
        values
    }

    fn store(&mut self, place: Place, piece: Piece<'_>, values: &[State], op: Ptr<Operation>) {
        let Place::Slot(slot, at) = place else {
            return values.iter().for_each(|value| self.escape(value.place, op));
        };
        let overlap = self.touch(slot, at, piece, op);
        overlap.loose.into_iter().for_each(|leaf| self.escape(values[leaf].place, op));
        overlap
            .links
            .into_iter()
            .for_each(|(cell, leaf)| self.raise_cell(slot, cell, values[leaf], op));
    }

    pub(super) fn load_value(
        &mut self,
        task: Task,
        touch: &Touch,
        op: Ptr<Operation>,
        can_wait: bool,
    ) {
        let Some(place) = self.place(task, touch.address, touch.at, can_wait) else { return };
        let values = self.load(task, touch.address, place, touch.piece(), op);
        touch
            .nodes()
            .zip(values)
            .for_each(|(node, value)| self.raise(task.instance, node, value, op));
    }

    pub(super) fn store_value(
        &mut self,
        task: Task,
        touch: &Touch,
        op: Ptr<Operation>,
        can_wait: bool,
    ) {
        let Some(place) = self.place(task, touch.address, touch.at, can_wait) else { return };
        if let (Place::Slot(slot, at), true) = (place, touch.fills_zero) {
            let size = touch.piece().size;
            let leaves = self.slots[slot as usize].leaves_within(at.first.into(), size);
            let nulls = States::from_elem(State::null(), leaves.len());
            return self.store(place, Piece { size, leaves: &leaves }, &nulls, op);
        }
        let stored = |(node, leaf): (NodeId, &Leaf)| {
            let state = self.state(task.instance, node);
            match is_flat(self.program.types.target, leaf.space.number) {
                true => State::new(Known::In(leaf.space), state.place),
                false => state,
            }
        };
        let values: States = touch.nodes().zip(touch.leaves()).map(stored).collect();
        self.store(place, touch.piece(), &values, op);
    }

    /// A copy is a load and a store of the pointers that either side expects there.
    pub(super) fn transfer(&mut self, task: Task, rule: &Rule, can_wait: bool) {
        let RuleKind::Transfer { destination, source, length, fills_zero } = rule.kind else {
            return;
        };
        let mut place = |address| self.place(task, address, Stride::ZERO, can_wait);
        let (Some(to), Some(from)) =
            (place(destination), source.map_or(Some(Place::Elsewhere), place))
        else {
            return;
        };
        let Some(size) = length else {
            return [to, from].into_iter().for_each(|place| self.escape(place, rule.op));
        };
        let expected = [to, from].into_iter().find_map(|place| match place {
            Place::Slot(slot, at) => {
                Some(self.slots[slot as usize].leaves_within(at.first.into(), size))
            }
            _ => None,
        });
        let leaves = expected.filter(|_| source.is_some() || fills_zero).unwrap_or_default();
        let piece = Piece { size, leaves: &leaves };
        let values = match source {
            Some(source) => self.load(task, source, from, piece, rule.op),
            None => States::from_elem(State::null(), leaves.len()),
        };
        self.store(to, piece, &values, rule.op);
    }
}
