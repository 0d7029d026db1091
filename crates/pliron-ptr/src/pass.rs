//! Passes, and what they run in.

use alloc::collections::BTreeMap;
use core::cell::RefCell;

use pliron::builtin::ops::ModuleOp;
use pliron::context::{Context, Ptr};
use pliron::identifier::Identifier;
use pliron::linked_list::{ContainsLinkedList, LinkedList};
use pliron::location::Location;
use pliron::op::Op;
use pliron::operation::Operation;
use pliron_ptr_syntax::ir::{self, OpExt};
use pliron_ptr_syntax::location::line_and_column;
use pliron_ptr_syntax::{Diagnostic, Diagnostics, ErrorKind, Result, ensure, error, symbol};

use crate::prelude::*;
use crate::symbols::SymbolTable;
use crate::target::Target;

/// An option of a pass or writer that is on or off. The driver makes a flag of it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Switch {
    /// Its flag, without the dashes.
    pub name: &'static str,
    /// One line on what it does.
    pub summary: &'static str,
    /// The name of the pass without which it would do nothing.
    pub required_pass: Option<&'static str>,
}

impl Switch {
    /// A switch, which is off until it is [turned on](Env::turn_on).
    pub const fn new(name: &'static str, summary: &'static str) -> Self {
        Self { name, summary, required_pass: None }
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
    switches: Vec<&'static str>,
    warnings: RefCell<Vec<Diagnostic>>,
    dropped: RefCell<BTreeMap<String, Location>>,
    outside: SymbolTable,
    is_part: bool,
    /// The symbols of each module in which a running pass has reserved one.
    reserved: RefCell<FxHashMap<Ptr<Operation>, FxHashSet<Identifier>>>,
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

    /// Turns a switch on.
    pub fn turn_on(&mut self, switch: Switch) {
        self.switches.push(switch.name);
    }

    /// Whether a switch is on.
    pub fn is_on(&self, switch: Switch) -> bool {
        self.switches.contains(&switch.name)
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
    /// Other passes, in order.
    Sequence(&'static [Pass]),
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
    condition: fn(&Env) -> bool,
}

impl Pass {
    /// A pass.
    pub const fn new(name: &'static str, summary: &'static str, work: Work) -> Self {
        Self { name, summary, work, condition: |_| true }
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
    steps(passes, env).iter().all(|step| matches!(step, Work::Function(_) | Work::CallGraph(_)))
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
    for group in
        steps(passes, env).chunk_by(|a, b| matches!((a, b), (Work::Function(_), Work::Function(_))))
    {
        let mut errors = Vec::new();
        env.reserved.take();
        match group {
            [Work::Module(run) | Work::CallGraph(run)] => {
                errors.extend(run(ctx, module, env).err())
            }
            _ => run_on_children(ctx, module.get_operation(), group, env, &mut errors),
        }
        if !errors.is_empty() {
            return Err(Diagnostics::from(errors).of_kind(ErrorKind::Unsupported));
        }
    }
    Ok(())
}

fn steps(passes: &[Pass], env: &Env) -> Vec<Work> {
    let own = |pass: &Pass| {
        if let Work::Sequence(inner) = pass.work { steps(inner, env) } else { vec![pass.work] }
    };
    passes.iter().filter(|pass| pass.applies(env)).flat_map(own).collect()
}

fn run_on_children(
    ctx: &mut Context,
    module: Ptr<Operation>,
    steps: &[Work],
    env: &Env,
    errors: &mut Vec<Diagnostic>,
) {
    let mut next = module.entry(ctx, 0).and_then(|body| body.deref(ctx).get_head());
    while let Some(op) = next {
        next = op.deref(ctx).get_next();
        if Operation::is_op::<ModuleOp>(op, ctx) {
            run_on_children(ctx, op, steps, env, errors);
        } else {
            let location = op.deref(ctx).loc().clone();
            errors.extend(run_on(ctx, op, steps, env).err().map(|problem| problem.at(&location)));
        }
    }
}

fn run_on(ctx: &mut Context, op: Ptr<Operation>, steps: &[Work], env: &Env) -> Result<()> {
    let block = op.deref(ctx).get_parent_block().expect("the op is in a module");
    let (before, after) = (op.deref(ctx).get_prev(), op.deref(ctx).get_next());
    for step in steps {
        let Work::Function(run) = step else { continue };
        let mut next = before
            .map_or_else(|| block.deref(ctx).get_head(), |before| before.deref(ctx).get_next());
        while let Some(op) = next.filter(|&op| Some(op) != after) {
            next = op.deref(ctx).get_next();
            run(ctx, op, env)?;
        }
    }
    Ok(())
}
