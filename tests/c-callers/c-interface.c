// Calls _mlir_ciface_ wrappers with a strided 2-D descriptor, and defines two for MLIR code to call.
#include <stdint.h>
#include <stdio.h>

typedef struct {
  int32_t *allocated, *aligned;
  intptr_t offset, sizes[2], strides[2];
} View;

typedef struct {
  int32_t *allocated, *aligned;
  intptr_t offset, size, stride;
} Line;

typedef struct {
  int32_t first;
  Line last_column;
  double half;
} Summary;

int32_t _mlir_ciface_element(intptr_t i, View *m, intptr_t j);
void _mlir_ciface_column(Line *result, View *m, intptr_t j);
void _mlir_ciface_summary(Summary *result, View *m);
void _mlir_ciface_show_both_ways(View *m);

// The data starts four elements in, so the allocated and aligned pointers differ.
static int32_t storage[4 + 24];

int32_t _mlir_ciface_show(int32_t label, View *m) {
  printf("view %d: allocated %td, aligned %td\n", label, m->allocated - storage, m->aligned - storage);
  for (intptr_t i = 0; i < m->sizes[0]; i++) {
    for (intptr_t j = 0; j < m->sizes[1]; j++)
      printf("%4d", m->aligned[m->offset + i * m->strides[0] + j * m->strides[1]]);
    printf("\n");
  }
  return label + 1;
}

void _mlir_ciface_transpose(View *result, View *m) {
  *result = (View){m->allocated, m->aligned, m->offset, {m->sizes[1], m->sizes[0]}, {m->strides[1], m->strides[0]}};
}

static void print_line(const Line *line) {
  printf("allocated %td, aligned %td, offset %td, size %td, stride %td:", line->allocated - storage,
         line->aligned - storage, line->offset, line->size, line->stride);
  for (intptr_t i = 0; i < line->size; i++)
    printf(" %d", line->aligned[line->offset + i * line->stride]);
  printf("\n");
}

int main(void) {
  int32_t *data = storage + 4;
  for (int i = 0; i < 24; i++)
    data[i] = i / 6 * 10 + i % 6;
  // Rows 1 and 3, columns 1, 3 and 5.
  View view = {storage, data, 7, {2, 3}, {12, 2}};

  printf("element %d\n", _mlir_ciface_element(1, &view, 2));

  Line line;
  _mlir_ciface_column(&line, &view, 1);
  print_line(&line);

  Summary summary;
  _mlir_ciface_summary(&summary, &view);
  printf("first %d, half %g\n", summary.first, summary.half);
  print_line(&summary.last_column);

  _mlir_ciface_show_both_ways(&view);
  return 0;
}
