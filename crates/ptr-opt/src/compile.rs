//! Read, verify, run the passes, write.

use std::time::{Duration, Instant};

use pliron::builtin::ops::ModuleOp;
use pliron::context::Context;
use pliron_ptr::pass::{self, Env, Pass, Work};
use pliron_ptr::verify;
use pliron_ptr_syntax::{Diagnostic, Severity};

use crate::command::Job;
use crate::format::{self, Input};
use crate::report::{Listing, Message};
use crate::{Driver, Outcome, expectations};

const SPLIT: &str = "-----";

pub(crate) fn file(driver: &Driver, job: &Job, bytes: &[u8], outcome: &mut Outcome) {
    let name = job.input_name();
    let whole = Input { name: &name, bytes, first_line: 1 };
    let parts = match job.from.comment.filter(|_| job.splits) {
        Some(comment) => split(whole, &format!("{comment} {SPLIT}")),
        None => vec![whole],
    };
    for (position, &input) in parts.iter().enumerate() {
        if let (1.., Some(comment)) = (position, job.to.comment) {
            outcome.output.extend(format!("{comment} {SPLIT}\n").bytes());
        }
        let mut run = Run {
            job,
            ctx: Context::new(),
            log: String::new(),
            times: Vec::new(),
            diagnostics: Vec::new(),
        };
        match run.all_steps(input) {
            Ok(output) if outcome.output.is_empty() => outcome.output = output,
            Ok(output) => outcome.output.extend(output),
            Err(errors) => run.diagnostics.extend(errors),
        }
        run.report(input, outcome);
        if !driver.frees_modules && position + 1 == parts.len() {
            std::mem::forget(run);
        }
    }
}

/// The parts of `input` between the lines that are `marker`.
fn split<'a>(input: Input<'a>, marker: &str) -> Vec<Input<'a>> {
    let (mut parts, mut rest, mut length) = (Vec::new(), input, 0);
    for (line, next_line) in input.bytes.split_inclusive(|&byte| byte == b'\n').zip(2..) {
        if line.trim_ascii() == marker.as_bytes() {
            parts.push(Input { bytes: &rest.bytes[..length], ..rest });
            rest =
                Input { bytes: &rest.bytes[length + line.len()..], first_line: next_line, ..rest };
            length = 0;
        } else {
            length += line.len();
        }
    }
    parts.push(rest);
    parts
}

/// The compilation of one module.
struct Run<'a> {
    job: &'a Job,
    ctx: Context,
    log: String,
    times: Vec<(&'static str, Duration)>,
    diagnostics: Vec<Diagnostic>,
}

type Fallible<T> = Result<T, Vec<Diagnostic>>;

impl Run<'_> {
    fn all_steps(&mut self, input: Input<'_>) -> Fallible<Vec<u8>> {
        let job = self.job;
        let read = job.from.reader.expect("the command line has a format that can be read");
        let module = self.timed("read", |ctx| read(ctx, input, &job.settings))?;
        let mut env = Env::new(job.settings.target.apply(&self.ctx, module)?);
        job.switches.iter().for_each(|&switch| env.turn_on(switch));
        let output = self.transform_and_write(module, &env);
        self.diagnostics = env.take_warnings();
        output
    }

    fn transform_and_write(&mut self, module: ModuleOp, env: &Env) -> Fallible<Vec<u8>> {
        let job = self.job;
        self.verify(module, env)?;
        self.passes(module, &job.passes, env)?;
        // Anybody's pass may be among those, and a writer takes only verified IR.
        if !job.passes.is_empty() && !job.verifies_each {
            self.verify(module, env)?;
        }
        self.passes(module, job.to.lowering, env)?;
        self.timed("write", |ctx| (job.to.writer)(ctx, module, env, &job.settings))
    }

    fn verify(&mut self, module: ModuleOp, env: &Env) -> Fallible<()> {
        self.timed("verify", |ctx| verify::module(ctx, module, env))
    }

    fn passes(&mut self, module: ModuleOp, passes: &[Pass], env: &Env) -> Fallible<()> {
        let job = self.job;
        if !(job.verifies_each || job.prints_each || job.is_timed) {
            return pass::run(&mut self.ctx, module, passes, env);
        }
        for pass in passes {
            if let Work::Sequence(inner) = pass.work {
                self.passes(module, inner, env)?;
                continue;
            }
            self.timed(pass.name, |ctx| pass::run(ctx, module, &[*pass], env))?;
            if job.verifies_each || job.prints_each {
                self.verify(module, env)?;
            }
            if job.prints_each {
                let text = format::mlir_text(&self.ctx, module, env, &job.settings);
                self.log += &format!("// -----// IR Dump After {} //----- //\n{text}\n", pass.name);
            }
        }
        Ok(())
    }

    fn timed<T>(&mut self, step: &'static str, work: impl FnOnce(&mut Context) -> T) -> T {
        let start = Instant::now();
        let result = work(&mut self.ctx);
        self.times.push((step, start.elapsed()));
        result
    }

    fn report(&self, input: Input<'_>, outcome: &mut Outcome) {
        let mut messages = Message::in_source_order(&self.ctx, &self.diagnostics);
        outcome.messages += &self.log;
        if self.job.checks_diagnostics || !messages.is_empty() {
            let listing = Listing::new(input, self.job.from.comment.is_some());
            if self.job.checks_diagnostics {
                messages = expectations::mismatches(&listing, messages);
            }
            if messages.iter().any(|message| message.severity == Severity::Error) {
                outcome.status = 1;
            }
            outcome.messages.extend(messages.iter().map(|message| listing.render(message)));
        }
        if self.job.is_timed {
            let total = ("total", self.times.iter().map(|&(_, time)| time).sum());
            for (step, time) in self.times.iter().chain([&total]) {
                outcome.messages += &format!("{:9.4} s  {step}\n", time.as_secs_f64());
            }
        }
    }
}
