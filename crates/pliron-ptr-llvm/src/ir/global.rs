//! `llvm.mlir.global` and `llvm.mlir.addressof`.

use pliron_llvm::attributes::{AddressSpaceAttr, LinkageAttr as Linkage};
use pliron_llvm::ops::{AddressOfOp, PoisonOp, ReturnOp, UndefOp};
use pliron_ptr::effects::{SymbolUser, TargetRule};
use pliron_ptr_std::arith::CaseAttr;
use pliron_ptr_std::func::{self, NAME};
use pliron_ptr_syntax::builtin::{VerbatimAttr, constant_type, string_bytes};
use pliron_ptr_syntax::spec::Codec;
use pliron_ptr_syntax::spec::codec::{self, Choice, Flag, Generic, Number};

use super::address::type_in;
use super::comdat::{self, COMDAT};
use super::constant::{self, Constants};
use super::modifiers::ALIGNMENT;
use super::symbol::{self, *};
use super::types::{POINTER, SIZED, VALUE, space_of};
use super::zero;
use crate::prelude::*;

pub(super) const SPACES: Number<AddressSpaceAttr> = Number::new(
    "an address space of at most 24 bits",
    Generic::Integer(32),
    |number| Some(AddressSpaceAttr(AddressSpace::new(number.try_into().ok()?)?.into())),
    |space| space.0.into(),
);

/// [`SPACES`], or `#llvm.address_space<...>`, which may hold a name.
struct Space;

impl Codec for Space {
    fn holds(&self, stored: &dyn Attribute) -> bool {
        SPACES.holds(stored)
    }
    fn import(&self, ctx: &Context, generic: AttrObj) -> Option<AttrObj> {
        match generic.downcast_ref::<AddressSpace>() {
            Some(&space) => Some(AddressSpaceAttr(space.into()).into()),
            None => SPACES.import(ctx, generic),
        }
    }
    fn export(&self, ctx: &Context, stored: &dyn Attribute) -> AttrObj {
        SPACES.export(ctx, stored)
    }
    fn expectation(&self) -> Option<String> {
        SPACES.expectation()
    }
}

pub(crate) const TYPE: Prop =
    Prop::field("global_type", key!("llvm_global_type"), &codec::TYPE).required();
pub(crate) const INITIALIZER: Prop =
    Prop::field("value", key!("llvm_global_initializer"), &Constants);
pub(crate) const LINKAGE: Prop =
    Prop::field("linkage", key!("llvm_global_linkage"), &LINKAGES).always_stored();
pub(crate) const SPACE: Prop = Prop::field("addr_space", key!("llvm_global_addrspace"), &Space);
pub(crate) const CONSTANT: Prop =
    Prop::field("constant", key!("llvm_global_constant"), &Flag("constant"));
pub(crate) const THREAD_LOCAL: Prop = Prop::named("thread_local_", &Flag("thread_local"));
pub(crate) const EXTERNALLY_INITIALIZED: Prop =
    Prop::named("externally_initialized", &Flag("externally_initialized"));
pub(crate) const TLS_MODELS: Choice<CaseAttr> = keywords(&[
    ("generaldynamic", 0, CaseAttr(0)),
    ("localdynamic", 1, CaseAttr(1)),
    ("initialexec", 2, CaseAttr(2)),
    ("localexec", 3, CaseAttr(3)),
]);
pub(crate) const TLS_MODEL: Prop = Prop::named("ptr.tls_model", &TLS_MODELS);
pub(crate) const CODE_MODEL: Prop = Prop::named(
    "ptr.code_model",
    &codec::Plain(|model| {
        model.downcast_ref::<StringAttr>().is_some_and(|model| {
            ["tiny", "small", "kernel", "medium", "large"].contains(&model.as_str())
        })
    }),
);
/// What sanitizers do with a global. Each is a unit attribute, whose name after `ptr.` is LLVM's keyword.
pub(crate) const SANITIZER_FLAGS: [&str; 4] = [
    "ptr.no_sanitize_address",
    "ptr.no_sanitize_hwaddress",
    "ptr.sanitize_memtag",
    "ptr.sanitize_address_dyninit",
];
pub(crate) const ADDRESSED: Prop =
    Prop::field("global_name", key!("llvm_global_name"), &codec::SYMBOL).required();

/// What stands between the linkage and the value, in order.
const HEADER: [&Prop; 5] = [&VISIBILITY, &THREAD_LOCAL, &UNNAMED_ADDRESS, &CONSTANT, &NAME];

specs! {
    GlobalOp as "llvm.mlir.global" => |spec| spec
        .props(&[NAME, TYPE, INITIALIZER, LINKAGE, LINK_NAME, SPACE, CONSTANT, ALIGNMENT, THREAD_LOCAL, EXTERNALLY_INITIALIZED,
                 VISIBILITY, UNNAMED_ADDRESS, DSO_LOCAL, SECTION, func::VISIBILITY,
            COMDAT, TLS_MODEL, DLL_STORAGE, PARTITION, CODE_MODEL])
        .regions(1)
        .omits_empty_region()
        .custom(parse, print)
        .export(export)
        .verifier(verify);
    AddressOfOp as "llvm.mlir.addressof" => |spec| spec
        .results(&[OpResult::one("result", POINTER)])
        .props(&[ADDRESSED])
        .format("$global_name attr-dict : type($result)");
}

attach! {
    GlobalOp => TargetRule(|ctx, op, target| check_space(ctx, op, target).and_then(|()| check_initializer(ctx, op, target))),
    AddressOfOp => SymbolUser {
        symbol: ADDRESSED,
        check: |ctx, op, symbol, target| {
            let is_llvm = Operation::is_op::<FuncOp>(symbol, ctx) || Function::of(ctx, symbol).is_none();
            let Some(actual) = symbol::space(ctx, symbol, target).filter(|_| is_llvm) else {
                bail!("must refer to an `llvm.func` or an `llvm.mlir.global`")
            };
            let stated = op.result_type(ctx);
            ensure!(space_of(ctx, stated) == Some(actual), "gives {}, but the symbol is in {}", show(ctx, stated), target.show_space(actual));
            check_address(ctx, symbol, stated, target).map_err(|problem| problem.about("is invalid:"))
        },
    },
}

pub(crate) fn space(ctx: &Context, op: Ptr<Operation>) -> AddressSpace {
    SPACE
        .get(ctx, op)
        .and_then(|AddressSpaceAttr(number)| AddressSpace::new(number))
        .unwrap_or_default()
}

pub(crate) fn linkage(ctx: &Context, op: Ptr<Operation>) -> Linkage {
    LINKAGE.get(ctx, op).unwrap_or(Linkage::ExternalLinkage)
}

/// Whether another module defines the global.
pub(crate) fn is_declaration(ctx: &Context, op: Ptr<Operation>) -> bool {
    matches!(linkage(ctx, op), Linkage::ExternalLinkage | Linkage::ExternalWeakLinkage)
        && !INITIALIZER.is_set(ctx, op)
        && op.entry(ctx, 0).is_none()
}

/// The `llvm.return` that ends a global's initializer.
pub(crate) fn returned(ctx: &Context, op: Ptr<Operation>) -> Option<Ptr<Operation>> {
    let last = op.entry(ctx, 0)?.deref(ctx).get_tail()?;
    (Operation::is_op::<ReturnOp>(last, ctx) && last.deref(ctx).get_num_operands() == 1)
        .then_some(last)
}

fn check_space(ctx: &Context, op: Ptr<Operation>, target: &Target) -> Result<()> {
    // For SPIR-V, clang puts C's globals in space 0 and HLSL's in the layout's, and llc takes both.
    let space = space(ctx, op);
    let is_default = [AddressSpace::DEFAULT, target.layout().global_space()].contains(&space);
    if !is_default {
        target.check_global(space)?;
    }
    target.check_size(ctx, space, type_in(ctx, op, &TYPE), 1)
}

fn check_initializer(ctx: &Context, op: Ptr<Operation>, target: &Target) -> Result<()> {
    if starts_defined(ctx, op) {
        target.check_initializer(space(ctx, op))?;
    }
    let ty = type_in(ctx, op, &TYPE);
    let zero = INITIALIZER.with(ctx, op, |value| zero::address_in_constant(ctx, value, ty, target));
    match zero.flatten().filter(|_| ir::attribute(ctx, op, zero::ZERO_IS_ADDRESS).is_none()) {
        Some(space) if POINTER.allows(ctx, ty) => {
            Err(zero::is_no_null("starts as zero", space, target))
        }
        Some(space) => Err(zero::is_no_null("holds a pointer that starts as zero", space, target)),
        None => Ok(()),
    }
}

fn starts_defined(ctx: &Context, op: Ptr<Operation>) -> bool {
    let is_undefined = |source| {
        Operation::is_op::<UndefOp>(source, ctx) || Operation::is_op::<PoisonOp>(source, ctx)
    };
    INITIALIZER.with(ctx, op, |value| !constant::is_undefined(value)) == Some(true)
        || returned(ctx, op)
            .is_some_and(|last| !last.operand(ctx, 0).defining_op().is_some_and(is_undefined))
}

fn verify(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let (ty, linkage) = (type_in(ctx, op, &TYPE), linkage(ctx, op));
    ensure!(VALUE.allows(ctx, ty), "cannot hold {}, which is no LLVM type", show(ctx, ty));
    ensure!(
        is_declaration(ctx, op) || SIZED.allows(ctx, ty),
        "is of an opaque type, so it can only be declared"
    );
    let has_value =
        INITIALIZER.with(ctx, op, |value| constant::check(ctx, value, ty)).transpose()?.is_some();
    let blocks = ir::blocks(ctx, op);
    if let Some(block) = blocks.first() {
        ensure!(!has_value, "cannot have both a value and an initializer region");
        let gives = returned(ctx, op).is_some_and(|last| last.operand_type(ctx, 0) == ty);
        let is_simple = blocks.len() == 1 && block.deref(ctx).get_num_arguments() == 0;
        ensure!(
            gives && is_simple,
            "needs an initializer of one block that returns {}",
            show(ctx, ty)
        );
    }
    let name = link_name(ctx, op);
    let is_list = ["used", "compiler.used", "global_ctors", "global_dtors"]
        .iter()
        .any(|list| name.strip_prefix(b"llvm.") == Some(list.as_bytes()));
    ensure!(
        !is_list || linkage == Linkage::AppendingLinkage || is_declaration(ctx, op),
        "is one of LLVM's own lists, so it must have `appending` linkage"
    );
    match linkage {
        Linkage::AppendingLinkage => {
            ensure!(ir::is::<ArrayType>(ctx, ty), "must be an array to have `appending` linkage")
        }
        Linkage::ExternalWeakLinkage => ensure!(
            !has_value && blocks.is_empty(),
            "cannot have both `extern_weak` linkage and a value"
        ),
        Linkage::CommonLinkage => ensure!(
            !CONSTANT.is_set(ctx, op)
                && INITIALIZER.with(ctx, op, constant::is_zero) != Some(false),
            "must start as zero and not be constant to have `common` linkage"
        ),
        _ => {}
    }
    super::attributes::verify(ctx, op)?;
    verify_symbol(ctx, op, &linkage)
}

pub(super) fn export(ctx: &Context, op: Ptr<Operation>, properties: &mut DictionaryAttr) {
    properties.insert(LINKAGE.name(), VerbatimAttr::new("llvm.linkage", linkage_keyword(ctx, op)));
    symbol::export(ctx, op, properties);
}

pub(super) fn linkage_keyword(ctx: &Context, op: Ptr<Operation>) -> &'static str {
    LINKAGES.word(&linkage(ctx, op)).unwrap_or_default()
}

fn parse(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    [&LINKAGE].iter().chain(&HEADER).try_for_each(|prop| prop.parse(p, op).map(drop))?;
    let value =
        p.enclosed("(", ")", |p| if p.at(")") { Ok(None) } else { p.attribute().map(Some) })?;
    comdat::parse(p, op)?;
    p.attr_dict(op)?;
    let own_type = |ctx: &Context| -> Option<TypeHandle> {
        let value = value.as_deref()?;
        let text = string_bytes(value)
            .map(|bytes| ArrayType::get(ctx, integer_type(ctx, 8), bytes.len() as u64).into());
        text.or_else(|| constant_type(ctx, value))
    };
    let ty = match own_type(p.ctx).filter(|_| !p.at(":")) {
        Some(ty) => ty,
        None => p.expect(":").and_then(|()| p.ty())?,
    };
    op.set(p.ctx, &TYPE, TypeAttr::new(ty)).set_some(p.ctx, &INITIALIZER, value);
    if p.at("{") { p.region(op, &[]) } else { Ok(()) }
}

fn print(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let ctx = p.ctx;
    HEADER.iter().fold(p.text(" ").text(linkage_keyword(ctx, op)), |p, prop| p.prop(" ", prop, op));
    let inline: Vec<_> = HEADER
        .into_iter()
        .chain([&LINKAGE, &INITIALIZER, &TYPE])
        .chain(implied_link_name(ctx, op))
        .collect();
    p.text("(")
        .prop("", &INITIALIZER, op)
        .text(")")
        .attr_dict(op, &inline)
        .text(" : ")
        .ty(type_in(ctx, op, &TYPE));
    if op.entry(ctx, 0).is_some() {
        p.text(" ").body(op, 0);
    }
}
