//! MLIR's records that have a place in an op's custom form.

use pliron_ptr_syntax::spec::Codec;

use crate::metadata::RecordAttr;
use crate::metadata::schema::Value;
use crate::metadata::schema::records::Schema;
use crate::prelude::*;

/// The scope that `llvm.intr.experimental.noalias.scope.decl` declares.
pub(crate) const ALIAS_SCOPE: Prop = Prop::named("scope", &AliasScope).required();

struct AliasScope;

impl Codec for AliasScope {
    fn holds(&self, stored: &dyn Attribute) -> bool {
        RecordAttr::of(stored, "alias_scope").is_some()
    }

    fn parse(&self, p: &mut Parser<'_>) -> Result<Option<AttrObj>> {
        p.stripped_attribute("llvm.alias_scope").map(Some)
    }
}

/// `dereferenceable<bytes = 8>` of a load or an `inttoptr`.
pub(crate) const DEREFERENCEABLE: Prop = Prop::named("dereferenceable", &Dereferenceable);

struct Dereferenceable;

impl Codec for Dereferenceable {
    fn holds(&self, stored: &dyn Attribute) -> bool {
        RecordAttr::of(stored, "dereferenceable").is_some()
    }

    fn parse(&self, p: &mut Parser<'_>) -> Result<Option<AttrObj>> {
        if !p.eat_keyword("dereferenceable") {
            return Ok(None);
        }
        p.stripped_attribute("llvm.dereferenceable").map(Some)
    }

    fn print(&self, p: &mut Printer<'_>, stored: &dyn Attribute) {
        let text = show_attr(p.ctx, stored);
        p.text(text.trim_start_matches("#llvm."));
    }
}

/// Reads a function's `vscale_range(1, 16)`, if it comes next.
pub(crate) fn parse_vscale_range(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    const NAME: &str = "vscale_range";
    if p.eat_keyword(NAME) {
        let bound = |p: &mut Parser<'_>| p.number_of(integer_type(p.ctx, 32)).map(Value::Attribute);
        let bounds =
            p.enclosed("(", ")", |p| Ok([bound(p)?, p.expect(",").and_then(|()| bound(p))?]))?;
        let range = RecordAttr::new(Schema::called(NAME), bounds.map(Some).into())?;
        op.edit_attributes(|all| all.insert(NAME, range));
    }
    Ok(())
}
