import type { Defines } from '../base/defines';
import { type Diagnostic, START_OF_FILE, UserError } from '../base/diagnostic';
import { enforceLimit } from '../base/limits';
import { flowOf } from '../ir/analysis/flow';
import type { Program } from '../ir/ir';
import type { TranslationUnit } from '../languages/c/tree';
import { compile } from '../languages/compile';
import { bind } from '../launch/bind';
import { formatDefines } from '../launch/build-options';
import { assemble } from '../launch/guess/assemble';
import { recognise } from '../launch/guess/check';
import { type Filling, filled, inputsOf } from '../launch/guess/contents';
import { type Carriers, carriersOf, sizingOf, whyGroupIsFixed, whyLengthIsFixed } from '../launch/guess/dials';
import { givenLength, givenPlan } from '../launch/guess/given';
import { shapeFor } from '../launch/guess/group-size';
import { inferPlan } from '../launch/guess/infer';
import { type Plan, sizeFor, usualLength } from '../launch/guess/plan';
import { constantBoundOf } from '../launch/guess/roles';
import { isForOneGroup, product } from '../launch/guess/stage';
import type { Host } from '../launch/host';
import type { Sizing } from '../launch/sizing';
import type { Workload } from '../launch/workload';
import type { Experiment } from './experiment';

export type { Sizing };

export interface Prepared {
  readonly program: Program;
  readonly unit: TranslationUnit;
  /** Its `host` is the one to show and to download, with every define that the program was compiled with. */
  readonly workload: Workload;
  /** Worked out when first read, as it takes trial runs. */
  readonly sizing: Sizing;
}

export interface Preparation {
  readonly diagnostics: readonly Diagnostic[];
  /** Absent if any diagnostic is an error. */
  readonly prepared?: Prepared;
}

const ONE_GROUP =
  'This runs as one group: it indexes local memory by the global id, so a second group would overrun it.';

interface Compiled {
  readonly program: Program;
  readonly unit: TranslationUnit;
  readonly defines: Defines;
  readonly diagnostics: readonly Diagnostic[];
}

interface Settled {
  readonly compiled: Compiled;
  readonly host: Host;
  readonly warnings: readonly string[];
  describe(): Sizing;
}

/** Compiles, takes the given host or infers one, resizes it as the experiment asks, and binds it. */
export function prepare(experiment: Experiment): Preparation {
  const defines = { ...experiment.host?.defines, ...experiment.defines };
  const { program, unit, diagnostics } = compile(experiment.source, defines);
  if (!program || !unit) return { diagnostics };
  try {
    return bound(experiment, { program, unit, defines, diagnostics });
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { diagnostics: [...diagnostics, error.diagnostic] };
  }
}

function bound(experiment: Experiment, first: Compiled): Preparation {
  const { host: given, length, groupSize, input } = experiment;
  const isAsGiven = given && length === undefined && !groupSize && !input;
  // Binding comes first, so that a fault in a given host is named by its own field.
  const asGiven = given && bind(first.program, withDefines(given, first.defines));
  const settled = isAsGiven ? undefined : settle(experiment, first);
  const { program, unit, defines, diagnostics } = settled?.compiled ?? first;
  const workload = settled ? bind(program, withDefines(settled.host, defines)) : (asGiven as Workload);
  const warnings = (settled?.warnings ?? []).map(
    (message): Diagnostic => ({ severity: 'warning', span: START_OF_FILE, message }),
  );
  let sizing: Sizing | undefined;
  return {
    diagnostics: [...diagnostics, ...warnings],
    prepared: {
      program,
      unit,
      workload,
      get sizing(): Sizing {
        sizing ??= (settled ?? settle(experiment, first)).describe();
        return sizing;
      },
    },
  };
}

function withDefines({ defines: _, ...host }: Host, defines: Defines): Host {
  return Object.keys(defines).length > 0 ? { defines, ...host } : host;
}

function settle(experiment: Experiment, first: Compiled): Settled {
  const { host: given, input } = experiment;
  const base = planFor(experiment, first);
  const carriers = carriersOf(base, numbersOf(first.defines), (name) => movesBound(experiment, first, base, name));
  const [lengthFixed, groupFixed] = [whyLengthIsFixed(base, carriers), whyGroupIsFixed(base, carriers)];
  const pasted = input?.kind === 'values' && experiment.length === undefined ? input.values.length : undefined;
  const wanted = lengthFixed ? undefined : (experiment.length ?? pasted);
  const group = groupFixed ? undefined : groupFor(base, experiment.groupSize);

  const compiled = recompiled(experiment.source, first, carriedDefines(base, carriers, wanted, group));
  const plan = compiled === first && !group ? base : planFor(experiment, compiled, group ?? base.steps[0].stage.group);
  const [step] = plan.steps;
  const recognition = given ? undefined : recognise(plan.steps);
  const filling = { input, operation: (given?.check ?? recognition)?.op, padded: pasted !== undefined };
  const asked = wanted ?? (given ? givenLength(base.steps[0], given) : usualLength(step));
  const keepsSizes = given && wanted === undefined && !group;
  const length = keepsSizes ? asked : sizeFor(step, asked).units * step.coverage.cellsPerUnit;
  return {
    compiled,
    host: keepsSizes ? refilled(plan, given, filling) : assemble(plan, asked, filling, recognition),
    warnings: [
      ...(pasted && pasted > length ? [`This launch takes only the first ${length} of the ${pasted} numbers.`] : []),
      ...unknownKernel(experiment, plan),
      ...(!given && isForOneGroup(step.stage.flow) ? [ONE_GROUP] : []),
    ],
    describe: () => sizingOf(compiled.program, plan, carriers, { length, lengthFixed, groupFixed }),
  };
}

function planFor({ host, kernel }: Experiment, { program, defines }: Compiled, group?: readonly number[]): Plan {
  if (host) return givenPlan(program, host, group);
  return inferPlan(program, { kernel, group, definedNumbers: [...numbersOf(defines).values()] });
}

function unknownKernel({ kernel, host }: Experiment, { steps: [{ stage }] }: Plan): string[] {
  const { name } = stage.flow.kernel;
  return !host && kernel !== undefined && kernel !== name
    ? [`There is no kernel \`${kernel}\`, so \`${name}\` runs.`]
    : [];
}

/** Undefined if the plan has that group already. A size set before an edit may have other dimensions than the kernel. */
function groupFor({ steps: [{ stage }] }: Plan, size: readonly number[] | undefined): readonly number[] | undefined {
  const group =
    size && (size.length === stage.group.length ? size : shapeFor(stage.flow, product(size), stage.group.length));
  if (group) enforceLimit('groupSize', product(group));
  return String(group) === String(stage.group) ? undefined : group;
}

function numbersOf(defines: Defines): Map<string, number> {
  return new Map(
    Object.entries(defines).flatMap(([name, text]) => {
      const digits = /^\s*\(?(\d+)[uUlL]*\)?\s*$/.exec(text)?.[1];
      return digits ? [[name, Number(digits)]] : [];
    }),
  );
}

function carriedDefines(
  { steps: [{ coverage }] }: Plan,
  carriers: Carriers,
  length?: number,
  group?: readonly number[],
): Defines {
  return Object.fromEntries([
    ...(length ? carriers.length.map((name) => [name, String(Math.ceil(length / coverage.cellsPerUnit))]) : []),
    ...(group ? [...carriers.group].map(([name, measure]) => [name, String(measure(group))]) : []),
  ]);
}

function recompiled(source: string, first: Compiled, changes: Defines): Compiled {
  if (Object.entries(changes).every(([name, value]) => first.defines[name] === value)) return first;
  const defines = { ...first.defines, ...changes };
  const { program, unit, diagnostics } = compile(source, defines);
  if (program && unit) return { program, unit, defines, diagnostics };
  const [{ message, span }] = diagnostics.filter(({ severity }) => severity === 'error');
  throw new UserError(`With ${formatDefines(changes)}: ${message}`, span);
}

function movesBound(
  { source }: Experiment,
  { defines }: Compiled,
  { steps: [{ stage }] }: Plan,
  name: string,
): boolean {
  const { program } = compile(source, { ...defines, [name]: `(2 * ${defines[name]})` });
  const kernel = program?.kernels.find((candidate) => candidate.name === stage.flow.kernel.name);
  return !!kernel && constantBoundOf(flowOf(kernel))?.value !== constantBoundOf(stage.flow)?.value;
}

function refilled(plan: Plan, { check, ...given }: Host, filling: Filling): Host {
  const inputs = inputsOf(plan);
  const buffers = inputs.map((name, position) => [name, filled(name, given.buffers[name], position, filling)]);
  const stillHolds = check && (!filling.input || inputs.includes(check.input));
  return { ...given, buffers: { ...given.buffers, ...Object.fromEntries(buffers) }, ...(stillHolds && { check }) };
}
