// Functions: declarations, visibility, calls, several results, argument and result attributes.
func.func private @nothing()
func.func private @also_nothing() -> ()
func.func nested @pair(i32, f32) -> (i32, f32)
func.func private @decorated(!llvm.ptr {llvm.noalias, llvm.align = 16 : i64}, i8 {llvm.signext}, f32)
    -> (i8 {llvm.zeroext}, f32) attributes {llvm.emit_c_interface}
func.func private @one_decorated_result() -> (i32 {llvm.noundef})
func.func private @returns_a_function() -> ((i32) -> i32)

func.func public @identity(%x: i32) -> i32 {
  func.return %x : i32
}

func.func private @never_inlined(%m: memref<?xf32> {llvm.readonly}, %n: index {app.role = "count"})
    attributes {no_inline, passthrough = ["nounwind", ["frame-pointer", "all"]]} {
  return {note}
}

func.func @calls(%i: i32, %f: f32) -> (f32, i32) {
  call @nothing() : () -> ()
  %a, %b = func.call @pair(%i, %f) : (i32, f32) -> (i32, f32)
  %r:2 = call @pair(%a, %b) {no_inline, note = 1 : i8} : (i32, f32) -> (i32, f32)
  %late = call @defined_later(%r#0) : (i32) -> i32
  return %r#1, %late : f32, i32
}

func.func @indirect(%i: i32, %f: f32, %callback: () -> ()) -> ((i32, f32) -> (i32, f32)) {
  %pair = constant @pair : (i32, f32) -> (i32, f32)
  %same = func.constant {note} @identity : (i32) -> i32
  %r:2 = call_indirect %pair(%i, %f) : (i32, f32) -> (i32, f32)
  %j = func.call_indirect %same(%r#0) {note} : (i32) -> i32
  call_indirect %callback() : () -> ()
  return %pair : (i32, f32) -> (i32, f32)
}

func.func @defined_later(%x: i32) -> i32 {
  %y = call @defined_later(%x) {arg_attrs = [{llvm.noundef}], res_attrs = [{llvm.noundef}]} : (i32) -> i32
  return %y : i32
}
