//! The widths of addresses, and the scopes and the semantics of barriers, atomics and subgroup instructions.

use tracel_rspirv::spirv::{MemoryAccess, MemoryModel, MemorySemantics as Semantics, Op, Scope};

use crate::dialect::instruction::Row;
use crate::dialect::module::{MEMORY, ModuleOp};
use crate::dialect::semantics::{MEMORIES, ORDERS, completed};
use crate::dialect::words::Word;
use crate::prelude::*;

const OF_VULKAN_MODEL: Semantics = Semantics::MAKE_AVAILABLE
    .union(Semantics::MAKE_VISIBLE)
    .union(Semantics::VOLATILE)
    .union(Semantics::OUTPUT_MEMORY);

pub(super) fn check(ctx: &Context, op: Ptr<Operation>, module: ModuleOp) -> Result<()> {
    let Some(row) = model::of_op::<Row>(ctx, op) else { return Ok(()) };
    let has_model =
        MEMORY.get(ctx, module.get_operation()) == Some(Word(MemoryModel::Vulkan as u32));
    let (code, mut scope) = (row.grammar().opcode, Scope::Device);
    if matches!(code, Op::ConvertPtrToU | Op::ConvertUToPtr) {
        let widths =
            [op.operand_type(ctx, 0), op.result_type(ctx)].map(|ty| integer_width(ctx, ty));
        ensure!(widths.contains(&Some(64)), "must have 64 bits for an address in Vulkan");
    }
    for prop in row.shape.props {
        let Some(Word(word)) = prop.get(ctx, op) else { continue };
        match prop.name() {
            "execution_scope" => {
                let fits = word == Scope::Subgroup as u32
                    || word == Scope::Workgroup as u32 && code == Op::ControlBarrier;
                ensure!(fits, "cannot have this execution scope in Vulkan");
            }
            name if name.ends_with("memory_scope") => {
                scope = Scope::from_u32(word).expect("the codec holds only scopes");
                let fits = matches!(
                    scope,
                    Scope::Device | Scope::Workgroup | Scope::Subgroup | Scope::Invocation
                ) || scope == Scope::QueueFamily && has_model;
                ensure!(fits, "cannot have the memory scope {scope:?} here in Vulkan");
            }
            name if name.ends_with("memory_access") => {
                let scoped = MemoryAccess::MAKE_POINTER_AVAILABLE
                    | MemoryAccess::MAKE_POINTER_VISIBLE
                    | MemoryAccess::NON_PRIVATE_POINTER;
                ensure!(
                    has_model || word & scoped.bits() == 0,
                    "needs the memory model Vulkan for its access"
                );
            }
            name if name.ends_with("semantics") => {
                let semantics = completed(ctx, op, word);
                ensure!(
                    has_model || !semantics.intersects(OF_VULKAN_MODEL),
                    "needs the memory model Vulkan for its semantics"
                );
                let is_load = code == Op::AtomicLoad || name == "unequal_semantics";
                check_order(code, semantics, scope, is_load)?;
            }
            _ => {}
        }
    }
    Ok(())
}

fn check_order(code: Op, semantics: Semantics, scope: Scope, is_load: bool) -> Result<()> {
    let order = semantics & ORDERS;
    let fits = match order {
        _ if order.is_empty() => code != Op::MemoryBarrier,
        _ if is_load => order == Semantics::ACQUIRE,
        _ if code == Op::AtomicStore => order == Semantics::RELEASE,
        _ => order.bits().is_power_of_two() && order != Semantics::SEQUENTIALLY_CONSISTENT,
    };
    ensure!(
        fits && (order.is_empty() || scope != Scope::Invocation),
        "cannot have this order in Vulkan"
    );
    ensure!(
        order.is_empty() != semantics.intersects(MEMORIES),
        "must name a kind of memory just if it has an order, in Vulkan"
    );
    Ok(())
}
