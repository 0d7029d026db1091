// Static members, templates, inheritance, namespaces and a lambda.
namespace shapes {
template <class T, int N> struct Chain {
  static const int length = N;
  static int count;
  T values[N];
  Chain *next;
  virtual T at(int i) const { return values[i]; }
};
template <class T, int N> int Chain<T, N>::count = 3;
enum class Color : unsigned char { Red, Green = 200 };
int made;
template <int *Counter, class... Rest> int bump(Rest... rest) { return (*Counter += ... += rest); }
} // namespace shapes

using namespace shapes;
using shapes::made;

class Pair : public Chain<int, 2> {
  int Pair::*field = nullptr;

public:
  Color color = Color::Green;
  struct Inner { Pair *outer; } inner{this};
};

int use(Pair &pair, Pair &&other) {
  auto add = [&](int x) { return x + pair.values[0] + Pair::length; };
  return add(other.at(1)) + Pair::count + bump<&made>(1, 2L);
}

int main() {
  Pair pair{};
  return use(pair, Pair{}) != 8;
}
