//! Diagnostics for the accesses that stay generic, and for those that their inferred space refuses.

use core::cell::RefCell;

use pliron_ptr_syntax::spec::name_of;

use super::lattice::{Cause, Loss, SpaceState};
use super::plan::{Obstacle, obstacle};
use super::usage;
use super::versions::Version;
use crate::flow::{Role, SourcePosition, is_within};
use crate::infer::body::{Demand, Need, NodeId, Use};
use crate::infer::program::{FunctionInfo, Program};
use crate::infer::types::Space;
use crate::infer::{GENERIC_ACCESS_ERRORS, GENERIC_ACCESS_REMARKS};
use crate::pass::Env;
use crate::prelude::*;
use crate::space::{AccessKind, Refusal};
use crate::symbols::Callee;
use crate::verify::TRUST_SPACES;

/// `assumed` are the casts that stand for assumptions, which the user never wrote.
pub(super) fn accesses(
    ctx: &Context,
    program: &Program<'_>,
    versions: &[Version],
    losses: &[Loss],
    assumed: &FxHashSet<Ptr<Operation>>,
    env: &Env,
) -> Result<()> {
    let (target, errors) = (&env.target, &RefCell::default());
    // Where there is but one memory, a generic access is as good as any.
    let has_choice = target.triple().is_none()
        || target.spaces.iter().any(|info| {
            target.generic.is_some_and(|generic| {
                info.number != generic && is_within(target, info.number, generic)
            })
        });
    let lists =
        has_choice && (env.is_on(GENERIC_ACCESS_REMARKS) || env.is_on(GENERIC_ACCESS_ERRORS));
    let is_run = usage::run_by_kernels(program, versions);
    let needed = versions.iter().zip(is_run).zip(usage::needed(program, versions));
    let needed: Vec<_> = needed.filter(|row| row.1).map(|row| row.0).collect();
    for rows in needed.chunk_by(|a, b| a.0.function == b.0.function) {
        let versions = &rows.iter().map(|row| row.0).collect::<Vec<_>>();
        let listed = &rows.iter().filter(|row| lists && row.1).map(|row| row.0).collect::<Vec<_>>();
        let function = program.function(versions[0].function);
        let reporter = Reporter { ctx, program, function, versions, listed, losses, env, errors };
        let body = program.body(versions[0].function);
        for usage in &body.uses {
            match usage.need {
                Need::Address { demand, must_execute } => {
                    reporter.access(usage, demand, must_execute)
                }
                Need::Cast(space) if !assumed.contains(&usage.op) => reporter.cast(usage, space),
                _ => {}
            }
        }
        body.intrinsics.iter().for_each(|&(op, node)| reporter.intrinsic(op, node));
    }
    Ok(Diagnostics::check(errors.take())?)
}

/// Reports on one function of the input.
struct Reporter<'a> {
    ctx: &'a Context,
    program: &'a Program<'a>,
    function: &'a FunctionInfo,
    versions: &'a [&'a Version],
    /// Those of them whose generic accesses are reported.
    listed: &'a [&'a Version],
    losses: &'a [Loss],
    env: &'a Env,
    errors: &'a RefCell<Vec<Diagnostic>>,
}

fn name(ctx: &Context, function: Ptr<Operation>) -> String {
    symbol::defined_by(ctx, function).map(|name| symbol::show(&name)).unwrap_or_default()
}

fn source_model(location: &Location) -> Option<&'static SourcePosition> {
    match location {
        Location::Fused { metadata, locations } => {
            let own = metadata.as_ref().and_then(|attr| model::of_attr(&**attr));
            own.or_else(|| locations.iter().find_map(source_model))
        }
        Location::Named { child_loc: inner, .. } | Location::CallSite { callee: inner, .. } => {
            source_model(inner)
        }
        Location::SrcPos { .. } | Location::Unknown => None,
    }
}

/// Where debug info says that `op` comes from, as the end of a message.
fn source(ctx: &Context, op: Ptr<Operation>) -> String {
    let mut around = core::iter::successors(Some(op), |op| op.deref(ctx).get_parent_op(ctx));
    let model = around.find_map(|op| source_model(op.deref(ctx).loc()));
    let position = model.and_then(|SourcePosition(position)| position(ctx, op));
    position.map(|position| format!(" (from {position})")).unwrap_or_default()
}

impl Reporter<'_> {
    fn show(&self, space: Space) -> String {
        match self.env.target.triple() {
            Some(_) => self.env.target.show_space(space.number),
            None => show_attr(self.ctx, &*self.program.types.spelling(space)),
        }
    }

    fn access(&self, usage: &Use, demand: Demand, must_execute: bool) {
        let ctx = self.ctx;
        let what = match demand.access.kind {
            AccessKind::Load => "load",
            AccessKind::Store => "store",
            _ => "atomic access",
        };
        let outcome = |version: &&Version| {
            let known = version.states[usage.node as usize].space;
            match known.space() {
                Some(space) => {
                    Some((known, Some(obstacle(ctx, &self.program.types, space, demand)?)))
                }
                None => Some((known, None)),
            }
        };
        let refused = |&(known, obstacle): &(SpaceState, _)| match obstacle? {
            // The generic space takes more types than a numbered one does.
            Obstacle::Refused(Refusal::Unsized | Refusal::AtomicType) => None,
            Obstacle::Refused(refusal) => Some((known.space()?, refusal)),
            _ => None,
        };
        let hindered: Vec<_> = self.versions.iter().filter_map(outcome).collect();
        let illegal: Vec<_> = hindered.iter().filter_map(refused).collect();
        if let Some(&(space, refusal)) = illegal.first() {
            let problem = refusal.explain_in(
                Some(space.number),
                format_args!(
                    "this {what}{} reaches {} through a generic pointer",
                    source(ctx, usage.op),
                    self.show(space)
                ),
            );
            // A function that also gets other spaces may well tell them apart before it gets here.
            let is_sure = must_execute
                || illegal.len()
                    + usize::from(self.versions[0].is_root && hindered.len() > illegal.len())
                    == self.versions.len();
            let problem = usage.op.locate(ctx, problem);
            if self.env.is_on(GENERIC_ACCESS_ERRORS) {
                self.errors.borrow_mut().push(problem);
            } else if is_sure && !self.env.is_on(TRUST_SPACES) {
                let help = refusal.help().map(|help| format!("{help}; ")).unwrap_or_default();
                let way_out = "if this never runs, `--trust-spaces` makes it a warning";
                self.errors.borrow_mut().push(problem.with_help(help + way_out));
            } else {
                self.env.warn(problem);
            }
            return;
        }
        self.stays_generic(
            usage.op,
            what,
            &self.listed.iter().filter_map(outcome).collect::<Vec<_>>(),
        );
    }

    fn intrinsic(&self, op: Ptr<Operation>, node: NodeId) {
        let (what, obstacle) = match Role::of(self.ctx, op) {
            Role::Intrinsic => ("access by an intrinsic", Obstacle::NoForm),
            _ => ("access", Obstacle::NoFlow),
        };
        let known = self.listed.iter().map(|version| version.states[node as usize].space);
        self.stays_generic(
            op,
            what,
            &known.map(|known| (known, Some(obstacle))).collect::<Vec<_>>(),
        );
    }

    /// `generic` has an entry for each version in which it does.
    fn stays_generic(
        &self,
        op: Ptr<Operation>,
        what: &str,
        generic: &[(SpaceState, Option<Obstacle>)],
    ) {
        let ctx = self.ctx;
        // A clone says more than the exported function beside it does.
        let Some(&(known, obstacle)) = generic.last() else { return };
        let function = name(ctx, self.function.op);
        let share = match self.listed.len() {
            all if all == generic.len() => String::new(),
            all => format!(" in {} of its {all} versions", generic.len()),
        };
        let remark = error!("this {what} in {function} stays generic{share}{}", source(ctx, op));
        let remark = self.explain(op.locate(ctx, remark), known, obstacle);
        if self.env.is_on(GENERIC_ACCESS_ERRORS) {
            self.errors.borrow_mut().push(remark)
        } else {
            self.env.remark(remark)
        }
    }

    fn cast(&self, usage: &Use, to: Space) {
        let target = &self.env.target;
        let disjoint = |version: &&Version| {
            let state = version.states[usage.node as usize];
            state.space.space().filter(|from| {
                !state.may_be_null && target.permits_cast(from.number, to.number).is_err()
            })
        };
        let sources: Option<Vec<_>> = self.versions.iter().map(disjoint).collect();
        if let Some(&[from, ..]) = sources.as_deref() {
            let attempt =
                format!("this pointer is in {}, but is cast to {}", self.show(from), self.show(to));
            self.env.warn(usage.op.locate(self.ctx, Refusal::Disjoint.explain(attempt)));
        }
    }

    fn explain(
        &self,
        remark: Diagnostic,
        known: SpaceState,
        obstacle: Option<Obstacle>,
    ) -> Diagnostic {
        let here = remark.location().clone();
        match (known, obstacle) {
            (_, Some(Obstacle::NoFlow)) => remark.with_note(&here, "its op has no `Flow` model"),
            (_, Some(Obstacle::NoForm)) => {
                let space =
                    known.space().map_or("a narrower space".into(), |space| self.show(space));
                remark
                    .with_note(&here, format!("inference has no form of this intrinsic for {space}"))
                    .with_help("use a load, a store or an atomic op, or an intrinsic that takes the narrow pointer")
            }
            (SpaceState::Top(loss), _) => {
                let (op, cause) = self.losses[loss as usize];
                let (reason, source) = (self.reason(op, cause), source(self.ctx, op));
                let note = format!("the space is lost here: {reason}{source}");
                let remark = remark.with_note(op.deref(self.ctx).loc(), note);
                match help(cause) {
                    Some(help) => remark.with_help(help),
                    None => remark,
                }
            }
            (SpaceState::In(space), Some(Obstacle::Refused(refusal))) => {
                remark.with_note(&here, format!("it is in {}, where {refusal}", self.show(space)))
            }
            (SpaceState::In(space), _) => remark.with_note(
                &here,
                format!("it is volatile, which no access to {} can be", self.show(space)),
            ),
            (SpaceState::Bottom, _) => {
                remark.with_note(&here, "its pointer is only ever null or undefined")
            }
        }
    }

    /// What happened at `op`.
    fn reason(&self, op: Ptr<Operation>, cause: Cause) -> String {
        let ctx = self.ctx;
        let callee = Callee::symbol(ctx, op).map(|name| symbol::show(&name)).unwrap_or_default();
        let parameter = |position| format!("parameter #{position} of {}", name(ctx, op));
        let meet =
            |a, b| format!("a pointer into {} meets one into {}", self.show(a), self.show(b));
        let slot = "the stack slot that holds the pointer";
        match cause {
            Cause::Parameter(at) => parameter(at) + " comes from external callers",
            Cause::ByValue(at) => {
                parameter(at) + " is passed by value, in memory that the back end chooses"
            }
            Cause::Produced => {
                format!("`{}` does not say which space its pointer is in", name_of(ctx, op))
            }
            Cause::Returned => {
                format!("the pointer comes from {callee}, whose body is unknown or may be replaced")
            }
            Cause::Loaded => "the pointer is loaded from memory that is not tracked".into(),
            Cause::Escaped => format!("{slot} escapes"),
            Cause::Punned => format!("{slot} may be accessed as another type"),
            Cause::Merged(a, b) => meet(a, b),
            Cause::Budget(a, b) => {
                format!("{}, since the budget for clones of {callee} is spent", meet(a, b))
            }
            Cause::Outside(space) => self.show(space) + " is not part of the generic space",
            Cause::Type(space) => format!("the pointer's type cannot be in {}", self.show(space)),
        }
    }
}

/// What the user can do about a loss.
fn help(cause: Cause) -> Option<&'static str> {
    Some(match cause {
        Cause::Parameter(_) => {
            "give the parameter a space, or make the function internal (`static` in C, `llvm.linkage` on a `func.func`) and call it only directly"
        }
        Cause::Produced | Cause::Returned => "cast the pointer to its space",
        Cause::Loaded => "keep the pointer in memory with its space",
        Cause::Escaped => "copy the pointer to a variable whose address is not taken",
        Cause::Merged(..) => "access the memory before the pointers meet",
        _ => return None,
    })
}
