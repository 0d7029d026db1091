//! Constant pointers.

use pliron::builtin::attr_interfaces::TypedAttrInterface;
use pliron::derive::{attr_interface_impl, pliron_attr};
use pliron_ptr_syntax::attr_syntax;
use pliron_ptr_syntax::builtin::constant_type;
use pliron_ptr_syntax::spec::codec;

use crate::prelude::*;
use crate::ptr_like::types::POINTER;

/// `#ptr.null : T`: the null pointer of `T`'s space, whose bits the target decides.
#[pliron_attr(name = "ptr.null", format = "`<` $0 `>`", verifier = "succ")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NullAttr(pub TypeHandle);

/// `#ptr.address<0x1000> : T`: the pointer with these bits.
#[pliron_attr(name = "ptr.address", format = "`<` $address ` : ` $ty `>`", verifier = "succ")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AddressAttr {
    /// The address. A negative one counts back from the end of the space.
    pub address: i64,
    /// The pointer's type.
    pub ty: TypeHandle,
}

#[attr_interface_impl]
impl TypedAttrInterface for NullAttr {
    fn get_type(&self, _: &Context) -> TypeHandle {
        self.0
    }
}

#[attr_interface_impl]
impl TypedAttrInterface for AddressAttr {
    fn get_type(&self, _: &Context) -> TypeHandle {
        self.ty
    }
}

fn pointer_type(p: &mut Parser<'_>) -> Result<TypeHandle> {
    p.expect(":")?;
    let ty = p.ty()?;
    ensure!(POINTER.allows(p.ctx, ty), "the type of a constant pointer must be a `!ptr.ptr`");
    Ok(ty)
}

fn parse_address(p: &mut Parser<'_>) -> Result<AddressAttr> {
    let address: i128 = p.enclosed("<", ">", Parser::integer)?;
    let address = i64::try_from(address)
        .or(u64::try_from(address).map(u64::cast_signed))
        .map_err(|_| error!("an address has at most 64 bits"))?;
    Ok(AddressAttr { address, ty: pointer_type(p)? })
}

attr_syntax!(NullAttr as "ptr.null", |p| pointer_type(p).map(NullAttr), |null, p| _ = p.text(" : ").ty(null.0));
attr_syntax!(AddressAttr as "ptr.address", parse_address, |attr, p| _ = p.text("<").number(attr.address).text("> : ").ty(attr.ty));

const VALUE: Prop = Prop::field("value", key!("ptr_value"), &codec::ANY).required();

define_ops! {
    /// `%p = ptr.constant #ptr.null : !p`: a [null](NullAttr) or an [address](AddressAttr).
    ConstantOp = "ptr.constant" as "ptr.constant" { new(value: AttrObj) -> result } => |spec| spec
        .props(&[VALUE])
        .results(&[OpResult::inferred("result", |ctx, op| {
            let ty = VALUE.with(ctx, op, |value| constant_type(ctx, value)).flatten();
            ty.filter(|&ty| POINTER.allows(ctx, ty)).ok_or_else(|| error!("must have a `!ptr.ptr` for its value"))
        })])
        .format("attr-dict $value");
}

impl ConstantOp {
    /// The null pointer of type `ty`.
    pub fn null(ctx: &mut Context, ty: TypeHandle) -> Self {
        OpBuilder::new::<Self>().set(ctx, &VALUE, NullAttr(ty)).build_as(ctx)
    }

    /// The pointer of type `ty` with these bits.
    pub fn address(ctx: &mut Context, ty: TypeHandle, address: i64) -> Self {
        OpBuilder::new::<Self>().set(ctx, &VALUE, AddressAttr { address, ty }).build_as(ctx)
    }
}
