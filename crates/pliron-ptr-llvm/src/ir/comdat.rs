//! Comdats: groups of symbols of which the linker keeps one copy.

use pliron::builtin::op_interfaces::{NoTerminatorInterface, SingleBlockRegionInterface};
use pliron_ptr_std::arith::CaseAttr;
use pliron_ptr_std::func::NAME;
use pliron_ptr_syntax::builtin::SymbolRefAttr;
use pliron_ptr_syntax::spec::codec::{Choice, Generic, Plain};

use super::symbol::{check_name, link_name};
use crate::prelude::*;

/// The name that MLIR gives the op that holds a module's comdats.
pub(crate) const TABLE: &str = "__llvm_global_comdat";

pub(crate) const SELECTIONS: Choice<CaseAttr> = Choice::new(
    Generic::Integer(64),
    &[
        ("any", 0, CaseAttr(0)),
        ("exactmatch", 1, CaseAttr(1)),
        ("largest", 2, CaseAttr(2)),
        ("nodeduplicate", 3, CaseAttr(3)),
        ("samesize", 4, CaseAttr(4)),
    ],
);
pub(crate) const SELECTION: Prop =
    Prop::field("comdat", key!("ptr_selection"), &SELECTIONS).required();

/// The comdat of a function or global, as `@table::@name`.
pub(crate) const COMDAT: Prop = Prop::named(
    "comdat",
    &Plain(|attr| attr.downcast_ref().is_some_and(|SymbolRefAttr(path)| path.len() == 2)),
);

define_ops! {
    /// `llvm.comdat @table { ... }`: holds comdats.
    ComdatOp = "ptr_llvm.comdat" as "llvm.comdat" [NoTerminatorInterface, SingleBlockRegionInterface] => |spec| spec
        .props(&[NAME])
        .regions(1)
        .custom(
            |p, op| NAME.parse(p, op).and_then(|_| p.region(op, &[])).and_then(|()| p.attr_dict(op)),
            |p, op| _ = p.prop(" ", &NAME, op).text(" ").body(op, 0).attr_dict(op, &[&NAME]),
        )
        .verifier(|ctx, op| {
            let mut is_plain = true;
            ir::walk(ctx, op, &mut |inner| is_plain &= Operation::is_op::<SelectorOp>(inner, ctx));
            ensure!(is_plain, "can hold only `llvm.comdat_selector`");
            Ok(())
        });
    /// `llvm.comdat_selector @name any`: a comdat, and how the linker chooses among its copies.
    SelectorOp = "ptr_llvm.comdat_selector" as "llvm.comdat_selector" => |spec| spec
        .props(&[NAME, SELECTION])
        .format("$sym_name $comdat attr-dict")
        .verifier(|ctx, op| check_name(&link_name(ctx, op)));
}

/// The name of the comdat that a function or global is in.
pub(crate) fn of(ctx: &Context, op: Ptr<Operation>) -> Option<Identifier> {
    COMDAT.get::<SymbolRefAttr>(ctx, op)?.0.pop()
}

/// Reads `comdat(@table::@name)`, if it comes next.
pub(super) fn parse(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    if p.eat_keyword("comdat") {
        p.enclosed("(", ")", |p| COMDAT.parse(p, op))?;
    }
    Ok(())
}
