//! Decorations: on parameters as `spirv.decoration`, and on ops as attributes in snake case.

use std::fmt;
use std::sync::LazyLock;

use pliron::derive::pliron_attr;
use pliron_ptr::function::{ArgFacts, StatesNoAlias};
use pliron_ptr_syntax::{attr_syntax, quoted_syntax};
use tracel_rspirv::dr::Operand;
use tracel_rspirv::grammar::{OperandKind, OperandQuantifier};
use tracel_rspirv::spirv::Decoration as Kind;

use super::types::{PointerType, without_arrays};
use super::words::{BUILT_IN, ROUNDING_MODE, parse_choice, word_attr, word_of};
use crate::prelude::*;

/// The argument attribute, which holds one decoration or a list of them.
pub(crate) const ARGUMENT_KEY: &str = "spirv.decoration";

/// `#spirv.decoration<Restrict>`, or with a literal `#spirv.decoration<Alignment=8>`.
///
/// It displays as what stands between the angle brackets.
#[pliron_attr(name = "ptr_spirv.decoration", verifier = "succ")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Decoration {
    pub(crate) kind: Kind,
    pub(crate) value: Option<u32>,
}

attr_syntax!(
    Decoration as "spirv.decoration",
    |p| p.enclosed("<", ">", Decoration::parse_bare),
    |decoration, p| _ = p.text(&format!("<{decoration}>")),
);
quoted_syntax!(attr Decoration);

attach!(Decoration => StatesNoAlias(|attr| match attr.downcast_ref::<Decoration>()?.kind {
    Kind::Restrict => Some(true),
    Kind::Aliased => Some(false),
    _ => None,
}));

impl fmt::Display for Decoration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.kind)?;
        self.value.map_or(Ok(()), |value| write!(f, "={value}"))
    }
}

/// The kinds by the names of their attributes.
static BY_KEY: LazyLock<FxHashMap<String, Kind>> = LazyLock::new(|| {
    (0..1 << 13).filter_map(Kind::from_u32).map(|kind| (key(kind), kind)).collect()
});

/// `fp_rounding_mode` for `FPRoundingMode`.
pub(crate) fn key(kind: Kind) -> String {
    let (name, mut key) = (format!("{kind:?}").into_bytes(), String::new());
    for (at, letter) in name.iter().enumerate() {
        let is_lower = |at: usize| name.get(at).is_some_and(u8::is_ascii_lowercase);
        if at > 0 && letter.is_ascii_uppercase() && (is_lower(at - 1) || is_lower(at + 1)) {
            key.push('_');
        }
        key.push(letter.to_ascii_lowercase().into());
    }
    key
}

/// Whether a kind takes a literal. Those that take ids, strings or more are not covered.
fn takes_literal(kind: Kind) -> Result<bool> {
    use OperandKind::{BuiltIn, FPRoundingMode, FunctionParameterAttribute, LiteralInteger};
    let words = [LiteralInteger, BuiltIn, FPRoundingMode, FunctionParameterAttribute];
    match &Operand::Decoration(kind).additional_operands()[..] {
        [] => Ok(false),
        [only] if only.quantifier == OperandQuantifier::One && words.contains(&only.kind) => {
            Ok(true)
        }
        _ => bail!("the decoration {kind:?} is not covered"),
    }
}

impl Decoration {
    pub(crate) fn plain(kind: Kind) -> Self {
        Self { kind, value: None }
    }

    pub(crate) fn with(kind: Kind, value: u32) -> Self {
        Self { kind, value: Some(value) }
    }

    pub(crate) fn checked(kind: Kind, value: Option<u32>) -> Result<Self> {
        let wanted = takes_literal(kind)?;
        ensure!(
            wanted == value.is_some(),
            "the decoration {kind:?} takes {} value",
            if wanted { "a" } else { "no" }
        );
        Ok(Self { kind, value })
    }

    pub(super) fn parse_bare(p: &mut Parser<'_>) -> Result<Self> {
        let (start, kind) = (p.offset(), parse_choice(p, "a decoration")?);
        let value = if p.eat("=") { Some(p.attribute()?) } else { None };
        let word = |value: AttrObj| {
            word_of(p.ctx, &*value)
                .ok_or_else(|| error!("a decoration's value must be a 32-bit integer"))
        };
        let decoration = value.map(word).transpose().and_then(|value| Self::checked(kind, value));
        decoration.map_err(|problem| p.place(start, problem))
    }

    /// The decoration that an op's attribute stands for, if its name is that of one.
    pub(crate) fn from_attribute(
        ctx: &Context,
        name: &str,
        attr: &dyn Attribute,
    ) -> Result<Option<Self>> {
        let Some(&kind) = BY_KEY.get(name).filter(|&&kind| kind != Kind::LinkageAttributes) else {
            return Ok(None);
        };
        let value = match kind {
            _ if attr.is::<UnitAttr>() => return Self::checked(kind, None).map(Some),
            Kind::BuiltIn => {
                attr.downcast_ref::<StringAttr>().and_then(|name| BUILT_IN.value(name.as_str()))
            }
            Kind::FPRoundingMode => ROUNDING_MODE.of_attr(attr),
            _ => word_of(ctx, attr),
        };
        ensure!(value.is_some(), "cannot have {name} = {}", show_attr(ctx, attr));
        Self::checked(kind, value).map(Some)
    }

    /// Makes it an attribute of `op`.
    pub(crate) fn put_on(self, ctx: &Context, op: Ptr<Operation>) -> Result<()> {
        let attr = match (self.kind, self.value) {
            (_, None) => Some(UnitAttr.into()),
            (Kind::BuiltIn, Some(word)) => {
                BUILT_IN.name(word).map(|name| StringAttr::new(name).into())
            }
            (Kind::FPRoundingMode, Some(word)) => ROUNDING_MODE.attr(word),
            (_, Some(word)) => Some(word_attr(ctx, word)),
        };
        let attr = attr.ok_or_else(|| error!("the decoration {self} has an unknown value"))?;
        ir::edit_attributes(ctx, op, |all| all.insert(key(self.kind), attr));
        Ok(())
    }
}

/// The decorations among an op's attributes.
pub(crate) fn of_op(ctx: &Context, op: Ptr<Operation>) -> Result<Vec<Decoration>> {
    let all = ir::attributes(ctx, op);
    let found = all.iter().flat_map(|all| all.iter());
    found
        .filter_map(|(name, attr)| Decoration::from_attribute(ctx, name, &**attr).transpose())
        .collect()
}

/// The decorations that an argument's attributes state, each once.
pub(crate) fn of_argument(facts: &ArgFacts) -> Result<Vec<Decoration>> {
    let Some(attr) = facts.attributes().get(ARGUMENT_KEY) else { return Ok(Vec::new()) };
    let mut all = Vec::new();
    for entry in attr.downcast_ref::<VecAttr>().map_or(std::slice::from_ref(attr), |list| &list.0) {
        let Some(&decoration) = entry.downcast_ref::<Decoration>() else {
            bail!("must have a `#{ARGUMENT_KEY}`, or a list of them, for `{ARGUMENT_KEY}`")
        };
        all.extend((!all.contains(&decoration)).then_some(decoration));
    }
    Ok(all)
}

/// The value of the argument attribute, unless there is nothing to say.
pub(crate) fn argument_attr(decorations: &[Decoration]) -> Option<AttrObj> {
    match *decorations {
        [] => None,
        [only] => Some(only.into()),
        _ => Some(VecAttr(decorations.iter().map(|&each| each.into()).collect()).into()),
    }
}

/// The decorations that each parameter of a function states: an empty list for one with none.
pub fn parameter_decorations(ctx: &Context, function: Function) -> Result<Vec<Vec<Decoration>>> {
    function.parameters(ctx).iter().map(|parameter| of_argument(&parameter.facts)).collect()
}

/// Each is "may alias" and "does not": of a physical pointer, and of a pointer to one.
const PAIRS: [[Kind; 2]; 2] =
    [[Kind::Aliased, Kind::Restrict], [Kind::AliasedPointer, Kind::RestrictPointer]];

/// Which of [`PAIRS`] a parameter or variable of this type needs.
fn needed_pairs(ctx: &Context, ty: TypeHandle) -> [bool; 2] {
    let pointer = |ty| PointerType::of(ctx, without_arrays(ctx, ty));
    let outer = pointer(ty);
    [outer, outer.and_then(|outer| pointer(outer.pointee))]
        .map(|each| each.is_some_and(PointerType::is_physical))
}

fn has(decorations: &[Decoration], kind: Kind) -> bool {
    decorations.contains(&Decoration::plain(kind))
}

/// Adds a decoration that takes no value, unless it is there.
pub(crate) fn add(decorations: &mut Vec<Decoration>, kind: Kind) {
    if !has(decorations, kind) {
        decorations.push(Decoration::plain(kind));
    }
}

/// Checks what a parameter or variable says about aliasing. It may say nothing.
pub(crate) fn check_aliasing(
    ctx: &Context,
    ty: TypeHandle,
    decorations: &[Decoration],
) -> Result<()> {
    // The first pair is for any memory object: glslang puts `Restrict` beside `RestrictPointer`.
    let is_pointer = PointerType::of(ctx, without_arrays(ctx, ty)).is_some();
    let subjects = [
        (is_pointer, "a pointer"),
        (needed_pairs(ctx, ty)[1], "a pointer to a PhysicalStorageBuffer pointer"),
    ];
    for (pair, (fits, subject)) in PAIRS.into_iter().zip(subjects) {
        let mut present = pair.into_iter().filter(|&kind| has(decorations, kind));
        let Some(first) = present.next() else { continue };
        if let Some(second) = present.next() {
            return Err(
                error!("cannot be both {first:?} and {second:?}").with_help("keep one of them")
            );
        }
        ensure!(
            fits,
            "is {first:?}, which is only for {subject}, but its type is {}",
            show(ctx, ty)
        );
    }
    Ok(())
}

/// Adds what older validators insist on: one of each pair that the type needs.
pub(crate) fn complete_aliasing(
    ctx: &Context,
    ty: TypeHandle,
    decorations: &mut Vec<Decoration>,
    no_alias: bool,
) {
    if no_alias {
        add(decorations, Kind::Restrict);
    }
    for (pair, needed) in PAIRS.into_iter().zip(needed_pairs(ctx, ty)) {
        if needed && !pair.iter().any(|&kind| has(decorations, kind)) {
            decorations.push(Decoration::plain(pair[0]));
        }
    }
}
