import { expect, test } from 'vitest';
import { finish } from '../base/finish';
import { READ, SIZE_OF, viewOf } from '../base/scalar';
import { prepare } from '../experiment/prepare';
import { analyse } from '../report/analysis';
import { gathered, withVerdict } from '../report/verdict';
import { LESSONS } from './catalogue';

/** `MUTANTS=1000 npx vitest run src/lessons/mutants` tries every one. */
const MOST = Number(process.env.MUTANTS ?? 8);

const SLIPS: [RegExp, string[]][] = [
  [/ \+= /g, [' -= ', ' = ']],
  [/ \+ /g, [' - ']],
  [/ < /g, [' <= ', ' > ']],
  [/ > /g, [' >= ', ' < ']],
  [/ == /g, [' != ']],
  [/ [*/]= 2\b/g, [' *= 4', ' /= 4']],
  [/ \/ 2\b/g, [' / 4']],
  [/(?<![\w.(])0(?=[;\])])/g, ['1']],
  [/(?<![\w.])[1-9]\d*(?![\w.])/g, ['($& + 1)', '($& - 1)', '($& * 2)']],
  [/\]/g, [' + 1]', ' / 2]', ' * 2]']],
  [/get_(global|local|group)_id/g, ['get_local_id', 'get_global_id']],
  [/get_global_size/g, ['get_local_size']],
];

const REWRITES = [
  (source) => source.replace(/(\w+\[[^\]]+\]) \+= ([^;]+);/g, '$1 = $2 + $1;'),
  (source) => source.replace(/(\w+\[[^\]]+\]) \+= ([^;]+);/g, '$1 -= -($2);'),
  (source) => source.replace(/if \((\w+) < (\w+)\)/g, 'if (!($2 <= $1))').replaceAll(' /= 2', ' >>= 1'),
];

function mutantsOf(source: string): string[] {
  const all = SLIPS.flatMap(([pattern, slips]) =>
    [...source.matchAll(pattern)].flatMap(({ 0: text, index }) =>
      slips.map((slip) => source.slice(0, index) + slip.replace('$&', text) + source.slice(index + text.length)),
    ),
  );
  const rank = (index: number) => Math.imul(index + source.length, 0x9e3779b1) >>> 0;
  return [...all.keys()]
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, MOST)
    .map((index) => all[index]);
}

const judged = (experiment) => gathered(finish(withVerdict(analyse(experiment)))).report;
/** By more than rounding, which a verdict sets aside. */
function differ(one, other, { input, output }) {
  const cells = ({ buffers }, name) => {
    const { type, bytes, length } = buffers.find((buffer) => buffer.name === name);
    return Array.from({ length }, (_, cell) => Number(READ[type](viewOf(bytes), cell * SIZE_OF[type])));
  };
  const isRounded = one.host.buffers[output].type === 'float';
  const rounding = isRounded ? cells(one, input).reduce((sum, x) => sum + Math.abs(x) * 1e-4, 0) : 0;
  const theirs = cells(other, output);
  return cells(one, output).some(
    (value, cell) => value !== theirs[cell] && !(Math.abs(value - theirs[cell]) <= rounding),
  );
}

const CORRECT = LESSONS.flatMap(({ name, variants }) =>
  variants
    .filter(({ expect }) => !expect.findings?.length)
    .map((variant) => [`${name}/${variant.name}`, variant.experiment]),
);

test.each(CORRECT)('no mutant of %s that changes its output is called right', { timeout: 600_000 }, (_, experiment) => {
  // With no check, the verdict rests on the meaning alone.
  const { check, ...host } = prepare(experiment).prepared.workload.host;
  const original = judged({ source: experiment.source, host });
  if (original.verdict !== 'right') {
    expect(original.verdict).toBe('unchecked');
    return;
  }
  const names = Object.keys(host.buffers);
  const sides = check ?? { input: names[0], output: names.at(-1) };
  for (const source of mutantsOf(experiment.source)) {
    const { verdict, kernels, ...report } = judged({ source, host });
    if (verdict !== 'right') continue;
    // A maximum turned round is a right minimum, and says so.
    const isTurned = kernels.at(-1).computes.includes('min') !== original.kernels.at(-1).computes.includes('min');
    // A histogram of halved keys is a right histogram too, and says so.
    const isRebinned = /number of i with .*\] \/ 2\) = /.test(kernels.at(-1).computes);
    if (!isTurned && !isRebinned)
      expect
        .soft(
          differ(original, report, sides),
          source.split('\n').find((line) => !experiment.source.includes(line)),
        )
        .toBe(false);
  }
  for (const rewrite of REWRITES) {
    const { kernels } = judged({ source: rewrite(experiment.source), host });
    expect(kernels.map(({ verdict, computes }) => [verdict, computes])).toEqual(
      original.kernels.map(({ verdict, computes }) => [verdict, computes]),
    );
  }
});
