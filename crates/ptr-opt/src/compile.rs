//! From the bytes of a file to its output and messages.

use std::io::Read;

use pliron::context::Context;
use pliron_ptr_std::gpu;
use pliron_ptr_syntax::location::Position;
use pliron_ptr_syntax::{Diagnostics, ErrorKind, Severity};

use crate::command::Job;
use crate::foreign::Foreign;
use crate::format::{Input, Settings};
use crate::report::{Listing, Message};
use crate::steps::{Record, Steps};
use crate::{Outcome, expectations, output, parts};

const SPLIT: &str = "-----";

/// Reads the input, compiles it, and writes the output file if there is one.
pub(crate) fn job(job: &Job, mut stdin: impl Read, outcome: &mut Outcome) {
    let mut bytes = Vec::new();
    let read = match &job.input {
        Some(path) => std::fs::read(path).map(|read| bytes = read),
        None => stdin.read_to_end(&mut bytes).map(drop),
    };
    if let Err(error) = read {
        return outcome.fail(format_args!("cannot read {}: {error}", job.input_name()));
    }
    let foreign = Foreign::of(&bytes, job.from.comment.is_some())
        .filter(|foreign| foreign.format != Some(job.from.name));
    // A binary format of somebody else's may be the one that reads it.
    if foreign.is_none() || job.from.comment.is_none() {
        file(job, &bytes, outcome);
    }
    if let Some(foreign) = foreign.filter(|_| outcome.status != 0 || job.from.comment.is_some()) {
        return refuse(job, foreign, outcome);
    }
    let Some(path) = &job.output else { return };
    let bytes = std::mem::take(&mut outcome.output);
    if outcome.status == 0
        && let Err(error) = output::replace(path, &bytes)
    {
        outcome.fail(format_args!("cannot write {}: {error}", path.display()));
    }
}

/// Says what the input is, and shows none of it.
fn refuse(job: &Job, foreign: Foreign, outcome: &mut Outcome) {
    let start = Position { file: job.input_name(), line: 1, column: 1 };
    let (problem, help) = (foreign.problem, foreign.help(job.input.as_deref()));
    (outcome.status, outcome.messages) = (1, format!("{start}: error: {problem}\nhelp: {help}\n"));
}

fn file(job: &Job, bytes: &[u8], outcome: &mut Outcome) {
    let name = job.input_name();
    let file = Input { name: &name, bytes, first_line: 1 };
    let modules = match job.from.comment.filter(|_| job.flags.split_input_file) {
        Some(comment) => split(file, &format!("{comment} {SPLIT}")),
        None => vec![file],
    };
    for (position, &input) in modules.iter().enumerate() {
        if let (1.., Some(comment)) = (position, job.to.comment) {
            outcome.output.extend(format!("{comment} {SPLIT}\n").bytes());
        }
        let (output, record) = parts::compile(job, input).unwrap_or_else(|| whole(job, input));
        if outcome.output.is_empty() {
            outcome.output = output
        } else {
            outcome.output.extend(output)
        }
        report(job, input, record, outcome);
    }
}

/// The modules of `input` between the lines that are `marker`.
fn split<'a>(input: Input<'a>, marker: &str) -> Vec<Input<'a>> {
    let (mut modules, mut rest, mut length) = (Vec::new(), input, 0);
    for (line, next_line) in input.bytes.split_inclusive(|&byte| byte == b'\n').zip(2..) {
        if line.trim_ascii() == marker.as_bytes() {
            modules.push(Input { bytes: &rest.bytes[..length], ..rest });
            rest =
                Input { bytes: &rest.bytes[length + line.len()..], first_line: next_line, ..rest };
            length = 0;
        } else {
            length += line.len();
        }
    }
    modules.push(rest);
    modules
}

fn whole(job: &Job, input: Input<'_>) -> (Vec<u8>, Record) {
    let (mut ctx, mut steps, mut diagnostics) = (Context::new(), Steps::new(job), Vec::new());
    let mut is_unreadable = false;
    let mut compile = || -> Result<_, Diagnostics> {
        let read = job.from.reader.expect("the command line has a format that can be read");
        let mut load = |ctx: &mut Context, settings: &Settings| -> Result<_, Diagnostics> {
            let module = steps
                .timed("read", || read(ctx, input, settings))
                .inspect_err(|_| is_unreadable = true)?;
            if let Some(name) = &job.flags.gpu_module {
                gpu::select(ctx, module, name)?;
            }
            Ok((module, job.environment(ctx, module, settings)?))
        };
        let (mut module, mut env) = load(&mut ctx, &job.settings)?;
        let default = job.to.default_target.filter(|_| env.target.triple().is_none());
        // The names of spaces are resolved while parsing, so a new target needs a new parse.
        if let Some(triple) = default.and_then(|triple| triple(&ctx, module)) {
            let mut settings = job.settings.clone();
            (settings.target.triple, ctx) = (Some(triple.to_owned()), Context::new());
            (module, env) = load(&mut ctx, &settings)?;
        }
        let output = steps.run(&mut ctx, module, &env);
        diagnostics = env.take_warnings();
        output
    };
    let output = compile().map_err(|errors| diagnostics.extend(errors)).unwrap_or_default();
    // What another format starts with, such as `define`, looks like an op with no dialect.
    let is_malformed = diagnostics.iter().any(|problem| match problem.kind() {
        ErrorKind::Unknown(name) => !name.contains('.'),
        kind => *kind == ErrorKind::Syntax,
    });
    let is_too_large =
        diagnostics.iter().any(|problem| matches!(problem.kind(), ErrorKind::Limit(_)));
    let mut record = steps.finish(&ctx, diagnostics);
    if is_unreadable
        && is_malformed
        && let Some((others, last)) = job.other_formats.as_ref().zip(record.messages.last_mut())
    {
        let (own, others) = (job.from.name, others.join(", "));
        let note = format!("this was read as {own}; `--input-format` chooses one of {others}");
        last.notes.push((None, note));
    }
    if is_unreadable && !is_too_large {
        drop(ctx);
        record.messages.extend(parts::verify_readable(job, input).into_iter().flatten());
    } else if !job.frees_modules && !job.flags.split_input_file {
        std::mem::forget(ctx);
    }
    (output, record)
}

fn report(job: &Job, input: Input<'_>, record: Record, outcome: &mut Outcome) {
    let mut messages = Message::in_source_order(record.messages);
    outcome.messages += &record.dumps;
    if job.flags.verify_diagnostics || !messages.is_empty() {
        let listing = Listing::new(input, job.from.comment.is_some());
        if job.flags.verify_diagnostics {
            messages = expectations::mismatches(&listing, messages);
        }
        if messages.iter().any(|message| message.severity == Severity::Error) {
            outcome.status = 1;
        }
        outcome.messages.extend(messages.iter().map(|message| listing.render(message)));
    }
    if job.flags.mlir_timing {
        let total = ("total, over all threads", record.times.iter().map(|&(_, time)| time).sum());
        for (step, time) in record.times.iter().chain([&total]) {
            outcome.messages += &format!("{:9.4} s  {step}\n", time.as_secs_f64());
        }
    }
}
