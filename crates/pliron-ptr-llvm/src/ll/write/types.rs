//! Types and address spaces.

use pliron_llvm::types::VoidType;
use pliron_ptr::text::SpaceNames;
use pliron_ptr_syntax::ir::{downcast, is};

use super::Writer;
use super::typed::NEUTRAL;
use crate::ir::opaque::{self, TargetType};
use crate::ir::symbol::UNNAMED;
use crate::ir::types::FLOAT_KEYWORDS;
use crate::ir::types::{signature, space_of, struct_name};
use crate::ll::original::Original;
use crate::lower::Types;
use crate::prelude::*;
use crate::version::Part;

#[derive(Default)]
pub(super) struct Spellings {
    /// Types in attributes are still as they were read.
    lowered: Types,
    known: FxHashMap<TypeHandle, String>,
    named: FxHashSet<Vec<u8>>,
    definitions: String,
}

impl Spellings {
    /// The lines that define the named structs, in the order of the `original`.
    pub(super) fn definitions(&self, original: Option<&Original>) -> String {
        let mut lines: Vec<_> = self.definitions.split_inclusive('\n').collect();
        if let Some(original) = original {
            let rank = |line: &str| {
                let name = line.split(" = type ").next().unwrap_or(line);
                original.types.get(name).copied().unwrap_or(usize::MAX)
            };
            if original.part_items.is_some() {
                return lines.iter().map(|line| format!("{} {line}", rank(line))).collect();
            }
            lines.sort_by_cached_key(|line| rank(line));
        }
        if lines.is_empty() { String::new() } else { format!("\n{}", lines.concat()) }
    }
}

impl Writer<'_> {
    pub(super) fn ty(&mut self, ty: TypeHandle) -> &mut Self {
        if let Some(known) = self.types.known.get(&ty) {
            self.out.push_str(known);
            return self;
        }
        let start = self.out.len();
        match self.types.lowered.lower(self.ctx, &self.env.target, ty) {
            Ok(lowered) => self.new_type(lowered),
            Err(problem) => self.cannot_spell(problem),
        };
        if self.unspelled.is_none() {
            self.types.known.insert(ty, self.out[start..].to_owned());
        }
        self
    }

    /// ` addrspace(N)`
    pub(super) fn space(&mut self, space: AddressSpace) -> &mut Self {
        let (env, number) = (self.env, u32::from(space));
        if !self.consumer.is_latest() {
            self.spelling(Part::Space, env.target.space_name(space).unwrap_or_default());
        }
        self.text(" addrspace(");
        match (self.names, env.target.space_name(space)) {
            (SpaceNames::Name, Some(name)) => self.text(name),
            (SpaceNames::Comment, Some(name)) => {
                self.text("/* ").text(name).text(" */ ").number(number)
            }
            _ => self.number(number),
        }
        .text(")")
    }

    pub(super) fn space_unless_default(&mut self, space: AddressSpace) -> &mut Self {
        if space == AddressSpace::DEFAULT { self } else { self.space(space) }
    }

    /// `(a, b, ...)`
    pub(super) fn parameter_types(
        &mut self,
        types: &[TypeHandle],
        pointees: &[Option<TypeHandle>],
        is_variadic: bool,
    ) -> &mut Self {
        let pointees = pointees.iter().copied().chain(std::iter::repeat(None));
        self.text("(")
            .separated(types.iter().zip(pointees), |w, (&ty, pointee)| {
                w.parameter_type(ty, pointee)
            })
            .close_parameters(types, is_variadic)
    }

    pub(super) fn close_parameters(
        &mut self,
        types: &[TypeHandle],
        is_variadic: bool,
    ) -> &mut Self {
        let dots = if types.is_empty() { "...)" } else { ", ...)" };
        self.text(if is_variadic { dots } else { ")" })
    }

    fn new_type(&mut self, ty: TypeHandle) -> &mut Self {
        let ctx = self.ctx;
        let array = downcast::<ArrayType>(ctx, ty).map(|array| (array.size(), array.elem_type()));
        if let Some(width) = integer_width(ctx, ty) {
            self.text("i").number(width)
        } else if self.is_spelled_as_bits(ty) {
            self.text("i16")
        } else if let Some((_, name)) =
            FLOAT_KEYWORDS.iter().find(|row| Some(row.0) == FloatKind::of(ctx, ty))
        {
            self.mnemonic(name)
        } else if let Some(shape) = Shape::of(ctx, ty) {
            let is_scalable =
                shape.scalable != 0 && self.spelling(Part::Keyword, "vscale").is_some();
            self.text(if is_scalable { "<vscale x " } else { "<" })
                .number(shape.sizes[0])
                .text(" x ")
                .ty(shape.element)
                .text(">")
        } else if let Some(space) = space_of(ctx, ty) {
            if self.is_typed() {
                return self.pointer_to(ty, NEUTRAL);
            }
            self.text("ptr").space_unless_default(space)
        } else if let Some((length, element)) = array {
            self.text("[").number(length).text(" x ").ty(element).text("]")
        } else if signature(ctx, ty).is_some() {
            self.function_type(ty, &[])
        } else if is::<StructType>(ctx, ty) {
            self.struct_type(ty)
        } else if is::<VoidType>(ctx, ty) {
            self.text("void")
        } else if let Some(word) = opaque::keyword(ctx, ty) {
            self.spelling(Part::Keyword, word);
            self.text(word)
        } else if let Some(own) = downcast::<TargetType>(ctx, ty).map(|own| own.clone()) {
            self.spelling(Part::Keyword, "target");
            self.text("target(").string(own.name);
            for inner in own.types {
                self.text(", ").ty(inner);
            }
            for number in own.numbers {
                self.text(", ").number(number);
            }
            self.text(")")
        } else {
            self.cannot_spell(error!("LLVM has no type {}", show(ctx, ty)))
        }
    }

    fn struct_type(&mut self, ty: TypeHandle) -> &mut Self {
        let Some(identifier) = downcast::<StructType>(self.ctx, ty).and_then(|ty| ty.name()) else {
            return self.struct_body(ty);
        };
        let name = struct_name(&identifier);
        if self.types.named.insert(name.to_vec()) {
            let definition = self
                .aside(|w| _ = w.struct_name(&name).text(" = type ").struct_body(ty).text("\n"));
            self.types.definitions += &definition;
        }
        self.struct_name(&name)
    }

    fn struct_name(&mut self, name: &[u8]) -> &mut Self {
        let number = name
            .strip_prefix(UNNAMED.as_bytes())
            .and_then(|digits| str::from_utf8(digits).ok()?.parse::<u32>().ok());
        match number {
            Some(number) => self.text("%").number(number),
            None => self.text("%").name(name),
        }
    }

    fn struct_body(&mut self, ty: TypeHandle) -> &mut Self {
        let body = downcast::<StructType>(self.ctx, ty).filter(|ty| !ty.is_opaque());
        match body.map(|ty| ty.fields().collect::<Vec<_>>()) {
            Some(fields) => self.members(ty, fields, Self::ty),
            None => self.text("opaque"),
        }
    }

    /// The members of a struct, array or vector, in the brackets of its type.
    pub(super) fn members<T>(
        &mut self,
        ty: TypeHandle,
        members: impl IntoIterator<Item = T>,
        write: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        let (open, close) =
            match downcast::<StructType>(self.ctx, ty).map(|ty| bool::from(ty.layout())) {
                Some(true) => ("<{ ", " }>"),
                Some(false) => ("{ ", " }"),
                None if is::<ArrayType>(self.ctx, ty) => ("[", "]"),
                None => ("<", ">"),
            };
        let start = self.text(open).out.len();
        if self.separated(members, write).out.len() == start && self.original.is_some() {
            self.out.truncate(start - open.len() + open.trim_end().len());
            return self.text(close.trim_start());
        }
        self.text(close)
    }
}
