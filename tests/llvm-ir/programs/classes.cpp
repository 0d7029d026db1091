// Templates, virtual calls and pointers to members. It prints what it computes.
extern "C" int printf(const char *, ...);
inline void *operator new(unsigned long, void *place) noexcept { return place; }
void operator delete(void *) noexcept {}
void operator delete(void *, unsigned long) noexcept {}

struct Shape { virtual ~Shape() = default; virtual double area() const { return 0; } int id = 7; };
struct Named { virtual const char *name() const { return "shape"; } };
struct Square : virtual Shape, Named {
  explicit Square(double side) : side(side) {}
  double area() const override { return side * side; }
  const char *name() const override { return "square"; }
  double scaled(int by) const { return by * side; }
  double side;
};
struct Tile final : Square { Tile(); };
Tile::Tile() : Square(0.5) {}

template <class T, int N> struct Stack {
  void push(const T &value) { new (items + size++) T(value); }
  template <class F> void each(F &&visit) const { for (int i = 0; i < size; i++) visit(items[i]); }
  static inline int made = N;
  T items[N]{};
  int size = 0;
};

int table[4] = {1, 2, 3, 4};
// An older clang takes no pointer into an array as a template's argument.
#define CELL (__clang_major__ < 18 ? 0 : 2)
template <double (Square::*Method)(int) const, int *Cell> double apply(const Square &square) { return (square.*Method)(*Cell); }
enum class Colour : unsigned char { Red, Green };
struct Logger { Logger() { printf("started\n"); } } logger;
inline int &calls() { static int count = 10; return count; }
[[gnu::noinline]] Stack<long, 5> filled(bool twice, Colour colour) {
  Stack<long, 5> stack;
  for (int cell : table) stack.push(cell * (twice ? 2 : 1) + int(colour));
  return stack;
}

int main() {
  Square square(3);
  Tile tile;
  const Shape *volatile shapes[] = {&square, &tile};
  const Named *volatile named = &tile;
  double (Shape::*volatile measure)() const = &Shape::area;
  long total = Stack<long, 5>::made;
  filled(true, Colour::Green).each([&](long cell) { total += cell; ++calls(); });
  auto [first, second, third, fourth] = table;
  printf("%g %g %s %d\n", shapes[0]->area(), (shapes[1]->*measure)(), named->name(), shapes[1]->id);
  printf("%ld %d %g %d\n", total, calls(), apply<&Square::scaled, table + CELL>(square), first + fourth);
}
