//! Constant expressions, such as `getelementptr (i8, ptr @table, i64 4)`.

use pliron::builtin::attr_interfaces::TypedAttrInterface;
use pliron::common_traits::Verify;
use pliron::derive::{attr_interface_impl, pliron_attr};
use pliron_llvm::attributes::SymbolAddrAttr;
use pliron_ptr_syntax::builtin::{same_shape, unsigned_value};
use pliron_ptr_syntax::print::show_all;
use pliron_ptr_syntax::{attr_syntax, quoted_syntax};

use super::flags::{self, Flags};
use super::opcode::{Opcode, Syntax};
use super::types::{INTEGERS, POINTERS, SIZED, space_of};
use super::{address, cast, constant};
use crate::prelude::*;

/// Marks an op that LLVM IR had as a constant expression. It is written as one again as long as its
/// operands are constants.
pub(crate) const WAS_CONSTANT: &str = "ptr.constant";

/// What an expression computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operator {
    /// What the instruction with this mnemonic computes.
    Instruction(&'static str),
    /// `dso_local_equivalent @f`
    Equivalent,
    /// `no_cfi @f`
    NoCfi,
    /// `blockaddress(@f, %block)`. The second operand is the block's tag.
    BlockAddress,
}

impl Operator {
    pub(crate) fn named(mnemonic: &str) -> Option<Self> {
        match Opcode::named(mnemonic) {
            Some(opcode) => opcode.is_expression.then_some(Self::Instruction(opcode.mnemonic)),
            None => [Self::Equivalent, Self::NoCfi, Self::BlockAddress]
                .into_iter()
                .find(|own| own.mnemonic() == mnemonic),
        }
    }

    pub(crate) fn mnemonic(self) -> &'static str {
        match self {
            Self::Instruction(mnemonic) => mnemonic,
            Self::Equivalent => "dso_local_equivalent",
            Self::NoCfi => "no_cfi",
            Self::BlockAddress => "blockaddress",
        }
    }

    pub(crate) fn opcode(self) -> Option<&'static Opcode> {
        Opcode::named(self.mnemonic())
    }

    /// The flags that it takes. A constant cast has none.
    pub(crate) fn flags(self) -> &'static Flags {
        match self.opcode() {
            Some(Opcode { syntax: Syntax::Cast, .. }) | None => &flags::NONE,
            Some(opcode) => &opcode.flags,
        }
    }
}

/// `#ptr.expression<"getelementptr inbounds" i8 (!llvm.ptr = @g, i64 = 4) : !llvm.ptr>`
#[pliron_attr(name = "ptr_llvm.expression")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ExpressionAttr {
    pub(crate) operator: Operator,
    /// Bits of the operator's [flags](Operator::flags).
    pub(crate) flags: u32,
    /// The bounds in the `inrange` of a `getelementptr`.
    pub(crate) in_range: Option<(i64, i64)>,
    /// The type that a `getelementptr` indexes.
    pub(crate) indexed: Option<TypeHandle>,
    /// Constants that carry their types.
    pub(crate) operands: Vec<AttrObj>,
    pub(crate) ty: TypeHandle,
}

quoted_syntax!(attr ExpressionAttr);
attr_syntax!(ExpressionAttr as "ptr.expression", |p| p.enclosed("<", ">", parse), print);

#[attr_interface_impl]
impl TypedAttrInterface for ExpressionAttr {
    fn get_type(&self, _: &Context) -> TypeHandle {
        self.ty
    }
}

impl Verify for ExpressionAttr {
    fn verify(&self, ctx: &Context) -> pliron::result::Result<()> {
        Ok(self.check(ctx)?)
    }
}

impl ExpressionAttr {
    pub(crate) fn new(operator: Operator, operands: Vec<AttrObj>, ty: TypeHandle) -> Self {
        Self { operator, flags: 0, in_range: None, indexed: None, operands, ty }
    }

    /// The mnemonic and the flags, as LLVM spells them.
    pub(crate) fn head(&self) -> String {
        let mut head = self.operator.mnemonic().to_owned();
        head.extend(self.operator.flags().keywords(self.flags).flat_map(|flag| [" ", flag]));
        head.extend(self.in_range.map(|(low, high)| format!(" inrange({low},{high})")));
        head
    }

    /// Sets a flag that is spelled as in the [`head`](Self::head).
    pub(crate) fn add_flag(&mut self, flag: &str) -> Result<()> {
        let range = || {
            let (low, high) = flag.strip_prefix("inrange(")?.strip_suffix(')')?.split_once(',')?;
            Some((low.trim().parse().ok()?, high.trim().parse().ok()?))
        };
        let mnemonic = self.operator.mnemonic();
        match (self.operator.flags().bits_of(flag), range()) {
            (Some(bits), _) => self.flags |= bits,
            (_, Some((low, high))) if low < high && mnemonic == "getelementptr" => {
                self.in_range = Some((low, high))
            }
            _ => bail!("LLVM has no constant expression \"{mnemonic} {flag}\""),
        }
        Ok(())
    }

    pub(crate) fn operand_types(&self, ctx: &Context) -> Vec<TypeHandle> {
        self.operands.iter().filter_map(|one| pliron::attribute::attr_type(&**one, ctx)).collect()
    }

    /// Checks all but the operands themselves.
    pub(crate) fn check(&self, ctx: &Context) -> Result<()> {
        let (word, types, ty) = (self.operator.mnemonic(), self.operand_types(ctx), self.ty);
        let is_symbol = || self.operands[0].is::<SymbolAddrAttr>() && types[0] == ty;
        let syntax = self.operator.opcode().map(|opcode| opcode.syntax);
        let fits = match (syntax, self.indexed, &types[..]) {
            (Some(Syntax::Binary), None, &[a, b]) => a == ty && b == ty && INTEGERS.allows(ctx, ty),
            (Some(Syntax::Cast), None, &[from]) => casts(ctx, word, from, ty),
            (Some(Syntax::Gep), Some(indexed), [base, indices @ ..]) => {
                let numbers = self.operands[1..].iter().map(|index| unsigned_value(ctx, &**index));
                address::check_path(ctx, indexed, numbers)?;
                SIZED.allows(ctx, indexed)
                    && POINTERS.allows(ctx, *base)
                    && indices.iter().all(|&index| INTEGERS.allows(ctx, index))
                    && types
                        .iter()
                        .all(|&one| Shape::of(ctx, one).is_none() || same_shape(ctx, one, ty))
                    && address::address_of_types(ctx, &types) == ty
            }
            (None, None, [_]) if self.operator != Operator::BlockAddress => is_symbol(),
            (None, None, [_, _]) if self.operator == Operator::BlockAddress => {
                is_symbol() && unsigned_value::<u64>(ctx, &*self.operands[1]).is_some()
            }
            _ => false,
        };
        ensure!(fits, "`{word}` cannot make {} of ({})", show(ctx, ty), show_all(ctx, &types));
        Ok(())
    }
}

fn casts(ctx: &Context, mnemonic: &str, from: TypeHandle, to: TypeHandle) -> bool {
    let width = |ty| integer_width(ctx, element_type(ctx, ty));
    match mnemonic {
        "bitcast" => cast::check_bitcast(ctx, from, to).is_ok(),
        _ if !same_shape(ctx, from, to) => false,
        "trunc" => width(to).is_some() && width(from) > width(to),
        "inttoptr" => INTEGERS.allows(ctx, from) && POINTERS.allows(ctx, to),
        "addrspacecast" => space_of(ctx, from).zip(space_of(ctx, to)).is_some_and(|(a, b)| a != b),
        _ => POINTERS.allows(ctx, from) && INTEGERS.allows(ctx, to),
    }
}

fn parse(p: &mut Parser<'_>) -> Result<ExpressionAttr> {
    let head = String::from_utf8_lossy(&p.string()?).into_owned();
    let mut words = head.split(' ');
    let operator = words.next().and_then(Operator::named);
    let operator = operator.ok_or_else(|| error!("LLVM has no constant expression {head:?}"))?;
    let indexed = if p.at("(") { None } else { Some(p.ty()?) };
    let operands = p.list("(", ")", |p| {
        let ty = p.ty()?;
        let value = p.expect("=").and_then(|()| p.attribute())?;
        constant::check(p.ctx, &*value, ty)?;
        Ok(constant::typed(p.ctx, &*value, ty)? as AttrObj)
    })?;
    let ty = p.expect(":").and_then(|()| p.ty())?;
    let mut expression = ExpressionAttr { indexed, ..ExpressionAttr::new(operator, operands, ty) };
    words.try_for_each(|flag| expression.add_flag(flag))?;
    expression.check(p.ctx).map(|()| expression)
}

fn print(expression: &ExpressionAttr, p: &mut Printer<'_>) {
    let ctx = p.ctx;
    p.text("<").string(expression.head()).text(" ");
    if let Some(ty) = expression.indexed {
        p.ty(ty).text(" ");
    }
    let operands = expression.operands.iter().zip(expression.operand_types(ctx));
    p.text("(").separated(operands, |p, (operand, ty)| {
        p.ty(ty).text(" = ").attribute(&*constant::untyped(ctx, &**operand as &dyn Attribute))
    });
    p.text(") : ").ty(expression.ty).text(">");
}
