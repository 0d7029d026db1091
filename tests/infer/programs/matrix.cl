// Pointers in structs, which are passed by address and by value.
typedef struct { float *data; int rows, columns; } Matrix;

__attribute__((noinline)) static float *at(const Matrix *m, int row, int column) {
  return m->data + row * m->columns + column;
}

__attribute__((noinline)) static Matrix rows_from(Matrix m, int row) {
  Matrix rest = {at(&m, row, 0), m.rows - row, m.columns};
  return rest;
}

__attribute__((noinline)) static float product(const Matrix *a, const Matrix *b, int row, int column) {
  float sum = 0.0f;
  for (int k = 0; k < a->columns; ++k) sum += *at(a, row, k) * *at(b, k, column);
  return sum;
}

kernel void multiply(global float *left, global float *right, global float *out, local float *tile, int n) {
  Matrix a = {left, n, n}, b = {right, n, n}, c = {out, n, n}, cached = {tile, 1, n};
  int row = get_group_id(0), column = get_local_id(0);
  Matrix own = rows_from(a, row);
  *at(&cached, 0, column) = *at(&own, 0, column);
  barrier(CLK_LOCAL_MEM_FENCE);
  *at(&c, row, column) = product(&cached, &b, 0, column);
}
