//! What a host must know to launch a kernel.
//!
//! The types are those of [`pliron_ptr_launch`]. [`describe`] fills in what does not depend on the
//! back end, and each back end's `kernel_info` reads the rest from the module that it has lowered.

mod body;
mod extent;
mod origin;
mod provenance;
mod prune;
mod size;
mod trace;

use pliron::irbuild::cloning::{IrMapping, clone_operation};
use pliron::irbuild::listener::DummyListener;
use pliron::irbuild::rewriter::IRRewriter;
use pliron_ptr::function;
use pliron_ptr::pass;
use pliron_ptr::target::{Memory, Sharing};
use pliron_ptr::{fat, memory_space};
pub use pliron_ptr_launch::*;
use pliron_ptr_syntax::builtin::DenseArrayAttr;

use self::body::Bodies;
pub use self::body::{LaunchSized, LibraryAccess};
pub use self::origin::{ArgumentNames, NOTE_ARGUMENTS};
use self::trace::{Root, Trace};
use crate::prelude::*;
use crate::range::Widths;
use crate::{gpu, opts};

/// The attributes that state the size of a kernel's grid.
const GRID_SIZE_ATTRIBUTES: [&str; 2] = ["gpu.known_grid_size", "known_grid_size"];

/// Expands the fat pointers of a verified module, and describes each kernel under its symbol.
///
/// It leaves to the back end the places of the parameters, the static workgroup memory and the
/// requirements.
pub fn describe(
    ctx: &mut Context,
    module: ModuleOp,
    env: &Env,
) -> Result<Vec<(Identifier, Kernel)>, Diagnostics> {
    let whole = module.get_operation();
    if env.target.triple().is_none() {
        let error = error!("the layout of a kernel's parameters depends on the target");
        let error = error.with_help("choose one with `--target`").of_kind(ErrorKind::Target);
        return Err(whole.locate(ctx, error).into());
    }
    pass::run(ctx, module, &[gpu::EXTRACT, NOTE_ARGUMENTS, fat::EXPAND], env)?;
    let promoted = with_slots_promoted(ctx, module, &env.target);
    let analysed = promoted.unwrap_or(whole);
    let (mut bodies, from_floats) = (Bodies::new(&env.target), Widths::from_floats(ctx, analysed));
    let described = kernels(ctx, analysed).into_iter().map(|function| {
        let op = function.operation();
        let name = symbol::defined_by(ctx, op).expect("a verified function has a name");
        let kernel = kernel(ctx, function, &mut bodies, from_floats)
            .map_err(|problem| op.locate(ctx, problem))?;
        Ok((name, kernel))
    });
    let described: Result<_> = described.collect();
    kernels(ctx, whole).into_iter().for_each(|kernel| origin::forget(ctx, kernel));
    if let Some(copy) = promoted {
        Operation::erase(copy, ctx);
    }
    Ok(described?)
}

/// The kernels that a module defines, and those of the modules in it.
fn kernels(ctx: &Context, module: Ptr<Operation>) -> Vec<Function> {
    let own = |op| match Function::of(ctx, op) {
        Some(function) if function.is_kernel(ctx) && function.entry(ctx).is_some() => {
            vec![function]
        }
        None if op.deref(ctx).num_regions() > 0 => kernels(ctx, op),
        _ => Vec::new(),
    };
    ir::children(ctx, module).into_iter().flat_map(own).collect()
}

/// A copy of the module after `--mem2reg`, if it has slots. Unoptimized code keeps every pointer
/// and index in one, where the analysis would lose it.
fn with_slots_promoted(
    ctx: &mut Context,
    module: ModuleOp,
    target: &Target,
) -> Option<Ptr<Operation>> {
    let whole = module.get_operation();
    ir::nested(ctx, whole).into_iter().find(|&op| matches!(Role::of(ctx, op), Role::Stack(..)))?;
    let rewriter = &mut IRRewriter::<DummyListener>::default();
    let copy = clone_operation(whole, ctx, rewriter, &mut IrMapping::new());
    let module = Operation::get_op(copy, ctx).expect("a module's copy is a module");
    if pass::run(ctx, module, &[opts::MEM2REG], &Env::new(target.clone())).is_err() {
        Operation::erase(copy, ctx);
        return None;
    }
    Some(copy)
}

fn kernel(
    ctx: &Context,
    function: Function,
    bodies: &mut Bodies<'_>,
    from_floats: Widths,
) -> Result<Kernel> {
    let (op, target, mut kernel) = (function.operation(), bodies.target, Kernel::default());
    let name = symbol::defined_by(ctx, op).expect("a verified function has a name");
    kernel.name = String::from_utf8_lossy(&symbol::unescape(&name)).into_owned();
    kernel.workgroup_size = gpu::block_size(ctx, op).map_err(|problem| op.blame(ctx, problem))?;
    kernel.grid_size = GRID_SIZE_ATTRIBUTES.iter().find_map(|name| {
        DenseArrayAttr::values_of(&**ir::attribute(ctx, op, name)?)?.try_into().ok()
    });
    kernel.parameters = origin::parameters(ctx, function, target)?;
    let sources = function.parameters(ctx);
    for (parameter, source) in kernel.parameters.iter_mut().zip(&sources) {
        classify(ctx, target, source, parameter)?;
    }

    let pointers = (0..sources.len()).filter(|&at| kernel.parameters[at].kind != Kind::Value);
    let pointers: Vec<_> = pointers.collect();
    let trace = Trace::of(ctx, function, &pointers, bodies);
    let mut extents = extent::Extents::new(ctx, target, &trace, &kernel.parameters, from_floats);
    for at in pointers {
        let (root, parameter) = (Root::Parameter(at), &mut kernel.parameters[at]);
        parameter.access = trace.access(root, permitted(ctx, target, &sources[at]));
        parameter.extent = Some(extents.of(root));
    }
    if trace.uses_launch_sized {
        let memory = kernel.launch_sized_workgroup_memory.get_or_insert_default();
        memory.access = trace.access(Root::LaunchSized, Access::ReadWrite);
        memory.extent = extents.of(Root::LaunchSized);
    }
    kernel.untraced_pointer = trace.untraced.map(|lost| lost.describe(ctx));
    Ok(kernel)
}

/// Fills in what follows from a parameter's type.
fn classify(
    ctx: &Context,
    target: &Target,
    source: &function::Parameter,
    parameter: &mut Parameter,
) -> Result<()> {
    let copied = copied_type(source);
    parameter.ty = type_name(ctx, target, copied.unwrap_or(source.ty));
    let space = memory_space(ctx, source.ty).filter(|_| Shape::of(ctx, source.ty).is_none());
    let Some(space) = space.filter(|_| copied.is_none()) else { return Ok(()) };
    let number = space.number(ctx, target)?;
    parameter.address_space = Some(number.into());
    parameter.opencl_address_space =
        source.facts.opencl_space(ctx).or(source.opencl_space_of_type(ctx, target));
    let is_local = target.sharing(number) == Sharing::Workgroup;
    parameter.kind = if is_local { Kind::WorkgroupMemory } else { Kind::Buffer };
    if source.facts.attributes().contains(function::FAILURE_RECORD) {
        (parameter.kind, parameter.name) = (Kind::FailureRecord, "failure_record".to_owned());
    }
    Ok(())
}

/// The type of the value that a `byval` or `byref` pointer stands for.
pub fn copied_type(parameter: &function::Parameter) -> Option<TypeHandle> {
    let all = parameter.facts.attributes();
    all.get_as::<TypeAttr>("llvm.byval").or(all.get_as("llvm.byref")).map(|ty| ty.clone().into())
}

/// One spelling for a type, whichever dialect the source has it in.
fn type_name(ctx: &Context, target: &Target, ty: TypeHandle) -> String {
    if is_index(ctx, ty) {
        format!("i{}", target.index_width())
    } else if memory_space(ctx, ty).is_some() && Shape::of(ctx, ty).is_none() {
        "ptr".to_owned()
    } else {
        show(ctx, ty)
    }
}

/// What unknown code may do through a pointer.
fn permitted(ctx: &Context, target: &Target, parameter: &function::Parameter) -> Access {
    let space = memory_space(ctx, parameter.ty).and_then(|space| space.resolve(target).ok());
    let memory = space.and_then(|space| target.space(space)).map(|info| info.memory);
    if memory == Some(Memory::ReadOnly) || parameter.facts.is_read_only() {
        Access::Read
    } else if parameter.facts.is_write_only() {
        Access::Write
    } else {
        Access::ReadWrite
    }
}
