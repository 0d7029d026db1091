//! The macro that defines ops.

/// Defines pliron ops from their [specs](crate::spec).
///
/// Each entry is `Name = "pliron.id" as "mlir.name" [Interfaces] => |spec| ...;`, where the pliron
/// interfaces are optional and the expression completes an empty [`OpSpec`](crate::spec::OpSpec).
/// The op gets pliron's canonical syntax and a `Verify` that checks it against the spec.
#[macro_export]
macro_rules! define_ops {
    ($($(#[$meta:meta])* $name:ident = $id:literal as $mlir:literal $([$($interface:path),+])? => |$spec:ident| $body:expr;)+) => {$(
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

        $crate::attach!($name => const {
            let $spec = $crate::spec::OpSpec::new::<$name>($mlir);
            $body
        });
    )+};
}
