// Workgroup and private pointers that are chosen among variables, or are null.
#w = #gpu.address_space<workgroup>
!g = !ptr.ptr<#gpu.address_space<global>>
!w = !ptr.ptr<#w>
!p = !ptr.ptr<#gpu.address_space<private>>
memref.global "private" @words : memref<64xi32, #w> = uninitialized
memref.global "private" @bytes : memref<256xi8, #w> = uninitialized
memref.global "private" @longs : memref<32xi64, #w> = uninitialized
memref.global "private" @own : memref<1xi32, #gpu.address_space<private>> = dense<500>

// Three buffers, with cells of three sizes, take turns. Each round adds the neighbour's number.
func.func @rotate(%data: !g, %rounds: i32) attributes {gpu.kernel} {
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %t = gpu.thread_id x
  %i = gpu.global_id x
  %n = gpu.block_dim x
  %t1 = arith.addi %t, %c1 : index
  %next = arith.remui %t1, %n : index
  %a = memref.get_global_ptr @words : !w
  %b = memref.get_global_ptr @bytes : !w
  %c = memref.get_global_ptr @longs : !w
  %slot = ptr.element_ptr %data[%i] of i32 : !g, index
  %x = ptr.load %slot : !g -> i32
  %start = ptr.element_ptr %a[%t] of i32 : !w, index
  ptr.store %x, %start : i32, !w
  gpu.barrier
  %last:3 = scf.for %round = %zero to %rounds step %one iter_args(%from = %a, %to = %b, %spare = %c) -> (!w, !w, !w) : i32 {
    %mine = ptr.element_ptr %from[%t] of i32 : !w, index
    %theirs = ptr.element_ptr %from[%next] of i32 : !w, index
    %target = ptr.element_ptr %to[%t] of i32 : !w, index
    %u = ptr.load %mine : !w -> i32
    %v = ptr.load %theirs : !w -> i32
    ptr.store %u, %target : i32, !w
    %old = ptr.atomic_rmw add %target, %v monotonic : !w, i32
    gpu.barrier
    scf.yield %to, %spare, %from : !w, !w, !w
  }
  %end = ptr.element_ptr %last#0[%t] of i32 : !w, index
  %y = ptr.load %end : !w -> i32
  ptr.store %y, %slot : i32, !g
  return
}

func.func private @or_else(%p: !p, %default: i32) -> i32 {
  %null = ptr.constant #ptr.null : !p
  %is_set = ptr.cmp ne, %p, %null : !p
  %x = scf.if %is_set -> i32 {
    %x = ptr.load %p : !p -> i32
    scf.yield %x : i32
  } else {
    scf.yield %default : i32
  }
  return %x : i32
}

// By its number modulo 3, a thread reads an alloca of 100, a global of 500, or else -1 for null.
func.func @nullable(%data: !g) attributes {gpu.kernel} {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %three = arith.constant 3 : i32
  %hundred = arith.constant 100 : i32
  %none = arith.constant -1 : i32
  %i = gpu.global_id x
  %slot = ptr.element_ptr %data[%i] of i32 : !g, index
  %x = ptr.load %slot : !g -> i32
  %rest = arith.remui %x, %three : i32
  %is_0 = arith.cmpi eq, %rest, %zero : i32
  %is_1 = arith.cmpi eq, %rest, %one : i32
  %null = ptr.constant #ptr.null : !p
  %local = ptr.alloca %one x i32 : i32 -> !p
  ptr.store %hundred, %local : i32, !p
  %global = memref.get_global_ptr @own : !p
  %other = arith.select %is_1, %global, %null : !p
  %p = arith.select %is_0, %local, %other : !p
  %default = func.call @or_else(%null, %none) : (!p, i32) -> i32
  %y = func.call @or_else(%p, %default) : (!p, i32) -> i32
  ptr.store %y, %slot : i32, !g
  return
}

// A pointer variable that is set only under a condition, as a front end writes it: odd numbers are doubled.
func.func @variable(%data: !g) attributes {gpu.kernel} {
  %one = arith.constant 1 : i32
  %i = gpu.global_id x
  %slot = ptr.element_ptr %data[%i] of i32 : !g, index
  %x = ptr.load %slot : !g -> i32
  %is_odd = arith.trunci %x : i32 to i1
  %local = ptr.alloca %one x i32 : i32 -> !p
  %variable = ptr.alloca %one x !p : i32 -> !p
  ptr.store %x, %local : i32, !p
  scf.if %is_odd {
    ptr.store %local, %variable : !p, !p
  }
  scf.if %is_odd {
    %p = ptr.load %variable : !p -> !p
    %twice = arith.addi %x, %x : i32
    ptr.store %twice, %p : i32, !p
  }
  %y = ptr.load %local : !p -> i32
  ptr.store %y, %slot : i32, !g
  return
}
