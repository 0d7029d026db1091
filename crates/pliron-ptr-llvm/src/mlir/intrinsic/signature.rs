//! What an intrinsic takes and gives.

use pliron_ptr::function::check_facts;
use pliron_ptr_syntax::builtin::{bool_type, with_element};
use pliron_ptr_syntax::spec::operand_group;
use pliron_ptr_syntax::spec::rule::Rule;

use super::{Member, Row};
use crate::ir::types::{member, member_count, pointer};
use crate::prelude::*;

/// An argument or a result.
#[derive(Clone, Copy)]
pub(super) enum Term {
    /// Of any type that passes. These are numbered from the result on, and their types end the
    /// name in LLVM.
    Own(Rule),
    /// Of any type that passes, which is no part of the name.
    Free(Rule),
    /// Of the type of the `Own` with this number.
    Same(usize),
    /// Of the type of its lanes.
    Lane(usize),
    /// An `i1` for each of its lanes.
    Mask(usize),
    Int(u32),
    /// A pointer into the space with this number.
    Pointer(u32),
    /// An operand that may be left out.
    Maybe(&'static Term),
    /// A constant argument, which the op holds as a property.
    Held(Prop),
    /// A metadata argument, which the function makes of a property.
    Metadata(Prop, fn(&Context, &dyn Attribute) -> Result<AttrObj>),
}

/// The value for each argument that is an operand, unless it is left out.
pub(super) type Operands = SmallVec<[Option<Value>; 4]>;

impl Term {
    pub(super) fn prop(&self) -> Option<&Prop> {
        if let Self::Held(prop) | Self::Metadata(prop, _) = self { Some(prop) } else { None }
    }

    pub(super) fn is_operand(&self) -> bool {
        self.prop().is_none()
    }

    /// The one type that it can have, given those of the `Own` terms.
    fn fixed(&self, ctx: &Context, own: &[TypeHandle]) -> Option<TypeHandle> {
        Some(match *self {
            Self::Same(number) => *own.get(number)?,
            Self::Lane(number) => element_type(ctx, *own.get(number)?),
            Self::Mask(number) => with_element(ctx, *own.get(number)?, bool_type(ctx)),
            Self::Int(width) => integer_type(ctx, width),
            Self::Pointer(space) => pointer(ctx, AddressSpace::new(space)?),
            Self::Maybe(inner) => inner.fixed(ctx, own)?,
            Self::Own(_) | Self::Free(_) | Self::Held(_) | Self::Metadata(..) => return None,
        })
    }
}

impl Row {
    pub(super) fn operand_terms(&self) -> impl Iterator<Item = &'static Term> + use<> {
        self.arguments.iter().filter(|term| term.is_operand())
    }

    pub(super) fn operands(&self, ctx: &Context, op: Ptr<Operation>) -> Operands {
        let all = op.operands(ctx);
        let operand = |at: usize| match self.has_one_group() {
            true => all.get(at).copied(),
            false => operand_group(ctx, op, at).first().copied(),
        };
        (0..self.operand_terms().count()).map(operand).collect()
    }

    /// The terms that the op has a value for, each with its type and, for an operand, its position.
    fn typed(&self, ctx: &Context, op: Ptr<Operation>) -> Vec<(&Term, TypeHandle, Option<usize>)> {
        let result = op.deref(ctx).result_types().next();
        let part = |at: u64| if self.result.len() == 1 { result } else { member(ctx, result?, at) };
        let results =
            self.result.iter().zip(0..).filter_map(|(term, at)| Some((term, part(at)?, None)));
        let operands = self.operand_terms().zip(self.operands(ctx, op));
        let operands = operands.filter_map(|(term, value)| Some((term, value?.get_type(ctx))));
        results.chain(operands.zip(0..).map(|((term, ty), at)| (term, ty, Some(at)))).collect()
    }

    /// The types that end the name in LLVM.
    pub(super) fn own_types(&self, ctx: &Context, op: Ptr<Operation>) -> Vec<TypeHandle> {
        let typed = self.typed(ctx, op).into_iter();
        typed.filter(|(term, ..)| matches!(term, Term::Own(_))).map(|(_, ty, _)| ty).collect()
    }
}

/// The type of a result that the custom form does not state.
pub(super) fn implied_result(ctx: &Context, op: Ptr<Operation>) -> Result<TypeHandle> {
    let fixed = Member::of(ctx, op).row.result[0].fixed(ctx, &[]);
    Ok(fixed.unwrap_or_else(|| op.operand_type(ctx, 0)))
}

pub(super) fn verify(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let row = Member::of(ctx, op).row;
    let (inputs, results) = (op.operands(ctx), ir::types_of(ctx, &op.results(ctx)));
    let most = row.operand_terms().count();
    let least = row.operand_terms().filter(|term| !matches!(term, Term::Maybe(_))).count();
    let count = inputs.len();
    ensure!((least..=most).contains(&count), "takes {most} operands, but has {count}");
    ensure!(results.len() <= 1, "cannot have several results");
    if let (fields @ 2.., &[ty]) = (row.result.len() as u64, &results[..]) {
        let fits = ir::is::<StructType>(ctx, ty) && member_count(ctx, ty) == Some(fields);
        ensure!(fits, "must give a struct of {fields} fields, but gives {}", show(ctx, ty));
    }
    let own = row.own_types(ctx, op);
    for (term, ty, position) in row.typed(ctx, op) {
        let wanted = match term {
            Term::Own(rule) | Term::Free(rule) => {
                (!rule.allows(ctx, ty)).then(|| rule.what().to_owned())
            }
            _ => term.fixed(ctx, &own).filter(|&fixed| fixed != ty).map(|fixed| show(ctx, fixed)),
        };
        if let Some(wanted) = wanted {
            let what = position.map_or("result".to_owned(), |at| format!("operand #{at}"));
            return Err(error!("{what} must be {wanted}, but is {}", show(ctx, ty)));
        }
    }
    check_facts(ctx, op, &ir::types_of(ctx, &inputs), &results)
}
