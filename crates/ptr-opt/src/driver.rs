//! What a tool is made of, and one run of it.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::process::ExitCode;

use pliron_ptr::infer::MEMREF_SPACES;
use pliron_ptr::pass::{Pass, Switch, Work};
use pliron_ptr::target::Target;
use pliron_ptr::{fat, function, verify};
use pliron_ptr_std::{gpu, opts, scf};

use crate::command::{self, Request};
use crate::format::Format;
use crate::text_formats;
use crate::{backends, compile, names, output};

/// A command-line tool: its passes, switches, targets and file formats.
///
/// Two things of one kind under one name are an error, since one would hide the other: every run
/// then fails and names them.
#[derive(Clone, Debug)]
pub struct Driver {
    pub(crate) name: &'static str,
    pub(crate) version: &'static str,
    pub(crate) passes: Vec<Pass>,
    pub(crate) switches: Vec<Switch>,
    pub(crate) targets: Vec<Target>,
    pub(crate) formats: Vec<Format>,
    /// Freeing a module takes a tenth of a run, which a process that is about to end can skip.
    pub(crate) frees_modules: bool,
}

/// What a run gives.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Outcome {
    /// 0 on success, 1 for bad input, 2 for a bad command line.
    pub status: u8,
    /// What goes to standard output.
    pub output: Vec<u8>,
    /// What goes to standard error.
    pub messages: String,
}

impl Outcome {
    pub(crate) fn fail(&mut self, message: impl std::fmt::Display) {
        self.status = 1;
        self.messages += &format!("error: {message}\n");
    }
}

/// The second pass, which records spaces, after the first, which settles them.
fn once_placed(passes: &'static [Pass; 2]) -> Pass {
    Pass::new(passes[1].name, passes[1].summary, Work::Sequence(passes))
}

impl Driver {
    /// The tool called `name`, with all that `ptr-opt` has.
    pub fn new(name: &'static str) -> Self {
        backends::register(Self {
            name,
            version: env!("CARGO_PKG_VERSION"),
            passes: vec![
                pliron_ptr::canonicalize::CANONICALIZE,
                opts::MEM2REG,
                opts::SCCP,
                opts::SIMPLIFY_CFG,
                opts::CSE,
                opts::DCE,
                pliron_ptr::infer::ADDRESS_SPACES,
                pliron_ptr::infer::ARG_ATTRS,
                gpu::EXTRACT,
                pliron_ptr_std::bounds::CHECK_BOUNDS,
                fat::EXPAND,
                scf::CONVERT_TO_CF,
                once_placed(&[MEMREF_SPACES, function::ANNOTATE_ARG_SPACES]),
                function::ANNOTATE_KERNEL_ARGS,
                once_placed(&[MEMREF_SPACES, function::LOWER_ARG_METADATA]),
            ],
            switches: vec![
                verify::TRUST_SPACES,
                function::NO_ARG_METADATA,
                pliron_ptr::infer::GENERIC_ACCESS_REMARKS,
                pliron_ptr::infer::GENERIC_ACCESS_ERRORS,
            ],
            targets: Vec::new(),
            formats: vec![text_formats::MLIR, text_formats::PLIRON],
            frees_modules: true,
        })
    }

    /// Sets what `--version` prints, which is otherwise this crate's version.
    #[must_use]
    pub fn with_version(mut self, version: &'static str) -> Self {
        self.version = version;
        self
    }

    /// Adds a pass, and a flag of its name.
    #[must_use]
    pub fn with_pass(mut self, pass: Pass) -> Self {
        self.passes.push(pass);
        self
    }

    /// Adds a switch, and a flag of its name.
    #[must_use]
    pub fn with_switch(mut self, switch: Switch) -> Self {
        self.switches.push(switch);
        self
    }

    /// Adds a target, which serves its own triple.
    #[must_use]
    pub fn with_target(mut self, target: Target) -> Self {
        self.targets.push(target);
        self
    }

    /// Adds a file format.
    #[must_use]
    pub fn with_format(mut self, format: Format) -> Self {
        self.formats.push(format);
        self
    }

    pub(crate) fn triples(&self) -> impl Iterator<Item = &str> {
        let builtin = Target::builtin_triples().map(|triple| -> &str { triple });
        builtin.chain(self.targets.iter().filter_map(Target::triple))
    }

    /// Runs as the whole process: with its arguments and streams, and with a panic hook that is
    /// quiet where pliron's parser panics on bad input.
    pub fn main(mut self) -> ExitCode {
        let hook = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if !pliron_ptr_syntax::native::is_panic_expected() {
                hook(panic);
            }
        }));
        self.frees_modules = false;
        let mut outcome = self.run(std::env::args_os().skip(1), io::stdin());
        match output::print(&outcome.output) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                outcome.fail(format_args!("cannot write the output: {error}"));
            }
            _ => {}
        }
        // With standard error gone, there is nowhere left to complain.
        _ = io::stderr().write_all(outcome.messages.as_bytes());
        outcome.status.into()
    }

    /// Runs with these `arguments`, which do not include the tool's name, and this standard input.
    pub fn run(
        &self,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
        stdin: impl Read,
    ) -> Outcome {
        let mut outcome = Outcome::default();
        names::problems(self).into_iter().for_each(|problem| outcome.fail(problem));
        if outcome.status != 0 {
            return outcome;
        }
        match command::parse(self, arguments.into_iter().map(Into::into)) {
            Err(usage) if usage.use_stderr() => {
                (outcome.status, outcome.messages) = (2, usage.to_string())
            }
            Err(help) => outcome.output = help.to_string().into(),
            Ok(Request::Print(text)) => outcome.output = text.into(),
            Ok(Request::Completions(shell)) => {
                let command = &mut command::definition(self);
                clap_complete::generate(shell, command, self.name, &mut outcome.output);
            }
            Ok(Request::Compile(job)) => compile::job(&job, stdin, &mut outcome),
        }
        outcome
    }

    pub(crate) fn list_passes(&self) -> String {
        let width = self.passes.iter().map(|pass| pass.name.len()).max().unwrap_or(0);
        let line = |pass: &Pass| format!("--{:width$}  {}\n", pass.name, pass.summary);
        self.passes.iter().map(line).collect()
    }
}
