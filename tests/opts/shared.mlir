// RUN: --mem2reg
// RUN: --convert-to-llvm --mem2reg
// With no target yet, nothing has refused these slots. Other threads see them, so they stay in memory.
!shared = memref<i32, #gpu.address_space<workgroup>>

func.func @broadcast(%n: i32, %is_first: i1) -> i32 {
  %slot = memref.alloca() : !shared
  scf.if %is_first {
    memref.store %n, %slot[] : !shared
  }
  %seen = memref.load %slot[] : !shared
  return %seen : i32
}

func.func @numbered(%n: i32) -> i32 {
  %one = arith.constant 1 : i32
  %slot = ptr.alloca %one x i32 : i32 -> !ptr.ptr<#llvm.address_space<3>>
  ptr.store %n, %slot : i32, !ptr.ptr<#llvm.address_space<3>>
  %seen = ptr.load %slot : !ptr.ptr<#llvm.address_space<3>> -> i32
  return %seen : i32
}

func.func @private(%n: i32) -> i32 {
  %one = arith.constant 1 : i32
  %slot = ptr.alloca %one x i32 : i32 -> !ptr.ptr<#gpu.address_space<private>>
  ptr.store %n, %slot : i32, !ptr.ptr<#gpu.address_space<private>>
  %seen = ptr.load %slot : !ptr.ptr<#gpu.address_space<private>> -> i32
  return %seen : i32
}
