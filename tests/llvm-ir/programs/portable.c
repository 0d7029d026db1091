// Plain C that every target compiles.
struct Particle { float position[3]; short kind; struct Particle *next; };
static const unsigned char weights[] = {3, 1, 4, 1, 5, 9, 2, 6};
int steps;

static unsigned mix(unsigned a, unsigned b) { return (a << 5 | a >> 27) ^ b * 0x9E3779B9u; }

unsigned checksum(const unsigned char *bytes, unsigned long length) {
  unsigned hash = 1;
  while (length--) hash = mix(hash, *bytes++ * weights[hash & 7]);
  return hash;
}

void advance(struct Particle *restrict to, const struct Particle *restrict from, float by) {
  *to = *from;
  for (int axis = 0; axis < 3; axis++) to->position[axis] += by * axis;
  switch (from->kind) {
  case 0: steps++; break;
  case 4: to->kind = -1; break;
  default: steps /= from->kind;
  }
}
