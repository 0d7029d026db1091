// As HIP, where a kernel stores each global argument in a generic variable.
#include "spans.cu"
