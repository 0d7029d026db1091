// A library, which imports and exports.
!float = !spirv.ptr<f32, PhysicalStorageBuffer>
spirv.module PhysicalStorageBuffer64 GLSL450 requires #spirv.vce<v1.5, [Shader, Linkage, PhysicalStorageBufferAddresses], [SPV_KHR_physical_storage_buffer]> {
  spirv.GlobalVariable @state {linkage_attributes = #spirv.linkage_attributes<linkage_name = "state.0", linkage_type = <Import>>} : !spirv.ptr<f32, Private>
  spirv.func @outside(%p: !float {spirv.decoration = #spirv.decoration<Aliased>}) "None"
      attributes {linkage_attributes = #spirv.linkage_attributes<linkage_name = "outside", linkage_type = <Import>>}
  spirv.func @inside(%p: !spirv.ptr<!float, Function> {spirv.decoration = #spirv.decoration<RestrictPointer>}) "None"
      attributes {linkage_attributes = #spirv.linkage_attributes<linkage_name = "inside", linkage_type = <Export>>} {
    %copy = spirv.Variable {aliased_pointer} : !spirv.ptr<!float, Function>
    %q = spirv.Load "Function" %p : !float
    spirv.FunctionCall @outside(%q) : (!float) -> ()
    spirv.Return
  }
}
