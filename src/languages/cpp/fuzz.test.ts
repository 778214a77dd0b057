/** Set FUZZ_RUNS for a longer run, and FUZZ_SEED for another. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CPP_CASES, CPP_PRELUDE } from '../../testing/cpp-cases';
import { CUDA_FRONT_END } from '../cuda/front-end';

const RUNS = Number(process.env.FUZZ_RUNS ?? 400);
const SEED = Number(process.env.FUZZ_SEED ?? 1);

const LAUNCHED = `namespace n { template <class T, int N, class Op> __global__ void k(T *p, Op op) { __shared__ T s[N]; *p = op(s[0], N); } }
  template __global__ void n::k<int, 2>(int *, std::plus<int>);
  template <class T> void run(T *p) { const int b = 64; float *q; if (p) { n::k<T, b><<<1, b>>>(q, [](T a, T c) { return a; }); } }`;

const NAMELESS_PATTERN = `template <class T, class = void> struct H : auto > std::false_type {};
  template <class T> struct H < < < typename T::tag >> : ::true_type {}; struct A { using tag = int; };
  __global__ void k(int *in, int *out) { R(H<A>::value) }`;

const sources = [...CPP_CASES.map(({ source }) => source.slice(CPP_PRELUDE.length)), LAUNCHED, LAUNCHED, LAUNCHED];
const pieces = sources.map((source) => source.match(/\w+|::|\.\.\.|->|<<|>>|&&|[-+*=!<>]=|\+\+|\S/g));
const word = fc.oneof(
  fc.constantFrom(...new Set(pieces.flat())),
  fc.constantFrom(
    ...'(){}[]<>*&,;.:=~',
    '::',
    '...',
    '>>',
    'template',
    'operator',
    'auto',
    'typename',
    'void',
    "'",
    '__proto__',
  ),
);
const mutation = fc.record({
  at: fc.nat(),
  removed: fc.constantFrom(0, 0, 1, 1, 1, 2, 5),
  added: fc.array(word, { maxLength: 2 }),
});

test('no mutated source throws, or fails without saying why', { timeout: 60_000 + RUNS * 50 }, () => {
  const mutated = fc
    .tuple(fc.constantFrom(...pieces), fc.array(fc.noBias(mutation), { minLength: 1, maxLength: 3 }))
    .map(([tokens, mutations]) =>
      mutations
        .reduce((list, { at, removed, added }) => list.toSpliced(at % list.length, removed, ...added), tokens)
        .join(' '),
    );
  fc.assert(
    fc.property(mutated, (text) => {
      const source = CPP_PRELUDE + text;
      const { program, diagnostics } = CUDA_FRONT_END.compile(source, {});
      expect(diagnostics.some(({ severity }) => severity === 'error')).toBe(!program);
      for (const { span } of diagnostics) expect(span.start <= span.end && span.end <= source.length).toBe(true);
    }),
    { numRuns: RUNS, seed: SEED, endOnFailure: true, examples: [[NAMELESS_PATTERN]] },
  );
});
