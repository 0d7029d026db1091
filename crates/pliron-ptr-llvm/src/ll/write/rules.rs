//! What LLVM's verifier asks of signatures and string attributes, and MLIR's does not.

use std::sync::LazyLock;

use pliron::context::{Context, Ptr};
use pliron::operation::Operation;
use pliron::r#type::TypeHandle;
use pliron_llvm::ops::FuncOp;
use pliron_llvm::types::StructType;
use pliron_ptr_syntax::ir::{OpExt, downcast};
use pliron_ptr_syntax::print::show;
use pliron_ptr_syntax::{Result, ensure};
use rustc_hash::FxHashMap;

use crate::ir::{function, opaque};

type Test = fn(&str) -> bool;

/// The names of string attributes, what their values must be, and the test for that.
const STRINGS: &[(&str, &str, Test)] = &[
    (
        "branch-protection-pauth-lr branch-target-enforcement guarded-control-stack \
         less-precise-fpmad loader-replaceable marked_for_windows_hot_patching no-infs-fp-math \
         no-inline-line-tables no-jump-tables no-nans-fp-math no-signed-zeros-fp-math \
         profile-sample-accurate use-sample-profile",
        "true or false",
        |value| matches!(value, "" | "true" | "false"),
    ),
    ("patchable-function-entry patchable-function-prefix warn-stack-size", "a number", |value| {
        value.parse::<u32>().is_ok() && !value.starts_with('+')
    }),
    ("frame-pointer", "all, non-leaf, non-leaf-no-reserve, reserved or none", |value| {
        matches!(value, "all" | "non-leaf" | "non-leaf-no-reserve" | "reserved" | "none")
    }),
    ("sign-return-address", "all, non-leaf or none", |value| {
        matches!(value, "all" | "non-leaf" | "none")
    }),
    ("sign-return-address-key", "a_key or b_key", |value| matches!(value, "a_key" | "b_key")),
    (
        "denormal-fp-math denormal-fp-math-f32",
        "one or two of ieee, preserve-sign, positive-zero and dynamic",
        |value| {
            let is_mode =
                |mode| matches!(mode, "" | "ieee" | "preserve-sign" | "positive-zero" | "dynamic");
            value.splitn(2, ',').all(is_mode)
        },
    ),
];

pub(super) fn string_attribute(name: &[u8], value: &[u8]) -> Result<()> {
    static BY_NAME: LazyLock<FxHashMap<&[u8], (&str, Test)>> = LazyLock::new(|| {
        let rows = STRINGS.iter().flat_map(|&(names, what, test)| {
            names.split(' ').map(move |name| (name.as_bytes(), (what, test)))
        });
        rows.collect()
    });
    let Some((what, test)) = BY_NAME.get(name) else { return Ok(()) };
    let [name, value] = [name, value].map(String::from_utf8_lossy);
    ensure!(test(&value), "the attribute `{name}` must be {what}, but is {value:?}");
    Ok(())
}

/// Checks a `musttail` call, whose result is its caller's.
pub(super) fn sure_tail_call(ctx: &Context, call: Ptr<Operation>) -> Result<()> {
    let caller = call.deref(ctx).get_parent_op(ctx);
    let Some(caller) = caller.filter(|&caller| Operation::is_op::<FuncOp>(caller, ctx)) else {
        return Ok(());
    };
    let (own, returned) = (call.result_type(ctx), function::signature(ctx, caller).1);
    ensure!(
        own == returned,
        "a `musttail` call must give {}, as its caller does",
        show(ctx, returned)
    );
    Ok(())
}

pub(super) fn signature(
    ctx: &Context,
    inputs: &[TypeHandle],
    result: TypeHandle,
    is_intrinsic: bool,
) -> Result<()> {
    ensure!(opaque::word(ctx, result) != Some("metadata"), "no function can return metadata");
    for &ty in inputs {
        let is_opaque = downcast::<StructType>(ctx, ty).is_some_and(|ty| ty.is_opaque());
        ensure!(!is_opaque, "no function can take {}, which has no size", show(ctx, ty));
    }
    for &ty in inputs.iter().chain([&result]).filter(|_| !is_intrinsic) {
        let word = opaque::word(ctx, ty);
        ensure!(word.is_none(), "only an intrinsic can take or return {}", show(ctx, ty));
    }
    Ok(())
}
