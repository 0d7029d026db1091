//! Functions, and what makes one a kernel.

use pliron::region::Region;
use pliron_llvm::types::FuncType;
use pliron_ptr::function::{GPU_KERNEL, Parameter, RES_ATTRS, dictionaries, kernel_markers};
use pliron_ptr_std::func::C_INTERFACE;
use pliron_ptr_std::func::{self, NAME};
use pliron_ptr_syntax::spec::Codec;

use super::control::packed_type;
use super::{Lowerer, Lowering, c_interface};
use crate::ir::attributes;
use crate::ir::function::{LINKAGE, TYPE, set_convention, signature};
use crate::ir::symbol::{LINKAGES, reveal_name};
use crate::prelude::*;

attach! {
    func::FuncOp => Lowering(lower_func),
    FuncOp => Lowering(|l| {
        let (op, env) = (l.op, l.env);
        let function = Function::of(l.ctx, op).expect("`llvm.func` is a function");
        // MLIR's own lowering leaves this on a function whose wrapper it has made.
        ir::edit_attributes(l.ctx, op, |all| all.remove(C_INTERFACE));
        if signature(l.ctx, op).0.into_iter().any(|ty| l.lower_type(ty).ok() != Some(ty)) {
            keep_opencl_spaces(l, function)?;
        }
        l.state.retype_fields(l.rewriter.ctx, op, env)?;
        adapt(l, function)
    }),
}

fn lower_func(l: &mut Lowerer<'_>) -> Result<()> {
    let (old, name) =
        (l.op, symbol::defined_by(l.ctx, l.op).expect("a verified function has a name"));
    let function = Function::of(l.ctx, old).expect("`func.func` is a function");
    keep_opencl_spaces(l, function)?;
    let whole_inputs = c_interface::whole_inputs(l.ctx, function);
    let [inputs, results] = [function.inputs(l.ctx), function.results(l.ctx)]
        .map(|types| types.into_iter().map(|ty| l.lower_type(ty)).collect::<Result<Vec<_>>>());
    let result = packed_type(l.ctx, results?)?;
    let new = l.declare(name, inputs?, result)?;
    if function.entry(l.ctx).is_some() {
        let body = old.deref(l.ctx).get_region(0);
        Region::move_to_op(body, new, l.ctx);
    }
    // As in MLIR, `private` only hides a function from other MLIR modules.
    func::VISIBILITY.clear(l.ctx, old);
    if let Some(stated) = ir::edit_attributes(l.ctx, old, |all| all.remove("llvm.linkage")) {
        let linkage = LINKAGES.import(l.ctx, stated.clone());
        LINKAGE.set(
            l.ctx,
            new,
            linkage
                .ok_or_else(|| error!("`llvm.linkage` cannot be {}", show_attr(l.ctx, &*stated)))?,
        );
    }
    l.move_attributes_to(new);
    drop_result_facts(l, new, result);
    adapt(l, Function::of(l.ctx, new).expect("`llvm.func` is a function"))?;
    crate::ir::verify_new(l.ctx, new)?;
    if let Some(whole_inputs) = whole_inputs {
        c_interface::wrap(l, new, &whole_inputs)?;
    }
    l.replace(&[])
}

impl Lowerer<'_> {
    /// A function without a body, as the target has those that are no kernels.
    pub(super) fn declare(
        &mut self,
        name: Identifier,
        inputs: Vec<TypeHandle>,
        result: TypeHandle,
    ) -> Result<Ptr<Operation>> {
        let (mut op, ty) =
            (OpBuilder::new::<FuncOp>(), FuncType::get(self.ctx, result, inputs, false));
        op.set(self.ctx, &NAME, IdentifierAttr::new(name)).set(
            self.ctx,
            &TYPE,
            TypeAttr::new(ty.into()),
        );
        let op = self.build(&mut op);
        reveal_name(self.ctx, op);
        if self.env.target.is_gpu() {
            // It may reach a barrier, so LLVM must not move a call of it across a branch.
            ir::edit_attributes(self.ctx, op, |all| all.insert("convergent", UnitAttr));
            set_convention(self.ctx, op, self.env.target.function_convention)?;
        }
        Ok(op)
    }
}

/// Gives a kernel the target's convention, which then says what its markers did.
fn adapt(l: &Lowerer<'_>, function: Function) -> Result<()> {
    let op = function.operation();
    reveal_name(l.ctx, op);
    super::gpu::lower_block_size(l, function)?;
    if !function.is_kernel(l.ctx) {
        return Ok(());
    }
    // What MLIR's marker implies beyond the convention, wherever its dialect applies.
    if ir::attribute(l.ctx, op, "rocdl.kernel").is_some() && l.env.target.takes_dialect_of("amdgpu")
    {
        attributes::set_default(l.ctx, op, "amdgpu-flat-work-group-size", "1,256")?;
        attributes::set_default(l.ctx, op, "uniform-work-group-size", "true")?;
    }
    let convention = function.kernel_convention(l.ctx, &l.env.target);
    set_convention(l.ctx, op, convention)?;
    // MLIR launches only a function that has the marker.
    let parent = op.deref(l.ctx).get_parent_op(l.ctx);
    let may_be_launched = parent.is_some_and(|parent| pliron_ptr::device::is_module(l.ctx, parent));
    ir::edit_attributes(l.ctx, op, |all| {
        all.retain(|name| kernel_markers().all(|marker| marker != name));
        if convention.is_none() || may_be_launched {
            all.insert(GPU_KERNEL, UnitAttr);
        }
    });
    Ok(())
}

/// On a CPU every portable space is 0, so OpenCL's numbers must be noted while the types still tell.
fn keep_opencl_spaces(l: &mut Lowerer<'_>, function: Function) -> Result<()> {
    if function.entry(l.ctx).is_none() || !function.is_kernel(l.ctx) {
        return Ok(());
    }
    let mut parameters = function.parameters(l.ctx);
    for parameter in parameters.iter_mut() {
        let mut lowered: Parameter = parameter.clone();
        lowered.ty = l.lower_type(parameter.ty)?;
        let [before, after] = [&*parameter, &lowered]
            .map(|parameter| parameter.opencl_space_of_type(l.ctx, &l.env.target));
        if let Some(number) =
            before.filter(|_| before != after && parameter.facts.opencl_space(l.ctx).is_none())
        {
            parameter.facts.set_opencl_space(l.ctx, number);
        }
    }
    function.set_parameters(l.ctx, &parameters);
    Ok(())
}

/// What was said of results that became one struct has no place in LLVM.
pub(super) fn drop_result_facts(l: &Lowerer<'_>, op: Ptr<Operation>, result: TypeHandle) {
    if ir::is::<StructType>(l.ctx, result) {
        for facts in dictionaries(l.ctx, op, &RES_ATTRS) {
            facts.iter().for_each(|(name, _)| l.env.dropped(l.location(), name));
        }
        RES_ATTRS.clear(l.ctx, op);
    }
}
