//! Reads and writes MLIR text for pliron dialects
