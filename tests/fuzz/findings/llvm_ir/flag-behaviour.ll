!llvm.module.flags = !{!0}
!0 = !{i32 64, !"PIC Level", i32 2}
