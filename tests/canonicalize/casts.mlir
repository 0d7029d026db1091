// RUN: --canonicalize
!p = !ptr.ptr<#ptr.generic_space>
!shared = !ptr.ptr<#gpu.address_space<workgroup>>
!view = memref<?xf32, #ptr.generic_space>
!shape = !ptr.ptr_metadata<!view>

func.func @round_trips(%m: !view) -> !view {
  %p = ptr.to_ptr %m : !view -> !p
  %shape = ptr.get_metadata %m : !view
  %once = ptr.from_ptr %p metadata %shape : !p -> !view
  %q = ptr.to_ptr %once : !view -> !p
  %again = ptr.get_metadata %once : !view
  %twice = ptr.from_ptr %q metadata %again : !p -> !view
  return %twice : !view
}

func.func @other_metadata_stays(%m: !view, %other: !view) -> !view {
  %p = ptr.to_ptr %m : !view -> !p
  %shape = ptr.get_metadata %other : !view
  %mixed = ptr.from_ptr %p metadata %shape : !p -> !view
  return %mixed : !view
}

// Without metadata, the allocated pointer becomes the data pointer.
func.func @no_metadata_stays(%m: memref<f32, #ptr.generic_space>) -> memref<f32, #ptr.generic_space> {
  %p = ptr.to_ptr %m : memref<f32, #ptr.generic_space> -> !p
  %again = ptr.from_ptr %p : !p -> memref<f32, #ptr.generic_space>
  return %again : memref<f32, #ptr.generic_space>
}

func.func @fields(%p: !p, %n: index) -> (!p, index, index) {
  %built = ptr.make_metadata %p, %n : !shape
  %m = ptr.from_ptr %p metadata %built : !p -> !view
  %data = ptr.to_ptr %m : !view -> !p
  %shape = ptr.get_metadata %m : !view
  %size = ptr.metadata_field %shape "size[0]" : !shape
  %stride = ptr.metadata_field %shape "stride[0]" : !shape
  return %data, %size, %stride : !p, index, index
}

func.func @only_the_wider_round_trip_folds(%s: !shared, %p: !p) -> (!shared, !p) {
  %wide = ptr.space_cast %s : !shared -> !p
  %same = ptr.space_cast %wide : !p -> !shared
  %narrow = ptr.space_cast %p : !p -> !shared
  %other = ptr.space_cast %narrow : !shared -> !p
  return %same, %other : !shared, !p
}

func.func @integers_stay(%p: !p) -> !p {
  %bits = ptr.ptr_to_int %p : !p -> i64
  %again = ptr.int_to_ptr %bits : i64 -> !p
  return %again : !p
}

func.func @blocks_out_of_order(%s: !shared) -> !shared {
  cf.br ^first
^last:
  %back = ptr.space_cast %same : !p -> !shared
  return %back : !shared
^first:
  %c0 = arith.constant 0 : index
  %wide = ptr.space_cast %s : !shared -> !p
  %same = ptr.ptr_add %wide, %c0 : !p, index
  cf.br ^last
}
