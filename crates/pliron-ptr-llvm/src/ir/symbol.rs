//! What functions and globals share: a name, a linkage and a visibility.

use std::borrow::Cow;

use pliron_llvm::attributes::{AddressSpaceAttr, LinkageAttr as Linkage};
use pliron_llvm::op_interfaces::ATTR_KEY_LLVM_SYMBOL_NAME;
use pliron_ptr_std::arith::CaseAttr;
use pliron_ptr_syntax::spec::codec::{self, Choice, Flag, Generic};
use pliron_ptr_syntax::verbatim_attrs;

use super::address::type_in;
use super::alias::{AliasOp, IFuncOp, RESOLVER_TYPE};
use super::types::space_of;
use super::{function, global};
use crate::prelude::*;

pub(crate) const LINKAGES: Choice<Linkage> = Choice::new(
    Generic::Words("llvm.linkage"),
    &[
        ("external", 0, Linkage::ExternalLinkage),
        ("available_externally", 1, Linkage::AvailableExternallyLinkage),
        ("linkonce", 2, Linkage::LinkOnceAnyLinkage),
        ("linkonce_odr", 3, Linkage::LinkOnceODRLinkage),
        ("weak", 4, Linkage::WeakAnyLinkage),
        ("weak_odr", 5, Linkage::WeakODRLinkage),
        ("appending", 6, Linkage::AppendingLinkage),
        ("internal", 7, Linkage::InternalLinkage),
        ("private", 8, Linkage::PrivateLinkage),
        ("extern_weak", 9, Linkage::ExternalWeakLinkage),
        ("common", 10, Linkage::CommonLinkage),
    ],
)
.first_is_default();

verbatim_attrs!("llvm.linkage");

pub(super) const fn keywords(cases: &'static [(&'static str, i64, CaseAttr)]) -> Choice<CaseAttr> {
    Choice::new(Generic::Integer(64), cases).first_is_default()
}

pub(crate) const VISIBILITIES: Choice<CaseAttr> = keywords(&[
    ("default", 0, CaseAttr(0)),
    ("hidden", 1, CaseAttr(1)),
    ("protected", 2, CaseAttr(2)),
]);
pub(crate) const ADDRESS_KINDS: Choice<CaseAttr> = keywords(&[
    ("named_addr", 0, CaseAttr(0)),
    ("local_unnamed_addr", 1, CaseAttr(1)),
    ("unnamed_addr", 2, CaseAttr(2)),
]);

pub(crate) const DLL_STORAGES: Choice<CaseAttr> = keywords(&[
    ("none", 0, CaseAttr(0)),
    ("dllimport", 1, CaseAttr(1)),
    ("dllexport", 2, CaseAttr(2)),
]);

pub(crate) const DLL_STORAGE: Prop = Prop::named("ptr.dll_storage", &DLL_STORAGES);
pub(crate) const PARTITION: Prop = Prop::named("ptr.partition", &codec::STRING);
pub(crate) const VISIBILITY: Prop = Prop::named("visibility_", &VISIBILITIES);
pub(crate) const UNNAMED_ADDRESS: Prop = Prop::named("unnamed_addr", &ADDRESS_KINDS);
pub(crate) const DSO_LOCAL: Prop = Prop::named("dso_local", &Flag("dso_local"));
/// Marks a definition in an outline, which has no body to show that it is one.
pub(crate) const OUTLINED: Prop = Prop::field("outlined", key!("ptr_outlined"), &Flag("outlined"));
pub(crate) const SECTION: Prop = Prop::named("section", &codec::STRING);
/// The name in LLVM IR, which pliron-llvm keeps beside an identifier that cannot spell it.
pub(crate) const LINK_NAME: Prop =
    Prop::field("ptr.link_name", &ATTR_KEY_LLVM_SYMBOL_NAME, &codec::STRING);

/// The start of the name of a symbol or struct that has only a number in LLVM IR.
pub(crate) const UNNAMED: &str = "ptr.unnamed.";

/// The space that a symbol is in, if `op` defines one that has an address.
pub(crate) fn space(ctx: &Context, op: Ptr<Operation>, target: &Target) -> Option<AddressSpace> {
    if Operation::is_op::<GlobalOp>(op, ctx) {
        Some(global::space(ctx, op))
    } else if Operation::is_op::<IFuncOp>(op, ctx) {
        space_of(ctx, type_in(ctx, op, &RESOLVER_TYPE))
    } else if Operation::is_op::<AliasOp>(op, ctx) {
        space_of(ctx, global::returned(ctx, op)?.operand_type(ctx, 0))
    } else {
        let stated = function::SPACE.get(ctx, Function::of(ctx, op)?.operation());
        let stated = stated.and_then(|AddressSpaceAttr(number)| AddressSpace::new(number));
        Some(stated.unwrap_or(target.layout().program_space()))
    }
}

/// Checks that the symbol which `op` defines has an address of type `ty`.
pub(super) fn check_address(
    ctx: &Context,
    op: Ptr<Operation>,
    ty: TypeHandle,
    target: &Target,
) -> Result<()> {
    let name = || symbol::defined_by(ctx, op).map(|name| symbol::show(&name)).unwrap_or_default();
    let Some(actual) = space(ctx, op, target) else {
        bail!("{} is neither a function nor an `llvm.mlir.global`", name())
    };
    ensure!(
        !is_intrinsic(ctx, op),
        "the intrinsic {} has no address, and must be called with the types that it is declared with",
        name()
    );
    ensure!(
        space_of(ctx, ty) == Some(actual),
        "{} is in {}, but is used as a pointer into another",
        name(),
        target.show_space(actual)
    );
    Ok(())
}

/// Whether `op` declares an intrinsic.
pub(super) fn is_intrinsic(ctx: &Context, op: Ptr<Operation>) -> bool {
    !Operation::is_op::<GlobalOp>(op, ctx) && link_name(ctx, op).starts_with(b"llvm.")
}

/// The keyword of a choice that is not at its default.
pub(crate) fn keyword(
    ctx: &Context,
    op: Ptr<Operation>,
    prop: &Prop,
    choice: &Choice<CaseAttr>,
) -> Option<&'static str> {
    choice.word(&prop.get(ctx, op).filter(|&CaseAttr(number)| number != 0)?)
}

fn own_name(ctx: &Context, op: Ptr<Operation>) -> Vec<u8> {
    symbol::defined_by(ctx, op).map(|name| symbol::unescape(&name).into_owned()).unwrap_or_default()
}

/// The name of a function or global in LLVM IR.
pub(crate) fn link_name(ctx: &Context, op: Ptr<Operation>) -> Vec<u8> {
    LINK_NAME
        .get::<StringAttr>(ctx, op)
        .map_or_else(|| own_name(ctx, op), |name| String::from(name).into())
}

/// Tells pliron-llvm the name of a symbol whose identifier is escaped.
pub(crate) fn reveal_name(ctx: &Context, op: Ptr<Operation>) {
    if let Some(name) = symbol::defined_by(ctx, op).filter(|_| !LINK_NAME.is_set(ctx, op))
        && let Cow::Owned(bytes) = symbol::unescape(&name)
        && let Ok(text) = String::from_utf8(bytes)
    {
        LINK_NAME.set(ctx, op, StringAttr::new(text));
    }
}

/// [`LINK_NAME`], if MLIR's text needs no such attribute.
pub(super) fn implied_link_name(ctx: &Context, op: Ptr<Operation>) -> Option<&'static Prop> {
    (LINK_NAME.is_set(ctx, op) && link_name(ctx, op) == own_name(ctx, op)).then_some(&LINK_NAME)
}

pub(super) fn export(ctx: &Context, op: Ptr<Operation>, properties: &mut DictionaryAttr) {
    implied_link_name(ctx, op).and_then(|prop| properties.remove(prop.name()));
}

pub(crate) fn is_local(linkage: &Linkage) -> bool {
    matches!(linkage, Linkage::InternalLinkage | Linkage::PrivateLinkage)
}

pub(super) fn check_name(name: &[u8]) -> Result<()> {
    ensure!(
        !name.is_empty() && !name.contains(&0),
        "a name in LLVM IR cannot be empty or have a NUL in it"
    );
    Ok(())
}

/// Checks the name and the visibility of a function, global, alias or indirect function.
pub(super) fn verify_symbol(ctx: &Context, op: Ptr<Operation>, linkage: &Linkage) -> Result<()> {
    ensure!(
        !is_local(linkage) || !VISIBILITY.is_set(ctx, op),
        "is local to the module, so it cannot have a visibility"
    );
    ensure!(
        !is_local(linkage) || keyword(ctx, op, &DLL_STORAGE, &DLL_STORAGES).is_none(),
        "is local to the module, so no DLL can export or import it"
    );
    check_name(&link_name(ctx, op))
}
