//! Values and types as lists of scalars.

use pliron_ptr::dialect::MetadataType;
use pliron_ptr::{fat, memory_space, metadata_fields};
use smallvec::smallvec;
use tracel_rspirv::spirv::{Op, StorageClass};

use super::Lowerer;
use super::provenance::Root;
use crate::dialect::StorageClassAttr;
use crate::dialect::types::Kind;
use crate::prelude::*;

/// The most lanes in a vector.
pub(super) const MOST_LANES: u64 = 256;

/// One number or boolean of a lowered value.
///
/// An integer of a width that Vulkan lacks is held in the next that it has, its *container*, with
/// zeros above. A `bf16` is held as its bits, in an `i16`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scalar {
    pub(super) value: Value,
    /// For a pointer that is no address: the variables that it may point into.
    pub(super) root: Option<Root>,
}

pub(super) type Scalars = SmallVec<[Scalar; 1]>;
pub(super) type Types = SmallVec<[TypeHandle; 1]>;

impl From<Value> for Scalar {
    fn from(value: Value) -> Self {
        Self { value, root: None }
    }
}

impl Scalar {
    /// The value in the `spirv` dialect.
    pub fn value(self) -> Value {
        self.value
    }

    /// The value, for a use that cannot keep a pointer's variable. `doing` completes "cannot ...".
    pub(super) fn plain(self, doing: &str) -> Result<Value> {
        ensure!(
            self.root.is_none(),
            "cannot {doing} a pointer to a `constant` global, which has no address in Vulkan"
        );
        Ok(self.value)
    }
}

pub(super) fn values(scalars: &[Scalar]) -> Vec<Value> {
    scalars.iter().map(|scalar| scalar.value).collect()
}

impl Lowerer<'_> {
    /// The scalars that a value of the old code has become.
    pub fn scalars(&self, value: Value) -> Result<&[Scalar]> {
        let scalars = self.values.get(&value).map(Scalars::as_slice);
        scalars.ok_or_else(|| error!("uses a value that is not defined before it"))
    }

    /// The scalars of all the operands, in order.
    pub fn operands(&self, op: Ptr<Operation>) -> Result<Vec<Scalar>> {
        let each = op.operands(self.ctx).into_iter().map(|operand| self.scalars(operand));
        Ok(each.collect::<Result<SmallVec<[_; 3]>>>()?.concat())
    }

    /// The lanes of a value that goes to memory.
    pub(super) fn stored(&mut self, value: Value) -> Result<Vec<Value>> {
        let leaf = element_type(self.ctx, value.get_type(self.ctx));
        let lanes = Scalars::from(self.scalars(value)?);
        lanes.into_iter().map(|lane| self.escape(lane, leaf, "store")).collect()
    }

    /// Gives each value its share of the scalars, clears the spare bits of their containers, and
    /// gives each pointer that is no address a root.
    pub(super) fn bind(&mut self, values: &[Value], mut scalars: &[Scalar]) -> Result<()> {
        for &value in values {
            let leaves = self.leaves(value.get_type(self.ctx))?;
            let own = scalars.split_off(..leaves.len());
            let mut own =
                Scalars::from(own.ok_or_else(|| error!("was lowered to too few scalars"))?);
            for (scalar, leaf) in own.iter_mut().zip(leaves) {
                if let Some(width) =
                    self.integer_width(leaf).filter(|&width| width != container(width))
                {
                    let mask = (1 << width) - 1;
                    scalar.value = match self.known(scalar.value) {
                        Some(bits) => self.like(scalar.value, bits & mask),
                        None => self.by(Op::BitwiseAnd, scalar.value, mask),
                    };
                } else if scalar.root.is_none() {
                    scalar.root = self.root_for(scalar.value, leaf);
                }
            }
            self.values.insert(value, own);
        }
        Ok(())
    }

    /// The type in the old code of each scalar of `ty`. A fat pointer's data comes first.
    pub(super) fn leaves(&self, ty: TypeHandle) -> Result<Types> {
        let ctx = &*self.ctx;
        if let Some(shape) = Shape::of(ctx, ty) {
            let lanes = shape
                .count()
                .filter(|&lanes| shape.is_vector && shape.scalable == 0 && lanes <= MOST_LANES);
            let lanes = lanes.ok_or_else(|| {
                error!(
                    "uses {}, but only fixed vectors of at most {MOST_LANES} lanes can be lowered",
                    show(ctx, ty)
                )
            })?;
            return self.lowered(shape.element).map(|_| smallvec![shape.element; lanes as usize]);
        }
        let described = ir::downcast::<MetadataType>(ctx, ty).map(|metadata| metadata.of());
        if described.is_none() && !fat::is_fat(ctx, ty) {
            return self.lowered(ty).map(|_| smallvec![ty]);
        }
        fat::parts_of(ctx, described.unwrap_or(ty))?;
        let has_data = described.is_none() && !fat::is_indirect(ctx, ty);
        let data = has_data.then(|| fat::data_type(ctx, ty));
        let fields = metadata_fields(ctx, described.unwrap_or(ty)).into_iter();
        let stored = fields.filter(|field| field.is_stored()).map(|field| field.ty);
        Ok(data.into_iter().chain(stored).collect())
    }

    fn integer_width(&self, leaf: TypeHandle) -> Option<u32> {
        integer_width(self.ctx, leaf)
            .or_else(|| is_index(self.ctx, leaf).then(|| self.env.target.index_width()))
    }

    /// The bits in a leaf, which its scalar may have more of.
    pub(super) fn precision(&self, leaf: TypeHandle) -> u32 {
        let float = || FloatKind::of(self.ctx, leaf).map(FloatKind::width);
        self.integer_width(leaf).or_else(float).unwrap_or(64)
    }

    /// The type of each lane of an operand.
    pub(super) fn operand_leaf(&self, op: Ptr<Operation>, position: usize) -> TypeHandle {
        element_type(self.ctx, op.operand_type(self.ctx, position))
    }

    /// The type of the scalar for one leaf.
    pub(super) fn lowered(&self, leaf: TypeHandle) -> Result<TypeHandle> {
        // Here, as in LLVM, the sign is the op's and not the type's.
        let ty = if let Some(width @ 1..=64) = self.integer_width(leaf) {
            self.int(container(width))
        } else if self.is_pointer(leaf) {
            self.int(64)
        } else if FloatKind::of(self.ctx, leaf) == Some(FloatKind::BF16) {
            self.int(16)
        } else {
            leaf
        };
        let error = || {
            error!("uses {}, which Vulkan lacks", show(self.ctx, leaf))
                .with_help("use integers of at most 64 bits, f16, bf16, f32 and f64")
        };
        Kind::of(self.ctx, ty).filter(Kind::is_scalar).map(|_| ty).ok_or_else(error)
    }

    pub(super) fn is_pointer(&self, leaf: TypeHandle) -> bool {
        Kind::of(self.ctx, leaf).is_none() && memory_space(self.ctx, leaf).is_some()
    }

    /// The storage class of a pointer-like type.
    pub(super) fn class(&self, ty: TypeHandle) -> Result<StorageClass> {
        let target = &self.env.target;
        let space = memory_space(self.ctx, ty).ok_or_else(|| error!("needs a pointer"))?;
        let number = space.number(self.ctx, target)?;
        let class =
            target.space(number).and_then(|info| StorageClassAttr::named(info.storage_class?));
        let missing = || error!("uses {}, which has no storage class", target.show_space(number));
        let StorageClassAttr(class) = class.ok_or_else(missing)?;
        let width = target.layout().pointer(number).width;
        ensure!(
            width == 64 || class != StorageClass::PhysicalStorageBuffer,
            "uses a pointer of {width} bits by the data layout, but Vulkan's have 64"
        );
        Ok(class)
    }

    /// Whether a leaf is a pointer that is no address.
    pub(super) fn is_logical(&self, leaf: TypeHandle) -> Result<bool> {
        Ok(self.is_pointer(leaf) && self.class(leaf)? != StorageClass::PhysicalStorageBuffer)
    }

    /// The scalar for one lane of the result of `op`.
    pub(super) fn result_lane(&self, op: Ptr<Operation>) -> Result<TypeHandle> {
        self.lowered(self.leaves(op.result_type(self.ctx))?[0])
    }

    /// Calls `lower` on each lane of the operands. One that is no vector counts for every lane.
    pub(super) fn each_lane(
        &mut self,
        op: Ptr<Operation>,
        mut lower: impl FnMut(&mut Self, &[Scalar]) -> Result<Scalar>,
    ) -> Result<Vec<Scalar>> {
        let mut operands = SmallVec::<[Scalars; 3]>::new();
        for operand in op.operands(self.ctx) {
            operands.push(self.scalars(operand)?.into());
        }
        let lane = |lane: usize| {
            SmallVec::<[_; 3]>::from_iter(operands.iter().map(|all| all[lane % all.len()]))
        };
        let count = operands.iter().map(Scalars::len).max().unwrap_or(1);
        (0..count).map(|position| lower(self, &lane(position))).collect()
    }
}

/// The width of the SPIR-V type that holds an integer.
fn container(width: u32) -> u32 {
    if width == 1 { 1 } else { width.next_power_of_two().max(8) }
}
