//! The properties of intrinsics, which are held as MLIR's generic form has them.

use pliron::builtin::attributes::IntegerAttr;
use pliron_ptr_std::arith::CaseAttr;
use pliron_ptr_syntax::builtin::{FloatAttr, VerbatimAttr, integer_value, string_attr};
use pliron_ptr_syntax::spec::Codec;
use pliron_ptr_syntax::spec::codec::{Choice, Generic};

use super::signature::Term;
use crate::ir::arithmetic::FAST_MATH_FLAGS;
use crate::ir::mlir_record::ALIAS_SCOPE;
use crate::ir::parameter_attribute::{self, range_parts};
use crate::metadata::{NodeAttr, RecordAttr};
use crate::mlir::attr::node::tuple;
use crate::prelude::*;

pub(super) const FAST_MATH: Prop = Prop::named("fastmathFlags", &FAST_MATH_FLAGS);
pub(super) const RANGE: Prop = Prop::named("range", &Range);

const fn case(word: &'static str, number: u8) -> (&'static str, i64, CaseAttr) {
    (word, number as i64, CaseAttr(number as _))
}

const ROUNDINGS: Choice<CaseAttr> = Choice::new(
    Generic::Integer(64),
    &[
        case("towardzero", 0),
        case("tonearest", 1),
        case("upward", 2),
        case("downward", 3),
        case("tonearestaway", 4),
        case("dynamic", 7),
    ],
);
const EXCEPTION_RULES: Choice<CaseAttr> =
    Choice::new(Generic::Integer(64), &[case("ignore", 0), case("maytrap", 1), case("strict", 2)]);

pub(super) const ROUNDING: Term =
    Term::Metadata(Prop::named("roundingmode", &ROUNDINGS).required(), |_, value| {
        Ok(prefixed("round.", &ROUNDINGS, value))
    });
pub(super) const EXCEPTIONS: Term =
    Term::Metadata(Prop::named("fpExceptionBehavior", &EXCEPTION_RULES).required(), |_, value| {
        Ok(prefixed("fpexcept.", &EXCEPTION_RULES, value))
    });
/// LLVM takes a list of one scope.
pub(super) const SCOPE: Term = Term::Metadata(ALIAS_SCOPE, |ctx, value| {
    let scope = value.downcast_ref::<RecordAttr>().expect("the property holds a record");
    Ok(NodeAttr(tuple(ctx, &[scope.node(ctx)?.into()])).into())
});

fn prefixed(prefix: &str, choice: &Choice<CaseAttr>, value: &dyn Attribute) -> AttrObj {
    let word = value.downcast_ref().and_then(|case| choice.word(case));
    string_attr([prefix, word.unwrap_or_default()].concat())
}

/// An argument that the op holds as an integer of `WIDTH` bits.
pub(super) const fn held<const WIDTH: u32>(name: &'static str) -> Term {
    Term::Held(Prop::named(name, &Immediate::<WIDTH>).required())
}

/// The integer that an op holds under `name`, or else 0.
pub(super) fn number(ctx: &Context, op: Ptr<Operation>, name: &str) -> i128 {
    ir::attribute(ctx, op, name).and_then(|value| integer_value(ctx, &**value)).unwrap_or(0)
}

/// An integer of `WIDTH` bits, which the custom form writes without its type.
pub(super) struct Immediate<const WIDTH: u32>;

impl<const WIDTH: u32> Codec for Immediate<WIDTH> {
    fn holds(&self, stored: &dyn Attribute) -> bool {
        let width = stored.downcast_ref().map(|number: &IntegerAttr| number.value().bw());
        width == Some(WIDTH as usize)
    }

    fn parse(&self, p: &mut Parser<'_>) -> Result<Option<AttrObj>> {
        p.number_of(integer_type(p.ctx, WIDTH)).map(Some)
    }

    fn print(&self, p: &mut Printer<'_>, stored: &dyn Attribute) {
        p.number_of(stored);
    }

    fn expectation(&self) -> Option<String> {
        Some(format!("an i{WIDTH}"))
    }
}

/// An `f64` from 0 to 1.
pub(super) struct Probability;

impl Codec for Probability {
    fn holds(&self, stored: &dyn Attribute) -> bool {
        let float = FloatAttr::of(stored).filter(|float| float.kind == FloatKind::F64);
        float.is_some_and(|float| (0.0..=1.0).contains(&float.to_f64()))
    }

    fn parse(&self, p: &mut Parser<'_>) -> Result<Option<AttrObj>> {
        p.number_of(FloatKind::F64.ty(p.ctx)).map(Some)
    }

    fn print(&self, p: &mut Printer<'_>, stored: &dyn Attribute) {
        p.number_of(stored);
    }

    fn expectation(&self) -> Option<String> {
        Some("an f64 from 0 to 1".into())
    }
}

/// `range <i32, 0, 1024>`
struct Range;

impl Codec for Range {
    fn holds(&self, stored: &dyn Attribute) -> bool {
        VerbatimAttr::body(stored, parameter_attribute::RANGE).and_then(range_parts).is_some()
    }

    fn parse(&self, p: &mut Parser<'_>) -> Result<Option<AttrObj>> {
        if !p.eat_keyword("range") {
            return Ok(None);
        } else if p.peek() == b'#' {
            return p.attribute().map(Some);
        }
        p.enclosed("<", ">", |p| {
            let ty = p.ty()?;
            let mut bound = || p.expect(",").and_then(|()| p.integer::<i128>());
            let (low, high) = (bound()?, bound()?);
            let body = format!("{}, {low}, {high}", show(p.ctx, ty));
            Ok(Some(VerbatimAttr::new(parameter_attribute::RANGE, &body).into()))
        })
    }

    fn print(&self, p: &mut Printer<'_>, stored: &dyn Attribute) {
        let body = VerbatimAttr::body(stored, parameter_attribute::RANGE).unwrap_or_default();
        p.text("range <").text(body).text(">");
    }
}

/// One of some words, in an attribute of the `nvvm` dialect.
pub(super) struct Word {
    pub(super) name: &'static str,
    pub(super) words: &'static [&'static str],
    /// Whether it is `#nvvm.name<word>` in both forms. Otherwise the custom form has the bare word,
    /// and the generic one `#nvvm<name word>`.
    pub(super) is_angled: bool,
}

impl Word {
    /// The word in an op's property `prop`, which is empty if there is none.
    pub(super) fn of(&self, ctx: &Context, op: Ptr<Operation>, prop: &str) -> &'static str {
        ir::attribute(ctx, op, prop).and_then(|value| self.in_attr(&**value)).unwrap_or_default()
    }

    fn find(&self, word: &str) -> Option<&'static str> {
        self.words.iter().copied().find(|&own| own == word)
    }

    fn in_attr(&self, attr: &dyn Attribute) -> Option<&'static str> {
        self.find(VerbatimAttr::body(attr, self.name)?)
    }
}

impl Codec for Word {
    fn holds(&self, stored: &dyn Attribute) -> bool {
        self.in_attr(stored).is_some()
    }

    fn parse(&self, p: &mut Parser<'_>) -> Result<Option<AttrObj>> {
        let word = |p: &mut Parser<'_>| p.eat_word_with(|word| self.find(word));
        let attr = match p.peek() {
            b'#' => return p.attribute().map(Some),
            b'<' if self.is_angled => p
                .enclosed("<", ">", |p| Ok(word(p)))?
                .map(|word| VerbatimAttr::new(self.name, word)),
            _ if self.is_angled => None,
            _ => word(p)
                .map(|word| VerbatimAttr(format!("#{} {word}>", self.name.replace('.', "<")))),
        };
        Ok(attr.map(Into::into))
    }

    fn print(&self, p: &mut Printer<'_>, stored: &dyn Attribute) {
        if self.is_angled {
            p.attribute(stored)
        } else {
            p.text(self.in_attr(stored).unwrap_or_default())
        };
    }

    fn expectation(&self) -> Option<String> {
        Some(format!("one of {}", self.words.join(", ")))
    }
}
