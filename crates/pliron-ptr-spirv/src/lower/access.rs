//! Loads and stores, plain and masked.

use pliron_ptr::dialect::{
    GatherOp, LoadOp, MaskedLoadOp, MaskedStoreOp, Modifiers, Ordering, ScatterOp, StoreOp,
};
use pliron_ptr::layout;
use pliron_ptr_syntax::builtin::VectorType;
use tracel_rspirv::spirv::{MemoryAccess, Op, StorageClass};

use super::{Lowerer, Lowering, Scalar};
use crate::prelude::*;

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
    /// The bytes that it touches, which are fewer than its type's for an integer such as `i24`.
    pub size: u32,
    /// The storage class and the bytes in a cell, if it is in a variable.
    pub variable: Option<(StorageClass, u32)>,
    pub alignment: u32,
    flags: MemoryAccess,
}

impl Lowerer<'_> {
    /// Lowers the access to the first lane of the `data` that a lane of operand `pointer` points to,
    /// once for each variable that this may be in.
    pub(super) fn each_access(
        &mut self,
        op: Ptr<Operation>,
        [pointer, lane]: [usize; 2],
        data: TypeHandle,
        mut lower: impl FnMut(&mut Self, Access) -> Result<Vec<Scalar>>,
    ) -> Result<Vec<Scalar>> {
        self.class(op.operand_type(self.ctx, pointer))?;
        let at = self.scalars(op.operand(self.ctx, pointer))?[lane];
        self.through(at, &mut |l, at| {
            let access = l.access(op, at, data)?;
            lower(l, access)
        })
    }

    fn access(&mut self, op: Ptr<Operation>, at: Scalar, data: TypeHandle) -> Result<Access> {
        let variable = self.variable_of(at)?;
        let (ctx, modifiers) = (&*self.ctx, Modifiers::of(self.ctx, op));
        let leaf = element_type(ctx, data);
        let (mut ty, mut width) = (self.lowered(leaf)?, self.precision(leaf));
        let (leaves, is_flat) = (self.leaves(data)?, rank(ctx, data) <= 1);
        if self.is_packed(data) {
            width *= leaves.len() as u32;
            ty = self.int(width.next_power_of_two().max(8));
        }
        let fits = !self.is_packed(data) || is_flat && width <= 64 && !is_masked(ctx, op);
        ensure!(fits && leaves[0] == leaf, "cannot have {} in memory in Vulkan", show(ctx, data));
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
        Ok(Access {
            at,
            ty,
            size: width.div_ceil(8),
            variable,
            alignment: promised.max(evident),
            flags,
        })
    }

    /// Whether `data` is a vector whose lanes share bytes. It is accessed as one integer.
    fn is_packed(&self, data: TypeHandle) -> bool {
        Shape::of(self.ctx, data)
            .is_some_and(|shape| !self.precision(shape.element).is_multiple_of(8))
    }

    /// The bytes before a lane of `data`. Each row of a vector is padded as a vector of its own.
    pub(super) fn lane_offset(&self, data: TypeHandle, lane: usize) -> Result<u32> {
        let Some(shape) = Shape::of(self.ctx, data) else { return Ok(0) };
        let (size, lane) = (self.precision(shape.element).div_ceil(8), lane as u32);
        let [_, .., columns] = shape.sizes[..] else { return Ok(lane * size) };
        let columns = columns as u32;
        let row = self.size_of(VectorType::get(self.ctx, columns, shape.element))? as u32;
        Ok(lane / columns * row + lane % columns * size)
    }

    /// The access to a `ty` some bytes further on.
    fn further(&mut self, access: Access, bytes: u32, ty: TypeHandle) -> Access {
        let distance = self.constant(self.int(64), bytes.into());
        let alignment = 1 << (access.alignment | bytes).trailing_zeros();
        Access {
            at: self.moved(access.at, distance),
            ty,
            size: self.bytes(ty),
            alignment,
            ..access
        }
    }

    fn lane(&mut self, first: Access, data: TypeHandle, lane: usize) -> Result<Access> {
        let offset = self.lane_offset(data, lane)?;
        Ok(Access { size: first.size, ..self.further(first, offset, first.ty) })
    }

    /// One OpLoad, or one OpStore of `value`.
    fn transfer(&mut self, access: Access, value: Option<Value>) -> Ptr<Operation> {
        let pointer = self.typed_pointer(access.at, access.ty, self.effects.needs_coherence);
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

    /// Splits an access into integers, each with its offset. Vulkan has no access that is aligned to
    /// less than its size, or that spans two cells.
    fn pieces(&mut self, access: Access) -> Vec<(u32, Access)> {
        let widest = access.alignment.min(access.variable.map_or(8, |(_, cell)| cell));
        let (mut start, mut all) = (0, Vec::new());
        while start < access.size {
            let size = widest.min(1 << (access.size - start).ilog2());
            all.push((start, self.further(access, start, self.int(8 * size))));
            start += size;
        }
        all
    }

    fn is_direct(&self, access: Access) -> bool {
        access.variable.is_none()
            && access.alignment >= access.size
            && 8 * access.size == self.width(access.ty)
    }

    /// How many bits into an aligned integer of the type `ty` a pointer points.
    pub(super) fn bit_offset(&mut self, at: Scalar, ty: TypeHandle) -> Value {
        let bytes = self.by(Op::BitwiseAnd, at.value, (self.bytes(ty) - 1).into());
        let bits = self.by(Op::ShiftLeftLogical, bytes, 3);
        self.resize(bits, ty, false)
    }

    /// For a piece that is less than a cell: the access to that cell, and how many bits into it the
    /// piece starts.
    fn cell_around(&mut self, piece: Access) -> Option<(Access, Value)> {
        let (_, cell) = piece.variable.filter(|&(_, cell)| cell > self.bytes(piece.ty))?;
        let ty = self.int(8 * cell);
        Some((Access { ty, size: cell, alignment: cell, ..piece }, self.bit_offset(piece.at, ty)))
    }

    fn load_piece(&mut self, piece: Access) -> Value {
        let Some((cell, place)) = self.cell_around(piece) else { return self.fetch(piece) };
        let all = self.fetch(cell);
        let shifted = self.same(Op::ShiftRightLogical, &[all, place]);
        self.resize(shifted, piece.ty, false)
    }

    fn store_piece(&mut self, piece: Access, bits: Value) {
        let Some((cell, place)) = self.cell_around(piece) else {
            self.transfer(piece, Some(bits));
            return;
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
        self.transfer(cell, Some(merged));
    }

    fn load(&mut self, access: Access) -> Value {
        if self.is_direct(access) {
            return self.fetch(access);
        }
        let mut whole = None;
        for (start, piece) in self.pieces(access) {
            let bits = self.load_piece(piece);
            let bits = self.resize(bits, self.int(8 * self.bytes(access.ty)), false);
            let bits = self.by(Op::ShiftLeftLogical, bits, (8 * start).into());
            whole = Some(whole.map_or(bits, |low| self.same(Op::BitwiseOr, &[low, bits])));
        }
        self.reinterpret(whole.expect("a scalar has a byte"), access.ty)
    }

    fn store(&mut self, access: Access, value: Value) -> Result<()> {
        if self.is_direct(access) {
            self.transfer(access, Some(value));
            return Ok(());
        }
        self.check_writable(access.at)?;
        let whole = self.reinterpret(value, self.int(8 * self.bytes(access.ty)));
        for (start, piece) in self.pieces(access) {
            let bits = self.by(Op::ShiftRightLogical, whole, (8 * start).into());
            let bits = self.resize(bits, piece.ty, false);
            self.store_piece(piece, bits);
        }
        Ok(())
    }

    /// The access to all lanes of `data` at once, if SPIR-V has such a vector and can.
    fn as_vector(&self, access: Access, data: TypeHandle) -> Option<Access> {
        let [lanes @ 2..=4] = Shape::of(self.ctx, data)?.sizes[..] else { return None };
        self.is_direct(access)
            .then(|| Access { ty: VectorType::get(self.ctx, lanes as u32, access.ty), ..access })
    }
}

fn rank(ctx: &Context, ty: TypeHandle) -> usize {
    Shape::of(ctx, ty).map_or(0, |shape| shape.sizes.len())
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
    l.each_access(op, [0, 0], op.result_type(l.ctx), |l, access| load_all(l, op, access))
}

fn load_all(l: &mut Lowerer<'_>, op: Ptr<Operation>, access: Access) -> Result<Vec<Scalar>> {
    let ty = op.result_type(l.ctx);
    let lanes = l.leaves(ty)?.len();
    if is_atomic(l, op, access) {
        return Ok(vec![l.atomic_load(op, access)?.into()]);
    }
    if l.is_packed(ty) {
        let (whole, leaf) = (l.load(access), element_type(l.ctx, ty));
        let lanes = l.unpack(whole, l.lowered(leaf)?, l.precision(leaf), lanes);
        return Ok(lanes.into_iter().map(Scalar::from).collect());
    }
    if let Some(all) = l.as_vector(access, ty) {
        let vector = l.fetch(all);
        return Ok((0..lanes as u32).map(|lane| l.extract(vector, lane).into()).collect());
    }
    let each = (0..lanes).map(|lane| {
        let lane = l.lane(access, ty, lane)?;
        Ok(l.load(lane).into())
    });
    each.collect()
}

fn store(l: &mut Lowerer<'_>, op: Ptr<Operation>) -> Result<Vec<Scalar>> {
    l.each_access(op, [1, 0], op.operand_type(l.ctx, 0), |l, access| store_all(l, op, access))
}

fn store_all(l: &mut Lowerer<'_>, op: Ptr<Operation>, access: Access) -> Result<Vec<Scalar>> {
    let (ty, lanes) = (op.operand_type(l.ctx, 0), l.stored(op.operand(l.ctx, 0))?);
    if is_atomic(l, op, access) {
        l.atomic_store(op, access, lanes[0])?;
    } else if l.is_packed(ty) {
        let whole = l.pack(&lanes, l.precision(element_type(l.ctx, ty)), access.ty);
        l.store(access, whole)?;
    } else if let Some(all) = l.as_vector(access, ty) {
        let vector = l.typed(Op::CompositeConstruct, &lanes, all.ty);
        l.transfer(all, Some(vector));
    } else {
        for (lane, value) in lanes.into_iter().enumerate() {
            let lane = l.lane(access, ty, lane)?;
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
    let (is_load, ty) = (pointer == 0, op.operand_type(l.ctx, data));
    let is_scattered = Shape::of(l.ctx, op.operand_type(l.ctx, pointer)).is_some();
    let masks = l.scalars(op.operand(l.ctx, mask))?.to_vec();
    let lanes = l.scalars(op.operand(l.ctx, data))?.to_vec();
    let (leaf, mut results) = (element_type(l.ctx, ty), Vec::new());
    for (lane, (mask, given)) in masks.into_iter().zip(lanes).enumerate() {
        let (own, data) = if is_scattered { (lane, leaf) } else { (0, ty) };
        results.extend(l.choose(mask.value, |l, is_set| {
            if !is_set {
                return Ok(Vec::from_iter(is_load.then_some(given)));
            }
            let mut loaded = l.each_access(op, [pointer, own], data, |l, mut access| {
                if !is_scattered {
                    access = l.lane(access, ty, lane)?;
                }
                if is_load {
                    return Ok(vec![l.load(access).into()]);
                }
                let value = l.escape(given, leaf, "store")?;
                l.store(access, value).map(|()| Vec::new())
            })?;
            for scalar in &mut loaded {
                scalar.root = l.root_for(scalar.value, leaf);
            }
            Ok(loaded)
        })?);
    }
    Ok(results)
}
