// llc makes an `and` of mixed widths of these two casts. Right: the low 16 bits.
func.func @k(%x: i64, %out: !ptr.ptr<#gpu.address_space<global>>) attributes {gpu.kernel} {
  %short = arith.trunci %x : i64 to i16
  %word = arith.extui %short : i16 to i32
  ptr.store %word, %out : i32, !ptr.ptr<#gpu.address_space<global>>
  return
}
