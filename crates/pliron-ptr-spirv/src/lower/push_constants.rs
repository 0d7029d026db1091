//! A kernel's arguments.

use super::{Lowerer, Scalar};
use crate::dialect::decoration::Decoration;
use crate::dialect::function::FuncOp;
use crate::dialect::structs::Member;
use crate::dialect::types::pointer;
use crate::prelude::*;
use crate::switches::{MAX_PUSH_CONSTANTS, parse_limit};
use pliron_ptr::layout;
use tracel_rspirv::spirv::{Decoration as Decorate, MemoryAccess, Op, StorageClass};

/// The bytes of push constants that every device has.
const PUSH_CONSTANT_BYTES: u64 = 128;

impl Lowerer<'_> {
    /// Whether arguments of so many bytes go in a buffer.
    fn overflows(&self, bytes: u64) -> Result<bool> {
        let flag = MAX_PUSH_CONSTANTS.name;
        if let Some(text) = self.env.value_of(MAX_PUSH_CONSTANTS) {
            let limit = parse_limit(text).map_err(|why| error!("has a wrong `--{flag}`: {why}"))?;
            // Push constants come in whole words.
            return Ok(bytes.next_multiple_of(4) > limit);
        }
        if bytes > PUSH_CONSTANT_BYTES {
            let warning = error!(
                "the kernel's arguments take {bytes} bytes of push constants, but a device need have only {PUSH_CONSTANT_BYTES}; `--{flag}` puts them in a buffer"
            );
            let help = format!("give `--{flag} {PUSH_CONSTANT_BYTES}`, or your device's limit");
            self.env.warn(warning.with_help(help).at(&self.location));
        }
        Ok(false)
    }

    /// Declares a kernel's push constants, and gives a pointer to them.
    fn push_block(&mut self, kernel: Ptr<Operation>, members: Vec<Member>) -> Value {
        let name = self.invent_for(kernel, "_arguments");
        let ty = pointer(self.ctx, self.block_type(members), StorageClass::PushConstant);
        self.global_variable(&name, ty);
        self.address_of(&name, ty)
    }

    /// Loads the member of type `ty` from a block in the storage class `class`.
    fn member(
        &mut self,
        block: Value,
        class: StorageClass,
        position: u64,
        ty: TypeHandle,
    ) -> Value {
        let position = self.constant(self.int(32), position);
        let member = self.typed(Op::AccessChain, &[block, position], pointer(self.ctx, ty, class));
        let aligned = [MemoryAccess::ALIGNED.bits(), self.bytes(ty)];
        let words = if class == StorageClass::PushConstant { &[][..] } else { &aligned };
        self.with_words(Op::Load, words, &[member], Some(ty)).result(self.ctx)
    }

    /// Loads a kernel's arguments, which are laid out as a C struct.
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
        let (block, class) = if self.overflows(end)? {
            let class = StorageClass::PhysicalStorageBuffer;
            for member in &mut members {
                member.decorations.push(Decoration::plain(Decorate::NonWritable));
            }
            let ty = pointer(self.ctx, self.block_type(members), class);
            let address = Member { ty, decorations: vec![Decoration::with(Decorate::Offset, 0)] };
            let pushed = self.push_block(kernel, vec![address]);
            (self.member(pushed, StorageClass::PushConstant, 0, ty), class)
        } else {
            (self.push_block(kernel, members), StorageClass::PushConstant)
        };
        let each = scalars.into_iter().zip(0..).map(|((stored, scalar), position)| {
            let value = self.member(block, class, position, stored);
            if stored == scalar {
                return value.into();
            }
            let zero = self.like(value, 0);
            self.test(Op::INotEqual, &[value, zero]).into()
        });
        Ok(each.collect())
    }
}
