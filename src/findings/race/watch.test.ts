import fc from 'fast-check';
import { expect, test } from 'vitest';
import { examineKernel } from '../../testing/small-kernel';

const SIZE = 64;
const GROUPS = 2;

const access = fc.record({
  kind: fc.constantFrom('read', 'read', 'write', 'atomic'),
  global: fc.boolean(),
  group: fc.integer({ min: 0, max: GROUPS - 1 }),
  lane: fc.constantFrom(0, 1, 32, 33),
  word: fc.integer({ min: 0, max: 1 }),
  byte: fc.option(fc.integer({ min: 0, max: 1 })),
});
const barrier = fc.record({
  kind: fc.constant('barrier'),
  subGroup: fc.boolean(),
  local: fc.boolean(),
  global: fc.boolean(),
});

const isByte = (step) => step.byte !== null && step.kind !== 'atomic';

/** Every store writes bytes of its own, so no two agree. */
function spell(step, index) {
  if (step.kind === 'barrier') return `${step.subGroup ? 'sub_group_' : ''}barrier(${step.local + 2 * step.global});`;
  const [space, name] = step.global ? ['__global', 'in'] : ['__local', 'work'];
  const cell = isByte(step) ? `((${space} uchar *)${name})[${4 * step.word + step.byte}]` : `${name}[${step.word}]`;
  const action = {
    read: `seen = ${cell}`,
    write: `${cell} = 0x01010101 * ${index + 10}`,
    atomic: `atomic_inc(&${cell})`,
  };
  return `if (at == ${step.group * SIZE + step.lane}) ${action[step.kind]};`;
}

/** The definition of a race, pair by pair. */
function races(steps) {
  return steps.some((a, i) =>
    steps.slice(i + 1).some((b, distance) => {
      if (a.kind === 'barrier' || b.kind === 'barrier' || a.global !== b.global || a.word !== b.word) return false;
      if ((isByte(a) && isByte(b) && a.byte !== b.byte) || (a.kind === b.kind && a.kind !== 'write')) return false;
      if (a.group !== b.group) return a.global;
      const orders = (step) =>
        step.kind === 'barrier' &&
        step[a.global ? 'global' : 'local'] &&
        (!step.subGroup || a.lane >> 5 === b.lane >> 5);
      return a.lane !== b.lane && !steps.slice(i + 1, i + 1 + distance).some(orders);
    }),
  );
}

test('a kernel gets a race exactly when two of its accesses are unordered, at any width and order', () => {
  const lockstep = fc.record({ width: fc.constantFrom(1, 8, 'group'), reversed: fc.boolean() });
  const programs = fc.array(fc.oneof(access, access, barrier), { minLength: 3, maxLength: 9 });
  fc.assert(
    fc.property(programs, lockstep, (steps, lockstep) => {
      const body = `int seen; work[me] = 0; SYNC;\n${steps.map(spell).join('\n')}`;
      const { findings } = examineKernel(body, { size: SIZE, groups: GROUPS }, { lockstep });
      expect(findings.some(({ kind }) => kind === 'race')).toBe(races(steps));
    }),
    { seed: 4, numRuns: 120 },
  );
});
