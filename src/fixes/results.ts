import type { ScalarType } from '../base/scalar';
import type { Sighting, WrongResultCause } from '../findings/cause';
import { loopVariableOf } from '../ir/analysis/loops';
import { type Candidate, propose, type Scene } from './candidate';
import { operationOf, withFilledBuffer } from './neutral';
import { makeShared } from './unwritten';

export function* resultFixes(scene: Scene, { reason, culprit, loop }: WrongResultCause): Generator<Candidate> {
  const update = loop && loopVariableOf(loop)?.update;
  if (reason === 'odd-stride' && update)
    yield* propose(scene, { kind: 'round-stride-up', loop: loop.span, update }, 'Round the stride up');
  if (reason === 'padding' && culprit) yield* padNeutrally(scene, culprit);
  if (reason === 'unshared' && culprit && 'address' in culprit.statement)
    yield* makeShared(scene, [culprit.statement.address.memory]);
  if ((reason === 'overflow' || reason === 'truncation') && culprit)
    yield* widen(scene, culprit, reason === 'truncation');
  if (reason === 'doubled' && update)
    yield* propose(scene, { kind: 'step-by-launch', loop: loop.span, update }, (size) => `Step by \`${size}\``);
  if (reason === 'stale') yield* clearOutput(scene);
}

function* padNeutrally(scene: Scene, { statement }: Sighting): Generator<Candidate> {
  if (!('value' in statement) || !statement.value) return;
  const { span: at, value } = statement;
  const isStart = statement.kind === 'declare' && value.kind === 'constant';
  const verb = isStart ? `Start \`${statement.variable.name}\` at` : 'Pad with';
  const repair = { kind: 'neutral-constant', at, type: value.type, operation: operationOf(scene.workload) } as const;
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
