//! The names of spaces in text.
//!
//! The IR holds a named space as its number. Names belong to the target, and are looked up in reading and printing.

use pliron_ptr_syntax::parse;
use pliron_ptr_syntax::print;

use crate::prelude::*;
use crate::space::{self, AddressSpace, MemorySpace};
use crate::target::{LAYOUT_ATTRIBUTE, TRIPLE_ATTRIBUTE, Target, TargetChoice};

/// How a space that has a name is printed. One with none is always a number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SpaceNames {
    /// `1`
    #[default]
    Number,
    /// `/* global */ 1` in LLVM IR. MLIR text has no such comments, and gets the number.
    Comment,
    /// `global`, which only we read.
    Name,
}

#[derive(Default)]
struct Reading {
    choice: TargetChoice,
    /// Worked out at the first name.
    target: Option<Target>,
}

#[derive(Default)]
struct Printing {
    names_from: Option<Target>,
    has_pointer_casts: bool,
}

/// The model of an op whose module must [spell out numbers](spells_out_numbers).
pub(crate) struct PointerCast;

impl Model for PointerCast {}

/// Reads MLIR text. Names of spaces are those of the target that `choice` and the module give.
pub fn read(
    ctx: &mut Context,
    source: parse::Source<'_>,
    choice: &TargetChoice,
    options: parse::Options,
) -> Result<ModuleOp, Diagnostics> {
    parse::module(ctx, source, choosing(choice, options))
}

/// As [`read`], but leaves the bodies of functions for later.
pub fn outline<'a>(
    ctx: &'a mut Context,
    source: parse::Source<'a>,
    choice: &TargetChoice,
    options: parse::Options,
) -> Result<parse::Outline<'a>, Diagnostics> {
    parse::Outline::read(ctx, source, choosing(choice, options))
}

fn choosing(choice: &TargetChoice, mut options: parse::Options) -> parse::Options {
    options.extensions.get_or_default::<Reading>().choice = choice.clone();
    options
}

/// Writes a verified module as MLIR text.
pub fn write(
    ctx: &Context,
    module: ModuleOp,
    target: &Target,
    names: SpaceNames,
    mut options: print::Options,
) -> String {
    let printing = options.extensions.get_or_default::<Printing>();
    printing.names_from = (names == SpaceNames::Name).then(|| target.clone());
    ir::walk(ctx, module.get_operation(), &mut |op| {
        printing.has_pointer_casts |= model::of_op::<PointerCast>(ctx, op).is_some();
    });
    print::module(ctx, module, options)
}

/// Reads the number or the name of a space.
pub fn parse_address_space(p: &mut Parser<'_>) -> Result<AddressSpace> {
    let start = p.offset();
    let space = match p.peek_word() {
        Some(_) => p.word().and_then(|name| named(p, name)),
        None => p.integer::<i128>().and_then(AddressSpace::try_from),
    };
    space.map_err(|problem| p.place(start, problem))
}

fn named(p: &mut Parser<'_>, name: &str) -> Result<AddressSpace> {
    if p.options.extensions.get_or_default::<Reading>().target.is_none() {
        let (triple, layout) =
            (p.module_string(TRIPLE_ATTRIBUTE), p.module_string(LAYOUT_ATTRIBUTE));
        let reading = p.options.extensions.get_or_default::<Reading>();
        reading.target = Some(reading.choice.resolve(triple.as_deref(), layout.as_deref())?);
    }
    lookup(
        p.options.extensions.get_or_default::<Reading>().target.as_ref().expect("it was just set"),
        name,
    )
}

/// The space that `target` calls `name`, or the error that lists its names.
pub fn lookup(target: &Target, name: &str) -> Result<AddressSpace> {
    target.space_named(name).ok_or_else(|| {
        let error = match (target.triple(), target.space_names().join(", ")) {
            (None, _) => error!("a target triple is needed to know the address space `{name}`")
                .with_help(format!(
                    "give `--target`, set `{TRIPLE_ATTRIBUTE}` on the module, or write the number"
                )),
            (_, names) if names.is_empty() => {
                error!("unknown address space `{name}`: {target} names none")
                    .with_help("write the number")
            }
            (_, names) => error!("unknown address space `{name}` on {target}")
                .with_help(format!("its names are {names}")),
        };
        error.of_kind(ErrorKind::Unknown(name.to_owned()))
    })
}

/// Writes the number or the name of a space.
pub fn print_address_space<'p, 'c>(
    p: &'p mut Printer<'c>,
    space: AddressSpace,
) -> &'p mut Printer<'c> {
    match printed_name(p, space) {
        Some(name) => p.text(&name),
        None => p.number(u32::from(space)),
    }
}

/// The name that the printer was asked to give `space`.
fn printed_name(p: &Printer<'_>, space: AddressSpace) -> Option<String> {
    p.options
        .extensions
        .get::<Printing>()?
        .names_from
        .as_ref()?
        .space_name(space)
        .map(str::to_owned)
}

/// Reads a memory space: an attribute, a number or a name.
pub fn parse_space(p: &mut Parser<'_>) -> Result<Box<dyn MemorySpace>> {
    if p.peek_word().is_some() {
        return Ok(Box::new(parse_address_space(p)?));
    }
    let (start, attr) = (p.offset(), p.attribute()?);
    space::from_attr(p.ctx, attr).map_err(|problem| p.place(start, problem))
}

/// Writes a memory space: its attribute, or its bare name if names were asked for.
pub fn print_space<'p, 'c>(p: &'p mut Printer<'c>, space: &dyn MemorySpace) -> &'p mut Printer<'c> {
    match space.as_any().downcast_ref().and_then(|&number| printed_name(p, number)) {
        Some(name) => p.text(&name),
        None => p.attribute(space),
    }
}

/// Whether a memref's numbered space must be written as an attribute.
///
/// To us `3` and `#llvm.address_space<3>` are one space, but MLIR lowers only a memref with the
/// first and casts only one with the second to a pointer. The module gets the spelling it needs.
#[doc(hidden)]
pub fn spells_out_numbers(p: &Printer<'_>) -> bool {
    p.options.extensions.get::<Printing>().is_some_and(|printing| printing.has_pointer_casts)
}
