import type { ScalarType } from '../base/scalar';
import type { Sighting, WrongResultCause } from '../findings/cause';
import { flowOf } from '../ir/analysis/flow';
import { loopVariableOf } from '../ir/analysis/loops';
import type { Kernel, Statement } from '../ir/ir';
import { type Candidate, propose, type Scene } from './candidate';
import { paddingOf, withFilledBuffer } from './neutral';
import { makeShared } from './unwritten';

export function* resultFixes(scene: Scene, { reason, culprit, loop }: WrongResultCause): Generator<Candidate> {
  const update = loop && loopVariableOf(loop)?.update;
  if (reason === 'odd-stride' && update)
    yield* propose(scene, { kind: 'round-stride-up', loop: loop.span, update }, 'Round the stride up');
  if (reason === 'padding' && culprit) {
    yield* padNeutrally(scene, culprit.statement);
    // The same number may start an index too, and be taken for the padding.
    for (const statement of dataSettersIn(culprit.kernel))
      if (statement !== culprit.statement && 'value' in statement && statement.value?.kind === 'constant')
        yield* padNeutrally(scene, statement);
  }
  if (reason === 'unshared' && culprit && 'address' in culprit.statement)
    yield* makeShared(scene, [culprit.statement.address.memory]);
  if ((reason === 'overflow' || reason === 'truncation') && culprit)
    yield* widen(scene, culprit, reason === 'truncation');
  if ((reason === 'doubled' || reason === 'unread') && update)
    for (const size of ['globalSize', 'localSize'] as const)
      yield* propose(scene, { kind: 'step-by-size', loop: loop.span, update, size }, (step) => `Step by \`${step}\``);
  if (reason === 'stale') yield* clearOutput(scene);
}

/** The statements that give a value to a memory, or to a variable that comes to hold data. */
export function dataSettersIn(kernel: Kernel): Statement[] {
  const flow = flowOf(kernel);
  const holders = new Set(
    flow.expressions.flatMap((e) => (e.kind === 'variable' && flow.hasData(e) ? e.variable : [])),
  );
  return flow.statements.filter(
    (statement) =>
      statement.kind === 'store' ||
      ((statement.kind === 'declare' || statement.kind === 'assign') && holders.has(statement.variable)),
  );
}

export function* padNeutrally(scene: Scene, statement: Statement): Generator<Candidate> {
  if (!('value' in statement) || !statement.value) return;
  const { span: at, value } = statement;
  const isStart = statement.kind === 'declare' && value.kind === 'constant';
  const verb = isStart ? `Start \`${statement.variable.name}\` at` : 'Pad with';
  const repair = { kind: 'neutral-constant', at, type: value.type, operation: paddingOf(scene) } as const;
  yield* propose(scene, repair, (neutral) => `${verb} ${neutral}`);
}

const WIDER = new Map<ScalarType, ScalarType>([
  ['char', 'int'],
  ['short', 'int'],
  ['uchar', 'uint'],
  ['ushort', 'uint'],
  ['int', 'long'],
  ['uint', 'ulong'],
]);

function* widen(scene: Scene, { statement }: Sighting, toFloat: boolean): Generator<Candidate> {
  const target = 'address' in statement ? statement.address : 'variable' in statement ? statement.variable : undefined;
  const type = target && (toFloat ? 'float' : WIDER.get(target.type));
  if (!target || !type) return;
  const holder = 'memory' in target ? target.memory : target;
  yield* propose(scene, { kind: 'retype', holder, type }, (name) => `Declare \`${holder.name}\` as \`${name}\``);
}

function* clearOutput({ workload }: Scene): Generator<Candidate> {
  const { check } = workload.host;
  if (!check || check.output === check.input) return;
  const buffer = workload.buffers.findIndex(({ name }) => name === check.output);
  yield { title: `Clear \`${check.output}\` in the host`, host: withFilledBuffer(workload, buffer) };
}
