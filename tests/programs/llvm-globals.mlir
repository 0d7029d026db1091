// Globals with nested, dense, string and self-referring initializers, read through getelementptr.
// MLIR: --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
!node = !llvm.struct<"node", (i8, array<2 x struct<packed (i8, i32)>>, ptr)>

llvm.mlir.global internal constant @grid(dense<[[1, 2, 3], [4, -5, 6]]> : tensor<2x3xi32>) : !llvm.array<2 x array<3 x i32>>
llvm.mlir.global internal constant @splat(dense<9> : tensor<5xi32>) : !llvm.array<5 x i32>
llvm.mlir.global internal constant @hex(dense<"0x01000000FEFFFFFF"> : tensor<2xi32>) : !llvm.array<2 x i32>
llvm.mlir.global internal constant @floats(dense<[0.1, -0.0, 1.0e-45]> : tensor<3xf32>) : !llvm.array<3 x f32>
llvm.mlir.global private constant @"text.0"("quote \22 slash \\ percent %% tab\09end\0A\00")

llvm.mlir.global internal @head() : !node {
  %zero = llvm.mlir.zero : !node
  %value = llvm.mlir.constant(77 : i32) : i32
  %next = llvm.mlir.addressof @tail : !llvm.ptr
  %0 = llvm.insertvalue %value, %zero[1, 1, 1] : !node
  %1 = llvm.insertvalue %next, %0[2] : !node
  llvm.return %1 : !node
}

llvm.mlir.global internal constant @tail() : !llvm.struct<(ptr, ptr)> {
  %undef = llvm.mlir.undef : !llvm.struct<(ptr, ptr)>
  %self = llvm.mlir.addressof @tail : !llvm.ptr
  %grid = llvm.mlir.addressof @grid : !llvm.ptr
  %inside = llvm.getelementptr inbounds %grid[0, 1, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<2 x array<3 x i32>>
  %0 = llvm.insertvalue %self, %undef[0] : !llvm.struct<(ptr, ptr)>
  %1 = llvm.insertvalue %inside, %0[1] : !llvm.struct<(ptr, ptr)>
  llvm.return %1 : !llvm.struct<(ptr, ptr)>
}

func.func @word(%p: !llvm.ptr, %i: i8) -> i32 {
  %at = llvm.getelementptr %p[%i] : (!llvm.ptr, i8) -> !llvm.ptr, i32
  %word = llvm.load %at : !llvm.ptr -> i32
  return %word : i32
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : i8
  %c1 = arith.constant 1 : i8
  %c2 = arith.constant 2 : i8
  %c4 = arith.constant 4 : i8
  %back = arith.constant -2 : i8
  %text = llvm.mlir.addressof @"text.0" : !llvm.ptr
  %length = llvm.call @printf(%text) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr) -> i32
  %splat = llvm.mlir.addressof @splat : !llvm.ptr
  %hex = llvm.mlir.addressof @hex : !llvm.ptr
  %0 = call @word(%splat, %c4) : (!llvm.ptr, i8) -> i32
  %1 = call @word(%hex, %c1) : (!llvm.ptr, i8) -> i32
  call @print3_i32(%length, %0, %1) : (i32, i32, i32) -> ()
  %floats = llvm.mlir.addressof @floats : !llvm.ptr
  %2 = call @word(%floats, %c0) : (!llvm.ptr, i8) -> i32
  %3 = call @word(%floats, %c1) : (!llvm.ptr, i8) -> i32
  %4 = call @word(%floats, %c2) : (!llvm.ptr, i8) -> i32
  call @print3_i32(%2, %3, %4) : (i32, i32, i32) -> ()

  // The set field starts at byte 1 + 5 + 1.
  %head = llvm.mlir.addressof @head : !llvm.ptr
  %whole = llvm.load %head : !llvm.ptr -> !node
  %unset = llvm.extractvalue %whole[1, 0, 1] : !node
  %set = llvm.extractvalue %whole[1, 1, 1] : !node
  %byte7 = llvm.getelementptr %head[7] : (!llvm.ptr) -> !llvm.ptr, i8
  %raw = llvm.load %byte7 {alignment = 1 : i64} : !llvm.ptr -> i32
  call @print3_i32(%unset, %set, %raw) : (i32, i32, i32) -> ()

  %tail = llvm.extractvalue %whole[2] : !node
  %again = llvm.load %tail : !llvm.ptr -> !llvm.ptr
  %field = llvm.getelementptr %again[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(ptr, ptr)>
  %inside = llvm.load %field : !llvm.ptr -> !llvm.ptr
  %5 = call @word(%inside, %back) : (!llvm.ptr, i8) -> i32
  %6 = call @word(%inside, %c0) : (!llvm.ptr, i8) -> i32
  %7 = call @word(%inside, %c1) : (!llvm.ptr, i8) -> i32
  call @print3_i32(%5, %6, %7) : (i32, i32, i32) -> ()
  %success = arith.constant 0 : i32
  return %success : i32
}

llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.mlir.global private constant @print3_i32_format("%d %d %d\0A\00")
func.func @print3_i32(%a: i32, %b: i32, %c: i32) {
  %format = llvm.mlir.addressof @print3_i32_format : !llvm.ptr
  %written = llvm.call @printf(%format, %a, %b, %c) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, i32, i32) -> i32
  return
}
