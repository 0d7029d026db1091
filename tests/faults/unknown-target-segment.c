// For: `clang --target=i686-linux-gnu -O1`, --infer-address-spaces, llc.
// Right: `movl (%eax)`, as without the pass.
int table[2] = {7, 8};
__attribute__((noinline)) int read_plain(int __seg_gs *p) { return *(int *)p; }
