// Every kind of number, vector and atomic operation. It prints what it computes.
#include <stdatomic.h>
#include <stdint.h>
int printf(const char *, ...);

typedef float float4 __attribute__((vector_size(16)));
typedef int16_t short8 __attribute__((vector_size(16)));
struct __attribute__((packed)) Header { uint8_t kind; uint32_t length : 20, flags : 12; double weight; };
union Bits { float number; uint32_t word; };

const double edges[] = {0.1, -0.0, 1e308, 4.9e-324, __builtin_inf(), __builtin_nan("0x123"), __builtin_nans("7")};
const float small_edges[] = {0.1f, 1e-45f, -__builtin_inff(), __builtin_nanf("0x55"), __builtin_nansf("3")};
long double extended = 1.0L / 3;
__float128 quad = 1.0Q / 7;
_Float16 half = 0.333f16;
__bf16 brain = (__bf16)1.5f;
unsigned __int128 wide = (unsigned __int128)0xFEDCBA9876543210 << 64 | 5;
_BitInt(200) wider = -1234567890123456789012345678901234567890123456789wb;
struct Header header = {1, 70000, 9, 2.5};
short8 lanes = {1, -2, 3, -4, 5, -6, 7, -8};
_Atomic int counter;
_Atomic float level;
volatile int seed = 37;

static float4 blend(float4 a, float4 b) { return __builtin_shufflevector(a, b, 0, 5, 2, 7) * a[seed & 3] + 1.0f; }

float dot(const float *restrict a, const float *restrict b, int n) {
#pragma float_control(precise, off)
  float sum = 0;
  for (int i = 0; i < n; i++) sum += a[i] > 0 ? a[i] * b[i] : -b[i];
  return sum;
}

void clamp(short *out, const int *in, unsigned long n) {
  out = __builtin_assume_aligned(out, 2);
  for (unsigned long i = 0; i < n; i++) out[i] = in[i] > 99 ? 99 : in[i] / 4;
}

static int atomics(void) {
  int expected = 5;
  atomic_store_explicit(&counter, 3, memory_order_release);
  atomic_fetch_add(&counter, 2);
  while (!atomic_compare_exchange_weak_explicit(&counter, &expected, 12, memory_order_acq_rel, memory_order_acquire)) {}
  atomic_fetch_xor_explicit(&counter, 1, memory_order_relaxed);
  __atomic_fetch_max(&expected, 8, __ATOMIC_RELAXED);
  level += 1.5f;
  atomic_signal_fence(memory_order_seq_cst);
  atomic_thread_fence(memory_order_acquire);
  return atomic_exchange(&counter, 0) + expected;
}

int main(void) {
  float4 v = blend((float4){1, 2, 3, 4}, (float4){5, 6, 7, seed});
  float a[] = {1, -2, 3, 4, 5, 6, 7, 8, 9}, b[9] = {2, 2, 2};
  int in[40], product;
  short out[40];
  _Complex double z = __builtin_complex(1.0, (double)seed) + 2;
  for (int i = 0; i < 40; i++) in[i] = i * seed;
  clamp(out, in, 40);
  __builtin_nontemporal_store(seed, in);
  header.flags += seed;
  lanes = (lanes > 0) & (lanes << 2);
  printf("%g %g %g %d %d %d\n", v[1], v[3], dot(a, b, 9), out[2], out[39], lanes[4]);
  printf("%.18Lg %a %x %u %g\n", extended * seed, edges[seed % 4], (union Bits){small_edges[seed % 5]}.word, header.flags, __imag__ z);
  printf("%llx %d %d\n", (unsigned long long)(wide * seed >> 70), (int)(wider >> 150), atomics());
  printf("%d %d %d\n", __builtin_mul_overflow(seed, 1 << 30, &product), __builtin_popcount(seed), __builtin_bswap32(seed) > 9u);
}
