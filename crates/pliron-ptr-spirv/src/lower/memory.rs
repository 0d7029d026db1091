//! Workgroup and private variables, and SPIR-V's pointers to what an access touches.
//!
//! SPIR-V's variables are typed and `ptr`'s memory is not. So a variable is an array of integer
//! *cells*, each as wide as a scalar of its declared type, and an access is made of whole cells.
//! An atomic access needs cells of at least its size and 4 bytes. If a workgroup variable's turn out
//! too narrow, the module is lowered again with wider ones.

use pliron::attribute::{AttrObj, Attribute};
use pliron::builtin::attributes::{IdentifierAttr, StringAttr, TypeAttr, VecAttr};
use pliron::context::Ptr;
use pliron::identifier::Identifier;
use pliron::operation::Operation;
use pliron::r#type::TypeHandle;
use pliron::value::Value;
use pliron_ptr::dialect::AllocaOp;
use pliron_ptr::memory_space;
use pliron_ptr::space::AddressSpace;
use pliron_ptr_std::func::NAME;
use pliron_ptr_std::memref::{GetGlobalPtrOp, GlobalOp, Initializer, MemRefType};
use pliron_ptr_syntax::builtin::{DenseAttr, TensorType, is_bool};
use pliron_ptr_syntax::ir::{self, OpExt};
use pliron_ptr_syntax::spec::OpBuilder;
use pliron_ptr_syntax::{Result, attach, bail, error, symbol};
use rustc_hash::FxHashMap;
use tracel_rspirv::spirv::{Decoration, Op, StorageClass};

use super::{Lowerer, Lowering, Scalar};
use crate::dialect::constant::{Null, bits_of, scalar};
use crate::dialect::function::VariableOp;
use crate::dialect::globals::{self, AddressOfOp, GlobalVariableOp, SpecOperationOp};
use crate::dialect::module::reference;
use crate::dialect::types::{ArrayType, Length, intern, pointer};
use crate::dialect::words::word_attr;

/// The specialization constant for the bytes of workgroup memory that the launch sizes.
const LAUNCH_BYTES_ID: u32 = 3;
/// Its default: the workgroup memory that every device has.
const LAUNCH_BYTES: u32 = 16384;

/// Which variable a pointer traces to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Root(usize);

#[derive(Clone)]
enum Place {
    Function(Value),
    /// The name, and the type of the pointer to it.
    Module(Identifier, TypeHandle),
}

#[derive(Clone)]
struct Variable {
    place: Place,
    class: StorageClass,
    /// The bytes in a cell.
    cell: u32,
    /// Whether it is each thread's copy of a global that all threads share.
    is_copy: bool,
}

#[derive(Default)]
pub(super) struct Variables {
    all: Vec<Variable>,
    globals: FxHashMap<Identifier, Root>,
    /// The memory that all workgroup globals of size 0 refer to.
    launch_sized: Option<Root>,
    /// The least bytes in each cell of a workgroup global, as found so far.
    pub least_cells: FxHashMap<Identifier, u32>,
    /// Whether a variable was made with narrower cells than that.
    pub has_narrow_cells: bool,
}

attach! {
    AllocaOp => Lowering(alloca),
    GetGlobalPtrOp => Lowering(|l, op| {
        let name = l.this::<GetGlobalPtrOp>(op).global(l.ctx);
        let root = match l.variables.globals.get(&name) {
            Some(&root) => root,
            None => l.at(l.definitions[&name], |l| l.global(name))?,
        };
        Ok(l.start_of(root))
    }),
}

fn alloca(l: &mut Lowerer<'_>, op: Ptr<Operation>) -> Result<Vec<Scalar>> {
    let count = l
        .known(l.operands(op)?[0].value)
        .ok_or_else(|| error!("must allocate a constant size in Vulkan"))?;
    let element = l.this::<AllocaOp>(op).element_type(l.ctx);
    let cell = l.cell_for(element)?;
    let array = l.array(l.length(element, count, cell)?, cell);
    let variable = OpBuilder::new::<VariableOp>()
        .results(&[pointer(l.ctx, array, StorageClass::Function)])
        .build(l.ctx);
    let place = Place::Function(l.hoist(variable));
    l.variables.all.push(Variable { place, class: StorageClass::Function, cell, is_copy: false });
    Ok(l.start_of(Root(l.variables.all.len() - 1)))
}

impl Lowerer<'_> {
    fn start_of(&mut self, root: Root) -> Vec<Scalar> {
        vec![Scalar { value: self.constant(self.int(64), 0), root: Some(root) }]
    }

    /// The bytes that a scalar of this type takes in memory.
    pub(super) fn bytes(&self, ty: TypeHandle) -> u32 {
        self.width(ty).div_ceil(8)
    }

    /// The bytes in each cell of an array of this element.
    fn cell_for(&self, element: TypeHandle) -> Result<u32> {
        Ok(self.bytes(self.lowered(self.leaves(element)?[0])?))
    }

    /// How many cells hold `count` elements.
    fn length(&self, element: TypeHandle, count: u64, cell: u32) -> Result<Length> {
        let bytes =
            self.size_of(element)?.checked_mul(count).and_then(|bytes| u32::try_from(bytes).ok());
        let bytes = bytes.ok_or_else(|| error!("must be smaller than 4 GiB"))?;
        Ok(Length::Fixed(bytes.div_ceil(cell).max(1)))
    }

    /// How many cells hold the bytes that the launch asks for.
    fn launch_length(&mut self, cell: u32) -> Result<Length> {
        let mut name = self.invent("workgroup_bytes");
        self.specialization_constant(&name, LAUNCH_BYTES_ID, LAUNCH_BYTES)?;
        for (operation, operand) in [("IAdd", cell - 1), ("UDiv", cell)] {
            let operands = VecAttr(vec![reference(&name), word_attr(self.ctx, operand)]);
            name = self.invent("workgroup_cells");
            let op = OpBuilder::new::<SpecOperationOp>()
                .set(self.ctx, &NAME, IdentifierAttr::new(name.clone()))
                .set(self.ctx, &globals::OPERATION, StringAttr::new(operation.to_owned()))
                .set(self.ctx, &globals::CONSTITUENTS, operands)
                .set(self.ctx, &globals::TYPE, TypeAttr::new(self.int(32)))
                .build(self.ctx);
            self.add_to_module(op);
        }
        Ok(Length::Symbol(name))
    }

    fn array(&self, length: Length, cell: u32) -> TypeHandle {
        intern(self.ctx, ArrayType { length, element: self.int(8 * cell), stride: None })
    }

    /// Asks that the workgroup variable behind a pointer have cells of at least `bytes`, and gives
    /// the size that they will have.
    pub(super) fn widen_cells(&mut self, at: Scalar, bytes: u32) -> u32 {
        let Variables { all, least_cells, has_narrow_cells, .. } = &mut self.variables;
        let variable = &all[at.root.expect("a workgroup pointer has a root").0];
        if let Place::Module(name, _) = &variable.place
            && variable.cell < bytes
        {
            let least = least_cells.entry(name.clone()).or_default();
            (*least, *has_narrow_cells) = (bytes.max(*least), true);
        }
        variable.cell.max(bytes)
    }

    pub(super) fn check_writable(&self, at: Scalar) -> Result<()> {
        if let Some(Variable { place: Place::Module(name, _), is_copy: true, .. }) =
            at.root.map(|Root(at)| &self.variables.all[at])
        {
            let error = error!(
                "writes to {}, which all threads share, but only the host can allocate such memory in Vulkan",
                symbol::show(name)
            );
            return Err(error.with_help(
                "pass the kernel a pointer, or put the global in the workgroup or the private space",
            ));
        }
        Ok(())
    }

    fn global(&mut self, name: Identifier) -> Result<Root> {
        let old = self.this::<GlobalOp>(self.definitions[&name]);
        let (memref, initializer) = (old.ty(self.ctx), old.initializer(self.ctx));
        let class = match (self.class(memref)?, &initializer) {
            (StorageClass::Workgroup, _) => StorageClass::Workgroup,
            (_, Initializer::External) => bail!("is defined elsewhere, but Vulkan does not link"),
            (StorageClass::Function | StorageClass::Private, _) => StorageClass::Private,
            // A copy of what never changes is as good.
            (_, Initializer::Elements(_)) if old.is_constant(self.ctx) => StorageClass::Private,
            (class, _) => {
                let error = error!(
                    "is a variable in {class:?} memory, which only the host can allocate in Vulkan"
                );
                return Err(
                    error.with_help("pass the kernel a pointer to it, or make it `constant`")
                );
            }
        };
        let shape = ir::downcast::<MemRefType>(self.ctx, memref)
            .expect("a verified global is a memref")
            .clone();
        if shape.layout().is_some() {
            return Err(error!("cannot be a memref with a layout")
                .with_help("make one without, and take a `memref.subview` of it"));
        }
        let is_launch_sized = class == StorageClass::Workgroup && shape.sizes().contains(&0);
        if let Some(root) = self.variables.launch_sized.filter(|_| is_launch_sized) {
            return Ok(root);
        }
        let count = shape
            .sizes()
            .iter()
            .fold(1u64, |count, &size| count.saturating_mul(size.cast_unsigned()));
        // Memory that the launch sizes is usually declared as bytes, and used as something else.
        let least = self.variables.least_cells.get(&name).copied().or(is_launch_sized.then_some(4));
        let cell = self.cell_for(shape.element())?.max(least.unwrap_or(1));
        let length = if is_launch_sized {
            self.launch_length(cell)?
        } else {
            self.length(shape.element(), count, cell)?
        };
        let array = self.array(length, cell);
        let initial = match initializer {
            Initializer::Elements(dense) if dense.is_zero() => Some(AttrObj::from(Null)),
            Initializer::Elements(dense) => {
                let (ctx, ty) = (&*self.ctx, self.int(8 * cell));
                let mask = if is_bool(ctx, shape.element()) { 1 } else { u64::MAX };
                let stated = 0..if dense.is_splat() { 1 } else { count as usize };
                let cells = stated.map(|at| {
                    scalar(ctx, ty, bits_of(ctx, &*dense.element(ctx, at)).unwrap_or(0) & mask)
                });
                let tensor = TensorType::get(ctx, Some(vec![count.cast_signed()]), ty, None);
                Some(DenseAttr::new(ctx, tensor, cells)?.into())
            }
            _ => None,
        };
        let ty = pointer(self.ctx, array, class);
        let variable = self.global_variable(&name, ty);
        if let Some(initial) = initial {
            globals::INITIALIZER.set(self.ctx, variable, initial);
        }
        // Space 0, which a memref has by default, is shared on every other target.
        let is_copy = memory_space(self.ctx, memref).is_some_and(|space| {
            (&*space as &dyn Attribute).downcast_ref::<AddressSpace>().copied()
                == AddressSpace::new(0)
        });
        let root = Root(self.variables.all.len());
        if is_launch_sized {
            self.variables.launch_sized = Some(root);
        }
        self.variables.globals.insert(name.clone(), root);
        self.variables.all.push(Variable { place: Place::Module(name, ty), class, cell, is_copy });
        Ok(root)
    }

    pub(super) fn global_variable(&mut self, name: &Identifier, ty: TypeHandle) -> Ptr<Operation> {
        let mut op = OpBuilder::new::<GlobalVariableOp>();
        let op = op
            .set(self.ctx, &NAME, IdentifierAttr::new(name.clone()))
            .set(self.ctx, &globals::TYPE, TypeAttr::new(ty))
            .build(self.ctx);
        self.add_to_module(op);
        op
    }

    pub(super) fn address_of(&mut self, name: &Identifier, ty: TypeHandle) -> Value {
        let name = IdentifierAttr::new(name.clone());
        let mut op = OpBuilder::new::<AddressOfOp>();
        self.add(op.results(&[ty]).set(self.ctx, &globals::VARIABLE, name)).result(self.ctx)
    }

    /// The storage class and the cell of the variable behind a pointer of type `ty`, if it has one.
    pub(super) fn variable_of(
        &self,
        pointer: Scalar,
        ty: TypeHandle,
    ) -> Result<Option<(StorageClass, u32)>> {
        match (pointer.root.map(|Root(at)| &self.variables.all[at]), self.class(ty)?) {
            (Some(variable), _) => Ok(Some((variable.class, variable.cell))),
            (None, StorageClass::PhysicalStorageBuffer) => Ok(None),
            (None, class) => Err(error!("goes through a {class:?} pointer that does not trace to one variable, as it must in Vulkan")
                .with_help("derive it from a `memref.global` or an alloca, without passing it through memory")),
        }
    }

    /// A SPIR-V pointer to the `ty` at an address, or to the cell that holds an offset.
    pub(super) fn typed_pointer(&mut self, at: Scalar, ty: TypeHandle, is_coherent: bool) -> Value {
        let Some(Variable { place, class, cell, .. }) =
            at.root.map(|Root(at)| self.variables.all[at].clone())
        else {
            let typed = pointer(self.ctx, ty, StorageClass::PhysicalStorageBuffer);
            if !is_coherent {
                return self.typed(Op::ConvertUToPtr, &[at.value], typed);
            }
            // Only a member can be declared coherent behind an address.
            let block = self.block_pointer(ty, Decoration::Coherent);
            let block = self.typed(Op::ConvertUToPtr, &[at.value], block);
            let first = self.constant(self.int(32), 0);
            return self.typed(Op::AccessChain, &[block, first], typed);
        };
        let base = match place {
            Place::Function(variable) => variable,
            Place::Module(name, ty) => self.address_of(&name, ty),
        };
        let offset = self.resize(at.value, self.int(32), false);
        let index = self.by(Op::ShiftRightLogical, offset, cell.ilog2().into());
        self.typed(Op::AccessChain, &[base, index], pointer(self.ctx, ty, class))
    }
}
