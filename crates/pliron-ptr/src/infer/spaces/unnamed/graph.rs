//! How the values in space 0 flow through one function.

use crate::effects::{MemoryAccess, SpaceCast};
use crate::flow::{Role, space_of};
use crate::function::Function;
use crate::prelude::*;
use crate::ptr_like::is_fat;
use crate::space::AddressSpace;
use crate::symbols::used_by;
use crate::target::Target;

/// The position of a value among those of its function that are in space 0.
pub(super) type Node = usize;

/// Whether `ty` is a pointer of any kind, or the metadata of one, in space 0.
pub(super) fn is_in_space_0(ctx: &Context, ty: TypeHandle) -> bool {
    space_of(ctx, ty).is_some_and(|it| it.as_any().downcast_ref() == Some(&AddressSpace::DEFAULT))
}

pub(super) fn is_unnamed(ctx: &Context, ty: TypeHandle) -> bool {
    is_fat(ctx, ty) && is_in_space_0(ctx, ty)
}

pub(super) fn has_unnamed(ctx: &Context, function: Function) -> bool {
    let mut found = function.inputs(ctx).into_iter().any(|ty| is_unnamed(ctx, ty));
    ir::walk(ctx, function.operation(), &mut |op| {
        found = found || op.deref(ctx).result_types().any(|ty| is_unnamed(ctx, ty));
    });
    found
}

pub(super) enum Constraint {
    /// The node is in this space.
    Seed(Node, AddressSpace),
    /// The operand of `op` at `position`, which is `from`, must be cast to the space of `to`.
    Flow { from: Node, to: Node, op: Ptr<Operation>, position: usize },
    /// The operand of `op` at `position` is undefined, and so is as good in the space of `to`.
    Undefined { to: Node, op: Ptr<Operation>, position: usize },
    /// The second node has the space of the first.
    Same(Node, Node),
    /// A call of the function at this position, with a node for each operand and result that has one.
    Call { op: Ptr<Operation>, callee: usize, operands: Nodes, results: Nodes },
}

pub(super) type Nodes = Vec<Option<Node>>;

pub(super) struct Body {
    pub(super) function: Function,
    /// The value of each node, unless it stands for a part of the signature.
    pub(super) values: Vec<Option<Value>>,
    pub(super) inputs: Nodes,
    pub(super) results: Nodes,
    /// In the order of the ops.
    pub(super) constraints: Vec<Constraint>,
}

struct Reader<'a> {
    ctx: &'a Context,
    target: &'a Target,
    functions: &'a FxHashMap<Identifier, usize>,
    /// The globals that have moved, and where to.
    globals: (&'a FxHashSet<Identifier>, AddressSpace),
    body: Body,
    nodes: FxHashMap<Value, Node>,
    /// The nodes that a constraint defines. Any other stays in space 0.
    defined: FxHashSet<Node>,
}

impl Body {
    pub(super) fn read_all(
        ctx: &mut Context,
        functions: &[Function],
        moved: &FxHashSet<Identifier>,
        global: AddressSpace,
        target: &Target,
    ) -> Vec<Self> {
        // A value that only a cycle of dead blocks defines would have no space.
        for &function in functions {
            if has_unnamed(ctx, function) {
                crate::verify::erase_unreachable_blocks(ctx, function.operation());
            }
        }
        let ctx = &*ctx;
        let names = functions.iter().map(|it| symbol::defined_by(ctx, it.operation())).zip(0..);
        let positions: FxHashMap<_, usize> =
            names.filter_map(|(name, at)| Some((name?, at))).collect();
        let read = |&function: &Function| {
            let (values, inputs, results, constraints) = Default::default();
            let (nodes, defined) = Default::default();
            let body = Self { function, values, inputs, results, constraints };
            let globals = (moved, global);
            Reader { ctx, target, functions: &positions, globals, body, nodes, defined }.read()
        };
        functions.iter().map(read).collect()
    }
}

impl Reader<'_> {
    fn read(mut self) -> Body {
        let (ctx, function) = (self.ctx, self.body.function);
        self.body.results = self.signature(function.results(ctx));
        self.body.inputs = match function.entry(ctx) {
            Some(entry) => self.all(&ir::arguments(ctx, entry)),
            None => self.signature(function.inputs(ctx)),
        };
        self.defined.extend(self.body.inputs.iter().flatten());
        ir::walk(ctx, function.operation(), &mut |op| self.op(op));
        let rest = (0..self.body.values.len()).filter(|node| !self.defined.contains(node));
        let seeds = rest.map(|node| Constraint::Seed(node, AddressSpace::DEFAULT));
        self.body.constraints.splice(..0, seeds);
        self.body
    }

    fn add(&mut self, value: Option<Value>) -> Node {
        self.body.values.push(value);
        self.body.values.len() - 1
    }

    fn signature(&mut self, types: Vec<TypeHandle>) -> Nodes {
        types.into_iter().map(|ty| is_in_space_0(self.ctx, ty).then(|| self.add(None))).collect()
    }

    fn node(&mut self, value: Value) -> Option<Node> {
        if !self.nodes.contains_key(&value) && is_in_space_0(self.ctx, ir::type_of(self.ctx, value))
        {
            let node = self.add(Some(value));
            self.nodes.insert(value, node);
        }
        self.nodes.get(&value).copied()
    }

    fn all(&mut self, values: &[Value]) -> Nodes {
        values.iter().map(|&value| self.node(value)).collect()
    }

    fn define(&mut self, node: Node, constraint: Constraint) {
        self.defined.insert(node);
        self.body.constraints.push(constraint);
    }

    fn flow(&mut self, op: Ptr<Operation>, position: usize, to: Option<Node>) {
        let value = op.operand(self.ctx, position);
        let Some((from, to)) = self.node(value).zip(to) else { return };
        if value.defining_op().is_some_and(|it| matches!(Role::of(self.ctx, it), Role::Undefined)) {
            self.body.constraints.push(Constraint::Undefined { to, op, position });
        } else {
            self.define(to, Constraint::Flow { from, to, op, position });
        }
    }

    /// Gives `values` one space, which is the join of those of `sources`.
    fn tie(&mut self, sources: impl Iterator<Item = (Ptr<Operation>, usize)>, values: &[Value]) {
        let mut nodes = self.all(values).into_iter().flatten();
        let first = nodes.next();
        sources.for_each(|(op, position)| self.flow(op, position, first));
        let Some(first) = first else { return };
        nodes.for_each(|other| self.define(other, Constraint::Same(first, other)));
    }

    fn op(&mut self, op: Ptr<Operation>) {
        let ctx = self.ctx;
        let (operands, results) = (op.operands(ctx), op.results(ctx));
        let (inputs, outputs) = (self.all(&operands), self.all(&results));
        let callee = || self.functions.get(&used_by(ctx, op)?).copied();
        match (Role::of(ctx, op), outputs.first().copied().flatten()) {
            (Role::Forward(ties), _) => {
                ties.into_iter().for_each(|tie| self.tie(tie.sources.into_iter(), &tie.values));
            }
            (Role::Branch, _) => {
                let blocks: Vec<_> = op.deref(ctx).successors().collect();
                for (block, positions) in blocks.into_iter().zip(ir::successor_operands(ctx, op)) {
                    for (position, to) in positions.zip(self.all(&ir::arguments(ctx, block))) {
                        self.flow(op, position, to);
                    }
                }
            }
            (Role::Return, _) => {
                for (position, to) in (0..operands.len()).zip(self.body.results.clone()) {
                    self.flow(op, position, to);
                }
            }
            (Role::Call, _) if callee().is_some() => {
                let callee = callee().expect("it was just found");
                self.defined.extend(outputs.iter().flatten());
                let call = Constraint::Call { op, callee, operands: inputs, results: outputs };
                self.body.constraints.push(call);
            }
            (Role::Symbol, Some(node)) => {
                if used_by(ctx, op).is_some_and(|name| self.globals.0.contains(&name)) {
                    self.define(node, Constraint::Seed(node, self.globals.1));
                }
            }
            (_, Some(node)) if inputs == [None] && model::of_op::<SpaceCast>(ctx, op).is_some() => {
                // To forget a space is no cast to private memory, unless it can be one.
                let from = space_of(ctx, op.operand_type(ctx, 0));
                if let Some(from) = from.and_then(|from| from.resolve(self.target).ok())
                    && self.target.permits_cast(from, AddressSpace::DEFAULT).is_err()
                {
                    self.define(node, Constraint::Seed(node, from));
                }
            }
            _ if model::of_op::<MemoryAccess>(ctx, op).is_some() => {}
            _ if outputs.iter().all(Option::is_none) => {}
            _ => self.tie((0..operands.len()).map(|position| (op, position)), &results),
        }
    }
}
