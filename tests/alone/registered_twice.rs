//! Syntax is registered for a whole program, so names that clash need a program of their own.

use pliron::context::Context;
use pliron::derive::{pliron_attr, pliron_type};
use pliron_ptr::syntax::parse::{self, Source};
use pliron_ptr::syntax::{attr_syntax, define_ops, type_syntax};

define_ops! {
    /// Takes the name of one of our ops.
    LoadOp = "mine.load" as "ptr.load" => |spec| spec.format("attr-dict");
}

#[pliron_type(name = "mine.vector", format, generate_get = true, verifier = "succ")]
#[derive(Debug, PartialEq, Eq, Hash)]
struct VectorType;
type_syntax!(VectorType as "vector", |p| Ok(VectorType::get(p.ctx).into()), |_, _| {});

#[pliron_attr(name = "mine.null", format, verifier = "succ")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct NullAttr;
attr_syntax!(NullAttr as "ptr.null");

const CLASHES: &str = "the attribute `ptr.null` is registered twice, \
    and the op `ptr.load` is registered twice, and the type `vector` is registered twice";

#[test]
fn no_text_is_read() {
    let ctx = &mut Context::new();
    let errors = parse::module(ctx, Source::new("", ""), Default::default()).err().unwrap();
    assert_eq!(errors[0].message(), CLASHES);
    assert_eq!(parse::ty(ctx, "i8").unwrap_err().message(), CLASHES);
}

#[test]
fn no_tool_runs() {
    assert!(ptr_tests::refusal("--list-passes", "").contains(CLASHES));
}
