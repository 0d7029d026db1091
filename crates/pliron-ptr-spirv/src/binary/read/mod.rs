//! From words to IR.

mod annotations;
mod body;
mod constants;
mod instruction;
mod plan;
mod stream;
mod types;

use pliron::builtin::ops::ModuleOp as Outer;
use tracel_rspirv::spirv::{Capability, ExecutionMode, Op};

use self::annotations::Annotations;
use self::constants::Global;
use self::stream::{Id, Instruction, Stream, at_word};
use crate::dialect::attrs::Requirements;
use crate::dialect::module::{
    self, EntryPointOp, ExecutionModeIdOp, ExecutionModeOp, ModuleOp, reference,
};
use crate::dialect::words::{Word, Words};
use crate::prelude::*;

/// Reads a binary as a module that holds one verified `spirv.module`.
///
/// The message of an error starts with the offset of the word at fault.
pub fn read(ctx: &mut Context, bytes: &[u8]) -> Result<Outer, Diagnostics> {
    let mut verified = || {
        let words = stream::words(bytes)?;
        let outer = Reader::new(ctx, &Stream::new(&words)?)
            .module()
            .map_err(|problem| problem.at(&at_word(words.len())))?;
        let problems = pliron_ptr::verify::module(ctx, outer, &Env::new(Target::default()));
        problems.map(|()| outer).map_err(|problems| problems[0].clone())
    };
    let with_offset = |problem: Diagnostic| match problem.location() {
        Location::Named { name, .. } => {
            Diagnostic::error(format!("at {name}: {problem}")).of_kind(problem.kind().clone())
        }
        _ => problem,
    };
    verified().map_err(|problem| with_offset(problem.of_kind(ErrorKind::Syntax)).into())
}

struct Reader<'r, 'a> {
    ctx: &'r mut Context,
    stream: &'r Stream<'a>,
    module: ModuleOp,
    notes: Annotations,
    types: FxHashMap<Id, types::Known>,
    globals: FxHashMap<Id, Global>,
    symbols: FxHashMap<Id, Identifier>,
    /// The names of symbols and of structs that are given out.
    taken: FxHashSet<(bool, String)>,
    /// The workgroup size that a constant gives to every entry point.
    workgroup_size: Option<Vec<u32>>,
}

impl<'r, 'a> Reader<'r, 'a> {
    fn new(ctx: &'r mut Context, stream: &'r Stream<'a>) -> Self {
        let module = ModuleOp::empty(ctx, 0, 0);
        let (notes, types, globals, symbols, taken) = Default::default();
        Self { ctx, stream, module, notes, types, globals, symbols, taken, workgroup_size: None }
    }

    fn module(mut self) -> Result<Outer> {
        let (all, whole) = (&self.stream.instructions[..], self.module.get_operation());
        let (head, mut rest) =
            all.split_at(all.iter().position(|each| each.op == Op::Function).unwrap_or(all.len()));
        ensure!(
            head.iter().any(|each| each.op == Op::MemoryModel),
            "the file ends with no OpMemoryModel"
        );
        let highest = self.stream.definitions.keys().max().copied().unwrap_or(0);
        ensure!(
            !rest.is_empty() || highest + 1 >= self.stream.bound,
            "the file ends before its first function"
        );

        let (mut needs, mut entries) = (Requirements::of_version(self.stream.minor), Vec::new());
        // An entry point's name is its function's, before any other symbol can take it.
        let entry_points: Vec<_> =
            head.iter().copied().filter(|each| each.op == Op::EntryPoint).collect();
        self.each(&entry_points, |reader, mut entry| {
            let (function, name) = (entry.word().and_then(|_| entry.word())?, entry.string()?);
            reader.symbol_called(function, Some(name));
            Ok(())
        })?;
        self.each(head, |reader, mut each| {
            match each.op {
                Op::Capability => {
                    needs.capabilities.push(each.choice("capability", Capability::from_u32)?)
                }
                Op::Extension => needs.extensions.push(each.string().and_then(extension)?),
                Op::MemoryModel => {
                    [module::ADDRESSING, module::MEMORY].iter().try_for_each(|prop| {
                        each.word().map(|word| prop.set(reader.ctx, whole, Word(word)))
                    })?
                }
                Op::EntryPoint | Op::ExecutionMode | Op::ExecutionModeId => {
                    entries.push(each);
                    return Ok(());
                }
                _ if reader.is_debug(each) => return Ok(()),
                _ => return reader.declaration(each),
            }
            each.end()
        })?;
        self.check_cycles()?;
        while let [first, ..] = rest {
            let mut length = 1;
            if first.op == Op::Function {
                let end = rest.iter().position(|each| each.op == Op::FunctionEnd);
                length += end.ok_or_else(|| error!("the file ends inside a function"))?;
                self.function(&rest[..length]).map_err(|problem| first.place(problem))?;
            } else if !self.is_debug(*first) {
                return Err(first.place(error!("Op{:?} is outside a function", first.op)));
            }
            rest = &rest[length..];
        }
        self.each(&entries, Self::entry)?;
        self.notes.check_all_used()?;

        module::REQUIRES.set(self.ctx, whole, needs);
        whole.deref_mut(self.ctx).set_loc(at_word(0));
        let outer = Outer::new(self.ctx, symbol::escape(""));
        let body = outer.get_operation().entry(self.ctx, 0).expect("a new module has a block");
        whole.insert_at_back(body, self.ctx);
        Ok(outer)
    }

    fn each(
        &mut self,
        all: &[Instruction<'a>],
        mut read: impl FnMut(&mut Self, Instruction<'a>) -> Result<()>,
    ) -> Result<()> {
        all.iter().try_for_each(|&each| read(self, each).map_err(|problem| each.place(problem)))
    }

    /// Whether an instruction only tells a debugger about the source.
    fn is_debug(&self, each: Instruction<'_>) -> bool {
        let is_debug_set = |name: String| name.starts_with("NonSemantic.Shader.DebugInfo");
        match each.op {
            Op::Nop | Op::Line | Op::NoLine | Op::String | Op::ExtInstImport => true,
            Op::Source | Op::SourceContinued | Op::SourceExtension | Op::ModuleProcessed => true,
            Op::ExtInst => {
                each.rest.first().is_some_and(|&set| self.set_name(set).is_ok_and(is_debug_set))
            }
            _ => false,
        }
    }

    fn set_name(&self, set: Id) -> Result<String> {
        let mut import = self.stream.definition(set)?;
        ensure!(import.op == Op::ExtInstImport, "%{set} is no set of extended instructions");
        import.string()
    }

    fn declaration(&mut self, each: Instruction<'a>) -> Result<()> {
        match each.op {
            Op::Name | Op::MemberName | Op::Decorate | Op::MemberDecorate => {
                self.notes.add(self.stream, each)
            }
            _ if each.ty == 0 => self.declare_type(each),
            _ => self.declare_value(each),
        }
    }

    /// `name`, with `id` appended until it `is_free` and no other symbol or struct has it.
    fn unique_name(
        &mut self,
        is_struct: bool,
        mut name: String,
        id: Id,
        is_free: impl Fn(&Context, &str) -> bool,
    ) -> String {
        while name.is_empty()
            || !is_free(self.ctx, &name)
            || !self.taken.insert((is_struct, name.clone()))
        {
            name = format!("{name}{}{id}", if is_struct { '.' } else { '_' });
        }
        name
    }

    fn symbol_called(&mut self, id: Id, name: Option<String>) -> Identifier {
        if !self.symbols.contains_key(&id) {
            let name = self.unique_name(false, name.unwrap_or_default(), id, |_, _| true);
            self.symbols.insert(id, symbol::escape(name));
        }
        self.symbols[&id].clone()
    }

    fn symbol(&mut self, id: Id) -> Identifier {
        self.symbol_called(id, self.notes.name(id).map(str::to_owned))
    }

    /// Adds the op that an instruction became to the module.
    fn add(&mut self, op: Ptr<Operation>, from: Instruction<'_>) -> Result<()> {
        op.deref_mut(self.ctx).set_loc(at_word(from.offset));
        op.insert_at_back(self.module.body(self.ctx), self.ctx);
        self.notes.put_on(self.ctx, from.id, op)
    }

    fn entry(&mut self, mut each: Instruction<'a>) -> Result<()> {
        let model = if each.op == Op::EntryPoint { Some(each.word()?) } else { None };
        let function = each.word()?;
        ensure!(self.stream.definition(function)?.op == Op::Function, "%{function} is no function");
        let function = self.symbol(function);
        let mut op = match model {
            Some(model) => self.entry_point(&mut each, model, &function)?,
            None => self.execution_mode(&mut each)?,
        };
        let op = op.set(self.ctx, &module::FUNCTION, IdentifierAttr::new(function)).build(self.ctx);
        self.add(op, each)
    }

    fn entry_point(
        &mut self,
        each: &mut Instruction<'a>,
        model: u32,
        function: &Identifier,
    ) -> Result<OpBuilder> {
        let name = Some(each.string()?).filter(|name| symbol::escape(name) != *function);
        let interface = each.rest.iter().map(|id| match self.globals.get(id) {
            Some(Global::Variable(..)) => Ok(reference(&self.symbols[id])),
            _ => bail!("%{id} is no global variable"),
        });
        let (interface, mut op) =
            (interface.collect::<Result<_>>()?, OpBuilder::new::<EntryPointOp>());
        op.set(self.ctx, &module::MODEL, Word(model));
        op.set(self.ctx, &module::INTERFACE, VecAttr(interface));
        op.set_some(self.ctx, &module::ENTRY_NAME, name.map(StringAttr::new));
        Ok(op)
    }

    fn execution_mode(&mut self, each: &mut Instruction<'a>) -> Result<OpBuilder> {
        let mut mode = each.choice("execution mode", ExecutionMode::from_u32)?;
        let mut literals = (each.op == Op::ExecutionMode).then(|| each.rest.to_vec());
        if let ExecutionMode::LocalSize | ExecutionMode::LocalSizeId = mode {
            let fixed = || each.rest.iter().map(|&id| self.word_constant(id).ok()).collect();
            literals = self.workgroup_size.clone().or(literals).or_else(fixed);
            mode = if literals.is_some() { ExecutionMode::LocalSize } else { mode };
        }
        let mut op = OpBuilder::new::<ExecutionModeIdOp>();
        if let Some(literals) = literals {
            op = OpBuilder::new::<ExecutionModeOp>();
            op.set(self.ctx, &module::MODE_LITERALS, Words(literals));
        } else {
            op.set(self.ctx, &module::MODE_CONSTANTS, VecAttr(self.attrs(each.rest)?));
        }
        op.set(self.ctx, &module::MODE, Word(mode as u32));
        Ok(op)
    }
}

/// The name of an extension, which the text has as a bare word.
fn extension(name: String) -> Result<String> {
    ensure!(Identifier::is_valid(&name), "{name:?} is no extension's name");
    Ok(name)
}
