//! `llvm.emit_c_interface`: MLIR's way for C to call a function that takes memrefs, or to define one.
//!
//! `_mlir_ciface_NAME` takes a pointer to each fat argument's struct. If the result is a struct, it
//! returns nothing and takes a pointer to that first.

use pliron::builtin::type_interfaces::FunctionTypeInterface;
use pliron::builtin::types::FunctionType;
use pliron_llvm::attributes::LinkageAttr;
use pliron_llvm::ops::{ReturnOp, UnreachableOp};
use pliron_ptr::fat;
use pliron_ptr::function::{Parameter, RES_ATTRS, argument_facts, set_argument_facts};
use pliron_ptr::symbols::Callee;
use pliron_ptr_std::func::C_INTERFACE;

use super::Lowerer;
use super::types::paths;
use crate::ir::access;
use crate::ir::function::{LINKAGE, signature};
use crate::ir::types::void;
use crate::prelude::*;

/// Takes the attribute off `function`, and gives its parameters as they were before any was split.
pub(super) fn whole_inputs(ctx: &Context, function: Function) -> Option<Vec<TypeHandle>> {
    let marker = ir::edit_attributes(ctx, function.operation(), |all| all.remove(C_INTERFACE))?;
    let recorded = marker
        .downcast_ref::<TypeAttr>()
        .and_then(|ty| Some(ir::downcast::<FunctionType>(ctx, ty.clone().into())?.arg_types()));
    Some(recorded.unwrap_or_else(|| function.inputs(ctx)))
}

/// Adds the C side of the lowered `function`. Whichever of the two has no body calls the other.
pub(super) fn wrap(
    l: &mut Lowerer<'_>,
    function: Ptr<Operation>,
    whole: &[TypeHandle],
) -> Result<()> {
    let (inputs, result, _) = signature(l.ctx, function);
    let split =
        Parameter::split(l.ctx, whole, Vec::new())?.into_iter().map(|part| l.lower_type(part.ty));
    ensure!(
        split.collect::<Result<Vec<_>>>()? == inputs,
        "`{C_INTERFACE}` does not describe the function's parameters"
    );
    let is_kernel = Function::of(l.ctx, function)
        .is_some_and(|function| function.kernel_convention(l.ctx, &l.env.target).is_some());
    ensure!(!is_kernel, "a kernel cannot have `{C_INTERFACE}`, since only the host can launch it");
    let pointer = l.pointer_type(l.env.target.generic.unwrap_or_default());
    let by_pointer = ir::is::<StructType>(l.ctx, result);
    let (mut c_inputs, mut c_facts) = (
        Vec::from_iter(by_pointer.then_some(pointer)),
        Vec::from_iter(by_pointer.then(Default::default)),
    );
    let mut facts = argument_facts(l.ctx, function).into_iter();
    for &ty in whole {
        let (is_fat, mut own) = (
            fat::is_fat(l.ctx, ty),
            facts.by_ref().take(fat::part_types(l.ctx, ty)?.len()).collect::<Vec<_>>(),
        );
        c_inputs.push(if is_fat { pointer } else { l.lower_type(ty)? });
        c_facts.push(own.pop().filter(|_| !is_fat).unwrap_or_default());
    }
    let name = symbol::defined_by(l.ctx, function).expect("a function has a name");
    let c_name = symbol::escape([&b"_mlir_ciface_"[..], &symbol::unescape(&name)].concat());
    let c_side =
        l.declare(c_name.clone(), c_inputs, if by_pointer { void(l.ctx) } else { result })?;
    set_argument_facts(l.ctx, c_side, c_facts);
    if let Some(facts) = RES_ATTRS.get_any(l.ctx, function) {
        RES_ATTRS.set(l.ctx, c_side, facts);
    }
    let bridge = Bridge { whole, pointer, result, by_pointer };
    if function.entry(l.ctx, 0).is_some() {
        return define(l, c_side, |l, arguments| bridge.called_by_c(l, name, arguments));
    }
    LINKAGE.set(l.ctx, function, LinkageAttr::PrivateLinkage);
    define(l, function, |l, arguments| bridge.calling_c(l, c_name, arguments))
}

/// Gives a declaration the body that `fill` builds from its arguments and ends by returning.
fn define(
    l: &mut Lowerer<'_>,
    function: Ptr<Operation>,
    fill: impl FnOnce(&mut Lowerer<'_>, &[Value]) -> Result<Option<Value>>,
) -> Result<()> {
    let ctx = &mut *l.rewriter.ctx;
    let entry = BasicBlock::new(ctx, None, signature(ctx, function).0);
    entry.insert_at_back(Operation::add_region(function, ctx), ctx);
    let (arguments, end) =
        (ir::arguments(ctx, entry), OpBuilder::new::<UnreachableOp>().build(ctx));
    end.insert_at_back(entry, ctx);
    let outside = std::mem::replace(&mut l.op, end);
    let value = fill(l, &arguments)?.filter(|&value| l.type_of(value) != void(l.ctx));
    l.finish_with(OpBuilder::new::<ReturnOp>().group(value.as_slice()))?;
    l.op = outside;
    Ok(())
}

struct Bridge<'a> {
    whole: &'a [TypeHandle],
    pointer: TypeHandle,
    result: TypeHandle,
    by_pointer: bool,
}

impl Bridge<'_> {
    fn called_by_c(
        &self,
        l: &mut Lowerer<'_>,
        callee: Identifier,
        arguments: &[Value],
    ) -> Result<Option<Value>> {
        let mut parts = Vec::new();
        for (&ty, &argument) in self.whole.iter().zip(&arguments[self.by_pointer.into()..]) {
            if fat::is_fat(l.ctx, ty) {
                let lowered = l.lower_type(ty)?;
                let descriptor = load(l, argument, lowered);
                parts.extend(
                    paths(&fat::parts_of(l.ctx, ty)?)
                        .iter()
                        .map(|path| l.extract(descriptor, path)),
                );
            } else {
                parts.push(argument);
            }
        }
        let result = l.call(Callee::Symbol(callee), &parts, self.result)?.result(l.ctx);
        if self.by_pointer {
            store(l, result, arguments[0]);
        }
        Ok(Some(result).filter(|_| !self.by_pointer))
    }

    fn calling_c(
        &self,
        l: &mut Lowerer<'_>,
        callee: Identifier,
        parts: &[Value],
    ) -> Result<Option<Value>> {
        let out = if self.by_pointer { Some(self.slot(l, self.result)?) } else { None };
        let (mut arguments, mut parts) = (Vec::from_iter(out), parts.iter().copied());
        for &ty in self.whole {
            if fat::is_fat(l.ctx, ty) {
                let (lowered, paths) = (l.lower_type(ty)?, paths(&fat::parts_of(l.ctx, ty)?));
                let (descriptor, slot) = (
                    l.aggregate(lowered, paths.into_iter().zip(parts.by_ref())),
                    self.slot(l, lowered)?,
                );
                store(l, descriptor, slot);
                arguments.push(slot);
            } else {
                arguments.extend(parts.next());
            }
        }
        let result = if self.by_pointer { void(l.ctx) } else { self.result };
        let result = l.call(Callee::Symbol(callee), &arguments, result)?.result(l.ctx);
        Ok(Some(out.map_or(result, |out| load(l, out, self.result))))
    }

    fn slot(&self, l: &mut Lowerer<'_>, ty: TypeHandle) -> Result<Value> {
        let one = l.integer(l.integer_type(32), 1)?;
        l.alloca(one, ty, self.pointer, None)
    }
}

fn store(l: &mut Lowerer<'_>, value: Value, pointer: Value) {
    let mut op = access::store(l.ctx, value, pointer, &Modifiers::default());
    l.build(&mut op);
}

fn load(l: &mut Lowerer<'_>, pointer: Value, ty: TypeHandle) -> Value {
    l.build_value(&mut access::load(l.ctx, pointer, ty, &Modifiers::default()))
}
