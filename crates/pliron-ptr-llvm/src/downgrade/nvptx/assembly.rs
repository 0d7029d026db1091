//! Inline PTX, for the instructions that a consumer has no intrinsic for.

use pliron::builtin::attributes::BoolAttr;
use pliron_llvm::ops::{InlineAsmOp, PoisonOp};
use pliron_llvm::types::VoidType;
use pliron_ptr_std::arith::{TruncIOp, number_width};
use pliron_ptr_std::expand::{Builder, Expr};
use pliron_ptr_syntax::builtin::is_bool;

use crate::ir::assembly::{CONSTRAINTS, SIDE_EFFECTS, TEMPLATE};
use crate::ir::attributes;
use crate::ir::types::{record, void};
use crate::lower::Lowerer;
use crate::prelude::*;
use crate::vendor::expand::composite::{assemble, member_types, members};
use crate::vendor::expand::{self, apply, value, values};

/// An intrinsic after `llvm.nvvm.`, and its PTX, in which results are numbered before operands. A
/// `*` stands for each of the words.
#[rustfmt::skip]
const INSTRUCTIONS: &[(&str, &str, &str)] = &[
    ("activemask", "", "activemask.b32 $0;"),
    ("exit", "", "exit;"),
    ("elect.sync", "", "elect.sync $0|$1, $2;"),
    ("tanh.approx.f", "", "tanh.approx.f32 $0, $1;"),
    ("shfl.sync.*.i32p", "up down bfly idx", "shfl.sync.*.b32 $0|$1, $3, $4, $5, $2;"),
    ("shfl.sync.*.f32p", "up down bfly idx", "shfl.sync.*.b32 $0|$1, $3, $4, $5, $2;"),
    ("redux.sync.*", "add min max", "redux.sync.*.s32 $0, $1, $2;"),
    ("redux.sync.u*", "min max", "redux.sync.*.u32 $0, $1, $2;"),
    ("redux.sync.*", "and or xor", "redux.sync.*.b32 $0, $1, $2;"),
    ("bar.sync", "", "bar.sync $0;"),
    ("barrier", "", "bar.sync $0, $1;"),
    ("barrier0.*", "and or", "{ .reg .pred p; setp.ne.u32 p, $1, 0; bar.red.*.pred p, 0, p; selp.u32 $0, 1, 0, p; }"),
    ("barrier.cta.*.aligned.count", "sync arrive", "bar.* $0, $1;"),
    ("barrier.cta.arrive.count", "", "barrier.arrive $0, $1;"),
    ("barrier.cta.red.popc.aligned.all", "", "bar.red.popc.u32 $0, $1, $2;"),
    ("barrier.cta.red.popc.aligned.count", "", "bar.red.popc.u32 $0, $1, $2, $3;"),
    ("barrier.cta.red.popc.all", "", "barrier.red.popc.u32 $0, $1, $2;"),
    ("barrier.cta.red.popc.count", "", "barrier.red.popc.u32 $0, $1, $2, $3;"),
    ("barrier.cta.red.*.aligned.all", "and or", "bar.red.*.pred $0, $1, $2;"),
    ("barrier.cta.red.*.aligned.count", "and or", "bar.red.*.pred $0, $1, $2, $3;"),
    ("barrier.cta.red.*.all", "and or", "barrier.red.*.pred $0, $1, $2;"),
    ("barrier.cta.red.*.count", "and or", "barrier.red.*.pred $0, $1, $2, $3;"),
    ("barrier.cluster.*", "arrive wait arrive.relaxed arrive.aligned wait.aligned arrive.relaxed.aligned",
        "barrier.cluster.*;"),
    ("fence.sc.cluster", "", "fence.sc.cluster;"),
    ("nanosleep", "", "nanosleep.u32 $0;"),
    ("read.ptx.sreg.*", "clusterid.x clusterid.y clusterid.z nclusterid.x nclusterid.y nclusterid.z \
        total_smem_size dynamic_smem_size", "mov.u32 $0, %*;"),
    ("read.ptx.sreg.cluster.*", "ctaid.x ctaid.y ctaid.z nctaid.x nctaid.y nctaid.z ctarank nctarank",
        "mov.u32 $0, %cluster_*;"),
    ("read.ptx.sreg.globaltimer", "", "mov.u64 $0, %globaltimer;"),
];

/// Replaces a call of `llvm.nvvm.name`, if the table has it.
pub(super) fn rewrite(l: &mut Lowerer<'_>, name: &str) -> Result<bool> {
    let template = INSTRUCTIONS.iter().find_map(|(pattern, words, template)| {
        let word = words.split(' ').find(|word| pattern.replace('*', word) == name)?;
        Some(template.replace('*', word))
    });
    let Some(template) = template else { return Ok(false) };
    let (ty, is_pure) = (l.result_type(), name.starts_with("tanh"));
    let mut results = member_types(l.ctx, ty)?;
    if results.is_empty() && !ir::is::<VoidType>(l.ctx, ty) {
        results.push(ty);
    }
    // libNVVM passes no `i1`, so a predicate is a word outside and a register inside.
    let (word, mut text) = (l.integer_type(32), template);
    let types = results.iter().copied().chain(ir::types_of(l.ctx, &l.op.operands(l.ctx)));
    for (at, _) in types.enumerate().filter(|&(_, ty)| is_bool(l.ctx, ty)) {
        let inner = text.replace(&format!("${at}"), &format!("p{at}"));
        text = if at < results.len() {
            format!("{{ .reg .pred p{at}; {inner} selp.u32 ${at}, 1, 0, p{at}; }}")
        } else {
            format!("{{ .reg .pred p{at}; setp.ne.u32 p{at}, ${at}, 0; {inner} }}")
        };
    }
    let words: Vec<_> =
        results.iter().map(|&ty| if is_bool(l.ctx, ty) { word } else { ty }).collect();
    expand::replace(l, |b, x| {
        let operands: Vec<_> =
            x.iter().map(|&it| if it.width() == 1 { it.unsigned(32) } else { it }).collect();
        let given = instruction(b, &text, &operands, &words, is_pure).into_iter().zip(&results);
        let given: Vec<_> = given.map(|(it, &ty)| it.cast::<TruncIOp>(ty)).collect();
        Ok(Some(match given[..] {
            [] => apply::<PoisonOp>(b, &[], ty),
            [one] => one,
            _ => assemble(b, ty, &given),
        }))
    })
}

/// Builds `template`, and gives its results. Unless it is pure, it stays in order with every
/// access, and runs in the same threads together.
pub(super) fn instruction<'b>(
    b: Builder<'b>,
    template: &str,
    operands: &[Expr<'b>],
    results: &[TypeHandle],
    is_pure: bool,
) -> Vec<Expr<'b>> {
    let operands = values(operands);
    let whole = value(b, |ctx| {
        let outputs = results.iter().map(|&ty| format!("={}", register(ctx, ty)));
        let inputs =
            ir::types_of(ctx, &operands).into_iter().map(|ty| register(ctx, ty).to_owned());
        let clobbers = (!is_pure).then(|| "~{memory}".into());
        let constraints: Vec<_> = outputs.chain(inputs).chain(clobbers).collect();
        let mut op = OpBuilder::new::<InlineAsmOp>();
        op.group(&operands).results(&[match *results {
            [] => void(ctx),
            [one] => one,
            _ => record(ctx, results.to_vec()),
        }]);
        op.set(ctx, &TEMPLATE, StringAttr::from(template));
        op.set(ctx, &CONSTRAINTS, StringAttr::new(constraints.join(",")));
        op.set(ctx, &SIDE_EFFECTS, BoolAttr::new(!is_pure));
        if !is_pure {
            op.edit_attributes(|named| attributes::Attribute::Keyword("convergent").add_to(named));
        }
        op
    });
    match results.len() {
        0 => Vec::new(),
        1 => vec![whole],
        _ => members(whole).expect("an instruction has few results"),
    }
}

/// The constraint for a register of this type.
fn register(ctx: &Context, ty: TypeHandle) -> &'static str {
    match (FloatKind::of(ctx, ty), number_width(ctx, ty)) {
        (Some(FloatKind::F32), _) => "f",
        (Some(FloatKind::F64), _) => "d",
        (_, Some(16)) => "h",
        (_, Some(32)) => "r",
        _ => "l",
    }
}
