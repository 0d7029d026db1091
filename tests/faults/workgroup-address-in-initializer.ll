; For: nvptx64 and amdgcn.
; Right: an error at the global: no such address exists at load time.
@tile = internal addrspace(3) global [4 x i32] undef
@where = addrspace(1) global ptr addrspacecast (ptr addrspace(3) @tile to ptr)
define void @f() {
  %p = load ptr, ptr addrspace(1) @where
  store i32 1, ptr %p
  ret void
}
