//! The five ops that are left on fat pointers, for any pointer-like type.
//!
//! A fat value is a struct of all its parts, as MLIR's memref descriptor is. Its metadata is a
//! struct of the fields that the type does not fix.

use pliron_llvm::ops::MulOp;
use pliron_ptr::dialect::{
    FromPtrOp, GetMetadataOp, MakeMetadataOp, MetadataFieldOp, MetadataType, ToPtrOp,
};
use pliron_ptr::{Field, FieldValue, fat, metadata_fields};

use super::types::paths;
use super::{Lowerer, Lowering};
use crate::prelude::*;

attach! {
    ToPtrOp => Lowering(to_ptr),
    FromPtrOp => Lowering(from_ptr),
    GetMetadataOp => Lowering(get_metadata),
    MakeMetadataOp => Lowering(make_metadata),
    MetadataFieldOp => Lowering(metadata_field),
}

fn described(l: &Lowerer<'_>, metadata: TypeHandle) -> Vec<Field> {
    let of =
        ir::downcast::<MetadataType>(l.ctx, metadata).map_or(metadata, |metadata| metadata.of());
    metadata_fields(l.ctx, of)
}

fn known(l: &mut Lowerer<'_>, number: i64, ty: TypeHandle) -> Result<Value> {
    l.check_fits(number, ty)?;
    l.integer(ty, number.into())
}

fn finish_metadata(l: &mut Lowerer<'_>, stored: Vec<Value>) -> Result<()> {
    let metadata = l.aggregate(l.result_type(), (0..).map(|position| [position]).zip(stored));
    l.finish(&[metadata])
}

/// The field at `position`: from `given`, or else as its type says. Products are added to `given`.
fn field(
    l: &mut Lowerer<'_>,
    fields: &[Field],
    given: &mut [Option<Value>],
    position: usize,
) -> Result<Value> {
    // A product's factors may be products too, as many deep as a memref has dimensions.
    let mut wanted = vec![position];
    while let Some(&next) = wanted.last().filter(|_| wanted.len() <= fields.len()) {
        let value = match (given[next], fields[next].value) {
            (Some(value), _) => value,
            (None, FieldValue::Known(number)) => {
                let ty = l.lower_type(fields[next].ty)?;
                known(l, number, ty)?
            }
            (None, FieldValue::Product(a, b)) if a.max(b) < fields.len() => {
                match (given[a], given[b]) {
                    (Some(a), Some(b)) => l.binary::<MulOp>(a, b),
                    (known, _) => {
                        wanted.push(if known.is_none() { a } else { b });
                        continue;
                    }
                }
            }
            _ => break,
        };
        given[next] = Some(value);
        wanted.pop();
    }
    given[position].ok_or_else(|| error!("the field `{}` has no value", fields[position]))
}

fn to_ptr(l: &mut Lowerer<'_>) -> Result<()> {
    let (mut data, ty) = (l.operand(0), l.former_operand_type(0));
    if fat::is_fat(l.ctx, ty) {
        let parts = fat::parts_of(l.ctx, ty)?;
        let position =
            parts.iter().position(Option::is_none).expect("one part is the data pointer");
        data = l.extract(data, &paths(&parts)[position]);
    }
    let data = l.space_cast(data, l.result_type());
    l.finish(&[data])
}

fn from_ptr(l: &mut Lowerer<'_>) -> Result<()> {
    let (data, ty) = (l.operand(0), l.former_result_type());
    if !fat::is_fat(l.ctx, ty) {
        let data = l.space_cast(data, l.result_type());
        return l.finish(&[data]);
    }
    let (fields, metadata, mut stored) =
        (metadata_fields(l.ctx, ty), l.this::<FromPtrOp>().metadata(l.ctx), 0..);
    let given = |field: &Field| match metadata {
        Some(metadata) if field.is_stored() => {
            stored.next().map(|position| l.extract(metadata, &[position]))
        }
        _ => (field.value == FieldValue::DataByDefault).then_some(data),
    };
    let mut given: Vec<_> = fields.iter().map(given).collect();
    let (parts, mut positions) = (fat::parts_of(l.ctx, ty)?, 0..);
    let value = |part: &Option<Field>| {
        part.and_then(|_| positions.next())
            .map_or(Ok(data), |position| field(l, &fields, &mut given, position))
    };
    let values = parts.iter().map(value).collect::<Result<Vec<_>>>()?;
    let whole = l.aggregate(l.result_type(), paths(&parts).into_iter().zip(values));
    l.finish(&[whole])
}

fn get_metadata(l: &mut Lowerer<'_>) -> Result<()> {
    let (whole, parts) = (l.operand(0), fat::parts_of(l.ctx, l.former_operand_type(0))?);
    let stored = parts
        .iter()
        .zip(paths(&parts))
        .filter(|(part, _)| part.is_some_and(|field| field.is_stored()));
    let stored = stored.map(|(_, path)| l.extract(whole, &path)).collect();
    finish_metadata(l, stored)
}

fn make_metadata(l: &mut Lowerer<'_>) -> Result<()> {
    let fields = described(l, l.former_result_type());
    let mut given = l.this::<MakeMetadataOp>().operands_for(l.ctx, &fields);
    let stored = (0..fields.len()).filter(|&position| fields[position].is_stored());
    let stored =
        stored.map(|position| field(l, &fields, &mut given, position)).collect::<Result<_>>()?;
    finish_metadata(l, stored)
}

fn metadata_field(l: &mut Lowerer<'_>) -> Result<()> {
    let fields = described(l, l.former_operand_type(0));
    let position = l
        .this::<MetadataFieldOp>()
        .position_in(l.ctx, &fields)
        .expect("a verified op reads a field that exists");
    let value = match fields[position].value {
        FieldValue::Known(number) => known(l, number, l.result_type())?,
        _ => l.extract(
            l.operand(0),
            &[fields[..position].iter().filter(|field| field.is_stored()).count() as u32],
        ),
    };
    l.finish(&[value])
}
