// A pointer into each space.
struct Node { global struct Node *next; local int *tile; constant float *table; };

kernel void walk(global struct Node *node, local int *tile, constant float *table) {
  int own = 1;
  private int *mine = &own;
  generic int *any = mine;
  node->next->tile[*any] = tile[0] + table[0];
}
