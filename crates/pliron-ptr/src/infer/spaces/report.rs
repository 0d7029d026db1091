//! Says which accesses stay generic, and which turned out to be illegal.

use pliron::context::{Context, Ptr};
use pliron::location::Location;
use pliron::operation::Operation;
use pliron_ptr_syntax::ir::OpExt;
use pliron_ptr_syntax::spec::name_of;
use pliron_ptr_syntax::{Diagnostic, error, model, symbol};

use super::plan::{Obstacle, obstacle};
use super::state::{Cause, Known, Loss};
use super::versions::Version;
use crate::flow::{Linkage, Role, SourcePosition, is_within};
use crate::infer::body::{Demand, Need, NodeId, Use};
use crate::infer::program::{Member, Program};
use crate::infer::types::Space;
use crate::infer::{GENERIC_ACCESS_ERRORS, GENERIC_ACCESS_REMARKS};
use crate::pass::Env;
use crate::prelude::*;
use crate::space::{AccessKind, Refusal};
use crate::symbols::Callee;
use crate::verify::TRUST_SPACES;

/// `assumed` are the casts that stand for promises, which the user never wrote.
pub(super) fn accesses(
    ctx: &Context,
    program: &Program<'_>,
    versions: &[Version],
    losses: &[Loss],
    assumed: &FxHashSet<Ptr<Operation>>,
    env: &Env,
) {
    let target = &env.target;
    // Where there is but one memory, a generic access is as good as any.
    let has_choice = target.triple().is_none()
        || target.spaces.iter().any(|info| {
            target.generic.is_some_and(|generic| {
                info.number != generic && is_within(target, info.number, generic)
            })
        });
    let lists =
        has_choice && (env.is_on(GENERIC_ACCESS_REMARKS) || env.is_on(GENERIC_ACCESS_ERRORS));
    let is_kept = kept(program, versions);
    let mut kept =
        versions.iter().zip(is_kept).filter(|row| row.1).map(|row| row.0).collect::<Vec<_>>();
    kept.sort_by_key(|version| (version.member, !version.is_root));
    for versions in kept.chunk_by(|a, b| a.member == b.member) {
        let member = &program.members[versions[0].member as usize];
        let reporter = Reporter { ctx, program, member, versions, losses, env, lists };
        let body = program.body(versions[0].member);
        for usage in &body.uses {
            match usage.need {
                Need::Address { demand, is_certain } => reporter.access(usage, demand, is_certain),
                Need::Cast(space) if !assumed.contains(&usage.op) => reporter.cast(usage, space),
                _ => {}
            }
        }
        body.intrinsics.iter().for_each(|&(op, node)| reporter.intrinsic(op, node));
    }
}

/// For each version, whether it outlives the dropping of definitions that the module does not use.
fn kept(program: &Program<'_>, versions: &[Version]) -> Vec<bool> {
    let is_needed = |version: &Version| {
        let member = &program.members[version.member as usize];
        version.is_root
            && (member.linkage != Linkage::Discardable
                || member.is_kernel
                || member.is_mentioned
                || member.trusted_body().is_none())
    };
    let mut stack: Vec<_> =
        (0..).zip(versions).filter(|(_, version)| is_needed(version)).map(|row| row.0).collect();
    let mut is_kept = vec![false; versions.len()];
    while let Some(version) = stack.pop() {
        if !core::mem::replace(&mut is_kept[version as usize], true) {
            stack.extend(versions[version as usize].callees.iter().flatten());
        }
    }
    is_kept
}

/// Reports on one function of the input.
struct Reporter<'a> {
    ctx: &'a Context,
    program: &'a Program<'a>,
    member: &'a Member,
    versions: &'a [&'a Version],
    losses: &'a [Loss],
    env: &'a Env,
    lists: bool,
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
            None => {
                pliron_ptr_syntax::print::show_attr(self.ctx, &*self.program.types.spelling(space))
            }
        }
    }

    fn access(&self, usage: &Use, demand: Demand, is_certain: bool) {
        let ctx = self.ctx;
        let what = match demand.access.kind {
            AccessKind::Load => "load",
            AccessKind::Store => "store",
            _ => "atomic access",
        };
        let (mut illegal, mut generic) = (Vec::new(), Vec::new());
        for version in self.versions {
            let known = version.states[usage.node as usize].space;
            let Known::In(space) = known else {
                generic.push((known, None));
                continue;
            };
            match obstacle(ctx, &self.program.types, space, demand) {
                None => {}
                // The generic space takes more types than a numbered one does.
                Some(Obstacle::Refused(refusal))
                    if !matches!(refusal, Refusal::Unsized | Refusal::AtomicType) =>
                {
                    illegal.push((space, refusal))
                }
                obstacle => generic.push((known, obstacle)),
            }
        }
        if let Some(&(space, refusal)) = illegal.first() {
            let problem = refusal.explain(format_args!(
                "this {what}{} reaches {} through a generic pointer",
                source(ctx, usage.op),
                self.show(space)
            ));
            // A function that also gets other spaces may well tell them apart before it gets here.
            let is_sure = is_certain
                || illegal.len() + usize::from(self.versions[0].is_root && !generic.is_empty())
                    == self.versions.len();
            let problem = usage.op.locate(ctx, problem);
            return match is_sure && !self.env.is_on(TRUST_SPACES) {
                _ if self.env.is_on(GENERIC_ACCESS_ERRORS) => self.env.fail(problem),
                true => {
                    let help = refusal.help().map(|help| format!("{help}; ")).unwrap_or_default();
                    let way_out = "if this never runs, `--trust-spaces` makes it a warning";
                    self.env.fail(problem.with_help(help + way_out))
                }
                false => self.env.warn(problem),
            };
        }
        self.stays_generic(usage.op, what, &generic);
    }

    fn intrinsic(&self, op: Ptr<Operation>, node: NodeId) {
        let (what, obstacle) = match Role::of(self.ctx, op) {
            Role::Intrinsic => ("access by an intrinsic", Obstacle::NoForm),
            _ => ("access", Obstacle::NoFlow),
        };
        let known = self.versions.iter().map(|version| version.states[node as usize].space);
        self.stays_generic(
            op,
            what,
            &known.map(|known| (known, Some(obstacle))).collect::<Vec<_>>(),
        );
    }

    /// `generic` has an entry for each version in which it does.
    fn stays_generic(&self, op: Ptr<Operation>, what: &str, generic: &[(Known, Option<Obstacle>)]) {
        let ctx = self.ctx;
        // A clone says more than the exported function beside it does.
        let Some(&(known, obstacle)) = generic.last().filter(|_| self.lists) else { return };
        let function = name(ctx, self.member.function.operation());
        let share = match self.versions.len() {
            all if all == generic.len() => String::new(),
            all => format!(" in {} of its {all} versions", generic.len()),
        };
        let remark = op.locate(
            ctx,
            error!("this {what} in {function} stays generic{share}{}", source(ctx, op)),
        );
        let remark = self.explain(remark, known, obstacle);
        if self.env.is_on(GENERIC_ACCESS_ERRORS) {
            self.env.fail(remark)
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

    fn explain(&self, remark: Diagnostic, known: Known, obstacle: Option<Obstacle>) -> Diagnostic {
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
            (Known::Lost(loss), _) => {
                let Loss { op, cause } = self.losses[loss as usize];
                let (reason, help) = self.cause(op, cause);
                let remark = remark.with_note(
                    op.deref(self.ctx).loc(),
                    format!("the space is lost here: {reason}{}", source(self.ctx, op)),
                );
                help.into_iter().fold(remark, Diagnostic::with_help)
            }
            (Known::In(space), Some(Obstacle::Refused(refusal))) => {
                remark.with_note(&here, format!("it is in {}, where {refusal}", self.show(space)))
            }
            (Known::In(space), _) => remark.with_note(
                &here,
                format!("it is volatile, which no access to {} can be", self.show(space)),
            ),
            (Known::Nothing, _) => {
                remark.with_note(&here, "its pointer is only ever null or undefined")
            }
        }
    }

    /// What happened at `op`, and the way out.
    fn cause(&self, op: Ptr<Operation>, cause: Cause) -> (String, Option<&'static str>) {
        let ctx = self.ctx;
        let callee = || Callee::symbol(ctx, op).map(|name| symbol::show(&name)).unwrap_or_default();
        let meet =
            |a, b| format!("a pointer into {} meets one into {}", self.show(a), self.show(b));
        match cause {
            Cause::Parameter(position) => (
                format!(
                    "parameter #{position} of {} comes from callers that are not in sight",
                    name(ctx, op)
                ),
                Some(
                    "give the parameter a space, or make the function internal (`static` in C, `llvm.linkage` on a `func.func`) and call it only directly",
                ),
            ),
            Cause::ByValue(position) => (
                format!(
                    "parameter #{position} of {} is passed by value, in memory that the back end chooses",
                    name(ctx, op)
                ),
                None,
            ),
            Cause::Produced => (
                format!("`{}` does not say which space its pointer is in", name_of(ctx, op)),
                Some("cast the pointer to its space"),
            ),
            Cause::Returned => (
                format!(
                    "the pointer comes from {}, whose body is unknown or may be replaced",
                    callee()
                ),
                Some("cast the pointer to its space"),
            ),
            Cause::Loaded => (
                "the pointer is loaded from memory that is not followed".into(),
                Some("keep the pointer in memory with its space"),
            ),
            Cause::Escaped => (
                "the stack slot that holds the pointer can no longer be followed".into(),
                Some("copy the pointer to a variable whose address is not taken"),
            ),
            Cause::Punned => (
                "the stack slot that holds the pointer may be accessed as another type".into(),
                None,
            ),
            Cause::Merged(a, b) => (meet(a, b), Some("access the memory before the pointers meet")),
            Cause::Budget(a, b) => (
                format!("{}, since the budget for clones of {} is spent", meet(a, b), callee()),
                None,
            ),
            Cause::Outside(space) => {
                (format!("{} is not part of the generic space", self.show(space)), None)
            }
            Cause::Type(space) => {
                (format!("the pointer's type cannot be in {}", self.show(space)), None)
            }
        }
    }
}
