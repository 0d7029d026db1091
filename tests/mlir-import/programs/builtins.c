// What becomes an intrinsic, a hint on a loop or branch, or a fact about memory.
#include <stdarg.h>

int printf(const char *, ...);
typedef float float4 __attribute__((vector_size(16)));
struct Body { float4 place; double mass; int id; char name[40]; struct Body *next; };

static struct Body origin = {{1, 2, 3, 4}, 5.0, 7, "origin", &origin};
_Thread_local int calls;
static int started;

__attribute__((constructor(200))) static void start(void) { started = printf("start\n"); }
__attribute__((destructor)) static void stop(void) { printf("stop\n"); }

__attribute__((noinline)) unsigned bits(unsigned a, unsigned b) {
  unsigned sum;
  if (__builtin_expect(__builtin_add_overflow(a, b, &sum), 0)) __builtin_trap();
  sum += __builtin_popcount(a) + __builtin_clz(b | 1) + __builtin_ctz(b | 64);
  sum += __builtin_bswap32(a) + __builtin_bitreverse32(b) + __builtin_rotateleft32(a, b);
  return sum + __builtin_abs((int)a) + (a > b ? a : b) + (a > b ? a - b : 0) + __builtin_constant_p(a);
}

__attribute__((noinline)) double numbers(double x, float4 v) {
  double y = __builtin_fabs(x) * x + __builtin_copysign(2, x) + __builtin_fmax(x, 1);
  return y + __builtin_floor(x) + __builtin_isnormal(x) + __builtin_reduce_max(v);
}

static inline void scale(float *restrict to, const float *restrict from, int n) {
#pragma clang loop unroll_count(2) vectorize_width(4) interleave_count(2)
  for (int i = 0; i < n; i++) to[i] = from[i] * 2;
}

__attribute__((noinline)) int loops(float *a, float *b, int *c, int n) {
  int sum = 0;
  scale(a, b, n);
#pragma clang loop vectorize(assume_safety)
  for (int i = 0; i < n; i++) c[i] += (int)a[i];
#pragma clang loop unroll(disable)
  for (int i = 0; i < n; i++) sum += c[i];
  return sum;
}

__attribute__((noinline)) int memory(struct Body *to, const struct Body *from, int n) {
  char scratch[n];
  to = __builtin_assume_aligned(to, 16);
  __builtin_assume(n > 3);
  __builtin_prefetch(from->next);
  *to = *from;
  __builtin_memset(scratch, 'x', n);
  __builtin_memmove(to->name + 1, to->name, n);
  __builtin_memcpy_inline(to->name, scratch, 2);
  __builtin_nontemporal_store(n, &to->id);
  return to->id + scratch[n - 1];
}

__attribute__((noinline)) int total(int count, ...) {
  va_list list, again;
  va_start(list, count);
  va_copy(again, list);
  int sum = va_arg(again, int);
  while (count--) sum += va_arg(list, int);
  va_end(again);
  va_end(list);
  return sum;
}

__attribute__((cold)) int pick(int key) {
  switch (__builtin_expect(key, 2)) {
  case 1: return printf("one\n");
  case 2: return ++calls;
  case 9: return bits(key, 1);
  default: return -1;
  }
}

int main(void) {
  float a[9], b[9] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
  int c[9] = {0};
  struct Body copy;
  printf("%u %g %d\n", bits(77, 5), numbers(-2.5, origin.place), loops(a, b, c, 9));
  int filled = memory(&copy, &origin, 6);
  printf("%d %s %d %d %d\n", filled, copy.name, total(3, 1, 2, 3), pick(2), started);
}
