//! Inline PTX, for the instructions that a consumer has no intrinsic for.

use pliron::builtin::attributes::BoolAttr;
use pliron_llvm::ops::{InlineAsmOp, PoisonOp};
use pliron_ptr_std::arith::{TruncIOp, number_width};
use pliron_ptr_std::expand::{Builder, Expr};

use crate::ir::assembly::{CONSTRAINTS, SIDE_EFFECTS, TEMPLATE};
use crate::ir::attributes;
use crate::ir::types::{record, void};
use crate::lower::Lowerer;
use crate::prelude::*;
use crate::vendor::expand::composite::{assemble, member_types, members, reinterpret};
use crate::vendor::expand::{self, apply, value, values};

/// An intrinsic after `llvm.nvvm.`, and its PTX, in which results are numbered before operands. A
/// `*` stands for each of the words.
#[rustfmt::skip]
const INSTRUCTIONS: &[(&str, &str, &str)] = &[
    ("activemask", "", "activemask.b32 $0;"),
    ("exit", "", "exit;"),
    ("elect.sync", "", "elect.sync $0|$1, $2;"),
    ("tanh.approx.f", "", "tanh.approx.f32 $0, $1;"),
    ("tanh.approx.f32", "", "tanh.approx.f32 $0, $1;"),
    ("f2bf16.*", "rn rz", "cvt.*.bf16.f32 $0, $1;"),
    ("ff2bf16x2.*", "rn rz", "cvt.*.bf16x2.f32 $0, $1, $2;"),
    ("ff2f16x2.*", "rn rz", "cvt.*.f16x2.f32 $0, $1, $2;"),
    ("fma.rn.*", "f16 f16x2 bf16 bf16x2", "fma.rn.* $0, $1, $2, $3;"),
    ("idp4a.*.s", "s u", "dp4a.*32.s32 $0, $1, $2, $3;"),
    ("idp4a.*.u", "s u", "dp4a.*32.u32 $0, $1, $2, $3;"),
    ("cp.async.ca.shared.global.*", "4 8 16", "cp.async.ca.shared.global [$0], [$1], *;"),
    ("cp.async.cg.shared.global.16", "", "cp.async.cg.shared.global [$0], [$1], 16;"),
    ("cp.async.commit.group", "", "cp.async.commit_group;"),
    ("cp.async.wait.group", "", "cp.async.wait_group $0;"),
    ("cp.async.wait.all", "", "cp.async.wait_all;"),
    ("ldmatrix.sync.aligned.m8n8.*.b16.p3", "x1 x1.trans", "ldmatrix.sync.aligned.m8n8.*.shared.b16 {$0}, [$1];"),
    ("ldmatrix.sync.aligned.m8n8.*.b16.p3", "x2 x2.trans", "ldmatrix.sync.aligned.m8n8.*.shared.b16 {$0, $1}, [$2];"),
    ("ldmatrix.sync.aligned.m8n8.*.b16.p3", "x4 x4.trans",
        "ldmatrix.sync.aligned.m8n8.*.shared.b16 {$0, $1, $2, $3}, [$4];"),
    ("mma.m16n8k8.row.col.f32.f32", "",
        "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {$0, $1, $2, $3}, {$4, $5}, {$6}, {$7, $8, $9, $10};"),
    ("mma.m16n8k8.row.col.tf32", "",
        "mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {$0, $1, $2, $3}, {$4, $5, $6, $7}, {$8, $9}, {$10, $11, $12, $13};"),
    ("mma.m16n8k16.row.col.f32.f32", "",
        "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {$0, $1, $2, $3}, {$4, $5, $6, $7}, {$8, $9}, {$10, $11, $12, $13};"),
    ("mma.m16n8k16.row.col.bf16", "",
        "mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 {$0, $1, $2, $3}, {$4, $5, $6, $7}, {$8, $9}, {$10, $11, $12, $13};"),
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
    let results = match ir::is::<StructType>(l.ctx, ty) {
        true => member_types(l.ctx, ty)?,
        false => Vec::from_iter((ty != void(l.ctx)).then_some(ty)),
    };
    // libNVVM passes no `i1`, so a predicate is a word outside and a register inside.
    let (boolean, mut text) = (l.integer_type(1), template);
    let types = results.iter().copied().chain(ir::types_of(l.ctx, &l.op.operands(l.ctx)));
    for (at, _) in types.enumerate().filter(|&(_, ty)| is_bool(l.ctx, ty)) {
        let inner = text.replace(&format!("${at}"), &format!("p{at}"));
        text = if at < results.len() {
            format!("{{ .reg .pred p{at}; {inner} selp.u32 ${at}, 1, 0, p{at}; }}")
        } else {
            format!("{{ .reg .pred p{at}; setp.ne.u32 p{at}, ${at}, 0; {inner} }}")
        };
    }
    let [words, inputs] = [&results[..], &ir::types_of(l.ctx, &l.op.operands(l.ctx))]
        .map(|types| Vec::from_iter(types.iter().map(|&ty| carrier(l.ctx, ty))));
    expand::replace(l, |b, x| {
        let convert = |value: Expr<'_>, ty| match b.of(value.value) {
            value if value.ty() == boolean => value.unsigned(32),
            value if ty == boolean => value.cast::<TruncIOp>(ty),
            value => reinterpret(value, ty),
        };
        let operands: Vec<_> = x.iter().zip(inputs).map(|(&it, ty)| convert(it, ty)).collect();
        let given = instruction(b, &text, &operands, &words, is_pure).into_iter().zip(&results);
        let given: Vec<_> = given.map(|(it, &ty)| convert(it, ty)).collect();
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
        // That instruction takes no register.
        let input = |ty| if template.contains("wait_group") { "n" } else { register(ctx, ty) };
        let inputs = ir::types_of(ctx, &operands).into_iter().map(|ty| input(ty).to_owned());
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

/// The type in which an operand or a result passes: PTX keeps narrow floats in integer registers.
fn carrier(ctx: &Context, ty: TypeHandle) -> TypeHandle {
    match FloatKind::of(ctx, element_type(ctx, ty)).map(FloatKind::width) {
        Some(16) if Shape::of(ctx, ty).is_none() => integer_type(ctx, 16),
        Some(16) => integer_type(ctx, 32),
        _ if is_bool(ctx, ty) => integer_type(ctx, 32),
        _ => ty,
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
