//! Constant pointers, offsets, comparisons and casts.

use pliron_llvm::attributes::{GepNoWrapFlags, ICmpPredicateAttr, IntegerOverflowFlagsAttr};
use pliron_llvm::ops as llvm;
use pliron_ptr::dialect::*;
use pliron_ptr::layout;
use pliron_ptr::target::Null;
use pliron_ptr_syntax::builtin::with_element;

use super::{Lowerer, Lowering};
use crate::ir::address::{GepIndex, element_pointer};
use crate::ir::arithmetic::OVERFLOW;
use crate::ir::types::SIZED;
use crate::prelude::*;

attach! {
    ConstantOp => Lowering(constant),
    PtrAddOp => Lowering(|l| offset(l, l.integer_type(8), l.this::<PtrAddOp>().flags(l.ctx))),
    ElementPtrOp => Lowering(|l| {
        let op = l.this::<ElementPtrOp>();
        let element = l.sized_type(op.element_type(l.ctx))?;
        offset(l, element, op.flags(l.ctx))
    }),
    PtrDiffOp => Lowering(difference),
    TypeOffsetOp => Lowering(type_offset),
    CmpOp => Lowering(|l| {
        let predicate = match l.this::<CmpOp>().predicate(l.ctx) {
            Predicate::Eq => ICmpPredicateAttr::EQ,
            Predicate::Ne => ICmpPredicateAttr::NE,
            Predicate::Ult => ICmpPredicateAttr::ULT,
            Predicate::Ule => ICmpPredicateAttr::ULE,
            Predicate::Ugt => ICmpPredicateAttr::UGT,
            Predicate::Uge => ICmpPredicateAttr::UGE,
        };
        l.lanewise(|l, pointers, _| Ok([l.compare(predicate.clone(), pointers[0], pointers[1])]))
    }),
    PtrToIntOp => Lowering(|l| l.lanewise(|l, pointers, ty| Ok([l.ptr_to_int(pointers[0], ty)]))),
    IntToPtrOp => Lowering(|l| l.lanewise(|l, integers, ty| Ok([l.int_to_ptr(integers[0], ty)]))),
    SpaceCastOp => Lowering(space_cast),
}

impl Lowerer<'_> {
    /// Checks that an index, whose width only the target knows, loses no bits as a `ty`.
    pub(super) fn check_fits(&self, index: i64, ty: TypeHandle) -> Result<()> {
        let width = integer_width(self.ctx, ty).unwrap_or(64);
        ensure!(
            fits(index, width),
            "the index {index} does not fit the {width} bits that it has on {}",
            self.env.target
        );
        Ok(())
    }

    /// The null pointer of the LLVM type `ty`, which is not all zeros in every space.
    pub fn null(&mut self, ty: TypeHandle) -> Result<Value> {
        let null = match self.env.target.null(self.space_of(ty)) {
            Null::AllOnes => self.address(ty, -1)?,
            Null::FromGeneric => {
                let generic = self.apply::<llvm::ZeroOp>(
                    &[],
                    self.pointer_type(self.env.target.generic.unwrap_or_default()),
                );
                self.space_cast(generic, ty)
            }
            _ => self.apply::<llvm::ZeroOp>(&[], ty),
        };
        self.state.nulls.insert(null);
        Ok(null)
    }

    fn address(&mut self, ty: TypeHandle, address: i64) -> Result<Value> {
        let (target, space) = (&self.env.target, self.space_of(ty));
        let width = target.layout().pointer(space).width;
        ensure!(
            fits(address, width),
            "the address {address:#x} does not fit the {width} bits of {}",
            target.show_space(space)
        );
        let bits = self.integer(self.integer_type(width), address.into())?;
        Ok(self.int_to_ptr(bits, ty))
    }

    pub(super) fn sized_type(&mut self, ty: TypeHandle) -> Result<TypeHandle> {
        let lowered = self.lower_type(ty)?;
        ensure!(SIZED.allows(self.ctx, lowered), "{} has no size", show(self.ctx, ty));
        Ok(lowered)
    }
}

/// Whether `width` bits hold `number`, with or without a sign.
fn fits(number: i64, width: u32) -> bool {
    width >= 64 || (-1 << (width - 1)..1 << width).contains(&i128::from(number))
}

fn constant(l: &mut Lowerer<'_>) -> Result<()> {
    let (value, ty) = (l.this::<ConstantOp>().value(l.ctx), l.result_type());
    let pointer = match value.downcast_ref::<AddressAttr>() {
        Some(attr) => l.address(ty, attr.address)?,
        None if value.is::<NullAttr>() => l.null(ty)?,
        None => pliron_ptr_syntax::bail!("this constant pointer cannot be lowered to LLVM"),
    };
    l.finish(&[pointer])
}

/// LLVM brings the index to the width of the space's addresses, where it wraps as they do.
fn offset(l: &mut Lowerer<'_>, element: TypeHandle, flags: AddFlags) -> Result<()> {
    let flags = match flags {
        AddFlags::Inbounds => GepNoWrapFlags::INBOUNDS,
        AddFlags::Nusw => GepNoWrapFlags::NUSW,
        AddFlags::Nuw => GepNoWrapFlags::NUW,
        _ => GepNoWrapFlags::empty(),
    };
    l.lanewise(|l, operands, _| {
        Ok([l.build_value(&mut element_pointer(
            l.ctx,
            operands[0],
            element,
            &[GepIndex::Dynamic(operands[1])],
            flags,
        ))])
    })
}

fn difference(l: &mut Lowerer<'_>) -> Result<()> {
    let DiffFlags { nuw, nsw } = l.this::<PtrDiffOp>().flags(l.ctx);
    l.lanewise(|l, pointers, ty| {
        let width = l.env.target.layout().pointer(l.space_of(l.type_of(pointers[0]))).index_width;
        let addresses = with_element(l.ctx, ty, l.integer_type(width));
        let (operands, mut op) = (
            [pointers[0], pointers[1]].map(|pointer| l.ptr_to_int(pointer, addresses)),
            OpBuilder::new::<llvm::SubOp>(),
        );
        let bytes = l.build_value(op.operands(&operands).set(
            l.ctx,
            &OVERFLOW,
            IntegerOverflowFlagsAttr { nsw, nuw },
        ));
        // A difference that is promised not to be negative may need every bit.
        Ok([if nuw {
            l.resize::<llvm::ZExtOp>(bytes, ty)
        } else {
            l.resize::<llvm::SExtOp>(bytes, ty)
        }])
    })
}

/// Bounds a size where there is no layout yet: no CPU pads its numbers more.
const ROOMIEST_LAYOUT: &str = "i64:64-i128:128";

fn type_offset(l: &mut Lowerer<'_>) -> Result<()> {
    let (measured, ty, target) =
        (l.this::<TypeOffsetOp>().element_type(l.ctx), l.result_type(), &l.env.target);
    let element = l.sized_type(measured)?;
    let width = integer_width(l.ctx, ty).unwrap_or(64);
    let size_on =
        |target: &Target| layout::of(l.ctx, target, element).ok().map(|layout| layout.size);
    let known = layout::settled(l.ctx, target, element).map(|layout| layout.size);
    if width < 64 {
        let roomiest = || size_on(&target.clone().with_layout(ROOMIEST_LAYOUT.parse().ok()?));
        let size = known.or_else(roomiest).unwrap_or(0);
        ensure!(
            size >> width == 0,
            "the size of {}, {}{size} bytes, does not fit {}",
            show(l.ctx, measured),
            if known.is_some() { "" } else { "up to " },
            show(l.ctx, ty)
        );
    }
    let size = match known {
        Some(size) => l.integer(ty, size.into())?,
        // Whoever settles the layout works this out, as it does the step of an offset.
        None => {
            let null = l.apply::<llvm::ZeroOp>(&[], l.pointer_type(AddressSpace::DEFAULT));
            let end = l.build_value(&mut element_pointer(
                l.ctx,
                null,
                element,
                &[GepIndex::Constant(1)],
                GepNoWrapFlags::empty(),
            ));
            l.ptr_to_int(end, ty)
        }
    };
    l.finish(&[size])
}

fn space_cast(l: &mut Lowerer<'_>) -> Result<()> {
    let source = l.operand(0);
    let unlowered = source.defining_op().and_then(|op| Operation::get_op::<ConstantOp>(op, l.ctx));
    if l.state.nulls.contains(&source)
        || unlowered.is_some_and(|constant| constant.value(l.ctx).is::<NullAttr>())
    {
        let null = l.null(l.result_type())?;
        return l.finish(&[null]);
    }
    l.lanewise(|l, pointers, ty| Ok([l.space_cast(pointers[0], ty)]))
}
