//! Workgroup and private pointers that are chosen among variables.

use ptr_tests::{Trial, read};

use crate::devices::Argument::{self, Buffer, Number};
use crate::devices::Device::Vulkan;
use crate::devices::{Grid, bytes_of};

const GROUPS: u32 = 500;
const SIZE: usize = 50;

pub(super) fn trials() -> Vec<Trial> {
    let all: [(_, fn()); _] = [
        ("three buffers take turns", rotation),
        ("a pointer may be null", || {
            check("nullable", &[], &numbers(|x| [100, 500, -1][x as usize % 3]));
        }),
        ("a pointer variable is set under a condition", || {
            check("variable", &[], &numbers(|x| x << (x % 2)));
        }),
        ("too many variables", limit),
    ];
    all.map(|(name, body)| Vulkan.trial(format!("spirv/chosen: {name}"), body)).into()
}

fn numbers(of: impl Fn(i32) -> i32) -> Vec<i32> {
    (0..GROUPS as i32 * SIZE as i32).map(of).collect()
}

/// Runs a kernel on the numbers from 0, with its pointer variables in memory and without.
fn check(kernel: &str, others: &[Argument<'_>], expected: &[i32]) {
    let (text, data) = (read("spirv/chosen/pointers.mlir"), numbers(|x| x));
    for flags in ["--verify-each", "--mem2reg --canonicalize"] {
        let (grid, arguments) = (Grid::linear(GROUPS, SIZE as u32), [&[Buffer(&data)], others]);
        let program = Vulkan.compile(flags, &text).unwrap();
        let after = program.launch(kernel, grid, &arguments.concat()).unwrap();
        assert!(after[0] == bytes_of(expected), "@{kernel} is wrong with `{flags}`");
    }
}

fn rotation() {
    let mut expected = numbers(|x| x);
    for group in expected.chunks_mut(SIZE) {
        for _ in 0..5 {
            let old = group.to_vec();
            for (at, sum) in group.iter_mut().enumerate() {
                *sum += old[(at + 1) % SIZE];
            }
        }
    }
    check("rotate", &[Number(5)], &expected);
}

fn limit() {
    let kernel = |count: usize| {
        let choose = |at: usize| {
            format!(
                "%a{at} = ptr.alloca %one x i32 : i32 -> !p
                 %p{at} = arith.select %flag, %a{at}, %p{} : !p\n",
                at - 1
            )
        };
        format!(
            "!p = !ptr.ptr<#gpu.address_space<private>>
             func.func @k(%flag: i1) attributes {{gpu.kernel}} {{
               %one = arith.constant 1 : i32
               %p0 = ptr.constant #ptr.null : !p
               {}
               ptr.store %one, %p{count} : i32, !p
               return
             }}",
            String::from_iter((1..=count).map(choose))
        )
    };
    Vulkan.compile("", &kernel(64)).unwrap();
    let messages = Vulkan.lower("", &kernel(65)).messages;
    assert!(messages.contains("more variables than the limit of 64"), "{messages}");
}
