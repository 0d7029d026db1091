// Device code, for both CUDA and HIP.
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))

#ifdef __HIP__
#define THREAD __builtin_amdgcn_workitem_id_x()
#define FIRST (__builtin_amdgcn_workgroup_id_x() * __builtin_amdgcn_workgroup_size_x())
#define WAIT() __builtin_amdgcn_s_barrier()
#define NEIGHBOR(x) __builtin_amdgcn_ds_bpermute(4, x)
#else
#define THREAD __nvvm_read_ptx_sreg_tid_x()
#define FIRST (__nvvm_read_ptx_sreg_ctaid_x() * __nvvm_read_ptx_sreg_ntid_x())
#define WAIT() __syncthreads()
#define NEIGHBOR(x) __nvvm_shfl_sync_down_i32(~0u, x, 1, 31)
#endif

struct Range { int low, high; float *scales; };
__constant__ int limits[2] = {1, 99};
__device__ int finished;

template <class T> __device__ T clamp(T x, const Range &range) {
  return x < range.low ? range.low : x > range.high ? range.high : x;
}

template <int N> __global__ __attribute__((launch_bounds(128, 2))) void sum(int *__restrict out, const int *in, Range range) {
  __shared__ int parts[N];
  parts[THREAD] = clamp(in[FIRST + THREAD], range) + NEIGHBOR(limits[0]);
#pragma unroll 2
  for (int step = N / 2; step > 0; step /= 2) {
    WAIT();
    if (THREAD < step) parts[THREAD] += parts[THREAD + step];
  }
  out[FIRST] = parts[0] * __builtin_sqrtf(range.scales[THREAD]);
  __atomic_fetch_add(&finished, 1, __ATOMIC_RELAXED);
}
template __global__ void sum<128>(int *, const int *, Range);
