//! The size of a workgroup, and where a thread is in the grid.

use pliron_ptr_std::func::NAME;
use pliron_ptr_std::gpu::{BlockDimOp, BlockIdOp, Dimension, GlobalIdOp, GridDimOp, ThreadIdOp};
use pliron_ptr_syntax::builtin::VectorType;
use tracel_rspirv::spirv::{BuiltIn, Decoration as Decorate, Op, StorageClass};

use super::{Lowerer, Lowering, Scalar};
use crate::dialect::decoration::Decoration;
use crate::dialect::globals::{self, ReferenceOfOp, SpecCompositeOp, SpecConstantOp};
use crate::dialect::module::{self, reference};
use crate::dialect::types::pointer;
use crate::dialect::words::word_attr;
use crate::prelude::*;
use crate::verify::lanes_of;

pub(super) type Size = [u32; 3];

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
pub(super) struct Grid {
    size: Option<BlockSize>,
    built_ins: FxHashMap<BuiltIn, Identifier>,
}

attach! {
    ThreadIdOp => Lowering(|l, op| l.query(op, BuiltIn::LocalInvocationId)),
    BlockIdOp => Lowering(|l, op| l.query(op, BuiltIn::WorkgroupId)),
    GlobalIdOp => Lowering(|l, op| l.query(op, BuiltIn::GlobalInvocationId)),
    GridDimOp => Lowering(|l, op| l.query(op, BuiltIn::NumWorkgroups)),
    BlockDimOp => Lowering(|l, op| l.query(op, BuiltIn::WorkgroupSize)),
}

impl Lowerer<'_> {
    /// Settles where `gpu.block_dim` comes from, given what each kernel states.
    pub(super) fn choose_block_size(&mut self, sizes: &[Option<Size>]) -> Result<()> {
        match sizes.first() {
            None => {}
            Some(first) if sizes.iter().any(|size| size != first) => {
                let name = self.invent("workgroup_size");
                self.global_variable(&name, self.triple_in(StorageClass::Private));
                self.grid.size = Some(BlockSize::Varying(name));
            }
            Some(&Some(size)) => self.grid.size = Some(BlockSize::Fixed(size)),
            Some(None) => self.grid.size = Some(self.specialized_size()?),
        }
        Ok(())
    }

    /// At the start of an entry point, leaves its size where the functions that it calls look.
    pub(super) fn publish_block_size(&mut self, size: Size) {
        if let Some(BlockSize::Varying(variable)) = self.grid.size.clone() {
            let sizes = size.map(|size| self.constant(self.int(32), size.into()));
            let operands = [
                self.address_of(&variable, self.triple_in(StorageClass::Private)),
                self.typed(Op::CompositeConstruct, &sizes, self.triple()),
            ];
            self.with_words(Op::Store, &[], &operands, None);
        }
    }

    fn triple(&self) -> TypeHandle {
        VectorType::get(self.ctx, 3, self.int(32))
    }

    fn triple_in(&self, class: StorageClass) -> TypeHandle {
        pointer(self.ctx, self.triple(), class)
    }

    /// Declares an `i32` that the host can set.
    pub(super) fn specialization_constant(
        &mut self,
        name: &Identifier,
        id: u32,
        default: u32,
    ) -> Result<()> {
        let op = OpBuilder::new::<SpecConstantOp>()
            .set(self.ctx, &NAME, IdentifierAttr::new(name.clone()))
            .set(self.ctx, &globals::DEFAULT, word_attr(self.ctx, default))
            .build(self.ctx);
        self.add_to_module(op);
        Decoration::with(Decorate::SpecId, id).put_on(self.ctx, op)
    }

    fn specialized_size(&mut self) -> Result<BlockSize> {
        let names = ["x", "y", "z"].map(|axis| self.invent(format!("workgroup_size_{axis}")));
        for (name, id) in names.iter().zip(0..) {
            self.specialization_constant(name, id, 1)?;
        }
        let name = self.invent("workgroup_size");
        let op = OpBuilder::new::<SpecCompositeOp>()
            .set(self.ctx, &NAME, IdentifierAttr::new(name.clone()))
            .set(self.ctx, &globals::CONSTITUENTS, VecAttr(names.iter().map(reference).collect()))
            .set(self.ctx, &globals::TYPE, TypeAttr::new(self.triple()))
            .build(self.ctx);
        self.add_to_module(op);
        let whole = self.module.get_operation();
        module::WORKGROUP_SIZE.set(self.ctx, whole, IdentifierAttr::new(name));
        Ok(BlockSize::Specialized(names))
    }

    pub(super) fn query(&mut self, op: Ptr<Operation>, built_in: BuiltIn) -> Result<Vec<Scalar>> {
        let axis = Dimension::of(self.ctx, op).map_or(0, |dimension| dimension as usize);
        let number = self.built_in_lane(built_in, axis)?;
        Ok(vec![self.resize(number, self.result_lane(op)?, false).into()])
    }

    /// One lane of a built-in that a compute shader has, as an `i32`.
    pub(super) fn built_in_lane(&mut self, built_in: BuiltIn, axis: usize) -> Result<Value> {
        let word = self.int(32);
        Ok(match (built_in, self.grid.size.clone()) {
            (BuiltIn::WorkgroupSize, None) => {
                return Err(error!("needs a kernel, whose size it gives"));
            }
            (BuiltIn::WorkgroupSize, Some(BlockSize::Fixed(size))) => {
                self.constant(word, size[axis].into())
            }
            (BuiltIn::WorkgroupSize, Some(BlockSize::Specialized(names))) => {
                let name = IdentifierAttr::new(names[axis].clone());
                let mut op = OpBuilder::new::<ReferenceOfOp>();
                op.results(&[word]).set(self.ctx, &globals::SPEC_CONSTANT, name);
                self.add(&mut op).result(self.ctx)
            }
            (BuiltIn::WorkgroupSize, Some(BlockSize::Varying(name))) => {
                self.coordinate(&name, StorageClass::Private, self.triple(), axis)
            }
            _ => {
                let ty = match lanes_of(built_in) {
                    Some(lanes @ 2..) => VectorType::get(self.ctx, lanes, word),
                    _ => word,
                };
                if !self.grid.built_ins.contains_key(&built_in) {
                    let name = self.invent(format!("{built_in:?}"));
                    let variable =
                        self.global_variable(&name, pointer(self.ctx, ty, StorageClass::Input));
                    Decoration::with(Decorate::BuiltIn, built_in as u32)
                        .put_on(self.ctx, variable)?;
                    self.grid.built_ins.insert(built_in, name);
                }
                let name = self.grid.built_ins[&built_in].clone();
                self.coordinate(&name, StorageClass::Input, ty, axis)
            }
        })
    }

    fn coordinate(
        &mut self,
        variable: &Identifier,
        class: StorageClass,
        ty: TypeHandle,
        axis: usize,
    ) -> Value {
        let address = self.address_of(variable, pointer(self.ctx, ty, class));
        let all = self.typed(Op::Load, &[address], ty);
        if ty == self.int(32) { all } else { self.extract(all, axis as u32) }
    }
}
