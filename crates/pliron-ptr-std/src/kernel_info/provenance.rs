//! Pointer provenance: the accesses that each of a kernel's pointers reaches, and by which offsets.
//!
//! It is a sparse forward analysis that goes into each call with a context of its own. A value's
//! state is a set of alternatives, each a root and the chain of offset ops from there. In
//! `q = p + i; r = select c, q, p; load r`, the load is reached from `p` by `[q]` and by `[]`.
//!
//! A pointer that a loop only moves on gets one step for all the turns. Any other alternative gives
//! up its chain if it goes round a loop, where its ops would stand for an earlier turn, or if its
//! value has too many others. So each state is finite. A pointer that goes where it cannot be
//! followed, as into memory, *escapes*, and anything may be done with it.

use std::collections::HashMap;

use pliron_ptr::dialect::{MakeMetadataOp, MetadataFieldOp, PtrDiffOp, ToPtrOp};
use pliron_ptr::effects::{DebugOnly, MemoryAccess, SpaceCast};
use pliron_ptr::flow::Extent;
use pliron_ptr::space::{self, AccessKind};
use pliron_ptr_launch::Access;
use pliron_ptr_syntax::spec::name_of;

use super::body::{Bodies, LibraryAccess, Lost, holds_pointer};
use super::copied_type;
use super::trace::{Chain, Frame, Link, Root, Size, Step, Touch, Trace, index_width};
use crate::prelude::*;

type OpPtr = Ptr<Operation>;

/// The limits on the contexts of one kernel and their depth, since a call tree can be exponential.
const MOST_FRAMES: usize = 4096;
const DEEPEST: usize = 32;
/// The limit on the chains that one value has from one root, which each select can double.
const MOST_CHAINS: usize = 8;
/// In a [`Pointer::path`], the metadata of a fat pointer.
const METADATA: u32 = u32::MAX;

const IN_LOOP: &str = "carries a pointer that changes from one turn of a loop to the next";
const TOO_DEEP: &str = "is recursive, or lies too deep in the kernel's calls";
const UNKNOWN_USE: &str = "does something with the pointer that is not known";

impl Trace {
    /// Follows the parameters at `pointers`, and the launch-sized memory.
    pub(super) fn of(
        ctx: &Context,
        kernel: Function,
        pointers: &[usize],
        bodies: &mut Bodies<'_>,
    ) -> Self {
        let reachable = bodies.reachable(ctx, kernel);
        let arguments = ir::arguments(ctx, kernel.entry(ctx).expect("the kernel has a body"));
        let has_pointers_inside =
            arguments.iter().zip(kernel.parameters(ctx)).enumerate().any(|(at, (value, own))| {
                !pointers.contains(&at)
                    && copied_type(&own).is_none()
                    && value.is_used(ctx)
                    && holds_pointer(ctx, own.ty)
            });
        let inside = has_pointers_inside
            .then_some(Lost(kernel.operation(), "takes a value that holds pointers"));
        let trace = Self {
            frames: vec![Frame { function: kernel, caller: None, depth: 0 }],
            untraced: inside.or(reachable.iter().find_map(|body| body.untraced)),
            uses_launch_sized: reachable.iter().any(|body| !body.launch_sized.is_empty()),
            ..Self::default()
        };
        let mut solver = Solver {
            ctx,
            bodies,
            trace,
            states: HashMap::new(),
            worklist: Vec::new(),
            callees: HashMap::new(),
            link_numbers: HashMap::new(),
        };
        for &at in pointers {
            solver.join(0, arguments[at], Pointer::at(Root::Parameter(at)), kernel.operation());
        }
        if solver.trace.uses_launch_sized {
            solver.seed_launch_sized(0);
        }
        while let Some((frame, value, pointer)) = solver.worklist.pop() {
            for place in value.uses(ctx) {
                solver.transfer(frame, place.user_op(), place.find_index(ctx), pointer.clone());
            }
        }
        solver.trace
    }
}

/// One alternative for a value.
#[derive(Clone, PartialEq, Eq)]
struct Pointer {
    root: Root,
    /// Where it lies in the value, if that is an aggregate.
    path: Vec<u32>,
    chain: Result<Chain, Lost>,
}

impl Pointer {
    fn at(root: Root) -> Self {
        Self { root, path: Vec::new(), chain: Ok(None) }
    }

    /// Gives up the chain. The first loss is the one that is reported.
    fn lose(mut self, op: OpPtr, reason: &'static str) -> Self {
        self.chain = self.chain.and(Err(Lost(op, reason)));
        self
    }
}

struct Solver<'a, 'b> {
    ctx: &'a Context,
    bodies: &'a mut Bodies<'b>,
    trace: Trace,
    states: HashMap<(usize, Value, Root), Vec<Pointer>>,
    worklist: Vec<(usize, Value, Pointer)>,
    /// The frame of each call that has been entered.
    callees: HashMap<(usize, OpPtr), usize>,
    link_numbers: HashMap<Link, usize>,
}

impl Solver<'_, '_> {
    /// Adds an alternative, which `op` gives, to the state of a value.
    fn join(&mut self, frame: usize, value: Value, mut pointer: Pointer, op: OpPtr) {
        let state = self.states.entry((frame, value, pointer.root)).or_default();
        let covers =
            |old: &Pointer| *old == pointer || old.path == pointer.path && old.chain.is_err();
        if state.iter().any(covers) {
            return;
        }
        if state.len() >= MOST_CHAINS {
            pointer = pointer.lose(op, "chooses among too many pointers");
        }
        state.push(pointer.clone());
        self.worklist.push((frame, value, pointer));
    }

    fn enter(&mut self, frame: usize, call: OpPtr, function: Function) -> Option<usize> {
        let frames = &mut self.trace.frames;
        let depth = frames[frame].depth + 1;
        if !self.callees.contains_key(&(frame, call))
            && frames.len() < MOST_FRAMES
            && depth <= DEEPEST
        {
            self.callees.insert((frame, call), frames.len());
            frames.push(Frame { function, caller: Some((frame, call)), depth });
        }
        self.callees.get(&(frame, call)).copied()
    }

    fn seed_launch_sized(&mut self, frame: usize) {
        let (ctx, start) = (self.ctx, Pointer::at(Root::LaunchSized));
        let body = self.bodies.of(ctx, self.trace.frames[frame].function);
        for &op in &body.launch_sized {
            match Role::of(ctx, op) {
                Role::Symbol => self.join(frame, op.result(ctx), start.clone(), op),
                _ => self.escape(frame, op, &start, UNKNOWN_USE),
            }
        }
        for &call in &body.calls {
            match self.enter(frame, call, body.callees[&call]) {
                Some(inner) => self.seed_launch_sized(inner),
                None => self.escape(frame, call, &start, TOO_DEEP),
            }
        }
    }

    fn escape(&mut self, frame: usize, op: OpPtr, pointer: &Pointer, reason: &'static str) {
        let touch = Touch { frame, op, access: None, reach: Err(Lost(op, reason)) };
        self.trace.touches.entry(pointer.root).or_default().push(touch);
    }

    fn touch(
        &mut self,
        frame: usize,
        op: OpPtr,
        pointer: &Pointer,
        access: Access,
        size: Option<Size>,
    ) {
        let size = size.ok_or(Lost(op, "accesses an unknown part of the memory"));
        let reach = pointer.chain.and_then(|chain| Ok((chain, size?)));
        let touch = Touch { frame, op, access: Some(access), reach };
        self.trace.touches.entry(pointer.root).or_default().push(touch);
    }

    /// The transfer function of one operand.
    fn transfer(&mut self, frame: usize, op: OpPtr, position: usize, mut pointer: Pointer) {
        let ctx = self.ctx;
        let body = self.bodies.of(ctx, self.trace.frames[frame].function);
        if let Some(edges) = body.edges.get(&(op, position)) {
            let Some(pointer) = through_metadata(ctx, op, pointer) else { return };
            let is_invariant = pointer.chain.is_ok_and(|chain| self.is_invariant(chain));
            for edge in edges {
                let state = self.states.get(&(frame, edge.to, pointer.root));
                let is_unchanged = is_invariant || state.is_some_and(|all| all.contains(&pointer));
                let mut passed = pointer.clone();
                if edge.is_back && !is_unchanged {
                    passed = passed.lose(op, IN_LOOP);
                }
                if let Some(steps) =
                    body.recurrences.get(&edge.to).filter(|steps| !steps.is_empty())
                {
                    let step = Step::Turns(edge.to, steps.clone());
                    passed.chain = passed.chain.map(|before| self.link(before, frame, step));
                }
                self.join(frame, edge.to, passed, op);
            }
            return;
        }
        let library =
            model::of_op(ctx, op).filter(|_| position == 0 && !body.callees.contains_key(&op));
        if let Some((access, size)) =
            library.and_then(|LibraryAccess(access)| access(ctx, op)).map(measure)
        {
            return self.touch(frame, op, &pointer, access, Some(size));
        }
        match Role::of(ctx, op) {
            _ if model::of_op::<SpaceCast>(ctx, op).is_some() => {
                let [from, to] = [op.operand_type(ctx, 0), op.result_type(ctx)]
                    .map(|ty| index_width(ctx, self.bodies.target, ty));
                if from < to && pointer.chain != Ok(None) {
                    pointer = pointer.lose(op, "widens a pointer whose offset may have wrapped");
                }
            }
            Role::Offset(..) if Shape::of(ctx, op.result_type(ctx)).is_some() => {
                pointer = pointer.lose(op, "computes a vector of addresses");
            }
            Role::Offset(..) => {
                pointer.chain =
                    pointer.chain.map(|before| self.link(before, frame, Step::Offset(op)))
            }
            Role::Derive if position == 0 => {
                pointer = pointer.lose(op, "moves the pointer by an unknown amount")
            }
            Role::Insert(path) if position == 1 => pointer.path = [path, pointer.path].concat(),
            Role::Insert(path) if pointer.path.starts_with(&path) => return,
            Role::Insert(_) => {}
            Role::Extract(path) => {
                let Some(rest) = pointer.path.strip_prefix(&path[..]) else { return };
                pointer.path = rest.to_vec();
            }
            Role::Return => {
                let Some((outer, call)) = self.trace.frames[frame].caller else { return };
                return self.join(outer, call.results(ctx)[position], pointer, op);
            }
            Role::Call => {
                return self.pass(frame, op, position, body.callees.get(&op).copied(), pointer);
            }
            role => return self.consume(frame, op, position, &role, &pointer),
        }
        self.join(frame, op.result(ctx), pointer, op);
    }

    fn pass(
        &mut self,
        frame: usize,
        call: OpPtr,
        position: usize,
        callee: Option<Function>,
        pointer: Pointer,
    ) {
        let ctx = self.ctx;
        let parameter = callee.and_then(|callee| callee.parameters(ctx).into_iter().nth(position));
        let parameter = parameter.filter(|own| own.ty == call.operand_type(ctx, position));
        let Some((callee, parameter)) = callee.zip(parameter) else {
            return self.escape(
                frame,
                call,
                &pointer,
                "passes the pointer to code that is not in the module",
            );
        };
        if let Some(ty) =
            copied_type(&parameter).filter(|_| parameter.facts.attributes().contains("llvm.byval"))
        {
            return self.touch(frame, call, &pointer, Access::Read, Some(Size::Of(ty)));
        }
        let entry = callee.entry(ctx).expect("the callee has a body");
        match self.enter(frame, call, callee) {
            Some(inner) => self.join(inner, entry.deref(ctx).get_argument(position), pointer, call),
            None => self.escape(frame, call, &pointer, TOO_DEEP),
        }
    }

    /// The transfer function of an op that gives no pointer from this one.
    fn consume(
        &mut self,
        frame: usize,
        op: OpPtr,
        position: usize,
        role: &Role,
        pointer: &Pointer,
    ) {
        let ctx = self.ctx;
        let model = model::of_op::<MemoryAccess>(ctx, op);
        if let Some(model) = model.filter(|model| model.pointer == position) {
            let is_whole = matches!(role, Role::Access { extent: Extent::AtPointer, .. });
            let (access, size) = measure((model.access)(ctx, op));
            return self.touch(
                frame,
                op,
                pointer,
                access,
                (is_whole || is_ours(ctx, op)).then_some(size),
            );
        }
        match *role {
            Role::Reach(at, access) if at == position => {
                let (access, size) = measure(access);
                self.touch(frame, op, pointer, access, is_ours(ctx, op).then_some(size));
            }
            Role::ReachIn(at, access, _) if at == position => {
                self.touch(frame, op, pointer, measure(access).0, None)
            }
            Role::Transfer(copy)
                if position == copy.destination || Some(position) == copy.source =>
            {
                let access =
                    if position == copy.destination { Access::Write } else { Access::Read };
                self.touch(frame, op, pointer, access, Some(Size::Bytes(copy.length)));
            }
            Role::Inspect
            | Role::Examine
            | Role::Assume(..)
            | Role::Compare { .. }
            | Role::Marker => {}
            _ if Operation::is_op::<PtrDiffOp>(op, ctx)
                || model::of_op::<DebugOnly>(ctx, op).is_some() => {}
            Role::ToInteger => self.escape(frame, op, pointer, "makes an integer of the pointer"),
            _ if model.is_some() => self.escape(frame, op, pointer, "stores the pointer"),
            _ => self.escape(frame, op, pointer, UNKNOWN_USE),
        }
    }

    fn is_invariant(&self, chain: Chain) -> bool {
        chain.is_none_or(|last| self.trace.links[last].is_invariant)
    }

    fn link(&mut self, before: Chain, frame: usize, step: Step) -> Chain {
        let entry = self.trace.frames[0].function.entry(self.ctx);
        let runs_once =
            matches!(step, Step::Offset(op) if op.deref(self.ctx).get_parent_block() == entry);
        let link =
            Link { before, frame, step, is_invariant: runs_once && self.is_invariant(before) };
        let links = &mut self.trace.links;
        Some(*self.link_numbers.entry(link).or_insert_with_key(|link| {
            links.push(link.clone());
            links.len() - 1
        }))
    }
}

/// A pointer among the fields of a fat one, as `allocated` is in a memref, is not its data.
fn through_metadata(ctx: &Context, op: OpPtr, mut pointer: Pointer) -> Option<Pointer> {
    if Operation::is_op::<MakeMetadataOp>(op, ctx) {
        pointer.path = vec![METADATA];
    } else if Operation::is_op::<MetadataFieldOp>(op, ctx) {
        pointer.path.clear();
    } else if Operation::is_op::<ToPtrOp>(op, ctx) && pointer.path == [METADATA] {
        return None;
    }
    Some(pointer)
}

/// Whether an access is sure to stay within one value of its type, whatever its mask.
fn is_ours(ctx: &Context, op: OpPtr) -> bool {
    matches!(name_of(ctx, op).split_once('.'), Some(("ptr" | "llvm", _)))
}

fn measure(access: space::Access) -> (Access, Size) {
    let is_atomic = access.ordering != space::Ordering::NotAtomic;
    let size = if is_atomic { Size::Atomic(access.ty) } else { Size::Of(access.ty) };
    match access.kind {
        AccessKind::Load => (Access::Read, size),
        AccessKind::Store => (Access::Write, size),
        _ => (Access::ReadWrite, size),
    }
}
