//! Decides which pointers change type.
//!
//! An access through a pointer whose space is known can always be narrowed: if it runs, the
//! pointer is valid. The pointer *itself* may be null or out of bounds, and then a cast to a
//! narrower space and back can give other bits. Such a pointer changes type only if nothing
//! observes its bits, or those of another such pointer that it flows to or from. So the pointers
//! that stay generic are the connected components, along such flows, of the observed ones.

use super::lattice::{SpaceState, State};
use super::versions::Version;
use crate::flow::Promise;
use crate::infer::body::{Body, Demand, Kind, Need, NodeId, Origin, Use, flat};
use crate::infer::graph::{Edges, prefix_sums, reachable};
use crate::infer::program::Program;
use crate::infer::types::{Space, Types};
use crate::prelude::*;
use crate::space::{Refusal, Usage};
use crate::target::{Null, Target};

/// Whether casts between the generic space and this one change no bit.
pub(super) fn keeps_bits(target: &Target, space: Space) -> bool {
    let pointer = |space| target.layout().pointer(space);
    target.triple().is_some()
        && target.null(space.number) == Null::Zero
        && target.generic.is_some_and(|generic| pointer(generic) == pointer(space.number))
}

fn keeps_null(target: &Target, space: Space) -> bool {
    target.triple().is_some() && target.null(space.number) != Null::FromGeneric
}

/// The known space of a pointer, if a cast there and back may change the pointer.
fn lossy_space(target: &Target, state: State) -> Option<Space> {
    let is_lossy = |&space: &Space| {
        state.may_be_out_of_bounds && !keeps_bits(target, space)
            || state.may_be_null && !keeps_null(target, space)
    };
    state.space.space().filter(is_lossy)
}

/// The pointers that must stay generic, and those that must if another does.
struct Pins {
    pinned: Vec<u32>,
    links: Vec<(u32, u32)>,
}

pub(super) fn choose_types(program: &Program<'_>, versions: &mut [Version]) {
    let starts = prefix_sums(versions.iter().map(|version| version.states.len()));
    let mut pins = Pins { pinned: Vec::new(), links: Vec::new() };
    (0..versions.len()).for_each(|version| pins.add(program, versions, &starts, version));
    let count = starts[versions.len()] as usize;
    let links = Edges::new(count, pins.links);
    let is_pinned = reachable(count, pins.pinned, |node| links.of(node).iter().copied());
    for (version, start) in versions.iter_mut().zip(starts) {
        let can_change =
            |node| can_change(program, version, node) && !is_pinned[(start + node) as usize];
        version.is_narrowed = (0..version.states.len() as u32).map(can_change).collect();
    }
}

fn can_change(program: &Program<'_>, version: &Version, node: NodeId) -> bool {
    match program.body(version.function).nodes[node as usize].origin {
        Origin::Free => true,
        Origin::Signature => !version.is_root,
        // The result of a call has whatever type its callee comes to return.
        Origin::Fixed | Origin::ByValue | Origin::Call => false,
    }
}

impl Pins {
    fn add(&mut self, program: &Program<'_>, versions: &[Version], starts: &[u32], own: usize) {
        let (version, target) = (&versions[own], program.types.target);
        let body = program.body(version.function);
        let lossy = |(version, node): (usize, NodeId)| {
            lossy_space(target, versions[version].states[node as usize])
        };
        let id = |(version, node): (usize, NodeId)| starts[version] + node;
        let mut flows = |from, to: Option<(usize, NodeId)>| match (lossy(from), to) {
            (None, _) => {}
            (space, Some(to)) if lossy(to) == space => {
                self.links.extend([(id(from), id(to)), (id(to), id(from))])
            }
            _ => self.pinned.push(id(from)),
        };
        for node in 0..body.nodes.len() as u32 {
            if !can_change(program, version, node)
                && body.nodes[node as usize].origin != Origin::Call
            {
                flows((own, node), None);
            }
        }
        for constraint in &body.constraints {
            match constraint.kind {
                // The no-wrap flag holds only at the generic width.
                Kind::Offset { from, to, promise: Promise::NoWrap, .. } => {
                    flows((own, from), None);
                    flows((own, to), None);
                }
                Kind::Copy { from, to } | Kind::Offset { from, to, .. } => {
                    flows((own, from), Some((own, to)))
                }
                Kind::Cast { from, to } if body.nodes[to as usize].is_generic => {
                    flows((own, from), Some((own, to)))
                }
                _ => {}
            }
        }
        for usage in &body.uses {
            let is_observed = match usage.need {
                Need::Generic | Need::Compare { .. } => true,
                Need::Argument(call) => version.callees[call as usize].is_none(),
                Need::Cast(space) => {
                    version.space(usage.node).is_some_and(|own| own.number != space.number)
                }
                Need::Marker | Need::Like(_) | Need::Address { .. } => false,
            };
            if is_observed {
                flows((own, usage.node), None);
            }
        }
        for (call, callee) in body.calls.iter().zip(&version.callees) {
            let Some(callee) = callee.map(|callee| callee as usize) else { continue };
            let inner = program.body(call.callee);
            for (from, to) in flat(&call.arguments).zip(flat(&inner.parameters)) {
                flows((own, from), Some((callee, to)));
            }
            for (from, to) in flat(&inner.results).zip(flat(&call.results)) {
                flows((callee, from), Some((own, to)));
            }
        }
    }
}

/// Why an access cannot move to the space that its pointer is known to be in.
#[derive(Clone, Copy)]
pub(super) enum Obstacle {
    Refused(Refusal),
    Volatile,
    /// Its op does not work there.
    NoForm,
    /// Its op does not say which spaces it works in.
    NoFlow,
}

pub(super) fn obstacle(
    ctx: &Context,
    types: &Types<'_>,
    space: Space,
    Demand { access, is_volatile, only }: Demand,
) -> Option<Obstacle> {
    let target = types.target;
    if let Err(refusal) = types.spelling(space).check(ctx, target, &Usage::Access(access)) {
        return Some(Obstacle::Refused(refusal));
    }
    if is_volatile && target.space(space.number).is_some_and(|info| info.drops_volatile) {
        return Some(Obstacle::Volatile);
    }
    only.is_some_and(|only| only != space.number).then_some(Obstacle::NoForm)
}

/// The space that an operand is to be in, unless that is the generic one.
pub(super) fn wanted_space(
    ctx: &Context,
    program: &Program<'_>,
    versions: &[Version],
    version: &Version,
    usage: &Use,
) -> Option<Space> {
    let (body, target) = (program.body(version.function), program.types.target);
    match usage.need {
        Need::Generic | Need::Marker => None,
        Need::Like(node) => version.new_space(node),
        Need::Argument(call) => {
            let callee = &versions[version.callees[call as usize]? as usize];
            callee.new_space(program.body(callee.function).parameters[usage.operand as usize].start)
        }
        Need::Address { demand, .. } => version
            .space(usage.node)
            .filter(|&space| obstacle(ctx, &program.types, space, demand).is_none()),
        Need::Compare { other, is_ordered } => {
            compared_in(target, body, version, [usage.node, other], is_ordered)
        }
        Need::Cast(space) => version.new_space(usage.node).filter(|own| own.number == space.number),
    }
}

/// The space in which two pointers compare as they do in the generic one, if it saves a cast.
fn compared_in(
    target: &Target,
    body: &Body,
    version: &Version,
    nodes: [NodeId; 2],
    is_ordered: bool,
) -> Option<Space> {
    let is_narrow = |node: NodeId| {
        version.is_narrowed[node as usize] || body.nodes[node as usize].origin == Origin::Call
    };
    let space =
        nodes.into_iter().filter(|&node| is_narrow(node)).find_map(|node| version.space(node))?;
    let survives = |node: NodeId| {
        let state = version.states[node as usize];
        (state.space == SpaceState::In(space) || state.space == SpaceState::Bottom)
            && lossy_space(target, State { space: SpaceState::In(space), ..state }).is_none()
    };
    (nodes.into_iter().all(survives) && (!is_ordered || keeps_bits(target, space))).then_some(space)
}
