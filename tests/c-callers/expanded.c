// Passes strided 2-D memrefs as expanded parameters, and receives one the same way.
#include <stdint.h>
#include <stdio.h>

int32_t scale(int32_t factor, int32_t *allocated, int32_t *aligned, intptr_t offset, intptr_t rows,
              intptr_t columns, intptr_t row_stride, intptr_t column_stride, int32_t bias);
void show_column(int32_t *allocated, int32_t *aligned, intptr_t offset, intptr_t rows,
                 intptr_t columns, intptr_t row_stride, intptr_t column_stride, intptr_t column);

// The data starts four elements in, so the allocated and aligned pointers differ.
static int32_t storage[4 + 24];

void show(int32_t *allocated, int32_t *aligned, intptr_t offset, intptr_t rows, intptr_t columns,
          intptr_t row_stride, intptr_t column_stride) {
  printf("allocated %td, aligned %td, offset %td, sizes %td %td, strides %td %td\n",
         allocated - storage, aligned - storage, offset, rows, columns, row_stride, column_stride);
  for (intptr_t i = 0; i < rows; i++) {
    for (intptr_t j = 0; j < columns; j++)
      printf("%5d", aligned[offset + i * row_stride + j * column_stride]);
    printf("\n");
  }
}

int main(void) {
  int32_t *data = storage + 4;
  for (int i = 0; i < 24; i++)
    data[i] = i / 6 * 10 + i % 6;

  show_column(storage, data, 7, 2, 2, 6, 1, 1);
  // Rows 1 and 3, columns 1, 3 and 5.
  printf("sum %d\n", scale(-10, storage, data, 7, 2, 3, 12, 2, 1));
  // The first row, backwards and as a column.
  printf("sum %d\n", scale(2, storage, data, 5, 6, 1, -1, 6, 100));
  printf("sum %d\n", scale(0, storage, data, 0, 0, 6, 6, 1, 0));
  show(storage, data, 0, 4, 6, 6, 1);
  return 0;
}
