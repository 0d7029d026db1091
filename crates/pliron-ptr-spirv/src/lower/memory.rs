//! Workgroup and private variables, and SPIR-V's pointers to what an access touches.
//!
//! SPIR-V's variables are typed and `ptr`'s memory is not. So a variable is an array of integer
//! *cells*, each as wide as a scalar of its declared type, and an access is made of whole cells.

use pliron::attribute::AttrObj;
use pliron::builtin::attributes::{IdentifierAttr, TypeAttr};
use pliron::context::Ptr;
use pliron::identifier::Identifier;
use pliron::operation::Operation;
use pliron::r#type::TypeHandle;
use pliron::value::Value;
use pliron_ptr::dialect::AllocaOp;
use pliron_ptr_std::func::NAME;
use pliron_ptr_std::memref::{GetGlobalPtrOp, GlobalOp, Initializer, MemRefType};
use pliron_ptr_syntax::builtin::{DenseAttr, TensorType, is_bool};
use pliron_ptr_syntax::ir::{self, OpExt};
use pliron_ptr_syntax::spec::OpBuilder;
use pliron_ptr_syntax::{Result, attach, bail, error};
use rustc_hash::FxHashMap;
use tracel_rspirv::spirv::{Decoration, Op, StorageClass};

use super::{Lowerer, Lowering, Scalar};
use crate::dialect::constant::{Null, bits_of, scalar};
use crate::dialect::function::VariableOp;
use crate::dialect::globals::{self, AddressOfOp, GlobalVariableOp};
use crate::dialect::types::{ArrayType, Length, intern, pointer};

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
}

#[derive(Default)]
pub(super) struct Variables {
    all: Vec<Variable>,
    globals: FxHashMap<Identifier, Root>,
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
    let (array, cell) = l.cells(l.this::<AllocaOp>(op).element_type(l.ctx), count)?;
    let variable = OpBuilder::new::<VariableOp>()
        .results(&[pointer(l.ctx, array, StorageClass::Function)])
        .build(l.ctx);
    let place = Place::Function(l.hoist(variable));
    l.variables.all.push(Variable { place, class: StorageClass::Function, cell });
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

    /// The array that holds `count` elements, and the bytes in each of its cells.
    fn cells(&self, element: TypeHandle, count: u64) -> Result<(TypeHandle, u32)> {
        let cell = self.bytes(self.lowered(self.leaves(element)?[0])?);
        let bytes =
            self.size_of(element)?.checked_mul(count).and_then(|bytes| u32::try_from(bytes).ok());
        let length = Length::Fixed(
            bytes.ok_or_else(|| error!("must be smaller than 4 GiB"))?.div_ceil(cell).max(1),
        );
        Ok((
            intern(self.ctx, ArrayType { length, element: self.int(8 * cell), stride: None }),
            cell,
        ))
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
        if class == StorageClass::Workgroup && shape.sizes().contains(&0) {
            return Err(error!("leaves its size to the launch, which cannot give one in Vulkan")
                .with_help("state the most that the kernel uses"));
        }
        let count = shape
            .sizes()
            .iter()
            .fold(1u64, |count, &size| count.saturating_mul(size.cast_unsigned()));
        let (array, cell) = self.cells(shape.element(), count)?;
        let initial = match initializer {
            Initializer::Elements(dense) if dense.is_zero() => Some(AttrObj::from(Null)),
            Initializer::Elements(dense) => {
                let (ctx, ty) = (&*self.ctx, self.int(8 * cell));
                let mask = if is_bool(ctx, shape.element()) { 1 } else { u64::MAX };
                let stated = 0..if dense.is_splat() { 1 } else { count as usize };
                let cells = stated.map(|at| {
                    scalar(ctx, ty, bits_of(ctx, &*dense.element(ctx, at)).unwrap_or(0) & mask)
                });
                Some(
                    DenseAttr::new(
                        ctx,
                        TensorType::get(ctx, Some(vec![count.cast_signed()]), ty, None),
                        cells,
                    )?
                    .into(),
                )
            }
            _ => None,
        };
        let ty = pointer(self.ctx, array, class);
        let variable = self.global_variable(&name, ty);
        initial
            .into_iter()
            .for_each(|initial| globals::INITIALIZER.set(self.ctx, variable, initial));
        self.variables.globals.insert(name.clone(), Root(self.variables.all.len()));
        self.variables.all.push(Variable { place: Place::Module(name, ty), class, cell });
        Ok(Root(self.variables.all.len() - 1))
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
        self.add(OpBuilder::new::<AddressOfOp>().results(&[ty]).set(
            self.ctx,
            &globals::VARIABLE,
            name,
        ))
        .result(self.ctx)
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
        let Some(Variable { place, class, cell }) =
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
