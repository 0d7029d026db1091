// RUN: --toy-clamp-indices
// RUN: --toy-clamp-indices --emit llvm-ir --verify-each --target toy-unknown-none
// A slice is passed as its data pointer and its length, and its facts land on the pointer.
func.func @at(%table: !toy.slice<i16, #toy.rom> {llvm.readonly}, %i: index) -> i16 {
  %value = toy.get %table[%i] : !toy.slice<i16, #toy.rom>
  return %value : i16
}
