//! Expressions in unbounded integers, which may have no value.

/// An expression in inputs of type `I`. Unless a variant says otherwise, it has no value if a part
/// has none, or if a result does not fit an `i128`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expr<I> {
    /// A number.
    Constant(i128),
    /// A number that is given later.
    Input(I),
    /// `a + b`
    Sum(Vec<Self>),
    /// `a * b`
    Product(Vec<Self>),
    /// `a // b`, rounded down. It has no value unless `b` is positive.
    FloorDiv(Box<[Self; 2]>),
    /// `min(a, b)`
    Min(Vec<Self>),
    /// `max(a, b)`
    Max(Vec<Self>),
    /// `signed(value, bits)` or `unsigned(value, bits)`: the low bits of a value.
    Wrap {
        /// The whole value.
        value: Box<Self>,
        /// How many bits are kept.
        bits: u32,
        /// Whether the highest of them is a sign.
        is_signed: bool,
    },
    /// `tightest(a, b)`: the least of those that have a value.
    Tightest(Vec<Self>),
    /// `provided(value, a <= b)`: a value that holds only under conditions.
    Provided {
        /// The conditions.
        at_most_zero: Vec<Self>,
        /// The value.
        value: Box<Self>,
    },
}

impl<I> Expr<I> {
    /// Its value, if it has one at these inputs.
    pub fn evaluate(&self, input: &dyn Fn(&I) -> Option<i128>) -> Option<i128> {
        let fold = |parts: &[Self], first, combine: fn(i128, i128) -> Option<i128>| {
            parts.iter().try_fold(first, |whole, part| combine(whole, part.evaluate(input)?))
        };
        match self {
            Self::Constant(number) => Some(*number),
            Self::Input(which) => input(which),
            Self::Sum(parts) => fold(parts, 0, i128::checked_add),
            Self::Product(parts) => fold(parts, 1, i128::checked_mul),
            Self::FloorDiv(parts) => {
                let divisor = parts[1].evaluate(input).filter(|&divisor| divisor > 0)?;
                Some(parts[0].evaluate(input)?.div_euclid(divisor))
            }
            Self::Min(parts) => fold(parts, i128::MAX, |a, b| Some(a.min(b))),
            Self::Max(parts) => fold(parts, i128::MIN, |a, b| Some(a.max(b))),
            Self::Wrap { value, bits, is_signed } => {
                let spare = i128::BITS.checked_sub(*bits).filter(|&spare| spare < i128::BITS)?;
                let high = value.evaluate(input)? << spare;
                let unsigned = i128::try_from(high.cast_unsigned() >> spare).ok();
                if *is_signed { Some(high >> spare) } else { unsigned }
            }
            Self::Tightest(parts) => parts.iter().filter_map(|part| part.evaluate(input)).min(),
            Self::Provided { at_most_zero, value } => {
                let holds = |part: &Self| part.evaluate(input).is_some_and(|value| value <= 0);
                if at_most_zero.iter().all(holds) { value.evaluate(input) } else { None }
            }
        }
    }

    /// The same in other inputs, if `input` gives each. A sum's negative terms move to its end.
    pub fn map<J: Clone>(&self, input: &dyn Fn(&I) -> Option<J>) -> Option<Expr<J>> {
        let all =
            |parts: &[Self]| parts.iter().map(|part| part.map(input)).collect::<Option<Vec<_>>>();
        Some(match self {
            Self::Constant(number) => Expr::Constant(*number),
            Self::Input(which) => Expr::Input(input(which)?),
            Self::Sum(parts) => {
                let mut terms: Vec<_> = all(parts)?.into_iter().flat_map(Expr::terms).collect();
                terms.sort_by_key(Expr::is_negative);
                Expr::joined(terms, Expr::Sum)
            }
            Self::Product(parts) => Expr::Product(all(parts)?),
            Self::FloorDiv(parts) => Expr::FloorDiv(all(&**parts)?.try_into().ok()?),
            Self::Min(parts) => Expr::Min(all(parts)?),
            Self::Max(parts) => Expr::Max(all(parts)?),
            Self::Tightest(parts) => Expr::Tightest(all(parts)?),
            &Self::Wrap { ref value, bits, is_signed } => {
                Expr::Wrap { value: Box::new(value.map(input)?), bits, is_signed }
            }
            Self::Provided { at_most_zero, value } => Expr::Provided {
                at_most_zero: all(at_most_zero)?,
                value: Box::new(value.map(input)?),
            },
        })
    }
}
