//! Memrefs that belong to the module.

use pliron::builtin::op_interfaces::SymbolOpInterface;
use pliron_ptr::dialect::Alignment;
use pliron_ptr::effects::{SymbolUser, TargetRule};
use pliron_ptr::fat;
use pliron_ptr::symbols::{Linkable, TypedGlobal};
use pliron_ptr_syntax::builtin::{DYNAMIC, DenseAttr, TensorType};

use super::ALIGNMENT;
use super::types::{RANKED, memref};
use crate::func::{NAME, VISIBILITY, Visibility};
use crate::prelude::*;

const TYPE: Prop = Prop::field("type", key!("ptr_type"), &codec::TYPE).required();
const CONSTANT: Prop = Prop::field("constant", key!("ptr_constant"), &codec::Flag("constant"));
const VALUE: Prop = Prop::field(
    "initial_value",
    key!("ptr_value"),
    &codec::Plain(|value| value.is::<UnitAttr>() || value.is::<DenseAttr>()),
);
const SYMBOL: Prop = Prop::field("name", key!("ptr_symbol"), &codec::SYMBOL).required();

/// What a global starts as.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Initializer {
    /// Whatever its definition in another module says.
    External,
    /// Nothing in particular.
    Uninitialized,
    /// These elements.
    Elements(DenseAttr),
}

define_ops! {
    /// `memref.global "private" @tile : memref<64xf32, #gpu.address_space<workgroup>> = uninitialized`
    GlobalOp = "ptr_memref.global" as "memref.global" [SymbolOpInterface]
        { (sym_name: Identifier); with_visibility(sym_visibility: Visibility); with_alignment(alignment: Option<Alignment>) } => |spec| spec
        .props(&[NAME, VISIBILITY, TYPE, CONSTANT, VALUE, ALIGNMENT]).custom(parse, print).verifier(verify);

    /// `%m = memref.get_global @tile : memref<64xf32>`
    GetGlobalOp = "ptr_memref.get_global" as "memref.get_global" { () -> result } => |spec| spec
        .results(&[OpResult::one("result", RANKED)]).props(&[SYMBOL]).format("$name : type($result) attr-dict");

    /// `%p = memref.get_global_ptr @tile : !p`: the data pointer of a global, which is what is left
    /// of a [`GetGlobalOp`] once fat pointers are expanded. MLIR has no such op.
    GetGlobalPtrOp = "ptr_memref.get_global_ptr" as "memref.get_global_ptr"
        { () -> result } => |spec| spec
        .results(&[OpResult::one("result", rule::ANY)]).props(&[SYMBOL]).format("$name : type($result) attr-dict");
}

attach! {
    GlobalOp => TargetRule(check_space),
    GlobalOp => TypedGlobal(TYPE),
    GlobalOp => Linkable { is_declaration: |ctx, op| !VALUE.is_set(ctx, op), renamed: |_, _| {} },
    GetGlobalOp | GetGlobalPtrOp => SymbolUser {
        symbol: SYMBOL,
        check: |ctx, op, global, _| {
            let Some(global) = Operation::get_op::<GlobalOp>(global, ctx) else { bail!("must refer to a `memref.global`") };
            let wanted = if Operation::is_op::<GetGlobalOp>(op, ctx) { global.ty(ctx) } else { fat::data_type(ctx, global.ty(ctx)) };
            ensure!(op.result_type(ctx) == wanted, "must give {}, but gives {}", show(ctx, wanted), show(ctx, op.result_type(ctx)));
            Ok(())
        },
    },
}

fn check_space(ctx: &Context, op: Ptr<Operation>, target: &Target) -> Result<()> {
    let global = GlobalOp { op };
    let ty = memref(ctx, global.ty(ctx)).clone();
    let space = ty.space().number(ctx, target)?;
    if !target.has_per_thread_globals {
        target.check_global(space)?;
    }
    let sizes = ty.sizes().iter().map(|size| size.unsigned_abs().into());
    target.check_size(ctx, space, ty.element(), sizes.fold(1, u128::saturating_mul))?;
    match global.initializer(ctx) {
        Initializer::Elements(_) => target.check_initializer(space),
        _ => Ok(()),
    }
}

/// The type of the elements that a global of type `ty` starts with.
fn tensor_of(ctx: &Context, ty: TypeHandle) -> Result<TypeHandle> {
    ensure!(
        RANKED.allows(ctx, ty) && !memref(ctx, ty).sizes().contains(&DYNAMIC),
        "must be a memref of static shape, but is {}",
        show(ctx, ty)
    );
    let ty = memref(ctx, ty);
    Ok(TensorType::get(ctx, Some(ty.sizes().to_vec()), ty.element(), None))
}

fn verify(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let tensor = tensor_of(ctx, GlobalOp { op }.ty(ctx))?;
    if let Initializer::Elements(elements) = (GlobalOp { op }).initializer(ctx) {
        ensure!(
            elements.ty() == tensor,
            "must start as {}, but starts as {}",
            show(ctx, tensor),
            show(ctx, elements.ty())
        );
    }
    Ok(())
}

fn parse(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    if p.at("\"") {
        VISIBILITY.parse(p, op)?;
    }
    CONSTANT.parse(p, op)?;
    NAME.parse(p, op)?;
    p.expect(":")?;
    let ty = p.ty()?;
    let tensor = tensor_of(p.ctx, ty).map_err(|problem| problem.about("a global"))?;
    op.set(p.ctx, &TYPE, TypeAttr::new(ty));
    if p.eat("=") {
        let value: pliron::attribute::AttrObj = if p.eat_keyword("uninitialized") {
            UnitAttr.into()
        } else {
            p.dense_of(tensor)?.into()
        };
        op.set(p.ctx, &VALUE, value);
    }
    p.attr_dict(op)
}

fn print(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let (ctx, global) = (p.ctx, GlobalOp { op });
    p.prop(" ", &VISIBILITY, op)
        .prop(" ", &CONSTANT, op)
        .prop(" ", &NAME, op)
        .text(" : ")
        .ty(global.ty(ctx));
    match global.initializer(ctx) {
        Initializer::External => &mut *p,
        Initializer::Uninitialized => p.text(" = uninitialized"),
        Initializer::Elements(elements) => p.text(" = ").dense_without_type(&elements),
    }
    .attr_dict(op, &[&VISIBILITY, &CONSTANT, &NAME, &TYPE, &VALUE]);
}

impl GlobalOp {
    /// A public global that can be written.
    pub fn new(
        ctx: &mut Context,
        name: Identifier,
        ty: TypeHandle,
        initializer: Initializer,
    ) -> Self {
        let mut op = OpBuilder::new::<Self>();
        match initializer {
            Initializer::External => &mut op,
            Initializer::Uninitialized => op.set(ctx, &VALUE, UnitAttr),
            Initializer::Elements(elements) => op.set(ctx, &VALUE, elements),
        }
        .set(ctx, &NAME, IdentifierAttr::new(name))
        .set(ctx, &TYPE, TypeAttr::new(ty))
        .build_as(ctx)
    }

    /// Its memref type.
    pub fn ty(self, ctx: &Context) -> TypeHandle {
        TYPE.get::<TypeAttr>(ctx, self.op).expect("a verified global has its type").into()
    }

    /// What it starts as.
    pub fn initializer(self, ctx: &Context) -> Initializer {
        VALUE
            .with(ctx, self.op, |value| {
                value
                    .downcast_ref()
                    .cloned()
                    .map_or(Initializer::Uninitialized, Initializer::Elements)
            })
            .unwrap_or(Initializer::External)
    }

    /// Whether it is never written.
    pub fn is_constant(self, ctx: &Context) -> bool {
        CONSTANT.is_set(ctx, self.op)
    }
}

macro_rules! users {
    ($($op:ident),+) => {$(
        impl $op {
            /// Refers to the global `name`, and gives a `ty`.
            pub fn new(ctx: &mut Context, name: Identifier, ty: TypeHandle) -> Self {
                OpBuilder::new::<Self>().results(&[ty]).set(ctx, &SYMBOL, IdentifierAttr::new(name)).build_as(ctx)
            }

            /// The global that it refers to.
            pub fn global(self, ctx: &Context) -> Identifier {
                SYMBOL.get::<IdentifierAttr>(ctx, self.op).expect("a verified op has its symbol").into()
            }
        }
    )+};
}

users!(GetGlobalOp, GetGlobalPtrOp);
