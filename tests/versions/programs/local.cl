// At -O0 -g this has a local argument in an `optnone` kernel, a dot in a global's name, and OpenCL's convention.
kernel void k(global int *out, local int *given, constant int *table) {
  local int own[4];
  own[*table] = *given;
  *out = own[1];
}
