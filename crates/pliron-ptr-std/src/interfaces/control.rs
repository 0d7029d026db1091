//! Branches, regions and calls.

use std::ops::Range;

use pliron::builtin::attributes::OperandSegmentSizesAttr;
use pliron::builtin::op_interfaces::{
    ATTR_KEY_OPERAND_SEGMENT_SIZES, BranchOpInterface, CallOpCallable, CallOpInterface,
    NRegionsInterface, NSuccsInterface, OneRegionInterface, OneSuccInterface,
    RegionBranchOpInterface, RegionBranchPoint, RegionEdge, RegionSuccessor,
};
use pliron::builtin::type_interfaces::FunctionTypeInterface;
use pliron::builtin::types::FunctionType;
use pliron::common_traits::Verify;
use pliron::irbuild::IRStatus;
use pliron::irbuild::rewriter::Rewriter;
use pliron::opts::constants::BranchOpFoldInterface;
use pliron::result::Result;
use pliron_ptr::derive_interfaces;
use pliron_ptr::symbols::Callee;
use pliron_ptr_syntax::builtin::integer_value;

use crate::cf::{BranchOp, CondBranchOp, SwitchOp};
use crate::func::{CallIndirectOp, CallOp, FuncOp};
use crate::prelude::*;
use crate::scf::{BOUNDS, ForOp, IfOp, WhileOp};

derive_interfaces!(BranchOp, CondBranchOp, SwitchOp => BranchOpInterface, {
    fn verify_successor_operand_layout(&self, ctx: &Context) -> Result<()> {
        Verify::verify(self, ctx)
    }

    fn successor_operand_range(&self, ctx: &Context, successor: usize) -> Range<usize> {
        ir::successor_operands(ctx, self.get_operation())[successor].clone()
    }

    fn add_successor_operand(&self, ctx: &mut Context, successor: usize, value: Value) -> usize {
        let (op, range) = (self.get_operation(), self.successor_operand_range(ctx, successor));
        Operation::insert_operand(op, ctx, range.end, value);
        set_segment(ctx, op, successor, range.len() + 1);
        range.len()
    }

    fn remove_successor_operand(&self, ctx: &mut Context, successor: usize, position: usize) -> Value {
        let (op, range) = (self.get_operation(), self.successor_operand_range(ctx, successor));
        set_segment(ctx, op, successor, range.len() - 1);
        Operation::remove_operand(op, ctx, range.start + position)
    }
});
derive_interfaces!(BranchOp => OneSuccInterface, {});
derive_interfaces!(CondBranchOp => NSuccsInterface<2>, {});

/// Stores how many operands a successor has, in an op that has several.
fn set_segment(ctx: &Context, op: Ptr<Operation>, successor: usize, length: usize) {
    let mut op = op.deref_mut(ctx);
    let from_end = op.get_num_successors() - successor;
    if let Some(OperandSegmentSizesAttr(sizes)) =
        op.attributes.get_mut(&ATTR_KEY_OPERAND_SEGMENT_SIZES)
    {
        let position = sizes.len() - from_end;
        sizes[position] = length as u32;
    }
}

derive_interfaces!(CondBranchOp, SwitchOp => BranchOpFoldInterface, {
    fn check_fold(&self, ctx: &Context, operands: &[Option<AttrObj>]) -> Vec<Ptr<BasicBlock>> {
        let op = self.get_operation();
        match taken(ctx, op, operands) {
            Some(successor) => vec![op.deref(ctx).get_successor(successor)],
            None => op.deref(ctx).successors().collect(),
        }
    }

    fn fold_in_place(&self, ctx: &mut Context, operands: &[Option<AttrObj>], rewriter: &mut dyn Rewriter) -> IRStatus {
        let op = self.get_operation();
        let Some(successor) = taken(ctx, op, operands) else { return IRStatus::Unchanged };
        let (block, passed) = (op.deref(ctx).get_successor(successor), self.successor_operands(ctx, successor));
        let jump = BranchOp::new(ctx, block, &passed).get_operation();
        rewriter.insert_operation(ctx, jump);
        rewriter.replace_operation(ctx, op, jump);
        IRStatus::Changed
    }
});

/// The successor that a branch on a constant goes to.
fn taken(ctx: &Context, op: Ptr<Operation>, operands: &[Option<AttrObj>]) -> Option<usize> {
    let flag = integer_value(ctx, &**operands[0].as_ref()?)?;
    let Some(switch) = Operation::get_op::<SwitchOp>(op, ctx) else {
        return Some(usize::from(flag == 0));
    };
    let cases = switch.cases(ctx);
    let case = cases.iter().position(|case| integer_value(ctx, &**case) == Some(flag));
    Some(case.map_or(0, |case| case + 1))
}

derive_interfaces!(FuncOp, ForOp => OneRegionInterface, {});
derive_interfaces!(FuncOp, ForOp => NRegionsInterface<1>, {});
derive_interfaces!(IfOp, WhileOp => NRegionsInterface<2>, {});
derive_interfaces!(ForOp, IfOp, WhileOp => RegionBranchOpInterface, {
    fn verify_region_edges_layout(&self, ctx: &Context) -> Result<()> {
        Verify::verify(self, ctx)
    }

    fn region_edges(&self, ctx: &Context) -> Vec<RegionEdge> {
        region_edges(ctx, self.get_operation())
    }
});

fn region_edges(ctx: &Context, op: Ptr<Operation>) -> Vec<RegionEdge> {
    let end = |region| op.entry(ctx, region)?.deref(ctx).get_tail();
    // Control goes from `source` to a region, or with none, past the op. The last operands of
    // `source` flow along, and the first `tested` ones of `tester` choose the way.
    let edge = |source: Option<Ptr<Operation>>,
                to: Option<usize>,
                (tester, tested): (Ptr<Operation>, usize)| {
        let source = source?;
        let (to, receivers) = match to.and_then(|region| Some((region, op.entry(ctx, region)?))) {
            Some((region, block)) => (
                RegionSuccessor::Region(op.deref(ctx).get_region(region)),
                ir::arguments(ctx, block),
            ),
            None => (RegionSuccessor::After, op.results(ctx)),
        };
        let counter =
            usize::from(to != RegionSuccessor::After && Operation::is_op::<ForOp>(op, ctx));
        let (receivers, operation) = (&receivers[counter..], source.deref(ctx));
        let passed =
            operation.operands_as_uses().skip(operation.get_num_operands() - receivers.len());
        let flows = passed.zip(receivers.iter().copied()).collect();
        let reads = tester.deref(ctx).operands_as_uses().take(tested).collect();
        let from = if source == op {
            RegionBranchPoint::Parent
        } else {
            RegionBranchPoint::Terminator(source)
        };
        Some(RegionEdge { from, to, flows, reads })
    };
    let (start, always) = (Some(op), (op, 0));
    let edges = if Operation::is_op::<ForOp>(op, ctx) {
        [(start, Some(0)), (start, None), (end(0), Some(0)), (end(0), None)]
            .map(|(source, to)| edge(source, to, (op, BOUNDS)))
    } else if Operation::is_op::<IfOp>(op, ctx) {
        let [then, otherwise] = [0, 1].map(|region| edge(start, Some(region), (op, 1)));
        [then, otherwise, edge(end(0), None, always), edge(end(1), None, always)]
    } else {
        let [again, exit] = [Some(1), None].map(|to| edge(end(0), to, (end(0)?, 1)));
        [edge(start, Some(0), always), again, exit, edge(end(1), Some(0), always)]
    };
    edges.into_iter().flatten().collect()
}

derive_interfaces!(CallOp, CallIndirectOp => CallOpInterface, {
    fn callee(&self, ctx: &Context) -> CallOpCallable {
        let op = self.get_operation();
        Callee::symbol(ctx, op).map_or_else(|| CallOpCallable::Indirect(op.operand(ctx, 0)), CallOpCallable::Direct)
    }

    fn arg_range(&self, ctx: &Context) -> Range<usize> {
        let op = self.get_operation();
        usize::from(Operation::is_op::<CallIndirectOp>(op, ctx))..op.deref(ctx).get_num_operands()
    }

    fn callee_type(&self, ctx: &Context) -> TypeHandle {
        let results = self.get_operation().deref(ctx).result_types().collect();
        FunctionType::get(ctx, ir::types_of(ctx, &CallOpInterface::args(self, ctx)), results).into()
    }

    // The op stores no type: its operands and results say it.
    fn set_callee_type(&self, ctx: &mut Context, ty: TypeHandle) {
        let types = ir::downcast::<FunctionType>(ctx, ty).map(|ty| ty.res_types()).unwrap_or_default();
        for (result, ty) in self.get_operation().results(ctx).iter().zip(types) {
            result.set_type(ctx, ty);
        }
    }
});
