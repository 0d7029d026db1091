//! Thread indices and barriers, in each vendor's way.

use std::any::TypeId;

use pliron::builtin::ops::ModuleOp;
use pliron::context::Context;
use pliron::linked_list::ContainsLinkedList;
use pliron::op::Op;
use pliron::r#type::TypeHandle;
use pliron::value::Value;
use pliron_llvm::ops::{AddOp, MulOp, ZExtOp};
use pliron_ptr::Rewriter;
use pliron_ptr::dialect::Ordering;
use pliron_ptr::pass::{Env, Pass, Work};
use pliron_ptr::target::Scope;
use pliron_ptr_std::gpu::{self, Dimension};
use pliron_ptr_syntax::ir::{self, OpExt};
use pliron_ptr_syntax::{Result, attach, error, symbol};
use rustc_hash::FxHashSet;

use super::{Lowerer, Lowering, State, amdgpu};
use crate::ir::types::void;

pub(super) const DECLARE_BUILTINS: Pass = Pass::new(
    "declare-builtins",
    "Declare the OpenCL functions that `gpu` ops will call",
    Work::Module(declare_builtins),
)
.only_if(|env| env.target.vendor == Some("opencl"));

/// What a thread can ask about its launch.
struct Query {
    op: TypeId,
    /// OpenCL's function.
    opencl: &'static str,
    /// How the others answer.
    source: Source,
}

enum Source {
    /// NVPTX's register of this name, and AMDGPU's way.
    Machine(&'static str, fn(&mut Lowerer<'_>, Dimension) -> Result<Value>),
    /// The block's first thread plus the thread's place in it.
    Sum,
}

const fn query<T: Op>(opencl: &'static str, source: Source) -> Query {
    Query { op: TypeId::of::<T>(), opencl, source }
}

const THREAD_ID: Query =
    query::<gpu::ThreadIdOp>("_Z12get_local_idj", Source::Machine("tid", amdgpu::thread_id));
const BLOCK_ID: Query =
    query::<gpu::BlockIdOp>("_Z12get_group_idj", Source::Machine("ctaid", amdgpu::block_id));
const BLOCK_DIM: Query =
    query::<gpu::BlockDimOp>("_Z14get_local_sizej", Source::Machine("ntid", amdgpu::block_dim));
const GRID_DIM: Query =
    query::<gpu::GridDimOp>("_Z14get_num_groupsj", Source::Machine("nctaid", amdgpu::grid_dim));
const GLOBAL_ID: Query = query::<gpu::GlobalIdOp>("_Z13get_global_idj", Source::Sum);

const OPENCL_BARRIER: &str = "_Z7barrierj";
/// OpenCL's `CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE`.
const ALL_MEMORY: i128 = 3;

attach! {
    gpu::ThreadIdOp => Lowering(|l| lower_query(l, &THREAD_ID)),
    gpu::BlockIdOp => Lowering(|l| lower_query(l, &BLOCK_ID)),
    gpu::BlockDimOp => Lowering(|l| lower_query(l, &BLOCK_DIM)),
    gpu::GridDimOp => Lowering(|l| lower_query(l, &GRID_DIM)),
    gpu::GlobalIdOp => Lowering(|l| lower_query(l, &GLOBAL_ID)),
    gpu::BarrierOp => Lowering(barrier),
}

fn vendor(l: &Lowerer<'_>) -> Result<&'static str> {
    let known = l.env.target.vendor.filter(|gpu| matches!(*gpu, "nvptx" | "amdgpu" | "opencl"));
    known.ok_or_else(|| {
        let problem = error!("has no form in LLVM IR for {}", l.env.target);
        l.op.blame(
            l.ctx,
            problem.with_help("choose an NVPTX, AMDGPU or OpenCL SPIR-V target with `--target`"),
        )
    })
}

fn lower_query(l: &mut Lowerer<'_>, query: &Query) -> Result<()> {
    let dimension = Dimension::of(l.ctx, l.op).expect("a verified op has its dimension");
    let value = ask(l, query, dimension)?;
    l.replace(&[value])
}

/// The answer as an `index`.
fn ask(l: &mut Lowerer<'_>, query: &Query, dimension: Dimension) -> Result<Value> {
    let word = l.integer_type(32);
    let answer = match (vendor(l)?, &query.source) {
        ("opencl", _) => {
            let size = size_type(l);
            let dimension = l.integer(word, dimension as i128)?;
            l.call(Ok(symbol::escape(query.opencl)), &[dimension], size)?.result(l.ctx)
        }
        (_, Source::Sum) => {
            let [block, size, thread] =
                [BLOCK_ID, BLOCK_DIM, THREAD_ID].map(|part| ask(l, &part, dimension));
            let first = l.binary::<MulOp>(block?, size?);
            l.binary::<AddOp>(first, thread?)
        }
        ("nvptx", Source::Machine(register, _)) => {
            let name = format!("llvm.nvvm.read.ptx.sreg.{register}.{}", dimension.name());
            l.intrinsic(&name, &[], &[], word).result(l.ctx)
        }
        (_, Source::Machine(_, on_amdgpu)) => on_amdgpu(l, dimension)?,
    };
    Ok(l.resize::<ZExtOp>(answer, l.result_type()))
}

fn barrier(l: &mut Lowerer<'_>) -> Result<()> {
    let (word, void) = (l.integer_type(32), void(l.ctx));
    let op = match vendor(l)? {
        "nvptx" => {
            let first = l.integer(word, 0)?;
            l.intrinsic("llvm.nvvm.barrier.cta.sync.aligned.all", &[], &[first], void)
        }
        "amdgpu" => {
            // The instruction only waits; it does not order memory.
            let scope = l.env.target.scope_word(Scope::Workgroup);
            l.fence(Ordering::Release, scope);
            let op = l.intrinsic("llvm.amdgcn.s.barrier", &[], &[], void);
            l.fence(Ordering::Acquire, scope);
            op
        }
        _ => {
            let memory = l.integer(word, ALL_MEMORY)?;
            l.call(Ok(symbol::escape(OPENCL_BARRIER)), &[memory], void)?
        }
    };
    l.replace_with(op)
}

/// OpenCL's `size_t`.
fn size_type(l: &Lowerer<'_>) -> TypeHandle {
    let target = &l.env.target;
    l.integer_type(target.layout().pointer(target.generic.unwrap_or_default()).width)
}

fn declare_builtins(ctx: &mut Context, module: ModuleOp, env: &Env) -> Result<()> {
    let body = module.get_operation().entry(ctx, 0);
    let Some(first) = body.and_then(|body| body.deref(ctx).get_head()) else { return Ok(()) };
    let (mut kinds, mut defined) = (FxHashSet::default(), FxHashSet::default());
    ir::walk(ctx, module.get_operation(), &mut |op| {
        kinds.insert(ir::kind(ctx, op));
        defined.extend(symbol::defined_by(ctx, op));
    });
    let mut l =
        Lowerer { rewriter: Rewriter::before(ctx, env, first), state: &mut State::default() };
    let queries = [THREAD_ID, BLOCK_ID, BLOCK_DIM, GRID_DIM, GLOBAL_ID]
        .map(|query| (query.op, query.opencl, size_type(&l)));
    let barrier = (TypeId::of::<gpu::BarrierOp>(), OPENCL_BARRIER, void(l.ctx));
    for (op, name, result) in queries.into_iter().chain([barrier]) {
        let name = symbol::escape(name);
        if kinds.contains(&op) && !defined.contains(&name) {
            l.declare(name, vec![l.integer_type(32)], result)?;
        }
    }
    Ok(())
}
