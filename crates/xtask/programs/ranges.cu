// Templates and lambdas over pointers. The benchmark repeats this file, as it does table.c.
#define DEVICE __attribute__((device))
namespace ranges_N {

template <class T> struct Range {
  T *first, *last;
  DEVICE T *begin() const { return first; }
  DEVICE T *end() const { return last; }
  DEVICE T &operator[](int at) const { return first[at]; }
  DEVICE Range part(int at, int count) const { return {first + at, first + at + count}; }
};

template <class T> DEVICE void swap(T &a, T &b) {
  T old = a;
  a = b, b = old;
}

template <class R, class F> DEVICE void each(R range, F visit) {
  for (auto &item : range) visit(item);
}

template <class T> DEVICE T total(Range<T> range) {
  T sum = 0;
  each(range, [&](const T &item) { sum += item; });
  return sum;
}

template <class T> DEVICE void order(Range<T> range, int own) {
  if (range[own] > range[own + 1]) swap(range[own], range[own + 1]);
}

template <class T> __attribute__((global)) void smooth(T *data, int count) {
  __attribute__((shared)) T storage[128];
  int own = __nvvm_read_ptx_sreg_tid_x();
  T *first = storage;
  Range<T> all{data, data + count}, tile{first, first + 128};
  tile[own] = total(all.part(own, 4));
  __syncthreads();
  order(tile, own & ~1);
  order(all, own & ~1);
  all[own] = total(tile.part(own & 63, 8));
}

template __attribute__((global)) void smooth<float>(float *, int);
}
