import { expect, test } from 'vitest';
import { compile } from '../languages/compile';
import { DEFAULT_TERMS } from '../languages/default-terms';
import { bind } from '../launch/bind';
import { drawPicture } from '../picture/draw';
import { loadCases } from '../testing/case-files';
import { examine } from './examine';

const terms = {
  ...DEFAULT_TERMS,
  language: 'Other',
  workItem: 'thread',
  group: 'block',
  subGroup: 'warp',
  local: 'shared',
  globalId: 'index in the grid',
  localId: 'thread index',
  groupId: 'block index',
};

test('findings and pictures have no words but those of the kernel’s terms', { timeout: 60_000 }, () => {
  const sentences = loadCases('race', 'uninitialized', 'out-of-bounds', 'divergent-barrier').flatMap(
    ({ source, host }) => {
      const kernels = compile(source, host.defines).program.kernels.map((kernel) => ({ ...kernel, terms }));
      const workload = bind({ kernels }, host);
      const { findings, advice } = examine(workload, source);
      const { steps, omissions } = drawPicture(workload, source, { launch: 0, group: 0 });
      return [
        ...findings.flatMap(({ title, explanation }) => [title, explanation]),
        ...[...findings.flatMap(({ related }) => related), ...advice].map(({ message }) => message),
        ...[...steps.barrier, ...steps.statement].map(({ sentence }) => sentence),
        ...omissions,
      ];
    },
  );
  const prose = sentences.map((sentence) => sentence.replace(/`[^`]*`/g, ''));
  expect(prose.filter((sentence) => /work-item|group|local|OpenCL/i.test(sentence))).toEqual([]);
  expect(prose.join()).toMatch(/thread.*block/);
});
