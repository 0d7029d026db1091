//! Every kernel compiles for every consumer.

use std::path::PathBuf;

use ptr_tests::{PTXAS, Trial, files, name_of, opt, read, run, trial};

use super::tools::{LATEST, Llvm, OLDER, assemble, libnvvm, nvvm_releases, nvvm_trial};

const NVPTX: &str = "--target nvptx64-nvidia-cuda";
const AMDGPU: &str = "--target amdgcn-amd-amdhsa";
/// It needs an address space that came with LLVM 19.
const BUFFER_KERNEL: &str = "amdgpu-buffer";

pub(super) fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for llvm in OLDER.into_iter().chain([LATEST]) {
        let (llc, number) = (llvm.tool("llc"), llvm.number);
        trials.push(trial(
            format!("versions/kernels through llc {number} and ptxas"),
            &[llc, PTXAS],
            move || {
                for (name, ir) in written(NVPTX, llvm.flag) {
                    assemble(&llc.text("-mcpu=sm_80 -mattr=+ptx70", ir), &name);
                }
            },
        ));
        trials.push(trial(
            format!("versions/kernels through llc {number} for AMDGPU"),
            &[llc],
            move || {
                for (name, ir) in written(AMDGPU, llvm.flag) {
                    let code = llc.text("-mcpu=gfx90a", ir);
                    let has_kernel =
                        code.contains(".amdhsa_kernel") || name.contains(BUFFER_KERNEL);
                    assert!(has_kernel && !code.contains("llvm.amdgcn"), "{name}:\n{code}");
                }
            },
        ));
    }
    for llvm in OLDER {
        let name = format!("versions/orderings through llc {}", llvm.number);
        trials.push(trial(name, &[llvm.tool("llc")], move || orderings_in_llc(llvm)));
    }
    for (version, option) in [("nvvm7", "-arch=compute_80"), ("nvvm", "-arch=compute_100")] {
        trials.push(nvvm_trial(format!("versions/kernels through {version}"), move || {
            for (name, ir) in written(NVPTX, version) {
                nvvm_releases().iter().for_each(|it| assemble(&libnvvm(it, option, &ir), &name));
            }
        }));
        trials.push(nvvm_trial(
            format!("versions/orderings and lines through {version}"),
            move || {
                let flags = format!("{NVPTX} --emit llvm-ir --llvm-version {version}");
                let ordered = opt(&flags, ORDERED);
                let reduce = opt(
                    &format!("{flags} --add-line-tables"),
                    read("../docs/examples/reduce.mlir"),
                );
                for release in nvvm_releases() {
                    check_orderings(&libnvvm(&release, option, &ordered));
                    let ptx = libnvvm(&release, &format!("{option} -generate-line-info"), &reduce);
                    for wanted in [".reqntid 64", ".loc", "bar.sync", ".shared"] {
                        assert!(
                            ptx.contains(wanted) && !ptx.contains(", debug"),
                            "{wanted}:\n{ptx}"
                        );
                    }
                    assemble(&ptx, "reduce");
                }
            },
        ));
    }
    trials
}

/// The name and the LLVM IR of each kernel that is for this target.
fn written(target: &str, version: &str) -> Vec<(String, String)> {
    let examples =
        ["saxpy", "reduce"].map(|name| PathBuf::from(format!("../docs/examples/{name}.mlir")));
    let paths =
        [files("kernels", "mlir"), files("kernels/everyday", "mlir"), examples.into()].concat();
    let mut all = Vec::new();
    for path in &paths {
        let (name, text, flags) = (name_of(path), read(path), format!("{target} --emit llvm-ir"));
        let outcome = run(&format!("{flags} --llvm-version {version}"), &text);
        if outcome.status == 0 {
            all.push((name, String::from_utf8(outcome.output).unwrap()));
        } else {
            let is_excused = name.contains(BUFFER_KERNEL) || run(&flags, &text).status != 0;
            assert!(is_excused, "{name}: {}", outcome.messages);
        }
    }
    assert!(all.len() >= 10);
    all
}

const ORDERED: &str = r#"
!g = !ptr.ptr<#gpu.address_space<global>>
func.func @ordered(%p: !g, %q: !g) attributes {gpu.kernel} {
  %one = arith.constant 1 : i32
  %a = ptr.load %p atomic acquire alignment = 4 : !g -> i32
  %b, %ok = ptr.cmpxchg %p, %a, %one acq_rel acquire : !g, i32
  ptr.store %b, %q atomic syncscope("device") release alignment = 4 : i32, !g
  return
}"#;

fn orderings_in_llc(llvm: Llvm) {
    let ir = opt(&format!("{NVPTX} --emit llvm-ir --llvm-version {}", llvm.flag), ORDERED);
    check_orderings(&llvm.tool("llc").text("-mcpu=sm_80 -mattr=+ptx70", ir));
}

/// Each access has its fences on the right sides, in its own scope.
fn check_orderings(ptx: &str) {
    let words = ptx.split_whitespace().map(|word| word.trim_end_matches(';'));
    let starts = [
        "ld.volatile.global",
        "st.volatile.global",
        "atom.sys.global.cas",
        "membar.sys",
        "membar.gl",
    ];
    let found: Vec<_> =
        words.filter_map(|word| starts.into_iter().find(|it| word.starts_with(it))).collect();
    let [load, store, exchange, system, device] = starts;
    assert_eq!(found, [load, system, system, exchange, system, device, store], "{ptx}");
}
