// Workgroup memory, barriers, atomics, subgroups, and numbers of every width.
#version 460
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 8, local_size_y = 2) in;

layout(buffer_reference, scalar, buffer_reference_align = 4) buffer Word { uint value; };
layout(buffer_reference, scalar, buffer_reference_align = 8) coherent buffer Totals { uint64_t wide; int low; uint bits; uint winner; };
layout(buffer_reference, scalar) writeonly buffer Narrow { int8_t bytes[16]; uint16_t halves[16]; float16_t floats[16]; };
layout(push_constant) uniform Arguments { Word words; };

shared uint tile[16];
shared uint arrived;

void main() {
  uint me = gl_LocalInvocationIndex;
  if (me == 0) atomicStore(arrived, 0u, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsRelease);
  tile[me] = words[32 + me].value;
  memoryBarrierShared();
  barrier();
  atomicAdd(arrived, 1u);
  barrier();
  uint other = tile[15 - me];
  Totals totals = Totals(words + 64);
  atomicAdd(totals.wide, uint64_t(other) << 30);
  atomicMin(totals.low, -int(other));
  atomicXor(totals.bits, other);
  atomicCompSwap(totals.winner, 68u * 7u + 3u, arrived);
  Narrow narrow = Narrow(uint64_t(words) + 512ul);
  narrow.bytes[me] = int8_t(other) - int8_t(100);
  narrow.halves[me] = uint16_t(other) * 300us;
  narrow.floats[me] = float16_t(other) * 0.5hf;
  words[96 + me].value = subgroupInclusiveAdd(other) + subgroupBallotBitCount(subgroupBallot(other > 270))
      + subgroupBroadcastFirst(other) + uint(subgroupElect()) + uint(subgroupAny(me == 3)) + gl_SubgroupInvocationID;
}
