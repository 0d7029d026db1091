// The hint that `--convert-scf-to-cf` leaves on a branch counts, and an immediate of assembly is a constant.
// RUN: --emit llvm-ir --no-arg-metadata
llvm.mlir.global external @cells() : !llvm.array<4 x i32>
llvm.func @spin() {
  %first = llvm.mlir.addressof @cells : !llvm.ptr
  %second = llvm.getelementptr inbounds %first[1] : (!llvm.ptr) -> !llvm.ptr, i32
  llvm.br ^loop
^loop:
  %nothing = llvm.inline_asm has_side_effects ".quad ${0:c}", "i" %second : (!llvm.ptr) -> !llvm.void
  llvm.br ^loop {llvm.loop_annotation = #llvm.loop_annotation<unroll = <disable = true>>}
}
