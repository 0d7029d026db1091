//! LLVM IR.

use std::ops::Range;

use pliron::builtin::ops::ModuleOp;
use pliron::context::Context;
use pliron_ptr::text::SpaceNames;
use pliron_ptr_llvm::debug;

use crate::outline::{Outline, Part};
use crate::{Driver, Format, Linker};

const LLVM_IR: Format = Format {
    outliner: Some(|ctx, input, settings| {
        let source = input.source(ctx).ok()?;
        Some(Box::new(pliron_ptr_llvm::Outline::new(ctx, source, &settings.target)?))
    }),
    keeps_its_parts: true,
    ..WHOLE
};

const WHOLE: Format = Format::new("llvm-ir", "ll", |ctx, module, env, settings| {
    let names = settings.space_names.unwrap_or(SpaceNames::Comment);
    pliron_ptr_llvm::write(ctx, module, env, names).map(String::into_bytes)
})
.text(";")
.read_by(|ctx, input, settings| {
    let source = input.source(ctx)?;
    pliron_ptr_llvm::read(ctx, source, &settings.target)
})
.lowered_by(pliron_ptr_llvm::LOWERING)
.with_default_target(pliron_ptr_std::gpu::stated_triple)
.linked_by(|| Box::<pliron_ptr_llvm::Linker>::default());

impl Outline for pliron_ptr_llvm::Outline<'_> {
    fn context(&mut self) -> &mut Context {
        Self::context(self)
    }

    fn module(&self) -> ModuleOp {
        Self::module(self)
    }

    fn parts(&mut self, length: usize) -> Option<Vec<Range<usize>>> {
        Self::parts(self, length)
    }

    fn read_part(&mut self, part: Range<usize>) -> Option<Part> {
        Self::read_part(self, part)
    }
}

impl Linker for pliron_ptr_llvm::Linker {
    fn add(&mut self, part: &str) -> bool {
        Self::add(self, part)
    }

    fn finish(self: Box<Self>) -> Vec<u8> {
        Self::finish(*self).into()
    }
}

pub(super) fn register(driver: Driver) -> Driver {
    driver
        .with_pass(pliron_ptr_llvm::CONVERT)
        .with_pass(pliron_ptr_llvm::EXPAND_MLIR_FORMS)
        .with_pass(pliron_ptr_llvm::SCOPE_NOALIAS)
        .with_pass(debug::ADD_LINE_TABLES)
        .with_pass(debug::UNROLL)
        .with_switch(pliron_ptr_llvm::NO_WORKAROUNDS)
        .with_format(LLVM_IR)
}
