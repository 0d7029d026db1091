// RUN: --split-input-file --verify-diagnostics --target toy-unknown-none
func.func @write(%table: !toy.slice<i8, #toy.rom>, %byte: i8) {
  %data = ptr.to_ptr %table : !toy.slice<i8, #toy.rom> -> !ptr.ptr<#toy.rom>
  // expected-error @+1 {{cannot store i8 to #toy.rom on toy-unknown-none: the space is read-only}}
  ptr.store %byte, %data : i8, !ptr.ptr<#toy.rom>
  return
}

// -----

func.func @no_length(%data: !ptr.ptr<#toy.rom>) {
  // expected-error @+1 {{has dynamic parts: length}}
  %table = ptr.from_ptr %data : !ptr.ptr<#toy.rom> -> !toy.slice<i8, #toy.rom>
  return
}

// -----

// expected-error @+1 {{its names are any, rom}}
func.func private @unknown_name(!toy.slice<i8, flash>)
