//! The ops and attributes of a module that only MLIR has.

use super::Writer;
use crate::ir::constant;
use crate::ir::types::{pointer, record};
use crate::mlir::module::{self, STRING_LISTS, STRUCTORS};
use crate::prelude::*;

/// What MLIR's passes make a layout from. Its exporter does not look at it.
const TARGET: &str = "llvm.target";

/// Whether [`Writer::string_lists`] sees to this attribute of a module.
pub(super) fn takes_attribute(name: &str) -> bool {
    name == TARGET || STRING_LISTS.iter().any(|list| list.0 == name)
}

impl Writer<'_> {
    /// Notes the named metadata that the module's attributes stand for.
    pub(super) fn string_lists(&mut self, module: Ptr<Operation>) -> Result<()> {
        if ir::attribute(self.ctx, module, TARGET).is_some() {
            self.env.dropped(module.deref(self.ctx).loc(), TARGET);
        }
        for (name, list) in STRING_LISTS {
            let nodes = module::strings(self.ctx, module, name)?;
            if !nodes.is_empty() {
                self.metadata().0.add_named(list, &nodes);
            }
        }
        Ok(())
    }

    /// Notes what an op stands for, and says whether it is one of MLIR's own.
    pub(super) fn mlir_item(&mut self, op: Ptr<Operation>) -> Result<bool> {
        match module::named_nodes(self.ctx, op) {
            Some((list, nodes)) => self.metadata().0.add_named(list, &nodes?),
            None if module::is_structor_list(self.ctx, op) => {}
            None => return Ok(false),
        }
        self.leftovers(op, |_| false).map(|()| true)
    }

    /// Writes one global for all constructors, and one for all destructors.
    pub(super) fn structors(&mut self, items: &[Ptr<Operation>]) -> Result<()> {
        let (ctx, env) = (self.ctx, self.env);
        let layout = env.target.layout();
        let lists: Vec<_> = items.iter().filter(|&&op| module::is_structor_list(ctx, op)).collect();
        for (name, functions) in STRUCTORS {
            let mut own = lists.iter().filter(|&&&op| functions.is_set(ctx, op)).peekable();
            let Some(&&&first) = own.peek() else { continue };
            let entries = own.flat_map(|&&op| module::entries(ctx, op, &functions));
            let entries: Vec<_> = entries.map(|entry| VecAttr(entry.into()).into()).collect();
            let (code, data) = (pointer(ctx, layout.program_space()), pointer(ctx, <_>::default()));
            let entry = record(ctx, vec![integer_type(ctx, 32), code, data]);
            let ty = ArrayType::get(ctx, entry, entries.len() as u64).into();
            self.guarded(first, |w| {
                let value = constant::typed(ctx, &VecAttr(entries), ty)?;
                w.text("@").text(name).text(" = appending");
                w.space_unless_default(layout.global_space()).text(" global ");
                w.structor_list(name, &*value).text("\n");
                Ok(())
            })?;
        }
        Ok(())
    }
}
