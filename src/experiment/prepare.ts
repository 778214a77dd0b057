import { type Diagnostic, START_OF_FILE, UserError } from '../base/diagnostic';
import type { Program } from '../ir/ir';
import { bind } from '../launch/bind';
import { type Compiled, settle } from '../launch/guess/settle';
import type { Host } from '../launch/host';
import { compileFor, definesOf, textOf } from '../launch/request';
import type { Sizing } from '../launch/sizing';
import type { Workload } from '../launch/workload';
import type { Experiment } from './experiment';

export interface Prepared {
  readonly program: Program;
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

/** Compiles, settles the launch, and binds the one to the other. */
export function prepare(experiment: Experiment): Preparation {
  const defines = definesOf(experiment);
  const { program, diagnostics } = compileFor(experiment, defines);
  if (!program) return { diagnostics };
  const asked = experiment.host?.launches.map(({ kernel }) => kernel) ?? [experiment.kernel];
  const errors = (program.refused ?? []).flatMap(({ name, errors }) => (asked.includes(name) ? errors : []));
  if (errors.length > 0) return { diagnostics: [...diagnostics, ...errors] };
  try {
    return launched(experiment, { program, defines, diagnostics });
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { diagnostics: [...diagnostics, error.diagnostic] };
  }
}

function launched(experiment: Experiment, first: Compiled): Preparation {
  const { host: given, guess, length, groupSize, input } = experiment;
  // Binding comes first, so that a fault in a given host is named by its own field.
  const asGiven = given && boundTo(first, given);
  const stands = length === undefined && !groupSize && !input ? asGiven : undefined;
  const settled = stands ? undefined : settle(experiment, first);
  const carried = !given && guess ? boundTo(first, guess) : stands;
  const compiled = (!carried && settled?.compiled) || first;
  const workload = carried ?? boundTo(compiled, settled?.host as Host);
  const warnings = (settled?.warnings ?? []).map(
    (message): Diagnostic => ({ severity: 'warning', span: START_OF_FILE, message }),
  );
  let sizing: Sizing | undefined;
  return {
    diagnostics: [...compiled.diagnostics, ...warnings],
    prepared: {
      program: compiled.program,
      workload,
      get sizing(): Sizing {
        // A carried guess may not be today's, and the controls must show what is played.
        const isOlder = !given && guess && JSON.stringify(guess.launches) !== JSON.stringify(settled?.host.launches);
        sizing ??= isOlder
          ? {
              ...settle({ ...textOf(experiment), host: guess }, first).describe(),
              inferred: true,
            }
          : (settled ?? settle(experiment, first)).describe();
        return sizing;
      },
    },
  };
}

function boundTo({ program, defines }: Compiled, { defines: _, ...host }: Host): Workload {
  return bind(program, Object.keys(defines).length > 0 ? { defines, ...host } : host);
}
