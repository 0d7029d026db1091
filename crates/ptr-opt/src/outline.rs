//! A text that is read in parts, whatever its format.

use std::ops::Range;

use pliron::builtin::ops::ModuleOp;
use pliron::context::{Context, Ptr};
use pliron::operation::Operation;
use pliron_ptr_syntax::parse;

/// A part as a module, and the ops of other parts that it names.
pub(crate) type Part = (ModuleOp, Vec<Ptr<Operation>>);

pub(crate) trait Outline {
    fn context(&mut self) -> &mut Context;

    /// The module, for its attributes.
    fn module(&self) -> ModuleOp;

    /// The positions of the module's ops, in runs of about `length` bytes, if it can be split.
    fn parts(&mut self, length: usize) -> Option<Vec<Range<usize>>>;

    /// Frees the last part, and reads the next, unless it has an error.
    fn read_part(&mut self, part: Range<usize>) -> Option<Part>;
}

/// MLIR's text, and the part of it that was read last.
pub(crate) struct Mlir<'a>(pub(crate) parse::Outline<'a>, pub(crate) Option<parse::Part>);

impl Outline for Mlir<'_> {
    fn context(&mut self) -> &mut Context {
        self.0.context()
    }

    fn module(&self) -> ModuleOp {
        self.0.module()
    }

    fn parts(&mut self, length: usize) -> Option<Vec<Range<usize>>> {
        Some(self.0.parts(length))
    }

    fn read_part(&mut self, part: Range<usize>) -> Option<Part> {
        if let Some(last) = self.1.take() {
            self.0.free(last);
        }
        let part = self.1.insert(self.0.read_part(part).ok()?);
        Some((part.module, std::mem::take(&mut part.outside)))
    }
}
