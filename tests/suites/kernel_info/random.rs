//! On random launches of random kernels, every byte that is touched lies within the stated extent.

use std::fmt::Write;

use fastrand::Rng;

use super::tracer::{Run, touched};
use crate::devices::{Argument, Device, Grid};

const PRELUDE: &str = "
!p = !ptr.ptr<#gpu.address_space<global>>
func.func private @advance(%p: !p, %i: i32, %limit: i32) -> !p {
  %q = ptr.ptr_add %p, %i : !p, i32
  %is_in = arith.cmpi ult, %i, %limit : i32
  scf.if %is_in {
    %mark = arith.constant -1 : i8
    ptr.store %mark, %q : i8, !p
  }
  return %q : !p
}
";
const CONSTANTS: [i32; 7] = [0, 1, 2, 3, 7, 16, -1];
const OPERATORS: [&str; 12] = [
    "addi", "addi", "addi", "muli", "muli", "subi", "minsi", "maxsi", "minui", "andi", "ori",
    "xori",
];
const DIVISIONS: [&str; 6] = ["divui", "divsi", "remui", "remsi", "shli", "shrsi"];
const PREDICATES: [&str; 8] = ["slt", "slt", "ult", "ult", "sle", "sgt", "ne", "eq"];
const TYPES: [&str; 4] = ["i8", "i16", "i32", "i64"];

/// Writes one kernel. The last values of each list are the likeliest to be used.
struct Generator<'a> {
    rng: &'a mut Rng,
    text: String,
    count: usize,
    integers: Vec<String>,
    pointers: Vec<String>,
}

impl Generator<'_> {
    fn pick(&mut self, is_pointer: bool) -> String {
        let all = if is_pointer { &self.pointers } else { &self.integers };
        let first = if self.rng.bool() { all.len().saturating_sub(3) } else { 0 };
        all[self.rng.usize(first..all.len())].clone()
    }

    fn fresh(&mut self) -> String {
        self.count += 1;
        format!("%v{}", self.count)
    }

    fn define(&mut self, op: String) -> String {
        let name = self.fresh();
        writeln!(self.text, "{name} = {op}").unwrap();
        name
    }

    fn condition(&mut self) -> String {
        let (a, b, predicate) =
            (self.pick(false), self.pick(false), self.rng.choice(PREDICATES).unwrap());
        self.define(format!("arith.cmpi {predicate}, {a}, {b} : i32"))
    }

    /// An index that is extended with its sign or with zeros, or is narrowed first.
    fn address(&mut self, ty: &str) -> String {
        let (base, mut index, mut width) = (self.pick(true), self.pick(false), "i32");
        if self.rng.u8(..8) == 0 {
            (index, width) = (self.define(format!("arith.trunci {index} : i32 to i8")), "i8");
        }
        let cast = self.rng.choice(["index_cast", "index_castui"]).unwrap();
        let index = self.define(format!("arith.{cast} {index} : {width} to index"));
        let size = self.define(format!("ptr.type_offset {ty} : index"));
        let offset = self.define(format!("arith.muli {index}, {size} : index"));
        self.define(format!("ptr.ptr_add {base}, {offset} : !p, index"))
    }

    /// A region in which `integers` and `pointers` are in scope too. It yields what `end` gives.
    fn region(
        &mut self,
        depth: u32,
        integers: &[String],
        pointers: &[String],
        end: impl FnOnce(&mut Self) -> String,
    ) {
        let outer = (self.integers.len(), self.pointers.len());
        self.integers.extend_from_slice(integers);
        self.pointers.extend_from_slice(pointers);
        self.text += "{\n";
        self.statements(depth - 1);
        let yielded = end(self);
        writeln!(self.text, "scf.yield {yielded}\n}}").unwrap();
        self.integers.truncate(outer.0);
        self.pointers.truncate(outer.1);
    }

    /// A loop that carries a pointer and an integer, which mostly grow by fixed steps. Its end is
    /// small, as `%n` is.
    fn counted_loop(&mut self, depth: u32) -> String {
        let [limit, start, by, bytes] = [(); 4].map(|()| self.pick(false));
        let (first, step) = (self.rng.choice(["%c0", "%thread"]).unwrap(), self.rng.usize(1..5));
        let end = self.define(format!("arith.minsi {limit}, %n : i32"));
        let (end, base) = (self.rng.choice([&*end, "%n", "%c4"]).unwrap(), self.pick(true));
        let [counter, pointer, integer, result, last] = [(); 5].map(|()| self.fresh());
        write!(
            self.text,
            "{result}, {last} = scf.for {counter} = {first} to {end} step %c{step}
               iter_args({pointer} = {base}, {integer} = {start}) -> (!p, i32) : i32"
        )
        .unwrap();
        self.region(depth, &[counter, integer.clone()], std::slice::from_ref(&pointer), |this| {
            let is_regular = this.rng.u8(..4) > 0;
            let (from, by) = if is_regular {
                (pointer.clone(), by)
            } else {
                (this.pick(true), this.pick(false))
            };
            let moved = this.define(format!("ptr.ptr_add {from}, {bytes} : !p, i32"));
            let grown = this.define(format!("arith.addi {integer}, {by} : i32"));
            format!("{moved}, {grown} : !p, i32")
        });
        self.integers.extend(Some(last).filter(|_| self.rng.u8(..4) == 0));
        result
    }

    fn statements(&mut self, depth: u32) {
        for _ in 0..self.rng.usize(1..4) {
            let (a, b, ty) = (self.pick(false), self.pick(false), self.rng.choice(TYPES).unwrap());
            let pointer = match self.rng.u8(..14) {
                0..4 => {
                    let operator = self.rng.choice(OPERATORS).unwrap();
                    let value = self.define(format!("arith.{operator} {a}, {b} : i32"));
                    self.integers.push(value);
                    continue;
                }
                4 => {
                    let (operator, by) =
                        (self.rng.choice(DIVISIONS).unwrap(), self.rng.usize(1..6));
                    let value = self.define(format!("arith.{operator} {a}, %c{by} : i32"));
                    self.integers.push(value);
                    continue;
                }
                5 => self.address(ty),
                6 => {
                    let (condition, p, q) = (self.condition(), self.pick(true), self.pick(true));
                    self.define(format!("arith.select {condition}, {p}, {q} : !p"))
                }
                7 => {
                    let base = self.pick(true);
                    self.define(format!(
                        "func.call @advance({base}, {a}, {b}) : (!p, i32, i32) -> !p"
                    ))
                }
                8..11 if depth > 0 => {
                    let condition = self.condition();
                    let result = self.define(format!("scf.if {condition} -> !p"));
                    self.region(depth, &[], &[], |this| this.pick(true) + " : !p");
                    self.text += "else";
                    self.region(depth, &[], &[], |this| this.pick(true) + " : !p");
                    result
                }
                11..13 if depth > 0 => self.counted_loop(depth),
                _ => continue,
            };
            if self.rng.u8(..3) == 0 {
                self.pointers.push(pointer);
            }
        }
        if self.rng.u8(..3) > 0 {
            let ty = self.rng.choice(TYPES).unwrap();
            let (address, mark) =
                (self.address(ty), self.define(format!("arith.constant -1 : {ty}")));
            writeln!(self.text, "ptr.store {mark}, {address} alignment = 1 : {ty}, !p").unwrap();
        }
    }
}

fn module(rng: &mut Rng, kernels: usize) -> String {
    let kernel = |number| {
        let mut text = format!(
            "func.func @k{number}(%p: !p, %n: i32, %m: i32) attributes {{gpu.kernel}} {{\n"
        );
        let mut integers = vec!["%n".to_owned(), "%m".to_owned()];
        for (at, value) in CONSTANTS.into_iter().enumerate() {
            writeln!(text, "%c{at} = arith.constant {value} : i32").unwrap();
            integers.extend((at % 2 == 1 || rng.u8(..4) == 0).then(|| format!("%c{at}")));
        }
        for name in ["block", "thread", "global"] {
            writeln!(
                text,
                "%{name}_id = gpu.{name}_id x\n%{name} = arith.index_cast %{name}_id : index to i32"
            )
            .unwrap();
            integers.push(format!("%{name}"));
        }
        let mut generator =
            Generator { rng, text, count: 0, integers, pointers: vec!["%p".to_owned()] };
        generator.statements(2);
        generator.text + "return\n}\n"
    };
    PRELUDE.to_owned() + &(0..kernels).map(kernel).collect::<String>()
}

/// One launch in four has sizes at which 32 bits wrap.
fn launch(rng: &mut Rng, kernel: usize, may_wrap: bool) -> Run {
    let (n, size) = (rng.i64(-1..12), rng.u32(1..6));
    let (m, groups) = if may_wrap && rng.u8(..4) == 0 {
        let edges = [i32::MAX.into(), i32::MIN.into(), 1 << 30, 1 << 16, -3];
        let most = rng.choice([3, (1 << 31) / size, u32::MAX / size, 1 << 16]).unwrap();
        (rng.choice(edges).unwrap(), most.saturating_add(rng.u32(..2)))
    } else {
        (rng.i64(0..40), rng.u32(1..4))
    };
    Run { kernel, grid: Grid::linear(groups, size), values: vec![0, n, m] }
}

pub(super) fn traced(seed: u64, flags: &str) {
    const KERNELS: usize = 80;
    let rng = &mut Rng::with_seed(seed);
    let text = module(rng, KERNELS);
    let info = Device::Nvptx.describe(flags, &text).unwrap();
    let mut runs: Vec<_> = (0..40 * KERNELS).map(|at| launch(rng, at % KERNELS, true)).collect();
    runs.retain(|run| run.extent(&info, 0).is_some());
    let mut exact = 0;
    for (run, ranges) in runs.iter().zip(touched("", &text, &info, &runs)) {
        let extent = run.extent(&info, 0).unwrap();
        let source = text.split("func.func @k").nth(run.kernel + 1).unwrap();
        let range = ranges[0].clone().unwrap_or_default();
        assert!(
            range.start >= 0
                && range.end as u64 <= extent
                && ranges[1..].iter().all(Option::is_none),
            "{run:?} touches {range:?}, past {extent}: {:?}\n{source}",
            info.kernels[run.kernel].parameters[0].extent
        );
        exact += usize::from(extent > 0 && range.end as u64 == extent);
    }
    assert!(exact > 5 * KERNELS, "only {exact} of {} bounds are reached", runs.len());
}

/// The launch itself fails if a byte past the extent changes.
pub(super) fn on_device(device: Device) {
    const KERNELS: usize = 10;
    const GUARD: usize = 4096;
    let rng = &mut Rng::with_seed(7);
    let program = device.compile("", &module(rng, KERNELS)).unwrap();
    let mut marked = 0;
    for kernel in 0..KERNELS {
        let run = launch(rng, kernel, false);
        let Some(extent) = run.extent(&program.info, 0).filter(|&extent| extent < 1 << 20) else {
            continue;
        };
        let (buffer, [n, m]) =
            (vec![0; extent as usize + GUARD], [1, 2].map(|at| Argument::Number(run.values[at])));
        let after = program
            .launch(&format!("k{kernel}"), run.grid, &[Argument::Bytes(&buffer), n, m])
            .unwrap();
        marked += usize::from(after[0] != buffer);
    }
    assert!(marked >= 2, "only {marked} kernels wrote");
}
