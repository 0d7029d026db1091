//! Other views of the same memory.

use pliron_ptr::dialect::SpaceCastOp;
use pliron_ptr::effects::{SpaceCast, TargetRule};
use pliron_ptr::flow::Index;
use pliron_ptr_syntax::builtin::{DYNAMIC, DenseArrayAttr};
use pliron_ptr_syntax::spec::operand_group;
use pliron_ptr_syntax::spec::rule::{INDEX, Rule};

use super::types::{MEMREF, RANKED, memref, plus, times};
use super::{MemRefType, StridedLayout};
use crate::arith::cast;
use crate::prelude::*;

/// The offsets, sizes and strides of a view. Each [`DYNAMIC`] among them stands for an operand.
const LISTS: [Prop; 3] = [
    Prop::field("static_offsets", key!("ptr_offsets"), &codec::DENSE_ARRAY).required(),
    Prop::field("static_sizes", key!("ptr_sizes"), &codec::DENSE_ARRAY).required(),
    Prop::field("static_strides", key!("ptr_strides"), &codec::DENSE_ARRAY).required(),
];

const SUBVIEW: [&str; 3] = [""; 3];
const REINTERPRET: [&str; 3] = ["to offset :", ", sizes :", ", strides :"];

const fn view(spec: OpSpec, source: Rule) -> OpSpec {
    spec.operands(&[
        Operand::one("source", source),
        Operand::many("offsets", INDEX),
        Operand::many("sizes", INDEX),
        Operand::many("strides", INDEX),
    ])
    .results(&[OpResult::one("result", RANKED)])
    .props(&LISTS)
}

define_ops! {
    /// `%v = memref.cast %m : memref<4xf32> to memref<?xf32>`: knows more or less of the same view.
    CastOp = "ptr_memref.cast" as "memref.cast" { new(value, ty: type) -> result } => |spec| cast(spec, MEMREF, MEMREF).verifier(verify_cast);

    /// `%v = memref.memory_space_cast %m : memref<4xf32, 1> to memref<4xf32>`
    MemorySpaceCastOp = "ptr_memref.memory_space_cast" as "memref.memory_space_cast"
        { new(value, ty: type) -> result } => |spec| cast(spec, MEMREF, MEMREF).verifier(|ctx, op| {
        let (from, to) = (memref(ctx, op.operand_type(ctx, 0)), memref(ctx, op.result_type(ctx)));
        let same = (from.is_ranked(), from.sizes(), from.element(), from.layout()) == (to.is_ranked(), to.sizes(), to.element(), to.layout());
        if same { Ok(()) } else { Err(cannot(ctx, op, "only the space may differ")) }
    });

    /// `%v = memref.subview %m[%i] [4] [1] : memref<?xf32> to memref<4xf32, strided<[1], offset: ?>>`
    SubViewOp = "ptr_memref.subview" as "memref.subview"
        { (source, offsets: many, sizes: many, strides: many) -> result } => |spec| view(spec, RANKED)
        .custom(|p, op| parse(p, op, SUBVIEW), |p, op| print(p, op, ["", " ", " "]))
        .verifier(|ctx, op| kept_dimensions(ctx, op).map(drop));

    /// `%v = memref.reinterpret_cast %m to offset: [0], sizes: [%n], strides: [1] : ... to ...`
    ReinterpretCastOp = "ptr_memref.reinterpret_cast" as "memref.reinterpret_cast"
        { (source, offsets: many, sizes: many, strides: many) -> result } => |spec| view(spec, MEMREF)
        .custom(|p, op| parse(p, op, REINTERPRET), |p, op| print(p, op, [" to offset: ", ", sizes: ", ", strides: "]))
        .verifier(verify_reinterpret);
}

attach! {
    MemorySpaceCastOp => SpaceCast,
    MemorySpaceCastOp => TargetRule(SpaceCastOp::check_memory),
}

macro_rules! views {
    ($($op:ident),+) => {$(
        impl $op {
            /// The view of `source` with these offsets, sizes and strides, as a `ty`.
            pub fn new(ctx: &mut Context, source: Value, lists: [&[Index]; 3], ty: TypeHandle) -> Self {
                with_lists(ctx, OpBuilder::new::<Self>().operands(&[source]).results(&[ty]), lists).build_as(ctx)
            }

            /// Its offsets, sizes and strides. The accessors of those names give only the dynamic ones.
            pub fn lists(self, ctx: &Context) -> [Vec<Index>; 3] {
                lists(ctx, self.op)
            }
        }
    )+};
}

views!(SubViewOp, ReinterpretCastOp);

fn with_lists<'b>(ctx: &Context, op: &'b mut OpBuilder, lists: [&[Index]; 3]) -> &'b mut OpBuilder {
    for (prop, list) in LISTS.iter().zip(lists) {
        let (mut numbers, mut operands) = (Vec::new(), Vec::new());
        for &entry in list {
            match entry {
                Index::Known(number) => numbers.push(number),
                Index::Value(value) => {
                    numbers.push(DYNAMIC);
                    operands.push(value);
                }
            }
        }
        op.group(&operands).set(ctx, prop, DenseArrayAttr::integers(ctx, 64, numbers));
    }
    op
}

fn numbers(ctx: &Context, op: Ptr<Operation>) -> [Vec<i64>; 3] {
    LISTS
        .map(|list| list.get::<DenseArrayAttr>(ctx, op).map(|list| list.values).unwrap_or_default())
}

/// The offsets, sizes and strides.
pub(super) fn lists(ctx: &Context, op: Ptr<Operation>) -> [Vec<Index>; 3] {
    let mut operands = op.operands(ctx).into_iter().skip(1);
    let mut index = |number| match number {
        DYNAMIC => operands.next().map_or(Index::Known(number), Index::Value),
        _ => Index::Known(number),
    };
    numbers(ctx, op).map(|numbers| numbers.into_iter().map(&mut index).collect())
}

/// Reads `[4, %n]` into the property `list`, and gives its operands.
pub(super) fn parse_list(
    p: &mut Parser<'_>,
    op: &mut OpBuilder,
    list: &Prop,
) -> Result<Vec<Value>> {
    let mut operands = Vec::new();
    let numbers = p.list("[", "]", |p| {
        if p.peek() != b'%' {
            return p.integer();
        }
        let operand = p.operand()?;
        operands.push(p.typed_as(operand, index_type(p.ctx))?);
        Ok(DYNAMIC)
    })?;
    op.set(p.ctx, list, DenseArrayAttr::integers(p.ctx, 64, numbers));
    Ok(operands)
}

pub(super) fn print_list(p: &mut Printer<'_>, list: Vec<Index>) {
    p.text("[").separated(list, |p, entry| match entry {
        Index::Known(number) => p.number(number),
        Index::Value(value) => p.value(value),
    });
    p.text("]");
}

fn parse(p: &mut Parser<'_>, op: &mut OpBuilder, introductions: [&str; 3]) -> Result<()> {
    let source = p.operand()?;
    let mut groups = Vec::new();
    for (list, introduction) in LISTS.iter().zip(introductions) {
        introduction.split_whitespace().try_for_each(|token| p.expect(token))?;
        groups.push(parse_list(p, op, list)?);
    }
    p.attr_dict(op)?;
    let from = p.expect(":").and_then(|()| p.ty())?;
    let to = p.expect_keyword("to").and_then(|()| p.ty())?;
    op.operands(&[p.typed_as(source, from)?]).results(&[to]);
    for group in &groups {
        op.group(group);
    }
    Ok(())
}

fn print(p: &mut Printer<'_>, op: Ptr<Operation>, introductions: [&str; 3]) {
    let ctx = p.ctx;
    p.text(" ").value(op.operand(ctx, 0));
    for (list, introduction) in lists(ctx, op).into_iter().zip(introductions) {
        print_list(p.text(introduction), list);
    }
    p.attr_dict(op, &LISTS.each_ref())
        .text(" : ")
        .ty(op.operand_type(ctx, 0))
        .text(" to ")
        .ty(op.result_type(ctx));
}

pub(super) fn cannot(
    ctx: &Context,
    op: Ptr<Operation>,
    reason: impl std::fmt::Display,
) -> Diagnostic {
    error!(
        "cannot make {} of {}: {reason}",
        show(ctx, op.result_type(ctx)),
        show(ctx, op.operand_type(ctx, 0))
    )
}

pub(super) fn verify_same_memory(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let (from, to) = (memref(ctx, op.operand_type(ctx, 0)), memref(ctx, op.result_type(ctx)));
    if from.element() != to.element() {
        return Err(cannot(ctx, op, "the element types differ"));
    }
    if from.space() != to.space() {
        let error = cannot(ctx, op, "the memory spaces differ");
        return Err(error.with_help("change the space with `memref.memory_space_cast`"));
    }
    Ok(())
}

fn verify_cast(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    verify_same_memory(ctx, op)?;
    let (from, to) = (memref(ctx, op.operand_type(ctx, 0)), memref(ctx, op.result_type(ctx)));
    if from.is_ranked() != to.is_ranked() {
        return Ok(());
    }
    let agree = |a: i64, b: i64| a == b || a == DYNAMIC || b == DYNAMIC;
    let (old, new) = (from.strided(), to.strided());
    let dimension = |at: usize| {
        let sizes = [from.sizes()[at], to.sizes()[at]];
        // No index but 0 is multiplied by the stride of a dimension of one element.
        agree(sizes[0], sizes[1]) && (sizes.contains(&1) || agree(old.strides[at], new.strides[at]))
    };
    let fits = from.is_ranked()
        && from.sizes().len() == to.sizes().len()
        && agree(old.offset, new.offset)
        && (0..to.sizes().len()).all(dimension);
    if fits {
        Ok(())
    } else {
        Err(cannot(ctx, op, "their sizes, strides or offsets contradict each other"))
    }
}

/// The lists of a view, once they are known to be of these lengths and to match the operands.
fn checked_numbers(
    ctx: &Context,
    op: Ptr<Operation>,
    lengths: [usize; 3],
) -> Result<[Vec<i64>; 3]> {
    verify_same_memory(ctx, op)?;
    let numbers = numbers(ctx, op);
    for (position, what) in ["offsets", "sizes", "strides"].into_iter().enumerate() {
        let list = &numbers[position];
        ensure!(
            list.len() == lengths[position],
            "needs {} {what}, but is given {}",
            lengths[position],
            list.len()
        );
        ensure!(
            list.iter().filter(|&&number| number == DYNAMIC).count()
                == operand_group(ctx, op, position + 1).len(),
            "needs one operand for each of its dynamic {what}"
        );
        ensure!(
            what == "strides" || list.iter().all(|&number| number >= 0 || number == DYNAMIC),
            "cannot have negative {what}"
        );
    }
    Ok(numbers)
}

fn verify_reinterpret(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let to = memref(ctx, op.result_type(ctx));
    let (layout, rank) = (to.strided(), to.sizes().len());
    let given = checked_numbers(ctx, op, [1, rank, rank])?;
    for (what, (given, stated)) in ["offset", "sizes", "strides"]
        .into_iter()
        .zip(given.iter().zip([&[layout.offset][..], to.sizes(), &layout.strides]))
    {
        if given.iter().zip(stated).any(|(given, &stated)| stated != DYNAMIC && stated != *given) {
            return Err(cannot(ctx, op, format_args!("the type contradicts the given {what}")));
        }
    }
    Ok(())
}

/// The dimensions of a subview's source that its result has. It may drop those of size 1.
pub(super) fn kept_dimensions(ctx: &Context, op: Ptr<Operation>) -> Result<Vec<usize>> {
    let (from, to) = (memref(ctx, op.operand_type(ctx, 0)), memref(ctx, op.result_type(ctx)));
    let rank = from.sizes().len();
    let [offsets, sizes, steps] = checked_numbers(ctx, op, [rank; 3])?;
    for at in (0..rank)
        .filter(|&at| from.sizes()[at] != DYNAMIC && offsets[at] != DYNAMIC && sizes[at] != 0)
    {
        let known = sizes[at] != DYNAMIC && steps[at] != DYNAMIC;
        let last = i128::from(offsets[at])
            + if known { i128::from(sizes[at] - 1) * i128::from(steps[at]) } else { 0 };
        ensure!(
            offsets[at] < from.sizes()[at] && (0..from.sizes()[at].into()).contains(&last),
            "reaches outside dimension {at} of its source"
        );
    }
    let (old, new) = (from.strided(), to.strided());
    let offset = offsets
        .iter()
        .zip(&old.strides)
        .fold(old.offset, |sum, (&offset, &stride)| plus(sum, times(offset, stride)));
    let strides: Vec<_> =
        steps.iter().zip(&old.strides).map(|(&step, &stride)| times(step, stride)).collect();
    let mut kept = Vec::new();
    let fits = (0..rank).all(|at| {
        let is_next = (to.sizes().get(kept.len()), new.strides.get(kept.len()))
            == (Some(&sizes[at]), Some(&strides[at]));
        kept.extend(is_next.then_some(at));
        is_next || sizes[at] == 1
    });
    if fits && kept.len() == to.sizes().len() && offset == new.offset {
        return Ok(kept);
    }
    let full: TypeHandle = MemRefType::get(
        ctx,
        sizes,
        from.element(),
        Some(StridedLayout { strides, offset }),
        pliron::dyn_clone::clone_box(from.space()),
    );
    Err(cannot(
        ctx,
        op,
        format_args!(
            "the view is {}, from which only dimensions of size 1 may be dropped",
            show(ctx, full)
        ),
    ))
}
