//! Getting, building and reading the metadata of a pointer-like value.

use pliron::common_traits::Verify;
use pliron_ptr_syntax::print::show_all;
use pliron_ptr_syntax::spec::{Operand, codec, rule};

use super::MetadataType;
use crate::prelude::*;
use crate::ptr_like::types::{METADATA, PTR_LIKE};
use crate::{Field, metadata_fields};

const FIELD: Prop = Prop::field("field", key!("ptr_field"), &codec::STRING).required();

define_ops! {
    /// `%md = ptr.get_metadata %m : memref<?xf32, S>`
    GetMetadataOp = "ptr.get_metadata" as "ptr.get_metadata" { (value) -> result } => |spec| spec
        .operands(&[Operand::one("value", PTR_LIKE)])
        .results(&[OpResult::inferred("result", |ctx, op| {
            let ty = MetadataType::get(ctx, op.operand_type(ctx, 0));
            ty.verify(ctx).map(|()| ty).map_err(|problem| Diagnostic::from(problem).about("has nothing to get:"))
        })])
        .format("$value attr-dict : type($value)");

    /// `%md = ptr.make_metadata %p, %rows, %columns : !ptr.ptr_metadata<memref<?x?xf32, S>>`
    ///
    /// The operands are the type's [free](Field::is_free) fields, or else all its
    /// [stored](Field::is_stored) ones, in order.
    MakeMetadataOp = "ptr.make_metadata" as "ptr.make_metadata"
        { (fields: many) -> result } => |spec| spec
        .operands(&[Operand::many("fields", rule::ANY)])
        .results(&[OpResult::one("result", METADATA)])
        .format("$fields attr-dict : type($result)")
        .verifier(|ctx, op| MakeMetadataOp { op }.check(ctx));

    /// `%rows = ptr.metadata_field %md "size[0]" : !ptr.ptr_metadata<memref<?x?xf32, S>>`: any
    /// field, also one that the type fixes.
    MetadataFieldOp = "ptr.metadata_field" as "ptr.metadata_field"
        { (metadata) -> result } => |spec| spec
        .operands(&[Operand::one("metadata", METADATA)])
        .results(&[OpResult::inferred("result", |ctx, op| Ok(MetadataFieldOp { op }.field(ctx)?.ty))])
        .props(&[FIELD])
        .format("$metadata $field attr-dict : type($metadata)");
}

fn described(ctx: &Context, metadata: TypeHandle) -> (TypeHandle, Vec<Field>) {
    let of = ir::downcast::<MetadataType>(ctx, metadata).map_or(metadata, |metadata| metadata.of());
    (of, metadata_fields(ctx, of))
}

fn names<'a>(fields: impl Iterator<Item = &'a Field>) -> String {
    fields.map(Field::to_string).collect::<Vec<_>>().join(", ")
}

impl GetMetadataOp {
    /// The metadata of a pointer-like `value`.
    pub fn new(ctx: &mut Context, value: Value) -> Self {
        let ty = MetadataType::get(ctx, pliron::r#type::Typed::get_type(&value, ctx));
        OpBuilder::new::<Self>().operands(&[value]).results(&[ty]).build_as(ctx)
    }
}

impl MakeMetadataOp {
    /// The metadata of a value of the pointer-like type `of`.
    pub fn new(ctx: &mut Context, of: TypeHandle, fields: &[Value]) -> Self {
        let ty = MetadataType::get(ctx, of);
        OpBuilder::new::<Self>().group(fields).results(&[ty]).build_as(ctx)
    }

    /// For each of `fields`, the operand that gives it, if one does. The operands' types are not
    /// looked at, so this serves while they are being lowered.
    pub fn operands_for(self, ctx: &Context, fields: &[Field]) -> Vec<Option<Value>> {
        let mut operands = self.op.operands(ctx).into_iter();
        let all_stored = operands.len() == fields.iter().filter(|field| field.is_stored()).count();
        fields
            .iter()
            .map(|field| {
                (field.is_free() || all_stored && field.is_stored())
                    .then(|| operands.next())
                    .flatten()
            })
            .collect()
    }

    fn check(self, ctx: &Context) -> Result<()> {
        let (of, fields) = described(ctx, self.op.result_type(ctx));
        let given = ir::types_of(ctx, &self.op.operands(ctx));
        let types = |wanted: fn(&Field) -> bool| {
            fields.iter().filter(|field| wanted(field)).map(|field| field.ty).collect::<Vec<_>>()
        };
        if given == types(Field::is_free) || given == types(Field::is_stored) {
            return Ok(());
        }
        let free = names(fields.iter().filter(|field| field.is_free()));
        Err(error!(
            "is given ({}), but {} needs ({})",
            show_all(ctx, &given),
            show(ctx, of),
            show_all(ctx, &types(Field::is_free))
        )
        .with_help(format!("give its fields in this order: {free}")))
    }
}

impl MetadataFieldOp {
    /// Reads `field`, which is one of those of `metadata`'s type.
    pub fn new(ctx: &mut Context, metadata: Value, field: &Field) -> Self {
        OpBuilder::new::<Self>()
            .operands(&[metadata])
            .results(&[field.ty])
            .set(ctx, &FIELD, StringAttr::new(field.to_string()))
            .build_as(ctx)
    }

    /// The position among `fields` of the one that it reads.
    pub fn position_in(self, ctx: &Context, fields: &[Field]) -> Option<usize> {
        let name = FIELD.get::<StringAttr>(ctx, self.op)?;
        fields.iter().position(|field| {
            name.as_str().starts_with(field.name) && field.to_string() == name.as_str()
        })
    }

    fn field(self, ctx: &Context) -> Result<Field> {
        let (of, fields) = described(ctx, self.op.operand_type(ctx, 0));
        let found = self.position_in(ctx, &fields).map(|position| fields[position]);
        found.ok_or_else(|| {
            error!("reads a field that {} does not have", show(ctx, of))
                .with_help(format!("its fields are {}", names(fields.iter())))
        })
    }
}
