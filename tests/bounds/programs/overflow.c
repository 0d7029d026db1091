// With `nsw` on the product, LLVM would delete `i >= 0`, on which the proof rests.
int table[64];
volatile int large = 65536, larger = 40000;

int main(void) {
  int a = large, b = larger;
  if (a < 0 || b < 0) return 1;
  int i = a * b;
  return i >= 0 && i < 64 ? table[i] : 0;
}
