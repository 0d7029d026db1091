//! The command line.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command, CommandFactory, FromArgMatches, Parser};
use clap_complete::Shell;
use pliron::builtin::ops::ModuleOp;
use pliron::context::Context;
use pliron_ptr::layout::DataLayout;
use pliron_ptr::pass::{Configured, Env, Pass, Switch};
use pliron_ptr::target::TargetChoice;
use pliron_ptr::text::SpaceNames;
use pliron_ptr_syntax::Diagnostic;

use crate::format::{Format, Settings};
use crate::text_formats;
use crate::{Driver, foreign, pipeline};

const SPACE_NAMES: [(&str, SpaceNames); 3] =
    [("number", SpaceNames::Number), ("comment", SpaceNames::Comment), ("name", SpaceNames::Name)];

/// Verifies, transforms and lowers IR that has pointers and memory spaces.
#[derive(Parser)]
#[command(version, args_override_self = true)]
pub(crate) struct Flags {
    /// The input; `-` or nothing for standard input
    file: Option<PathBuf>,
    /// The output; `-` or nothing for standard output
    #[arg(short, value_name = "OUT")]
    output: Option<PathBuf>,
    /// The output's format [default: by OUT's extension, else mlir]
    #[arg(long, value_name = "FORMAT")]
    emit: Option<String>,
    /// The input's format [default: by FILE's extension, else mlir]
    #[arg(long, value_name = "FORMAT")]
    input_format: Option<String>,
    /// The target [default: the module's]
    #[arg(long, value_name = "TRIPLE")]
    target: Option<String>,
    /// LLVM's layout string [default: the module's, else the target's]
    #[arg(long, value_name = "STRING")]
    data_layout: Option<DataLayout>,
    /// Give nvptx64 32-bit shared, constant and local pointers
    #[arg(long, conflicts_with = "data_layout")]
    nvptx_short_ptr: bool,
    /// Compile only this `gpu.module`, and leave out the host code [default: every one]
    #[arg(long, value_name = "NAME")]
    pub(crate) gpu_module: Option<String>,
    /// How to print address spaces [default: comment in LLVM IR, number in MLIR]
    #[arg(long, value_name = "STYLE", value_parser = space_names())]
    space_names: Option<SpaceNames>,
    /// Passes to run, such as `builtin.module(convert-to-llvm)`
    #[arg(long, value_name = "PIPELINE")]
    pass_pipeline: Vec<String>,
    /// Treat each part between `// -----` lines as a file of its own
    #[arg(long)]
    pub(crate) split_input_file: bool,
    /// Succeed only if the diagnostics are those of the `expected-error {{...}}` comments
    #[arg(long)]
    pub(crate) verify_diagnostics: bool,
    /// Verify after every pass, those that `--emit` adds too
    #[arg(long)]
    pub(crate) verify_each: bool,
    /// Keep unknown ops, types and attributes, unchecked
    #[arg(long)]
    allow_unregistered_dialect: bool,
    /// Print every op in the generic form
    #[arg(long)]
    mlir_print_op_generic: bool,
    /// Print locations
    #[arg(long)]
    mlir_print_debuginfo: bool,
    /// Print the IR to standard error before each pass
    #[arg(long)]
    pub(crate) mlir_print_ir_before_all: bool,
    /// Print the IR to standard error after each pass
    #[arg(long)]
    pub(crate) mlir_print_ir_after_all: bool,
    /// Print the time of each step to standard error
    #[arg(long)]
    pub(crate) mlir_timing: bool,
    /// Use one thread
    #[arg(long)]
    pub(crate) mlir_disable_threading: bool,
    /// Compile a larger module in parts of about this much text
    #[arg(long, value_name = "BYTES", default_value = "65536")]
    pub(crate) part_size: NonZero<usize>,
    /// List the passes
    #[arg(long)]
    list_passes: bool,
    /// List the targets whose layout is known
    #[arg(long)]
    list_targets: bool,
    /// Print a target's table of address spaces
    #[arg(long, value_name = "TRIPLE")]
    describe_target: Option<String>,
    /// Print completions for a shell
    #[arg(long, value_name = "SHELL")]
    completions: Option<Shell>,
}

impl Flags {
    pub(crate) fn prints_ir(&self) -> bool {
        self.mlir_print_ir_before_all || self.mlir_print_ir_after_all
    }
}

fn space_names() -> impl TypedValueParser<Value = SpaceNames> {
    PossibleValuesParser::new(SPACE_NAMES.map(|row| row.0)).map(|word| {
        SPACE_NAMES.iter().find(|row| row.0 == word).map(|row| row.1).unwrap_or_default()
    })
}

pub(crate) enum Request {
    Compile(Box<Job>),
    Completions(Shell),
    Print(String),
}

/// What to compile, and how.
pub(crate) struct Job {
    pub(crate) input: Option<PathBuf>,
    pub(crate) output: Option<PathBuf>,
    pub(crate) from: Format,
    /// If nothing chose `from`, the other formats that the input could have.
    pub(crate) other_formats: Option<Vec<&'static str>>,
    pub(crate) to: Format,
    pub(crate) passes: Vec<Configured>,
    pub(crate) switches: Vec<(Switch, String)>,
    pub(crate) settings: Settings,
    pub(crate) flags: Flags,
    pub(crate) frees_modules: bool,
}

impl Job {
    pub(crate) fn environment(
        &self,
        ctx: &Context,
        module: ModuleOp,
        settings: &Settings,
    ) -> Result<Env, Diagnostic> {
        let mut env = Env::new(settings.target.apply(ctx, module)?);
        self.switches.iter().for_each(|(switch, value)| env.set_value(*switch, value));
        Ok(env)
    }

    pub(crate) fn input_name(&self) -> String {
        self.input.as_deref().map_or("<stdin>".to_owned(), |path| path.display().to_string())
    }
}

/// The names of the flags that every tool has, which a pass or switch cannot take.
pub(crate) fn fixed_names() -> BTreeSet<String> {
    let command = Flags::command();
    let names =
        command.get_arguments().flat_map(|flag| [Some(flag.get_id().as_str()), flag.get_long()]);
    names.flatten().chain(["help", "version"]).map(str::to_owned).collect()
}

pub(crate) fn definition(driver: &Driver) -> Command {
    let formats = |readable: bool| {
        let fit = driver.formats.iter().filter(move |format| !readable || format.reader.is_some());
        PossibleValuesParser::new(fit.map(|format| format.name))
    };
    Flags::command()
        .name(driver.name)
        .version(driver.version)
        .mut_arg("emit", |emit| emit.value_parser(formats(false)))
        .mut_arg("input_format", |format| format.value_parser(formats(true)))
        .args(driver.switches.iter().map(switch_flag))
        .next_help_heading("Passes, which run in the order given")
        .args(driver.passes.iter().map(pass_flag))
}

fn switch_flag(switch: &Switch) -> Arg {
    let flag = Arg::new(switch.name).long(switch.name).help(switch.summary);
    let Some((name, check)) = switch.value else {
        return flag.num_args(0).default_missing_value("").action(ArgAction::Set);
    };
    flag.value_name(name).value_parser(move |text: &str| check(text).map(|()| text.to_owned()))
}

fn pass_flag(pass: &Pass) -> Arg {
    // Only a flag with a value has each of its places on the line recorded.
    let flag =
        Arg::new(pass.name).long(pass.name).action(ArgAction::Append).default_missing_value("");
    if pass.options.is_empty() {
        return flag.num_args(0).help(pass.summary);
    }
    let options =
        pass.options.iter().map(|option| format!("\n  {}: {}", option.name, option.summary));
    let help = pass.summary.to_owned() + &options.collect::<String>();
    flag.num_args(0..=1).require_equals(true).value_name("OPTIONS").help(help)
}

pub(crate) fn parse(
    driver: &Driver,
    arguments: impl Iterator<Item = OsString>,
) -> clap::error::Result<Request> {
    let mut command = definition(driver);
    let arguments: Vec<_> = arguments.map(|word| with_two_dashes(&command, word)).collect();
    let matches =
        command.try_get_matches_from_mut([driver.name.into()].into_iter().chain(arguments))?;
    let flags = Flags::from_arg_matches(&matches)?;
    request(driver, flags, &matches)
        .map_err(|problem| command.error(ErrorKind::InvalidValue, problem))
}

/// mlir-opt takes `-canonicalize` for `--canonicalize`, and many tests spell it so.
fn with_two_dashes(command: &Command, word: OsString) -> OsString {
    let name = word.to_str().and_then(|word| word.strip_prefix('-')?.split('=').next());
    let is_long = name.is_some() && command.get_arguments().any(|flag| flag.get_long() == name);
    if is_long { format!("-{}", word.display()).into() } else { word }
}

fn request(driver: &Driver, mut flags: Flags, matches: &ArgMatches) -> Result<Request, String> {
    let mut target = TargetChoice::default();
    target.triple = flags.describe_target.clone().or(flags.target.take());
    target.layout = flags.data_layout.take();
    target.short_pointers = flags.nvptx_short_ptr;
    target.custom.clone_from(&driver.targets);
    if let Some(name) = target.triple.as_deref().filter(|_| target.resolve(None, None).is_err()) {
        foreign::check_target(name)?;
    }
    if let Some(shell) = flags.completions {
        return Ok(Request::Completions(shell));
    } else if flags.list_passes {
        return Ok(Request::Print(driver.list_passes()));
    } else if flags.list_targets {
        return Ok(Request::Print(driver.triples().flat_map(|triple| [triple, "\n"]).collect()));
    } else if flags.describe_target.is_some() {
        let described = target.resolve(None, None).map_err(|problem| problem.to_string())?;
        return Ok(Request::Print(described.describe()));
    }
    let [input, output] =
        [&flags.file, &flags.output].map(|path| path.clone().filter(|path| path != Path::new("-")));
    // The file behind it may hold other output, and must not be replaced.
    let output = output.filter(|path| path != Path::new("/dev/stdout"));
    let from = format_of(driver, &flags.input_format, &input);
    let to = format_of(driver, &flags.emit, &output);
    if let (None, Some(output)) = (to, &output) {
        foreign::check_output(driver.name, input.as_deref(), output)?;
    }
    let other_formats = from.is_none().then(|| {
        let others = driver.formats.iter().filter(|format| format.reader.is_some());
        others.map(|format| format.name).filter(|&name| name != text_formats::MLIR.name).collect()
    });
    let [from, to] = [from, to].map(|format| format.unwrap_or(text_formats::MLIR));
    if from.reader.is_none() {
        return Err(format!("the format `{}` can only be written", from.name));
    }
    if let Some(binary) =
        [from, to].iter().find(|format| flags.split_input_file && format.comment.is_none())
    {
        return Err(format!("`--split-input-file` needs text, which `{}` is not", binary.name));
    }
    let passes = passes(driver, &flags.pass_pipeline, matches)?;
    let given = |&switch: &Switch| Some((switch, matches.get_one::<String>(switch.name)?.clone()));
    let switches: Vec<_> = driver.switches.iter().filter_map(given).collect();
    for (switch, _) in &switches {
        if let Some(required) = switch.required_pass
            && passes.iter().all(|step| step.pass.name != required)
        {
            return Err(format!("`--{}` needs `--{required}`", switch.name));
        }
    }
    Ok(Request::Compile(Box::new(Job {
        input,
        output,
        from,
        other_formats,
        to,
        passes,
        switches,
        settings: Settings {
            target,
            space_names: flags.space_names,
            allow_unregistered: flags.allow_unregistered_dialect,
            print_generic: flags.mlir_print_op_generic,
            print_locations: flags.mlir_print_debuginfo,
        },
        flags,
        frees_modules: driver.frees_modules,
    })))
}

fn format_of(driver: &Driver, name: &Option<String>, path: &Option<PathBuf>) -> Option<Format> {
    let extension = path.as_deref().and_then(Path::extension);
    let fits = |format: &&Format| match name {
        Some(name) => format.name == name,
        None => extension.is_some_and(|extension| extension.eq_ignore_ascii_case(format.extension)),
    };
    driver.formats.iter().find(fits).copied()
}

fn passes(
    driver: &Driver,
    pipelines: &[String],
    matches: &ArgMatches,
) -> Result<Vec<Configured>, String> {
    let places = |id| matches.indices_of(id).into_iter().flatten();
    let mut placed = Vec::new();
    for pass in &driver.passes {
        let options = matches.get_many::<String>(pass.name).into_iter().flatten();
        for (place, options) in places(pass.name).zip(options) {
            placed.push((place, pipeline::configure(*pass, options)?));
        }
    }
    for (place, text) in places("pass_pipeline").zip(pipelines) {
        placed.extend(pipeline::parse(text, &driver.passes)?.into_iter().map(|pass| (place, pass)));
    }
    placed.sort_by_key(|&(place, _)| place);
    Ok(placed.into_iter().map(|(_, pass)| pass).collect())
}
