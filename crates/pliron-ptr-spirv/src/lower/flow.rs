//! `scf`, as selections and loops.

use pliron_ptr_std::scf::{ForOp, IfOp, WhileOp};
use tracel_rspirv::spirv::Op;

use super::scalars::values;
use super::{Lowerer, Lowering, Scalar};
use crate::dialect::flow::{
    BranchOp, ConditionalOp, LOOP_CONTROL, LoopOp, MergeOp, SELECTION_CONTROL, SelectionOp,
};
use crate::dialect::words::Word;
use crate::prelude::*;

type Block = Ptr<BasicBlock>;
type Lowered = Result<Vec<Scalar>>;

attach! {
    IfOp => Lowering(|l, op| l.choose(l.operands(op)?[0].value, |l, is_true| l.region(op, usize::from(!is_true), &[]))),
    WhileOp => Lowering(|l, op| {
        let before = |l: &mut Lowerer<'_>, carried: &[Scalar]| l.region(op, 0, carried).map(|all| (all[0].value, all[1..].to_vec()));
        l.repeat(&l.operands(op)?, before, |l, passed| l.region(op, 1, passed))
    }),
    ForOp => Lowering(counted_loop),
}

fn counted_loop(l: &mut Lowerer<'_>, op: Ptr<Operation>) -> Lowered {
    let (all, is_signed) = (l.operands(op)?, !l.this::<ForOp>(op).is_unsigned(l.ctx));
    let (ty, leaf) = (l.type_of(all[0].value), l.operand_leaf(op, 0));
    let counter = if l.width(ty) == 1 { l.int(32) } else { ty };
    let [lower, upper, step] =
        [0, 1, 2].map(|at| l.resize_leaf(all[at].value, leaf, counter, is_signed));
    let below = if is_signed { Op::SLessThan } else { Op::ULessThan };
    let test = |l: &mut Lowerer<'_>, carried: &[Scalar]| {
        Ok((l.test(below, &[carried[0].value, upper]), carried.to_vec()))
    };
    let body = |l: &mut Lowerer<'_>, carried: &[Scalar]| {
        let index = l.resize(carried[0].value, ty, false);
        let mut next = l.region(op, 0, &[&[index.into()], &carried[1..]].concat())?;
        next.insert(0, l.sum(carried[0].value, step).into());
        Ok(next)
    };
    Ok(l.repeat(&[&[lower.into()], &all[3..]].concat(), test, body)?.split_off(1))
}

/// Scalars with these values, which point into the variables that `like` do.
fn rerooted(values: &[Value], like: &[Scalar]) -> Vec<Scalar> {
    values.iter().zip(like).map(|(&value, &like)| Scalar { value, ..like }).collect()
}

impl Lowerer<'_> {
    /// Lowers a region of `op` here, with these scalars for its arguments. It gives those of its
    /// terminator's operands.
    pub fn region(&mut self, op: Ptr<Operation>, position: usize, arguments: &[Scalar]) -> Lowered {
        op.entry(self.ctx, position).map_or(Ok(Vec::new()), |block| self.block(block, arguments))
    }

    /// Adds a selection or loop with empty blocks.
    fn construct<const BLOCKS: usize>(
        &mut self,
        mut op: OpBuilder,
        control: &Prop,
    ) -> (Ptr<Operation>, [Block; BLOCKS]) {
        let op = self.add(op.set(self.ctx, control, Word(0)));
        let region = op.deref(self.ctx).get_region(0);
        let blocks: [Block; BLOCKS] =
            std::array::from_fn(|_| BasicBlock::new(self.ctx, None, Vec::new()));
        for block in blocks {
            block.insert_at_back(region, self.ctx);
        }
        (op, blocks)
    }

    /// Checks that either list can be passed to one block.
    fn check_alike(&self, first: &[Scalar], second: &[Scalar]) -> Result<()> {
        let ty = |scalar: &Scalar| self.type_of(scalar.value);
        ensure!(
            first.iter().map(ty).eq(second.iter().map(ty)),
            "is lowered to paths that meet with values of different types"
        );
        Ok(())
    }

    fn jump(&mut self, target: Block, passed: &[Scalar]) {
        self.add(OpBuilder::new::<BranchOp>().successor(target, &values(passed)));
    }

    fn fork(&mut self, condition: Value, then: Block, otherwise: Block) {
        let mut op = OpBuilder::new::<ConditionalOp>();
        self.add(op.operands(&[condition]).successor(then, &[]).successor(otherwise, &[]));
    }

    /// Gives a block arguments that stand for scalars like these.
    fn take(&mut self, block: Block, like: &[Scalar]) -> Vec<Scalar> {
        for scalar in like {
            BasicBlock::push_argument(block, self.ctx, self.type_of(scalar.value));
        }
        rerooted(&ir::arguments(self.ctx, block), like)
    }

    /// Ends a construct in `merge`, and goes on after it.
    fn finish(&mut self, op: Ptr<Operation>, merge: Block, results: &[Scalar]) -> Vec<Scalar> {
        self.frame.block = merge;
        self.add(OpBuilder::new::<MergeOp>().group(&values(results)));
        for scalar in results {
            Operation::push_result(op, self.ctx, self.type_of(scalar.value));
        }
        self.frame.block = op.deref(self.ctx).get_parent_block().expect("it was added to a block");
        rerooted(&op.results(self.ctx), results)
    }

    /// A selection. `branch` lowers the side for `true`, then that for `false`.
    /// Both give scalars of the same types, and so does this.
    pub fn choose(
        &mut self,
        condition: Value,
        mut branch: impl FnMut(&mut Self, bool) -> Lowered,
    ) -> Lowered {
        let (op, [header, then, otherwise, merge]) =
            self.construct(OpBuilder::new::<SelectionOp>(), &SELECTION_CONTROL);
        self.frame.block = header;
        self.fork(condition, then, otherwise);
        let mut side = |block, is_true| {
            self.frame.block = block;
            branch(self, is_true).inspect(|given| self.jump(merge, given))
        };
        let (mut first, second) = (side(then, true)?, side(otherwise, false)?);
        self.check_alike(&first, &second)?;
        for (own, other) in first.iter_mut().zip(second) {
            own.root = self.merge(*own, other)?;
        }
        let merged = self.take(merge, &first);
        Ok(self.finish(op, merge, &merged))
    }

    /// A selection whose only side does not come back: `exit` adds its terminator.
    pub(super) fn exit_if(&mut self, condition: Value, exit: impl FnOnce(&mut Self)) {
        let (op, [header, then, merge]) =
            self.construct(OpBuilder::new::<SelectionOp>(), &SELECTION_CONTROL);
        self.frame.block = header;
        self.fork(condition, then, merge);
        self.frame.block = then;
        exit(self);
        self.finish(op, merge, &[]);
    }

    /// A loop like `scf.while`: `before` gives the condition and what goes on, to `after` or out.
    pub fn repeat(
        &mut self,
        initial: &[Scalar],
        before: impl FnOnce(&mut Self, &[Scalar]) -> Result<(Value, Vec<Scalar>)>,
        after: impl FnOnce(&mut Self, &[Scalar]) -> Lowered,
    ) -> Lowered {
        let (op, [entry, header, body, latch, merge]) =
            self.construct(OpBuilder::new::<LoopOp>(), &LOOP_CONTROL);
        self.frame.block = entry;
        self.jump(header, initial);

        self.frame.block = header;
        let carried = self.take(header, initial);
        let carried: Vec<_> = carried.into_iter().map(|scalar| self.carried(scalar)).collect();
        let first_slot = self.variables.next_slot;
        let (goes_on, passed) = before(self, &carried)?;
        self.fork(goes_on, body, merge);

        self.frame.block = body;
        let next = after(self, &passed)?;
        self.check_alike(initial, &next)?;
        for (&carried, &next) in carried.iter().zip(&next) {
            self.check_outlives_iteration(next, first_slot)?;
            self.carry(carried, next)?;
        }
        self.jump(latch, &[]);
        self.frame.block = latch;
        self.jump(header, &next);
        Ok(self.finish(op, merge, &passed))
    }
}
