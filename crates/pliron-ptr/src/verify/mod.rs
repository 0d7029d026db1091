//! Checks a module: its structure, each op, and each use of a pointer against the target.
//!
//! This stands in for pliron's `verify_operation`, which is quadratic on long blocks and long
//! chains of blocks, refuses valid unreachable code, and knows no target. An op with a
//! [spec] is checked against that and by its interfaces, and any other by its own verifiers.

mod dominance;
mod interfaces;

use pliron::builtin::op_interfaces::{
    IsTerminatorInterface, IsolatedFromAboveInterface, NoTerminatorInterface, SymbolTableInterface,
};
use pliron::common_traits::Verify;
use pliron::region::Region;
use pliron::value::DefiningEntity;
use pliron_ptr_syntax::builtin::UnregisteredOp;
use pliron_ptr_syntax::spec;

#[doc(hidden)]
pub use dominance::Dominators;
pub use dominance::erase_unreachable_blocks;
use interfaces::InterfaceVerifiers;
pub use interfaces::SpecOnly;

pub use crate::effects::check::{check_reach, check_slot_size};
use crate::effects::{DebugOnly, Speculatable, SymbolUser, check};
use crate::flow::Role;
use crate::function::Function;
use crate::pass::{Env, Switch};
use crate::prelude::*;
use crate::symbols::SymbolTable;
use crate::target::Target;
use crate::{device, infer};

/// A check of what ops share, such as a table that they refer to. It is a [model] of any subject,
/// and runs on a module whose ops are valid. That may be a [part](Env::set_outside) of a file.
#[derive(Debug)]
pub struct ModuleRule(pub fn(&Context, ModuleOp) -> Result<()>);

impl Model for ModuleRule {}

/// A check of what the ops of a module refer to, which may be [in another part](Env::outside_symbol).
/// It is a [model] of any subject, runs on a module whose ops are valid, and gives every error.
#[derive(Debug)]
pub struct LinkRule(pub fn(&Context, ModuleOp, &Env) -> Vec<Diagnostic>);

impl Model for LinkRule {}

/// `--trust-spaces`
pub const TRUST_SPACES: Switch =
    Switch::new("trust-spaces", "Only warn of what a memory space or the target refuses");

/// Checks `module` for the target of `env`.
///
/// Every function is checked, whatever is wrong with another. Within one, the first malformed op
/// ends the check, but a use that a space or the target refuses does not.
pub fn module(ctx: &Context, module: ModuleOp, env: &Env) -> Result<(), Diagnostics> {
    spec::check_names()?;
    let devices = device::modules(ctx, module);
    let none = (!devices.is_empty()).then(Target::default);
    let unless = |is_other: bool| none.as_ref().filter(|_| is_other).unwrap_or(&env.target);
    let mut verifier = Verifier {
        ctx,
        env,
        target: unless(env.target.is_gpu()),
        device_target: unless(device::is_host(&env.target)),
        errors: Vec::new(),
        symbols: SymbolTable::default(),
        malformed: FxHashSet::default(),
        modules: 0,
        part_depth: if devices.is_empty() { 1 } else { 2 },
        frames: Vec::new(),
        passed: FxHashSet::default(),
        checked_types: FxHashSet::default(),
        interfaces: InterfaceVerifiers::default(),
    };
    let op = module.get_operation();
    if let Some(warning) = env.target.layout_warning() {
        env.warn(op.locate(ctx, warning.into_general()));
    }
    match verifier.op(op) {
        Ok(()) => verifier.module_body(op),
        Err(error) => verifier.errors.push(error),
    }
    let is_sound = verifier.errors.is_empty();
    for module in [module].into_iter().chain(devices).filter(|_| is_sound) {
        verifier
            .errors
            .extend(model::all::<ModuleRule>().filter_map(|rule| rule.0(ctx, module).err()));
        verifier.errors.extend(model::all::<LinkRule>().flat_map(|rule| rule.0(ctx, module, env)));
    }
    Diagnostics::check(verifier.errors).map_err(|errors| errors.of_kind(ErrorKind::Invalid))
}

/// A region that the walk is inside.
struct Frame {
    region: Ptr<Region>,
    block: Ptr<BasicBlock>,
    /// None for a region of one block.
    dominators: Option<Dominators>,
    /// Whether a value must be defined before its use: not in a graph, nor in code that never runs.
    is_ordered: bool,
    is_isolated: bool,
}

struct Verifier<'a> {
    ctx: &'a Context,
    env: &'a Env,
    /// The target of the code that the walk is in, which is none on the side that it is not for.
    target: &'a Target,
    device_target: &'a Target,
    errors: Vec<Diagnostic>,
    symbols: SymbolTable,
    /// The ops of modules that failed their own checks.
    malformed: FxHashSet<Ptr<Operation>>,
    /// How many modules the walk is inside.
    modules: usize,
    /// How many modules are around the ops that may name those of other parts.
    part_depth: usize,
    frames: Vec<Frame>,
    /// The ops with results that the walk has left behind, in the current function.
    passed: FxHashSet<Ptr<Operation>>,
    checked_types: FxHashSet<TypeHandle>,
    interfaces: InterfaceVerifiers,
}

impl Verifier<'_> {
    fn module_body(&mut self, module: Ptr<Operation>) {
        let ctx = self.ctx;
        let block = module.entry(ctx, 0).expect("a verified module has a block");
        let outer_symbols = core::mem::take(&mut self.symbols);
        let outer_target = self.target;
        if !Operation::is_op::<ModuleOp>(module, ctx) || device::is_module(ctx, module) {
            self.target = self.device_target;
        }
        self.modules += 1;
        // A use of a symbol is checked against its definition, so the definitions go first.
        let mut sound = Vec::new();
        for op in block.iter(ctx) {
            let checked = self.op(op);
            self.errors.extend(self.symbols.insert(ctx, op).err());
            match checked {
                Ok(()) => sound.push(op),
                Err(error) => {
                    self.malformed.insert(op);
                    self.errors.push(error);
                }
            }
        }
        self.frames.push(Frame {
            region: module.deref(ctx).get_region(0),
            block,
            dominators: None,
            is_ordered: false,
            is_isolated: true,
        });
        let depth = self.frames.len();
        for op in sound {
            if depth == 1 {
                // A table that one large function has grown would be slow to clear after each small one.
                self.passed.clear();
                self.passed.shrink_to(256);
            }
            if let Err(error) = self.in_place(op) {
                self.errors.push(error);
                self.frames.truncate(depth);
            } else if let Err(refused) =
                check::check_initializer(ctx, op, self.target, |name| self.definition(name))
            {
                self.refuse(op, refused);
            }
        }
        self.frames.pop();
        (self.symbols, self.target) = (outer_symbols, outer_target);
        self.modules -= 1;
    }

    /// The checks that look at one op alone.
    fn op(&mut self, op: Ptr<Operation>) -> Result<()> {
        let ctx = self.ctx;
        for ty in op.deref(ctx).result_types() {
            self.ty(ty).map_err(|problem| op.locate(ctx, problem))?;
        }
        match OpSpec::of(ctx, op) {
            Some(spec) => {
                spec::verify(ctx, spec, op)?;
                self.interfaces.check(ctx, spec, op)?;
            }
            None => {
                let foreign = Operation::get_op_dyn(op, ctx);
                foreign
                    .verify_interfaces(ctx)
                    .and_then(|()| foreign.verify(ctx))
                    .map_err(|problem| op.locate(ctx, problem.into()))?;
            }
        }
        let function =
            (op.deref(ctx).get_num_results() == 0).then(|| Function::of(ctx, op)).flatten();
        function
            .map_or(Ok(()), |function| function.check(ctx, self.target))
            .map_err(|problem| op.blame(ctx, problem))
    }

    fn ty(&mut self, ty: TypeHandle) -> Result<()> {
        if !self.checked_types.contains(&ty) {
            ty.verify(self.ctx)?;
            self.checked_types.insert(ty);
        }
        Ok(())
    }

    /// The checks of a sound op against what is around it and in it.
    fn in_place(&mut self, op: Ptr<Operation>) -> Result<()> {
        let ctx = self.ctx;
        self.links(op).map_err(|problem| op.blame(ctx, problem))?;
        if let Err(refused) = check::check_op(ctx, op, self.target)
            && !infer::awaits_space(ctx, op, self.target)
        {
            self.refuse(op, refused);
        }
        let awaits =
            |function: Function| infer::has_unnamed(ctx, function.inputs(ctx), self.target);
        if op.deref(ctx).get_num_results() == 0
            && let Err(refused) = check::check_kernel_arguments(ctx, op, self.target)
            && !Function::of(ctx, op).is_some_and(awaits)
        {
            self.refuse(op, refused);
        }
        if op.entry(ctx, 0).is_some() && ir::implements::<dyn SymbolTableInterface>(ctx, op) {
            self.module_body(op);
            return Ok(());
        }
        op.deref(ctx).regions().try_for_each(|region| self.region(op, region))
    }

    /// Reports what a space or the target refuses.
    fn refuse(&mut self, op: Ptr<Operation>, refused: Diagnostic) {
        let is_speculatable = model::of_op::<Speculatable>(self.ctx, op).is_some();
        if is_speculatable && check::is_null(self.ctx, op.operand(self.ctx, 0)) {
            return;
        }
        if self.env.is_on(TRUST_SPACES) || is_speculatable && !self.is_sure_to_matter(op) {
            return self.env.warn(refused);
        }
        let help = refused.help().map(|help| format!("{help}; ")).unwrap_or_default();
        self.errors.push(refused.with_help(help + "`--trust-spaces` makes this a warning"));
    }

    /// Whether `cast` runs whenever its function does, and is not only there for a use that may not.
    fn is_sure_to_matter(&self, cast: Ptr<Operation>) -> bool {
        let ctx = self.ctx;
        // Each module has a frame, and so has the function's body.
        let [body] = &self.frames[self.modules..] else { return false };
        let is_sure = |op: Ptr<Operation>| {
            op.deref(ctx).get_parent_block().is_some_and(|block| match &body.dominators {
                Some(tree) => tree.is_on_every_path(block),
                None => block == body.block,
            })
        };
        let chooses = |op| match Role::of(ctx, op) {
            Role::Branch => op.deref(ctx).get_num_successors() > 1,
            Role::Forward(ties) => ties.iter().any(|tie| tie.sources.len() > 1),
            _ => false,
        };
        // An offset is speculated along with the cast, so its uses count instead.
        let (mut pending, mut seen) = (vec![cast], FxHashSet::default());
        while let Some(op) = pending.pop() {
            if !is_sure(op) || chooses(op) || !seen.insert(op) {
                continue;
            }
            let passes_on = op == cast || matches!(Role::of(ctx, op), Role::Offset(..));
            if !passes_on || !op.deref(ctx).has_use() {
                return true;
            }
            pending.extend(op.result(ctx).uses(ctx).iter().map(|place| place.user_op()));
        }
        false
    }

    /// The op that defines `name`, and whether it passed its own checks.
    fn definition(&self, name: &Identifier) -> Option<(Ptr<Operation>, bool)> {
        let outside = || self.env.outside_symbol(name).filter(|_| self.modules == self.part_depth);
        self.symbols.get(name).or_else(outside).map(|op| (op, !self.malformed.contains(&op)))
    }

    /// The values, blocks and symbol that an op refers to.
    fn links(&self, op: Ptr<Operation>) -> Result<()> {
        let (ctx, operation) = (self.ctx, op.deref(self.ctx));
        for (position, value) in operation.operands().enumerate() {
            self.reaches(op, value).map_err(|problem| {
                problem
                    .about(format_args!("operand #{position}"))
                    .with_note(&value.loc(ctx), "it is defined here")
            })?;
        }
        for block in operation.successors() {
            let region = self.frames.last().map(|frame| frame.region);
            ensure!(
                block.deref(ctx).get_parent_region() == region,
                "branches to a block of another region"
            );
            ensure!(
                block.deref(ctx).get_prev().is_some(),
                "branches to the entry block, which can have no predecessors"
            );
        }
        let Some(user) = model::of_op::<SymbolUser>(ctx, op) else { return Ok(()) };
        let checked = user.symbol.with(ctx, op, |name| {
            let Some(name) = name.downcast_ref::<IdentifierAttr>().map(AsRef::as_ref) else {
                return Ok(());
            };
            let (definition, is_sound) = self.definition(name).ok_or_else(|| {
                let name = symbol::show(name);
                error!("refers to {name}, which is not defined").of_kind(ErrorKind::Undefined(name))
            })?;
            if !is_sound {
                return Ok(());
            }
            (user.check)(ctx, op, definition, self.target).map_err(|problem| {
                problem.with_note(
                    definition.deref(ctx).loc(),
                    format!("{} is defined here", symbol::show(name)),
                )
            })
        });
        checked.unwrap_or(Ok(()))
    }

    /// Checks that `value` can be used where the walk is.
    fn reaches(&self, user: Ptr<Operation>, value: Value) -> Result<()> {
        let block = value.get_parent_block(self.ctx);
        for frame in self.frames.iter().rev() {
            let dominates = if block == Some(frame.block) {
                Some(
                    matches!(value.defining_entity(), DefiningEntity::Block(_))
                        || value.defining_op().is_some_and(|op| self.passed.contains(&op)),
                )
            } else {
                frame
                    .dominators
                    .as_ref()
                    .zip(block)
                    .and_then(|(tree, block)| tree.dominates(block, frame.block))
            };
            if let Some(dominates) = dominates {
                let is_exempt = || model::of_op::<DebugOnly>(self.ctx, user).is_some();
                ensure!(
                    dominates || !frame.is_ordered || is_exempt(),
                    "does not dominate this use"
                );
                return Ok(());
            }
            if frame.is_isolated {
                break;
            }
        }
        Err(error!("is defined in a region that cannot be seen from here"))
    }

    fn region(&mut self, owner: Ptr<Operation>, region: Ptr<Region>) -> Result<()> {
        let ctx = self.ctx;
        let Some(entry) = region.deref(ctx).get_head() else { return Ok(()) };
        let has_one_block = entry.deref(ctx).get_next().is_none();
        let is_unknown = has_one_block && Operation::is_op::<UnregisteredOp>(owner, ctx);
        let needs_terminator =
            !is_unknown && !ir::implements::<dyn NoTerminatorInterface>(ctx, owner);
        let is_graph = is_unknown || !region.deref(ctx).has_ssa_dominance(ctx);
        let dominators = (!has_one_block).then(|| Dominators::of(ctx, region));
        self.frames.push(Frame {
            region,
            block: entry,
            dominators,
            is_ordered: true,
            is_isolated: ir::implements::<dyn IsolatedFromAboveInterface>(ctx, owner),
        });
        for block in region.iter(ctx) {
            let frame = self.frames.last_mut().expect("it was pushed above");
            frame.block = block;
            frame.is_ordered =
                !is_graph && frame.dominators.as_ref().is_none_or(|tree| tree.is_reachable(block));
            self.block(block, needs_terminator)
                .map_err(|problem| owner.locate(ctx, problem.at(block.deref(ctx).loc())))?;
        }
        self.frames.pop();
        Ok(())
    }

    fn block(&mut self, block: Ptr<BasicBlock>, needs_terminator: bool) -> Result<()> {
        let ctx = self.ctx;
        block.deref(ctx).arguments().try_for_each(|argument| self.ty(argument.get_type(ctx)))?;
        let last = block.deref(ctx).get_tail();
        ensure!(
            last.is_some() || !needs_terminator,
            "this block is empty, but must end in a terminator"
        );
        for op in block.iter(ctx) {
            self.op(op)?;
            let has_results = op.deref(ctx).get_num_results() > 0;
            let terminates = op.deref(ctx).get_num_successors() > 0
                || (!has_results || Some(op) == last)
                    && ir::implements::<dyn IsTerminatorInterface>(ctx, op);
            if terminates && Some(op) != last {
                return Err(op.blame(ctx, error!("must be the last op of its block")));
            }
            if !terminates
                && Some(op) == last
                && needs_terminator
                && !Operation::is_op::<UnregisteredOp>(op, ctx)
            {
                return Err(op.blame(ctx, error!("ends its block, but is no terminator")));
            }
            self.in_place(op)?;
            if has_results {
                self.passed.insert(op);
            }
        }
        Ok(())
    }
}
