//! Memory from the heap, and what every allocation has in common.

use pliron_ptr::dialect::{AddFlags, Alignment, PtrAddOp, PtrToIntOp, PtrType, TypeOffsetOp};
use pliron_ptr::fat::{self, Expansion};
use pliron_ptr::flow::Index::{self, Known};
use pliron_ptr::{derive_interfaces, layout, memory_space};
use pliron_ptr_syntax::builtin::DYNAMIC;
use pliron_ptr_syntax::spec::operand_group;
use pliron_ptr_syntax::spec::rule::{INDEX, Rule};

use super::ALIGNMENT;
use super::access::allocation;
use super::source::Source;
use super::types::{MEMREF, memref};
use crate::arith::number_width;
use crate::expand;
use crate::expand::index::{add, multiply, value_of};
use crate::prelude::*;

pub(super) const POINTER: Rule = Rule::new("a `!ptr.ptr`", ir::is::<PtrType>);

define_ops! {
    /// `%m = memref.alloc(%n) {alignment = 64} : memref<?xf32>`: memory from `malloc`.
    AllocOp = "ptr_memref.alloc" as "memref.alloc"
        { (sizes: many, symbols: many) -> result; with_alignment(alignment: Option<Alignment>) } => |spec| allocation(spec);

    /// `memref.dealloc %m : memref<?xf32>`
    DeallocOp = "ptr_memref.dealloc" as "memref.dealloc" { new(memref) } => |spec| spec
        .operands(&[Operand::one("memref", MEMREF)]).format("$memref attr-dict : type($memref)");

    /// `%p = memref.alloc_ptr %bytes : !p`: `malloc`, which is what is left of an [`AllocOp`] once
    /// fat pointers are expanded. MLIR has no such op.
    AllocPtrOp = "ptr_memref.alloc_ptr" as "memref.alloc_ptr" { new(bytes, ty: type) -> result } => |spec| spec
        .operands(&[Operand::one("bytes", INDEX)])
        .results(&[OpResult::one("result", POINTER)])
        .format("$bytes attr-dict : type($result)");

    /// `memref.dealloc_ptr %p : !p`: `free`, which is what is left of a [`DeallocOp`].
    DeallocPtrOp = "ptr_memref.dealloc_ptr" as "memref.dealloc_ptr" { new(ptr) } => |spec| spec
        .operands(&[Operand::one("ptr", POINTER)]).format("$ptr attr-dict : type($ptr)");
}

// The heap is asked for only when an op is expanded: a GPU's module may hold the host's code.
attach! {
    AllocOp => Expansion(alloc),
    AllocPtrOp => Expansion(|r| check_heap(r, r.op.result_type(r.ctx))),
    DeallocPtrOp => Expansion(|r| check_heap(r, r.op.operand_type(r.ctx, 0))),
    DeallocOp => Expansion(|r| {
        check_heap(r, r.op.operand_type(r.ctx, 0))?;
        let allocated = Source::operand(r, 0).allocated(r);
        let free = r.add(|ctx| DeallocPtrOp::new(ctx, allocated));
        r.replace_with(free)
    }),
}
derive_interfaces!(results = 1 for AllocOp, AllocPtrOp);
derive_interfaces!(results = 0 for DeallocOp, DeallocPtrOp);

impl AllocOp {
    /// A memref of type `ty` with these dynamic sizes.
    pub fn new(ctx: &mut Context, ty: TypeHandle, sizes: &[Value]) -> Self {
        OpBuilder::new::<Self>().group(sizes).group(&[]).results(&[ty]).build_as(ctx)
    }
}

fn check_heap(r: &Rewriter<'_>, ty: TypeHandle) -> Result<()> {
    let (target, space) = (&r.env.target, memory_space(r.ctx, ty).expect("the spec asks for one"));
    target.check_heap(space.number(r.ctx, target)?).map_err(|problem| r.op.blame(r.ctx, problem))
}

/// How many elements the allocation `op` must have room for.
pub(super) fn element_count(r: &mut Rewriter<'_>, op: Ptr<Operation>) -> Result<Index> {
    let (ty, dynamic) = (op.result_type(r.ctx), operand_group(r.ctx, op, 0));
    let shape = memref(r.ctx, ty).clone();
    let too_large = |ctx| error!("the size of {} does not fit 64 bits", show(ctx, ty));
    let Some(layout) = shape.layout() else {
        let mut fixed = shape.sizes().iter().filter(|&&size| size != DYNAMIC);
        let fixed = fixed.try_fold(1i64, |count, &size| count.checked_mul(size));
        let fixed = Known(fixed.ok_or_else(|| too_large(r.ctx))?);
        return Ok(dynamic
            .iter()
            .fold(fixed, |count, &size| multiply(r, count, Index::Value(size))));
    };
    let numbers = shape.sizes().iter().chain(&layout.strides).chain([&layout.offset]);
    if numbers.min().is_some_and(|&least| least < 0) {
        return Err(error!("a memref with a layout can be allocated only if its sizes, strides and offset are fixed and not negative")
            .with_help("allocate one without, and take a `memref.subview` of it"));
    }
    let mut dimensions = shape.sizes().iter().zip(&layout.strides);
    let last = dimensions.try_fold(layout.offset, |last, (&size, &stride)| {
        last.checked_add((size - 1).max(0).checked_mul(stride)?)
    });
    Ok(Known(last.and_then(|last| last.checked_add(1)).ok_or_else(|| too_large(r.ctx))?))
}

/// The bytes by which `malloc` may miss the alignment that the op states or its elements need.
fn slack(r: &Rewriter<'_>, element: TypeHandle) -> Result<i64> {
    let stated = ALIGNMENT.get::<Alignment>(r.ctx, r.op).map_or(1, |stated| stated.bytes().into());
    let is_plain =
        is_index(r.ctx, element) || number_width(r.ctx, element).is_some_and(|bits| bits <= 64);
    if is_plain && stated == 1 {
        return Ok(0);
    }
    Ok(layout::of(r.ctx, &r.env.target, element)?.alignment.max(stated).cast_signed() - 1)
}

fn alloc(r: &mut Rewriter<'_>) -> Result<()> {
    let (op, ty, index) = (r.op, r.op.result_type(r.ctx), index_type(r.ctx));
    check_heap(r, ty)?;
    let (element, pointer) = (memref(r.ctx, ty).element(), fat::data_type(r.ctx, ty));
    let (count, slack) = (element_count(r, op)?, slack(r, element)?);
    if let Known(count) = count {
        let (target, count) = (&r.env.target, count.unsigned_abs().into());
        let fits = target.check_size(r.ctx, target.generic.unwrap_or_default(), element, count);
        fits.map_err(|problem| op.blame(r.ctx, problem))?;
    }
    let each = r.value(|ctx| TypeOffsetOp::new(ctx, element, index));
    let bytes = multiply(r, count, Index::Value(each));
    let bytes = add(r, bytes, Known(slack));
    let bytes = value_of(r, bytes);
    let allocated = r.value(|ctx| AllocPtrOp::new(ctx, bytes, pointer));
    let data = if slack == 0 {
        allocated
    } else {
        expand::build(r, |b| {
            let address = b.value(|ctx| PtrToIntOp::new(ctx, allocated, index));
            let padding = ((b.index(0) - address) & b.index(slack)).value;
            b.value(|ctx| PtrAddOp::new(ctx, allocated, padding, AddFlags::None)).value
        })
    };
    let fields = [&[allocated], &operand_group(r.ctx, op, 0)[..]].concat();
    let whole = fat::assemble(r, ty, data, &fields);
    r.replace(&[whole])
}
