//! The names of functions, globals and comdats, which may be used before they are defined.

use pliron::r#type::TypedHandle;
use pliron_llvm::attributes::SymbolAddrAttr;
use pliron_llvm::ops::BlockTagOp;
use pliron_ptr_std::func::NAME;
use pliron_ptr_syntax::builtin::SymbolRefAttr;

use super::Reader;
use super::lexer::Name;
use super::upgrade::intrinsics::{Former, is_declaration};
use super::upgrade::pointers::without_pointees;
use crate::ir::comdat::{self, COMDAT, ComdatOp, SELECTION, SELECTIONS, SelectorOp};
use crate::ir::label;
use crate::ir::symbol::{UNNAMED, space};
use crate::ir::types::pointer;
use crate::prelude::*;

pub(super) struct Symbol<'a> {
    pub(super) name: Name<'a>,
    pub(super) identifier: Identifier,
    pub(super) definition: Option<Ptr<Operation>>,
    /// Whether it is an intrinsic whose name the text has with typed pointers.
    pub(super) had_pointees: bool,
    /// What it does, if it is an intrinsic that is now an instruction.
    pub(super) former: Option<Former>,
    is_in_metadata: bool,
    /// Each type that its address is used as, and where first.
    uses: Vec<(TypeHandle, usize)>,
    /// The blocks of a function whose body was read.
    pub(super) labels: Option<Vec<(Name<'a>, Ptr<BasicBlock>)>>,
    /// The tag of each block whose address is taken, and where first.
    tags: FxHashMap<Name<'a>, (u64, usize)>,
}

#[derive(Default)]
pub(super) struct Symbols<'a> {
    positions: FxHashMap<Name<'a>, usize>,
    pub(super) all: Vec<Symbol<'a>>,
    /// Each call of a symbol.
    pub(super) calls: Vec<super::call::Direct>,
    /// The block that holds the comdats.
    table: Option<Ptr<BasicBlock>>,
    table_op: Option<Ptr<Operation>>,
    /// Each comdat, with where it was first used if it is not defined yet.
    comdats: FxHashMap<Name<'a>, Option<usize>>,
    /// Whether an outline is reading metadata.
    pub(super) is_in_metadata: bool,
}

impl<'a> Symbols<'a> {
    /// Of an outline's symbols, those that metadata names and the intrinsics, which a pass may
    /// call. None if some symbol cannot be written apart from its uses.
    pub(super) fn needed_by_parts(&self) -> Option<Vec<usize>> {
        let mut needed = Vec::new();
        for (position, symbol) in self.all.iter().enumerate() {
            let Name::Text(name) = &symbol.name else { return None };
            if symbol.definition.is_some() {
                symbol.former.is_none().then_some(())?;
                let is_needed = symbol.is_in_metadata || name.starts_with(b"llvm.");
                needed.extend(is_needed.then_some(position));
            }
        }
        Some(needed)
    }

    /// Takes what a part does not define from its `outline`, and gives those ops with the `shared`.
    pub(super) fn borrow_from(&mut self, outline: &Self, shared: &[usize]) -> Vec<Ptr<Operation>> {
        let shared = shared.iter().map(|&position| &outline.all[position]);
        let unnamed = shared.filter(|symbol| !self.positions.contains_key(&symbol.name));
        let mut outside: Vec<_> = unnamed.filter_map(|symbol| symbol.definition).collect();
        for symbol in self.all.iter_mut().filter(|symbol| symbol.definition.is_none()) {
            let position = outline.positions.get(&symbol.name);
            symbol.definition = position.and_then(|&position| outline.all[position].definition);
            outside.extend(symbol.definition);
        }
        self.comdats.retain(|name, _| !outline.comdats.contains_key(name));
        outside.extend(outline.table_op);
        outside
    }

    pub(super) fn definitions(&self) -> impl Iterator<Item = Ptr<Operation>> {
        self.all.iter().filter_map(|symbol| symbol.definition)
    }
}

/// The identifier for the name of a symbol, comdat or struct.
pub(super) fn identifier(name: &Name<'_>) -> Result<Identifier> {
    match name {
        Name::Number(number) => Ok(symbol::escape(format!("{UNNAMED}{number}"))),
        Name::Text(text) => {
            ensure!(
                !text.is_empty() && !text.contains(&0),
                "a name cannot be empty or have a NUL in it"
            );
            ensure!(
                !text.starts_with(UNNAMED.as_bytes()),
                "names that start with `{UNNAMED}` are reserved"
            );
            Ok(symbol::escape(text))
        }
    }
}

impl<'a> Reader<'a, '_> {
    /// Reads `@name`, and gives its position among the symbols.
    pub(super) fn symbol(&mut self) -> Result<usize> {
        let (start, name) = (self.lexer.offset(), self.lexer.name(b'@')?);
        if let Some(&position) = self.symbols.positions.get(&name) {
            return Ok(position);
        }
        let Some(opaque) = without_pointees(&name) else { return self.new_symbol(name, start) };
        let known = self.symbols.positions.get(&opaque).copied();
        let position = known.map_or_else(|| self.new_symbol(opaque, start), Ok)?;
        self.symbols.all[position].had_pointees = true;
        self.symbols.positions.insert(name, position);
        Ok(position)
    }

    fn new_symbol(&mut self, name: Name<'a>, start: usize) -> Result<usize> {
        let identifier = identifier(&name).map_err(|problem| self.lexer.place(start, problem))?;
        let (position, (uses, tags)) = (self.symbols.all.len(), Default::default());
        self.symbols.positions.insert(name.clone(), position);
        self.symbols.all.push(Symbol {
            had_pointees: false,
            is_in_metadata: false,
            former: Former::called(&name),
            name,
            identifier,
            definition: None,
            uses,
            labels: None,
            tags,
        });
        Ok(position)
    }

    /// Notes that a symbol is used at `start`, as a pointer of type `ty`.
    pub(super) fn note_use(&mut self, symbol: usize, ty: TypeHandle, start: usize) -> Identifier {
        let Symbol { uses, identifier, is_in_metadata, .. } = &mut self.symbols.all[symbol];
        *is_in_metadata |= self.symbols.is_in_metadata;
        // At most one type is right, so two are enough to show a wrong one.
        if uses.len() < 2 && uses.iter().all(|known| known.0 != ty) {
            uses.push((ty, start));
        }
        identifier.clone()
    }

    /// Reads `@name` as a constant of type `ty`.
    pub(super) fn address(&mut self, ty: TypeHandle) -> Result<SymbolAddrAttr> {
        let (start, symbol) = (self.lexer.offset(), self.symbol()?);
        self.address_of(symbol, ty, start)
    }

    fn address_of(
        &mut self,
        symbol: usize,
        ty: TypeHandle,
        start: usize,
    ) -> Result<SymbolAddrAttr> {
        let pointer = TypedHandle::from_handle(ty, self.ctx)
            .map_err(|_| self.wrong_type("an address", ty))?;
        Ok(SymbolAddrAttr::new(self.note_use(symbol, ty, start), pointer))
    }

    /// Reads `@function, %block`, and gives the block a tag.
    pub(super) fn block_address(&mut self, ty: TypeHandle) -> Result<(SymbolAddrAttr, u64)> {
        let (start, function) = (self.lexer.offset(), self.symbol()?);
        let block = self.lexer.expect(",").and_then(|()| self.lexer.name(b'%'))?;
        let tags = &mut self.symbols.all[function].tags;
        let next = tags.len() as u64;
        let (tag, _) = *tags.entry(block).or_insert((next, start));
        Ok((self.address_of(function, ty, start)?, tag))
    }

    /// Builds the op that defines a symbol, and adds it to the module.
    pub(super) fn define_symbol(
        &mut self,
        symbol: usize,
        op: &mut OpBuilder,
        start: usize,
    ) -> Result<Ptr<Operation>> {
        let Symbol { name, identifier, definition, .. } = &self.symbols.all[symbol];
        if let Some(first) = definition {
            let error = self.redefined(start, format!("@{name}"));
            return Err(
                error.with_note(first.deref(self.ctx).loc(), "the first definition is here")
            );
        }
        op.set(self.ctx, &NAME, IdentifierAttr::new(identifier.clone()));
        let op = self.build(op, start);
        self.symbols.all[symbol].definition = Some(op);
        self.add(op);
        Ok(op)
    }

    /// Reads `$name = comdat any`.
    pub(super) fn comdat_definition(&mut self) -> Result<()> {
        let (start, name) = (self.lexer.offset(), self.lexer.name(b'$')?);
        self.lexer.expect("=").and_then(|()| self.lexer.expect_keyword("comdat"))?;
        let selection = self.lexer.eat_word_with(|word| {
            // LLVM 12 and before had another word for this one.
            SELECTIONS.value(if word == "noduplicates" { "nodeduplicate" } else { word })
        });
        let selection =
            selection.ok_or_else(|| self.lexer.expected("a kind of comdat, such as `any`"))?;
        let mut op = OpBuilder::new::<SelectorOp>();
        op.set(self.ctx, &NAME, IdentifierAttr::new(identifier(&name)?))
            .set(self.ctx, &SELECTION, selection);
        if self.symbols.comdats.insert(name.clone(), None) == Some(None) {
            return Err(self.redefined(start, format!("${name}")));
        }
        let table = self.symbols.table.unwrap_or_else(|| {
            let name = IdentifierAttr::new(symbol::escape(comdat::TABLE));
            let table = self.build(OpBuilder::new::<ComdatOp>().set(self.ctx, &NAME, name), start);
            self.add(table);
            self.symbols.table_op = Some(table);
            self.only_block(table)
        });
        self.symbols.table = Some(table);
        self.build(&mut op, start).insert_at_back(table, self.ctx);
        Ok(())
    }

    /// Gives the empty region of `op` a block.
    pub(super) fn only_block(&mut self, op: Ptr<Operation>) -> Ptr<BasicBlock> {
        let (block, region) =
            (BasicBlock::new(self.ctx, None, Vec::new()), op.deref(self.ctx).get_region(0));
        block.insert_at_back(region, self.ctx);
        block
    }

    /// Reads what follows the word `comdat` in the definition of `symbol`.
    pub(super) fn comdat(&mut self, symbol: usize, op: &mut OpBuilder) -> Result<()> {
        let start = self.lexer.offset();
        let name = if self.lexer.eat("(") {
            self.lexer.name(b'$').and_then(|name| self.lexer.expect(")").map(|()| name))?
        } else {
            self.symbols.all[symbol].name.clone()
        };
        op.set(
            self.ctx,
            &COMDAT,
            SymbolRefAttr(vec![symbol::escape(comdat::TABLE), identifier(&name)?]),
        );
        self.symbols.comdats.entry(name).or_insert(Some(start));
        Ok(())
    }

    /// Checks each use of a symbol, comdat or block's address against its definition.
    pub(super) fn resolve_symbols(&mut self) {
        for call in std::mem::take(&mut self.symbols.calls) {
            self.resolve_call(call);
        }
        for symbol in self.symbols.all.iter_mut().filter(|it| it.former.is_some()) {
            let is_unused = |op: &mut _| symbol.uses.is_empty() && is_declaration(self.ctx, *op);
            if let Some(declaration) = symbol.definition.take_if(is_unused) {
                Operation::erase(declaration, self.ctx);
            }
        }
        let comdats = self.symbols.comdats.iter();
        let mut wrong: Vec<(_, Diagnostic)> = comdats
            .filter_map(|(name, at)| {
                Some(((*at)?, ErrorKind::Undefined(format!("${name}")).into()))
            })
            .collect();
        for Symbol { name, definition, uses, labels, tags, .. } in &self.symbols.all {
            let own = definition
                .and_then(|op| space(self.ctx, op, &self.target))
                .map(|own| pointer(self.ctx, own));
            if let Some(&(ty, offset)) = uses.iter().find(|&&(ty, _)| Some(ty) != own) {
                let problem = match own.map(|own| [own, ty].map(|ty| show(self.ctx, ty))) {
                    Some([own, ty]) => error!("`@{name}` is of type {own}, but is used as {ty}"),
                    None => ErrorKind::Undefined(format!("@{name}")).into(),
                };
                wrong.push((offset, problem));
            }
            let blocks: FxHashMap<_, _> =
                labels.iter().flatten().filter(|_| !tags.is_empty()).cloned().collect();
            for (block, &(tag, offset)) in tags {
                let Some(&block) = blocks.get(block) else {
                    wrong.push((offset, error!("`@{name}` has no block `%{block}`")));
                    continue;
                };
                let mut op = OpBuilder::new::<BlockTagOp>();
                let op =
                    op.set(self.ctx, &label::TAG, label::tag_attr(self.ctx, tag)).build(self.ctx);
                op.insert_at_front(block, self.ctx);
            }
        }
        wrong.sort_by_key(|problem| problem.0);
        self.errors.extend(wrong.into_iter().map(|(at, problem)| self.lexer.place(at, problem)));
    }
}
