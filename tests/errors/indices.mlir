// Constant indices that 16 bits would make other numbers of.
// RUN: --target avr --convert-to-llvm --verify-diagnostics --split-input-file

// expected-error @below {{the index 65537 does not fit the 16 bits that it has on avr}}
memref.global @g : memref<2xindex> = dense<[1, 65537]>

// -----
func.func @f() {
  // expected-error @below {{the index -32769 does not fit}}
  %r = arith.constant dense<-32769> : vector<2x2xindex>
  return
}

// -----
func.func @f(%i: index) {
  // expected-error @below {{the index 40000 is used as a signed number, which is -25536}}
  %n = arith.constant 40000 : index
  scf.for %j = %i to %n step %i {}
  return
}

// -----
func.func @f(%i: index) {
  // expected-error @below {{the index 40000 is used as a signed number, which is -25536}}
  %n = arith.constant 40000 : index
  scf.for %j = %n to %i step %i {}
  return
}

// -----
func.func @f(%i: index) {
  // expected-error @below {{the index 40000 is used as a signed number, which is -25536}}
  %n = arith.constant 40000 : index
  %r = arith.cmpi slt, %i, %n : index
  return
}

// -----
func.func @f(%i: index) {
  // expected-error @below {{the index 40000 is used as a signed number, which is -25536}}
  %n = arith.constant 40000 : index
  %r = arith.divsi %i, %n : index
  return
}

// -----
func.func @f(%i: index) {
  // expected-error @below {{the index 40000 is used as a signed number, which is -25536}}
  %n = arith.constant 40000 : index
  %r = arith.index_cast %n : index to i32
  return
}

// -----
func.func @f(%m: memref<40000xi8>, %i: index) {
  %c0 = arith.constant 0 : index
  // expected-error @below {{the index 40000 is used as a signed number}}
  %n = memref.dim %m, %c0 : memref<40000xi8>
  scf.for %j = %c0 to %n step %i {}
  return
}

// -----
// The top bit is as good as any other where nothing takes it for a sign.
memref.global @g : memref<2xindex> = dense<[-32768, 65535]>
func.func @f(%i: index) {
  %n = arith.constant 40000 : index
  scf.for unsigned %j = %i to %n step %i {}
  %masked = arith.andi %i, %n : index
  %below = arith.cmpi ult, %i, %n : index
  %bits = arith.index_cast %n : index to i16
  return
}
