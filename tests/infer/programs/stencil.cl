// Helpers that serve global, local and private memory alike.
__attribute__((noinline)) float blur(const float *row, int at, int width) {
  const float *left = row + (at > 0 ? at - 1 : at), *right = row + (at + 1 < width ? at + 1 : at);
  return (*left + 2.0f * row[at] + *right) * 0.25f;
}

__attribute__((noinline)) static void copy(float *to, const float *from, int count) {
  for (const float *end = from + count; from != end; ++from, ++to) *to = *from;
}

kernel void smooth(global const float *in, global float *out, local float *tile, int width) {
  int at = get_local_id(0);
  float window[8];
  copy(tile + at * 8, in + get_global_id(0) * 8, 8);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < 8; ++i) window[i] = blur(tile, at * 8 + i, width) - blur(in, at * 8 + i, width);
  window[0] = blur(window, at & 7, 8);
  copy(out + get_global_id(0) * 8, window, 8);
}
