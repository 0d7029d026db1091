// What Vulkan cannot do. Each part is compiled on its own.

func.func @branches() attributes {gpu.kernel} {
  // expected-error @+1 {{is unstructured control flow}}
  cf.br ^next
^next:
  return
}

// -----

!own = !ptr.ptr<#gpu.address_space<private>>
func.func @carries_its_own_slot(%n: i32) attributes {gpu.kernel} {
  %one = arith.constant 1 : i32
  %a = ptr.alloca %one x i32 : i32 -> !own
  // expected-error @+1 {{carries a pointer to an alloca in its own body}}
  %last = scf.for %i = %one to %n step %one iter_args(%p = %a) -> !own : i32 {
    %b = ptr.alloca %one x i32 : i32 -> !own
    scf.yield %b : !own
  }
  return
}

// -----

!own = !ptr.ptr<#gpu.address_space<private>>
func.func @stores_a_repeated_slot(%n: i32) attributes {gpu.kernel} {
  %one = arith.constant 1 : i32
  %list = ptr.alloca %one x !own : i32 -> !own
  scf.for %i = %one to %n step %one : i32 {
    // expected-error @+1 {{is in a loop, and its address goes into memory}}
    %b = ptr.alloca %one x i32 : i32 -> !own
    ptr.store %b, %list : !own, !own
  }
  return
}

// -----

!global = !ptr.ptr<#gpu.address_space<global>>
memref.global constant @table : memref<2xi32, #gpu.address_space<global>> = dense<[1, 2]>
func.func @table_or_buffer(%flag: i1, %buffer: !global) attributes {gpu.kernel} {
  %table = memref.get_global_ptr @table : !global
  // expected-error @+1 {{mixes an address with a pointer to a `constant` global}}
  %either = arith.select %flag, %table, %buffer : !global
  return
}

// -----

!shared = !ptr.ptr<#gpu.address_space<workgroup>>
func.func @from_memory(%p: !ptr.ptr<#gpu.address_space<global>>) attributes {gpu.kernel} {
  %q = ptr.load %p : !ptr.ptr<#gpu.address_space<global>> -> !shared
  // expected-error @+1 {{goes through a pointer that comes from no variable}}
  %value = ptr.load %q : !shared -> i32
  return
}

// -----

// expected-error @+1 {{the host can pass only addresses in global memory}}
func.func @workgroup_argument(%p: !ptr.ptr<#gpu.address_space<workgroup>>) attributes {gpu.kernel} {
  return
}

// -----

func.func @dynamic_size(%n: index) attributes {gpu.kernel} {
  // expected-error @+1 {{must allocate a constant size}}
  %m = memref.alloca(%n) : memref<?xf32>
  return
}

// -----

func.func private @forever() {
  // expected-error @+1 {{is recursive}}
  call @forever() : () -> ()
  return
}
func.func @recursion() attributes {gpu.kernel} {
  call @forever() : () -> ()
  return
}

// -----

func.func private @elsewhere()
func.func @links() attributes {gpu.kernel} {
  // expected-error @+1 {{has no body, but Vulkan does not link}}
  call @elsewhere() : () -> ()
  return
}

// -----

func.func @wide() attributes {gpu.kernel} {
  // expected-error @+1 {{uses i128, which Vulkan lacks}}
  %wide = arith.constant 1 : i128
  return
}

// -----

// expected-error @+1 {{only the host can allocate}}
memref.global "private" @counter : memref<i32, #gpu.address_space<global>> = dense<0>
func.func @global_variable() attributes {gpu.kernel} {
  %counter = memref.get_global @counter : memref<i32, #gpu.address_space<global>>
  return
}

// -----

!spread = memref<2xi32, strided<[2], offset: 1>>
// expected-error @+1 {{cannot be a memref with a layout}}
memref.global "private" @spread : !spread = uninitialized
func.func @global_with_a_layout() attributes {gpu.kernel} {
  %spread = memref.get_global @spread : !spread
  return
}

// -----

// expected-error @+1 {{cannot be both Aliased and Restrict}}
func.func @contradiction(%p: !ptr.ptr<#gpu.address_space<global>> {llvm.noalias, spirv.decoration = #spirv.decoration<Aliased>}) {
  return
}

// -----

// expected-error @+1 {{argument #0 cannot have the decoration Coherent}}
func.func @unheeded(%p: !ptr.ptr<#gpu.address_space<global>> {spirv.decoration = #spirv.decoration<Coherent>}) attributes {gpu.kernel} {
  return
}

// -----

// Each function's error is reported, and that of an inlined one just once.
func.func private @inlined(%m: memref<f32>, %flag: i1) {
  // expected-error @+1 {{uses i128}}
  %wide = arith.extui %flag : i1 to i128
  return
}
func.func @first(%flag: i1) attributes {gpu.kernel} {
  %m = memref.alloca() : memref<f32>
  call @inlined(%m, %flag) : (memref<f32>, i1) -> ()
  return
}
func.func @second(%flag: i1) attributes {gpu.kernel} {
  %m = memref.alloca() : memref<f32>
  call @inlined(%m, %flag) : (memref<f32>, i1) -> ()
  return
}
// expected-error @+1 {{uses f128}}
func.func @third(%x: f128) attributes {gpu.kernel} {
  return
}

// -----

func.func @library(%flag: i1) {
  // expected-error @+1 {{cannot stop a thread of a kernel that is in another module}}
  cf.assert %flag, "never"
  return
}

// -----

func.func @sized() attributes {gpu.kernel, gpu.known_block_size = array<i32: 4, 1, 1>} {
  return
}
// expected-error @+1 {{must state its workgroup size}}
func.func @unsized() attributes {gpu.kernel} {
  return
}
