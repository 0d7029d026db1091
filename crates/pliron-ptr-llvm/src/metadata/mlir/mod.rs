//! Nodes in MLIR's text, and so in the quoted attributes of pliron's.
//!
//! The syntax is MLIR 22's with more fields and kinds, and one rule less: a self reference need not
//! stand inside its definition. So each node is written once, as an alias, whatever its cycles.

mod merge;
mod parse;
mod partition;
mod print;
mod syntax;

use pliron_ptr_syntax::attach;
use pliron_ptr_syntax::print::Handle;
use pliron_ptr_syntax::spec::AttrSyntax;

pub(crate) use parse::{node, node_of_kind};

use super::names::DEFINITION;
use super::{Kind, NodeAttr, Operand};

/// Gives a name in MLIR's text to a function that reads what follows it.
macro_rules! attribute {
    ($name:literal, $parse:expr) => {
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
pub(super) use attribute;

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

/// Whether MLIR makes such a node distinct though its text has no `id`.
pub(crate) fn is_distinct_by_kind(kind: Kind, operands: &[Operand]) -> bool {
    let number =
        |name| kind.position(name).and_then(|at| operands.get(at)).map_or(0, |o| o.number());
    match kind {
        // Classes, enumerations, structures and unions.
        Kind::CompositeType => matches!(number("tag"), 0x2 | 0x4 | 0x13 | 0x17),
        Kind::Subprogram => number("spFlags") & DEFINITION != 0,
        Kind::CompileUnit | Kind::GlobalVariable | Kind::AssignId => true,
        Kind::LexicalBlock | Kind::LexicalBlockFile => true,
        _ => false,
    }
}
