//! MLIR's text and pliron's.

use std::collections::HashSet;

use pliron::builtin::ops::ModuleOp;
use pliron::context::Context;
use pliron_ptr::pass::Env;
use pliron_ptr::text;
#[cfg(feature = "llvm")]
use pliron_ptr_llvm::check_inline_types as check_types;
use pliron_ptr_syntax::{native, parse, print};

use crate::{Format, Linker, Settings};

pub(crate) const MLIR: Format = Format {
    outliner: Some(|ctx, input, settings| {
        let source = input.source(ctx).ok()?;
        let outline = text::outline(ctx, source, &settings.target, reading(settings)).ok()?;
        Some(Box::new(crate::outline::Mlir(outline, None)))
    }),
    ..Format::new("mlir", "mlir", |ctx, module, env, settings| {
        check_types(ctx, module)?;
        Ok(mlir_text(ctx, module, env, settings).into())
    })
    .text("//")
    .read_by(|ctx, input, settings| {
        let source = input.source(ctx)?;
        text::read(ctx, source, &settings.target, reading(settings))
    })
    .linked_by(|| Box::<Modules>::default())
};

pub(crate) const PLIRON: Format = Format::new("pliron", "plir", |ctx, module, _, _| {
    check_types(ctx, module)?;
    Ok(native::print_module(ctx, module).into())
})
.text("//")
.read_by(|ctx, input, _| {
    let source = input.source(ctx)?;
    let module = native::parse_module(ctx, source)?;
    #[cfg(feature = "llvm")]
    pliron_ptr_llvm::metadata::adopt(ctx, module)?;
    Ok(module)
});

#[cfg(not(feature = "llvm"))]
fn check_types(_: &Context, _: ModuleOp) -> pliron_ptr_syntax::Result<()> {
    Ok(())
}

pub(crate) fn mlir_text(ctx: &Context, module: ModuleOp, env: &Env, settings: &Settings) -> String {
    let mut options = print::Options::default();
    (options.generic, options.locations) = (settings.print_generic, settings.print_locations);
    text::write(ctx, module, &env.target, settings.space_names.unwrap_or_default(), options)
}

fn reading(settings: &Settings) -> parse::Options {
    let mut options = parse::Options::default();
    options.allow_unregistered = settings.allow_unregistered;
    options
}

/// Joins printed modules that differ only in their ops.
#[derive(Default)]
struct Modules {
    text: String,
    last_line: String,
    has_casts: bool,
    has_memrefs_without_casts: bool,
    functions: HashSet<String>,
}

/// The names of the `llvm.func`s in printed text, in either form.
fn llvm_functions(text: &str) -> impl Iterator<Item = &str> {
    [("  llvm.func ", "@"), ("  \"llvm.func\"", "sym_name = ")].into_iter().flat_map(
        |(op, mark)| {
            let names = text.split(op).skip(1).filter_map(move |rest| rest.split_once(mark));
            names.filter_map(|(_, name)| name.split(['(', ',', '}']).next())
        },
    )
}

impl Linker for Modules {
    fn add(&mut self, part: &str) -> bool {
        let (Some(start), Some(end)) = (part.find('\n'), part.trim_end().rfind('\n')) else {
            return false;
        };
        let first = if self.text.is_empty() { 0 } else { start };
        self.text += &part[first..end];
        part[end..].clone_into(&mut self.last_line);
        // A cast to a pointer anywhere in a module changes how all its memrefs spell their spaces.
        let has_casts = part.contains("ptr.to_ptr") || part.contains("ptr.from_ptr");
        self.has_casts |= has_casts;
        self.has_memrefs_without_casts |= !has_casts && part.contains("memref<");
        let agrees = !(self.has_casts && self.has_memrefs_without_casts);
        // Each part that calls a function of a library has declared it.
        let is_new = llvm_functions(part).all(|name| self.functions.insert(name.to_owned()));
        agrees && is_new && (part.starts_with("module") || part.starts_with("\"builtin.module\""))
    }

    fn finish(self: Box<Self>) -> Vec<u8> {
        (self.text + &self.last_line).into()
    }
}
