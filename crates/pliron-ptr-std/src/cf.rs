//! Branches.

use pliron::builtin::op_interfaces::IsTerminatorInterface;
use pliron_ptr_syntax::builtin::{DenseArrayAttr, DenseAttr, VectorType, constant_type};
use pliron_ptr_syntax::spec::Successors;
use pliron_ptr_syntax::spec::rule::Rule;

use crate::prelude::*;

/// How likely each successor of a branch is.
pub const WEIGHTS: Prop = Prop::named(
    "branch_weights",
    &codec::List {
        width: 32,
        from: |ctx, weights| {
            weights
                .iter()
                .all(|&weight| i32::try_from(weight).is_ok())
                .then(|| DenseArrayAttr::integers(ctx, 32, weights))
        },
        to: |weights| weights.values.clone(),
    },
);

const CASES: Prop =
    Prop::field("case_values", key!("ptr_cases"), &codec::Plain(|values| values.is::<DenseAttr>()));
const MESSAGE: Prop = Prop::field("msg", key!("ptr_message"), &codec::STRING).required();
const CONDITION: Operand = Operand::one("condition", rule::BOOL);

/// The successor and format that every dialect's branch has.
#[doc(hidden)]
pub const fn branch(spec: OpSpec) -> OpSpec {
    spec.successors(Successors::Exactly(1)).format("^ attr-dict")
}

/// The operand, successors and format that every dialect's conditional branch has.
#[doc(hidden)]
pub const fn conditional_branch(spec: OpSpec) -> OpSpec {
    spec.operands(&[CONDITION])
        .successors(Successors::Exactly(2))
        .props(&[WEIGHTS])
        .format("$condition {weights($branch_weights)}?, ^, ^ attr-dict")
        .verifier(check_weights)
}

/// The operand and successors that every dialect's switch has.
#[doc(hidden)]
pub const fn switch(spec: OpSpec) -> OpSpec {
    spec.operands(&[Operand::one(
        "flag",
        Rule::new("an integer", |ctx, ty| integer_width(ctx, ty).is_some()),
    )])
    .successors(Successors::Cases)
}

define_ops! {
    /// `cf.br ^next(%x : i32)`
    BranchOp = "ptr_cf.br" as "cf.br" [IsTerminatorInterface] { () } => |spec| branch(spec);

    /// `cf.cond_br %condition, ^then(%x : i32), ^else`
    CondBranchOp = "ptr_cf.cond_br" as "cf.cond_br" [IsTerminatorInterface]
        { (condition) } => |spec| conditional_branch(spec);

    /// `cf.switch %x : i32, [default: ^other, 1: ^one]`
    SwitchOp = "ptr_cf.switch" as "cf.switch" [IsTerminatorInterface] { (flag) } => |spec| switch(spec)
        .props(&[CASES])
        .custom(parse_switch, print_switch)
        .verifier(|ctx, op| check_cases(ctx, op, &SwitchOp { op }.cases(ctx)));

    /// `cf.assert %condition, "message"`: stops the program unless the condition holds.
    AssertOp = "ptr_cf.assert" as "cf.assert" { new(condition, msg: String) } => |spec| spec.operands(&[CONDITION]).props(&[MESSAGE]).format("$condition, $msg attr-dict");
}

/// Checks that a branch with [`WEIGHTS`] has one for each successor.
#[doc(hidden)]
pub fn check_weights(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let successors = op.deref(ctx).get_num_successors();
    let weights =
        WEIGHTS.get::<DenseArrayAttr>(ctx, op).map_or(successors, |weights| weights.values.len());
    ensure!(weights == successors, "has {successors} successors, but {weights} weights");
    Ok(())
}

/// Reads `%flag : type,` at the start of a switch, and gives the type.
#[doc(hidden)]
pub fn parse_flag(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<TypeHandle> {
    let flag = p.operand()?;
    p.expect(":")?;
    let ty = p.ty()?;
    op.operands(&[p.typed_as(flag, ty)?]);
    p.expect(",").map(|()| ty)
}

/// Reads `value: ^block` as the next case of a switch on a `ty`, and gives the value.
#[doc(hidden)]
pub fn parse_case(p: &mut Parser<'_>, op: &mut OpBuilder, ty: TypeHandle) -> Result<AttrObj> {
    let value = p.number_of(ty)?;
    p.expect(":")?;
    p.successor(op).map(|()| value)
}

/// Writes `value: ^block` on a line for each case of a switch, with `before` in front of the first.
#[doc(hidden)]
pub fn print_cases(p: &mut Printer<'_>, op: Ptr<Operation>, values: &[AttrObj], before: &str) {
    let ctx = p.ctx;
    for (case, (value, operands)) in
        values.iter().zip(&ir::successor_operands(ctx, op)[1..]).enumerate()
    {
        p.text(if case == 0 { before } else { "," }).newline(1).number_of(&**value).text(": ");
        p.successor(op.deref(ctx).get_successor(case + 1), &op.operands_in(ctx, operands.clone()));
    }
    p.newline(0).text("]");
}

/// Writes the default successor of a switch.
#[doc(hidden)]
pub fn print_default(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let ctx = p.ctx;
    p.successor(
        op.deref(ctx).get_successor(0),
        &op.operands_in(ctx, ir::successor_operands(ctx, op)[0].clone()),
    );
}

/// Checks that a switch has one value, of its flag's type, for each case, and none twice.
#[doc(hidden)]
pub fn check_cases(ctx: &Context, op: Ptr<Operation>, values: &[AttrObj]) -> Result<()> {
    let cases = op.deref(ctx).get_num_successors() - 1;
    ensure!(values.len() == cases, "has {cases} cases, but {} values", values.len());
    let mut seen = std::collections::HashSet::new();
    for value in values {
        ensure!(
            constant_type(ctx, &**value) == Some(op.operand_type(ctx, 0)),
            "has the case {}, which is not of its flag's type",
            show_attr(ctx, &**value)
        );
        ensure!(seen.insert(value), "has the case {} twice", show_attr(ctx, &**value));
    }
    Ok(())
}

/// The values of a switch's cases as MLIR's generic form has them.
#[doc(hidden)]
pub fn pack_cases(ctx: &Context, values: Vec<AttrObj>) -> Option<DenseAttr> {
    let ty = VectorType::get(ctx, values.len() as u32, constant_type(ctx, &**values.first()?)?);
    DenseAttr::new(ctx, ty, values).ok()
}

/// The reverse of [`pack_cases`].
#[doc(hidden)]
pub fn unpack_cases(ctx: &Context, dense: &DenseAttr) -> Vec<AttrObj> {
    let count = Shape::of(ctx, dense.ty())
        .filter(|shape| shape.is_vector)
        .and_then(|shape| shape.count())
        .unwrap_or(0);
    (0..count as usize).map(|position| dense.element(ctx, position)).collect()
}

fn parse_switch(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    let ty = parse_flag(p, op)?;
    let values = p.enclosed("[", "]", |p| {
        p.expect_keyword("default")?;
        p.expect(":")?;
        p.successor(op)?;
        if p.eat(",") { p.separated(|p| parse_case(p, op, ty)) } else { Ok(Vec::new()) }
    })?;
    p.attr_dict(op.set_some(p.ctx, &CASES, pack_cases(p.ctx, values)))
}

fn print_switch(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let ctx = p.ctx;
    print_default(
        p.text(" ")
            .operands_with_types(&[op.operand(ctx, 0)])
            .text(", [")
            .newline(1)
            .text("default: "),
        op,
    );
    print_cases(p, op, &SwitchOp { op }.cases(ctx), ",");
    p.attr_dict(op, &[&CASES]);
}

fn successor(ctx: &Context, op: Ptr<Operation>, position: usize) -> (Ptr<BasicBlock>, Values) {
    let operands = ir::successor_operands(ctx, op)[position].clone();
    (op.deref(ctx).get_successor(position), op.operands_in(ctx, operands))
}

impl BranchOp {
    /// Goes to `block` with `values`.
    pub fn new(ctx: &mut Context, block: Ptr<BasicBlock>, values: &[Value]) -> Self {
        OpBuilder::new::<Self>().successor(block, values).build_as(ctx)
    }

    /// The block that it goes to, and the values for it.
    pub fn destination(self, ctx: &Context) -> (Ptr<BasicBlock>, Values) {
        successor(ctx, self.op, 0)
    }
}

impl CondBranchOp {
    /// Goes to the first block, with its values, if `condition` holds, and else to the second.
    pub fn new(
        ctx: &mut Context,
        condition: Value,
        then: (Ptr<BasicBlock>, &[Value]),
        otherwise: (Ptr<BasicBlock>, &[Value]),
    ) -> Self {
        OpBuilder::new::<Self>()
            .operands(&[condition])
            .successor(then.0, then.1)
            .successor(otherwise.0, otherwise.1)
            .build_as(ctx)
    }

    /// The block and values for when the condition holds.
    pub fn then(self, ctx: &Context) -> (Ptr<BasicBlock>, Values) {
        successor(ctx, self.op, 0)
    }

    /// The block and values for when it does not.
    pub fn otherwise(self, ctx: &Context) -> (Ptr<BasicBlock>, Values) {
        successor(ctx, self.op, 1)
    }
}

impl SwitchOp {
    /// Goes to the block of the case whose number, wrapped to its type, is `flag`, or else to `default`.
    pub fn new(
        ctx: &mut Context,
        flag: Value,
        default: (Ptr<BasicBlock>, &[Value]),
        cases: &[(i128, Ptr<BasicBlock>, &[Value])],
    ) -> Self {
        let (mut op, ty) = (OpBuilder::new::<Self>(), ir::type_of(ctx, flag));
        op.operands(&[flag]).successor(default.0, default.1);
        for &(_, block, values) in cases {
            op.successor(block, values);
        }
        let numbers = cases.iter().map(|case| integer_attr(ctx, ty, case.0)).collect();
        op.set_some(ctx, &CASES, pack_cases(ctx, numbers)).build_as(ctx)
    }

    /// The block and values for when no case matches.
    pub fn default(self, ctx: &Context) -> (Ptr<BasicBlock>, Values) {
        successor(ctx, self.op, 0)
    }

    /// The block and values of the case at `position`.
    pub fn case(self, ctx: &Context, position: usize) -> (Ptr<BasicBlock>, Values) {
        successor(ctx, self.op, position + 1)
    }

    /// The value of each case.
    pub fn cases(self, ctx: &Context) -> Vec<AttrObj> {
        CASES.get(ctx, self.op).map(|dense| unpack_cases(ctx, &dense)).unwrap_or_default()
    }
}
