// Templates, references, atomics, constant memory and two buffers that change places.
#include "device.h"

__constant__ int weights[16];

template <class T> __device__ __noinline__ void exchange(T &a, T &b) {
  T kept = a;
  a = b;
  b = kept;
}

template <class T> __device__ __noinline__ T dot(const T *a, const T *b, int n) {
  T sum = 0;
  for (int i = 0; i < n; ++i) sum += a[i] * b[i];
  return sum;
}

__device__ __noinline__ void count(int *bins, int key) { __atomic_fetch_add(bins + (key & 15), 1, __ATOMIC_RELAXED); }

__device__ __noinline__ void step(int *to, const int *from, int at, int distance) {
  to[at] = from[at] + (at >= distance ? from[at - distance] : 0);
}

extern "C" __global__ void scan(const int *in, int *out, int *totals) {
  __shared__ int first[256], second[256], bins[16];
  int *from = first, *to = second;
  from[THREAD] = dot(in + THREAD * 16, weights, 16);
  for (int distance = 1; distance < 256; distance *= 2) {
    __syncthreads();
    step(to, from, THREAD, distance);
    exchange(from, to);
  }
  count(bins, from[THREAD]);
  count(totals, dot(bins, weights, 16));
  out[BLOCK * 256 + THREAD] = from[THREAD];
}
