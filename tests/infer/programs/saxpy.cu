// No helpers: all that there is to infer is in the kernels.
#include "device.h"

extern "C" __global__ void saxpy(float a, const float *x, float *y, int n) {
  for (int i = BLOCK * WIDTH + THREAD; i < n; i += WIDTH * 64) y[i] += a * x[i];
}

extern "C" __global__ void transpose(const float *in, float *out) {
  __shared__ float tile[16][17];
  int row = THREAD / 16, column = THREAD % 16;
  tile[row][column] = in[BLOCK * 256 + THREAD];
  __syncthreads();
  out[BLOCK * 256 + THREAD] = tile[column][row];
}
