// For: CUDA and HIP, before LLVM's passes; --scope-noalias, `opt -O2`, llc.
// Right: each kernel loads its exchanged buffer on both sides of the barriers.
#define DEVICE __attribute__((device))
#define KERNEL extern "C" __attribute__((global))
#ifdef __HIP__
static DEVICE int thread() { return __builtin_amdgcn_workitem_id_x(); }
static DEVICE void sync() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
#else
static DEVICE int thread() { return __nvvm_read_ptx_sreg_tid_x(); }
static DEVICE void sync() { __syncthreads(); }
#endif

template <class T> DEVICE T at(const T *p, int i) { return p[i]; }

KERNEL void direct(int *__restrict__ p, const int *__restrict__ in, int *__restrict__ out) {
  int a = *p;
  sync();
  if (thread() == 1) *p = 42;
  sync();
  out[thread()] = a + *p + at(in, thread());
}

static DEVICE int exchange(int *__restrict__ p) {
  int a = *p;
  sync();
  if (thread() == 1) *p = 42;
  sync();
  return a + *p;
}

KERNEL void inlined(int *p, int *out) { out[thread()] = exchange(p); }
