//! Types.

use pliron::builtin::type_interfaces::FunctionTypeInterface;
use pliron::builtin::types::{FunctionType, IntegerType, UnitType};
use pliron::printable::Printable;

use super::Printer;
use crate::builtin::VectorType;
use crate::builtin::{ComplexType, DYNAMIC, IndexType, TensorType, TupleType, VerbatimType};
use crate::prelude::*;
use crate::spec::TypeSyntax;

impl Printer<'_> {
    /// Writes a type. One with no MLIR syntax is written as `!pliron.type<"its pliron text">`.
    pub fn ty(&mut self, ty: TypeHandle) -> &mut Self {
        // Inside another type, the text may depend on what encloses it.
        if self.in_type {
            return self.new_type(ty);
        }
        if let Some(known) = self.known_types.get(&ty) {
            self.out.extend_from_within(known.clone());
            return self;
        }
        let start = self.out.len();
        self.in_type = true;
        self.new_type(ty).in_type = false;
        self.known_types.insert(ty, start..self.out.len());
        self
    }

    /// Writes types with commas between.
    pub fn types(&mut self, types: &[TypeHandle]) -> &mut Self {
        self.separated(types, |p, &ty| p.ty(ty))
    }

    /// Writes what follows the `->` of a function.
    pub fn result_types(&mut self, results: &[TypeHandle]) -> &mut Self {
        match *results {
            [only] if !ir::is::<FunctionType>(self.ctx, only) => self.ty(only),
            _ => self.text("(").types(results).text(")"),
        }
    }

    /// Writes `(inputs) -> results`.
    pub fn function_type(&mut self, inputs: &[TypeHandle], results: &[TypeHandle]) -> &mut Self {
        self.text("(").types(inputs).text(") -> ").result_types(results)
    }

    /// Writes an integer, or `?` for [`DYNAMIC`].
    pub fn integer_or_dynamic(&mut self, value: i64) -> &mut Self {
        if value == DYNAMIC { self.text("?") } else { self.number(value) }
    }

    /// Writes the sizes in front of an element type, or `*x` for none.
    pub fn sizes(&mut self, sizes: Option<&[i64]>) -> &mut Self {
        match sizes {
            Some(sizes) => sizes.iter().fold(self, |p, &size| p.integer_or_dynamic(size).text("x")),
            None => self.text("*x"),
        }
    }

    fn new_type(&mut self, handle: TypeHandle) -> &mut Self {
        let ctx = self.ctx;
        let ty = &*handle.deref(ctx);
        if let Some(syntax) = model::of_type::<TypeSyntax>(ctx, handle) {
            (syntax.print)(
                ty,
                self.text(if syntax.name.contains('.') { "!" } else { "" }).text(syntax.name),
            );
            self
        } else if let Some(integer) = ty.downcast_ref::<IntegerType>() {
            self.text(&integer.disp(ctx).to_string())
        } else if let Some(kind) = FloatKind::of(ctx, handle) {
            self.text(kind.name())
        } else if ty.is::<IndexType>() {
            self.text("index")
        } else if ty.is::<UnitType>() {
            self.text("none")
        } else if let Some(function) = ty.downcast_ref::<FunctionType>() {
            self.function_type(&function.arg_types(), &function.res_types())
        } else if let Some(TensorType { sizes, element, encoding }) = ty.downcast_ref() {
            self.text("tensor<").sizes(sizes.as_deref()).ty(*element);
            encoding.iter().fold(self, |p, encoding| p.text(", ").attribute(&**encoding)).text(">")
        } else if let Some(shape) = Shape::of(ctx, handle)
            .filter(|shape| shape.is_vector && (!self.is_quoted || ty.is::<VectorType>()))
        {
            self.text("vector<");
            for (position, &size) in shape.sizes.iter().enumerate() {
                let (open, close) = if position < 64 && shape.scalable >> position & 1 == 1 {
                    ("[", "]x")
                } else {
                    ("", "x")
                };
                self.text(open).number(size).text(close);
            }
            self.ty(shape.element).text(">")
        } else if let Some(ComplexType { element }) = ty.downcast_ref() {
            self.text("complex<").ty(*element).text(">")
        } else if let Some(TupleType { members }) = ty.downcast_ref() {
            self.text("tuple<").types(members).text(">")
        } else if let Some(VerbatimType { text }) = ty.downcast_ref() {
            self.text(text)
        } else {
            self.text("!pliron.type<").string(handle.disp(ctx).to_string()).text(">")
        }
    }
}
