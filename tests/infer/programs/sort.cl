// Recursion, returned pointers, null, and a pointer that is passed by address.
__attribute__((noinline)) static void swap(int *a, int *b) {
  int kept = *a;
  *a = *b;
  *b = kept;
}

__attribute__((noinline)) static int *least(int *begin, int *end) {
  if (begin == end) return 0;
  int *rest = least(begin + 1, end);
  return rest && *rest < *begin ? rest : begin;
}

__attribute__((noinline)) static void emit(int **cursor, int value) { *(*cursor)++ = value; }

kernel void sort_runs(global int *keys, global int *sorted, local int *scratch, int run) {
  int *own = scratch + get_local_id(0) * run, *cursor = sorted + get_global_id(0) * run;
  for (int i = 0; i < run; ++i) swap(own + i, keys + get_global_id(0) * run + i);
  for (int *next = own; next != own + run; ++next) {
    swap(next, least(next, own + run));
    emit(&cursor, *next);
  }
  *least(keys, keys + run) = 0;
}
