// A blur and a reduction, with helpers. The benchmark repeats this file, as it does table.c.
typedef struct { float *data; int width, height; } image_N;

__attribute__((noinline)) static float *pixel_N(const image_N *image, int x, int y) {
  x = x < 0 ? 0 : x >= image->width ? image->width - 1 : x;
  y = y < 0 ? 0 : y >= image->height ? image->height - 1 : y;
  return image->data + y * image->width + x;
}

static float around_N(const image_N *image, int x, int y, int radius) {
  float sum = 0;
  for (int dy = -radius; dy <= radius; dy++)
    for (int dx = -radius; dx <= radius; dx++) sum += *pixel_N(image, x + dx, y + dy);
  return sum / ((2 * radius + 1) * (2 * radius + 1));
}

static void reduce_N(float *values, int own, int count) {
  for (int step = count / 2; step > 0; step /= 2) {
    if (own < step) values[own] += values[own + step];
    __builtin_amdgcn_s_barrier();
  }
}

kernel void blur_N(global float *in, global float *out, local float *tile, int width, int height, int radius) {
  int tx = __builtin_amdgcn_workitem_id_x(), ty = __builtin_amdgcn_workitem_id_y();
  int x = __builtin_amdgcn_workgroup_id_x() * 16 + tx, y = __builtin_amdgcn_workgroup_id_y() * 16 + ty;
  image_N source = {in, width, height}, result = {out, width, height}, near = {tile, 16, 16};
  *pixel_N(&near, tx, ty) = around_N(&source, x, y, radius);
  __builtin_amdgcn_s_barrier();
  float sharp = 2 * *pixel_N(&near, tx, ty) - around_N(&near, tx, ty, 1);
  reduce_N(tile, ty * 16 + tx, 256);
  *pixel_N(&result, x, y) = sharp - tile[0] / 256;
}
