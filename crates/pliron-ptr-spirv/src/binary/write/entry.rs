//! Entry points, and how they are run.

use super::{Section, Writer, string};
use crate::dialect::decoration::Decoration;
use crate::dialect::function::FuncOp;
use crate::dialect::globals::{GlobalVariableOp, spec_type, stated_type};
use crate::dialect::module::{self, ExecutionModeOp, list, referent};
use crate::dialect::types::{Kind, PointerType, member_count};
use crate::dialect::words::{word, words};
use crate::prelude::*;
use crate::survey::Uses;
use pliron_ptr_syntax::builtin::SymbolRefAttr;
use tracel_rspirv::spirv::{self, Op, StorageClass};

impl Writer<'_> {
    pub(super) fn entry_point(
        &mut self,
        op: Ptr<Operation>,
        uses: &Uses,
        minor: u8,
        into: &mut Section,
    ) -> Result<()> {
        let (ctx, name) = (self.ctx, referent(self.ctx, op, &module::FUNCTION));
        let function = FuncOp::function(ctx, self.definition(&name)?);
        ensure!(
            function.inputs(ctx).is_empty() && function.results(ctx).is_empty(),
            "needs a function that takes and gives nothing"
        );

        let stated = list(ctx, op, &module::INTERFACE).into_iter().map(|entry| match entry
            .downcast_ref::<SymbolRefAttr>(
        ) {
            Some(SymbolRefAttr(path)) if path.len() == 1 => Ok(path[0].clone()),
            _ => Err(error!("must list only symbols")),
        });
        let (mut interface, mut listed) = (Vec::new(), FxHashSet::default());
        for name in stated.chain(uses.variables(ctx, &name)?.into_iter().map(Ok)) {
            let (variable, name) = name.and_then(|name| Ok((self.definition(&name)?, name)))?;
            ensure!(
                Operation::is_op::<GlobalVariableOp>(variable, ctx),
                "lists {}, which is no global variable",
                symbol::show(&name)
            );
            let class =
                PointerType::of(ctx, stated_type(ctx, variable)).map(|pointer| pointer.class);
            // Before 1.4, only these two belong to the interface.
            if (minor >= 4 || matches!(class, Some(StorageClass::Input | StorageClass::Output)))
                && listed.insert(variable)
            {
                interface.push(self.symbol(&name)?);
            }
        }
        let known_as =
            module::ENTRY_NAME.get::<StringAttr>(ctx, op).map(|name| string(name.as_str()));
        let known_as = known_as.unwrap_or_else(|| string(symbol::unescape(&name)))?;
        let start = [word(ctx, op, &module::MODEL), self.symbol(&name)?];
        into.add(Op::EntryPoint, &[&start, &known_as, &interface])?;
        self.attributes(op, None).map(drop)
    }

    pub(super) fn module_attributes(&mut self, module: Ptr<Operation>) -> Result<()> {
        let ctx = self.ctx;
        for (name, _) in ir::attributes(ctx, module).iter().flat_map(|all| all.iter()) {
            if name != module::WORKGROUP_SIZE.name() {
                self.env.dropped(module.deref(ctx).loc(), name);
                continue;
            }
            let name =
                module::WORKGROUP_SIZE.get::<IdentifierAttr>(ctx, module).map(Identifier::from);
            let is_size = |name: &Identifier| {
                let ty = self.definition(name).ok().and_then(|constant| spec_type(ctx, constant));
                ty.is_some_and(|ty| {
                    member_count(ctx, ty) == Some(3)
                        && matches!(Kind::of_lane(ctx, ty), Some(Kind::Int { width: 32, .. }))
                })
            };
            let Some(name) = name.filter(is_size) else {
                bail!("must have a specialization constant of three i32 for its workgroup size")
            };
            let (id, size) = (self.symbol(&name)?, spirv::BuiltIn::WorkgroupSize as u32);
            self.decorate(id, &[Decoration::with(spirv::Decoration::BuiltIn, size)])?;
        }
        Ok(())
    }

    pub(super) fn execution_mode(&mut self, op: Ptr<Operation>, into: &mut Section) -> Result<()> {
        let ctx = self.ctx;
        let start =
            [self.symbol(&referent(ctx, op, &module::FUNCTION))?, word(ctx, op, &module::MODE)];
        if Operation::is_op::<ExecutionModeOp>(op, ctx) {
            into.add(Op::ExecutionMode, &[&start, &words(ctx, op, &module::MODE_LITERALS)])?;
        } else {
            let constants = self.typed_constants(op, &module::MODE_CONSTANTS)?;
            into.add(Op::ExecutionModeId, &[&start, &constants])?;
        }
        self.attributes(op, None).map(drop)
    }
}
