//! Passes, and what they run in.

mod bridge;
mod option;

use alloc::collections::BTreeMap;
use core::any::{Any, TypeId};
use core::cell::{Cell, RefCell};

use pliron::pass::AnalysisManager;
use pliron_ptr_syntax::location::line_and_column;

pub use self::bridge::PlironPass;
use self::option::OptionValues;
pub use self::option::{Configured, OptionDeclaration, PassOption, split_options};
use crate::device;
use crate::prelude::*;
use crate::symbols::SymbolTable;
use crate::target::Target;

/// An option of a pass or writer that is on or off, or [has a value](Self::takes). The driver makes a flag of it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Switch {
    /// Its flag, without the dashes.
    pub name: &'static str,
    /// One line on what it does.
    pub summary: &'static str,
    /// The name of the pass without which it would do nothing.
    pub required_pass: Option<&'static str>,
    /// If it takes a value: the word for that in help, and what says why a value is wrong.
    pub value: Option<(&'static str, CheckValue)>,
}

type CheckValue = fn(&str) -> Result<(), String>;

impl Switch {
    /// A switch, which is off until it is [turned on](Env::turn_on).
    pub const fn new(name: &'static str, summary: &'static str) -> Self {
        Self { name, summary, required_pass: None, value: None }
    }

    /// Makes it [take a value](Env::set_value), which a driver accepts if `check` does.
    #[must_use]
    pub const fn takes(mut self, name: &'static str, check: CheckValue) -> Self {
        self.value = Some((name, check));
        self
    }

    /// Makes it an error to give the switch to a driver that does not run `pass`.
    #[must_use]
    pub const fn requires(mut self, pass: Pass) -> Self {
        self.required_pass = Some(pass.name);
        self
    }
}

/// The target that verifiers, passes and writers work for, and the warnings that they give.
#[derive(Debug)]
#[non_exhaustive]
pub struct Env {
    /// The target.
    pub target: Target,
    switches: Vec<(&'static str, String)>,
    warnings: RefCell<Vec<Diagnostic>>,
    dropped: RefCell<BTreeMap<String, Location>>,
    outside: SymbolTable,
    is_part: bool,
    /// The symbols of each module in which a running pass has reserved one.
    reserved: RefCell<FxHashMap<Ptr<Operation>, FxHashSet<Identifier>>>,
    extra_ops: Cell<usize>,
    /// The options of the running pass.
    options: RefCell<OptionValues>,
    states: RefCell<FxHashMap<TypeId, Box<dyn Any + Send>>>,
}

impl Env {
    /// An environment for `target`.
    pub fn new(target: Target) -> Self {
        Self {
            target,
            switches: Vec::new(),
            warnings: RefCell::default(),
            dropped: RefCell::default(),
            outside: SymbolTable::default(),
            is_part: false,
            reserved: RefCell::default(),
            extra_ops: Cell::default(),
            options: RefCell::default(),
            states: RefCell::default(),
        }
    }

    /// Says that the module at hand is a [part](pliron_ptr_syntax::parse::Part) of a larger one, and
    /// names these ops of other parts.
    pub fn set_outside(&mut self, ctx: &Context, ops: &[Ptr<Operation>]) {
        self.is_part = true;
        self.outside = SymbolTable::from_ops(ctx, ops.iter().copied());
    }

    /// The op [outside](Self::set_outside) that defines `name`. It is as it was read, and has no body.
    pub fn outside_symbol(&self, name: &Identifier) -> Option<Ptr<Operation>> {
        self.outside.get(name)
    }

    /// Fails on a part of a module, so that a driver compiles the module whole.
    pub fn require_whole_module(&self) -> Result<()> {
        ensure!(!self.is_part, "a pass needs the whole module");
        Ok(())
    }

    /// Whether `module` has no symbol `name`, which the caller must then add. This is how a
    /// function pass declares what it calls, without looking at the other functions.
    pub fn reserve_symbol(&self, ctx: &Context, module: Ptr<Operation>, name: &Identifier) -> bool {
        let defined = || {
            let ops = ir::children(ctx, module);
            ops.into_iter().filter_map(|op| symbol::defined_by(ctx, op)).collect()
        };
        self.reserved.borrow_mut().entry(module).or_insert_with(defined).insert(name.clone())
    }

    /// Counts an op that the running pass adds beyond a function's share, and gives the module's count.
    /// It [requires the whole module](Self::require_whole_module).
    pub fn count_extra_op(&self) -> Result<usize> {
        self.require_whole_module()?;
        self.extra_ops.update(|count| count + 1);
        Ok(self.extra_ops.get())
    }

    /// The value that the running pass was given for `option`, or else its default.
    pub fn option<T: Clone + 'static>(&self, option: &PassOption<T>) -> T {
        option.among(&self.options.borrow())
    }

    /// Lends `work` the one `T` of this environment, which starts as the default. A pass keeps in it
    /// what must last from one function to the next, and its caller can read that afterwards.
    ///
    /// It [requires the whole module](Self::require_whole_module), so that the output does not
    /// depend on which thread compiled which part.
    pub fn with_state<T: Default + Send + 'static, R>(
        &self,
        work: impl FnOnce(&mut T) -> R,
    ) -> Result<R> {
        self.require_whole_module()?;
        let stored = self.states.borrow_mut().remove(&TypeId::of::<T>());
        let mut state: Box<T> = stored.and_then(|state| state.downcast().ok()).unwrap_or_default();
        let result = work(&mut state);
        self.states.borrow_mut().insert(TypeId::of::<T>(), state);
        Ok(result)
    }

    fn with_options<R>(&self, step: &Configured, work: impl FnOnce() -> R) -> R {
        let outer = self.options.replace(step.values.clone());
        let result = work();
        self.options.replace(outer);
        result
    }

    /// Turns a switch on.
    pub fn turn_on(&mut self, switch: Switch) {
        self.set_value(switch, "");
    }

    /// Turns on a switch that [takes](Switch::takes) a value.
    pub fn set_value(&mut self, switch: Switch, value: impl Into<String>) {
        self.switches.push((switch.name, value.into()));
    }

    /// The value that a switch was last given, if it is on.
    pub fn value_of(&self, switch: Switch) -> Option<&str> {
        self.switches.iter().rfind(|(name, _)| *name == switch.name).map(|(_, value)| &**value)
    }

    /// Whether a switch is on.
    pub fn is_on(&self, switch: Switch) -> bool {
        self.value_of(switch).is_some()
    }

    /// Gives a remark, which is kept with the warnings.
    pub fn remark(&self, remark: Diagnostic) {
        self.warnings.borrow_mut().push(remark.into_remark());
    }

    /// Gives a warning.
    pub fn warn(&self, warning: Diagnostic) {
        self.warnings.borrow_mut().push(warning.into_warning());
    }

    /// Notes that the attribute `name` is left out. Each name gets one warning, at its first place.
    pub fn dropped(&self, location: &Location, name: &str) {
        let mut dropped = self.dropped.borrow_mut();
        if dropped.get(name).is_none_or(|first| line_and_column(location) < line_and_column(first))
        {
            dropped.insert(name.to_owned(), location.clone());
        }
    }

    /// Takes the warnings so far.
    pub fn take_warnings(&self) -> Vec<Diagnostic> {
        for (name, location) in self.dropped.take() {
            let warning = error!(
                "the attribute `{}` has no place in the output, and is left out here and wherever else it stands",
                name.escape_debug()
            );
            self.warn(warning.into_general().at(&location));
        }
        self.warnings.take()
    }
}

/// Changes one op of a module, such as a function or a global, and looks at no other.
///
/// It may erase the op, or put others beside it. The next pass gets all that then stands in its place.
pub type FunctionPass = fn(&mut Context, Ptr<Operation>, &Env) -> Result<()>;

/// What a pass works on.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Work {
    /// Each function or global alone.
    Function(FunctionPass),
    /// The whole module.
    Module(fn(&mut Context, ModuleOp, &Env) -> Result<()>),
    /// Some functions with their callees. It may run on a [part](Env::set_outside) of a module, and
    /// fails if it needs a callee in another part; a driver then compiles the module whole.
    CallGraph(fn(&mut Context, ModuleOp, &Env) -> Result<()>),
    /// The top-level module, with both its host code and its [device modules](device). On a GPU
    /// target, every other kind of pass gets only the latter. Like a [`CallGraph`](Self::CallGraph)
    /// pass it may run on a part, which has a device module only if the whole has nothing else.
    Container(fn(&mut Context, ModuleOp, &Env) -> Result<()>),
    /// Other passes, in order.
    Sequence(&'static [Pass]),
    /// The whole module, by the pass of pliron's that this builds for each run.
    Pliron(fn(&Env) -> Box<dyn pliron::pass::Pass>),
}

/// A named change to verified IR, whose result verifies again.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Pass {
    /// Its flag, without the dashes.
    pub name: &'static str,
    /// One line on what it does.
    pub summary: &'static str,
    /// What it does.
    pub work: Work,
    /// The options that it takes.
    pub options: &'static [OptionDeclaration],
    /// Whether it checks what it changes against the target itself, so that a driver need not
    /// verify the module again.
    pub is_trusted: bool,
    condition: fn(&Env) -> bool,
}

impl Pass {
    /// A pass.
    pub const fn new(name: &'static str, summary: &'static str, work: Work) -> Self {
        Self { name, summary, work, options: &[], is_trusted: false, condition: |_| true }
    }

    /// This pass, [trusted](Self::is_trusted).
    #[must_use]
    pub const fn trusted(mut self) -> Self {
        self.is_trusted = true;
        self
    }

    /// This pass, taking these [options](PassOption). The steps of a sequence share its options.
    #[must_use]
    pub const fn with_options(mut self, options: &'static [OptionDeclaration]) -> Self {
        self.options = options;
        self
    }

    /// This pass, skipped unless `condition` holds.
    #[must_use]
    pub const fn only_if(mut self, condition: fn(&Env) -> bool) -> Self {
        self.condition = condition;
        self
    }

    /// Whether it [runs](Self::only_if) in `env`.
    pub fn applies(&self, env: &Env) -> bool {
        (self.condition)(env)
    }
}

/// Whether the passes can run on each part of a module alone, since none needs the whole.
pub fn work_on_parts(passes: &[Pass], env: &Env) -> bool {
    let steps = steps(&with_defaults(passes), env);
    steps.iter().all(|step| {
        matches!(step.pass.work, Work::Function(_) | Work::CallGraph(_) | Work::Container(_))
    })
}

fn with_defaults(passes: &[Pass]) -> Vec<Configured> {
    passes.iter().copied().map(Configured::from).collect()
}

/// Runs passes on a verified module.
///
/// Function passes that follow each other all run on one function before the next, and an error in
/// one function does not hide that of another. After an error the module is of no further use.
pub fn run(
    ctx: &mut Context,
    module: ModuleOp,
    passes: &[Pass],
    env: &Env,
) -> Result<(), Diagnostics> {
    run_configured(ctx, module, &with_defaults(passes), env)
}

/// Like [`run`], for passes that have values for their options.
pub fn run_configured(
    ctx: &mut Context,
    module: ModuleOp,
    passes: &[Configured],
    env: &Env,
) -> Result<(), Diagnostics> {
    let is_local = |step: &Configured| matches!(step.pass.work, Work::Function(_));
    for group in steps(passes, env).chunk_by(|a, b| is_local(a) && is_local(b)) {
        let mut errors = Vec::new();
        env.reserved.take();
        env.extra_ops.take();
        let modules = match group[0].pass.work {
            Work::Container(_) => vec![module],
            _ => device::compiled_for(ctx, module, &env.target),
        };
        for module in modules {
            match group[0].pass.work {
                Work::Module(run) | Work::CallGraph(run) | Work::Container(run) => {
                    errors.extend(env.with_options(&group[0], || run(ctx, module, env)).err())
                }
                Work::Pliron(build) => {
                    let mut pass = env.with_options(&group[0], || build(env));
                    let outcome =
                        pass.run(module.get_operation(), ctx, &mut AnalysisManager::default());
                    errors.extend(outcome.err().map(Diagnostic::from))
                }
                _ => run_on_children(ctx, module.get_operation(), group, env, &mut errors),
            }
        }
        if !errors.is_empty() {
            return Err(Diagnostics::from(errors).of_kind(ErrorKind::Unsupported));
        }
    }
    Ok(())
}

/// The passes that apply, with each sequence replaced by its steps.
fn steps(passes: &[Configured], env: &Env) -> Vec<Configured> {
    let own = |outer: &Configured| match outer.pass.work {
        Work::Sequence(inner) => {
            steps(&inner.iter().map(|&pass| outer.for_step(pass)).collect::<Vec<_>>(), env)
        }
        _ => vec![outer.clone()],
    };
    passes.iter().filter(|step| step.pass.applies(env)).flat_map(own).collect()
}

fn run_on_children(
    ctx: &mut Context,
    module: Ptr<Operation>,
    steps: &[Configured],
    env: &Env,
    errors: &mut Vec<Diagnostic>,
) {
    let mut next = module.entry(ctx, 0).and_then(|body| body.deref(ctx).get_head());
    while let Some(op) = next {
        next = op.deref(ctx).get_next();
        if Operation::is_op::<ModuleOp>(op, ctx) {
            if !device::is_left_alone(ctx, op, &env.target) {
                run_on_children(ctx, op, steps, env, errors);
            }
        } else {
            let location = op.deref(ctx).loc().clone();
            errors.extend(run_on(ctx, op, steps, env).err().map(|problem| problem.at(&location)));
        }
    }
}

fn run_on(ctx: &mut Context, op: Ptr<Operation>, steps: &[Configured], env: &Env) -> Result<()> {
    let block = op.deref(ctx).get_parent_block().expect("the op is in a module");
    let (before, after) = (op.deref(ctx).get_prev(), op.deref(ctx).get_next());
    for step in steps {
        let Work::Function(run) = step.pass.work else { continue };
        let mut next = before
            .map_or_else(|| block.deref(ctx).get_head(), |before| before.deref(ctx).get_next());
        while let Some(op) = next.filter(|&op| Some(op) != after) {
            next = op.deref(ctx).get_next();
            env.with_options(step, || run(ctx, op, env))?;
        }
    }
    Ok(())
}
