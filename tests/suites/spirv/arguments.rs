//! `--max-push-constants`.

use pliron_ptr_std::kernel_info::Passing;
use ptr_tests::{Trial, trial};

use crate::devices::Argument::{Bool, Buffer, Number};
use crate::devices::Device::Vulkan;
use crate::devices::{Grid, bytes_of};

/// The bytes of the arguments of `@wide`.
const WIDE: usize = 8 + 8 + 8 * 20;

pub(super) fn trials() -> Vec<Trial> {
    vec![
        Vulkan.trial("spirv/arguments: those that do not fit lie in a buffer", in_a_buffer),
        trial("spirv/arguments: the flag moves no others, and ends the warning", &[], limits),
    ]
}

/// `@wide` stores the hash of its numbers, negated if its flag is set.
fn module() -> String {
    let parameters = String::from_iter((0..20).map(|at| format!(", %a{at}: i64")));
    let step = |at| {
        format!(
            "%m{at} = arith.muli %h{at}, %three : i64\n%h{} = arith.addi %m{at}, %a{at} : i64\n",
            at + 1
        )
    };
    format!(
        "!g = !ptr.ptr<#gpu.address_space<global>>
         func.func @narrow(%out: !g, %n: i32) attributes {{gpu.kernel}} {{ return }}
         func.func @wide(%out: !g, %byte: i8, %flag: i1{parameters}) attributes {{gpu.kernel}} {{
           %three = arith.constant 3 : i64
           %zero = arith.constant 0 : i64
           %h0 = arith.extui %byte : i8 to i64
           {}
           %negated = arith.subi %zero, %h20 : i64
           %hash = arith.select %flag, %negated, %h20 : i64
           ptr.store %hash, %out : i64, !g
           return
         }}",
        String::from_iter((0..20).map(step))
    )
}

fn in_a_buffer() {
    let program = Vulkan.compile("--max-push-constants 128 --verify-each", &module()).unwrap();
    let numbers = (0..20).map(|at| 1000 + at * at);
    let mut arguments = vec![Buffer(&[0, 0]), Number(7), Bool(true)];
    arguments.extend(numbers.clone().map(Number));
    let hash = -numbers.fold(7, |hash, number| 3 * hash + number);
    let after = program.launch("wide", Grid::linear(1, 1), &arguments).unwrap();
    assert_eq!(after[0], bytes_of(&[hash as i32, (hash >> 32) as i32]));
}

fn limits() {
    let text = module();
    let warning = Vulkan.lower("", &text).messages;
    assert!(warning.contains("warning") && warning.contains("--max-push-constants"), "{warning}");
    let plain = Vulkan.describe("", &text).unwrap();
    for (limit, in_buffers) in [(WIDE, [false; 2]), (WIDE - 1, [false, true]), (8, [true; 2])] {
        let flag = format!("--max-push-constants {limit}");
        assert_eq!(Vulkan.lower(&flag, &text).messages, "");
        let info = Vulkan.describe(&flag, &text).unwrap();
        for (name, is_in_buffer) in ["narrow", "wide"].into_iter().zip(in_buffers) {
            let [kernel, plain] = [&info, &plain].map(|info| info.kernel(name).unwrap());
            assert_eq!(matches!(kernel.parameter_block.passed_as, Passing::Buffer), is_in_buffer);
            assert!(
                kernel.parameters.iter().zip(&plain.parameters).all(|(a, b)| a.offset == b.offset)
            );
        }
    }
    for wrong in ["7", "many"] {
        assert_eq!(Vulkan.lower(&format!("--max-push-constants {wrong}"), &text).status, 2);
    }
}
