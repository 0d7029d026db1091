llvm.comdat @table {
  llvm.comdat_selector @one any
  llvm.comdat_selector @"two.b" largest
}
llvm.mlir.global linkonce_odr @g(0 : i32) comdat(@table::@"two.b") : i32
llvm.mlir.alias weak hidden thread_local unnamed_addr @a {dso_local} : i32 {
  %0 = llvm.mlir.addressof @g : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
llvm.mlir.ifunc external @chosen : !llvm.func<void ()>, !llvm.ptr @resolve
llvm.func @images(!llvm.target<"spirv.Image", !llvm.void, 1, 0>)
llvm.func @llvm.opaque(!llvm.token, !llvm.metadata)

llvm.func @resolve() -> !llvm.ptr comdat(@table::@one) attributes {garbageCollector = "shadow-stack", personality = @images} {
  %0 = llvm.dso_local_equivalent @resolve : !llvm.ptr
  %1 = llvm.mlir.none : !llvm.token
  llvm.return %0 : !llvm.ptr
}

llvm.func @jumps(%list: !llvm.ptr, %x: i32) -> i32 {
  %next = llvm.va_arg %list : (!llvm.ptr) -> i32
  %moved = llvm.inline_asm has_side_effects is_align_stack tail_call_kind = <tail> asm_dialect = intel "mov $0, $1", "=r,r" %x : (i32) -> i32
  llvm.inline_asm operand_attrs = [{elementtype = i32}, {}] "", "*m,r" %list, %x : (!llvm.ptr, i32) -> ()
  llvm.call %list(%x) ["deopt"(%next, %moved : i32, i32), "empty"()] : !llvm.ptr, (i32) -> ()
  %to = llvm.blockaddress <function = @jumps, tag = <id = 3>> : !llvm.ptr
  llvm.indirectbr %to : !llvm.ptr, [^first, ^second(%x : i32)]
^first:
  llvm.blocktag <id = 3>
  llvm.return %x : i32
^second(%y: i32):
  llvm.return %y : i32
}
