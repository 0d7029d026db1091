//! Affine maps and sets, and the ops that apply them. [`EXPAND`](pliron_ptr::fat::EXPAND) rewrites
//! each op in terms of `arith`, `scf` and `ptr`.
//!
//! Any index may be a dimension or a symbol. MLIR restricts them for the sake of its loop
//! transformations, of which there are none here.

mod expand;
mod expr;
mod map;
mod syntax;

use pliron::builtin::op_interfaces::IsTerminatorInterface;
use pliron_ptr::derive_interfaces;
use pliron_ptr::effects::MemoryAccess;
use pliron_ptr::flow::{Extent, Flow, Pure};
use pliron_ptr::opts::Deterministic;
use pliron_ptr::space::AccessKind;
use pliron_ptr_syntax::builtin::IndexAttr;
use pliron_ptr_syntax::spec::codec::Plain;
use pliron_ptr_syntax::spec::rule::INDEX;

pub(crate) use expr::{Leaf, Operator};
pub use map::{AffineMap, IntegerSet};

use crate::memref::{RANKED, element_access, memref};
use crate::prelude::*;
use crate::{flow, scf};

pub(crate) const A_MAP: Plain = Plain(|attr| attr.is::<AffineMap>());
const MAP: Prop = Prop::field("map", key!("ptr_map"), &A_MAP).required();
const LOWER: Prop = Prop::field("lowerBoundMap", key!("ptr_lower"), &A_MAP).required();
const UPPER: Prop = Prop::field("upperBoundMap", key!("ptr_upper"), &A_MAP).required();
const STEP: Prop =
    Prop::field("step", key!("ptr_step"), &Plain(|attr| attr.is::<IndexAttr>())).required();
const CONDITION: Prop =
    Prop::field("condition", key!("ptr_set"), &Plain(|attr| attr.is::<IntegerSet>())).required();

const INPUTS: Operand = Operand::many("inputs", INDEX);
const MEMREF: Operand = Operand::one("memref", RANKED);
const VALUES: Operand = Operand::many("values", rule::ANY);
const RESULTS: &[OpResult] = &[OpResult::many("results")];

const fn application(spec: OpSpec) -> OpSpec {
    spec.operands(&[INPUTS])
        .results(&[OpResult::inferred("result", |ctx, _| Ok(index_type(ctx)))])
        .props(&[MAP])
        .custom(syntax::parse_application, syntax::print_application)
        .verifier(|ctx, op| verify_bound(&MAP.value(ctx, op), op.operands(ctx).len()))
}

define_ops! {
    /// `%i = affine.apply affine_map<(d0)[s0] -> (d0 * 16 + s0)>(%block)[%thread]`
    ApplyOp = "ptr_affine.apply" as "affine.apply"
        { new(map: AffineMap, inputs: many) -> result } => |spec| application(spec).verifier(|ctx, op| {
        let map = ApplyOp { op }.map(ctx);
        ensure!(map.result_count() == 1, "needs a map with one result");
        verify_inputs(&map, op.operands(ctx).len())
    });

    /// `affine.min`: the least of a map's results.
    MinOp = "ptr_affine.min" as "affine.min"
        { new(map: AffineMap, inputs: many) -> result } => |spec| application(spec);

    /// `affine.max`: the greatest of a map's results.
    MaxOp = "ptr_affine.max" as "affine.max"
        { new(map: AffineMap, inputs: many) -> result } => |spec| application(spec);

    /// `%v = affine.load %m[%i + 1, symbol(%n) - %j] : memref<?x?xf32>`
    LoadOp = "ptr_affine.load" as "affine.load"
        { new(map: AffineMap, memref, inputs: many) -> result } => |spec| spec
        .operands(&[MEMREF, INPUTS])
        .results(&[OpResult::inferred("result", |ctx, op| Ok(memref(ctx, op.operand_type(ctx, 0)).element()))])
        .props(&[MAP])
        .custom(|p, op| syntax::parse_access(p, op, None), |p, op| syntax::print_access(p, op, 0))
        .verifier(|ctx, op| verify_access(ctx, op, 0));

    /// `affine.store %v, %m[%i * 2] : memref<?xf32>`
    StoreOp = "ptr_affine.store" as "affine.store"
        { new(map: AffineMap, value, memref, inputs: many) } => |spec| spec
        .operands(&[Operand::one("value", rule::ANY), MEMREF, INPUTS])
        .props(&[MAP])
        .custom(syntax::parse_store, |p, op| syntax::print_access(p, op, 1))
        .verifier(|ctx, op| {
            let (value, element) = (op.operand_type(ctx, 0), memref(ctx, op.operand_type(ctx, 1)).element());
            ensure!(value == element, "stores {} to a memref of {}", show(ctx, value), show(ctx, element));
            verify_access(ctx, op, 1)
        });

    /// `%sum = affine.for %i = 0 to min #bounds(%j)[%n] step 2 iter_args(%s = %zero) -> f32 { ... }`
    ForOp = "ptr_affine.for" as "affine.for" {
        (lower: many, upper: many, values: many, lower_bound_map: AffineMap, upper_bound_map: AffineMap, step: IndexAttr)
        -> results: many
    } => |spec| spec
        .operands(&[Operand::many("lower", INDEX), Operand::many("upper", INDEX), VALUES])
        .results(RESULTS)
        .props(&[LOWER, UPPER, STEP])
        .regions(1)
        .custom(syntax::parse_for, syntax::print_for)
        .verifier(|ctx, op| ForOp { op }.check(ctx));

    /// `%x = affine.if affine_set<(d0) : (d0 - 1 >= 0)>(%i) -> f32 { ... } else { ... }`
    IfOp = "ptr_affine.if" as "affine.if" { (condition: IntegerSet, inputs: many) -> results: many } => |spec| spec
        .operands(&[INPUTS])
        .results(RESULTS)
        .props(&[CONDITION])
        .regions(2)
        .custom(syntax::parse_if, syntax::print_if)
        .verifier(|ctx, op| {
            verify_inputs(&IfOp { op }.condition(ctx).sides, op.operands(ctx).len())?;
            scf::verify_if::<YieldOp>(ctx, op)
        });

    /// `affine.yield %x : f32`: ends a region with its values.
    YieldOp = "ptr_affine.yield" as "affine.yield" [IsTerminatorInterface] { new(values: many) } => |spec| spec
        .operands(&[VALUES])
        .format("attr-dict {$values : type($values)}?")
        .verifier(|ctx, op| {
            let is_owner = |op| Operation::is_op::<ForOp>(op, ctx) || Operation::is_op::<IfOp>(op, ctx);
            ensure!(op.deref(ctx).get_parent_op(ctx).is_some_and(is_owner), "must be in an `affine.for` or `affine.if`");
            Ok(())
        });
}

attach! {
    ApplyOp | MinOp | MaxOp | ForOp | IfOp | YieldOp => Pure,
    ApplyOp | MinOp | MaxOp => Deterministic,
    ForOp => Flow(flow::counted_loop),
    IfOp => Flow(flow::choice),
    LoadOp => Flow(|_, _| Role::Access { extent: Extent::Element, stored: None, is_volatile: false }),
    StoreOp => Flow(|_, _| Role::Access { extent: Extent::Element, stored: Some(0), is_volatile: false }),
    LoadOp => MemoryAccess {
        pointer: LoadOp::SPEC.position("memref"),
        access: |ctx, op| element_access(ctx, op, AccessKind::Load, op.result_type(ctx)),
    },
    StoreOp => MemoryAccess {
        pointer: StoreOp::SPEC.position("memref"),
        access: |ctx, op| element_access(ctx, op, AccessKind::Store, op.operand_type(ctx, 0)),
    },
}

derive_interfaces!(results = 1 for ApplyOp, MinOp, MaxOp, LoadOp);
derive_interfaces!(results = 0 for StoreOp, YieldOp);
derive_interfaces!(effects for ApplyOp, MinOp, MaxOp, LoadOp, StoreOp, ForOp, IfOp);
derive_interfaces!(access for LoadOp, StoreOp);

fn verify_inputs(map: &AffineMap, given: usize) -> Result<()> {
    let wanted = map.input_count();
    ensure!(given == wanted, "needs {wanted} dimensions and symbols, but is given {given}");
    Ok(())
}

fn verify_bound(map: &AffineMap, given: usize) -> Result<()> {
    ensure!(map.result_count() > 0, "needs a map with at least one result");
    verify_inputs(map, given)
}

/// Checks a load or store whose memref is at `position`.
fn verify_access(ctx: &Context, op: Ptr<Operation>, position: usize) -> Result<()> {
    let map: AffineMap = MAP.value(ctx, op);
    let (rank, given) =
        (memref(ctx, op.operand_type(ctx, position)).sizes().len(), map.result_count());
    ensure!(rank == given, "needs {rank} indices, but is given {given}");
    verify_inputs(&map, op.deref(ctx).get_num_operands() - position - 1)
}

impl ForOp {
    fn check(self, ctx: &Context) -> Result<()> {
        verify_bound(&self.lower_bound_map(ctx), self.lower(ctx).len())?;
        verify_bound(&self.upper_bound_map(ctx), self.upper(ctx).len())?;
        ensure!(self.step(ctx).0 > 0, "must have a positive step");
        let initial = ir::types_of(ctx, &self.values(ctx));
        scf::verify_loop::<YieldOp>(ctx, self.op, index_type(ctx), &initial)
    }
}
