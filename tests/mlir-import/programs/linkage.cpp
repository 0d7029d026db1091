// Comdats, aliases, constructors, virtual calls and inline assembly.
extern "C" int printf(const char *, ...);

struct Shape {
  virtual ~Shape() {}
  virtual int area() const = 0;
};
struct Square : Shape {
  int side;
  explicit Square(int side);
  int area() const override { return side * side; }
};
Square::Square(int side) : side(side) {}
void operator delete(void *, decltype(sizeof 0)) noexcept {}

template <class T> inline T count = printf("counter\n");
template <class T> struct Counter {
  [[gnu::noinline]] static T &next(T &step) { return count<T> += step; }
};

inline Square &unit() {
  static Square one(1);
  return one;
}

extern "C" int twice(int x) {
  asm volatile("" : "+r"(x) : : "memory");
  asm volatile("nop");
  return 2 * x;
}
extern "C" int doubled(int) __attribute__((alias("twice")));
[[gnu::used, gnu::section(".data.kept")]] static int kept = 3;
[[gnu::weak]] int fallback = 4;
Square big(12);

int main() {
  int step = 2;
  const Shape *shapes[] = {&big, &unit()};
  for (auto *shape : shapes) printf("%d\n", shape->area());
  printf("%d %d\n", Counter<int>::next(step), doubled(fallback));
}
