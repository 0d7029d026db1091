//! Finds the bytes that a kernel really touches, loads included, with no memory behind them.
//!
//! The kernel's LLVM IR for NVPTX runs under lli, one thread after another. Each pointer parameter
//! gets an address that is its position in the top byte, and each access goes through a probe that
//! notes its offset and turns it aside. So offsets may be huge or negative, but loads give zero.

use std::fmt::Write;
use std::ops::Range;

use pliron_ptr_launch::{Argument, Kernel, KernelInfo, Kind, Launch};
use ptr_tests::{LLI, opt};
use regex::{Captures, Regex};

use crate::devices::{Device, Grid};

const MOST_PARAMETERS: usize = 32;
const REGISTERS: [&str; 4] = ["tid", "ctaid", "ntid", "nctaid"];

/// A launch of one of the module's kernels. A value for a pointer or a float is ignored.
#[derive(Debug)]
pub(super) struct Run {
    pub kernel: usize,
    pub grid: Grid,
    pub values: Vec<i64>,
}

impl Run {
    /// The extent of the parameter at `position`.
    pub(super) fn extent(&self, info: &KernelInfo, position: usize) -> Option<u64> {
        let kernel = &info.kernels[self.kernel];
        let arguments: Vec<_> =
            self.values.iter().map(|&it| Argument::Integer(it.into())).collect();
        let launch = Launch::new(self.grid.groups, self.grid.size, &arguments);
        kernel.evaluate(kernel.parameters[position].extent.as_ref()?, &launch)
    }

    /// The ids and sizes of its threads. Of a long grid, only those near each end and the middle run.
    fn threads(&self) -> Vec<Vec<u32>> {
        let Grid { groups, size } = self.grid;
        let some = |count: u32| match count {
            ..=16 => Vec::from_iter(0..count),
            _ => vec![0, 1, count / 2, count / 2 + 1, count - 2, count - 1],
        };
        let choices = size.map(|size| Vec::from_iter(0..size)).into_iter().chain(groups.map(some));
        let ids = choices.fold(vec![Vec::new()], |all, choices| {
            let longer =
                |id: &Vec<u32>| Vec::from_iter(choices.iter().map(|&it| [&id[..], &[it]].concat()));
            all.iter().flat_map(longer).collect()
        });
        ids.into_iter().map(|id| [&id[..], &size, &groups].concat()).collect()
    }
}

/// For each run and parameter, the offsets from the first to the last that were touched.
pub(super) fn touched(
    flags: &str,
    text: &str,
    info: &KernelInfo,
    runs: &[Run],
) -> Vec<Vec<Option<Range<i64>>>> {
    let target = Device::Nvptx.triple();
    let ir = opt(
        &format!("{flags} --target {target} --no-workarounds --space-names number --emit llvm-ir"),
        text,
    );
    let program = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&program, probed(&ir) + &driver(info)).unwrap();
    let mut input = Vec::new();
    for run in runs {
        let mut values = run.values.clone();
        values.resize(MOST_PARAMETERS, 0);
        let threads = run.threads();
        for (ids, left) in threads.iter().zip((0..threads.len() as i64).rev()) {
            let words =
                [run.kernel as i64, left].into_iter().chain(ids.iter().map(|&id| id.into()));
            input.extend(words.chain(values.iter().copied()).flat_map(i64::to_le_bytes));
        }
    }
    let output = LLI.bytes(&format!("-O0 {:?}", program.path()), input);
    let numbers: Vec<_> = output.as_chunks().0.iter().map(|&it| i64::from_le_bytes(it)).collect();
    let range = |&[start, end]: &[i64; 2]| (start < end).then_some(start..end);
    let all = numbers
        .chunks(2 * MOST_PARAMETERS)
        .map(|run| run.as_chunks().0.iter().map(range).collect());
    let all: Vec<_> = all.collect();
    assert_eq!(all.len(), runs.len());
    all
}

fn probed(ir: &str) -> String {
    let dropped = Regex::new(r#"(?m)^target .*|^declare .*@llvm\.nvvm\..*|^.*call void @llvm\.nvvm\.barrier.*|ptx_kernel|"target-\w+"="[^"]*""#).unwrap();
    let ir = dropped.replace_all(ir, "").replace("@llvm.nvvm.read.ptx.sreg.", "@register.");
    let pointer = r"(?<pointer>ptr(?: addrspace\(\d+\))? %[\w.]+)";
    let forms = [
        format!(r"(?m)^(?<before>.* = load (?<type>[^,]+), ){pointer}(?<after>)"),
        format!(r"(?m)^(?<before> *store (?<type><.*?>|\S+) [^,]+, ){pointer}(?<after>)"),
        format!(r"(?m)^(?<before>.* = atomicrmw \w+ ){pointer}(?<after>, (?<type>\S+))"),
    ];
    let mut count = 0;
    forms.iter().fold(ir, |ir, form| {
        let probe = |found: &Captures<'_>| {
            count += 1;
            let [before, ty, pointer, after] =
                ["before", "type", "pointer", "after"].map(|name| &found[name]);
            format!(
                "%address.{count} = ptrtoint {pointer} to i64
                 %end.{count} = getelementptr {ty}, ptr null, i32 1
                 %aside.{count} = call ptr @probe(i64 %address.{count}, ptr %end.{count})
                 {before}ptr %aside.{count}{after}"
            )
        };
        Regex::new(form).unwrap().replace_all(&ir, probe).into_owned()
    })
}

/// A function that calls a kernel with the values in `@record`.
fn caller(number: usize, kernel: &Kernel) -> String {
    let (mut text, mut arguments) = (format!("define void @caller.{number}() {{\n"), Vec::new());
    assert!(kernel.parameters.len() <= MOST_PARAMETERS);
    for (at, own) in kernel.parameters.iter().enumerate() {
        arguments.push(match (own.kind, &*own.ty) {
            (Kind::Value, "f32") => "float 0.0".to_owned(),
            (Kind::Value, ty) => {
                writeln!(
                    text,
                    "%p{at} = load {ty}, ptr getelementptr (i64, ptr @record, i32 {})",
                    14 + at
                )
                .unwrap();
                format!("{ty} %p{at}")
            }
            _ => {
                let ty = format!("ptr addrspace({})", own.address_space.unwrap());
                format!("{ty} inttoptr (i64 {} to {ty})", (at + 1) << 56)
            }
        });
    }
    format!("{text}call void @\"{}\"({})\nret void\n}}\n", kernel.name, arguments.join(", "))
}

/// Reads a record for each thread: its kernel, the threads left in its run, its registers and its values.
fn driver(info: &KernelInfo) -> String {
    let mut text: String =
        info.kernels.iter().enumerate().map(|(number, it)| caller(number, it)).collect();
    let registers =
        REGISTERS.iter().flat_map(|name| ["x", "y", "z"].map(|axis| format!("{name}.{axis}")));
    for (name, at) in registers.zip(2..) {
        let load = format!("%it = load i32, ptr getelementptr (i64, ptr @record, i32 {at})");
        writeln!(text, "define i32 @register.{name}() {{\n{load}\nret i32 %it\n}}").unwrap();
    }
    let count = info.kernels.len();
    let callers =
        Vec::from_iter((0..count).map(|number| format!("ptr @caller.{number}"))).join(", ");
    let (words, table) = (14 + MOST_PARAMETERS, format!("[{MOST_PARAMETERS} x [2 x i64]]"));
    let empty =
        vec![format!("[2 x i64] [i64 {}, i64 {}]", i64::MAX, i64::MIN); MOST_PARAMETERS].join(", ");
    let (record_bytes, table_bytes) = (8 * words, 16 * MOST_PARAMETERS);
    format!(
        "{text}
        @callers = constant [{count} x ptr] [{callers}]
        @record = global [{words} x i64] zeroinitializer
        @table = global {table} [{empty}]
        @aside = global [256 x i8] zeroinitializer, align 256
        declare i64 @read(i32, ptr, i64)
        declare i64 @write(i32, ptr, i64)
        define ptr @probe(i64 %address, ptr %size) {{
          %rounded = add i64 %address, {half}
          %top = lshr i64 %rounded, 56
          %is_real = icmp eq i64 %top, 0
          br i1 %is_real, label %real, label %note
        real:
          %same = inttoptr i64 %address to ptr
          ret ptr %same
        note:
          %position = sub i64 %top, 1
          %row = urem i64 %position, {MOST_PARAMETERS}
          %next = add i64 %row, 1
          %base = shl i64 %next, 56
          %start = sub i64 %address, %base
          %bytes = ptrtoint ptr %size to i64
          %end = add i64 %start, %bytes
          %least = getelementptr [2 x i64], ptr @table, i64 %row, i32 0
          %most = getelementptr [2 x i64], ptr @table, i64 %row, i32 1
          atomicrmw min ptr %least, i64 %start monotonic
          atomicrmw max ptr %most, i64 %end monotonic
          store [32 x i64] zeroinitializer, ptr @aside
          ret ptr @aside
        }}
        define i32 @main() {{
          br label %next
        next:
          %got = call i64 @read(i32 0, ptr @record, i64 {record_bytes})
          %has_one = icmp eq i64 %got, {record_bytes}
          br i1 %has_one, label %run, label %done
        run:
          %kernel = load i64, ptr @record
          %place = getelementptr ptr, ptr @callers, i64 %kernel
          %caller = load ptr, ptr %place
          call void %caller()
          %left = load i64, ptr getelementptr (i64, ptr @record, i32 1)
          %is_last = icmp eq i64 %left, 0
          br i1 %is_last, label %report, label %next
        report:
          call i64 @write(i32 1, ptr @table, i64 {table_bytes})
          store {table} [{empty}], ptr @table
          br label %next
        done:
          ret i32 0
        }}",
        half = 1u64 << 55
    )
}
