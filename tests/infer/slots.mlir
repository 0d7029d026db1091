// Pointers are followed through aggregates, and through stack slots while every access is in sight.
// RUN: --target nvptx64-nvidia-cuda --infer-address-spaces --generic-access-remarks
!pair = !llvm.struct<(ptr, i32, ptr)>

llvm.func @unknown(!llvm.ptr)

llvm.func internal @second(%pair: !llvm.ptr) -> i32 {
  %field = llvm.getelementptr inbounds %pair[0, 2] : (!llvm.ptr) -> !llvm.ptr, !pair
  %p = llvm.load %field : !llvm.ptr -> !llvm.ptr
  %v = llvm.load %p : !llvm.ptr -> i32
  llvm.return %v : i32
}

llvm.func ptx_kernelcc @fields(%out: !llvm.ptr, %tile: !llvm.ptr<3>) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %size = llvm.mlir.constant(24 : i64) : i64
  %plain = llvm.mlir.constant(false) : i1
  %shared = llvm.addrspacecast %tile : !llvm.ptr<3> to !llvm.ptr
  %empty = llvm.mlir.poison : !pair
  %half = llvm.insertvalue %out, %empty[0] : !pair
  %whole = llvm.insertvalue %shared, %half[2] : !pair
  %slot = llvm.alloca %one x !pair : (i32) -> !llvm.ptr
  %copy = llvm.alloca %one x !pair : (i32) -> !llvm.ptr
  llvm.call_intrinsic "llvm.lifetime.start.p0"(%slot) : (!llvm.ptr) -> ()
  llvm.store %whole, %slot : !pair, !llvm.ptr
  llvm.call_intrinsic "llvm.memcpy.p0.p0.i64"(%copy, %slot, %size, %plain) : (!llvm.ptr, !llvm.ptr, i64, i1) -> ()
  %v = llvm.call @second(%copy) : (!llvm.ptr) -> i32
  %again = llvm.load %copy : !llvm.ptr -> !pair
  %first = llvm.extractvalue %again[0] : !pair
  llvm.store %v, %first : i32, !llvm.ptr
  llvm.return
}

llvm.func ptx_kernelcc @lost(%out: !llvm.ptr, %v: i32) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %escapes = llvm.alloca %one x !llvm.ptr : (i32) -> !llvm.ptr
  llvm.store %out, %escapes : !llvm.ptr, !llvm.ptr
  llvm.call @unknown(%escapes) : (!llvm.ptr) -> ()
  %p = llvm.load %escapes : !llvm.ptr -> !llvm.ptr
  llvm.store %v, %p : i32, !llvm.ptr
  %punned = llvm.alloca %one x !llvm.ptr : (i32) -> !llvm.ptr
  llvm.store %out, %punned : !llvm.ptr, !llvm.ptr
  %high = llvm.getelementptr %punned[1] : (!llvm.ptr) -> !llvm.ptr, i32
  llvm.store %v, %high : i32, !llvm.ptr
  %q = llvm.load %punned : !llvm.ptr -> !llvm.ptr
  llvm.store %v, %q : i32, !llvm.ptr
  %r = llvm.load %out : !llvm.ptr -> !llvm.ptr
  llvm.store %v, %r : i32, !llvm.ptr
  llvm.return
}

// The host fills what is passed by value, so the pointers in it are global.
llvm.func ptx_kernelcc @by_value(%pair: !llvm.ptr {llvm.byval = !pair}, %v: i32) {
  %p = llvm.load %pair : !llvm.ptr -> !llvm.ptr
  llvm.store %v, %p : i32, !llvm.ptr
  llvm.return
}
