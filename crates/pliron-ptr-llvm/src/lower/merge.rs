//! Fat pointers that meet in a block argument or a select, one part at a time.
//!
//! llc 22 aborts on a SPIR-V `phi` or `select` of a struct, and mistypes a pointer that is
//! extracted from one.

use pliron::basic_block::BasicBlock;
use pliron::builtin::op_interfaces::BranchOpInterface;
use pliron::context::{Context, Ptr};
use pliron::linked_list::ContainsLinkedList;
use pliron::op::op_cast;
use pliron::operation::Operation;
use pliron::r#type::{TypeHandle, Typed};
use pliron::value::Value;
use pliron_llvm::attributes::InsertExtractValueIndicesAttr as Position;
use pliron_llvm::ops::{ExtractValueOp, InsertValueOp, SelectOp};
use pliron_llvm::types::{ArrayType, StructType};
use pliron_ptr::dialect::MetadataType;
use pliron_ptr::pass::Env;
use pliron_ptr::target::Target;
use pliron_ptr::{Rewriter, fat};
use pliron_ptr_syntax::ir::{self, OpExt};
use pliron_ptr_syntax::limits;
use rustc_hash::FxHashMap;

use super::{Lowerer, State};
use crate::ir::aggregate::{EXTRACTED, INSERTED};
use crate::ir::types::{member, member_count};

/// The path to a scalar in an aggregate, and its type.
type Part = (Vec<u32>, TypeHandle);

/// Whether values that had the type `former` must be merged part by part.
pub(super) fn is_by_parts(ctx: &Context, target: &Target, former: TypeHandle) -> bool {
    target.vendor == Some("opencl")
        && (fat::is_fat(ctx, former) || ir::is::<MetadataType>(ctx, former))
}

fn parts(ctx: &Context, ty: TypeHandle) -> Vec<Part> {
    if !ir::is::<StructType>(ctx, ty) && !ir::is::<ArrayType>(ctx, ty) {
        return vec![(Vec::new(), ty)];
    }
    let mut all = Vec::new();
    for position in 0..member_count(ctx, ty).unwrap_or(0) {
        let inner = member(ctx, ty, position).into_iter().flat_map(|ty| parts(ctx, ty));
        all.extend(inner.map(|(path, ty)| ([&[position as u32], &path[..]].concat(), ty)));
    }
    all
}

/// What the op, a select, chooses.
pub(super) fn select(l: &mut Lowerer<'_>) -> Value {
    let all = parts(l.ctx, l.result_type());
    let choose = |(path, ty): Part| {
        let [then, otherwise] = [1, 2].map(|position| l.extract(l.operand(position), &path));
        (path, l.apply::<SelectOp>(&[l.operand(0), then, otherwise], ty))
    };
    let chosen: Vec<_> = all.into_iter().map(choose).collect();
    l.aggregate(l.result_type(), chosen)
}

/// Takes the fat pointers of a lowered function out of their structs, where the target needs it.
pub(super) fn unpack(ctx: &mut Context, function: Ptr<Operation>, env: &Env, state: &mut State) {
    if state.results.values().any(|&former| is_by_parts(ctx, &env.target, former)) {
        split_block_arguments(ctx, function, env, state);
        forward_parts(ctx, function);
    }
}

/// Uses each part where it is extracted again, and erases the structs that are then unused.
fn forward_parts(ctx: &mut Context, function: Ptr<Operation>) {
    let ops = ir::nested(ctx, function);
    for &op in &ops {
        if let Some(part) = extracted_part(ctx, op) {
            op.result(ctx).replace_all_uses_with(ctx, &part);
        }
    }
    for op in ops.into_iter().rev() {
        let packs = Operation::is_op::<ExtractValueOp>(op, ctx)
            || Operation::is_op::<InsertValueOp>(op, ctx);
        if packs && !op.deref(ctx).has_use() {
            Operation::erase(op, ctx);
        }
    }
}

/// What was inserted at the place that `op` extracts.
fn extracted_part(ctx: &Context, op: Ptr<Operation>) -> Option<Value> {
    Operation::get_op::<ExtractValueOp>(op, ctx)?;
    let Position(wanted) = EXTRACTED.get(ctx, op)?;
    let mut insert = op;
    // No fat pointer has more parts, and a longer search would not be linear.
    for _ in 0..limits::PACKED {
        insert = insert.operand(ctx, 0).defining_op()?;
        Operation::get_op::<InsertValueOp>(insert, ctx)?;
        let Position(path) = INSERTED.get(ctx, insert)?;
        if path.starts_with(&wanted) || wanted.starts_with(&path) {
            return (path == wanted).then(|| insert.operand(ctx, 1));
        }
    }
    None
}

/// Replaces each fat block argument by its parts, which go last.
fn split_block_arguments(
    ctx: &mut Context,
    function: Ptr<Operation>,
    env: &Env,
    state: &mut State,
) {
    let blocks = ir::blocks(ctx, function);
    let mut positions: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for &block in blocks.iter().skip(1) {
        for (position, argument) in ir::arguments(ctx, block).iter().enumerate().rev() {
            if state.results.get(argument).is_some_and(|&ty| is_by_parts(ctx, &env.target, ty)) {
                positions.entry(block).or_default().push(position);
            }
        }
    }
    let ends: Vec<_> = blocks.iter().filter_map(|block| block.deref(ctx).get_tail()).collect();
    let is_unknown = |&end: &Ptr<Operation>| {
        end.deref(ctx).get_num_successors() > 0
            && !ir::implements::<dyn BranchOpInterface>(ctx, end)
    };
    if positions.is_empty() || ends.iter().any(is_unknown) {
        return;
    }
    for end in ends {
        let mut l = Lowerer { rewriter: Rewriter::before(ctx, env, end), state };
        let successors: Vec<_> = end.deref(l.ctx).successors().collect();
        for (edge, successor) in successors.iter().enumerate() {
            for &position in positions.get(successor).into_iter().flatten() {
                pass_parts(&mut l, edge, position);
            }
        }
    }
    for block in blocks {
        for &position in positions.get(&block).into_iter().flatten() {
            let first = block.deref(ctx).get_head().expect("a verified block has a terminator");
            let mut l = Lowerer { rewriter: Rewriter::before(ctx, env, first), state };
            take_parts(&mut l, block, position);
        }
    }
}

fn pass_parts(l: &mut Lowerer<'_>, edge: usize, position: usize) {
    let op = Operation::get_op_dyn(l.op, l.ctx);
    let branch = op_cast::<dyn BranchOpInterface>(op.as_ref()).expect("it was seen to be a branch");
    let whole = branch.remove_successor_operand(l.ctx, edge, position);
    for (path, _) in parts(l.ctx, whole.get_type(l.ctx)) {
        let part = l.extract(whole, &path);
        branch.add_successor_operand(l.ctx, edge, part);
    }
}

fn take_parts(l: &mut Lowerer<'_>, block: Ptr<BasicBlock>, position: usize) {
    let old = block.deref(l.ctx).get_argument(position);
    let ty = old.get_type(l.ctx);
    let add = |(path, ty): Part| {
        let added = BasicBlock::push_argument(block, l.ctx, ty);
        (path, block.deref(l.ctx).get_argument(added))
    };
    let added: Vec<_> = parts(l.ctx, ty).into_iter().map(add).collect();
    let whole = l.aggregate(ty, added);
    old.replace_all_uses_with(l.ctx, &whole);
    BasicBlock::remove_argument(block, l.ctx, position);
}
