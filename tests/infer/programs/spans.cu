// Classes and lambdas that hold pointers.
#include "device.h"

struct Vector { float x, y, z; };

template <class T> class Span {
  T *first;
  int count;

public:
  __device__ Span(T *first, int count) : first(first), count(count) {}
  __device__ __noinline__ T &operator[](int at) const { return first[at]; }
  __device__ T *begin() const { return first; }
  __device__ T *end() const { return first + count; }
  __device__ __noinline__ Span tail(int at) const { return Span(first + at, count - at); }
};

template <class T, class F> __device__ __noinline__ void each(Span<T> items, F visit) {
  for (T &item : items) visit(item);
}

__device__ __noinline__ void add(Vector &sum, const Vector &term) {
  sum.x += term.x;
  sum.y += term.y;
  sum.z += term.z;
}

extern "C" __global__ void centre(Vector *points, Vector *centres, int n) {
  __shared__ Vector partial[64];
  Span<Vector> all(points, n), sums(partial, 64);
  Vector sum = {0, 0, 0};
  each(all.tail(THREAD), [&](const Vector &point) { add(sum, point); });
  sums[THREAD] = sum;
  __syncthreads();
  each(sums.tail(1), [&](const Vector &part) { add(centres[BLOCK], part); });
  add(all[THREAD], sums[0]);
}
