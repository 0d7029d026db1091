//! What a target's table allows. llc compiles most of what is refused here with no diagnostic.

use super::{Atomics, Memory, Sharing, Target};
use crate::layout::{self, Layout};
use crate::prelude::*;
use crate::space::Ordering;
use crate::space::{Access, AccessKind, AddressSpace, Refusal, Usage};

impl Target {
    /// Whether the target allows `usage` of a pointer in `space`.
    pub fn permits(&self, space: AddressSpace, usage: &Usage<'_>) -> Result<(), Refusal> {
        let info = self.space(space);
        let is_cast = !matches!(usage, Usage::Access(_));
        if self.lacks(space) && !(is_cast && self.casts_unlisted_spaces) {
            return Err(Refusal::NotOnTarget);
        }
        match (usage, info) {
            (Usage::CastTo(other), _) => self.permits_cast(space, other.resolve(self)?),
            (Usage::CastFrom(other), _) => self.permits_cast(other.resolve(self)?, space),
            (Usage::IntegerCast, Some(info))
                if info.is_logical
                    || !self.is_gpu() && matches!(info.memory, Memory::Handle | Memory::ByName) =>
            {
                Err(Refusal::NotIntegral)
            }
            (Usage::Access(access), Some(info)) => match (info.memory, info.atomics, access.kind) {
                (Memory::Handle, ..)
                | (Memory::AtomicOnly, _, AccessKind::Load | AccessKind::Store) => {
                    Err(Refusal::Handle)
                }
                (Memory::ReadOnly, ..) if usage.writes() => Err(Refusal::ReadOnly),
                (_, Atomics::None, AccessKind::Load | AccessKind::Store)
                    if access.ordering == Ordering::NotAtomic =>
                {
                    Ok(())
                }
                (_, Atomics::None, _)
                | (_, Atomics::NoCompareExchange, AccessKind::CompareExchange) => {
                    Err(Refusal::NoAtomics)
                }
                _ => Ok(()),
            },
            _ => Ok(()),
        }
    }

    /// Whether only the layout knows `space`. A front end tags its pointers so, as Julia does those
    /// that it collects, and removes the tags before the back end runs.
    fn is_front_end_space(&self, space: AddressSpace) -> bool {
        self.space(space).is_none() && self.layout().declares(space)
    }

    fn lacks(&self, space: AddressSpace) -> bool {
        self.has_only_listed_spaces && self.space(space).is_none() && !self.layout().declares(space)
    }

    /// Whether every address of `inner` is also one of `outer`. The generic space of a GPU is
    /// taken to enclose a space of which nothing is known.
    pub fn encloses(&self, outer: AddressSpace, inner: AddressSpace) -> bool {
        outer == inner
            || self
                .space(inner)
                .map_or(self.generic == Some(outer), |info| info.within.contains(&outer.into()))
    }

    /// Whether a pointer can be cast from one space to another.
    pub fn permits_cast(&self, from: AddressSpace, to: AddressSpace) -> Result<(), Refusal> {
        if self.is_front_end_space(from) || self.is_front_end_space(to) {
            return Ok(());
        }
        let is_known = |space| self.space(space).is_some() || self.casts_unlisted_spaces;
        if !(self.casts_freely || from == to || is_known(from) && is_known(to)) {
            return Err(Refusal::NotOnTarget);
        }
        let one_way = self.space(from).is_some_and(|info| info.casts_to.contains(&to.into()));
        let allowed =
            self.casts_freely || one_way || self.encloses(from, to) || self.encloses(to, from);
        allowed.then_some(()).ok_or(Refusal::Disjoint)
    }

    /// Checks that a cast keeps the memory that is pointed at. One that the target merely
    /// [permits](Self::permits_cast) may keep only the address, as C's does.
    pub(crate) fn check_same_memory(&self, from: AddressSpace, to: AddressSpace) -> Result<()> {
        let is_apart = |space| self.space(space).is_some_and(|info| info.is_apart);
        if from == to || !is_apart(from) && !is_apart(to) {
            return Ok(());
        }
        let attempt = format!(
            "cannot cast from {} to {} on {self}",
            self.show_space(from),
            self.show_space(to)
        );
        Err(Refusal::Disjoint.explain_in(Some(from), attempt).with_help(
            "copy the data to the other space, or go through `ptr.ptr_to_int` to keep only the address",
        ))
    }

    /// Whether the target has an access of this width and alignment. A CPU calls a library for an
    /// atomic one that is not aligned to its size, and a GPU has none to call.
    pub(crate) fn permits_size(&self, ctx: &Context, access: &Access) -> Result<(), Refusal> {
        if access.ordering == Ordering::NotAtomic {
            return Ok(());
        }
        let Ok(Layout { size, .. }) = layout::of(ctx, self, access.ty) else { return Ok(()) };
        if let Some(widest) = self.widest_atomic.filter(|&bits| size > u64::from(bits / 8)) {
            return Err(Refusal::AtomicWidth { widest });
        }
        let is_short = access.alignment.is_some_and(|stated| u64::from(stated.bytes()) < size);
        if self.is_gpu() && is_short { Err(Refusal::Misaligned) } else { Ok(()) }
    }

    /// Checks that there is a heap, and that a pointer in `space` reaches all of it.
    pub fn check_heap(&self, space: AddressSpace) -> Result<()> {
        let help = match self.sharing(space) {
            Sharing::Workgroup => {
                "use a workgroup attribution of the `gpu.func`, or a `memref.global`"
            }
            _ => "use `memref.alloca`, a `memref.global`, or memory that the caller passes",
        };
        if !self.has_heap {
            return Err(error!("needs a heap, which {self} lacks").with_help(help));
        }
        let heap = self.generic.unwrap_or_default();
        let width = |space| self.layout().pointer(space).width;
        let is_plain = self.space(space).is_none_or(|info| {
            info.memory == Memory::Writable && info.sharing == Sharing::Program && !info.is_apart
        });
        if is_plain && width(space) >= width(heap) && self.permits_cast(heap, space).is_ok() {
            return Ok(());
        }
        Err(error!("needs a heap in {}, which {self} lacks", self.show_space(space))
            .with_help(help))
    }

    /// The space in which to put a stack slot that is wanted in `space`; a cast bridges the two.
    pub fn stack_space_for(&self, space: AddressSpace) -> Result<AddressSpace> {
        let stack = self.layout().alloca_space();
        let is_private = self.portable.contains(&(crate::space::Portable::Private, space));
        match self.triple() {
            None if stack == AddressSpace::DEFAULT => Ok(space),
            _ if self.casts_freely && self.generic == Some(space) => Ok(stack),
            _ if self.encloses(space, stack) || is_private => Ok(stack),
            _ => Err(self.wrong_stack(space)),
        }
    }

    /// Checks that the stack is in `space`.
    pub fn check_stack(&self, space: AddressSpace) -> Result<()> {
        let unknown =
            self.triple().is_none() && self.layout().alloca_space() == AddressSpace::DEFAULT;
        let is_stack = space == self.layout().alloca_space() || self.physical_stack == Some(space);
        // Such a slot becomes a local variable.
        let is_named = self.space(space).is_some_and(|info| info.memory == Memory::ByName);
        if unknown || is_stack || is_named { Ok(()) } else { Err(self.wrong_stack(space)) }
    }

    fn wrong_stack(&self, space: AddressSpace) -> Diagnostic {
        let stack = self.show_space(self.layout().alloca_space());
        self.misplaced("allocates in", space, format!("but the stack of {self} is in {stack}"))
            .with_help("allocate there and cast the pointer, or use a global for memory that threads share")
    }

    /// The error "`attempt` the space, `objection`".
    fn misplaced(&self, attempt: &str, space: AddressSpace, objection: String) -> Diagnostic {
        let error = error!("{attempt} {}, {objection}", self.show_space(space));
        Refusal::Misplaced.classify(Some(space), error)
    }

    fn check_exists(&self, attempt: &str, space: AddressSpace) -> Result<()> {
        if !self.lacks(space) {
            return Ok(());
        }
        let attempt = format!("{attempt} {} on {self}", self.show_space(space));
        Err(Refusal::NotOnTarget.explain_in(Some(space), attempt))
    }

    /// Checks that a global can be in `space`.
    pub fn check_global(&self, space: AddressSpace) -> Result<()> {
        self.check_exists("cannot be in", space)?;
        let flaw = match self.space(space) {
            Some(info) if info.refuses_globals => "holds no globals",
            Some(info) if info.sharing == Sharing::Thread => "is private to each thread",
            _ => return Ok(()),
        };
        let error = self.misplaced("cannot be in", space, format!("which {flaw} on {self}"));
        Err(error.with_help("put it in global or constant memory, or use a stack slot"))
    }

    /// Checks that a global in `space` can have an initial value.
    pub fn check_initializer(&self, space: AddressSpace) -> Result<()> {
        if !self.sharing(space).is_made_at_launch() {
            return Ok(());
        }
        let attempt = "has an initializer, but memory in";
        let error = error!("{attempt} {} starts undefined on {self}", self.show_space(space));
        let help = "leave the global uninitialized, and store to it in the kernel before a barrier";
        Err(Refusal::Misplaced.classify(Some(space), error.with_help(help)))
    }

    /// Checks that an object of `count` elements of a type is no larger than `space`.
    pub fn check_size(
        &self,
        ctx: &Context,
        space: AddressSpace,
        element: TypeHandle,
        count: u128,
    ) -> Result<()> {
        let width = self.layout().pointer(space).index_width.min(64);
        let Ok(element) = layout::of(ctx, self, element) else { return Ok(()) };
        let size = count.saturating_mul(element.size.into());
        if size >> width == 0 {
            return Ok(());
        }
        let space = self.show_space(space);
        Err(error!("has {size} bytes, but an address in {space} has only {width} bits on {self}")
            .of_kind(ErrorKind::Limit(u64::MAX >> (64 - width)))
            .with_help("make it smaller, or put it in a space with wider addresses"))
    }

    /// Checks that a kernel can be given a pointer in `space`.
    pub fn check_kernel_argument(&self, space: AddressSpace) -> Result<()> {
        self.check_exists("cannot point into", space)?;
        if self.sharing(space) != Sharing::Thread {
            return Ok(());
        }
        let objection = format!(
            "which is private to each thread on {self}, so no host can pass it to a kernel"
        );
        let error = self.misplaced("points into", space, objection);
        Err(error
            .with_help("use a pointer to global or constant memory, or pass the data by value"))
    }
}
