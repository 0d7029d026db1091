//! NVVM's intrinsics that later became instructions. Inference follows the instructions.

use pliron_llvm::ops::AddrSpaceCastOp;
use pliron_ptr::dialect::Alignment;
use pliron_ptr::target::Scope;

use crate::ir::spelling::OLD_ATOMICS;
use crate::ir::types::{POINTER, pointer};
use crate::ir::{access, atomic, constant};
use crate::ll::read::lexer::Name;
use crate::prelude::*;

/// What an old intrinsic does.
#[derive(Clone, Copy)]
pub(in crate::ll::read) enum Former {
    Cast,
    /// The row of [`OLD_ATOMICS`].
    Atomic(usize),
    /// A load of global memory that does not change.
    InvariantLoad,
}

const CASTS: &str = "global.to.gen shared.to.gen constant.to.gen local.to.gen gen.to.global \
    gen.to.shared gen.to.constant gen.to.local gen.to.param";
const GLOBAL: u32 = 1;

impl Former {
    pub(in crate::ll::read) fn called(name: &Name<'_>) -> Option<Self> {
        let Name::Text(name) = name else { return None };
        let name = str::from_utf8(name.strip_prefix(b"llvm.")?).ok()?;
        let is = |name: &str, stem| {
            name.strip_prefix(stem).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        if let Some(rest) = name.strip_prefix("nvvm.ptr.") {
            CASTS.split(' ').any(|cast| is(rest, cast)).then_some(Self::Cast)
        } else if is(name, "nvvm.ldg.global") {
            Some(Self::InvariantLoad)
        } else {
            OLD_ATOMICS.iter().position(|row| is(name, row.0)).map(Self::Atomic)
        }
    }

    /// Replaces a call by instructions, and tells whether it has the intrinsic's signature.
    pub(in crate::ll::read) fn replace(self, ctx: &mut Context, call: Ptr<Operation>) -> bool {
        let (operands, ty) = (call.operands(ctx), call.result_type(ctx));
        if operands.is_empty() || !POINTER.allows(ctx, call.operand_type(ctx, 0)) {
            return false;
        }
        let result = match (self, &operands[..]) {
            (Self::Cast, &[source]) if POINTER.allows(ctx, ty) => cast(ctx, call, source, ty),
            (Self::Atomic(row), &[_, value]) if value.get_type(ctx) == ty => {
                let (_, kind, width) = OLD_ATOMICS[row];
                let modifiers = Modifiers::atomic(Ordering::Monotonic, Scope::Device)
                    .aligned(Alignment::new((width / 8).into()));
                let op = atomic::read_modify_write(ctx, kind, &operands, &modifiers);
                insert(ctx, call, op)
            }
            (Self::InvariantLoad, &[source, alignment]) => {
                let bytes = constant::integer_of(ctx, alignment).and_then(|it| it.try_into().ok());
                let mut modifiers = Modifiers::default().aligned(bytes.and_then(Alignment::new));
                modifiers.invariant = true;
                let global = pointer(ctx, AddressSpace::new(GLOBAL).unwrap_or_default());
                let source = cast(ctx, call, source, global);
                let op = access::load(ctx, source, ty, &modifiers);
                insert(ctx, call, op)
            }
            _ => return false,
        };
        ir::replace(ctx, call, &[result]);
        true
    }
}

/// Whether `op` only declares a function.
pub(in crate::ll::read) fn is_declaration(ctx: &Context, op: Ptr<Operation>) -> bool {
    Operation::is_op::<FuncOp>(op, ctx) && op.entry(ctx, 0).is_none()
}

fn cast(ctx: &mut Context, call: Ptr<Operation>, source: Value, ty: TypeHandle) -> Value {
    if source.get_type(ctx) == ty {
        return source;
    }
    let mut op = OpBuilder::new::<AddrSpaceCastOp>();
    op.operands(&[source]).results(&[ty]);
    insert(ctx, call, op)
}

fn insert(ctx: &mut Context, call: Ptr<Operation>, mut op: OpBuilder) -> Value {
    let (op, location) = (op.build(ctx), call.deref(ctx).loc().clone());
    op.deref_mut(ctx).set_loc(location);
    op.insert_before(ctx, call);
    op.result(ctx)
}
