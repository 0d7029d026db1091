//! Reads the ops that make, measure and reach memory.

use alloc::rc::Rc;

use pliron::r#type::{TypeHandle, Typed};
use pliron::value::Value;
use pliron_ptr_syntax::builtin::{integer_type, integer_width, is_float};
use pliron_ptr_syntax::ir::OpExt;
use pliron_ptr_syntax::model;

use super::read::Reader;
use super::{Demand, Need, NodeId, Origin, RuleKind, Seed, Touch};
use crate::dialect::{Alignment, Ordering};
use crate::effects::MemoryAccess;
use crate::flow::{self, Extent, Index, Role, Step, Transfer, has_known_layout};
use crate::infer::stride::Stride;
use crate::layout;
use crate::space::{Access, AccessKind};

/// How many products deep a factor is looked for.
const PRODUCT_DEPTH: u32 = 3;

impl Reader<'_> {
    fn known(&self, index: Index) -> Option<i128> {
        match index {
            Index::Known(number) => Some(number.into()),
            Index::Value(value) => flow::integer(self.ctx, value),
        }
    }

    /// The size of `ty`. It clears `is_portable` if another layout could give another.
    fn size(&self, ty: TypeHandle, is_portable: &mut bool) -> Stride {
        let size = self.program.types.contents(self.ctx, ty).size;
        let is_number = integer_width(self.ctx, ty).is_some() || is_float(self.ctx, ty);
        *is_portable &= is_number && matches!(size, Some(1 | 2 | 4 | 8));
        size.map_or(Stride::ANY, |size| Stride::exactly(size.into()))
    }

    fn number(&self, value: Value, depth: u32, is_portable: &mut bool) -> Stride {
        let ctx = self.ctx;
        let Some(op) = value.defining_op() else { return Stride::ANY };
        let number = match Role::of(ctx, op) {
            Role::Integer(_) => {
                return flow::integer(ctx, value).map_or(Stride::ANY, Stride::exactly);
            }
            Role::SizeOf(ty) => self.size(ty, is_portable),
            Role::Product if depth > 0 => {
                let [a, b] =
                    [0, 1].map(|at| self.number(op.operand(ctx, at), depth - 1, is_portable));
                a.times(b).wrapping()
            }
            _ => Stride::ANY,
        };
        // So narrow a type wraps sooner than a stride allows for.
        let is_narrow = integer_width(ctx, value.get_type(ctx)).is_some_and(|width| width < 32);
        if is_narrow { Stride::ANY } else { number }
    }

    /// The sum of `steps`, and whether it is the same under every layout that may yet be chosen.
    pub(super) fn distance(&self, steps: &[Step], is_in_bounds: bool) -> (Stride, bool) {
        let (mut sum, mut is_portable) = (Stride::ZERO, true);
        let count = |index, is_portable: &mut bool| match index {
            Index::Known(number) => Stride::exactly(number.into()),
            Index::Value(value) => self.number(value, PRODUCT_DEPTH, is_portable),
        };
        for &step in steps {
            sum = sum.plus(match step {
                Step::Bytes(index) => count(index, &mut is_portable),
                Step::Elements(ty, index) => {
                    count(index, &mut is_portable).times(self.size(ty, &mut is_portable))
                }
                Step::Field(ty, position) => {
                    is_portable &= position == 0;
                    let offsets = self.program.types.field_offsets(self.ctx, ty);
                    let offset =
                        offsets.and_then(|offsets| offsets.get(position as usize).copied());
                    offset.map_or(Stride::ANY, |offset| Stride::exactly(offset.into()))
                }
            });
        }
        let is_final = is_portable || has_known_layout(self.program.types.target);
        (if is_in_bounds { sum } else { sum.wrapping() }, is_final)
    }

    pub(super) fn derive(&mut self) {
        let to = self.define(self.op.result(self.ctx), Origin::Fixed);
        for (from, to) in self.take((self.op, 0), Some(Need::Generic)).zip(to) {
            let (by, promise) = (Stride::ANY, flow::Promise::None);
            self.rule(RuleKind::Offset { from, to, by, promise, is_portable: true });
            self.rule(RuleKind::Observe(from));
        }
    }

    pub(super) fn stack(
        &mut self,
        element: TypeHandle,
        count: Option<Index>,
        stated: Option<Alignment>,
    ) {
        let (ctx, types) = (self.ctx, &self.program.types);
        let count = count.and_then(|count| self.known(count)?.try_into().ok());
        let contents = count.and_then(|count| types.slot(ctx, element, count)).map(Rc::new);
        let natural = || {
            let layout = layout::of(ctx, types.target, element).ok();
            Alignment::new(layout.filter(|_| has_known_layout(types.target))?.alignment)
        };
        let alignment = stated.or_else(natural);
        self.seed(|| Seed::Stack { contents: contents.clone(), alignment });
    }

    fn address(&mut self, operand: usize, demand: Demand) -> Option<NodeId> {
        let need = Need::Address { demand, is_certain: self.is_certain };
        let address = self.take((self.op, operand), Some(need)).next()?;
        if demand.is_volatile {
            // LLVM lets a volatile access do anything with its memory, and show its address.
            self.rule(RuleKind::Reach { address, reads: true, writes: true });
            self.rule(RuleKind::Observe(address));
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
            for node in
                self.nodes(operand).filter(|&node| self.body.nodes[node as usize].is_generic)
            {
                self.body.intrinsics.push((self.op, node));
            }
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
            return self.rule(RuleKind::Reach { address, reads, writes });
        };
        let at = match extent {
            Extent::Element => {
                Stride::ANY.times(Stride::exactly(contents.size.unwrap_or(1).into()))
            }
            _ => Stride::ZERO,
        };
        let certain_alignment = access.alignment.filter(|_| self.is_certain && at == Stride::ZERO);
        let fills_zero = contents.leaves.is_empty() && flow::is_zero(ctx, value);
        let is_atomic = access.ordering != Ordering::NotAtomic;
        let touch = |first| Touch {
            address,
            at,
            contents,
            first,
            certain_alignment,
            fills_zero,
            is_atomic,
        };
        let rule = match stored {
            Some(operand) => {
                RuleKind::Store(touch(self.take((op, operand), Some(Need::Generic)).start))
            }
            None => RuleKind::Load(touch(self.define(value, Origin::Fixed).start)),
        };
        self.rule(rule);
    }

    pub(super) fn transfer(&mut self, transfer: &Transfer) {
        let byte = integer_type(self.ctx, 8);
        let mut address = |operand, kind| {
            self.address(operand, Demand::new(Access::new(kind, byte), transfer.is_volatile))
        };
        let source = transfer.source.ok().and_then(|operand| address(operand, AccessKind::Load));
        let Some(destination) = address(transfer.destination, AccessKind::Store) else { return };
        let length = self.known(transfer.length).and_then(|length| u32::try_from(length).ok());
        let fills_zero = transfer.source.is_err_and(|byte| flow::is_zero(self.ctx, byte));
        self.rule(RuleKind::Transfer {
            destination,
            source,
            length: length.map(i64::from),
            fills_zero,
        });
    }
}
