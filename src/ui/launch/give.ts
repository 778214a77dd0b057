/** Each of these stores just what the user has set. Where two settings say the same thing, the later replaces the earlier. */
import type { Defines } from '../../base/defines';
import type { Experiment } from '../../experiment/experiment';
import { type Host, hasExpected } from '../../launch/host';
import type { NumberArray } from '../../launch/inputs';
import type { GivenValues } from '../../launch/request';
import type { Sizing } from '../../launch/sizing';
import { runOfSource } from '../state/run';
import { adjust, applyFix, experiment } from '../state/work';
import { withHost } from './with-host';

type Named = 'scalars' | 'bytes' | 'contents';

function sizingNow(): Sizing | undefined {
  return runOfSource.value?.report.sizing;
}

function withoutEmpty<Fields extends object>(fields: Fields): Fields | undefined {
  const entries = Object.entries(fields).filter(([, value]) => value !== undefined);
  return entries.length > 0 ? (Object.fromEntries(entries) as Fields) : undefined;
}

function givenWith(changes: GivenValues): GivenValues | undefined {
  return withoutEmpty({ ...experiment.value.given, ...changes });
}

function givenNamed(kind: Named, name: string, value: number | NumberArray | undefined): GivenValues | undefined {
  return givenWith({ [kind]: withoutEmpty({ ...experiment.value.given?.[kind], [name]: value }) });
}

/** A size is right or wrong only beside the others, so the user who sets one has accepted those on the screen. */
function shownSizes(): Pick<Experiment, 'length' | 'groupSize'> {
  const { length, groupSize } = sizingNow() ?? {};
  return {
    ...(length && !length.fixed && { length: length.value }),
    ...(groupSize && !groupSize.fixed && { groupSize: groupSize.value }),
  };
}

export function forget(kind: Named, name: string): void {
  adjust({ given: givenNamed(kind, name, undefined) });
}

export function isLengthArgument(name: string): boolean {
  const length = sizingNow()?.length;
  return length !== undefined && !length.fixed && length.carriers.includes(name);
}

export function giveScalar(name: string, value: number, shown: number): void {
  const sizing = sizingNow();
  const length = sizing && sizing.length.value + (value - shown) * sizing.length.multipleOf;
  if (isLengthArgument(name) && length && length > 0) adjust({ length, given: givenNamed('scalars', name, undefined) });
  else adjust({ given: givenNamed('scalars', name, value) });
}

export function giveLength(length: number | undefined): void {
  const { carriers = [] } = sizingNow()?.length ?? {};
  const scalars = Object.entries(experiment.value.given?.scalars ?? {}).filter(([name]) => !carriers.includes(name));
  adjust({ length, given: givenWith({ scalars: withoutEmpty(Object.fromEntries(scalars)) }) });
}

/** For a kernel that is told no length, the range is the length. */
export function isRangeTheLength(): boolean {
  const sizing = sizingNow();
  return sizing?.length.carriers.length === 0 && !sizing.length.fixed && sizing.groupSize.value.length === 1;
}

export function giveGroups(groups: readonly number[] | undefined): void {
  const share = sizingNow()?.length.multipleOf ?? 1;
  if (groups && isRangeTheLength()) adjust({ ...shownSizes(), length: groups[0] * share });
  else adjust({ ...(groups && shownSizes()), given: givenWith({ groups }) });
}

export function giveLocalBytes(name: string, bytes: number): void {
  const { groupSize } = shownSizes();
  adjust({ ...(groupSize && { groupSize }), given: givenNamed('bytes', name, bytes) });
}

export function giveBufferBytes(name: string, bytes: number): void {
  adjust({ ...shownSizes(), given: givenNamed('bytes', name, bytes) });
}

export function isOnlyInput(name: string): boolean {
  return String(sizingNow()?.inputs) === name;
}

/** With `setsLength`, the main input becomes as long as the numbers. Otherwise they repeat to fill the buffer. */
export function giveContents(name: string, numbers: NumberArray, setsLength: boolean): void {
  const isMain = sizingNow()?.inputs[0] === name;
  if (isOnlyInput(name))
    adjust({ input: { kind: 'values', ...numbers }, length: setsLength ? undefined : shownSizes().length });
  else
    adjust({
      given: givenNamed('contents', name, numbers),
      ...(setsLength && isMain && { length: numbers.values.length }),
    });
}

/** Sets these defines, and removes those that are undefined. One that holds the length or the group size sets that. */
export function giveDefines(changes: Readonly<Record<string, string | undefined>>): void {
  const { host, defines, input } = experiment.value;
  const report = runOfSource.value?.report;
  const { length, groupSize } = report?.sizing ?? {};
  const carrierAmong = (carriers: readonly string[] = [], role: string): string | undefined =>
    Object.keys(changes).find(
      (name) => carriers.includes(name) || report?.assumed?.some((each) => each.name === name && each.role === role),
    );
  const ofLength = carrierAmong(length?.carriers, 'length');
  const cells = Number(ofLength && changes[ofLength]) * (length?.multipleOf ?? 1);
  // Pasted numbers would bring their own count, and a host its own sizes.
  const needsLength = (host || input?.kind === 'values') && Number.isSafeInteger(cells) && cells > 0;
  const ofGroup = carrierAmong(groupSize?.carriers, 'group-size');
  const items = Number(ofGroup && changes[ofGroup]);
  const needsGroup = host && groupSize?.value.length === 1 && Number.isSafeInteger(items) && items > 0;
  const followers = host ? [needsLength && ofLength, needsGroup && ofGroup] : [];
  const own = Object.fromEntries(Object.entries(changes).filter(([name]) => !followers.includes(name)));
  const all = withoutEmpty({ ...host?.defines, ...defines, ...own }) as Defines | undefined;
  adjust({
    ...(host ? { host: { ...host, defines: all }, defines: undefined } : { defines: all }),
    ...(ofLength && { length: needsLength ? cells : undefined }),
    ...(ofGroup && { groupSize: needsGroup ? [items] : undefined }),
  });
}

/** For a change that no guess can be made around. An input that is a rule, such as 1…n, stays one. */
export function giveHost(host: Host): void {
  const { input, host: earlier } = experiment.value;
  const { host: played, sizing } = runOfSource.value?.report ?? {};
  const isAsPlayed = (name: string): boolean =>
    String(host.buffers[name]?.values) === String(played?.buffers[name]?.values);
  const keepsInput = input && input.kind !== 'values' && !hasExpected(host) && sizing?.inputs.every(isAsPlayed);
  const own = { ...withHost(experiment.value, host), ...(keepsInput && { input }) };
  applyFix({ experiment: own }, earlier ? undefined : 'The whole launch is now your own, and none of it is guessed.');
}

export function guessAgain(): void {
  const { host, length, groupSize, ...rest } = experiment.value;
  applyFix({ experiment: { ...rest, guess: undefined, defines: withoutEmpty({ ...host?.defines, ...rest.defines }) } });
}

/** Single values can be set, as the rest is guessed. A host, or the paste's own program, has settled them all. */
export function isGuessed(): boolean {
  return !experiment.value.host && !runOfSource.value?.report.isFromProgram;
}
