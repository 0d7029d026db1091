// Every kind of control flow, with the jumps that MLIR's regions cannot hold.
#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 4) in;

layout(buffer_reference, std430) buffer Words { int at[]; };
layout(push_constant) uniform Arguments { Words words; int count; };

int collatz(int n) {
  int steps = 0;
  while (true) {
    if (n <= 1) return steps;
    n = n % 2 == 0 ? n / 2 : 3 * n + 1;
    ++steps;
  }
  return -1;
}

int classify(int n) {
  int score = 0;
  switch (n % 7) {
    case 0: score += 1;
    case 1: score += 10; break;
    case 2: case 3: if (n > 200) break; score = 100; break;
    default: score = -1;
    case 5: score *= 3; break;
    case 6: return 66;
  }
  return score;
}

bool noted(inout int notes, int n) { notes += n; return n % 3 == 0; }

void main() {
  int me = int(gl_LocalInvocationIndex), seed = words.at[32 + me], sum = 0, notes = 0;
  [[dont_unroll]] for (int i = 0; i < 20 && sum < 5000; ++i) {
    if (i == count) continue;
    [[dependency_length(2)]] for (int j = 0; j < i; ++j) {
      if (j * i > 100) break;
      switch (j) { case 2: continue; case 4: sum += 2; break; }
      sum += classify(seed + j);
    }
    if (noted(notes, i) || i > 10 && noted(notes, seed + i)) ++sum;
  }
  do { [[flatten]] if (sum % 2 == 0) sum /= 2; else if (sum > 9) sum -= 9; else break; } while (sum > 50 || noted(notes, 1));
  do { notes++; } while (false);
  for (;;) { if (++notes % 5 == 0) break; }
  for (int i = 0; i < count; i += noted(notes, i) ? 2 : 1) { sum++; }
  if (me == 3) { words.at[64 + me] = sum; return; } else { sum += collatz(seed); }
  words.at[64 + me] = sum + 1000 * notes;
}
