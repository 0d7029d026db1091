//! Formulas in what a host knows before it launches a kernel.

use std::fmt::{self, Display, Formatter};

use crate::gpu::Dimension;

/// A number that is the same for every thread of a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// An integer argument, or a field of a fat one, read as signed.
    Argument {
        /// Its place among the function's arguments.
        position: usize,
        /// The field's place among the type's [metadata](pliron_ptr::metadata_fields).
        field: Option<usize>,
    },
    /// The number of threads in a workgroup.
    BlockDim(Dimension),
    /// The number of workgroups.
    GridDim(Dimension),
}

/// A formula in unbounded integers, whose value may be unknown.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expr {
    /// A number.
    Constant(i128),
    /// An input.
    Input(Input),
    /// The sum.
    Sum(Vec<Expr>),
    /// The product.
    Product(Vec<Expr>),
    /// The quotient, rounded down. It is unknown unless the divisor is positive.
    FloorDiv(Box<[Expr; 2]>),
    /// The minimum.
    Min(Vec<Expr>),
    /// The maximum.
    Max(Vec<Expr>),
    /// The low bits of a value.
    Wrap {
        /// The value.
        value: Box<Expr>,
        /// How many bits, from 1 to 64.
        bits: u32,
        /// Whether they are read as signed.
        is_signed: bool,
    },
    /// The minimum of those that are known.
    Tightest(Vec<Expr>),
    /// A value that is unknown unless some conditions hold, such as that an index does not wrap.
    Provided {
        /// Each of these must be zero or less.
        at_most_zero: Vec<Expr>,
        /// The value.
        value: Box<Expr>,
    },
}

/// The low `bits` of `value`.
pub(super) fn wrap(value: i128, bits: u32, is_signed: bool) -> i128 {
    if is_signed { value << (128 - bits) >> (128 - bits) } else { value & ((1 << bits) - 1) }
}

impl Expr {
    /// Its value, unless that is unknown, needs an input that is missing, or passes 128 bits.
    pub fn evaluate(&self, input: &dyn Fn(Input) -> Option<i128>) -> Option<i128> {
        let all = |parts: &[Self]| {
            parts.iter().map(|part| part.evaluate(input)).collect::<Option<Vec<_>>>()
        };
        match self {
            Self::Constant(number) => Some(*number),
            Self::Input(which) => input(*which),
            Self::Sum(parts) => all(parts)?.into_iter().try_fold(0, i128::checked_add),
            Self::Product(parts) => all(parts)?.into_iter().try_fold(1, i128::checked_mul),
            Self::FloorDiv(parts) => {
                let values = all(&**parts)?;
                (values[1] > 0).then(|| values[0].div_euclid(values[1]))
            }
            Self::Min(parts) => all(parts)?.into_iter().min(),
            Self::Max(parts) => all(parts)?.into_iter().max(),
            Self::Wrap { value, bits, is_signed } => {
                Some(wrap(value.evaluate(input)?, *bits, *is_signed))
            }
            Self::Tightest(parts) => parts.iter().filter_map(|part| part.evaluate(input)).min(),
            Self::Provided { at_most_zero, value } => {
                let holds = all(at_most_zero)?.iter().all(|&condition| condition <= 0);
                value.evaluate(input).filter(|_| holds)
            }
        }
    }

    /// The maximum of one or more formulas, simplified.
    pub fn max(parts: Vec<Self>) -> Self {
        Self::strict(parts, |parts| {
            let inner = |part| if let Self::Max(parts) = part { parts } else { vec![part] };
            Self::Max(distinct(parts.into_iter().flat_map(inner)))
        })
    }

    /// The minimum of those of `parts` that are known, with the conditions that they share in front.
    pub(super) fn tightest(parts: Vec<Self>) -> Option<Self> {
        let inner = |part| if let Self::Tightest(parts) = part { parts } else { vec![part] };
        let parts = distinct(parts.into_iter().flat_map(inner).map(Self::into_parts));
        let is_shared = |condition: &Self| parts.iter().all(|part| part.0.contains(condition));
        let shared: Vec<_> = parts.first()?.0.iter().filter(|it| is_shared(it)).cloned().collect();
        // The same value under more conditions adds nothing.
        let is_weaker = |a: &(Vec<Self>, Self), b: &(Vec<Self>, Self)| {
            a.1 == b.1 && a.0.len() > b.0.len() && b.0.iter().all(|it| a.0.contains(it))
        };
        let kept = parts.iter().filter(|part| !parts.iter().any(|other| is_weaker(part, other)));
        let own = |(conditions, value): &(Vec<Self>, Self)| {
            value.clone().provided(conditions.iter().filter(|it| !shared.contains(it)).cloned())
        };
        let value = Self::Tightest(kept.map(own).collect()).folded();
        Some(value.provided(shared))
    }

    /// `build` of `parts`, for an operation that is unknown if any part is.
    pub(super) fn strict(parts: Vec<Self>, build: impl FnOnce(Vec<Self>) -> Self) -> Self {
        let (conditions, values): (Vec<_>, Vec<_>) =
            parts.into_iter().map(Self::into_parts).unzip();
        build(values).folded().provided(conditions.into_iter().flatten())
    }

    pub(super) fn provided(self, conditions: impl IntoIterator<Item = Self>) -> Self {
        let (own, value) = self.into_parts();
        let at_most_zero = distinct(own.into_iter().chain(conditions));
        if at_most_zero.is_empty() {
            return value;
        }
        Self::Provided { at_most_zero, value: Box::new(value) }
    }

    /// Its outermost conditions, and its value if they hold.
    pub(super) fn into_parts(self) -> (Vec<Self>, Self) {
        match self {
            Self::Provided { at_most_zero, value } => (at_most_zero, *value),
            value => (Vec::new(), value),
        }
    }

    fn folded(mut self) -> Self {
        match &mut self {
            Self::Sum(parts) if parts.len() > 1 => parts.retain(|it| *it != Self::Constant(0)),
            Self::Product(parts) => parts.retain(|it| *it != Self::Constant(1)),
            _ => {}
        }
        let parts = match &self {
            Self::Sum(parts) | Self::Product(parts) | Self::Max(parts) | Self::Tightest(parts) => {
                parts
            }
            Self::FloorDiv(parts) => &parts[..],
            _ => return self,
        };
        if let [only] = parts {
            return only.clone();
        }
        let is_constant = parts.iter().all(|part| matches!(part, Self::Constant(_)));
        self.evaluate(&|_| None).filter(|_| is_constant).map_or(self, Self::Constant)
    }
}

fn distinct<T: PartialEq>(all: impl Iterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for one in all {
        if !kept.contains(&one) {
            kept.push(one);
        }
    }
    kept
}

impl Display for Input {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Argument { position, field: None } => write!(f, "arg{position}"),
            Self::Argument { position, field: Some(field) } => write!(f, "arg{position}.{field}"),
            Self::BlockDim(dimension) => write!(f, "block_dim.{}", dimension.name()),
            Self::GridDim(dimension) => write!(f, "grid_dim.{}", dimension.name()),
        }
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let join = |parts: &[Self], between| {
            parts.iter().map(Self::to_string).collect::<Vec<_>>().join(between)
        };
        match self {
            Self::Constant(number) => write!(f, "{number}"),
            Self::Input(input) => write!(f, "{input}"),
            Self::Sum(parts) => write!(f, "({})", join(parts, " + ")),
            Self::Product(parts) => write!(f, "{}", join(parts, " * ")),
            Self::FloorDiv(parts) => write!(f, "floor_div({})", join(&**parts, ", ")),
            Self::Min(parts) => write!(f, "min({})", join(parts, ", ")),
            Self::Max(parts) => write!(f, "max({})", join(parts, ", ")),
            Self::Wrap { value, bits, is_signed } => {
                write!(f, "{}{bits}({value})", if *is_signed { 'i' } else { 'u' })
            }
            Self::Tightest(parts) => write!(f, "tightest({})", join(parts, ", ")),
            Self::Provided { at_most_zero, value } => {
                write!(f, "({value} if {} <= 0)", join(at_most_zero, " <= 0 and "))
            }
        }
    }
}
