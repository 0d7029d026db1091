//! Points-to analysis of stack memory, field-sensitive and flow-insensitive.
//!
//! A [`Slot`] has a *cell* for each pointer in its type, whose state is the join of all that is
//! stored there. After `store shared, s.a; store global, s.b`, a load of `s.a` is shared.
//!
//! Invariant: either every access to a slot is tracked, or the slot has escaped. Then its cells are
//! at the top, and the slots that they pointed at have escaped too.

use alloc::rc::Rc;

use super::lattice::{Cause, PointsTo, SpaceState, State};
use super::solve::{Queue, Solver, WorkItem};
use crate::flow::is_flat;
use crate::infer::body::{NodeId, Transfer, ValueAccess};
use crate::infer::congruence::Congruence;
use crate::infer::types::{Contents, Leaf};
use crate::prelude::*;
use crate::target::Target;

/// The memory that one op of one instance allocates, if it may hold pointers.
pub(super) struct Slot {
    pub(super) owner: u32,
    contents: Rc<Contents>,
    /// The state of each of its leaves.
    cells: Vec<State>,
    /// The loads to schedule when a cell rises.
    readers: Vec<WorkItem>,
    has_escaped: bool,
}

/// Bytes that are read or written, and the pointers that are taken to be among them.
#[derive(Clone, Copy)]
struct Piece<'a> {
    size: i64,
    leaves: &'a [Leaf],
}

impl ValueAccess {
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
    fn overlap(&self, target: &Target, at: Congruence, piece: Piece<'_>) -> Overlap {
        let last = self.contents.size.unwrap_or(0) - piece.size;
        let mut overlap = Overlap::default();
        for (position, cell) in self.contents.leaves.iter().enumerate() {
            let first = (cell.offset - piece.size + 1).max(0);
            for start in at.between(first, (cell.offset + cell.size - 1).min(last)) {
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
    /// A pointer to a new slot, each of whose cells starts as `initial`, if it may hold pointers.
    pub(super) fn add_slot(
        &mut self,
        owner: u32,
        contents: Option<Rc<Contents>>,
        initial: State,
    ) -> PointsTo {
        let Some(contents) = contents else { return PointsTo::Top };
        let cells = vec![initial; contents.leaves.len()];
        self.slots.push(Slot { owner, contents, cells, readers: Vec::new(), has_escaped: false });
        PointsTo::Slot(self.slots.len() as u32 - 1, Congruence::ZERO)
    }

    /// Raises all cells to the top, since unknown code may now write anything to the slot.
    pub(super) fn mark_escaped(&mut self, slot: u32) {
        if !core::mem::replace(&mut self.slots[slot as usize].has_escaped, true) {
            let unknown = self.unknown(Cause::Escaped);
            for cell in 0..self.slots[slot as usize].cells.len() {
                self.join_into_cell(slot, cell, unknown);
            }
        }
    }

    fn join_into_cell(&mut self, slot: u32, cell: usize, new: State) {
        let old = self.slots[slot as usize].cells[cell];
        let new = self.join(old, new);
        if new != old {
            self.slots[slot as usize].cells[cell] = new;
            for at in 0..self.slots[slot as usize].readers.len() {
                self.schedule(self.slots[slot as usize].readers[at]);
            }
        }
    }

    /// The overlap of an access with a slot, whose punned cells rise to the top.
    fn access_slot(&mut self, slot: u32, at: Congruence, piece: Piece<'_>) -> Overlap {
        let overlap = self.slots[slot as usize].overlap(self.program.types.target, at, piece);
        for &cell in &overlap.punned {
            let unknown = self.unknown(Cause::Punned);
            self.join_into_cell(slot, cell, unknown);
        }
        overlap
    }

    /// Where an address points, plus `at`. While that is the bottom, the item is deferred if it can be.
    fn points_to(&mut self, item: WorkItem, address: NodeId, at: Congruence) -> Option<PointsTo> {
        match self.state(item.instance, address).points_to {
            PointsTo::Slot(slot, offset) => Some(PointsTo::Slot(slot, offset.plus(at))),
            PointsTo::Bottom if self.can_defer => {
                self.enqueue(item, Queue::Deferred);
                None
            }
            _ => Some(PointsTo::Top),
        }
    }

    /// The state of a pointer that is loaded from untracked memory.
    fn loaded_from_untracked(&mut self, instance: u32, address: NodeId) -> State {
        let target = self.program.types.target;
        let info = self.space(instance, address).and_then(|space| target.space(space.number));
        match self.global().filter(|_| !self.program.has_local_initializers) {
            Some(global) if info.is_some_and(|info| info.is_filled_by_host) => {
                State::new(SpaceState::In(global), PointsTo::Top)
            }
            _ => self.unknown(Cause::Loaded),
        }
    }

    fn load(
        &mut self,
        item: WorkItem,
        address: NodeId,
        place: PointsTo,
        piece: Piece<'_>,
    ) -> States {
        let PointsTo::Slot(slot, at) = place else {
            let loaded = |_| self.loaded_from_untracked(item.instance, address);
            return piece.leaves.iter().map(loaded).collect();
        };
        if !piece.leaves.is_empty() && self.subscribe(item) {
            self.slots[slot as usize].readers.push(item);
        }
        let mut values = States::from_elem(State::default(), piece.leaves.len());
        let overlap = self.access_slot(slot, at, piece);
        for leaf in overlap.loose {
            values[leaf] = self.unknown(Cause::Loaded);
        }
        for (cell, leaf) in overlap.links {
            values[leaf] = self.join(values[leaf], self.slots[slot as usize].cells[cell]);
        }
        values
    }

    fn store(&mut self, place: PointsTo, piece: Piece<'_>, values: &[State]) {
        let PointsTo::Slot(slot, at) = place else {
            return values.iter().for_each(|value| self.escape(value.points_to));
        };
        let overlap = self.access_slot(slot, at, piece);
        for leaf in overlap.loose {
            self.escape(values[leaf].points_to);
        }
        for (cell, leaf) in overlap.links {
            self.join_into_cell(slot, cell, values[leaf]);
        }
    }

    pub(super) fn load_value(&mut self, item: WorkItem, access: &ValueAccess) {
        let Some(place) = self.points_to(item, access.address, access.at) else { return };
        let values = self.load(item, access.address, place, access.piece());
        for (node, value) in access.nodes().zip(values) {
            self.join_into(item.instance, node, value);
        }
    }

    pub(super) fn store_value(&mut self, item: WorkItem, access: &ValueAccess) {
        let Some(place) = self.points_to(item, access.address, access.at) else { return };
        if access.fills_zero
            && let PointsTo::Slot(slot, at) = place
        {
            let size = access.piece().size;
            let leaves = self.slots[slot as usize].leaves_within(at.residue.into(), size);
            let nulls = States::from_elem(State::null(), leaves.len());
            return self.store(place, Piece { size, leaves: &leaves }, &nulls);
        }
        let stored = |(node, leaf): (NodeId, &Leaf)| {
            let state = self.state(item.instance, node);
            let is_flat = is_flat(self.program.types.target, leaf.space.number);
            if is_flat { State::new(SpaceState::In(leaf.space), state.points_to) } else { state }
        };
        let values: States = access.nodes().zip(access.leaves()).map(stored).collect();
        self.store(place, access.piece(), &values);
    }

    /// A copy is a load and a store of the pointers that either side expects there.
    pub(super) fn transfer(&mut self, item: WorkItem, transfer: &Transfer) {
        let Transfer { destination, source, length, fills_zero } = *transfer;
        let mut place = |address| self.points_to(item, address, Congruence::ZERO);
        let (to, from) = (place(destination), source.map_or(Some(PointsTo::Top), place));
        let Some((to, from)) = to.zip(from) else { return };
        let Some(size) = length else {
            self.escape(to);
            return self.escape(from);
        };
        let expected = [to, from].into_iter().find_map(|place| match place {
            PointsTo::Slot(slot, at) => {
                Some(self.slots[slot as usize].leaves_within(at.residue.into(), size))
            }
            _ => None,
        });
        let leaves = expected.filter(|_| source.is_some() || fills_zero).unwrap_or_default();
        let piece = Piece { size, leaves: &leaves };
        let values = match source {
            Some(source) => self.load(item, source, from, piece),
            None => States::from_elem(State::null(), leaves.len()),
        };
        self.store(to, piece, &values);
    }
}
