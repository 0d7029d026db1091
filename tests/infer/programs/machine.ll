; The memory of a GPU, for the random programs: a mebibyte for each space.

@memory = internal global [8388608 x i8] zeroinitializer, align 64
@hash = internal global i64 0
@top = internal global i64 0
; The null of the shared and private spaces. No pointer has these bits if a null does not survive a cast.
@null = internal constant i64 -1 ; null
@line = internal constant [12 x i8] c"%lld: %llx\0A\00"

declare i32 @printf(ptr, ...)

define void @note(i64 %value) {
  %old = load i64, ptr @hash
  %mixed = xor i64 %old, %value
  %spread = mul i64 %mixed, 1099511628211
  %new = call i64 @llvm.fshl.i64(i64 %spread, i64 %spread, i64 29)
  store i64 %new, ptr @hash
  ret void
}

; Spoils the hash if any of the forbidden bits is set.
define void @forbid(i64 %bits, i64 %forbidden) {
  %set = and i64 %bits, %forbidden
  %old = load i64, ptr @hash
  %new = add i64 %old, %set
  store i64 %new, ptr @hash
  ret void
}

define i64 @enter(i64 %bits, i64 %alignment, i64 %tags) {
  %low = sub i64 %alignment, 1
  call void @forbid(i64 %bits, i64 %low)
  %tagged = or i64 %bits, %tags
  ret i64 %tagged
}

define ptr @at(i64 %bits, i64 %stated, i64 %forbidden) {
  call void @forbid(i64 %bits, i64 %forbidden)
  %is_generic = icmp eq i64 %stated, 0
  %high = lshr i64 %bits, 32
  %own = and i64 %high, 7
  %space = select i1 %is_generic, i64 %own, i64 %stated
  %offset = and i64 %bits, 1048575
  %address = getelementptr [1048576 x i8], ptr @memory, i64 %space, i64 %offset
  ret ptr %address
}

define i64 @cast(i64 %bits, i64 %from, i64 %to) {
  %null = load i64, ptr @null
  %offset = and i64 %bits, 4294967295
  %space = or i64 %from, %to
  %is_global = icmp eq i64 %space, 1
  %widens = icmp eq i64 %to, 0
  br i1 %is_global, label %same, label %other
same:
  ret i64 %bits
other:
  br i1 %widens, label %widen, label %narrow
widen:
  %was_null = icmp eq i64 %bits, %null
  %tag = shl i64 %from, 32
  %tagged = or i64 %tag, %offset
  %wide = select i1 %was_null, i64 0, i64 %tagged
  ret i64 %wide
narrow:
  %is_zero = icmp eq i64 %bits, 0
  %has_null = icmp ne i64 %null, -1
  %is_null = and i1 %is_zero, %has_null
  %short = select i1 %is_null, i64 %null, i64 %offset
  ret i64 %short
}

; Data has one address, so that removing a dead slot moves nothing that a program looks at.
define i64 @stack(i1 %is_data, i64 %tag) {
  %top = load i64, ptr @top
  %next = add i64 %top, 72
  store i64 %next, ptr @top
  %offset = select i1 %is_data, i64 16, i64 %top
  %bits = or i64 %tag, %offset
  ret i64 %bits
}

define ptr @opaque(ptr %pointer) {
  ret ptr %pointer
}

define ptr addrspace(1) @mailbox() {
  ret ptr addrspace(1) inttoptr (i64 4295491584 to ptr addrspace(1))
}

; Hashes the start of a space, and fills it anew.
define void @sweep(i64 %space) {
entry:
  br label %loop
loop:
  %offset = phi i64 [ 0, %entry ], [ %next, %loop ]
  %address = call ptr @at(i64 %offset, i64 %space, i64 0)
  %old = load i64, ptr %address
  call void @note(i64 %old)
  %seed = add i64 %offset, %space
  %spread = mul i64 %seed, -7046029254386353131
  %new = call i64 @llvm.bswap.i64(i64 %spread)
  store i64 %new, ptr %address
  %next = add i64 %offset, 8
  %done = icmp eq i64 %next, 16384
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @sweep_all() {
  call void @sweep(i64 1)
  call void @sweep(i64 3)
  call void @sweep(i64 5)
  ret void
}

define void @run(ptr %entry, i64 %seed) {
  call void @sweep_all()
  store i64 0, ptr @hash
  store i64 131072, ptr @top
  call void %entry(ptr addrspace(1) inttoptr (i64 4294967300 to ptr addrspace(1)), ptr addrspace(3) null)
  call void @sweep_all()
  %hash = load i64, ptr @hash
  call i32 (ptr, ...) @printf(ptr @line, i64 %seed, i64 %hash)
  ret void
}
