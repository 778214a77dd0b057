import { type Span, START_OF_FILE } from '../../base/diagnostic';
import { innermost, outlineOf } from '../../ir/analysis/outline';
import { OPERATIONS } from '../../ir/operations';
import { type CheckComparison, initialValues, NO_RESULT } from '../../meaning/check';
import type { SimulationOptions } from '../../simulator/simulate';
import type { WrongResultCause } from '../cause';
import type { Finding } from '../finding';
import { placeOf } from '../sighting';
import { bufferOf, type Subject, sentences } from '../words';
import { explainDrift, explainOverflow, explainPadding, explainStale } from './arithmetic';
import { explainDoubled, explainLost } from './counts';
import { checkedOperation, type Evidence, type Explanation } from './explanation';
import { explainIntruder, explainLoser, explainTie } from './extremes';
import { traceFlow } from './flow';

type Explainer = (evidence: Evidence) => Explanation | undefined;

const FOR_TOTALS: readonly Explainer[] = [
  explainLost,
  explainDoubled,
  explainStale,
  explainOverflow,
  explainPadding,
  explainDrift,
];
const FOR_EXTREMES: readonly Explainer[] = [explainIntruder, explainLoser, explainTie];

/** With `rerun`, runs again under those settings to trace where the result went wrong. */
export function tellWrongResult(
  subject: Subject,
  comparison: CheckComparison,
  rerun?: SimulationOptions,
): Finding & { readonly cause: WrongResultCause } {
  const { check } = comparison;
  const flow = rerun && traceFlow(subject.workload, check, rerun);
  const input = initialValues(subject.workload, check.input);
  const evidence = flow && input && { ...subject, ...comparison, flow, input };
  const explanation = (evidence && explain(evidence)) ?? unexplained(comparison, rerun !== undefined && !flow);
  const culprit =
    explanation.culprit && 'serial' in explanation.culprit ? flow?.sight(explanation.culprit) : explanation.culprit;
  const loop = culprit && innermost(culprit.kernel, culprit.statement, 'loop');
  return {
    kind: 'wrong-result',
    span: explanation.span ?? culprit?.statement.span ?? outputSpan(subject, comparison),
    related: [],
    title: headline(subject, comparison),
    explanation: sentences(explanation.text),
    place: culprit && placeOf(culprit, explanation.cells),
    lesson: explanation.lesson,
    cause: { kind: 'wrong-result', reason: explanation.reason, culprit, loop, reached: explanation.reached },
  };
}

function explain(evidence: Evidence): Explanation | undefined {
  const { terms } = evidence.workload;
  const { check, flow } = evidence;
  if (!flow.results.some(({ kind }) => kind === 'written'))
    return { reason: 'unexplained', text: `No ${terms.workItem} writes to \`${check.output}\`.` };
  const isTotal = !OPERATIONS[checkedOperation(evidence)].idempotent;
  if (flow.inputs.size === 0 && isGiven(evidence, check.input))
    return { reason: 'unread', text: `No ${terms.workItem} reads \`${check.input}\`.` };
  if (isTotal && flow.inputs.size === 0) return undefined;
  for (const explainer of isTotal ? FOR_TOTALS : FOR_EXTREMES) {
    const explanation = explainer(evidence);
    if (explanation) return explanation;
  }
  return undefined;
}

function unexplained({ check, result }: CheckComparison, tooLarge: boolean): Explanation {
  const gap = result.error
    ? `That is off by ${result.error.replace('-', '')}, more than rounding allows.`
    : 'Rounding cannot account for that.';
  const next = tooLarge
    ? 'This run is too large to trace: try a shorter input to see where it goes wrong.'
    : `Follow \`${check.output}\` back through the picture, and see that the launch's check asks for what the kernel computes.`;
  return { reason: 'unexplained', text: sentences(gap, next) };
}

/** A check may name a buffer that no kernel receives, to hold the expected answer. */
function isGiven({ workload }: Subject, name: string): boolean {
  const index = workload.buffers.findIndex((buffer) => buffer.name === name);
  return workload.launches.some(({ memories }) => memories.some(({ buffer }) => buffer === index));
}

function headline(subject: Subject, { check, result: { got, exact } }: CheckComparison): string {
  if (!isGiven(subject, check.input)) return `The result is ${got}, but the check expects ${exact}.`;
  if (got === NO_RESULT) return `\`${check.output}\` holds no result, and the check expects ${exact}.`;
  const extreme = check.op.endsWith('max') ? 'largest' : 'smallest';
  switch (check.op) {
    case 'sum':
      return `The sum is ${got}, but the inputs add up to ${exact}.`;
    case 'product':
      return `The product is ${got}, but the inputs multiply to ${exact}.`;
    case 'dot':
      return `The dot product is ${got}, but it should be ${exact}.`;
    case 'min':
    case 'max':
      return `The ${check.op}imum is ${got}, but the ${extreme} input is ${exact}.`;
    case 'argmin':
    case 'argmax':
      return `The index points at ${got}, but the ${extreme} input is ${exact}.`;
  }
}

/** The last store to the output, or else the last kernel. */
function outputSpan(subject: Subject, { check }: CheckComparison): Span {
  const { workload } = subject;
  const stores = workload.launches.flatMap(({ kernel }, launch) =>
    outlineOf(kernel).sites.filter(
      ({ address, writes }) => writes && bufferOf(subject, launch, address.memory)?.name === check.output,
    ),
  );
  return stores.at(-1)?.address.span ?? workload.launches.at(-1)?.kernel.span ?? START_OF_FILE;
}
