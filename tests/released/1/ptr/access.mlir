module {
  func.func @loads(%arg0: !ptr.ptr<#ptr.generic_space>, %arg1: !ptr.ptr<#llvm.address_space<1>>, %arg2: !ptr.ptr<#nvvm.memory_space<shared>>) {
    %0 = ptr.load %arg0 : !ptr.ptr<#ptr.generic_space> -> f32
    %1 = ptr.load volatile %arg0 : !ptr.ptr<#ptr.generic_space> -> index
    %2 = ptr.load %arg0 nontemporal : !ptr.ptr<#ptr.generic_space> -> vector<4xi8>
    %3 = ptr.load %arg0 invariant : !ptr.ptr<#ptr.generic_space> -> !ptr.ptr<#llvm.address_space<1>>
    %4 = ptr.load %arg1 invariant_group : !ptr.ptr<#llvm.address_space<1>> -> !llvm.struct<(i8, f64)>
    %5 = ptr.load %arg2 alignment = 2147483648 : !ptr.ptr<#nvvm.memory_space<shared>> -> f16
    %6 = ptr.load %arg1 atomic unordered alignment = 1 : !ptr.ptr<#llvm.address_space<1>> -> i8
    %7 = ptr.load %arg1 atomic monotonic alignment = 4 : !ptr.ptr<#llvm.address_space<1>> -> f32
    %8 = ptr.load %arg2 atomic syncscope("block") acquire alignment = 8 : !ptr.ptr<#nvvm.memory_space<shared>> -> i64
    %9 = ptr.load volatile %arg0 atomic syncscope("singlethread") seq_cst nontemporal invariant invariant_group alignment = 16 {note = "any order"} : !ptr.ptr<#ptr.generic_space> -> i32
    %10 = ptr.load %arg0 : !ptr.ptr<#ptr.generic_space> -> memref<?xf32>
    func.return
  }
  func.func @stores(%arg0: !ptr.ptr<#ptr.generic_space>, %arg1: !ptr.ptr<#llvm.address_space<1>>, %arg2: i32, %arg3: f64) {
    ptr.store %arg2, %arg0 : i32, !ptr.ptr<#ptr.generic_space>
    ptr.store volatile %arg1, %arg0 : !ptr.ptr<#llvm.address_space<1>>, !ptr.ptr<#ptr.generic_space>
    ptr.store %arg3, %arg1 nontemporal : f64, !ptr.ptr<#llvm.address_space<1>>
    ptr.store %arg3, %arg1 invariant_group : f64, !ptr.ptr<#llvm.address_space<1>>
    ptr.store %arg3, %arg1 alignment = 1 : f64, !ptr.ptr<#llvm.address_space<1>>
    ptr.store %arg2, %arg1 atomic unordered alignment = 4 : i32, !ptr.ptr<#llvm.address_space<1>>
    ptr.store %arg3, %arg1 atomic monotonic alignment = 8 : f64, !ptr.ptr<#llvm.address_space<1>>
    ptr.store %arg2, %arg1 atomic syncscope("agent-one-as") release alignment = 4 : i32, !ptr.ptr<#llvm.address_space<1>>
    ptr.store volatile %arg2, %arg0 atomic seq_cst nontemporal invariant_group alignment = 8 {note} : i32, !ptr.ptr<#ptr.generic_space>
    func.return
  }
  func.func @on_vectors(%arg0: !ptr.ptr<#llvm.address_space<1>>, %arg1: vector<4x!ptr.ptr<#llvm.address_space<1>>>, %arg2: vector<4xi1>, %arg3: vector<4xf32>) {
    %0 = ptr.masked_load %arg0, %arg2, %arg3 : !ptr.ptr<#llvm.address_space<1>> -> vector<4xf32>
    %1 = ptr.masked_load %arg0, %arg2, %0 alignment = 16 {note} : !ptr.ptr<#llvm.address_space<1>> -> vector<4xf32>
    ptr.masked_store %0, %arg0, %arg2 : vector<4xf32>, !ptr.ptr<#llvm.address_space<1>>
    ptr.masked_store %1, %arg0, %arg2 alignment = 4 {note} : vector<4xf32>, !ptr.ptr<#llvm.address_space<1>>
    %2 = ptr.gather %arg1, %arg2, %arg3 : vector<4x!ptr.ptr<#llvm.address_space<1>>> -> vector<4xf32>
    %3 = ptr.gather %arg1, %arg2, %2 alignment = 8 {note} : vector<4x!ptr.ptr<#llvm.address_space<1>>> -> vector<4xf32>
    ptr.scatter %2, %arg1, %arg2 : vector<4xf32>, vector<4x!ptr.ptr<#llvm.address_space<1>>>
    ptr.scatter %3, %arg1, %arg2 alignment = 2 {note} : vector<4xf32>, vector<4x!ptr.ptr<#llvm.address_space<1>>>
    func.return
  }
  func.func @on_tensors(%arg0: !ptr.ptr<#ptr.generic_space>, %arg1: tensor<?x!ptr.ptr<#ptr.generic_space>>, %arg2: tensor<?xi1>, %arg3: tensor<?xi16>) {
    %0 = ptr.masked_load %arg0, %arg2, %arg3 alignment = 2 : !ptr.ptr<#ptr.generic_space> -> tensor<?xi16>
    ptr.masked_store %0, %arg0, %arg2 : tensor<?xi16>, !ptr.ptr<#ptr.generic_space>
    %1 = ptr.gather %arg1, %arg2, %arg3 : tensor<?x!ptr.ptr<#ptr.generic_space>> -> tensor<?xi16>
    ptr.scatter %1, %arg1, %arg2 alignment = 2 : tensor<?xi16>, tensor<?x!ptr.ptr<#ptr.generic_space>>
    func.return
  }
  func.func @on_scalable_vectors(%arg0: !ptr.ptr<#ptr.generic_space>, %arg1: vector<[2]x!ptr.ptr<#ptr.generic_space>>, %arg2: vector<[2]xi1>, %arg3: vector<[2]xi64>) {
    %0 = ptr.masked_load %arg0, %arg2, %arg3 : !ptr.ptr<#ptr.generic_space> -> vector<[2]xi64>
    ptr.scatter %0, %arg1, %arg2 : vector<[2]xi64>, vector<[2]x!ptr.ptr<#ptr.generic_space>>
    func.return
  }
}
