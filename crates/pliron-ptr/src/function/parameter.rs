//! Parameters, and what becomes of their facts when they are split.

use super::ArgFacts;
use super::lists::Listed;
use crate::prelude::*;
use crate::ptr_like;

/// A parameter of a function.
#[derive(Clone, Debug)]
pub struct Parameter {
    /// Its type.
    pub ty: TypeHandle,
    /// What is known of it.
    pub facts: ArgFacts,
    /// Its entries in the lists of its function.
    pub(super) listed: Vec<Listed>,
}

impl Parameter {
    /// The parameters that values of `types` with these `facts` are passed as, once fat pointers
    /// are split. This is the one place where facts follow their arguments.
    pub fn split(ctx: &Context, types: &[TypeHandle], facts: Vec<ArgFacts>) -> Result<Vec<Self>> {
        Self::split_all(ctx, Self::all(types.to_vec(), facts))
    }

    pub(super) fn all(types: Vec<TypeHandle>, facts: Vec<ArgFacts>) -> Vec<Self> {
        let facts = facts.into_iter().chain(core::iter::repeat_with(ArgFacts::default));
        let parameter = |(ty, facts)| Self { ty, facts, listed: Vec::new() };
        types.into_iter().zip(facts).map(parameter).collect()
    }

    pub(super) fn split_all(ctx: &Context, whole: Vec<Self>) -> Result<Vec<Self>> {
        let mut parameters = Vec::with_capacity(whole.len());
        for one in whole {
            if !ptr_like::is_fat(ctx, one.ty) {
                parameters.push(one);
                continue;
            }
            let listed: Vec<_> = one.listed.iter().map(|item| item.split(ctx, one.ty)).collect();
            for (position, part) in ptr_like::parts_of(ctx, one.ty)?.into_iter().enumerate() {
                let (ty, facts) = match part {
                    None => (ptr_like::data_type(ctx, one.ty), one.facts.clone()),
                    Some(field) => (field.ty, one.facts.for_field(ctx, field)),
                };
                let listed = listed.iter().map(|parts| parts[position].clone()).collect();
                parameters.push(Self { ty, facts, listed });
            }
        }
        Ok(parameters)
    }
}
