//! Functions and calls.
//!
//! A pointer crosses a call as a physical one, which can be decorated. One that is no address cannot
//! cross at all, so a call that passes or gets one is inlined.

use pliron_ptr::function::{ArgFacts, kernel_markers, set_argument_facts};
use pliron_ptr_std::func;
use pliron_ptr_std::gpu::{BLOCK_SIZE_ATTRIBUTES, LAUNCH_HINTS};
use tracel_rspirv::spirv::{LinkageType, Op, StorageClass};

use super::emit::Frame;

use super::{Lowerer, Lowering, Scalar};
use crate::dialect::attrs::Linkage;
use crate::dialect::function::{CALLEE, CallOp, FuncOp, LINKAGE, ReturnOp, ReturnValueOp};
use crate::dialect::structs::{Body, StructType};
use crate::dialect::types::pointer;
use crate::prelude::*;

/// The most ops that inlining may copy in one module.
pub(super) const MOST_INLINED: usize = 1 << 20;

/// The argument attributes that change what is passed. The others are hints.
const CONVENTIONS: [&str; 4] = ["llvm.byval", "llvm.byref", "llvm.inalloca", "llvm.preallocated"];

attach!(func::CallOp => Lowering(call));

fn call(l: &mut Lowerer<'_>, op: Ptr<Operation>) -> Result<Vec<Scalar>> {
    let name = l.this::<func::CallOp>(op).callee(l.ctx);
    let (callee, arguments) = (l.definitions[&name], l.operands(op)?);
    let entry = callee.entry(l.ctx, 0);
    if !l.is_always_inlined(callee)? && arguments.iter().all(|argument| argument.root.is_none()) {
        ensure!(
            entry.is_some() || l.kernels.is_empty(),
            "calls {}, which has no body, but Vulkan does not link",
            symbol::show(&name)
        );
        let results = l.call(callee, &arguments)?;
        if l.effects.asserting.contains(&callee) {
            l.return_if_callee_failed();
        }
        return Ok(results);
    }
    let Some(entry) = entry else {
        bail!(
            "passes a pointer to a variable to {}, which has no body to inline",
            symbol::show(&name)
        )
    };
    ensure!(!l.running.contains(&callee), "is recursive, which SPIR-V forbids");
    if l.inlined_ops > MOST_INLINED {
        return Err(error!("makes the inlined code longer than the limit of {MOST_INLINED} ops")
            .of_kind(ErrorKind::Limit(MOST_INLINED as u64)));
    }
    l.at(callee, |l| l.check_conventions(callee))?;
    l.running.push(callee);
    let results = l.block(entry, &arguments);
    l.running.pop();
    results
}

impl Lowerer<'_> {
    fn all_leaves(&self, types: &[TypeHandle]) -> Result<Vec<TypeHandle>> {
        Ok(types.iter().map(|&ty| self.leaves(ty)).collect::<Result<Vec<_>>>()?.concat())
    }

    /// The leaves of what a function takes, and of what it gives.
    fn signature(&self, old: Ptr<Operation>) -> Result<[Vec<TypeHandle>; 2]> {
        let function = FuncOp::function(self.ctx, old);
        Ok([
            self.all_leaves(&function.inputs(self.ctx))?,
            self.all_leaves(&function.results(self.ctx))?,
        ])
    }

    pub(super) fn is_always_inlined(&self, old: Ptr<Operation>) -> Result<bool> {
        let mut leaves = self.signature(old)?.concat().into_iter();
        leaves.try_fold(false, |found, leaf| Ok(found || self.is_logical(leaf)?))
    }

    /// The type in which a leaf crosses a call. What a pointer points to there means nothing.
    pub(super) fn passed_as(&self, leaf: TypeHandle) -> Result<TypeHandle> {
        if self.is_pointer(leaf) {
            Ok(pointer(self.ctx, self.int(32), StorageClass::PhysicalStorageBuffer))
        } else {
            self.lowered(leaf)
        }
    }

    /// Several results are one struct.
    fn result_type(&self, leaves: &[TypeHandle]) -> Result<Option<TypeHandle>> {
        let types = leaves.iter().map(|&leaf| self.passed_as(leaf)).collect::<Result<Vec<_>>>()?;
        Ok(if types.len() > 1 {
            Some(StructType::literal(self.ctx, Body::plain(&types)))
        } else {
            types.first().copied()
        })
    }

    /// The scalars as the types that they cross a call in.
    fn send(&mut self, scalars: &[Scalar], types: &[TypeHandle]) -> Result<Vec<Value>> {
        let each = scalars.iter().zip(types).map(|(scalar, &ty)| {
            let value = scalar.plain("return")?;
            Ok(if self.type_of(value) == ty {
                value
            } else {
                self.typed(Op::ConvertUToPtr, &[value], ty)
            })
        });
        each.collect()
    }

    fn receive(&mut self, values: &[Value], leaves: &[TypeHandle]) -> Vec<Scalar> {
        let each = values.iter().zip(leaves).map(|(&value, &leaf)| {
            if self.is_pointer(leaf) {
                self.typed(Op::ConvertPtrToU, &[value], self.int(64))
            } else {
                value
            }
        });
        each.map(Scalar::from).collect()
    }

    /// The symbol of a function's code. A kernel's own is its entry point's.
    fn code_of(&self, old: Ptr<Operation>) -> Identifier {
        self.kernels
            .body_of(old)
            .or_else(|| symbol::defined_by(self.ctx, old))
            .expect("a verified function has a name")
    }

    pub(super) fn call(
        &mut self,
        old: Ptr<Operation>,
        arguments: &[Scalar],
    ) -> Result<Vec<Scalar>> {
        let ([_, results], (inputs, _)) = (self.signature(old)?, self.all_parameters(old)?);
        let arguments = self.send(arguments, &inputs)?;
        let ty = self.result_type(&results)?;
        let callee = IdentifierAttr::new(self.code_of(old));
        let mut op = OpBuilder::new::<CallOp>();
        op.group(&arguments).results(ty.as_slice()).set(self.ctx, &CALLEE, callee);
        let mut given = self.add(&mut op).results(self.ctx);
        if results.len() > 1 {
            given = (0..results.len() as u32).map(|at| self.extract(given[0], at)).collect();
        }
        Ok(self.receive(&given, &results))
    }

    fn check_conventions(&self, old: Ptr<Operation>) -> Result<()> {
        for (position, parameter) in
            FuncOp::function(self.ctx, old).parameters(self.ctx).iter().enumerate()
        {
            if let Some(name) =
                CONVENTIONS.iter().find(|name| parameter.facts.attributes().contains(name))
            {
                bail!("argument #{position} has `{name}`, which SPIR-V has no way to pass");
            }
        }
        Ok(())
    }

    /// The types and the attributes of a function's new parameters.
    fn all_parameters(&mut self, old: Ptr<Operation>) -> Result<(Vec<TypeHandle>, Vec<ArgFacts>)> {
        self.at(old, |l| {
            let mut all = (Vec::new(), Vec::new());
            for (at, each) in FuncOp::function(l.ctx, old).parameters(l.ctx).iter().enumerate() {
                all.extend(
                    l.parameters(each, l.effects.synchronizing.contains(&old))
                        .map_err(|problem| problem.about(format_args!("argument #{at}")))?,
                );
            }
            Ok(all)
        })
    }

    /// Gives a new function its entry block, and goes on there.
    pub(super) fn define(&mut self, new: Ptr<Operation>) -> Ptr<BasicBlock> {
        let (inputs, region) =
            (FuncOp::function(self.ctx, new).inputs(self.ctx), new.deref(self.ctx).get_region(0));
        let entry = BasicBlock::new(self.ctx, None, inputs);
        entry.insert_at_back(region, self.ctx);
        self.frame = Frame::new(entry);
        self.frame.result = FuncOp::function(self.ctx, new).results(self.ctx).first().copied();
        entry
    }

    pub(super) fn function(&mut self, old: Ptr<Operation>) -> Result<()> {
        let (is_library, body) = (self.kernels.is_empty(), old.entry(self.ctx, 0));
        if self.kernels.body_of(old).is_some() {
            self.check_kernel(old)?;
        } else if self.is_always_inlined(old)? {
            if is_library && func::is_public(self.ctx, old) {
                let error = error!(
                    "takes or gives a workgroup or private pointer, which must trace to one variable, so only a call of it can be lowered"
                );
                return Err(error.with_help("make it `private`, or call it from a kernel"));
            }
            return Ok(());
        }
        if body.is_none() && !is_library {
            return Ok(());
        }
        self.check_conventions(old)?;
        // Where nothing is exported, each function is as internal as it may ask to be.
        let linkage = (!is_library).then_some("llvm.linkage");
        let sizes = BLOCK_SIZE_ATTRIBUTES.into_iter().chain(LAUNCH_HINTS);
        self.drop_attributes(old, &Vec::from_iter(kernel_markers().chain(sizes).chain(linkage)));
        let ([inputs, results], name) = (self.signature(old)?, self.code_of(old));
        let ((types, facts), result) = (self.all_parameters(old)?, self.result_type(&results)?);
        let new = FuncOp::declare(self.ctx, name.clone(), types, result);
        set_argument_facts(self.ctx, new, facts);
        if is_library && (body.is_none() || func::is_public(self.ctx, old)) {
            let kind = if body.is_some() { LinkageType::Export } else { LinkageType::Import };
            let name = symbol::unescape(&name).into_owned();
            LINKAGE.set(self.ctx, new, Linkage { name, kind });
        }

        if let Some(body) = body {
            (self.running, self.values, self.depth) = (vec![old], Default::default(), 0);
            let entry = self.define(new);
            let arguments = self.receive(&ir::arguments(self.ctx, entry), &inputs);
            let given = self.block(body, &arguments)?;
            let types =
                results.iter().map(|&leaf| self.passed_as(leaf)).collect::<Result<Vec<_>>>()?;
            match (self.send(&given, &types)?, result) {
                (given, Some(ty)) => {
                    let value = if given.len() > 1 {
                        self.typed(Op::CompositeConstruct, &given, ty)
                    } else {
                        given[0]
                    };
                    self.add(OpBuilder::new::<ReturnValueOp>().operands(&[value]))
                }
                (_, None) => self.add(&mut OpBuilder::new::<ReturnOp>()),
            };
        }
        self.add_to_module(new);
        Ok(())
    }
}
