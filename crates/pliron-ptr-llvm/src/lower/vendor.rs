//! What a GPU vendor implements, and how the lowering finds it.

use std::sync::LazyLock;

use pliron_ptr_std::collective::Subgroups;
use pliron_ptr_std::gpu::Dimension;
pub use pliron_ptr_std::range::Query;

use super::{Lowerer, MathCall, Routine};
use crate::prelude::*;

/// The code of one family of GPUs. It serves each target whose
/// [`vendor`](Target::vendor) is its [`name`](Self::name).
///
/// Register one with `attach!(MyGpu => &MyGpu as &dyn Vendor)`.
pub trait Vendor: Sync {
    /// The name by which targets choose it.
    fn name(&self) -> &'static str;

    /// Builds the answer to a query, as an unsigned integer of any width, if there is one. A vendor need
    /// not answer [`Query::GlobalId`], which follows from the others.
    fn query(
        &self,
        l: &mut Lowerer<'_>,
        query: Query,
        dimension: Dimension,
    ) -> Result<Option<Value>>;

    /// Builds a workgroup barrier, with any fences that it needs, and gives the op that waits.
    fn barrier(&self, l: &mut Lowerer<'_>) -> Result<Ptr<Operation>>;

    /// Its primitives for subgroups, without which it has no shuffles and no reductions. They build
    /// their ops before any type is lowered.
    fn subgroups(&self) -> Option<&dyn Subgroups> {
        None
    }

    /// Whether the intrinsic or library function `name` communicates with other threads, so that
    /// its callers must be `convergent`.
    fn is_convergent(&self, _name: &str) -> bool {
        false
    }

    /// Tells the back end the size of a kernel's workgroups.
    fn set_block_size(&self, l: &Lowerer<'_>, kernel: Function, size: [u16; 3]) -> Result<()> {
        l.require_block_size(kernel, size);
        Ok(())
    }

    /// How it computes a function of `math`, if it can. By default it has C's library.
    fn math(&self, call: MathCall) -> Option<Routine> {
        Some(call.in_c())
    }

    /// The step that rewrites, or refuses, the lowered ops that the back end would get wrong. It is
    /// a [`Work::Function`] or a [`Work::Module`], and usually calls [`legalize`](crate::legalize).
    fn legalization(&self) -> Option<Work> {
        None
    }
}

impl model::Model for &'static dyn Vendor {}

/// The vendor of `target`, if it has one that LLVM IR is for.
pub(crate) fn of(target: &Target) -> Option<&'static dyn Vendor> {
    static ALL: LazyLock<Vec<&dyn Vendor>> =
        LazyLock::new(|| model::all::<&dyn Vendor>().copied().collect());
    let name = target.vendor?;
    ALL.iter().copied().find(|vendor| vendor.name() == name)
}
