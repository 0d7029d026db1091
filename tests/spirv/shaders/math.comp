// Vectors, matrices, structs, constants, and GLSL's library.
#version 460
#extension GL_EXT_buffer_reference : require
layout(local_size_x_id = 7, local_size_y = 1) in;
layout(constant_id = 10) const int LENGTH = 3;
layout(constant_id = 11) const bool FLIP = true;
layout(constant_id = 12) const float SCALE = 0.5;
const int TWICE = LENGTH * 2 + 1;
const ivec2 PAIR = ivec2(LENGTH, 9);

struct Body { vec3 position; float mass; mat2 spin; uint tags[2]; };
layout(buffer_reference, std430) buffer Data { uint words[32]; layout(row_major) mat3 turn; Body bodies[2]; vec4 results[16]; };
layout(push_constant) uniform Arguments { Data data; int count; };

const float WEIGHTS[2][2] = {{1.0, 2.0}, {3.5, -4.0}};
const Body REST = Body(vec3(1, 2, 3), 4.0, mat2(1.0), uint[2](5u, 6u));
float total = 1.5;

void split(float x, out float whole, inout vec2 rest) { rest += modf(x, whole); }

void main() {
  uint u = data.words[20], carry, high, low;
  int s = -int(data.words[21]), exponent;
  float x = float(u) / 7.0, whole, window[TWICE];
  vec3 v = vec3(x, s, count);
  mat3 m = outerProduct(v, v.zyx) + mat3(2.0);
  data.turn = transpose(m) * m * 0.25;
  Body body = REST;
  body.position = cross(normalize(v), m * v) + v * m;
  body.tags[count & 1] = packHalf2x16(v.xy) ^ packUnorm4x8(vec4(fract(x)));
  data.bodies[1] = body;
  Body copy = data.bodies[1];
  for (int i = 0; i < window.length(); ++i) window[i] = WEIGHTS[i & 1][count & 1] * SCALE;
  vec2 rest = vec2(0);
  split(x, whole, rest);
  umulExtended(u, 0xfffffff1u, high, low);
  precise float exact = x * x + whole;
  mediump float rough = x + 1.0;
  total += determinant(copy.spin) + inverse(copy.spin)[1][1] + dot(v, v) + length(v) + distance(v, v.yzx);
  data.results[0] = vec4(total, exact, rough, window[LENGTH]);
  data.results[1] = vec4(sin(x), pow(x, 0.5), atan(x, 2.0), mod(x, 3.0));
  data.results[2] = vec4(mix(v, v.yxz, 0.25), smoothstep(0.0, 99.0, x));
  data.results[3] = vec4(mix(v, -v, lessThan(v, vec3(0))), frexp(x, exponent));
  data.results[4] = vec4(refract(normalize(v), vec3(0, 1, 0), 0.5), ldexp(x, exponent));
  data.results[5] = vec4(bitCount(u), findMSB(s), findLSB(u), bitfieldExtract(s, 2, 5));
  data.results[6] = vec4(uaddCarry(u, low, carry), carry, high, bitfieldInsert(u, 5u, 1, 3));
  data.results[7] = vec4(any(isnan(v)), all(notEqual(v, v.yzx)), FLIP ? PAIR.x : PAIR.y, body == copy);
  data.results[8] = vec4(clamp(s, -9, 9), abs(s) >> 1u, u + s, v[count % 3]);
  data.results[9] = vec4(rest, double(x) * 3.0lf, floatBitsToInt(x) & int(gl_WorkGroupSize.x));
}
