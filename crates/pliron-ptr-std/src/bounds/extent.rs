//! The extents that values state: by their types, or by the attributes of an argument.

use pliron_ptr::dialect::{
    DiffFlags, FromPtrOp, GetMetadataOp, MakeMetadataOp, MetadataFieldOp, PtrDiffOp, PtrType,
    ToPtrOp,
};
use pliron_ptr::function::ArgFacts;
use pliron_ptr::layout::Extent;
use pliron_ptr::{Field, FieldValue, memory_space, metadata_fields, ptr_like};
use pliron_ptr_syntax::builtin::u64_value;

use super::build::Builder;
use super::number::Int::{self, Known};
use super::number::{size_of, width};
use super::window::{Bytes, Window};
use crate::arith::IntegerPredicate;
use crate::prelude::*;

/// The extent of a value whose type has one.
#[derive(Clone)]
pub(super) struct Stated {
    pub(super) extent: Extent,
    /// The bytes in an element.
    pub(super) unit: u64,
    fields: Vec<Field>,
    /// Each field, if the type or the op that made the value gives it.
    given: Vec<Option<Int>>,
}

impl Stated {
    pub(super) fn of(ctx: &Context, target: &Target, value: Value) -> Option<Self> {
        let ty = ir::type_of(ctx, value);
        let (extent, fields) = (Extent::of(ctx, ty)?, metadata_fields(ctx, ty));
        let unit = match extent {
            _ if extent.fields().iter().any(|&position| position >= fields.len()) => return None,
            Extent::Bytes(_) | Extent::End(_) => 1,
            _ => size_of(ctx, target, ptr_like(ctx, ty)?.element_type(ctx)?)?,
        };
        let made = defined_by::<FromPtrOp>(ctx, value).and_then(|made| made.metadata(ctx));
        let made = made.and_then(|metadata| defined_by::<MakeMetadataOp>(ctx, metadata));
        let operands =
            made.map_or_else(|| vec![None; fields.len()], |made| made.operands_for(ctx, &fields));
        let given = fields.iter().zip(operands).map(|(field, operand)| match field.value {
            FieldValue::Known(number) => Some(Known(number)),
            _ => operand.map(|operand| Int::of(ctx, target, operand)),
        });
        let stated = Self { given: given.collect(), extent, unit, fields };
        // Workgroup memory of size 0 is sized at launch.
        let space = memory_space(ctx, ty)?.number(ctx, target).ok()?;
        let is_shared = target.triple().is_none() || target.sharing(space).is_made_at_launch();
        let is_empty =
            stated.dimensions().iter().any(|&[size, _]| stated.given[size] == Some(Known(0)));
        (!(is_shared && is_empty)).then_some(stated)
    }

    pub(super) fn dimensions(&self) -> &[[usize; 2]] {
        if let Extent::Strided { dimensions, .. } = &self.extent { dimensions } else { &[] }
    }

    /// Whether it is a view of one element, as the base of a memref is, from which larger ones are made.
    pub(super) fn is_base(&self) -> bool {
        matches!(&self.extent, Extent::Strided { dimensions, .. } if dimensions.is_empty())
    }

    /// Whether a value of all zeros is not empty.
    pub(super) fn has_fixed_size(&self) -> bool {
        let is_fixed = |&position: &usize| !self.fields[position].is_stored();
        match &self.extent {
            Extent::Strided { dimensions, .. } => dimensions.iter().all(|[size, _]| is_fixed(size)),
            other => other.fields().iter().all(is_fixed),
        }
    }

    /// Its bytes, if they are known and start at the data pointer.
    pub(super) fn fixed_length(&self) -> Option<u64> {
        let known = |position: usize| match self.given[position]? {
            Known(number) => u64::try_from(number).ok(),
            Int::Value(_) => None,
        };
        let count = match self.extent {
            Extent::Elements(field) | Extent::Bytes(field) => known(field)?,
            Extent::Fixed(count) => count.into(),
            Extent::Strided { offset, ref dimensions } if known(offset)? == 0 => {
                let reach = |count: u64, &[size, stride]: &[usize; 2]| {
                    count.checked_add(known(size)?.checked_sub(1)?.checked_mul(known(stride)?)?)
                };
                dimensions.iter().try_fold(1, reach)?
            }
            _ => return None,
        };
        count.checked_mul(self.unit)
    }

    /// Whether it is the extent of `parent`, whose [`Stated`] is `other`, as after a cast.
    pub(super) fn is_that_of(&self, ctx: &Context, parent: Value, other: &Self) -> bool {
        let is_same = |position: usize| match self.given[position] {
            Some(own) if Some(own) == other.given[position] => true,
            Some(Int::Value(own)) => {
                field_read(ctx, own, &other.fields) == Some((parent, position))
            }
            _ => false,
        };
        self.extent == other.extent
            && self.unit == other.unit
            && self.extent.fields().into_iter().all(is_same)
    }

    /// Whether the elements follow each other row by row.
    fn is_contiguous(&self) -> bool {
        let dimensions = self.dimensions();
        let follows = |pair: &[[usize; 2]]| {
            let ([_, outer], [size, stride]) = (pair[0], pair[1]);
            match (self.given[outer], self.given[size], self.given[stride]) {
                (Some(Known(outer)), Some(Known(size)), Some(Known(stride))) => {
                    size.checked_mul(stride) == Some(outer)
                }
                _ => self.fields[outer].value == FieldValue::Product(size, stride),
            }
        };
        dimensions.last().is_none_or(|&[_, stride]| self.given[stride] == Some(Known(1)))
            && dimensions.windows(2).all(follows)
    }

    /// The window of the data pointer of `value`.
    pub(super) fn window(&self, b: &mut Builder<'_>, value: Value) -> Window {
        let mut window = Window::new(Bytes::Fixed(0));
        let mut field = |b: &mut Builder<'_>, position| {
            let number = b.field(value, position);
            // A length that is narrower than a word has no sign.
            let is_signed = matches!(self.extent, Extent::Strided { .. });
            match (number, width(b.ctx, &b.env.target, self.fields[position].ty)) {
                (Known(known), bits @ ..64) if !is_signed => Known(known & ((1 << bits) - 1)),
                _ => window.word(b, number, is_signed),
            }
        };
        let (first, count) = match self.extent {
            Extent::Elements(position) | Extent::Bytes(position) => (Known(0), field(b, position)),
            Extent::End(position) => {
                let end = b.field(value, position).value();
                (Known(0), end.map_or(Known(0), |end| distance(b, end, value)))
            }
            Extent::Strided { offset, ref dimensions } => {
                let dimensions: Vec<_> =
                    dimensions.iter().map(|pair| pair.map(|at| field(b, at))).collect();
                let offset = field(b, offset);
                if self.is_contiguous() {
                    (offset, volume(b, &dimensions))
                } else {
                    hull(b, offset, &dimensions)
                }
            }
            Extent::Fixed(count) => (Known(0), Known(count.into())),
            _ => (Known(0), Known(0)),
        };
        window.offset = Bytes::new(b.difference(Known(0), first), self.unit);
        window.length = Bytes::new(count, self.unit);
        window
    }
}

fn volume(b: &mut Builder<'_>, dimensions: &[[Int; 2]]) -> Int {
    if let [[size, _]] = dimensions {
        return *size;
    }
    dimensions.iter().fold(Known(1), |count, &[size, _]| {
        let size = b.max(size, Known(0));
        b.product(count, size)
    })
}

/// The lowest element of a strided view, and how many there are from it to the highest.
fn hull(b: &mut Builder<'_>, offset: Int, dimensions: &[[Int; 2]]) -> (Int, Int) {
    let (mut first, mut count, mut least) = (offset, Known(1), Known(1));
    for &[size, stride] in dimensions {
        let last = b.difference(size, Known(1));
        let backward = b.min(stride, Known(0));
        let negated = b.difference(Known(0), stride);
        let distance = b.max(stride, negated);
        let [below, span] = [backward, distance].map(|step| b.product(last, step));
        (first, count, least) = (b.sum(first, below), b.sum(count, span), b.min(least, size));
    }
    if let Known(least) = least {
        return (first, if least > 0 { count } else { Known(0) });
    }
    let has_any = b.compare(IntegerPredicate::Sgt, least, Known(0));
    (first, b.select(has_any, count, Known(0)))
}

/// The data pointer of any pointer, as a `!ptr.ptr`.
pub(super) fn bare(b: &mut Builder<'_>, pointer: Value) -> Value {
    if ir::is::<PtrType>(b.ctx, b.type_of(pointer)) {
        pointer
    } else {
        b.value(|ctx| ToPtrOp::new(ctx, pointer))
    }
}

/// The bytes from the data pointer of `from` to that of `to`.
pub(super) fn distance(b: &mut Builder<'_>, to: Value, from: Value) -> Int {
    let ([to, from], word) = ([to, from].map(|pointer| bare(b, pointer)), b.word);
    Int::Value(b.value(|ctx| PtrDiffOp::new(ctx, to, from, word, DiffFlags::default())))
}

/// The bytes that the attributes of an argument promise.
pub(super) fn promised(ctx: &Context, target: &Target, facts: &ArgFacts) -> Option<u64> {
    let all = facts.attributes();
    let held = ["llvm.byval", "llvm.byref", "llvm.sret"]
        .iter()
        .find_map(|name| all.get_as::<TypeAttr>(name));
    let held = held.and_then(|ty| size_of(ctx, target, ty.clone().into()));
    // clang states one byte for an empty base class, whose `this` leads on to the derived one.
    held.or_else(|| u64_value(ctx, &**all.get("llvm.dereferenceable")?).filter(|&bytes| bytes > 1))
}

fn defined_by<T: Op>(ctx: &Context, value: Value) -> Option<T> {
    Operation::get_op(value.defining_op()?, ctx)
}

/// The fat value and the position of the field that `value` is.
fn field_read(ctx: &Context, value: Value, fields: &[Field]) -> Option<(Value, usize)> {
    let read = defined_by::<MetadataFieldOp>(ctx, value)?;
    let got = defined_by::<GetMetadataOp>(ctx, read.metadata(ctx))?;
    Some((got.value(ctx), read.position_in(ctx, fields)?))
}
