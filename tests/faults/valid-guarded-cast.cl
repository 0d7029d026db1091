// For: `clang -cl-std=CL2.0 -O2` for amdgcn and nvptx64.
// Right: accepted. Inlining leaves a cast between disjoint spaces on a path that never runs.
static void put(int *p, int v, int in_local) {
  if (in_local) *(local int *)p = v; else *(global int *)p = v + 1;
}
kernel void k(global int *g, local int *l, global const int *where) {
  put(g, 1, where[0]);   // the host sets where[0] = 0
  put(l, 2, where[1]);   // and where[1] = 1
}
