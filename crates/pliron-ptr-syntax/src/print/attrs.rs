//! Attributes and locations.

use pliron::builtin::attributes::IntegerAttr;
use pliron::dyn_clone::clone_box;
use pliron::printable::Printable;

use super::{Handle, Printer, write_name};
use crate::builtin::{
    DenseArrayAttr, DenseAttr, FloatAttr, IndexAttr, SymbolRefAttr, VerbatimAttr, constant_type,
    string_bytes,
};
use crate::location::{Pair, file_name, stated};
use crate::prelude::*;
use crate::spec::AttrSyntax;

/// As in MLIR, a dense constant with more elements is written as hexadecimal bytes.
const MAX_SPELLED: u64 = 100;

impl Printer<'_> {
    /// Writes an attribute. One with no MLIR syntax is written as `#pliron.attr<"its pliron text">`.
    pub fn attribute(&mut self, attr: &dyn Attribute) -> &mut Self {
        if let Some(syntax) = model::of_attr::<AttrSyntax>(attr) {
            (syntax.print)(
                attr,
                self.text(if syntax.name.contains('.') { "#" } else { "" }).text(syntax.name),
            );
            self
        } else if self.try_number(attr) {
            let ty = constant_type(self.ctx, attr).filter(|&ty| !is_bool(self.ctx, ty));
            ty.into_iter().fold(self, |p, ty| p.text(" : ").ty(ty))
        } else if let Some(bytes) = string_bytes(attr) {
            self.string(bytes)
        } else if attr.is::<UnitAttr>() {
            self.text("unit")
        } else if let Some(ty) = attr.downcast_ref::<TypeAttr>() {
            self.ty(ty.clone().into())
        } else if let Some(VecAttr(elements)) = attr.downcast_ref() {
            self.text("[").separated(elements, |p, element| p.attribute(&**element)).text("]")
        } else if let Some(dictionary) = attr.downcast_ref::<DictionaryAttr>() {
            self.dictionary(dictionary)
        } else if let Some(SymbolRefAttr(path)) = attr.downcast_ref() {
            path.iter().enumerate().fold(self, |p, (depth, name)| {
                p.text(if depth > 0 { "::" } else { "" }).symbol(name)
            })
        } else if let Some(dense) = attr.downcast_ref::<DenseAttr>() {
            self.dense_without_type(dense).text(" : ").ty(dense.ty())
        } else if let Some(array) = attr.downcast_ref::<DenseArrayAttr>() {
            self.dense_array(array)
        } else if let Some(VerbatimAttr(text)) = attr.downcast_ref() {
            self.text(text)
        } else {
            let owned: AttrObj = clone_box(attr);
            let text = owned.disp(self.ctx).to_string();
            self.text("#pliron.attr<").string(text).text(">")
        }
    }

    /// Writes `{name = value, flag}`.
    pub fn dictionary(&mut self, dictionary: &DictionaryAttr) -> &mut Self {
        self.text("{").separated(dictionary.iter(), |p, (name, value)| {
            write_name(&mut p.out, name.as_bytes());
            if value.is::<UnitAttr>() { p } else { p.text(" = ").attribute(&**value) }
        });
        self.text("}")
    }

    /// Writes a space and a dictionary, unless it is empty.
    pub fn optional_dictionary(&mut self, dictionary: Option<&DictionaryAttr>) -> &mut Self {
        dictionary
            .filter(|dictionary| !dictionary.is_empty())
            .into_iter()
            .fold(self, |p, dictionary| p.text(" ").dictionary(dictionary))
    }

    /// Writes an integer or float attribute without its type.
    pub fn number_of(&mut self, attr: &dyn Attribute) -> &mut Self {
        self.try_number(attr);
        self
    }

    fn try_number(&mut self, attr: &dyn Attribute) -> bool {
        if let Some(integer) = attr.downcast_ref::<IntegerAttr>() {
            let (value, ty) = (integer.value(), integer.get_type());
            match crate::builtin::integer_value(self.ctx, attr) {
                Some(truth) if is_bool(self.ctx, ty.into()) => {
                    self.text(if truth == 0 { "false" } else { "true" })
                }
                Some(small) => self.number(small),
                None => self.text(&value.to_string_decimal(ty.deref(self.ctx).prints_as_signed())),
            };
        } else if let Some(IndexAttr(index)) = attr.downcast_ref() {
            self.number(*index);
        } else if let Some(float) = FloatAttr::of(attr) {
            self.text(&float_text(float));
        } else {
            return false;
        }
        true
    }

    /// Writes `dense<...>` where its type is known, and so left out.
    pub fn dense_without_type(&mut self, dense: &DenseAttr) -> &mut Self {
        let shape = Shape::of(self.ctx, dense.ty()).expect("a dense constant has a shape");
        self.text("dense<");
        let is_boolean = crate::builtin::integer_width(self.ctx, shape.element) == Some(1);
        if !dense.is_splat() && !is_boolean && shape.count() > Some(MAX_SPELLED) {
            let digit = |bits: u8| char::from(b"0123456789ABCDEF"[usize::from(bits)]);
            self.text("\"0x");
            self.out
                .extend(dense.bytes().iter().flat_map(|byte| [digit(byte >> 4), digit(byte & 15)]));
            self.text("\"");
        } else if shape.count() != Some(0) {
            self.rows(dense, if dense.is_splat() { &[] } else { &shape.sizes }, &mut 0);
        }
        self.text(">")
    }

    fn rows(&mut self, dense: &DenseAttr, sizes: &[i64], next: &mut usize) -> &mut Self {
        let Some((&rows, inner)) = sizes.split_first() else {
            *next += 1;
            return self.number_of(&*dense.element(self.ctx, *next - 1));
        };
        self.text("[").separated(0..rows, |p, _| p.rows(dense, inner, next)).text("]")
    }

    fn dense_array(&mut self, DenseArrayAttr { element, values }: &DenseArrayAttr) -> &mut Self {
        self.text("array<").ty(*element).text(if values.is_empty() { "" } else { ": " });
        self.separated(values, |p, &value| match FloatKind::of(p.ctx, *element) {
            Some(kind) => p.number_of(&FloatAttr { kind, bits: value.cast_unsigned().into() }),
            None => p.number_of(&*integer_attr(p.ctx, *element, value.into())),
        });
        self.text(">")
    }

    /// Writes a space and `loc(...)`, if locations are wanted.
    pub(super) fn trailing_location(&mut self, location: &Location) -> &mut Self {
        if self.options.locations || Handle::is_in(stated(location)) {
            self.text(" loc(").location(location).text(")")
        } else {
            self
        }
    }

    /// Writes what stands inside `loc(...)`.
    pub fn location(&mut self, location: &Location) -> &mut Self {
        let location = stated(location);
        if let Some([start, Location::SrcPos { pos, .. }]) = Pair::Range.parts(location) {
            return self
                .location(start)
                .text(" to ")
                .number(pos.line.cast_unsigned())
                .text(":")
                .number(pos.column.cast_unsigned());
        }
        match location {
            Location::Unknown => self.text("unknown"),
            Location::SrcPos { src, pos } => self
                .string(file_name(self.ctx, *src))
                .text(":")
                .number(pos.line.cast_unsigned())
                .text(":")
                .number(pos.column.cast_unsigned()),
            Location::Named { name, child_loc } if child_loc.is_unknown() => self.string(name),
            Location::Named { name, child_loc } => {
                self.string(name).text("(").location(child_loc).text(")")
            }
            Location::CallSite { callee, caller } => {
                self.text("callsite(").location(callee).text(" at ").location(caller).text(")")
            }
            Location::Fused { metadata, locations } => {
                if let Some(attr) = metadata
                    && let Some(handle) = model::of_attr::<Handle>(&**attr)
                    && (handle.print_location)(&**attr, self)
                {
                    return self;
                }
                let p = metadata.iter().fold(self.text("fused"), |p, metadata| {
                    p.text("<").attribute(&**metadata).text(">")
                });
                p.text("[").separated(locations, Self::location).text("]")
            }
        }
    }
}

/// MLIR's six decimals if they read back as the same bits, then as many as needed, then the bits.
fn float_text(float: FloatAttr) -> String {
    let value = float.to_f64();
    let exact = |text: &String| {
        text.parse()
            .is_ok_and(|read: f64| read.is_finite() && FloatAttr::new(float.kind, read) == float)
    };
    let Some(text) = [format!("{value:.6e}"), format!("{:e}", value as f32), format!("{value:e}")]
        .into_iter()
        .find(exact)
    else {
        return format!("0x{:0digits$X}", float.bits, digits = float.kind.width() as usize / 4);
    };
    let (mantissa, exponent) = text.split_once('e').expect("the format has an exponent");
    let (sign, exponent) =
        exponent.strip_prefix('-').map_or(('+', exponent), |exponent| ('-', exponent));
    format!("{mantissa}{}e{sign}{exponent:0>2}", if mantissa.contains('.') { "" } else { ".0" })
}
