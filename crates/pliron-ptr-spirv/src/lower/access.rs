//! Loads and stores, plain and masked.

use pliron::context::{Context, Ptr};
use pliron::operation::Operation;
use pliron::r#type::TypeHandle;
use pliron::value::Value;
use pliron_ptr::dialect::{
    GatherOp, LoadOp, MaskedLoadOp, MaskedStoreOp, Modifiers, Ordering, ScatterOp, StoreOp,
};
use pliron_ptr::layout;
use pliron_ptr_syntax::builtin::{Shape, VectorType, element_type, is_bool};
use pliron_ptr_syntax::ir::OpExt;
use pliron_ptr_syntax::print::show;
use pliron_ptr_syntax::{Result, attach, ensure};
use tracel_rspirv::spirv::{MemoryAccess, Op, StorageClass};

use super::{Lowerer, Lowering, Scalar};

attach! {
    LoadOp => Lowering(load),
    StoreOp => Lowering(store),
    MaskedLoadOp | GatherOp => Lowering(|l, op| masked(l, op, [0, 1, 2])),
    MaskedStoreOp | ScatterOp => Lowering(|l, op| masked(l, op, [1, 2, 0])),
}

/// An access to one scalar.
#[derive(Clone, Copy)]
pub(super) struct Access {
    pub at: Scalar,
    pub ty: TypeHandle,
    /// The storage class and the bytes in a cell, if it is in a variable.
    pub variable: Option<(StorageClass, u32)>,
    pub alignment: u32,
    flags: MemoryAccess,
}

impl Lowerer<'_> {
    /// The access to the first lane of the `data` that operand `pointer` points to.
    pub(super) fn access(
        &self,
        op: Ptr<Operation>,
        pointer: usize,
        lane: usize,
        data: TypeHandle,
    ) -> Result<Access> {
        let (ctx, modifiers) = (&*self.ctx, Modifiers::of(self.ctx, op));
        let (at, ty) =
            (self.scalars(op.operand(ctx, pointer))?[lane], self.lowered(element_type(ctx, data))?);
        let is_plain = Shape::of(ctx, data)
            .is_none_or(|shape| shape.sizes.len() <= 1 && !is_bool(ctx, ty))
            && self.leaves(data)?[0] == element_type(ctx, data);
        ensure!(is_plain, "cannot have {} in memory in Vulkan", show(ctx, data));
        let promised = match modifiers.alignment {
            Some(stated) => stated.bytes(),
            None if is_masked(ctx, op) => 1,
            None => layout::of(ctx, &self.env.target, data)?.alignment as u32,
        };
        // A variable starts with a whole cell, so an offset into it may show more than is promised.
        let evident = at.root.map_or(1, |_| 1 << self.low_zeros(at.value).min(3));
        let mut flags = MemoryAccess::empty();
        flags.set(MemoryAccess::VOLATILE, modifiers.volatile);
        flags.set(MemoryAccess::NONTEMPORAL, modifiers.nontemporal);
        let variable = self.variable_of(at, op.operand_type(ctx, pointer))?;
        Ok(Access { at, ty, variable, alignment: promised.max(evident), flags })
    }

    /// The access to a `ty` some bytes further on.
    fn further(&mut self, access: Access, bytes: u32, ty: TypeHandle) -> Access {
        let distance = self.constant(self.int(64), bytes.into());
        let alignment = 1 << (access.alignment | bytes).trailing_zeros();
        Access { at: self.moved(access.at, distance), ty, alignment, ..access }
    }

    fn lane(&mut self, access: Access, lane: usize) -> Access {
        self.further(access, lane as u32 * self.bytes(access.ty), access.ty)
    }

    /// One OpLoad, or one OpStore of `value`.
    fn transfer(&mut self, access: Access, value: Option<Value>) -> Ptr<Operation> {
        let pointer = self.typed_pointer(access.at, access.ty, self.synchronizes);
        let words = match access.variable {
            None => vec![(access.flags | MemoryAccess::ALIGNED).bits(), access.alignment],
            Some(_) => Vec::from_iter(Some(access.flags.bits()).filter(|&flags| flags != 0)),
        };
        match value {
            Some(value) => self.with_words(Op::Store, &words, &[pointer, value], None),
            None => self.with_words(Op::Load, &words, &[pointer], Some(access.ty)),
        }
    }

    fn fetch(&mut self, access: Access) -> Value {
        self.transfer(access, None).result(self.ctx)
    }

    /// The bytes in each piece of an access. Vulkan has none that is aligned to less than its size,
    /// or that spans two cells.
    fn piece(&self, access: Access) -> u32 {
        let widest = access.variable.map_or(access.alignment, |(_, cell)| cell);
        self.bytes(access.ty).min(access.alignment).min(widest)
    }

    fn is_direct(&self, access: Access) -> bool {
        access.variable.is_none()
            && access.alignment >= self.bytes(access.ty)
            && !is_bool(self.ctx, access.ty)
    }

    /// For a piece that is less than a cell: the access to that cell, and how many bits into it the
    /// piece starts.
    fn cell_around(&mut self, piece: Access) -> Option<(Access, Value)> {
        let (_, cell) = piece.variable.filter(|&(_, cell)| cell > self.bytes(piece.ty))?;
        let ty = self.int(8 * cell);
        let bytes = self.by(Op::BitwiseAnd, piece.at.value, (cell - 1).into());
        let bits = self.by(Op::ShiftLeftLogical, bytes, 3);
        Some((Access { ty, alignment: cell, ..piece }, self.resize(bits, ty, false)))
    }

    fn load_piece(&mut self, piece: Access) -> Value {
        let Some((cell, place)) = self.cell_around(piece) else { return self.fetch(piece) };
        let all = self.fetch(cell);
        let shifted = self.same(Op::ShiftRightLogical, &[all, place]);
        self.resize(shifted, piece.ty, false)
    }

    fn store_piece(&mut self, piece: Access, bits: Value) -> Result<()> {
        let Some((cell, place)) = self.cell_around(piece) else {
            return Ok(_ = self.transfer(piece, Some(bits)));
        };
        let ones = self.constant(cell.ty, (1 << self.width(piece.ty)) - 1);
        let [mask, new] = [ones, self.resize(bits, cell.ty, false)]
            .map(|low| self.same(Op::ShiftLeftLogical, &[low, place]));
        let others = self.same(Op::Not, &[mask]);
        if let Some((StorageClass::Workgroup, _)) = cell.variable {
            return self.replace_shared_bits(cell, others, new);
        }
        let old = self.fetch(cell);
        let kept = self.same(Op::BitwiseAnd, &[old, others]);
        let merged = self.same(Op::BitwiseOr, &[kept, new]);
        Ok(_ = self.transfer(cell, Some(merged)))
    }

    fn load(&mut self, access: Access) -> Value {
        if self.is_direct(access) {
            return self.fetch(access);
        }
        let (size, step) = (self.bytes(access.ty), self.piece(access));
        let mut whole = None;
        for start in (0..size).step_by(step as usize) {
            let piece = self.further(access, start, self.int(8 * step));
            let bits = self.load_piece(piece);
            let bits = self.resize(bits, self.int(8 * size), false);
            let bits = self.by(Op::ShiftLeftLogical, bits, (8 * start).into());
            whole = Some(whole.map_or(bits, |low| self.same(Op::BitwiseOr, &[low, bits])));
        }
        self.reinterpret(whole.expect("a scalar has a byte"), access.ty)
    }

    fn store(&mut self, access: Access, value: Value) -> Result<()> {
        if self.is_direct(access) {
            return Ok(_ = self.transfer(access, Some(value)));
        }
        let (size, step) = (self.bytes(access.ty), self.piece(access));
        let whole = self.reinterpret(value, self.int(8 * size));
        for start in (0..size).step_by(step as usize) {
            let piece = self.further(access, start, self.int(8 * step));
            let bits = self.by(Op::ShiftRightLogical, whole, (8 * start).into());
            let bits = self.resize(bits, piece.ty, false);
            self.store_piece(piece, bits)?;
        }
        Ok(())
    }

    /// The access to all lanes at once, if SPIR-V has such a vector and can.
    fn as_vector(&self, access: Access, lanes: usize) -> Option<Access> {
        ((2..=4).contains(&lanes) && self.is_direct(access))
            .then(|| Access { ty: VectorType::get(self.ctx, lanes as u32, access.ty), ..access })
    }
}

fn is_masked(ctx: &Context, op: Ptr<Operation>) -> bool {
    Operation::is_op::<MaskedLoadOp>(op, ctx)
        || Operation::is_op::<MaskedStoreOp>(op, ctx)
        || Operation::is_op::<GatherOp>(op, ctx)
        || Operation::is_op::<ScatterOp>(op, ctx)
}

fn is_atomic(l: &Lowerer<'_>, op: Ptr<Operation>, access: Access) -> bool {
    // Nobody else sees a thread's own memory.
    Modifiers::of(l.ctx, op).ordering != Ordering::NotAtomic
        && access.variable.is_none_or(|(class, _)| class == StorageClass::Workgroup)
}

fn load(l: &mut Lowerer<'_>, op: Ptr<Operation>) -> Result<Vec<Scalar>> {
    let ty = op.result_type(l.ctx);
    let (access, lanes) = (l.access(op, 0, 0, ty)?, l.leaves(ty)?.len());
    if is_atomic(l, op, access) {
        return Ok(vec![l.atomic_load(op, access)?.into()]);
    }
    if let Some(all) = l.as_vector(access, lanes) {
        let vector = l.fetch(all);
        return Ok((0..lanes as u32).map(|lane| l.extract(vector, lane).into()).collect());
    }
    let each = (0..lanes).map(|lane| {
        let lane = l.lane(access, lane);
        l.load(lane).into()
    });
    Ok(each.collect())
}

fn store(l: &mut Lowerer<'_>, op: Ptr<Operation>) -> Result<Vec<Scalar>> {
    let access = l.access(op, 1, 0, op.operand_type(l.ctx, 0))?;
    let lanes = l
        .scalars(op.operand(l.ctx, 0))?
        .iter()
        .map(|lane| lane.plain("store"))
        .collect::<Result<Vec<_>>>()?;
    if is_atomic(l, op, access) {
        l.atomic_store(op, access, lanes[0])?;
    } else if let Some(all) = l.as_vector(access, lanes.len()) {
        let vector = l.typed(Op::CompositeConstruct, &lanes, all.ty);
        l.transfer(all, Some(vector));
    } else {
        for (lane, value) in lanes.into_iter().enumerate() {
            let lane = l.lane(access, lane);
            l.store(lane, value)?;
        }
    }
    Ok(Vec::new())
}

/// A choice for each lane. The numbers are the positions of the operands.
fn masked(
    l: &mut Lowerer<'_>,
    op: Ptr<Operation>,
    [pointer, mask, data]: [usize; 3],
) -> Result<Vec<Scalar>> {
    let (is_load, element) = (pointer == 0, element_type(l.ctx, op.operand_type(l.ctx, data)));
    let is_scattered = Shape::of(l.ctx, op.operand_type(l.ctx, pointer)).is_some();
    let (masks, lanes) = (
        l.scalars(op.operand(l.ctx, mask))?.to_vec(),
        l.scalars(op.operand(l.ctx, data))?.to_vec(),
    );
    let mut results = Vec::new();
    for (lane, (mask, given)) in masks.into_iter().zip(lanes).enumerate() {
        let access = match is_scattered {
            true => l.access(op, pointer, lane, element)?,
            false => l
                .access(op, pointer, 0, op.operand_type(l.ctx, data))
                .map(|first| l.lane(first, lane))?,
        };
        results.extend(l.choose(mask.value, |l, is_set| match (is_load, is_set) {
            (true, true) => Ok(vec![l.load(access).into()]),
            (true, false) => Ok(vec![given]),
            (false, true) => l.store(access, given.plain("store")?).map(|()| Vec::new()),
            (false, false) => Ok(Vec::new()),
        })?);
    }
    Ok(results)
}
