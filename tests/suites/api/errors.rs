//! The error types work with `?`, and lose nothing on the way.

use std::error::Error;

use pliron::{context::Context, printable::Printable};
use pliron_ptr::space::Refusal;
use pliron_ptr::syntax::parse::{self, Source};
use pliron_ptr::syntax::{Diagnostic, Diagnostics};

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

    let noted = format!("m:1:18: error: {first}\nm:2:18: note: {second}");
    assert_eq!(Diagnostic::from(all.clone()).disp(ctx).to_string(), noted);
    let back = Diagnostics::from(pliron::result::Error::from(all.clone()));
    assert_eq!(back.disp(ctx).to_string(), noted);

    assert_eq!(boxed(Diagnostic::error("cause").with_help("way out")), "cause; way out");
    assert_eq!(boxed(Refusal::ReadOnly), "the space is read-only");
}
