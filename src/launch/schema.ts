import * as v from 'valibot';
import { closest } from '../base/closest';
import { START_OF_FILE, UserError } from '../base/diagnostic';
import { quote } from '../base/quote';
import { NUMBER_TYPES } from '../base/scalar';
import { CHECK_OPERATIONS, type Host, type HostArgument } from './host';
import { toScalar } from './numbers';

type Schema<Output> = v.GenericSchema<unknown, Output>;

function isObject(input: unknown): input is Record<string, unknown> {
  return typeof input === 'object' && input !== null && !Array.isArray(input);
}

/** Valibot's own `record` drops keys such as `constructor`, which are fair names for a buffer. */
export function named<Value>(value: Schema<Value>): Schema<Record<string, Value>> {
  return v.pipe(
    v.custom<Record<string, unknown>>(isObject, 'an object'),
    v.transform((object) => new Map(Object.entries(object))),
    v.map(v.string(), value),
    v.transform((entries) => Object.fromEntries(entries)),
  );
}

export function wholeNumber(least: number): Schema<number> {
  const wanted = `a whole number, ${least} or more`;
  return v.pipe(v.number(wanted), v.safeInteger(wanted), v.minValue(least, wanted));
}

const name = v.string('a name in quotes');

export const hostNumberSchema = v.custom<number | string>(
  (input) => Number.isFinite(input) || (typeof input === 'string' && toScalar(input, 'double') !== undefined),
  'a number, "inf", "-inf" or "nan"',
);

const numbers = v.array(hostNumberSchema, 'a list of numbers');

const TOLERANCE = 'a number, 0 or more';
export const toleranceSchema = v.pipe(v.number(TOLERANCE), v.finite(TOLERANCE), v.minValue(0, TOLERANCE));

const SIZES = 'a list of one to three sizes';
export const sizesSchema = v.pipe(v.array(wholeNumber(1), SIZES), v.minLength(1, SIZES), v.maxLength(3, SIZES));

export const shapeSchema = v.array(wholeNumber(1), 'a list of sizes');

export const definesSchema = named(v.pipe(v.union([v.string(), v.number()], 'text or a number'), v.transform(String)));

const ARGUMENT_KINDS = new Map<string, Schema<unknown>>([
  ['buffer', name],
  ['localBytes', wholeNumber(0)],
  ['fields', numbers],
  ...NUMBER_TYPES.map((type) => [type, hostNumberSchema] as const),
]);

const argumentSchema = v.lazy((input): Schema<unknown> => {
  const [kind, ...others] = [...ARGUMENT_KINDS].filter(([key]) => isObject(input) && key in input);
  if (kind && others.length === 0) return v.object(Object.fromEntries([kind]));
  return v.never(`an object with one of the keys ${[...ARGUMENT_KINDS.keys()].join(', ')}`);
}) as Schema<HostArgument>;

function oneOf<const Option extends string>(options: readonly Option[]): Schema<Option> {
  return v.picklist(options, `one of ${options.join(', ')}`);
}

/** The keys of each kind of object in a host file. */
const KEY_LISTS: string[][] = [];

function fields<const Entries extends v.ObjectEntries>(entries: Entries): v.ObjectSchema<Entries, string> {
  KEY_LISTS.push(Object.keys(entries));
  return v.object(entries, 'an object');
}

export const hostSchema: Schema<Host> = fields({
  defines: v.optional(definesSchema),
  buffers: v.optional(
    named(
      fields({
        type: oneOf(NUMBER_TYPES),
        length: wholeNumber(0),
        shape: v.optional(shapeSchema),
        values: v.optional(numbers),
        writtenLength: v.optional(wholeNumber(0)),
        expected: v.optional(v.array(v.nullable(hostNumberSchema), 'a list of numbers')),
      }),
    ),
    {},
  ),
  launches: v.pipe(
    v.array(
      fields({
        kernel: name,
        global: sizesSchema,
        local: sizesSchema,
        sharedBytes: v.optional(wholeNumber(0)),
        args: v.array(argumentSchema, 'a list'),
      }),
      'a list',
    ),
    v.check((launches) => launches.length > 0, 'a list of one launch or more'),
  ),
  check: v.optional(
    fields({
      op: oneOf(CHECK_OPERATIONS),
      input: name,
      other: v.optional(name),
      output: name,
      outputLength: v.optional(wholeNumber(1)),
    }),
  ),
  tolerance: v.optional(toleranceSchema),
});

/** Where an issue lies, as in `launches[0].args[2]`. */
export function fieldOf({ path }: v.BaseIssue<unknown>): string {
  return (path ?? [])
    .map(({ key }) => (typeof key === 'number' ? `[${key}]` : `.${key}`))
    .join('')
    .slice(1);
}

/** Throws a `UserError` that names the field at fault. Unknown fields are dropped, each with a warning. */
export function parseHost(text: string, warn?: (message: string) => void): Host {
  return checkedHost(parseJson(text), warn);
}

/** As `parseHost`, for JSON that has been parsed. */
export function checkedHost(json: unknown, warn?: (message: string) => void): Host {
  const result = v.safeParse(hostSchema, json, { abortEarly: true });
  if (result.success) {
    if (warn) warnOfDropped(json, result.output, '', warn);
    return result.output;
  }
  const [issue] = result.issues;
  const field = fieldOf(issue);
  const problem = issue.input === undefined ? `it is missing.${slipFor(issue)}` : `it must be ${issue.message}.`;
  const message = field ? `Host field \`${field}\`: ${problem}` : 'The host file must be a JSON object.';
  throw new UserError(message, START_OF_FILE, { kind: 'host', field });
}

function slipFor({ path }: v.BaseIssue<unknown>): string {
  const { key, input } = path?.at(-1) ?? {};
  const slip = isObject(input) && closest(String(key), Object.keys(input));
  return slip ? ` Is ${quote(slip)} meant for it?` : '';
}

/** JSON has no comments, so people write them as keys. */
const REMARK = /^(?:comment$|[$_/#])/;

function warnOfDropped(given: unknown, kept: unknown, field: string, warn: (message: string) => void): void {
  if (Array.isArray(given) && Array.isArray(kept) && isObject(kept[0]))
    for (const [index, item] of given.entries()) warnOfDropped(item, kept[index], `${field}[${index}]`, warn);
  if (!isObject(given) || !isObject(kept)) return;
  const keys = Object.keys(kept);
  for (const [key, value] of Object.entries(given)) {
    const inner = field ? `${field}.${key}` : key;
    if (Object.hasOwn(kept, key)) warnOfDropped(value, kept[key], inner, warn);
    else if (!REMARK.test(key)) {
      const known = KEY_LISTS.find((list) => keys.every((each) => list.includes(each))) ?? keys;
      const meant = closest(key, known) ?? known.find((each) => key && each.startsWith(key.toLowerCase()));
      const hint = meant ? `Did you mean ${quote(meant)}?` : `The keys here are ${known.map(quote).join(', ')}.`;
      warn(`Host field ${quote(inner)} is unknown, and is ignored. ${hint}`);
    }
  }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch (error) {
    const hint = /[[,:]\s*-?(?:NaN|Infinity)\b/.test(text) ? ' Write "nan", "inf" and "-inf" in quotes.' : '';
    const message = `The host file is not valid JSON: ${(error as SyntaxError).message.replace(/\s+/g, ' ')}.${hint}`;
    throw new UserError(message, START_OF_FILE, { kind: 'host', field: '' });
  }
}

/** JSON with one line for each buffer and argument. */
export function formatHost({ defines, buffers, launches, check, tolerance }: Host): string {
  const members = [
    ...(defines && Object.keys(defines).length > 0 ? [`"defines": ${inline(defines)}`] : []),
    `"buffers": ${block('{}', Object.entries(buffers).map(member))}`,
    `"launches": ${block(
      '[]',
      launches.map(({ args, ...range }) =>
        block('{}', [
          ...Object.entries(range)
            .filter(([, value]) => value !== undefined)
            .map(member),
          `"args": ${block('[]', args.map(inline))}`,
        ]),
      ),
    )}`,
    ...(check ? [`"check": ${inline(check)}`] : []),
    ...(tolerance === undefined ? [] : [`"tolerance": ${tolerance}`]),
  ];
  return `${block('{}', members)}\n`;
}

function member([key, value]: [string, unknown]): string {
  return `${JSON.stringify(key)}: ${inline(value)}`;
}

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const present = Object.entries(value).filter(([, field]) => field !== undefined);
  return `{ ${present.map(member).join(', ')} }`;
}

function block(brackets: string, lines: readonly string[]): string {
  if (lines.length === 0) return brackets;
  return `${brackets[0]}\n  ${lines.join(',\n').replaceAll('\n', '\n  ')}\n${brackets[1]}`;
}
