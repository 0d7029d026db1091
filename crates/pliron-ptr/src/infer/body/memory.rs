//! The constraints of allocations, offsets and memory accesses.

use pliron_ptr_syntax::builtin::is_float;

use super::read::Reader;
use super::{Demand, Kind, Need, NodeId, Origin, Seed, ValueAccess};
use crate::dialect::{Alignment, Ordering};
use crate::effects::MemoryAccess;
use crate::flow::{self, Extent, Index, Role, Step, Transfer, has_known_layout};
use crate::infer::congruence::Congruence;
use crate::prelude::*;
use crate::space::{Access, AccessKind};

/// How many multiplications deep an offset is searched for constant factors.
const PRODUCT_DEPTH: u32 = 3;

impl Reader<'_> {
    fn constant(&self, index: Index) -> Option<i128> {
        match index {
            Index::Known(number) => Some(number.into()),
            Index::Value(value) => flow::integer(self.ctx, value),
        }
    }

    /// The size of `ty`. It clears `is_final` if another layout could give another.
    fn size(&self, ty: TypeHandle, is_final: &mut bool) -> Congruence {
        let size = self.program.types.contents(self.ctx, ty).size;
        let is_number = integer_width(self.ctx, ty).is_some() || is_float(self.ctx, ty);
        *is_final &= is_number && matches!(size, Some(1 | 2 | 4 | 8));
        size.map_or(Congruence::ANY, |size| Congruence::exactly(size.into()))
    }

    fn number(&self, value: Value, depth: u32, is_final: &mut bool) -> Congruence {
        let ctx = self.ctx;
        let Some(op) = value.defining_op() else { return Congruence::ANY };
        let number = match Role::of(ctx, op) {
            Role::Integer(_) => {
                return flow::integer(ctx, value).map_or(Congruence::ANY, Congruence::exactly);
            }
            Role::SizeOf(ty) => self.size(ty, is_final),
            Role::Product if depth > 0 => {
                let [a, b] = [0, 1].map(|at| self.number(op.operand(ctx, at), depth - 1, is_final));
                a.times(b).wrapping()
            }
            _ => Congruence::ANY,
        };
        // So narrow a type wraps sooner than the congruence domain allows for.
        let is_narrow = integer_width(ctx, value.get_type(ctx)).is_some_and(|width| width < 32);
        if is_narrow { Congruence::ANY } else { number }
    }

    /// The sum of `steps`, and whether it is the same under every layout that may yet be chosen.
    pub(super) fn distance(&self, steps: &[Step], is_in_bounds: bool) -> (Congruence, bool) {
        let (mut sum, mut is_final) = (Congruence::ZERO, true);
        let count = |index, is_final: &mut bool| match index {
            Index::Known(number) => Congruence::exactly(number.into()),
            Index::Value(value) => self.number(value, PRODUCT_DEPTH, is_final),
        };
        for &step in steps {
            sum = sum.plus(match step {
                Step::Bytes(index) => count(index, &mut is_final),
                Step::Elements(ty, index) => {
                    count(index, &mut is_final).times(self.size(ty, &mut is_final))
                }
                Step::Field(ty, position) => {
                    is_final &= position == 0;
                    let offsets = self.program.types.field_offsets(self.ctx, ty);
                    let offset =
                        offsets.and_then(|offsets| offsets.get(position as usize).copied());
                    offset.map_or(Congruence::ANY, |offset| Congruence::exactly(offset.into()))
                }
            });
        }
        let is_final = is_final || has_known_layout(self.program.types.target);
        (if is_in_bounds { sum } else { sum.wrapping() }, is_final)
    }

    pub(super) fn derive(&mut self) {
        let to = self.define(self.op.result(self.ctx), Origin::Fixed);
        for (from, to) in self.use_operand((self.op, 0), Some(Need::Generic)).zip(to) {
            let (by, promise) = (Congruence::ANY, flow::Promise::None);
            self.add(Kind::Offset { from, to, by, promise, is_final: true });
            self.add(Kind::Observe(from));
        }
    }

    pub(super) fn stack(
        &mut self,
        element: TypeHandle,
        count: Option<Index>,
        stated: Option<Alignment>,
    ) {
        let (ctx, types) = (self.ctx, &self.program.types);
        let count = count.and_then(|count| self.constant(count)?.try_into().ok());
        let contents = count.and_then(|count| types.slot(ctx, element, count));
        let natural = || {
            Alignment::new(
                types
                    .contents(ctx, element)
                    .alignment
                    .filter(|_| has_known_layout(types.target))?,
            )
        };
        let alignment = stated.or_else(natural);
        self.seed(|| Seed::Stack { contents: contents.clone(), alignment });
    }

    fn address(&mut self, operand: usize, demand: Demand) -> Option<NodeId> {
        let need = Need::Address { demand, must_execute: self.must_execute };
        let address = self.use_operand((self.op, operand), Some(need)).next()?;
        if demand.is_volatile {
            // LLVM lets a volatile access do anything with its memory, and observe its address.
            self.add(Kind::Reach { address, reads: true, writes: true });
            self.add(Kind::Observe(address));
        }
        Some(address)
    }

    pub(super) fn access(&mut self, extent: Extent, stored: Option<usize>, is_volatile: bool) {
        let Some(model) = model::of_op::<MemoryAccess>(self.ctx, self.op) else { return };
        let demand = Demand::new((model.access)(self.ctx, self.op), is_volatile);
        self.access_at(model.pointer, demand, extent, stored);
    }

    pub(super) fn intrinsic(&mut self) {
        for operand in self.op.operands(self.ctx) {
            let nodes = self.nodes(operand);
            let generic = nodes.filter(|&node| self.body.nodes[node as usize].is_generic);
            self.body.intrinsics.extend(generic.map(|node| (self.op, node)));
        }
    }

    pub(super) fn access_at(
        &mut self,
        pointer: usize,
        demand: Demand,
        extent: Extent,
        stored: Option<usize>,
    ) {
        let (ctx, op, access) = (self.ctx, self.op, demand.access);
        let Some(address) = self.address(pointer, demand) else { return };
        let value = match access.kind {
            AccessKind::Load => op.results(ctx).first().copied(),
            AccessKind::Store => stored.map(|operand| op.operand(ctx, operand)),
            _ => None,
        };
        let contents = value.map(|value| self.program.types.contents(ctx, value.get_type(ctx)));
        let sized = contents.filter(|contents| contents.size.is_some() && extent != Extent::Other);
        let Some((value, contents)) = value.zip(sized) else {
            let (reads, writes) =
                (access.kind != AccessKind::Store, access.kind != AccessKind::Load);
            return self.add(Kind::Reach { address, reads, writes });
        };
        let size = Congruence::exactly(contents.size.unwrap_or(1).into());
        let at =
            if extent == Extent::Element { Congruence::ANY.times(size) } else { Congruence::ZERO };
        let alignment = access.alignment.filter(|_| self.must_execute && at == Congruence::ZERO);
        let fills_zero = contents.leaves.is_empty() && flow::is_zero(ctx, value);
        let is_atomic = access.ordering != Ordering::NotAtomic;
        let first = match stored {
            Some(operand) => self.use_operand((op, operand), Some(Need::Generic)).start,
            None => self.define(value, Origin::Fixed).start,
        };
        let access = ValueAccess { address, at, contents, first, alignment, fills_zero, is_atomic };
        self.add(if stored.is_some() { Kind::Store(access) } else { Kind::Load(access) });
    }

    pub(super) fn transfer(&mut self, transfer: &Transfer) {
        let byte = integer_type(self.ctx, 8);
        let mut address = |operand, kind| {
            self.address(operand, Demand::new(Access::new(kind, byte), transfer.is_volatile))
        };
        let source = transfer.source.and_then(|operand| address(operand, AccessKind::Load));
        let Some(destination) = address(transfer.destination, AccessKind::Store) else { return };
        let length = self.constant(transfer.length).and_then(|length| u32::try_from(length).ok());
        let length = length.map(i64::from);
        let fills_zero = transfer.fills_zero;
        self.add(Kind::Transfer(super::Transfer { destination, source, length, fills_zero }));
    }
}
