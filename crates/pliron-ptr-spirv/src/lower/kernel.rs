//! Entry points, and where a thread is in the grid.

use pliron::builtin::attributes::{IdentifierAttr, TypeAttr, VecAttr};
use pliron::context::{Context, Ptr};
use pliron::identifier::Identifier;
use pliron::op::Op as _;
use pliron::operation::Operation;
use pliron::r#type::TypeHandle;
use pliron::value::Value;
use pliron_ptr::function::Function;
use pliron_ptr_std::func::NAME;
use pliron_ptr_std::gpu::{BlockDimOp, BlockIdOp, Dimension, GlobalIdOp, GridDimOp, ThreadIdOp};
use pliron_ptr_syntax::builtin::{DenseArrayAttr, VectorType, VerbatimAttr};
use pliron_ptr_syntax::ir::{self, OpExt};
use pliron_ptr_syntax::spec::OpBuilder;
use pliron_ptr_syntax::{Result, attach, ensure, error, symbol};
use rustc_hash::FxHashMap;
use tracel_rspirv::spirv::{
    BuiltIn, Decoration as Decorate, ExecutionMode, ExecutionModel, Op, StorageClass,
};

use super::{Lowerer, Lowering, Scalar};
use crate::dialect::decoration::Decoration;
use crate::dialect::function::{FuncOp, ReturnOp};
use crate::dialect::globals::{self, ReferenceOfOp, SpecCompositeOp, SpecConstantOp};
use crate::dialect::module::{self, EntryPointOp, ExecutionModeOp, reference};
use crate::dialect::types::pointer;
use crate::dialect::words::{Word, Words, word_attr};
use crate::survey::Uses;

/// The attributes that state a kernel's workgroup size.
pub(super) const SIZE_ATTRIBUTES: [&str; 5] = [
    "gpu.known_block_size",
    "known_block_size",
    "nvvm.reqntid",
    "rocdl.reqd_work_group_size",
    "spirv.entry_point_abi",
];

type Size = [u32; 3];

/// Where `gpu.block_dim` comes from.
#[derive(Clone)]
enum BlockSize {
    /// Every kernel states this one.
    Fixed(Size),
    /// No kernel states one: these specialization constants.
    Specialized([Identifier; 3]),
    /// This private variable, which each entry point sets.
    Varying(Identifier),
}

#[derive(Default)]
pub(super) struct Kernels {
    all: Vec<(Ptr<Operation>, Option<Size>)>,
    bodies: FxHashMap<Ptr<Operation>, Identifier>,
    size: Option<BlockSize>,
    built_ins: FxHashMap<BuiltIn, Identifier>,
}

impl Kernels {
    pub(super) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub(super) fn body_of(&self, kernel: Ptr<Operation>) -> Option<Identifier> {
        self.bodies.get(&kernel).cloned()
    }
}

attach! {
    ThreadIdOp => Lowering(|l, op| l.query(op, BuiltIn::LocalInvocationId)),
    BlockIdOp => Lowering(|l, op| l.query(op, BuiltIn::WorkgroupId)),
    GlobalIdOp => Lowering(|l, op| l.query(op, BuiltIn::GlobalInvocationId)),
    GridDimOp => Lowering(|l, op| l.query(op, BuiltIn::NumWorkgroups)),
    BlockDimOp => Lowering(|l, op| l.query(op, BuiltIn::WorkgroupSize)),
}

fn stated_size(ctx: &Context, kernel: Ptr<Operation>) -> Result<Option<Size>> {
    let Some((name, attr)) =
        SIZE_ATTRIBUTES.iter().find_map(|&name| Some((name, ir::attribute(ctx, kernel, name)?)))
    else {
        return Ok(None);
    };
    let numbers: Option<Vec<u32>> = match VerbatimAttr::body(&**attr, "spirv.entry_point_abi")
        .map(|body| body.split_once("workgroup_size"))
    {
        Some(None) => return Ok(None),
        Some(Some((_, rest))) => rest
            .split(['[', ']'])
            .nth(1)
            .and_then(|list| list.split(',').map(|number| number.trim().parse().ok()).collect()),
        None => DenseArrayAttr::values_of(&**attr),
    };
    let numbers =
        numbers.filter(|numbers| (1..=3).contains(&numbers.len()) && !numbers.contains(&0));
    let numbers =
        numbers.ok_or_else(|| error!("must have one to three positive sizes in `{name}`"))?;
    Ok(Some(std::array::from_fn(|at| numbers.get(at).copied().unwrap_or(1))))
}

impl Lowerer<'_> {
    pub(super) fn find_kernels(&mut self, old: &[Ptr<Operation>]) -> Result<()> {
        for &op in old {
            if Function::of(self.ctx, op).is_some_and(|function| {
                function.is_kernel(self.ctx) && function.entry(self.ctx).is_some()
            }) {
                let (size, body) =
                    (self.at(op, |l| stated_size(l.ctx, op))?, self.invent_for(op, "_body"));
                self.kernels.all.push((op, size));
                self.kernels.bodies.insert(op, body);
            }
        }
        let sizes: Vec<_> = self.kernels.all.iter().map(|kernel| kernel.1).collect();
        match sizes.first() {
            None => {}
            Some(first) if sizes.iter().any(|size| size != first) => {
                let name = self.invent("workgroup_size");
                self.global_variable(&name, self.triple_in(StorageClass::Private));
                self.kernels.size = Some(BlockSize::Varying(name));
            }
            Some(&Some(size)) => self.kernels.size = Some(BlockSize::Fixed(size)),
            Some(None) => self.kernels.size = Some(self.specialized_size()?),
        }
        Ok(())
    }

    pub(super) fn check_kernel(&self, kernel: Ptr<Operation>) -> Result<()> {
        let function = FuncOp::function(self.ctx, kernel);
        ensure!(function.results(self.ctx).is_empty(), "is a kernel, and so cannot return a value");
        for leaf in function
            .inputs(self.ctx)
            .into_iter()
            .map(|ty| Ok(self.leaves(ty)?[0]))
            .collect::<Result<Vec<_>>>()?
        {
            if self.is_logical(leaf)? {
                let error = error!(
                    "takes a pointer to {:?} memory, but the host can pass only addresses in global memory",
                    self.class(leaf)?
                );
                return Err(error.with_help(
                    "use `#gpu.address_space<global>`, or a `memref.global` for workgroup memory",
                ));
            }
        }
        Ok(())
    }

    pub(super) fn invent_for(&mut self, kernel: Ptr<Operation>, suffix: &str) -> Identifier {
        let name = symbol::defined_by(self.ctx, kernel).expect("a verified function has a name");
        self.invent([&symbol::unescape(&name), suffix.as_bytes()].concat())
    }

    fn triple(&self) -> TypeHandle {
        VectorType::get(self.ctx, 3, self.int(32))
    }

    fn triple_in(&self, class: StorageClass) -> TypeHandle {
        pointer(self.ctx, self.triple(), class)
    }

    fn specialized_size(&mut self) -> Result<BlockSize> {
        let names = ["x", "y", "z"].map(|axis| self.invent(format!("workgroup_size_{axis}")));
        let declare =
            |l: &mut Self, mut op: OpBuilder, name: &Identifier, decoration: Option<Decoration>| {
                let op = op.set(l.ctx, &NAME, IdentifierAttr::new(name.clone())).build(l.ctx);
                l.add_to_module(op);
                decoration.map_or(Ok(()), |decoration| decoration.put_on(l.ctx, op))
            };
        for (name, id) in names.iter().zip(0..) {
            let mut op = OpBuilder::new::<SpecConstantOp>();
            op.set(self.ctx, &globals::DEFAULT, word_attr(self.ctx, 1));
            declare(self, op, name, Some(Decoration::with(Decorate::SpecId, id)))?;
        }
        let (mut op, name) = (OpBuilder::new::<SpecCompositeOp>(), self.invent("workgroup_size"));
        op.set(self.ctx, &globals::CONSTITUENTS, VecAttr(names.iter().map(reference).collect()))
            .set(self.ctx, &globals::TYPE, TypeAttr::new(self.triple()));
        declare(self, op, &name, None)?;
        module::WORKGROUP_SIZE.set(
            self.ctx,
            self.module.get_operation(),
            IdentifierAttr::new(name),
        );
        Ok(BlockSize::Specialized(names))
    }

    fn query(&mut self, op: Ptr<Operation>, built_in: BuiltIn) -> Result<Vec<Scalar>> {
        let (axis, word) = (
            Dimension::of(self.ctx, op).expect("a verified op has its dimension") as usize,
            self.int(32),
        );
        let number = match (built_in, self.kernels.size.clone()) {
            (BuiltIn::WorkgroupSize, None) => {
                return Err(error!("needs a kernel, whose size it gives"));
            }
            (BuiltIn::WorkgroupSize, Some(BlockSize::Fixed(size))) => {
                self.constant(word, size[axis].into())
            }
            (BuiltIn::WorkgroupSize, Some(BlockSize::Specialized(names))) => {
                let name = IdentifierAttr::new(names[axis].clone());
                self.add(OpBuilder::new::<ReferenceOfOp>().results(&[word]).set(
                    self.ctx,
                    &globals::SPEC_CONSTANT,
                    name,
                ))
                .result(self.ctx)
            }
            (BuiltIn::WorkgroupSize, Some(BlockSize::Varying(name))) => {
                self.coordinate(&name, StorageClass::Private, axis)
            }
            _ => {
                if !self.kernels.built_ins.contains_key(&built_in) {
                    let name = self.invent(format!("{built_in:?}"));
                    let variable = self.global_variable(&name, self.triple_in(StorageClass::Input));
                    Decoration::with(Decorate::BuiltIn, built_in as u32)
                        .put_on(self.ctx, variable)?;
                    self.kernels.built_ins.insert(built_in, name);
                }
                self.coordinate(
                    &self.kernels.built_ins[&built_in].clone(),
                    StorageClass::Input,
                    axis,
                )
            }
        };
        Ok(vec![self.resize(number, self.result_lane(op)?, false).into()])
    }

    fn coordinate(&mut self, variable: &Identifier, class: StorageClass, axis: usize) -> Value {
        let pointer = self.address_of(variable, self.triple_in(class));
        let all = self.typed(Op::Load, &[pointer], self.triple());
        self.extract(all, axis as u32)
    }

    /// The function that the host starts, which calls the kernel's body.
    fn launcher(&mut self, kernel: Ptr<Operation>, name: Identifier, size: Size) -> Result<()> {
        let new = FuncOp::declare(self.ctx, name, Vec::new(), None);
        self.define(new);
        if let Some(BlockSize::Varying(variable)) = self.kernels.size.clone() {
            let sizes = size.map(|size| self.constant(self.int(32), size.into()));
            let operands = [
                self.address_of(&variable, self.triple_in(StorageClass::Private)),
                self.typed(Op::CompositeConstruct, &sizes, self.triple()),
            ];
            self.with_words(Op::Store, &[], &operands, None);
        }
        let arguments = self.arguments(kernel)?;
        self.call(kernel, &arguments)?;
        self.add(&mut OpBuilder::new::<ReturnOp>());
        self.add_to_module(new);
        Ok(())
    }

    pub(super) fn entry_points(&mut self) -> Result<()> {
        let mut entries = Vec::new();
        for (kernel, size) in self.kernels.all.clone() {
            let name =
                symbol::defined_by(self.ctx, kernel).expect("a verified function has a name");
            if let (None, Some(BlockSize::Varying(_))) = (size, &self.kernels.size) {
                let warning = error!(
                    "this kernel's workgroups have one thread, since it states no size and another kernel does"
                );
                self.env
                    .warn(kernel.locate(self.ctx, warning.with_help("add `gpu.known_block_size`")));
            }
            let size = size.unwrap_or([1; 3]);
            self.at(kernel, |l| l.launcher(kernel, name.clone(), size))?;
            entries.push((name, size));
        }
        let uses = Uses::of(self.ctx, self.module);
        for (name, size) in entries {
            let interface =
                VecAttr(uses.variables(self.ctx, &name)?.iter().map(reference).collect());
            let (mut entry, mut mode) =
                (OpBuilder::new::<EntryPointOp>(), OpBuilder::new::<ExecutionModeOp>());
            entry.set(self.ctx, &module::MODEL, Word(ExecutionModel::GLCompute as u32)).set(
                self.ctx,
                &module::INTERFACE,
                interface,
            );
            mode.set(self.ctx, &module::MODE, Word(ExecutionMode::LocalSize as u32)).set(
                self.ctx,
                &module::MODE_LITERALS,
                Words(size.to_vec()),
            );
            for mut op in [entry, mode] {
                let op = op
                    .set(self.ctx, &module::FUNCTION, IdentifierAttr::new(name.clone()))
                    .build(self.ctx);
                self.add_to_module(op);
            }
        }
        Ok(())
    }
}
