//! Legalization: rewriting the lowered ops that a back end would abort on or miscompile.
//!
//! A vendor gives a rule for one op. Whatever the rule builds is lowered and offered to the rule in
//! turn, until a fixed point, so a rule need only take one step toward legal code. On OpenCL, a
//! division of `<5 x i100>` becomes five of `i100`, each of those one of `i128`, that a loop of
//! shifts and subtractions, and those operations on pairs of `i64`.

use pliron_llvm::ops::{AllocaOp, ConstantOp};
use pliron_ptr::pass::Switch;
use pliron_ptr::{Rewriter, verify};
use pliron_ptr_std::scf;

use super::{Lowerer, Lowering, State, convergence, is_llvm, vendor};
use crate::prelude::*;

/// `--no-workarounds`
pub const NO_WORKAROUNDS: Switch =
    Switch::new("no-workarounds", "Leave as it is what the target's llc gets wrong or aborts on");

/// The vendor's step, in whichever form it has, and what every GPU needs.
pub(crate) const LEGALIZE: Pass = Pass::new(
    "legalize",
    SUMMARY,
    Work::Sequence(&[
        Pass::new(
            "legalize-for-vendor",
            SUMMARY,
            Work::Function(|ctx, op, env| match step(env) {
                Some(Work::Function(run)) => run(ctx, op, env),
                _ => Ok(()),
            }),
        )
        .only_if(|env| matches!(step(env), Some(Work::Function(_)))),
        Pass::new(
            "legalize-for-vendor",
            SUMMARY,
            Work::Module(|ctx, module, env| match step(env) {
                Some(Work::Module(run)) => run(ctx, module, env),
                _ => Ok(()),
            }),
        )
        .only_if(|env| matches!(step(env), Some(Work::Module(_)))),
        convergence::MARK_CONVERGENT,
    ]),
)
.only_if(|env| vendor::of(&env.target).is_some() && !env.is_on(NO_WORKAROUNDS));

const SUMMARY: &str = "Rewrite or refuse what the target's llc gets wrong";

fn step(env: &Env) -> Option<Work> {
    vendor::of(&env.target)?.legalization()
}

/// Applies `rule` to each op of a lowered function, and tells whether anything changed.
///
/// The rule either leaves the op alone and gives `false`, or replaces or changes it and gives
/// `true`. It may build `llvm`, `arith` and `scf` ops, and is then applied to what they lower to.
pub fn legalize(
    ctx: &mut Context,
    function: Ptr<Operation>,
    env: &Env,
    rule: impl Fn(&mut Lowerer<'_>) -> Result<bool>,
) -> Result<bool> {
    let mut walk =
        Walk { env, rule: &rule, state: State::default(), has_changed: false, spare: SPARE };
    walk.inside(ctx, function, false)?;
    if walk.has_changed {
        // A rule may have made an op of a block that never runs use its own result.
        verify::erase_unreachable_blocks(ctx, function);
        keep_slots_first(ctx, function);
        scf::to_branches(ctx, function, env)?;
        ir::rewrite(ctx, function, &mut |ctx, op| {
            if needs_lowering(ctx, op) { walk.state.lower(ctx, op, env) } else { Ok(()) }
        })?;
    }
    Ok(walk.has_changed)
}

fn needs_lowering(ctx: &Context, op: Ptr<Operation>) -> bool {
    model::of_op::<Lowering>(ctx, op).is_some() && !is_llvm(ctx, op)
}

struct Walk<'a> {
    env: &'a Env,
    rule: &'a dyn Fn(&mut Lowerer<'_>) -> Result<bool>,
    state: State,
    has_changed: bool,
    /// How many more ops the function may get, before they count against the module's limit.
    spare: usize,
}

/// Enough for the usual expansions at the start of a function, so that it need not leave its part.
const SPARE: usize = 512;

impl Walk<'_> {
    fn inside(&mut self, ctx: &mut Context, owner: Ptr<Operation>, is_new: bool) -> Result<()> {
        for block in ir::blocks(ctx, owner) {
            let first = block.deref(ctx).get_head();
            self.range(ctx, first, None, is_new)?;
        }
        Ok(())
    }

    fn range(
        &mut self,
        ctx: &mut Context,
        mut next: Option<Ptr<Operation>>,
        end: Option<Ptr<Operation>>,
        is_new: bool,
    ) -> Result<()> {
        while let Some(op) = next.filter(|&op| Some(op) != end) {
            let (block, before) = (op.deref(ctx).get_parent_block(), op.deref(ctx).get_prev());
            next = op.deref(ctx).get_next();
            if self.rewrite(ctx, op, is_new)? {
                self.has_changed = true;
                let first = match before {
                    Some(before) => before.deref(ctx).get_next(),
                    None => block.and_then(|block| block.deref(ctx).get_head()),
                };
                self.range(ctx, first, next, true)?;
            }
        }
        Ok(())
    }

    fn rewrite(&mut self, ctx: &mut Context, op: Ptr<Operation>, is_new: bool) -> Result<bool> {
        if is_new && needs_lowering(ctx, op) {
            self.state.lower(ctx, op, self.env)?;
            return Ok(true);
        }
        if is_new && !is_llvm(ctx, op) {
            self.inside(ctx, op, true)?;
            return Ok(false);
        }
        let rewriter = Rewriter::before(ctx, self.env, op);
        let l = &mut Lowerer { rewriter, state: &mut self.state };
        let counted = match (self.rule)(l) {
            Ok(false) if is_new => count_new_op(&mut self.spare, self.env).map(|()| false),
            outcome => outcome,
        };
        self.spare += if is_new { 0 } else { limits::LEGALIZED_FOR_EACH };
        counted.map_err(|problem| problem.at(l.location()))
    }
}

fn count_new_op(spare: &mut usize, env: &Env) -> Result<()> {
    if let Some(rest) = spare.checked_sub(1) {
        *spare = rest;
        return Ok(());
    }
    if env.count_extra_op()? > limits::LEGALIZED {
        let excess = "what the back end lacks would expand to more ops";
        return Err(limits::exceeded(excess, limits::LEGALIZED)
            .with_help("use a loop, or a function, in place of long vectors and wide integers"));
    }
    Ok(())
}

/// A slot of constant size is only part of the frame while it is in the entry block, which a new
/// loop or choice is about to split.
fn keep_slots_first(ctx: &Context, function: Ptr<Operation>) {
    let Some(entry) = function.entry(ctx, 0) else { return };
    let is_structured = |op: &Ptr<Operation>| op.deref(ctx).num_regions() > 0;
    let ops: Vec<_> = entry.deref(ctx).iter(ctx).skip_while(|op| !is_structured(op)).collect();
    let Some(&split) = ops.first() else { return };
    for &slot in ops.iter().filter(|&&op| Operation::is_op::<AllocaOp>(op, ctx)) {
        if let Some(count) = ir::made_by::<ConstantOp>(ctx, slot.operand(ctx, 0)) {
            count.unlink(ctx);
            count.insert_at_front(entry, ctx);
            slot.unlink(ctx);
            slot.insert_before(ctx, split);
        }
    }
}
