// Every kind of branch and call. It prints what it computes.
#include <stdarg.h>
int printf(const char *, ...);

struct Big { long cells[6]; };
struct Pair { float x; int y; };
volatile int seed = 5;
int untyped();

static int interpret(const unsigned char *code) {
  static void *const steps[] = {&&add, &&twice, &&stop};
  static const int distances[] = {&&twice - &&add, &&stop - &&add};
  int value = 0;
  goto *steps[*code++];
add: value += seed; goto *steps[*code++];
twice: value *= 2; goto *(&&add + distances[*code++ - 1]);
stop: return value;
}

static long sum(int count, ...) {
  va_list rest, again;
  long total = 0;
  va_start(rest, count);
  va_copy(again, rest);
  while (count--) total += va_arg(again, long);
  va_end(again);
  va_end(rest);
  return total;
}

int classify(long n) {
  switch (n) {
  case 1: case 2: case 3: return seed;
  case -9000000000: n++; __attribute__((fallthrough));
  case 40 ... 44: return n;
  default: return __builtin_expect(n > 7, 0) ? -1 : 0;
  }
}

__attribute__((noinline)) struct Big grow(struct Big big, struct Pair pair) { big.cells[pair.y] += pair.x; return big; }
__attribute__((noinline, preserve_most)) int careful(int n) { return n + seed; }
__attribute__((cold, noreturn)) void never(void) { __builtin_trap(); }
__attribute__((noinline)) int count_down(int n, int total) { if (!n) return total; __attribute__((musttail)) return count_down(n - 1, total + n); }
static void release(int *slot) { printf("left with %d\n", *slot); }

static int assembly(int n) {
  int doubled, spilled = n;
  __asm__("leal (%1,%1), %0" : "=r"(doubled) : "r"(n));
  __asm__ volatile("incl %0" : "+m"(spilled) : : "memory");
  __asm__ goto("testl %0, %0\n\tjz %l[zero]" : "+r"(n) : : : zero);
  return doubled + spilled + n;
zero:
  return -1;
}

int main(void) {
  __attribute__((cleanup(release))) int rows = seed;
  int grid[rows][rows], (*volatile indirect)(long) = classify;
  for (int i = 0; i < rows; i++)
#pragma clang loop unroll_count(2)
    for (int j = 0; j < rows; j++) grid[i][j] = i ^ j;
  if (seed < 0) never();
  printf("%d %ld %d\n", interpret((const unsigned char[]){0, 0, 1, 1, 2}), sum(3, 1L, 20L, 300L), grid[3][1]);
  printf("%d %d %ld\n", indirect(42), untyped(2), grow((struct Big){{1, 2, 3}}, (struct Pair){4, 2}).cells[2]);
  printf("%d %d %d %d\n", careful(1), count_down(seed, 0), assembly(seed), assembly(seed - 5));
}

int untyped(int n) { return 3 * n; }
