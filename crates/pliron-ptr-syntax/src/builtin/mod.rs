//! MLIR's builtin types, attributes and ops, where pliron has none of its own.
//!
//! pliron's serve for integers, the four common floats, function types, `none` (its unit type),
//! strings, arrays (its `VecAttr`), type attributes, `unit` and the module.

mod attrs;
mod dense;
mod distinct;
mod float;
mod integer;
mod ops;
mod shape;
mod types;

pub use attrs::{
    DenseArrayAttr, DictionaryAttr, RawStringAttr, SymbolRefAttr, VerbatimAttr, string_attr,
    string_bytes,
};
pub use dense::DenseAttr;
pub use distinct::DistinctAttr;
pub use float::{FloatAttr, FloatKind, is_float};
pub use integer::{
    IndexAttr, IndexType, bool_type, index_type, integer_attr, integer_type, integer_value,
    integer_width, is_bool, is_index, is_signless, u64_value, unsigned_value,
};
pub use ops::{MODULE_KIND, UnregisteredOp};
pub(crate) use ops::{UNREGISTERED, module_kind};
pub use shape::{
    DYNAMIC, Shape, Shaped, TensorType, VectorType, element_type, same_shape, with_element,
};
pub use types::{ComplexType, TupleType, VerbatimType};

use crate::prelude::*;

/// The type of a constant. A type attribute is no constant, though pliron calls it typed.
pub fn constant_type(ctx: &Context, attr: &dyn Attribute) -> Option<TypeHandle> {
    pliron::attribute::attr_type(attr, ctx).filter(|_| !attr.is::<TypeAttr>())
}
