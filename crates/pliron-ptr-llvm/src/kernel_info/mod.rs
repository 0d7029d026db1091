//! Reads from a lowered module what a host must know to launch its kernels.

mod library;
mod stated;

use std::cmp::Reverse;

use pliron_ptr::function;
use pliron_ptr::layout;
use pliron_ptr::pass;
use pliron_ptr::symbols::{self, SymbolTable};
use pliron_ptr::target::Sharing;
use pliron_ptr_std::kernel_info::{
    Kernel, KernelInfo, Kind, LaunchSized, Parameter, copied_type, describe,
};

use self::stated::Annotations;
use crate::ir::address::type_in;
use crate::ir::{global, modifiers, symbol as names, types};
use crate::prelude::*;
use crate::vendor::launch::{self, Abi, Need};

attach!(GlobalOp => LaunchSized(is_launch_sized));

fn is_launch_sized(ctx: &Context, op: Ptr<Operation>, target: &Target) -> bool {
    let array = ir::downcast::<ArrayType>(ctx, type_in(ctx, op, &global::TYPE));
    target.sharing(global::space(ctx, op)).is_made_at_launch()
        && array.is_some_and(|array| array.size() == 0)
}

/// Runs [`LOWERING`](crate::LOWERING) on a verified module, and describes its kernels. The module is
/// then ready to [`write()`](crate::write()).
pub fn kernel_info(
    ctx: &mut Context,
    module: ModuleOp,
    env: &Env,
) -> Result<KernelInfo, Diagnostics> {
    let kernels = describe(ctx, module, env)?;
    pass::run(ctx, module, crate::LOWERING, env)?;
    let mut lowered = Lowered {
        ctx,
        env,
        abi: launch::abi(&env.target),
        symbols: SymbolTable::of(ctx, module.get_operation()),
        annotations: Annotations::of(ctx, module)?,
        summaries: FxHashMap::default(),
    };
    let mut info = KernelInfo::default();
    info.target = env.target.to_string();
    for (name, mut kernel) in kernels {
        let Some(function) = lowered.symbols.get(&name).and_then(|op| Function::of(ctx, op)) else {
            let error = error!("the kernel {} is not in the outermost module", symbol::show(&name));
            return Err(module.get_operation().locate(ctx, error).into());
        };
        let op = function.operation();
        lowered.complete(function, &mut kernel).map_err(|problem| op.blame(ctx, problem))?;
        info.kernels.push(kernel);
    }
    Ok(info)
}

/// What one function or global refers to, and needs of the device.
#[derive(Default)]
struct Summary {
    symbols: Vec<Ptr<Operation>>,
    needs: FxHashSet<Need>,
}

struct Lowered<'a> {
    ctx: &'a Context,
    env: &'a Env,
    abi: &'static Abi,
    symbols: SymbolTable,
    annotations: Annotations,
    summaries: FxHashMap<Ptr<Operation>, Summary>,
}

impl Lowered<'_> {
    fn complete(&mut self, function: Function, kernel: &mut Kernel) -> Result<()> {
        let (ctx, op) = (self.ctx, function.operation());
        kernel.name = link_name(ctx, op);
        stated::sizes(ctx, op, &self.annotations, kernel)?;
        stated::handles(ctx, op, kernel)?;
        self.place_parameters(function, kernel)?;
        let reachable = self.reachable(op);
        kernel.static_workgroup_memory = self.workgroup_bytes(&reachable)?;
        let needs = reachable.iter().flat_map(|op| &self.summaries[op].needs);
        needs.for_each(|need| need.add_to(&mut kernel.requires));
        (self.abi.stated_needs)(ctx, op, &mut kernel.requires);
        let external = reachable.into_iter().filter(|&op| self.is_external(op));
        let external = external.map(|op| link_name(ctx, op));
        let is_built_in = |name: &String| name.starts_with("llvm.") || (self.abi.is_built_in)(name);
        kernel.requires.symbols = external.filter(|name| !is_built_in(name)).collect();
        Ok(())
    }

    fn place_parameters(&self, function: Function, kernel: &mut Kernel) -> Result<()> {
        let (ctx, target, lowered) = (self.ctx, &self.env.target, function.parameters(self.ctx));
        if let Some(added) = lowered.get(kernel.parameters.len()) {
            add_launch_sized(ctx, target, added, kernel);
        }
        ensure!(
            lowered.len() == kernel.parameters.len(),
            "gains or loses parameters in the lowering"
        );
        let (start, mut end) = ((self.abi.start)(target), 0u64);
        for (parameter, lowered) in kernel.parameters.iter_mut().zip(&lowered) {
            let mut layout = layout::of(ctx, target, copied_type(lowered).unwrap_or(lowered.ty))?;
            layout.alignment =
                (self.abi.alignment)(ctx, self.env, function, lowered, layout.alignment).map_err(
                    |problem| {
                        problem.about(format_args!("has the parameter `{}`, which", parameter.name))
                    },
                )?;
            let offset = layout::Layout::padded(end, layout.alignment)?.size;
            end = offset
                .checked_add(layout.size)
                .filter(|&end| end < 1 << 32)
                .ok_or_else(|| error!("has 4 GiB of parameters or more"))?;
            (parameter.offset, parameter.size) = (start + offset, layout.size);
            parameter.alignment = layout.alignment;
            kernel.parameter_block.size = start + end;
        }
        Ok(())
    }

    /// A kernel, and the functions and globals that it leads to.
    fn reachable(&mut self, kernel: Ptr<Operation>) -> Vec<Ptr<Operation>> {
        let (mut pending, mut seen, mut all) = (vec![kernel], FxHashSet::default(), Vec::new());
        while let Some(op) = pending.pop() {
            if seen.insert(op) {
                if !self.summaries.contains_key(&op) {
                    self.summaries.insert(op, self.summarize(op));
                }
                pending.extend(&self.summaries[&op].symbols);
                all.push(op);
            }
        }
        all
    }

    fn summarize(&self, definition: Ptr<Operation>) -> Summary {
        let (ctx, mut summary) = (self.ctx, Summary::default());
        for op in ir::nested(ctx, definition).into_iter().chain([definition]) {
            symbols::walk_op(ctx, op, &mut |name| summary.symbols.extend(self.symbols.get(name)));
            summary.needs.extend((self.abi.needs)(ctx, &self.env.target, op));
        }
        summary
    }

    fn is_external(&self, op: Ptr<Operation>) -> bool {
        let (ctx, target) = (self.ctx, &self.env.target);
        match Function::of(ctx, op) {
            Some(function) => function.entry(ctx).is_none(),
            None => {
                Operation::is_op::<GlobalOp>(op, ctx)
                    && global::is_declaration(ctx, op)
                    && !is_launch_sized(ctx, op, target)
            }
        }
    }

    /// The bytes of the workgroup variables among `ops`, with the most aligned first.
    fn workgroup_bytes(&self, ops: &[Ptr<Operation>]) -> Result<u64> {
        let (ctx, target, mut variables) = (self.ctx, &self.env.target, Vec::new());
        for &op in ops.iter().filter(|&&op| Operation::is_op::<GlobalOp>(op, ctx)) {
            if target.sharing(global::space(ctx, op)) == Sharing::Workgroup
                && !is_launch_sized(ctx, op, target)
            {
                let layout = layout::of(ctx, target, type_in(ctx, op, &global::TYPE))?;
                let stated = modifiers::of(ctx, op).alignment.map(|it| it.bytes().into());
                variables.push((Reverse(stated.unwrap_or(layout.alignment)), layout.size));
            }
        }
        variables.sort_unstable();
        variables.into_iter().try_fold(0, |end, (Reverse(alignment), size)| {
            Ok(layout::Layout::padded(end, alignment)?.size.saturating_add(size))
        })
    }
}

fn link_name(ctx: &Context, op: Ptr<Operation>) -> String {
    String::from_utf8_lossy(&names::link_name(ctx, op)).into_owned()
}

/// Describes the parameter that a vendor has added for the launch-sized memory.
fn add_launch_sized(
    ctx: &Context,
    target: &Target,
    added: &function::Parameter,
    kernel: &mut Kernel,
) {
    let space = types::space_of(ctx, added.ty);
    let Some(space) = space.filter(|&space| target.sharing(space) == Sharing::Workgroup) else {
        return;
    };
    let memory = kernel.launch_sized_workgroup_memory.get_or_insert_default();
    memory.parameter = Some(kernel.parameters.len());
    let mut parameter = Parameter::default();
    (parameter.name, parameter.ty) = ("workgroup_memory".to_owned(), "ptr".to_owned());
    (parameter.kind, parameter.access) = (Kind::WorkgroupMemory, memory.access);
    parameter.address_space = Some(space.into());
    parameter.opencl_address_space = added.opencl_space_of_type(ctx, target);
    parameter.extent = Some(memory.extent.clone());
    kernel.parameters.push(parameter);
}
