//! Workgroup and private variables.
//!
//! SPIR-V's variables are typed and `ptr`'s memory is not. So a variable is an array of integer
//! *cells*, each as wide as a scalar of its declared type, and an access is made of whole cells.
//! An atomic access needs cells of at least its size and 4 bytes. If a workgroup variable's turn out
//! too narrow, the module is lowered again with wider ones.

use pliron_ptr::dialect::AllocaOp;
use pliron_ptr::memory_space;
use pliron_ptr::space::AddressSpace;
use pliron_ptr_std::memref::{GetGlobalPtrOp, GlobalOp, Initializer, MemRefType};
use pliron_ptr_std::scf::{ForOp, WhileOp};
use pliron_ptr_syntax::builtin::{DenseAttr, TensorType};
use tracel_rspirv::spirv::StorageClass;

use super::memory::Place;
use super::provenance::Root;
use super::{Lowerer, Lowering, Scalar};
use crate::dialect::constant::{Null, bits_of, scalar};
use crate::prelude::*;

#[derive(Clone)]
pub(super) struct Variable {
    /// That of its global. An alloca has none.
    pub name: Option<Identifier>,
    pub location: Location,
    pub class: StorageClass,
    /// The bytes in a cell.
    pub cell: u32,
    /// Its size, unless the launch gives that.
    pub bytes: Option<u32>,
    pub initial: Option<AttrObj>,
    /// Whether it is each thread's copy of a global that all threads share.
    pub is_copy: bool,
    /// For an alloca in a loop: how many allocas were lowered before it.
    repeated_slot: Option<usize>,
}

/// The variables keep their numbers from one run of the lowering to the next.
#[derive(Default)]
pub(super) struct Variables {
    pub all: Vec<Variable>,
    globals: FxHashMap<Identifier, u32>,
    /// The variable of each alloca, in the order in which they are lowered.
    slots: Vec<u32>,
    /// The memory that all workgroup globals of size 0 refer to.
    launch_sized: Option<u32>,

    /// Those that this run has declared.
    pub places: FxHashMap<u32, Place>,
    /// How many allocas this run has lowered.
    pub next_slot: usize,
    /// Whether a variable was declared with narrower cells than it has now.
    pub has_narrow_cells: bool,
}

impl Variables {
    pub(super) fn count(&self) -> u32 {
        self.all.len() as u32
    }

    /// The state for another run.
    pub(super) fn undeclared(self) -> Self {
        Self { places: FxHashMap::default(), next_slot: 0, has_narrow_cells: false, ..self }
    }

    fn add(&mut self, variable: Variable) -> u32 {
        self.all.push(variable);
        self.count() - 1
    }
}

attach! {
    AllocaOp => Lowering(alloca),
    GetGlobalPtrOp => Lowering(|l, op| {
        let name = l.this::<GetGlobalPtrOp>(op).global(l.ctx);
        let number = match l.variables.globals.get(&name) {
            Some(&number) => number,
            None => l.at(l.definitions[&name], |l| l.global(&name))?,
        };
        l.variables.globals.insert(name, number);
        l.start_of(number)
    }),
}

fn alloca(l: &mut Lowerer<'_>, op: Ptr<Operation>) -> Result<Vec<Scalar>> {
    let slot = l.variables.next_slot;
    if slot == l.variables.slots.len() {
        let count = l
            .known(l.operands(op)?[0].value)
            .ok_or_else(|| error!("must allocate a constant size in Vulkan"))?;
        let (ctx, element) = (&*l.ctx, l.this::<AllocaOp>(op).element_type(l.ctx));
        let is_loop =
            |op| Operation::is_op::<ForOp>(op, ctx) || Operation::is_op::<WhileOp>(op, ctx);
        let is_repeated = std::iter::successors(Some(op), |op| op.deref(ctx).get_parent_op(ctx))
            .take_while(|&outer| Function::of(ctx, outer).is_none())
            .any(is_loop);
        let variable = l.array_of(element, count, StorageClass::Function)?;
        let number =
            l.variables.add(Variable { repeated_slot: is_repeated.then_some(slot), ..variable });
        l.variables.slots.push(number);
    }
    // Only now: the next function is still lowered after an error.
    l.variables.next_slot += 1;
    let number = l.variables.slots[slot];
    if l.variables.all[number as usize].repeated_slot.is_some() && l.provenance.escapes(number) {
        return Err(outlives_iteration(
            "is in a loop, and its address goes into memory or an integer",
        ));
    }
    l.start_of(number)
}

/// One variable serves all the iterations of a loop, so no two of them may be told apart.
fn outlives_iteration(cause: &str) -> Diagnostic {
    error!("{cause}, but Vulkan has one variable for all iterations")
        .with_help("allocate in front of the loop")
}

impl Lowerer<'_> {
    fn start_of(&mut self, number: u32) -> Result<Vec<Scalar>> {
        self.declare(number)?;
        let value = self.constant(self.int(64), self.provenance.start_of(number));
        Ok(vec![Scalar { value, root: Some(Root::Variable(number)) }])
    }

    /// Checks a scalar that goes on to the next iteration of the loop whose allocas start at
    /// `first_slot`.
    pub(super) fn check_outlives_iteration(&self, next: Scalar, first_slot: usize) -> Result<()> {
        let members = next.root.map(|root| self.provenance.members(root)).unwrap_or_default();
        let slot = |number: u32| self.variables.all[number as usize].repeated_slot;
        if members.into_iter().flatten().any(|number| slot(number) >= Some(first_slot)) {
            return Err(outlives_iteration("carries a pointer to an alloca in its own body"));
        }
        Ok(())
    }

    /// A variable for `count` elements, with no name.
    fn array_of(&self, element: TypeHandle, count: u64, class: StorageClass) -> Result<Variable> {
        let cell = self.bytes(self.lowered(self.leaves(element)?[0])?);
        let bytes =
            self.size_of(element)?.checked_mul(count).and_then(|bytes| u32::try_from(bytes).ok());
        Ok(Variable {
            name: None,
            location: self.location.clone(),
            class,
            cell,
            bytes: Some(bytes.ok_or_else(|| error!("must be smaller than 4 GiB"))?),
            initial: None,
            is_copy: false,
            repeated_slot: None,
        })
    }

    fn global(&mut self, name: &Identifier) -> Result<u32> {
        let old = self.this::<GlobalOp>(self.definitions[name]);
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
        let count = shape
            .sizes()
            .iter()
            .fold(1u64, |count, &size| count.saturating_mul(size.cast_unsigned()));
        let mut variable = self.array_of(shape.element(), count, class)?;
        variable.name = Some(name.clone());
        if class == StorageClass::Workgroup && count == 0 {
            // Memory that the launch sizes is usually declared as bytes, and used as something else.
            let variable = Variable { cell: variable.cell.max(4), bytes: None, ..variable };
            let number =
                self.variables.launch_sized.unwrap_or_else(|| self.variables.add(variable));
            self.variables.launch_sized = Some(number);
            return Ok(number);
        }
        variable.initial = match initializer {
            Initializer::Elements(dense) if dense.is_zero() => Some(AttrObj::from(Null)),
            Initializer::Elements(dense) => {
                let (ctx, ty) = (&*self.ctx, self.int(8 * variable.cell));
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
        // Space 0, which a memref has by default, is shared on every other target.
        variable.is_copy = memory_space(self.ctx, memref).is_some_and(|space| {
            (&*space as &dyn Attribute).downcast_ref::<AddressSpace>().copied()
                == AddressSpace::new(0)
        });
        Ok(self.variables.add(variable))
    }
}
