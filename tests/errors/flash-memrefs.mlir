// RUN: --target avr --convert-to-llvm --verify-diagnostics

// Through a generic pointer, this would read the same address of RAM.
func.func @row(%rows: memref<2xmemref<4xi8>, flash>, %i: index) -> memref<4xi8> {
  // expected-error @below {{in address space 1 (flash), which no generic pointer reaches on avr}}
  %row = memref.load %rows[%i] : memref<2xmemref<4xi8>, flash>
  return %row : memref<4xi8>
}
