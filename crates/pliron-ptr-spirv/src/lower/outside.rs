//! The part of the [`Lowerer`] that checks its arguments, for another dialect's [`Lowering`].

use pliron_ptr_syntax::{parse, spec};
use tracel_rspirv::spirv::BuiltIn;

use super::Lowerer;
#[cfg(doc)]
use super::Lowering;
use crate::dialect::instruction::Row;
use crate::dialect::types::Kind;
use crate::prelude::*;
use crate::verify::lanes_of;

impl Lowerer<'_> {
    /// The target.
    pub fn target(&self) -> &Target {
        &self.env.target
    }

    /// The type of each scalar that a `ty` of the old code becomes.
    pub fn scalar_types(&self, ty: TypeHandle) -> Result<Vec<TypeHandle>> {
        self.leaves(ty)?.into_iter().map(|leaf| self.lowered(leaf)).collect()
    }

    /// The integer, float or boolean of type `ty` that has these bits.
    pub fn scalar_constant(&mut self, ty: TypeHandle, bits: u64) -> Result<Value> {
        let [scalar] = self.scalar_types(ty)?[..] else {
            return Err(error!("needs a constant of {}, which is no scalar", show(self.ctx, ty)));
        };
        Ok(self.constant(scalar, bits & u64::MAX >> (64 - self.precision(ty))))
    }

    /// Reads the built-in variable that SPIR-V calls `name`, such as `SubgroupSize`, and gives each
    /// lane as an `i32`.
    pub fn built_in(&mut self, name: &str) -> Result<Vec<Value>> {
        let missing = || error!("needs the built-in `{name}`, which a compute shader lacks");
        let built_in: BuiltIn = name.parse().map_err(|_| missing())?;
        let lanes = match built_in {
            BuiltIn::WorkgroupSize => 3,
            _ => lanes_of(built_in).ok_or_else(missing)?,
        };
        (0..lanes).map(|lane| self.built_in_lane(built_in, lane as usize)).collect()
    }

    /// Adds the op that MLIR calls `spirv.` and `name`, such as `GL.Sqrt`. It must have one
    /// result, and need no properties.
    pub fn instruction(
        &mut self,
        name: &str,
        operands: &[Value],
        result: TypeHandle,
    ) -> Result<Value> {
        Ok(self.instruction_with(name, &[], operands, Some(result))?.result(self.ctx))
    }

    /// Adds the op that MLIR calls `spirv.` and `name`, with properties as MLIR's generic form
    /// spells them: `("execution_scope", "#spirv.scope<Subgroup>")`.
    pub fn instruction_with(
        &mut self,
        name: &str,
        properties: &[(&'static str, &str)],
        operands: &[Value],
        result: Option<TypeHandle>,
    ) -> Result<Ptr<Operation>> {
        let row =
            Row::named(name).ok_or_else(|| error!("needs `spirv.{name}`, which is not covered"))?;
        let (mut op, mut generic) = (row.start(), DictionaryAttr::default());
        for &(key, text) in properties {
            ensure!(row.spec().has_prop(key), "gives `spirv.{name}` a `{key}`, which it lacks");
            let value = parse::attribute(self.ctx, text);
            generic
                .insert(key, value.map_err(|problem| error!("cannot read `{text}`: {problem}"))?);
        }
        op.attributes(self.ctx, generic)?;
        if let Some(Kind::Float(width)) = result.and_then(|ty| Kind::of(self.ctx, ty)) {
            self.float_widths.insert(width);
        }
        let op = self.add(op.group(operands).results(result.as_slice()));
        spec::verify(self.ctx, row.spec(), op).map(|()| op)
    }
}
