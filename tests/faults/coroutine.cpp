// For: `clang++ -std=c++20 -O1 -fno-exceptions -Xclang -disable-llvm-passes`, --infer-arg-attrs, `clang++ -O2`.
// Right: prints 42.
#include <coroutine>
#include <cstdio>
struct task { struct promise_type {
    task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {} void unhandled_exception() {} };
  std::coroutine_handle<promise_type> h; };
__attribute__((noinline)) task later(int *p) { co_await std::suspend_always{}; *p = 42; }
int main() { int x = 1; task t = later(&x); x = 2; t.h.resume(); std::printf("%d\n", x); t.h.destroy(); }
