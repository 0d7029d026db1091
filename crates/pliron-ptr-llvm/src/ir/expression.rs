//! Constant expressions, such as `getelementptr (i8, ptr @table, i64 4)`.

use pliron::attribute::{AttrObj, Attribute};
use pliron::builtin::attr_interfaces::TypedAttrInterface;
use pliron::common_traits::Verify;
use pliron::context::Context;
use pliron::derive::{attr_interface_impl, pliron_attr};
use pliron::r#type::TypeHandle;
use pliron_llvm::attributes::SymbolAddrAttr;
use pliron_ptr_syntax::builtin::{Shape, element_type, integer_width, same_shape, unsigned_value};
use pliron_ptr_syntax::parse::Parser;
use pliron_ptr_syntax::print::{Printer, show, show_all};
use pliron_ptr_syntax::{Result, attr_syntax, ensure, error, quoted_syntax};

use super::types::{INTEGERS, POINTERS, SIZED, space_of};
use super::{address, cast, constant};

/// Marks an op that LLVM IR had as a constant expression. It is written as one again as long as its
/// operands are constants.
pub(crate) const WAS_CONSTANT: &str = "ptr.constant";

/// How an expression is spelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// `word (T a, T b)`
    Binary,
    /// `word (T a to U)`
    Cast,
    /// `word (T, ptr a, i64 b)`
    Offset,
    /// `word @f`
    Function,
    /// `word(@f, %block)`. The second operand is the block's tag.
    Block,
}

impl Form {
    pub(crate) fn of(word: &str) -> Option<Self> {
        Some(match word {
            "getelementptr" => Self::Offset,
            "addrspacecast" | "ptrtoint" | "ptrtoaddr" | "inttoptr" | "bitcast" | "trunc" => {
                Self::Cast
            }
            "add" | "sub" | "xor" => Self::Binary,
            "dso_local_equivalent" | "no_cfi" => Self::Function,
            "blockaddress" => Self::Block,
            _ => return None,
        })
    }
}

/// `#ptr.expression<"getelementptr inbounds" i8 (!llvm.ptr = @g, i64 = 4) : !llvm.ptr>`
#[pliron_attr(name = "ptr_llvm.expression")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ExpressionAttr {
    /// LLVM's word, and the flags after it.
    pub(crate) head: String,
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
    pub(crate) fn word(&self) -> &str {
        self.head.split(' ').next().unwrap_or_default()
    }

    pub(crate) fn form(&self) -> Form {
        Form::of(self.word()).expect("the expression was checked")
    }

    pub(crate) fn operand_types(&self, ctx: &Context) -> Vec<TypeHandle> {
        self.operands.iter().filter_map(|one| pliron::attribute::attr_type(&**one, ctx)).collect()
    }

    /// Checks all but the operands themselves.
    pub(crate) fn check(&self, ctx: &Context) -> Result<()> {
        let (word, types, ty) = (self.word(), self.operand_types(ctx), self.ty);
        let form = Form::of(word).filter(|&form| {
            (form == Form::Offset) == self.indexed.is_some()
                && self.head.split(' ').skip(1).all(|flag| takes(word, flag))
        });
        let form = form.ok_or_else(|| error!("LLVM has no constant expression {:?}", self.head))?;
        let is_symbol = || self.operands[0].is::<SymbolAddrAttr>() && types[0] == ty;
        let fits = match (form, &types[..]) {
            (Form::Binary, &[a, b]) => a == ty && b == ty && INTEGERS.allows(ctx, ty),
            (Form::Cast, &[from]) if word == "bitcast" => {
                cast::check_bitcast(ctx, from, ty).is_ok()
            }
            (Form::Cast, &[from]) => casts(ctx, word, from, ty),
            (Form::Offset, [base, indices @ ..]) => {
                let indexed = self.indexed.unwrap_or(ty);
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
            (Form::Function, [_]) => is_symbol(),
            (Form::Block, [_, _]) => {
                is_symbol() && unsigned_value::<u64>(ctx, &*self.operands[1]).is_some()
            }
            _ => false,
        };
        ensure!(fits, "`{word}` cannot make {} of ({})", show(ctx, ty), show_all(ctx, &types));
        Ok(())
    }
}

fn takes(word: &str, flag: &str) -> bool {
    let range = || {
        let (low, high) = flag.strip_prefix("inrange(")?.strip_suffix(')')?.split_once(',')?;
        Some(low.parse::<i64>().ok()? < high.parse().ok()?)
    };
    match word {
        "add" | "sub" => ["nuw", "nsw"].contains(&flag),
        "getelementptr" => ["inbounds", "nusw", "nuw"].contains(&flag) || range() == Some(true),
        _ => false,
    }
}

fn casts(ctx: &Context, word: &str, from: TypeHandle, to: TypeHandle) -> bool {
    let width = |ty| integer_width(ctx, element_type(ctx, ty));
    same_shape(ctx, from, to)
        && match word {
            "trunc" => width(to).is_some() && width(from) > width(to),
            "inttoptr" => INTEGERS.allows(ctx, from) && POINTERS.allows(ctx, to),
            "addrspacecast" => {
                space_of(ctx, from).zip(space_of(ctx, to)).is_some_and(|(a, b)| a != b)
            }
            _ => POINTERS.allows(ctx, from) && INTEGERS.allows(ctx, to),
        }
}

fn parse(p: &mut Parser<'_>) -> Result<ExpressionAttr> {
    let head = String::from_utf8_lossy(&p.string()?).into_owned();
    let indexed = (!p.at("(")).then(|| p.ty()).transpose()?;
    let operands = p.list("(", ")", |p| {
        let ty = p.ty()?;
        let value = p.expect("=").and_then(|()| p.attribute())?;
        constant::check(p.ctx, &*value, ty)?;
        Ok(constant::typed(p.ctx, &*value, ty)? as AttrObj)
    })?;
    let ty = p.expect(":").and_then(|()| p.ty())?;
    let expression = ExpressionAttr { head, indexed, operands, ty };
    expression.check(p.ctx).map(|()| expression)
}

fn print(expression: &ExpressionAttr, p: &mut Printer<'_>) {
    let ctx = p.ctx;
    p.text("<").string(&expression.head).text(" ");
    expression.indexed.into_iter().for_each(|ty| _ = p.ty(ty).text(" "));
    let operands = expression.operands.iter().zip(expression.operand_types(ctx));
    p.text("(").separated(operands, |p, (operand, ty)| {
        p.ty(ty).text(" = ").attribute(&*constant::untyped(ctx, &**operand as &dyn Attribute))
    });
    p.text(") : ").ty(expression.ty).text(">");
}
