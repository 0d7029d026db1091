//! Downgrading: rewriting lowered ops into those that an older [consumer](crate::version) can read
//! and compile.
//!
//! It is a [legalization](crate::legalize), so each rule takes one step and is applied to what it
//! builds. For libNVVM, an `atomicrmw fmax ... acquire` becomes a relaxed one and a fence, the fence
//! a `membar`, and the relaxed one a loop around `atom.sys.cas`.
//!
//! What is only a matter of spelling is the writer's, which also refuses what is left over here.

mod amdgpu;
mod float;
mod intrinsic;
mod layout;
mod nvptx;

pub(crate) use amdgpu::CODE_OBJECT;
use pliron_llvm::attributes::ZeroAttr;
use pliron_ptr::dialect::AtomicKind;
use pliron_ptr::space::AccessKind;
use pliron_ptr_std::arith::{BitcastOp, SubFOp};
use pliron_ptr_std::expand::long_division;

use crate::ir::{call, constant, fold};
use crate::lower::{Lowerer, legalize};
use crate::metadata::detach;
use crate::prelude::*;
use crate::vendor::expand::atomic::Atomic;
use crate::vendor::expand::composite::scalarize;
use crate::vendor::expand::{self, bfloat, replace};
use crate::version::feature::*;
use crate::version::{Consumer, Fate, Part};

/// Replaces or changes the op, which has this mnemonic, and tells whether it did.
type Rule = fn(&mut Lowerer<'_>, &Consumer<'_>, &str) -> Result<bool>;

/// The rules of the vendors whose back ends have changed.
const VENDORS: [(&str, Rule); 2] = [("nvptx", nvptx::rule), ("amdgpu", amdgpu::rule)];

const SCOPE_DECLARATION: &str = "llvm.experimental.noalias.scope.decl";

pub(crate) fn run(
    ctx: &mut Context,
    module: ModuleOp,
    env: &Env,
    consumer: &Consumer<'_>,
) -> Result<(), Diagnostics> {
    let root = module.get_operation();
    if consumer.is_nvvm_dialect() {
        env.require_whole_module()?;
        nvptx::check_target(ctx, root, env, consumer).map_err(|it| root.locate(ctx, it))?;
    }
    let vendor = VENDORS.iter().find(|row| Some(row.0) == env.target.vendor);
    let layouts = layout::Layouts::new(env, consumer).map_err(|it| root.locate(ctx, it))?;
    let rule = |l: &mut Lowerer<'_>| {
        let mnemonic = expand::mnemonic(l);
        layouts.check(l.ctx, l.op, mnemonic)?;
        Ok(without_bfloat(l, consumer, mnemonic)?
            || vendor.map_or(Ok(false), |(_, rule)| rule(l, consumer, mnemonic))?
            || instruction(l, consumer, mnemonic)?)
    };
    let mut errors = Vec::new();
    for op in ir::children(ctx, root) {
        if Operation::is_op::<FuncOp>(op, ctx) {
            if !consumer.knows(SCOPE_DECLARATION) {
                forget_declared_scopes(ctx, op);
            }
            nvptx::warn_of_flushing(ctx, op, consumer);
            errors.extend(legalize(ctx, op, env, rule).err());
        }
        errors.extend(layouts.check(ctx, op, "").err());
        if env.target.vendor == Some("nvptx") {
            errors.extend(
                nvptx::symbols::adapt(ctx, op, env, consumer).err().map(|it| op.locate(ctx, it)),
            );
        }
    }
    errors.extend(nvptx::annotate_kernels(ctx, module, env, consumer).err());
    erase_unused_intrinsics(ctx, root);
    if errors.is_empty() {
        return Ok(());
    }
    Err(Diagnostics::from(errors).of_kind(ErrorKind::Unsupported))
}

fn instruction(l: &mut Lowerer<'_>, consumer: &Consumer<'_>, mnemonic: &str) -> Result<bool> {
    let lacks_wide_integers = l.env.target.is_gpu() && !consumer.has(GPU_WIDE_INTEGERS);
    match mnemonic {
        "call" => intrinsic::rewrite(l, consumer),
        "load" | "store" | "atomicrmw" => atomic(l, consumer),
        "fneg" if !consumer.has(FNEG) => {
            replace(l, |_, x| Ok(Some(x[0].constant(-0.0).binary::<SubFOp>(x[0]))))
        }
        "mul"
            if l.env.target.is_gpu()
                && !consumer.has(GPU_BOOLEAN_PRODUCTS)
                && is_bool(l.ctx, element_type(l.ctx, l.result_type())) =>
        {
            replace(l, |_, x| Ok(Some(x[0] & x[1])))
        }
        "freeze" if !consumer.has(FREEZE) => freeze(l),
        "sdiv" | "udiv" | "srem" | "urem" if lacks_wide_integers => {
            divide_wide(l, consumer, mnemonic)
        }
        "sitofp" | "uitofp" | "fptosi" | "fptoui"
            if lacks_wide_integers && !consumer.is_libnvvm =>
        {
            expand::float::convert_wide(l, mnemonic)
        }
        _ => Ok(false),
    }
}

fn atomic(l: &mut Lowerer<'_>, consumer: &Consumer<'_>) -> Result<bool> {
    let Some(atomic) = Atomic::of(l) else { return Ok(false) };
    let is_vector = Shape::of(l.ctx, atomic.ty).is_some();
    let is_bfloat = FloatKind::of(l.ctx, element_type(l.ctx, atomic.ty)) == Some(FloatKind::BF16);
    match atomic.kind {
        AccessKind::Atomic(AtomicKind::Exchange) => {
            let is_integer = integer_width(l.ctx, atomic.ty).is_some();
            if is_integer || consumer.has(ANY_EXCHANGE) && !is_bfloat {
                return Ok(false);
            }
            atomic.on_integer(l)
        }
        AccessKind::Atomic(kind)
            if consumer.fate(Part::Update, kind.name()) != Fate::Kept
                || is_vector && !consumer.has(VECTOR_UPDATES)
                || is_bfloat && !consumer.has(BFLOAT_ARITHMETIC) =>
        {
            atomic.as_loop(l)
        }
        AccessKind::Load | AccessKind::Store if is_vector && !consumer.has(VECTOR_ATOMICS) => {
            atomic.on_integer(l)
        }
        _ => Ok(false),
    }
}

/// Before `freeze`, LLVM took any value for a frozen one but the constant `undef`.
fn freeze(l: &mut Lowerer<'_>) -> Result<bool> {
    let (operand, ty) = (l.operand(0), l.result_type());
    let literal = operand.defining_op().and_then(|op| fold::literal(l.ctx, op)).transpose()?;
    if !literal.is_some_and(|value| constant::is_undefined(&*value)) {
        return expand::finish(l, &[operand]);
    }
    let mut zero = fold::materialize(l.ctx, ZeroAttr(ty).into(), ty);
    let zero = l.build_value(&mut zero);
    expand::finish(l, &[zero])
}

/// llc would call a run-time library, which a GPU lacks.
fn divide_wide(l: &mut Lowerer<'_>, consumer: &Consumer<'_>, mnemonic: &str) -> Result<bool> {
    let ty = l.result_type();
    match integer_width(l.ctx, element_type(l.ctx, ty)) {
        Some(128) if consumer.is_libnvvm => Ok(false),
        Some(65..) if Shape::of(l.ctx, ty).is_some() => scalarize(l),
        Some(65..) => replace(l, |_, x| {
            let both = long_division(x[0], x[1], mnemonic.starts_with('s'));
            Ok(Some(both[usize::from(mnemonic.ends_with("rem"))]))
        }),
        _ => Ok(false),
    }
}

/// Leaves `bfloat` only in ops that move it, so that the writer can spell it as an integer.
fn without_bfloat(l: &mut Lowerer<'_>, consumer: &Consumer<'_>, mnemonic: &str) -> Result<bool> {
    if consumer.has(BFLOAT_ARITHMETIC) {
        return Ok(false);
    }
    let is_bfloat = |ty| FloatKind::of(l.ctx, element_type(l.ctx, ty)) == Some(FloatKind::BF16);
    let has_bfloat = {
        let op = l.op.deref(l.ctx);
        op.operand_types(l.ctx).chain(op.result_types()).any(is_bfloat)
    };
    let computes = has_bfloat
        && match mnemonic {
            "fadd" | "fsub" | "fmul" | "fdiv" | "frem" | "fneg" | "fcmp" => true,
            "fpext" | "fptrunc" | "sitofp" | "uitofp" | "fptosi" | "fptoui" => true,
            "call" => expand::intrinsic(l).is_some_and(|name| float::is_lanewise(&name)),
            "select" => {
                return replace(l, |_, x| {
                    let bits = x[0].select(x[1].bits(), x[2].bits());
                    Ok(Some(bits.to_float::<BitcastOp>(FloatKind::BF16)))
                });
            }
            _ => false,
        };
    if !computes {
        Ok(false)
    } else if Shape::of(l.ctx, l.result_type()).is_some() {
        scalarize(l)
    } else if bfloat::legalize(l, mnemonic)? {
        Ok(true)
    } else {
        Err(l.op.locate(l.ctx, consumer.lacks("this operation on bfloat").with_help("use float")))
    }
}

/// Without its declaration, a scope would hold across the turns of a loop.
fn forget_declared_scopes(ctx: &Context, function: Ptr<Operation>) {
    let ops = ir::nested(ctx, function);
    let declares = |&op: &_| call::intrinsic_name(ctx, op).as_deref() == Some(SCOPE_DECLARATION);
    if !ops.iter().any(declares) {
        return;
    }
    ops.into_iter().for_each(|op| detach(ctx, op, &["noalias", "alias.scope"]));
}

/// A declaration whose calls were all rewritten may have a name or a type that the consumer refuses.
fn erase_unused_intrinsics(ctx: &mut Context, module: Ptr<Operation>) {
    let mut called = FxHashSet::default();
    ir::walk(ctx, module, &mut |op| called.extend(call::callee(ctx, op)));
    for op in ir::children(ctx, module) {
        let is_unused =
            |name| !called.contains(&name) && symbol::unescape(&name).starts_with(b"llvm.");
        if Operation::is_op::<FuncOp>(op, ctx) && symbol::defined_by(ctx, op).is_some_and(is_unused)
        {
            Operation::erase(op, ctx);
        }
    }
}
