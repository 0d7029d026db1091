//! The [functions](Function) of `math`: intrinsics, or calls of the target's library.

use pliron_ptr::{Rewriter, foreign};
use pliron_ptr_std::arith::{FAST_MATH, FastMath, FlagsAttr, number_width};
use pliron_ptr_std::math::{self, Function};

use super::expand::BeforeLowering;
use super::{Effects, Lowerer, Lowering, vendor};
use crate::ir::arithmetic::FAST_MATH_FLAGS;
use crate::ir::call;
use crate::prelude::*;

/// A use of a `math` function, about which a [`Vendor`](super::Vendor) is asked.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MathCall {
    /// What is computed.
    pub function: Function,
    /// The format of each lane, unless it is an integer.
    pub format: Option<FloatKind>,
    /// The bits of each lane.
    pub width: u32,
    /// Whether the op has the fast-math flag `afn`.
    pub may_approximate: bool,
}

/// How a target computes a [`MathCall`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Routine {
    /// LLVM's intrinsic of the function's name, on whole vectors.
    Intrinsic,
    /// A call for each lane: of a library's function or, if it starts with `llvm.`, an intrinsic.
    Call(String),
    /// The function's [formula](Function::formula).
    Formula,
}

/// The functions that LLVM has no intrinsic for.
const ONLY_IN_C: &str = "cbrt expm1 log1p asinh acosh atanh erf erfc";

impl MathCall {
    /// The call that `op` makes on lanes of the type `lane`.
    fn of(ctx: &Context, env: &Env, op: Ptr<Operation>, lane: TypeHandle) -> Self {
        Self {
            function: function(ctx, op),
            format: FloatKind::of(ctx, lane),
            width: number_width(ctx, lane).unwrap_or_else(|| env.target.index_width()),
            may_approximate: FAST_MATH.value::<FastMath>(ctx, op).contains(FastMath::AFN),
        }
    }

    /// Whether IEEE 754 fixes the result to the bit, so that most processors have an instruction.
    pub fn is_exact(&self) -> bool {
        self.is_among("fabs copysign floor ceil trunc round roundeven sqrt fma")
    }

    /// Whether the function's name is in a list with spaces between.
    pub fn is_among(&self, names: &str) -> bool {
        names.split(' ').any(|name| name == self.function.name())
    }

    /// The routine of a target that has C's library.
    pub fn in_c(&self) -> Routine {
        match self.name_in_c() {
            _ if self.format.is_none() || self.is_among("fabs copysign") => Routine::Intrinsic,
            Some(name) if self.is_among(ONLY_IN_C) => Routine::Call(name),
            Some(_) if !self.is_among("rsqrt") => Routine::Intrinsic,
            _ => Routine::Formula,
        }
    }

    /// The function's name in C, if C has its type.
    fn name_in_c(&self) -> Option<String> {
        let suffix = match self.format? {
            FloatKind::F32 => "f",
            FloatKind::F64 => "",
            FloatKind::F80 => "l",
            FloatKind::F128 => "f128",
            _ => return None,
        };
        Some(format!("{}{suffix}", self.function.name()))
    }
}

macro_rules! functions {
    ($($op:ident)+) => {
        attach!($(math::$op)|+ => BeforeLowering(expand), $(math::$op)|+ => Lowering(lower));
    };
}

functions! {
    AbsFOp CopySignOp FmaOp SqrtOp RsqrtOp CbrtOp CeilOp FloorOp TruncOp RoundOp RoundEvenOp
    ExpOp Exp2Op ExpM1Op PowFOp ErfOp ErfcOp LogOp Log2Op Log10Op Log1pOp
    SinOp CosOp TanOp AsinOp AcosOp AtanOp Atan2Op SinhOp CoshOp TanhOp AsinhOp AcoshOp AtanhOp
    CountLeadingZerosOp CountTrailingZerosOp CtPopOp
}

/// How the target computes `op` on lanes of the type `lane`.
fn routine(ctx: &Context, env: &Env, op: Ptr<Operation>, lane: TypeHandle) -> Result<Routine> {
    let call = MathCall::of(ctx, env, op, lane);
    let Some(vendor) = vendor::of(&env.target) else { return Ok(call.in_c()) };
    vendor.math(call).ok_or_else(|| {
        let problem = error!("has no code for {} on {}", show(ctx, lane), env.target);
        op.blame(ctx, problem.with_help("use f32 or f64"))
    })
}

fn function(ctx: &Context, op: Ptr<Operation>) -> Function {
    Function::of(ctx, op).expect("the models are attached to functions")
}

/// Applies formulas until the target has every function that is left.
fn expand(r: &mut Rewriter<'_>) -> Result<()> {
    let (env, op, ty) = (r.env, r.op, r.op.result_type(r.ctx));
    let is_tensor = Shape::of(r.ctx, ty).is_some_and(|shape| !shape.is_vector);
    if is_tensor || routine(r.ctx, env, op, element_type(r.ctx, ty))? != Routine::Formula {
        return Ok(());
    }
    let function = function(r.ctx, op);
    let replace = |ctx: &mut Context| function.expand(&mut Rewriter::before(ctx, env, op));
    for built in foreign::in_place_of(r.ctx, op, replace)? {
        if Function::of(r.ctx, built).is_some() {
            expand(&mut Rewriter::before(r.ctx, env, built))?;
        }
    }
    Ok(())
}

fn lower(l: &mut Lowerer<'_>) -> Result<()> {
    let name = function(l.ctx, l.op).name();
    l.lanewise(|l, operands, ty| {
        let lane = element_type(l.ctx, ty);
        let Routine::Call(callee) = routine(l.ctx, l.env, l.op, lane)? else {
            // For a CPU, llc makes a call of such an intrinsic.
            let call = MathCall::of(l.ctx, l.env, l.op, lane);
            if let Some(callee) =
                call.name_in_c().filter(|_| !call.is_exact() && !l.env.target.is_gpu())
            {
                check_name(l, &callee, lane)?;
            }
            return Ok([intrinsic(l, name, operands, ty)?]);
        };
        check_name(l, &callee, lane)?;
        let result = l.map_lanes(operands, ty, |l, scalars| {
            let call = if callee.starts_with("llvm.") {
                l.intrinsic(&callee, &[], scalars, lane)
            } else {
                l.call_library(&callee, scalars, Some(lane), Effects::None)?
            };
            Ok(call.result(l.ctx))
        })?;
        Ok([result])
    })
}

/// A symbol of the module takes the place of the library's `callee`, so it must be able to.
fn check_name(l: &Lowerer<'_>, callee: &str, lane: TypeHandle) -> Result<()> {
    let (ctx, name, (caller, module)) = (&*l.ctx, symbol::escape(callee), l.place_in_module());
    let has_name = |op: &Ptr<Operation>| symbol::defined_by(ctx, *op).as_ref() == Some(&name);
    let fits = |op| {
        let inputs = vec![lane; function(ctx, l.op).arity()];
        let other = pliron_ptr::function::Function::of(ctx, op);
        other.is_some_and(|other| other.inputs(ctx) == inputs && other.results(ctx) == [lane])
    };
    // The search takes the whole module, so a name that is never defined marks it as done.
    let is_first =
        l.env.reserve_symbol(ctx, module, &symbol::escape(format!("{callee} is checked")));
    let why = if has_name(&caller) {
        "is the name of the function that it is in"
    } else if is_first && !ir::children(ctx, module).into_iter().filter(has_name).all(fits) {
        "the module has with another type"
    } else {
        return Ok(());
    };
    let problem = error!("calls the library's `{callee}`, which {why}");
    Err(l.op.blame(ctx, problem.with_help("rename that symbol")))
}

fn intrinsic(l: &mut Lowerer<'_>, name: &str, operands: &[Value], ty: TypeHandle) -> Result<Value> {
    let mut operands = operands.to_vec();
    if matches!(name, "ctlz" | "cttz") {
        // Whether 0 gives poison.
        operands.push(l.integer(l.integer_type(1), 0)?);
    }
    let op = l.intrinsic(&format!("llvm.{name}"), &[ty], &operands, ty);
    if let Some(FlagsAttr(bits)) = FAST_MATH.get(l.ctx, l.op) {
        call::INTRINSIC_FAST_MATH.set(l.ctx, op, (FAST_MATH_FLAGS.from_bits)(bits));
    }
    Ok(op.result(l.ctx))
}
