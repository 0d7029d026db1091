//! Calls of intrinsics that a consumer does not know, knows by another name or signature, or has no
//! code for.

use pliron_llvm::attributes::GepNoWrapFlags;
use pliron_llvm::ops::{PoisonOp, PtrToIntOp};
use pliron_ptr::function::argument_facts;
use pliron_ptr_std::expand::{Builder, Expr};

use super::{SCOPE_DECLARATION, float};
use crate::ir::address::{GepIndex, element_pointer};
use crate::ir::{call, constant};
use crate::lower::Lowerer;
use crate::prelude::*;
use crate::vendor::expand::composite::reinterpret;
use crate::vendor::expand::{self, apply, integer, replace, value, values};
use crate::version::Consumer;
use crate::version::feature::*;

/// How a name starts today, and how that of the same intrinsic started before.
const RENAMED: &[(&str, &str)] = &[
    ("llvm.vector.reverse", "llvm.experimental.vector.reverse"),
    ("llvm.vector.splice.", "llvm.experimental.vector.splice."),
    ("llvm.vector.interleave2", "llvm.experimental.vector.interleave2"),
    ("llvm.vector.deinterleave2", "llvm.experimental.vector.deinterleave2"),
    ("llvm.stepvector", "llvm.experimental.stepvector"),
    ("llvm.get.rounding", "llvm.flt.rounds"),
    ("llvm.memcpy.inline", "llvm.memcpy"),
    ("llvm.memset.inline", "llvm.memset"),
];

/// The suffixes for the one type that an intrinsic had before it was overloaded.
const FORMER_TYPES: [&str; 2] = [".p0", ".i32"];

/// What a program means without them.
const HINTS: &str = "prefetch fake.use var.annotation invariant.start invariant.end";

pub(super) fn rewrite(l: &mut Lowerer<'_>, consumer: &Consumer<'_>) -> Result<bool> {
    let (Some(name), Some(stem)) = (call::intrinsic_name(l.ctx, l.op), expand::intrinsic(l)) else {
        return Ok(false);
    };
    if consumer.knows(&name) && has_code(l, consumer, &stem) {
        return with_older_signature(l, consumer, &name, &stem);
    }
    let renamed =
        RENAMED.iter().find_map(|(new, old)| Some([old, name.strip_prefix(new)?].concat()));
    let bare = FORMER_TYPES.iter().find_map(|suffix| name.strip_suffix(suffix));
    let mut others = renamed.as_deref().into_iter().chain(bare.filter(|_| !consumer.knows(&name)));
    if let Some(other) = others.find(|other| consumer.knows(other)) {
        return call_instead(l, other, &l.op.operands(l.ctx));
    }
    match stem.as_str() {
        "threadlocal.address" | "expect.with.probability" | "annotation" | "ptr.annotation" => {
            let operand = l.operand(0);
            expand::finish(l, &[operand])
        }
        "ubsantrap" => call_instead(l, "llvm.trap", &[]),
        "is.constant" => give(l, 0),
        "allow.runtime.check" | "allow.ubsan.check" => give(l, 1),
        // The size is unknown, which the second operand says how to spell.
        "objectsize" => {
            give(l, if constant::integer_of(l.ctx, l.operand(1)) == Some(0) { -1 } else { 0 })
        }
        "ptrmask" => mask_pointer(l),
        _ if stem == "assume"
            || name == SCOPE_DECLARATION
            || HINTS.split(' ').any(|it| it == stem) =>
        {
            consumer.spare(format_args!("this use of `llvm.{stem}`"), l.location());
            let ty = l.result_type();
            let nothing = l.apply::<PoisonOp>(&[], ty);
            expand::finish(l, &[nothing])
        }
        _ if stem.starts_with("vector.reduce.") => reduce(l, &stem["vector.reduce.".len()..]),
        _ => Ok(integer::expand(l, &stem)? || float::expand(l, &stem)?),
    }
}

/// Whether the consumer, which knows the intrinsic `stem`, can compile this call of it.
fn has_code(l: &Lowerer<'_>, consumer: &Consumer<'_>, stem: &str) -> bool {
    let (is_gpu, is_amdgpu) = (l.env.target.is_gpu(), l.env.target.vendor == Some("amdgpu"));
    let first = || l.op.operand_type(l.ctx, 0);
    let has_width =
        |widths: &[u32], ty| integer_width(l.ctx, ty).is_some_and(|it| widths.contains(&it));
    match stem {
        "maximum" | "minimum" | "vector.reduce.fmaximum" | "vector.reduce.fminimum" => {
            consumer.has(NAN_EXTREMA)
        }
        // Their `{}*` is no pointer that we write.
        "invariant.start" | "invariant.end" => consumer.has(OPAQUE_POINTERS),
        "assume" => call::bundles(l.ctx, l.op).iter().all(|(tag, _)| {
            consumer.has(if tag == "separate_storage" { SEPARATE_STORAGE } else { ASSUME_BUNDLES })
        }),
        "modf" => !is_gpu,
        "roundeven" => consumer.has(GPU_ROUND_EVEN) || !is_gpu,
        "canonicalize" => consumer.has(CANONICAL_FLOATS) || is_amdgpu,
        "ldexp" | "frexp" => consumer.has(GPU_EXPONENTS) || is_amdgpu || !is_gpu,
        "lround" | "llround" | "lrint" | "llrint" => consumer.has(GPU_ROUNDED_INTEGERS) || !is_gpu,
        "smul.with.overflow" | "umul.with.overflow" if consumer.is_libnvvm => {
            has_width(&[64], first())
        }
        "smul.with.overflow" if is_gpu && !consumer.has(GPU_WIDE_INTEGERS) => {
            !has_width(&[128], first())
        }
        _ if !consumer.is_libnvvm => true,
        "ctpop" | "ctlz" | "cttz" => has_width(&[8, 16, 32, 64], element_type(l.ctx, first())),
        _ if stem == "bswap" || stem.ends_with(".with.overflow") => {
            has_width(&[16, 32, 64], first())
        }
        _ => true,
    }
}

fn with_older_signature(
    l: &mut Lowerer<'_>,
    consumer: &Consumer<'_>,
    name: &str,
    stem: &str,
) -> Result<bool> {
    let mut operands = l.op.operands(l.ctx);
    let pointer = match (stem, operands.len()) {
        _ if consumer.has(SHORT_SIGNATURES) => return Ok(false),
        ("lifetime.start" | "lifetime.end", 1) => {
            let whole = l.integer(l.integer_type(64), -1)?;
            return call_instead(l, name, &[whole, operands[0]]);
        }
        ("masked.load" | "masked.gather", 3) => 0,
        ("masked.store" | "masked.scatter", 3) => 1,
        _ => return Ok(false),
    };
    let stated = argument_facts(l.ctx, l.op).get(pointer).and_then(|facts| facts.alignment(l.ctx));
    let bytes = stated.map_or(1, |alignment| alignment.bytes().min(1 << 29));
    operands.insert(pointer + 1, l.integer(l.integer_type(32), bytes.into())?);
    call_instead(l, name, &operands)
}

/// Replaces the op by a call of the intrinsic `name`, which has its suffixes.
pub(super) fn call_instead(l: &mut Lowerer<'_>, name: &str, arguments: &[Value]) -> Result<bool> {
    let ty = l.result_type();
    let result = l.intrinsic(name, &[], arguments, ty).result(l.ctx);
    expand::finish(l, &[result])
}

/// Calls the intrinsic on the bits of each operand and result whose lanes are floats that `is_new`
/// picks. `name` gives its name from the type of its result.
pub(super) fn on_bits(
    l: &mut Lowerer<'_>,
    is_new: fn(FloatKind) -> bool,
    name: impl FnOnce(&Context, TypeHandle) -> String,
) -> Result<bool> {
    let ctx = &*l.ctx;
    let bits = |ty| {
        let kind = FloatKind::of(ctx, element_type(ctx, ty)).filter(|&kind| is_new(kind));
        let lanes = Shape::of(ctx, ty).and_then(|shape| shape.count()).unwrap_or(1);
        kind.map_or(ty, |kind| integer_type(ctx, kind.width() * lanes as u32))
    };
    let (ty, given) = (l.result_type(), ir::types_of(ctx, &l.op.operands(ctx)));
    let (result, inputs) = (bits(ty), Vec::from_iter(given.iter().copied().map(bits)));
    if result == ty && inputs == given {
        return Ok(false);
    }
    let name = name(ctx, result);
    replace(l, |b, x| {
        let operands: Vec<_> = x.iter().zip(inputs).map(|(&it, ty)| reinterpret(it, ty)).collect();
        Ok(Some(reinterpret(call_named(b, name, &operands, result), ty)))
    })
}

/// A call of an intrinsic that is overloaded on the type of its result, which is its first operand's.
pub(super) fn call<'b>(name: &str, operands: &[Expr<'b>]) -> Expr<'b> {
    let (b, ty) = (operands[0].builder, operands[0].ty());
    let name = b.with(|r| call::mangle(r.ctx, name, &[ty]));
    call_named(b, name, operands, ty)
}

/// A call of the intrinsic `name`, which has its suffixes.
pub(super) fn call_named<'b>(
    b: Builder<'b>,
    name: String,
    operands: &[Expr<'b>],
    result: TypeHandle,
) -> Expr<'b> {
    value(b, |ctx| call::intrinsic(ctx, name, &values(operands), result))
}

fn give(l: &mut Lowerer<'_>, number: i128) -> Result<bool> {
    let value = l.integer(l.result_type(), number)?;
    expand::finish(l, &[value])
}

/// An offset keeps the pointer's provenance, which a cast from an integer would lose.
fn mask_pointer(l: &mut Lowerer<'_>) -> Result<bool> {
    if Shape::of(l.ctx, l.result_type()).is_some() {
        return Ok(false);
    }
    let byte = l.integer_type(8);
    replace(l, |b, x| {
        let address = apply::<PtrToIntOp>(b, &[x[0]], x[1].ty());
        let offset = [GepIndex::Dynamic(((address & x[1]) - address).value)];
        Ok(Some(value(b, |ctx| {
            element_pointer(ctx, x[0].value, byte, &offset, GepNoWrapFlags::empty())
        })))
    })
}

/// Combines the lanes from the first to the last, after any start value.
fn reduce(l: &mut Lowerer<'_>, operation: &str) -> Result<bool> {
    use pliron_ptr_std::arith::{AddFOp, MulFOp};
    let vector = l.op.operands(l.ctx).last().and_then(|&last| Shape::of(l.ctx, l.type_of(last)));
    if vector.is_none_or(|shape| shape.scalable != 0) {
        return Ok(false);
    }
    replace(l, |_, x| {
        let Some((&vector, start)) = x.split_last() else { return Ok(None) };
        let lanes = start.iter().copied().chain(expand::composite::members(vector)?);
        Ok(lanes.reduce(|a, b| match operation {
            "add" => a + b,
            "mul" => a * b,
            "and" => a & b,
            "or" => a | b,
            "xor" => a ^ b,
            "fadd" => a.binary::<AddFOp>(b),
            "fmul" => a.binary::<MulFOp>(b),
            "fmax" | "fmin" => call(&format!("llvm.{}num", &operation[1..]), &[a, b]),
            _ => call(&format!("llvm.{}", operation.trim_start_matches('f')), &[a, b]),
        }))
    })
}
