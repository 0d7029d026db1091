//! Constant folding: the [`Constant`] that an op or a global's initializer stands for, and back.
//!
//! An initializer is folded in one pass over its ops. `%a = poison; %b = insertvalue %one, %a[0]`
//! gives `{ i32 1, i32 poison }`. A value with one use is moved and edited in place, so that a chain
//! of insertions takes linear time. All that is copied counts toward [`limits::CONSTANT_LENGTH`].

use pliron::dyn_clone::clone_box;
use pliron::r#type::TypedHandle;
use pliron_llvm::attributes::{
    AggregateAttr, BytesAttr, PoisonAttr, SplatAttr, SymbolAddrAttr, UndefAttr, ZeroAttr,
};
use pliron_llvm::ops::*;
use pliron_ptr_syntax::builtin::unsigned_value;

use super::address::GepIndex;
use super::aggregate::{EXTRACTED, INSERTED, position};
use super::alias::{EQUIVALENT, EquivalentOp};
use super::constant::{self, CONSTANT, Constant};
use super::expression::{ExpressionAttr, Operator};
use super::global::ADDRESSED;
use super::label::{ADDRESSED_TAG, FUNCTION};
use super::opaque::NoneOp;
use super::opcode::{Opcode, Syntax};
use super::packed::{self, PackedAttr};
use super::types::{member, member_count};
use super::{address, address::type_in};
use crate::prelude::*;

/// The model of an op that is no instruction, but a constant of the given type.
struct Literal(fn(&Context, Ptr<Operation>, TypeHandle) -> Result<Constant>);

impl Model for Literal {}

attach! {
    ConstantOp => Literal(|ctx, op, ty| {
        let typed = CONSTANT.with(ctx, op, |value| constant::typed(ctx, value, ty));
        typed.expect("a verified constant has a value")
    }),
    ZeroOp | NoneOp => Literal(|_, _, ty| Ok(Box::new(ZeroAttr(ty)))),
    UndefOp => Literal(|_, _, ty| Ok(Box::new(UndefAttr(ty)))),
    PoisonOp => Literal(|_, _, ty| Ok(Box::new(PoisonAttr(ty)))),
    AddressOfOp => Literal(|ctx, op, ty| address_in(ctx, op, &ADDRESSED, ty)),
    EquivalentOp => Literal(|ctx, op, ty| {
        let function = address_in(ctx, op, &EQUIVALENT, ty)?;
        Ok(Box::new(ExpressionAttr::new(Operator::Equivalent, vec![function], ty)))
    }),
    BlockAddressOp => Literal(|ctx, op, ty| {
        let mut operands: Vec<AttrObj> = vec![address_in(ctx, op, &FUNCTION, ty)?];
        operands.extend(ADDRESSED_TAG.get_any(ctx, op));
        Ok(Box::new(ExpressionAttr::new(Operator::BlockAddress, operands, ty)))
    }),
}

/// The constant that `op` is, if it is one.
pub(crate) fn literal(ctx: &Context, op: Ptr<Operation>) -> Option<Result<Constant>> {
    model::of_op(ctx, op).map(|Literal(of)| of(ctx, op, op.result_type(ctx)))
}

/// The op that is `constant`, of type `ty`.
pub(crate) fn materialize(ctx: &Context, constant: AttrObj, ty: TypeHandle) -> OpBuilder {
    let mut op = OpBuilder::new::<ConstantOp>();
    if let Some(address) = constant.downcast_ref::<SymbolAddrAttr>() {
        op.become_variant::<AddressOfOp>();
        op.set(ctx, &ADDRESSED, IdentifierAttr::new(address.symbol().clone()));
    } else if constant.is::<ZeroAttr>() {
        op.become_variant::<ZeroOp>();
    } else if constant.is::<PoisonAttr>() {
        op.become_variant::<PoisonOp>();
    } else if constant.is::<UndefAttr>() {
        op.become_variant::<UndefOp>();
    } else {
        op.set(ctx, &CONSTANT, constant);
    }
    op.results(&[ty]);
    op
}

/// The address of the symbol in `prop`.
pub(crate) fn address_in(
    ctx: &Context,
    op: Ptr<Operation>,
    prop: &Prop,
    ty: TypeHandle,
) -> Result<Constant> {
    let name = prop.get::<IdentifierAttr>(ctx, op).expect("a verified op has its symbol");
    Ok(Box::new(SymbolAddrAttr::new(name.into(), TypedHandle::from_handle(ty, ctx)?)))
}

/// Refuses an instruction that no initializer can hold.
pub(super) fn check_foldable(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let is_foldable = Opcode::of(ctx, op).is_none_or(|opcode| {
        opcode.is_expression
            || matches!(opcode.syntax, Syntax::Member(..) | Syntax::Return)
            || Operation::is_op::<InsertElementOp>(op, ctx)
    });
    if is_foldable { Ok(()) } else { Err(op.blame(ctx, error!("{NOT_FOLDABLE}"))) }
}

const NOT_FOLDABLE: &str = "is no constant expression in LLVM, so it cannot be in an initializer";

/// What the `block` of an initializer returns.
pub(crate) fn initializer(ctx: &Context, block: Ptr<BasicBlock>) -> Result<Constant> {
    let mut folder = Folder { ctx, values: FxHashMap::default(), copied: 0 };
    for op in block.iter(ctx) {
        let blame = |problem| op.blame(ctx, problem);
        if Operation::is_op::<ReturnOp>(op, ctx) {
            return folder.take(op.operand(ctx, 0)).map(Partial::finish).map_err(blame);
        }
        let value = folder.fold(op).map_err(blame)?;
        folder.values.insert(op.result(ctx), value);
    }
    unreachable!("a verified initializer ends in a return")
}

/// A constant whose members can be replaced, which those of an [`AggregateAttr`] cannot.
#[derive(Clone)]
enum Partial {
    Whole(Constant),
    Members(TypeHandle, Vec<Partial>),
}

impl Partial {
    fn finish(self) -> Constant {
        match self {
            Self::Whole(constant) => constant,
            Self::Members(ty, members) => {
                Box::new(AggregateAttr::new(members.into_iter().map(Self::finish).collect(), ty))
            }
        }
    }

    fn size(&self) -> u64 {
        match self {
            Self::Whole(constant) => measure(&**constant).0,
            Self::Members(_, members) => 1 + members.iter().map(Self::size).sum::<u64>(),
        }
    }
}

/// How many constants `value` is made of, and how deep they nest.
fn measure(value: &dyn Attribute) -> (u64, usize) {
    let (mut size, mut depth) = (1, 0);
    for (inner_size, inner_depth) in constant::parts(value).map(measure) {
        (size, depth) = (size + inner_size, depth.max(inner_depth + 1));
    }
    (size, depth)
}

struct Folder<'a> {
    ctx: &'a Context,
    values: FxHashMap<Value, Partial>,
    /// How many constants were made that the ops do not spell out.
    copied: u64,
}

impl Folder<'_> {
    fn fold(&mut self, op: Ptr<Operation>) -> Result<Partial> {
        let ctx = self.ctx;
        if let Some(literal) = literal(ctx, op) {
            literal.map(Partial::Whole)
        } else if Operation::is_op::<InsertValueOp>(op, ctx) {
            self.insert(op, &position(ctx, op, &INSERTED))
        } else if Operation::is_op::<ExtractValueOp>(op, ctx) {
            let mut whole = self.take(op.operand(ctx, 0))?;
            self.open(&mut whole, &position(ctx, op, &EXTRACTED)).cloned()
        } else if Operation::is_op::<InsertElementOp>(op, ctx) {
            let lane = self.take(op.operand(ctx, 2))?.finish();
            self.insert(op, &[unsigned_value(ctx, &*lane).unwrap_or(u32::MAX)])
        } else {
            let opcode = Opcode::of(ctx, op).filter(|opcode| opcode.is_expression);
            let expression =
                self.expression(op, opcode.ok_or_else(|| error!("{NOT_FOLDABLE}"))?)?;
            let (size, depth) = measure(&expression);
            if depth > limits::NESTING {
                return Err(limits::exceeded("nests deeper", limits::NESTING));
            }
            self.charge(size / 8)?;
            Ok(Partial::Whole(Box::new(expression)))
        }
    }

    fn expression(&mut self, op: Ptr<Operation>, opcode: &Opcode) -> Result<ExpressionAttr> {
        let (ctx, operator) = (self.ctx, Operator::Instruction(opcode.mnemonic));
        let mut expression = ExpressionAttr::new(operator, Vec::new(), op.result_type(ctx));
        expression.flags = operator.flags().get(ctx, op);
        let mut operands: Vec<_> = op.operands(ctx).into_iter().map(GepIndex::Dynamic).collect();
        if let Syntax::Gep = opcode.syntax {
            expression.indexed = Some(type_in(ctx, op, &address::INDEXED));
            operands.splice(1.., address::indices(ctx, op));
        }
        for operand in operands {
            expression.operands.push(match operand {
                GepIndex::Constant(index) => integer_attr(ctx, integer_type(ctx, 32), index.into()),
                GepIndex::Dynamic(value) => self.take(value)?.finish(),
            });
        }
        Ok(expression)
    }

    fn charge(&mut self, amount: u64) -> Result<()> {
        self.copied = self.copied.saturating_add(amount);
        if self.copied > limits::CONSTANT_LENGTH {
            return Err(limits::exceeded("expands to more elements", limits::CONSTANT_LENGTH));
        }
        Ok(())
    }

    fn take(&mut self, value: Value) -> Result<Partial> {
        let is_shared = value.num_uses(self.ctx) > 1;
        let known =
            if is_shared { self.values.get(&value).cloned() } else { self.values.remove(&value) };
        let known = known.ok_or_else(|| error!("uses a value that is no constant"))?;
        if is_shared {
            // The use itself pays for one. A copy is a tree, which takes four times a splat's room.
            self.charge((known.size() - 1).saturating_mul(4))?;
        }
        Ok(known)
    }

    fn insert(&mut self, op: Ptr<Operation>, path: &[u32]) -> Result<Partial> {
        let mut whole = self.take(op.operand(self.ctx, 0))?;
        *self.open(&mut whole, path)? = self.take(op.operand(self.ctx, 1))?;
        Ok(whole)
    }

    /// The member of `whole` at `path`, with each aggregate on the way split into its members.
    fn open<'p>(&mut self, whole: &'p mut Partial, path: &[u32]) -> Result<&'p mut Partial> {
        let Some((&step, rest)) = path.split_first() else { return Ok(whole) };
        if let Partial::Whole(value) = whole {
            let (ctx, ty) = (self.ctx, value.get_type(self.ctx));
            let count = member_count(ctx, ty).unwrap_or(0);
            self.charge(count)?;
            if (&**value as &dyn Attribute).is::<PackedAttr>() {
                self.charge(constant::leaves(ctx, ty).0.unwrap_or(u64::MAX))?;
                *value = packed::unpack(ctx, value.clone())?;
            }
            let members = (0..count)
                .map(|at| member_of(ctx, &**value, at, member(ctx, ty, at)?).map(Partial::Whole));
            if let Some(members) = members.collect() {
                *whole = Partial::Members(ty, members);
            }
        }
        let Partial::Members(_, members) = whole else {
            return Err(error!("cannot look into a constant expression"));
        };
        let member = members.get_mut(step as usize);
        self.open(member.ok_or_else(|| error!("has a position outside its constant"))?, rest)
    }
}

/// The member of `whole` at `position`, which is of type `ty`. An expression has none.
fn member_of(
    ctx: &Context,
    whole: &dyn Attribute,
    position: u64,
    ty: TypeHandle,
) -> Option<Constant> {
    if let Some(aggregate) = whole.downcast_ref::<AggregateAttr>() {
        aggregate.elements().get(position as usize).cloned()
    } else if let Some(splat) = whole.downcast_ref::<SplatAttr>() {
        Some(clone_box(splat.element()))
    } else if let Some(bytes) = whole.downcast_ref::<BytesAttr>() {
        let byte = *bytes.as_ref().get(position as usize)?;
        constant::typed(ctx, &*integer_attr(ctx, ty, byte.into()), ty).ok()
    } else {
        constant::Filler::of(whole).map(|filler| filler.typed(ty))
    }
}
