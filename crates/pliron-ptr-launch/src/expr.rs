//! Expressions in unbounded integers, which may have no value.

/// An expression in inputs of type `I`. Unless a variant says otherwise, it has no value if a part
/// has none, or if a result does not fit an `i128`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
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
        let fold = |parts: &[Self], combine: fn(i128, i128) -> Option<i128>| {
            let values = parts.iter().map(|part| part.evaluate(input));
            values.reduce(|a, b| combine(a?, b?))?
        };
        match self {
            Self::Constant(number) => Some(*number),
            Self::Input(own) => input(own),
            Self::Sum(parts) => fold(parts, i128::checked_add),
            Self::Product(parts) => fold(parts, i128::checked_mul),
            Self::FloorDiv(parts) => fold(&parts[..], |a, b| (b > 0).then(|| a.div_euclid(b))),
            Self::Min(parts) => fold(parts, |a, b| Some(a.min(b))),
            Self::Max(parts) => fold(parts, |a, b| Some(a.max(b))),
            Self::Wrap { value, bits, is_signed } => {
                let spare = i128::BITS.checked_sub(*bits).filter(|&spare| spare < i128::BITS)?;
                let high = value.evaluate(input)? << spare;
                let unsigned = i128::try_from(high.cast_unsigned() >> spare).ok();
                if *is_signed { Some(high >> spare) } else { unsigned }
            }
            Self::Tightest(parts) => parts.iter().filter_map(|part| part.evaluate(input)).min(),
            Self::Provided { at_most_zero, value } => {
                let holds = |part: &Self| part.evaluate(input).is_some_and(|value| value <= 0);
                value.evaluate(input).filter(|_| at_most_zero.iter().all(holds))
            }
        }
    }
}
