// What no analysis can know: pointers from global memory, and a choice of space at run time.
#include "device.h"

struct Node { Node *next; float weight; };

extern "C" __global__ void weigh(Node *const *heads, float *out, bool stage) {
  __shared__ float staged[64];
  float *sums = stage ? staged : out;
  sums[THREAD] = 0;
  for (const Node *node = heads[THREAD]; node; node = node->next) sums[THREAD] += node->weight;
  __syncthreads();
  if (stage) out[THREAD] = staged[63 - THREAD];
}
