
@tile = private addrspace(3) global [18446744073709551615 x i32] undef
