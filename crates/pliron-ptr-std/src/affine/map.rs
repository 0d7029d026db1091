//! `affine_map<...>` and `affine_set<...>`.

use std::collections::HashMap;

use pliron::derive::pliron_attr;
use pliron_ptr_syntax::spec::PropAttr;
use pliron_ptr_syntax::{attr_syntax, quoted_syntax};

use super::expr::{Expr, Leaf, Operator, Variable};
use crate::prelude::*;

/// `affine_map<(i, j)[n] -> (i * n + j, j mod 4)>`: functions of some dimensions and symbols.
///
/// [`parse::attribute`](pliron_ptr_syntax::parse::attribute) makes one from its text.
#[pliron_attr(name = "ptr_affine.map", verifier = "succ")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AffineMap {
    pub(crate) dimensions: usize,
    pub(crate) symbols: usize,
    pub(super) results: Vec<Expr>,
}

/// `affine_set<(i)[n] : (n - i >= 0, i mod 2 == 0)>`: the points at which all its constraints hold.
#[pliron_attr(name = "ptr_affine.set", verifier = "succ")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct IntegerSet {
    /// What each constraint compares with zero.
    pub(super) sides: AffineMap,
    /// For each constraint, whether it is `== 0` rather than `>= 0`.
    pub(super) equalities: Vec<bool>,
}

impl PropAttr for AffineMap {}
impl PropAttr for IntegerSet {}

impl AffineMap {
    /// The map of no dimensions whose one result is `leaf`, a constant or its only symbol.
    pub(super) fn of_leaf(leaf: Leaf) -> Self {
        let symbols = usize::from(matches!(leaf, Leaf::Symbol(_)));
        Self { dimensions: 0, symbols, results: vec![Expr::Leaf(leaf)] }
    }

    /// How many operands it takes: its dimensions, then its symbols.
    pub fn input_count(&self) -> usize {
        self.dimensions + self.symbols
    }

    /// How many results it has.
    pub fn result_count(&self) -> usize {
        self.results.len()
    }

    /// The dimension that each result is, if the map only reorders its dimensions.
    pub fn permutation(&self) -> Option<Vec<usize>> {
        let mut is_taken = vec![false; self.dimensions];
        let take = |result: &Expr| match *result {
            Expr::Leaf(Leaf::Dimension(at)) if !std::mem::replace(&mut is_taken[at], true) => {
                Some(at)
            }
            _ => None,
        };
        let order: Vec<_> = self.results.iter().map(take).collect::<Option<_>>()?;
        (order.len() == self.dimensions).then_some(order)
    }

    /// Each result, in the domain that `leaf` and `apply` define.
    pub(crate) fn evaluate<T>(
        &self,
        leaf: impl Fn(Leaf) -> T,
        mut apply: impl FnMut(Operator, T, T) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.results.iter().map(|result| result.evaluate(&leaf, &mut apply)).collect()
    }

    /// Reads `(i)[n] -> (i + n)`.
    pub(crate) fn parse_bare(p: &mut Parser<'_>) -> Result<Self> {
        Self::parse_with(p, "->", Expr::parse)
    }

    /// Reads the names of the inputs, `separator`, and a list of what `result` reads.
    fn parse_with<'a>(
        p: &mut Parser<'a>,
        separator: &str,
        mut result: impl FnMut(&mut Parser<'a>, Variable<'_, 'a>) -> Result<Expr>,
    ) -> Result<Self> {
        let mut names = HashMap::new();
        let mut declare = |p: &mut Parser<'a>, open, close, leaf: fn(usize) -> Leaf| {
            let earlier = names.len();
            let one = |p: &mut Parser<'a>| {
                let (start, name, leaf) = (p.offset(), p.word()?, leaf(names.len() - earlier));
                match names.insert(name, leaf) {
                    Some(_) => Err(p.place(start, ErrorKind::Redefined(name.into()))),
                    None => Ok(()),
                }
            };
            p.list(open, close, one).map(|all| all.len())
        };
        let dimensions = declare(p, "(", ")", Leaf::Dimension)?;
        let symbols = if p.at("[") { declare(p, "[", "]", Leaf::Symbol)? } else { 0 };
        p.expect(separator)?;
        let mut variable = |p: &mut Parser<'a>| {
            let name = p.peek_word().ok_or_else(|| p.expected("an affine expression"))?;
            let undefined = || p.place(p.offset(), ErrorKind::Undefined(name.into()));
            let leaf = *names.get(name).ok_or_else(undefined)?;
            p.word().map(|_| leaf)
        };
        let results = p.list("(", ")", |p| result(p, &mut variable))?;
        Ok(Self { dimensions, symbols, results })
    }

    /// Writes `(d0)[s0] -> (d0 + s0)`.
    pub(crate) fn print_bare(&self, p: &mut Printer<'_>) {
        self.print_with(p, " -> (", |_| "");
    }

    fn print_with(
        &self,
        p: &mut Printer<'_>,
        separator: &str,
        suffix: impl Fn(usize) -> &'static str,
    ) {
        p.text("(").separated((0..self.dimensions).map(Leaf::Dimension), spell).text(")");
        if self.symbols > 0 {
            p.text("[").separated((0..self.symbols).map(Leaf::Symbol), spell).text("]");
        }
        p.text(separator).separated(self.results.iter().enumerate(), |p, (at, result)| {
            result.print(p, &|p, leaf| _ = spell(p, leaf));
            p.text(suffix(at))
        });
        p.text(")");
    }
}

fn spell<'p, 'a>(p: &'p mut Printer<'a>, leaf: Leaf) -> &'p mut Printer<'a> {
    match leaf {
        Leaf::Constant(number) => p.number(number),
        Leaf::Dimension(at) => p.text("d").number(at as u64),
        Leaf::Symbol(at) => p.text("s").number(at as u64),
    }
}

fn parse_set(p: &mut Parser<'_>) -> Result<IntegerSet> {
    let mut equalities = Vec::new();
    let sides = AffineMap::parse_with(p, ":", |p, variable| {
        let left = Expr::parse(p, variable)?;
        let relation = [">=", "<=", "=="].into_iter().find(|relation| p.eat(relation));
        let relation = relation.ok_or_else(|| p.expected("`>=`, `<=` or `==`"))?;
        let right = Expr::parse(p, variable)?;
        equalities.push(relation == "==");
        Ok(match if relation == "<=" { (right, left) } else { (left, right) } {
            (greater, Expr::Leaf(Leaf::Constant(0))) => greater,
            (greater, less) => Expr::Chain(Box::new(greater), vec![(Operator::Sub, less)]),
        })
    })?;
    Ok(IntegerSet { sides, equalities })
}

attr_syntax!(AffineMap as "affine_map", |p| p.enclosed("<", ">", AffineMap::parse_bare), |map, p| {
    map.print_bare(p.text("<"));
    p.text(">");
});
attr_syntax!(IntegerSet as "affine_set", |p| p.enclosed("<", ">", parse_set), |set, p| {
    set.sides.print_with(p.text("<"), " : (", |at| if set.equalities[at] { " == 0" } else { " >= 0" });
    p.text(">");
});
quoted_syntax!(attr AffineMap, IntegerSet);
