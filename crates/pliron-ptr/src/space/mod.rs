//! Memory spaces: the attributes that decide what may be done through a pointer.

mod access;
mod atomic;
mod attrs;
mod usage;

use core::fmt;

use pliron::attribute::boxed_attr_cast;
use pliron::derive::attr_interface;
use pliron_ptr_syntax::builtin::integer_value;

pub use access::{Access, AccessKind, Alignment, check_atomic_type};
pub(crate) use atomic::ORDERINGS;
pub use atomic::{AtomicKind, Ordering};
pub use attrs::{AmdgpuSpace, GenericSpace, NvvmSpace, Portable, Unsized};
pub use usage::{Refusal, Usage};

use crate::prelude::*;
use crate::target::Target;

/// An attribute that names a memory space.
///
/// A use of a pointer must pass two checks: the space's own rules, and the
/// [target's](Target::permits) for the number that the space has there.
///
/// ```
/// use pliron::context::Context;
/// use pliron::derive::{attr_interface_impl, pliron_attr};
/// use pliron_ptr::space::{AddressSpace, MemorySpace, Refusal, Usage};
/// use pliron_ptr::target::Target;
///
/// #[pliron_attr(name = "doc.rom", format, verifier = "succ")]
/// #[derive(Clone, Debug, PartialEq, Eq, Hash)]
/// struct Rom;
/// pliron_ptr::syntax::attr_syntax!(Rom as "doc.rom");
///
/// #[attr_interface_impl]
/// impl MemorySpace for Rom {
///     fn resolve(&self, target: &Target) -> Result<AddressSpace, Refusal> {
///         target.space_named("flash").ok_or(Refusal::NotOnTarget)
///     }
///
///     fn permits(&self, _: &Context, usage: &Usage<'_>) -> Result<(), Refusal> {
///         if usage.writes() { Err(Refusal::ReadOnly) } else { Ok(()) }
///     }
/// }
///
/// assert_eq!(Rom.resolve(&Target::for_triple("avr").unwrap()).map(u32::from), Ok(1));
/// ```
#[attr_interface]
pub trait MemorySpace {
    /// Which of the target's spaces this is.
    fn resolve(&self, target: &Target) -> Result<AddressSpace, Refusal>;

    /// Whether the space's own rules allow `usage`.
    fn permits(&self, _ctx: &Context, _usage: &Usage<'_>) -> Result<(), Refusal> {
        Ok(())
    }

    /// Whether the space's own rules for `target` allow `usage`, once [`permits`](Self::permits)
    /// has. A module with no target is not asked.
    fn permits_on(
        &self,
        _ctx: &Context,
        _target: &Target,
        _usage: &Usage<'_>,
    ) -> Result<(), Refusal> {
        Ok(())
    }

    /// OpenCL's number for this space: 0 private, 1 global, 2 constant, 3 local, 4 generic.
    fn opencl_number(&self, target: &Target) -> Option<u32> {
        let space = self.resolve(target).ok()?;
        target.space(space).map_or((target.generic == Some(space)).then_some(4), |info| info.opencl)
    }

    #[doc(hidden)]
    fn verify(_attr: &dyn Attribute, _ctx: &Context) -> pliron::result::Result<()>
    where
        Self: Sized,
    {
        Ok(())
    }
}

impl dyn MemorySpace {
    /// Whether both the space and the target allow `usage`.
    pub fn check(&self, ctx: &Context, target: &Target, usage: &Usage<'_>) -> Result<(), Refusal> {
        self.permits(ctx, usage)?;
        if target.triple().is_some() {
            self.permits_on(ctx, target, usage)?;
        }
        target.permits(self.resolve(target)?, usage)?;
        match usage {
            Usage::Access(access) => target.permits_size(ctx, access),
            _ => Ok(()),
        }
    }

    /// [`resolve`](MemorySpace::resolve), with the refusal as an error for the user.
    pub fn number(&self, ctx: &Context, target: &Target) -> Result<AddressSpace> {
        self.resolve(target).map_err(|refusal| {
            refusal.explain(format_args!("cannot use {} on {target}", show_attr(ctx, self)))
        })
    }
}

impl<T: MemorySpace> From<T> for Box<dyn MemorySpace> {
    fn from(space: T) -> Self {
        Box::new(space)
    }
}

/// Lets a type that holds a space derive `PartialEq`, which would move out of the box without it.
impl PartialEq<&Self> for Box<dyn MemorySpace> {
    fn eq(&self, other: &&Self) -> bool {
        **self == ***other
    }
}

/// `attr` as a memory space. An integer stands for the [`AddressSpace`] of that number.
pub fn from_attr(ctx: &Context, attr: AttrObj) -> Result<Box<dyn MemorySpace>> {
    if let Some(number) = integer_value(ctx, &*attr) {
        return Ok(Box::new(AddressSpace::try_from(number)?));
    }
    boxed_attr_cast(attr.clone())
        .ok_or_else(|| error!("{} is no memory space", show_attr(ctx, &*attr)))
}

/// `#llvm.address_space<N>`: a space by the number that LLVM gives it, which has 24 bits.
#[pliron::derive::pliron_attr(name = "ptr.address_space", format = "`<` $0 `>`")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AddressSpace(pub(crate) u32);

impl AddressSpace {
    /// Space 0, which a pointer or memref is in if it names none.
    pub const DEFAULT: Self = Self(0);
    /// The largest space.
    pub const MAX: Self = Self((1 << 24) - 1);

    /// The space with this number, if it has at most 24 bits.
    pub const fn new(number: u32) -> Option<Self> {
        if number <= Self::MAX.0 { Some(Self(number)) } else { None }
    }
}

impl TryFrom<i128> for AddressSpace {
    type Error = Diagnostic;

    fn try_from(number: i128) -> Result<Self> {
        let space = number.try_into().ok().and_then(Self::new);
        space.ok_or_else(|| {
            error!("the address space {number} is out of range")
                .with_help(format!("a space has 24 bits: use a number from 0 to {}", Self::MAX))
        })
    }
}

impl From<AddressSpace> for u32 {
    fn from(space: AddressSpace) -> Self {
        space.0
    }
}

impl fmt::Display for AddressSpace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl pliron::common_traits::Verify for AddressSpace {
    fn verify(&self, _: &Context) -> pliron::result::Result<()> {
        Ok(Self::try_from(i128::from(self.0)).map(drop)?)
    }
}
