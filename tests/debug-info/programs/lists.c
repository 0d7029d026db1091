// Lists, trees and structs that point at each other, with most of what C puts in debug info.
struct List { struct List *next; int value; };
struct Tree { struct Tree *children[2]; unsigned depth : 5, marked : 1; };
struct Even;
struct Odd { struct Even *even; };
struct Even { struct Odd *odd; union { int whole; float part; }; };
typedef int (*Visitor)(const struct List *restrict, volatile struct Tree *);
enum Sign { NEGATIVE = -1, POSITIVE = 1 };

struct Even even;
struct Odd odd = {&even};
static enum Sign sign = POSITIVE;

static inline int square(int x) {
  int y = x * x;
  return y;
}

__attribute__((noinline)) int third(const struct List *restrict list, volatile struct Tree *tree) {
  static int calls;
  calls += tree->depth;
  return list->next->next->value + calls;
}

int sum(struct List *list, int count) {
  int squares[count], total = 0;
again:
  for (int i = 0; i < count && list; i++, list = list->next)
    total += squares[i] = square(list->value);
  if (list)
    goto again;
  return total * sign + squares[0];
}

int main(int count, char **arguments) {
  struct List c = {0, 30}, b = {&c, 20}, a = {&b, 10};
  struct Tree leaf = {{0, 0}, 0, 1};
  Visitor visit = third;
  sign = count > 5 ? NEGATIVE : sign;
  return visit(&a, &leaf) != 30 || sum(&a, 3) != 1500;
}
