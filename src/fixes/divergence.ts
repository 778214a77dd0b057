import type { Span } from '../base/diagnostic';
import type { Divergence } from '../findings/cause';
import { innermost, outlineOf } from '../ir/analysis/outline';
import type { Kernel, Meeting } from '../ir/ir';
import { teamWidthOf } from '../ir/teams';
import { type Candidate, propose, type Scene } from './candidate';
import { usesId } from './ids';

const MOVE_OUT = 'Move the barrier out of the `if`';

export function* divergenceFixes(
  scene: Scene,
  { kernel, statement, split, guard }: Pick<Divergence, 'kernel' | 'statement' | 'split' | 'guard'>,
): Generator<Candidate> {
  if (split.kind === 'loop') {
    const title = `Keep the whole ${scene.terms.group} in the loop`;
    yield* propose(scene, { kind: 'test-inside-loop', loop: split.span }, title);
    yield* propose(scene, { kind: 'end-loop-together', loop: split.span }, title, { leaves: ['out-of-bounds'] });
    return;
  }
  const branch = (guard ?? split).span;
  if (split.kind !== 'if') {
    yield* stayForBarriers(scene, branch);
    return;
  }
  const [barrier, inMacro] = [statement.span.macro?.spelling, split.span.macro?.spelling];
  if (barrier && inMacro && statement.kind === 'barrier')
    yield* propose(scene, { kind: 'barrier-out-of-macro-branch', barrier, branch: inMacro }, MOVE_OUT);
  yield* propose(scene, { kind: 'meet-after-arms', branch }, 'Wait at one barrier, after the `if`');
  yield* propose(scene, { kind: 'guard-each-stride', branch }, 'Guard each step, and wait outside the guards', {
    keepsResult: true,
  });
  // A guard against the end of the data belongs on the load. Only a run can tell whether the rest can do without it.
  if (scene.isSole && usesId(kernel, [split.condition], 'globalId'))
    yield* propose(scene, { kind: 'drop-guard', branch }, `Let all ${scene.terms.workItem}s take part`, {
      leaves: ['out-of-bounds'],
      keepsResult: true,
    });
  yield* propose(scene, { kind: 'barrier-out-of-branch', branch }, MOVE_OUT, {
    leaves: ['divergent-barrier', 'race', 'uninitialized'],
    routine: true,
  });
}

/** The lanes that are here do without the others. */
export function maskFixes(scene: Scene, { statement, present }: Divergence): Candidate[] {
  if (statement.kind === 'copy' || statement.mask?.kind !== 'constant') return [];
  const width = teamWidthOf(statement, 0);
  const lanes = present.reduce((all, lane) => all | (1n << BigInt(lane % width)), 0n);
  return propose(
    scene,
    { kind: 'narrow-mask', mask: statement.mask.span, lanes },
    (mask) => `Use the mask \`${mask}\``,
  );
}

/** Lanes miss a shuffle by a branch around it or an early return, and are brought back as for a barrier. */
export function* absentLaneFixes(scene: Scene, kernel: Kernel, statement: Meeting): Generator<Candidate> {
  const { statements, around, positionOf } = outlineOf(kernel);
  const returns = statements.slice(0, positionOf(statement)).filter(({ kind }) => kind === 'return');
  for (const split of [...returns, ...around(statement).filter(({ kind }) => kind === 'if' || kind === 'loop')]) {
    const guard = split.kind === 'return' ? innermost(kernel, split, 'if') : undefined;
    yield* divergenceFixes(scene, { kernel, statement, split, guard });
  }
}

/** For a jump that takes some work-items away before a barrier. */
function* stayForBarriers(scene: Scene, branch: Span): Generator<Candidate> {
  const leaves = ['out-of-bounds', 'uninitialized'] as const;
  const step = { leaves, keepsResult: true } as const;
  yield* propose(
    scene,
    { kind: 'exit-to-else', branch },
    (jump) => `Replace the early \`${jump}\` with an \`else\``,
    step,
  );
  // Only a run can tell whether it is harmless for those work-items to take part.
  if (scene.isSole || scene.workload.host.check)
    yield* propose(scene, { kind: 'remove-exit', branch }, (jump) => `Remove the early \`${jump}\``, step);
  yield* propose(scene, { kind: 'exit-to-guards', branch }, (jump) => `Replace the early \`${jump}\` with guards`, {
    leaves,
  });
}
