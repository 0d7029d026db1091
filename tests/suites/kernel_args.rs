//! The `!kernel_arg_*` lists.

use pliron::context::Context;
use pliron::op::Op;
use pliron_ptr::function::Function;
use pliron_ptr::syntax::parse::{self, Source};
use pliron_ptr::syntax::{ir, print};
use ptr_tests::{LLC, Trial, file_trials, opt, read, trial};

pub(crate) fn trials() -> Vec<Trial> {
    let mut trials = file_trials("kernel-args", "mlir");
    trials.push(trial("kernel-args/in the code object", &[LLC], in_the_code_object));
    trials.push(trial("kernel-args/follow their parameters", &[], follow_their_parameters));
    trials
}

fn in_the_code_object() {
    let described = |flag: &str| {
        let arguments = format!("{flag} --target amdgcn-amd-amdhsa --emit llvm-ir");
        let assembly = LLC.text("-mcpu=gfx90a", opt(&arguments, read("kernel-args/derived.mlir")));
        let (_, arguments) = assembly.split_once(".args:").unwrap();
        let (arguments, _) = arguments.split_once(".group_segment_fixed_size").unwrap();
        let words = [".name:", ".type_name:", ".is_const:", ".is_restrict:"];
        let lines = arguments.lines().filter(|line| words.iter().any(|word| line.contains(word)));
        lines.map(|line| line.split_whitespace().last().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(described(""), [""; 0]);
    assert_eq!(
        described("--annotate-kernel-args").join(" "),
        "out.allocated 'void*' true out 'float*' out.offset long out.size0 long out.stride0 long \
         true arg1 'void*' arg2 ushort arg3 float4 arg4 Body"
    );
}

fn follow_their_parameters() {
    let text = r#"llvm.func @k(i8, !llvm.ptr<1>, f32) attributes {ptr.metadata = {
        kernel_arg_addr_space = array<i32: 0, 1, 0>, kernel_arg_name = ["a", "b", "c"], other = [1, 2, 3]}}"#;
    let ctx = &mut Context::new();
    let module = parse::module(ctx, Source::new("k.mlir", text), Default::default()).unwrap();
    ir::walk(ctx, module.get_operation(), &mut |op| {
        let function = Function::of(ctx, op).unwrap();
        let [_, b, c] = function.parameters(ctx).try_into().unwrap();
        function.set_parameters(ctx, &[c, b]);
    });
    let printed = print::module(ctx, module, Default::default());
    let expected = r#"@k(f32, !llvm.ptr<1>) attributes {ptr.metadata = {kernel_arg_addr_space = array<i32: 0, 1>, kernel_arg_name = ["c", "b"], other = [1 : i64, 2 : i64, 3 : i64]}}"#;
    assert!(printed.contains(expected), "{printed}");
}
