//! The ops on subgroups and the reductions, which are expanded around the vendor's primitives.

use pliron_ptr::Rewriter;
use pliron_ptr_std::collective::{
    self, AllReduceOp, LaneIdOp, NumSubgroupsOp, ShuffleOp, SubgroupIdOp, SubgroupReduceOp,
    SubgroupSizeOp,
};

use super::expand::BeforeLowering;
use super::vendor;
use crate::prelude::*;

attach! {
    LaneIdOp | SubgroupIdOp | SubgroupSizeOp | NumSubgroupsOp | ShuffleOp | SubgroupReduceOp
    | AllReduceOp => BeforeLowering(expand),
}

fn expand(rewriter: &mut Rewriter<'_>) -> Result<()> {
    let target = &rewriter.env.target;
    let Some(subgroups) = vendor::of(target).and_then(|vendor| vendor.subgroups()) else {
        let problem = error!("has no form in LLVM IR for {target}")
            .with_help("choose an NVPTX, AMDGPU or OpenCL SPIR-V target with `--target`");
        return Err(rewriter.op.blame(rewriter.ctx, problem));
    };
    collective::expand(rewriter, subgroups)
}
