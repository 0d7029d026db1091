// Names that the layout gives. They stay out of LLVM IR's layout, since llc refuses them there.
// RUN: --space-names=name
// RUN: --emit llvm-ir
!far = !ptr.ptr<far>
module attributes {llvm.target_triple = "mipsel", llvm.data_layout = "e-p:32:32-p1(far):64:64"} {
  func.func @size(%p: !far) -> index {
    %size = ptr.type_offset !far : index
    return %size : index
  }
}
