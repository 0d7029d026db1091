// Kernels with 32-bit indices, whose extents are exact.
#define KERNEL extern "C" __attribute__((global)) void
#define ID(axis) (__nvvm_read_ptx_sreg_ctaid_##axis() * __nvvm_read_ptx_sreg_ntid_##axis() + \
                  __nvvm_read_ptx_sreg_tid_##axis())

KERNEL saxpy(int n, float a, const float *x, float *y) {
    int i = ID(x);
    if (i < n) y[i] += a * x[i];
}

KERNEL matmul(int m, int n, int k, const float *a, const float *b, float *c) {
    int row = ID(y), column = ID(x);
    if (row >= m || column >= n) return;
    float sum = 0;
    for (int i = 0; i < k; i++) sum += a[row * k + i] * b[i * n + column];
    c[row * n + column] = sum;
}

KERNEL stencil(int height, int width, const float *in, float *out) {
    int row = ID(y), column = ID(x), i = row * width + column;
    if (row > 0 && row < height - 1 && column > 0 && column < width - 1)
        out[i] = in[i - width] + in[i - 1] + in[i] + in[i + 1] + in[i + width];
}

// A row times a column, by pointers that move on.
KERNEL dot(int n, int stride, const float *row, const float *column, float *out) {
    float sum = 0;
    for (int i = 0; i < n; i++, row++, column += stride) sum += *row * *column;
    *out = sum;
}
