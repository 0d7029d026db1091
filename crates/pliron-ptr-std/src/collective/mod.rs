//! The `gpu` ops through which threads cooperate: subgroups, reductions and dynamic shared memory.
//!
//! A back end implements [`Subgroups`], and [`expand`] writes each op in terms of that.

mod memory;
mod reduce;
mod reduction;
mod shuffle;
mod subgroups;
mod uniformity;

use pliron::builtin::op_interfaces::{IsTerminatorInterface, IsolatedFromAboveInterface};
use pliron::derive::pliron_attr;
use pliron_ptr::derive_interfaces;
use pliron_ptr::flow::{Flow, NoSync, Pure};
use pliron_ptr::opts::Deterministic;
use pliron_ptr::space::Portable;
use pliron_ptr_syntax::builtin::{DYNAMIC, IndexAttr, bool_type, is_float, is_signless};
use pliron_ptr_syntax::spec::PropAttr;
use pliron_ptr_syntax::spec::codec::{Choice, Generic};
use pliron_ptr_syntax::spec::rule::Rule;

pub use self::reduction::Reduction;
use self::reduction::{CLUSTER_SIZE, CLUSTER_STRIDE, KIND, UNIFORM};
pub use self::subgroups::{Members, Subgroups};
use crate::arith::{IndexCastUIOp, number_width};
use crate::expand::{self as formulas, Builder, Expr};
use crate::gpu::UPPER_BOUND;
use crate::memref::MemRefType;
use crate::prelude::*;

/// Which lane a [`ShuffleOp`] reads, given its own and the offset.
#[pliron_attr(name = "ptr_gpu.shuffle_mode", format, verifier = "succ")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ShuffleMode {
    /// `lane ^ offset`
    Xor,
    /// `lane - offset`
    Up,
    /// `lane + offset`
    Down,
    /// `offset`
    Index,
}

impl PropAttr for ShuffleMode {}

const MODES: Choice<ShuffleMode> = Choice::new(
    Generic::Spaced("gpu.shuffle_mode"),
    &[
        ("xor", 0, ShuffleMode::Xor),
        ("down", 1, ShuffleMode::Down),
        ("up", 2, ShuffleMode::Up),
        ("idx", 3, ShuffleMode::Index),
    ],
);
const MODE: Prop = Prop::field("mode", key!("ptr_mode"), &MODES).required();

const WORD: Rule =
    Rule::new("i32", |ctx, ty| is_signless(ctx, ty) && integer_width(ctx, ty) == Some(32));
const NUMBER: Rule = Rule::new("a signless integer or a float", is_number);
const NUMBERS: Rule =
    Rule::new("a signless integer, a float, or a vector of them of one dimension", |ctx, ty| {
        let is_flat = |shape: Shape| shape.is_vector && shape.sizes.len() == 1;
        Shape::of(ctx, ty).is_none_or(is_flat) && is_number(ctx, element_type(ctx, ty))
    });

fn is_number(ctx: &Context, ty: TypeHandle) -> bool {
    is_float(ctx, ty) || is_signless(ctx, ty)
}

const fn query(spec: OpSpec) -> OpSpec {
    spec.results(&[OpResult::inferred("result", |ctx, _| Ok(index_type(ctx)))])
        .props(&[UPPER_BOUND])
        .format("{upper_bound $upper_bound}? attr-dict : type($result)")
}

define_ops! {
    /// `%i = gpu.lane_id`: the thread's place in its subgroup.
    LaneIdOp = "ptr_gpu.lane_id" as "gpu.lane_id"
        { new() -> result; with_upper_bound(upper_bound: Option<IndexAttr>) } => |spec| query(spec)
        .format("{upper_bound $upper_bound}? attr-dict");
    /// `%i = gpu.subgroup_id : index`: the subgroup's place in its workgroup.
    SubgroupIdOp = "ptr_gpu.subgroup_id" as "gpu.subgroup_id"
        { new() -> result; with_upper_bound(upper_bound: Option<IndexAttr>) } => |spec| query(spec);
    /// `%n = gpu.subgroup_size : index`: the number of lanes of a full subgroup.
    SubgroupSizeOp = "ptr_gpu.subgroup_size" as "gpu.subgroup_size"
        { new() -> result; with_upper_bound(upper_bound: Option<IndexAttr>) } => |spec| query(spec);
    /// `%n = gpu.num_subgroups : index`: the number of subgroups in a workgroup, full or not.
    NumSubgroupsOp = "ptr_gpu.num_subgroups" as "gpu.num_subgroups"
        { new() -> result; with_upper_bound(upper_bound: Option<IndexAttr>) } => |spec| query(spec);

    /// `%theirs, %valid = gpu.shuffle xor %own, %offset, %width : f32`: another lane's value. It is
    /// valid if both lanes are among the first `width`, all of which must run the op.
    ShuffleOp = "ptr_gpu.shuffle" as "gpu.shuffle"
        { new(mode: ShuffleMode, value, offset, width) -> result, valid } => |spec| spec
        .operands(&[Operand::one("value", NUMBERS), Operand::one("offset", WORD), Operand::one("width", WORD)])
        .results(&[OpResult::like("result", 0), OpResult::inferred("valid", |ctx, _| Ok(bool_type(ctx)))])
        .props(&[MODE])
        .format("$mode $value, $offset, $width attr-dict : type($value)");

    /// `%sum = gpu.subgroup_reduce add %x uniform cluster(size = 4) : (f32) -> f32`: combines the
    /// values of the lanes that run it, within each cluster if it has any.
    SubgroupReduceOp = "ptr_gpu.subgroup_reduce" as "gpu.subgroup_reduce"
        { new(op: Reduction, value) -> result; with_uniform(uniform: bool);
          with_cluster_size(cluster_size: Option<i32>); with_cluster_stride(cluster_stride: Option<i32>) } => |spec| spec
        .operands(&[Operand::one("value", NUMBERS)])
        .results(&[OpResult::like("result", 0)])
        .props(&[KIND.required(), UNIFORM, CLUSTER_SIZE, CLUSTER_STRIDE])
        .custom(reduction::parse::<false>, reduction::print)
        .verifier(reduction::verify_subgroup);

    /// `%sum = gpu.all_reduce add %x uniform {} : (f32) -> f32`: combines the values of all the
    /// threads of a workgroup. Without a keyword, its region combines two values.
    AllReduceOp = "ptr_gpu.all_reduce" as "gpu.all_reduce" [IsolatedFromAboveInterface]
        { new(op: Option<Reduction>, value) -> result; with_uniform(uniform: bool) } => |spec| spec
        .operands(&[Operand::one("value", NUMBER)])
        .results(&[OpResult::like("result", 0)])
        .props(&[KIND, UNIFORM])
        .regions(1)
        .custom(reduction::parse::<true>, reduction::print)
        .verifier(reduction::verify_all);

    /// `gpu.yield %x : f32`: ends the region of an [`AllReduceOp`].
    YieldOp = "ptr_gpu.yield" as "gpu.yield" [IsTerminatorInterface] { new(values: many) } => |spec| spec
        .operands(&[Operand::many("values", rule::ANY)])
        .format("attr-dict {$values : type($values)}?");

    /// `%bytes = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>`: the
    /// workgroup memory that is sized at launch.
    DynamicSharedMemoryOp = "ptr_gpu.dynamic_shared_memory" as "gpu.dynamic_shared_memory"
        { new() -> result } => |spec| spec
        .results(&[OpResult::inferred("result", |ctx, _| {
            Ok(MemRefType::get(ctx, vec![DYNAMIC], integer_type(ctx, 8), None, Portable::Workgroup))
        })])
        .format("attr-dict : type($result)");
}

// An exchange depends on which lanes run it, so it is not pure: it must stay where it is.
attach! {
    LaneIdOp | SubgroupIdOp | SubgroupSizeOp | NumSubgroupsOp | DynamicSharedMemoryOp | YieldOp => Pure,
    LaneIdOp | SubgroupIdOp | SubgroupSizeOp | NumSubgroupsOp | DynamicSharedMemoryOp => Deterministic,
    ShuffleOp | SubgroupReduceOp => NoSync(|_, _| true),
    AllReduceOp => Flow(|_, _| Role::Barrier),
}

derive_interfaces!(operands = 0 for LaneIdOp, SubgroupIdOp, SubgroupSizeOp, NumSubgroupsOp,
    DynamicSharedMemoryOp);
derive_interfaces!(results = 1 for LaneIdOp, SubgroupIdOp, SubgroupSizeOp, NumSubgroupsOp,
    DynamicSharedMemoryOp, SubgroupReduceOp, AllReduceOp);
derive_interfaces!(effects for LaneIdOp, SubgroupIdOp, SubgroupSizeOp, NumSubgroupsOp,
    DynamicSharedMemoryOp);
derive_interfaces!(operands = 1 for SubgroupReduceOp, AllReduceOp);
derive_interfaces!(operands = 3 for ShuffleOp);
derive_interfaces!(results = 2 for ShuffleOp);
derive_interfaces!(results = 0 for YieldOp);

/// The most bits, and the most lanes, of a value that is exchanged word by word.
const MOST_EXCHANGED: u64 = 256;

/// Replaces the rewriter's op, if it is a query, a shuffle or a reduction of this module, by
/// `arith`, `scf` and `ptr` ops around the back end's primitives.
pub fn expand(rewriter: &mut Rewriter<'_>, subgroups: &dyn Subgroups) -> Result<()> {
    let (op, ctx) = (rewriter.op, &*rewriter.ctx);
    let query: for<'b> fn(&dyn Subgroups, Builder<'b>) -> Expr<'b> =
        if Operation::is_op::<LaneIdOp>(op, ctx) {
            |subgroups, b| subgroups.lane(b)
        } else if Operation::is_op::<SubgroupIdOp>(op, ctx) {
            |subgroups, b| subgroups.id(b)
        } else if Operation::is_op::<SubgroupSizeOp>(op, ctx) {
            |subgroups, b| subgroups.size(b)
        } else if Operation::is_op::<NumSubgroupsOp>(op, ctx) {
            |subgroups, b| subgroups.count(b)
        } else {
            return exchange(rewriter, subgroups);
        };
    let index = index_type(ctx);
    formulas::replace(rewriter, |b, _| query(subgroups, b).cast::<IndexCastUIOp>(index))
}

fn exchange(rewriter: &mut Rewriter<'_>, subgroups: &dyn Subgroups) -> Result<()> {
    let (op, ctx) = (rewriter.op, &*rewriter.ctx);
    let check = || check_type(ctx, op.operand_type(ctx, 0)).map_err(|why| op.blame(ctx, why));
    if let Some(own) = Operation::get_op::<ShuffleOp>(op, ctx) {
        check()?;
        shuffle::expand(rewriter, own, subgroups)
    } else if let Some(own) = Operation::get_op::<SubgroupReduceOp>(op, ctx) {
        check()?;
        reduce::expand_subgroup(rewriter, own, subgroups)
    } else if let Some(own) = Operation::get_op::<AllReduceOp>(op, ctx) {
        check()?;
        reduce::expand_all(rewriter, own, subgroups)
    } else {
        Ok(())
    }
}

fn check_type(ctx: &Context, ty: TypeHandle) -> Result<()> {
    let element = element_type(ctx, ty);
    let lanes = match Shape::of(ctx, ty) {
        Some(shape) => shape.count().filter(|_| shape.scalable == 0),
        None => Some(1),
    };
    let fits = |count: Option<u64>| matches!(count, Some(1..=MOST_EXCHANGED));
    ensure!(
        fits(lanes) && fits(number_width(ctx, element).map(u64::from)),
        "cannot be lowered for {}: it takes up to {MOST_EXCHANGED} fixed lanes, of up to as many bits",
        show(ctx, ty)
    );
    Ok(())
}
