//! Nodes and records in MLIR's text, and so in the quoted attributes of pliron's.
//!
//! The syntax is MLIR 22's with more fields and kinds, and one rule less: a self reference need not
//! stand inside its definition. So each node is written once, as an alias, whatever its cycles.

mod field;
mod merge;
mod parse;
mod partition;
mod print;
mod record;
mod syntax;

use pliron_ptr_syntax::attach;
use pliron_ptr_syntax::print::Handle;
use pliron_ptr_syntax::spec::AttrSyntax;

use crate::metadata::schema::nodes::each_kind;
use crate::metadata::schema::records::each_record;
use crate::metadata::{Kind, NodeAttr};

/// Gives a name in MLIR's text to a function that reads what follows it.
macro_rules! attribute {
    ($name:expr, $parse:expr) => {
        const _: () = {
            struct Subject;
            pliron_ptr_syntax::attach!(Subject => pliron_ptr_syntax::spec::AttrSyntax {
                name: $name,
                parse: Some($parse),
                print: |_, _| {},
            });
        };
    };
}

macro_rules! node {
    ($kind:ident, $name:literal) => {
        attribute!($name, |p| parse::node(p, Kind::$kind).map(Into::into));
    };
}

macro_rules! record {
    ($name:literal) => {
        attribute!(concat!("llvm.", $name), |p| record::parse(p, $name));
    };
}

each_kind!(node);
each_record!(record);
attribute!("llvm.di_null_type", |_| Ok(pliron::builtin::attributes::UnitAttr.into()));
attribute!("llvm.di_annotation", |p| parse::annotation(p).map(Into::into));
attribute!("ptr.undefined_node", |_| {
    Err(pliron_ptr_syntax::error!("this node was printed without its module, so it has no content")
        .with_help("print the whole module with `native::print_module` or `print::module`"))
});

attach! {
    NodeAttr => AttrSyntax {
        name: "",
        parse: None,
        print: |attr, p| print::reference(p, NodeAttr::node_of(attr).expect("it is the subject")),
    },
    NodeAttr => Handle { print_location: print::location },
}
