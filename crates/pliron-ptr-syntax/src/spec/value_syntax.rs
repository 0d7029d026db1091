//! The MLIR syntax of a dialect's types and attributes.

use pliron::r#type::Type;

use crate::prelude::*;

/// The [model](crate::model) that [`type_syntax!`](crate::type_syntax) attaches.
#[derive(Debug)]
pub struct TypeSyntax {
    /// The name after `!`. One without a dot is a builtin keyword, as `memref` is, and has no `!`.
    pub name: &'static str,
    /// Reads what follows the name.
    pub parse: fn(&mut Parser<'_>) -> Result<TypeHandle>,
    /// Writes what follows the name.
    pub print: fn(&dyn Type, &mut Printer<'_>),
}

impl Model for TypeSyntax {}

/// The [model](crate::model) that [`attr_syntax!`](crate::attr_syntax) attaches.
#[derive(Debug)]
pub struct AttrSyntax {
    /// The name after `#`. One without a dot is a builtin keyword, as `strided` is, and has no `#`.
    pub name: &'static str,
    /// Reads what follows the name; without it, the attribute is kept as its text.
    pub parse: Option<fn(&mut Parser<'_>) -> Result<AttrObj>>,
    /// Writes what follows the name.
    pub print: fn(&dyn Attribute, &mut Printer<'_>),
}

impl Model for AttrSyntax {}

/// Gives a type its MLIR syntax: `type_syntax!(Type as "dialect.name", parse, print)`.
///
/// `parse` takes the parser after the name and returns a `TypeHandle`; `print` takes the type and
/// the printer after the name.
#[macro_export]
macro_rules! type_syntax {
    ($ty:ty as $name:literal, $parse:expr, $print:expr $(,)?) => {
        $crate::attach!($ty => $crate::spec::TypeSyntax {
            name: $name,
            parse: $parse,
            print: |ty, printer| {
                let print: fn(&$ty, &mut $crate::print::Printer<'_>) = $print;
                print(ty.downcast_ref().expect("the model is attached to this type"), printer)
            },
        });
    };
}

/// Gives an attribute its MLIR syntax: `attr_syntax!(Attr as "dialect.name", parse, print)`.
///
/// `parse` takes the parser after the name and returns the attribute; `print` takes the attribute
/// and the printer after the name. Without both, the name is all there is to a unit struct.
#[macro_export]
macro_rules! attr_syntax {
    ($attr:ident as $name:literal) => {
        $crate::attr_syntax!($attr as $name, |_| Ok($attr), |_, _| {});
    };
    ($attr:ty as $name:literal, $parse:expr, $print:expr $(,)?) => {
        $crate::attach!($attr => $crate::spec::AttrSyntax {
            name: $name,
            parse: Some(|parser| {
                let parse: fn(&mut $crate::parse::Parser<'_>) -> $crate::Result<$attr> = $parse;
                Ok(parse(parser)?.into())
            }),
            print: |attr, printer| {
                let print: fn(&$attr, &mut $crate::print::Printer<'_>) = $print;
                print(attr.downcast_ref().expect("the model is attached to this attribute"), printer)
            },
        });
    };
}

/// Lets the attributes with these MLIR names be read as
/// [`VerbatimAttr`](crate::builtin::VerbatimAttr)s, for a [`Codec`](crate::spec::Codec) to interpret.
#[macro_export]
macro_rules! verbatim_attrs {
    ($($name:literal),+ $(,)?) => {$(
        const _: () = {
            struct Subject;
            $crate::attach!(Subject => $crate::spec::AttrSyntax { name: $name, parse: None, print: |_, _| {} });
        };
    )+};
}
