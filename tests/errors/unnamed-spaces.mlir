// RUN: --split-input-file --verify-diagnostics --target spirv-unknown-vulkan1.2-compute --convert-to-spirv

func.func @mixes(%a: memref<i32>, %c: i1, %v: i32) attributes {gpu.kernel} {
  %own = memref.alloca() : memref<i32>
  // expected-error @below {{mixes memrefs of two spaces}}
  %m = arith.select %c, %a, %own : memref<i32>
  memref.store %v, %m[] : memref<i32>
  return
}

func.func @stores(%a: memref<i32>) attributes {gpu.kernel} {
  %slot = memref.alloca() : memref<memref<i32>>
  // expected-error @below {{keeps in memory a memref or pointer that names no space}}
  memref.store %a, %slot[] : memref<memref<i32>>
  return
}

func.func @loads(%table: memref<memref<i32>>) attributes {gpu.kernel} {
  // expected-error @below {{keeps in memory a memref or pointer that names no space}}
  %a = memref.load %table[] : memref<memref<i32>>
  return
}

// -----

// The target's verdict waits until the space is known, and then holds for each instance.
func.func private @count(%m: memref<i32>, %v: i32) {
  // expected-error @below {{the space lacks this atomic operation}}
  %old = memref.atomic_rmw addi %v, %m[] : (i32, memref<i32>) -> i32
  return
}
func.func @k(%a: memref<i32>, %v: i32) attributes {gpu.kernel} {
  %own = memref.alloca() : memref<i32>
  call @count(%a, %v) : (memref<i32>, i32) -> ()
  call @count(%own, %v) : (memref<i32>, i32) -> ()
  return
}
