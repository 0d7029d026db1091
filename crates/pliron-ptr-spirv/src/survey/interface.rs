//! The global variables that an entry point reaches.
//!
//! Many entry points may share their helpers, so each function is summarized once, callees first.
//! A summary lists each variable once, and holds a callee's summary in place of the call if that is
//! short. A thousand helpers that all read one built-in thus leave one entry in their caller's.

use std::cell::RefCell;

use pliron_ptr::symbols::Callee;

use crate::dialect::globals::{AddressOfOp, VARIABLE};
use crate::dialect::module::{ModuleOp, referent};
use crate::prelude::*;

/// The longest summary that is copied into a caller's, which keeps their total size linear.
const MOST_COPIED: usize = 32;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Use {
    Variable(Identifier),
    Call(Identifier),
}

pub(crate) struct Uses {
    /// The calls and `spirv.mlir.addressof`s in each function.
    users: FxHashMap<Identifier, Vec<Ptr<Operation>>>,
    summaries: RefCell<FxHashMap<Identifier, Vec<Use>>>,
}

impl Uses {
    pub(crate) fn of(ctx: &Context, module: ModuleOp) -> Self {
        let uses = module.body(ctx).iter(ctx).filter_map(|function| {
            let mut users = Vec::new();
            ir::walk(ctx, function, &mut |op| {
                let is_user =
                    Callee::of(ctx, op).is_some() || Operation::is_op::<AddressOfOp>(op, ctx);
                users.extend(is_user.then_some(op));
            });
            Some((symbol::defined_by(ctx, function)?, users))
        });
        Self { users: uses.collect(), summaries: RefCell::default() }
    }

    /// The variables that `entry` and its callees use. Recursion is an error.
    pub(crate) fn variables(&self, ctx: &Context, entry: &Identifier) -> Result<Vec<Identifier>> {
        self.summarize(ctx, entry)?;
        let summaries = self.summaries.borrow();
        let (mut variables, mut seen) = (Vec::new(), FxHashSet::default());
        let mut stack: Vec<_> = summaries[entry].iter().rev().collect();
        while let Some(next) = stack.pop() {
            match next {
                _ if !seen.insert(next) => {}
                Use::Variable(name) => variables.push(name.clone()),
                Use::Call(callee) => stack.extend(summaries[callee].iter().rev()),
            }
        }
        Ok(variables)
    }

    fn summarize(&self, ctx: &Context, entry: &Identifier) -> Result<()> {
        let users = |name: &Identifier| self.users.get(name).map_or(&[][..], Vec::as_slice).iter();
        let mut summaries = self.summaries.borrow_mut();
        let mut started = FxHashSet::from_iter([entry.clone()]);
        let mut stack = vec![(entry.clone(), users(entry))];
        while let Some((function, rest)) = stack.last_mut() {
            let mut calls = rest.filter_map(|&op| Some((op, Callee::symbol(ctx, op)?)));
            if let Some((op, callee)) = calls.find(|(_, callee)| !summaries.contains_key(callee)) {
                if !started.insert(callee.clone()) {
                    let name = symbol::show(&callee);
                    let error = error!("this call of {name} is recursive, which SPIR-V forbids");
                    return Err(op.locate(ctx, error));
                }
                stack.push((callee.clone(), users(&callee)));
                continue;
            }
            let each = users(function).flat_map(|&op| match Callee::symbol(ctx, op) {
                None => vec![Use::Variable(referent(ctx, op, &VARIABLE))],
                Some(callee) if summaries[&callee].len() > MOST_COPIED => vec![Use::Call(callee)],
                Some(callee) => summaries[&callee].clone(),
            });
            let mut seen = FxHashSet::default();
            let summary = each.filter(|it| seen.insert(it.clone())).collect();
            summaries.insert(function.clone(), summary);
            stack.pop();
        }
        Ok(())
    }
}
