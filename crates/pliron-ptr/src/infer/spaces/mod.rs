//! `--infer-address-spaces`: context-sensitive address-space inference, with function cloning.
//!
//! It extends LLVM's `InferAddressSpaces` across calls and through stack memory.
//!
//! ```text
//! internal f(p) { load p }        f(p: shared)        { load p }
//! kernel(g: global, s: shared) {  f_global(p: global) { load p }
//!   f(cast s); f(cast g)          kernel(g, s) { f(s); f_global(g)
//!   load select(c, cast s, cast g)  load select(c, cast s, cast g)   // shared ⊔ global = ⊤
//! }                               }
//! ```
//!
//! 1. [`assume`] turns assumptions about a pointer's space into casts.
//! 2. [`solve`] finds a fixed point in the [`lattice`], for each function in each of its calling
//!    [`contexts`]. [`slots`] tracks the pointers in stack memory.
//! 3. [`versions`] merges the contexts that would give the same code, and [`usage`] drops the
//!    originals that their clones have replaced.
//! 4. [`plan`] decides which values can change type and keep their meaning.
//! 5. [`report`] explains what stays generic, and [`rewrite`] clones, retypes and casts.

mod assume;
mod contexts;
mod lattice;
mod plan;
mod report;
mod rewrite;
mod signature;
mod slots;
mod solve;
pub(super) mod unnamed;
mod usage;
mod versions;

use super::program::Program;
use crate::pass::Env;
use crate::prelude::*;

pub(super) fn run(ctx: &mut Context, module: ModuleOp, env: &Env) -> Result<()> {
    if env.target.generic.is_none() {
        return Ok(());
    }
    let mut program = Program::read(ctx, module, &env.target);
    let assumed = assume::cast_pointers(ctx, &program, env);
    let changed = program.defined().filter(|row| !row.2.assumptions.is_empty()).map(|row| row.0);
    for function in changed.collect::<Vec<_>>() {
        program.read_again(ctx, function);
    }
    let (mut versions, losses) = analyse(ctx, &program, env);
    usage::remove_unused_originals(&program, &mut versions);
    plan::choose_types(&program, &mut versions);
    report::accesses(ctx, &program, &versions, &losses, &assumed, env)?;
    rewrite::apply(ctx, &program, &versions, env);
    Ok(())
}

fn analyse(
    ctx: &Context,
    program: &Program<'_>,
    env: &Env,
) -> (Vec<versions::Version>, Vec<lattice::Loss>) {
    let solver = solve::Solver::run(ctx, program, env.option(&super::MAX_CLONES));
    (versions::merge(&solver), solver.losses)
}
