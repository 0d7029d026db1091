//! A pointer type's `memorySpace`, which LLVM and MLIR spell as a size and a DWARF address class.

use pliron_ptr::space;

use crate::metadata::{Kind, Node, Operand, Store};
use crate::prelude::*;

/// The position and value of each field of a pointer type that says that it is in `space`.
pub(crate) fn fields(target: &Target, space: AddressSpace) -> [(usize, Operand); 2] {
    let (width, class) =
        (target.layout().pointer(space).width, target.space(space).and_then(|info| info.dwarf));
    [("size", Some(width)), ("dwarfAddressSpace", class)].map(|(name, value)| {
        let position = Kind::DerivedType.position(name).expect("a derived type has this field");
        (position, value.map_or(Operand::Null, |value| Operand::Number(value.into())))
    })
}

/// The operands of `node` on `target`, if it is a pointer type that names its space.
pub(crate) fn on_target(
    ctx: &Context,
    store: &Store,
    node: Node,
    target: &Target,
) -> Result<Option<Vec<Operand>>> {
    const KIND: Kind = Kind::DerivedType;
    // The space is the last field, so most nodes end before it.
    let operands = store.operands(node);
    let (Some(KIND), Some(&Operand::Constant(space))) =
        (store.kind(node), operands.get(KIND.fields().len() - 1))
    else {
        return Ok(None);
    };
    let space = space::from_attr(ctx, store.attribute(space).clone())?.number(ctx, target)?;
    let mut operands = operands[..KIND.fields().len() - 1].to_vec();
    for (position, value) in fields(target, space) {
        ensure!(
            [Operand::Null, value].contains(&operands[position]),
            "{} has a `{}` that is not that of {} on {target}",
            store.describe(node),
            KIND.fields()[position].mlir_name,
            target.show_space(space),
        );
        operands[position] = value;
    }
    Ok(Some(operands))
}
