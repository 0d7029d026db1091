; RUN: --input-format llvm-ir --emit llvm-ir --no-arg-metadata --mem2reg --sccp --simplify-cfg --cse --dce

define i32 @kept(i32 %x, i1 %c) {
  %promoted = alloca i32
  %volatile = alloca i32
  %atomic = alloca i32
  %punned = alloca i32
  store i32 %x, ptr %promoted
  store volatile i32 %x, ptr %volatile
  store i32 %x, ptr %atomic
  store i32 %x, ptr %punned
  br i1 %c, label %set, label %exit
set:
  store i32 1, ptr %promoted
  br label %exit
exit:
  %a = load i32, ptr %promoted
  %b = load i32, ptr %volatile
  %unused = load atomic i32, ptr %atomic acquire, align 4
  %byte = load i8, ptr %punned
  %wide = zext i8 %byte to i32
  %sum = add i32 %a, %b
  %all = add i32 %sum, %wide
  ret i32 %all
}

define i8 @bit_field() {
  %slot = alloca i8
  %old = load i8, ptr %slot
  %cleared = and i8 %old, -2
  %new = or i8 %cleared, 1
  ret i8 %new
}

define float @merged(float %x, i32 %n) {
entry:
  %two = add nsw i32 1, 1
  %is_two = icmp eq i32 %two, 2
  br i1 %is_two, label %taken, label %other
other:
  br label %taken
taken:
  %y = phi nnan float [ %x, %entry ], [ 0.0, %other ]
  br label %loop
loop:
  %dead = phi i32 [ 0, %taken ], [ %n, %loop ]
  %twice = add i32 %dead, %dead
  %again = icmp eq i32 %n, 0
  br i1 %again, label %loop, label %exit
exit:
  ret float %y
}
