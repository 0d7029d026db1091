//! The signatures of the intrinsics that kernels and C or Rust programs use.
//!
//! A signature is `results = parameters`; several results are the fields of a struct. After `|`
//! come older signatures, which LLVM upgrades as it reads them. Each term is a type:
//!
//! | Term | Type |
//! |---|---|
//! | `i32`, `f32`, `p4` | That integer, float or pointer |
//! | `I`, `F`, `P` | Any integer, float or pointer, or a vector of them. These are *overloaded*. |
//! | `V`, `A` | Any vector, and any type. These are overloaded too. |
//! | `H` | Any integer of a multiple of 16 bits, or a vector of them. It is overloaded too. |
//! | `S` | Any pointer, which must be a stack slot. It is overloaded too. |
//! | `0`, `e0`, `m0` | The first overloaded type, its element, and a mask with an `i1` for each element |
//!
//! A parameter with a `!` must be a constant, from 0 to any number that follows.
//! A name that ends in `*` has any last component.

use std::sync::LazyLock;

use pliron_llvm::ops::{AllocaOp, PoisonOp};
use pliron_llvm::types::VoidType;
use pliron_ptr::memory_space;

use super::types::{FLOATS, INTEGERS, signature, space_of};
use super::{constant, is_llvm};
use crate::prelude::*;

/// On each line, names after `llvm.`, and then their signature.
const SIGNATURES: &str = "\
sqrt fabs ceil floor trunc rint nearbyint round roundeven canonicalize exp exp2 exp10: F = 0
log log2 log10 sin cos tan asin acos atan sinh cosh tanh: F = 0
pow atan2 copysign maxnum minnum maximum minimum maximumnum minimumnum: F = 0 0
fma fmuladd: F = 0 0 0
powi ldexp: F = 0 I
frexp: F I = 0
sincos modf: F 0 = 0
lround llround lrint llrint fptosi.sat fptoui.sat: I = F
is.fpclass: m0 = F i32!
bitreverse ctpop: I = 0
bswap: H = 0
smax smin umax umin sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat expect: I = 0 0
fshl fshr: I = 0 0 0
scmp ucmp: I = I 1
abs: I = 0 i1!
ctlz cttz: I = 0 i1! | I = 0
sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow: I m0 = 0 0
smul.with.overflow umul.with.overflow: I m0 = 0 0
memcpy memmove memcpy.inline: = P P I i1! | = P P I i32 i1
memset memset.inline: = P i8 I i1! | = P i8 I i32 i1
prefetch: = P i32!1 i32!3 i32!1
lifetime.start lifetime.end: = S | = i64 P
invariant.start: p0 = i64! P
invariant.end: = p0 i64! P
launder.invariant.group strip.invariant.group threadlocal.address: P = 0
ptrmask: P = 0 I
objectsize: I = P i1! i1! i1! | I = P i1 i1 | I = P i1
stacksave: P =
stackrestore va_start va_end: = P
va_copy: = P 0
trap debugtrap donothing sideeffect: =
ubsantrap: = i8!
assume: = i1
expect.with.probability: I = 0 0 f64!
is.constant: i1 = A
vscale: I =
masked.load masked.gather: V = P m0 0 | V = P i32 m0 0
masked.store masked.scatter: = V P m0 | = V P i32 m0
masked.expandload: V = p0 m0 0
masked.compressstore: = V p0 m0
vector.reduce.*: e0 = V
vector.reduce.fadd vector.reduce.fmul: e0 = e0 V
vector.extract: V = V i64!
vector.insert: V = 0 V i64!
nvvm.read.ptx.sreg.tid.* nvvm.read.ptx.sreg.ntid.* nvvm.read.ptx.sreg.laneid: i32 =
nvvm.read.ptx.sreg.ctaid.* nvvm.read.ptx.sreg.nctaid.* nvvm.read.ptx.sreg.warpsize: i32 =
nvvm.barrier.cta.sync.aligned.all nvvm.bar.warp.sync: = i32
nvvm.membar.* amdgcn.s.barrier amdgcn.wave.barrier: =
amdgcn.workitem.id.* amdgcn.workgroup.id.* amdgcn.wavefrontsize: i32 =
amdgcn.dispatch.ptr amdgcn.implicitarg.ptr amdgcn.kernarg.segment.ptr: p4 =
amdgcn.mbcnt.* amdgcn.ds.bpermute: i32 = i32 i32
amdgcn.readfirstlane: A = 0
amdgcn.readlane: A = 0 i32
amdgcn.ballot: I = i1
amdgcn.is.shared amdgcn.is.private nvvm.isspacep.*: i1 = p0";

/// The signature of the intrinsic `name`, which may end in the suffixes of its overloaded types.
fn lookup(name: &str) -> Option<&'static str> {
    static BY_NAME: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
        let rows = SIGNATURES.lines().filter_map(|line| line.split_once(':'));
        rows.flat_map(|(names, types)| names.split(' ').map(move |name| (name, types))).collect()
    });
    let whole = name.strip_prefix("llvm.")?;
    let mut stem = whole;
    while let Some((rest, last)) = stem.rsplit_once('.').filter(|_| !BY_NAME.contains_key(stem)) {
        let digits = last.trim_start_matches(char::is_alphabetic);
        let kind = &last[..last.len() - digits.len()];
        if digits.is_empty() || !["i", "f", "bf", "p", "v", "nxv"].contains(&kind) {
            break;
        }
        stem = rest;
    }
    let any_last = || BY_NAME.get(&*format!("{}.*", stem.rsplit_once('.')?.0));
    let types = *BY_NAME.get(stem).or_else(any_last)?;
    // With a suffix, a name that is not overloaded is that of some other function.
    (stem == whole || types.contains(char::is_uppercase)).then_some(types)
}

/// Checks a call of the function `name`, of type `ty`, if that is a known intrinsic.
pub(super) fn check_call(
    ctx: &Context,
    name: &str,
    ty: TypeHandle,
    arguments: &[Value],
) -> Result<()> {
    let Some(all) = lookup(name) else { return Ok(()) };
    let Some(terms) = all.split('|').find(|terms| matches(ctx, terms, ty)) else {
        return Err(error!(
            "calls the intrinsic `{name}` as {}, which is not its type",
            show(ctx, ty)
        )
        .with_help("LLVM's language reference has the signature of each intrinsic"));
    };
    let parameters = terms.split_whitespace().skip_while(|&term| term != "=").skip(1);
    for (position, term) in parameters.enumerate() {
        if let Some((_, most)) = term.split_once('!') {
            check_immediate(ctx, arguments[position], position)?;
            if let (Ok(most), Some(given)) =
                (most.parse(), constant::integer_of(ctx, arguments[position]))
            {
                ensure!(
                    (0..=most).contains(&given),
                    "must pass 0 to {most} as argument #{position} of `{name}`"
                );
            }
        } else if term == "S" {
            // An op that is not LLVM's yet may still become an `alloca`.
            let is_slot = |op| {
                !is_llvm(ctx, op)
                    || Operation::is_op::<AllocaOp>(op, ctx)
                    || Operation::is_op::<PoisonOp>(op, ctx)
            };
            ensure!(
                arguments[position].defining_op().is_some_and(is_slot),
                "must pass the result of an `llvm.alloca` to `{name}`"
            );
        }
    }
    Ok(())
}

/// Checks an argument for a parameter that is `immarg`.
pub(super) fn check_immediate(ctx: &Context, argument: Value, position: usize) -> Result<()> {
    let name = argument.defining_op().map(|op| pliron_ptr_syntax::spec::name_of(ctx, op));
    ensure!(
        name.is_some_and(|name| name.ends_with("constant") || name == "llvm.mlir.zero"),
        "must pass a constant as argument #{position} of this intrinsic"
    );
    Ok(())
}

fn matches(ctx: &Context, terms: &str, ty: TypeHandle) -> bool {
    let Some((inputs, result, false)) = signature(ctx, ty) else { return false };
    let results = terms.split_whitespace().take_while(|&term| term != "=").count();
    let mut types = SmallVec::<[_; 8]>::new();
    match ir::downcast::<StructType>(ctx, result).filter(|ty| results > 1 && !ty.is_opaque()) {
        Some(fields) => types.extend(fields.fields()),
        None => types.extend(Some(result).filter(|&ty| !ir::is::<VoidType>(ctx, ty))),
    }
    let terms = terms.split_whitespace().filter(|&term| term != "=");
    if types.len() != results || terms.clone().count() != results + inputs.len() {
        return false;
    }
    let mut pairs =
        terms.map(|term| term.split('!').next().unwrap_or(term)).zip(types.iter().chain(&inputs));
    let overloaded = pairs.clone().filter(|(term, _)| term.starts_with(char::is_uppercase));
    let overloaded: SmallVec<[_; 4]> = overloaded.map(|(_, &ty)| ty).collect();
    // MLIR's vector type and pliron-llvm's are the same type in LLVM.
    let lanes = |ty| Shape::of(ctx, ty).map(|shape| (shape.count(), shape.scalable));
    pairs.all(|(term, &ty)| {
        let (kind, digits) = term.split_at(term.find(char::is_numeric).unwrap_or(term.len()));
        let (number, element) = (digits.parse().unwrap_or(0u32), element_type(ctx, ty));
        let other = || overloaded[number as usize];
        match kind {
            "A" => true,
            "I" => INTEGERS.allows(ctx, ty),
            "H" => integer_width(ctx, element).is_some_and(|width| width % 16 == 0),
            "F" => FLOATS.allows(ctx, ty),
            "P" | "S" => memory_space(ctx, element).is_some(),
            "V" => element != ty,
            "" => element == element_type(ctx, other()) && lanes(ty) == lanes(other()),
            "e" => ty == element_type(ctx, other()),
            "m" => is_bool(ctx, element) && lanes(ty) == lanes(other()),
            "i" => integer_width(ctx, ty) == Some(number),
            "f" => FloatKind::of(ctx, ty).is_some_and(|kind| kind.width() == number),
            // The space of a `!ptr.ptr` has its number only once it is lowered.
            _ => {
                element == ty
                    && memory_space(ctx, ty).is_some()
                    && space_of(ctx, ty).is_none_or(|space| u32::from(space) == number)
            }
        }
    })
}
