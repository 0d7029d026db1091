//! The benchmark's LLVM IR, in the manner of `clang -O2`.

use std::io::{self, Write};

use fastrand::Rng;

/// The instructions that one step of a function's loop has.
const STEP_SIZE: u32 = 15;
const STEPS: u32 = 6;

const HEADER: &str = r#"source_filename = "lists.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.Node = type { ptr, i32, [16 x i64] }
"#;

const TRAILER: &str = r#"
attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nounwind }

!0 = !{!"Simple C/C++ TBAA"}
!1 = !{!"omnipotent char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"long", !1, i64 0}
!4 = !{!"any pointer", !1, i64 0}
!5 = !{!2, !2, i64 0}
!6 = !{!3, !3, i64 0}
!7 = !{!4, !4, i64 0}
"#;

/// Writes functions that walk lists, with about `size` instructions in all.
pub(crate) fn lists(out: &mut impl Write, size: u32, rng: &mut Rng) -> io::Result<()> {
    let count = size / (STEP_SIZE * STEPS);
    writeln!(out, "{HEADER}")?;
    for k in 0..count {
        writeln!(
            out,
            r#"@.str.{k} = private unnamed_addr constant [11 x i8] c"walk{:06}\00", align 1"#,
            k % 1_000_000
        )?;
    }
    for k in 0..count {
        writeln!(
            out,
            "\ndefine dso_local i64 @walk{k}(ptr noundef readonly %0, ptr noundef %1) local_unnamed_addr #0 {{"
        )?;
        // The numbers of the block, the node and the sum that each step starts with.
        let (mut block, mut node, mut sum) = (2, 0, "0".to_owned());
        for step in 0..STEPS {
            let [
                field,
                key,
                small,
                then,
                index,
                cell,
                old,
                other,
                new,
                join,
                total,
                next,
                mixed,
                scaled,
            ] = std::array::from_fn(|at| 3 + 14 * step + at as u32);
            let (limit, callee) = (rng.u32(1..16), rng.u32(0..count));
            writeln!(
                out,
                "  %{field} = getelementptr inbounds nuw i8, ptr %{node}, i64 8
  %{key} = load i32, ptr %{field}, align 8, !tbaa !5
  %{small} = icmp ult i32 %{key}, {limit}
  br i1 %{small}, label %{then}, label %{join}

{then}:
  %{index} = zext nneg i32 %{key} to i64
  %{cell} = getelementptr inbounds nuw %struct.Node, ptr %{node}, i64 0, i32 2, i64 %{index}
  %{old} = load i64, ptr %{cell}, align 8, !tbaa !6
  %{other} = tail call i64 @walk{callee}(ptr noundef nonnull %{node}, ptr noundef nonnull @.str.{k}) #1
  %{new} = add nsw i64 %{other}, %{old}
  store i64 %{new}, ptr %{cell}, align 8, !tbaa !6
  br label %{join}

{join}:
  %{total} = phi i64 [ %{new}, %{then} ], [ {sum}, %{block} ]
  %{next} = load ptr, ptr %{node}, align 8, !tbaa !7
  %{mixed} = xor i64 %{total}, {callee}
  %{scaled} = shl i64 %{mixed}, 1"
            )?;
            (block, node, sum) = (join, next, format!("%{scaled}"));
        }
        writeln!(out, "  ret i64 {sum}\n}}")?;
    }
    out.write_all(TRAILER.as_bytes())
}
