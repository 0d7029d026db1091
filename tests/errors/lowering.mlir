// What is valid, but has no meaning in LLVM IR for a target with 16-bit pointers.
// RUN: --target avr --emit llvm-ir --verify-diagnostics --split-input-file

func.func @f() {
  // expected-error @below {{the index 65536 does not fit the 16 bits that it has on avr}}
  %r = arith.constant 65536 : index
  return
}

// -----
func.func @f() {
  // expected-error @below {{the index -32769 does not fit}}
  %r = index.constant -32769
  return
}

// -----
func.func @f(%m: memref<70000xi8>) {
  %c = arith.constant 0 : index
  // expected-error @below {{the index 70000 does not fit}}
  %r = memref.dim %m, %c : memref<70000xi8>
  return
}

// -----
!p = !ptr.ptr<#ptr.generic_space>
func.func @f() {
  // expected-error @below {{the address 0x10000 does not fit the 16 bits}}
  %r = ptr.constant #ptr.address<0x10000> : !p
  return
}

// -----
func.func @f() {
  // expected-error @below {{256 bytes, does not fit i8}}
  %r = ptr.type_offset vector<64xi32> : i8
  return
}

// -----
func.func @f() {
  // expected-error @below {{has no form in LLVM IR for avr}}
  %r = gpu.thread_id x
  return
}

// -----
!p = !ptr.ptr<#ptr.generic_space>
// expected-error @below {{cannot be lowered to LLVM}}
func.func private @f(tensor<2x!p>)

// -----
// expected-error @below {{must have sizes from 1 to 65535}}
func.func @f() attributes {gpu.kernel, gpu.known_block_size = array<i32: 65536, 1, 1>} { return }
