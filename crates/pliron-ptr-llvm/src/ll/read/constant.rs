//! Constants, apart from expressions.

use pliron::attribute::boxed_attr_cast;
use pliron::r#type::TypedHandle;
use pliron_llvm::attributes::{
    AggregateAttr, BytesAttr, PoisonAttr, SplatAttr, UndefAttr, ZeroAttr,
};
use pliron_ptr_syntax::builtin::FloatAttr;
use pliron_ptr_syntax::parse;

use super::Reader;
use crate::ir::constant::Constant;
use crate::ir::opaque::TokenType;
use crate::ir::types::{POINTER, SIZED, member, member_count};
use crate::prelude::*;

impl Reader<'_, '_> {
    /// Reads a constant of type `ty`.
    pub(super) fn constant(&mut self, ty: TypeHandle) -> Result<Constant> {
        let start = self.lexer.offset();
        self.lexer.enter()?;
        let constant = self.any_constant(ty).map_err(|problem| self.lexer.place(start, problem))?;
        self.lexer.leave();
        Ok(constant)
    }

    fn any_constant(&mut self, ty: TypeHandle) -> Result<Constant> {
        let (start, ctx) = (self.lexer.offset(), &*self.ctx);
        match self.lexer.rest() {
            [b'@', ..] => return Ok(Box::new(self.address(ty)?)),
            [b'0'..=b'9' | b'-' | b'+', ..] | [b'u' | b's' | b'f', b'0', b'x', ..] => {
                return self.number(ty);
            }
            [b'[' | b'{' | b'<', ..] => return self.aggregate(ty),
            _ => {}
        }
        let word =
            self.lexer.eat_word_with(Some).ok_or_else(|| self.lexer.expected("a constant"))?;
        let (fits, constant): (_, Constant) = match word {
            "null" => (POINTER.allows(ctx, ty), Box::new(ZeroAttr(ty))),
            "none" => (ir::is::<TokenType>(ctx, ty), Box::new(ZeroAttr(ty))),
            "zeroinitializer" => (SIZED.allows(ctx, ty), Box::new(ZeroAttr(ty))),
            "undef" => (true, Box::new(UndefAttr(ty))),
            "poison" => (true, Box::new(PoisonAttr(ty))),
            "true" | "false" => {
                (is_bool(ctx, ty), typed(integer_attr(ctx, ty, (word == "true").into())))
            }
            "c" => {
                let bytes = self.lexer.string()?.into_owned();
                let own = ArrayType::get(ctx, integer_type(ctx, 8), bytes.len() as u64);
                (ty == own.into(), Box::new(BytesAttr::new(bytes)))
            }
            "splat" => {
                let vector = TypedHandle::from_handle(ty, ctx)
                    .map_err(|_| self.wrong_type("a splat", ty))?;
                let element = self.lexer.expect("(").and_then(|()| self.element(ty, 0))?;
                (true, self.lexer.expect(")").map(|()| Box::new(SplatAttr::new(element, vector)))?)
            }
            _ => return self.expression(start, word, ty),
        };
        if fits { Ok(constant) } else { Err(self.wrong_type("this constant", ty)) }
    }

    #[cold]
    pub(super) fn wrong_type(&self, what: &str, ty: TypeHandle) -> Diagnostic {
        error!("{what} cannot be of type {}", show(self.ctx, ty))
    }

    /// Reads the member at `position` of a constant of type `whole`, with its type.
    fn element(&mut self, whole: TypeHandle, position: u64) -> Result<Constant> {
        let (start, ty) = (self.lexer.offset(), self.ty()?);
        if member(self.ctx, whole, position) != Some(ty) {
            let (whole, ty) = (show(self.ctx, whole), show(self.ctx, ty));
            return Err(self
                .lexer
                .error_at(start, format!("member #{position} of {whole} cannot be of type {ty}")));
        }
        self.constant(ty)
    }

    fn aggregate(&mut self, ty: TypeHandle) -> Result<Constant> {
        let is_packed = ir::downcast::<StructType>(self.ctx, ty).map(|ty| bool::from(ty.layout()));
        let (open, close): (&[_], &[_]) = match is_packed {
            Some(true) => (&["<", "{"], &["}", ">"]),
            Some(false) => (&["{"], &["}"]),
            None if Shape::of(self.ctx, ty).is_some() => (&["<"], &[">"]),
            None => (&["["], &["]"]),
        };
        let count =
            member_count(self.ctx, ty).ok_or_else(|| self.wrong_type("a list of members", ty))?;
        open.iter().try_for_each(|bracket| self.lexer.expect(bracket))?;
        let mut members = Vec::new();
        self.items(close[0], |r| r.element(ty, members.len() as u64).map(|one| members.push(one)))?;
        close[1..].iter().try_for_each(|bracket| self.lexer.expect(bracket))?;
        ensure!(
            members.len() as u64 == count,
            "{} has {count} members, but this has {}",
            show(self.ctx, ty),
            members.len()
        );
        Ok(Box::new(AggregateAttr::new(members, ty)))
    }

    fn number(&mut self, ty: TypeHandle) -> Result<Constant> {
        let text = self.lexer.number()?;
        let number = if let Some(width) = integer_width(self.ctx, ty) {
            // It is held twice, once more in a packed array.
            self.spend(if width > 128 { width as usize / 4 } else { 0 })?;
            self.integer(text, width, ty)
        } else {
            let kind =
                FloatKind::of(self.ctx, ty).ok_or_else(|| self.wrong_type("a number", ty))?;
            super::float::parse(text, kind).map(FloatAttr::to_pliron)
        };
        number
            .map(typed)
            .ok_or_else(|| error!("{} cannot hold this number exactly", show(self.ctx, ty)))
    }

    fn integer(&mut self, text: &str, width: u32, ty: TypeHandle) -> Option<AttrObj> {
        match text.parse::<i64>() {
            Ok(value)
                if width >= 64 || (-1 << (width - 1)..1 << width).contains(&i128::from(value)) =>
            {
                Some(integer_attr(self.ctx, ty, value.into()))
            }
            // What is long or in hexadecimal is rare, and the same in MLIR's text.
            _ => {
                parse::attribute(self.ctx, &format!("{} : i{width}", text.trim_start_matches('u')))
                    .ok()
            }
        }
    }
}

pub(super) fn typed(number: AttrObj) -> Constant {
    boxed_attr_cast(number).expect("a constant has a type")
}
