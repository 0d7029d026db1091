//! The programs that run on the CPU print the same as kernels.

use ptr_tests::{Trial, read};

use super::{compile, device_trial};
use crate::devices::lavapipe::{Launch, address};

/// Those that need nothing that Vulkan lacks, but for their printing.
const PROGRAMS: &[&str] = &[
    "division",
    "float-edges",
    "for-loops",
    "from-ptr-static",
    "integer-edges",
    "memref-storage",
    "memref-subviews",
    "ptr-metadata",
    "to-ptr-lanes",
    "while-and-if",
];

/// Stands in for `printf`: each number goes to the next two words, as its type and its bits.
const RUNTIME: &str = r#"
    !out = !ptr.ptr<#gpu.address_space<global>>
    memref.global "private" @cursor : memref<i64> = uninitialized
    func.func @start(%address: i64) attributes {gpu.kernel} {
      %cursor = memref.get_global @cursor : memref<i64>
      memref.store %address, %cursor[] : memref<i64>
      %status = call @main() : () -> i32
      return
    }
    func.func @put(%bits: i64) {
      %cursor = memref.get_global @cursor : memref<i64>
      %address = memref.load %cursor[] : memref<i64>
      %out = ptr.int_to_ptr %address : i64 -> !out
      ptr.store %bits, %out : i64, !out
      %size = arith.constant 8 : i64
      %next = arith.addi %address, %size : i64
      memref.store %next, %cursor[] : memref<i64>
      return
    }
    func.func @put_i64(%a: i64) {
      %float = arith.constant 0 : i64
      call @put(%float) : (i64) -> ()
      call @put(%a) : (i64) -> ()
      return
    }
    func.func @put_f64(%a: f64) {
      %float = arith.constant 1 : i64
      %bits = arith.bitcast %a : f64 to i64
      call @put(%float) : (i64) -> ()
      call @put(%bits) : (i64) -> ()
      return
    }
    func.func @put_i32(%a: i32) {
      %wide = arith.extsi %a : i32 to i64
      call @put_i64(%wide) : (i64) -> ()
      return
    }
    func.func @put_index(%a: index) {
      %wide = arith.index_cast %a : index to i64
      call @put_i64(%wide) : (i64) -> ()
      return
    }
    func.func @print_vector(%v: vector<4xi32>) {
      %lanes = memref.alloca() : memref<4xi32, #gpu.address_space<private>>
      %start = ptr.to_ptr %lanes : memref<4xi32, #gpu.address_space<private>> -> !ptr.ptr<#gpu.address_space<private>>
      ptr.store %v, %start alignment = 4 : vector<4xi32>, !ptr.ptr<#gpu.address_space<private>>
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c4 = arith.constant 4 : index
      scf.for %i = %c0 to %c4 step %c1 {
        %lane = memref.load %lanes[%i] : memref<4xi32, #gpu.address_space<private>>
        func.call @put_i32(%lane) : (i32) -> ()
      }
      return
    }
"#;

pub(super) fn trials() -> Vec<Trial> {
    PROGRAMS
        .iter()
        .map(|name| device_trial(format!("spirv: programs/{name} runs"), &[], || runs(name)))
        .collect()
}

fn as_kernel(program: &str) -> String {
    let (code, printing) = program.split_once("llvm.func @printf").unwrap();
    let mut text = code.replace("#ptr.generic_space", "#gpu.address_space<private>") + RUNTIME;
    // The one thread keeps the globals that it writes to itself.
    for written in ["memref<i64", "memref<index", "memref<3xindex", "memref<4x4xi32"] {
        text = text
            .replace(&format!("{written}>"), &format!("{written}, #gpu.address_space<private>>"));
    }
    for header in printing
        .lines()
        .filter(|line| line.starts_with("func.func @print") && !line.contains("vector"))
    {
        let parameters = header
            .split(['(', ')'])
            .nth(1)
            .unwrap()
            .split(", ")
            .map(|each| each.split_once(": ").unwrap());
        let calls: String = parameters
            .map(|(name, ty)| format!("call @put_{ty}({name}) : ({ty}) -> ()\n"))
            .collect();
        text += &format!("{header}\n{calls}return\n}}\n");
    }
    text
}

fn runs(name: &str) {
    let binary = compile("", &as_kernel(&read(format!("programs/{name}.mlir"))));
    let expected = read(format!("programs/{name}.stdout"));
    let expected: Vec<_> = expected.split_whitespace().collect();
    let memory = Launch { entry: "start", ..Launch::main(&[address(0)]) }
        .run(&binary, &vec![9; 4 * expected.len()]);
    for (position, (&[kind, _, low, high], expected)) in
        memory.as_chunks().0.iter().zip(expected).enumerate()
    {
        let bits = u64::from(high) << 32 | u64::from(low);
        match kind {
            0 => assert_eq!(bits.cast_signed().to_string(), expected, "number {position}"),
            1 => assert_eq!(
                f64::from_bits(bits).to_string(),
                expected.parse::<f64>().unwrap().to_string(),
                "number {position}"
            ),
            _ => panic!("number {position} is not printed"),
        }
    }
}
