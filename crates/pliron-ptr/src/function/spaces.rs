//! From the types of arguments to attributes, and from those to metadata.

use pliron_ptr_syntax::builtin::{DenseArrayAttr, string_bytes};

use super::given::{self, ARG_SPACES, KERNEL_ARG_SPACES};
use super::kernel::{self, Text};
use super::{Function, Parameter, lists, set_argument_facts};
use crate::memory_space;
use crate::pass::{Env, Pass, Switch, Work};
use crate::prelude::*;
use crate::space::MemorySpace;
use crate::target::Target;

/// `--annotate-arg-spaces`
pub const ANNOTATE_ARG_SPACES: Pass = Pass::new(
    "annotate-arg-spaces",
    "Write `ptr.addr_space` on every argument of every defined function",
    Work::Function(|ctx, op, env| on_function(ctx, op, env, annotate)),
);

/// `--lower-arg-metadata`
pub const LOWER_ARG_METADATA: Pass = Pass::new(
    "lower-arg-metadata",
    "Turn what is known of arguments into `!arg_addr_space` and the `!kernel_arg_*` lists",
    Work::Function(|ctx, op, env| on_function(ctx, op, env, lower)),
);

/// `--no-arg-metadata`
pub const NO_ARG_METADATA: Switch = Switch::new(
    "no-arg-metadata",
    "Add no argument metadata, and keep only what came in as metadata",
);

/// OpenCL's number for a generic pointer.
const GENERIC: u32 = 4;
/// The largest number that clang gives a space: Intel's `global_host`.
const LAST_OPENCL_SPACE: u32 = 6;
const OPENCL_NUMBERS: &str =
    "OpenCL's numbers are 0 private, 1 global, 2 constant, 3 local and 4 generic, on every target";

pub(super) fn on_function(
    ctx: &Context,
    op: Ptr<Operation>,
    env: &Env,
    run: fn(&Context, Function, &Env) -> Result<()>,
) -> Result<()> {
    let Some(function) = Function::of(ctx, op) else { return Ok(()) };
    run(ctx, function, env).map_err(|problem| op.blame(ctx, problem))
}

impl Parameter {
    /// The space of a pointer-like parameter. A vector of pointers is no pointer.
    fn memory_space(&self, ctx: &Context) -> Option<Box<dyn MemorySpace>> {
        memory_space(ctx, self.ty).filter(|_| element_type(ctx, self.ty) == self.ty)
    }

    /// Its entry in `!arg_addr_space`, where a list may already give it one.
    fn space(&self, ctx: &Context, target: &Target, listed: Option<u32>) -> Result<u32> {
        let stated = self.facts.space(ctx);
        let Some(space) = self.memory_space(ctx) else {
            // An annotation of 0 is what any non-pointer gets, so it contradicts nothing.
            let stated = stated.filter(|&number| number != 0);
            ensure!(
                stated.is_none() || listed.is_none() || stated == listed,
                "has a `ptr.addr_space` that differs from its `{ARG_SPACES}` entry"
            );
            return Ok(stated.or(listed).unwrap_or(0));
        };
        let actual = space.number(ctx, target)?;
        match stated.into_iter().chain(listed).find(|&number| number != u32::from(actual)) {
            Some(wrong) => Err(error!(
                "is said to be in address space {wrong}, which contradicts its type: {} is in {}",
                show(ctx, self.ty),
                target.show_space(actual)
            )
            .with_help("change the type, or leave the annotation out")),
            None => Ok(actual.into()),
        }
    }

    /// OpenCL's number for what its type says, unless the space has none.
    pub fn opencl_space_of_type(&self, ctx: &Context, target: &Target) -> Option<u32> {
        let is_memory_object = kernel::access(ctx, self.ty).is_some();
        self.memory_space(ctx)
            .filter(|_| !self.facts.is_by_value())
            .map_or(Some(is_memory_object.into()), |space| space.opencl_number(target))
    }

    /// Its entry in `!kernel_arg_addr_space`, where a list may already give it one.
    fn opencl_space(
        &self,
        ctx: &Context,
        target: &Target,
        listed: Option<u32>,
    ) -> Result<Option<u32>> {
        let (stated, derived) =
            (listed.or(self.facts.opencl_space(ctx)), self.opencl_space_of_type(ctx, target));
        // Only a GPU's own spaces fix the number: a generic pointer may be anywhere.
        let fixed = derived.filter(|&number| number != GENERIC && number != 0 && target.is_gpu());
        // An image, which counts as global, a sampler or a struct of one pointer may be passed as a
        // pointer. Only the type in the source tells those apart, but for handles in constant memory.
        let source_type = self.facts.attributes().get(Text::BaseType.attribute());
        let source_type = source_type.or(self.listed(Text::BaseType.kind()));
        let is_no_pointer = source_type
            .and_then(|name| string_bytes(&**name))
            .is_some_and(|name| !name.ends_with(b"*"));
        let is_handle = |stated, fixed| {
            let is_constant_handle = match stated {
                0 => target.samplers_are_constant_pointers,
                _ => target.images_are_constant_pointers,
            };
            // A queue is a global pointer that counts as private, and that clang leaves unaligned.
            let is_queue = stated == 0
                && fixed == 1
                && target.images_are_constant_pointers
                && self.facts.alignment(ctx).is_none()
                && !self.facts.attributes().contains("llvm.noundef");
            stated <= 1 && (is_no_pointer || is_queue || is_constant_handle && fixed == 2)
        };
        match (stated, fixed) {
            (Some(stated), Some(fixed)) if stated != fixed && !is_handle(stated, fixed) => {
                Err(error!("has the `{KERNEL_ARG_SPACES}` entry {stated}, which contradicts its type: {} is {fixed}", show(ctx, self.ty))
                    .with_help(OPENCL_NUMBERS))
            }
            (Some(stated), _) if stated > LAST_OPENCL_SPACE => {
                Err(error!("has the `{KERNEL_ARG_SPACES}` entry {stated}, which is no space of OpenCL's")
                    .with_help(OPENCL_NUMBERS))
            }
            _ => Ok(stated.or(derived)),
        }
    }
}

/// Applies `entry` to each final parameter and what the function's own list called `kind` says of it.
fn entries<T>(
    ctx: &Context,
    function: Function,
    parameters: &[Parameter],
    kind: &str,
    entry: impl Fn(&Parameter, Option<u32>) -> Result<T>,
) -> Result<(Vec<T>, bool)> {
    let listed = given::list(ctx, function.operation(), kind, parameters)?;
    let all = parameters.iter().enumerate().map(|(position, parameter)| {
        entry(parameter, listed.as_ref().map(|listed| listed[position]))
            .map_err(|problem| problem.about(format_args!("parameter #{position}")))
    });
    Ok((all.collect::<Result<_>>()?, listed.is_some()))
}

/// Checks what a function states of its arguments' spaces.
pub(super) fn check(ctx: &Context, function: Function, target: &Target) -> Result<()> {
    // What cannot be split is refused by the pass that must split it.
    let parameters = function.final_parameters(ctx).unwrap_or_else(|_| function.parameters(ctx));
    lists::check(ctx, function.operation(), &parameters)?;
    entries(ctx, function, &parameters, ARG_SPACES, |parameter, listed| {
        if listed.is_some() || parameter.facts.space(ctx).is_some() {
            parameter.space(ctx, target, listed)?;
        }
        Ok(())
    })?;
    entries(ctx, function, &parameters, KERNEL_ARG_SPACES, |parameter, listed| {
        parameter.opencl_space(ctx, target, listed)
    })
    .map(drop)
}

fn annotate(ctx: &Context, function: Function, env: &Env) -> Result<()> {
    if function.entry(ctx).is_none() {
        return Ok(());
    }
    let mut parameters = function.parameters(ctx);
    for parameter in &mut parameters {
        let number = parameter.space(ctx, &env.target, None)?;
        parameter.facts.set_space(ctx, number);
    }
    set_argument_facts(ctx, function.operation(), parameters.into_iter().map(|one| one.facts));
    Ok(())
}

fn lower(ctx: &Context, function: Function, env: &Env) -> Result<()> {
    let (op, target) = (function.operation(), &env.target);
    if function.entry(ctx).is_some() && !env.is_on(NO_ARG_METADATA) {
        let parameters = function.final_parameters(ctx)?;
        let (spaces, _) = entries(ctx, function, &parameters, ARG_SPACES, |parameter, listed| {
            parameter.space(ctx, target, listed)
        })?;
        let (opencl, is_listed) =
            entries(ctx, function, &parameters, KERNEL_ARG_SPACES, |parameter, listed| {
                parameter.opencl_space(ctx, target, listed)
            })?;
        function.set_metadata(ctx, ARG_SPACES, DenseArrayAttr::integers(ctx, 32, spaces));
        kernel::lower(ctx, function, &parameters, target);
        if is_listed || function.is_kernel(ctx) {
            if let Some(position) = opencl.iter().position(Option::is_none) {
                let warning = error!(
                    "parameter #{position} is in a space that OpenCL has no number for, so `!{KERNEL_ARG_SPACES}` calls it generic"
                );
                let help = "give the argument a `ptr.kernel_arg_addr_space`";
                env.warn(op.blame(ctx, warning.with_help(help)));
            }
            let numbers = opencl.into_iter().map(|number| number.unwrap_or(GENERIC));
            function.set_metadata(
                ctx,
                KERNEL_ARG_SPACES,
                DenseArrayAttr::integers(ctx, 32, numbers),
            );
        }
    }
    given::clear(ctx, op);
    let mut facts = super::argument_facts(ctx, op);
    facts.iter_mut().for_each(super::ArgFacts::clear_listed);
    set_argument_facts(ctx, op, facts);
    Ok(())
}
