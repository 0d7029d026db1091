//! Structured control flow.

mod lower;
mod regions;
pub(crate) mod syntax;

use std::any::TypeId;

use pliron::builtin::op_interfaces::IsTerminatorInterface;
use pliron_ptr_syntax::print::show_all;
use pliron_ptr_syntax::spec::codec::Flag;

pub use lower::{CONVERT_TO_CF, to_branches};
pub(crate) use regions::runs_once;
pub use regions::{ExecuteRegionOp, IndexSwitchOp};

use crate::prelude::*;

const UNSIGNED: Prop = Prop::field("unsignedCmp", key!("ptr_unsigned"), &Flag("unsigned"));
const VALUES: Operand = Operand::many("values", rule::ANY);
const CONDITION: Operand = Operand::one("condition", rule::BOOL);
const RESULTS: &[OpResult] = &[OpResult::many("results")];
/// How many operands of a loop come before its initial values.
pub(crate) const BOUNDS: usize = 3;

define_ops! {
    /// `%sum = scf.for %i = %from to %to step %step iter_args(%s = %zero) -> i32 { ... }`
    ForOp = "ptr_scf.for" as "scf.for"
        { (lower, upper, step, values: many) -> results: many; with_unsigned(unsigned_cmp: bool) } => |spec| spec
        .operands(&[Operand::one("lower", rule::INTEGER), Operand::like("upper", 0), Operand::like("step", 0), VALUES])
        .results(RESULTS).props(&[UNSIGNED]).regions(1).custom(syntax::parse_for, syntax::print_for).verifier(verify_for);

    /// `%x = scf.if %condition -> i32 { ... } else { ... }`
    IfOp = "ptr_scf.if" as "scf.if" { (condition) -> results: many } => |spec| spec
        .operands(&[CONDITION]).results(RESULTS).regions(2).custom(syntax::parse_if, syntax::print_if).verifier(verify_if::<YieldOp>);

    /// `%x = scf.while (%a = %first) : (i32) -> i32 { ... } do { ... }`
    WhileOp = "ptr_scf.while" as "scf.while" { (values: many) -> results: many } => |spec| spec
        .operands(&[VALUES]).results(RESULTS).regions(2).custom(syntax::parse_while, syntax::print_while).verifier(verify_while);

    /// `scf.yield %x : i32`: ends a region with its values.
    YieldOp = "ptr_scf.yield" as "scf.yield" [IsTerminatorInterface]
        { new(values: many) } => |spec| spec
        .operands(&[VALUES]).format("attr-dict {$values : type($values)}?").verifier(verify_parent);

    /// `scf.condition(%go_on) %x : i32`: ends the first region of a [`WhileOp`].
    ConditionOp = "ptr_scf.condition" as "scf.condition" [IsTerminatorInterface]
        { new(condition, values: many) } => |spec| spec
        .operands(&[CONDITION, VALUES]).format("($condition) attr-dict {$values : type($values)}?").verifier(verify_parent);
}

pub(crate) fn is_structured(ctx: &Context, op: Ptr<Operation>) -> bool {
    Operation::is_op::<ForOp>(op, ctx)
        || Operation::is_op::<IfOp>(op, ctx)
        || Operation::is_op::<WhileOp>(op, ctx)
}

fn verify_parent(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let yields = Operation::is_op::<YieldOp>(op, ctx);
    let is_owner = |parent| is_structured(ctx, parent) || yields && runs_once(ctx, parent);
    ensure!(
        op.deref(ctx).get_parent_op(ctx).is_some_and(is_owner),
        "must be in an `scf.for`, `scf.if` or `scf.while`, or yield from another `scf` op"
    );
    Ok(())
}

/// Checks that a region is one block, which takes `takes` and ends in a `T` that passes on `gives`.
pub(crate) fn verify_region<T: Op>(
    ctx: &Context,
    op: Ptr<Operation>,
    region: usize,
    takes: &[TypeHandle],
    gives: &[TypeHandle],
) -> Result<()> {
    let Some(block) = op.entry(ctx, region).filter(|block| block.deref(ctx).get_next().is_none())
    else {
        bail!("must have one block in region #{region}")
    };
    let arguments = ir::types_of(ctx, &ir::arguments(ctx, block));
    ensure!(
        arguments == takes,
        "passes ({}) to region #{region}, which takes ({})",
        show_all(ctx, takes),
        show_all(ctx, &arguments)
    );
    let Some(last) = block.deref(ctx).get_tail().filter(|&last| Operation::is_op::<T>(last, ctx))
    else {
        let name = model::of::<OpSpec>(TypeId::of::<T>()).map_or("", OpSpec::name);
        bail!("must end region #{region} in `{name}`");
    };
    let operands = last.operands(ctx);
    let given = ir::types_of(
        ctx,
        operands.get(usize::from(Operation::is_op::<ConditionOp>(last, ctx))..).unwrap_or_default(),
    );
    ensure!(
        given == gives,
        "needs ({}) from region #{region}, which gives ({})",
        show_all(ctx, gives),
        show_all(ctx, &given)
    );
    Ok(())
}

fn result_types(ctx: &Context, op: Ptr<Operation>) -> Vec<TypeHandle> {
    op.deref(ctx).result_types().collect()
}

fn verify_for(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let operands = ir::types_of(ctx, &op.operands(ctx));
    verify_loop::<YieldOp>(ctx, op, operands[0], &operands[BOUNDS..])
}

/// Checks a loop that counts in a `counter`, and carries values that start with the types `initial`.
pub(crate) fn verify_loop<Yield: Op>(
    ctx: &Context,
    op: Ptr<Operation>,
    counter: TypeHandle,
    initial: &[TypeHandle],
) -> Result<()> {
    let results = result_types(ctx, op);
    ensure!(
        initial == results,
        "starts with ({}), but gives ({})",
        show_all(ctx, initial),
        show_all(ctx, &results)
    );
    verify_region::<Yield>(ctx, op, 0, &[&[counter], initial].concat(), &results)
}

pub(crate) fn verify_if<Yield: Op>(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let results = result_types(ctx, op);
    ensure!(results.is_empty() || op.entry(ctx, 1).is_some(), "has results, so it needs an `else`");
    (0..1 + usize::from(op.entry(ctx, 1).is_some()))
        .try_for_each(|region| verify_region::<Yield>(ctx, op, region, &[], &results))
}

fn verify_while(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let (operands, results) = (ir::types_of(ctx, &op.operands(ctx)), result_types(ctx, op));
    verify_region::<ConditionOp>(ctx, op, 0, &operands, &results)?;
    verify_region::<YieldOp>(ctx, op, 1, &results, &operands)
}

/// Gives each region of a new op an empty block with these arguments.
pub(crate) fn with_blocks<T: Op>(
    ctx: &mut Context,
    builder: &mut OpBuilder,
    arguments: &[&[TypeHandle]],
) -> T {
    let op: T = builder.build_as(ctx);
    for (position, types) in arguments.iter().enumerate() {
        let region = op.get_operation().deref(ctx).get_region(position);
        BasicBlock::new(ctx, None, types.to_vec()).insert_at_back(region, ctx);
    }
    op
}

fn block(ctx: &Context, op: Ptr<Operation>, region: usize) -> Ptr<BasicBlock> {
    op.entry(ctx, region).expect("a new or verified op has this block")
}

impl ForOp {
    /// Whether the bounds compare as unsigned.
    pub fn is_unsigned(self, ctx: &Context) -> bool {
        UNSIGNED.is_set(ctx, self.op)
    }

    /// A loop over `[lower, upper, step]` with an empty body, whose arguments are the induction
    /// variable and the values that start as `initial`.
    pub fn new(ctx: &mut Context, bounds: [Value; BOUNDS], initial: &[Value]) -> Self {
        let arguments = ir::types_of(ctx, &[&bounds[..1], initial].concat());
        with_blocks(
            ctx,
            OpBuilder::new::<Self>().operands(&bounds).group(initial).results(&arguments[1..]),
            &[&arguments],
        )
    }

    /// Inserts a whole loop. `body` is given the induction variable and the carried values, and
    /// gives the next ones.
    pub fn build(
        rewriter: &mut Rewriter<'_>,
        bounds: [Value; BOUNDS],
        initial: &[Value],
        body: impl FnOnce(&mut Rewriter<'_>, Value, &[Value]) -> Vec<Value>,
    ) -> Self {
        let counted = Self { op: rewriter.add(|ctx| Self::new(ctx, bounds, initial)) };
        let block = counted.body(rewriter.ctx);
        let arguments = ir::arguments(rewriter.ctx, block);
        rewriter.inside(block, |rewriter| {
            let next = body(rewriter, arguments[0], &arguments[1..]);
            rewriter.add(|ctx| YieldOp::new(ctx, &next));
        });
        counted
    }

    /// Its block.
    pub fn body(self, ctx: &Context) -> Ptr<BasicBlock> {
        block(ctx, self.op, 0)
    }

    /// The first argument of its block.
    pub fn induction_variable(self, ctx: &Context) -> Value {
        self.body(ctx).deref(ctx).get_argument(0)
    }
}

impl IfOp {
    /// A choice with two empty blocks.
    pub fn new(ctx: &mut Context, condition: Value, results: &[TypeHandle]) -> Self {
        with_blocks(
            ctx,
            OpBuilder::new::<Self>().operands(&[condition]).results(results),
            &[&[], &[]],
        )
    }

    /// The block that runs if the condition holds.
    pub fn then(self, ctx: &Context) -> Ptr<BasicBlock> {
        block(ctx, self.op, 0)
    }

    /// Its `else` block, if it has one.
    pub fn otherwise(self, ctx: &Context) -> Option<Ptr<BasicBlock>> {
        self.op.entry(ctx, 1)
    }
}

impl WhileOp {
    /// A loop with two empty blocks.
    pub fn new(ctx: &mut Context, initial: &[Value], results: &[TypeHandle]) -> Self {
        let types = ir::types_of(ctx, initial);
        with_blocks(
            ctx,
            OpBuilder::new::<Self>().group(initial).results(results),
            &[&types, results],
        )
    }

    /// The block that ends in the condition.
    pub fn before(self, ctx: &Context) -> Ptr<BasicBlock> {
        block(ctx, self.op, 0)
    }

    /// The block that runs while the condition holds.
    pub fn after(self, ctx: &Context) -> Ptr<BasicBlock> {
        block(ctx, self.op, 1)
    }
}
