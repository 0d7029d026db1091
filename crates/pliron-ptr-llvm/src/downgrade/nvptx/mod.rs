//! What libNVVM and the NVPTX back end of an older LLVM lack.

mod assembly;
mod atomic;
mod kernel;
pub(super) mod symbols;

pub(super) use kernel::annotate_kernels;
use pliron_llvm::attributes::FastmathFlags;
use pliron_llvm::ops::{CallOp, FAddOp, FMulOp, FSubOp};
use pliron_ptr_std::arith::IntegerPredicate::Slt;
use pliron_ptr_std::expand::Expr;
use pliron_ptr_syntax::builtin::FloatKind::{BF16, F16, F32, F64};

use super::intrinsic::{call_instead, call_named, on_bits};
use crate::ir::arithmetic::fast_math;
use crate::ir::{attributes, call, constant, fold};
use crate::lower::Lowerer;
use crate::prelude::*;
use crate::vendor::expand::composite::{assemble, members};
use crate::vendor::expand::{self, float};
use crate::version::Consumer;
use crate::version::feature::*;

/// An intrinsic after `llvm.nvvm.`, the first LLVM that has it, and its name before.
const RENAMED: &[(&str, Since, &str)] = &[
    ("barrier.cta.sync.aligned.all", PTX_BARRIER_NAMES, "barrier.n"),
    ("barrier.cta.sync.all", PTX_BARRIER_NAMES, "barrier.sync"),
    ("barrier.cta.sync.count", PTX_BARRIER_NAMES, "barrier.sync.cnt"),
    ("fabs.f32", PTX_BARRIER_NAMES, "fabs.f"),
    ("fabs.f64", PTX_BARRIER_NAMES, "fabs.d"),
    ("fabs.ftz.f32", PTX_BARRIER_NAMES, "fabs.ftz.f"),
    ("ex2.approx.f32", PTX_APPROXIMATIONS, "ex2.approx.f"),
    ("ex2.approx.ftz.f32", PTX_APPROXIMATIONS, "ex2.approx.ftz.f"),
    ("ex2.approx.v2f16", PTX_APPROXIMATIONS, "ex2.approx.f16x2"),
];

/// How the names of the intrinsics for tensor cores start.
const MATRICES: [&str; 3] = ["wmma.", "mma.", "ldmatrix."];

/// libNVVM is for one target. Its syntax also serves to run a program on a CPU.
pub(super) fn check_target(
    ctx: &Context,
    module: Ptr<Operation>,
    env: &Env,
    consumer: &Consumer<'_>,
) -> Result<()> {
    let (target, help) = (&env.target, "use `--target nvptx64-nvidia-cuda`");
    if !target.is_gpu() {
        let warning = error!("the output is in the syntax of {consumer}, but not for its target");
        consumer.warn_once(warning.with_help(help), module.deref(ctx).loc());
        return Ok(());
    }
    if target.vendor != Some("nvptx") {
        return Err(error!("libNVVM cannot compile for {target}").with_help(help));
    }
    let mut spaces = (0..=5).filter_map(AddressSpace::new);
    if spaces.any(|space| target.layout().pointer(space).width != 64) {
        let help = format!("{help}, without `--nvptx-short-ptr`");
        return Err(consumer.lacks("pointers of 32 bits").with_help(help));
    }
    Ok(())
}

pub(super) fn rule(l: &mut Lowerer<'_>, consumer: &Consumer<'_>, mnemonic: &str) -> Result<bool> {
    match mnemonic {
        "load" | "store" | "atomicrmw" | "cmpxchg" | "fence" => {
            atomic::rewrite(l, consumer, mnemonic)
        }
        "alloca" if !consumer.has(PTX_DYNAMIC_SLOTS) && !consumer.is_libnvvm && !is_in_frame(l) => {
            let help = "give it a constant size, and put it in the function's first block";
            Err(consumer.lacks("stack slots that are made at run time on NVPTX").with_help(help))
        }
        "alloca" if !consumer.has(PTX_LOCAL_SLOTS) => generic_slot(l),
        // libNVVM fuses any product into a sum, but for NVVM's own.
        "fmul" if consumer.is_libnvvm && !may_fuse(l) => on_lanes(l, "mul.rn"),
        "fdiv" if consumer.is_libnvvm && divides_by_constant(l) && !may_fuse(l) => {
            on_lanes(l, "div.rn")
        }
        "call" => match (call::intrinsic_name(l.ctx, l.op), expand::intrinsic(l)) {
            (Some(name), Some(stem)) => match name.strip_prefix("llvm.nvvm.") {
                Some(own) => own_intrinsic(l, consumer, own),
                None => math(l, consumer, &stem),
            },
            _ if Operation::is_op::<CallOp>(l.op, l.ctx) => {
                let values = [l.op.operands(l.ctx), l.op.results(l.ctx)].concat();
                symbols::check_passed(l.ctx, ir::types_of(l.ctx, &values), consumer).map(|()| false)
            }
            _ => Ok(false),
        },
        _ => Ok(false),
    }
}

/// Whether a product and each sum that it could reach allow that they are fused.
fn may_fuse(l: &Lowerer<'_>) -> bool {
    let ctx = &*l.ctx;
    let may_contract = |op| fast_math(ctx, op).contains(FastmathFlags::CONTRACT);
    // Any other op may only pass it on.
    let is_sum_or_product = |op| {
        Operation::is_op::<FAddOp>(op, ctx)
            || Operation::is_op::<FSubOp>(op, ctx)
            || Operation::is_op::<FMulOp>(op, ctx)
    };
    let mut users = l.op.result(ctx).uses(ctx).into_iter().map(|place| place.user_op());
    may_contract(l.op) && users.all(|op| may_contract(op) && is_sum_or_product(op))
}

/// A division by a power of two becomes a product, which is exact unless it underflows.
fn divides_by_constant(l: &Lowerer<'_>) -> bool {
    l.operand(1).defining_op().is_some_and(|op| fold::literal(l.ctx, op).is_some())
}

fn is_in_frame(l: &Lowerer<'_>) -> bool {
    let block = l.op.deref(l.ctx).get_parent_block();
    block.is_some_and(|block| block.deref(l.ctx).get_prev().is_none())
        && constant::integer_of(l.ctx, l.operand(0)).is_some()
}

/// A slot in local memory is a generic one, and a cast.
fn generic_slot(l: &mut Lowerer<'_>) -> Result<bool> {
    let (ty, generic) = (l.result_type(), l.pointer_type(AddressSpace::DEFAULT));
    if ty == generic {
        return Ok(false);
    }
    let mut copy = OpBuilder::new::<pliron_llvm::ops::AllocaOp>();
    *copy.fields() = l.op.deref(l.ctx).attributes.clone();
    copy.operands(&[l.operand(0)]).results(&[generic]);
    let slot = l.build_value(&mut copy);
    let local = l.space_cast(slot, ty);
    expand::finish(l, &[local])
}

fn own_intrinsic(l: &mut Lowerer<'_>, consumer: &Consumer<'_>, name: &str) -> Result<bool> {
    if let Some(rest) = name.strip_prefix("atomic.") {
        return atomic::in_own_space(l, rest);
    }
    let (operands, whole) = (l.op.operands(l.ctx), format!("llvm.nvvm.{name}"));
    match RENAMED.iter().find(|row| row.0 == name && !consumer.has(row.1)) {
        Some((.., "barrier.n")) if constant::integer_of(l.ctx, operands[0]) == Some(0) => {
            call_instead(l, "llvm.nvvm.barrier0", &[])
        }
        Some((.., old)) => call_instead(l, &format!("llvm.nvvm.{old}"), &operands),
        None if !consumer.knows(&whole) => Ok(plain(l, name)? || assembly::rewrite(l, name)?),
        None if !consumer.has(PTX_MATRICES) && MATRICES.iter().any(|it| name.starts_with(it)) => {
            if assembly::rewrite(l, name)? {
                return Ok(true);
            }
            let problem = consumer.lacks(format_args!("working code for `{whole}`"));
            Err(problem.with_help("write the instruction as inline PTX"))
        }
        None if !consumer.has(PTX_BFLOAT_INTRINSICS) => {
            on_bits(l, |kind| kind == BF16, |_, _| whole)
        }
        None => Ok(false),
    }
}

/// NVVM's old names for plain arithmetic, which LLVM upgrades as it reads.
fn plain(l: &mut Lowerer<'_>, name: &str) -> Result<bool> {
    let generic = match name {
        "max.i" | "max.ll" => "llvm.smax",
        "min.i" | "min.ll" => "llvm.smin",
        "max.ui" | "max.ull" => "llvm.umax",
        "min.ui" | "min.ull" => "llvm.umin",
        "brev32" | "brev64" => "llvm.bitreverse",
        "abs.i" | "abs.ll" => {
            return expand::replace(l, |_, x| Ok(Some(x[0].negated_if(x[0].is(Slt, 0)))));
        }
        _ => return Ok(false),
    };
    expand::replace(l, |_, x| Ok(Some(super::intrinsic::call(generic, x))))
}

/// libNVVM does not read the attribute, and has an option in its place.
pub(super) fn warn_of_flushing(ctx: &Context, function: Ptr<Operation>, consumer: &Consumer<'_>) {
    let mode = |name| attributes::get(ctx, function, name);
    let mode = mode("denormal-fp-math-f32").or_else(|| mode("denormal-fp-math"));
    if consumer.is_libnvvm && mode.is_some_and(|mode| mode.starts_with("preserve-sign")) {
        let warning =
            error!("{consumer} does not read `denormal-fp-math`, and keeps subnormal floats");
        consumer.warn_once(warning.with_help("give it `-ftz=1`"), function.deref(ctx).loc());
    }
}

/// The functions for which PTX has an instruction, and the consumer only NVVM's own intrinsic.
fn math(l: &mut Lowerer<'_>, consumer: &Consumer<'_>, stem: &str) -> Result<bool> {
    let may_approximate = !consumer.has(PTX_APPROXIMATIONS) && float::may_approximate(l);
    let own = match stem {
        "trunc" if consumer.is_libnvvm => "trunc",
        "rint" | "nearbyint" if consumer.is_libnvvm => "round",
        "va_start" if !consumer.has(PTX_VARIADICS) => {
            return Err(consumer.lacks("variadic functions on NVPTX"));
        }
        "exp2" if !consumer.has(PTX_APPROXIMATIONS) => "ex2.approx",
        "log2" if may_approximate => "lg2.approx",
        "sin" if may_approximate => "sin.approx",
        "cos" if may_approximate => "cos.approx",
        "tanh" if may_approximate => "tanh.approx",
        _ => return Ok(false),
    };
    on_lanes(l, own)
}

/// Replaces the op by NVVM's intrinsic `own` on each lane. One of `half` is computed in `float`.
fn on_lanes(l: &mut Lowerer<'_>, own: &str) -> Result<bool> {
    let lane = element_type(l.ctx, l.result_type());
    let (own, kind) = match FloatKind::of(l.ctx, lane) {
        Some(F16 | F32) => (format!("llvm.nvvm.{own}.f"), F32),
        Some(F64) if !own.ends_with("approx") => (format!("llvm.nvvm.{own}.d"), F64),
        _ => return Ok(false),
    };
    let (ty, format) = (l.result_type(), float::result_kind(l).unwrap_or(kind));
    expand::replace(l, |b, x| {
        let apply = |operands: &[Expr<'_>]| {
            let wide: Vec<_> = operands.iter().map(|it| b.of(it.value).in_format(kind)).collect();
            call_named(b, own.clone(), &wide, wide[0].ty()).in_format(format)
        };
        if ty == lane {
            return Ok(Some(apply(x)));
        }
        let lanes = x.iter().map(|&it| members(it)).collect::<Result<Vec<_>>>()?;
        let each = |at: usize| apply(&Vec::from_iter(lanes.iter().map(|it| it[at])));
        Ok(Some(assemble(b, ty, &Vec::from_iter((0..lanes[0].len()).map(each)))))
    })
}
