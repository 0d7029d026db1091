// Pointer types that refer to each other, arrays of pointers, casts, and Vulkan's memory model.
#version 460
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(local_size_x = 1) in;

layout(buffer_reference) buffer Tree;
layout(buffer_reference) buffer Leaf;
struct Link { Tree tree; int weight; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Tree { Leaf leaves[2]; Link up; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Leaf { Tree owner; volatile int value; workgroupcoherent int seen; };
layout(push_constant) uniform Arguments { uvec2 address; int count; };

Tree root;

Leaf pick(restrict Tree tree, bool second) { return second ? tree.leaves[1] : tree.leaves[0]; }
int both(Leaf pair[2]) { return pair[0].value + pair[1].value; }
void advance(inout Leaf leaf, out Link link) { link = leaf.owner.up; leaf += 1; }

void main() {
  root = Tree(uint64_t(Tree(address)) + 256ul);
  restrict Leaf leaf = Leaf(root) + 4;
  root.up = Link(root, 11);
  for (int i = 0; i < 2; ++i) {
    root.leaves[i] = leaf + i;
    root.leaves[i].owner = root;
  }
  Link link;
  Leaf cursor = pick(root, false);
  advance(cursor, link);
  cursor.seen = both(root.leaves) + link.tree.leaves[0].value + link.weight + int(uvec2(cursor) == uvec2(pick(root, count > 1)));
}
