//! The blocks of a function, and the names in it.

use std::borrow::Cow;

use pliron::builtin::ops::ForwardRefOp;
use pliron::region::Region;

use super::Reader;
use super::branch::Edges;
use super::lexer::Name;
use crate::metadata::Node;
use crate::prelude::*;

pub(super) type Attachments<'a> = SmallVec<[(Cow<'a, str>, Node); 4]>;

/// Values and blocks share their names.
#[derive(Clone, Copy)]
enum Local {
    Value(Value, TypeHandle),
    Block(Ptr<BasicBlock>),
}

/// The function that is being read.
#[derive(Default)]
pub(super) struct Body<'a> {
    /// Whether the reader is past the function's header.
    pub(super) is_open: bool,
    /// Each name, with where it was first used if it is not defined yet.
    locals: FxHashMap<Name<'a>, (Local, Option<usize>)>,
    undefined: usize,
    /// The number of the next value or block that has no name.
    next_number: u64,
    /// The placeholders of the values that were used before their definitions, with those values.
    resolved: Vec<(Value, Value)>,
    /// Each constant by its type and text. They all stand at the start of the entry block.
    constants: FxHashMap<(TypeHandle, &'a str), Value>,
    pub(super) entry: Option<Ptr<BasicBlock>>,
    last_constant: Option<Ptr<Operation>>,
    pub(super) edges: Edges<'a>,
    /// Whether the last constant failed for an expression that is now only an instruction.
    pub(super) met_former_expression: bool,
    /// Whether an operation stands in a constant's brackets.
    pub(super) is_in_constant: bool,
}

impl Body<'_> {
    pub(super) fn restart(&mut self, entry: Ptr<BasicBlock>) {
        // Tables that one large function has grown would make every small one after it slow to clear.
        let (mut locals, mut constants) =
            (std::mem::take(&mut self.locals), std::mem::take(&mut self.constants));
        if locals.capacity().max(constants.capacity()) > 4096 {
            (locals, constants) = Default::default();
        }
        locals.clear();
        constants.clear();
        *self = Self { locals, constants, entry: Some(entry), ..Self::default() };
    }
}

impl<'a> Reader<'a, '_> {
    /// Reads `{ ... }` into `region`. The parameters have these types, places and names.
    pub(super) fn function_body(
        &mut self,
        symbol: usize,
        region: Ptr<Region>,
        inputs: Vec<TypeHandle>,
        names: Vec<(usize, Option<Name<'a>>)>,
    ) -> Result<()> {
        let entry = BasicBlock::new(self.ctx, None, inputs);
        self.body.restart(entry);
        self.body.is_open = true;
        for (argument, (start, name)) in ir::arguments(self.ctx, entry).into_iter().zip(names) {
            self.define_value(name, argument, start)?;
        }
        self.lexer.expect("{")?;
        let mut labels = Vec::new();
        while labels.is_empty() || !self.lexer.eat("}") {
            let (start, name) = (self.lexer.offset(), self.lexer.label());
            let blanks = &self.lexer.text_from(start)[..self.lexer.offset() - start];
            let blanks = &blanks[self.lexer.since(start).len()..];
            let name = self.numbered(name, start)?;
            let block = match self.body.locals.get(&name) {
                Some(&(Local::Block(block), _)) => block,
                _ if labels.is_empty() => entry,
                _ => BasicBlock::new(self.ctx, None, Vec::new()),
            };
            self.define(name.clone(), Local::Block(block), start)?;
            block.deref_mut(self.ctx).set_loc(self.lexer.location_at(start));
            block.insert_at_back(region, self.ctx);
            self.block(block)?;
            self.note_block(&name, block, blanks);
            labels.push((name, block));
        }
        self.finish_body()?;
        self.symbols.all[symbol].labels = Some(labels);
        Ok(())
    }

    fn finish_body(&mut self) -> Result<()> {
        let undefined = self.body.locals.iter().filter_map(|(name, local)| Some((local.1?, name)));
        if self.body.undefined > 0
            && let Some((offset, name)) = undefined.min_by_key(|&(offset, _)| offset)
        {
            return Err(self.undefined(offset, format!("%{name}")));
        }
        self.build_branches()?;
        for (placeholder, value) in std::mem::take(&mut self.body.resolved) {
            ir::replace(
                self.ctx,
                placeholder.defining_op().expect("a placeholder is a result"),
                &[value],
            );
        }
        Ok(())
    }

    /// The name of what is defined next, which is the next number if it has none.
    fn numbered(&mut self, name: Option<Name<'a>>, start: usize) -> Result<Name<'a>> {
        let next = self.body.next_number;
        let number = match name {
            Some(Name::Number(number)) => Some(number).filter(|&number| u64::from(number) >= next),
            Some(name) => return Ok(name),
            None => next.try_into().ok(),
        };
        let number = number.ok_or_else(|| {
            self.lexer.error_at(start, format!("this must be numbered {next} or higher"))
        })?;
        self.body.next_number = u64::from(number) + 1;
        Ok(Name::Number(number))
    }

    pub(super) fn define_value(
        &mut self,
        name: Option<Name<'a>>,
        value: Value,
        start: usize,
    ) -> Result<()> {
        let name = self.numbered(name, start)?;
        self.note_value(&name, value);
        self.define(name, Local::Value(value, ir::type_of(self.ctx, value)), start)
    }

    fn define(&mut self, name: Name<'a>, local: Local, start: usize) -> Result<()> {
        let Some((earlier, first_use)) = self.body.locals.insert(name.clone(), (local, None))
        else {
            return Ok(());
        };
        let first_use = first_use.ok_or_else(|| self.redefined(start, format!("%{name}")))?;
        self.body.undefined -= 1;
        match (earlier, local) {
            (Local::Block(_), Local::Block(_)) => {}
            (Local::Value(placeholder, used), Local::Value(value, ty)) if used == ty => {
                self.body.resolved.push((placeholder, value))
            }
            (Local::Value(_, used), _) => {
                return Err(self.mismatch(&name, local, Some(used), first_use));
            }
            _ => return Err(self.mismatch(&name, local, None, first_use)),
        }
        Ok(())
    }

    /// The error for a name that is used as a value of another type, or else as a label.
    #[cold]
    fn mismatch(
        &self,
        name: &Name<'_>,
        actual: Local,
        used: Option<TypeHandle>,
        offset: usize,
    ) -> Diagnostic {
        let actual = match actual {
            Local::Value(_, ty) => format!("of type {}", show(self.ctx, ty)),
            Local::Block(_) => "a label".to_owned(),
        };
        let used = used.map_or("a label".to_owned(), |ty| show(self.ctx, ty));
        let error =
            self.lexer.error_at(offset, format!("`%{name}` is {actual}, but is used as {used}"));
        error.of_kind(ErrorKind::Type { expected: used, found: actual })
    }

    /// Reads a value or constant of type `ty`.
    pub(super) fn value(&mut self, ty: TypeHandle) -> Result<Value> {
        let start = self.lexer.offset();
        if self.lexer.peek() != b'%' || self.body.is_in_constant {
            return self.constant_value(ty, start);
        }
        let name = self.lexer.name(b'%')?;
        match self.body.locals.get(&name) {
            Some(&(Local::Value(value, own), _)) if own == ty => Ok(value),
            Some(&(other, _)) => Err(self.mismatch(&name, other, Some(ty), start)),
            None => {
                let placeholder = ForwardRefOp::new(self.ctx).get_operation().result(self.ctx);
                placeholder.set_type(self.ctx, ty);
                self.body.locals.insert(name, (Local::Value(placeholder, ty), Some(start)));
                self.body.undefined += 1;
                Ok(placeholder)
            }
        }
    }

    fn constant_value(&mut self, ty: TypeHandle, start: usize) -> Result<Value> {
        let atom = self.lexer.peek_atom();
        if let Some(&known) = self.body.constants.get(&(ty, atom)) {
            self.lexer.seek(start + atom.len());
            return Ok(known);
        }
        let depth = self.lexer.depth;
        let constant = match self.constant(ty) {
            Ok(constant) => constant,
            Err(problem) if std::mem::take(&mut self.body.met_former_expression) => {
                self.lexer.depth = depth;
                self.lexer.seek(start);
                let value = self.former_expression(ty)?.ok_or(problem)?;
                // A phi must have one value for each mention of a block.
                let text = self.lexer.since(start);
                return Ok(*self.body.constants.entry((ty, text)).or_insert(value));
            }
            Err(problem) => return Err(problem),
        };
        let text = self.lexer.since(start);
        let known = self.body.constants.get(&(ty, text)).copied();
        let value = known.unwrap_or_else(|| self.materialize(constant as AttrObj, ty, start));
        self.body.constants.insert((ty, text), value);
        Ok(value)
    }

    /// A constant that the text leaves out.
    pub(super) fn implied(
        &mut self,
        ty: TypeHandle,
        text: &'a str,
        constant: impl FnOnce(&Self) -> AttrObj,
    ) -> Value {
        let known = self.body.constants.get(&(ty, text)).copied();
        let value =
            known.unwrap_or_else(|| self.materialize(constant(self), ty, self.lexer.offset()));
        *self.body.constants.entry((ty, text)).or_insert(value)
    }

    /// Builds the op of a constant, after the others.
    pub(super) fn hoist(&mut self, op: &mut OpBuilder, start: usize) -> Ptr<Operation> {
        let op = self.build(op, start);
        match self.body.last_constant.replace(op) {
            Some(last) => op.insert_after(self.ctx, last),
            None => op.insert_at_front(self.body.entry.expect("a body is being read"), self.ctx),
        }
        op
    }

    /// Reads `%name` as a block.
    pub(super) fn block_use(&mut self) -> Result<Ptr<BasicBlock>> {
        let (start, name) = (self.lexer.offset(), self.lexer.name(b'%')?);
        match self.body.locals.get(&name) {
            Some(&(Local::Block(block), _)) => Ok(block),
            Some(&(other, _)) => Err(self.mismatch(&name, other, None, start)),
            None => {
                let block = BasicBlock::new(self.ctx, None, Vec::new());
                self.body.locals.insert(name, (Local::Block(block), Some(start)));
                self.body.undefined += 1;
                Ok(block)
            }
        }
    }

    /// Reads the `, !kind !7` that end an instruction.
    pub(super) fn attachments(&mut self) -> Result<Attachments<'a>> {
        let mut attachments = Attachments::new();
        while self.lexer.eat(",") {
            attachments.push(self.attachment()?);
        }
        Ok(attachments)
    }
}
