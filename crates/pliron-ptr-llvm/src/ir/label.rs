//! The addresses of blocks, and the branch that takes one.

use pliron::builtin::attributes::IntegerAttr;
use pliron_llvm::ops::{BlockAddressOp, BlockTagOp, IndirectBrOp};
use pliron_ptr_syntax::builtin::{DenseArrayAttr, VerbatimAttr, unsigned_value};
use pliron_ptr_syntax::parse;
use pliron_ptr_syntax::spec::{Codec, Operand, Successors, codec};
use pliron_ptr_syntax::verbatim_attrs;

use super::control;
use super::types::POINTER;
use crate::prelude::*;

pub(crate) const TAG: Prop = Prop::field("tag", key!("llvm_block_tag_id"), &Tags).required();
pub(crate) const ADDRESSED_TAG: Prop =
    Prop::field("tag", key!("llvm_block_address_tag"), &Tags).required();
pub(crate) const FUNCTION: Prop =
    Prop::field("function", key!("llvm_block_address_function"), &codec::SYMBOL).required();
/// Holds the function and the tag in the generic form.
const ADDRESS: &str = "block_addr";
verbatim_attrs!("llvm.blocktag", "llvm.blockaddress");

/// `<id = 7>`
struct Tags;

pub(crate) fn tag_attr(ctx: &Context, tag: u64) -> AttrObj {
    integer_attr(ctx, integer_type(ctx, 64), tag.into())
}

impl Codec for Tags {
    fn holds(&self, stored: &dyn Attribute) -> bool {
        stored
            .downcast_ref::<IntegerAttr>()
            .is_some_and(|tag| tag.value().bw() == 64 && !tag.value().is_negative())
    }

    fn import(&self, ctx: &Context, generic: AttrObj) -> Option<AttrObj> {
        let (_, tag) = VerbatimAttr::body(&*generic, "llvm.blocktag")?.split_once('=')?;
        Some(tag_attr(ctx, tag.trim().parse().ok()?))
    }

    fn export(&self, ctx: &Context, stored: &dyn Attribute) -> AttrObj {
        let tag: u64 = unsigned_value(ctx, stored).unwrap_or_default();
        VerbatimAttr::new("llvm.blocktag", &format!("id = {tag}")).into()
    }

    fn parse(&self, p: &mut Parser<'_>) -> Result<Option<AttrObj>> {
        let tag = p.enclosed("<", ">", |p| {
            p.expect_keyword("id").and_then(|()| p.expect("=")).and_then(|()| p.integer())
        })?;
        Ok(Some(tag_attr(p.ctx, tag)))
    }

    fn print(&self, p: &mut Printer<'_>, stored: &dyn Attribute) {
        let tag: u64 = unsigned_value(p.ctx, stored).unwrap_or_default();
        p.text("<id = ").number(tag).text(">");
    }
}

specs! {
    BlockTagOp as "llvm.blocktag" => |spec| spec
        .props(&[TAG])
        .format("$tag attr-dict")
        .verifier(|ctx, op| {
            let block = op.deref(ctx).get_parent_block();
            let is_entry = block.is_some_and(|block| block.deref(ctx).get_prev().is_none());
            ensure!(!is_entry, "cannot be in the entry block, which has no address");
            Ok(())
        });
    BlockAddressOp as "llvm.blockaddress" => |spec| spec
        .results(&[OpResult::one("result", POINTER)])
        .props(&[FUNCTION, ADDRESSED_TAG])
        .custom(parse_address, print_address)
        .after_parse(import_address)
        .export(export_address);
    IndirectBrOp as "llvm.indirectbr" => |spec| spec
        .operands(&[Operand::one("address", POINTER)])
        .successors(Successors::Cases)
        .verifier(verify_destinations)
        .export(|ctx, op, properties| {
            let sizes = ir::successor_operands(ctx, op).into_iter().map(|passed| passed.len() as u32);
            *properties = DictionaryAttr::default();
            properties.insert("indbr_operand_segments", DenseArrayAttr::integers(ctx, 32, sizes));
        })
        .custom(
            |p, op| {
                let address = p.operand()?;
                let ty = p.expect(":").and_then(|()| p.ty())?;
                op.operands(&[p.typed_as(address, ty)?]);
                p.expect(",").and_then(|()| control::parse_destinations(p, op))
            },
            |p, op| {
                let address = op.operand(p.ctx, 0);
                control::print_destinations(p.text(" ").operands_with_types(&[address]).text(","), op);
            },
        );
}

/// An address names a block and not an edge, so all edges to one block must pass the same values.
fn verify_destinations(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let mut passed = FxHashMap::default();
    for (block, range) in op.deref(ctx).successors().zip(ir::successor_operands(ctx, op)) {
        let values = op.operands_in(ctx, range);
        ensure!(
            *passed.entry(block).or_insert_with(|| values.clone()) == values,
            "passes different values to one block"
        );
    }
    Ok(())
}

/// The tag by which the address of `block` is taken.
pub(crate) fn tag_of(ctx: &Context, block: Ptr<BasicBlock>) -> Option<u64> {
    let op = block.deref(ctx).iter(ctx).find(|&op| Operation::is_op::<BlockTagOp>(op, ctx))?;
    TAG.with(ctx, op, |tag| unsigned_value(ctx, tag))?
}

fn import_address(ctx: &mut Context, op: &mut OpBuilder) -> Result<()> {
    let Some(address) = op.edit_attributes(|all| all.remove(ADDRESS)) else { return Ok(()) };
    let parts =
        VerbatimAttr::body(&*address, "llvm.blockaddress").and_then(|body| body.rsplit_once(','));
    let value = |part: &str| part.split_once('=').map(|(_, value)| value.trim().to_owned());
    let (function, tag) = parts
        .and_then(|(function, tag)| value(function).zip(value(tag)))
        .ok_or_else(|| error!("needs a function and a tag"))?;
    let mut attributes = DictionaryAttr::default();
    attributes.insert(FUNCTION.name(), parse::attribute(ctx, &function)?);
    attributes.insert(TAG.name(), VerbatimAttr(format!("#llvm.blocktag{tag}")));
    op.attributes(ctx, attributes)
}

fn export_address(ctx: &Context, _: Ptr<Operation>, properties: &mut DictionaryAttr) {
    let [function, tag] = [FUNCTION, TAG].map(|prop| {
        properties.remove(prop.name()).map(|value| show_attr(ctx, &*value)).unwrap_or_default()
    });
    let body = format!("function = {function}, tag = {}", tag.trim_start_matches("#llvm.blocktag"));
    properties.insert(ADDRESS, VerbatimAttr::new("llvm.blockaddress", &body));
}

fn parse_address(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    for (before, prop) in [("<", &FUNCTION), (",", &ADDRESSED_TAG)] {
        p.expect(before)
            .and_then(|()| p.expect_keyword(prop.name()))
            .and_then(|()| p.expect("="))?;
        prop.parse(p, op)?;
    }
    p.expect(">").and_then(|()| p.attr_dict(op))?;
    op.results(&[p.expect(":").and_then(|()| p.ty())?]);
    Ok(())
}

fn print_address(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let ty = op.result_type(p.ctx);
    p.prop(" <function = ", &FUNCTION, op).prop(", tag = ", &ADDRESSED_TAG, op).text(">");
    p.attr_dict(op, &[&FUNCTION, &ADDRESSED_TAG]).text(" : ").ty(ty);
}
