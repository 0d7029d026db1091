//! LLVM IR.

use std::ops::Range;

use pliron::builtin::ops::ModuleOp;
use pliron::context::Context;
use pliron_ptr::pass::Switch;
use pliron_ptr::text::SpaceNames;
use pliron_ptr_llvm::{Version, debug};

use crate::outline::{Outline, Part};
use crate::{Driver, Format, Linker};

const LLVM_VERSION: Switch = Switch::new(
    "llvm-version",
    "Who reads the LLVM IR: LLVM 15 to 22, libNVVM from compute_100 (nvvm) or before (nvvm7) [default: 22]",
)
.takes("VERSION", |text| {
    text.parse::<Version>().map(drop).map_err(|problem| problem.help().unwrap_or_default().into())
});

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
    let version = env.value_of(LLVM_VERSION).map_or(Ok(Version::LATEST), str::parse)?;
    pliron_ptr_llvm::write_for(ctx, module, env, names, version).map(String::into_bytes)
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
        .with_switch(LLVM_VERSION)
        .with_switch(pliron_ptr_llvm::NO_WORKAROUNDS)
        .with_format(LLVM_IR)
}
