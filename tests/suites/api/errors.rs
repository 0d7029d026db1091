//! The error types work with `?`, and lose nothing on the way.

use std::error::Error;

use pliron::{context::Context, printable::Printable};
use pliron_ptr::space::Refusal;
use pliron_ptr::syntax::parse::{self, Source};
use pliron_ptr::syntax::{Diagnostic, Diagnostics, ErrorKind};
use pliron_ptr::{pass, target::TargetChoice, text, verify};

const TWO_FAULTS: &str = "func.func @f() { a.b }\nfunc.func @g() { c.d }";

fn boxed(error: impl Error + Send + Sync + 'static) -> String {
    Box::<dyn Error + Send + Sync>::from(error).to_string()
}

pub(super) fn conversions() {
    let ctx = &mut Context::new();
    let all = parse::module(ctx, Source::new("m", TWO_FAULTS), Default::default()).err().unwrap();
    let [first, second] = &all[..] else { panic!("{all}") };
    assert_eq!(boxed(all.clone()), format!("1:18: {first}\n2:18: {second}"));
    assert_eq!(
        all.disp(ctx).to_string(),
        format!("m:1:18: error: {first}\nm:2:18: error: {second}")
    );

    let lines = all.disp(ctx).to_string();
    assert_eq!(Diagnostic::from(all.clone()).disp(ctx).to_string(), lines);
    let back = Diagnostics::from(pliron::result::Error::from(all.clone()));
    assert_eq!((back.len(), back.disp(ctx).to_string()), (2, lines));

    assert_eq!(boxed(Diagnostic::error("cause").with_help("way out")), "cause; way out");
    assert_eq!(boxed(Refusal::ReadOnly), "the space is read-only");
}

/// The first error on the way from MLIR text to LLVM IR.
fn first_error(triple: &str, input: &str) -> Diagnostic {
    let (ctx, choice) = (&mut Context::new(), TargetChoice::triple(triple));
    let mut compile = || -> Result<_, Diagnostics> {
        let module = text::read(ctx, Source::new("m", input), &choice, Default::default())?;
        let env = pass::Env::new(choice.apply(ctx, module)?);
        verify::module(ctx, module, &env)?;
        pass::run(ctx, module, pliron_ptr_llvm::LOWERING, &env)?;
        pliron_ptr_llvm::write(ctx, module, &env, Default::default())
    };
    compile().unwrap_err()[0].clone()
}

pub(super) fn kinds() {
    use ErrorKind::*;
    let in_function = |body| {
        let function =
            format!("func.func @f(%p: !ptr.ptr<4>, %x: i32, %y: i128) {{ {body} return }}");
        first_error("amdgcn-amd-amdhsa", &function)
    };
    let cases = [
        ("?", Syntax),
        ("a.b", Unknown("a.b".into())),
        ("%r = ptr.constant #ptr.null : !ptr.ptr<far>", Unknown("far".into())),
        ("%r = arith.addi %x, %z : i32", Undefined("%z".into())),
        ("func.call @g() : () -> ()", Undefined("@g".into())),
        ("%x = arith.constant 0 : i32", Redefined("%x".into())),
        ("%r = arith.constant 0 : i99999", Limit(1 << 16)),
        ("%m = memref.alloca() : memref<4294967296xi8, 5>", Limit(u32::MAX.into())),
        ("ptr.fence monotonic", Invalid),
        ("ptr.fence syncscope(\"block\") seq_cst", Scope("block".into())),
        ("%m = memref.alloca() : memref<4xi8, strided<[-2]>, 5>", Unsupported),
    ];
    for (body, kind) in cases {
        assert_eq!(in_function(body).kind(), &kind, "{body}");
    }
    let wrong_type = in_function("%r = arith.addf %x, %x : i32");
    assert!(matches!(wrong_type.kind(), Type { found, .. } if found == "i32"), "{wrong_type}");
    let wide = "%q = ptr.space_cast %p : !ptr.ptr<4> -> !ptr.ptr<1>
                %r = ptr.atomic_rmw add %q, %y monotonic : !ptr.ptr<1>, i128";
    for (body, space, refusal) in [
        ("ptr.store %x, %p : i32, !ptr.ptr<4>", 4, Refusal::ReadOnly),
        ("%m = memref.alloca() : memref<i8, 3>", 3, Refusal::Misplaced),
        (wide, 1, Refusal::AtomicWidth { widest: 64 }),
    ] {
        let error = in_function(body);
        assert_eq!((error.kind(), error.reason()), (&Space(Some(space)), Some(&refusal)));
    }
    assert_eq!(first_error("unheard-of", "").kind(), &Target);
}
