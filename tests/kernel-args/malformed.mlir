// RUN: --verify-diagnostics --split-input-file

// expected-error @below {{has `!kernel_arg_name` metadata that is not a list of strings}}
llvm.func @k(%a: i32) attributes {ptr.metadata = {kernel_arg_name = [7 : i32]}} { llvm.return }

// -----
// expected-error @below {{has `!kernel_arg_type` metadata that is not a list of strings}}
llvm.func @k(%a: i32) attributes {ptr.metadata = {kernel_arg_type = "int"}} { llvm.return }

// -----
// expected-error @below {{has `!kernel_arg_addr_space` metadata that is not a list of integers}}
llvm.func @k(%a: i32) attributes {ptr.metadata = {kernel_arg_addr_space = ["0"]}} { llvm.return }

// -----
// expected-error @below {{has 2 `kernel_arg_base_type` entries, but 1 parameters}}
llvm.func @k(%a: i32) attributes {ptr.metadata = {kernel_arg_base_type = ["int", "int"]}} { llvm.return }

// -----
// expected-error @below {{has 1 `kernel_arg_name` entries, but 0 parameters}}
llvm.func @k() attributes {ptr.metadata = {kernel_arg_name = ["a"]}} { llvm.return }

// -----
// expected-error @below {{`!kernel_arg_access_qual`}}
llvm.func @k(%a: i32) attributes {ptr.metadata = {kernel_arg_access_qual = ["sometimes"]}} { llvm.return }

// -----
// expected-error @below {{must have words among `const`, `restrict`, `volatile` and `pipe`}}
llvm.func @k(%a: i32 {ptr.kernel_arg_type_qual = "const static"}) { llvm.return }

// -----
// expected-error @below {{must have a string}}
llvm.func @k(%a: i32 {ptr.kernel_arg_name = 1}) { llvm.return }
