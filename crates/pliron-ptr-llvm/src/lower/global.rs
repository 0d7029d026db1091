//! Globals.

use pliron::builtin::attributes::BoolAttr;
use pliron_llvm::attributes::{AddressSpaceAttr, AlignmentAttr, LinkageAttr};
use pliron_llvm::ops as llvm;
use pliron_ptr_std::func::{self, NAME};
use pliron_ptr_std::memref::{self, Initializer, MemRefType};

use super::control::address_of;
use super::{Lowerer, Lowering};
use crate::ir::address::type_in;
use crate::ir::global::{CONSTANT, INITIALIZER, LINKAGE, SPACE, TYPE};
use crate::ir::symbol::reveal_name;
use crate::ir::{constant, modifiers};
use crate::prelude::*;

attach! {
    memref::GlobalOp => Lowering(lower_global),
    memref::GetGlobalPtrOp => Lowering(|l| {
        let (name, ty) = (l.this::<memref::GetGlobalPtrOp>().global(l.ctx), l.result_type());
        let home = l.pointer_type(home_of(&l.env.target, l.space_of(ty)));
        let address = l.build_value(&mut address_of(l.ctx, name, home));
        let address = l.space_cast(address, ty);
        l.finish(&[address])
    }),
    llvm::GlobalOp => Lowering(|l| {
        let (op, env) = (l.op, l.env);
        let ty = l.lower_type(type_in(l.ctx, op, &TYPE))?;
        if let Some(value) = INITIALIZER.with(l.ctx, op, |value| constant::typed(l.ctx, value, ty)) {
            INITIALIZER.set(l.ctx, op, value? as AttrObj);
        }
        reveal_name(l.ctx, op);
        l.state.retype_fields(l.rewriter.ctx, op, env)
    }),
}

/// Where a global that is used through `space` lives. No memory is in a GPU's generic space itself.
fn home_of(target: &Target, space: AddressSpace) -> AddressSpace {
    if target.is_gpu() && target.generic == Some(space) {
        target.layout().global_space()
    } else {
        space
    }
}

fn lower_global(l: &mut Lowerer<'_>) -> Result<()> {
    let (global, target) = (l.this::<memref::GlobalOp>(), &l.env.target);
    let memref = ir::downcast::<MemRefType>(l.ctx, global.ty(l.ctx))
        .expect("a verified global is a memref")
        .clone();
    let space = home_of(target, memref.space().number(l.ctx, target)?);
    // The verifier lets Vulkan's pass, which only the SPIR-V back end can place.
    target.check_global(space).map_err(|problem| l.op.blame(l.ctx, problem))?;
    if memref.layout().is_some() {
        return Err(error!("a global cannot be a memref with a layout")
            .with_help("make one without, and take a `memref.subview` of it"));
    }
    let element = l.lower_type(memref.element())?;
    let mut ty =
        memref.sizes().iter().rev().fold(element, |inner, &size| {
            ArrayType::get(l.ctx, inner, size.cast_unsigned()).into()
        });
    let (mut initializer, ctx) = (global.initializer(l.ctx), &*l.ctx);
    let mut alignment = global.alignment(ctx).map(|alignment| alignment.bytes());
    // No other module can define a workgroup's memory for this one.
    let is_of_launch = target.sharing(space).is_made_at_launch();
    if is_of_launch && initializer == Initializer::External && !func::is_public(ctx, l.op) {
        initializer = Initializer::Uninitialized;
    }
    // Workgroup memory of size 0 is sized at launch, which LLVM says by an external `[0 x T]`.
    if memref.sizes().contains(&0) && is_of_launch {
        (initializer, ty) = (Initializer::External, ArrayType::get(ctx, element, 0).into());
        // A kernel views it as it likes, so it is aligned for any vector, as in CUDA.
        alignment = alignment.or(Some(16));
    }
    let is_external = func::is_public(ctx, l.op) || initializer == Initializer::External;
    let mut op = OpBuilder::new::<llvm::GlobalOp>();
    op.set(
        ctx,
        &NAME,
        IdentifierAttr::new(symbol::defined_by(ctx, l.op).expect("a verified global has a name")),
    )
    .set(ctx, &TYPE, TypeAttr::new(ty))
    .set(
        ctx,
        &LINKAGE,
        if is_external { LinkageAttr::ExternalLinkage } else { LinkageAttr::PrivateLinkage },
    )
    .set_some(ctx, &SPACE, (space != AddressSpace::DEFAULT).then(|| AddressSpaceAttr(space.into())))
    .set(ctx, &CONSTANT, BoolAttr::new(global.is_constant(ctx)))
    .set_some(ctx, &modifiers::ALIGNMENT, alignment.map(AlignmentAttr));
    if let Initializer::Elements(elements) = &initializer {
        op.set(ctx, &INITIALIZER, constant::typed(ctx, elements, ty)? as AttrObj);
    }
    func::VISIBILITY.clear(ctx, l.op);
    let new = l.build(&mut op);
    reveal_name(l.ctx, new);
    if initializer == Initializer::Uninitialized {
        let undefined = l.apply::<llvm::UndefOp>(&[], ty);
        let end = l.build(OpBuilder::new::<llvm::ReturnOp>().group(&[undefined]));
        let (region, block) =
            (Operation::add_region(new, l.ctx), BasicBlock::new(l.ctx, None, Vec::new()));
        block.insert_at_back(region, l.ctx);
        for op in undefined.defining_op().into_iter().chain([end]) {
            op.unlink(l.ctx);
            op.insert_at_back(block, l.ctx);
        }
    }
    l.replace_with(new)
}
