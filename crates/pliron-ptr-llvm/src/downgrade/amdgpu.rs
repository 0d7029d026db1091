//! What the AMDGPU back end of an older LLVM lacks.

use pliron_ptr::space::AccessKind;
use pliron_ptr_std::arith::FloatPredicate::{Oeq, Olt};
use pliron_ptr_std::arith::{MulFOp, SIToFPOp, SubFOp};
use pliron_ptr_std::expand::Expr;
use pliron_ptr_syntax::builtin::FloatKind::{BF16, F32, F64};

use super::float::on_scalars;
use super::intrinsic::{call, call_named, on_bits};
use crate::ir::{call, modifiers};
use crate::lower::Lowerer;
use crate::metadata::rules::MODULE_FLAGS;
use crate::metadata::{Operand, Store, add_named, attachments, named};
use crate::prelude::*;
use crate::vendor::expand::atomic::Atomic;
use crate::vendor::expand::composite::{reinterpret, scalarize};
use crate::vendor::expand::{self, float, replace};
use crate::version::Consumer;
use crate::version::feature::*;

/// The module flag for the version of the code object, today and before [`CODE_OBJECT_6`].
pub(crate) const CODE_OBJECT: [&str; 2] =
    ["amdhsa_code_object_version", "amdgpu_code_object_version"];

pub(super) fn rule(l: &mut Lowerer<'_>, consumer: &Consumer<'_>, mnemonic: &str) -> Result<bool> {
    match mnemonic {
        "call" => intrinsic(l, consumer),
        "sitofp" | "uitofp" if !consumer.has(AMDGPU_BOOLEAN_BFLOAT) => from_boolean(l, mnemonic),
        "load" | "store" | "atomicrmw" | "cmpxchg" | "fence" => atomic(l, consumer),
        _ => Ok(false),
    }
}

fn from_boolean(l: &mut Lowerer<'_>, mnemonic: &str) -> Result<bool> {
    let is_boolean = is_bool(l.ctx, element_type(l.ctx, l.op.operand_type(l.ctx, 0)));
    if !is_boolean || float::result_kind(l) != Some(BF16) {
        return Ok(false);
    }
    replace(l, |_, x| {
        let word = if mnemonic == "sitofp" { x[0].signed(32) } else { x[0].unsigned(32) };
        Ok(Some(word.to_float::<SIToFPOp>(BF16)))
    })
}

fn atomic(l: &mut Lowerer<'_>, consumer: &Consumer<'_>) -> Result<bool> {
    let scope = modifiers::of(l.ctx, l.op).scope.filter(|_| !consumer.has(AMDGPU_CLUSTERS));
    if let Some(rest) = scope.as_deref().and_then(|it| it.strip_prefix("cluster")) {
        // A wider scope orders no less.
        modifiers::set_scope(l.ctx, l.op, Some(&format!("agent{rest}")));
        return Ok(true);
    }
    match Atomic::of(l).filter(|_| !consumer.has(AMDGPU_HALF_UPDATES)) {
        Some(atomic @ Atomic { kind: AccessKind::Atomic(kind), width: 16, .. })
            if kind.is_float() =>
        {
            atomic.as_loop(l)
        }
        _ => Ok(false),
    }
}

fn intrinsic(l: &mut Lowerer<'_>, consumer: &Consumer<'_>) -> Result<bool> {
    let (Some(name), Some(stem)) = (call::intrinsic_name(l.ctx, l.op), expand::intrinsic(l)) else {
        return Ok(false);
    };
    match stem.as_str() {
        "amdgcn.implicitarg.ptr" if !consumer.has(CODE_OBJECT_6) => {
            ask_for_hidden_arguments(l, consumer).map(|()| false)
        }
        "amdgcn.readfirstlane" | "amdgcn.readlane" if !consumer.knows(&name) => by_words(l, &stem),
        "amdgcn.update.dpp" | "amdgcn.mov.dpp" | "amdgcn.set.inactive"
            if !consumer.has(AMDGPU_LANE_TYPES) =>
        {
            on_bits(l, |_| true, |ctx, ty| call::mangle(ctx, &format!("llvm.{stem}"), &[ty]))
        }
        "amdgcn.make.buffer.rsrc" if !consumer.has(AMDGPU_LONG_BUFFERS) => with_short_size(l, name),
        "ldexp" if !consumer.knows(&name) => on_scalars(l, |l, _| {
            replace(l, |_, x| Ok(Some(call("llvm.amdgcn.ldexp", &[x[0], x[1].signed(32)]))))
        }),
        "sqrt" if !consumer.has(AMDGPU_SINGLE_ROOT) && must_be_exact(l)? => {
            match float::result_kind(l) {
                // A double has enough digits for the second rounding to do no harm.
                Some(F32) => replace(l, |_, x| {
                    Ok(Some(call("llvm.sqrt", &[x[0].in_format(F64)]).in_format(F32)))
                }),
                Some(F64) if !consumer.has(AMDGPU_SQUARE_ROOT) => {
                    on_scalars(l, |l, _| replace(l, |_, x| Ok(Some(square_root(x[0])))))
                }
                _ => Ok(false),
            }
        }
        _ => Ok(false),
    }
}

/// The GPUs that an older LLVM knows keep 32 bits of a buffer's size.
fn with_short_size(l: &mut Lowerer<'_>, name: String) -> Result<bool> {
    let (ty, long) = (l.result_type(), l.integer_type(64));
    if l.op.operands(l.ctx).get(2).is_none_or(|&size| l.type_of(size) != long) {
        return Ok(false);
    }
    replace(l, |b, x| {
        Ok(Some(call_named(b, name, &[&x[..2], &[x[2].unsigned(32)], &x[3..]].concat(), ty)))
    })
}

fn must_be_exact(l: &Lowerer<'_>) -> Result<bool> {
    let has_tolerance = attachments(l.ctx, l.op)?.iter().any(|(kind, _)| kind == "fpmath");
    Ok(!has_tolerance && !float::may_approximate(l))
}

/// The hidden arguments have other offsets before version 5 of the code object, which is the
/// default from LLVM 18 on. A module with the old flag was made for its consumer.
fn ask_for_hidden_arguments(l: &Lowerer<'_>, consumer: &Consumer<'_>) -> Result<()> {
    let ctx = &*l.ctx;
    let module = l.op.deref(ctx).get_parent_op(ctx).and_then(|it| it.deref(ctx).get_parent_op(ctx));
    let is_hsa = l.env.target.triple().is_some_and(|triple| triple.contains("amdhsa"));
    let Some(module) =
        module.and_then(|it| Operation::get_op::<ModuleOp>(it, ctx)).filter(|_| is_hsa)
    else {
        return Ok(());
    };
    let lists = named(ctx, module)?;
    let mut store = Store::of_mut(ctx);
    let [new, old] = CODE_OBJECT.map(|name| store.text(name));
    let flags = || lists.iter().filter(|list| list.0 == MODULE_FLAGS).flat_map(|list| &list.1);
    let [has_new, has_old] =
        [new, old].map(|key| flags().any(|&it| store.operands(it).contains(&key)));
    if !has_old && !consumer.has(CODE_OBJECT_FLAG) {
        let warning = error!("the hidden arguments of {consumer} are not where this reads them")
            .with_help("give llc `--amdhsa-code-object-version=5`");
        consumer.warn_once(warning, l.location());
    } else if !has_old && !has_new {
        let flag = store.tuple(&[Operand::integer(32, 1), new, Operand::integer(32, 500)]);
        drop(store);
        add_named(ctx, module, MODULE_FLAGS, &[flag]);
    }
    Ok(())
}

/// Reads another lane's value 32 bits at a time.
fn by_words(l: &mut Lowerer<'_>, stem: &str) -> Result<bool> {
    let (ty, word) = (l.result_type(), l.integer_type(32));
    if Shape::of(l.ctx, ty).is_some() {
        return scalarize(l);
    }
    let width = pliron_ptr_std::arith::number_width(l.ctx, ty).or_else(|| {
        Some(l.env.target.layout().pointer(crate::ir::types::space_of(l.ctx, ty)?).width)
    });
    let Some(width) = width else { return Ok(false) };
    let bits = l.integer_type(width);
    replace(l, |b, x| {
        let whole = reinterpret(x[0], bits);
        let words = (0..i128::from(width)).step_by(32).map(|start| {
            let operands = [&[(whole >> start).unsigned(32)], &x[1..]].concat();
            call_named(b, format!("llvm.{stem}"), &operands, word).unsigned(width) << start
        });
        Ok(words.reduce(|low, high| low | high).map(|all| reinterpret(all, ty)))
    })
}

/// llc would take the instruction, which has half the digits. This refines its reciprocal by
/// Goldschmidt's method, and then corrects the result twice by its exact residual.
fn square_root(given: Expr<'_>) -> Expr<'_> {
    let times = |a, b| Expr::binary::<MulFOp>(a, b);
    let fma = |a, b, c| call("llvm.fma", &[a, b, c]);
    let minus = |a| given.constant(-0.0).binary::<SubFOp>(a);
    // The residual of a small number would underflow.
    let is_small = given.is(Olt, 2f64.powi(-767));
    let scale = |power| is_small.select(given.constant(2f64.powi(power)), 1.0);
    let (x, half) = (times(given, scale(256)), given.constant(0.5));
    let reciprocal = call("llvm.amdgcn.rsq", &[x]);
    let (guess, slope) = (times(x, reciprocal), times(half, reciprocal));
    let error = fma(minus(slope), guess, half);
    let (guess, slope) = (fma(guess, error, guess), fma(slope, error, slope));
    let root = (0..2).fold(guess, |root, _| fma(fma(minus(root), root, x), slope, root));
    (x.is(Oeq, 0.0) | x.is(Oeq, f64::INFINITY)).select(x, times(root, scale(-128)))
}
