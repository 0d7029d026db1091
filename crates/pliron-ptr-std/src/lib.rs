//! The parts of MLIR's func, arith, cf, scf, memref and gpu dialects that kernels need
