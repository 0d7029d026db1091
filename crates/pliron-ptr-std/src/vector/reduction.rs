//! `vector.reduction`.

use pliron::derive::pliron_attr;
use pliron_ptr::fat::Expansion;
use pliron_ptr::flow::Pure;
use pliron_ptr::opts::Deterministic;
use pliron_ptr_syntax::builtin::is_float;
use pliron_ptr_syntax::spec::PropAttr;
use pliron_ptr_syntax::spec::codec::{Choice, Generic};
use pliron_ptr_syntax::spec::rule::{ANY, INTEGER};
use pliron_ptr_syntax::verbatim_attrs;

use super::expand::{lanes, this};
use super::{VECTOR, has_type, one_dimension};
use crate::arith::*;
use crate::math::computations;
use crate::prelude::*;

/// Defines the kinds, each with MLIR's word and number, and its op on integers and on floats.
macro_rules! kinds {
    ($($kind:ident $word:literal $number:literal: $($integers:ident)? / $($floats:ident)?,)+) => {
        /// How a [`ReductionOp`] combines two lanes: as the `arith` op of that name does.
        #[pliron_attr(name = "ptr_vector.kind", format, verifier = "succ")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum CombiningKind {
            $(#[doc = $word] $kind,)+
        }

        const KINDS: Choice<CombiningKind> =
            Choice::new(Generic::Words("vector.kind"), &[$(($word, $number, CombiningKind::$kind)),+]);

        impl CombiningKind {
            fn op(self, on_floats: bool) -> Option<&'static OpSpec> {
                match self {
                    $($(Self::$kind if !on_floats => Some($integers::SPEC),)?)+
                    $($(Self::$kind if on_floats => Some($floats::SPEC),)?)+
                    _ => None,
                }
            }
        }
    };
}

kinds! {
    Add "add" 0: AddIOp / AddFOp,
    Mul "mul" 1: MulIOp / MulFOp,
    MinUI "minui" 2: MinUIOp /,
    MinSI "minsi" 3: MinSIOp /,
    MinNumF "minnumf" 4: / MinNumFOp,
    MaxUI "maxui" 5: MaxUIOp /,
    MaxSI "maxsi" 6: MaxSIOp /,
    MaxNumF "maxnumf" 7: / MaxNumFOp,
    And "and" 8: AndIOp /,
    Or "or" 9: OrIOp /,
    Xor "xor" 10: XOrIOp /,
    MinimumF "minimumf" 11: / MinimumFOp,
    MaximumF "maximumf" 12: / MaximumFOp,
}

impl PropAttr for CombiningKind {}
verbatim_attrs!("vector.kind");

const KIND: Prop = Prop::field("kind", key!("ptr_kind"), &KINDS).required();

define_ops! {
    /// `%sum = vector.reduction <add>, %v, %acc : vector<4xf32> into f32`. It starts with `acc`, if
    /// that is given, and takes the lanes in order.
    ReductionOp = "ptr_vector.reduction" as "vector.reduction"
        { new(kind: CombiningKind, vector, acc: optional) -> result; with_fast_math(fast_math: FastMath) } => |spec| spec
        .operands(&[Operand::one("vector", VECTOR), Operand::optional("acc", ANY)])
        .results(&[OpResult::inferred("result", |ctx, op| Ok(element_type(ctx, op.operand_type(ctx, 0))))])
        .props(&[KIND, FAST_MATH])
        .custom(parse, print)
        .verifier(|ctx, op| {
            one_dimension(ctx, op)?;
            let last = op.operand_type(ctx, op.deref(ctx).get_num_operands() - 1);
            if (ReductionOp { op }).acc(ctx).is_some() {
                has_type(ctx, "accumulator", last, op.result_type(ctx))?;
            }
            combiner(ctx, op).map(drop)
        });
}

computations!(ReductionOp);
attach!(ReductionOp => Expansion(expand));

/// The `arith` op that combines two lanes.
fn combiner(ctx: &Context, op: Ptr<Operation>) -> Result<&'static OpSpec> {
    let (kind, lane) = (ReductionOp { op }.kind(ctx), op.result_type(ctx));
    let on_floats = is_float(ctx, lane);
    kind.op(on_floats).filter(|_| on_floats || INTEGER.allows(ctx, lane)).ok_or_else(|| {
        error!("cannot apply `{}` to {}", KINDS.word(&kind).unwrap_or_default(), show(ctx, lane))
    })
}

fn expand(r: &mut Rewriter<'_>) -> Result<()> {
    let (own, spec) = (this::<ReductionOp>(r), combiner(r.ctx, r.op)?);
    let flags = FAST_MATH.get_any(r.ctx, r.op).filter(|_| spec.has_prop(FAST_MATH.name()));
    let terms = own.acc(r.ctx).into_iter().chain(lanes(r, own.vector(r.ctx))?);
    let total = terms.reduce(|total, lane| {
        let mut op = OpBuilder::from_spec(spec);
        op.operands(&[total, lane]).set_some(r.ctx, &FAST_MATH, flags.clone());
        r.build(&mut op).result(r.ctx)
    });
    r.replace(total.as_slice())
}

fn parse(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    p.expect("<")?;
    if !KIND.parse(p, op)? {
        return Err(p.expected("a kind of reduction, such as `add`"));
    }
    p.expect(">")?;
    p.expect(",")?;
    let operands = p.operands()?;
    FAST_MATH.parse(p, op)?;
    p.attr_dict(op)?;
    p.expect(":")?;
    let vector = p.ty()?;
    p.expect_keyword("into")?;
    let types = [vector, p.ty()?];
    let values = p.all_typed_as(&operands, &types[..operands.len().clamp(1, 2)])?;
    op.operands(&values[..1]).group(&values[1..]).results(&types[1..]);
    Ok(())
}

fn print(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let ctx = p.ctx;
    p.prop(" <", &KIND, op).text(">, ").values(&op.operands(ctx)).prop(" ", &FAST_MATH, op);
    p.attr_dict(op, &[&KIND, &FAST_MATH]).text(" : ").ty(op.operand_type(ctx, 0));
    p.text(" into ").ty(op.result_type(ctx));
}
