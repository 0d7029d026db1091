// Writes whether each of these is null: the start of workgroup memory (no), the same as a generic
// pointer (no), the workgroup's null as a generic pointer (yes), and that cast back (yes).
!global = !ptr.ptr<#gpu.address_space<global>>
!shared = !ptr.ptr<#gpu.address_space<workgroup>>
!generic = !ptr.ptr<#ptr.generic_space>

memref.global "private" @tile : memref<4xi32, #gpu.address_space<workgroup>> = uninitialized

func.func @null(%out: !global, %choice: i64) attributes {gpu.kernel} {
  %tile = memref.get_global @tile : memref<4xi32, #gpu.address_space<workgroup>>
  %start = ptr.to_ptr %tile : memref<4xi32, #gpu.address_space<workgroup>> -> !shared
  %null = ptr.constant #ptr.null : !shared
  %generic_null = ptr.constant #ptr.null : !generic
  %is_chosen = arith.trunci %choice : i64 to i1
  %chosen = arith.select %is_chosen, %null, %start : !shared
  %wide_start = ptr.space_cast %start : !shared -> !generic
  %wide = ptr.space_cast %chosen : !shared -> !generic
  %narrow = ptr.space_cast %wide : !generic -> !shared

  %a = ptr.cmp eq %start, %null : !shared
  %b = ptr.cmp eq %wide_start, %generic_null : !generic
  %c = ptr.cmp eq %wide, %generic_null : !generic
  %d = ptr.cmp eq %narrow, %null : !shared
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  call @put(%out, %c0, %a) : (!global, i32, i1) -> ()
  call @put(%out, %c1, %b) : (!global, i32, i1) -> ()
  call @put(%out, %c2, %c) : (!global, i32, i1) -> ()
  call @put(%out, %c3, %d) : (!global, i32, i1) -> ()
  return
}

func.func private @put(%out: !global, %i: i32, %truth: i1) {
  %place = ptr.element_ptr %out[%i] of i32 : !global, i32
  %word = arith.extui %truth : i1 to i32
  ptr.store %word, %place : i32, !global
  return
}
