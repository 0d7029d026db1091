// The six ptr ops that read or write memory, with every modifier.
!p = !ptr.ptr<#ptr.generic_space>
!global = !ptr.ptr<#llvm.address_space<1>>
!shared = !ptr.ptr<#nvvm.memory_space<shared>>

func.func @loads(%p: !p, %g: !global, %s: !shared) {
  %0 = ptr.load %p : !p -> f32
  %1 = ptr.load volatile %p : !p -> index
  %2 = ptr.load %p nontemporal : !p -> vector<4xi8>
  %3 = ptr.load %p invariant : !p -> !global
  %4 = ptr.load %g invariant_group : !global -> !llvm.struct<(i8, f64)>
  %5 = ptr.load %s alignment = 2147483648 : !shared -> f16
  %6 = ptr.load %g atomic unordered alignment = 1 : !global -> i8
  %7 = ptr.load %g atomic monotonic alignment = 4 : !global -> f32
  %8 = ptr.load %s atomic syncscope("block") acquire alignment = 8 : !shared -> i64
  %9 = ptr.load volatile %p atomic syncscope("singlethread") seq_cst
      alignment = 16 invariant_group invariant nontemporal {note = "any order"} : !p -> i32
  %10 = ptr.load %p : !p -> memref<?xf32>
  return
}

func.func @stores(%p: !p, %g: !global, %i: i32, %f: f64) {
  ptr.store %i, %p : i32, !p
  ptr.store volatile %g, %p : !global, !p
  ptr.store %f, %g nontemporal : f64, !global
  ptr.store %f, %g invariant_group : f64, !global
  ptr.store %f, %g alignment = 1 : f64, !global
  ptr.store %i, %g atomic unordered alignment = 4 : i32, !global
  ptr.store %f, %g atomic monotonic alignment = 8 : f64, !global
  ptr.store %i, %g atomic syncscope("agent-one-as") release alignment = 4 : i32, !global
  ptr.store volatile %i, %p atomic seq_cst alignment = 8 invariant_group nontemporal {note} : i32, !p
  return
}

func.func @on_vectors(%p: !global, %ps: vector<4x!global>, %mask: vector<4xi1>, %v: vector<4xf32>) {
  %0 = ptr.masked_load %p, %mask, %v : !global -> vector<4xf32>
  %1 = ptr.masked_load %p, %mask, %0 alignment = 16 {note} : !global -> vector<4xf32>
  ptr.masked_store %0, %p, %mask : vector<4xf32>, !global
  ptr.masked_store %1, %p, %mask alignment = 4 {note} : vector<4xf32>, !global
  %2 = ptr.gather %ps, %mask, %v : vector<4x!global> -> vector<4xf32>
  %3 = ptr.gather %ps, %mask, %2 alignment = 8 {note} : vector<4x!global> -> vector<4xf32>
  ptr.scatter %2, %ps, %mask : vector<4xf32>, vector<4x!global>
  ptr.scatter %3, %ps, %mask alignment = 2 {note} : vector<4xf32>, vector<4x!global>
  return
}

func.func @on_tensors(%p: !p, %ps: tensor<?x!p>, %mask: tensor<?xi1>, %t: tensor<?xi16>) {
  %0 = ptr.masked_load %p, %mask, %t alignment = 2 : !p -> tensor<?xi16>
  ptr.masked_store %0, %p, %mask : tensor<?xi16>, !p
  %1 = ptr.gather %ps, %mask, %t : tensor<?x!p> -> tensor<?xi16>
  ptr.scatter %1, %ps, %mask alignment = 2 : tensor<?xi16>, tensor<?x!p>
  return
}

func.func @on_scalable_vectors(%p: !p, %ps: vector<[2]x!p>, %mask: vector<[2]xi1>, %v: vector<[2]xi64>) {
  %0 = ptr.masked_load %p, %mask, %v : !p -> vector<[2]xi64>
  ptr.scatter %0, %ps, %mask : vector<[2]xi64>, vector<[2]x!p>
  return
}
