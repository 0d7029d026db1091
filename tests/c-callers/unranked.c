// Passes and receives MLIR's UnrankedMemRefType.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  int32_t *allocated, *aligned;
  intptr_t offset, sizes[2], strides[2];
} View;

typedef struct {
  intptr_t rank;
  View *descriptor;
} Unranked;

void _mlir_ciface_transposed(Unranked *result, Unranked *u);

void _mlir_ciface_show(Unranked *u) {
  View *m = u->descriptor;
  printf("rank %td, %td x %td, skips %td, [1, 0] is %d\n", u->rank, m->sizes[0], m->sizes[1],
         m->aligned - m->allocated, m->aligned[m->offset + m->strides[0]]);
}

int main(void) {
  int32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
  View view = {numbers, numbers + 1, 2, {2, 3}, {3, 1}};
  Unranked given = {2, &view}, result;
  _mlir_ciface_transposed(&result, &given);
  _mlir_ciface_show(&result);
  free(result.descriptor);
}
