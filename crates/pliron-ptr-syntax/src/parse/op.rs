//! Ops, and the signatures of those that are functions.

use pliron::builtin::ops::ForwardRefOp;

use super::{Operand, Parser};
use crate::prelude::*;
use crate::spec::Form;
use crate::spec::registry::{self, REGISTRY};

/// An argument of a region's entry block that the op's own syntax declares.
#[derive(Clone, Debug)]
pub struct Argument<'a> {
    pub(super) name: &'a str,
    pub(super) offset: usize,
    pub(super) location: Option<Location>,
    /// Its type.
    pub ty: TypeHandle,
}

/// The parameters and results of a function, as its custom form declares them.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Signature<'a> {
    /// The parameters, if they have names.
    pub arguments: Vec<Argument<'a>>,
    /// The types of the parameters.
    pub inputs: Vec<TypeHandle>,
    /// The attributes of each parameter.
    pub input_attributes: Vec<DictionaryAttr>,
    /// Whether the parameters end in `...`.
    pub is_variadic: bool,
    /// The types of the results.
    pub results: Vec<TypeHandle>,
    /// The attributes of each result.
    pub result_attributes: Vec<DictionaryAttr>,
}

impl<'a> Parser<'a> {
    /// Runs `read` on the ops of a module, and gives all its errors.
    pub(super) fn top_level(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<(), Diagnostics> {
        crate::spec::check_names()?;
        let holder = ForwardRefOp::new(self.ctx).get_operation();
        self.region_holder = Some(holder);
        let last = self.in_region(true, read).and_then(|()| self.finish());
        self.problems.extend(last.err());
        if !self.problems.is_empty() {
            let mut problems = core::mem::take(&mut self.problems);
            // An outline's reader has errors for each part, and may not pay for the whole each time.
            if self.index.is_none() {
                problems = self.with_all_unknown_ops(problems);
            }
            let problems = Diagnostics::from(problems);
            return Err(problems.of_kind(ErrorKind::Syntax));
        }
        Operation::erase(holder, self.ctx);
        Ok(())
    }

    pub(super) fn file(&mut self) -> Result<ModuleOp, Diagnostics> {
        let implicit = ModuleOp::new(self.ctx, symbol::escape("")).get_operation();
        implicit.deref_mut(self.ctx).set_loc(self.location_at(self.position));
        let body = implicit.entry(self.ctx, 0).expect("a new module has a block");
        self.top_level(|p| {
            while !p.at_end() {
                if matches!(p.peek(), b'#' | b'!') {
                    p.alias_definition()?
                } else {
                    p.operation(body)?
                }
            }
            Ok(())
        })?;
        let only = body
            .deref(self.ctx)
            .get_head()
            .filter(|&first| body.deref(self.ctx).get_tail() == Some(first))
            .filter(|&only| crate::builtin::module_kind(self.ctx, only).is_none())
            .filter(|_| self.index.as_ref().is_none_or(|index| index.has_one_top_op()));
        let Some(explicit) = only.and_then(|only| Operation::get_op::<ModuleOp>(only, self.ctx))
        else {
            return Ok(Operation::get_op(implicit, self.ctx).expect("it was made as a module"));
        };
        explicit.get_operation().unlink(self.ctx);
        Operation::erase(implicit, self.ctx);
        Ok(explicit)
    }

    pub(super) fn operation(&mut self, block: Ptr<BasicBlock>) -> Result<()> {
        let start = self.start_entry();
        let mut names = SmallVec::<[(&str, usize, u32); 2]>::new();
        while self.peek() == b'%' {
            let (offset, name) = (self.position, self.sigil_name(b'%', "a name")?);
            names.push((name, offset, if self.eat(":") { self.integer()? } else { 1 }));
            if !self.eat(",") {
                self.expect("=")?;
                break;
            }
        }
        // As in MLIR, an op is where its name is.
        let here = self.location_at(self.position);
        let (offset, dialect) = (self.position, self.default_dialect);
        let op = match self.named_operation() {
            Ok(op) => op,
            Err(problem) => {
                self.default_dialect = dialect;
                return self.skip_function(offset, problem.at(&here));
            }
        };
        op.insert_at_back(block, self.ctx);

        let location = self.trailing_location(here)?;
        op.deref_mut(self.ctx).set_loc(location);
        self.name_results(op, &names)?;
        if let Some(start) = start {
            self.add_to_index(op, start);
        }
        Ok(())
    }

    /// Each name comes with its offset, and with how many results it stands for.
    fn name_results(&mut self, op: Ptr<Operation>, names: &[(&'a str, usize, u32)]) -> Result<()> {
        let Some(&(_, offset, _)) = names.first() else { return Ok(()) };
        let named = names.iter().map(|name| u64::from(name.2)).sum::<u64>();
        let mut results = op.results(self.ctx);
        // A lone hidden result may be named all the same, as MLIR's importer does with a void one.
        if results.len() > 1 {
            results = crate::print::visible_results(self.ctx, op);
        }
        if named != results.len() as u64 {
            return Err(self.error_at(
                offset,
                format!("the op has {} results, but {named} are named", results.len()),
            ));
        }
        let keys = names.iter().flat_map(|&(name, offset, count)| {
            (0..count).map(move |position| ((name, position), offset))
        });
        keys.zip(results)
            .try_for_each(|((key, offset), value)| self.define_value(key, offset, value))
    }

    fn named_operation(&mut self) -> Result<Ptr<Operation>> {
        let start = self.position;
        let mut op = if self.peek() == b'"' { self.generic_form()? } else { self.custom_form()? };
        self.within(limits::ARGUMENTS, op.results.len(), "results", start)?;
        let name = op.spec.name;
        let about = |problem: Diagnostic| problem.about(format_args!("'{name}' op"));
        op.spec.after_parse.map_or(Ok(()), |adjust| adjust(self.ctx, &mut op)).map_err(about)?;
        let (op, inferred) = op.finish(self.ctx);
        inferred.map(|()| op).map_err(about)
    }

    fn custom_form(&mut self) -> Result<OpBuilder> {
        let start = self.position;
        let name = self.peek_word().ok_or_else(|| self.expected("an op"))?;
        self.advance(name.len());
        let find = |name: &str| REGISTRY.ops.get(name).copied();
        let short = || {
            [self.default_dialect, "builtin"]
                .iter()
                .find_map(|dialect| find(&format!("{dialect}.{name}")))
        };
        let spec = registry::op(name).or_else(short).ok_or_else(|| self.unknown_op(name, start))?;
        let mut op = OpBuilder::from_spec(spec);
        match spec.form {
            Form::Generic => crate::bail!("`{name}` has only the generic form"),
            Form::Format(text) => self.formatted(registry::format(spec, text), &mut op)?,
            Form::Custom(parse, _) => parse(self, &mut op)?,
        }
        Ok(op)
    }

    /// Reads the attributes of `op`, if there are any.
    pub fn attr_dict(&mut self, op: &mut OpBuilder) -> Result<()> {
        if self.peek() != b'{' {
            return Ok(());
        }
        let (start, attributes) = (self.position, self.dictionary()?);
        op.attributes(self.ctx, attributes).map_err(|problem| {
            self.place(start, problem.about(format_args!("'{}' op", op.spec.name)))
        })
    }

    /// Reads `attributes {...}`, if that comes next.
    pub fn attr_dict_with_keyword(&mut self, op: &mut OpBuilder) -> Result<()> {
        if !self.eat_keyword("attributes") {
            return Ok(());
        }
        if self.at("{") { self.attr_dict(op) } else { Err(self.expected("`{`")) }
    }

    /// Reads `^block` or `^block(%a : type)` as the next successor of `op`.
    pub fn successor(&mut self, op: &mut OpBuilder) -> Result<()> {
        let block = self.block_use()?;
        let values = if self.at("(") {
            self.enclosed("(", ")", Self::operands_with_types)?
        } else {
            Values::new()
        };
        op.successor(block, &values);
        Ok(())
    }

    /// Reads the name of an entry block's argument, whose type is `none` until it is set.
    pub fn argument(&mut self) -> Result<Argument<'a>> {
        let (offset, name) = (self.position, self.sigil_name(b'%', "a name, such as `%name`")?);
        Ok(Argument {
            name,
            offset,
            location: None,
            ty: pliron::builtin::types::UnitType::get(self.ctx).into(),
        })
    }

    /// Reads `(%argument = %value, ...)`.
    pub fn assignments(&mut self) -> Result<(Vec<Argument<'a>>, Vec<Operand>)> {
        let pairs = self
            .list("(", ")", |p| Ok((p.argument()?, p.expect("=").and_then(|()| p.operand())?)))?;
        Ok(pairs.into_iter().unzip())
    }

    /// Reads `(%a: type {attributes}, ...) -> (type {attributes})`. Names and results are optional.
    pub fn signature(&mut self) -> Result<Signature<'a>> {
        let mut signature = Signature::default();
        self.list("(", ")", |p| {
            if signature.is_variadic {
                return Err(p.expected("`)` after `...`"));
            }
            signature.is_variadic = p.eat("...");
            if signature.is_variadic {
                return Ok(());
            }
            let named = if signature.inputs.is_empty() {
                p.peek() == b'%'
            } else {
                !signature.arguments.is_empty()
            };
            let argument = if named { Some(p.argument()?) } else { None };
            if named {
                p.expect(":")?;
            }
            let ty = p.ty()?;
            signature.inputs.push(ty);
            p.within(limits::ARGUMENTS, signature.inputs.len(), "arguments", p.previous_end)?;
            signature.input_attributes.push(p.optional_dictionary()?);
            let location = p.stated_location()?;
            signature.arguments.extend(argument.map(|argument| Argument {
                ty,
                location,
                ..argument
            }));
            Ok(())
        })?;
        if self.eat("->") {
            let results = if self.at("(") {
                self.list("(", ")", |p| Ok((p.ty()?, p.optional_dictionary()?)))?
            } else {
                vec![(self.ty()?, DictionaryAttr::default())]
            };
            (signature.results, signature.result_attributes) = results.into_iter().unzip();
        }
        Ok(signature)
    }
}
