// Descriptors beside buffer references. The host of these tests binds none, so it is not run.
#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 32) in;

layout(buffer_reference, std430) readonly buffer Source { vec4 at[]; };
layout(set = 0, binding = 1, std140) uniform Settings { Source source; mat4 transform; float gains[4]; bool is_on; };
layout(set = 1, binding = 0, std430) restrict buffer Sink { uint length; vec4 at[]; } sinks[];

void main() {
  uint i = gl_GlobalInvocationID.x, which = gl_WorkGroupID.y % gl_NumWorkGroups.y;
  if (is_on && i < sinks[0].at.length()) sinks[nonuniformEXT(which)].at[i] = transform * source.at[i] * gains[i & 3u];
}
