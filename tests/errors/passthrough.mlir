// Argument spaces that are given by hand.
// RUN: --emit llvm-ir --verify-diagnostics --split-input-file
// RUN: --annotate-arg-spaces --lower-arg-metadata --verify-diagnostics --split-input-file

// expected-error @below {{which is neither a string nor an array}}
llvm.func @f(%a: i32) attributes {passthrough = [4]} { llvm.return }

// -----
// expected-error @below {{passthrough}}
llvm.func @f(%a: i32) attributes {passthrough = "noinline"} { llvm.return }

// -----
// expected-error @below {{which is not a pair of two strings}}
llvm.func @f(%a: i32) attributes {passthrough = [["arg_addr_space"]]} { llvm.return }

// -----
// expected-error @below {{which is not a pair of two strings}}
llvm.func @f(%a: i32) attributes {passthrough = [["arg_addr_space", 4]]} { llvm.return }

// -----
// expected-error @below {{has an empty value for `arg_addr_space`}}
llvm.func @f(%a: i32) attributes {passthrough = [["arg_addr_space", ""]]} { llvm.return }

// -----
// expected-error @below {{which is no integer}}
llvm.func @f(%a: i32) attributes {passthrough = [["arg_addr_space", "4x"]]} { llvm.return }

// -----
// expected-error @below {{the address space 16777216 is out of range}}
llvm.func @f(%a: i32) attributes {passthrough = [["arg_addr_space", "16777216"]]} { llvm.return }

// -----
// expected-error @below {{has 2 `arg_addr_space` entries, but 1 parameters}}
llvm.func @f(%a: i32) attributes {passthrough = [["arg_addr_space", "0"], ["arg_addr_space", "0"]]} { llvm.return }

// -----
// expected-error @below {{which is not a pair of two strings}}
llvm.func @f(%a: i32) attributes {passthrough = [["kernel_arg_addr_space"]]} { llvm.return }

// -----
// expected-error @below {{which is not a pair of two strings}}
llvm.func @f(%a: i32) attributes {passthrough = [["kernel_arg_addr_space", 4]]} { llvm.return }

// -----
// expected-error @below {{has an empty value for `kernel_arg_addr_space`}}
llvm.func @f(%a: i32) attributes {passthrough = [["kernel_arg_addr_space", ""]]} { llvm.return }

// -----
// expected-error @below {{which is no integer}}
llvm.func @f(%a: i32) attributes {passthrough = [["kernel_arg_addr_space", "4x"]]} { llvm.return }

// -----
// expected-error @below {{the address space 16777216 is out of range}}
llvm.func @f(%a: i32) attributes {passthrough = [["kernel_arg_addr_space", "16777216"]]} { llvm.return }

// -----
// expected-error @below {{has 2 `kernel_arg_addr_space` entries, but 1 parameters}}
llvm.func @f(%a: i32) attributes {passthrough = [["kernel_arg_addr_space", "0"], ["kernel_arg_addr_space", "0"]]} { llvm.return }

// -----
// expected-error @below {{has 1 `arg_addr_space` entries, but 5 parameters}}
func.func @f(%m: memref<?xf32>) attributes {passthrough = [["arg_addr_space", "0"]]} { return }

// -----
// expected-error @below {{is said to be in address space 3, which contradicts its type}}
llvm.func @f(%p: !llvm.ptr<1>) attributes {passthrough = [["arg_addr_space", "3"]]} { llvm.return }

// -----
// expected-error @below {{is said to be in address space 3, which contradicts its type}}
llvm.func @f(%p: !llvm.ptr<1> {ptr.addr_space = 3 : i32}) { llvm.return }

// -----
// expected-error @below {{entry 77, which is no space of OpenCL's}}
llvm.func ptx_kernelcc @f(%n: i32) attributes {passthrough = [["kernel_arg_addr_space", "77"]]} { llvm.return }
