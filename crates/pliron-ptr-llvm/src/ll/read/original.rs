//! Notes the names and comments of a text, for its [`Original`](crate::ll::original::Original).

use pliron_ptr_syntax::location::line_and_column;

use super::Reader;
use super::lexer::Name;
use crate::ll::original::{Argument, Block, Instruction, Local, Place, Span};
use crate::prelude::*;

/// The first line of `text`, if it starts with `opening`.
fn comment<'a>(text: &'a str, opening: &str) -> Option<&'a str> {
    let line = || &text[..memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len())];
    text.starts_with(opening).then(line)
}

fn place_of(ctx: &Context, block: Ptr<BasicBlock>) -> Place {
    line_and_column(block.deref(ctx).loc()).unwrap_or_default()
}

impl Reader<'_, '_> {
    /// Notes the comments before the first token.
    pub(super) fn note_comments(&mut self) {
        let text = self.lexer.text_from(0);
        self.original.length = text.len() as u64;
        let mut lines = text[..self.lexer.offset()].split(['\n', '\r']);
        let id = lines.find(|line| line.starts_with("; ModuleID = ") && !line.contains('\0'));
        self.original.module_id = id.map(|id| self.original.keep(id.as_bytes()));
        self.original.lists_attributes =
            memchr::memmem::find(text.as_bytes(), b"; Function Attrs: ").is_some();
    }

    fn local(&mut self, name: &Name<'_>) -> Local {
        match name {
            Name::Number(number) => Local::Number(*number),
            Name::Text(text) => Local::Text(self.original.keep(text)),
        }
    }

    pub(super) fn note_value(&mut self, name: &Name<'_>, value: Value) {
        let (name, ctx) = (self.local(name), &*self.ctx);
        let Some(op) = value.defining_op() else {
            self.original.arguments.push(Argument { value, name, order: Span::default() });
            return;
        };
        let place = line_and_column(op.deref(ctx).loc()).unwrap_or_default();
        self.original.instructions.push(Instruction { place, name, kind: ir::kind(ctx, op) });
    }

    /// Notes a block that was just read, with the `blanks` that followed its label.
    pub(super) fn note_block(&mut self, name: &Name<'_>, block: Ptr<BasicBlock>, blanks: &str) {
        let blanks = &blanks[memchr::memchr(b';', blanks.as_bytes()).unwrap_or(0)..];
        let list = comment(blanks, "; preds = ").map(|line| &line["; preds = ".len()..]);
        let list = list.or_else(|| comment(blanks, "; No predecessors!").map(|_| ""));
        let predecessors = list.map(|list| self.original.keep(list.as_bytes()));
        let end = self.original.arguments.len();
        let arguments = Span::new(end - block.deref(self.ctx).get_num_arguments()..end);
        let (place, name) = (place_of(self.ctx, block), self.local(name));
        self.original.blocks.push(Block { place, name, arguments, predecessors });
    }

    /// Notes the order of each phi's `inputs`, which are its position among the arguments and a block.
    pub(super) fn note_phi_orders(&mut self, inputs: &[(usize, Ptr<BasicBlock>)]) {
        let (original, mut sorted) = (&mut self.original, Vec::new());
        for phi in inputs.chunk_by(|a, b| a.0 == b.0) {
            sorted.clear();
            sorted.extend(phi.iter().map(|input| place_of(self.ctx, input.1)).zip(0..));
            sorted.sort_unstable();
            let start = original.orders.len();
            original.orders.resize(start + phi.len(), 0);
            for (position, &(_, written)) in (0..).zip(&sorted) {
                original.orders[start + written] = position;
            }
            original.arguments[phi[0].0].order = Span::new(start..start + phi.len());
        }
    }
}
