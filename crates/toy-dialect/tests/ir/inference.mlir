// RUN: --infer-address-spaces --canonicalize --target toy-unknown-none
// The only caller passes a slice of the ROM, so the callee comes to take one.
!anywhere = !toy.slice<i8, any>

func.func private @first(%bytes: !anywhere) -> i8
    attributes {llvm.linkage = #llvm.linkage<internal>} {
  %zero = arith.constant 0 : index
  %byte = toy.get %bytes[%zero] : !anywhere
  return %byte : i8
}

func.func @caller(%data: !ptr.ptr<#toy.rom>, %length: index) -> i8 {
  %wide = ptr.space_cast %data : !ptr.ptr<#toy.rom> -> !ptr.ptr<any>
  %metadata = ptr.make_metadata %length : !ptr.ptr_metadata<!anywhere>
  %bytes = ptr.from_ptr %wide metadata %metadata : !ptr.ptr<any> -> !anywhere
  %byte = call @first(%bytes) : (!anywhere) -> i8
  return %byte : i8
}
