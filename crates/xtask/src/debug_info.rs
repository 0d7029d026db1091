//! The benchmark's shapes that are mostly debug info. A node counts as an operation.

use std::io::{self, Write};

use fastrand::Rng;

/// The structs in each cycle of [`rings`].
const RING: u32 = 4;

const HEADER: &str = r#"#file = #llvm.di_file<"types.c" in "/src">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C11, file = #file, isOptimized = false, emissionKind = Full>
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>"#;

/// Writes `#self{k}`, which stands for struct `k` before its definition.
fn self_reference(out: &mut impl Write, k: u32) -> io::Result<()> {
    let id = 2 * k + 1;
    writeln!(out, "#self{k} = #llvm.di_composite_type<recId = distinct[{id}]<>, isRecSelf = true>")
}

/// Writes `#struct{k}`, with a pointer to each of `targets`: `1 + 2 * targets.len()` nodes.
fn structure(out: &mut impl Write, k: u32, targets: &[String]) -> io::Result<()> {
    for (j, target) in targets.iter().enumerate() {
        let offset = 64 * j;
        writeln!(
            out,
            r#"#pointer{k}_{j} = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = {target}, sizeInBits = 64>
#member{k}_{j} = #llvm.di_derived_type<tag = DW_TAG_member, name = "to{j}", baseType = #pointer{k}_{j}, sizeInBits = 64, offsetInBits = {offset}>"#
        )?;
    }
    let members: Vec<_> = (0..targets.len()).map(|j| format!("#member{k}_{j}")).collect();
    let (id, size, members) = (2 * k + 1, 64 * targets.len(), members.join(", "));
    writeln!(
        out,
        r#"#struct{k} = #llvm.di_composite_type<recId = distinct[{id}]<>, tag = DW_TAG_structure_type, name = "S{k}", file = #file, line = {k}, sizeInBits = {size}, elements = {members}>"#
    )
}

/// Writes a function with a variable of struct `k`: seven nodes and operations.
fn function(out: &mut impl Write, k: u32) -> io::Result<()> {
    let id = 2 * k + 2;
    writeln!(
        out,
        r#"#signature{k} = #llvm.di_subroutine_type<types = #int, #struct{k}>
#function{k} = #llvm.di_subprogram<id = distinct[{id}]<>, compileUnit = #unit, scope = #file, name = "f{k}", file = #file, line = {k}, subprogramFlags = Definition, type = #signature{k}>
#variable{k} = #llvm.di_local_variable<scope = #function{k}, name = "s", file = #file, line = {k}, arg = 1, type = #struct{k}>
llvm.func @f{k}(%s: !llvm.ptr) -> i32 {{
  llvm.intr.dbg.declare #variable{k} = %s : !llvm.ptr loc("types.c":{k}:5)
  %v = llvm.load %s : !llvm.ptr -> i32 loc("types.c":{k}:9)
  llvm.return %v : i32 loc("types.c":{k}:3)
}} loc(fused<#function{k}>["types.c":{k}:1])"#
    )
}

/// Cycles of structs, each of which also points into an earlier cycle, and a function for each.
pub(crate) fn rings(out: &mut impl Write, size: u32) -> io::Result<()> {
    writeln!(out, "{HEADER}")?;
    for ring in 0..size / (8 + 5 * RING) {
        let (first, last) = (ring * RING, ring * RING + RING - 1);
        self_reference(out, first)?;
        for k in (first..=last).rev() {
            let next =
                if k == last { format!("#self{first}") } else { format!("#struct{}", k + 1) };
            let earlier =
                if ring == 0 { "#int".into() } else { format!("#struct{}", ring / 2 * RING) };
            structure(out, k, &[next, earlier])?;
        }
        function(out, first)?;
    }
    Ok(())
}

/// One cycle through all structs, each of which also points at two at random.
pub(crate) fn graph(out: &mut impl Write, size: u32, rng: &mut Rng) -> io::Result<()> {
    let count = size / 8;
    writeln!(out, "{HEADER}")?;
    (0..count).try_for_each(|k| self_reference(out, k))?;
    for k in 0..count {
        let targets = [(k + 1) % count, rng.u32(0..count), rng.u32(0..count)];
        structure(out, k, &targets.map(|target| format!("#self{target}")))?;
    }
    function(out, 0)
}
