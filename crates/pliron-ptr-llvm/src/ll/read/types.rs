//! Types and address spaces.

use pliron_llvm::types::{FuncType, VectorType, VectorTypeKind};
use pliron_ptr::text;

use super::Reader;
use super::lexer::Name;
use super::symbols::identifier;
use crate::ir::opaque::{self, TargetType};
use crate::ir::types::{FLOAT_KEYWORDS, VALUE, VECTOR, is_member, pointer, void};
use crate::prelude::*;

/// A type, with what it comes to when the names in it are spelled out.
#[derive(Clone, Copy)]
struct Measured {
    ty: TypeHandle,
    extent: Extent,
}

#[derive(Clone, Copy, Default)]
struct Extent {
    depth: usize,
    parts: u64,
    /// About how long its text is in MLIR.
    bytes: u64,
}

#[derive(Clone, Copy)]
enum Definition {
    /// Not read yet. Its body starts at this offset.
    Found(usize),
    Open,
    /// Its body starts and ends at these offsets.
    Read(Measured, usize, usize),
}

/// The named types. One that is used before its definition is looked for and read at once.
#[derive(Default)]
pub(super) struct Named<'a> {
    definitions: FxHashMap<Name<'a>, Definition>,
    /// The types that are one word, which are most of all that a text names.
    words: FxHashMap<&'a str, TypeHandle>,
    /// How far the text has been searched for definitions.
    searched: usize,
    pub(super) is_broken: bool,
    /// How many definitions are being read.
    open: usize,
    /// Up to where the text is known to have no typed pointer.
    pub(super) has_no_pointers_until: usize,
    /// The pointee of the last typed pointer, and where that pointer's text ends.
    pointee: Option<(TypeHandle, usize)>,
    /// Whether the text has one of LLVM 23's byte types.
    pub(super) has_bytes: bool,
}

impl<'a> Reader<'a, '_> {
    pub(super) fn ty(&mut self) -> Result<TypeHandle> {
        let Measured { ty, extent } = self.measured()?;
        self.original.inline_types = self.original.inline_types.saturating_add(extent.bytes);
        Ok(ty)
    }

    /// The pointee of the type that was just read, if that is a typed pointer.
    pub(super) fn pointee(&self) -> Option<TypeHandle> {
        self.types.pointee.filter(|last| last.1 == self.lexer.offset()).map(|last| last.0)
    }

    /// Reads `addrspace(...)`, if it comes next.
    pub(super) fn space(&mut self) -> Result<Option<AddressSpace>> {
        if !self.lexer.eat_keyword("addrspace") {
            return Ok(None);
        }
        self.lexer.expect("(")?;
        let start = self.lexer.offset();
        let space = if self.lexer.peek() == b'"' {
            let (name, layout) = (self.utf8()?, self.target.layout());
            match &*name {
                "A" => Ok(layout.alloca_space()),
                "G" => Ok(layout.global_space()),
                "P" => Ok(layout.program_space()),
                _ => text::lookup(&self.target, &name),
            }
        } else if let Some(name) = self.lexer.eat_word_with(Some) {
            text::lookup(&self.target, name)
        } else {
            AddressSpace::try_from(self.lexer.integer::<i128>()?)
        };
        let space = space.map_err(|problem| self.lexer.place(start, problem))?;
        self.lexer.expect(")").map(|()| Some(space))
    }

    /// Reads `%name = type ...`.
    pub(super) fn type_definition(&mut self) -> Result<()> {
        let (start, name) = (self.lexer.offset(), self.lexer.name(b'%')?);
        self.original.types.insert(self.lexer.since(start).into(), self.original.types.len());
        self.lexer.expect("=").and_then(|()| self.lexer.expect_keyword("type"))?;
        let body = self.lexer.offset();
        match *self.types.definitions.entry(name.clone()).or_insert(Definition::Found(body)) {
            Definition::Found(own) if own == body => self.type_body(name).map(drop),
            Definition::Read(_, own, end) if own == body => {
                self.lexer.seek(end);
                Ok(())
            }
            _ => Err(self.redefined(start, format!("%{name}")).about("the type")),
        }
    }

    fn type_body(&mut self, name: Name<'a>) -> Result<Measured> {
        let start = self.lexer.offset();
        self.types.definitions.insert(name.clone(), Definition::Open);
        self.types.open += 1;
        let mut read = || {
            let mut extent = Extent::default();
            let body = match self.lexer.eat_keyword("opaque") {
                true => None,
                false if self.at_struct() => Some(self.fields(&mut extent)?),
                false => return self.part(&mut extent).map(|ty| Measured { ty, extent }),
            };
            let name = identifier(&name)?;
            extent.bytes += ("struct<\"\", ()>".len() + name.as_ref().len()) as u64;
            let ty = StructType::get_named(self.ctx, name, body)?.into();
            self.within_limits(start, Measured { ty, extent })
        };
        let measured = read().inspect_err(|_| self.types.is_broken = true)?;
        self.types.open -= 1;
        self.types.definitions.insert(name, Definition::Read(measured, start, self.lexer.offset()));
        Ok(measured)
    }

    fn named_type(&mut self) -> Result<Measured> {
        let (start, name) = (self.lexer.offset(), self.lexer.name(b'%')?);
        let back = self.lexer.offset();
        match self.types.definitions.get(&name).copied().or_else(|| self.search(&name)) {
            Some(Definition::Read(measured, ..)) => Ok(measured),
            Some(Definition::Found(body)) => {
                self.lexer.seek(body);
                self.type_body(name).inspect(|_| self.lexer.seek(back))
            }
            Some(Definition::Open) => {
                Err(self.lexer.error_at(start, format!("the type `%{name}` holds itself")))
            }
            None => Err(self.undefined(start, format!("%{name}")).about("the type")),
        }
    }

    /// Notes the definitions further down, up to that of `wanted`.
    fn search(&mut self, wanted: &Name<'a>) -> Option<Definition> {
        let lexer = &mut self.lexer;
        let from = self.types.searched.max(lexer.offset());
        lexer.seek(from);
        while !lexer.at_end() && !self.types.definitions.contains_key(wanted) {
            let before = lexer.offset();
            if lexer.at("%")
                && let Ok(name) = lexer.name(b'%')
                && lexer.eat("=")
                && lexer.eat_keyword("type")
            {
                self.types.definitions.entry(name).or_insert(Definition::Found(lexer.offset()));
            } else if lexer.offset() == before {
                lexer.skip_token();
            }
        }
        self.types.searched = lexer.offset();
        self.types.definitions.get(wanted).copied()
    }

    fn measured(&mut self) -> Result<Measured> {
        let start = self.lexer.offset();
        let mut measured = match self.lexer.peek() {
            b'%' => self.named_type()?,
            b'{' | b'[' | b'<' | b't' => {
                self.compound().and_then(|it| self.within_limits(start, it))?
            }
            _ => Measured { ty: self.word_type()?, extent: Extent::default() },
        };
        loop {
            measured = match self.lexer.peek() {
                b'(' => {
                    self.function_type(measured).and_then(|it| self.within_limits(start, it))?
                }
                // A pointer of LLVM 14 and before.
                b'*' | b'a' if self.lexer.at("*") || self.lexer.at("addrspace(") => {
                    let space = self.space()?.unwrap_or_default();
                    self.lexer.expect("*")?;
                    self.types.pointee = Some((measured.ty, self.lexer.offset()));
                    Measured { ty: pointer(self.ctx, space), extent: Extent::default() }
                }
                _ => return Ok(measured),
            };
        }
    }

    fn within_limits(&self, start: usize, measured: Measured) -> Result<Measured> {
        let problem = match measured.extent {
            Extent { depth, .. } if depth > limits::NESTING => {
                limits::exceeded("nesting is deeper", limits::NESTING)
            }
            Extent { parts, .. } if parts > limits::CONSTANT_LENGTH => {
                limits::exceeded("this type has more parts", limits::CONSTANT_LENGTH)
            }
            _ => return Ok(measured),
        };
        Err(self.lexer.place(start, problem))
    }

    fn word_type(&mut self) -> Result<TypeHandle> {
        let (start, word) =
            (self.lexer.offset(), self.lexer.eat_word_with(Some).unwrap_or_default());
        if word == "ptr"
            && let Some(space) = self.space()?
        {
            return Ok(pointer(self.ctx, space));
        }
        match self.types.words.get(word) {
            Some(&known) => Ok(known),
            None => {
                self.new_word_type(word, start).inspect(|&ty| _ = self.types.words.insert(word, ty))
            }
        }
    }

    fn new_word_type(&mut self, word: &str, start: usize) -> Result<TypeHandle> {
        if word == "ptr" {
            return Ok(pointer(self.ctx, AddressSpace::DEFAULT));
        } else if let Some(digits) = word
            .strip_prefix(['i', 'b'])
            .filter(|rest| !rest.is_empty() && rest.bytes().all(|byte| byte.is_ascii_digit()))
        {
            // LLVM 22 copies bytes as integers.
            self.types.has_bytes |= word.starts_with('b');
            let (width, limit) = (digits.parse().unwrap_or(u32::MAX), limits::INTEGER_WIDTH);
            let wrong = || {
                self.lexer.error_at(
                    start,
                    format!("an integer must have from 1 to the limit of {limit} bits"),
                )
            };
            return (1..=limit)
                .contains(&width)
                .then(|| integer_type(self.ctx, width))
                .ok_or_else(wrong);
        } else if word == "void" {
            return Ok(void(self.ctx));
        }
        let float = FLOAT_KEYWORDS.iter().find(|row| row.1 == word).map(|row| row.0.ty(self.ctx));
        float.or_else(|| opaque::called(self.ctx, word)).ok_or_else(|| match word {
            "ppc_fp128" | "x86_mmx" | "label" => {
                self.unsupported(start, format_args!("the type `{word}`"))
            }
            _ => {
                self.lexer.seek(start);
                self.lexer.expected("a type")
            }
        })
    }

    /// Reads a type inside another, whose `extent` grows by it.
    fn part(&mut self, extent: &mut Extent) -> Result<TypeHandle> {
        self.lexer.enter()?;
        let skipped = if self.types.open > 0 { self.skip_typed_pointer()? } else { None };
        let part = match skipped {
            Some(space) => Measured { ty: pointer(self.ctx, space), extent: Extent::default() },
            None => self.measured()?,
        };
        self.lexer.leave();
        extent.depth = extent.depth.max(part.extent.depth + 1);
        extent.parts += part.extent.parts + 1;
        extent.bytes = extent.bytes.saturating_add(part.extent.bytes + "i32, ".len() as u64);
        Ok(part.ty)
    }

    fn member(&mut self, extent: &mut Extent) -> Result<TypeHandle> {
        let (start, ty) = (self.lexer.offset(), self.part(extent)?);
        if is_member(self.ctx, ty) {
            Ok(ty)
        } else {
            Err(self.lexer.error_at(start, format!("a type cannot hold {}", show(self.ctx, ty))))
        }
    }

    fn at_struct(&mut self) -> bool {
        let start = self.lexer.offset();
        self.lexer.eat("<");
        let found = self.lexer.at("{");
        self.lexer.seek(start);
        found
    }

    fn fields(
        &mut self,
        extent: &mut Extent,
    ) -> Result<(Vec<TypeHandle>, pliron_llvm::types::StructLayout)> {
        let (is_packed, mut fields) = (self.lexer.eat("<"), Vec::new());
        self.lexer.expect("{")?;
        self.items("}", |r| r.member(extent).map(|field| fields.push(field)))?;
        if is_packed {
            self.lexer.expect(">")?;
        }
        Ok((fields, is_packed.into()))
    }

    fn compound(&mut self) -> Result<Measured> {
        let (start, mut extent) = (self.lexer.offset(), Extent::default());
        let ty = if self.lexer.eat("[") {
            let length = self.lexer.count("elements", i64::MAX as u64)?;
            let element = self.lexer.expect_keyword("x").and_then(|()| self.member(&mut extent))?;
            self.lexer.expect("]").map(|()| ArrayType::get(self.ctx, element, length).into())?
        } else if self.at_struct() {
            self.fields(&mut extent).map(|body| StructType::get_unnamed(self.ctx, body).into())?
        } else if self.lexer.eat("<") {
            self.vector(&mut extent).map_err(|problem| self.lexer.place(start, problem))?
        } else if self.lexer.eat_keyword("target") {
            self.target_type(&mut extent)?
        } else {
            self.word_type()?
        };
        Ok(Measured { ty, extent })
    }

    fn vector(&mut self, extent: &mut Extent) -> Result<TypeHandle> {
        let kind = if self.lexer.eat_keyword("vscale") {
            self.lexer.expect_keyword("x").map(|()| VectorTypeKind::Scalable)?
        } else {
            VectorTypeKind::Fixed
        };
        let lanes = self.lexer.count("lanes", limits::VECTOR_LENGTH)? as u32;
        ensure!(lanes > 0, "a vector must have a lane");
        let element = self.lexer.expect_keyword("x").and_then(|()| self.part(extent))?;
        let ty = VectorType::get(self.ctx, element, lanes, kind).into();
        ensure!(VECTOR.allows(self.ctx, ty), "a vector cannot hold {}", show(self.ctx, element));
        self.lexer.expect(">").map(|()| ty)
    }

    fn target_type(&mut self, extent: &mut Extent) -> Result<TypeHandle> {
        let name = self.lexer.expect("(").and_then(|()| self.utf8())?;
        let mut ty = TargetType { name, types: Vec::new(), numbers: Vec::new() };
        while self.lexer.eat(",") {
            if ty.numbers.is_empty() && !self.lexer.peek().is_ascii_digit() {
                ty.types.push(self.part(extent)?)
            } else {
                ty.numbers.push(self.lexer.integer()?)
            }
        }
        self.lexer.expect(")").map(|()| ty.handle(self.ctx))
    }

    fn function_type(&mut self, result: Measured) -> Result<Measured> {
        let (start, mut inputs, mut is_variadic) = (self.lexer.offset(), Vec::new(), false);
        let mut extent = Extent { depth: result.extent.depth + 1, ..result.extent };
        self.lexer.expect("(")?;
        self.items(")", |r| {
            is_variadic = r.dots()?;
            if is_variadic { Ok(()) } else { r.part(&mut extent).map(|ty| inputs.push(ty)) }
        })?;
        let mut values = inputs.iter().chain(Some(&result.ty).filter(|&&ty| ty != void(self.ctx)));
        if let Some(&wrong) = values.find(|&&ty| !VALUE.allows(self.ctx, ty)) {
            return Err(self.lexer.error_at(
                start,
                format!("a function cannot take or return {}", show(self.ctx, wrong)),
            ));
        }
        Ok(Measured { ty: FuncType::get(self.ctx, result.ty, inputs, is_variadic).into(), extent })
    }

    /// Reads the `...` that ends a list of parameters, if it comes next.
    pub(super) fn dots(&mut self) -> Result<bool> {
        let found = self.lexer.eat("...");
        if found && !self.lexer.at(")") { Err(self.lexer.expected("`)`")) } else { Ok(found) }
    }
}
