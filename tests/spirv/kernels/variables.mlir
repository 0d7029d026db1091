// Workgroup, private and constant variables, seen as other types and passed to functions.
!global = !ptr.ptr<#gpu.address_space<global>>
!shared = !ptr.ptr<#gpu.address_space<workgroup>>
!own = !ptr.ptr<#gpu.address_space<private>>
!tile = memref<4xf32, #gpu.address_space<workgroup>>
!table = memref<2x2xi16, #gpu.address_space<constant>>

memref.global "private" @tile : !tile = uninitialized
memref.global "private" constant @table : !table = dense<[[10, -20], [30, 40]]>

func.func private @slot(%tile: !shared, %i: index) -> !shared {
  %slot = ptr.element_ptr %tile[%i] of f32 : !shared, index
  return %slot : !shared
}

func.func @main(%out: !global) attributes {gpu.kernel, gpu.known_block_size = array<i32: 4, 1, 1>} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %me = gpu.thread_id x
  %size = gpu.block_dim x
  %tile = memref.get_global @tile : !tile
  %start = ptr.to_ptr %tile : !tile -> !shared
  %mine = call @slot(%start, %me) : (!shared, index) -> !shared
  %number = arith.index_cast %me : index to i32
  ptr.store %number, %mine : i32, !shared
  gpu.barrier

  %is_first = arith.cmpi eq, %me, %c0 : index
  %last = arith.subi %size, %c1 : index
  %end = call @slot(%start, %last) : (!shared, index) -> !shared
  %before = arith.constant -4 : i32
  %left = ptr.ptr_add %mine, %before : !shared, i32
  %neighbour = arith.select %is_first, %end, %left : !shared
  %seen = ptr.load %neighbour : !shared -> i32
  %place = ptr.element_ptr %out[%me] of i32 : !global, index
  ptr.store %seen, %place : i32, !global
  // STORES: 3 0 1 2

  scf.if %is_first {
    %table = memref.get_global @table : !table
    %entry = memref.load %table[%c0, %c1] : !table
    %two = arith.constant 2 : index
    %words = ptr.alloca %two x i32 : index -> !own
    %both = arith.constant 0x0102030405060708 : i64
    ptr.store %both, %words alignment = 4 : i64, !own
    %upper = ptr.ptr_add %words, %two : !own, index
    ptr.store %entry, %upper : i16, !own
    %mixed = ptr.load %words alignment = 4 : !own -> i64
    %rest = ptr.element_ptr %out[%size] of i32 : !global, index
    ptr.store %mixed, %rest : i64, !global
    // STORES: 0xFFEC0708 0x01020304
  }
  return
}
