// RUN: --target amdgcn-amd-amdhsa --infer-arg-attrs
!p = !ptr.ptr<#ptr.generic_space>

func.func private @unknown(!p)
func.func private @peek(!p {llvm.nocapture, llvm.readonly})

func.func @effects(%read: !p {llvm.noalias}, %written: !p, %both: !p, %unused: !p, %compared: !p, %stored: !p,
                   %passed: !p, %peeked: !p, %volatile: !p, %returned: !p, %view: memref<4xi32>) -> !p {
  %c0 = arith.constant 0 : index
  %v = ptr.load %read : !p -> i32
  ptr.store %stored, %written : !p, !p
  %old = ptr.atomic_rmw add %both, %v monotonic : !p, i32
  %same = ptr.cmp eq %compared, %compared : !p
  call @unknown(%passed) : (!p) -> ()
  call @peek(%peeked) : (!p) -> ()
  %w = ptr.load volatile %volatile : !p -> i32
  memref.store %w, %view[%c0] : memref<4xi32>
  return %returned : !p
}

// The two pointers swap at each level, so both are read, and the offset limits their alignment.
func.func private @recursive(%a: !p, %b: !p, %c: i1) attributes {llvm.linkage = #llvm.linkage<internal>} {
  %c8 = arith.constant 8 : index
  scf.if %c {
    %v = ptr.load %a : !p -> i32
    %next = ptr.ptr_add %a, %c8 : !p, index
    func.call @recursive(%b, %next, %c) : (!p, !p, i1) -> ()
  }
  return
}

func.func private @identity(%p: !p) -> !p {
  return %p : !p
}

func.func @callers(%through_result: !p, %through_variable: !p, %aligned: !p, %c: i1) {
  %c1 = arith.constant 1 : i32
  %v = ptr.load %aligned alignment = 16 : !p -> i32
  %slot = ptr.alloca %c1 x i128 alignment = 32 : i32 -> !p
  call @recursive(%slot, %slot, %c) : (!p, !p, i1) -> ()
  %same = call @identity(%through_result) : (!p) -> !p
  ptr.store %v, %same alignment = 4 : i32, !p
  %variable = ptr.alloca %c1 x !p : i32 -> !p
  ptr.store %through_variable, %variable : !p, !p
  %again = ptr.load %variable : !p -> !p
  ptr.store %v, %again : i32, !p
  return
}
