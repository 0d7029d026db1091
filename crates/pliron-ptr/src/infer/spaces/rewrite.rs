//! Clones functions, changes the types of their pointers, and casts where two types meet.
//!
//! Memory and aggregates keep their types, so no layout changes.

use pliron::builtin::op_interfaces::ATTR_KEY_SYM_NAME;
use pliron::irbuild::cloning::{IrMapping, clone_operation};
use pliron::irbuild::listener::DummyListener;
use pliron::irbuild::rewriter::IRRewriter;

use super::plan::{keeps_bits, wanted_space};
use super::signature::{Change, Changes};
use super::versions::Version;
use crate::Rewriter;
use crate::effects::SymbolUser;
use crate::flow::{Linked, Retyped};
use crate::function::{Function, argument_facts};
use crate::infer::body::{Kind, NodeId, Nodes, flat};
use crate::infer::facts::Effects;
use crate::infer::program::{FunctionInfo, Program};
use crate::infer::types::Space;
use crate::pass::Env;
use crate::prelude::*;

/// What the callers of a version need to know.
struct Callable {
    /// Its name, if it is a clone or takes the place of an original that is no longer needed.
    name: Option<Identifier>,
    is_copy: bool,
    changes: Changes,
}

pub(super) fn apply(ctx: &mut Context, program: &Program<'_>, versions: &[Version], env: &Env) {
    let mut clone_names = FxHashSet::default();
    let effects = core::cell::OnceCell::new();
    let mut callables = Vec::with_capacity(versions.len());
    for (position, version) in versions.iter().enumerate() {
        let is_copy = position > 0 && versions[position - 1].function == version.function;
        let is_visible = program.function(version.function).has_external_callers();
        let name = (is_copy || is_visible && !version.is_root)
            .then(|| clone_name(ctx, program, version, &mut clone_names));
        callables.push(Callable {
            name,
            is_copy,
            changes: changes(ctx, program, version, &effects),
        });
    }
    // Backwards, so that each clone is made before its original changes, and comes after it.
    for (version, callable) in versions.iter().zip(&callables).rev() {
        let mut op = program.function(version.function).op;
        let mut mapping = IrMapping::new();
        if callable.is_copy {
            let original = op;
            op =
                clone_operation(op, ctx, &mut IRRewriter::<DummyListener>::default(), &mut mapping);
            op.insert_after(ctx, original);
        }
        if let Some(name) = &callable.name {
            make_internal(ctx, op, name);
        }
        if !callable.changes.is_empty() {
            let function = Function::of(ctx, op).expect("a function's clone is a function");
            callable.changes.update_function(ctx, &env.target, function);
        }
        let casts_of = FxHashMap::default();
        BodyRewriter { ctx, env, program, versions, version, mapping, casts_of }.run(&callables);
        if (0..version.states.len() as NodeId).any(|node| version.space(node).is_some())
            && let Some(linked) = model::of_op::<Linked>(ctx, op)
        {
            (linked.finish)(ctx, op, &env.target);
        }
    }
}

/// The function's name and the spaces of its generic parameters, such as `sum_shared`.
fn clone_name(
    ctx: &Context,
    program: &Program<'_>,
    version: &Version,
    taken: &mut FxHashSet<Identifier>,
) -> Identifier {
    let (op, body) = (program.function(version.function).op, program.body(version.function));
    let name = symbol::defined_by(ctx, op).expect("a verified function has a name");
    let mut stem = symbol::unescape(&name).into_owned();
    // A mangled name of C++ or Rust demangles only if its suffixes start with a dot.
    let mark = if stem.starts_with(b"_Z") || stem.starts_with(b"_R") { '.' } else { '_' };
    for node in flat(&body.parameters).filter(|&node| body.nodes[node as usize].is_generic).take(8)
    {
        let is_plain = |name: &&str| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let word = version.space(node).map_or("generic".into(), |Space { number, .. }| {
            let name = program.types.target.space_name(number).filter(is_plain);
            name.map_or_else(|| format!("as{number}"), str::to_owned)
        });
        stem.extend(format!("{mark}{word}").bytes());
    }
    let suffixes =
        core::iter::once(String::new()).chain((2..).map(|count| format!("{mark}{count}")));
    let mut names = suffixes.map(|suffix| symbol::escape([&stem, suffix.as_bytes()].concat()));
    names
        .find(|name| !program.symbols.contains(name) && taken.insert(name.clone()))
        .expect("the names never run out")
}

pub(super) fn make_internal(ctx: &mut Context, function: Ptr<Operation>, name: &Identifier) {
    let name = IdentifierAttr::new(name.clone());
    function.deref_mut(ctx).attributes.set(ATTR_KEY_SYM_NAME.clone(), name);
    let linked =
        model::of_op::<Linked>(ctx, function).expect("only such a function has a known body");
    (linked.adopt_clone)(ctx, function);
}

fn changes(
    ctx: &Context,
    program: &Program<'_>,
    version: &Version,
    effects: &core::cell::OnceCell<Effects>,
) -> Changes {
    let (body, target) = (program.body(version.function), program.types.target);
    let function = program.function(version.function).op;
    let has_facts = !argument_facts(ctx, function).is_empty();
    let change = |nodes: &Nodes, is_parameter: bool| {
        let node = nodes.clone().next()?;
        let space = version.new_space(node)?;
        let keeps_null = keeps_bits(target, space);
        // A pointer that is only ever accessed is of no use to the callee if it is null.
        let is_only_accessed = is_parameter
            && has_facts
            && !keeps_null
            && !effects
                .get_or_init(|| Effects::of(ctx, program, FunctionInfo::is_exact))
                .captures(version.function, node);
        let null_matters = version.states[node as usize].may_be_null || !is_only_accessed;
        let ty = body.nodes[node as usize].type_in(ctx, &program.types, space)?;
        Some(Change { ty, keeps_null, null_matters })
    };
    Changes {
        inputs: body.parameters.iter().map(|nodes| change(nodes, true)).collect(),
        results: body.results.iter().map(|nodes| change(nodes, false)).collect(),
    }
}

/// Rewrites the body of one version.
struct BodyRewriter<'a> {
    ctx: &'a mut Context,
    env: &'a Env,
    program: &'a Program<'a>,
    versions: &'a [Version],
    version: &'a Version,
    /// From the original's ops and values to this version's. It is empty for the original.
    mapping: IrMapping,
    /// The casts of each value.
    casts_of: FxHashMap<(Value, TypeHandle), Value>,
}

impl BodyRewriter<'_> {
    fn op(&self, original: Ptr<Operation>) -> Ptr<Operation> {
        self.mapping.lookup_op(original).unwrap_or(original)
    }

    fn value(&self, node: NodeId) -> Option<Value> {
        let original = self.program.body(self.version.function).nodes[node as usize].value;
        original.map(|value| self.mapping.lookup_value_or_default(value))
    }

    fn run(mut self, callables: &[Callable]) {
        let (program, version) = (self.program, self.version);
        let (body, types) = (program.body(version.function), &program.types);
        let mut retyped = Vec::new();
        for node in 0..body.nodes.len() as NodeId {
            if let Some(space) = version.new_space(node)
                && let Some((ty, value)) =
                    body.nodes[node as usize].type_in(self.ctx, types, space).zip(self.value(node))
            {
                value.set_type(self.ctx, ty);
            }
        }
        for (call, callee) in body.calls.iter().zip(&version.callees) {
            let Some(callee) = callee.map(|callee| &callables[callee as usize]) else { continue };
            self.redirect(self.op(call.op), callee);
            if !callee.changes.is_empty() {
                retyped.push(self.op(call.op));
            }
        }
        let casts = self.known_casts();
        for usage in &body.uses {
            let (op, operand) = (self.op(usage.op), usage.operand as usize);
            let space = wanted_space(self.ctx, program, self.versions, version, usage);
            let node = &body.nodes[usage.node as usize];
            let narrow = space.and_then(|space| node.type_in(self.ctx, types, space));
            let ty = narrow.or(node.ty).expect("only whole pointers have uses");
            let value = op.operand(self.ctx, operand);
            let cast = self.cast(value, ty);
            if cast != value {
                Operation::replace_operand(op, self.ctx, operand, cast);
            }
            retyped.extend(narrow.map(|_| op));
        }
        retyped.dedup();
        for op in retyped {
            if let Some(Retyped(update)) = model::of_op(self.ctx, op) {
                update(self.ctx, op);
            }
        }
        for op in casts.into_iter().rev() {
            let (operand, result) = (op.operand(self.ctx, 0), op.result(self.ctx));
            if operand != result
                && (!result.is_used(self.ctx)
                    || operand.get_type(self.ctx) == result.get_type(self.ctx))
            {
                ir::replace(self.ctx, op, &[operand]);
            }
        }
    }

    fn redirect(&mut self, call: Ptr<Operation>, callee: &Callable) {
        if let Some((name, user)) =
            callee.name.clone().zip(model::of_op::<SymbolUser>(self.ctx, call))
        {
            user.symbol.set(self.ctx, call, IdentifierAttr::new(name));
        }
        if !callee.changes.is_empty() {
            callee.changes.update_facts(self.ctx, &self.env.target, call);
            for (result, change) in call.results(self.ctx).iter().zip(&callee.changes.results) {
                if let Some(change) = change {
                    result.set_type(self.ctx, change.ty);
                }
            }
        }
    }

    /// The casts of pointers whose space is known. What each was cast from serves as its narrow form.
    fn known_casts(&mut self) -> Vec<Ptr<Operation>> {
        let (body, mut casts) = (self.program.body(self.version.function), Vec::new());
        for constraint in &body.constraints {
            let Kind::Cast { from, to } = constraint.kind else { continue };
            if self.version.space(from).or(self.version.space(to)).is_some() {
                casts.push(self.op(constraint.op));
            }
            if let Some((source, result)) = self.value(from).zip(self.value(to))
                && !body.nodes[from as usize].is_generic
            {
                self.casts_of.insert((result, source.get_type(self.ctx)), source);
            }
        }
        casts
    }

    /// `value` as a `ty`. One cast, straight after the value's definition, serves all its uses.
    fn cast(&mut self, value: Value, ty: TypeHandle) -> Value {
        let ctx = &mut *self.ctx;
        if value.get_type(ctx) == ty {
            return value;
        }
        *self.casts_of.entry((value, ty)).or_insert_with(|| {
            let next = match value.defining_op() {
                Some(op) => op.deref(ctx).get_next(),
                None => value.defining_block().and_then(|block| block.deref(ctx).get_head()),
            };
            let next = next.expect("a terminator follows each value that has a known space");
            let mut rewriter = Rewriter::before(ctx, self.env, next);
            if let Some(op) = value.defining_op() {
                let location = op.deref(rewriter.ctx).loc().clone();
                rewriter.set_location(location);
            }
            crate::dialect::cast_to_space(&mut rewriter, value, ty)
        })
    }
}
