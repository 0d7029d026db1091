//! Structured control flow.
//!
//! MLIR nests a region for each selection and loop, so it cannot say `break` or `continue` inside
//! an `if`. Such a construct stays flat, as in the binary form: `spirv.SelectionMerge` or
//! `spirv.LoopMerge` comes before the header's terminator, and names blocks by their `spirv.Label`.

use pliron::builtin::op_interfaces::IsTerminatorInterface;
use pliron_ptr_std::cf;
use pliron_ptr_syntax::builtin::DenseAttr;
use pliron_ptr_syntax::print::show_all;
use pliron_ptr_syntax::spec::{Operand, Successors, codec, rule};

use super::shapes::ANY;
use super::words::{self, LITERAL, LITERALS, Marked, Word, Words, word};
use crate::prelude::*;

pub(crate) const WEIGHTS: Prop = Prop::field("branch_weights", key!("ptr_weights"), &LITERALS);
pub(crate) const CASES: Prop =
    Prop::field("literals", key!("ptr_cases"), &codec::Plain(|values| values.is::<DenseAttr>()));
pub(crate) const SELECTION_CONTROL: Prop = Prop::field(
    "selection_control",
    key!("ptr_control"),
    &Marked("(", words::SELECTION_CONTROL, ")"),
)
.required();
pub(crate) const LOOP_CONTROL: Prop =
    Prop::field("loop_control", key!("ptr_control"), &Marked("(", words::LOOP_CONTROL, ")"))
        .required();
/// The numbers that some loop controls take.
pub(crate) const LOOP_PARAMETERS: Prop =
    Prop::field("parameters", key!("ptr_parameters"), &LITERALS);
pub(crate) const LABEL: Prop = Prop::field("label", key!("ptr_label"), &LITERAL).required();
pub(crate) const CONTINUE: Prop =
    Prop::field("continue", key!("ptr_continue"), &LITERAL).required();

const fn construct(spec: OpSpec) -> OpSpec {
    spec.results(&[OpResult::many("results")]).regions(1)
}

define_ops! {
    /// `spirv.Branch`
    BranchOp = "ptr_spirv.Branch" as "spirv.Branch" [IsTerminatorInterface] => |spec| cf::branch(spec);

    /// `spirv.BranchConditional`
    ConditionalOp = "ptr_spirv.BranchConditional" as "spirv.BranchConditional" [IsTerminatorInterface] => |spec| spec
        .operands(&[Operand::one("condition", rule::BOOL)])
        .successors(Successors::Exactly(2))
        .props(&[WEIGHTS])
        .custom(parse_conditional, print_conditional)
        .verifier(|ctx, op| {
            ensure!(WEIGHTS.get(ctx, op).is_none_or(|Words(weights)| weights.len() == 2), "must have two weights, or none");
            Ok(())
        });

    /// `spirv.Switch`
    SwitchOp = "ptr_spirv.Switch" as "spirv.Switch" [IsTerminatorInterface] => |spec| cf::switch(spec)
        .props(&[CASES])
        .custom(parse_switch, print_switch)
        .verifier(|ctx, op| cf::check_cases(ctx, op, &cases(ctx, op)));

    /// `spirv.mlir.selection`: the header, other blocks, and the merge block.
    SelectionOp = "ptr_spirv.selection" as "spirv.mlir.selection" => |spec| construct(spec)
        .props(&[SELECTION_CONTROL])
        .custom(|p, op| parse_construct(p, op, &SELECTION_CONTROL), |p, op| print_construct(p, op, &SELECTION_CONTROL))
        .verifier(|ctx, op| words::check_control(ctx, op, &SELECTION_CONTROL).and_then(|()| verify_construct(ctx, op, 2, "a header and a merge block")));

    /// `spirv.mlir.loop`: the entry, the header, other blocks, the continue block and the merge block.
    LoopOp = "ptr_spirv.loop" as "spirv.mlir.loop" => |spec| construct(spec)
        .props(&[LOOP_CONTROL, LOOP_PARAMETERS])
        .custom(|p, op| parse_construct(p, op, &LOOP_CONTROL), |p, op| print_construct(p, op, &LOOP_CONTROL))
        .verifier(verify_loop);

    /// `spirv.mlir.merge`: gives a selection or loop its results.
    MergeOp = "ptr_spirv.merge" as "spirv.mlir.merge" [IsTerminatorInterface] => |spec| spec
        .operands(&[Operand::many("operands", ANY)])
        .format("attr-dict {$operands : type($operands)}?")
        .verifier(|ctx, op| {
            let block = op.deref(ctx).get_parent_block().filter(|block| block.deref(ctx).get_next().is_none());
            let parent = block.and_then(|block| block.deref(ctx).get_parent_op(ctx));
            ensure!(parent.is_some_and(|parent| is_construct(ctx, parent)), "must be in the last block of a selection or loop");
            Ok(())
        });

    /// `spirv.Label`: numbers its block, within its region.
    LabelOp = "ptr_spirv.Label" as "spirv.Label" => |spec| spec.props(&[LABEL]).format("$label attr-dict");

    /// `spirv.SelectionMerge`
    SelectionMergeOp = "ptr_spirv.SelectionMerge" as "spirv.SelectionMerge" => |spec| spec
        .props(&[LABEL, SELECTION_CONTROL]).format("$label control$selection_control attr-dict").verifier(|ctx, op| verify_place(ctx, op, &SELECTION_CONTROL));

    /// `spirv.LoopMerge`
    LoopMergeOp = "ptr_spirv.LoopMerge" as "spirv.LoopMerge" => |spec| spec
        .props(&[LABEL, CONTINUE, LOOP_CONTROL, LOOP_PARAMETERS])
        .format("$label continue $continue control$loop_control attr-dict")
        .verifier(|ctx, op| verify_place(ctx, op, &LOOP_CONTROL).and_then(|()| verify_parameters(ctx, op)));
}

pub(crate) fn is_construct(ctx: &Context, op: Ptr<Operation>) -> bool {
    Operation::is_op::<SelectionOp>(op, ctx) || Operation::is_op::<LoopOp>(op, ctx)
}

pub(crate) fn cases(ctx: &Context, op: Ptr<Operation>) -> Vec<AttrObj> {
    CASES.get(ctx, op).map(|dense| cf::unpack_cases(ctx, &dense)).unwrap_or_default()
}

fn verify_place(ctx: &Context, op: Ptr<Operation>, control: &Prop) -> Result<()> {
    words::check_control(ctx, op, control)?;
    let next = op.deref(ctx).get_next();
    ensure!(
        next.is_some_and(|next| next.deref(ctx).get_num_successors() > 0),
        "must come just before a branch"
    );
    Ok(())
}

fn verify_parameters(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    // Each control from `DependencyLength` on takes one.
    let wanted = (word(ctx, op, &LOOP_CONTROL) >> 3).count_ones() as usize;
    ensure!(
        words::words(ctx, op, &LOOP_PARAMETERS).len() == wanted,
        "needs {wanted} `parameters` for its loop control"
    );
    Ok(())
}

fn verify_construct(ctx: &Context, op: Ptr<Operation>, fewest: usize, parts: &str) -> Result<()> {
    let blocks = ir::blocks(ctx, op);
    let mut given = Vec::new();
    if let Some(last) = blocks.last() {
        ensure!(blocks.len() >= fewest, "must have {parts}");
        ensure!(
            blocks[0].deref(ctx).get_num_arguments() == 0,
            "cannot have arguments in its first block"
        );
        let merge =
            last.deref(ctx).get_head().filter(|&only| Operation::is_op::<MergeOp>(only, ctx));
        let Some(merge) = merge else {
            bail!("must have only a `spirv.mlir.merge` in its last block")
        };
        given = ir::types_of(ctx, &merge.operands(ctx));
    }
    let results = ir::types_of(ctx, &op.results(ctx));
    ensure!(
        given == results,
        "gives ({}), but merges ({})",
        show_all(ctx, &results),
        show_all(ctx, &given)
    );
    Ok(())
}

fn verify_loop(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    words::check_control(ctx, op, &LOOP_CONTROL)?;
    verify_construct(ctx, op, 4, "an entry, a header, a continue block and a merge block")?;
    if let [entry, header, .., latch, _] = ir::blocks(ctx, op)[..] {
        let targets = |block: Ptr<BasicBlock>| block.deref(ctx).succs(ctx);
        ensure!(
            targets(entry) == [header],
            "must branch from its first block to its second, the header"
        );
        ensure!(
            targets(latch).contains(&header),
            "must branch to its header from its last block but one, the continue block"
        );
        ensure!(
            header.num_preds(ctx) == 2,
            "can branch to its header only from its entry and its continue block"
        );
    }
    verify_parameters(ctx, op)
}

fn parse_construct(p: &mut Parser<'_>, op: &mut OpBuilder, control: &Prop) -> Result<()> {
    op.set(p.ctx, control, Word(0));
    if p.eat_keyword("control") {
        control.parse(p, op)?;
    }
    if p.eat("->") {
        op.results(&p.separated(Parser::ty)?);
    }
    p.attr_dict_with_keyword(op)?;
    p.region(op, &[])
}

fn print_construct(p: &mut Printer<'_>, op: Ptr<Operation>, control: &Prop) {
    let results = ir::types_of(p.ctx, &op.results(p.ctx));
    if word(p.ctx, op, control) != 0 {
        p.prop(" control", control, op);
    }
    p.text(if results.is_empty() { "" } else { " -> " }).types(&results);
    p.attr_dict_with_keyword(op, &[control]).text(" ").body(op, 0);
}

fn parse_conditional(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    let (condition, ty) = (p.operand()?, pliron_ptr_syntax::builtin::bool_type(p.ctx));
    op.operands(&[p.typed_as(condition, ty)?]);
    if p.at("[") {
        WEIGHTS.parse(p, op)?;
    }
    (0..2).try_for_each(|_| p.expect(",").and_then(|()| p.successor(op)))?;
    p.attr_dict(op)
}

fn print_conditional(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let ctx = p.ctx;
    p.text(" ").value(op.operand(ctx, 0));
    if let Some(Words(weights)) = WEIGHTS.get(ctx, op) {
        p.text(" [").separated(weights, Printer::number).text("]");
    }
    for (block, passed) in op.deref(ctx).successors().zip(ir::successor_operands(ctx, op)) {
        p.text(", ").successor(block, &op.operands_in(ctx, passed));
    }
    p.attr_dict(op, &[&WEIGHTS]);
}

fn parse_switch(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    let (ty, mut values) = (cf::parse_flag(p, op)?, Vec::new());
    ["[", "default", ":"].into_iter().try_for_each(|token| p.expect(token))?;
    p.successor(op)?;
    while p.eat(",") {
        values.push(cf::parse_case(p, op, ty)?);
    }
    p.expect("]")?;
    p.attr_dict(op.set_some(p.ctx, &CASES, cf::pack_cases(p.ctx, values)))
}

fn print_switch(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let (selector, values) = (op.operand(p.ctx, 0), cases(p.ctx, op));
    p.text(" ").operands_with_types(&[selector]).text(", [");
    cf::print_default(p.newline(1).text("default: "), op);
    cf::print_cases(p, op, &values, ",");
    p.attr_dict(op, &[&CASES]);
}
