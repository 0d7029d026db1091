//! Declarations of what ops, types and attributes look like.
//!
//! One [`OpSpec`] gives an op its custom and generic MLIR syntax, its builder and the checks of its
//! operands, results and properties.
//!
//! # Formats
//! A format is the text after the op's name. Spaces in it are printed and ignored in reading.
//!
//! | Element | Stands for |
//! |---|---|
//! | `$name` | The operands, the property or the [region](OpSpec::named_regions) of that name. A property at its default is left out. |
//! | `type($name)` | The types of those operands or results. |
//! | `signature($name)` | A function type from those operands to all results. |
//! | `^` | The next successor, with its operands. |
//! | `attr-dict` | Every attribute and property that the format does not name. |
//! | `attr-dict-with-keyword` | `attr-dict` after the word `attributes`, so that a region can follow. |
//! | `{ ... }?` | A group that starts with a literal, an operand or a property, printed if anything in it is set. |
//! | `{ a \| b }*` | Such groups, or properties, in any order. |
//!
//! Anything else is a literal word or punctuation. A format must show every operand, region and
//! successor, and the type of each result that is not inferred; otherwise the op does not compile.
//! A region's entry block declares its arguments in its label.
//!
//! ```
//! use pliron_ptr_syntax::spec::{Operand, OpResult, rule};
//! use pliron_ptr_syntax::{define_ops, parse, print};
//!
//! define_ops! {
//!     /// Doubles an integer.
//!     TwiceOp = "doc.twice" as "doc.twice" => |spec| spec
//!         .operands(&[Operand::one("value", rule::INTEGER_LIKE)])
//!         .results(&[OpResult::like("result", 0)])
//!         .format("$value attr-dict : type($value)");
//! }
//!
//! let ctx = &mut pliron::context::Context::new();
//! let source = parse::Source::new("twice.mlir", r#"%x = "doc.twice"(%x) : (i32) -> i32"#);
//! let module = parse::module(ctx, source, Default::default())?;
//! assert!(print::module(ctx, module, Default::default()).contains("%0 = doc.twice %0 : i32"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod builder;
mod check;
pub mod codec;
mod declaration;
mod define;
mod describe;
mod family;
mod fault;
pub(crate) mod format;
mod op;
mod prop;
mod prop_value;
pub(crate) mod registry;
pub mod rule;
#[doc(hidden)]
pub mod signature;
mod value_syntax;

pub use builder::OpBuilder;
pub(crate) use builder::append;
pub use check::verify;
pub use family::Family;
pub(crate) use op::{Arity, Form};
pub use op::{OpResult, OpSpec, Operand, Successors, name_of, operand_group};
pub use prop::{Codec, Prop};
pub use prop_value::{PropAttr, PropValue};
pub use registry::check_names;
pub use value_syntax::{AttrSyntax, TypeSyntax};
