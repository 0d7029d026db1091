// Widths follow the space: shared pointers have 32 bits here, and global ones 64.
// RUN: --target nvptx64-nvidia-cuda --nvptx-short-ptr --emit llvm-ir --space-names=number --no-arg-metadata
!shared = !ptr.ptr<#gpu.address_space<workgroup>>
!global = !ptr.ptr<#gpu.address_space<global>>

func.func @sizes() -> index {
  %short = ptr.type_offset !shared : index
  %long = ptr.type_offset !global : index
  %ratio = arith.divui %long, %short : index
  return %ratio : index
}

func.func @difference(%p: !shared, %q: !shared) -> i64 {
  %signed = ptr.ptr_diff %p, %q : !shared -> i64
  %unsigned = ptr.ptr_diff nuw %p, %q : !shared -> i64
  %both = arith.addi %signed, %unsigned : i64
  return %both : i64
}

func.func @offsets(%p: !shared, %g: !global, %offset: index) -> !shared {
  %far = ptr.ptr_add %g, %offset : !global, index
  %near = ptr.ptr_add %p, %offset : !shared, index
  %bits = ptr.ptr_to_int %near : !shared -> i64
  %back = ptr.int_to_ptr %bits : i64 -> !shared
  return %back : !shared
}
