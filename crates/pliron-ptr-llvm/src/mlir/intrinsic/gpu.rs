//! `nvvm.*` and `rocdl.*`: indices, barriers, and what the threads of a warp exchange.

use pliron_llvm::attributes::ICmpPredicateAttr;
use pliron_llvm::ops::{SExtOp, ZExtOp};
use pliron_ptr::flow::Role;
use pliron_ptr_syntax::builtin::{VerbatimAttr, bool_type};
use pliron_ptr_syntax::spec::codec::{BOOL, Flag};
use pliron_ptr_syntax::spec::name_of;
use pliron_ptr_syntax::spec::rule::Rule;
use pliron_ptr_syntax::verbatim_attrs;

use super::call::{Call, Made, plain};
use super::property::{RANGE, Word, held};
use super::signature::Term::{self, Free, Int, Maybe};
use super::table::{ANY, FLOAT, I32, IT, LISTED, RESULT_ONLY, SCALAR};
use super::{Row, Table, row};
use crate::ir::parameter_attribute::{self, range_parts};
use crate::ir::types::{INTEGERS, VALUE, record};
use crate::prelude::*;

verbatim_attrs!("nvvm", "nvvm.reduction", "nvvm.mem_scope");

const fn bare(name: &'static str, words: &'static [&'static str]) -> Word {
    Word { name, words, is_angled: false }
}

const SHUFFLES: Word = bare("nvvm.shfl_kind", &["bfly", "up", "down", "idx"]);
const VOTES: Word = bare("nvvm.vote_sync_kind", &["any", "all", "ballot", "uni"]);
const MATCHES: Word = bare("nvvm.match_sync_kind", &["any", "all"]);
const REDUXES: Word = bare(
    "nvvm.redux_kind",
    &["add", "and", "max", "min", "or", "umax", "umin", "xor", "fmin", "fmax"],
);
const REDUCTIONS: Word = Word { is_angled: true, ..bare("nvvm.reduction", &["popc", "and", "or"]) };
const SCOPES: Word =
    Word { is_angled: true, ..bare("nvvm.mem_scope", &["cta", "cluster", "gpu", "sys"]) };

const fn kind(words: &'static Word) -> Prop {
    Prop::named("kind", words).required()
}

const IS_VALID: Prop = Prop::named("return_value_and_is_valid", &Flag(""));
const F32: Term = Free(Rule::new("f32", |ctx, ty| FloatKind::of(ctx, ty) == Some(FloatKind::F32)));
const WORD: Term = Free(Rule::new("i32 or f32", |ctx, ty| {
    ty == integer_type(ctx, 32) || FloatKind::of(ctx, ty) == Some(FloatKind::F32)
}));
const LONG_WORD: Term = Free(Rule::new("i32 or i64", |ctx, ty| {
    ty == integer_type(ctx, 32) || ty == integer_type(ctx, 64)
}));
/// A result whose type is checked once the op's properties have chosen the intrinsic.
const CHOSEN: &[Term] = &[Free(VALUE)];

const fn index(names: &'static str) -> Row {
    row(names, &[I32], &[]).props(&[RANGE]).format("{$range}? attr-dict : type($result)")
}

const fn action(names: &'static str) -> Row {
    row(names, &[], &[]).format("attr-dict")
}

fn waits(_: &Context, _: Ptr<Operation>) -> Role {
    Role::Barrier
}

macro_rules! registers {
    ($($name:literal)+) => { concat!($("read.ptx.sreg.", $name, " "),+) };
}

#[rustfmt::skip]
pub(super) static NVVM: Table = Table { mlir: "nvvm.", llvm: "llvm.nvvm.", vendor: Some("nvptx"), rows: &[
    index(registers!(
        "tid.x" "tid.y" "tid.z" "ntid.x" "ntid.y" "ntid.z" "ctaid.x" "ctaid.y" "ctaid.z"
        "nctaid.x" "nctaid.y" "nctaid.z" "laneid" "warpsize" "warpid" "nwarpid" "smid" "nsmid" "gridid"
        "clusterid.x" "clusterid.y" "clusterid.z" "nclusterid.x" "nclusterid.y" "nclusterid.z"
        "cluster.ctaid.x" "cluster.ctaid.y" "cluster.ctaid.z" "cluster.ctarank"
        "cluster.nctaid.x" "cluster.nctaid.y" "cluster.nctaid.z" "cluster.nctarank"
    )),
    row(registers!(
        "clock" "globaltimer.lo" "lanemask.eq" "lanemask.le" "lanemask.lt" "lanemask.ge" "lanemask.gt"
        "envreg0" "envreg1" "envreg2" "envreg3" "envreg4" "envreg5" "envreg6" "envreg7" "envreg8"
        "envreg9" "envreg10" "envreg11" "envreg12" "envreg13" "envreg14" "envreg15" "envreg16"
        "envreg17" "envreg18" "envreg19" "envreg20" "envreg21" "envreg22" "envreg23" "envreg24"
        "envreg25" "envreg26" "envreg27" "envreg28" "envreg29" "envreg30" "envreg31"
    ), &[I32], &[]).format(RESULT_ONLY),
    row("read.ptx.sreg.total.smem.size=read.ptx.sreg.total_smem_size \
         read.ptx.sreg.aggr.smem.size=read.ptx.sreg.aggr_smem_size \
         read.ptx.sreg.dynamic.smem.size=read.ptx.sreg.dynamic_smem_size", &[I32], &[]).format(RESULT_ONLY),
    row(registers!("clock64" "globaltimer"), &[Int(64)], &[]).format(RESULT_ONLY),

    action("barrier0=barrier.cta").role(waits).emit(barrier),
    row("barrier=barrier.cta", &[Maybe(&I32)], &[Maybe(&I32), Maybe(&I32), Maybe(&I32)])
        .props(&[Prop::named("reductionOp", &REDUCTIONS)])
        .format("{id = $a}? {number_of_threads = $b}? {$reductionOp $c}? {-> type($result)}? attr-dict")
        .role(waits).emit(barrier),
    row("bar.warp.sync", &[], &[I32]).format("$a attr-dict : type($a)"),
    action("cluster.arrive=barrier.cluster.arrive cluster.arrive.relaxed=barrier.cluster.arrive.relaxed \
            cluster.wait=barrier.cluster.wait")
        .props(&[Prop::named("aligned", &Flag("aligned"))]).role(waits).emit(cluster_barrier),
    row("memory.barrier=membar", &[], &[])
        .props(&[Prop::named("scope", &SCOPES).required()]).format("$scope attr-dict").emit(memory_barrier),
    action("fence.sc.cluster exit"),
    row("nanosleep", &[], &[I32]).format("attr-dict $a"),

    row("shfl.sync", CHOSEN, &[I32, WORD, I32, I32]).props(&[kind(&SHUFFLES), IS_VALID])
        .format("$kind $a, $b, $c, $d attr-dict : type($b) -> type($result)").emit(shuffle),
    row("vote.sync=vote", CHOSEN, &[I32, Int(1)]).props(&[kind(&VOTES)])
        .format("$kind $a, $b attr-dict -> type($result)").emit(vote),
    row("match.sync=match", CHOSEN, &[I32, LONG_WORD]).props(&[kind(&MATCHES)])
        .format("$kind $a, $b attr-dict : type($b) -> type($result)").emit(same_value),
    row("redux.sync", CHOSEN, &[WORD, I32])
        .props(&[kind(&REDUXES), Prop::named("abs", &BOOL), Prop::named("nan", &BOOL)])
        .format("$kind $a, $b attr-dict : type($a) -> type($result)").emit(reduce),
    row("rcp.approx.ftz.f", &[F32], &[F32]).format("$a attr-dict : type($result)"),
]};

#[rustfmt::skip]
pub(super) static ROCDL: Table = Table { mlir: "rocdl.", llvm: "llvm.amdgcn.", vendor: Some("amdgpu"), rows: &[
    index("workitem.id.x workitem.id.y workitem.id.z workgroup.id.x workgroup.id.y workgroup.id.z \
           cluster.id.x cluster.id.y cluster.id.z wavefrontsize"),
    Row { result: &[Free(INTEGERS)], ..index(
        "workgroup.dim.x=__ockl_get_local_size workgroup.dim.y=__ockl_get_local_size \
         workgroup.dim.z=__ockl_get_local_size grid.dim.x=__ockl_get_num_groups \
         grid.dim.y=__ockl_get_num_groups grid.dim.z=__ockl_get_num_groups") }.emit(dimension),

    action("barrier=s.barrier").role(waits).emit(fenced),
    action("s.barrier").role(waits),
    row("s.barrier.signal", &[], &[held::<32>("id")]).format("id = $id attr-dict"),
    row("s.barrier.wait", &[], &[held::<16>("id")]).format("id = $id attr-dict").role(waits),
    row("s.waitcnt", &[], &[held::<32>("bitfield")]).format("attr-dict $bitfield"),
    row("s.wait.dscnt s.wait.loadcnt s.wait.storecnt s.wait.expcnt", &[], &[held::<16>("count")]).format("$count attr-dict"),
    row("s.sleep", &[], &[held::<32>("count")]).format("attr-dict $count"),
    row("s.setprio", &[], &[held::<16>("priority")]).format("$priority attr-dict"),
    row("sched.barrier", &[], &[held::<32>("mask")]).format("$mask attr-dict"),

    row("mbcnt.lo mbcnt.hi ds_bpermute=ds.bpermute ds_swizzle=ds.swizzle", &[I32], &[I32, I32]).format(LISTED),
    row("ballot", &[SCALAR], &[Int(1)]).format("$a attr-dict : type($result)"),
    row("readfirstlane", &[ANY], &[IT]).format("$a attr-dict : type($result)"),
    row("readlane", &[ANY], &[IT, I32]).format(LISTED),
    row("rcp sqrt exp2 log sin cos tanh", &[FLOAT], &[IT]).format("$a type($a) attr-dict -> type($result)"),
]};

impl Call<'_, '_> {
    fn chosen(&self, words: &Word, prop: &str) -> &'static str {
        words.of(self.l.ctx, self.l.op, prop)
    }

    /// Makes the call of the intrinsic whose name goes on with `rest`, and which gives `result`.
    fn variant(&mut self, rest: &str, result: pliron::r#type::TypeHandle) -> Result<Made> {
        let [given, wanted] = [self.result, result].map(|ty| show(self.l.ctx, ty));
        ensure!(self.result == result, "must give {wanted}, but gives {given}");
        self.name += rest;
        plain(self)
    }
}

fn barrier(call: &mut Call<'_, '_>) -> Result<Made> {
    call.arguments.resize(3, None);
    call.or_else(0, 0)?;
    let who = if call.arguments[1].is_some() { "count" } else { "all" };
    let reduction = call.chosen(&REDUCTIONS, "reductionOp");
    let has_result = !call.l.op.results(call.l.ctx).is_empty();
    let fits = [call.arguments[2].is_some(), has_result] == [!reduction.is_empty(); 2];
    ensure!(fits, "must have all or none of a reduction, its operand and a result");
    let Some(operand) = call.arguments[2] else {
        call.name += &format!(".sync.aligned.{who}");
        return plain(call);
    };
    let (zero, word) = (call.word(0)?, call.result);
    call.arguments[2] = Some(call.l.compare(ICmpPredicateAttr::NE, operand, zero));
    call.name += &format!(".red.{reduction}.aligned.{who}");
    call.result = if reduction == "popc" { word } else { bool_type(call.l.ctx) };
    let made = call.make();
    Ok((made, Some(call.l.resize::<ZExtOp>(made.result(call.l.ctx), word))))
}

fn cluster_barrier(call: &mut Call<'_, '_>) -> Result<Made> {
    call.variant(if call.is("aligned") { ".aligned" } else { "" }, call.result)
}

fn memory_barrier(call: &mut Call<'_, '_>) -> Result<Made> {
    match call.chosen(&SCOPES, "scope") {
        "cluster" => call.name = "llvm.nvvm.fence.sc.cluster".into(),
        "gpu" => call.name += ".gl",
        scope => call.name += &format!(".{scope}"),
    }
    plain(call)
}

fn shuffle(call: &mut Call<'_, '_>) -> Result<Made> {
    let (ctx, ty) = (&*call.l.ctx, call.argument_type(1));
    let rest = format!(".{}.{}", call.chosen(&SHUFFLES, "kind"), show(ctx, ty));
    if call.is(IS_VALID.name()) {
        call.variant(&(rest + "p"), record(ctx, vec![ty, bool_type(ctx)]))
    } else {
        call.variant(&rest, ty)
    }
}

fn vote(call: &mut Call<'_, '_>) -> Result<Made> {
    let kind = call.chosen(&VOTES, "kind");
    let result = integer_type(call.l.ctx, if kind == "ballot" { 32 } else { 1 });
    call.variant(&format!(".{kind}.sync"), result)
}

fn same_value(call: &mut Call<'_, '_>) -> Result<Made> {
    let ctx = &*call.l.ctx;
    let (ty, word) = (show(ctx, call.argument_type(1)), integer_type(ctx, 32));
    match call.chosen(&MATCHES, "kind") {
        "any" => call.variant(&format!(".any.sync.{ty}"), word),
        _ => call.variant(&format!(".all.sync.{ty}p"), record(ctx, vec![word, bool_type(ctx)])),
    }
}

fn reduce(call: &mut Call<'_, '_>) -> Result<Made> {
    let (kind, ty) = (call.chosen(&REDUXES, "kind"), call.argument_type(0));
    let is_float = FloatKind::of(call.l.ctx, ty).is_some();
    ensure!(
        is_float == kind.starts_with('f'),
        "cannot reduce {} by `{kind}`",
        show(call.l.ctx, ty)
    );
    let flag = |name, word| if is_float && call.is(name) { word } else { "" };
    let rest = format!(".{kind}{}{}", flag("abs", ".abs"), flag("nan", ".NaN"));
    call.variant(&rest, ty)
}

/// Only the device library has a function for these, and it gives an `i64`.
fn dimension(call: &mut Call<'_, '_>) -> Result<Made> {
    let (op, stated) = (call.l.op, call.result);
    let axis = "xyz".find(|axis| name_of(call.l.ctx, op).ends_with(axis)).unwrap_or_default();
    call.name.drain(..ROCDL.llvm.len());
    let axis = call.word(axis as i128)?;
    call.arguments.push(Some(axis));
    call.result = integer_type(call.l.ctx, 64);
    let made = call.make();
    let range = RANGE.get_any(call.l.ctx, op);
    let range =
        range.as_ref().and_then(|range| VerbatimAttr::body(&**range, parameter_attribute::RANGE));
    if let Some([_, low, high]) = range.and_then(range_parts) {
        let wide = VerbatimAttr::new(parameter_attribute::RANGE, &format!("i64, {low}, {high}"));
        RANGE.set(call.l.ctx, op, wide);
    }
    Ok((made, Some(call.l.resize::<SExtOp>(made.result(call.l.ctx), stated))))
}

fn fenced(call: &mut Call<'_, '_>) -> Result<Made> {
    call.l.fence(Ordering::Release, Some("workgroup"));
    let made = call.make();
    call.l.fence(Ordering::Acquire, Some("workgroup"));
    Ok((made, None))
}
