// Vulkan gets only the facts that it has decorations for.
// RUN: --target spirv-unknown-vulkan1.3-compute --infer-arg-attrs
func.func @k(%a: !ptr.ptr<physical_storage_buffer>, %b: !ptr.ptr<physical_storage_buffer>) attributes {gpu.kernel} {
  %v = ptr.load %a alignment = 4 : !ptr.ptr<physical_storage_buffer> -> i32
  func.call @h(%b, %v) : (!ptr.ptr<physical_storage_buffer>, i32) -> ()
  return
}
func.func private @h(%b: !ptr.ptr<physical_storage_buffer>, %v: i32) {
  ptr.store %v, %b alignment = 4 : i32, !ptr.ptr<physical_storage_buffer>
  return
}
