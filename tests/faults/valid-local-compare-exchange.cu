// For: clang -O2 for sm_90, --infer-address-spaces.
// Right: plain accesses in the clone for the stack slot, as an atomic add gets.
static __attribute__((device, noinline)) int claim(int *p) { return __sync_val_compare_and_swap(p, 0, 1); }
extern "C" __attribute__((global)) void k(int *o) { int mine = *o; o[1] = claim(&mine); o[2] = mine; o[3] = claim(o); }
