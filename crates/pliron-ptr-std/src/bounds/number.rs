//! Integers that may be known, the comparison that every check is made of, and sizes.

use pliron_ptr::layout;

/// An integer, or a vector of them. A known one takes the type of whatever it meets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Int {
    Known(i64),
    Value(Value),
}

use Int::Known;

use crate::prelude::*;

impl Int {
    /// `value`, read as signed if it is a constant.
    pub(super) fn of(ctx: &Context, target: &Target, value: Value) -> Self {
        let width = width(ctx, target, ir::type_of(ctx, value));
        let number = match value.defining_op().map(|op| Role::of(ctx, op)) {
            Some(Role::Integer(number)) => Some(number as i64),
            Some(Role::SizeOf(ty)) => size_of(ctx, target, ty).map(u64::cast_signed),
            _ => None,
        };
        match number {
            Some(number) if (2..=64).contains(&width) => {
                Known(number << (64 - width) >> (64 - width))
            }
            _ => Self::Value(value),
        }
    }

    pub(super) fn value(self) -> Option<Value> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }
}

/// `0 <= value < limit`, as signed numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Below {
    pub(super) value: Int,
    pub(super) limit: Int,
    /// A condition under which it passes all the same.
    pub(super) unless: Option<Value>,
    /// Whether the limit is a size as the program states it, which a guard may read as unsigned.
    pub(super) is_size: bool,
}

impl Below {
    pub(super) const NEVER: Self = Self::new(Known(0), Known(0));

    pub(super) const fn new(value: Int, limit: Int) -> Self {
        Self { value, limit, unless: None, is_size: false }
    }

    /// The comparison that passes if `condition` holds.
    pub(super) const fn only_if(condition: Value) -> Self {
        Self { unless: Some(condition), ..Self::NEVER }
    }

    pub(super) fn is_trivial(&self) -> bool {
        matches!((self.value, self.limit), (Known(value), Known(limit)) if (0..limit).contains(&value))
    }

    pub(super) fn is_hopeless(&self) -> bool {
        self.values().next().is_none() && !self.is_trivial()
    }

    pub(super) fn values(&self) -> impl Iterator<Item = Value> + use<> {
        [self.value.value(), self.limit.value(), self.unless].into_iter().flatten()
    }
}

/// The bits in each lane of an integer type.
pub(super) fn width(ctx: &Context, target: &Target, ty: TypeHandle) -> u32 {
    integer_width(ctx, element_type(ctx, ty)).unwrap_or_else(|| target.index_width())
}

/// The largest signed number of `width` bits.
pub(super) fn largest(width: u32) -> i64 {
    i64::MAX >> (64 - width.clamp(1, 64))
}

/// What `measure` gives, unless it depends on a data layout that is still to be chosen.
pub(super) fn settled<T: PartialEq>(
    target: &Target,
    measure: impl Fn(&Target) -> Option<T>,
) -> Option<T> {
    let other = match &target.fixed_layout {
        _ if target.layout().as_str().is_empty() => "i64:64-i128:128".parse().ok(),
        fixed => fixed.clone().filter(|fixed| fixed != target.layout()),
    };
    let own = measure(target);
    if other.is_some_and(|other| measure(&target.clone().with_layout(other)) != own) {
        None
    } else {
        own
    }
}

/// The distance between two elements of an array of `ty`.
pub(super) fn size_of(ctx: &Context, target: &Target, ty: TypeHandle) -> Option<u64> {
    settled(target, |target| layout::of(ctx, target, ty).ok().map(|layout| layout.size))
}
