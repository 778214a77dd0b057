import { type Span, UserError } from './diagnostic';
import type { Terms } from './terms';

/** Every bound on what a kernel, host file or link may ask for. docs/limits.md explains each. */
export const LIMITS = {
  sourceSize: { most: 262_144, of: 'characters of source' },
  nesting: { most: 200, of: 'levels of nesting' },
  expressionDepth: { most: 500, of: 'operations chained in one expression' },
  macroExpansion: { most: 250_000, of: 'tokens of macro expansion' },
  templateDepth: { most: 64, of: 'templates and functions that need one another' },
  templateSteps: { most: 2_000_000, of: 'steps of reading templates and running `constexpr` functions' },
  inlining: { most: 20_000, of: 'statements after inlining' },
  structMembers: { most: 262_144, of: 'members and elements in one struct' },
  typeBytes: { most: 67_108_864, of: 'bytes in one array or struct' },
  constantBytes: { most: 4_194_304, of: 'bytes of constant data' },
  linkSize: { most: 2_097_152, of: 'bytes in a link, decompressed' },
  courseSize: { most: 2_097_152, of: 'characters in a course file' },
  bufferBytes: { most: 67_108_864, of: 'bytes in all buffers' },
  localBytes: { most: 1_048_576, of: (terms: Terms) => `bytes of ${terms.local} memory in a ${terms.group}` },
  privateBytes: { most: 33_554_432, of: (terms: Terms) => `bytes of ${terms.private} memory in a ${terms.group}` },
  launches: { most: 256, of: 'launches' },
  groupSize: { most: 4096, of: (terms: Terms) => `${terms.workItem}s in a ${terms.group}` },
  workItems: { most: 16_777_216, of: (terms: Terms) => `${terms.workItem}s in a launch` },
  steps: { most: 60_000_000, of: (terms: Terms) => `steps in one ${terms.group}` },
  hostSteps: { most: 8_000_000, of: 'steps of host code' },
  hostBytes: { most: 134_217_728, of: 'bytes that host code allocates' },
  hostLaunches: { most: 4096, of: 'launches that host code makes' },
  hostWorkItems: { most: 4_194_304, of: 'threads in all that host code launches' },
  hostGuesses: { most: 200_000, of: 'attempts to parse one stretch of host code' },
  snapshots: { most: 512, of: 'snapshots' },
  printedBytes: { most: 1_048_576, of: 'characters of printf output' },
} as const;

export type LimitName = keyof typeof LIMITS;

/** The limits whose words are the same in every language. */
type PlainLimit = { [Name in LimitName]: (typeof LIMITS)[Name]['of'] extends string ? Name : never }[LimitName];

/** Such as "4,096 work-items in a group". */
export function describeLimit(name: LimitName, terms: Terms): string {
  const { most, of } = LIMITS[name];
  return amountOf(most, typeof of === 'string' ? of : of(terms));
}

function amountOf(most: number, of: string): string {
  return `${most.toLocaleString('en')} ${of}`;
}

function passed(limit: string, span?: Span, advice = ''): UserError {
  return new UserError(`This passes the limit of ${limit}. ${advice}`.trimEnd(), span, { kind: 'limit' });
}

export function limitError(name: PlainLimit, span?: Span, advice?: string): UserError {
  return passed(amountOf(LIMITS[name].most, LIMITS[name].of), span, advice);
}

export function enforceLimit(name: PlainLimit, amount: number, span?: Span): void {
  if (amount > LIMITS[name].most) throw limitError(name, span);
}

export function launchLimitError(terms: Terms, name: LimitName, span?: Span, advice?: string): UserError {
  return passed(describeLimit(name, terms), span, advice);
}

export function enforceLaunchLimit(terms: Terms, name: LimitName, amount: number, span?: Span): void {
  if (amount > LIMITS[name].most) throw launchLimitError(terms, name, span);
}
