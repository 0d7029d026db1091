// Generic form mixed with custom form: properties, successors, regions and result groups.
!p = !ptr.ptr<#ptr.generic_space>

"builtin.module"() <{sym_name = "generic"}> ({
  "func.func"() <{function_type = () -> (i32, i32, f32), sym_name = "three", sym_visibility = "private"}> ({
  }) : () -> ()

  "func.func"() <{arg_attrs = [{}, {llvm.noundef}], function_type = (i1, i32) -> i32, sym_name = "groups"}> ({
  ^entry(%c: i1, %x: i32):
    %r:3 = "func.call"() <{callee = @three}> : () -> (i32, i32, f32)
    %ints:2, %float = func.call @three() : () -> (i32, i32, f32)
    "func.call"() <{callee = @three}> {note = "results left unnamed"} : () -> (i32, i32, f32)
    %one:1 = "arith.addi"(%r#1, %ints#0) <{overflowFlags = #arith.overflow<nsw>}> : (i32, i32) -> i32
    %less = "arith.cmpi"(%one#0, %x) <{predicate = 2 : i64}> : (i32, i32) -> i1
    "cf.cond_br"(%less, %one, %r#0, %float)[^left, ^right] <{operandSegmentSizes = array<i32: 1, 1, 2>}> : (i1, i32, i32, f32) -> ()
  ^left(%a: i32):
    "func.return"(%a) : (i32) -> ()
  ^right(%b: i32, %f: f32):
    %picked = "scf.if"(%c) ({
      "scf.yield"(%b) : (i32) -> ()
    }, {
      scf.yield %x : i32
    }) : (i1) -> i32
    "cf.br"(%picked)[^left] : (i32) -> ()
  }) {note} : () -> ()

  func.func @properties_among_the_attributes() -> i32 {
    %0 = "arith.constant"() {value = 3 : i32, note} : () -> i32
    return %0 : i32
  }

  func.func @pointers(%p: !p, %n: index) {
    %null = "ptr.constant"() <{value = #ptr.null : !p}> : () -> !p
    %size = "ptr.type_offset"() <{elementType = f64}> : () -> index
    %q = "ptr.ptr_add"(%p, %n) <{flags = 3 : i32}> : (!p, index) -> !p
    %d = "ptr.ptr_diff"(%q, %p) <{flags = 2 : i8}> : (!p, !p) -> i64
    %v = "ptr.load"(%q) : (!p) -> i64
    "ptr.store"(%v, %p) <{alignment = [8], nontemporal = false, ordering = 4 : i32, syncscope = "agent", volatile_}> : (i64, !p) -> ()
    return
  }
}) : () -> ()
