//! The text of an [`Expr`], in which JSON holds it.
//!
//! ```text
//! sum     = product {("+" | "-") product}
//! product = factor {("*" | "//") factor}
//! factor  = ["-"] digits | input | "(" sum ")" | function "(" sum {"," operand} ")"
//! operand = sum ["<=" sum]
//! ```

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{Expr, Input};

const AXES: [&str; 3] = ["x", "y", "z"];
/// How deep a formula that is read may nest.
const DEEPEST: usize = 200;

impl Input {
    /// Whether a formula can refer to a parameter as `name`.
    pub fn can_name(name: &str) -> bool {
        matches!(name.parse(), Ok(Expr::Input(Self::Named(own))) if own == name)
    }

    fn of_word(word: &str) -> Option<Self> {
        let axis = |stem| AXES.iter().position(|&axis| word.strip_prefix(stem) == Some(axis));
        let is_name = word.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_');
        (axis("block_dim.").map(Self::BlockDim))
            .or(axis("grid_dim.").map(Self::GridDim))
            .or_else(|| word.strip_prefix('$')?.parse().ok().map(Self::Positional))
            .or_else(|| is_name.then(|| Self::Named(word.to_owned())))
    }
}

impl Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let axis = |&axis: &usize| AXES.get(axis).unwrap_or(&"?");
        match self {
            Self::Named(name) => f.write_str(name),
            Self::Positional(position) => write!(f, "${position}"),
            Self::BlockDim(own) => write!(f, "block_dim.{}", axis(own)),
            Self::GridDim(own) => write!(f, "grid_dim.{}", axis(own)),
        }
    }
}

impl<I: Clone> Expr<I> {
    pub(crate) fn is_negative(&self) -> bool {
        match self {
            Self::Constant(number) => (-i128::MAX..0).contains(number),
            Self::Product(factors) => {
                matches!(factors[..], [ref first @ Self::Constant(_), _, ..] if first.is_negative())
            }
            _ => false,
        }
    }

    fn negated(self) -> Self {
        let mut factors = if let Self::Product(factors) = self { factors } else { vec![self] };
        match factors[..] {
            [Self::Constant(-1), _, ..] => drop(factors.remove(0)),
            [Self::Constant(ref mut number), ..] if *number != i128::MIN => *number = -*number,
            _ => factors.insert(0, Self::Constant(-1)),
        }
        Self::joined(factors, Self::Product)
    }

    /// `whole` of several parts, the only part, or 0.
    pub(crate) fn joined(mut parts: Vec<Self>, whole: fn(Vec<Self>) -> Self) -> Self {
        if parts.len() > 1 { whole(parts) } else { parts.pop().unwrap_or(Self::Constant(0)) }
    }

    pub(crate) fn terms(self) -> Vec<Self> {
        match self {
            Self::Sum(terms) => terms,
            Self::Constant(0) => Vec::new(),
            term => vec![term],
        }
    }
}

impl<I: Clone + Display> Expr<I> {
    fn as_term(&self) -> String {
        if let Self::Sum(_) = self { format!("({self})") } else { self.to_string() }
    }

    fn as_factor(&self) -> String {
        if let Self::Product(_) | Self::FloorDiv(_) = self {
            format!("({self})")
        } else {
            self.as_term()
        }
    }

    /// `self <= 0`, with the negative terms on the right.
    fn as_condition(&self) -> String {
        let (right, left): (Vec<_>, _) =
            self.clone().terms().into_iter().partition(Self::is_negative);
        let right = right.into_iter().map(Self::negated).collect();
        format!("{} <= {}", Self::joined(left, Self::Sum), Self::joined(right, Self::Sum))
    }
}

impl<I: Clone + Display> Display for Expr<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |parts: &[Self], show: fn(&Self) -> String, separator| {
            parts.iter().map(show).collect::<Vec<_>>().join(separator)
        };
        match self {
            Self::Constant(number) => write!(f, "{number}"),
            Self::Input(input) => write!(f, "{input}"),
            Self::Sum(terms) => terms.iter().enumerate().try_for_each(|(at, term)| match at {
                0 => f.write_str(&term.as_term()),
                _ if term.is_negative() => write!(f, " - {}", term.clone().negated().as_term()),
                _ => write!(f, " + {}", term.as_term()),
            }),
            Self::Product(factors) => f.write_str(&list(factors, Self::as_factor, " * ")),
            Self::FloorDiv(parts) => f.write_str(&list(&parts[..], Self::as_factor, " // ")),
            Self::Min(parts) => write!(f, "min({})", list(parts, Self::to_string, ", ")),
            Self::Max(parts) => write!(f, "max({})", list(parts, Self::to_string, ", ")),
            Self::Tightest(parts) => write!(f, "tightest({})", list(parts, Self::to_string, ", ")),
            Self::Wrap { value, bits, is_signed: true } => write!(f, "signed({value}, {bits})"),
            Self::Wrap { value, bits, is_signed: false } => write!(f, "unsigned({value}, {bits})"),
            Self::Provided { at_most_zero, value } if at_most_zero.is_empty() => {
                f.write_str(&value.as_factor())
            }
            Self::Provided { at_most_zero, value } => {
                write!(f, "provided({value}, {})", list(at_most_zero, Self::as_condition, ", "))
            }
        }
    }
}

/// Text that is no formula.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected {expected} at byte {offset} of the formula")]
pub struct FormulaError {
    expected: &'static str,
    offset: usize,
}

type Parsed<T = Expr<Input>> = Result<T, FormulaError>;

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    depth: usize,
}

impl Parser<'_> {
    fn expected(&self, expected: &'static str) -> FormulaError {
        FormulaError { expected, offset: self.text.len() - self.rest.len() }
    }

    fn eat(&mut self, token: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(token);
        rest.map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &'static str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(token)) }
    }

    fn deepen(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > DEEPEST { Err(self.expected("less nesting")) } else { Ok(()) }
    }

    fn sum(&mut self) -> Parsed {
        let mut terms = vec![self.product()?];
        loop {
            if self.eat("+") {
                terms.push(self.product()?);
            } else if self.eat("-") {
                terms.push(self.product()?.negated());
            } else {
                return Ok(Expr::joined(terms, Expr::Sum));
            }
        }
    }

    fn product(&mut self) -> Parsed {
        let (depth, mut factors) = (self.depth, Vec::new());
        self.deepen()?;
        factors.push(self.factor()?);
        loop {
            if self.eat("*") {
                factors.push(self.factor()?);
            } else if self.eat("//") {
                self.deepen()?;
                let parts = [Expr::joined(factors, Expr::Product), self.factor()?];
                factors = vec![Expr::FloorDiv(Box::new(parts))];
            } else {
                self.depth = depth;
                return Ok(Expr::joined(factors, Expr::Product));
            }
        }
    }

    fn factor(&mut self) -> Parsed {
        if self.eat("(") {
            return self.sum().and_then(|inner| self.expect(")").map(|()| inner));
        }
        let start = self.rest.trim_start();
        let in_word = |c: char| c.is_ascii_alphanumeric() || "_.$".contains(c);
        let after = start.strip_prefix('-').unwrap_or(start).trim_start_matches(in_word);
        let (word, problem) =
            (&start[..start.len() - after.len()], self.expected("a number or a name"));
        self.rest = after;
        if self.eat("(") {
            return self.call(word);
        }
        let number = word.parse().ok().map(Expr::Constant);
        number.or_else(|| Input::of_word(word).map(Expr::Input)).ok_or(problem)
    }

    fn call(&mut self, name: &str) -> Parsed {
        let (unknown, mut parts) =
            (self.expected("a function and its operands"), vec![self.sum()?]);
        while self.eat(",") {
            parts.push(if name == "provided" { self.condition()? } else { self.sum()? });
        }
        self.expect(")")?;
        Ok(match (name, &parts[..]) {
            ("min", _) => Expr::Min(parts),
            ("max", _) => Expr::Max(parts),
            ("tightest", _) => Expr::Tightest(parts),
            ("provided", _) => {
                Expr::Provided { value: Box::new(parts.remove(0)), at_most_zero: parts }
            }
            ("signed" | "unsigned", &[_, Expr::Constant(bits @ 1..=128)]) => {
                let value = Box::new(parts.remove(0));
                Expr::Wrap { value, bits: bits as u32, is_signed: name == "signed" }
            }
            _ => return Err(unknown),
        })
    }

    fn condition(&mut self) -> Parsed {
        let mut terms = self.sum()?.terms();
        self.expect("<=")?;
        terms.extend(self.sum()?.terms().into_iter().map(Expr::negated));
        Ok(Expr::joined(terms, Expr::Sum))
    }
}

impl FromStr for Expr<Input> {
    type Err = FormulaError;

    fn from_str(text: &str) -> Parsed {
        let mut parser = Parser { text, rest: text, depth: 0 };
        let whole = parser.sum()?;
        if parser.rest.trim().is_empty() { Ok(whole) } else { Err(parser.expected("an operator")) }
    }
}

impl Serialize for Expr<Input> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Expr<Input> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
