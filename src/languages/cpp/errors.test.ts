import { expect, test } from 'vitest';
import { compile } from '../compile';

function errorsOf(declarations, statements) {
  const source = `#define D __device__\n${declarations}\n__global__ void k(int *in) { ${statements} }`;
  return compile(source)
    .diagnostics.filter(({ severity }) => severity === 'error')
    .map(({ span, message }) => `${source.slice(span.start, span.end)}: ${message}`);
}

// biome-ignore format: one line for each case
test.each([
  ['template <class T> D T add(T a, T b) { return a + b; }', 'add(1, 2.f);', "add(1, 2.f): `add` cannot take `(int, float)`. No one choice of the template's arguments fits these."],
  ['template <int N> D void f() {}', 'f();', 'f(): `f` cannot take `()`. Nothing says what `N` is here.'],
  ['template <int N> D void f() {}', 'f<*in>();', "*in: A template's argument must be a constant, but this is known only when the kernel runs."],
  ['template <int N> D void f() { static_assert(N % 32 == 0, "whole warps"); }', 'f<48>();', 'N % 32 == 0: This `static_assert` fails: `whole warps`.'],
  ['static_assert(sizeof(long) == 4);', '', 'sizeof(long) == 4: This `static_assert` fails.'],
  ['template <class T> D T f(T x) { return x.y; }', 'f(1);', 'y: `int` has no member `y`.'],
  ['', 'if constexpr (*in) {}', '*in: The condition of `if constexpr` must be a constant.'],
  ['D void f(int &x) {}', 'f(1);', '1: `1` is not stored anywhere, but the parameter `x` of `f` is a reference to `int` that may change it.'],
  ['D void f(float &x) {}', 'f(in[0]);', 'in[0]: `in[0]` is `int`, but the parameter `x` of `f` is a reference to `float` that may change it.'],
  ['D void f(int a, int b) {}', 'f(1);', 'f(1): `f` takes 2 arguments, but is given 1.'],
  ['int f() { return 1; }', 'f();', "f(): `f` is a function of the host's, as it is not marked `__device__`."],
  ['D int f(int n) { return n ? f(n - 1) : 0; }', 'f(*in);', 'f(n - 1): `f` calls itself, and CUDA does not allow recursion. Use a loop.'],
  ['struct S { int value; };', 'S s; s.valeu = 1;', 'valeu: `S` has no member `valeu`. Did you mean `value`?'],
  ['struct S { D virtual int f() { return 1; } };', 'S s;', 'f: A `virtual` method is not supported. Use a template.'],
  ['struct S { int *p; D ~S() { *p = 1; } };', 'S s;', 's: `S` has a destructor, which is not supported.'],
  ['struct S { int a : 3; };', 'S s;', 'a: A bit-field is not supported. Use a whole integer.'],
  ['struct S { int &a; };', 'S s{*in};', 'a: A member that is a reference is not supported. Use a pointer.'],
  ['struct S { Tensor t; };', 'S s;', 'Tensor: `Tensor` is not a known type.'],
  ['', 'std::vector<int> v;', 'vector: `std::vector` is not supported in a kernel.'],
  ['', 'int *p = new int[4];', 'new: `new` is not supported in a kernel. Use an array.'],
  ['', 'int n = 0; [=] { n = 1; }();', 'n: `n` cannot be changed: it is `const`.'],
  ['D auto make(int n) { return [=] { return n; }; }', '*in = make(1)();', '=: `n` is used outside the call that declares it.'],
  ['D int a() { return 1; } D int b() { return 2; }', 'int (*f)() = a; f = b;', 'f = b: A pointer to a function cannot be changed here. Choose between the calls with an `if`.'],
  ['', '*in = 1; } *in = 2;', '}: This `}` closes nothing.'],
  ['template <int N> struct A { static const int v = A<N + 1>::v; };', '*in = A<0>::v;', 'A: This passes the limit of 64 templates and functions that need one another.'],
  ['template <int N> D int f() { return f<N + 1>(); }', 'f<0>();', 'f: This passes the limit of 64 templates and functions that need one another.'],
  ['constexpr int f(int n) { return f(n + 1); }', 'int a[f(0)];', 'f(n + 1): This passes the limit of 200 levels of nesting.'],
])('%s | %s', (declarations, statements, error) => expect(errorsOf(declarations, statements)).toEqual([error]));

// biome-ignore format: one line for each case
test.each([
  ['constexpr int f() { for (;;) {} }', 'int a[f()];'],
  ['template <int N, long P> struct A { static const int v = A<N - 1, 2 * P>::v + A<N - 1, 2 * P + 1>::v; }; template <long P> struct A<0, P> { static const int v = 1; };', '*in = A<40, 0>::v;'],
])('%s runs out of steps', (declarations, statements) =>
  expect(errorsOf(declarations, statements)[0]).toContain('the limit of 2,000,000 steps'));

// biome-ignore format: one line for each case
test.each([
  'torch::Tensor f(const torch::Tensor &x) { AT_DISPATCH(x.type(), "f", ([&] { g<scalar_t>(x); })); return x; }',
  'PYBIND11_MODULE(NAME, m) { m.def("f", &f); }',
  'REGISTER(float)\nREGISTER(int)\n',
  'std::vector<std::pair<int, float>> table{{1, 2.f}}; static std::mt19937 random(42); using Clock = std::chrono::steady_clock;',
  'class Timer : public Base<Timer> { std::string name; virtual ~Timer() = default; friend std::ostream &operator<<(std::ostream &, Timer &); };',
  'template <class T> requires std::integral<T> auto f(T x) -> std::optional<T> try { co_return x; } catch (...) { throw; }',
  'float big[1 << 28]; int count; dim3 block(16, 16);',
  'int main() { again: std::cout << R"(a $ @ ` b)" << std::vector<int>{n}.size(); goto again; }',
  '__device__ int unused(Unknown u) { return u.what(); }',
  'using namespace at; using std::cout; namespace fs = std::filesystem; typedef void (*Callback)(cudaStream_t);',
])('%s stops no kernel', (host) => expect(errorsOf(host, '*in = 1;')).toEqual([]));
