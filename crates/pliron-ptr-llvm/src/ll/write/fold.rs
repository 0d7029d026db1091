//! The ops of a global's initializer as one constant.

use pliron::attribute::Attribute;
use pliron::basic_block::BasicBlock;
use pliron::context::{Context, Ptr};
use pliron::operation::Operation;
use pliron::r#type::TypeHandle;
use pliron::value::Value;
use pliron_llvm::attributes::{
    AggregateAttr, BytesAttr, PoisonAttr, SplatAttr, UndefAttr, ZeroAttr,
};
use pliron_llvm::ops::{ExtractValueOp, InsertElementOp, InsertValueOp, ReturnOp};
use pliron_ptr_syntax::builtin::{integer_attr, unsigned_value};
use pliron_ptr_syntax::ir::OpExt;
use pliron_ptr_syntax::{Result, ensure, error, limits, model};
use rustc_hash::FxHashMap;

use super::Writer;
use super::constant::Literal;
use crate::ir::aggregate::{EXTRACTED, INSERTED, position};
use crate::ir::constant::{self, Constant};
use crate::ir::expression::WAS_CONSTANT;
use crate::ir::opcode::Opcode;
use crate::ir::types::{member, member_count};

#[derive(Clone)]
enum Folded {
    Literal(Constant),
    /// The text of an expression, after its type.
    Expression(TypeHandle, String),
    Members(TypeHandle, Vec<Folded>),
}

/// The values so far, and how much has been made that the text did not spell out.
#[derive(Default)]
struct Folder {
    values: FxHashMap<Value, Folded>,
    made: u64,
}

impl Folded {
    fn weight(&self) -> u64 {
        match self {
            Self::Literal(value) => (&**value as &dyn Attribute)
                .downcast_ref::<AggregateAttr>()
                .map_or(1, |all| all.elements().len() as u64),
            Self::Expression(_, text) => text.len() as u64 / 16,
            Self::Members(_, members) => members.iter().map(Self::weight).sum::<u64>() + 1,
        }
    }
}

impl Folder {
    fn charge(&mut self, amount: u64) -> Result<()> {
        self.made = self.made.saturating_add(amount);
        ensure!(
            self.made <= limits::CONSTANT_LENGTH,
            "the initializer expands past the limit of {} elements",
            limits::CONSTANT_LENGTH
        );
        Ok(())
    }

    /// A value that is used once is moved, so that a long chain of insertions takes linear time.
    fn take(&mut self, ctx: &Context, value: Value) -> Result<Folded> {
        let is_shared = value.num_uses(ctx) > 1;
        let folded =
            if is_shared { self.values.get(&value).cloned() } else { self.values.remove(&value) };
        let folded = folded.ok_or_else(|| error!("uses a value that is no constant"))?;
        // One number that many members use is as long as the text that says so.
        self.charge(if is_shared { folded.weight().saturating_sub(1) } else { 0 }).map(|()| folded)
    }

    /// The member of `whole` at `path`, with all that is around it spelled out.
    fn open<'f>(
        &mut self,
        ctx: &Context,
        whole: &'f mut Folded,
        path: &[u32],
    ) -> Result<&'f mut Folded> {
        let Some((&step, rest)) = path.split_first() else { return Ok(whole) };
        if let Folded::Literal(value) = whole {
            let ty = value.get_type(ctx);
            let count = member_count(ctx, ty).unwrap_or(0);
            self.charge(count)?;
            let members = (0..count).map_while(|at| {
                Some(Folded::Literal(literal_member(
                    ctx,
                    &**value,
                    at as usize,
                    member(ctx, ty, at)?,
                )?))
            });
            *whole = Folded::Members(ty, members.collect());
        }
        let Folded::Members(_, members) = whole else {
            return Err(error!("cannot look into a constant expression"));
        };
        self.open(
            ctx,
            members
                .get_mut(step as usize)
                .ok_or_else(|| error!("has a position outside its constant"))?,
            rest,
        )
    }

    fn insert(&mut self, ctx: &Context, op: Ptr<Operation>, path: &[u32]) -> Result<Folded> {
        let (mut whole, part) =
            (self.take(ctx, op.operand(ctx, 0))?, self.take(ctx, op.operand(ctx, 1))?);
        *self.open(ctx, &mut whole, path)? = part;
        Ok(whole)
    }
}

fn literal_member(
    ctx: &Context,
    whole: &dyn Attribute,
    position: usize,
    ty: TypeHandle,
) -> Option<Constant> {
    Some(if let Some(aggregate) = whole.downcast_ref::<AggregateAttr>() {
        aggregate.elements().get(position)?.clone()
    } else if let Some(splat) = whole.downcast_ref::<SplatAttr>() {
        pliron::dyn_clone::clone_box(splat.element())
    } else if let Some(bytes) = whole.downcast_ref::<BytesAttr>() {
        constant::typed(ctx, &*integer_attr(ctx, ty, (*bytes.as_ref().get(position)?).into()), ty)
            .ok()?
    } else if whole.is::<ZeroAttr>() {
        Box::new(ZeroAttr(ty))
    } else if whole.is::<UndefAttr>() {
        Box::new(UndefAttr(ty))
    } else {
        Box::new(PoisonAttr(ty))
    })
}

impl Writer<'_> {
    /// What an initializer's `block` returns, without its type.
    pub(super) fn initializer(&mut self, block: Ptr<BasicBlock>) -> Result<()> {
        let (ctx, mut folder) = (self.ctx, Folder::default());
        for op in block.iter(ctx) {
            self.guarded(op, |w| {
                if Operation::is_op::<ReturnOp>(op, ctx) {
                    w.folded(&folder.take(ctx, op.operand(ctx, 0))?);
                } else {
                    let folded =
                        w.fold(&mut folder, op).map_err(|problem| op.blame(ctx, problem))?;
                    folder.values.insert(op.result(ctx), folded);
                }
                w.leftovers(op, |name| name == WAS_CONSTANT)
            })?;
        }
        Ok(())
    }

    fn fold(&mut self, folder: &mut Folder, op: Ptr<Operation>) -> Result<Folded> {
        let ctx = self.ctx;
        if let Some(literal) = model::of_op::<Literal>(ctx, op) {
            literal.of(ctx, op).map(Folded::Literal)
        } else if Operation::is_op::<InsertValueOp>(op, ctx) {
            folder.insert(ctx, op, &position(ctx, op, &INSERTED))
        } else if Operation::is_op::<ExtractValueOp>(op, ctx) {
            let mut whole = folder.take(ctx, op.operand(ctx, 0))?;
            folder.open(ctx, &mut whole, &position(ctx, op, &EXTRACTED)).cloned()
        } else if Operation::is_op::<InsertElementOp>(op, ctx) {
            let Folded::Literal(lane) = folder.take(ctx, op.operand(ctx, 2))? else {
                return Err(error!("needs a number for its lane"));
            };
            folder.insert(ctx, op, &[unsigned_value(ctx, &*lane).unwrap_or(u32::MAX)])
        } else if let Some(opcode) = Opcode::of(ctx, op).filter(|opcode| opcode.is_expression) {
            for value in op.operands(ctx) {
                let operand = folder.take(ctx, value)?;
                let text = self.aside(|w| _ = w.folded(&operand));
                // Each expression holds the text of all below it.
                folder.charge(text.len() as u64 / 64)?;
                self.body.spell(value, text);
            }
            Ok(Folded::Expression(
                op.result_type(ctx),
                self.aside(|w| _ = w.constant_operation(op, opcode)),
            ))
        } else {
            Err(error!("is no constant expression in LLVM, so it cannot be in an initializer"))
        }
    }

    fn folded(&mut self, folded: &Folded) -> &mut Self {
        match folded {
            Folded::Literal(value) => self.constant(&**value),
            Folded::Expression(_, text) => self.text(text),
            Folded::Members(ty, members) => self.members(*ty, members, |w, member| {
                let ty = match member {
                    Folded::Literal(value) => value.get_type(w.ctx),
                    Folded::Expression(ty, _) | Folded::Members(ty, _) => *ty,
                };
                w.ty(ty).text(" ").folded(member)
            }),
        }
    }
}
