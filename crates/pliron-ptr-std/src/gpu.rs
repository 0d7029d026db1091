//! Modules of device code, kernels and their launches; where a thread is in its launch; the barrier.

mod extract;
mod function;
mod host;
mod launch;
mod module;

pub use extract::{EXTRACT, replace_contents, select};
pub use function::{FuncOp, ReturnOp};
pub use host::{
    AllocOp, AsyncTokenType, DeallocOp, HostRegisterOp, HostUnregisterOp, MemcpyOp, MemsetOp,
    SetDefaultDeviceOp, WaitOp,
};
pub use launch::LaunchFuncOp;
pub use module::{CONTAINER, new_module, stated_triple};

use pliron::derive::pliron_attr;
use pliron_ptr_syntax::builtin::{DenseArrayAttr, IndexAttr, VerbatimAttr};
use pliron_ptr_syntax::spec::PropAttr;
use pliron_ptr_syntax::spec::codec::{Choice, Generic, Number};
use pliron_ptr_syntax::verbatim_attrs;

use crate::prelude::*;

/// One of the three dimensions of a launch.
#[pliron_attr(name = "ptr_gpu.dimension", format, verifier = "succ")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    /// The first.
    X,
    /// The second.
    Y,
    /// The third.
    Z,
}

impl PropAttr for Dimension {}

const DIMENSIONS: Choice<Dimension> = Choice::new(
    Generic::Spaced("gpu.dim"),
    &[("x", 0, Dimension::X), ("y", 1, Dimension::Y), ("z", 2, Dimension::Z)],
);
const DIMENSION: Prop = Prop::field("dimension", key!("ptr_dimension"), &DIMENSIONS).required();
const BOUND: Number<IndexAttr> = Number::new(
    "a bound",
    Generic::Index,
    |bound| bound.try_into().ok().map(IndexAttr),
    |bound| bound.0.cast_unsigned(),
);
/// A hint: the result is below this, or at most this if it is a size.
pub const UPPER_BOUND: Prop = Prop::named("upper_bound", &BOUND);

verbatim_attrs!("gpu");

impl Dimension {
    /// That of one of this dialect's index ops.
    pub fn of(ctx: &Context, op: Ptr<Operation>) -> Option<Self> {
        DIMENSION.get(ctx, op)
    }

    /// `x`, `y` or `z`.
    pub fn name(self) -> &'static str {
        DIMENSIONS.word(&self).expect("every dimension has a word")
    }
}

const fn index(spec: OpSpec) -> OpSpec {
    spec.results(&[OpResult::inferred("result", |ctx, _| Ok(index_type(ctx)))])
        .props(&[DIMENSION, UPPER_BOUND])
        .format("$dimension {upper_bound $upper_bound}? attr-dict")
}

define_ops! {
    /// `%i = gpu.thread_id x`: the thread's place in its workgroup.
    ThreadIdOp = "ptr_gpu.thread_id" as "gpu.thread_id"
        { new(dimension: Dimension) -> result; with_upper_bound(upper_bound: Option<IndexAttr>) } => |spec| index(spec);
    /// `%i = gpu.block_id x`: the workgroup's place in the grid.
    BlockIdOp = "ptr_gpu.block_id" as "gpu.block_id"
        { new(dimension: Dimension) -> result; with_upper_bound(upper_bound: Option<IndexAttr>) } => |spec| index(spec);
    /// `%n = gpu.block_dim x`: the number of threads in a workgroup.
    BlockDimOp = "ptr_gpu.block_dim" as "gpu.block_dim"
        { new(dimension: Dimension) -> result; with_upper_bound(upper_bound: Option<IndexAttr>) } => |spec| index(spec);
    /// `%n = gpu.grid_dim x`: the number of workgroups.
    GridDimOp = "ptr_gpu.grid_dim" as "gpu.grid_dim"
        { new(dimension: Dimension) -> result; with_upper_bound(upper_bound: Option<IndexAttr>) } => |spec| index(spec);
    /// `%i = gpu.global_id x`: the thread's place in the grid.
    GlobalIdOp = "ptr_gpu.global_id" as "gpu.global_id"
        { new(dimension: Dimension) -> result; with_upper_bound(upper_bound: Option<IndexAttr>) } => |spec| index(spec);
    /// `gpu.barrier`: waits for the workgroup, whose earlier accesses are then seen by all of it.
    BarrierOp = "ptr_gpu.barrier" as "gpu.barrier" { new() } => |spec| spec.format("attr-dict");
}

/// The index op `T` of this dialect for one dimension.
pub fn query<T: Op>(ctx: &mut Context, dimension: Dimension) -> T {
    OpBuilder::new::<T>().set(ctx, &DIMENSION, dimension).build_as(ctx)
}

/// Makes a function a kernel.
pub fn mark_kernel(ctx: &Context, function: Ptr<Operation>) {
    ir::edit_attributes(ctx, function, |all| all.insert("gpu.kernel", UnitAttr));
}

/// The attributes that state the size of a kernel's workgroups. The first that it has counts.
pub const BLOCK_SIZE_ATTRIBUTES: [&str; 5] = [
    "gpu.known_block_size",
    "known_block_size",
    "nvvm.reqntid",
    "rocdl.reqd_work_group_size",
    "spirv.entry_point_abi",
];

/// The attributes that state the size of a kernel's grid and of its clusters. They only bound ids.
pub const LAUNCH_HINTS: [&str; 4] =
    ["gpu.known_grid_size", "known_grid_size", "gpu.known_cluster_size", "known_cluster_size"];

/// States the size of a kernel's workgroups, in place of any that it had. A launch must have it.
pub fn set_block_size(ctx: &Context, kernel: Ptr<Operation>, size: [u32; 3]) {
    let size = DenseArrayAttr::integers(ctx, 32, size);
    ir::edit_attributes(ctx, kernel, |all| {
        all.retain(|name| !BLOCK_SIZE_ATTRIBUTES.contains(&name));
        all.insert(BLOCK_SIZE_ATTRIBUTES[0], size);
    });
}

/// The size that a kernel states for its workgroups, with 1 for each dimension that it leaves out.
pub fn block_size(ctx: &Context, kernel: Ptr<Operation>) -> Result<Option<[u32; 3]>> {
    let Some((name, attr)) = BLOCK_SIZE_ATTRIBUTES
        .iter()
        .find_map(|&name| Some((name, ir::attribute(ctx, kernel, name)?)))
    else {
        return Ok(None);
    };
    let numbers: Option<Vec<u32>> = match VerbatimAttr::body(&**attr, "spirv.entry_point_abi")
        .map(|body| body.split_once("workgroup_size"))
    {
        Some(None) => return Ok(None),
        Some(Some((_, rest))) => rest
            .split(['[', ']'])
            .nth(1)
            .and_then(|list| list.split(',').map(|number| number.trim().parse().ok()).collect()),
        None => DenseArrayAttr::values_of(&**attr),
    };
    let numbers =
        numbers.filter(|numbers| (1..=3).contains(&numbers.len()) && !numbers.contains(&0));
    let numbers =
        numbers.ok_or_else(|| error!("must have one to three positive sizes in `{name}`"))?;
    Ok(Some(std::array::from_fn(|at| numbers.get(at).copied().unwrap_or(1))))
}
