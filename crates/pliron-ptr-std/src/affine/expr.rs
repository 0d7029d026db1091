//! Affine expressions, as trees.
//!
//! Nothing is simplified, so mlir-opt makes of what is printed what it made of what was read. A run
//! of operators of one precedence is one node: only parentheses and `-` add depth, and the parser
//! limits those. `d0 * 4 + d1 - 1` is `Chain(Chain(d0, [* 4]), [+ d1, - 1])`.

use crate::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operator {
    Add,
    Sub,
    Mul,
    FloorDiv,
    CeilDiv,
    Mod,
}

const SUMS: &[Operator] = &[Operator::Add, Operator::Sub];
const PRODUCTS: &[Operator] =
    &[Operator::Mul, Operator::FloorDiv, Operator::CeilDiv, Operator::Mod];

impl Operator {
    fn spelling(self) -> &'static str {
        ["+", "-", "*", "floordiv", "ceildiv", "mod"][self as usize]
    }

    pub(crate) fn divides(self) -> bool {
        matches!(self, Self::FloorDiv | Self::CeilDiv | Self::Mod)
    }

    /// Its result on two numbers, unless that overflows or the divisor is not positive.
    pub(crate) fn on(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Self::Add => a.checked_add(b),
            Self::Sub => a.checked_sub(b),
            Self::Mul => a.checked_mul(b),
            _ if b <= 0 => None,
            Self::FloorDiv => Some(a.div_euclid(b)),
            Self::CeilDiv => Some(a.div_euclid(b) + i64::from(a % b != 0)),
            Self::Mod => Some(a.rem_euclid(b)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Leaf {
    Constant(i64),
    Dimension(usize),
    Symbol(usize),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Expr {
    Leaf(Leaf),
    Negated(Box<Expr>),
    /// Operators of one precedence, of which there is at least one, from left to right.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
}

/// Reads a dimension or a symbol.
pub(super) type Variable<'v, 'a> = &'v mut dyn FnMut(&mut Parser<'a>) -> Result<Leaf>;

/// Writes a leaf.
pub(super) type Spell<'s> = &'s dyn Fn(&mut Printer<'_>, Leaf);

impl Expr {
    pub(super) fn evaluate<T>(
        &self,
        leaf: &impl Fn(Leaf) -> T,
        apply: &mut impl FnMut(Operator, T, T) -> Result<T>,
    ) -> Result<T> {
        match self {
            Self::Leaf(own) => Ok(leaf(*own)),
            Self::Negated(inner) => {
                let inner = inner.evaluate(leaf, apply)?;
                apply(Operator::Sub, leaf(Leaf::Constant(0)), inner)
            }
            Self::Chain(first, rest) => {
                let mut value = first.evaluate(leaf, apply)?;
                for (operator, next) in rest {
                    let next = next.evaluate(leaf, apply)?;
                    value = apply(*operator, value, next)?;
                }
                Ok(value)
            }
        }
    }

    pub(super) fn parse<'a>(p: &mut Parser<'a>, variable: Variable<'_, 'a>) -> Result<Self> {
        let (start, expr) = (p.offset(), Self::chain(p, variable, SUMS)?);
        let is_dimension = |leaf| matches!(leaf, Leaf::Dimension(_));
        expr.evaluate(&is_dimension, &mut |operator, left, right| {
            if right && (operator.divides() || left && operator == Operator::Mul) {
                let message = "this is not affine: it multiplies two dimensions, or divides by one";
                return Err(p.error_at(start, message));
            }
            Ok(left || right)
        })?;
        Ok(expr)
    }

    fn chain<'a>(
        p: &mut Parser<'a>,
        variable: Variable<'_, 'a>,
        operators: &[Operator],
    ) -> Result<Self> {
        let mut operand = |p: &mut Parser<'a>| {
            if operators == SUMS {
                Self::chain(p, variable, PRODUCTS)
            } else {
                Self::factor(p, variable)
            }
        };
        let eat = |p: &mut Parser<'_>, operator: Operator| {
            let spelling = operator.spelling();
            if operator.divides() { p.eat_keyword(spelling) } else { p.eat(spelling) }
        };
        let (first, mut rest) = (operand(p)?, Vec::new());
        while let Some(&operator) = operators.iter().find(|&&operator| eat(p, operator)) {
            rest.push((operator, operand(p)?));
        }
        Ok(if rest.is_empty() { first } else { Self::Chain(Box::new(first), rest) })
    }

    fn factor<'a>(p: &mut Parser<'a>, variable: Variable<'_, 'a>) -> Result<Self> {
        if p.eat("-") {
            return Ok(match p.nested(|p| Self::factor(p, variable))? {
                Self::Leaf(Leaf::Constant(number)) => Self::Leaf(Leaf::Constant(-number)),
                inner => Self::Negated(Box::new(inner)),
            });
        }
        match p.peek() {
            b'(' => p.nested(|p| p.enclosed("(", ")", |p| Self::chain(p, variable, SUMS))),
            b'0'..=b'9' => Ok(Self::Leaf(Leaf::Constant(p.integer()?))),
            _ => variable(p).map(Self::Leaf),
        }
    }

    pub(super) fn print(&self, p: &mut Printer<'_>, spell: Spell<'_>) {
        let operand = |p: &mut Printer<'_>, inner: &Self| {
            let is_bare = !matches!(inner, Self::Chain(..)) || self.is_sum() && !inner.is_sum();
            inner.print(p.text(if is_bare { "" } else { "(" }), spell);
            p.text(if is_bare { "" } else { ")" });
        };
        match self {
            Self::Leaf(leaf) => spell(p, *leaf),
            Self::Negated(inner) => operand(p.text("-"), inner),
            Self::Chain(first, rest) => {
                operand(p, first);
                for (operator, next) in rest {
                    operand(p.text(" ").text(operator.spelling()).text(" "), next);
                }
            }
        }
    }

    fn is_sum(&self) -> bool {
        matches!(self, Self::Chain(_, rest) if SUMS.contains(&rest[0].0))
    }
}
