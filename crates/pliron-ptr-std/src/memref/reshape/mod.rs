//! Views of the same elements in another shape.

mod expand;

use std::ops::Range;

use pliron_ptr::derive_interfaces;
use pliron_ptr::flow::Index::{self, Known};
use pliron_ptr::flow::{Flow, Pure};
use pliron_ptr::opts::Deterministic;
use pliron_ptr_syntax::builtin::{DYNAMIC, DenseArrayAttr, integer_value};
use pliron_ptr_syntax::spec::Codec;
use pliron_ptr_syntax::spec::rule::INDEX;

use super::types::{RANKED, memref, times};
use super::view::{cannot, parse_list, print_list, verify_same_memory};
use super::{MemRefType, StridedLayout};
use crate::affine::{A_MAP, AffineMap};
use crate::prelude::*;

/// `[[0, 1], [2]]`: for each dimension of the type that has fewer, those of the other.
struct Groups;

impl Codec for Groups {
    fn holds(&self, stored: &dyn Attribute) -> bool {
        stored
            .downcast_ref()
            .is_some_and(|VecAttr(all)| all.iter().all(|group| group.is::<VecAttr>()))
    }
    fn print(&self, p: &mut Printer<'_>, stored: &dyn Attribute) {
        p.text("[").separated(elements(stored), |p, group| {
            p.text("[").separated(elements(&**group), |p, at| p.number_of(&**at)).text("]")
        });
        p.text("]");
    }
}

fn elements(list: &dyn Attribute) -> &[AttrObj] {
    list.downcast_ref::<VecAttr>().map_or(&[], |list| &list.0)
}

/// `(i, j) -> (j, i)`
struct BareMap;

impl Codec for BareMap {
    fn holds(&self, stored: &dyn Attribute) -> bool {
        A_MAP.holds(stored)
    }
    fn parse(&self, p: &mut Parser<'_>) -> Result<Option<AttrObj>> {
        Ok(Some(AffineMap::parse_bare(p)?.into()))
    }
    fn print(&self, p: &mut Printer<'_>, stored: &dyn Attribute) {
        if let Some(map) = stored.downcast_ref::<AffineMap>() {
            map.print_bare(p);
        }
    }
}

const GROUPS: Prop = Prop::field("reassociation", key!("ptr_groups"), &Groups).required();
const SHAPE: Prop =
    Prop::field("static_output_shape", key!("ptr_sizes"), &codec::DENSE_ARRAY).required();
const PERMUTATION: Prop = Prop::field("permutation", key!("ptr_map"), &BareMap).required();
const SOURCE: Operand = Operand::one("source", RANKED);
const RESULT: &[OpResult] = &[OpResult::one("result", RANKED)];

define_ops! {
    /// `%v = memref.collapse_shape %m [[0, 1], [2]] : memref<4x6x?xf32> into memref<24x?xf32>`
    CollapseShapeOp = "ptr_memref.collapse_shape" as "memref.collapse_shape"
        { (source) -> result } => |spec| spec
        .operands(&[SOURCE])
        .results(RESULT)
        .props(&[GROUPS])
        .format("$source $reassociation attr-dict : type($source) into type($result)")
        .verifier(verify_collapse);

    /// `%v = memref.expand_shape %m [[0, 1]] output_shape [%n, 2] : memref<?xf32> into memref<?x2xf32>`
    ExpandShapeOp = "ptr_memref.expand_shape" as "memref.expand_shape"
        { (source, sizes: many) -> result } => |spec| spec
        .operands(&[SOURCE, Operand::many("sizes", INDEX)])
        .results(RESULT)
        .props(&[GROUPS, SHAPE])
        .custom(parse_expand, print_expand)
        .verifier(verify_expand);

    /// `%v = memref.transpose %m (i, j) -> (j, i) : memref<4x8xf32> to memref<8x4xf32, strided<[1, 8]>>`
    TransposeOp = "ptr_memref.transpose" as "memref.transpose"
        { new(source, permutation: AffineMap, ty: type) -> result } => |spec| spec
        .operands(&[SOURCE])
        .results(RESULT)
        .props(&[PERMUTATION])
        .format("$source $permutation attr-dict : type($source) to type($result)")
        .verifier(verify_transpose);
}

attach! {
    CollapseShapeOp | ExpandShapeOp | TransposeOp => Flow(|ctx, op| Role::forward(ctx, op, [0])),
    CollapseShapeOp | ExpandShapeOp | TransposeOp => Pure,
    CollapseShapeOp | ExpandShapeOp | TransposeOp => Deterministic,
}
derive_interfaces!(results = 1 for CollapseShapeOp, ExpandShapeOp, TransposeOp);
derive_interfaces!(effects for CollapseShapeOp, ExpandShapeOp, TransposeOp);

/// The reassociation whose groups have these lengths.
fn groups_of(ctx: &Context, lengths: &[usize]) -> VecAttr {
    let mut numbers = (0..).map(|at| integer_attr(ctx, integer_type(ctx, 64), at));
    let group = |&length: &usize| VecAttr(numbers.by_ref().take(length).collect()).into();
    VecAttr(lengths.iter().map(group).collect())
}

impl CollapseShapeOp {
    /// `source` as a `ty`, each of whose dimensions joins as many as its entry in `groups` says.
    pub fn new(ctx: &mut Context, source: Value, groups: &[usize], ty: TypeHandle) -> Self {
        let mut op = OpBuilder::new::<Self>();
        op.operands(&[source])
            .results(&[ty])
            .set(ctx, &GROUPS, groups_of(ctx, groups))
            .build_as(ctx)
    }
}

impl ExpandShapeOp {
    /// `source` as a `ty` with these dynamic sizes. Each dimension splits into as many as its entry
    /// in `groups` says.
    pub fn new(
        ctx: &mut Context,
        source: Value,
        groups: &[usize],
        sizes: &[Value],
        ty: TypeHandle,
    ) -> Self {
        let shape = ir::downcast::<MemRefType>(ctx, ty).map(|ty| ty.sizes().to_vec());
        OpBuilder::new::<Self>()
            .operands(&[source])
            .group(sizes)
            .results(&[ty])
            .set(ctx, &GROUPS, groups_of(ctx, groups))
            .set(ctx, &SHAPE, DenseArrayAttr::integers(ctx, 64, shape.unwrap_or_default()))
            .build_as(ctx)
    }
}

fn parse_expand(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    let source = p.operand()?;
    GROUPS.parse(p, op)?;
    p.expect_keyword("output_shape")?;
    let sizes = parse_list(p, op, &SHAPE)?;
    p.attr_dict(op)?;
    let from = p.expect(":").and_then(|()| p.ty())?;
    let to = p.expect_keyword("into").and_then(|()| p.ty())?;
    op.operands(&[p.typed_as(source, from)?]).group(&sizes).results(&[to]);
    Ok(())
}

fn print_expand(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let ctx = p.ctx;
    p.text(" ").value(op.operand(ctx, 0)).prop(" ", &GROUPS, op);
    print_list(p.text(" output_shape "), output_shape(ctx, op));
    p.attr_dict(op, &[&GROUPS, &SHAPE]).text(" : ").ty(op.operand_type(ctx, 0));
    p.text(" into ").ty(op.result_type(ctx));
}

fn stated_shape(ctx: &Context, op: Ptr<Operation>) -> Vec<i64> {
    SHAPE.get::<DenseArrayAttr>(ctx, op).map(|shape| shape.values).unwrap_or_default()
}

fn output_shape(ctx: &Context, op: Ptr<Operation>) -> Vec<Index> {
    let mut operands = op.operands(ctx).into_iter().skip(1);
    let size = |number| match number {
        DYNAMIC => operands.next().map_or(Known(number), Index::Value),
        _ => Known(number),
    };
    stated_shape(ctx, op).into_iter().map(size).collect()
}

/// The source's and the result's types.
fn types(ctx: &Context, op: Ptr<Operation>) -> [MemRefType; 2] {
    [op.operand_type(ctx, 0), op.result_type(ctx)].map(|ty| memref(ctx, ty).clone())
}

/// The dimensions of `many` that each dimension of `few` stands for, once their sizes agree.
fn groups(
    ctx: &Context,
    op: Ptr<Operation>,
    few: &[i64],
    many: &[i64],
) -> Result<Vec<Range<usize>>> {
    let (stated, mut groups) = (GROUPS.value::<AttrObj>(ctx, op), Vec::new());
    let (mut end, mut is_ordered) = (0, true);
    for group in elements(&*stated).iter().map(|group| elements(&**group)) {
        let numbers = group.iter().map(|at| integer_value(ctx, &**at));
        let range = end..end + group.len();
        is_ordered &= !range.is_empty() && numbers.eq(range.clone().map(|at| Some(at as i128)));
        end = range.end;
        groups.push(range);
    }
    let is_scalar = few.is_empty() && many.iter().all(|&size| size == 1);
    if !is_ordered || groups.len() != few.len() || end != many.len() && !is_scalar {
        let reason = format!(
            "it needs {} groups of the dimensions below {}, in order",
            few.len(),
            many.len()
        );
        return Err(cannot(ctx, op, reason));
    }
    for (at, group) in groups.iter().enumerate() {
        let sizes = &many[group.clone()];
        let product =
            if sizes.contains(&DYNAMIC) { DYNAMIC } else { sizes.iter().copied().fold(1, times) };
        if product != few[at] {
            return Err(cannot(ctx, op, format_args!("the sizes of group {at} do not agree")));
        }
    }
    Ok(groups)
}

/// Checks that the result's type claims no more than these strides, and the source's offset.
fn verify_strides(ctx: &Context, op: Ptr<Operation>, strides: Vec<i64>) -> Result<()> {
    verify_same_memory(ctx, op)?;
    let [from, to] = types(ctx, op);
    let (offset, stated) = (from.strided().offset, to.strided());
    let admits =
        |stated: i64, actual: i64| stated == actual || stated == DYNAMIC && to.layout().is_some();
    let holds = |at: usize| to.sizes()[at] == 1 || admits(stated.strides[at], strides[at]);
    if admits(stated.offset, offset) && (0..strides.len()).all(holds) {
        return Ok(());
    }
    let (layout, space) =
        (StridedLayout { strides, offset }, pliron::dyn_clone::clone_box(to.space()));
    let right = MemRefType::get(ctx, to.sizes().to_vec(), to.element(), Some(layout), space);
    Err(cannot(ctx, op, format_args!("the view is {}", show(ctx, right))))
}

fn verify_collapse(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let [from, to] = types(ctx, op);
    let (groups, sizes) = (groups(ctx, op, to.sizes(), from.sizes())?, from.sizes());
    let Some(StridedLayout { strides, .. }) = from.layout() else {
        return verify_strides(ctx, op, MemRefType::dense_strides(to.sizes()));
    };
    let mut collapsed = Vec::new();
    for group in groups {
        // No index but 0 is multiplied by the stride of a dimension of one element.
        let wide: Vec<_> = group.clone().filter(|&at| sizes[at] != 1).collect();
        for pair in wide.windows(2) {
            let (outer, dense) = (strides[pair[0]], times(strides[pair[1]], sizes[pair[1]]));
            if outer != dense && ![outer, dense].contains(&DYNAMIC) {
                return Err(cannot(ctx, op, "the dimensions of a group are not contiguous"));
            }
        }
        collapsed.push(match wide[..] {
            [_, .., inner] if sizes[inner] == DYNAMIC => DYNAMIC,
            [.., inner] => strides[inner],
            [] => strides[group.start],
        });
    }
    verify_strides(ctx, op, collapsed)
}

fn verify_expand(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let ([from, to], shape) = (types(ctx, op), stated_shape(ctx, op));
    let groups = groups(ctx, op, from.sizes(), to.sizes())?;
    let agree =
        |(&given, &stated): (&i64, &i64)| given == stated || stated == DYNAMIC && given >= 0;
    if shape.len() != to.sizes().len() || !shape.iter().zip(to.sizes()).all(agree) {
        return Err(cannot(ctx, op, "the type contradicts `output_shape`"));
    }
    ensure!(
        shape.iter().filter(|&&size| size == DYNAMIC).count() + 1
            == op.deref(ctx).get_num_operands(),
        "needs one operand for each of its dynamic sizes"
    );
    let mut strides = MemRefType::dense_strides(to.sizes());
    for (group, &inner) in groups.into_iter().zip(from.layout().iter().flat_map(|it| &it.strides)) {
        group.rev().fold(inner, |stride, at| {
            strides[at] = stride;
            times(stride, shape[at])
        });
    }
    verify_strides(ctx, op, strides)
}

/// The dimension of a transpose's source that each of its result's is.
fn order(ctx: &Context, op: Ptr<Operation>) -> Result<Vec<usize>> {
    let rank = memref(ctx, op.operand_type(ctx, 0)).sizes().len();
    let order =
        TransposeOp { op }.permutation(ctx).permutation().filter(|order| order.len() == rank);
    order.ok_or_else(|| error!("needs a permutation of {rank} dimensions"))
}

fn verify_transpose(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let ([from, to], order) = (types(ctx, op), order(ctx, op)?);
    let reordered = |numbers: &[i64]| order.iter().map(|&at| numbers[at]).collect::<Vec<_>>();
    if reordered(from.sizes()) != to.sizes() {
        return Err(cannot(ctx, op, "the sizes are not in the permutation's order"));
    }
    verify_strides(ctx, op, reordered(&from.strided().strides))
}
