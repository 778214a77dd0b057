/** The part of the standard library that kernels use, written in the C++ that is read here. */

/** A type, and its `lowest`, `min`, `max`, `epsilon` and `digits`. */
const LIMITS_BY_TYPE = [
  ['bool', 'false', 'false', 'true', '0', 1],
  ['char', '-128', '-128', '127', '0', 7],
  ['unsigned char', '0', '0', '255', '0', 8],
  ['short', '-32768', '-32768', '32767', '0', 15],
  ['unsigned short', '0', '0', '65535', '0', 16],
  ['int', 'INT_MIN', 'INT_MIN', 'INT_MAX', '0', 31],
  ['unsigned', '0', '0', 'UINT_MAX', '0', 32],
  ['long', 'LONG_MIN', 'LONG_MIN', 'LONG_MAX', '0', 63],
  ['unsigned long', '0', '0', 'ULONG_MAX', '0', 64],
  ['float', '-FLT_MAX', 'FLT_MIN', 'FLT_MAX', 'FLT_EPSILON', 24],
  ['double', '-DBL_MAX', 'DBL_MIN', 'DBL_MAX', 'DBL_EPSILON', 53],
] as const;

const NUMERIC_LIMITS = LIMITS_BY_TYPE.map(([type, lowest, min, max, epsilon, digits]) => {
  const isFloat = epsilon !== '0';
  return `
  template <> struct numeric_limits<${type}> {
    static constexpr bool is_specialized = true, is_signed = ${lowest} < 0, is_integer = ${!isFloat};
    static constexpr bool has_infinity = ${isFloat}, has_quiet_NaN = ${isFloat};
    static constexpr int digits = ${digits};
    static constexpr ${type} lowest() { return ${lowest}; }
    static constexpr ${type} min() { return ${min}; }
    static constexpr ${type} max() { return ${max}; }
    static constexpr ${type} epsilon() { return ${epsilon}; }
    static constexpr ${type} infinity() { return ${isFloat ? 'INFINITY' : 0}; }
    static constexpr ${type} quiet_NaN() { return ${isFloat ? 'NAN' : 0}; }
  };`;
});

/** Each also has its `_v`. */
const PREDICATES = {
  is_void: 'is_same_v<remove_cv_t<T>, void>',
  is_integral: 'numeric_limits<remove_cv_t<T>>::is_integer',
  is_floating_point: 'is_same_v<remove_cv_t<T>, float> || is_same_v<remove_cv_t<T>, double>',
  is_arithmetic: 'is_integral_v<T> || is_floating_point_v<T>',
  is_signed: 'numeric_limits<remove_cv_t<T>>::is_signed',
  is_unsigned: 'is_integral_v<T> && !is_signed_v<T>',
  is_const: 'is_same_v<T, const T>',
  is_pointer: '!is_same_v<T, remove_pointer_t<T>>',
};

/** Each also has its `_t`. */
const TRANSFORMATIONS = {
  remove_const: [['const T', 'T']],
  remove_volatile: [['volatile T', 'T']],
  remove_reference: [['T &', 'T']],
  remove_pointer: [['T *', 'T']],
  make_unsigned: ['char', 'short', 'int', 'long'].map((type) => [type, `unsigned ${type}`]),
  make_signed: ['char', 'short', 'int', 'long'].map((type) => [`unsigned ${type}`, type]),
};

const FUNCTORS = { plus: '+', minus: '-', multiplies: '*', divides: '/', bit_and: '&', bit_or: '|', bit_xor: '^' };
const COMPARISONS = {
  less: '<',
  greater: '>',
  less_equal: '<=',
  greater_equal: '>=',
  equal_to: '==',
  logical_and: '&&',
  logical_or: '||',
};

function functor(name: string, operator: string, result: string): string {
  return `
  template <class T = void> struct ${name} { constexpr ${result} operator()(T a, T b) const { return a ${operator} b; } };
  template <> struct ${name}<void> { constexpr auto operator()(auto a, auto b) const { return a ${operator} b; } };`;
}

export const STANDARD_LIBRARY = `
template <class To, class From> void memcpy(To *to, const From *from, unsigned long bytes) {
  constexpr int both = alignof(To) | alignof(From);
  using Unit = std::conditional_t<both % 4 == 0, unsigned, std::conditional_t<both % 2 == 0, unsigned short, unsigned char>>;
  for (int at = 0; at < int(bytes / sizeof(Unit)); at++) ((Unit *)to)[at] = ((const Unit *)from)[at];
}
namespace std {
  using ::memcpy;
  template <class T> struct numeric_limits { static constexpr bool is_specialized = false, is_signed = false, is_integer = false; };
  template <class T> struct numeric_limits<const T> : numeric_limits<T> {};
  ${NUMERIC_LIMITS.join('')}

  template <class T, T V> struct integral_constant {
    static constexpr T value = V;
    using value_type = T;
    using type = integral_constant;
    constexpr operator T() const { return V; }
    constexpr T operator()() const { return V; }
  };
  template <bool V> using bool_constant = integral_constant<bool, V>;
  using true_type = bool_constant<true>;
  using false_type = bool_constant<false>;
  template <class A, class B> struct is_same : false_type {};
  template <class A> struct is_same<A, A> : true_type {};
  template <class A, class B> constexpr bool is_same_v = is_same<A, B>::value;
  template <bool If, class A, class B> struct conditional { using type = A; };
  template <class A, class B> struct conditional<false, A, B> { using type = B; };
  template <bool If, class A, class B> using conditional_t = typename conditional<If, A, B>::type;
  template <bool If, class T = void> struct enable_if {};
  template <class T> struct enable_if<true, T> { using type = T; };
  template <bool If, class T = void> using enable_if_t = typename enable_if<If, T>::type;
  template <class... All> using void_t = void;
  template <class T> T declval() { return T(); }
  template <class A, class B> struct common_type { using type = conditional_t<is_same_v<A, B>, A, decltype(A() + B())>; };
  template <class A, class B> using common_type_t = typename common_type<A, B>::type;
  ${Object.entries(TRANSFORMATIONS)
    .map(
      ([name, cases]) => `
  template <class T> struct ${name} { using type = T; };
  ${cases.map(([from, to]) => `template <${to === 'T' ? 'class T' : ''}> struct ${name}<${from}> { using type = ${to}; };`).join('')}
  template <class T> using ${name}_t = typename ${name}<T>::type;`,
    )
    .join('')}
  template <class T> using remove_cv_t = remove_const_t<remove_volatile_t<T>>;
  template <class T> struct remove_cv { using type = remove_cv_t<T>; };
  template <class T> using decay_t = remove_cv_t<remove_reference_t<T>>;
  template <class T> using remove_cvref_t = decay_t<T>;
  template <class T> struct decay { using type = decay_t<T>; };
  ${Object.entries(PREDICATES)
    .map(
      ([name, test]) => `
  template <class T> constexpr bool ${name}_v = ${test};
  template <class T> struct ${name} : bool_constant<${name}_v<T>> {};`,
    )
    .join('')}

  template <class T> constexpr T min(T a, T b) { return b < a ? b : a; }
  template <class T> constexpr T max(T a, T b) { return a < b ? b : a; }
  template <class T> constexpr T clamp(T x, T low, T high) { return x < low ? low : high < x ? high : x; }
  template <class T> void swap(T &a, T &b) { T held = a; a = b; b = held; }
  template <class T> T move(T x) { return x; }
  template <class T, class Given> Given &forward(Given &x) { return x; }
  template <class A, class B> struct pair { A first; B second; };
  template <class A, class B> pair<A, B> make_pair(A a, B b) { return {a, b}; }
  template <unsigned long Size, unsigned long Alignment = 16> struct aligned_storage {
    using Unit = conditional_t<Alignment % 4 == 0, unsigned, unsigned char>;
    struct alignas(Alignment) type { Unit units[(Size + sizeof(Unit) - 1) / sizeof(Unit)]; };
  };
  template <unsigned long Size, unsigned long Alignment = 16> using aligned_storage_t = typename aligned_storage<Size, Alignment>::type;
  template <class T, unsigned long N> struct array {
    T elements[N];
    T &operator[](int at) { return elements[at]; }
    T operator[](int at) const { return elements[at]; }
    T *data() { return elements; }
    static constexpr unsigned long size() { return N; }
  };
  ${Object.entries(FUNCTORS)
    .map(([name, operator]) => functor(name, operator, 'T'))
    .join('')}
  ${Object.entries(COMPARISONS)
    .map(([name, operator]) => functor(name, operator, 'bool'))
    .join('')}
}`;
