//! Turns each assumption that a pointer is in a space into a cast there and back.
//!
//! The analysis is flow-insensitive, and an assumption holds only where it was made. So, as in SSI
//! form, the uses that it dominates get a value of their own:
//!
//! ```text
//! assume is_shared(p); load p    becomes    q = cast(cast(p, shared), generic); load q
//! ```

use crate::effects::{DebugOnly, SpaceCast};
use crate::flow::{self, Role, is_within};
use crate::infer::body::transfers_execution;
use crate::infer::program::Program;
use crate::pass::Env;
use crate::prelude::*;
use crate::space::AddressSpace;
use crate::verify::Dominators;
use crate::{Rewriter, memory_space};

/// An assumption also holds for earlier ops that always transfer execution to it, up to this many.
/// Debug records do not count, so that `-g` changes no code.
const LOOK_BACK: usize = 16;

/// Returns the new casts to an assumed space.
pub(super) fn cast_pointers(
    ctx: &mut Context,
    program: &Program<'_>,
    env: &Env,
) -> FxHashSet<Ptr<Operation>> {
    let (mut seen, mut casts) = (FxHashSet::default(), FxHashSet::default());
    if program.defined().all(|(_, _, body)| body.assumptions.is_empty()) {
        return casts;
    }
    let useful = useful_assumptions(ctx, program, env);
    for op in program.defined().flat_map(|(_, _, body)| &body.assumptions) {
        let block = op.deref(ctx).get_parent_block();
        let region = block.and_then(|block| block.deref(ctx).get_parent_region());
        if let Some(region) = region.filter(|&region| seen.insert(region)) {
            let (dominators, assumptions) = (Dominators::of(ctx, region), FxHashMap::default());
            Walk { ctx, env, program, dominators, assumptions, casts: &mut casts }.run(&useful);
        }
    }
    casts
}

/// The assumptions that say more than is known without any. Another could only widen a space.
fn useful_assumptions(
    ctx: &Context,
    program: &Program<'_>,
    env: &Env,
) -> FxHashSet<Ptr<Operation>> {
    let (target, mut useful) = (&env.target, FxHashSet::default());
    let all = || program.defined().flat_map(|(_, _, body)| body.assumptions.iter().copied());
    let can_widen = |op| {
        let Role::Assume(_, space) = Role::of(ctx, op) else { return false };
        target
            .spaces
            .iter()
            .any(|info| info.number != space && is_within(target, info.number, space))
    };
    // Only a space that has others inside it needs an analysis of its own.
    if !all().any(can_widen) {
        return all().collect();
    }
    for version in super::analyse(ctx, program, env).0 {
        let body = program.body(version.function);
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

struct Assumption {
    /// The first op for which it holds, and that op's block.
    start: (Ptr<Operation>, Ptr<BasicBlock>),
    narrow: TypeHandle,
    /// The pointer cast there and back, once something has needed it.
    replacement: Option<Value>,
}

/// A preorder walk of a region's dominator tree.
struct Walk<'a, 'b> {
    ctx: &'a mut Context,
    env: &'a Env,
    program: &'a Program<'b>,
    dominators: Dominators,
    /// The last assumption that was made of each pointer.
    assumptions: FxHashMap<Value, Assumption>,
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
                    self.assume(op, block, pointer, space);
                }
                let users = [op].into_iter().chain(ir::nested(self.ctx, op));
                users.for_each(|user| self.replace_operands(user, block));
            }
        }
    }

    fn holds(&self, pointer: Value, block: Ptr<BasicBlock>) -> bool {
        let assumption = self.assumptions.get(&pointer);
        assumption.is_some_and(|assumption| {
            self.dominators.dominates(assumption.start.1, block) == Some(true)
        })
    }

    fn assume(
        &mut self,
        op: Ptr<Operation>,
        block: Ptr<BasicBlock>,
        pointer: Value,
        space: AddressSpace,
    ) {
        let (ctx, target) = (&*self.ctx, &self.env.target);
        let ty = pointer.get_type(ctx);
        let own = memory_space(ctx, ty).and_then(|own| own.resolve(target).ok());
        let is_new = own == target.generic
            && own.is_some_and(|generic| is_within(target, space, generic))
            && !self.holds(pointer, block);
        let Some(narrow) = flow::in_space(ctx, target, ty, &space).filter(|_| is_new) else {
            return;
        };
        let leads_here = |&op: &Ptr<Operation>| {
            pointer.defining_op() != Some(op)
                && transfers_execution(ctx, self.program, op, &Role::of(ctx, op))
        };
        let earlier =
            core::iter::successors(op.deref(ctx).get_prev(), |op| op.deref(ctx).get_prev());
        let earlier = earlier.filter(|&op| model::of_op::<DebugOnly>(ctx, op).is_none());
        let earlier: Vec<_> = earlier.take(LOOK_BACK).take_while(leads_here).collect();
        let start = (earlier.last().copied().unwrap_or(op), block);
        self.assumptions.insert(pointer, Assumption { start, narrow, replacement: None });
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
        let Some(assumption) = self.assumptions.get_mut(&pointer) else { return };
        let gains_nothing = matches!(Role::of(ctx, user), Role::Examine | Role::Marker)
            || model::of_op::<SpaceCast>(ctx, user).is_some();
        let operands = user.operands(ctx).into_iter().enumerate();
        for (position, _) in operands.filter(|&(_, operand)| operand == pointer && !gains_nothing) {
            let replacement = *assumption.replacement.get_or_insert_with(|| {
                let generic = pointer.get_type(ctx);
                let rewriter = &mut Rewriter::before(ctx, self.env, assumption.start.0);
                let narrow = crate::dialect::cast_to_space(rewriter, pointer, assumption.narrow);
                self.casts.extend(narrow.defining_op());
                crate::dialect::cast_to_space(rewriter, narrow, generic)
            });
            Operation::replace_operand(user, ctx, position, replacement);
        }
    }
}
