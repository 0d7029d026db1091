//! `--infer-address-spaces`, in four steps, once [`assume`] has turned promises into casts.
//!
//! 1. [`solve`] analyses each function once for each way in which it is called.
//! 2. [`versions`] merges the analyses that would give the same code.
//! 3. [`plan`] decides which values can change type and keep their meaning.
//! 4. [`rewrite`] clones, retypes and casts, and [`report`] says what is left.

mod assume;
mod calls;
mod plan;
mod report;
mod rewrite;
mod signature;
mod slots;
mod solve;
mod state;
mod versions;

use pliron::builtin::ops::ModuleOp;
use pliron::context::Context;

use super::program::Program;
use crate::pass::Env;
use crate::prelude::*;

pub(super) fn run(ctx: &mut Context, module: ModuleOp, env: &Env) {
    if env.target.generic.is_none() {
        return;
    }
    let mut program = Program::read(ctx, module, &env.target);
    let assumed = assume::cast_pointers(ctx, &program, env);
    if !assumed.is_empty() {
        program = Program::read(ctx, module, &env.target);
    }
    let (mut versions, losses) = analyse(ctx, &program);
    plan::choose_types(&program, &mut versions);
    report::accesses(ctx, &program, &versions, &losses, &assumed, env);
    rewrite::apply(ctx, &program, &versions, env);
}

fn analyse(ctx: &Context, program: &Program<'_>) -> (Vec<versions::Version>, Vec<state::Loss>) {
    let solver = solve::Solver::run(ctx, program);
    (versions::merge(&solver), solver.losses)
}
