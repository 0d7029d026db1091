//! `--convert-to-llvm`.
//!
//! Every value gets its LLVM type in place. Then each op that has a [`Lowering`] is replaced, so a
//! lowering sees operands that are already LLVM's, in whatever order the blocks come.
//!
//! The ops of other dialects go first, in rounds: what their lowerings build is expanded, given its
//! types and lowered in turn.

mod arith;
mod atomic;
mod build;
mod c_interface;
mod collective;
mod control;
mod convergence;
mod expand;
mod fat;
mod function;
mod global;
mod gpu;
mod leftover;
mod legalize;
mod library;
mod math;
mod memory;
pub(crate) mod noalias;
mod pointer;
mod types;
mod vector;
pub(crate) mod vendor;

use std::ops::{Deref, DerefMut};

pub(crate) use legalize::LEGALIZE;
pub use legalize::{NO_WORKAROUNDS, legalize};
pub use library::Effects;
pub use math::{MathCall, Routine};
use pliron_ptr::{Rewriter, foreign, verify};
use pliron_ptr_std::scf;
use pliron_ptr_syntax::unknown;
pub use types::TypeLowering;
pub(crate) use types::Types;
pub use vendor::{Query, Vendor};

use crate::ir::is_llvm;
use crate::prelude::*;

/// `--convert-to-llvm`
pub const CONVERT: Pass = Pass::new(
    "convert-to-llvm",
    "Lower everything to the `llvm` dialect for the target",
    Work::Sequence(&[LOWER, LEGALIZE]),
);

/// The part of [`CONVERT`] that is the same for every back end of LLVM's.
pub(crate) const LOWER: Pass = Pass::new(
    "lower",
    "Lower everything to the `llvm` dialect",
    Work::Sequence(&[
        Pass::new(
            "refuse-unknown-ops",
            "Refuse each kind of op that no dialect defines",
            Work::Function(|ctx, root, _| unknown::refuse(ctx, root, "cannot be lowered to LLVM")),
        ),
        pliron_ptr::fat::EXPAND,
        pliron_ptr_std::CHECK_INDICES,
        expand::EXPAND,
        scf::CONVERT_TO_CF,
        Pass::new("lower-to-llvm", "Replace each op and type by LLVM's", Work::Function(convert)),
        noalias::RESOLVE,
    ]),
);

/// The [model](pliron_ptr_syntax::model) of an op that can be lowered to LLVM: it builds the ops
/// that stand for it, and [replaces](Rewriter::replace) it. Those may be of any dialect, and are
/// lowered in turn.
#[derive(Debug)]
pub struct Lowering(pub fn(&mut Lowerer<'_>) -> Result<()>);

impl model::Model for Lowering {}

/// The [`Rewriter`] of an op whose operands and results already have their LLVM types.
pub struct Lowerer<'a> {
    rewriter: Rewriter<'a>,
    state: &'a mut State,
}

impl core::fmt::Debug for Lowerer<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Lowerer").field("op", &self.op).finish_non_exhaustive()
    }
}

/// What is known while one function or global is lowered.
#[derive(Default)]
struct State {
    types: Types,
    /// The former types that an LLVM type does not give away, such as a memref's.
    results: FxHashMap<Value, TypeHandle>,
    operands: FxHashMap<(Ptr<Operation>, usize), TypeHandle>,
    /// What `#ptr.null` became.
    nulls: FxHashSet<Value>,
}

impl<'a> Deref for Lowerer<'a> {
    type Target = Rewriter<'a>;

    fn deref(&self) -> &Self::Target {
        &self.rewriter
    }
}

impl DerefMut for Lowerer<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.rewriter
    }
}

impl Lowerer<'_> {
    /// Runs `lower` on an op among others that are already LLVM's.
    pub(crate) fn at<R>(
        ctx: &mut Context,
        env: &Env,
        op: Ptr<Operation>,
        lower: impl FnOnce(&mut Lowerer<'_>) -> Result<R>,
    ) -> Result<R> {
        lower(&mut Lowerer {
            rewriter: Rewriter::before(ctx, env, op),
            state: &mut State::default(),
        })
    }

    /// The LLVM type for `ty`.
    pub fn lower_type(&mut self, ty: TypeHandle) -> Result<TypeHandle> {
        self.state.types.lower(self.rewriter.ctx, &self.rewriter.env.target, ty)
    }

    /// The type that an operand had, if it was a fat pointer, metadata, or a type with a
    /// [`TypeLowering`]; otherwise the type that it has.
    pub fn former_operand_type(&self, position: usize) -> TypeHandle {
        let former = self.state.operands.get(&(self.op, position)).copied();
        former.unwrap_or_else(|| self.op.operand_type(self.ctx, position))
    }

    /// As [`former_operand_type`](Self::former_operand_type), for the first result.
    pub fn former_result_type(&self) -> TypeHandle {
        let result = self.op.result(self.ctx);
        self.state.results.get(&result).copied().unwrap_or_else(|| result.get_type(self.ctx))
    }
}

fn convert(ctx: &mut Context, root: Ptr<Operation>, env: &Env) -> Result<()> {
    convert_after(ctx, root, env, 0)
}

/// Converts an op of a module, which came from `steps` lowerings of other dialects' ops.
fn convert_after(ctx: &mut Context, root: Ptr<Operation>, env: &Env, steps: usize) -> Result<()> {
    if root.deref(ctx).get_num_results() > 0 {
        return Err(root.blame(ctx, error!("cannot be lowered to LLVM outside a function")));
    }
    let mut state = State::default();
    let found = state.retype_inside(ctx, root, env)?;
    if found.has_others {
        // An op that never runs may use its own result, which could not replace itself.
        verify::erase_unreachable_blocks(ctx, root);
    }
    if found.foreign.is_some() {
        state.lower_foreign(ctx, root, env)?;
    }
    let is_lowered = steps > 0 || found.has_others || !is_llvm(ctx, root);
    let lowered = Function::of(ctx, root).filter(|_| is_lowered);
    if let Some(function) = lowered {
        function.group_no_alias(ctx);
    }
    ir::rewrite(ctx, root, &mut |ctx, op| state.lower(ctx, op, env))?;
    if env.target.is_gpu() && lowered.is_some() {
        convergence::mark_lowered(ctx, root)?;
    }
    if !is_foreign(ctx, root) {
        return state.lower(ctx, root, env);
    }
    if steps == foreign::STEPS {
        return Err(foreign::endless(ctx, root));
    }
    for built in foreign::in_place_of(ctx, root, |ctx| state.lower(ctx, root, env))? {
        for op in foreign::in_place_of(ctx, built, |ctx| pliron_ptr::fat::expand(ctx, built, env))?
        {
            prepare(ctx, op, env)?;
            convert_after(ctx, op, env, steps + 1)?;
        }
    }
    Ok(())
}

fn is_foreign(ctx: &Context, op: Ptr<Operation>) -> bool {
    foreign::is_foreign(ctx, op) && !is_llvm(ctx, op)
}

/// The steps of [`LOWER`] between the expansions and the conversion, for ops that came late.
fn prepare(ctx: &mut Context, root: Ptr<Operation>, env: &Env) -> Result<()> {
    expand::expand_all(ctx, root, env)?;
    scf::to_branches(ctx, root, env)
}

/// What a function holds besides LLVM's ops.
#[derive(Default)]
struct Found {
    has_others: bool,
    /// One op of another dialect.
    foreign: Option<Ptr<Operation>>,
}

impl State {
    /// Lowers the ops of other dialects in `root`, and what they become, until only ours are left.
    fn lower_foreign(&mut self, ctx: &mut Context, root: Ptr<Operation>, env: &Env) -> Result<()> {
        let mut left = root;
        for _ in 0..foreign::STEPS {
            ir::rewrite(ctx, root, &mut |ctx, op| {
                if !is_foreign(ctx, op) {
                    return Ok(());
                }
                // An earlier lowering may have built an operand. A fat one must be expanded first.
                let operands = op.operands(ctx);
                if operands.iter().any(|&it| pliron_ptr::fat::is_fat(ctx, it.get_type(ctx))) {
                    return Ok(());
                }
                for operand in operands {
                    self.retype(ctx, operand, env).map_err(|problem| op.locate(ctx, problem))?;
                }
                self.lower(ctx, op, env)
            })?;
            pliron_ptr::fat::expand_inside(ctx, root, env)?;
            prepare(ctx, root, env)?;
            match self.retype_inside(ctx, root, env)?.foreign {
                Some(op) => left = op,
                None => return Ok(()),
            }
        }
        Err(foreign::endless(ctx, left))
    }

    /// Gives every value in `owner` its LLVM type.
    fn retype_inside(&mut self, ctx: &Context, owner: Ptr<Operation>, env: &Env) -> Result<Found> {
        let mut found = Found::default();
        for block in ir::blocks(ctx, owner) {
            for argument in ir::arguments(ctx, block) {
                self.retype(ctx, argument, env).map_err(|problem| {
                    match block.deref(ctx).get_prev() {
                        Some(_) => problem.at(block.deref(ctx).loc()),
                        None => owner.locate(ctx, problem),
                    }
                })?;
            }
            for op in block.iter(ctx) {
                for result in op.results(ctx) {
                    self.retype(ctx, result, env).map_err(|problem| op.locate(ctx, problem))?;
                }
                found.has_others = found.has_others || !is_llvm(ctx, op);
                if found.has_others && is_foreign(ctx, op) {
                    found.foreign = Some(op);
                }
                if op.deref(ctx).num_regions() > 0 {
                    let inner = self.retype_inside(ctx, op, env)?;
                    found.has_others |= inner.has_others;
                    found.foreign = found.foreign.or(inner.foreign);
                }
            }
        }
        Ok(found)
    }

    fn retype(&mut self, ctx: &Context, value: Value, env: &Env) -> Result<()> {
        let former = ir::type_of(ctx, value);
        let lowered = self.types.lower(ctx, &env.target, former)?;
        if lowered == former {
            return Ok(());
        }
        value.set_type(ctx, lowered);
        if self.types.loses_meaning(former) {
            self.results.insert(value, former);
            let places =
                value.uses(ctx).into_iter().map(|place| (place.user_op(), place.find_index(ctx)));
            self.operands.extend(places.map(|place| (place, former)));
        }
        Ok(())
    }

    fn lower(&mut self, ctx: &mut Context, op: Ptr<Operation>, env: &Env) -> Result<()> {
        if let Some(Lowering(lower)) = model::of_op(ctx, op) {
            let mut lowerer = Lowerer { rewriter: Rewriter::before(ctx, env, op), state: self };
            return lower(&mut lowerer).map_err(|problem| problem.at(lowerer.location()));
        }
        if !is_llvm(ctx, op) {
            return Err(op.blame(ctx, error!("cannot be lowered to LLVM")));
        }
        self.retype_fields(ctx, op, env).map_err(|problem| op.locate(ctx, problem))
    }

    /// Lowers the types that an LLVM op holds, such as what it allocates.
    fn retype_fields(&mut self, ctx: &Context, op: Ptr<Operation>, env: &Env) -> Result<()> {
        for field in op.deref_mut(ctx).attributes.0.values_mut() {
            if let Some(ty) = field.downcast_mut::<TypeAttr>() {
                *ty = TypeAttr::new(self.types.lower(ctx, &env.target, ty.clone().into())?);
            }
        }
        Ok(())
    }
}
