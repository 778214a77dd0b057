/** Set FUZZ_INPUTS for a longer run, and FUZZ_SEED for another. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compile } from '../../languages/compile';
import { KEYWORDS, TYPE_NAMES } from '../../languages/opencl/vocabulary';
import { loadCases } from '../../testing/case-files';
import { rescuesFor } from './rescues';

const INPUTS = Number(process.env.FUZZ_INPUTS ?? 500);
const SEED = Number(process.env.FUZZ_SEED ?? 1);

const cases = loadCases().map(({ source, host }) => ({ pieces: source.match(/\w+|\s+|\W/g), defines: host.defines }));
const ODDITIES = [
  '\n#if ',
  '\n#define ',
  '\n#else\n',
  '\n#endif\n',
  '##',
  '\\\n',
  '/*',
  '"',
  "'",
  '\r',
  '\0',
  '\ud800',
  '“',
  '{{',
  '...',
  '__proto__',
  'constructor',
  '1e999',
  '0x',
  '18446744073709551615',
  '-2147483648',
];
const word = fc.oneof(
  fc.constantFrom(...new Set(cases.flatMap(({ pieces }) => pieces))),
  fc.constantFrom(...KEYWORDS, ...TYPE_NAMES),
  fc.constantFrom(...ODDITIES, ...'(){}[]*&,;.?:=<>+-!~'),
);

const kindOf = (piece) =>
  TYPE_NAMES.includes(piece)
    ? 'type'
    : piece
        .replace(/^[a-z_]\w*/i, 'name')
        .replace(/^\d\w*/, '0')
        .replace(/[-+*/%&|^<>]/, '+');

/** `alike` swaps a word for another of its kind, which often still compiles, and so reaches the later stages. */
const MUTATIONS = {
  remove: (pieces, at, other) => pieces.toSpliced(at, 1 + (other % 4)),
  insert: (pieces, at, _, text) => pieces.toSpliced(at, 0, ` ${text} `),
  replace: (pieces, at, _, text) => pieces.with(at, text),
  copy: (pieces, at, other) => pieces.toSpliced(at, 0, ...pieces.slice(other, other + (other % 24))),
  cut: (pieces, at) => pieces.slice(0, at + 1),
  alike: (pieces, at, other) => {
    const kind = kindOf(pieces[at]);
    const choices = kind === 'type' ? TYPE_NAMES : pieces.filter((piece) => kindOf(piece) === kind);
    return pieces.with(at, choices[other % choices.length]);
  },
};

const mutation = fc.tuple(
  fc.oneof(fc.constantFrom(...Object.keys(MUTATIONS)), fc.constant('alike')),
  fc.nat(),
  fc.nat(),
  word,
);
const mutant = fc
  .noBias(fc.tuple(fc.constantFrom(...cases), fc.array(mutation, { minLength: 1, maxLength: 4 })))
  .map(([{ pieces, defines }, steps]) => {
    const mutate = (text, [name, at, other, extra]) =>
      MUTATIONS[name]([...text, '\n'], at % (text.length + 1), other % (text.length + 1), extra);
    return { source: steps.reduce(mutate, pieces).join(''), defines };
  });

test('a mutated kernel gives a program or errors that lie in its text, and rescues never throw', {
  timeout: 60_000 + 60 * INPUTS,
}, () => {
  const property = fc.property(mutant, (experiment) => {
    const { source, defines } = experiment;
    const { program, diagnostics } = compile(source, defines);
    const errors = diagnostics.filter(({ severity }) => severity === 'error');
    expect(program === undefined).toBe(errors.length > 0);
    for (const { span, message } of diagnostics) {
      expect(span.start <= span.end && span.end <= source.length, message).toBe(true);
    }
    // Rescues compile many times over, so only a sample gets them.
    if (source.length % 8 !== 0) return;
    for (const fix of rescuesFor(experiment, errors)) expect(fix.experiment).not.toEqual(experiment);
  });
  fc.assert(property, { seed: SEED, numRuns: INPUTS });
});
