//! Our passes in pliron's pass manager.

use alloc::rc::Rc;
use core::hash::{Hash, Hasher};

use pliron::pass::{AnalysisManager, PassResult};

use super::{Configured, Env, Work, run_configured, run_on, steps};
use crate::prelude::*;

/// One of our passes as a [`pliron::pass::Pass`], which says whether it changed anything.
///
/// Any pass runs on a module. A [function pass](Work::Function) also runs on one op of a module, as
/// under a `NestedOpsPass`, unless it replaces that op, as a lowering does.
///
/// ```
/// use std::rc::Rc;
/// use pliron_ptr::pass::{Env, PlironPass};
/// use pliron_ptr::pliron::pass::{AnalysisManager, Pass, Passes};
/// use pliron_ptr::pliron::{context::Context, irbuild::IRStatus, op::Op, opts::dce::DCEPass};
/// use pliron_ptr::{infer, syntax::parse::Source, target::TargetChoice, text};
///
/// let (ctx, choice) = (&mut Context::new(), TargetChoice::default());
/// let module = text::read(ctx, Source::new("m.mlir", "module {}"), &choice, Default::default())?;
/// let env = Rc::new(Env::new(choice.apply(ctx, module)?));
///
/// let mut passes = Passes::default();
/// passes.add_pass(PlironPass::new(infer::ADDRESS_SPACES, &env));
/// passes.add_pass(DCEPass);
/// let result = passes.run(module.get_operation(), ctx, &mut AnalysisManager::default()).unwrap();
/// assert_eq!(result.ir_changed, IRStatus::Unchanged);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct PlironPass {
    pass: Configured,
    env: Rc<Env>,
}

impl PlironPass {
    /// Runs `pass` in `env`, which keeps its warnings.
    pub fn new(pass: impl Into<Configured>, env: &Rc<Env>) -> Self {
        Self { pass: pass.into(), env: Rc::clone(env) }
    }

    fn run_on_child(&self, ctx: &mut Context, op: Ptr<Operation>) -> Result<()> {
        let (steps, name) =
            (steps(core::slice::from_ref(&self.pass), &self.env), self.pass.pass.name);
        let parent = op.deref(ctx).get_parent_op(ctx);
        if !parent.is_some_and(|parent| Operation::is_op::<ModuleOp>(parent, ctx))
            || !steps.iter().all(|step| matches!(step.pass.work, Work::Function(_)))
        {
            return Err(op.locate(ctx, error!("the pass `{name}` must run on the module")));
        }
        let location = op.deref(ctx).loc().clone();
        self.env.reserved.take();
        run_on(ctx, op, &steps, &self.env).map_err(|problem| problem.at(&location))?;
        if op.try_deref(ctx).is_err() {
            let error = error!("the pass `{name}` replaced the op that it ran on");
            return Err(error.with_help("run it on the module").at(&location));
        }
        Ok(())
    }
}

impl pliron::pass::Pass for PlironPass {
    fn name(&self) -> &str {
        self.pass.pass.name
    }

    fn run(
        &mut self,
        op: Ptr<Operation>,
        ctx: &mut Context,
        _: &mut AnalysisManager,
    ) -> pliron::result::Result<PassResult> {
        let before = Fingerprint::of(ctx, op);
        match Operation::get_op(op, ctx) {
            Some(module) => {
                run_configured(ctx, module, core::slice::from_ref(&self.pass), &self.env)?
            }
            None => self.run_on_child(ctx, op)?,
        }
        let mut result = PassResult::default();
        result.ir_changed = (Fingerprint::of(ctx, op) != before).into();
        Ok(result)
    }
}

/// The identity, links, types and attributes of everything in an op, like MLIR's
/// `OperationFingerPrint`. With it no pass has to track its own changes, or can get that wrong.
#[derive(Default, PartialEq)]
struct Fingerprint(Vec<u8>);

impl Fingerprint {
    fn of(ctx: &Context, root: Ptr<Operation>) -> Self {
        let mut print = Self::default();
        print.add(ctx, root);
        ir::walk(ctx, root, &mut |op| print.add(ctx, op));
        print
    }

    fn add(&mut self, ctx: &Context, op: Ptr<Operation>) {
        let operation = op.deref(ctx);
        (op, operation.get_parent_block(), operation.loc(), &operation.attributes).hash(self);
        (op.operands(ctx), operation.result_types().collect::<Vec<_>>()).hash(self);
        operation.successors().collect::<Vec<_>>().hash(self);
        for region in operation.regions() {
            for block in region.deref(ctx).iter(ctx) {
                (region, block, block.deref(ctx).loc()).hash(self);
                for argument in block.deref(ctx).arguments() {
                    (argument, argument.get_type(ctx)).hash(self);
                }
            }
        }
    }
}

/// Keeps the bytes, so that two are compared in full.
impl Hasher for Fingerprint {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.len() as u64
    }
}
