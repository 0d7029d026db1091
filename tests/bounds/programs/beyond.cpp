// Right accesses past what a declaration or an empty base class says.
struct Table { int count; int entries[]; };
extern "C" Table table;
extern "C" int section_start;

template <class Derived> struct Base {
  int get() { return static_cast<Derived *>(this)->value; }
};
struct Holder : Base<Holder> { int value; };

Holder holder = {{}, 42};
Holder *volatile unknown = &holder;
volatile int two = 2;

long first_two() { return *(long *)&section_start; }

int main() {
  return table.entries[two] + (&section_start)[two] + unknown->get() + (first_two() >> 32) - (4 + 7 + 42 + 6);
}
