//! The declaration of an op.

use alloc::borrow::Cow;
use core::any::TypeId;

use pliron::builtin::attributes::OperandSegmentSizesAttr;
use pliron::builtin::op_interfaces::{ATTR_KEY_OPERAND_SEGMENT_SIZES, IsolatedFromAboveInterface};
use pliron::op::{OpObj, op_impls_static};

use super::rule::{self, Rule};
use super::{OpBuilder, Prop};
use crate::builtin::UnregisteredOp;
use crate::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arity {
    One,
    Optional,
    Many,
}

/// A named group of operands.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub(crate) name: &'static str,
    pub(crate) arity: Arity,
    pub(crate) rule: Rule,
    pub(crate) like: Option<usize>,
}

impl Operand {
    /// Exactly one operand.
    pub const fn one(name: &'static str, rule: Rule) -> Self {
        Self { name, arity: Arity::One, rule, like: None }
    }

    /// One operand of the same type as the operand at position `other`.
    pub const fn like(name: &'static str, other: usize) -> Self {
        Self { like: Some(other), ..Self::one(name, rule::ANY) }
    }

    /// One operand or none.
    pub const fn optional(name: &'static str, rule: Rule) -> Self {
        Self { arity: Arity::Optional, ..Self::one(name, rule) }
    }

    /// Any number of operands.
    pub const fn many(name: &'static str, rule: Rule) -> Self {
        Self { arity: Arity::Many, ..Self::one(name, rule) }
    }
}

/// Works out a result's type from an op's operands and properties, which passed their checks.
pub(crate) type Infer = fn(&Context, Ptr<Operation>) -> Result<TypeHandle>;

#[derive(Clone, Copy, Debug)]
pub(crate) enum ResultType {
    Stated,
    Like(usize),
    Inferred(Infer),
}

/// A named group of results.
#[derive(Clone, Copy, Debug)]
pub struct OpResult {
    pub(crate) name: &'static str,
    pub(crate) many: bool,
    pub(crate) rule: Rule,
    pub(crate) ty: ResultType,
}

impl OpResult {
    /// One result whose type the text and the builder state.
    pub const fn one(name: &'static str, rule: Rule) -> Self {
        Self { name, many: false, rule, ty: ResultType::Stated }
    }

    /// Any number of results; an op with these has no others.
    pub const fn many(name: &'static str) -> Self {
        Self { many: true, ..Self::one(name, rule::ANY) }
    }

    /// One result of the same type as the operand at position `operand`.
    pub const fn like(name: &'static str, operand: usize) -> Self {
        Self { ty: ResultType::Like(operand), ..Self::one(name, rule::ANY) }
    }

    /// One result whose type follows from the operands and properties.
    pub const fn inferred(
        name: &'static str,
        infer: fn(&Context, Ptr<Operation>) -> Result<TypeHandle>,
    ) -> Self {
        Self { ty: ResultType::Inferred(infer), ..Self::one(name, rule::ANY) }
    }

    /// The type that it must have, unless that is free.
    pub(crate) fn implied_type(
        &self,
        ctx: &Context,
        op: Ptr<Operation>,
    ) -> Result<Option<TypeHandle>> {
        match self.ty {
            ResultType::Stated => Ok(None),
            ResultType::Like(operand) => Ok(Some(op.operand_type(ctx, operand))),
            ResultType::Inferred(infer) => infer(ctx, op).map(Some),
        }
    }
}

/// How many successors a terminator has. Their operands follow the op's own, a group for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Successors {
    /// Exactly this many.
    Exactly(usize),
    /// A default and any number of cases, as in a switch.
    Cases,
}

pub(super) const MOST_GROUPS: usize = 6;

/// A short list that is held by value: a constant cannot borrow what its own calls build.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Few<T> {
    items: [T; MOST_GROUPS],
    length: usize,
}

const NO_OPERAND: Operand = Operand::one("", rule::BLANK);
const NO_RESULT: OpResult = OpResult::one("", rule::BLANK);

impl<T: Copy> Few<T> {
    const fn new(given: &[T], blank: T) -> Self {
        let mut items = [blank; MOST_GROUPS];
        items.split_at_mut(given.len()).0.copy_from_slice(given);
        Self { items, length: given.len() }
    }

    pub(super) const fn as_slice(&self) -> &[T] {
        self.items.split_at(self.length).0
    }
}

impl<T> core::ops::Deref for Few<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items[..self.length]
    }
}

type Parse = fn(&mut Parser<'_>, &mut OpBuilder) -> Result<()>;
type Print = fn(&mut Printer<'_>, Ptr<Operation>);
type Adjust = fn(&mut Context, &mut OpBuilder) -> Result<()>;
type Export = fn(&Context, Ptr<Operation>, &mut DictionaryAttr);
type Check = fn(&Context, Ptr<Operation>) -> Result<()>;
type Identity = (fn(Ptr<Operation>) -> OpObj, TypeId);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Form {
    Generic,
    Format(&'static str),
    Custom(Parse, Print),
}

/// The [model](crate::model) that declares an op. See the [module's docs](super).
#[derive(Clone, Copy, Debug)]
pub struct OpSpec {
    pub(crate) name: &'static str,
    pub(crate) identity: fn() -> Identity,
    pub(crate) operands: Few<Operand>,
    pub(crate) results: Few<OpResult>,
    pub(crate) props: &'static [Prop],
    pub(crate) regions: usize,
    pub(crate) has_more_regions: bool,
    pub(crate) region_names: &'static [&'static str],
    pub(crate) terminator: Option<fn() -> &'static OpSpec>,
    pub(crate) successors: Successors,
    pub(crate) form: Form,
    pub(crate) after_parse: Option<Adjust>,
    pub(crate) export: Option<Export>,
    pub(crate) verifier: Option<Check>,
    pub(crate) hidden_result: Option<fn(&Context, TypeHandle) -> bool>,
    pub(crate) default_dialect: Option<&'static str>,
    pub(crate) is_variant: bool,
    pub(crate) is_in_family: bool,
    pub(crate) is_module: bool,
    isolated: fn() -> bool,
    pub(crate) omits_empty_region: bool,
    pub(crate) has_body: bool,
    pub(crate) any_shape: bool,
    pub(super) is_checked: bool,
    pub(super) has_accessors: bool,
}

/// Declares the builder methods of [`OpSpec`], each of which sets one field.
macro_rules! setters {
    ($($(#[$doc:meta])* $method:ident($($argument:ident: $ty:ty),*) => $field:ident = $value:expr;)+) => {$(
        $(#[$doc])*
        #[must_use]
        pub const fn $method(mut self, $($argument: $ty),*) -> Self {
            self.$field = $value;
            self.is_checked = false;
            self
        }
    )+};
}

impl OpSpec {
    /// The op `T`, called `name` in MLIR, with nothing in it and only the generic form.
    pub const fn new<T: Op>(name: &'static str) -> Self {
        Self {
            name,
            identity: T::get_concrete_op_info,
            operands: Few::new(&[], NO_OPERAND),
            results: Few::new(&[], NO_RESULT),
            props: &[],
            regions: 0,
            has_more_regions: false,
            region_names: &[],
            terminator: None,
            successors: Successors::Exactly(0),
            form: Form::Generic,
            after_parse: None,
            export: None,
            verifier: None,
            hidden_result: None,
            default_dialect: None,
            is_variant: false,
            is_in_family: false,
            is_module: false,
            isolated: op_impls_static::<T, dyn IsolatedFromAboveInterface>,
            omits_empty_region: false,
            has_body: false,
            any_shape: false,
            is_checked: false,
            has_accessors: false,
        }
    }

    setters! {
        /// Sets the groups of operands, at most six.
        operands(operands: &[Operand]) => operands = Few::new(operands, NO_OPERAND);
        /// Sets the groups of results, at most six.
        results(results: &[OpResult]) => results = Few::new(results, NO_RESULT);
        /// Sets the properties.
        props(props: &'static [Prop]) => props = props;
        /// Sets the number of regions. A format needs [`named_regions`](Self::named_regions) instead.
        regions(count: usize) => regions = count;
        /// Lets any number of regions follow those.
        has_more_regions() => has_more_regions = true;
        /// Sets the number of successors.
        successors(successors: Successors) => successors = successors;
        /// Sets the custom form to a [format](super#formats).
        format(format: &'static str) => form = Form::Format(format);
        /// Sets the custom form to two functions, for what no format can say.
        custom(parse: Parse, print: Print) => form = Form::Custom(parse, print);
        /// Runs `adjust` after either form was read, before the op is built.
        after_parse(adjust: Adjust) => after_parse = Some(adjust);
        /// Lets `export` add the properties that MLIR's generic form has and the op does not store.
        export(export: Export) => export = Some(export);
        /// Runs `check` after the declared checks pass. Its messages follow the op's name.
        verifier(check: Check) => verifier = Some(check);
        /// Leaves a result out of the text if its type passes `test`, as a void one does.
        hides_result(test: fn(&Context, TypeHandle) -> bool) => hidden_result = Some(test);
        /// Lets the ops of `dialect` go without its name in this op's regions.
        default_dialect(dialect: &'static str) => default_dialect = Some(dialect);
        /// Marks an op that shares its MLIR name with another, whose
        /// [`after_parse`](Self::after_parse) chooses it.
        variant() => is_variant = true;
        /// Marks the spec of a [`Family`](super::Family), or of one of its members.
        in_family() => is_in_family = true;
        /// Marks an op that has no region where MLIR's has an empty one.
        omits_empty_region() => omits_empty_region = true;
        /// Its region is a function's body: it uses no value from outside, and the op's own checks
        /// do not look into it. A reader may step over it, and come back to it later.
        has_body() => has_body = true;
    }

    /// Gives the op a region for each name.
    #[must_use]
    pub const fn named_regions(mut self, names: &'static [&'static str]) -> Self {
        self.region_names = names;
        self.regions(names.len())
    }

    /// Makes each block of its regions end in a branch or in a `T`, which has a spec. A format
    /// leaves out a last `T` with nothing in it, and puts it back in reading.
    #[must_use]
    pub const fn terminated_by<T: Op>(mut self) -> Self {
        self.terminator = Some(super::builder::spec_of::<T>);
        self
    }

    pub(crate) const fn any_shape(mut self) -> Self {
        self.any_shape = true;
        self
    }

    /// The spec of an op.
    pub fn of(ctx: &Context, op: Ptr<Operation>) -> Option<&'static Self> {
        let own: &Self = model::of_op(ctx, op)?;
        if own.is_module {
            return crate::builtin::module_kind(ctx, op).or(Some(own));
        }
        let member = own.is_in_family.then(|| super::family::member(own, &op.deref(ctx)));
        member.flatten().or(Some(own))
    }

    /// The op's MLIR name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Whether `name` is one of the op's properties.
    pub fn has_prop(&self, name: &str) -> bool {
        self.props.iter().any(|prop| prop.name() == name)
    }

    /// The number of its operands, with its successors', unless that varies.
    pub const fn operand_count(&self) -> Option<usize> {
        let count = self.operands.as_slice().len();
        let is_fixed = (count == 0 || self.is_fixed(count - 1)) && !self.any_shape;
        if is_fixed && matches!(self.successors, Successors::Exactly(0)) {
            Some(count)
        } else {
            None
        }
    }

    /// The number of its results, unless that varies.
    pub const fn result_count(&self) -> Option<usize> {
        match self.results.as_slice() {
            [OpResult { many: true, .. }, ..] => None,
            _ if self.any_shape => None,
            results => Some(results.len()),
        }
    }

    /// Whether the op has an accessor for each operand and result, from a
    /// [signature](crate::define_ops#signatures).
    pub fn has_accessors(&self) -> bool {
        self.has_accessors
    }

    /// Whether `op` is the terminator that this op's regions must have.
    pub(crate) fn is_terminated_by(&self, ctx: &Context, op: Ptr<Operation>) -> bool {
        self.terminator.is_some_and(|spec| (spec().identity)().1 == ir::kind(ctx, op))
    }

    pub(crate) fn takes_regions(&self, count: usize) -> bool {
        count == self.regions || self.has_more_regions && count > self.regions
    }

    pub(crate) fn is_isolated(&self) -> bool {
        (self.isolated)()
    }

    /// Whether the sizes of the operand groups must be stored, as they do not follow from the total.
    pub(crate) fn stores_segments(&self) -> bool {
        let variable = self.operands.iter().filter(|group| group.arity != Arity::One).count();
        match self.successors {
            Successors::Exactly(successors) => variable + successors > 1,
            Successors::Cases => true,
        }
    }

    /// The size of each operand group, then of each successor's, unless they cannot add up.
    pub(crate) fn segments(&self, op: &Operation) -> Option<SmallVec<[u32; 4]>> {
        let total = op.get_num_operands();
        if self.stores_segments() {
            let OperandSegmentSizesAttr(sizes) =
                op.attributes.get(&ATTR_KEY_OPERAND_SEGMENT_SIZES)?;
            let fits = sizes.len() == self.operands.len() + op.get_num_successors()
                && sizes.iter().map(|&size| size as usize).sum::<usize>() == total;
            return fits.then(|| sizes[..].into());
        }
        let fixed = self.operands.iter().filter(|group| group.arity == Arity::One).count();
        let rest = total.checked_sub(fixed)? as u32;
        let mut sizes = SmallVec::new();
        for group in self.operands.iter() {
            sizes.push(if group.arity == Arity::One { 1 } else { rest });
        }
        op.successors().for_each(|_| sizes.push(rest));
        (sizes.iter().sum::<u32>() as usize == total).then_some(sizes)
    }
}

/// The operands in the group at position `group` of the op's spec.
pub fn operand_group(ctx: &Context, op: Ptr<Operation>, group: usize) -> Values {
    let segments =
        OpSpec::of(ctx, op).and_then(|spec| spec.segments(&op.deref(ctx))).unwrap_or_default();
    op.operands_in(ctx, ir::ranges(segments.into_iter()).nth(group).unwrap_or_default())
}

/// An op's MLIR name, or else its pliron id.
pub fn name_of(ctx: &Context, op: Ptr<Operation>) -> Cow<'static, str> {
    match (Operation::get_op::<UnregisteredOp>(op, ctx), OpSpec::of(ctx, op)) {
        (Some(unregistered), _) => unregistered.name(ctx).into(),
        (None, Some(spec)) => spec.name.into(),
        (None, None) => Operation::get_opid(op, ctx).to_string().into(),
    }
}
