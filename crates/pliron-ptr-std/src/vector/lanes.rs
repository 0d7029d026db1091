//! The ops that make vectors, take them apart, and move their lanes.

use pliron_ptr::flow::{Flow, Index, Pure};
use pliron_ptr::opts::Deterministic;
use pliron_ptr_syntax::builtin::{DYNAMIC, DenseArrayAttr, VectorType};
use pliron_ptr_syntax::parse;
use pliron_ptr_syntax::spec::codec::{DENSE_ARRAY, List};
use pliron_ptr_syntax::spec::rule::{ANY, FLOAT_LIKE, INDEX, Rule};

use super::{VECTOR, has_type, length, one_dimension};
use crate::math::computations;
use crate::prelude::*;

const NUMBERS: List<DenseArrayAttr> = List {
    width: 64,
    from: |ctx, numbers| Some(DenseArrayAttr::integers(ctx, 64, numbers)),
    to: |numbers| numbers.values.clone(),
};
/// One lane, or [`DYNAMIC`] for the last operand.
const POSITION: Prop =
    Prop::field("static_position", key!("ptr_position"), &DENSE_ARRAY).required();
const PICKS: Prop = Prop::field("mask", key!("ptr_picks"), &NUMBERS).required();
const SET_LANES: Prop = Prop::field("mask_dim_sizes", key!("ptr_sizes"), &NUMBERS).required();

const FLOATS: Rule =
    Rule::new("a vector of floats", |ctx, ty| VECTOR.allows(ctx, ty) && FLOAT_LIKE.allows(ctx, ty));
pub(super) const MASK: Rule = Rule::new("a vector of i1", |ctx, ty| {
    VECTOR.allows(ctx, ty) && is_bool(ctx, element_type(ctx, ty))
});
const INDICES: Rule = Rule::new("a vector of index", |ctx, ty| {
    VECTOR.allows(ctx, ty) && is_index(ctx, element_type(ctx, ty))
});
const LANE: Operand = Operand::many("lane", INDEX);

define_ops! {
    /// `%v = vector.broadcast %x : f32 to vector<4xf32>`, also of a vector of one lane.
    BroadcastOp = "ptr_vector.broadcast" as "vector.broadcast" { new(source, ty: type) -> result } => |spec| spec
        .operands(&[Operand::one("source", ANY)])
        .results(&[OpResult::one("result", VECTOR)])
        .format("$source attr-dict : type($source) to type($result)")
        .verifier(|ctx, op| {
            one_dimension(ctx, op)?;
            let (from, to) = (op.operand_type(ctx, 0), op.result_type(ctx));
            let lane = element_type(ctx, to);
            let fits = [lane, VectorType::get(ctx, 1, lane), to].contains(&from);
            ensure!(fits, "cannot make {} of {}", show(ctx, to), show(ctx, from));
            Ok(())
        });

    /// `%x = vector.extract %v[%i] : f32 from vector<4xf32>`. The lane may be a number.
    ExtractOp = "ptr_vector.extract" as "vector.extract" { (source, lane: many) -> result } => |spec| spec
        .operands(&[Operand::one("source", VECTOR), LANE])
        .results(&[OpResult::one("result", ANY)])
        .props(&[POSITION])
        .custom(|p, op| parse_lane(p, op, None), |p, op| print_lane(p, op, 0))
        .verifier(|ctx, op| verify_lane(ctx, op, 0, op.result_type(ctx)));

    /// `%w = vector.insert %x, %v[%i] : f32 into vector<4xf32>`. The lane may be a number.
    InsertOp = "ptr_vector.insert" as "vector.insert" { (value, dest, lane: many) -> result } => |spec| spec
        .operands(&[Operand::one("value", ANY), Operand::one("dest", VECTOR), LANE])
        .results(&[OpResult::like("result", 1)])
        .props(&[POSITION])
        .custom(
            |p, op| {
                let value = p.operand()?;
                p.expect(",")?;
                parse_lane(p, op, Some(value))
            },
            |p, op| print_lane(p, op, 1),
        )
        .verifier(|ctx, op| verify_lane(ctx, op, 1, op.operand_type(ctx, 0)));

    /// `%v = vector.from_elements %x, %y : vector<2xf32>`
    FromElementsOp = "ptr_vector.from_elements" as "vector.from_elements"
        { new(elements: many, ty: type) -> result } => |spec| spec
        .operands(&[Operand::many("elements", ANY)])
        .results(&[OpResult::one("result", VECTOR)])
        .custom(
            |p, op| {
                let elements = p.operands()?;
                let ty = trailing_type(p, op)?;
                let types = vec![element_type(p.ctx, ty); elements.len()];
                op.group(&p.all_typed_as(&elements, &types)?).results(&[ty]);
                Ok(())
            },
            |p, op| {
                let ctx = p.ctx;
                p.text(" ").values(&op.operands(ctx)).attr_dict(op, &[]).text(" : ").ty(op.result_type(ctx));
            },
        )
        .verifier(|ctx, op| are_lanes(ctx, op, &op.operands(ctx), op.result_type(ctx)));

    /// `%x, %y = vector.to_elements %v : vector<2xf32>`
    ToElementsOp = "ptr_vector.to_elements" as "vector.to_elements" { (source) -> elements: many } => |spec| spec
        .operands(&[Operand::one("source", VECTOR)])
        .results(&[OpResult::many("elements")])
        .custom(
            |p, op| {
                let source = p.operand()?;
                let ty = trailing_type(p, op)?;
                let types = vec![element_type(p.ctx, ty); super::lane_count(p.ctx, ty)? as usize];
                op.operands(&[p.typed_as(source, ty)?]).results(&types);
                Ok(())
            },
            |p, op| {
                let ctx = p.ctx;
                p.text(" ").values(&op.operands(ctx)).attr_dict(op, &[]).text(" : ").ty(op.operand_type(ctx, 0));
            },
        )
        .verifier(|ctx, op| are_lanes(ctx, op, &op.results(ctx), op.operand_type(ctx, 0)));

    /// `%w = vector.shuffle %a, %b [0, 5] : vector<4xf32>, vector<2xf32>`. The lanes of `b` are
    /// numbered after those of `a`, and -1 is poison.
    ShuffleOp = "ptr_vector.shuffle" as "vector.shuffle" { (v1, v2) -> result } => |spec| spec
        .operands(&[Operand::one("v1", VECTOR), Operand::one("v2", VECTOR)])
        .results(&[OpResult::inferred("result", shuffled_type)])
        .props(&[PICKS])
        .format("$v1, $v2 $mask attr-dict : type($v1), type($v2)");

    /// `%r = vector.fma %a, %b, %c : vector<4xf32>`, which is `math.fma`.
    FmaOp = "ptr_vector.fma" as "vector.fma" { new(lhs, rhs, acc) -> result } => |spec| spec
        .operands(&[Operand::one("lhs", FLOATS), Operand::like("rhs", 0), Operand::like("acc", 0)])
        .results(&[OpResult::like("result", 0)])
        .format("$lhs, $rhs, $acc attr-dict : type($lhs)");

    /// `%v = vector.step : vector<4xindex>`: the number of each lane.
    StepOp = "ptr_vector.step" as "vector.step" { new(ty: type) -> result } => |spec| spec
        .results(&[OpResult::one("result", INDICES)])
        .format("attr-dict : type($result)")
        .verifier(one_dimension);

    /// `%mask = vector.create_mask %n : vector<4xi1>`: the lanes below `n`, which is signed.
    CreateMaskOp = "ptr_vector.create_mask" as "vector.create_mask" { new(count, ty: type) -> result } => |spec| spec
        .operands(&[Operand::one("count", INDEX)])
        .results(&[OpResult::one("result", MASK)])
        .custom(
            |p, op| {
                let counts = p.operands()?;
                let (ty, indices) = (trailing_type(p, op)?, vec![index_type(p.ctx); counts.len()]);
                op.operands(&p.all_typed_as(&counts, &indices)?).results(&[ty]);
                Ok(())
            },
            |p, op| {
                let ctx = p.ctx;
                p.text(" ").values(&op.operands(ctx)).attr_dict(op, &[]).text(" : ").ty(op.result_type(ctx));
            },
        )
        .verifier(one_dimension);

    /// `%mask = vector.constant_mask [3] : vector<4xi1>`: the first so many lanes.
    ConstantMaskOp = "ptr_vector.constant_mask" as "vector.constant_mask" { () -> result } => |spec| spec
        .results(&[OpResult::one("result", MASK)])
        .props(&[SET_LANES])
        .format("$mask_dim_sizes attr-dict : type($result)")
        .verifier(|ctx, op| {
            one_dimension(ctx, op)?;
            let (counts, most) = (numbers(ctx, op, &SET_LANES), length(ctx, op.result_type(ctx)));
            ensure!(matches!(counts[..], [count] if (0..=most).contains(&count)), "needs one count from 0 to {most}");
            Ok(())
        });
}

computations!(BroadcastOp, ExtractOp, InsertOp, FromElementsOp, ToElementsOp, ShuffleOp, FmaOp);
computations!(StepOp, CreateMaskOp, ConstantMaskOp);

attach! {
    BroadcastOp | ExtractOp => Flow(|ctx, op| Role::forward(ctx, op, [0])),
    InsertOp | ShuffleOp => Flow(|ctx, op| Role::forward(ctx, op, 0..2)),
    FromElementsOp => Flow(|ctx, op| Role::forward(ctx, op, 0..op.deref(ctx).get_num_operands())),
}

impl ExtractOp {
    /// Takes the lane at `position` from `source`.
    pub fn new(ctx: &mut Context, source: Value, position: Index) -> Self {
        let (mut op, lane) =
            (OpBuilder::new::<Self>(), element_type(ctx, ir::type_of(ctx, source)));
        at_lane(ctx, op.operands(&[source]).results(&[lane]), position).build_as(ctx)
    }

    /// The lane. The result is poison if the vector has no such lane.
    pub fn position(self, ctx: &Context) -> Index {
        position(ctx, self.op)
    }
}

impl InsertOp {
    /// `dest` with `value` in the lane at `position`.
    pub fn new(ctx: &mut Context, value: Value, dest: Value, position: Index) -> Self {
        at_lane(ctx, OpBuilder::new::<Self>().operands(&[value, dest]), position).build_as(ctx)
    }

    /// The lane. The result is poison if the vector has no such lane.
    pub fn position(self, ctx: &Context) -> Index {
        position(ctx, self.op)
    }
}

impl ShuffleOp {
    /// The lanes of `v1` and `v2` that `mask` lists.
    pub fn new(ctx: &mut Context, v1: Value, v2: Value, mask: &[i64]) -> Self {
        let mask = DenseArrayAttr::integers(ctx, 64, mask.to_vec());
        OpBuilder::new::<Self>().operands(&[v1, v2]).set(ctx, &PICKS, mask).build_as(ctx)
    }

    /// The lane that each lane of the result is.
    pub fn mask(self, ctx: &Context) -> Vec<i64> {
        numbers(ctx, self.op, &PICKS)
    }
}

impl ToElementsOp {
    /// Takes `source` apart.
    pub fn new(ctx: &mut Context, source: Value) -> Self {
        let ty = ir::type_of(ctx, source);
        let types = vec![element_type(ctx, ty); length(ctx, ty) as usize];
        OpBuilder::new::<Self>().operands(&[source]).results(&types).build_as(ctx)
    }
}

impl ConstantMaskOp {
    /// The mask of type `ty` whose first `count` lanes are set.
    pub fn new(ctx: &mut Context, count: i64, ty: TypeHandle) -> Self {
        let counts = DenseArrayAttr::integers(ctx, 64, [count]);
        OpBuilder::new::<Self>().results(&[ty]).set(ctx, &SET_LANES, counts).build_as(ctx)
    }

    /// How many lanes are set.
    pub fn count(self, ctx: &Context) -> i64 {
        numbers(ctx, self.op, &SET_LANES).first().copied().unwrap_or(0)
    }
}

fn numbers(ctx: &Context, op: Ptr<Operation>, prop: &Prop) -> Vec<i64> {
    prop.get::<DenseArrayAttr>(ctx, op).map(|list| list.values).unwrap_or_default()
}

fn at_lane<'b>(ctx: &Context, op: &'b mut OpBuilder, position: Index) -> &'b mut OpBuilder {
    let (number, operand) = match position {
        Index::Known(number) => (number, None),
        Index::Value(value) => (DYNAMIC, Some(value)),
    };
    op.group(operand.as_slice()).set(ctx, &POSITION, DenseArrayAttr::integers(ctx, 64, [number]))
}

fn position(ctx: &Context, op: Ptr<Operation>) -> Index {
    match numbers(ctx, op, &POSITION).first().copied().unwrap_or(0) {
        DYNAMIC => Index::Value(op.operand(ctx, op.deref(ctx).get_num_operands() - 1)),
        number => Index::Known(number),
    }
}

fn trailing_type(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<TypeHandle> {
    p.attr_dict(op)?;
    p.expect(":")?;
    p.ty()
}

/// Reads an extraction or, after the `inserted` value, an insertion.
fn parse_lane(
    p: &mut Parser<'_>,
    op: &mut OpBuilder,
    inserted: Option<parse::Operand>,
) -> Result<()> {
    let (vector, mut lanes) = (p.operand()?, Vec::new());
    let numbers = p.list("[", "]", |p| {
        if p.peek() != b'%' {
            return p.integer();
        }
        let lane = p.operand()?;
        lanes.push(p.typed_as(lane, index_type(p.ctx))?);
        Ok(DYNAMIC)
    })?;
    let lane = trailing_type(p, op)?;
    p.expect_keyword(if inserted.is_some() { "into" } else { "from" })?;
    let ty = p.ty()?;
    match inserted {
        Some(value) => op.operands(&[p.typed_as(value, lane)?]).results(&[ty]),
        None => op.results(&[lane]),
    };
    op.operands(&[p.typed_as(vector, ty)?]).group(&lanes);
    op.set(p.ctx, &POSITION, DenseArrayAttr::integers(p.ctx, 64, numbers));
    Ok(())
}

/// The vector is the operand at `vector`.
fn print_lane(p: &mut Printer<'_>, op: Ptr<Operation>, vector: usize) {
    let ctx = p.ctx;
    let (opening, word) = if vector == 0 { ("[", " from ") } else { (" [", " into ") };
    p.text(" ").values(&op.operands_in(ctx, 0..vector + 1)).text(opening);
    match position(ctx, op) {
        Index::Known(number) => p.number(number),
        Index::Value(value) => p.value(value),
    };
    let ty = op.operand_type(ctx, vector);
    p.text("]").attr_dict(op, &[&POSITION]).text(" : ").ty(element_type(ctx, ty)).text(word).ty(ty);
}

fn verify_lane(ctx: &Context, op: Ptr<Operation>, vector: usize, lane: TypeHandle) -> Result<()> {
    one_dimension(ctx, op)?;
    let (ty, dynamic) =
        (op.operand_type(ctx, vector), op.deref(ctx).get_num_operands() - vector - 1);
    let fits = match (&numbers(ctx, op, &POSITION)[..], dynamic) {
        ([DYNAMIC], 1) => true,
        ([number], 0) => (-1..length(ctx, ty)).contains(number),
        _ => false,
    };
    ensure!(fits, "needs one position in {}", show(ctx, ty));
    has_type(ctx, "lane", lane, element_type(ctx, ty))
}

fn are_lanes(ctx: &Context, op: Ptr<Operation>, values: &[Value], ty: TypeHandle) -> Result<()> {
    one_dimension(ctx, op)?;
    let fits = is_fixed(ctx, ty) && values.len() as i64 == length(ctx, ty);
    ensure!(fits, "has {} elements for {}", values.len(), show(ctx, ty));
    let lane = element_type(ctx, ty);
    values.iter().try_for_each(|&value| has_type(ctx, "elements", ir::type_of(ctx, value), lane))
}

fn is_fixed(ctx: &Context, ty: TypeHandle) -> bool {
    Shape::of(ctx, ty).is_some_and(|shape| shape.scalable == 0)
}

fn shuffled_type(ctx: &Context, op: Ptr<Operation>) -> Result<TypeHandle> {
    one_dimension(ctx, op)?;
    let [first, second] = [0, 1].map(|position| op.operand_type(ctx, position));
    ensure!(is_fixed(ctx, first) && is_fixed(ctx, second), "cannot take scalable vectors");
    let (lane, mask) = (element_type(ctx, first), numbers(ctx, op, &PICKS));
    has_type(ctx, "lanes", element_type(ctx, second), lane)?;
    let end = length(ctx, first) + length(ctx, second);
    let fits = !mask.is_empty() && mask.iter().all(|pick| (-1..end).contains(pick));
    ensure!(fits, "needs a mask of lanes from -1 to {}", end - 1);
    Ok(VectorType::get(ctx, mask.len() as u32, lane))
}
