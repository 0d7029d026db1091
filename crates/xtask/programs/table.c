// A hash table of words. The benchmark repeats this file, with a number in place of each name's last letter.
int printf(const char *format, ...);
void *calloc(unsigned long count, unsigned long size);
void free(void *block);

struct entry_N { struct entry_N *next; char key[24]; long count; double weight; };
struct table_N { struct entry_N **buckets; unsigned size, used; };

static unsigned hash_N(const char *key) {
  unsigned hash = 2166136261u;
  while (*key) hash = (hash ^ (unsigned char)*key++) * 16777619u;
  return hash;
}

static int same_N(const char *a, const char *b) {
  while (*a && *a == *b) a++, b++;
  return *a == *b;
}

struct entry_N *find_N(struct table_N *table, const char *key, int create) {
  struct entry_N **slot = &table->buckets[hash_N(key) % table->size];
  for (; *slot; slot = &(*slot)->next)
    if (same_N((*slot)->key, key)) return *slot;
  if (!create || !(*slot = calloc(1, sizeof **slot))) return 0;
  for (int at = 0; at < 23 && key[at]; at++) (*slot)->key[at] = key[at];
  table->used++;
  return *slot;
}

int grow_N(struct table_N *table) {
  unsigned size = table->size * 2 + 1;
  struct entry_N **buckets = calloc(size, sizeof *buckets);
  if (!buckets) return -1;
  for (unsigned at = 0; at < table->size; at++)
    for (struct entry_N *entry = table->buckets[at], *next; entry; entry = next) {
      struct entry_N **slot = &buckets[hash_N(entry->key) % size];
      next = entry->next, entry->next = *slot, *slot = entry;
    }
  free(table->buckets);
  table->buckets = buckets, table->size = size;
  return 0;
}

double run_N(struct table_N *table, const char **commands) {
  double total = 0;
  for (const char *command; (command = *commands); commands++) {
    struct entry_N *entry = find_N(table, command + 1, *command == '+');
    if (!entry) continue;
    switch (*command) {
    case '+': entry->count++; break;
    case '-': entry->count -= entry->count > 0; break;
    case '*': entry->weight = entry->weight * 0.5 + entry->count; break;
    default: printf("table_N: %s has %ld\n", entry->key, entry->count);
    }
    total += entry->weight;
    if (table->used > table->size && grow_N(table)) break;
  }
  return total;
}
