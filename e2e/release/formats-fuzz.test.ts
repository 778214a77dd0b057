import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { UserError } from '../../src/base/diagnostic';
import { readLink, writeLink } from '../../src/experiment/link';
import { prepare } from '../../src/experiment/prepare';
import { parseNumbers } from '../../src/launch/data/parse';
import { parseHost } from '../../src/launch/schema';
import { loadCases } from '../../src/testing/case-files';

/** `FUZZ_RUNS=100000 npx vitest run e2e/release/formats-fuzz.test.ts` is the long run. */
const RUNS = Number(process.env.FUZZ_RUNS ?? 500);
const LONG = { timeout: 60_000 + 20 * RUNS };
const cases = loadCases('clean', 'race', 'out-of-bounds');
const anyCase = fc.constantFrom(...cases);

const ODD_VALUES = [
  null,
  true,
  -1,
  0,
  1,
  3,
  64,
  0.5,
  1e300,
  2 ** 53,
  '',
  'inf',
  '__proto__',
  'int',
  [],
  [0],
  [1, 1, 1, 1],
  [[]],
  {},
];
const SCRAPS = [
  '',
  '"',
  '{',
  '}',
  '[',
  ']',
  ',',
  ':',
  '-',
  '9',
  'e',
  '\\',
  '%',
  '&',
  '=',
  '#',
  '\0',
  '\ud800',
  'v=',
  '∞',
];

const splices = fc.array(fc.tuple(fc.nat(), fc.nat(8), fc.constantFrom(...SCRAPS)), { minLength: 1, maxLength: 3 });
const replacements = fc.array(fc.tuple(fc.nat(), fc.constantFrom(undefined, ...ODD_VALUES)), {
  minLength: 1,
  maxLength: 2,
});

function spliced(text, edits) {
  return edits.reduce(
    (now, [at, cut, scrap]) => now.slice(0, at % (now.length + 1)) + scrap + now.slice((at % (now.length + 1)) + cut),
    text,
  );
}

/** Still JSON, with some of its nodes replaced or left out. Only the start of a long list is a target. */
function replaced(value, edits) {
  const nodes = [];
  const copy = structuredClone(value);
  const collect = (holder) => {
    for (const key of Object.keys(holder).slice(0, Array.isArray(holder) ? 6 : undefined)) {
      nodes.push([holder, key]);
      if (typeof holder[key] === 'object') collect(holder[key]);
    }
  };
  collect(copy);
  for (const [at, odd] of edits) {
    const [holder, key] = nodes[at % nodes.length];
    holder[key] = odd;
  }
  return JSON.stringify(copy);
}

/** Checks that each input gives a result or a `UserError`, and that the mutations led to both. */
async function fuzz(inputs, read, numRuns = RUNS) {
  const outcomes = new Set();
  const property = fc.asyncProperty(inputs, async (input) => {
    try {
      await read(input);
      outcomes.add('read');
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      outcomes.add('refused');
    }
  });
  await fc.assert(property, { seed: 7, numRuns });
  expect([...outcomes].sort()).toEqual(['read', 'refused']);
}

const hostTexts = fc.oneof(
  fc
    .tuple(anyCase, splices)
    .map(([{ source, host }, edits]) => ({ source, text: spliced(JSON.stringify(host), edits) })),
  fc.tuple(anyCase, replacements).map(([{ source, host }, edits]) => ({ source, text: replaced(host, edits) })),
);

test('host files', LONG, () => fuzz(hostTexts, ({ text }) => parseHost(text)));

test('host files that parse, bound and resized', LONG, () =>
  fuzz(
    fc.tuple(hostTexts, fc.constantFrom({}, { length: 33 }, { groupSize: [8] }, { input: { kind: 'ramp' } })),
    ([{ source, text }, settings]) => prepare({ source, host: parseHost(text), ...settings }).prepared?.sizing,
    RUNS / 5,
  ),
);

test('links', LONG, async () => {
  const experiments = cases
    .slice(0, 20)
    .map(({ source, host }) => ({ source, host, length: 9, input: { kind: 'random', seed: 1 } }));
  const links = await Promise.all(
    experiments.map((experiment) => writeLink({ experiment, view: { step: 1, group: 2 } })),
  );
  const fragments = fc.oneof(
    fc.tuple(fc.constantFrom(...links), splices).map(([link, edits]) => spliced(link, edits)),
    fc
      .tuple(fc.constantFrom(...experiments), replacements)
      .map(([experiment, edits]) => `#v=1&data=${deflateSync(replaced({ experiment }, edits)).toString('base64url')}`),
  );
  await fuzz(fragments, readLink);
});

test('pasted numbers', LONG, () =>
  fuzz(
    splices.map((edits) => spliced('values\nfloat x[4] = { 1.5f, -2, inf,\n0x10 }; // end', edits)),
    parseNumbers,
  ),
);
