//! What stands for an intrinsic or an instruction computes what LLVM 22's own does.

use std::fmt::Write;

use ptr_tests::{LLI, Trial, trial};

use super::tools::{Llvm, OLDER, TYPED};

const INTEGERS: &str = "0 1 2 5 -1 -2 127 128 255 32767 -32768 2147483647 -2147483648 305419896 \
    9223372036854775807 -9223372036854775808";
const FLOATS: &str = "0.0 -0.0 0.5 -0.5 1.5 2.5 -2.5 0x3FDFFFFFE0000000 127.75 -128.5 256.0 8388609.0 \
    2147483648.0 -2147483904.0 0x36A0000000000000 0xB6A0000000000000 0x7FF0000000000000 0xFFF0000000000000 \
    0x7FF8000000000000";

/// The types of `%a` and `%b`, the type of `%r`, and the lines that give it. `T` is the first type
/// and `S` its suffix; `?` stands for each of the words.
#[rustfmt::skip]
const CASES: &[(&str, &str, &str, &str)] = &[
    ("i8 i24 i64", "T", "smax smin umax umin sadd.sat ssub.sat uadd.sat usub.sat", "%r = call T @llvm.?.S(T %a, T %b)"),
    ("i8 i32", "T", "sshl.sat ushl.sat", "%by = and T %b, 7\n%r = call T @llvm.?.S(T %a, T %by)"),
    ("i8 i24 i128", "T", "abs ctlz cttz", "%r = call T @llvm.?.S(T %a, i1 false)"),
    ("i24 i128", "T", "ctpop", "%r = call T @llvm.?.S(T %a)"),
    ("i48 i128", "T", "bswap", "%r = call T @llvm.?.S(T %a)"),
    ("i32", "i8", "scmp ucmp", "%r = call i8 @llvm.?.i8.S(T %a, T %b)"),
    ("i8", "i1", "sadd usub smul umul", "%p = call {T, i1} @llvm.?.with.overflow.S(T %a, T %b)\n%r = extractvalue {T, i1} %p, 1"),
    ("i32", "T", "add mul and or xor smax umin", "%u = insertelement <3 x T> splat (T 6), T %a, i32 0
        %v = insertelement <3 x T> %u, T %b, i32 2\n%r = call T @llvm.vector.reduce.?.v3S(<3 x T> %v)"),
    ("i32", "T", "uinc_wrap udec_wrap usub_cond usub_sat nand", "store T %a, ptr @cell
        %old = atomicrmw ? ptr @cell, T %b syncscope(\"device\") monotonic\n%r = load T, ptr @cell"),
    ("i64", "T", "ptrmask", "%p = inttoptr T %a to ptr\n%q = call ptr @llvm.?.p0.S(ptr %p, T %b)\n%r = ptrtoaddr ptr %q to T"),
    ("float double", "T", "fabs round roundeven", "%r = call T @llvm.?.S(T %a)"),
    ("float double", "T", "copysign maximum minimum maximumnum minimumnum", "%r = call T @llvm.?.S(T %a, T %b)"),
    ("float double", "T", "0 1 -1 24 130 -130 -149 -150 260 -280 1030 -1074 2090 -2098 2147483647 -2147483648",
        "%r = call T @llvm.ldexp.S.i32(T %a, i32 ?)"),
    ("float double", "T", "0", "%p = call {T, i32} @llvm.frexp.S.i32(T %a)\n%r = extractvalue {T, i32} %p, ?"),
    ("float double", "i32", "1", "%p = call {T, i32} @llvm.frexp.S.i32(T %a)\n%r = extractvalue {T, i32} %p, ?"),
    ("float double", "T", "0 1", "%p = call {T, T} @llvm.modf.S(T %a)\n%r = extractvalue {T, T} %p, ?"),
    ("float double", "T", "fmul", "%r = ? T %a, %b"),
    ("float", "T", "fneg", "%r = ? T %a"),
    ("float", "T", "0 1 5 -2", "%r = call T @llvm.powi.S.i32(T %a, i32 ?)"),
    ("float double", "i1", "1 2 4 8 16 32 64 128 256 512 504", "%r = call i1 @llvm.is.fpclass.S(T %a, i32 ?)"),
    ("float double", "i8", "fptosi fptoui", "%r = call i8 @llvm.?.sat.i8.S(T %a)"),
    ("float", "i32", "fptosi fptoui", "%r = call i32 @llvm.?.sat.i32.S(T %a)"),
    ("float", "T", "fmaximum fminimum", "%u = insertelement <2 x T> poison, T %a, i32 0
        %v = insertelement <2 x T> %u, T %b, i32 1\n%r = call T @llvm.vector.reduce.?.v2S(<2 x T> %v)"),
    ("float", "T", "fadd fmul", "%u = insertelement <2 x T> splat (T 3.0), T %a, i32 0
        %r = call T @llvm.vector.reduce.?.v2S(T %b, <2 x T> %u)"),
    ("float", "T", "fsub fmaximum fminimum", "store T %a, ptr @cell
        %old = atomicrmw ? ptr @cell, T %b syncscope(\"device\") monotonic\n%r = load T, ptr @cell"),
];

pub(super) fn trials() -> Vec<Trial> {
    let check = |llvm: Llvm, write: fn(Llvm, &str) -> String| {
        move || {
            let program = program();
            let (expected, found) = (LLI.text("", &program), llvm.run(&write(llvm, &program)));
            assert!(
                expected.lines().count() > 100 && found.lines().count() == expected.lines().count()
            );
            let wrong: Vec<_> =
                found.lines().zip(expected.lines()).filter(|(a, b)| a != b).collect();
            assert!(wrong.is_empty(), "{wrong:#?}");
        }
    };
    let own = |llvm: Llvm| {
        let name = format!("versions/formulas under lli {}", llvm.number);
        trial(name, &[LLI, llvm.tool("lli")], check(llvm, |llvm, ir| llvm.write("", ir)))
    };
    let mut trials: Vec<_> = OLDER.into_iter().chain([TYPED]).map(own).collect();
    trials.push(trial(
        "versions/formulas for libNVVM",
        &[LLI, TYPED.tool("lli")],
        check(TYPED, for_libnvvm),
    ));
    trials.push(trial("versions/square roots for AMDGPU", &[LLI], square_roots));
    trials
}

/// The refinement gives the CPU's root of random bits, from a reciprocal with half its digits.
fn square_roots() {
    let root = "define double @root(double %x) {\n%r = call double @llvm.sqrt.f64(double %x)\nret double %r\n}";
    let ir = OLDER[0].write("--target amdgcn-amd-amdhsa --no-arg-metadata", root);
    let lines =
        ir.lines().filter(|line| !line.starts_with("target ") && !line.starts_with("declare"));
    let ir = lines.collect::<Vec<_>>().join("\n").replace("@llvm.amdgcn.rsq.f64", "@rough");
    assert!(ir.contains("@rough"), "{ir}");
    let harness = "
        define double @rough(double %x) {
          %root = call double @llvm.sqrt.f64(double %x)\n%exact = fdiv double 1.0, %root
          %bits = bitcast double %exact to i64\n%high = and i64 %bits, -134217728
          %r = bitcast i64 %high to double\nret double %r
        }
        define i32 @main() {
        start: br label %turn
        turn:
          %at = phi i32 [0, %start], [%next, %same]\n%seed = phi i64 [0, %start], [%mixed, %same]
          %bits = lshr i64 %seed, 1\n%x = bitcast i64 %bits to double
          %ours = call double @root(double %x)\n%right = call double @llvm.sqrt.f64(double %x)
          %equal = fcmp oeq double %ours, %right\n%nan = fcmp uno double %x, %x
          %fine = or i1 %equal, %nan\nbr i1 %fine, label %same, label %wrong
        same:
          %product = mul i64 %seed, 6364136223846793005\n%mixed = add i64 %product, 1442695040888963407
          %next = add i32 %at, 1\n%more = icmp ult i32 %next, 200000\nbr i1 %more, label %turn, label %end
        wrong: ret i32 1
        end: ret i32 0
        }";
    LLI.bytes("", ir + harness);
}

/// libNVVM gets more formulas than a CPU, which can run them all the same.
fn for_libnvvm(llvm: Llvm, program: &str) -> String {
    let ir = llvm.write("--target nvptx64-nvidia-cuda", program);
    let mut ir =
        ir.lines().filter(|line| !line.starts_with("target ")).collect::<Vec<_>>().join("\n");
    for (own, plain) in [("trunc", "trunc"), ("round", "rint")] {
        ir = ir.replace(&format!("nvvm.{own}.f("), &format!("{plain}.f32("));
        ir = ir.replace(&format!("nvvm.{own}.d("), &format!("{plain}.f64("));
    }
    for (suffix, ty) in [("f", "float"), ("d", "double")] {
        let callee = format!("@llvm.nvvm.mul.rn.{suffix}");
        ir = ir
            .replace(&format!("declare {ty} {callee}({ty}, {ty})"), "")
            .replace(&callee, &format!("@times.{suffix}"));
        ir += &format!(
            "\ndefine {ty} @times.{suffix}({ty} %a, {ty} %b) {{\n%r = fmul {ty} %a, %b\nret {ty} %r\n}}"
        );
    }
    // These two are instructions, and have no formula.
    for (name, wraps, step) in [
        ("inc", "icmp uge i32 %old, %limit", "0, i32 %up"),
        ("dec", "icmp uge i32 %down, %limit", "%limit, i32 %down"),
    ] {
        let callee = format!("@llvm.nvvm.atomic.load.{name}.32.p0i32");
        ir = ir
            .replace(&format!("declare i32 {callee}(i32*, i32)"), "")
            .replace(&callee, &format!("@{name}"));
        ir += &format!(
            "\ndefine i32 @{name}(i32* %p, i32 %limit) {{
               %old = load i32, i32* %p\n%up = add i32 %old, 1\n%down = sub i32 %old, 1\n%wraps = {wraps}
               %new = select i1 %wraps, i32 {step}\nstore i32 %new, i32* %p\nret i32 %old\n}}"
        );
    }
    ir
}

/// A program that prints a hash of each case's results for all pairs of some edge values.
fn program() -> String {
    let mut text =
        "declare i32 @printf(ptr, ...)\n@line = constant [9 x i8] c\"%s %llx\\0A\\00\"\n\
                    @cell = global i128 0\n"
            .to_owned();
    let mut main = String::new();
    let cases = CASES.iter().flat_map(|&(types, result, words, lines)| {
        types
            .split(' ')
            .flat_map(move |ty| words.split(' ').map(move |word| (ty, result, word, lines)))
    });
    for (number, (ty, result, word, lines)) in cases.enumerate() {
        let suffix = ty.replace("float", "f32").replace("double", "f64");
        let lines = lines.replace('T', ty).replace('S', &suffix).replace('?', word);
        let (result, is_float) = (result.replace('T', ty), !ty.starts_with('i'));
        let (stored, values) = if is_float { (ty, FLOATS) } else { ("i128", INTEGERS) };
        let values: Vec<_> = values.split(' ').map(|value| format!("{stored} {value}")).collect();
        let (count, name) = (values.len(), format!("{number}:{word}:{ty}"));
        let bits = match result.as_str() {
            "float" | "double" => format!(
                "%nan = fcmp uno {ty} %r, %r\n%plain = select i1 %nan, {ty} 77.0, {ty} %r
                 %number = bitcast {ty} %plain to i{0}\n%bits = zext i{0} %number to i256",
                &suffix[1..]
            ),
            _ => format!("%bits = zext {result} %r to i256"),
        };
        _ = writeln!(
            text,
            "@values{number} = global [{count} x {stored}] [{}]
             @name{number} = constant [{} x i8] c\"{name}\\00\"
             define void @case{number}() {{
             start: br label %turn
             turn:
               %at = phi i32 [0, %start], [%next, %turn]\n%hash = phi i64 [0, %start], [%mixed, %turn]
               %i = udiv i32 %at, {count}\n%j = urem i32 %at, {count}
               %pa = getelementptr {stored}, ptr @values{number}, i32 %i\n%a = load {ty}, ptr %pa, align 4
               %pb = getelementptr {stored}, ptr @values{number}, i32 %j\n%b = load {ty}, ptr %pb, align 4
               {lines}\n{bits}
               %top = lshr i256 %bits, 61\n%both = add i256 %top, %bits\n%low = trunc i256 %both to i64
               %spread = mul i64 %hash, 1000003\n%mixed = add i64 %spread, %low
               %next = add i32 %at, 1\n%more = icmp ult i32 %next, {}\nbr i1 %more, label %turn, label %end
             end: %n = call i32 (ptr, ...) @printf(ptr @line, ptr @name{number}, i64 %mixed)\nret void
             }}",
            values.join(", "),
            name.len() + 1,
            count * count,
        );
        main += &format!("call void @case{number}()\n");
    }
    text + &format!("define i32 @main() {{\n{main}ret i32 0\n}}\n")
}
