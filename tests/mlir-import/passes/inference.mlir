// Inference sees through MLIR's ops for intrinsics, and leaves a constructor in the module.
// RUN: --infer-address-spaces --infer-arg-attrs --target nvptx64-nvidia-cuda --emit llvm-ir --no-arg-metadata
llvm.mlir.global internal @tile() {addr_space = 3 : i32} : !llvm.array<16 x i32>
llvm.mlir.global internal @state(0 : i32) : i32
llvm.mlir.global_ctors ctors = [@start], priorities = [1 : i32], data = [@state]
llvm.func internal @start() { llvm.return }

llvm.func @copy(%from: !llvm.ptr<1>, %n: i64, %m: vector<2xi1>) -> vector<2xi32> {
  %tile = llvm.mlir.addressof @tile : !llvm.ptr<3>
  %to = llvm.addrspacecast %tile : !llvm.ptr<3> to !llvm.ptr
  %source = llvm.addrspacecast %from : !llvm.ptr<1> to !llvm.ptr
  "llvm.intr.memcpy"(%to, %source, %n) <{arg_attrs = [{llvm.nonnull}, {}, {}], isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  nvvm.barrier0
  %lanes = llvm.intr.masked.load %to, %m {alignment = 4 : i32} : (!llvm.ptr, vector<2xi1>) -> vector<2xi32>
  llvm.return %lanes : vector<2xi32>
}
