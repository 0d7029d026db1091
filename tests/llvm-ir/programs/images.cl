// Images, samplers, vectors, local memory and atomics.
typedef struct { float3 centre; int count; } Cluster;
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
constant float taps[3] = {0.25f, 0.5f, 0.25f};
global int launches;

kernel void blur(read_only image2d_t from, write_only image2d_t to, sampler_t own) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float4 sum = read_imagef(from, own, at);
  for (int i = 0; i < 3; i++) sum += taps[i] * read_imagef(from, nearest, at + (int2)(i - 1, 0));
  write_imagef(to, at, sum.wzyx / 2);
}

static void bump(int *anywhere) { *anywhere += 1; }

__attribute__((reqd_work_group_size(64, 1, 1), vec_type_hint(float4)))
kernel void histogram(global const uchar *restrict data, volatile global int *bins, local int *scratch, Cluster cluster, constant float *scale) {
  local int seen[16];
  int own = cluster.count;
  seen[get_local_id(0) & 15] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&seen[data[get_global_id(0)] & 15]);
  bump(&own);
  bump(scratch ? scratch : seen + 3);
  bump(&launches);
  atomic_add(bins, seen[2] + own + (int)(*scale * cluster.centre.y));
}
