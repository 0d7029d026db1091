//! The types whose values a program cannot look into: tokens, metadata and the targets' own.

use pliron::derive::pliron_type;
use pliron::r#type::Type;
use pliron_ptr::layout::{self, HasLayout};
use pliron_ptr_syntax::ir::is;
use pliron_ptr_syntax::spec::{codec, rule::Rule};
use pliron_ptr_syntax::{quoted_syntax, type_syntax};

use crate::metadata::{Operand, Store};

use super::types::pointer;
use crate::prelude::*;

/// Defines the types that are one word, which is the same in LLVM and after MLIR's `!llvm.`.
macro_rules! words {
    ($($name:ident = $id:literal as $mlir:literal;)+) => {
        $(
            #[pliron_type(name = $id, format, generate_get = true, verifier = "succ")]
            #[derive(Debug, PartialEq, Eq, Hash)]
            pub(crate) struct $name;
            type_syntax!($name as $mlir, |p| Ok($name::get(p.ctx).into()), |_, _| {});
        )+

        /// The type that LLVM calls `word`.
        pub(crate) fn called(ctx: &Context, word: &str) -> Option<TypeHandle> {
            None$(.or_else(|| (word == &$mlir["llvm.".len()..]).then(|| $name::get(ctx).into())))+
        }

        /// LLVM's keyword for `ty`, if it is one of these types.
        pub(crate) fn keyword(ctx: &Context, ty: TypeHandle) -> Option<&'static str> {
            None$(.or(is::<$name>(ctx, ty).then(|| &$mlir["llvm.".len()..])))+
        }
    };
}

words! {
    TokenType = "ptr_llvm.token" as "llvm.token";
    MetadataType = "ptr_llvm.metadata" as "llvm.metadata";
    TileType = "ptr_llvm.x86_amx" as "llvm.x86_amx";
}

/// `!llvm.target<"spirv.Image", !llvm.void, 1, 0>`
#[pliron_type(name = "ptr_llvm.target", verifier = "succ")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TargetType {
    pub(crate) name: String,
    pub(crate) types: Vec<TypeHandle>,
    pub(crate) numbers: Vec<u32>,
}

quoted_syntax!(type TargetType);
type_syntax!(TargetType as "llvm.target", |p| p.enclosed("<", ">", parse_target), |ty, p| {
    p.text("<").string(&ty.name);
    for &inner in &ty.types {
        p.text(", ").ty(inner);
    }
    for &number in &ty.numbers {
        p.text(", ").number(number);
    }
    p.text(">");
});

attach! {
    TargetType => HasLayout(|ty, ctx, target| {
        let is_handle = ty.downcast_ref::<TargetType>().is_some_and(|ty| ty.name.starts_with("spirv."));
        ensure!(is_handle, "only its target knows the size of this type");
        layout::of(ctx, target, pointer(ctx, AddressSpace::DEFAULT))
    }),
}

impl TargetType {
    pub(crate) fn handle(self, ctx: &Context) -> TypeHandle {
        Type::instantiate(self, ctx).into()
    }
}

fn parse_target(p: &mut Parser<'_>) -> Result<TypeHandle> {
    let name = String::from_utf8(p.string()?.into_owned());
    let name = name.map_err(|_| error!("the name of a target's type must be UTF-8"))?;
    let mut ty = TargetType { name, types: Vec::new(), numbers: Vec::new() };
    while p.eat(",") {
        if ty.numbers.is_empty() && !p.peek().is_ascii_digit() {
            ty.types.push(p.ty()?)
        } else {
            ty.numbers.push(p.integer()?)
        }
    }
    Ok(ty.handle(p.ctx))
}

pub(crate) const METADATA_VALUE: Prop =
    Prop::field("value", key!("ptr_metadata_value"), &codec::ANY).required();

define_ops! {
    /// `ptr.llvm.metadata #node`: a node, a string or a constant, as the argument of an intrinsic.
    MetadataOp = "ptr_llvm.metadata_value" as "ptr.llvm.metadata" => |spec| spec
        .results(&[OpResult::one("result", Rule::new("`!llvm.metadata`", is::<MetadataType>))])
        .props(&[METADATA_VALUE])
        .format("($value) attr-dict : type($result)")
        .verifier(verify_metadata);
    /// `llvm.mlir.none`: the token `none`.
    NoneOp = "ptr_llvm.none" as "llvm.mlir.none" => |spec| spec
        .results(&[OpResult::one("result", Rule::new("`!llvm.token`", is::<TokenType>))])
        .format("attr-dict : type($result)");
}

fn verify_metadata(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let (value, mut store) = (METADATA_VALUE.get_any(ctx, op), Store::of_mut(ctx));
    match store.operand(ctx, &*value.expect("the property is required"))? {
        Operand::Null => Err(error!("cannot be null metadata")),
        Operand::Node(node) => store.check_is_single(node),
        _ => Ok(()),
    }
}
