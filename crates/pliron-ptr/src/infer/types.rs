//! Interned memory spaces, and types flattened to the pointers that they hold.

use alloc::rc::Rc;
use core::cell::RefCell;
use core::ops::Range;

use pliron::dyn_clone::clone_box;

use crate::flow::{self, Aggregate, Members};
use crate::layout;
use crate::prelude::*;
use crate::ptr_like::{is_bare_pointer, is_indirect};
use crate::space::{AddressSpace, MemorySpace};
use crate::target::Target;

/// The most pointers that one value or stack slot may hold and still be tracked.
pub(super) const MAX_LEAVES: usize = 64;

/// One spelling of a space. Two may have one number, yet allow different accesses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Space {
    spelling: u32,
    pub(super) number: AddressSpace,
}

/// A pointer in a value: the value itself, or a part of an aggregate.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leaf {
    pub(super) offset: i64,
    pub(super) size: i64,
    pub(super) space: Space,
    /// Its type, unless it is a bare pointer, which is the same in memory in every dialect.
    pub(super) shape: Option<TypeHandle>,
}

impl Leaf {
    /// Whether the leaf `cell` of a stack slot can hold this pointer. clang's HIP kernels store
    /// each global argument in a generic variable, with no cast.
    pub(super) fn fits(&self, target: &Target, cell: &Self) -> bool {
        let needs_no_cast = target.generic == Some(cell.space.number)
            && cell.shape.is_none()
            && flow::is_flat(target, self.space.number);
        self.shape == cell.shape && (self.space.number == cell.space.number || needs_no_cast)
    }
}

/// Where a type holds pointers.
#[derive(Debug, Default)]
pub(super) struct Contents {
    /// Empty if there are more than [`MAX_LEAVES`].
    pub(super) leaves: Vec<Leaf>,
    pub(super) size: Option<i64>,
    pub(super) alignment: Option<u64>,
    /// Whether the type is itself the one leaf, and so can be cast.
    pub(super) is_pointer: bool,
    /// Whether it holds pointers that are not among the leaves.
    is_opaque: bool,
}

type Memo<K, V> = RefCell<FxHashMap<K, Option<V>>>;

/// Memoized queries about types.
pub(super) struct Types<'a> {
    pub(super) target: &'a Target,
    spellings: RefCell<Vec<Box<dyn MemorySpace>>>,
    known: RefCell<FxHashMap<AttrObj, Space>>,
    contents: RefCell<FxHashMap<TypeHandle, Rc<Contents>>>,
    slots: Memo<(TypeHandle, u64), Rc<Contents>>,
    offsets: Memo<TypeHandle, Rc<[i64]>>,
    moved: Memo<(TypeHandle, Space), TypeHandle>,
    /// Whether indirect types keep their spaces, as they must once a value of one escapes. A cast
    /// copies its descriptor to the stack, which the original may outlive.
    pub(super) keeps_indirect: bool,
}

impl<'a> Types<'a> {
    pub(super) fn new(target: &'a Target) -> Self {
        let (spellings, known, contents, slots, offsets, moved, keeps_indirect) =
            Default::default();
        Self { target, spellings, known, contents, slots, offsets, moved, keeps_indirect }
    }

    fn space(&self, spelling: Box<dyn MemorySpace>) -> Option<Space> {
        let number = spelling.resolve(self.target).ok()?;
        let mut spellings = self.spellings.borrow_mut();
        Some(*self.known.borrow_mut().entry(spelling.clone()).or_insert_with(|| {
            spellings.push(spelling);
            Space { spelling: spellings.len() as u32 - 1, number }
        }))
    }

    /// The space that is spelled by its number.
    pub(super) fn numbered(&self, number: AddressSpace) -> Space {
        self.space(Box::new(number)).expect("a number resolves to itself")
    }

    pub(super) fn spelling(&self, space: Space) -> Box<dyn MemorySpace> {
        clone_box(&*self.spellings.borrow()[space.spelling as usize])
    }

    pub(super) fn is_generic(&self, space: Space) -> bool {
        self.target.generic == Some(space.number)
    }

    pub(super) fn in_space(
        &self,
        ctx: &Context,
        ty: TypeHandle,
        space: Space,
    ) -> Option<TypeHandle> {
        if self.keeps_indirect && is_indirect(ctx, ty) {
            return None;
        }
        let compute = || flow::in_space(ctx, self.target, ty, &*self.spelling(space));
        *self.moved.borrow_mut().entry((ty, space)).or_insert_with(compute)
    }

    pub(super) fn contents(&self, ctx: &Context, ty: TypeHandle) -> Rc<Contents> {
        if let Some(known) = self.contents.borrow().get(&ty) {
            return known.clone();
        }
        let contents = Rc::new(self.compute_contents(ctx, ty));
        self.contents.borrow_mut().insert(ty, contents.clone());
        contents
    }

    fn compute_contents(&self, ctx: &Context, ty: TypeHandle) -> Contents {
        let layout = layout::of(ctx, self.target, ty).ok();
        let size = layout.and_then(|layout| i32::try_from(layout.size).ok()).map(i64::from);
        let alignment = layout.map(|layout| layout.alignment);
        if let Some(space) = flow::space_of(ctx, ty).and_then(|space| self.space(space)) {
            let shape = Some(ty).filter(|&ty| !is_bare_pointer(ctx, ty));
            let leaves = vec![Leaf { offset: 0, size: size.unwrap_or(0), space, shape }];
            return Contents { leaves, size, alignment, is_pointer: true, is_opaque: false };
        }
        let leaves = match members(ctx, ty) {
            None => Some(Vec::new()),
            Some(Members::Array(element, count)) => self.repeated(ctx, element, count),
            Some(Members::Struct(fields) | Members::Packed(fields)) => {
                self.field_offsets(ctx, ty).and_then(|offsets| {
                    self.gather(ctx, fields.into_iter().zip(offsets.iter().copied()))
                })
            }
        };
        Contents {
            is_opaque: leaves.is_none(),
            leaves: leaves.unwrap_or_default(),
            size,
            alignment,
            is_pointer: false,
        }
    }

    /// The leaves of these parts at these offsets, unless there are too many.
    fn gather(
        &self,
        ctx: &Context,
        parts: impl Iterator<Item = (TypeHandle, i64)>,
    ) -> Option<Vec<Leaf>> {
        let mut leaves = Vec::new();
        for (ty, start) in parts {
            let part = self.contents(ctx, ty);
            leaves.extend(
                part.leaves.iter().map(|&leaf| Leaf { offset: start + leaf.offset, ..leaf }),
            );
            if part.is_opaque || leaves.len() > MAX_LEAVES {
                return None;
            }
        }
        Some(leaves)
    }

    fn repeated(&self, ctx: &Context, element: TypeHandle, count: u64) -> Option<Vec<Leaf>> {
        let one = self.contents(ctx, element);
        let count = if one.leaves.is_empty() { count.min(1) } else { count };
        let size = one.size?;
        self.gather(ctx, (0..count).map(|position| (element, position.cast_signed() * size)))
    }

    /// Where a stack slot of `count` elements may hold pointers, if anywhere.
    pub(super) fn slot(
        &self,
        ctx: &Context,
        element: TypeHandle,
        count: u64,
    ) -> Option<Rc<Contents>> {
        let compute = || self.compute_slot(ctx, element, count).map(Rc::new);
        self.slots.borrow_mut().entry((element, count)).or_insert_with(compute).clone()
    }

    fn compute_slot(&self, ctx: &Context, element: TypeHandle, count: u64) -> Option<Contents> {
        let size = self.contents(ctx, element).size?.checked_mul(count.try_into().ok()?)?;
        let byte = match members(ctx, element) {
            Some(Members::Array(byte, _)) => byte,
            _ => element,
        };
        let leaves = if integer_width(ctx, byte) == Some(8) {
            self.words(size)?
        } else {
            self.repeated(ctx, element, count)?
        };
        (!leaves.is_empty()).then(|| Contents { leaves, size: Some(size), ..Contents::default() })
    }

    /// rustc gives every slot the type of bytes, so any word of such a slot may be a pointer.
    fn words(&self, size: i64) -> Option<Vec<Leaf>> {
        let space = self.numbered(self.target.generic?);
        let word = i64::from(self.target.layout().pointer(space.number).width.div_ceil(8));
        let leaf = |position| Leaf { offset: position * word, size: word, space, shape: None };
        (size / word <= MAX_LEAVES as i64).then(|| (0..size / word).map(leaf).collect())
    }

    /// The offset of each field of a struct.
    pub(super) fn field_offsets(&self, ctx: &Context, ty: TypeHandle) -> Option<Rc<[i64]>> {
        let compute = || {
            let offsets = layout::field_offsets(ctx, self.target, ty)?;
            offsets.into_iter().map(|start| i32::try_from(start).ok().map(i64::from)).collect()
        };
        self.offsets.borrow_mut().entry(ty).or_insert_with(compute).clone()
    }

    /// Which of an aggregate's leaves are in the member at `path`, unless the aggregate is opaque.
    pub(super) fn leaves_at(
        &self,
        ctx: &Context,
        mut ty: TypeHandle,
        path: &[u32],
    ) -> Option<Range<u32>> {
        match &*self.contents(ctx, ty) {
            Contents { is_opaque: true, .. } => return None,
            Contents { leaves, .. } if leaves.is_empty() => return Some(0..0),
            _ => {}
        }
        let count = |ty| self.contents(ctx, ty).leaves.len() as u32;
        let mut start = 0;
        for &position in path {
            (ty, start) = match members(ctx, ty)? {
                Members::Array(element, _) => (element, start + position * count(element)),
                Members::Struct(fields) | Members::Packed(fields) => {
                    let before = fields.iter().take(position as usize).map(|&field| count(field));
                    (*fields.get(position as usize)?, start + before.sum::<u32>())
                }
            };
        }
        Some(start..start + count(ty))
    }
}

fn members(ctx: &Context, ty: TypeHandle) -> Option<Members> {
    (model::of_type::<Aggregate>(ctx, ty)?.0)(&*ty.deref(ctx))
}
