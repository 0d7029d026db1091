// Walks over globals and slots as C does. With the argument 0 all is in bounds; each other number
// plants one overrun. The result is a digest of all memory.
#include <stdlib.h>
#include <string.h>

#define NOINLINE __attribute__((noinline))

struct pair { char tag; long value; };

static int before[16], table[10], after[16];
static struct pair pairs[4];
static volatile int zero;

static NOINLINE int sum(const int *p, int n) {
  int total = 0;
  for (int i = 0; i < n; i++) total += p[i];
  return total;
}

NOINLINE void fill(int *p, int *end, int value) {
  while (p != end) *p++ = value++;
}

static NOINLINE void backward(int *p, long n) {
  for (long i = n - 1; i >= 0; i--) p[i] += (int)i;
}

static NOINLINE int strided(const int *p, int rows, int columns) {
  int total = 0;
  for (int r = 0; r < rows; r++)
    for (int c = 0; c < columns; c += 2) total = 3 * total + p[r * columns + c];
  return total;
}

static NOINLINE int *either(int *a, int *b, int which) { return which ? a + 1 : b + 2; }

static NOINLINE void copy(void *to, const void *from, size_t bytes) { memcpy(to, from, bytes); }

static NOINLINE int swap_in(int *p, int value) {
  int old = __atomic_load_n(p, __ATOMIC_RELAXED);
  while (!__atomic_compare_exchange_n(p, &old, value, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {}
  return old;
}

int main(int argc, char **argv) {
  int planted = atoi(argv[1]), local[6], n = zero;
#define OVER(number) (n + (planted == number))
  fill(before, before + 16 + n, 100);
  fill(after, after + 16 + n, 200);
  fill(table, table + 10 + OVER(1), 1);
  fill(local, local + 6 + n, 7);
  backward(table - OVER(2), 10 + n + OVER(2));
  int digest = sum(table, 10 + OVER(3)) + sum(local, 6 + OVER(4));
  digest += strided(local, 2 + OVER(5), 3 + n);
  digest += either(table, local, n)[3 + OVER(6)] + either(table, local, !n)[8 + OVER(7)];
  pairs[3 + OVER(8)].value = 5;
  copy(table + 2, local, sizeof local + OVER(9));
  copy(table + 99, local, n);
  digest += swap_in(table + 9 + OVER(10), 4);
  digest += __atomic_fetch_add(local - OVER(11), 1, __ATOMIC_RELAXED);
  if (sum(before, 16) != 1720 || sum(after, 16) != 3320) return 255;
  return (unsigned)(digest + sum(table, 10) + pairs[3 + n].value) % 100;
}
