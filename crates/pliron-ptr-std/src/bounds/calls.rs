//! The call graph, and the changes to signatures that carry values along it.

use pliron::builtin::op_interfaces::ATTR_KEY_SYM_NAME;
use pliron::irbuild::cloning::{IrMapping, clone_operation};
use pliron::irbuild::listener::DummyListener;
use pliron::irbuild::rewriter::IRRewriter;
use pliron_ptr::effects::SymbolUser;
use pliron_ptr::flow::{Interposition, Linkage, Linked, Promises, Retyped};
use pliron_ptr::function::{ArgFacts, Parameter, argument_facts, set_argument_facts};
use pliron_ptr::symbols::{self, Callee, SymbolTable};

use crate::func;
use crate::prelude::*;

/// Who may call a function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Callers {
    /// Only the direct calls of this module, so its signature may change.
    Known,
    /// Others too. This module's calls may go to a clone.
    Open,
    /// Others too, and it cannot be cloned, or the linker may replace its body.
    Fixed,
}

/// A function with a body.
pub(super) struct Node {
    pub(super) op: Ptr<Operation>,
    pub(super) function: Function,
    pub(super) callers: Callers,
    /// Whether a call runs this body.
    pub(super) is_exact: bool,
    /// The direct calls of it, each with the position of the function that it is in.
    pub(super) calls: Vec<(Ptr<Operation>, usize)>,
    pub(super) returns: Vec<Ptr<Operation>>,
}

pub(super) struct CallGraph {
    pub(super) functions: Vec<Node>,
    pub(super) symbols: SymbolTable,
    positions: FxHashMap<Ptr<Operation>, usize>,
    /// The function that each of [`Node::calls`] calls.
    callees: FxHashMap<Ptr<Operation>, usize>,
}

impl CallGraph {
    pub(super) fn of(ctx: &Context, module: Ptr<Operation>) -> Self {
        let interposition = model::of_op::<Interposition>(ctx, module).filter(|it| {
            Operation::get_op::<ModuleOp>(module, ctx)
                .is_some_and(|module| (it.is_allowed)(ctx, module))
        });
        let top = ir::children(ctx, module);
        let defined =
            top.iter().filter_map(|&op| Function::of(ctx, op).filter(|it| it.entry(ctx).is_some()));
        let functions: Vec<_> =
            defined.map(|function| Node::new(ctx, function, interposition)).collect();
        let positions = functions.iter().map(|node| node.op).zip(0..).collect();
        let symbols = SymbolTable::of(ctx, module);
        let mut graph = Self { functions, symbols, positions, callees: FxHashMap::default() };

        let mut referenced = Vec::new();
        symbols::walk_op(ctx, module, &mut |name| referenced.push(name.clone()));
        for owner in top {
            let caller = graph.position(owner);
            for op in [owner].into_iter().chain(ir::nested(ctx, owner)) {
                match (Role::of(ctx, op), caller, graph.plain_callee(ctx, op)) {
                    (Role::Call, Some(caller), Some(callee)) => {
                        graph.functions[callee].calls.push((op, caller));
                        graph.callees.insert(op, callee);
                        continue;
                    }
                    (Role::Return, Some(caller), _) => graph.functions[caller].returns.push(op),
                    (Role::NoClone | Role::Coroutine, Some(caller), _) => {
                        graph.functions[caller].callers = Callers::Fixed
                    }
                    _ => {}
                }
                symbols::walk_op(ctx, op, &mut |name| referenced.push(name.clone()));
            }
        }
        for name in referenced {
            if let Some(position) = graph.symbols.get(&name).and_then(|op| graph.position(op))
                && graph.functions[position].callers == Callers::Known
            {
                graph.functions[position].callers = Callers::Open;
            }
        }
        graph
    }

    /// This graph once no more clones will be made.
    pub(super) fn settled(mut self) -> Self {
        for node in self.functions.iter_mut().filter(|node| node.callers == Callers::Open) {
            node.callers = Callers::Fixed;
        }
        self
    }

    pub(super) fn position(&self, function: Ptr<Operation>) -> Option<usize> {
        self.positions.get(&function).copied()
    }

    /// The function whose body a direct call names.
    pub(super) fn callee(&self, call: Ptr<Operation>) -> Option<usize> {
        self.callees.get(&call).copied()
    }

    /// The callee of a direct call that passes just its parameters.
    fn plain_callee(&self, ctx: &Context, op: Ptr<Operation>) -> Option<usize> {
        let callee = self.position(self.symbols.get(&Callee::symbol(ctx, op)?)?)?;
        let inputs = self.functions[callee].function.inputs(ctx);
        (ir::types_of(ctx, &op.operands(ctx)) == inputs).then_some(callee)
    }

    /// `seeds`, and every function that may call one of them.
    pub(super) fn with_callers(&self, seeds: &[usize]) -> Vec<usize> {
        let mut seen = FxHashSet::default();
        let mut found: Vec<_> = seeds.iter().copied().filter(|&seed| seen.insert(seed)).collect();
        let mut next = 0;
        while let Some(&position) = found.get(next) {
            let callers = self.functions[position].calls.iter().map(|call| call.1);
            found.extend(callers.filter(|&caller| seen.insert(caller)));
            next += 1;
        }
        found
    }

    /// Makes the direct calls of these functions go to internal ones: themselves, or clones.
    /// The graph is out of date afterwards.
    pub(super) fn make_internal(&self, ctx: &mut Context, wanted: &[usize]) {
        let (mut clones, mut taken) = (Vec::new(), FxHashSet::default());
        for node in wanted.iter().map(|&position| &self.functions[position]) {
            let Some(linked) = model::of_op::<Linked>(ctx, node.op) else { continue };
            if node.callers == Callers::Known && (linked.linkage)(ctx, node.op) != Linkage::Internal
            {
                (linked.adopt_clone)(ctx, node.op);
            } else if node.callers == Callers::Open && !node.calls.is_empty() {
                let own = symbol::defined_by(ctx, node.op).expect("a verified function has a name");
                // A mangled name demangles only if its suffix starts with a dot.
                let stem = symbol::unescape(&own);
                let mark =
                    if stem.starts_with(b"_Z") || stem.starts_with(b"_R") { "." } else { "_" };
                let mut name = [&stem[..], mark.as_bytes(), b"checked"].concat();
                while self.symbols.contains(&symbol::escape(&name)) || !taken.insert(name.clone()) {
                    name.push(b'_');
                }
                for &(call, _) in &node.calls {
                    let user =
                        model::of_op::<SymbolUser>(ctx, call).expect("a direct call uses a symbol");
                    user.symbol.set(ctx, call, IdentifierAttr::new(symbol::escape(&name)));
                }
                clones.push((node.op, linked, name));
            }
        }
        // Only now, so that the calls in each clone go to clones too.
        for (original, linked, name) in clones {
            let clone = copy(ctx, original, &mut IrMapping::new());
            clone
                .deref_mut(ctx)
                .attributes
                .set(ATTR_KEY_SYM_NAME.clone(), IdentifierAttr::new(symbol::escape(name)));
            clone.insert_after(ctx, original);
            (linked.adopt_clone)(ctx, clone);
        }
    }

    /// Withdraws what is promised of the effects of each function that may reach one of `failing`.
    pub(super) fn forget_effects(&self, ctx: &Context, failing: &[usize]) {
        let affected = self.with_callers(failing);
        let functions: FxHashSet<_> =
            affected.iter().map(|&position| self.functions[position].op).collect();
        for &function in &functions {
            forget(ctx, function);
            // Copies of a loop have calls that the graph does not list.
            ir::walk(ctx, function, &mut |op| {
                let callee = Callee::symbol(ctx, op).and_then(|name| self.symbols.get(&name));
                if callee.is_some_and(|callee| functions.contains(&callee)) {
                    forget(ctx, op);
                }
            });
        }
    }
}

impl Node {
    fn new(ctx: &Context, function: Function, interposition: Option<&Interposition>) -> Self {
        let op = function.operation();
        let linkage = model::of_op::<Linked>(ctx, op).map(|linked| (linked.linkage)(ctx, op));
        let is_interposable = interposition.is_some_and(|model| !(model.is_exempt)(ctx, op));
        let has = |name| ir::attribute(ctx, op, name).is_some();
        // In MLIR nothing outside refers to a private function, though it is lowered as external.
        let is_private = Operation::is_op::<func::FuncOp>(op, ctx)
            && !func::is_public(ctx, op)
            && !has(func::LINKAGE)
            && !has(func::C_INTERFACE);
        let is_exact = match linkage {
            Some(Linkage::Internal) => true,
            Some(Linkage::Replaceable) => false,
            _ => !is_interposable,
        };
        let callers = match linkage {
            _ if !is_exact || function.is_kernel(ctx) => Callers::Fixed,
            None => Callers::Fixed,
            Some(Linkage::Internal | Linkage::Discardable) => Callers::Known,
            Some(_) if is_private => Callers::Known,
            Some(_) => Callers::Open,
        };
        Self { op, function, callers, is_exact, calls: Vec::new(), returns: Vec::new() }
    }
}

pub(super) fn copy(
    ctx: &mut Context,
    op: Ptr<Operation>,
    mapping: &mut IrMapping,
) -> Ptr<Operation> {
    clone_operation(op, ctx, &mut IRRewriter::<DummyListener>::default(), mapping)
}

/// Withdraws the [`Promises`] of an op.
pub(super) fn forget(ctx: &Context, op: Ptr<Operation>) {
    if let Some(Promises(withdraw)) = model::of_op(ctx, op) {
        withdraw(ctx, op);
    }
}

/// Gives a function one more parameter.
pub(super) fn push_parameter(
    ctx: &Context,
    function: Function,
    ty: TypeHandle,
    facts: ArgFacts,
) -> Result<Value> {
    let mut parameters = function.parameters(ctx);
    parameters.extend(Parameter::split(ctx, &[ty], vec![facts])?);
    function.set_parameters(ctx, &parameters);
    let entry = function.entry(ctx).expect("the graph has only functions with a body");
    let position = BasicBlock::push_argument(entry, ctx, ty);
    Ok(entry.deref(ctx).get_argument(position))
}

/// Gives a call one more operand.
pub(super) fn push_argument(ctx: &mut Context, call: Ptr<Operation>, value: Value) {
    Operation::push_operand(call, ctx, value);
    let mut facts = argument_facts(ctx, call);
    if !facts.is_empty() {
        facts.push(ArgFacts::default());
        set_argument_facts(ctx, call, facts);
    }
    retype(ctx, call);
}

/// Brings a call up to date with the types of its operands and results.
pub(super) fn retype(ctx: &mut Context, call: Ptr<Operation>) {
    if let Some(Retyped(update)) = model::of_op(ctx, call) {
        update(ctx, call);
    }
}
