//! Random kernels run between guard zones, and must do just what the model does.

use std::fmt::Write;

use super::generate::{Action, Writer};
use super::model::{HUGE, SLOT_WORDS, State};
use super::words;
use crate::devices::Argument::{Buffer, Number};
use crate::devices::{Device, Grid, Program};

const CASES: usize = 12;
/// The words of each guard zone, and what they hold.
const GUARD: usize = 256;
const PATTERN: i32 = 0x5a5a_5a5a;
/// The sizes of the two buffers, and the two scalars.
const LAUNCHES: [([usize; 2], [i64; 2]); 3] =
    [([16, 21], [3, 1]), ([5, 12], [9, -2]), ([13, 0], [0, 6])];

/// On the host a trap jumps back to the kernel, which goes on with the next case.
const CATCH: &str = "\
llvm.mlir.global internal @landing(dense<0> : tensor<64xi64>) : !llvm.array<64 x i64>
llvm.func @_setjmp(!llvm.ptr) -> i32 attributes {passthrough = [\"returns_twice\"]}
llvm.func @longjmp(!llvm.ptr, i32)
";

/// A module whose kernel runs each case that has its bit in a mask, and notes its sum.
fn module(seed: u64, device: Device) -> (String, Vec<Action>) {
    let mut writer = Writer::new(seed);
    let cases = (0..CASES).map(|number| writer.case(number)).collect();
    let mut text = writer.text;
    text += if device == Device::Host { CATCH } else { "" };
    text += "func.func @k(%m0: !m, %m1: !m, %sums: !p {llvm.dereferenceable = 48 : i64}, %x0: index, %x1: index, %huge: index, %mask: index)
        attributes {gpu.kernel} {
      %zero = arith.constant 0 : i32\n";
    // If no branch depends on the thread, PoCL 7.1 runs a workgroup of one thread twice.
    text += if device == Device::Host {
        "%none = arith.constant 0 : index\n"
    } else {
        "%none = gpu.thread_id x\n"
    };
    for number in 0..CASES {
        let catch = match device {
            Device::Host => {
                "%landing = llvm.mlir.addressof @landing : !llvm.ptr\n%jumped = llvm.call @_setjmp(%landing) : (!llvm.ptr) -> i32"
            }
            _ => "%jumped = arith.constant 0 : i32",
        };
        _ = writeln!(
            text,
            "%bit{number} = arith.constant {} : index
            %own{number} = arith.andi %mask, %bit{number} : index
            %on{number} = arith.cmpi ne, %own{number}, %none : index
            scf.if %on{number} {{
              {catch}
              %is_first = arith.cmpi eq, %jumped, %zero : i32
              scf.if %is_first {{
                %sum = func.call @case{number}(%m0, %m1, %x0, %x1, %huge) : (!m, !m, index, index, index) -> i32
                %at = arith.constant {number} : index
                %place = ptr.element_ptr %sums[%at] of i32 : !p, index
                ptr.store %sum, %place : i32, !p
              }}
            }}",
            1 << number
        );
    }
    (text + "return\n}\n", cases)
}

struct Run {
    /// The two buffers and the sums.
    buffers: Vec<Vec<i32>>,
    failure: [i32; 2],
    /// The bits of the cases that have no overrun.
    clean: i64,
}

fn initial(sizes: [usize; 2]) -> Vec<Vec<i32>> {
    let [a, b] = sizes.map(|size| (0..size as i32).map(|at| 7 * at + size as i32).collect());
    vec![a, b, vec![-1; CASES]]
}

fn expected(
    cases: &[Action],
    (sizes, scalars): ([usize; 2], [i64; 2]),
    mask: i64,
    stops: bool,
) -> Run {
    let mut run = Run { buffers: initial(sizes), failure: [0; 2], clean: 0 };
    for (number, case) in cases.iter().enumerate().filter(|(number, _)| mask >> number & 1 == 1) {
        let objects = [run.buffers[0].clone(), run.buffers[1].clone(), vec![0; SLOT_WORDS]];
        let mut state = State { objects, scalars, stops, ..State::default() };
        case(&mut state);
        run.buffers[..2].clone_from_slice(&state.objects[..2]);
        if !stops || state.failure.is_none() {
            run.buffers[2][number] = state.sum;
        }
        match state.failure {
            Some(failure) if run.failure == [0; 2] => run.failure = failure,
            Some(_) => {}
            None => run.clean |= 1 << number,
        }
    }
    run
}

/// Gives the buffers without their guards, which must be whole, and then the record if there is one.
fn launch(
    program: &Program,
    (sizes, scalars): ([usize; 2], [i64; 2]),
    mask: i64,
    has_record: bool,
) -> Vec<Vec<i32>> {
    let guarded = |words: &Vec<i32>| [&[PATTERN; GUARD], &words[..], &[PATTERN; GUARD]].concat();
    let (plain, mut arguments) = (initial(sizes), Vec::new());
    let buffers: Vec<_> = plain[..2].iter().map(guarded).collect();
    for (buffer, words) in buffers.iter().zip(&plain) {
        arguments.extend([
            Number(0),
            Buffer(buffer),
            Number(GUARD as i64),
            Number(words.len() as i64),
            Number(1),
        ]);
    }
    arguments.push(Buffer(&plain[2]));
    arguments.extend([scalars[0], scalars[1], HUGE, mask].map(Number));
    arguments.extend(has_record.then_some(Buffer(&[0; 3])));
    let mut after = words(program.launch("k", Grid::linear(1, 1), &arguments).unwrap());
    for buffer in &mut after[..2] {
        let inside = buffer[GUARD..buffer.len() - GUARD].to_vec();
        assert_eq!(*buffer, guarded(&inside), "a guard was written");
        *buffer = inside;
    }
    after
}

fn compile(device: Device, flags: &str, text: &str) -> Program {
    if device != Device::Host {
        return device.compile(flags, text).unwrap();
    }
    let ir = ptr_tests::opt(&format!("--target {} {flags} --emit llvm-ir", device.triple()), text);
    let ir = ir.replace("call void @llvm.trap()", "call void @longjmp(ptr @landing, i32 1)");
    device.load(ir.as_bytes(), Default::default()).unwrap()
}

pub(super) fn run(device: Device, seed: u64) {
    let (text, cases) = module(seed, device);
    let (unchecked, mut kinds) = (compile(device, "", &text), [false; 2]);
    // Both policies on the host, and on a device each for every other seed.
    for policy in ["trap", "skip"]
        .into_iter()
        .enumerate()
        .filter(|row| device == Device::Host || seed % 2 == row.0 as u64)
        .map(|row| row.1)
    {
        let checked =
            compile(device, &format!("--check-bounds=policy={policy} --verify-each"), &text);
        let (stops, has_record) = (
            policy == "trap" && device == Device::Host,
            policy == "trap" && device != Device::Host,
        );
        for inputs in LAUNCHES {
            let (model, after) =
                (expected(&cases, inputs, -1, stops), launch(&checked, inputs, -1, has_record));
            assert_eq!(after[..3], model.buffers, "with {policy} and {inputs:?} in\n{text}");
            if has_record {
                assert_eq!(after[3][..2], model.failure, "the record with {inputs:?} in\n{text}");
            }
            kinds = [kinds[0] || model.clean != 0, kinds[1] || model.failure != [0; 2]];
        }
        let clean = expected(&cases, LAUNCHES[0], -1, stops).clean;
        let after = launch(&checked, LAUNCHES[0], clean, has_record);
        assert_eq!(
            after[..3],
            launch(&unchecked, LAUNCHES[0], clean, false),
            "with {policy} in\n{text}"
        );
        assert!(after.get(3).is_none_or(|record| *record == [0; 3]));
    }
    assert_eq!(kinds, [true; 2], "some cases must overrun, and some not");
}
