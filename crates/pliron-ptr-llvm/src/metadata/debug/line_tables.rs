//! Line tables from the locations that ops already have.

use pliron_ptr_syntax::location::{Position, stated};

use super::location::{fused, restate};
use super::nodes::{
    CompileUnit, Emission, File, Language, LexicalBlockFile, Subprogram, SubprogramFlags,
    SubroutineType,
};
use super::{Builder, Id};
use crate::prelude::*;

/// Gives each function that has a body and no debug info a subprogram, so that the locations of its
/// ops become line tables. An op with no `loc(...)` is where its text stands.
pub const ADD_LINE_TABLES: Pass = Pass::new(
    "add-line-tables",
    "Let a debugger step through the input: turn the ops' locations into line tables",
    Work::Module(add),
);

struct Tables<'a> {
    ctx: &'a Context,
    builder: Builder<'a>,
    directory: String,
    unit: Option<Id<CompileUnit>>,
    /// The scope for the part of a subprogram that is in another file.
    parts: FxHashMap<(crate::metadata::Node, String), Id<LexicalBlockFile>>,
    /// What stands for the callee of a call site, by name and file.
    inlined: FxHashMap<(String, String), Id<Subprogram>>,
}

fn add(ctx: &mut Context, module: ModuleOp, _: &Env) -> Result<()> {
    // Like a compiler's, so that a debugger finds a relative path from anywhere.
    let directory = std::env::current_dir().unwrap_or_default().display().to_string();
    let (parts, inlined) = Default::default();
    let mut tables =
        Tables { ctx, builder: Builder::new(ctx), directory, unit: None, parts, inlined };
    ir::walk(ctx, module.get_operation(), &mut |op| {
        let has_body = Function::of(ctx, op).is_some_and(|function| function.entry(ctx).is_some());
        if has_body && super::Subprogram::of(ctx, op).is_none() {
            tables.function(op);
        }
    });
    Ok(())
}

impl Tables<'_> {
    fn function(&mut self, function: Ptr<Operation>) {
        let ctx = self.ctx;
        let position = |op: Ptr<Operation>| Position::of(ctx, stated(op.deref(ctx).loc()));
        let mut start = position(function);
        ir::walk(ctx, function, &mut |op| start = start.take().or_else(|| position(op)));
        let Some(start) = start else { return };
        let name = symbol::defined_by(ctx, function).map(|name| symbol::unescape(&name).to_vec());
        let subprogram =
            self.subprogram(&String::from_utf8_lossy(&name.unwrap_or_default()), &start);
        restate(ctx, function, |own| fused(subprogram.into(), vec![own.clone()]));
        ir::walk(ctx, function, &mut |op| {
            restate(ctx, op, |own| self.scoped(own, subprogram, &start.file));
        });
    }

    fn subprogram(&mut self, name: &str, start: &Position) -> Id<Subprogram> {
        let builder = self.builder;
        let (file, line) =
            (builder.add(File::new(&start.file, &self.directory)), start.line as u32);
        let unit = *self.unit.get_or_insert_with(|| {
            let unit = CompileUnit::new(Language::C, file, Emission::LINE_TABLES);
            builder.add(unit.producer("pliron-ptr"))
        });
        let subprogram = Subprogram::new(name, builder.add(SubroutineType::new([])));
        let subprogram = subprogram.subprogram_flags(SubprogramFlags::DEFINITION).unit(unit);
        builder.add(subprogram.scope(file).file(file).line(line).scope_line(line))
    }

    /// `location`, with a scope for each part that is not plainly in `subprogram`'s `file`.
    fn scoped(&mut self, location: &Location, subprogram: Id<Subprogram>, file: &str) -> Location {
        match location {
            Location::CallSite { callee, caller } => Location::CallSite {
                callee: Box::new(self.callee(callee)),
                caller: Box::new(self.scoped(caller, subprogram, file)),
            },
            Location::Named { name, child_loc } => Location::Named {
                name: name.clone(),
                child_loc: Box::new(self.scoped(child_loc, subprogram, file)),
            },
            Location::Fused { metadata, locations } => Location::Fused {
                metadata: metadata.clone(),
                locations: match pliron_ptr_syntax::location::range_start(location) {
                    Some(_) => return self.in_file(location, subprogram, file),
                    None => {
                        locations.iter().map(|part| self.scoped(part, subprogram, file)).collect()
                    }
                },
            },
            Location::SrcPos { .. } | Location::Unknown => self.in_file(location, subprogram, file),
        }
    }

    fn in_file(&mut self, location: &Location, subprogram: Id<Subprogram>, file: &str) -> Location {
        let Some(other) = Position::of(self.ctx, location).filter(|own| own.file != file) else {
            return location.clone();
        };
        let part = self.parts.entry((subprogram.into(), other.file)).or_insert_with_key(|key| {
            let file = self.builder.add(File::new(&key.1, &self.directory));
            self.builder.add(LexicalBlockFile::new(subprogram, file))
        });
        fused((*part).into(), vec![location.clone()])
    }

    fn callee(&mut self, location: &Location) -> Location {
        if let Location::CallSite { callee, caller } = location {
            let (callee, caller) = (self.callee(callee).into(), self.callee(caller).into());
            return Location::CallSite { callee, caller };
        }
        let Some(start) = Position::of(self.ctx, location) else { return location.clone() };
        let name = if let Location::Named { name, .. } = location { name } else { "inlined" };
        let key = (name.to_owned(), start.file.clone());
        let subprogram = match self.inlined.get(&key) {
            Some(&known) => known,
            None => self.subprogram(name, &start),
        };
        self.inlined.insert(key, subprogram);
        fused(subprogram.into(), vec![self.scoped(location, subprogram, &start.file)])
    }
}
