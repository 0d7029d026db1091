//! The places of random parameters agree with what each target's tools and drivers make of them.

use fastrand::Rng;
use pliron_ptr_launch::{Kernel, KernelInfo};
use ptr_tests::{LLC, PTXAS, opt};
use regex::Regex;

use crate::devices::{Argument, Device, Grid};

#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "i8", "i16", "i32", "i64", "index", "f16", "bf16", "f32", "f64", "vector<2xi8>", "vector<2xf16>",
    "vector<3xi32>", "vector<4xf32>", "vector<2xi64>",
];
#[rustfmt::skip]
const OTHERS: &[&str] = &[
    "i1", "i24", "i128", "vector<4xi1>", "!ptr.ptr<#gpu.address_space<global>>",
    "!ptr.ptr<#gpu.address_space<workgroup>>", "memref<?x4xf32, #gpu.address_space<global>>",
    "!llvm.struct<(i8, i32, i16)>", "!llvm.struct<packed (i8, i64)>", "!llvm.array<3 x i8>",
    "COPY = !llvm.struct<(i8, f64)>}", "COPY = !llvm.struct<(i16, i8)>, llvm.align = 16 : i64}",
    "COPY = !llvm.array<3 x i32>, llvm.align = 2 : i64}",
];

/// Kernels with random signatures, and what each is said to have.
fn described(device: Device, flags: &str) -> (String, KernelInfo) {
    let copy =
        if device == Device::Nvptx { "!llvm.ptr {llvm.byval" } else { "!llvm.ptr<4> {llvm.byref" };
    let (mut rng, types) = (Rng::with_seed(1), [NUMBERS, OTHERS].concat());
    let kernel = |number| {
        let arguments =
            (0..rng.usize(..12)).map(|at| format!("%a{at}: {}", rng.choice(&types).unwrap()));
        let arguments = Vec::from_iter(arguments).join(", ").replace("COPY", copy);
        format!("func.func @k{number}({arguments}) attributes {{gpu.kernel}} {{ return }}\n")
    };
    let text: String = (0..40).map(kernel).collect();
    let ir = opt(&format!("--target {} {flags} --emit llvm-ir", device.triple()), &text);
    let info = device.describe(flags, &text).unwrap();
    assert_eq!(
        device.describe("--input-format llvm-ir", &ir).map(|it| all_places(&it)),
        Ok(all_places(&info))
    );
    (ir, info)
}

fn places(kernel: &Kernel) -> Vec<[u64; 2]> {
    kernel.parameters.iter().map(|own| [own.offset, own.size]).collect()
}

fn all_places(info: &KernelInfo) -> Vec<Vec<[u64; 2]>> {
    info.kernels.iter().map(places).collect()
}

pub(super) fn amdgpu() {
    let (ir, info) = described(Device::Amdgpu, "");
    let code = LLC.text("-mcpu=gfx90a -O0", ir);
    let argument = Regex::new(
        r"\.offset: +(\d+)\s+(?:\.pointee_align.*\s+)?\.size: +(\d+)\s+\.value_kind: +(\w+)",
    )
    .unwrap();
    let kernel = |text| {
        let explicit = argument.captures_iter(text).filter(|found| !found[3].starts_with("hidden"));
        Vec::from_iter(explicit.map(|found| [1, 2].map(|at| found[at].parse::<u64>().unwrap())))
    };
    assert_eq!(Vec::from_iter(code.split("- .agpr_count").skip(1).map(kernel)), all_places(&info));
}

/// With no system in the triple there is no metadata, so this reads the load.
pub(super) fn amdgpu_without_system() {
    let text = "func.func @k(%a: i8, %p: !ptr.ptr<global>) attributes {gpu.kernel} {
      ptr.store %p, %p : !ptr.ptr<global>, !ptr.ptr<global>
      return
    }";
    let offset =
        Device::Amdgpu.describe("--target amdgcn", text).unwrap().kernels[0].parameters[1].offset;
    let code = LLC.text("-mcpu=gfx90a", opt("--target amdgcn --emit llvm-ir", text));
    assert!(
        code.lines()
            .any(|line| line.contains("s_load_dwordx2") && line.ends_with(&format!("{offset:#x}"))),
        "{code}"
    );
}

/// PTX states each parameter's size and alignment, and ptxas writes its offset to the object.
pub(super) fn nvptx(flag: &str) {
    let (ir, info) = described(Device::Nvptx, flag);
    let ptx = LLC.text(&format!("-mcpu=sm_90 -O0 {flag}"), ir);
    let parameter =
        Regex::new(r"\.param (?:\.align (\d+) \.b8 \w+\[(\d+)\]|\.[ufb](\d+) )").unwrap();
    for (text, kernel) in ptx.split(".entry ").skip(1).zip(&info.kernels) {
        let stated = parameter.captures_iter(text).map(|found| {
            let number = |at| found.get(at).map(|it| it.as_str().parse::<u64>().unwrap());
            number(3).map_or([1, 2].map(number), |bits| [Some(bits / 8); 2]).map(Option::unwrap)
        });
        let described = kernel.parameters.iter().map(|own| [own.alignment, own.size]);
        assert_eq!(Vec::from_iter(stated), Vec::from_iter(described), "{text}");
    }

    let folder = tempfile::tempdir().unwrap();
    let [source, object] = ["k.ptx", "k.o"].map(|name| folder.path().join(name));
    std::fs::write(&source, ptx).unwrap();
    PTXAS.bytes(&format!("-arch sm_90 -O0 {source:?} -o {object:?}"), "");
    // A record `EIATTR_KPARAM_INFO` has the position, the offset, and the size in its top 14 bits.
    let record = regex::bytes::Regex::new(r"(?s-u)\x04\x17\x0C\x00{5}(.{8})").unwrap();
    let object = std::fs::read(object).unwrap();
    let fields = record.captures_iter(&object).map(|found| {
        let bits = u64::from_le_bytes(found[1].try_into().unwrap());
        (bits as u16, [bits >> 16 & 0xFFFF, bits >> 50])
    });
    let mut found: Vec<_> = fields.collect();
    let mut described: Vec<_> = info.kernels.iter().flat_map(|it| (0..).zip(places(it))).collect();
    found.sort_unstable();
    described.sort_unstable();
    assert_eq!(found, described);
}

/// A kernel copies each argument to a buffer, from where the host has put it.
pub(super) fn copied(device: Device, flags: &str) {
    const ROW: usize = 16;
    let mut rng = Rng::with_seed(2);
    for _ in 0..2 {
        let types: Vec<_> = (0..8).map(|_| *rng.choice(NUMBERS).unwrap()).collect();
        let arguments: String =
            types.iter().enumerate().map(|(at, ty)| format!("%a{at}: {ty}, ")).collect();
        let copy = |(at, ty)| {
            format!(
                "%o{at} = arith.constant {} : index
                 %p{at} = ptr.ptr_add %out, %o{at} : !p, index
                 ptr.store %a{at}, %p{at} : {ty}, !p\n",
                at * ROW
            )
        };
        let text = format!(
            "!p = !ptr.ptr<#gpu.address_space<global>>
             func.func @k({arguments}%out: !p) attributes {{gpu.kernel}} {{\n{}return\n}}",
            types.iter().enumerate().map(copy).collect::<String>()
        );
        let program = device.compile(flags, &text).unwrap();
        let sizes = program.info.kernels[0].parameters[..types.len()].iter().map(|own| own.size);
        // None is a NaN, which a driver may change.
        let values: Vec<Vec<_>> =
            sizes.map(|size| (0..size).map(|_| rng.u8(16..64)).collect()).collect();
        let out = vec![0; types.len() * ROW];
        let arguments: Vec<_> =
            values.iter().map(|it| Argument::Value(it)).chain([Argument::Bytes(&out)]).collect();
        let after = program.launch("k", Grid::linear(1, 1), &arguments).unwrap().remove(0);
        for ((row, value), ty) in after.chunks(ROW).zip(&values).zip(types) {
            let size = if ty == "vector<3xi32>" { 12 } else { value.len() };
            assert_eq!(row[..size], value[..size], "{ty} in\n{text}");
        }
    }
}
