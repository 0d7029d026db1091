//! The capabilities and extensions that a module needs.

use tracel_rspirv::dr::Operand;
use tracel_rspirv::spirv::Capability as Cap;
use tracel_rspirv::spirv::{
    AddressingModel, BuiltIn, Decoration, ExecutionMode, ExecutionModel, MemoryModel, Op,
    StorageClass,
};

use super::Widths;
use crate::dialect::attrs::Requirements;
use crate::dialect::decoration;
use crate::dialect::function::{FuncOp, LINKAGE};
use crate::dialect::globals::{GlobalVariableOp, spec_type, stated_type};
use crate::dialect::instruction::Row;
use crate::dialect::module::{
    ADDRESSING, EntryPointOp, ExecutionModeOp, MEMORY, MODE, MODEL, ModuleOp, REQUIRES, in_op,
};
use crate::dialect::types::{Kind, PointerType, unseen_types};
use crate::dialect::words::word;
use crate::prelude::*;

/// The version of a module that states none: the first with physical pointers in its core.
const DEFAULT_MINOR: u8 = 5;

/// The first version with subgroups in its core.
const SUBGROUPS_MINOR: u8 = 3;

/// What lets a storage class hold scalars of one byte, and of two.
#[rustfmt::skip]
const NARROW_STORAGE: [(StorageClass, [Cap; 2]); 4] = [
    (StorageClass::PhysicalStorageBuffer, [Cap::StorageBuffer8BitAccess, Cap::StorageBuffer16BitAccess]),
    (StorageClass::StorageBuffer, [Cap::StorageBuffer8BitAccess, Cap::StorageBuffer16BitAccess]),
    (StorageClass::PushConstant, [Cap::StoragePushConstant8, Cap::StoragePushConstant16]),
    (StorageClass::Uniform, [Cap::UniformAndStorageBuffer8BitAccess, Cap::UniformAndStorageBuffer16BitAccess]),
];

const ONLY_OPENCL: [Cap; 4] = [Cap::Kernel, Cap::Addresses, Cap::Vector16, Cap::GenericPointer];

/// What the module states, and then whatever else it needs.
pub(crate) fn requirements(ctx: &Context, module: ModuleOp) -> Result<Requirements> {
    let op = module.get_operation();
    let stated = REQUIRES.get(ctx, op).unwrap_or_else(|| Requirements::of_version(DEFAULT_MINOR));
    let mut survey = Survey {
        ctx,
        all: Requirements { capabilities: Vec::new(), ..stated.clone() },
        enabled: FxHashSet::default(),
        stated: FxHashSet::default(),
        seen: FxHashSet::default(),
        widths: Widths::default(),
        is_shader: module.is_shader(ctx),
    };
    survey.header(op, &stated.capabilities).map_err(in_op(ctx, op))?;
    module.ops(ctx).into_iter().try_for_each(|op| survey.op(op).map_err(in_op(ctx, op)))?;
    if !module.has_entry_point(ctx) {
        survey.any_of(&[Cap::Linkage])?;
    }
    Ok(survey.all)
}

/// A capability, and those that it implies.
pub(crate) fn implied_by(capability: Cap) -> impl Iterator<Item = Cap> {
    let mut worklist = vec![capability];
    std::iter::from_fn(move || {
        let next = worklist.pop()?;
        worklist.extend(Operand::Capability(next).required_capabilities().concat());
        Some(next)
    })
}

struct Survey<'a> {
    ctx: &'a Context,
    all: Requirements,
    /// The capabilities of `all`, and those that they imply.
    enabled: FxHashSet<Cap>,
    /// The part of `enabled` that the module came with.
    stated: FxHashSet<Cap>,
    seen: FxHashSet<TypeHandle>,
    widths: Widths,
    is_shader: bool,
}

impl Survey<'_> {
    fn header(&mut self, module: Ptr<Operation>, stated: &[Cap]) -> Result<()> {
        stated.iter().try_for_each(|&capability| self.declare(capability))?;
        self.stated = self.enabled.clone();
        let memory =
            MemoryModel::from_u32(word(self.ctx, module, &MEMORY)).map(Operand::MemoryModel);
        let addressing = AddressingModel::from_u32(word(self.ctx, module, &ADDRESSING))
            .map(Operand::AddressingModel);
        memory.into_iter().chain(addressing).try_for_each(|model| self.operand(&model))
    }

    fn declare(&mut self, capability: Cap) -> Result<()> {
        if !self.all.capabilities.contains(&capability) {
            self.all.capabilities.push(capability);
        }
        self.enabled.extend(implied_by(capability));
        self.available(&Operand::Capability(capability))
    }

    /// Adds an extension if the version's core lacks `operand`.
    fn available(&mut self, operand: &Operand) -> Result<()> {
        let (since, extensions) =
            (operand.minimum_version(), operand.required_extensions().concat());
        if since.is_some_and(|(_, minor)| minor <= self.all.minor)
            || self.all.extensions.iter().any(|own| extensions.contains(&own.as_str()))
        {
            return Ok(());
        }
        match extensions.iter().find(|name| name.starts_with("SPV_KHR")).or(extensions.first()) {
            Some(&extension) => self.all.extensions.push(extension.to_owned()),
            None => {
                ensure!(since.is_none(), "needs {operand}, which SPIR-V 1.{} lacks", self.all.minor)
            }
        }
        Ok(())
    }

    /// Declares the first of `choices` that the module can have, unless any is enabled.
    fn any_of(&mut self, choices: &[Cap]) -> Result<()> {
        if choices.is_empty() || choices.iter().any(|choice| self.enabled.contains(choice)) {
            return Ok(());
        }
        let suits = |choice: &&Cap| !self.is_shader || !ONLY_OPENCL.contains(choice);
        let Some(&first) = choices.iter().find(suits) else {
            bail!("needs the capability {:?}, which is OpenCL's and no shader's", choices[0])
        };
        self.declare(first)
    }

    fn operand(&mut self, operand: &Operand) -> Result<()> {
        operand.required_capabilities().iter().try_for_each(|choices| self.any_of(choices))
    }

    fn op(&mut self, op: Ptr<Operation>) -> Result<()> {
        let ctx = self.ctx;
        op.deref(ctx).result_types().try_for_each(|ty| self.ty(ty))?;
        for phi in op.deref(ctx).successors().flat_map(|block| ir::arguments(ctx, block)) {
            self.varying(ir::type_of(ctx, phi))?;
        }
        let row = model::of_op::<Row>(ctx, op);
        let only_moves = |row: &Row| {
            matches!(
                row.grammar().opcode,
                Op::Load | Op::Store | Op::CopyObject | Op::UConvert | Op::SConvert | Op::FConvert
            )
        };
        if !row.is_some_and(only_moves) {
            let values = [&op.operands(ctx)[..], &op.results(ctx)].concat();
            ir::types_of(ctx, &values).into_iter().try_for_each(|ty| self.computes_with(ty))?;
        }
        if let Some(row) = row {
            for decoration in decoration::of_op(ctx, op)? {
                self.available(&Operand::Decoration(decoration.kind))?;
            }
            return self.instruction(op, row);
        }
        if Operation::is_op::<EntryPointOp>(op, ctx)
            && let Some(model) = ExecutionModel::from_u32(word(ctx, op, &MODEL))
        {
            self.operand(&Operand::ExecutionModel(model))?;
        }
        if Operation::is_op::<ExecutionModeOp>(op, ctx)
            && let Some(mode) = ExecutionMode::from_u32(word(ctx, op, &MODE))
        {
            self.operand(&Operand::ExecutionMode(mode))?;
        }
        if LINKAGE.is_set(ctx, op) {
            self.any_of(&[Cap::Linkage])?;
        }
        if Operation::is_op::<FuncOp>(op, ctx) {
            let function = FuncOp::function(ctx, op);
            let types = [function.inputs(ctx), function.results(ctx)].concat();
            types.into_iter().try_for_each(|ty| self.ty(ty).and_then(|()| self.computes_with(ty)))
        } else if Operation::is_op::<GlobalVariableOp>(op, ctx) {
            let built_in = decoration::of_op(ctx, op)?
                .into_iter()
                .find(|each| each.kind == Decoration::BuiltIn);
            if let Some(built_in) = built_in.and_then(|each| BuiltIn::from_u32(each.value?)) {
                let choices = Operand::BuiltIn(built_in).required_capabilities().concat();
                // MLIR's `--spirv-update-vce` does not look at built-ins.
                if choices.contains(&Cap::GroupNonUniform)
                    && !choices.iter().any(|choice| self.enabled.contains(choice))
                {
                    self.all.minor = self.all.minor.max(SUBGROUPS_MINOR);
                }
                self.any_of(&choices)?;
            }
            self.ty(stated_type(ctx, op))
        } else {
            spec_type(ctx, op).map_or(Ok(()), |ty| self.ty(ty))
        }
    }

    fn instruction(&mut self, op: Ptr<Operation>, row: &Row) -> Result<()> {
        let grammar = row.grammar();
        if matches!(grammar.opcode, Op::Select | Op::PtrAccessChain) {
            self.varying(op.result_type(self.ctx))?;
        }
        if !grammar.opname.starts_with("Atomic") {
            let is_clustered = grammar.capabilities.contains(&Cap::GroupNonUniformClustered)
                && op.deref(self.ctx).get_num_operands() == 2;
            return self.any_of(if is_clustered {
                &[Cap::GroupNonUniformClustered]
            } else {
                grammar.capabilities
            });
        }
        let pointee = PointerType::of(self.ctx, op.operand_type(self.ctx, 0))
            .and_then(|pointer| Kind::of(self.ctx, pointer.pointee));
        self.any_of(match (grammar.opcode, pointee) {
            (Op::AtomicFAddEXT, Some(Kind::Float(16))) => &[Cap::AtomicFloat16AddEXT],
            (Op::AtomicFAddEXT, Some(Kind::Float(32))) => &[Cap::AtomicFloat32AddEXT],
            (Op::AtomicFAddEXT, _) => &[Cap::AtomicFloat64AddEXT],
            (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, pointee) => match pointee {
                Some(Kind::Float(16)) => &[Cap::AtomicFloat16MinMaxEXT],
                Some(Kind::Float(32)) => &[Cap::AtomicFloat32MinMaxEXT],
                _ => &[Cap::AtomicFloat64MinMaxEXT],
            },
            (_, Some(Kind::Int { width: 64, .. })) => &[Cap::Int64Atomics],
            _ => grammar.capabilities,
        })
    }

    /// A value that is chosen while the shader runs.
    fn varying(&mut self, ty: TypeHandle) -> Result<()> {
        match PointerType::of(self.ctx, ty).filter(|_| self.is_shader).map(|pointer| pointer.class)
        {
            Some(StorageClass::StorageBuffer) => self.any_of(&[Cap::VariablePointersStorageBuffer]),
            Some(StorageClass::Workgroup) => self.any_of(&[Cap::VariablePointers]),
            _ => Ok(()),
        }
    }

    fn ty(&mut self, ty: TypeHandle) -> Result<()> {
        for ty in unseen_types(self.ctx, ty, &mut self.seen) {
            match Kind::expect(self.ctx, ty)? {
                Kind::Int { width: 8, .. } => self.narrow(Cap::Int8, 0)?,
                Kind::Int { width: 16, .. } => self.narrow(Cap::Int16, 1)?,
                Kind::Float(16) => self.narrow(Cap::Float16, 1)?,
                Kind::Int { width: 64, .. } => self.any_of(&[Cap::Int64])?,
                Kind::Float(64) => self.any_of(&[Cap::Float64])?,
                Kind::Vector(8.., _) => self.any_of(&[Cap::Vector16])?,
                Kind::Matrix(_) => self.any_of(&[Cap::Matrix])?,
                Kind::Pointer(pointer) => self.pointer(pointer)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn computes_with(&mut self, ty: TypeHandle) -> Result<()> {
        self.any_of(match Kind::of_lane(self.ctx, ty) {
            Some(Kind::Int { width: 8, .. }) => &[Cap::Int8],
            Some(Kind::Int { width: 16, .. }) => &[Cap::Int16],
            Some(Kind::Float(16)) => &[Cap::Float16],
            _ => &[],
        })
    }

    /// A storage capability is enough for a narrow type, until the module computes with it.
    fn narrow(&mut self, arithmetic: Cap, column: usize) -> Result<()> {
        let is_stored =
            NARROW_STORAGE.iter().any(|(_, storage)| self.stated.contains(&storage[column]));
        if is_stored { Ok(()) } else { self.any_of(&[arithmetic]) }
    }

    fn pointer(&mut self, pointer: PointerType) -> Result<()> {
        let class = Operand::StorageClass(pointer.class);
        self.operand(&class).and_then(|()| self.available(&class))?;
        let sizes = self.widths.of(self.ctx, pointer.pointee);
        let storage =
            NARROW_STORAGE.iter().filter(|row| row.0 == pointer.class).flat_map(|row| row.1);
        storage
            .zip([1, 2])
            .filter(|(_, size)| sizes & size != 0)
            .try_for_each(|(capability, _)| self.any_of(&[capability]))
    }
}
