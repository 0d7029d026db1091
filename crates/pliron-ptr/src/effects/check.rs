//! Asks the spaces and the target about one op.

use crate::effects::{IntegerCast, MemoryAccess, SpaceCast, SymbolUser, Synchronizes, TargetRule};
use crate::flow::{self, Index, Placed, Role};
use crate::function::Function;
use crate::memory_space;
use crate::prelude::*;
use crate::space::{Access, AccessKind, AddressSpace, MemorySpace, Refusal, Usage};
use crate::symbols::walk_op;
use crate::target::{Memory, Scope, Target};

/// All the checks that a user may choose to have as warnings.
pub(crate) fn check_op(ctx: &Context, op: Ptr<Operation>, target: &Target) -> Result<()> {
    check_spaces(ctx, op, Some(target))?;
    let rest = || {
        let kind = ir::kind(ctx, op);
        if let Some(ordered) = model::of::<Synchronizes>(kind)
            && let Some(name) = (ordered.scope)(ctx, op)
                .filter(|name| !ordered.is_portable || Scope::named(name).is_none())
        {
            // LLVM lets a front end name scopes of its own. A CPU gives an access in one the
            // system's scope, though it drops such a fence.
            let is_own = !ordered.is_portable && Scope::meant_by(&name).is_none();
            if !is_own || target.is_gpu() || model::of::<MemoryAccess>(kind).is_none() {
                target.check_scope(&name)?;
            }
        }
        model::of(kind).map_or(Ok(()), |TargetRule(rule)| rule(ctx, op, target))
    };
    rest().map_err(|problem| op.blame(ctx, problem))
}

/// Checks that a host can pass what `op` takes, if that is a kernel.
pub(crate) fn check_kernel_arguments(
    ctx: &Context,
    op: Ptr<Operation>,
    target: &Target,
) -> Result<()> {
    let Some(function) = Function::of(ctx, op) else { return Ok(()) };
    function.check_kernel_arguments(ctx, target).map_err(|problem| op.blame(ctx, problem))
}

/// Checks what `op` does with pointers against their spaces, and against the target if there is one.
pub(crate) fn check_spaces(
    ctx: &Context,
    op: Ptr<Operation>,
    target: Option<&Target>,
) -> Result<()> {
    let question = Question { ctx, target };
    let answer = || {
        let kind = ir::kind(ctx, op);
        if let Some(model) = model::of::<MemoryAccess>(kind) {
            let usage = Usage::Access((model.access)(ctx, op));
            question.ask(op.operand_type(ctx, model.pointer), &usage)?;
            return question.ask_by_name(op, model.pointer, &usage);
        }
        if model::of::<SpaceCast>(kind).is_some() {
            let (from, to) = (op.operand_type(ctx, 0), op.result_type(ctx));
            let Some((source, destination)) = memory_space(ctx, from).zip(memory_space(ctx, to))
            else {
                return Ok(());
            };
            question.ask(from, &Usage::CastTo(&*destination))?;
            return question.ask(to, &Usage::CastFrom(&*source));
        }
        if model::of::<IntegerCast>(kind).is_some() {
            question.ask(op.operand_type(ctx, 0), &Usage::IntegerCast)?;
            return question.ask(op.result_type(ctx), &Usage::IntegerCast);
        }
        Ok(())
    };
    answer().map_err(|problem| op.blame(ctx, problem))
}

/// The [`TargetRule`] of an op, such as a call, that is an access only if its [`Role`] says so.
pub fn check_reach(ctx: &Context, op: Ptr<Operation>, target: &Target) -> Result<()> {
    let question = Question { ctx, target: Some(target) };
    let ask = |pointer, access| question.ask(op.operand_type(ctx, pointer), &Usage::Access(access));
    let bytes = |kind| Access::new(kind, integer_type(ctx, 8));
    match Role::of(ctx, op) {
        Role::Reach(pointer, access) => ask(pointer, access),
        Role::Transfer(transfer) => {
            ask(transfer.destination, bytes(AccessKind::Store))?;
            transfer.source.map_or(Ok(()), |source| ask(source, bytes(AccessKind::Load)))
        }
        _ => Ok(()),
    }
}

/// Checks that the memory which an op [allocates](Role::Stack) fits the stack's space.
pub fn check_slot_size(ctx: &Context, op: Ptr<Operation>, target: &Target) -> Result<()> {
    let Role::Stack(element, Some(count), _) = Role::of(ctx, op) else { return Ok(()) };
    let count = match count {
        Index::Known(count) => Some(count.into()),
        Index::Value(count) => flow::integer(ctx, count),
    };
    // A count with its top bit set is at least that large.
    let count = count.map_or(0, i128::unsigned_abs);
    let stack = target.physical_stack.unwrap_or(target.layout().alloca_space());
    target.check_size(ctx, stack, element, count)
}

/// Checks that `op`, if it is a global, starts with no address that only a launch makes.
pub(crate) fn check_initializer(
    ctx: &Context,
    op: Ptr<Operation>,
    target: &Target,
    definition: impl Fn(&Identifier) -> Option<(Ptr<Operation>, bool)>,
) -> Result<()> {
    // Lists such as `@llvm.used` are for the compiler, and are never loaded.
    let is_list = |name| symbol::unescape(&name).starts_with(b"llvm.");
    if !target.is_gpu()
        || model::of_op::<Placed>(ctx, op).is_none()
        || symbol::defined_by(ctx, op).is_some_and(is_list)
    {
        return Ok(());
    }
    let mut found = None;
    let mut look_up = |name: &Identifier| {
        if let Some((global, true)) = definition(name)
            && let Some(Placed(space)) = model::of_op(ctx, global)
            && target.sharing(space(ctx, global)).is_made_at_launch()
        {
            found.get_or_insert_with(|| (symbol::show(name), space(ctx, global)));
        }
    };
    walk_op(ctx, op, &mut look_up);
    ir::walk(ctx, op, &mut |inner| walk_op(ctx, inner, &mut look_up));
    let Some((name, space)) = found else { return Ok(()) };
    let shown = target.show_space(space);
    let problem =
        error!("starts with the address of {name}, but memory in {shown} has none before a launch");
    let problem = Refusal::Misplaced.classify(Some(space), problem);
    Err(op.blame(ctx, problem.with_help("take the address in the kernel")))
}

/// Whether `pointer` is null or undefined, perhaps through a cast, and so has no memory to lose.
pub(crate) fn is_null(ctx: &Context, pointer: Value) -> bool {
    let cast = pointer.defining_op().filter(|&op| model::of_op::<SpaceCast>(ctx, op).is_some());
    let source = cast.map_or(pointer, |cast| cast.operand(ctx, 0)).defining_op();
    source.is_some_and(|op| matches!(Role::of(ctx, op), Role::Null | Role::Undefined))
}

struct Question<'a> {
    ctx: &'a Context,
    target: Option<&'a Target>,
}

impl Question<'_> {
    fn ask(&self, pointer: TypeHandle, usage: &Usage<'_>) -> Result<()> {
        let Some(space) = memory_space(self.ctx, pointer) else { return Ok(()) };
        let answer = match self.target.filter(|target| target.triple().is_some()) {
            Some(target) => space.check(self.ctx, target, usage),
            None => space.permits(self.ctx, usage),
        };
        answer.map_err(|refusal| self.explain(refusal, &*space, usage))
    }

    /// In a space of named variables, only the address of one can be accessed.
    fn ask_by_name(&self, op: Ptr<Operation>, pointer: usize, usage: &Usage<'_>) -> Result<()> {
        let Some(target) = self
            .target
            .filter(|target| target.spaces.iter().any(|info| info.memory == Memory::ByName))
        else {
            return Ok(());
        };
        let Some(space) = memory_space(self.ctx, op.operand_type(self.ctx, pointer)) else {
            return Ok(());
        };
        let by_name = space
            .resolve(target)
            .ok()
            .and_then(|number| target.space(number))
            .is_some_and(|info| info.memory == Memory::ByName);
        let is_named = op.operand(self.ctx, pointer).defining_op().is_some_and(|source| {
            model::of_op::<SymbolUser>(self.ctx, source).is_some()
                || matches!(Role::of(self.ctx, source), Role::Stack(..))
        });
        if by_name && !is_named {
            Err(self.explain(Refusal::Handle, &*space, usage))
        } else {
            Ok(())
        }
    }

    #[cold]
    fn explain(&self, refusal: Refusal, space: &dyn MemorySpace, usage: &Usage<'_>) -> Diagnostic {
        let here = self.show(space);
        let attempt = match usage {
            Usage::Access(access) => {
                let ty = show(self.ctx, access.ty);
                match access.kind {
                    AccessKind::Load => format!("load {ty} from {here}"),
                    AccessKind::Store => format!("store {ty} to {here}"),
                    AccessKind::Atomic(operation) => {
                        format!("apply an atomic `{}` to {ty} in {here}", operation.name())
                    }
                    AccessKind::CompareExchange => {
                        format!("apply an atomic compare-exchange to {ty} in {here}")
                    }
                }
            }
            Usage::CastTo(other) => format!("cast from {here} to {}", self.show(*other)),
            Usage::CastFrom(other) => format!("cast from {} to {here}", self.show(*other)),
            Usage::IntegerCast => format!("cast between an integer and {here}"),
        };
        let on = self
            .target
            .and_then(Target::triple)
            .map(|triple| format!(" on {triple}"))
            .unwrap_or_default();
        let number = self.target.and_then(|target| space.resolve(target).ok());
        refusal.explain_in(number, format_args!("cannot {attempt}{on}"))
    }

    fn show(&self, space: &dyn MemorySpace) -> String {
        match (self.target, space.as_any().downcast_ref::<AddressSpace>()) {
            (Some(target), Some(&number)) => target.show_space(number),
            _ => show_attr(self.ctx, space),
        }
    }
}
