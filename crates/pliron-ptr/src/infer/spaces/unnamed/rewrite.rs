//! Gives each instance its types, in a clone if its function has several, and checks the result.

use pliron::irbuild::cloning::{IrMapping, clone_operation};
use pliron::irbuild::listener::DummyListener;
use pliron::irbuild::rewriter::IRRewriter;
use pliron_ptr_syntax::spec;

use super::super::rewrite::make_internal;
use super::super::signature::{Change, Changes};
use super::graph::{Body, Constraint, Nodes, is_in_space_0};
use super::solve::{Instance, State};
use crate::Rewriter;
use crate::effects::{MemoryAccess, Speculatable, SymbolUser, check};
use crate::flow::{self, Linked, Retyped, Role};
use crate::function::Function;
use crate::pass::Env;
use crate::prelude::*;
use crate::space::{AddressSpace, MemorySpace, Portable};
use crate::symbols::SymbolTable;
use crate::target::Target;
use crate::verify::TRUST_SPACES;

const NAME_IT: &str = "name the space in the memref's type, as in `#gpu.address_space<global>`";

/// `ty` in `space`, by its portable name if it has one.
pub(super) fn in_space(
    ctx: &Context,
    target: &Target,
    ty: TypeHandle,
    space: AddressSpace,
) -> TypeHandle {
    let moved = match Portable::all().find(|portable| portable.resolve(target) == Ok(space)) {
        Some(portable) => flow::in_space(ctx, target, ty, &portable),
        None => flow::in_space(ctx, target, ty, &space),
    };
    moved.unwrap_or(ty)
}

/// The target's checks of `op`, which the verifier has put off.
pub(super) fn recheck(ctx: &Context, op: Ptr<Operation>, env: &Env) -> Result<()> {
    let arguments = || check::check_kernel_arguments(ctx, op, &env.target);
    match check::check_op(ctx, op, &env.target).and_then(|()| arguments()) {
        Err(refused) if env.is_on(TRUST_SPACES) => env.warn(refused),
        Err(refused) if model::of_op::<Speculatable>(ctx, op).is_none() => return Err(refused),
        _ => {}
    }
    Ok(())
}

/// What the callers of an instance need to know.
#[derive(Default)]
struct Callable {
    /// Its name, if it is a clone.
    name: Option<Identifier>,
    changes: Changes,
}

/// Gives each instance's first error.
pub(super) fn apply(
    ctx: &mut Context,
    module: ModuleOp,
    bodies: &[Body],
    instances: &[Instance],
    env: &Env,
) -> Vec<Diagnostic> {
    let mut live: Vec<_> = instances.iter().enumerate().filter(|(_, it)| it.is_live).collect();
    // The first instance of a function keeps its name: the one in space 0, if there is one.
    live.sort_by_key(|(_, it)| {
        let mut inputs = bodies[it.function].inputs.iter().flatten();
        (it.function, inputs.any(|&node| it.states[node].is_moved()))
    });
    let (symbols, mut taken) = (SymbolTable::of(ctx, module.get_operation()), FxHashSet::default());
    let mut callables: Vec<Callable> = instances.iter().map(|_| Callable::default()).collect();
    let mut previous = None;
    for &(at, instance) in &live {
        let placed = Placed { body: &bodies[instance.function], instance, env };
        callables[at].changes = placed.changes(ctx);
        if previous.replace(instance.function) == Some(instance.function) {
            let is_free = |name: &Identifier| !symbols.contains(name) && taken.insert(name.clone());
            callables[at].name = Some(placed.clone_name(ctx, is_free));
        }
    }
    let mut errors = Vec::new();
    // Backwards, so that each clone is made before its original changes.
    for &(at, instance) in live.iter().rev() {
        let placed = Placed { body: &bodies[instance.function], instance, env };
        errors.extend(placed.rewrite(ctx, &callables[at], &callables).err());
    }
    errors
}

struct Placed<'a> {
    body: &'a Body,
    instance: &'a Instance,
    env: &'a Env,
}

impl Placed<'_> {
    /// The space that a node moves to. One that may be in several is generic, if the target can.
    fn space(&self, node: usize) -> Option<AddressSpace> {
        match self.instance.states[node] {
            State::In(space) if space != AddressSpace::DEFAULT => Some(space),
            State::Mixed => self.env.target.generic,
            _ => None,
        }
    }

    fn changes(&self, ctx: &Context) -> Changes {
        let of = |nodes: &Nodes, types: Vec<TypeHandle>| -> Vec<_> {
            let change = |(node, ty): (&Option<usize>, TypeHandle)| {
                let ty = in_space(ctx, &self.env.target, ty, self.space((*node)?)?);
                Some(Change { ty, keeps_null: true, null_matters: false })
            };
            nodes.iter().zip(types).map(change).collect()
        };
        let Body { function, inputs, results, .. } = self.body;
        Changes {
            inputs: of(inputs, function.inputs(ctx)),
            results: of(results, function.results(ctx)),
        }
    }

    /// The function's name and the spaces of its inputs, such as `sum_global`.
    fn clone_name(
        &self,
        ctx: &Context,
        mut is_free: impl FnMut(&Identifier) -> bool,
    ) -> Identifier {
        let name = symbol::defined_by(ctx, self.body.function.operation());
        let mut name = symbol::unescape(&name.expect("a function that is called has one")).to_vec();
        for &node in self.body.inputs.iter().flatten() {
            let space = self.space(node).unwrap_or_default();
            let mut all = Portable::all();
            let portable = all.find(|portable| portable.resolve(&self.env.target) == Ok(space));
            name.extend(format!("_{}", portable.map_or("generic", Portable::name)).bytes());
        }
        while !is_free(&symbol::escape(&name)) {
            name.push(b'_');
        }
        symbol::escape(name)
    }

    fn rewrite(&self, ctx: &mut Context, own: &Callable, callables: &[Callable]) -> Result<()> {
        let (target, mut root) = (&self.env.target, self.body.function.operation());
        let mut mapping = IrMapping::new();
        if let Some(name) = &own.name {
            if root.entry(ctx, 0).is_none() || model::of_op::<Linked>(ctx, root).is_none() {
                let error = error!("is given memrefs in several spaces, but has no body to clone");
                return Err(root.blame(ctx, error.with_help(NAME_IT)));
            }
            root = clone(ctx, root, &mut mapping);
            make_internal(ctx, root, name);
        }
        if !own.changes.is_empty() {
            let function = Function::of(ctx, root).expect("a function's clone is a function");
            own.changes.update_function(ctx, target, function);
        }
        let (mut touched, mut moved) = (FxHashSet::default(), FxHashSet::default());
        for (node, value) in self.body.values.iter().enumerate() {
            let Some(value) = value.map(|it| mapping.lookup_value_or_default(it)) else { continue };
            if let Some(space) = self.space(node) {
                value.set_type(ctx, in_space(ctx, target, ir::type_of(ctx, value), space));
                moved.insert(value);
            }
            touched.insert(value);
        }
        for constraint in &self.body.constraints {
            match *constraint {
                Constraint::Flow { from, to, op, position } => {
                    self.cast(ctx, mapping.lookup_op(op).unwrap_or(op), position, [from, to])?;
                }
                Constraint::Undefined { to, op, position } => {
                    let Some(space) = self.space(to) else { continue };
                    move_undefined(
                        ctx,
                        mapping.lookup_op(op).unwrap_or(op),
                        position,
                        target,
                        space,
                    );
                }
                Constraint::Call { op, .. } => {
                    let Some(&callee) = self.instance.callees.get(&op) else { continue };
                    redirect(ctx, mapping.lookup_op(op).unwrap_or(op), &callables[callee], target);
                }
                _ => {}
            }
        }
        if !touched.is_empty() {
            recheck(ctx, root, self.env)?;
        }
        let ops = ir::nested(ctx, root);
        check_addresses(ctx, &ops, &moved)?;
        for op in ops {
            let values = [op.operands(ctx).to_vec(), op.results(ctx).to_vec()].concat();
            if values.iter().any(|value| moved.contains(value)) {
                check_moved(ctx, op, &moved).map_err(|problem| problem.with_help(NAME_IT))?;
            }
            if values.iter().any(|value| touched.contains(value)) {
                recheck(ctx, op, self.env)?;
            }
        }
        Ok(())
    }

    /// Makes an operand generic where it meets one from another space.
    fn cast(
        &self,
        ctx: &mut Context,
        op: Ptr<Operation>,
        position: usize,
        [from, to]: [usize; 2],
    ) -> Result<()> {
        let (states, target) = (&self.instance.states, &self.env.target);
        if states[to] != State::Mixed || states[from] == State::Mixed {
            return Ok(());
        }
        let Some(generic) = target.generic else {
            let error = error!("mixes memrefs of two spaces, but {target} has no generic one");
            let help = "do the work in a function, and call that with each memref";
            return Err(op.blame(ctx, error.with_help(help)));
        };
        let (value, ty) = (op.operand(ctx, position), op.operand_type(ctx, position));
        let ty = in_space(ctx, target, ty, generic);
        let rewriter = &mut Rewriter::before(ctx, self.env, op);
        let cast = crate::dialect::cast_to_space(rewriter, value, ty);
        Operation::replace_operand(op, ctx, position, cast);
        Ok(())
    }
}

/// Puts a clone of `original` after it.
fn clone(ctx: &mut Context, original: Ptr<Operation>, mapping: &mut IrMapping) -> Ptr<Operation> {
    let op = clone_operation(original, ctx, &mut IRRewriter::<DummyListener>::default(), mapping);
    op.insert_after(ctx, original);
    op
}

/// Gives `user` an undefined operand of its own, in `space`.
fn move_undefined(
    ctx: &mut Context,
    user: Ptr<Operation>,
    position: usize,
    target: &Target,
    space: AddressSpace,
) {
    let source = user.operand(ctx, position).defining_op().expect("an op made it undefined");
    let value = clone(ctx, source, &mut IrMapping::new()).result(ctx);
    value.set_type(ctx, in_space(ctx, target, ir::type_of(ctx, value), space));
    Operation::replace_operand(user, ctx, position, value);
}

fn redirect(ctx: &mut Context, call: Ptr<Operation>, callee: &Callable, target: &Target) {
    if let Some((name, user)) = callee.name.clone().zip(model::of_op::<SymbolUser>(ctx, call)) {
        user.symbol.set(ctx, call, IdentifierAttr::new(name));
    }
    if !callee.changes.is_empty() {
        callee.changes.update_facts(ctx, target, call);
        if let Some(Retyped(update)) = model::of_op(ctx, call) {
            update(ctx, call);
        }
    }
}

/// Spaces are not followed through integers, so such an address would come back as a private one.
fn check_addresses(ctx: &Context, ops: &[Ptr<Operation>], moved: &FxHashSet<Value>) -> Result<()> {
    let gives_address = |&op: &Ptr<Operation>| {
        matches!(Role::of(ctx, op), Role::ToInteger) && moved.contains(&op.operand(ctx, 0))
    };
    let takes_address = |&op: &Ptr<Operation>| {
        matches!(Role::of(ctx, op), Role::FromInteger) && is_in_space_0(ctx, op.result_type(ctx))
    };
    match ops.iter().copied().find(takes_address) {
        Some(op) if ops.iter().any(gives_address) => {
            let error =
                error!("gives a private pointer, but may have the address of a memref elsewhere");
            Err(op.blame(ctx, error.with_help("name the space in the pointer's type")))
        }
        _ => Ok(()),
    }
}

/// Checks an op of which some values have `moved`.
fn check_moved(ctx: &Context, op: Ptr<Operation>, moved: &FxHashSet<Value>) -> Result<()> {
    // Spaces are not followed through memory, so what is read there would pass for private.
    let through_memory = |&MemoryAccess { pointer, .. }: &MemoryAccess| -> Result<()> {
        let mut operands = op.operands(ctx).into_iter().enumerate();
        let stores = operands.any(|(at, operand)| at != pointer && moved.contains(&operand));
        let loads = op.deref(ctx).result_types().any(|ty| is_in_space_0(ctx, ty));
        ensure!(!stores && !loads, "keeps in memory a memref or pointer that names no space");
        Ok(())
    };
    let is_copy = matches!(Role::of(ctx, op), Role::Transfer(_));
    let access = model::of_op::<MemoryAccess>(ctx, op).filter(|_| !is_copy);
    access.map_or(Ok(()), through_memory).map_err(|it| op.blame(ctx, it))?;
    OpSpec::of(ctx, op).map_or(Ok(()), |spec| spec::verify(ctx, spec, op))
}
