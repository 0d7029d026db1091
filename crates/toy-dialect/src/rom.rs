//! A memory space with a rule of its own, and a machine that has it.

use pliron::context::Context;
use pliron::derive::{attr_interface_impl, pliron_attr};
use pliron_ptr::space::{AddressSpace, MemorySpace, Refusal, Usage};
use pliron_ptr::syntax::attr_syntax;
use pliron_ptr::target::{Memory, SpaceInfo, Target};

const ROM: SpaceInfo = SpaceInfo::new(1, "rom").memory(Memory::ReadOnly).within(&[0]).opencl(2);

/// `#toy.rom`: memory that is only read.
#[pliron_attr(name = "toy.rom", format, verifier = "succ")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct RomAttr;

attr_syntax!(RomAttr as "toy.rom");

#[attr_interface_impl]
impl MemorySpace for RomAttr {
    fn resolve(&self, target: &Target) -> Result<AddressSpace, Refusal> {
        match target.triple() {
            Some(_) => target.space_named(ROM.name).ok_or(Refusal::NotOnTarget),
            None => Ok(ROM.number),
        }
    }

    fn permits(&self, _: &Context, usage: &Usage<'_>) -> Result<(), Refusal> {
        if usage.writes() { Err(Refusal::ReadOnly) } else { Ok(()) }
    }
}

/// A board with 32-bit addresses, of which the ROM has 16-bit ones of its own.
pub(crate) fn board() -> Target {
    let layout = "e-p:32:32-p1:16:16".parse().expect("the layout is well formed");
    let mut board = Target::new("toy-unknown-none", layout);
    board.spaces = vec![SpaceInfo::new(0, "any").opencl(4), ROM];
    board.casts_freely = false;
    board
}
