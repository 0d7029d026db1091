// A triple that is known only by its layout has one flat memory, which OpenCL calls generic.
// RUN: --target mipsel --data-layout e-p:32:32 --emit llvm-ir
func.func @kernel(%flat: !ptr.ptr<0>, %table: !ptr.ptr<#gpu.address_space<constant>>, %n: index)
    attributes {gpu.kernel} {
  return
}
