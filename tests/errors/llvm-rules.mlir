// What LLVM refuses is found by the verifier, with no writer involved.
// RUN: --verify-diagnostics --split-input-file

// expected-error @below {{cannot be both `alwaysinline` and `noinline`}}
llvm.func @a() attributes {always_inline, passthrough = ["noinline"]}
// expected-error @below {{must be `noinline` to be `optnone`}}
llvm.func @b() attributes {optimize_none}
// expected-error @below {{the attribute `frame-pointer` must be all,}}
llvm.func @c() attributes {passthrough = [["frame-pointer", "some"]]}
// expected-error @below {{cannot have the value "3" for the attribute `alignstack`}}
llvm.func @d() attributes {passthrough = [["alignstack", "3"]]}
// expected-error @below {{cannot have `ptr.captures` = "all"}}
llvm.func @e(!llvm.ptr {ptr.captures = "all"})
// expected-error @below {{only for an intrinsic}}
llvm.func @f(i32 {ptr.immarg})
// expected-error @below {{which only an intrinsic can}}
llvm.func @g(!llvm.token)
// expected-error @below {{which has no size}}
llvm.func @h(!llvm.struct<"o", opaque>)
// expected-error @below {{cannot have a body}}
llvm.func @llvm.i() { llvm.return }
// expected-error @below {{can only be declared}}
llvm.mlir.global internal @j() : !llvm.struct<"o", opaque>
// expected-error @below {{cannot be empty or have a NUL in it}}
llvm.func @"k\00"()

// -----
llvm.func @number() -> i32
llvm.func @llvm.trap()
llvm.func @llvm.other(i32 {ptr.immarg})
llvm.func @a() {
  // expected-error @below {{is `musttail`, so it must give ()}}
  %0 = llvm.call musttail @number() : () -> i32
  llvm.return
}
llvm.func @b(%x: i32) {
  // expected-error @below {{calls the intrinsic `llvm.sqrt.f32` as}}
  %0 = llvm.call_intrinsic "llvm.sqrt.f32"(%x) : (i32) -> f32
  llvm.return
}
llvm.func @c(%x: i32) {
  // expected-error @below {{must pass a constant as argument #0}}
  llvm.call @llvm.other(%x) : (i32) -> ()
  llvm.return
}
llvm.func @slot(%p: !llvm.ptr) {
  // expected-error @below {{must pass the result of an `llvm.alloca`}}
  llvm.call_intrinsic "llvm.lifetime.start.p0"(%p) : (!llvm.ptr) -> ()
  llvm.return
}
llvm.func @d() {
  // expected-error @below {{the intrinsic @llvm.trap has no address}}
  %0 = llvm.mlir.addressof @llvm.trap : !llvm.ptr
  llvm.return
}
llvm.func @e() {
  // expected-error @below {{cannot be in the entry block}}
  llvm.blocktag <id = 0>
  llvm.return
}
llvm.func @f(%p: !llvm.ptr, %x: i32, %y: i32) {
  // expected-error @below {{passes different values to one block}}
  llvm.indirectbr %p : !llvm.ptr, [^next(%x : i32), ^next(%y : i32)]
^next(%z: i32):
  llvm.return
}

// -----
// expected-error @below {{the symbol `@nowhere` is not defined}}
llvm.mlir.global @a(@nowhere) : !llvm.ptr
// expected-error @below {{is used as a pointer into another}}
llvm.mlir.global @b([@a]) : !llvm.array<1 x ptr<1>>
// expected-error @below {{the comdat `@none` is not defined}}
llvm.func @c() comdat(@table::@none)
// expected-error @below {{the symbol `@nowhere` is not defined}}
llvm.func @d() attributes {personality = @nowhere}
llvm.func @e() {
  // expected-error @below {{no block of @e has the tag 7}}
  %0 = llvm.blockaddress <function = @e, tag = <id = 7>> : !llvm.ptr
  llvm.return
}
llvm.mlir.global @f() : i32 {
  %0 = llvm.mlir.constant(2 : i32) : i32
  // expected-error @below {{is no constant expression in LLVM}}
  %1 = llvm.mul %0, %0 : i32
  llvm.return %1 : i32
}
llvm.func @llvm.other(i32)
llvm.func @g() {
  // expected-error @below {{`llvm.other` is declared as}}
  llvm.call_intrinsic "llvm.other"() : () -> ()
  llvm.return
}

// -----
llvm.comdat @table {
  llvm.comdat_selector @a any
  // expected-error @below {{the comdat `@a` is defined twice}}
  llvm.comdat_selector @a any
}
llvm.func @f() {
  llvm.br ^a
^a:
  llvm.blocktag <id = 0>
  llvm.br ^b
^b:
  // expected-error @below {{two blocks have the tag 0}}
  llvm.blocktag <id = 0>
  llvm.return
}

// -----
// expected-error @below {{the symbol `@nowhere` is not defined}}
llvm.mlir.global_ctors ctors = [@nowhere], priorities = [0 : i32], data = [#llvm.zero]
