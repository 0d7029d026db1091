//! What happens to a module, or to a part of one, once it is read: verify, run the passes, write.

use std::time::{Duration, Instant};

use pliron::builtin::ops::ModuleOp;
use pliron::context::Context;
use pliron_ptr::pass::{self, Configured, Env, Work};
use pliron_ptr::verify;
use pliron_ptr_syntax::{Diagnostic, Diagnostics};

use crate::command::Job;
use crate::report::Message;
use crate::text_formats;

type Fallible<T> = Result<T, Diagnostics>;

/// The dumps, timings and messages of a compilation.
#[derive(Default)]
pub(crate) struct Record {
    /// The IR before and after each pass.
    pub(crate) dumps: String,
    pub(crate) times: Vec<(&'static str, Duration)>,
    pub(crate) messages: Vec<Message>,
}

impl Record {
    fn add_time(&mut self, step: &'static str, time: Duration) {
        match self.times.iter_mut().find(|known| known.0 == step) {
            Some(known) => known.1 += time,
            None => self.times.push((step, time)),
        }
    }

    pub(crate) fn merge(&mut self, other: Self) {
        other.times.into_iter().for_each(|(step, time)| self.add_time(step, time));
        self.messages.extend(other.messages);
    }
}

pub(crate) struct Steps<'a> {
    job: &'a Job,
    record: Record,
}

impl<'a> Steps<'a> {
    pub(crate) fn new(job: &'a Job) -> Self {
        Self { job, record: Record::default() }
    }

    pub(crate) fn run(
        &mut self,
        ctx: &mut Context,
        module: ModuleOp,
        env: &Env,
    ) -> Fallible<Vec<u8>> {
        let job = self.job;
        self.verify(ctx, module, env)?;
        pass::run(ctx, module, job.to.preparation, env)?;
        self.passes(ctx, module, &job.passes, env)?;
        // A user's pass may have broken the IR, and a writer relies on its being valid.
        if !job.flags.verify_each && job.passes.iter().any(|step| !step.pass.is_trusted) {
            self.verify(ctx, module, env)?;
        } else if cfg!(debug_assertions) && !job.flags.verify_each && !job.passes.is_empty() {
            verify_quietly(ctx, module, env).expect("a trusted pass leaves a valid module");
        }
        let lowering: Vec<_> = job.to.lowering.iter().copied().map(Configured::from).collect();
        self.passes(ctx, module, &lowering, env)?;
        self.timed("write", || (job.to.writer)(ctx, module, env, &job.settings))
    }

    pub(crate) fn finish(mut self, ctx: &Context, diagnostics: Vec<Diagnostic>) -> Record {
        self.record.messages =
            diagnostics.iter().map(|diagnostic| Message::of(ctx, diagnostic)).collect();
        self.record
    }

    pub(crate) fn timed<T>(&mut self, step: &'static str, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        self.record.add_time(step, start.elapsed());
        result
    }

    fn verify(&mut self, ctx: &Context, module: ModuleOp, env: &Env) -> Fallible<()> {
        self.timed("verify", || verify::module(ctx, module, env))
    }

    fn passes(
        &mut self,
        ctx: &mut Context,
        module: ModuleOp,
        passes: &[Configured],
        env: &Env,
    ) -> Fallible<()> {
        let flags = &self.job.flags;
        let verifies = flags.verify_each || flags.prints_ir();
        if !verifies && !flags.mlir_timing {
            return pass::run_configured(ctx, module, passes, env);
        }
        for step in passes.iter().filter(|step| step.pass.applies(env)) {
            let name = step.pass.name;
            if let Work::Sequence(inner) = step.pass.work {
                let inner: Vec<_> = inner.iter().map(|&pass| step.for_step(pass)).collect();
                self.passes(ctx, module, &inner, env)?;
                continue;
            }
            if flags.mlir_print_ir_before_all {
                self.dump(ctx, module, env, "Before", name);
            }
            self.timed(name, || {
                pass::run_configured(ctx, module, std::slice::from_ref(step), env)
            })?;
            if verifies {
                self.verify(ctx, module, env)?;
            }
            if flags.mlir_print_ir_after_all {
                self.dump(ctx, module, env, "After", name);
            }
        }
        Ok(())
    }

    fn dump(&mut self, ctx: &Context, module: ModuleOp, env: &Env, when: &str, pass: &str) {
        let text = text_formats::mlir_text(ctx, module, env, &self.job.settings);
        self.record.dumps += &format!("// -----// IR Dump {when} {pass} //----- //\n{text}\n");
    }
}

/// Verifies, and drops the warnings, so that every build says the same.
fn verify_quietly(ctx: &Context, module: ModuleOp, env: &Env) -> Fallible<()> {
    let mut own = Env::new(env.target.clone());
    if env.is_on(verify::TRUST_SPACES) {
        own.turn_on(verify::TRUST_SPACES);
    }
    verify::module(ctx, module, &own)
}
