; A block that never runs keeps its address, and loses its code.
; RUN: --input-format llvm-ir --canonicalize --emit llvm-ir --no-arg-metadata
@label = global ptr blockaddress(@f, %named)

define i32 @f(i32 %n) {
  ret i32 %n

dead:
  %sum = add i32 %n, 1
  br label %named

named:
  %given = phi i32 [ %sum, %dead ]
  ret i32 %given
}
