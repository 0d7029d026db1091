; RUN: --input-format llvm-ir --infer-address-spaces --emit llvm-ir --no-arg-metadata --space-names=number
; Names, numbers, groups and the order of a phi's inputs outlast a pass, in its clones too.
target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [4 x float] undef

declare void @escape(ptr) #3

define float @get(ptr %"the p", i1 %c) #7 {
entry:
  %"the p.0" = alloca i32
  call void @escape(ptr %"the p") #3
  br i1 %c, label %yes, label %5

yes:                                              ; preds = %entry
  %3 = load float, ptr %"the p", !invariant.load !12
  br label %5

5:                                                ; preds = %yes, %entry
  %sum = phi float [ %3, %yes ], [ 0.0, %entry ]
  ret float %sum
}

define ptx_kernel void @kernel(i1 %0) {
  %2 = addrspacecast ptr addrspace(3) @tile to ptr
  %3 = getelementptr inbounds float, ptr %2, i32 1
  call void @escape(ptr %3)
  %4 = call float @get(ptr %3, i1 %0)
  store float %4, ptr %3
  ret void
}

; The writer's own labels meet names of the text.
define ptr @labels(i32 %tag.0) {
  br label %next

next:
  ret ptr blockaddress(@labels, %next)
}

attributes #3 = { nounwind }
attributes #7 = { "a b"="c d" noinline alignstack=16 }

!12 = !{}
