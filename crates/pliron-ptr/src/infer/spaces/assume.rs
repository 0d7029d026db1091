//! Turns each promise that a pointer is in a space into a cast there and back.
//!
//! The analysis knows one space for a pointer in all of a function, and a promise holds only where
//! it was made. So the uses that it dominates get a pointer of their own.

use pliron::basic_block::BasicBlock;
use pliron::context::{Context, Ptr};
use pliron::linked_list::{ContainsLinkedList, LinkedList};
use pliron::operation::Operation;
use pliron::r#type::{TypeHandle, Typed};
use pliron::value::Value;
use pliron_ptr_syntax::ir::{self, OpExt};
use pliron_ptr_syntax::model;

use crate::effects::{DebugOnly, SpaceCast};
use crate::flow::{self, Role, is_within};
use crate::infer::body::goes_on;
use crate::infer::program::Program;
use crate::pass::Env;
use crate::prelude::*;
use crate::space::AddressSpace;
use crate::verify::Dominators;
use crate::{Rewriter, memory_space};

/// A promise also holds for the ops that surely lead to it. This is how many are looked at.
/// Debug records do not count, so that `-g` changes no code.
const LOOK_BACK: usize = 16;

/// Gives the casts to a promised space that it made.
pub(super) fn cast_pointers(
    ctx: &mut Context,
    program: &Program<'_>,
    env: &Env,
) -> FxHashSet<Ptr<Operation>> {
    let (mut seen, mut casts) = (FxHashSet::default(), FxHashSet::default());
    if program.defined().all(|(_, _, body)| body.assumptions.is_empty()) {
        return casts;
    }
    let useful = useful_promises(ctx, program);
    for op in program.defined().flat_map(|(_, _, body)| &body.assumptions) {
        let block = op.deref(ctx).get_parent_block();
        let region = block.and_then(|block| block.deref(ctx).get_parent_region());
        if let Some(region) = region.filter(|&region| seen.insert(region)) {
            let (dominators, promises) = (Dominators::of(ctx, region), FxHashMap::default());
            Walk { ctx, env, program, dominators, promises, casts: &mut casts }.run(&useful);
        }
    }
    casts
}

/// The promises that say more than is known without any. Another could only widen a space.
fn useful_promises(ctx: &Context, program: &Program<'_>) -> FxHashSet<Ptr<Operation>> {
    let mut useful = FxHashSet::default();
    for version in super::analyse(ctx, program).0 {
        let body = program.body(version.member);
        if body.assumptions.is_empty() {
            continue;
        }
        let known: FxHashMap<_, _> = (0..)
            .zip(&body.nodes)
            .filter_map(|(at, node)| node.value.zip(version.space(at)))
            .collect();
        useful.extend(body.assumptions.iter().filter(|&&op| {
            let Role::Assume(pointer, space) = Role::of(ctx, op) else { return false };
            known
                .get(&pointer)
                .is_none_or(|own| !is_within(program.types.target, own.number, space))
        }));
    }
    useful
}

struct Promise {
    /// The first op for which it holds, and that op's block.
    start: (Ptr<Operation>, Ptr<BasicBlock>),
    narrow: TypeHandle,
    /// The pointer cast there and back, once something has needed it.
    replacement: Option<Value>,
}

/// Goes through a region in the order of its dominator tree.
struct Walk<'a, 'b> {
    ctx: &'a mut Context,
    env: &'a Env,
    program: &'a Program<'b>,
    dominators: Dominators,
    /// The last promise that was made of each pointer.
    promises: FxHashMap<Value, Promise>,
    casts: &'a mut FxHashSet<Ptr<Operation>>,
}

impl Walk<'_, '_> {
    fn run(mut self, useful: &FxHashSet<Ptr<Operation>>) {
        for block in self.dominators.preorder() {
            let ops: Vec<_> = block.deref(self.ctx).iter(self.ctx).collect();
            for op in ops {
                if useful.contains(&op)
                    && let Role::Assume(pointer, space) = Role::of(self.ctx, op)
                {
                    self.promise(op, block, pointer, space);
                }
                let users = [op].into_iter().chain(ir::nested(self.ctx, op));
                users.for_each(|user| self.replace_operands(user, block));
            }
        }
    }

    fn holds(&self, pointer: Value, block: Ptr<BasicBlock>) -> bool {
        let promise = self.promises.get(&pointer);
        promise
            .is_some_and(|promise| self.dominators.dominates(promise.start.1, block) == Some(true))
    }

    fn promise(
        &mut self,
        op: Ptr<Operation>,
        block: Ptr<BasicBlock>,
        pointer: Value,
        space: AddressSpace,
    ) {
        let (ctx, target) = (&*self.ctx, &self.env.target);
        let ty = pointer.get_type(ctx);
        let own = memory_space(ctx, ty).and_then(|own| own.resolve(target).ok());
        let is_news = own == target.generic
            && own.is_some_and(|generic| is_within(target, space, generic))
            && !self.holds(pointer, block);
        let Some(narrow) = flow::in_space(ctx, target, ty, &space).filter(|_| is_news) else {
            return;
        };
        let leads_here = |&op: &Ptr<Operation>| {
            pointer.defining_op() != Some(op) && goes_on(ctx, self.program, op, &Role::of(ctx, op))
        };
        let earlier =
            core::iter::successors(op.deref(ctx).get_prev(), |op| op.deref(ctx).get_prev());
        let earlier = earlier.filter(|&op| model::of_op::<DebugOnly>(ctx, op).is_none());
        let earlier: Vec<_> = earlier.take(LOOK_BACK).take_while(leads_here).collect();
        let start = (earlier.last().copied().unwrap_or(op), block);
        self.promises.insert(pointer, Promise { start, narrow, replacement: None });
        earlier.into_iter().for_each(|user| self.replace(user, pointer));
    }

    fn replace_operands(&mut self, user: Ptr<Operation>, block: Ptr<BasicBlock>) {
        for pointer in user.operands(self.ctx) {
            if self.holds(pointer, block) {
                self.replace(user, pointer);
            }
        }
    }

    fn replace(&mut self, user: Ptr<Operation>, pointer: Value) {
        let ctx = &mut *self.ctx;
        let Some(promise) = self.promises.get_mut(&pointer) else { return };
        let gains_nothing = matches!(Role::of(ctx, user), Role::Examine | Role::Marker)
            || model::of_op::<SpaceCast>(ctx, user).is_some();
        let operands = user.operands(ctx).into_iter().enumerate();
        for (position, _) in operands.filter(|&(_, operand)| operand == pointer && !gains_nothing) {
            let replacement = *promise.replacement.get_or_insert_with(|| {
                let generic = pointer.get_type(ctx);
                let rewriter = &mut Rewriter::before(ctx, self.env, promise.start.0);
                let narrow = flow::cast(rewriter, pointer, promise.narrow);
                self.casts.extend(narrow.defining_op());
                flow::cast(rewriter, narrow, generic)
            });
            Operation::replace_operand(user, ctx, position, replacement);
        }
    }
}
