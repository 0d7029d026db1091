//! `--check-bounds`: holds each access against the object that its pointer came from.
//!
//! Beside each pointer goes a *window*: its offset into its object, and the object's length. The
//! offset wraps exactly as the address does, so an access whose offset passes is inside the object,
//! whatever the arithmetic was. Every check is a list of comparisons `0 <= value < limit`.
//!
//! ```text
//! %p = to_ptr %m : memref<?xf32>      window (0, size elements)
//! %q = element_ptr %p[%i] of f32      window (%i elements, size elements)
//! load %q                             check  0 <= %i < size
//! ```
//!
//! 1. `prepare` expands what is not yet a plain access, and `access` lists the accesses.
//! 2. `provenance` finds where each pointer comes from, over the whole call graph.
//! 3. `shadow` builds the windows, and carries them through merges and calls as extra values.
//! 4. `prove` drops the comparisons that always hold, and `hoist` moves others out of `loops`.
//! 5. `guard` builds what is left, and `record` gives a target with no trap its failure record.
//!
//! Another dialect joins in through [`HasExtent`](pliron_ptr::layout::HasExtent) and the models here.

mod access;
mod build;
mod calls;
mod check;
mod extent;
mod guard;
mod hoist;
mod linear;
mod loops;
mod models;
mod number;
mod prepare;
mod prove;
mod provenance;
mod record;
mod report;
mod shadow;
mod signature;
mod source;
mod turns;
mod version;
mod window;

use std::str::FromStr;

use pliron_ptr::fat;
use pliron_ptr::pass::PassOption;

use self::access::Accesses;
use self::build::Builder;
use self::calls::CallGraph;
pub use self::models::{Allocated, Allocation, Assumes, Footprint, LlvmLike, ThreadLocal, Zero};
use self::provenance::Provenance;

use crate::prelude::*;

/// `--check-bounds`
pub const CHECK_BOUNDS: Pass = Pass::new(
    "check-bounds",
    "Check each access against the object that its pointer came from",
    Work::Sequence(&[
        fat::PREPARE,
        Pass::new("insert-checks", "Build the checks that are not proved", Work::Module(run)),
    ]),
)
.with_options(&[POLICY.declaration, UNKNOWN.declaration, REPORT.declaration]);

/// What an access out of bounds does.
pub const POLICY: PassOption<Policy> =
    PassOption::new("policy", "What a bad access does: trap or skip", || Policy::Trap);

/// What an access with no known bounds gets.
pub const UNKNOWN: PassOption<Unknown> = PassOption::new(
    "unknown",
    "What an access with no known bounds gets: remark, error or ignore",
    || Unknown::Remark,
);

/// Whether each function gets a remark that counts its accesses and checks.
pub const REPORT: PassOption<bool> =
    PassOption::new("report", "Count each function's accesses and checks in a remark", || false);

/// The values of [`POLICY`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    /// It stops its thread. On a target with no trap it is skipped, and the first is recorded.
    Trap,
    /// A load gives zero, and a store does nothing.
    Skip,
}

/// The values of [`UNKNOWN`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unknown {
    /// A remark that says where the bounds were lost.
    Remark,
    /// The same as an error, so a module that passes is wholly checked.
    Error,
    /// Nothing.
    Ignore,
}

impl FromStr for Policy {
    type Err = &'static str;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        match word {
            "trap" => Ok(Self::Trap),
            "skip" => Ok(Self::Skip),
            _ => Err("expected `trap` or `skip`"),
        }
    }
}

impl FromStr for Unknown {
    type Err = &'static str;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        match word {
            "remark" => Ok(Self::Remark),
            "error" => Ok(Self::Error),
            "ignore" => Ok(Self::Ignore),
            _ => Err("expected `remark`, `error` or `ignore`"),
        }
    }
}

/// What a [`Policy`] comes to on a target.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Failure {
    Stop,
    Skip,
    SkipAndRecord,
}

fn run(ctx: &mut Context, module: ModuleOp, env: &Env) -> Result<()> {
    let failure = match env.option(&POLICY) {
        Policy::Trap if env.target.has_trap => Failure::Stop,
        Policy::Trap => Failure::SkipAndRecord,
        Policy::Skip => Failure::Skip,
    };
    for table in prepare::all(ctx, module, env)? {
        check_module(ctx, table, env, failure)?;
    }
    Ok(())
}

/// Checks the functions that are directly in `module`.
fn check_module(
    ctx: &mut Context,
    module: Ptr<Operation>,
    env: &Env,
    failure: Failure,
) -> Result<()> {
    let analyse = |ctx: &Context, graph: &CallGraph| {
        let accesses: Vec<_> =
            graph.functions.iter().map(|it| Accesses::of(ctx, &env.target, graph, it.op)).collect();
        (Provenance::solve(ctx, &env.target, graph, &accesses, failure), accesses)
    };
    // The first round finds the functions whose signatures must change.
    let graph = CallGraph::of(ctx, module);
    let wanted = analyse(ctx, &graph).0.functions_with_windows();
    graph.make_internal(ctx, &wanted);
    let graph = CallGraph::of(ctx, module).settled();
    let (provenance, accesses) = analyse(ctx, &graph);
    report::unchecked(ctx, env, &graph, &accesses, &provenance)?;

    graph.functions.iter().for_each(|function| prepare::let_integers_wrap(ctx, function.op));
    let mut builder = Builder::new(ctx, env, module, &graph);
    let windows = shadow::build(&mut builder, &graph, &provenance)?;
    let synchronizing = loops::synchronizing_functions(builder.ctx, &env.target, &graph);
    let mut failing = Vec::new();
    for (position, (function, accesses)) in graph.functions.iter().zip(&accesses).enumerate() {
        let mut checks = check::of_accesses(&mut builder, accesses, &provenance, &windows);
        prove::drop_redundant(builder.ctx, &env.target, function.op, &mut checks, failure);
        prepare::forget_promises(builder.ctx, &checks);
        let may_copy =
            |ctx: &Context, op| loops::may_copy(ctx, &env.target, &graph, &synchronizing, op);
        let tally = report::Tally::new(accesses, &provenance, &checks);
        let versions =
            hoist::from_loops(&mut builder, function.op, &mut checks, failure, &may_copy);
        tally.report(builder.ctx, env, function.op, &checks, &versions);
        let guards = version::apply(&mut builder, checks, versions);
        if guard::build(&mut builder, function, guards, failure)? && failure != Failure::Skip {
            failing.push(position);
        }
    }
    signature::pack_results(&mut builder, &graph, &provenance);
    graph.forget_effects(builder.ctx, &failing);
    graph.functions.iter().for_each(|function| prepare::erase_unused(builder.ctx, function.op));
    if failure == Failure::SkipAndRecord {
        record::pass_down(&mut builder, module)?;
    }
    Ok(())
}
