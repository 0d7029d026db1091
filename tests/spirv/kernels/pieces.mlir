// Accesses that are narrower than a variable's elements, or that lie across two of them.
!global = !ptr.ptr<#gpu.address_space<global>>
!shared = !ptr.ptr<#gpu.address_space<workgroup>>
!own = !ptr.ptr<#gpu.address_space<private>>
!words = memref<4xi32, #gpu.address_space<workgroup>>
!halves = memref<8xi16, #gpu.address_space<workgroup>>

memref.global "private" @words : !words = uninitialized
memref.global "private" @halves : !halves = uninitialized

func.func @main(%out: !global) attributes {gpu.kernel, gpu.known_block_size = array<i32: 16, 1, 1>} {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %me = gpu.thread_id x
  %words = memref.get_global @words : !words
  %start = ptr.to_ptr %words : !words -> !shared

  // Four threads store to each word at once, twice, so that old bits must be cleared.
  %mine = ptr.ptr_add %start, %me : !shared, index
  %ones = arith.constant -1 : i8
  ptr.store %ones, %mine : i8, !shared
  %byte = arith.index_cast %me : index to i8
  ptr.store %byte, %mine : i8, !shared
  gpu.barrier

  %is_second = arith.cmpi eq, %me, %c1 : index
  scf.if %is_second {
    // With no alignment stated, a masked access may start at any byte.
    %all = arith.constant dense<true> : vector<2xi1>
    %zeros = arith.constant dense<0> : vector<2xi32>
    %pair = ptr.masked_load %mine, %all, %zeros : !shared -> vector<2xi32>
    ptr.store %pair, %out alignment = 4 : vector<2xi32>, !global
    // STORES: 0x04030201 0x08070605

    %offsets = arith.constant dense<[9, 2]> : vector<2xi32>
    %places = ptr.ptr_add %mine, %offsets : !shared, vector<2xi32>
    ptr.scatter %pair, %places, %all : vector<2xi32>, vector<2x!shared>
    %row = ptr.load %start : !shared -> vector<4xi32>
    %second = ptr.element_ptr %out[%c1] of i64 : !global, index
    ptr.store %row, %second alignment = 4 : vector<4xi32>, !global
    // STORES: 0x05020100 0x07080706 0x02010908 0x0F0E0403

    %own = ptr.alloca %c2 x i64 : index -> !own
    ptr.store %row, %own alignment = 8 : vector<4xi32>, !own
    %c6 = arith.constant 6 : index
    %six = arith.muli %me, %c6 : index
    %across = ptr.ptr_add %own, %six : !own, index
    %word = ptr.load %across alignment = 2 : !own -> i32
    %odd = ptr.ptr_add %across, %me : !own, index
    ptr.store %word, %odd alignment = 1 : i32, !own
    %upper = ptr.element_ptr %own[%c1] of i32 : !own, index
    %moved = ptr.load %upper alignment = 4 : !own -> i64
    %fourth = ptr.element_ptr %out[%c3] of i64 : !global, index
    ptr.store %moved, %fourth : i64, !global
    // STORES: 0x08080706 0x02090807

    // This offset shows that the lanes are whole elements, of which no part could be stored.
    %halves = memref.get_global @halves : !halves
    %first = ptr.to_ptr %halves : !halves -> !shared
    %next = ptr.element_ptr %first[%me] of i32 : !shared, index
    ptr.masked_store %pair, %next, %all : vector<2xi32>, !shared
    %half = memref.load %halves[%c3] : !halves
    %c32 = arith.constant 32 : index
    %last = ptr.ptr_add %out, %c32 : !global, index
    ptr.store %half, %last : i16, !global
    // STORES: 0x0403
  }
  return
}
