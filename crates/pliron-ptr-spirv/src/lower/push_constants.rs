//! A kernel's arguments.

use super::{Lowerer, Scalar};
use crate::dialect::decoration::Decoration;
use crate::dialect::function::FuncOp;
use crate::dialect::structs::Member;
use crate::dialect::types::pointer;
use pliron::context::Ptr;
use pliron::operation::Operation;
use pliron_ptr::layout;
use pliron_ptr_syntax::builtin::{Shape, is_bool};
use pliron_ptr_syntax::print::show;
use pliron_ptr_syntax::{Result, ensure, error};
use tracel_rspirv::spirv::{Decoration as Decorate, Op, StorageClass};

/// The bytes of push constants that every device has.
const PUSH_CONSTANT_BYTES: u64 = 128;

impl Lowerer<'_> {
    /// Loads a kernel's arguments from push constants, which are laid out as a C struct.
    pub(super) fn arguments(&mut self, kernel: Ptr<Operation>) -> Result<Vec<Scalar>> {
        let (mut members, mut scalars, mut end) = (Vec::new(), Vec::new(), 0u64);
        for ty in FuncOp::function(self.ctx, kernel).inputs(self.ctx) {
            let (whole, leaves) = (layout::of(self.ctx, &self.env.target, ty)?, self.leaves(ty)?);
            let start = end.next_multiple_of(whole.alignment);
            end = start;
            for (lane, leaf) in leaves.into_iter().enumerate() {
                let scalar = self.lowered(leaf)?;
                let stored = if is_bool(self.ctx, scalar) { self.int(32) } else { scalar };
                let mut offset = end.next_multiple_of(self.bytes(stored).into());
                if stored == scalar && Shape::of(self.ctx, ty).is_some() {
                    ensure!(
                        self.precision(leaf) == self.width(scalar),
                        "cannot take {} from the host, since its lanes are not aligned",
                        show(self.ctx, ty)
                    );
                    offset = start + u64::from(self.lane_offset(ty, lane)?);
                }
                let decorations = vec![Decoration::with(Decorate::Offset, offset as u32)];
                members.push(Member { ty: stored, decorations });
                scalars.push((stored, scalar));
                end = offset + u64::from(self.bytes(stored));
            }
            end = end.max(start + whole.size);
        }
        if members.is_empty() {
            return Ok(Vec::new());
        }
        if end > PUSH_CONSTANT_BYTES {
            let warning = error!(
                "the kernel's arguments take {end} bytes of push constants, but a device need have only {PUSH_CONSTANT_BYTES}"
            );
            self.env.warn(warning.with_help("pass a pointer to some of them").at(&self.location));
        }
        let name = self.invent_for(kernel, "_arguments");
        let ty = pointer(self.ctx, self.block_type(members), StorageClass::PushConstant);
        self.global_variable(&name, ty);
        let base = self.address_of(&name, ty);
        let each = scalars.into_iter().zip(0..).map(|((stored, scalar), position)| {
            let position = self.constant(self.int(32), position);
            let ty = pointer(self.ctx, stored, StorageClass::PushConstant);
            let member = self.typed(Op::AccessChain, &[base, position], ty);
            let value = self.typed(Op::Load, &[member], stored);
            if stored == scalar {
                return value.into();
            }
            let zero = self.like(value, 0);
            self.test(Op::INotEqual, &[value, zero]).into()
        });
        Ok(each.collect())
    }
}
