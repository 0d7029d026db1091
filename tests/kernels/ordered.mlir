// Copies a word with atomic loads and stores, as an integer and as a float, by way of a pointer in memory.
!p = !ptr.ptr<#gpu.address_space<global>>
func.func @ordered(%from: !p, %cell: !p) attributes {gpu.kernel} {
  %c4 = arith.constant 4 : i64
  %next = ptr.ptr_add %from, %c4 : !p, i64
  ptr.store %next, %cell atomic syncscope("device") release alignment = 8 : !p, !p
  %to = ptr.load %cell atomic syncscope("device") acquire alignment = 8 : !p -> !p
  %float = ptr.load %from atomic unordered alignment = 4 : !p -> f32
  ptr.store %float, %cell atomic monotonic alignment = 4 : f32, !p
  %word = ptr.load %cell atomic syncscope("workgroup") monotonic alignment = 4 : !p -> i32
  ptr.store %word, %to atomic seq_cst alignment = 4 : i32, !p
  return
}
