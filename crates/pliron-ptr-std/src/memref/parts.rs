//! Ops on the parts of a memref: its data pointer, its rank and its other fields.

use pliron_ptr::derive_interfaces;
use pliron_ptr::dialect::{AddFlags, Alignment, PtrAddOp, PtrToIntOp};
use pliron_ptr::effects::IntegerCast;
use pliron_ptr::fat::{self, Expansion};
use pliron_ptr::flow::Index::{self, Known};
use pliron_ptr::flow::{Flow, Promise, Pure, Step};
use pliron_ptr::opts::Deterministic;
use pliron_ptr_syntax::builtin::DYNAMIC;
use pliron_ptr_syntax::print::show_all;
use pliron_ptr_syntax::spec::codec::{Generic, Number};
use pliron_ptr_syntax::spec::rule::INDEX;

use super::MemRefType;
use super::heap::POINTER;
use super::source::Source;
use super::types::{MEMREF, OFFSET, RANKED, memref};
use super::view::cannot;
use crate::expand::index::value_of;
use crate::prelude::*;

const ALIGNMENT: Prop = Prop::field(
    "alignment",
    key!("ptr_alignment"),
    &Number::new(
        "an alignment that is a power of two, at most 2^30",
        Generic::Integer(32),
        |bytes| Alignment::new(bytes).filter(|_| bytes <= 1 << 30),
        |alignment| alignment.bytes().into(),
    ),
)
.required();
const AN_INDEX: &[OpResult] = &[OpResult::inferred("result", |ctx, _| Ok(index_type(ctx)))];

define_ops! {
    /// `%v = memref.view %bytes[%shift][%n] : memref<?xi8> to memref<?x4xf32>`: bytes as other elements.
    ViewOp = "ptr_memref.view" as "memref.view" { new(source, shift, sizes: many, ty: type) -> result } => |spec| spec
        .operands(&[Operand::one("source", RANKED), Operand::one("shift", INDEX), Operand::many("sizes", INDEX)])
        .results(&[OpResult::one("result", RANKED)])
        .format("$source[$shift][$sizes] attr-dict : type($source) to type($result)")
        .verifier(verify_view);

    /// `%a = memref.assume_alignment %m, 16 : memref<?xf32>`: promises that of its first element.
    AssumeAlignmentOp = "ptr_memref.assume_alignment" as "memref.assume_alignment"
        { new(memref, alignment: Alignment) -> result } => |spec| spec
        .operands(&[Operand::one("memref", RANKED)])
        .results(&[OpResult::like("result", 0)])
        .props(&[ALIGNMENT])
        .format("$memref, $alignment attr-dict : type($memref)");

    /// `memref.assume_alignment_ptr %p, 16 : !p`, which is what is left of an [`AssumeAlignmentOp`]
    /// once fat pointers are expanded. MLIR has no such op.
    AssumeAlignmentPtrOp = "ptr_memref.assume_alignment_ptr" as "memref.assume_alignment_ptr"
        { new(ptr, alignment: Alignment) } => |spec| spec
        .operands(&[Operand::one("ptr", POINTER)]).props(&[ALIGNMENT]).format("$ptr, $alignment attr-dict : type($ptr)");

    /// `%base, %offset, %size, %stride = memref.extract_strided_metadata %m : memref<?xf32> -> memref<f32>, index, index, index`
    ExtractStridedMetadataOp = "ptr_memref.extract_strided_metadata" as "memref.extract_strided_metadata"
        { new(source, types: types) -> results: many } => |spec| spec
        .operands(&[Operand::one("source", RANKED)])
        .results(&[OpResult::many("results")])
        .format("$source : type($source) -> type($results) attr-dict")
        .verifier(verify_metadata);

    /// `%i = memref.extract_aligned_pointer_as_index %m : memref<?xf32> -> index`: the address of
    /// its data, without the offset.
    ExtractAlignedPointerOp = "ptr_memref.extract_aligned_pointer_as_index" as "memref.extract_aligned_pointer_as_index"
        { new(source) -> result } => |spec| spec
        .operands(&[Operand::one("source", MEMREF)])
        .results(AN_INDEX)
        .format("$source : type($source) -> type($result) attr-dict");

    /// `%n = memref.rank %m : memref<*xf32>`
    RankOp = "ptr_memref.rank" as "memref.rank" { new(memref) -> result } => |spec| spec
        .operands(&[Operand::one("memref", MEMREF)]).results(AN_INDEX).format("$memref attr-dict : type($memref)");
}

attach! {
    ViewOp => Expansion(view),
    AssumeAlignmentOp => Expansion(|r| {
        let own = AssumeAlignmentOp { op: r.op };
        let (whole, alignment) = (own.memref(r.ctx), own.alignment(r.ctx));
        let first = Source::of(r, whole).address(r, &[], AddFlags::Inbounds)?;
        r.add(|ctx| AssumeAlignmentPtrOp::new(ctx, first, alignment));
        r.replace(&[whole])
    }),
    ExtractStridedMetadataOp => Expansion(metadata),
    ExtractAlignedPointerOp => Expansion(|r| {
        let data = Source::operand(r, 0).data(r);
        let cast = r.add(|ctx| PtrToIntOp::new(ctx, data, index_type(ctx)));
        r.replace_with(cast)
    }),
    RankOp => Expansion(|r| {
        let source = Source::operand(r, 0);
        let rank = source.descriptor().map_or(Known(source.rank as i64), |it| Index::Value(it.rank));
        let rank = value_of(r, rank);
        r.replace(&[rank])
    }),

    ViewOp => Flow(|ctx, op| {
        // An offset of zero folds to its operand, which this is only if it keeps the sizes.
        if op.operand_type(ctx, 0) == op.result_type(ctx) {
            return Role::Derive;
        }
        Role::Offset(vec![Step::Bytes(Index::Value(ViewOp { op }.shift(ctx)))], Promise::InBounds)
    }),
    AssumeAlignmentOp | ExtractStridedMetadataOp => Flow(|ctx, op| Role::forward(ctx, op, [0])),
    AssumeAlignmentPtrOp | RankOp => Flow(|_, _| Role::Inspect),
    ExtractAlignedPointerOp => Flow(|_, _| Role::ToInteger),
    ExtractAlignedPointerOp => IntegerCast,
    ViewOp | AssumeAlignmentOp | ExtractStridedMetadataOp | ExtractAlignedPointerOp | RankOp => Pure,
    ViewOp | AssumeAlignmentOp | ExtractStridedMetadataOp | ExtractAlignedPointerOp | RankOp => Deterministic,
}
derive_interfaces!(results = 1 for ViewOp, AssumeAlignmentOp, ExtractAlignedPointerOp, RankOp);
derive_interfaces!(effects for ViewOp, AssumeAlignmentOp, ExtractStridedMetadataOp, ExtractAlignedPointerOp, RankOp);

fn verify_view(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let byte = integer_type(ctx, 8);
    let (from, to) = (memref(ctx, op.operand_type(ctx, 0)), memref(ctx, op.result_type(ctx)));
    let dynamic = to.sizes().iter().filter(|&&size| size == DYNAMIC).count();
    let reason = if from.element() != byte || from.sizes().len() != 1 {
        "the source must have one dimension of `i8`"
    } else if from.layout().or(to.layout()).is_some() {
        "neither may have a layout"
    } else if from.space() != to.space() {
        "the memory spaces differ"
    } else if dynamic != (ViewOp { op }).sizes(ctx).len() {
        "it needs one operand for each dynamic size"
    } else {
        return Ok(());
    };
    Err(cannot(ctx, op, reason))
}

fn verify_metadata(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let source = memref(ctx, op.operand_type(ctx, 0)).clone();
    let space = pliron::dyn_clone::clone_box(source.space());
    let mut wanted = vec![index_type(ctx); 2 + 2 * source.sizes().len()];
    wanted[0] = MemRefType::get(ctx, Vec::new(), source.element(), None, space);
    let given = ir::types_of(ctx, &op.results(ctx));
    ensure!(
        given == wanted,
        "must give ({}), but gives ({})",
        show_all(ctx, &wanted),
        show_all(ctx, &given)
    );
    Ok(())
}

fn view(r: &mut Rewriter<'_>) -> Result<()> {
    let (own, source) = (ViewOp { op: r.op }, Source::operand(r, 0));
    let (shift, ty, bytes) = (own.shift(r.ctx), r.op.result_type(r.ctx), source.data(r));
    let data = r.value(|ctx| PtrAddOp::new(ctx, bytes, shift, AddFlags::Inbounds));
    let fields = [&[source.allocated(r)], &own.sizes(r.ctx)[..]].concat();
    let view = fat::assemble(r, ty, data, &fields);
    r.replace(&[view])
}

fn metadata(r: &mut Rewriter<'_>) -> Result<()> {
    let (source, ty) = (Source::operand(r, 0), r.op.result_type(r.ctx));
    let data = source.data(r);
    let mut results = vec![source.view(r, ty, data, |_, _| Known(0))];
    for position in OFFSET..=OFFSET + 2 * source.rank {
        let number = source.field(r, position);
        results.push(value_of(r, number));
    }
    r.replace(&results)
}
