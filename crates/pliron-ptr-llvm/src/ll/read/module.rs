//! The top level of a text.

use pliron_ptr::function::METADATA;
use pliron_ptr::target::TargetChoice;
use pliron_ptr_syntax::builtin::string_attr;

use super::Reader;
use crate::ir::{ASSEMBLY, SOURCE_FILE};
use crate::metadata::{NodeAttr, Store};
use crate::prelude::*;

/// Whether a line starts with something that stands only at the top level.
fn starts_entity(line: &str) -> bool {
    let line = line.trim_start();
    ["define ", "declare ", "attributes "].iter().any(|word| line.starts_with(word))
        || line.starts_with(['@', '$', '!']) && line.contains(" = ")
}

impl Reader<'_, '_> {
    /// Reads the source's name, the triple and the layout, and finds the target.
    pub(super) fn header(&mut self, choice: &TargetChoice) -> Result<()> {
        let module = self.module.get_operation();
        let (mut triple, mut layout, mut place) = (None, None, self.lexer.offset());
        loop {
            let start = self.lexer.offset();
            if self.lexer.eat_keyword("source_filename") {
                self.source_file()?;
            } else if self.lexer.eat_keyword("target") {
                let is_triple = self.lexer.eat_keyword("triple");
                if !is_triple && !self.lexer.eat_keyword("datalayout") {
                    return Err(self.lexer.expected("`triple` or `datalayout`"));
                }
                place = if is_triple && layout.is_some() { place } else { start };
                let text = self.lexer.expect("=").and_then(|()| self.utf8())?;
                *(if is_triple { &mut triple } else { &mut layout }) = Some(text);
            } else {
                break;
            }
        }
        module.deref_mut(self.ctx).set_loc(self.lexer.location_at(place));
        let target = choice.import(self.ctx, self.module, triple, layout);
        self.target = target.map_err(|problem| self.lexer.place(place, problem))?;
        Ok(())
    }

    fn source_file(&mut self) -> Result<()> {
        let name = string_attr(self.lexer.expect("=").and_then(|()| self.lexer.string())?);
        ir::edit_attributes(self.ctx, self.module.get_operation(), |all| {
            all.insert(SOURCE_FILE, name)
        });
        Ok(())
    }

    /// Reads the rest of the text, and tells whether any errors were all inside of bodies.
    pub(super) fn entities(&mut self) -> bool {
        let mut is_whole = true;
        while !self.lexer.at_end() {
            let start = self.lexer.offset();
            self.body.is_open = false;
            if let Err(problem) = self.entity() {
                self.errors.push(problem.at(&self.lexer.location_at(start)));
                if self.types.is_broken {
                    // Every use of the type would fail too.
                    return false;
                }
                is_whole &= self.body.is_open;
                self.lexer.recover(start, starts_entity);
            }
        }
        is_whole
    }

    pub(super) fn entity(&mut self) -> Result<()> {
        let start = self.lexer.offset();
        match self.lexer.peek() {
            b'!' => return self.metadata_definition(),
            b'@' => return self.global(),
            b'%' => return self.type_definition(),
            b'$' => return self.comdat_definition(),
            b'^' => return Err(self.unsupported(start, "a ThinLTO summary")),
            _ => {}
        }
        match self.lexer.eat_word_with(Some) {
            Some(word @ ("define" | "declare")) => self.function(start, word == "define"),
            Some("attributes") => self.attribute_group(),
            Some("source_filename") => self.source_file(),
            Some("module") => {
                self.lexer.expect_keyword("asm")?;
                // LLVM 23 names the processor here, which LLVM 22 takes from its command line, and
                // has several lines follow.
                if self.lexer.at("(") {
                    self.lexer.parenthesized()?;
                }
                loop {
                    self.assembly.push(string_attr(self.lexer.string()?));
                    if !self.lexer.at("\"") {
                        return Ok(());
                    }
                }
            }
            Some("target") => {
                Err(self.lexer.error_at(start, "`target` must come before all definitions"))
            }
            Some(word @ ("uselistorder" | "uselistorder_bb")) => {
                Err(self.unsupported(start, format_args!("`{word}`")))
            }
            _ => {
                self.lexer.seek(start);
                Err(self.lexer.expected("a function, global, type or metadata"))
            }
        }
    }

    /// Puts an op at the end of the module.
    pub(super) fn add(&mut self, op: Ptr<Operation>) {
        let block = self.module.get_operation().entry(self.ctx, 0).expect("a module has a block");
        op.insert_at_back(block, self.ctx);
    }

    /// Does what had to wait for the end of the text, and tells whether the module can be verified.
    pub(super) fn finish(&mut self) -> bool {
        let (module, known) = (self.module.get_operation(), self.errors.len());
        if !self.assembly.is_empty() {
            let lines = VecAttr(std::mem::take(&mut self.assembly));
            ir::edit_attributes(self.ctx, module, |all| all.insert(ASSEMBLY, lines));
        }
        self.apply_groups();
        self.resolve_symbols();
        match self.finish_metadata() {
            Ok(()) => {
                super::metadata_kernels::mark(self.ctx, self.module, self.symbols.definitions());
                self.symbols.definitions().for_each(|op| self.open_argument_lists(op));
            }
            Err(problem) => self.errors.push(problem),
        }
        self.errors.len() == known
    }

    /// Makes plain arrays of the lists that describe a function's arguments, so that they follow those.
    fn open_argument_lists(&self, op: Ptr<Operation>) {
        let ctx = &*self.ctx;
        let Some(function) = Function::of(ctx, op) else { return };
        let attached =
            ir::attributes(ctx, op).and_then(|all| all.get_as::<DictionaryAttr>(METADATA).cloned());
        for (kind, node) in attached.iter().flat_map(DictionaryAttr::iter) {
            if (kind.starts_with("kernel_arg_") || kind == "arg_addr_space")
                && let Some(list) =
                    NodeAttr::node_of(&**node).and_then(|node| Store::of(ctx).flat_tuple(ctx, node))
            {
                function.set_metadata(ctx, kind.to_owned(), list);
            }
        }
    }
}
