/** Values for a macro that the host would have defined, judged by its name and by how it is used. */
import { kernelTypeFor } from '../languages/opencl/foreign-names';
import { TYPE_NAMES } from '../languages/opencl/vocabulary';
import { definesOf, type Revision } from './draft';
import { arityOf, beginsStatement, type NameUse, usesOf } from './uses';

export interface Guess {
  /** With its parameters, for a function-like macro. */
  readonly key: string;
  readonly value: string;
  /** What the value stands for, such as "the group size". */
  readonly role?: string;
  /** Worth an offer of its own even when it is not the first choice. */
  readonly rival?: boolean;
}

type GuessedOperation = 'sum' | 'max' | 'min' | 'product';

const BARRIER = 'barrier(CLK_LOCAL_MEM_FENCE)';
const COMBINATIONS: Readonly<Record<GuessedOperation, string>> = {
  sum: '((a) + (b))',
  max: 'max(a, b)',
  min: 'min(a, b)',
  product: '((a) * (b))',
};

/** Tested against a name in lower case, with `_` between its words. The first that matches counts. */
const QUALIFIERS: readonly (readonly [RegExp, string])[] = [
  [/kernel/, '__kernel'],
  [/global/, '__global'],
  [/local|shared/, '__local'],
  [/constant/, '__constant'],
  [/restrict/, 'restrict'],
  [/inline/, 'inline'],
];

const NUMBERS: readonly (readonly [RegExp, number, string?])[] = [
  [/(?:^|_)(?:is|use|has|enable|with|debug)(?:_|$)|pow_?2|(?:^|_)(?:offset|pad|padding|start)$/, 0],
  [/log_?2?_.*(?:warp|bank)|(?:warp|bank).*_log/, 5],
  [/^(?!.*(?:num|count|per|warps)).*(?:warp|wave|simd|sub_?group)|banks/, 32, 'the width of a warp'],
  [/per_?(?:thread|item|work_?item|wi|lane)|grain|unroll|vec|wpt|iter|chunk/, 4],
  [/(?:^|_)(?:n|num|number)_?(?:of_)?(?:work_?)?(?:groups|blocks)|(?:group|block)_count/, 4, 'the number of groups'],
];

function wordsOf(name: string): string {
  return name.replace(/([a-z\d])([A-Z])/g, '$1_$2').toLowerCase();
}

function operationNamedIn(text: string): GuessedOperation | undefined {
  const words = wordsOf(text);
  if (/(?:\b|_)f?max(?:imum)?(?:\b|_)/.test(words)) return 'max';
  if (/(?:\b|_)f?min(?:imum)?(?:\b|_)/.test(words)) return 'min';
  if (/(?:\b|_)(?:mul|mult|multiply|prod|product)(?:\b|_)/.test(words)) return 'product';
  return /(?:\b|_)(?:add|sum|plus)(?:\b|_)/.test(words) ? 'sum' : undefined;
}

/** What the source reduces with, going by the names of its functions and of those that it calls. */
function operationOf({ tokens }: Revision): GuessedOperation {
  const called = tokens.filter((token, at) => token.kind === 'name' && tokens[at + 1].text === '(');
  return (
    called.map(({ text }) => (text.startsWith('get_') ? undefined : operationNamedIn(text))).find(Boolean) ?? 'sum'
  );
}

/** Small enough to read, unless the code counts on whole warps. */
function groupSizeOf({ experiment, tokens }: Revision): number {
  const chosen = experiment.groupSize ?? experiment.host?.launches[0]?.local;
  return chosen?.[0] ?? (tokens.some(({ text }) => /^32u?$|warp|wave|sub_group/i.test(text)) ? 64 : 16);
}

/** Most likely first. The caller keeps the first that compiles best. */
export function guessesFor(name: string, isType: boolean, draft: Revision): Guess[] {
  const uses = usesOf(name, draft.tokens);
  const plain = (values: readonly string[]): Guess[] => values.map((value) => ({ key: name, value }));
  const words = wordsOf(name);
  if (uses.length === 0) return plain(['1']);
  if (uses.every(standsForType)) return plain(typesFor(name));
  const qualifies = uses.every(({ before, after }) => /^[A-Za-z_]/.test(after) && !/[\])]$/.test(before));
  const qualifier = QUALIFIERS.find(([pattern]) => pattern.test(words))?.[1];
  const arity = arityOf(uses[0]);
  if (uses.every(({ after }) => /^(?:for|while) /.test(after))) return plain(['']);
  if (isType) return plain(typesFor(name));
  if (arity !== undefined) return functionsFor(name, arity, uses, draft);
  if (uses.every((use) => beginsStatement(use) && use.after.startsWith(';')))
    return plain([/barrier|sync|fence/.test(words) ? BARRIER : '']);
  if (qualifies && qualifier) return plain([qualifier]);
  if (uses.every(({ after }) => /^\w/.test(after))) return plain(qualifies ? ['', '+', '__global'] : ['+', '+=']);
  return [...valuesFor(name, uses, draft), ...plain(typesFor(name).slice(0, 1))];
}

function standsForType({ before, after }: NameUse): boolean {
  return before.endsWith('sizeof (') || after.startsWith('* )');
}

function typesFor(name: string): string[] {
  const words = wordsOf(name);
  const width = /(?<!\d)(?:2|4|8|16)$/.exec(words)?.[0] ?? (/vec/.test(words) ? '4' : '');
  const sized = /^([uis])(8|16|32|64)$/.exec(words);
  const known = kernelTypeFor(sized ? `${sized[1] === 'u' ? 'u' : ''}int${sized[2]}_t` : name);
  const spelled = words.split('_').find((word) => TYPE_NAMES.includes(word) && !word.endsWith('signed'));
  const counts = /index|idx|size|count|key/.test(words) ? 'uint' : undefined;
  const likely = [known, spelled, counts, `float${width}`, `int${width}`, 'float', 'float4'];
  return [...new Set(likely.filter((type) => type !== undefined))];
}

function functionsFor(name: string, arity: number, uses: readonly NameUse[], draft: Revision): Guess[] {
  const words = wordsOf(name);
  const isMacro =
    name === name.toUpperCase() ||
    /(?:^|_)(?:op|operator|operation|combine|reduce|convert|func|f|zero)(?:_|$)/.test(words);
  if (!isMacro || arity > 8) return [];
  const key = `${name}(${[...'abcdefgh'].slice(0, arity).join(', ')})`;
  if (/barrier|sync/.test(words)) return [{ key, value: BARRIER }];
  if (arity === 1) return unaryFor(words, uses).map((value) => ({ key, value }));
  if (arity !== 2) return [];
  if (/div.*(?:up|ceil)|ceil.*div/.test(words)) return [{ key, value: '(((a) + (b) - 1) / (b))' }];
  const named = operationNamedIn(name);
  const operations = named ? [named] : [...new Set<GuessedOperation>([operationOf(draft), 'sum', 'max', 'min'])];
  return operations.map((operation) => {
    const combined = COMBINATIONS[operation];
    return { key, value: uses.every(beginsStatement) ? `((a) = ${combined})` : combined, rival: true };
  });
}

function unaryFor(words: string, uses: readonly NameUse[]): string[] {
  // No expression can stand in for a missing reduction.
  if (/reduce|scan|sum/.test(words)) return [];
  if (/offset|conflict|pad/.test(words)) return ['0'];
  if (/zero/.test(words) && uses.every(beginsStatement)) return ['((a) = 0)'];
  return [/sq/.test(words) ? '((a) * (a))' : '(a)'];
}

function neutralFor(draft: Revision): string {
  const floats = draft.tokens.some(({ text }) => /^(?:float|double)\d*$/.test(text));
  const extremes = floats ? ['-INFINITY', 'INFINITY'] : ['INT_MIN', 'INT_MAX'];
  return { sum: '0', product: '1', max: extremes[0], min: extremes[1] }[operationOf(draft)];
}

function valuesFor(name: string, uses: readonly NameUse[], draft: Revision): Guess[] {
  const words = wordsOf(name);
  const guess = (value: number | string, role?: string): Guess[] => [{ key: name, value: String(value), role }];
  const group = groupSizeOf(draft);
  const neutral = guess(neutralFor(draft), 'the neutral element');
  if (/neutral|identity|init|zero|default/.test(words)) return neutral;
  const number = NUMBERS.find(([pattern]) => pattern.test(words));
  if (number) return guess(number[1], number[2]);
  if (/(?:^|_)log/.test(words)) return guess(Math.ceil(Math.log2(group)), 'log₂ of the group size');
  if (/warps|num_?warp|warp_count/.test(words)) return guess(Math.ceil(group / 32), 'the number of warps');

  const sizesGroup = ({ before }: NameUse): boolean =>
    /(?:\b(?:__)?local [^;(),=]*\[|reqd_work_group_size \()[^\])]*$/.test(before);
  if (uses.some(sizesGroup) || /group|block|local|wg|threads|tile|work_?items|lsize/.test(words)) {
    const flat = !draft.tokens.some(({ text }, at) => text === 'get_local_id' && draft.tokens[at + 2]?.text === '1');
    return guess(flat ? group : Math.min(group, 8), flat ? 'the group size' : "the group's side");
  }
  if (uses.some(({ before }) => /\b(?:char|short|int|long|float|double)\d* \w+ \[$/.test(before)))
    return guess(8, "the array's length");
  const bounds = uses.some(({ before, after }) => /(?:<|<=|>=)$/.test(before) || after.startsWith('>'));
  if (bounds || /^[nm]$|len|count|size|total|elem|num|dim|width|height|rows|cols/.test(words)) {
    const others = Object.values(definesOf(draft.experiment));
    const length = draft.experiment.length ?? 4 * group - 3;
    return others.includes(String(length)) ? guess(8) : guess(length, 'the length');
  }
  return uses.every(({ before, after }) => /(?:^| )[=:]$/.test(before) && after.startsWith(';')) ? neutral : guess(1);
}
