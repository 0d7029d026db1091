// RUN: --target spirv-unknown-vulkan1.3-compute --verify-diagnostics

func.func @f(%f: !ptr.ptr<function>, %u: memref<i32, uniform>, %g: !ptr.ptr<#ptr.generic_space>, %v: i32) {
  // expected-error @below {{the space lacks this atomic operation}}
  %0 = ptr.atomic_rmw add %f, %v monotonic : !ptr.ptr<function>, i32
  // expected-error @below {{the space is read-only}}
  memref.store %v, %u[] : memref<i32, uniform>
  // expected-error @below {{the spaces are disjoint}}
  %1 = ptr.space_cast %f : !ptr.ptr<function> -> !ptr.ptr<private>
  // expected-error @below {{pointers in this space are not integers}}
  %2 = ptr.ptr_to_int %f : !ptr.ptr<function> -> i64
  // expected-error @below {{the target has no such space}}
  %3 = ptr.load %g : !ptr.ptr<#ptr.generic_space> -> i32
  return
}
