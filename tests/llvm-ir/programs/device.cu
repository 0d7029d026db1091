// CUDA and HIP device code, without their headers.
#define DEVICE __attribute__((device))
#define KERNEL extern "C" __attribute__((global))
#define SHARED __attribute__((shared))

#ifdef __NVPTX__
static DEVICE unsigned thread() { return __nvvm_read_ptx_sreg_tid_x(); }
static DEVICE void wait() { __syncthreads(); }
static DEVICE float neighbour(float x) {
  asm volatile("shfl.sync.down.b32 %0, %0, 1, 31, -1;" : "+f"(x));
  return x;
}
static DEVICE void count(int *cell) { __nvvm_atom_add_gen_i(cell, 1); }
#else
static DEVICE unsigned thread() { return __builtin_amdgcn_workitem_id_x() % __builtin_amdgcn_workgroup_size_x(); }
static DEVICE void wait() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup", "local");
  __builtin_amdgcn_s_barrier();
}
static DEVICE float neighbour(float x) {
  asm("v_mov_b32 %0, %1" : "=v"(x) : "v"(x));
  return x;
}
static DEVICE void count(int *cell) { __hip_atomic_fetch_add(cell, 1, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT); }
#endif

template <class T> struct Span {
  DEVICE T &operator[](unsigned at) const { return data[at % size]; }
  T *data;
  unsigned size;
};
struct Step { DEVICE virtual float apply(float x) const { return x + 1; } };
struct Halve : Step { DEVICE float apply(float x) const override { return x / 2; } };

__attribute__((constant)) float gains[4] = {1, 2, 3, 4};
DEVICE int finished;
DEVICE int *finished_pointer = &finished;
extern SHARED float dynamic[];

template <int N> static DEVICE float total(float own) {
  SHARED float tile[N];
  tile[thread() % N] = own;
  wait();
  for (int i = 1; i < N; i++) own += tile[i] * gains[i & 3];
  return own + tile[2];
}

KERNEL __attribute__((launch_bounds(128))) void reduce(Span<float> values, float *__restrict__ out, bool halves) {
  Step plain;
  Halve halve;
  const Step *step = halves ? &halve : &plain;
  float *staging = halves ? dynamic : nullptr;
  float sum = step->apply(total<8>(neighbour(values[thread()])));
  if (staging) staging[1] = sum;
  __atomic_fetch_add(out, sum, __ATOMIC_RELAXED);
  count(finished_pointer);
}
