//! One row of a target's table.

use super::Scope;
use crate::space::AddressSpace;

/// What is behind a pointer in a space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Memory {
    /// Memory that can be read and written.
    Writable,
    /// Memory that can only be read.
    ReadOnly,
    /// Memory that only atomic read-modify-write operations reach.
    AtomicOnly,
    /// Variables that are reached by name, never through a pointer that was passed around.
    ByName,
    /// Nothing that a load or store reaches: the pointer is a handle.
    Handle,
}

/// Which atomic read-modify-write operations a space has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Atomics {
    /// All.
    All,
    /// All but compare-exchange.
    NoCompareExchange,
    /// None, not even an atomic load.
    None,
}

/// Who sees a space's memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Sharing {
    /// The whole program.
    Program,
    /// One cluster of workgroups.
    Cluster,
    /// One workgroup.
    Workgroup,
    /// One thread.
    Thread,
}

impl Sharing {
    /// The narrowest scope that has every thread which sees the memory.
    pub fn scope(self) -> Scope {
        match self {
            Self::Program => Scope::System,
            Self::Cluster => Scope::Cluster,
            Self::Workgroup => Scope::Workgroup,
            Self::Thread => Scope::Thread,
        }
    }

    /// Whether a launch makes the memory. Before that it has neither a value nor an address.
    pub fn is_made_at_launch(self) -> bool {
        matches!(self, Self::Cluster | Self::Workgroup)
    }
}

/// The null pointer of a space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Null {
    /// All bits are zero.
    Zero,
    /// All bits are one, and 0 is an address like any other.
    AllOnes,
    /// Whatever the generic null becomes when it is cast to the space.
    FromGeneric,
}

/// What a target knows of one space. Its widths are in the target's layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct SpaceInfo {
    /// Its number.
    pub number: AddressSpace,
    /// Its name, which is one token, or empty.
    pub name: &'static str,
    /// What is behind its pointers.
    pub memory: Memory,
    /// Its atomics.
    pub atomics: Atomics,
    /// Who sees it.
    pub sharing: Sharing,
    /// Its null.
    pub null: Null,
    /// The spaces that hold all its addresses. Casts go both ways between it and these.
    pub within: &'static [u32],
    /// Further spaces that its pointers can be cast to, but not back from.
    pub casts_to: &'static [u32],
    /// Whether its addresses mean other memory in every other space, though LLVM casts them.
    pub is_apart: bool,
    /// Whether its pointers are logical: they have no address, and cannot be cast to integers.
    pub is_logical: bool,
    /// Whether the bits of its pointers are also the generic address of the same memory, where the
    /// two are equally wide.
    pub is_flat: bool,
    /// Whether what an address means depends on the function that uses it. No pass may then move a
    /// generic pointer into the space.
    pub is_per_function: bool,
    /// Whether the back end drops `volatile` from an access.
    pub drops_volatile: bool,
    /// Whether only the host fills it, so that each generic pointer in it is to global memory.
    pub is_filled_by_host: bool,
    /// Whether no global variable can be in it.
    pub refuses_globals: bool,
    /// OpenCL's number for it.
    pub opencl: Option<u32>,
    /// DWARF's address class for it.
    pub dwarf: Option<u32>,
    /// SPIR-V's storage class for it.
    pub storage_class: Option<&'static str>,
}

macro_rules! setters {
    ($($field:ident: $ty:ty => $value:expr;)+) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](#structfield.", stringify!($field), ").")]
        #[must_use]
        pub const fn $field(mut self, $field: $ty) -> Self {
            self.$field = $value;
            self
        }
    )+};
}

macro_rules! flags {
    ($($method:ident => $field:ident;)+) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
        #[must_use]
        pub const fn $method(mut self) -> Self {
            self.$field = true;
            self
        }
    )+};
}

impl SpaceInfo {
    /// Ordinary memory that overlaps no other space.
    ///
    /// # Panics
    /// If `number` has more than 24 bits.
    pub const fn new(number: u32, name: &'static str) -> Self {
        Self {
            number: AddressSpace::new(number).expect("a space has 24 bits"),
            name,
            memory: Memory::Writable,
            atomics: Atomics::All,
            sharing: Sharing::Program,
            null: Null::Zero,
            within: &[],
            casts_to: &[],
            is_apart: false,
            is_logical: false,
            is_flat: false,
            is_per_function: false,
            drops_volatile: false,
            is_filled_by_host: false,
            refuses_globals: false,
            opencl: None,
            dwarf: None,
            storage_class: None,
        }
    }

    /// Whether it is SPIR-V's storage class of buffers that are reached by address.
    pub fn is_physical_storage_buffer(&self) -> bool {
        self.storage_class == Some("PhysicalStorageBuffer")
    }

    setters! {
        memory: Memory => memory;
        atomics: Atomics => atomics;
        sharing: Sharing => sharing;
        null: Null => null;
        within: &'static [u32] => within;
        casts_to: &'static [u32] => casts_to;
        opencl: u32 => Some(opencl);
        dwarf: u32 => Some(dwarf);
        storage_class: &'static str => Some(storage_class);
    }

    flags! {
        apart => is_apart;
        logical => is_logical;
        flat => is_flat;
        per_function => is_per_function;
        without_volatile => drops_volatile;
        filled_by_host => is_filled_by_host;
        without_globals => refuses_globals;
    }
}
