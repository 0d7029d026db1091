//! Builds a [`Body`] in one walk over a function's ops.

use super::{Body, Constraint, Demand, Kind, Need, Node, NodeId, Nodes, Origin, Seed, Use};
use crate::effects::{MemoryAccess, SpaceCast};
use crate::flow::{Aligned, Extent, Promise, Returns, Role, Transfer, is_pure};
use crate::function::ArgFacts;
use crate::infer::graph::Edges;
use crate::infer::program::{FunctionInfo, Program, has_attribute};
use crate::prelude::*;
use crate::symbols;

/// The attributes that make a parameter's type part of the calling convention.
#[rustfmt::skip]
const CONVENTIONS: [&str; 8] = [
    "llvm.byref", "llvm.inalloca", "llvm.nest", "llvm.preallocated", "llvm.sret",
    "ptr.swiftasync", "ptr.swifterror", "ptr.swiftself",
];

pub(super) struct Reader<'a> {
    pub(super) ctx: &'a Context,
    pub(super) program: &'a Program<'a>,
    pub(super) body: Body,
    /// The op that is being read.
    pub(super) op: Ptr<Operation>,
    /// Whether that op executes whenever the function does.
    pub(super) must_execute: bool,
    /// The function.
    root: Ptr<Operation>,
    values: FxHashMap<Value, Nodes>,
    /// The operands that a role describes, of this op and of ops still to come.
    modelled: FxHashSet<(Ptr<Operation>, usize)>,
    /// For each node, whether a role describes its definition.
    has_source: Vec<bool>,
}

impl Body {
    /// The body of `function`, if it has one. Each symbol that it refers to, other than by a direct
    /// call, is added to `referenced`.
    pub(in crate::infer) fn read(
        ctx: &Context,
        program: &Program<'_>,
        function: &FunctionInfo,
        referenced: &mut FxHashSet<Identifier>,
    ) -> Option<Self> {
        let (op, entry) = (function.op, function.handle.entry(ctx)?);
        let (body, values, modelled, has_source) = Default::default();
        let (must_execute, root) = (true, op);
        let mut reader =
            Reader { ctx, program, body, op, must_execute, root, values, modelled, has_source };
        let mut facts = crate::function::argument_facts(ctx, op).into_iter();
        // Any further arguments are the function's own memory, of which nothing is known.
        for argument in ir::arguments(ctx, entry).into_iter().take(function.inputs.len()) {
            let nodes =
                reader.define(argument, parameter_origin(&facts.next().unwrap_or_default()));
            reader.body.parameters.push(nodes);
        }
        for &ty in &function.results {
            let nodes = reader.add_nodes(ty, None);
            reader.set_origin(nodes.clone(), Origin::Signature);
            reader.body.results.push(nodes);
        }
        reader.regions(op, referenced);
        let mut body = reader.body;
        if body.is_coroutine || has_attribute(ctx, op, "presplitcoroutine") {
            body.make_coroutine();
        }
        let reads = |(index, constraint): (u32, &Constraint)| {
            constraint.inputs(&body).into_iter().map(move |node| (node, index))
        };
        body.users =
            Edges::new(body.nodes.len(), (0..).zip(&body.constraints).flat_map(reads).collect());
        Some(body)
    }

    /// An unsplit coroutine goes on after it returns, and its stack slots may move to the heap.
    fn make_coroutine(&mut self) {
        self.prevents_cloning = true;
        for constraint in &mut self.constraints {
            if let Kind::Seed { seed: seed @ Seed::Stack { .. }, .. } = &mut constraint.kind {
                *seed = Seed::Unknown;
            }
        }
        for node in self.nodes.iter_mut().filter(|node| node.origin == Origin::ByValue) {
            node.origin = Origin::Fixed;
        }
    }
}

fn parameter_origin(facts: &ArgFacts) -> Origin {
    match facts.attributes() {
        all if all.contains("llvm.byval") => Origin::ByValue,
        all if CONVENTIONS.iter().any(|name| all.contains(name)) => Origin::Fixed,
        _ => Origin::Signature,
    }
}

/// Whether the next op executes if this one does, as in LLVM's
/// `isGuaranteedToTransferExecutionToSuccessor`.
pub(in crate::infer) fn transfers_execution(
    ctx: &Context,
    program: &Program<'_>,
    op: Ptr<Operation>,
    role: &Role,
) -> bool {
    let returns = |op| model::of_op(ctx, op).is_some_and(|Returns(returns)| returns(ctx, op));
    op.deref(ctx).num_regions() == 0
        && match role {
            Role::Access { is_volatile, .. } | Role::Transfer(Transfer { is_volatile, .. }) => {
                !is_volatile
            }
            Role::Reach(..) | Role::ReachIn(..) | Role::Stack(..) => true,
            Role::Assume(..) | Role::Derive | Role::Examine | Role::Marker => true,
            Role::Call | Role::Intrinsic => {
                returns(op) || program.symbols.resolve(ctx, op).is_some_and(returns)
            }
            _ => is_pure(ctx, op),
        }
}

impl Reader<'_> {
    fn add_nodes(&mut self, ty: TypeHandle, value: Option<Value>) -> Nodes {
        let (types, start) = (&self.program.types, self.body.nodes.len() as NodeId);
        let contents = types.contents(self.ctx, ty);
        self.body.nodes.extend(contents.leaves.iter().map(|leaf| Node {
            value: value.filter(|_| contents.is_pointer),
            ty: contents.is_pointer.then_some(ty),
            space: leaf.space,
            is_generic: types.is_generic(leaf.space),
            origin: Origin::Fixed,
        }));
        self.has_source.resize(self.body.nodes.len(), false);
        start..self.body.nodes.len() as NodeId
    }

    pub(super) fn nodes(&mut self, value: Value) -> Nodes {
        if let Some(nodes) = self.values.get(&value) {
            return nodes.clone();
        }
        let nodes = self.add_nodes(value.get_type(self.ctx), Some(value));
        self.values.insert(value, nodes.clone());
        nodes
    }

    pub(super) fn set_origin(&mut self, nodes: Nodes, origin: Origin) {
        for node in nodes {
            self.has_source[node as usize] = true;
            let node = &mut self.body.nodes[node as usize];
            // An aggregate keeps its type, and so its layout.
            node.origin = if node.ty.is_some() { origin } else { Origin::Fixed };
        }
    }

    /// The nodes of a value whose definition the op's role describes.
    pub(super) fn define(&mut self, value: Value, origin: Origin) -> Nodes {
        let nodes = self.nodes(value);
        self.set_origin(nodes.clone(), origin);
        nodes
    }

    /// The nodes of an operand whose use a role describes.
    pub(super) fn use_operand(
        &mut self,
        (op, operand): (Ptr<Operation>, usize),
        need: Option<Need>,
    ) -> Nodes {
        let nodes = self.nodes(op.operand(self.ctx, operand));
        if !nodes.is_empty() {
            self.modelled.insert((op, operand));
            let node = &self.body.nodes[nodes.start as usize];
            if let Some(need) = need.filter(|_| node.is_generic && node.value.is_some()) {
                self.body.uses.push(Use { op, operand: operand as u32, node: nodes.start, need });
            }
        }
        nodes
    }

    pub(super) fn add(&mut self, kind: Kind) {
        self.body.constraints.push(Constraint { op: self.op, kind });
    }

    pub(super) fn copy(&mut self, from: Nodes, to: Nodes) {
        from.zip(to).for_each(|(from, to)| self.add(Kind::Copy { from, to }));
    }

    pub(super) fn seed(&mut self, seed: impl Fn() -> Seed) {
        for to in self.define(self.op.result(self.ctx), Origin::Fixed) {
            self.add(Kind::Seed { to, seed: seed() });
        }
    }

    /// Makes unknown the nodes of `values` that no role describes, or all if `even_if_modelled`.
    fn seed_unknown(&mut self, values: &[Value], even_if_modelled: bool) {
        for &value in values {
            for to in self.nodes(value) {
                if even_if_modelled || !self.has_source[to as usize] {
                    self.add(Kind::Seed { to, seed: Seed::Unknown });
                }
            }
        }
    }

    fn regions(&mut self, owner: Ptr<Operation>, referenced: &mut FxHashSet<Identifier>) {
        let ctx = self.ctx;
        for region in owner.deref(ctx).regions() {
            for (position, block) in region.deref(ctx).iter(ctx).enumerate() {
                if position == 0 {
                    self.op = owner;
                    self.seed_unknown(&ir::arguments(ctx, block), false);
                }
                for op in block.deref(ctx).iter(ctx) {
                    self.read(op, referenced);
                }
                self.must_execute = false;
            }
        }
    }

    fn read(&mut self, op: Ptr<Operation>, referenced: &mut FxHashSet<Identifier>) {
        let ctx = self.ctx;
        self.op = op;
        self.body.size += 1;
        let role = Role::of(ctx, op);
        let callee =
            symbols::used_by(ctx, op).filter(|_| matches!(role, Role::Call | Role::Intrinsic));
        let mut callee = callee.filter(|name| self.call(name));
        symbols::walk_op(ctx, op, &mut |name| {
            if callee.take_if(|callee| callee == name).is_none() {
                referenced.insert(name.clone());
            }
        });
        if !matches!(role, Role::Branch) {
            for block in op.deref(ctx).successors() {
                self.seed_unknown(&ir::arguments(ctx, block), true);
            }
        }
        if self.leaves_function(op) != matches!(role, Role::Return)
            && op.deref(ctx).get_num_operands() > 0
        {
            // The function may return values by a way that no constraint shows.
            self.body.prevents_cloning = true;
        }
        let has_regions = op.deref(ctx).num_regions() > 0;
        let next_must_execute =
            self.must_execute && transfers_execution(ctx, self.program, op, &role);
        self.read_role(role);
        self.must_execute = next_must_execute;
        for operand in 0..op.deref(ctx).get_num_operands() {
            if !self.modelled.remove(&(op, operand)) {
                let nodes = self.use_operand((op, operand), Some(Need::Generic));
                nodes.for_each(|node| self.add(Kind::Escape(node)));
                self.modelled.remove(&(op, operand));
            }
        }
        self.seed_unknown(&op.results(ctx), false);
        if has_regions {
            self.regions(op, referenced);
        }
    }

    fn leaves_function(&self, op: Ptr<Operation>) -> bool {
        let op = op.deref(self.ctx);
        op.get_next().is_none()
            && op.get_num_successors() == 0
            && op.get_parent_op(self.ctx) == Some(self.root)
    }

    fn read_role(&mut self, role: Role) {
        let (ctx, op) = (self.ctx, self.op);
        match role {
            Role::Forward(ties) => ties.iter().for_each(|tie| self.tie(tie)),
            Role::Branch => self.branch(),
            Role::Offset(steps, promise) => {
                let Some(to) = self.define(op.result(ctx), Origin::Free).next() else { return };
                let (by, is_final) = self.distance(&steps, promise == Promise::InBounds);
                for from in self.use_operand((op, 0), Some(Need::Like(to))) {
                    self.add(Kind::Offset { from, to, by, promise, is_final });
                }
            }
            Role::Derive => self.derive(),
            Role::Inspect => _ = self.use_operand((op, 0), None),
            Role::Examine => {
                let nodes = self.use_operand((op, 0), Some(Need::Generic));
                nodes.for_each(|node| self.add(Kind::Observe(node)));
            }
            Role::Assume(..) => self.body.assumptions.push(op),
            Role::FromInteger => self.same_address(),
            Role::Null => self.seed(|| Seed::Null),
            Role::Undefined => self.seed(|| Seed::Undefined),
            Role::Stack(element, count, alignment) => self.stack(element, count, alignment),
            Role::Symbol => {
                let symbol = self.program.symbols.resolve(ctx, op);
                let global =
                    symbol.and_then(|op| Some((model::of_op::<Aligned>(ctx, op)?.0)(ctx, op)));
                self.seed(|| global.map_or(Seed::Unknown, Seed::Global));
            }
            Role::Access { extent, stored, is_volatile } => {
                self.access(extent, stored, is_volatile)
            }
            Role::Reach(pointer, access) => {
                self.access_at(pointer, Demand::new(access, false), Extent::Other, None)
            }
            Role::ReachIn(pointer, access, space) => {
                let demand = Demand { only: Some(space), ..Demand::new(access, false) };
                self.access_at(pointer, demand, Extent::Other, None)
            }
            Role::Intrinsic => self.intrinsic(),
            Role::Transfer(transfer) => self.transfer(&transfer),
            Role::Compare { is_ordered } => {
                for (own, other) in [(0, 1), (1, 0)] {
                    let other = self.nodes(op.operand(ctx, other)).start;
                    let nodes =
                        self.use_operand((op, own), Some(Need::Compare { other, is_ordered }));
                    nodes.for_each(|node| self.add(Kind::Observe(node)));
                }
            }
            Role::Insert(path) => self.aggregate(&path, true),
            Role::Extract(path) => self.aggregate(&path, false),
            Role::Return if op.deref(ctx).get_num_operands() == self.body.results.len() => {
                for (operand, to) in self.body.results.clone().into_iter().enumerate() {
                    let from = self.use_operand((op, operand), Some(Need::Like(to.start)));
                    self.copy(from, to);
                }
            }
            Role::Marker => {
                for operand in 0..op.deref(ctx).get_num_operands() {
                    self.use_operand((op, operand), Some(Need::Marker));
                }
            }
            Role::Coroutine => self.body.is_coroutine = true,
            Role::Return | Role::NoClone => self.body.prevents_cloning = true,
            _ if model::of_op::<SpaceCast>(ctx, op).is_some() => self.cast(),
            _ if model::of_op::<MemoryAccess>(ctx, op).is_some() => self.intrinsic(),
            _ => {}
        }
    }
}
