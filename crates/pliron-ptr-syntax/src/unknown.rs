//! Ops that no dialect defines: which of them to report, and what to advise.
//!
//! Each kind is reported once, at its first op. One inside an unknown op of its own dialect is left
//! out if there is nothing new to advise, since a terminator goes with the op that it ends.

use crate::builtin::UnregisteredOp;
use crate::prelude::*;

/// The [model], of any subject, that knows the way out for some unknown ops, by their names.
#[derive(Debug)]
pub struct Advice(pub fn(&str) -> Option<String>);

impl Model for Advice {}

pub(crate) fn advice(name: &str) -> Option<String> {
    model::all::<Advice>().filter_map(|Advice(advise)| advise(name)).min()
}

/// The unknown ops that a walk in preorder has met.
#[derive(Default)]
pub(crate) struct Met {
    /// Those that the walk is inside, with their depths.
    around: Vec<(usize, String)>,
    reported: FxHashSet<String>,
}

impl Met {
    /// Goes on to an op that is `depth` regions deep.
    pub(crate) fn reach(&mut self, depth: usize) {
        while self.around.pop_if(|outer| outer.0 >= depth).is_some() {}
    }

    /// Notes that the op just reached is unknown, and tells whether to report it.
    pub(crate) fn is_new(&mut self, depth: usize, name: &str) -> bool {
        let is_part_of = |outer: &str| {
            outer.split('.').next() == name.split('.').next()
                && advice(name).is_none_or(|own| Some(own) == advice(outer))
        };
        let is_new = !self.reported.contains(name)
            && !self.around.last().is_some_and(|outer| is_part_of(&outer.1));
        if is_new {
            self.reported.insert(name.to_owned());
        }
        self.around.push((depth, name.to_owned()));
        is_new
    }
}

/// Refuses the [unregistered ops](UnregisteredOp) in `root`, or `root` itself, with this `problem`.
pub fn refuse(ctx: &Context, root: Ptr<Operation>, problem: &str) -> Result<()> {
    let mut found = Vec::new();
    collect(ctx, root, 0, &mut Met::default(), &mut found);
    let error = |(op, name): (Ptr<Operation>, String)| {
        let error = op.blame(ctx, error!("{problem}")).into_general();
        match advice(&name) {
            Some(help) => error.with_help(help),
            None => error,
        }
    };
    Diagnostics::check(found.into_iter().map(error).collect()).map_err(Into::into)
}

fn collect(
    ctx: &Context,
    op: Ptr<Operation>,
    depth: usize,
    met: &mut Met,
    found: &mut Vec<(Ptr<Operation>, String)>,
) {
    met.reach(depth);
    if let Some(name) = Operation::get_op::<UnregisteredOp>(op, ctx).map(|op| op.name(ctx))
        && met.is_new(depth, &name)
    {
        found.push((op, name));
    }
    if op.deref(ctx).num_regions() > 0 {
        for inner in crate::ir::children(ctx, op) {
            collect(ctx, inner, depth + 1, met, found);
        }
    }
}
