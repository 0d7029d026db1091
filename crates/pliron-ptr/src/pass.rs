//! Passes, and what they run in.

use std::cell::RefCell;

use pliron::builtin::ops::ModuleOp;
use pliron::context::{Context, Ptr};
use pliron::linked_list::{ContainsLinkedList, LinkedList};
use pliron::location::Location;
use pliron::op::Op;
use pliron::operation::Operation;
use pliron_ptr_syntax::ir::OpExt;
use pliron_ptr_syntax::{Diagnostic, Result, error};
use rustc_hash::FxHashSet;

use crate::target::Target;

/// An option of a pass or writer that is on or off. The driver makes a flag of it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Switch {
    /// Its flag, without the dashes.
    pub name: &'static str,
    /// One line on what it does.
    pub summary: &'static str,
}

impl Switch {
    /// A switch, which is off until it is [turned on](Env::turn_on).
    pub const fn new(name: &'static str, summary: &'static str) -> Self {
        Self { name, summary }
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
    errors: RefCell<Vec<Diagnostic>>,
    dropped: RefCell<FxHashSet<String>>,
}

impl Env {
    /// An environment for `target`.
    pub fn new(target: Target) -> Self {
        Self {
            target,
            switches: Vec::new(),
            warnings: RefCell::default(),
            errors: RefCell::default(),
            dropped: RefCell::default(),
        }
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

    /// Gives an error and goes on, so that a pass can find more. [`run`] stops after the pass.
    pub fn fail(&self, error: Diagnostic) {
        self.errors.borrow_mut().push(error);
    }

    /// Gives a warning.
    pub fn warn(&self, warning: Diagnostic) {
        self.warnings.borrow_mut().push(warning.into_warning());
    }

    /// Warns that the attribute `name` is left out, the first time that it is.
    pub fn dropped(&self, location: &Location, name: &str) {
        if !self.dropped.borrow().contains(name) {
            self.dropped.borrow_mut().insert(name.to_owned());
            self.warn(error!("the attribute `{name}` has no place in the output, and is left out here and wherever else it stands").at(location));
        }
    }

    /// Takes the warnings so far.
    pub fn take_warnings(&self) -> Vec<Diagnostic> {
        self.warnings.take()
    }
}

/// Changes one op of a module, such as a function or a global, and looks at no other.
///
/// It gives back what stands in the op's place. Those ops are in the module, and follow each other.
pub type FunctionPass = fn(&mut Context, Ptr<Operation>, &Env) -> Result<Vec<Ptr<Operation>>>;

/// What a pass works on.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Work {
    /// Each function or global alone.
    Function(FunctionPass),
    /// The whole module.
    Module(fn(&mut Context, ModuleOp, &Env) -> Result<()>),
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
}

impl Pass {
    /// A pass.
    pub const fn new(name: &'static str, summary: &'static str, work: Work) -> Self {
        Self { name, summary, work }
    }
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
) -> Result<(), Vec<Diagnostic>> {
    let mut steps = Vec::new();
    flatten(passes, &mut steps);
    for group in steps.chunk_by(|a, b| matches!((a, b), (Work::Function(_), Work::Function(_)))) {
        let mut errors = Vec::new();
        match group {
            [Work::Module(run)] => errors.extend(run(ctx, module, env).err()),
            _ => run_on_children(ctx, module.get_operation(), group, env, &mut errors),
        }
        errors.append(&mut env.errors.borrow_mut());
        if !errors.is_empty() {
            return Err(errors);
        }
    }
    Ok(())
}

fn flatten(passes: &[Pass], steps: &mut Vec<Work>) {
    for pass in passes {
        match pass.work {
            Work::Sequence(inner) => flatten(inner, steps),
            work => steps.push(work),
        }
    }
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
    let [Work::Function(first), rest @ ..] = steps else { return Ok(()) };
    first(ctx, op, env)?.into_iter().try_for_each(|op| run_on(ctx, op, rest, env))
}
