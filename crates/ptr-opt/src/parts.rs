//! Compiles a large module in parts, on every core.
//!
//! Each thread reads the module's outline, which is all but its function bodies, into a context of its
//! own. It then takes one part after another through the same steps as a whole module, and frees it.
//! The format's [`Linker`] joins what the parts give in order, so the output is deterministic.
//!
//! On an error, or anything that needs the whole module, the driver falls back to compiling it whole.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;

use pliron::context::Context;
use pliron_ptr::pass::{self, Work};
use pliron_ptr::{device, verify};

use crate::command::Job;
use crate::format::{Input, Linker};
use crate::outline::Outline;
use crate::report::Message;
use crate::steps::{Record, Steps};

/// As much as a main thread has, which the limit on nesting is made for.
const STACK: usize = 8 << 20;
/// A thread must read the whole outline, which is not worth it for fewer parts than this.
const PARTS_FOR_A_THREAD: usize = 4;

/// The parts that are done.
struct Done {
    linker: Box<dyn Linker>,
    linked: usize,
    early: BTreeMap<usize, Vec<u8>>,
    record: Record,
}

struct Schedule<'a> {
    job: &'a Job,
    input: Input<'a>,
    next: AtomicUsize,
    /// None once a thread has given up.
    done: Mutex<Option<Done>>,
}

pub(crate) fn compile(job: &Job, input: Input<'_>) -> Option<(Vec<u8>, Record)> {
    let most_parts = input.bytes.len() / job.flags.part_size.get();
    // The target decides which passes run, but most that need the whole are known without reading it.
    let needs_whole = job.passes.iter().any(|step| matches!(step.pass.work, Work::Module(_)));
    if job.from.outliner.is_none() || most_parts < 2 || needs_whole || job.flags.prints_ir() {
        return None;
    }
    let linker =
        job.to.linker.filter(|_| !job.from.keeps_its_parts || job.from.name == job.to.name)?();
    let done = Done { linker, linked: 0, early: BTreeMap::new(), record: Record::default() };
    let schedule = Schedule { job, input, next: AtomicUsize::new(0), done: Mutex::new(Some(done)) };
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let cores = if job.flags.mlir_disable_threading { 1 } else { cores };
    thread::scope(|scope| {
        for _ in 1..cores.min(most_parts / PARTS_FOR_A_THREAD) {
            // The threads that did start do the work of one that could not.
            _ = thread::Builder::new().stack_size(STACK).spawn_scoped(scope, || schedule.work());
        }
        schedule.work();
    });
    let Done { linker, record, .. } = schedule.done.into_inner().ok()??;
    Some((linker.finish(), record))
}

/// The outline of a module. Each part of a `gpu.module` is in one of its own, so such parts can be
/// joined only in a format whose lowering takes them out.
fn outline<'a>(job: &Job, ctx: &'a mut Context, input: Input<'a>) -> Option<Box<dyn Outline + 'a>> {
    let mut outline = job.from.outliner?(ctx, input, &job.settings)?;
    let whole = outline.module();
    let has_devices = !device::modules(outline.context(), whole).is_empty();
    let can_join = !has_devices || !job.to.lowering.is_empty();
    (can_join && job.flags.gpu_module.is_none()).then_some(outline)
}

/// The verifier's errors in those ops of a module that can be read, when some others cannot.
pub(crate) fn verify_readable(job: &Job, input: Input<'_>) -> Option<Vec<Message>> {
    // Such a format's reader does this itself.
    (!job.from.keeps_its_parts).then_some(())?;
    let ctx = &mut Context::new();
    let mut outline = outline(job, ctx, input)?;
    let (whole, mut left) = (outline.module(), outline.parts(job.flags.part_size.get())?);
    let (mut env, mut messages) =
        (job.environment(outline.context(), whole, &job.settings).ok()?, Vec::new());
    while let Some(positions) = left.pop() {
        match outline.read_part(positions.clone()) {
            Some((module, outside)) => {
                let ctx = outline.context();
                env.set_outside(ctx, &outside);
                let errors = verify::module(ctx, module, &env).err().into_iter().flatten();
                messages.extend(errors.map(|error| Message::of(ctx, &error)));
            }
            None if positions.len() > 1 => left.extend(positions.map(|at| at..at + 1)),
            None => {}
        }
    }
    Some(messages)
}

impl Schedule<'_> {
    fn work(&self) {
        let mut ctx = Context::new();
        if self.take_parts(&mut ctx).is_none() {
            *self.done.lock().unwrap_or_else(PoisonError::into_inner) = None;
        } else if !self.job.frees_modules {
            std::mem::forget(ctx);
        }
    }

    fn take_parts(&self, ctx: &mut Context) -> Option<()> {
        let (job, mut steps) = (self.job, Steps::new(self.job));
        let mut outline = steps.timed("outline", || outline(job, ctx, self.input))?;
        let whole = outline.module();
        let mut env = job.environment(outline.context(), whole, &job.settings).ok()?;
        let passes: Vec<_> = job.passes.iter().map(|step| step.pass).collect();
        pass::work_on_parts(&[&passes, job.to.lowering].concat(), &env).then_some(())?;
        let parts = steps.timed("outline", || outline.parts(job.flags.part_size.get()));
        let parts = parts.filter(|parts| parts.len() > 1)?;
        let mut numbers = std::iter::repeat_with(|| self.next.fetch_add(1, Ordering::Relaxed));
        while let Some(number) = numbers.next().filter(|&number| number < parts.len()) {
            let (module, outside) =
                steps.timed("read", || outline.read_part(parts[number].clone()))?;
            env.set_outside(outline.context(), &outside);
            let output = steps.run(outline.context(), module, &env).ok()?;
            self.done.lock().ok()?.as_mut()?.add(number, output)?;
        }
        let record = steps.finish(outline.context(), env.take_warnings());
        self.done.lock().ok()?.as_mut()?.record.merge(record);
        Some(())
    }
}

impl Done {
    fn add(&mut self, number: usize, output: Vec<u8>) -> Option<()> {
        self.early.insert(number, output);
        while let Some(output) = self.early.remove(&self.linked) {
            if !self.linker.add(str::from_utf8(&output).ok()?) {
                return None;
            }
            self.linked += 1;
        }
        Some(())
    }
}
