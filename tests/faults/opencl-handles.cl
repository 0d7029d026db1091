// For: clang for AMDGPU and NVPTX, `mlir-translate --import-llvm`, which drops the kernel's lists.
// Right: the `!kernel_arg_addr_space` that clang wrote.
__attribute__((overloadable)) int enqueue_marker(queue_t, uint, const clk_event_t *, clk_event_t *);

__attribute__((noinline)) float4 sample(read_only image2d_t image, sampler_t sampler) {
  return read_imagef(image, sampler, (int2)(0, 0));
}

kernel void k(global float4 *out, read_only image2d_t image, sampler_t sampler, queue_t queue) {
  *out = sample(image, sampler);
  enqueue_marker(queue, 0, 0, 0);
}
