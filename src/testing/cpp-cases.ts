/**
 * C++ and what it gives, a case on each line: the value, then declarations, then after `|>` a kernel's statements. `D`
 * marks a device function, `R(x)` gives the result, and `in` holds 3, 1, 4, 1, 5, 9, 2, 6.
 */
const TABLE = `
7 template <class T> D T add(T a, T b) { return a + b; } |> R(add(in[0], in[2]))
35 template <typename T, int N = 10> D T times(T a) { return a * N; } |> R(times(3) + times<int, 5>(1))
3 template <class To, class From> D To as(From x) { return To(x); } |> R(as<int>(3.9f))
12 template <class T> D int f(T) { return 1; } template <> D int f<float>(float) { return 2; } |> R(f(1) * 10 + f(1.f))
21 template <class T> D int f(T) { return 1; } template <> D int f(double) { return 2; } |> R(f(1.0) * 10 + f(1.f))
123 template <class T> D int f(T) { return 1; } template <class T> D int f(T *) { return 2; } D int f(float) { return 3; } |> R(f(1) * 100 + f(in) * 10 + f(1.f))
9 template <class T, int N> D T last(T (&a)[N]) { return a[N - 1]; } |> int a[3] = {7, 8, 9}; R(last(a))
4 template <class T> D T at(const volatile T *p, int i) { return p[i]; } |> R(at(in, 2))
6 template <int N> D int sum() { return N + sum<N - 1>(); } template <> D int sum<0>() { return 0; } |> R(sum<3>())
10 template <int N> D int sum() { if constexpr (N == 0) return 0; else return N + sum<N - 1>(); } |> R(sum<4>())
5 template <class T> D T twice(T); template <class U> D U twice(U x) { return 2 * x; } |> R(twice(2.5))
8 D int f(int a, int b = 5); D int f(int a, int b) { return a + b; } |> R(f(3))
120 template <int N> struct F { static constexpr int value = N * F<N - 1>::value; }; template <> struct F<0> { enum { value = 1 }; }; |> R(F<5>::value)
321 template <class A, class B> struct K { static const int v = 1; }; template <class A> struct K<A, A> { static const int v = 2; }; template <class A> struct K<A *, int> { static const int v = 3; }; |> R(K<int, float>::v + 10 * K<int, int>::v + 100 * K<float *, int>::v)
7 template <class T> struct Add { D T operator()(T a, T b) const { return a + b; } }; template <template <class> class Op, class T> D T go(T a, T b) { return Op<T>()(a, b); } |> R(go<Add>(3, 4))
4 template <class T, int N> struct V { T e[N]; }; template <class T, int N> D int size(const V<T, N> &) { return N; } |> V<V<int, 2>, 4> v{}; V<int, (8 > 2) + (8 >> 2)> w; R(size(v) + size(w) - 3)
8 template <class T> struct B { T v; }; template <class T> D T in2(B<B<T>> b) { return b.v.v; } |> B<B<int>> b{{8}}; R(in2(b))
8 template <class T> struct Acc { using type = T; }; template <> struct Acc<char> { typedef long type; }; template <class T> using acc_t = typename Acc<T>::type; |> R(sizeof(acc_t<char>))
6 struct S { template <int N> D static int get() { return N; } template <class T> D T id(T x) { return x; } }; template <class T> D int f(T s) { return T::template get<4>() + s.template id<int>(2); } |> R(f(S{}))
10 template <class... Ts> D int sum(Ts... xs) { return (xs + ... + 0); } |> R(sum(1, 2, 3, 4) + sum())
9 template <class T> D T top(T a) { return a; } template <class T, class... Rest> D T top(T a, Rest... rest) { T b = top(rest...); return a > b ? a : b; } |> R(top(in[0], in[5], in[2], 1))
35 template <int... Ns> D int f() { return sizeof...(Ns) * 10 + (... - Ns); } |> R(f<8, 2, 1>())
12 template <class T> D typename std::enable_if<std::is_integral<T>::value, int>::type f(T) { return 1; } template <class T, std::enable_if_t<std::is_floating_point_v<T>, int> = 0> D int f(T) { return 2; } |> R(f(1) * 10 + f(1.0))
12 template <class T, class = void> struct H : std::false_type {}; template <class T> struct H<T, std::void_t<typename T::tag>> : std::true_type {}; struct A { using tag = int; }; |> R(10 * H<A>::value + 2 + H<int>::value)
8 |> R(sizeof(std::conditional_t<std::is_same<size_t, unsigned long>::value, double, char>))
3 template <class T> constexpr T three = T(3); template <> constexpr char three<char> = 0; |> R(three<float> + three<char>)
12 D int f(std::true_type) { return 1; } D int f(std::false_type) { return 2; } |> R(f(std::is_same<int, int>{}) * 10 + f(std::is_pointer<int>()))
5 constexpr int lg(int n) { return n < 2 ? 0 : 1 + lg(n / 2); } |> constexpr int n = lg(32); int a[n]; R(sizeof a / sizeof *a)
128 D constexpr unsigned up(unsigned n) { unsigned p = 1; while (p < n) p <<= 1; return p; } static_assert(up(5) == 8, "no"); |> R(up(100) + up(in[1]) - 1)
13 D void swap2(int &a, int &b) { int t = a; a = b; b = t; } |> int x = 3, y = 1; swap2(x, y); R(10 * x + y)
7 |> int i = 0; int &r = out[i]; i = 1; r = 7;
9 D void inc(int &x) { x++; } D void twice(int &x) { inc(x); inc(x); } |> int a = 5; int &b = a; twice(b); int c[2] = {0, 0}; twice(c[in[1]]); R(a + c[1])
3 D int f(int &i, const int *p) { i = 5; return *p; } |> int i = 0; i += in[1] - 1; R(f(i, in + i))
5 D int f(const int &a, int &b) { b = 5; return a; } |> int x = 1; R(f(x, x))
4 D void set(int *&p, int *q) { p = q; } |> int *p = nullptr; set(p, in + 2); R(p != nullptr ? *p : 0)
6 D void add(int &x) { atomicAdd(&x, 6); } |> out[0] = 0; add(out[0]);
1065353216 |> float f = 1; R(reinterpret_cast<int &>(f) + (int &)f - *reinterpret_cast<const int *>(&f))
5 |> const int *p = in; R(static_cast<int>(2.9) + int(1.5f) + unsigned(1) + *const_cast<int *>(p + 1) + int{} + size_t(0))
20 |> auto a = 1.0; auto *p = in; const auto &r = in[0]; decltype(a) b = r; R(sizeof a + sizeof p + b + sizeof(1 < 2))
16 struct P { int *p; char c; }; |> R(sizeof(P))
1 |> size_t i = 1ul << 32; R((i >> 32) * (sizeof(int) - 5 > 0xffffffffu) * in[i - 4294967295ul])
1000003 |> R(1'000'000 + (true and not false) + sizeof('a') + alignof(char))
21 enum class Op : unsigned char { A, B = 20 }; enum Plain { X = 1 }; template <Op O> D int f() { return O == Op::B ? int(O) : 0; } |> R(f<Op::B>() + Plain::X)
6 namespace a { namespace b { constexpr int n = 2; D int f() { return n; } } } namespace c = a::b; namespace a::b { D int g() { return f(); } } using namespace a; using c::g; |> R(b::n + c::f() + ::g())
3 namespace n { struct S { int v; }; D int get(S s) { return s.v; } } namespace { extern "C" { const int c = 3; } } |> R(get(n::S{c}))
34 struct P { int a, b; D P(int x, int y = 4) : b(y), a{x} {} D int both() const { return 10 * a + this->b; } }; |> P p(3); R(p.both())
12 struct P { int a = 1, b = 2; }; |> P p; P q{5}; P r[2]; R(p.a + p.b + q.a + q.b + r[1].b)
7 struct P { int a; D P() : P(7) {} D explicit P(int x) { a = x; } }; struct Q { P p; }; |> Q q[2]; R(q[1].p.a)
25 struct P { int a, b; D P(int a, int b) : a(a), b(b) {} }; D P make() { return {1, 2}; } D int f(P p) { return p.b; } |> P p = make(); p = {p.b, 0}; P two[] = {{1, 1}, P(1, 2)}; R(10 * p.a + f({0, 3}) + two[1].b)
9 class C { int n = 0; public: D C &add(int x) { n += x; return *this; } D int get() const; }; D int C::get() const { return n; } |> C c; c.add(2).add(3); c.add(4); R(c.get())
6 template <class T> struct C { T v; D T twice(); D static T one(); }; template <class U> D U C<U>::twice() { return 2 * v; } template <class T> D T C<T>::one() { return 0; } |> R(C<int>{3}.twice() + C<int>::one())
13 struct A { int e[2]; D int &operator[](int i) { return e[i]; } D const int &operator[](int i) const { return e[i]; } }; |> A a; a[0] = 1; a[1] = 2; a[1]++; const A &c = a; R(10 * c[0] + c[1])
46 D float2 operator+(float2 a, float2 b) { return {a.x + b.x, a.y + b.y}; } D void operator*=(float2 &a, float k) { a.x *= k; a.y *= k; } |> float2 v = float2{1, 1} + make_float2(1, 2); v *= 2; R(10 * v.x + v.y)
2 struct V { int v; friend D bool operator<(const V &a, const V &b) { return a.v < b.v; } D V operator-() const { return {-v}; } D V &operator++() { ++v; return *this; } D V operator++(int) { return {v++}; } }; |> V a{0}; ++a; a++; R(std::max(a, -a).v)
5 template <class T> struct Sm { D operator T *() { __shared__ int raw[4]; return (T *)raw; } D operator const T *() const { return nullptr; } }; |> float *s = Sm<float>(); Sm<float> m; m[1] = 5; R(s[1])
8 struct M { float v; D M(float x) : v(x) {} D operator float() const { return v; } }; D float f(M m) { return m * 2; } |> M m = 3; R(f(1) + m + fmaxf(m, 0))
23 struct A { int a; D A(int x) : a(x) {} D int get() { return a; } }; struct B : public A { int b; D B() : A(2), b(3) {} }; D int f(A &x) { return x.get(); } |> B x; R(10 * f(x) + x.b + x.get() - x.a)
5 struct E { static constexpr int k = 2; D int two() const { return k; } }; struct S : E { int v; D int f() { return two() + v; } }; |> S s; s.v = 3; R(s.f() * (sizeof(S) == 4))
4 struct P { int v; D void operator=(const P &o) volatile { v = o.v; } }; |> __shared__ P s[2]; volatile P *p = s; p[1] = P{4}; R(s[1].v)
7 struct U { union { int i; float f; }; D int get() { return i; } }; typedef struct { U u; } W; |> W w; w.u.i = 7; R(w.u.get())
48 struct alignas(16) A { int x; }; struct alignas(A) B { char c; }; [[nodiscard]] D int f() noexcept { return 16; } |> [[maybe_unused]] alignas(8) int x; R(sizeof(A) + sizeof(B) + f())
15 |> int n = 1; auto byValue = [=] { return n; }; auto byName = [&]() -> int { return n; }; n = 5; R(10 * byValue() + byName())
8 template <class F> D void each(int n, F f) { for (int i = 0; i < n; i++) f(i); } |> int s = 0; each(3, [&s, in](int i) { s += in[i]; }); R(s)
7 |> auto add = [](auto a, auto b) { return a + b; }; R(add(1, 2) + add(1.5, 2.5))
3 |> auto next = [k = 0]() mutable { return ++k; }; next(); next(); R(next())
6 struct S { int v; D int f() { auto g = [this](int k) { return [&] { return v * k; }(); }; return g(2); } }; |> R(S{3}.f())
19 |> int a[3] = {1, 2, 3}, s = 0; for (auto &x : a) x *= 2; for (int x : a) s += x; for (int d : {4, 2, 1}) s += d; R(s)
12 D std::pair<int, float> f() { return std::make_pair(1, 2.f); } |> auto [a, b] = f(); R(10 * a + b)
4 |> if (int x = in[2]; x > 3) R(x) else R(0)
3 using std::numeric_limits; |> R((numeric_limits<float>::lowest() == -FLT_MAX) + (cuda::std::numeric_limits<int>::max() == INT_MAX) + (-numeric_limits<double>::infinity() < -DBL_MAX))
9 using namespace std; |> std::int64_t a = 1; std::uint8_t b = 2; R(std::min<int>(a, b) + max(3, 4u) + std::sqrt(4.f) + std::plus<int>{}(1, 1))
21 |> std::array<int, 2> a = {1, 2}; std::swap(a[0], a[1]); R(10 * a[0] + a[1])
5 D auto f(int x) { return x * 2.5; } template <class A, class B> D auto g(A a, B b) -> decltype(a * b) { return a * b; } |> R(g(f(1), 2))
3 D int n(int) { return 1; } D int n(float) { return 2; } D int n(const int *) { return 0; } |> R(n(short(1)) + n(1.f) + n(in))
9 using fold_t = int (*)(int, int); D int add(int a, int b) { return a + b; } D int top(int a, int b) { return a > b ? a : b; } template <fold_t F> D int go() { return F(2, 3); } |> R(go<add>() + go<&top>() + 1)
14 typedef float (*op_t)(float); template <class T> D T twice(T x) { return 2 * x; } D float a(op_t f) { return f(1); } D float b(float (*f)(float), float x) { return (*f)(x); } |> op_t f = twice<float>; R(a(twice) + b(f, 2) + f(4))
4 template <class T> struct alignas(16) Pack { Pack() = default; D explicit Pack(int4 bits) { memcpy(&e, &bits, sizeof bits); } static constexpr const size_t size = 16 / sizeof(T); T e[size]; }; |> R(Pack<int>{*reinterpret_cast<const int4 *>(in)}.e[2])
9 |> size_t row = in[1], cols = 4; long back = -1; R((in + 1)[row * cols + threadIdx.x + back + 1])
`;

export const CPP_PRELUDE = '#define D __device__\n#define R(...) { out[0] = (__VA_ARGS__); }\n';

export const CPP_CASES = TABLE.trim()
  .split('\n')
  .map((line) => {
    const [, value, declarations, statements] = /^(\d+) (.*)\|> (.*)$/.exec(line) ?? [];
    return {
      line,
      value: Number(value),
      source: `${CPP_PRELUDE}${declarations}\n__global__ void k(int *in, int *out) { ${statements} }`,
    };
  });
