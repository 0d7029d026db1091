//! Thread indices and barriers, in each vendor's way.

use std::any::TypeId;

use pliron::builtin::ops::ModuleOp;
use pliron::context::{Context, Ptr};
use pliron::linked_list::ContainsLinkedList;
use pliron::op::Op;
use pliron::operation::Operation;
use pliron::r#type::TypeHandle;
use pliron::value::Value;
use pliron_llvm::attributes::GepNoWrapFlags;
use pliron_llvm::ops::{AddOp, MulOp, SubOp, UDivOp, ZExtOp};
use pliron_ptr::Rewriter;
use pliron_ptr::dialect::{Alignment, Modifiers, Ordering};
use pliron_ptr::pass::{Env, Pass, Work};
use pliron_ptr::space::{MemorySpace, Portable};
use pliron_ptr::target::{Gpu, Scope};
use pliron_ptr_std::gpu::{self, Dimension};
use pliron_ptr_syntax::ir::{self, OpExt};
use pliron_ptr_syntax::{Result, attach, error, symbol};
use rustc_hash::FxHashSet;

use super::{Lowerer, Lowering, State};
use crate::dialect::types::void;
use crate::dialect::{access, address};

pub(super) const DECLARE_BUILTINS: Pass = Pass::new(
    "declare-builtins",
    "Declare the OpenCL functions that `gpu` ops will call",
    Work::Module(declare_builtins),
)
.only_if(|env| env.target.gpu == Some(Gpu::OpenCl));

#[derive(Clone, Copy, PartialEq)]
enum Query {
    ThreadId,
    BlockId,
    BlockDim,
    GridDim,
    GlobalId,
}

/// By [`Query`], and then the barrier.
const OPENCL: [&str; 6] = [
    "_Z12get_local_idj",
    "_Z12get_group_idj",
    "_Z14get_local_sizej",
    "_Z14get_num_groupsj",
    "_Z13get_global_idj",
    "_Z7barrierj",
];
const BARRIER: usize = 5;
/// OpenCL's `CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE`.
const ALL_MEMORY: i128 = 3;
/// By [`Query`].
const NVPTX: [&str; 4] = ["tid", "ctaid", "ntid", "nctaid"];
/// Where HSA's dispatch packet has three 16-bit workgroup sizes, and three 32-bit grid sizes in threads.
const WORKGROUP_SIZES: i32 = 4;
const GRID_SIZES: i32 = 12;

attach! {
    gpu::ThreadIdOp => Lowering(|l| lower_query(l, Query::ThreadId)),
    gpu::BlockIdOp => Lowering(|l| lower_query(l, Query::BlockId)),
    gpu::BlockDimOp => Lowering(|l| lower_query(l, Query::BlockDim)),
    gpu::GridDimOp => Lowering(|l| lower_query(l, Query::GridDim)),
    gpu::GlobalIdOp => Lowering(|l| lower_query(l, Query::GlobalId)),
    gpu::BarrierOp => Lowering(barrier),
}

fn vendor(l: &Lowerer<'_>) -> Result<Gpu> {
    let known =
        l.env.target.gpu.filter(|gpu| matches!(gpu, Gpu::Nvptx | Gpu::Amdgpu | Gpu::OpenCl));
    known.ok_or_else(|| {
        let problem = error!("has no form in LLVM IR for {}", l.env.target);
        l.op.blame(
            l.ctx,
            problem.with_help("choose an NVPTX, AMDGPU or OpenCL SPIR-V target with `--target`"),
        )
    })
}

fn lower_query(l: &mut Lowerer<'_>, query: Query) -> Result<()> {
    let dimension = Dimension::of(l.ctx, l.op).expect("a verified op has its dimension");
    let value = ask(l, query, dimension)?;
    l.replace(&[value])
}

/// The answer as an `index`.
fn ask(l: &mut Lowerer<'_>, query: Query, dimension: Dimension) -> Result<Value> {
    let (word, axis) = (l.integer_type(32), dimension.name());
    let register =
        |l: &mut Lowerer<'_>, name: String| l.intrinsic(&name, &[], &[], word).result(l.ctx);
    let answer = match (vendor(l)?, query) {
        (Gpu::OpenCl, _) => {
            let size = size_type(l);
            let dimension = l.integer(word, dimension as i128)?;
            l.call(Ok(symbol::escape(OPENCL[query as usize])), &[dimension], size)?.result(l.ctx)
        }
        (_, Query::GlobalId) => {
            let [block, size, thread] = [Query::BlockId, Query::BlockDim, Query::ThreadId]
                .map(|part| ask(l, part, dimension));
            let first = l.binary::<MulOp>(block?, size?);
            l.binary::<AddOp>(first, thread?)
        }
        (Gpu::Nvptx, _) => {
            register(l, format!("llvm.nvvm.read.ptx.sreg.{}.{axis}", NVPTX[query as usize]))
        }
        (_, Query::ThreadId) => register(l, format!("llvm.amdgcn.workitem.id.{axis}")),
        (_, Query::BlockId) => register(l, format!("llvm.amdgcn.workgroup.id.{axis}")),
        (_, Query::BlockDim) => dispatched(l, WORKGROUP_SIZES, 2, dimension)?,
        (_, Query::GridDim) => {
            // The last workgroup may not be full, and the grid is never empty.
            let (threads, size, one) = (
                dispatched(l, GRID_SIZES, 4, dimension)?,
                dispatched(l, WORKGROUP_SIZES, 2, dimension)?,
                l.integer(word, 1)?,
            );
            let (last_thread, size) =
                (l.binary::<SubOp>(threads, one), l.resize::<ZExtOp>(size, word));
            let last_group = l.binary::<UDivOp>(last_thread, size);
            l.binary::<AddOp>(last_group, one)
        }
    };
    Ok(l.resize::<ZExtOp>(answer, l.result_type()))
}

/// One of three fields of this many `bytes` in AMDGPU's dispatch packet.
fn dispatched(l: &mut Lowerer<'_>, first: i32, bytes: u8, dimension: Dimension) -> Result<Value> {
    let constant = (&Portable::Constant as &dyn MemorySpace).number(l.ctx, &l.env.target)?;
    let packet =
        l.intrinsic("llvm.amdgcn.dispatch.ptr", &[], &[], l.pointer_type(constant)).result(l.ctx);
    let offset = first + i32::from(bytes) * dimension as i32;
    let field = l.build_value(&mut address::element_pointer(
        l.ctx,
        packet,
        l.integer_type(8),
        &[Ok(offset)],
        GepNoWrapFlags::INBOUNDS,
    ));
    let mut modifiers = Modifiers::default().aligned(Alignment::new(bytes.into()));
    modifiers.invariant = true;
    Ok(l.build_value(&mut access::load(
        l.ctx,
        field,
        l.integer_type(8 * u32::from(bytes)),
        &modifiers,
    )))
}

fn barrier(l: &mut Lowerer<'_>) -> Result<()> {
    let (word, void) = (l.integer_type(32), void(l.ctx));
    let op = match vendor(l)? {
        Gpu::Nvptx => {
            let first = l.integer(word, 0)?;
            l.intrinsic("llvm.nvvm.barrier.cta.sync.aligned.all", &[], &[first], void)
        }
        Gpu::Amdgpu => {
            // The instruction only waits; it does not order memory.
            let scope = l.env.target.scope_word(Scope::Workgroup);
            l.fence(Ordering::Release, scope);
            let op = l.intrinsic("llvm.amdgcn.s.barrier", &[], &[], void);
            l.fence(Ordering::Acquire, scope);
            op
        }
        _ => {
            let memory = l.integer(word, ALL_MEMORY)?;
            l.call(Ok(symbol::escape(OPENCL[BARRIER])), &[memory], void)?
        }
    };
    l.replace_with(op)
}

/// The position in [`OPENCL`] of the function that `op` becomes a call of.
fn builtin_for(ctx: &Context, op: Ptr<Operation>) -> Option<usize> {
    let ops = [
        TypeId::of::<gpu::ThreadIdOp>(),
        TypeId::of::<gpu::BlockIdOp>(),
        TypeId::of::<gpu::BlockDimOp>(),
        TypeId::of::<gpu::GridDimOp>(),
        TypeId::of::<gpu::GlobalIdOp>(),
        TypeId::of::<gpu::BarrierOp>(),
    ];
    let kind = ir::kind(ctx, op);
    ops.iter().position(|&own| own == kind)
}

/// OpenCL's `size_t`.
fn size_type(l: &Lowerer<'_>) -> TypeHandle {
    let target = &l.env.target;
    l.integer_type(target.layout().pointer(target.generic.unwrap_or_default()).width)
}

fn declare_builtins(ctx: &mut Context, module: ModuleOp, env: &Env) -> Result<()> {
    let body = module.get_operation().entry(ctx, 0);
    let Some(first) = body.and_then(|body| body.deref(ctx).get_head()) else { return Ok(()) };
    let (mut needed, mut defined) = ([false; OPENCL.len()], FxHashSet::default());
    ir::walk(ctx, module.get_operation(), &mut |op| {
        builtin_for(ctx, op).into_iter().for_each(|position| needed[position] = true);
        defined.extend(symbol::defined_by(ctx, op));
    });
    let mut l =
        Lowerer { rewriter: Rewriter::before(ctx, env, first), state: &mut State::default() };
    for (position, name) in OPENCL.map(symbol::escape).into_iter().enumerate() {
        if needed[position] && !defined.contains(&name) {
            let result = if position == BARRIER { void(l.ctx) } else { size_type(&l) };
            l.declare(name, vec![l.integer_type(32)], result)?;
        }
    }
    Ok(())
}
