//! The global variables that an entry point reaches.

use pliron::context::{Context, Ptr};
use pliron::identifier::Identifier;
use pliron::operation::Operation;
use pliron_ptr::symbols::Callee;
use pliron_ptr_syntax::ir::{self, OpExt};
use pliron_ptr_syntax::{Result, error, symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::dialect::globals::{AddressOfOp, VARIABLE};
use crate::dialect::module::{ModuleOp, referent};

/// The calls and `spirv.mlir.addressof`s in each function.
pub(crate) struct Uses(FxHashMap<Identifier, Vec<Ptr<Operation>>>);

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
        Self(uses.collect())
    }

    /// The variables that `entry` and its callees use. Recursion is an error.
    pub(crate) fn variables(&self, ctx: &Context, entry: &Identifier) -> Result<Vec<Identifier>> {
        let users = |name: &Identifier| self.0.get(name).map_or(&[][..], Vec::as_slice).iter();
        let (mut variables, mut seen) = (Vec::new(), FxHashSet::default());
        let mut is_running = FxHashMap::from_iter([(entry.clone(), true)]);
        let mut stack = vec![(entry.clone(), users(entry))];
        while let Some((function, rest)) = stack.last_mut() {
            let Some(&op) = rest.next() else {
                is_running.insert(function.clone(), false);
                stack.pop();
                continue;
            };
            let Some(callee) = Callee::symbol(ctx, op) else {
                let name = referent(ctx, op, &VARIABLE);
                variables.extend(seen.insert(name.clone()).then_some(name));
                continue;
            };
            match is_running.get(&callee) {
                Some(true) => {
                    let name = symbol::show(&callee);
                    let error = error!("this call of {name} is recursive, which SPIR-V forbids");
                    return Err(op.locate(ctx, error));
                }
                Some(false) => {}
                None => {
                    is_running.insert(callee.clone(), true);
                    stack.push((callee.clone(), users(&callee)));
                }
            }
        }
        Ok(variables)
    }
}
