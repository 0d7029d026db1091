//! What the [provenance analysis](super::provenance) needs of each function, found once for all kernels.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use pliron_ptr::effects::SpaceCast;
use pliron_ptr::flow::{Aggregate, Linkage, Linked, Members};
use pliron_ptr::memory_space;
use pliron_ptr::space::Access;
use pliron_ptr::symbols::{self, Callee, SymbolTable};
use pliron_ptr_launch::Loss;
use pliron_ptr_syntax::location::Position;
use pliron_ptr_syntax::spec::name_of;

use crate::memref::{GlobalOp, MemRefType};
use crate::prelude::*;

type OpPtr = Ptr<Operation>;

/// The limit on the offset ops in one turn of a [recurrence](Body::recurrences).
const LONGEST_TURN: usize = 64;

/// The [model] of an op that defines a global. It says whether that is the workgroup memory which
/// the launch sizes.
#[derive(Debug)]
pub struct LaunchSized(pub fn(&Context, OpPtr, &Target) -> bool);

impl Model for LaunchSized {}

/// The [model] of a call. It says if the callee, which the module does not define, is known to access
/// one value at the first operand and do nothing else with that.
#[derive(Debug)]
pub struct LibraryAccess(pub fn(&Context, OpPtr) -> Option<Access>);

impl Model for LibraryAccess {}

attach!(GlobalOp => LaunchSized(|ctx, op, target| {
    let ty = Operation::get_op::<GlobalOp>(op, ctx).map(|global| global.ty(ctx));
    ty.and_then(|ty| ir::downcast::<MemRefType>(ctx, ty)).is_some_and(|ty| {
        let space = ty.space().resolve(target);
        ty.sizes().contains(&0) && space.is_ok_and(|space| target.sharing(space).is_made_at_launch())
    })
}));

/// The op at which something was lost, and what that op does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Lost(pub OpPtr, pub &'static str);

impl Lost {
    pub(super) fn describe(self, ctx: &Context) -> Loss {
        let (Self(op, reason), mut loss) = (self, Loss::default());
        loss.location = Position::of(ctx, op.deref(ctx).loc()).map(|place| place.to_string());
        (loss.op, loss.reason) = (name_of(ctx, op).into_owned(), reason.to_owned());
        loss
    }
}

/// A value that an operand is passed on to.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub to: Value,
    /// Whether it may lead to the next turn of a loop.
    pub is_back: bool,
}

#[derive(Default)]
pub(super) struct Body {
    /// Where each operand of a branch, a select or a region's terminator goes.
    pub edges: HashMap<(OpPtr, usize), Vec<Edge>>,
    /// The pointers that a loop carries and only moves on, each with the offset ops of one turn.
    /// Their back edges are not among the others.
    pub recurrences: HashMap<Value, Vec<OpPtr>>,
    /// The calls whose callee has a body that is sure to be the one that runs.
    pub calls: Vec<OpPtr>,
    pub callees: HashMap<OpPtr, Function>,
    /// The ops that name the launch-sized memory, and the other calls that may lead to one.
    pub launch_sized: Vec<OpPtr>,
    /// The first op that makes a pointer of something else.
    pub untraced: Option<Lost>,
}

struct Symbols {
    all: SymbolTable,
    launch_sized: HashSet<Identifier>,
}

impl Symbols {
    fn of(ctx: &Context, module: OpPtr, target: &Target) -> Self {
        let is_it =
            |&op: &OpPtr| model::of_op(ctx, op).is_some_and(|LaunchSized(is)| is(ctx, op, target));
        let globals = ir::children(ctx, module).into_iter().filter(is_it);
        let launch_sized = globals.filter_map(|op| symbol::defined_by(ctx, op)).collect();
        Self { all: SymbolTable::of(ctx, module), launch_sized }
    }

    /// Whether `op` names the launch-sized memory, or may call any function of the module.
    fn may_lead_to_launch_sized(&self, ctx: &Context, op: OpPtr) -> bool {
        let mut is_named = false;
        symbols::walk_op(ctx, op, &mut |name| is_named |= self.launch_sized.contains(name));
        let has_body =
            |name| self.all.get(&name).is_some_and(|callee| callee.entry(ctx, 0).is_some());
        is_named || Callee::of(ctx, op).is_some() && Callee::symbol(ctx, op).is_none_or(has_body)
    }
}

pub(super) struct Bodies<'a> {
    pub target: &'a Target,
    modules: HashMap<OpPtr, Symbols>,
    known: HashMap<OpPtr, Rc<Body>>,
}

impl<'a> Bodies<'a> {
    pub(super) fn new(target: &'a Target) -> Self {
        Self { target, modules: HashMap::new(), known: HashMap::new() }
    }

    pub(super) fn of(&mut self, ctx: &Context, function: Function) -> Rc<Body> {
        let op = function.operation();
        let module = op.deref(ctx).get_parent_op(ctx).expect("a function is in a module");
        let symbols =
            self.modules.entry(module).or_insert_with(|| Symbols::of(ctx, module, self.target));
        let read = || Rc::new(Body::read(ctx, op, symbols));
        self.known.entry(op).or_insert_with(read).clone()
    }

    /// The bodies of a function and of all that it may call.
    pub(super) fn reachable(&mut self, ctx: &Context, function: Function) -> Vec<Rc<Body>> {
        let (mut pending, mut seen, mut bodies) = (vec![function], HashSet::new(), Vec::new());
        while let Some(function) = pending.pop() {
            if seen.insert(function.operation()) {
                let body = self.of(ctx, function);
                pending.extend(body.calls.iter().map(|call| body.callees[call]));
                bodies.push(body);
            }
        }
        bodies
    }
}

impl Body {
    fn read(ctx: &Context, function: OpPtr, symbols: &Symbols) -> Self {
        let (mut body, mut order) = (Self::default(), HashMap::new());
        ir::walk(ctx, function, &mut |op| {
            let role = Role::of(ctx, op);
            if let Role::Call = role
                && let Some(callee) = definition(ctx, op, &symbols.all)
            {
                body.calls.push(op);
                body.callees.insert(op, callee);
                return;
            }
            if !symbols.launch_sized.is_empty() && symbols.may_lead_to_launch_sized(ctx, op) {
                body.launch_sized.push(op);
            }
            match role {
                Role::Forward(ties) => {
                    for tie in ties {
                        let is_loop = tie.values.iter().any(|value| value.defining_op().is_none());
                        for &source in &tie.sources {
                            let is_back = is_loop && source.0 != op;
                            let edges = tie.values.iter().map(|&to| Edge { to, is_back });
                            body.edges.entry(source).or_default().extend(edges);
                        }
                    }
                }
                Role::Branch => body.add_branch(ctx, op, &mut order),
                _ => body.untraced = body.untraced.or_else(|| makes_pointer(ctx, op, &role)),
            }
        });
        body.find_recurrences(ctx);
        body
    }

    fn find_recurrences(&mut self, ctx: &Context) {
        let mut latches = HashMap::<_, Vec<_>>::new();
        for (&source, edges) in &self.edges {
            for edge in edges.iter().filter(|edge| edge.is_back) {
                latches.entry(edge.to).or_default().push(source);
            }
        }
        for (value, sources) in latches {
            if let [(op, position)] = sources[..]
                && Shape::of(ctx, ir::type_of(ctx, value)).is_none()
                && let Some(steps) = offsets_between(ctx, value, op.operand(ctx, position))
            {
                self.recurrences.insert(value, steps);
                self.edges
                    .entry((op, position))
                    .or_default()
                    .retain(|edge| edge.to != value || !edge.is_back);
            }
        }
    }

    fn add_branch(
        &mut self,
        ctx: &Context,
        op: OpPtr,
        order: &mut HashMap<Ptr<BasicBlock>, usize>,
    ) {
        let block = op.deref(ctx).get_parent_block().expect("a branch is in a block");
        let region = block.deref(ctx).get_parent_region().expect("the block is in a region");
        let entry = region.deref(ctx).get_entry_block().expect("the region has a block");
        if !order.contains_key(&entry) {
            order.extend(post_order(ctx, entry).into_iter().zip(0..));
        }
        for (successor, operands) in op.deref(ctx).successors().zip(ir::successor_operands(ctx, op))
        {
            let is_back = order.get(&successor) >= order.get(&block);
            for (position, to) in operands.zip(ir::arguments(ctx, successor)) {
                self.edges.entry((op, position)).or_default().push(Edge { to, is_back });
            }
        }
    }
}

/// The offset ops that lead from `start` to `end`, if nothing else does.
fn offsets_between(ctx: &Context, start: Value, mut end: Value) -> Option<Vec<OpPtr>> {
    let mut steps = Vec::new();
    while end != start {
        let op = end.defining_op().filter(|&op| matches!(Role::of(ctx, op), Role::Offset(..)));
        steps.push(op.filter(|_| steps.len() < LONGEST_TURN)?);
        end = op?.operand(ctx, 0);
    }
    Some(steps)
}

fn post_order(ctx: &Context, entry: Ptr<BasicBlock>) -> Vec<Ptr<BasicBlock>> {
    let successors = |block: Ptr<BasicBlock>| block.deref(ctx).succs(ctx).into_iter();
    let (mut stack, mut seen) = (vec![(entry, successors(entry))], HashSet::from([entry]));
    let mut order = Vec::new();
    while let Some((block, rest)) = stack.last_mut() {
        if let Some(next) = rest.find(|&next| seen.insert(next)) {
            stack.push((next, successors(next)));
        } else {
            order.push(*block);
            stack.pop();
        }
    }
    order
}

fn definition(ctx: &Context, call: OpPtr, symbols: &SymbolTable) -> Option<Function> {
    let op = symbols.get(&Callee::symbol(ctx, call)?)?;
    let linkage = (model::of_op::<Linked>(ctx, op)?.linkage)(ctx, op);
    Function::of(ctx, op).filter(|it| linkage != Linkage::Replaceable && it.entry(ctx).is_some())
}

/// Why nothing is known of where a result of `op` points, if that is so.
fn makes_pointer(ctx: &Context, op: OpPtr, role: &Role) -> Option<Lost> {
    let reason = match role {
        Role::Access { .. } | Role::Reach(..) | Role::ReachIn(..) => "loads a pointer",
        Role::FromInteger => "makes a pointer of an integer",
        Role::Call if !is_intrinsic(ctx, op) => {
            "gets a pointer from code that is not in the module"
        }
        Role::Unknown | Role::NoClone if model::of_op::<SpaceCast>(ctx, op).is_none() => {
            "gives a pointer of unknown origin"
        }
        _ => return None,
    };
    let is_pointer = |it: &Value| it.is_used(ctx) && holds_pointer(ctx, ir::type_of(ctx, *it));
    op.results(ctx).iter().any(is_pointer).then_some(Lost(op, reason))
}

/// One that takes no pointer gives only what the driver has set up, such as a dispatch packet.
fn is_intrinsic(ctx: &Context, call: OpPtr) -> bool {
    Callee::symbol(ctx, call).is_none_or(|name| symbol::unescape(&name).starts_with(b"llvm."))
}

/// Whether a value of this type is a pointer, or has one among its lanes or members.
pub(super) fn holds_pointer(ctx: &Context, ty: TypeHandle) -> bool {
    let (mut pending, mut seen) = (vec![ty], HashSet::new());
    while let Some(ty) = pending.pop() {
        match model::of_type(ctx, ty).and_then(|Aggregate(members)| members(&*ty.deref(ctx))) {
            _ if !seen.insert(ty) => {}
            Some(Members::Struct(all) | Members::Packed(all)) => pending.extend(all),
            Some(Members::Array(element, _)) => pending.push(element),
            _ if memory_space(ctx, ty).is_some() => return true,
            _ => {}
        }
    }
    false
}
