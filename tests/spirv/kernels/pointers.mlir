// Pointers in memory, null, comparisons, misaligned and masked accesses, and several results.
!p = !ptr.ptr<#spirv.storage_class<PhysicalStorageBuffer>>

func.func private @put(%at: !p, %value: i32) -> !p {
  ptr.store %value, %at : i32, !p
  %four = arith.constant 4 : i32
  %next = ptr.ptr_add %at, %four : !p, i32
  return %next : !p
}

func.func private @length(%head: !p) -> (i32, !p) {
  %null = ptr.constant #ptr.null : !p
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %r:3 = scf.while (%count = %zero, %node = %head, %last = %null) : (i32, !p, !p) -> (i32, !p, !p) {
    %more = ptr.cmp ne %node, %null : !p
    scf.condition(%more) %count, %node, %last : i32, !p, !p
  } do {
  ^body(%count: i32, %node: !p, %last: !p):
    %next = ptr.load %node : !p -> !p
    %more = arith.addi %count, %one : i32
    scf.yield %more, %next, %node : i32, !p, !p
  }
  return %r#0, %r#2 : i32, !p
}

func.func @main(%out: !p) attributes {gpu.kernel} {
  %c1 = arith.constant 1 : i32
  %c512 = arith.constant 512 : i32
  %back = arith.constant -16 : i8
  %first = ptr.ptr_add %out, %c512 : !p, i32
  %second = ptr.ptr_add %first, %back : !p, i8
  ptr.store %second, %first : !p, !p
  %count, %last = call @length(%first) : (!p) -> (i32, !p)
  %distance = ptr.ptr_diff %last, %first : !p -> i32
  %0 = call @put(%out, %count) : (!p, i32) -> !p
  %1 = call @put(%0, %distance) : (!p, i32) -> !p
  // STORES: 2 -16

  %bytes = arith.constant 0x11223344 : i32
  %odd = ptr.ptr_add %1, %c1 : !p, i32
  ptr.store %bytes, %odd alignment = 1 : i32, !p
  %again = ptr.load %odd alignment = 1 : !p -> i32
  %2 = ptr.element_ptr %1[%c1] of i64 : !p, i32
  %3 = call @put(%2, %again) : (!p, i32) -> !p
  // STORES: 0x22334400 0x11 0x11223344

  %values = arith.constant dense<[5, 6, 7]> : vector<3xi32>
  %mask = arith.constant dense<[true, false, true]> : vector<3xi1>
  ptr.masked_store %values, %3, %mask : vector<3xi32>, !p
  // STORES: 5 0 7
  %loaded = ptr.masked_load %out, %mask, %values : !p -> vector<3xi32>
  %offsets = arith.constant dense<[20, 16, 12]> : vector<3xi32>
  %all = arith.constant dense<true> : vector<3xi1>
  %places = ptr.ptr_add %3, %offsets : !p, vector<3xi32>
  ptr.scatter %loaded, %places, %all : vector<3xi32>, vector<3x!p>
  // STORES: 0x22334400 6 2
  return
}
