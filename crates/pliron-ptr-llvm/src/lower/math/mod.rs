//! The [functions](Function) of `math`: intrinsics, or calls of the target's library.

mod gpus;

use pliron::context::{Context, Ptr};
use pliron::operation::Operation;
use pliron::r#type::TypeHandle;
use pliron::value::Value;
use pliron_ptr::pass::Env;
use pliron_ptr::{Rewriter, foreign};
use pliron_ptr_std::arith::{FAST_MATH, FastMath, FlagsAttr, number_width};
use pliron_ptr_std::math::{self, Function};
use pliron_ptr_syntax::builtin::{FloatKind, Shape, element_type};
use pliron_ptr_syntax::ir::OpExt;
use pliron_ptr_syntax::print::show;
use pliron_ptr_syntax::{Result, attach, error};

use super::expand::BeforeLowering;
use super::{Effects, Lowerer, Lowering, vendor};
use crate::ir::arithmetic::FAST_MATH_FLAGS;
use crate::ir::call;

/// A use of a `math` function, about which a [`Vendor`](super::Vendor) is asked.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub(crate) struct MathCall {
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
pub(crate) enum Routine {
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
    /// Whether the function's name is in a list with spaces between.
    pub(crate) fn is_among(&self, names: &str) -> bool {
        names.split(' ').any(|name| name == self.function.name())
    }

    /// The routine of a target that has C's library.
    pub(crate) fn in_c(&self) -> Routine {
        let suffix = match self.format {
            _ if self.is_among("fabs copysign") => return Routine::Intrinsic,
            None => return Routine::Intrinsic,
            _ if self.width < 32 || self.is_among("rsqrt") => return Routine::Formula,
            _ if !self.is_among(ONLY_IN_C) => return Routine::Intrinsic,
            Some(FloatKind::F32) => "f",
            Some(FloatKind::F64) => "",
            Some(FloatKind::F80) => "l",
            Some(_) => "f128",
        };
        Routine::Call(format!("{}{suffix}", self.function.name()))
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
    let call = MathCall {
        function: function(ctx, op),
        format: FloatKind::of(ctx, lane),
        width: number_width(ctx, lane).unwrap_or_else(|| env.target.index_width()),
        may_approximate: FAST_MATH.value::<FastMath>(ctx, op).contains(FastMath::AFN),
    };
    let routine = match vendor::of(&env.target).map(|vendor| vendor.name()) {
        Some("nvptx") => gpus::nvptx(call),
        Some("amdgpu") => gpus::amdgpu(call),
        Some("opencl") => gpus::opencl(call),
        _ => Some(call.in_c()),
    };
    routine.ok_or_else(|| {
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
            return Ok([intrinsic(l, name, operands, ty)?]);
        };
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
