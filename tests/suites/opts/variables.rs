//! Random programs with a slot for each variable give the same results once they are optimized.

use std::fmt::Write;

use ptr_tests::{MLIR_OPT, Trial, opt, trial};

use super::ALL;
use crate::devices::Argument::Buffer;
use crate::devices::Device::{self, Host, Vulkan};

const PROGRAMS: usize = 5;
const VARIABLES: usize = 4;
const OPS: [&str; 6] = ["addi", "subi", "muli", "xori", "maxsi", "minui"];

pub(super) fn trials() -> Vec<Trial> {
    let on_host = [
        ALL.to_owned(),
        format!("--convert-scf-to-cf {ALL}"),
        format!("--convert-to-llvm {ALL}"),
        format!("{ALL} --convert-scf-to-cf {ALL} --convert-to-llvm {ALL}"),
    ];
    vec![
        Host.trial("opts/variables on the host", move || agree(Host, &on_host)),
        Vulkan.trial("opts/variables on Vulkan", || agree(Vulkan, &[ALL.to_owned()])),
        trial("opts/variables read in mlir-opt", &[MLIR_OPT], || {
            for before in ["", "--convert-scf-to-cf", "--convert-to-llvm"] {
                MLIR_OPT.text("", opt(&format!("{before} {ALL}"), kernel(Host, 1)));
            }
        }),
    ]
}

fn agree(device: Device, pipelines: &[String]) {
    let input: Vec<_> = (0..(PROGRAMS * VARIABLES) as i32).map(|at| at * 7 % 11 - 4).collect();
    let run = |text: &str| device.run(text, "k", [1, 1], &[Buffer(&input)]);
    for seed in 0..3 {
        let text = kernel(device, seed);
        let expected = run(&text);
        assert_ne!(expected[0], input);
        for passes in pipelines {
            let after = opt(&format!("--target {} --verify-each {passes}", device.triple()), &text);
            assert!(!after.contains("alloca"), "`{passes}` leaves a slot:\n{after}");
            assert_eq!(run(&after), expected, "after `{passes}` with seed {seed}");
        }
    }
}

/// Each program loads some variables from its own part of the buffer, and stores all there.
fn kernel(device: Device, seed: u64) -> String {
    let mut writer = Writer {
        rng: fastrand::Rng::with_seed(seed),
        text: String::new(),
        count: 0,
        slots: Vec::new(),
    };
    for program in 0..PROGRAMS {
        writer.slots.clear();
        let mut places = Vec::new();
        for variable in 0..VARIABLES {
            let index = writer.constant(program * VARIABLES + variable);
            let place = writer.value(format!("memref.load %out[{index}_index] : !out"));
            let first = if writer.rng.bool() { place } else { writer.constant(variable) };
            writer.declare(&first);
            places.push(index);
        }
        writer.block(3);
        for (slot, index) in writer.slots.clone().iter().zip(places) {
            let value = writer.load(slot);
            writer.line(format!("memref.store {value}, %out[{index}_index] : !out"));
        }
    }
    let (space, stack, marker) = match device {
        Host => ("#ptr.generic_space", "#ptr.generic_space", ""),
        _ => {
            ("#gpu.address_space<global>", "#gpu.address_space<private>", "attributes {gpu.kernel}")
        }
    };
    format!(
        "#stack = {stack}
         !out = memref<{}xi32, {space}>
         !p = !ptr.ptr<{space}>
         func.func @k(%p: !p) {marker} {{
           %out = ptr.from_ptr %p : !p -> !out
           {}
           return
         }}",
        PROGRAMS * VARIABLES,
        writer.text
    )
}

/// A slot's name, and whether it is a memref.
type Slot = (String, bool);

const POINTER: &str = "!ptr.ptr<#stack>";
const MEMREF: &str = "memref<i32, #stack>";

struct Writer {
    rng: fastrand::Rng,
    text: String,
    count: usize,
    slots: Vec<Slot>,
}

impl Writer {
    fn line(&mut self, line: impl AsRef<str>) {
        _ = writeln!(self.text, "{}", line.as_ref());
    }

    fn name(&mut self) -> String {
        self.count += 1;
        format!("%v{}", self.count)
    }

    fn value(&mut self, op: String) -> String {
        let name = self.name();
        self.line(format!("{name} = {op}"));
        name
    }

    /// An `i32`, and with `_index` after its name an `index`.
    fn constant(&mut self, number: usize) -> String {
        let name = self.value(format!("arith.constant {number} : i32"));
        self.line(format!("{name}_index = arith.index_cast {name} : i32 to index"));
        name
    }

    fn declare(&mut self, first: &str) -> Slot {
        let (is_memref, one) = (self.rng.bool(), self.constant(1));
        let name = self.value(match is_memref {
            true => format!("memref.alloca() : {MEMREF}"),
            false => format!("ptr.alloca {one} x i32 : i32 -> {POINTER}"),
        });
        let slot = (name, is_memref);
        self.store(first, &slot);
        self.slots.push(slot.clone());
        slot
    }

    fn load(&mut self, (name, is_memref): &Slot) -> String {
        self.value(match is_memref {
            true => format!("memref.load {name}[] : {MEMREF}"),
            false => format!("ptr.load {name} : {POINTER} -> i32"),
        })
    }

    fn store(&mut self, value: &str, (name, is_memref): &Slot) {
        self.line(match is_memref {
            true => format!("memref.store {value}, {name}[] : {MEMREF}"),
            false => format!("ptr.store {value}, {name} : i32, {POINTER}"),
        });
    }

    fn any_slot(&mut self) -> Slot {
        self.slots[self.rng.usize(..self.slots.len())].clone()
    }

    fn expression(&mut self, depth: u32) -> String {
        match self.rng.usize(..if depth == 0 { 3 } else { 6 }) {
            0 => {
                let number = self.rng.usize(..4);
                self.constant(number)
            }
            1 | 2 => {
                let slot = self.any_slot();
                self.load(&slot)
            }
            _ => {
                let (a, b) = (self.expression(depth - 1), self.expression(depth - 1));
                let op = OPS[self.rng.usize(..OPS.len())];
                self.value(format!("arith.{op} {a}, {b} : i32"))
            }
        }
    }

    fn block(&mut self, depth: u32) {
        let outer = self.slots.len();
        for _ in 0..self.rng.usize(1..5) {
            self.statement(depth);
        }
        self.slots.truncate(outer);
    }

    fn statement(&mut self, depth: u32) {
        let value = self.expression(2);
        match self.rng.usize(..if depth == 0 { 3 } else { 7 }) {
            0 => _ = self.declare(&value),
            1 | 2 => {
                let slot = self.any_slot();
                self.store(&value, &slot);
            }
            3 | 4 => {
                let other = self.expression(0);
                let test = self.value(format!("arith.cmpi slt, {value}, {other} : i32"));
                self.line(format!("scf.if {test} {{"));
                self.block(depth - 1);
                if self.rng.bool() {
                    self.line("} else {");
                    self.block(depth - 1);
                }
                self.line("}");
            }
            5 => {
                let [zero, one, three] = [0, 1, 3].map(|number| self.constant(number));
                let end = self.value(format!("arith.andi {value}, {three} : i32"));
                let ([sum, counter, carried], slot) =
                    ([(); 3].map(|()| self.name()), self.any_slot());
                self.line(format!(
                    "{sum} = scf.for {counter} = {zero} to {end} step {one} iter_args({carried} = {value}) -> i32 : i32 {{"
                ));
                self.block(depth - 1);
                let next = self.value(format!("arith.addi {carried}, {counter} : i32"));
                self.line(format!("scf.yield {next} : i32\n}}"));
                if self.rng.bool() {
                    self.store(&sum, &slot);
                }
            }
            _ => {
                let [zero, one, three] = [0, 1, 3].map(|number| self.constant(number));
                let rounds = self.value(format!("arith.andi {value}, {three} : i32"));
                // Nothing else may store to the counter.
                let counter = self.declare(&rounds);
                self.slots.pop();
                self.line("scf.while : () -> () {");
                self.block(0);
                let left = self.load(&counter);
                let test = self.value(format!("arith.cmpi ne, {left}, {zero} : i32"));
                self.line(format!("scf.condition({test})\n}} do {{"));
                self.block(depth - 1);
                let left = self.load(&counter);
                let less = self.value(format!("arith.subi {left}, {one} : i32"));
                self.store(&less, &counter);
                self.line("scf.yield\n}");
            }
        }
    }
}
