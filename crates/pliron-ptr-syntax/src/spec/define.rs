//! The macro that defines ops.

/// Defines pliron ops from their [specs](crate::spec).
///
/// Each entry is `Name = "pliron.id" as "mlir.name" [Interfaces] { signature } => |spec| ...;`. The
/// pliron interfaces and the signature are optional, and the expression completes an empty
/// [`OpSpec`](crate::spec::OpSpec), which becomes `Name::SPEC`. The op gets pliron's canonical syntax
/// and a `Verify` that checks it against the spec. A terminator lists `IsTerminatorInterface`.
///
/// # Signatures
/// `new(parts) -> results; setter(property: Type); ...` gives the op a constructor, and an accessor
/// for each name. Without the word `new`, it gets only the accessors.
///
/// | Part | Stands for | The constructor takes |
/// |---|---|---|
/// | `name` | An operand, or after `->` a result | `Value` |
/// | `name: optional` | One operand or none | `Option<Value>` |
/// | `name: many` | Any number of operands or results | `&[Value]` |
/// | `name: type`, `name: types` | The stated type of a result, or of many | `TypeHandle`, `&[TypeHandle]` |
/// | `name: T`, `name: Option<T>` | A property, as a [`PropValue`](crate::spec::PropValue) | That type |
///
/// A property's name may differ from MLIR's in case and underscores.
///
/// ```
/// use pliron_ptr_syntax::spec::{OpResult, Operand, Prop, codec, rule};
/// use pliron_ptr_syntax::{define_ops, key};
///
/// const BY: Prop = Prop::field("by", key!("doc_by"), &codec::I64).required();
/// const EXACT: Prop = Prop::field("isExact", key!("doc_exact"), &codec::Flag("exact"));
///
/// define_ops! {
///     /// Divides by a constant.
///     ShrinkOp = "doc.shrink" as "doc.shrink"
///         { new(value, by: i64) -> result; with_exact(is_exact: bool) } => |spec| spec
///         .operands(&[Operand::one("value", rule::INTEGER)])
///         .results(&[OpResult::like("result", 0)])
///         .props(&[BY, EXACT])
///         .format("$value by $by $isExact attr-dict : type($value)");
/// }
///
/// fn halve(ctx: &mut pliron::context::Context, value: pliron::value::Value) {
///     let half = ShrinkOp::new(ctx, value, 2).with_exact(ctx, true);
///     assert_eq!((half.value(ctx), half.by(ctx), half.is_exact(ctx)), (value, 2, true));
/// }
/// ```
///
/// A format or signature that does not fit the spec does not compile:
///
/// ```compile_fail,E0080
/// pliron_ptr_syntax::define_ops! {
///     /// Its format would lose its region.
///     ScopeOp = "doc.scope" as "doc.scope" => |spec| spec.regions(1).format("attr-dict");
/// }
/// ```
///
/// ```compile_fail,E0080
/// pliron_ptr_syntax::define_ops! {
///     /// It has no such operand.
///     StopOp = "doc.stop" as "doc.stop" { new(code) } => |spec| spec.format("attr-dict");
/// }
/// ```
#[macro_export]
macro_rules! define_ops {
    ($(
        $(#[$meta:meta])*
        $name:ident = $id:literal as $mlir:literal $([$($interface:path),+])?
        $({
            $($new:ident)? ($($part:ident $(: $kind:ident $(<$inner:ident>)?)?),*)
            $(-> $($result:ident $(: $many:ident)?),+)?
            $(; $setter:ident($prop:ident: $ty:ty))*
        })?
        => |$spec:ident| $body:expr;
    )+) => {$(
        $(#[$meta])*
        #[::pliron::derive::pliron_op(name = $id, format $(, interfaces = [$($interface),+])?)]
        #[derive(Debug)]
        pub struct $name;

        impl ::pliron::common_traits::Verify for $name {
            fn verify(&self, ctx: &::pliron::context::Context) -> ::pliron::result::Result<()> {
                let op = ::pliron::op::Op::get_operation(self);
                let spec = $crate::spec::OpSpec::of(ctx, op).expect("the spec is attached below");
                Ok($crate::spec::verify(ctx, spec, op)?)
            }
        }

        #[allow(dead_code, unreachable_pub, reason = "the op need not be exported")]
        impl $name {
            /// Its declaration.
            pub const SPEC: &'static $crate::spec::OpSpec = &{
                let $spec = $crate::spec::OpSpec::new::<$name>($mlir);
                let spec: $crate::spec::OpSpec = $body;
                $(let spec = $crate::spec::signature::check(
                    spec,
                    &[$((::core::stringify!($part), $crate::op_part!(kind $($kind)?))),*],
                    &[$($((::core::stringify!($result), $crate::op_part!(kind $($many)?))),+)?],
                    &[$(::core::stringify!($prop)),*],
                );)?
                spec.checked()
            };

            $(
                $crate::op_part!(constructor [$($new)?] $($part [$($kind $(<$inner>)?)?])*);
                $($crate::op_part!(accessor $part $($kind $(<$inner>)?)?);)*
                $($($crate::op_part!(result $result $($many)?);)+)?
                $($crate::op_part!(accessor $prop $ty);)*
                $($crate::op_part!(setter $setter $prop $ty);)*
            )?
        }

        $crate::attach!($name => *$name::SPEC);
    )+};
}

/// Expands one part of a signature in [`define_ops!`].
#[doc(hidden)]
#[macro_export]
macro_rules! op_part {
    (kind) => { $crate::spec::signature::Part::One };
    (kind optional) => { $crate::spec::signature::Part::Optional };
    (kind many) => { $crate::spec::signature::Part::Many };
    (kind type) => { $crate::spec::signature::Part::Type };
    (kind types) => { $crate::spec::signature::Part::Types };
    (kind $($prop:tt)+) => { $crate::spec::signature::Part::Prop };

    (takes) => { ::pliron::value::Value };
    (takes optional) => { ::core::option::Option<::pliron::value::Value> };
    (takes many) => { &[::pliron::value::Value] };
    (takes type) => { ::pliron::r#type::TypeHandle };
    (takes types) => { &[::pliron::r#type::TypeHandle] };
    (takes $ty:ty) => { $ty };

    (give $op:ident $ctx:ident $name:ident) => { $op.group(&[$name]) };
    (give $op:ident $ctx:ident $name:ident optional) => { $op.group($name.as_slice()) };
    (give $op:ident $ctx:ident $name:ident many) => { $op.group($name) };
    (give $op:ident $ctx:ident $name:ident type) => { $op.results(&[$name]) };
    (give $op:ident $ctx:ident $name:ident types) => { $op.results($name) };
    (give $op:ident $ctx:ident $name:ident $ty:ty) => {{
        let stored = $crate::spec::PropValue::to_stored($name, $ctx);
        $op.set_some($ctx, $crate::op_part!(find prop $name), stored)
    }};

    (find $lookup:ident $name:ident) => {
        const { $crate::spec::signature::$lookup(Self::SPEC, ::core::stringify!($name)) }
    };

    (constructor [] $($parts:tt)*) => {};
    (constructor [new] $($name:ident [$($kind:tt)*])*) => {
        /// Builds it, outside any block. Parts that do not fit give an op that fails to verify.
        pub fn new(
            ctx: &mut ::pliron::context::Context,
            $($name: $crate::op_part!(takes $($kind)*)),*
        ) -> Self {
            const {
                let parts = &[$((::core::stringify!($name), $crate::op_part!(kind $($kind)*))),*];
                $crate::spec::signature::check_constructor(Self::SPEC, parts);
            }
            let mut op = $crate::spec::OpBuilder::from_spec(Self::SPEC);
            $($crate::op_part!(give op ctx $name $($kind)*);)*
            op.build_as(ctx)
        }
    };

    (accessor $name:ident) => {
        #[doc = ::core::concat!("Its operand `", ::core::stringify!($name), "`.")]
        #[inline]
        pub fn $name(self, ctx: &::pliron::context::Context) -> ::pliron::value::Value {
            $crate::op_part!(find place $name).only(ctx, self.op)
        }
    };
    (accessor $name:ident optional) => {
        #[doc = ::core::concat!("Its operand `", ::core::stringify!($name), "`, if it has one.")]
        pub fn $name(self, ctx: &::pliron::context::Context) -> $crate::op_part!(takes optional) {
            let group = $crate::op_part!(find place $name).group;
            $crate::spec::operand_group(ctx, self.op, group).first().copied()
        }
    };
    (accessor $name:ident many) => {
        #[doc = ::core::concat!("Its operands `", ::core::stringify!($name), "`.")]
        pub fn $name(self, ctx: &::pliron::context::Context) -> $crate::ir::Values {
            $crate::spec::operand_group(ctx, self.op, $crate::op_part!(find place $name).group)
        }
    };
    (accessor $name:ident type) => {};
    (accessor $name:ident types) => {};
    (accessor $name:ident $ty:ty) => {
        #[doc = ::core::concat!("Its property `", ::core::stringify!($name), "`.")]
        pub fn $name(self, ctx: &::pliron::context::Context) -> $ty {
            $crate::op_part!(find prop $name).value(ctx, self.op)
        }
    };

    (setter $setter:ident $name:ident $ty:ty) => {
        #[doc = ::core::concat!("Sets its property `", ::core::stringify!($name), "`.")]
        pub fn $setter(self, ctx: &::pliron::context::Context, $name: $ty) -> Self {
            $crate::op_part!(find prop $name).set_value(ctx, self.op, $name);
            self
        }
    };

    (result $name:ident) => {
        #[doc = ::core::concat!("Its result `", ::core::stringify!($name), "`.")]
        #[inline]
        pub fn $name(self, ctx: &::pliron::context::Context) -> ::pliron::value::Value {
            self.op.deref(ctx).get_result($crate::op_part!(find result $name))
        }
    };
    (result $name:ident many) => {
        /// Its results.
        pub fn $name(self, ctx: &::pliron::context::Context) -> $crate::ir::Values {
            $crate::ir::OpExt::results(self.op, ctx)
        }
    };
}
