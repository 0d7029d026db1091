//! Memory that a consumer would lay out otherwise, as LLVM 17 does a struct with an `i128` on x86.
//!
//! An alignment is spelled out. A size or an offset cannot be, and is an error.

use std::cell::RefCell;

use pliron_llvm::attributes::AlignmentAttr;
use pliron_ptr::function::argument_facts;
use pliron_ptr::layout::{self, DataLayout, Layout};

use crate::ir::address::{ALLOCATED, INDEXED, type_in};
use crate::ir::types::member;
use crate::ir::{global, modifiers};
use crate::prelude::*;
use crate::version::Consumer;

pub(super) struct Layouts<'a> {
    consumer: &'a Consumer<'a>,
    ours: &'a Target,
    /// The target with the consumer's layout, if that is another.
    theirs: Option<Target>,
    agreed: RefCell<FxHashSet<TypeHandle>>,
}

impl<'a> Layouts<'a> {
    pub(super) fn new(env: &'a Env, consumer: &'a Consumer<'a>) -> Result<Self> {
        let (ours, text) = (&env.target, consumer.layout());
        let mut theirs = None;
        if text != ours.layout().without_names() {
            let layout: DataLayout = text.parse().map_err(|problem| error!("{problem}"))?;
            theirs = Some(ours.clone().with_layout(layout));
        }
        Ok(Self { consumer, ours, theirs, agreed: RefCell::default() })
    }

    /// Checks the types that an instruction, a global or a function has in memory.
    pub(super) fn check(&self, ctx: &Context, op: Ptr<Operation>, mnemonic: &str) -> Result<()> {
        let Some(theirs) = &self.theirs else { return Ok(()) };
        let check = |ty| {
            if self.agree(ctx, theirs, ty) {
                return Ok(());
            }
            let problem = error!(
                "needs the layout of {}, which is another in {}",
                show(ctx, ty),
                self.consumer
            )
            .with_help(format!(
                "pad the type yourself, or make the module with the layout `{}`",
                self.consumer.layout()
            ));
            Err(op.blame(ctx, problem))
        };
        // An access of a scalar touches the same bytes whatever its padding.
        let check_access = |ty| if member(ctx, ty, 0).is_some() { check(ty) } else { Ok(()) };
        let object = match mnemonic {
            "getelementptr" => return check(type_in(ctx, op, &INDEXED)),
            "load" => return check_access(op.result_type(ctx)),
            "store" => return check_access(op.operand_type(ctx, 0)),
            "alloca" => type_in(ctx, op, &ALLOCATED),
            "" if Operation::is_op::<GlobalOp>(op, ctx) => type_in(ctx, op, &global::TYPE),
            "" | "call" => {
                let facts = argument_facts(ctx, op);
                let values = facts.iter().flat_map(|facts| facts.attributes().iter());
                let mut types = values.filter_map(|(_, value)| value.downcast_ref::<TypeAttr>());
                return types.try_for_each(|ty| check(ty.clone().into()));
            }
            _ => return Ok(()),
        };
        check(object)?;
        if let Some([own, other]) = self.both(ctx, theirs, object)
            && other.alignment < own.alignment
            && modifiers::of(ctx, op).alignment.is_none()
        {
            modifiers::ALIGNMENT.set(ctx, op, AlignmentAttr(own.alignment as u32));
        }
        Ok(())
    }

    fn both(&self, ctx: &Context, theirs: &Target, ty: TypeHandle) -> Option<[Layout; 2]> {
        Some([layout::of(ctx, self.ours, ty).ok()?, layout::of(ctx, theirs, ty).ok()?])
    }

    /// Whether `ty` and all in it have the same size and offsets in both layouts.
    fn agree(&self, ctx: &Context, theirs: &Target, ty: TypeHandle) -> bool {
        if self.agreed.borrow().contains(&ty) {
            return true;
        }
        let Some([own, other]) = self.both(ctx, theirs, ty) else { return true };
        let element = ir::downcast::<ArrayType>(ctx, ty).map(|array| array.elem_type());
        let (fields, is_packed) = match ir::downcast::<StructType>(ctx, ty) {
            Some(ty) => (ty.fields().collect(), bool::from(ty.layout())),
            None => (Vec::from_iter(element), true),
        };
        let mut end = 0u64;
        let is_in_place = |field| {
            let Some([own, other]) = self.both(ctx, theirs, field) else { return true };
            let start =
                |it: Layout| if is_packed { end } else { end.next_multiple_of(it.alignment) };
            let starts = [start(own), start(other)];
            end = starts[0] + own.size;
            starts[0] == starts[1] && self.agree(ctx, theirs, field)
        };
        let agrees = own.size == other.size && fields.into_iter().all(is_in_place);
        self.agreed.borrow_mut().extend(agrees.then_some(ty));
        agrees
    }
}
