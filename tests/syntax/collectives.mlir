func.func @queries() -> (index, index, index, index, index, index) {
  %0 = gpu.lane_id
  %1 = gpu.lane_id upper_bound 32
  %2 = gpu.subgroup_id : index
  %3 = gpu.subgroup_size upper_bound 64 {my.note} : index
  %4 = gpu.num_subgroups : index
  %5 = gpu.num_subgroups upper_bound 4 : index
  return %0, %1, %2, %3, %4, %5 : index, index, index, index, index, index
}

func.func @shuffles(%x: f32, %v: vector<3xi16>, %s: i8, %n: i32) {
  %0, %1 = gpu.shuffle xor %x, %n, %n : f32
  %2:2 = gpu.shuffle up %v, %n, %n : vector<3xi16>
  %3:2 = gpu.shuffle down %s, %n, %n {my.note} : i8
  %4:2 = gpu.shuffle idx %1, %n, %n : i1
  return
}

func.func @reductions(%x: f32, %v: vector<4xf16>, %n: i32) {
  %0 = gpu.subgroup_reduce add %x : (f32) -> f32
  %1 = gpu.subgroup_reduce maximumf %v uniform : (vector<4xf16>) -> (vector<4xf16>)
  %2 = gpu.subgroup_reduce minui %n cluster(size = 4) : (i32) -> i32
  %3 = gpu.subgroup_reduce xor %n uniform cluster(size = 4, stride = 2) {my.note} : (i32) -> i32
  %4 = gpu.all_reduce minnumf %x {} : (f32) -> f32
  %5 = gpu.all_reduce mul %n uniform {} {my.note} : (i32) -> i32
  %6 = gpu.all_reduce %x uniform {
  ^bb0(%a: f32, %b: f32):
    %sum = arith.addf %a, %b : f32
    gpu.yield %sum : f32
  } : (f32) -> f32
  return
}

func.func @memory() {
  %0 = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
  return
}
