//! pliron's op interfaces on these ops.

mod control;
mod fold;

use pliron_ptr::derive_interfaces;
use pliron_ptr::opts::Deterministic;
use pliron_ptr_syntax::attach;

use crate::arith::*;
use crate::{cf, func, gpu, memref, scf};

/// Ops that compute their results from their operands and nothing else.
macro_rules! computations {
    ($(($operands:tt => $results:tt): $($op:ty),+;)+) => {$(
        derive_interfaces!(operands = $operands for $($op),+);
        derive_interfaces!(results = $results for $($op),+);
        derive_interfaces!(effects for $($op),+);
        attach!($($op)|+ => Deterministic);
    )+};
}

computations! {
    (0 => 1): ConstantOp, IndexConstantOp, func::ConstantOp, memref::GetGlobalOp, memref::GetGlobalPtrOp,
        gpu::ThreadIdOp, gpu::BlockIdOp, gpu::BlockDimOp, gpu::GridDimOp, gpu::GlobalIdOp;
    (1 => 1): NegFOp, ExtSIOp, ExtUIOp, TruncIOp, ExtFOp, TruncFOp, SIToFPOp, UIToFPOp, FPToSIOp,
        FPToUIOp, IndexCastOp, IndexCastUIOp, BitcastOp, memref::CastOp, memref::MemorySpaceCastOp;
    (2 => 1): AddIOp, SubIOp, MulIOp, ShLIOp, DivSIOp, DivUIOp, ShRSIOp, ShRUIOp, CeilDivSIOp,
        CeilDivUIOp, FloorDivSIOp, RemSIOp, RemUIOp, AndIOp, OrIOp, XOrIOp, MaxSIOp, MaxUIOp, MinSIOp,
        MinUIOp, AddFOp, SubFOp, MulFOp, DivFOp, RemFOp, MaximumFOp, MinimumFOp, MaxNumFOp, MinNumFOp,
        CmpIOp, CmpFOp, memref::DimOp;
    (2 => 2): MulSIExtendedOp, MulUIExtendedOp, AddUIExtendedOp;
    (3 => 1): SelectOp;
}
attach!(memref::SubViewOp | memref::ReinterpretCastOp => Deterministic);

derive_interfaces!(operands = 0 for func::FuncOp, memref::GlobalOp, gpu::BarrierOp);
derive_interfaces!(operands = 1 for cf::AssertOp, scf::IfOp);
derive_interfaces!(results = 0 for func::FuncOp, func::ReturnOp, memref::GlobalOp, memref::StoreOp,
    gpu::BarrierOp, cf::AssertOp, cf::BranchOp, cf::CondBranchOp, cf::SwitchOp, scf::YieldOp,
    scf::ConditionOp);
derive_interfaces!(results = 1 for memref::AllocaOp, memref::LoadOp, memref::AtomicRmwOp,
    memref::SubViewOp, memref::ReinterpretCastOp);
derive_interfaces!(effects for memref::AllocaOp, memref::LoadOp, memref::StoreOp, memref::AtomicRmwOp,
    memref::SubViewOp, memref::ReinterpretCastOp, scf::IfOp, scf::ForOp, scf::WhileOp);
derive_interfaces!(slot for memref::AllocaOp);
derive_interfaces!(access for memref::LoadOp, memref::StoreOp);
