// Sums a table in ROM through a slice. @main returns 0 if the sum is right.
!table = !toy.slice<i32, #toy.rom>

memref.global "private" constant @primes : memref<4xi32, #toy.rom> = dense<[2, 3, 5, 7]>

func.func @sum(%table: !table {llvm.readonly}) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %metadata = ptr.get_metadata %table : !table
  %length = ptr.metadata_field %metadata "length" : !ptr.ptr_metadata<!table>
  %sum = scf.for %i = %c0 to %length step %c1 iter_args(%so_far = %zero) -> i32 {
    %value = toy.get %table[%i] : !table
    %more = arith.addi %so_far, %value : i32
    scf.yield %more : i32
  }
  return %sum : i32
}

func.func @main() -> i32 {
  %primes = memref.get_global @primes : memref<4xi32, #toy.rom>
  %data = ptr.to_ptr %primes : memref<4xi32, #toy.rom> -> !ptr.ptr<#toy.rom>
  %length = arith.constant 4 : index
  %metadata = ptr.make_metadata %length : !ptr.ptr_metadata<!table>
  %table = ptr.from_ptr %data metadata %metadata : !ptr.ptr<#toy.rom> -> !table
  %sum = call @sum(%table) : (!table) -> i32
  %expected = arith.constant 17 : i32
  %difference = arith.subi %sum, %expected : i32
  return %difference : i32
}
