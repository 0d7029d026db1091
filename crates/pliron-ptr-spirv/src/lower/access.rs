//! Loads and stores, plain and masked.

use pliron::context::Ptr;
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
use pliron_ptr_syntax::{Result, attach, ensure, error};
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
        let natural = layout::of(ctx, &self.env.target, data)?.alignment as u32;
        let mut flags = MemoryAccess::empty();
        flags.set(MemoryAccess::VOLATILE, modifiers.volatile);
        flags.set(MemoryAccess::NONTEMPORAL, modifiers.nontemporal);
        let variable = self.variable_of(at, op.operand_type(ctx, pointer))?;
        Ok(Access {
            at,
            ty,
            variable,
            alignment: modifiers.alignment.map_or(natural, |stated| stated.bytes()),
            flags,
        })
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

    /// The bytes in each piece of an access. Vulkan has none that is aligned to less than its size.
    fn piece(&self, access: Access) -> Result<u32> {
        let size = self.bytes(access.ty);
        let Some((_, cell)) = access.variable else { return Ok(size.min(access.alignment)) };
        ensure!(
            access.alignment >= size.min(cell),
            "may be misaligned in a variable of {cell}-byte elements, which Vulkan cannot do"
        );
        Ok(cell)
    }

    fn is_direct(&self, access: Access) -> bool {
        access.variable.is_none()
            && access.alignment >= self.bytes(access.ty)
            && !is_bool(self.ctx, access.ty)
    }

    /// How many bits into its cell an access to a part of one starts.
    fn place_in_cell(&mut self, access: Access, cell: u32) -> Value {
        let bytes = self.by(Op::BitwiseAnd, access.at.value, (cell - 1).into());
        let bits = self.by(Op::ShiftLeftLogical, bytes, 3);
        self.resize(bits, self.int(8 * cell), false)
    }

    pub(super) fn load(&mut self, access: Access) -> Result<Value> {
        if self.is_direct(access) {
            return Ok(self.fetch(access));
        }
        let (size, piece) = (self.bytes(access.ty), self.piece(access)?);
        let (whole, part) = (self.int(8 * size), self.int(8 * piece));
        let mut bits = self.fetch(Access { ty: part, ..access });
        if piece > size {
            let place = self.place_in_cell(access, piece);
            bits = self.same(Op::ShiftRightLogical, &[bits, place]);
        }
        bits = self.resize(bits, whole, false);
        for start in (piece..size).step_by(piece as usize) {
            let next = self.further(access, start, part);
            let next = self.fetch(next);
            let next = self.resize(next, whole, false);
            let next = self.by(Op::ShiftLeftLogical, next, (8 * start).into());
            bits = self.same(Op::BitwiseOr, &[bits, next]);
        }
        Ok(self.reinterpret(bits, access.ty))
    }

    pub(super) fn store(&mut self, access: Access, value: Value) -> Result<()> {
        if self.is_direct(access) {
            return Ok(_ = self.transfer(access, Some(value)));
        }
        let (size, piece) = (self.bytes(access.ty), self.piece(access)?);
        let (part, mut bits) = (self.int(8 * piece), self.reinterpret(value, self.int(8 * size)));
        if piece > size {
            if let Some((StorageClass::Workgroup, _)) = access.variable {
                let error = error!(
                    "stores a part of a {piece}-byte element, and in Vulkan would overwrite what other threads store to the rest"
                );
                return Err(error.with_help(
                    "declare the variable with the narrowest type that is stored to it",
                ));
            }
            let (old, place) =
                (self.fetch(Access { ty: part, ..access }), self.place_in_cell(access, piece));
            let new = self.resize(bits, part, false);
            let [mask, new] = [self.constant(part, (1 << (8 * size)) - 1), new]
                .map(|low| self.same(Op::ShiftLeftLogical, &[low, place]));
            let others = self.same(Op::Not, &[mask]);
            let kept = self.same(Op::BitwiseAnd, &[old, others]);
            bits = self.same(Op::BitwiseOr, &[kept, new]);
        }
        for start in (0..size).step_by(piece as usize) {
            let (next, shifted) = (
                self.further(access, start, part),
                self.by(Op::ShiftRightLogical, bits, (8 * start).into()),
            );
            let stored = self.resize(shifted, part, false);
            self.transfer(next, Some(stored));
        }
        Ok(())
    }

    /// The access to all lanes at once, if SPIR-V has such a vector and can.
    fn as_vector(&self, access: Access, lanes: usize) -> Option<Access> {
        ((2..=4).contains(&lanes) && self.is_direct(access))
            .then(|| Access { ty: VectorType::get(self.ctx, lanes as u32, access.ty), ..access })
    }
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
        l.load(lane).map(Scalar::from)
    });
    each.collect()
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
        // With no alignment stated, only each lane is known to be aligned.
        let stated = Modifiers::of(l.ctx, op).alignment;
        let access =
            Access { alignment: stated.map_or(l.bytes(access.ty), |_| access.alignment), ..access };
        results.extend(l.choose(mask.value, |l, is_set| match (is_load, is_set) {
            (true, true) => Ok(vec![l.load(access)?.into()]),
            (true, false) => Ok(vec![given]),
            (false, true) => l.store(access, given.plain("store")?).map(|()| Vec::new()),
            (false, false) => Ok(Vec::new()),
        })?);
    }
    Ok(results)
}
