// Null, widths, integer casts, comparisons and volatile accesses keep their meaning.
// Shared pointers have 32 bits on amdgcn, where null is -1. On nvptx a null does not survive a cast.
// RUN: --target amdgcn-amd-amdhsa --infer-address-spaces --generic-access-remarks
// RUN: --target nvptx64-nvidia-cuda --infer-address-spaces --generic-access-remarks
!p = !ptr.ptr<#ptr.generic_space>
!shared = !ptr.ptr<#gpu.address_space<workgroup>>

func.func @null(%s: !shared, %c: i1, %v: f32) -> (i1, i1) {
  %p = ptr.space_cast %s : !shared -> !p
  %null = ptr.constant #ptr.null : !p
  %maybe = arith.select %c, %p, %null : !p
  ptr.store %v, %maybe : f32, !p
  %is_null = ptr.cmp eq %maybe, %null : !p
  %is_less = ptr.cmp ult %maybe, %p : !p
  return %is_null, %is_less : i1, i1
}

func.func @out_of_bounds(%s: !shared, %far: i64, %v: f32) -> (i1, i64) {
  %p = ptr.space_cast %s : !shared -> !p
  %seen = ptr.ptr_add %p, %far : !p, i64
  ptr.store %v, %seen : f32, !p
  %same = ptr.cmp eq %seen, %p : !p
  %unseen = ptr.ptr_add %p, %far : !p, i64
  ptr.store %v, %unseen : f32, !p
  %inside = ptr.ptr_add inbounds %p, %far : !p, i64
  %bits = ptr.ptr_to_int %inside : !p -> i64
  %again = ptr.int_to_ptr %bits : i64 -> !p
  ptr.store %v, %again : f32, !p
  return %same, %bits : i1, i64
}

func.func @volatile(%s: !shared, %n: i32) {
  %p = ptr.space_cast %s : !shared -> !p
  %v = ptr.load volatile %p : !p -> f32
  %slot = ptr.alloca %n x f32 : i32 -> !p
  ptr.store volatile %v, %slot : f32, !p
  return
}
