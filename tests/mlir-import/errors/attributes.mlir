// RUN: --emit llvm-ir --verify-diagnostics --split-input-file

// expected-error @below {{`#llvm.tbaa_tag` needs the field `base_type`}}
#tag = #llvm.tbaa_tag<offset = 0>

// -----
// expected-error @below {{`#llvm.loop_unroll` has no field `times`}}
#loop = #llvm.loop_annotation<unroll = <times = 2>>

// -----
llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{which must have an array of `#llvm.alias_scope`}}
  %0 = llvm.load %p {alias_scopes = ["a"]} : !llvm.ptr -> i32
  llvm.return
}

// -----
llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{must give a pointer to be `dereferenceable`}}
  %0 = llvm.load %p dereferenceable<bytes = 4> : !llvm.ptr -> i32
  llvm.return
}

// -----
// expected-error @below {{which must have an `array<i32: ...>` of one to three sizes}}
llvm.func @f() attributes {nvvm.maxntid = 256} { llvm.return }

// -----
llvm.func @f() { llvm.return }
// expected-error @below {{needs a priority and a datum for each function}}
llvm.mlir.global_ctors ctors = [@f], priorities = [], data = [#llvm.zero]

// -----
// expected-error @below {{the symbol `@absent` is not defined}}
llvm.mlir.global_dtors dtors = [@absent], priorities = [1 : i32], data = [#llvm.zero]

// -----
#int = #llvm.tbaa_type_desc<id = "int", members = {<#llvm.tbaa_root<id = "root">, 0>}>
llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{`!tbaa` must be a tuple that holds a base type}}
  %0 = llvm.load %p {tbaa = [#llvm.tbaa_tag<base_type = #int, access_type = #int, offset = 4>]} : !llvm.ptr -> i32
  llvm.return
}

// -----
// expected-error @below {{`7` is no kind of unwind table}}
#table = #llvm.uwtableKind<7>
