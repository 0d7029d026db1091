//! From `ptr`, `memref`, `arith`, `scf`, `func` and `gpu` to a `spirv.module` for Vulkan.

mod access;
mod arithmetic;
mod assertion;
mod atomic;
mod budget;
mod effects;
mod emit;
mod flow;
mod formula;
mod function;
mod grid;
mod kernel;
mod leftover;
mod math;
mod memory;
mod outside;
mod parameter;
mod pointer;
mod provenance;
mod push_constants;
mod scalars;
mod subgroup;
mod variable;
mod vector;

use std::collections::BTreeSet;

use pliron::builtin::op_interfaces::IsTerminatorInterface;
use pliron::builtin::ops::ModuleOp as Outer;
use pliron_ptr::fat;
use pliron_ptr::pass;
use pliron_ptr::symbols::SymbolTable;
use pliron_ptr_std::{func, memref};
use tracel_rspirv::spirv::{AddressingModel, MemoryModel};

pub use self::scalars::Scalar;
use self::scalars::Scalars;
use crate::dialect::attrs::Requirements;
use crate::dialect::module::{ModuleOp, REQUIRES, in_op};
use crate::prelude::*;
use crate::survey::{self, Version};

/// The part of [`CONVERT`](crate::CONVERT) that works on a module with no host code.
pub(crate) const CONVERT: Pass = Pass::new(
    "convert-to-spirv",
    "Lower kernels to a `spirv.module` for Vulkan",
    Work::Module(convert),
);

/// How deep regions and inlined calls nest at most, so that the result can be read as text.
const DEEPEST: usize = 200;

/// The [model] that lowers an op. It gives the scalars of all the op's results, in order.
///
/// Unless the op is [`Pure`](pliron_ptr::flow::Pure) or has a [`Role`](pliron_ptr::flow::Role), it
/// is taken to order memory, as a barrier does.
///
/// ```
/// # use pliron::r#type::Typed;
/// # use pliron_ptr::{pass::{self, Env}, target::Target};
/// # use pliron_ptr_spirv::{CONVERT, Lowering};
/// # use pliron_ptr_syntax::spec::{OpResult, Operand, rule};
/// # use pliron_ptr_syntax::{attach, define_ops, ir::OpExt, parse, print};
/// define_ops! {
///     RootOp = "my.root" as "my.root" => |spec| spec
///         .operands(&[Operand::one("x", rule::ANY)])
///         .results(&[OpResult::like("root", 0)])
///         .format("$x attr-dict : type($x)");
/// }
///
/// attach!(RootOp => Lowering(|l, op| {
///     let lanes = l.scalars(op.operand(l.ctx, 0))?.to_vec();
///     let roots = lanes.into_iter().map(|lane| {
///         let ty = lane.value().get_type(l.ctx);
///         Ok(l.instruction("GL.Sqrt", &[lane.value()], ty)?.into())
///     });
///     roots.collect()
/// }));
/// # fn main() {
/// # let text = "func.func @k(%x: vector<2xf32>) attributes {gpu.kernel} { my.root %x : vector<2xf32> return }";
/// # let ctx = &mut pliron::context::Context::new();
/// # let env = Env::new(Target::for_triple("spirv-unknown-vulkan1.2-compute").unwrap());
/// # let module = parse::module(ctx, parse::Source::new("k.mlir", text), Default::default()).unwrap();
/// # pass::run(ctx, module, &[CONVERT], &env).unwrap();
/// # assert_eq!(print::module(ctx, module, Default::default()).matches("spirv.GL.Sqrt").count(), 2);
/// # }
/// ```
#[derive(Debug)]
pub struct Lowering(pub fn(&mut Lowerer<'_>, Ptr<Operation>) -> Result<Vec<Scalar>>);

impl model::Model for Lowering {}

/// The state of the lowering, through which a [`Lowering`] model adds its instructions.
pub struct Lowerer<'a> {
    /// The context of both the old ops and the new.
    pub ctx: &'a mut Context,
    env: &'a Env,
    module: ModuleOp,
    /// The old module's symbols.
    definitions: SymbolTable,
    /// The symbols that the lowering has made up.
    invented: FxHashSet<Identifier>,
    variables: variable::Variables,
    provenance: provenance::Provenance,
    kernels: kernel::Kernels,
    grid: grid::Grid,
    effects: effects::Effects,
    /// The widths of the floats that the module computes with.
    float_widths: BTreeSet<u32>,
    /// The variable that tells a thread's callers of its failed assertion.
    failure_flag: Option<Identifier>,

    frame: emit::Frame,
    location: Location,
    values: FxHashMap<Value, Scalars>,
    /// The function being lowered, and those being inlined into it.
    running: Vec<Ptr<Operation>>,
    inlined_ops: usize,
    /// How many of the new ops need an id.
    ids: u32,
    projection: budget::Projection,
    depth: usize,
}

impl std::fmt::Debug for Lowerer<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Lowerer").field("location", &self.location).finish_non_exhaustive()
    }
}

/// The newest SPIR-V that every driver for the target takes, or the one that the triple names.
fn minor_version(target: &Target) -> Result<u8> {
    let Some(version) = Version::of(target).filter(|version| version.vulkan >= 2) else {
        let error = error!("cannot lower to SPIR-V for {target}: it takes Vulkan 1.2 or later");
        return Err(
            error.with_help("give `--target spirv-unknown-vulkan1.2-compute`, or a later version")
        );
    };
    let (vulkan, newest) = (version.vulkan, version.newest_spirv());
    let minor = version.spirv.unwrap_or(newest);
    ensure!(
        (4..=newest).contains(&minor),
        "cannot lower to SPIR-V 1.{minor} for Vulkan 1.{vulkan}: use 1.4 to 1.{newest}"
    );
    Ok(minor)
}

/// The triple for a module that names none: Vulkan 1.2's, unless there is nothing to lower.
pub fn default_target(ctx: &Context, module: Outer) -> Option<&'static str> {
    (!is_lowered(ctx, module)).then_some("spirv-unknown-vulkan1.2-compute")
}

fn is_lowered(ctx: &Context, outer: Outer) -> bool {
    let body = outer.get_operation().entry(ctx, 0);
    let mut ops = body.into_iter().flat_map(|body| body.iter(ctx)).peekable();
    ops.peek().is_some() && ops.all(|op| Operation::is_op::<ModuleOp>(op, ctx))
}

fn convert(ctx: &mut Context, outer: Outer, env: &Env) -> Result<()> {
    if is_lowered(ctx, outer) {
        return Ok(());
    }
    let whole = outer.get_operation();
    let body = whole.entry(ctx, 0).expect("a verified module has a block");
    let minor = minor_version(&env.target).map_err(|problem| whole.locate(ctx, problem))?;
    pass::run(ctx, outer, &[fat::EXPAND, pliron_ptr_std::CHECK_INDICES, subgroup::EXPAND], env)?;

    let old: Vec<_> = body.iter(ctx).collect();
    let mut lowerer = Lowerer::new(ctx, env, whole, &old);
    lowerer.check_size(&old)?;
    loop {
        lowerer.find_kernels(&old)?;
        lowerer.all_top_level(&old)?;
        if !lowerer.variables.has_narrow_cells && !lowerer.provenance.needs_second_run() {
            break;
        }
        let Lowerer { module, variables, provenance, .. } = lowerer;
        Operation::erase(module.get_operation(), ctx);
        lowerer = Lowerer::new(ctx, env, whole, &old);
        lowerer.provenance = provenance.solve(variables.count());
        lowerer.variables = variables.undeclared();
    }
    let module = lowerer.module;
    lowerer.entry_points()?;

    REQUIRES.set(ctx, module.get_operation(), Requirements::of_version(minor));
    REQUIRES.set(ctx, module.get_operation(), survey::requirements(ctx, module)?);
    for op in old {
        Operation::erase(op, ctx);
    }
    module.get_operation().insert_at_back(body, ctx);
    Ok(())
}

impl<'a> Lowerer<'a> {
    /// Starts an empty `spirv.module` for the ops `old` of the module `whole`.
    fn new(
        ctx: &'a mut Context,
        env: &'a Env,
        whole: Ptr<Operation>,
        old: &[Ptr<Operation>],
    ) -> Self {
        let addressing = AddressingModel::PhysicalStorageBuffer64 as u32;
        let module = ModuleOp::empty(ctx, addressing, MemoryModel::GLSL450 as u32);
        let location = whole.deref(ctx).loc().clone();
        module.get_operation().deref_mut(ctx).set_loc(location.clone());
        let definitions = SymbolTable::from_ops(ctx, old.iter().copied());
        Self {
            effects: effects::Effects::of(ctx, old, &definitions),
            frame: emit::Frame::new(module.body(ctx)),
            ctx,
            env,
            module,
            definitions,
            invented: FxHashSet::default(),
            variables: variable::Variables::default(),
            provenance: provenance::Provenance::default(),
            kernels: kernel::Kernels::default(),
            grid: grid::Grid::default(),
            float_widths: BTreeSet::new(),
            failure_flag: None,
            location,
            values: FxHashMap::default(),
            running: Vec::new(),
            inlined_ops: 0,
            ids: 0,
            projection: budget::Projection::default(),
            depth: 0,
        }
    }

    /// Gives each function's first problem. One in inlined code counts once.
    fn all_top_level(&mut self, old: &[Ptr<Operation>]) -> Result<(), Diagnostics> {
        let (mut problems, mut seen) = (Vec::new(), FxHashSet::default());
        for &op in old {
            if let Err(problem) = self.top_level(op)
                && seen.insert(format!("{:?} {problem}", problem.location()))
            {
                problems.push(problem);
            }
            if !problems.is_empty()
                && (self.is_over_budget() || self.inlined_ops > function::MOST_INLINED)
            {
                break;
            }
        }
        if problems.is_empty() { Ok(()) } else { Err(problems.into()) }
    }

    fn top_level(&mut self, op: Ptr<Operation>) -> Result<()> {
        if Operation::is_op::<func::FuncOp>(op, self.ctx) {
            return self.at(op, |lowerer| lowerer.function(op));
        }
        // A global becomes a variable where it is first used.
        let is_global = Operation::is_op::<memref::GlobalOp>(op, self.ctx);
        if is_global { Ok(()) } else { Err(op.blame(self.ctx, no_lowering())) }
    }

    /// Runs `lower` with new ops and problems placed at `op`.
    fn at<T>(
        &mut self,
        op: Ptr<Operation>,
        lower: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let location = op.deref(self.ctx).loc().clone();
        let outer = std::mem::replace(&mut self.location, location);
        let lowered = lower(self).map_err(in_op(self.ctx, op));
        self.location = outer;
        lowered
    }

    /// Lowers a block with these scalars for its arguments, and gives those of its terminator's operands.
    fn block(&mut self, block: Ptr<BasicBlock>, arguments: &[Scalar]) -> Result<Vec<Scalar>> {
        if self.depth >= DEEPEST {
            return Err(error!(
                "nests deeper than the limit of {DEEPEST}, with the calls that are inlined"
            )
            .of_kind(ErrorKind::Limit(DEEPEST as u64)));
        }
        self.depth += 1;
        self.bind(&ir::arguments(self.ctx, block), arguments)?;
        let ops: Vec<_> = block.iter(self.ctx).collect();
        let last = self.terminator(block)?;
        let ops = &ops[..ops.len() - usize::from(last.is_some())];
        self.inlined_ops += if self.running.len() > 1 { ops.len() + 1 } else { 0 };
        for &op in ops {
            self.at(op, |lowerer| {
                let before = lowerer.ids;
                let results = if let Some(Lowering(lower)) = model::of_op(lowerer.ctx, op) {
                    lower(lowerer, op)?
                } else {
                    lowerer.lanewise(op, model::of_op(lowerer.ctx, op).ok_or_else(no_lowering)?)?
                };
                lowerer.charge(op, lowerer.ids - before)?;
                lowerer.drop_attributes(op, &[]);
                lowerer.bind(&op.results(lowerer.ctx), &results)
            })?;
        }
        self.depth -= 1;
        last.map_or(Ok(Vec::new()), |last| self.at(last, |lowerer| lowerer.operands(last)))
    }

    /// The op that ends `block` and gives its values. Another dialect's region may need none.
    fn terminator(&self, block: Ptr<BasicBlock>) -> Result<Option<Ptr<Operation>>> {
        let ctx = &*self.ctx;
        let Some(last) = block.deref(ctx).get_tail() else { return Ok(None) };
        let owner = block.deref(ctx).get_parent_op(ctx);
        let is_body = owner.is_some_and(|owner| Operation::is_op::<func::FuncOp>(owner, ctx));
        let returns = Operation::is_op::<func::ReturnOp>(last, ctx);
        if last.deref(ctx).get_num_successors() > 0 || returns && !is_body {
            let error = error!("is unstructured control flow, which SPIR-V cannot hold");
            return Err(last.blame(ctx, error.with_help("use `scf.if`, `scf.for` and `scf.while`")));
        }
        if is_body && !returns {
            let help = "give it an `Expansion` into `func.return`";
            return Err(last.blame(ctx, no_lowering().with_help(help)));
        }
        Ok(ir::implements::<dyn IsTerminatorInterface>(ctx, last).then_some(last))
    }

    /// Warns of the attributes that are neither the op's own nor `understood`.
    fn drop_attributes(&self, op: Ptr<Operation>, understood: &[&str]) {
        for (name, _) in ir::attributes(self.ctx, op).iter().flat_map(|all| all.iter()) {
            if !understood.contains(&name)
                && !OpSpec::of(self.ctx, op).is_some_and(|spec| spec.has_prop(name))
            {
                self.env.dropped(&self.location, name);
            }
        }
    }

    /// A symbol that starts with `stem`, and that nothing else has.
    fn invent(&mut self, stem: impl Into<Vec<u8>>) -> Identifier {
        let mut name = stem.into();
        while self.definitions.contains(&symbol::escape(&name))
            || !self.invented.insert(symbol::escape(&name))
        {
            name.push(b'_');
        }
        symbol::escape(name)
    }
}

fn no_lowering() -> Diagnostic {
    error!("has no lowering to SPIR-V")
}
