//! What is said of each pointer: its access, and its extent or where that was lost.

use pliron_ptr_launch::{Access, Extent, Kernel};
use ptr_tests::{Trial, trial};

use crate::devices::Device;

const PRELUDE: &str = "
target triple = \"nvptx64-nvidia-cuda\"
@tile = external addrspace(3) global [0 x i32]
declare void @outside(ptr)
declare i64 @_Z8atom_incPVl(ptr)
declare i32 @_Z20atomic_load_explicitPVU7_Atomici12memory_order(ptr, i32)
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
define internal void @put(ptr %p, i32 %i) {
  %q = getelementptr i32, ptr %p, i32 %i
  store i32 0, ptr %q
  ret void
}
define internal void @again(ptr %p) {
  store i8 0, ptr %p
  call void @again(ptr %p)
  ret void
}
define internal void @shares() {
  store i32 0, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @tile, i32 5)
  ret void
}
define weak void @replaceable(ptr %p) { ret void }
define internal void @copies(ptr byval([3 x i32]) %p) {
  store i32 0, ptr %p
  ret void
}
define ptx_kernel void @k(ptr %p, ptr %q, i32 %n, i64 %size) {
entry:
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %c = icmp slt i32 %t, %n";

/// A name, the rest of the kernel, and what is said of `%p`, of `%q` and of any other memory.
#[rustfmt::skip]
const CASES: &[(&str, &str, &str)] = &[
    ("unused", "%same = icmp eq ptr %p, %q", "None 0; None 0"),
    ("constant offsets", "%a = getelementptr {i8, i64}, ptr %p, i32 1, i32 1
      %v = load i64, ptr %a \n store i64 %v, ptr %q \n %w = load <3 x i32>, ptr %q", "Read 32; ReadWrite 12"),
    ("before the start", "%a = getelementptr i8, ptr %p, i32 -1 \n store i8 0, ptr %a", "Write lost: may be negative; None 0"),
    ("each call apart", "call void @put(ptr %p, i32 %t) \n call void @put(ptr %q, i32 %n)",
     "Write 4 * block_dim.x; Write provided(4 * n + 4, 0 <= n)"),
    ("select", "%a = getelementptr i8, ptr %q, i32 8 \n %b = select i1 %c, ptr %p, ptr %a \n store i8 0, ptr %b", "Write 1; Write 9"),
    ("struct", "%a = insertvalue {ptr, ptr} poison, ptr %p, 0 \n %b = insertvalue {ptr, ptr} %a, ptr %q, 1
      %d = extractvalue {ptr, ptr} %b, 1 \n store i16 0, ptr %d", "None 0; Write 2"),
    ("slot", "%s = alloca ptr \n store ptr %p, ptr %s \n %a = load ptr, ptr %s \n store i32 0, ptr %a", "Write 4; None 0"),
    ("copy", "call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 %size, i1 false)",
     "Write unsigned(size, 64); Read unsigned(size, 64)"),
    ("by value", "call void @copies(ptr byval([3 x i32]) %p)", "Read 12; None 0"),
    ("narrow atomic", "%a = getelementptr i8, ptr %p, i32 5 \n %v = atomicrmw add ptr %a, i8 1 monotonic", "ReadWrite 8; None 0"),
    ("OpenCL's atomics", "%a = call i64 @_Z8atom_incPVl(ptr %p)
      %b = call i32 @_Z20atomic_load_explicitPVU7_Atomici12memory_order(ptr %q, i32 0)", "ReadWrite 8; Read 4"),
    ("swapped in a loop", "br label %loop \n loop: %a = phi ptr [%p, %entry], [%b, %loop] \n %b = phi ptr [%q, %entry], [%a, %loop]
      store i32 0, ptr %a \n br i1 %c, label %loop, label %end \n end:", "Write 4; Write 4"),
    ("moved in a loop", "br label %loop \n loop: %a = phi ptr [%p, %entry], [%b, %loop] \n %b = getelementptr i8, ptr %a, i32 1
      store i8 0, ptr %a \n br i1 %c, label %loop, label %end \n end:", "Write lost: may be negative; None 0"),
    ("moved in a counted loop", "br label %loop \n loop: %a = phi ptr [%p, %entry], [%b, %body] \n %i = phi i32 [0, %entry], [%j, %body]
      %more = icmp slt i32 %i, %n \n br i1 %more, label %body, label %end \n body: store i32 0, ptr %a
      %b = getelementptr i32, ptr %a, i32 3 \n %j = add i32 %i, 1 \n br label %loop \n end:", "Write 12 * n - 8; None 0"),
    ("chosen in a loop", "br label %loop \n loop: %a = phi ptr [%p, %entry], [%d, %loop] \n %b = getelementptr i8, ptr %a, i32 1
      %d = select i1 %c, ptr %a, ptr %b \n store i8 0, ptr %a \n br i1 %c, label %loop, label %end \n end:", "Write lost: next; None 0"),
    ("optional", "%has = icmp ne i32 %n, 0 \n br i1 %has, label %use, label %end \n use: store i32 0, ptr %p \n br label %end \n end:",
     "Write tightest(4, provided(0, n <= 0, 0 <= n)); None 0"),
    ("index from memory", "%i = load i32, ptr %q \n call void @put(ptr %p, i32 %i)", "Write lost: may be negative; Read 4"),
    ("stored", "store ptr %p, ptr %q", "ReadWrite lost: stores the pointer; Write 8"),
    ("as an integer", "%i = ptrtoint ptr %p to i64", "ReadWrite lost: of the pointer; None 0"),
    ("other modules", "call void @outside(ptr %p) \n call void @replaceable(ptr %q)",
     "ReadWrite lost: in the module; ReadWrite lost: in the module; ReadWrite lost: not known"),
    ("recursion", "call void @again(ptr %p)", "ReadWrite lost: kernel's calls; None 0"),
    ("loaded pointer", "%a = load ptr, ptr %p \n store i8 0, ptr %a", "Read 8; None 0; untraced: loads a pointer"),
    ("launch-sized memory", "call void @shares()", "None 0; None 0; Write 24"),
    ("indirect call", "call void %p()", "ReadWrite lost: not known; None 0; ReadWrite lost: not known"),
];

pub(super) fn trials() -> impl Iterator<Item = Trial> {
    CASES.iter().map(|&(name, body, expected)| {
        trial(format!("kernel-info/pointers/{name}"), &[], move || {
            let text = format!("{PRELUDE}\n{body}\nret void\n}}");
            let info = Device::Nvptx.describe("--input-format llvm-ir", &text).unwrap();
            let (found, expected) =
                (summary(&info.kernels[0]), Vec::from_iter(expected.split("; ")));
            let fits = |(found, expected): (&String, &&str)| match expected.split_once(": ") {
                Some((start, end)) => found.starts_with(start) && found.ends_with(end),
                None => found == expected,
            };
            assert!(
                found.len() == expected.len() && found.iter().zip(&expected).all(fits),
                "{found:#?}"
            );
        })
    })
}

fn summary(kernel: &Kernel) -> Vec<String> {
    let line = |access: Access, extent: &Extent| match extent {
        Extent::Bytes(bytes) => format!("{access:?} {bytes}"),
        Extent::Unknown(loss) => format!("{access:?} lost: {loss}"),
    };
    let pointers =
        kernel.parameters.iter().filter_map(|own| Some(line(own.access, own.extent.as_ref()?)));
    let sized = kernel.launch_sized_workgroup_memory.iter().map(|it| line(it.access, &it.extent));
    pointers
        .chain(sized)
        .chain(kernel.untraced_pointer.iter().map(|loss| format!("untraced: {loss}")))
        .collect()
}
