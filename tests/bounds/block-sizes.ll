; RUN: --input-format llvm-ir --check-bounds=report --split-input-file --verify-diagnostics
target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [64 x i32] undef

; expected-remark @+1 {{accesses in @fits: 1; proved: 1;}}
define ptx_kernel void @fits() "nvvm.reqntid"="64" {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %p = getelementptr i32, ptr addrspace(3) @tile, i32 %t
  store i32 0, ptr addrspace(3) %p
  ret void
}

; expected-remark @+1 {{accesses in @too_wide: 1; proved: 0;}}
define ptx_kernel void @too_wide() "nvvm.reqntid"="65" {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %p = getelementptr i32, ptr addrspace(3) @tile, i32 %t
  store i32 0, ptr addrspace(3) %p
  ret void
}

; -----
target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [64 x i32] undef

; expected-remark @+1 {{accesses in @fits: 1; proved: 1;}}
define amdgpu_kernel void @fits() !reqd_work_group_size !0 {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(3) @tile, i32 %t
  store i32 0, ptr addrspace(3) %p
  ret void
}

; A kernel of another size may call it.
; expected-remark @+1 {{accesses in @helper: 1; proved: 0;}}
define void @helper() !reqd_work_group_size !0 {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(3) @tile, i32 %t
  store i32 0, ptr addrspace(3) %p
  ret void
}

; A workgroup's place in its cluster is not its place in the grid.
; expected-remark @+1 {{accesses in @cluster: 1; proved: 0;}}
define amdgpu_kernel void @cluster() {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %place = call i32 @llvm.amdgcn.cluster.workgroup.id.x()
  %first = sub i32 %group, %place
  %p = getelementptr i32, ptr addrspace(3) @tile, i32 %first
  store i32 0, ptr addrspace(3) %p
  ret void
}

!0 = !{i32 64, i32 1, i32 1}
