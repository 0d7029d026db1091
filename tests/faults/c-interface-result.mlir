// For: wasm32, `opt -O2`, called from C with 0x1ff.
// Right: -1, as through mlir-opt.
func.func @narrow(%x: i32) -> (i8 {llvm.signext}) attributes {llvm.emit_c_interface} {
  %r = arith.trunci %x : i32 to i8
  return %r : i8
}
