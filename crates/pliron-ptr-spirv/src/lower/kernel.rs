//! Kernels and their entry points.

use pliron_ptr_std::gpu::block_size;
use tracel_rspirv::spirv::{ExecutionMode, ExecutionModel};

use super::Lowerer;
use super::grid::Size;
use crate::dialect::function::{FuncOp, ReturnOp};
use crate::dialect::module::{self, EntryPointOp, ExecutionModeOp, reference};
use crate::dialect::words::{Word, Words};
use crate::prelude::*;
use crate::survey::Uses;

/// Without these, a driver may lose NaNs, infinities and the sign of zero, and round toward zero.
const IEEE_MODES: [ExecutionMode; 2] =
    [ExecutionMode::SignedZeroInfNanPreserve, ExecutionMode::RoundingModeRTE];

#[derive(Default)]
pub(super) struct Kernels {
    all: Vec<(Ptr<Operation>, Option<Size>)>,
    bodies: FxHashMap<Ptr<Operation>, Identifier>,
}

impl Kernels {
    pub(super) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub(super) fn body_of(&self, kernel: Ptr<Operation>) -> Option<Identifier> {
        self.bodies.get(&kernel).cloned()
    }
}

impl Lowerer<'_> {
    pub(super) fn find_kernels(&mut self, old: &[Ptr<Operation>]) -> Result<()> {
        for &op in old {
            if Function::of(self.ctx, op).is_some_and(|function| {
                function.is_kernel(self.ctx) && function.entry(self.ctx).is_some()
            }) {
                let (size, body) =
                    (self.at(op, |l| block_size(l.ctx, op))?, self.invent_for(op, "_body"));
                self.kernels.all.push((op, size));
                self.kernels.bodies.insert(op, body);
            }
        }
        let sizes: Vec<_> = self.kernels.all.iter().map(|kernel| kernel.1).collect();
        // The constants that the host sets would override every kernel's size.
        if sizes.iter().any(Option::is_some)
            && let Some(at) = sizes.iter().position(Option::is_none)
        {
            let error = error!("must state its workgroup size, since another kernel does");
            let error = error.with_help("add `gpu.known_block_size`, or compile it on its own");
            return Err(self.kernels.all[at].0.blame(self.ctx, error));
        }
        self.choose_block_size(&sizes)
    }

    pub(super) fn check_kernel(&self, kernel: Ptr<Operation>) -> Result<()> {
        let function = FuncOp::function(self.ctx, kernel);
        ensure!(function.results(self.ctx).is_empty(), "is a kernel, and so cannot return a value");
        for ty in function.inputs(self.ctx) {
            let leaf = self.leaves(ty)?[0];
            if self.is_logical(leaf)? {
                let error = error!(
                    "takes a pointer to {:?} memory, but the host can pass only addresses in global memory",
                    self.class(leaf)?
                );
                return Err(error.with_help(
                    "use `#gpu.address_space<global>`, or a `memref.global` for workgroup memory",
                ));
            }
        }
        Ok(())
    }

    pub(super) fn invent_for(&mut self, kernel: Ptr<Operation>, suffix: &str) -> Identifier {
        let name = symbol::defined_by(self.ctx, kernel).expect("a verified function has a name");
        self.invent([&symbol::unescape(&name), suffix.as_bytes()].concat())
    }

    /// The function that the host starts, which calls the kernel's body.
    fn launcher(&mut self, kernel: Ptr<Operation>, name: Identifier, size: Size) -> Result<()> {
        let new = FuncOp::declare(self.ctx, name, Vec::new(), None);
        self.define(new);
        self.publish_block_size(size);
        let arguments = self.arguments(kernel)?;
        self.call(kernel, &arguments)?;
        self.add(&mut OpBuilder::new::<ReturnOp>());
        self.add_to_module(new);
        Ok(())
    }

    fn mode(&self, mode: ExecutionMode, literals: &[u32]) -> OpBuilder {
        let mut op = OpBuilder::new::<ExecutionModeOp>();
        op.set(self.ctx, &module::MODE, Word(mode as u32));
        op.set(self.ctx, &module::MODE_LITERALS, Words(literals.to_vec()));
        op
    }

    pub(super) fn entry_points(&mut self) -> Result<()> {
        let mut entries = Vec::new();
        for (kernel, size) in self.kernels.all.clone() {
            let name =
                symbol::defined_by(self.ctx, kernel).expect("a verified function has a name");
            let size = size.unwrap_or([1; 3]);
            self.at(kernel, |l| l.launcher(kernel, name.clone(), size))?;
            entries.push((name, size));
        }
        let uses = Uses::of(self.ctx, self.module);
        for (name, size) in entries {
            let interface =
                VecAttr(uses.variables(self.ctx, &name)?.iter().map(reference).collect());
            let mut entry = OpBuilder::new::<EntryPointOp>();
            entry.set(self.ctx, &module::MODEL, Word(ExecutionModel::GLCompute as u32));
            entry.set(self.ctx, &module::INTERFACE, interface);
            let mut ops = vec![entry, self.mode(ExecutionMode::LocalSize, &size)];
            for &width in &self.float_widths {
                ops.extend(IEEE_MODES.map(|mode| self.mode(mode, &[width])));
            }
            for mut op in ops {
                let op = op
                    .set(self.ctx, &module::FUNCTION, IdentifierAttr::new(name.clone()))
                    .build(self.ctx);
                self.add_to_module(op);
            }
        }
        Ok(())
    }
}
