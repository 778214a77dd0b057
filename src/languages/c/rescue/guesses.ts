/** Values for a macro that the host would have defined, judged by its name and by how it is used. */
import type { Defines } from '../../../base/defines';
import { OPERATIONS, type Operation } from '../../../ir/operations';
import type { ChosenSizes, Guess } from '../../rescuer';
import { neutralText, spoken } from '../edit/constants';
import type { Token } from '../lexer';
import { numberType, UINT } from '../types';
import { arityOf, beginsStatement, type NameUse, usesOf } from './uses';
import type { RescueWords } from './words';

/** All that a guess can go on. */
interface GuessClues extends RescueWords, ChosenSizes {
  readonly tokens: readonly Token[];
  readonly defines: Defines;
}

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

function operationNamedIn(text: string): Operation | undefined {
  const words = wordsOf(text);
  if (/(?:\b|_)f?max(?:imum)?(?:\b|_)/.test(words)) return 'max';
  if (/(?:\b|_)f?min(?:imum)?(?:\b|_)/.test(words)) return 'min';
  if (/(?:\b|_)(?:mul|mult|multiply|prod|product)(?:\b|_)/.test(words)) return 'product';
  return /(?:\b|_)(?:add|sum|plus)(?:\b|_)/.test(words) ? 'sum' : undefined;
}

/** What the source reduces with, going by the names of its functions and of those that it calls. */
function operationOf({ tokens, query }: GuessClues): Operation {
  const called = tokens.filter((token, at) => token.kind === 'name' && tokens[at + 1].text === '(');
  return called.map(({ text }) => (query.test(text) ? undefined : operationNamedIn(text))).find(Boolean) ?? 'sum';
}

/** Small enough to read, unless the code counts on whole warps. */
function groupSizeOf({ groupSize, tokens, subGroup }: GuessClues): number {
  return groupSize ?? (tokens.some(({ text }) => /^32u?$|warp|wave/i.test(text) || subGroup.test(text)) ? 64 : 16);
}

/** Most likely first. The caller keeps the first that compiles best. */
export function guessesFor(name: string, isType: boolean, clues: GuessClues): Guess[] {
  const uses = usesOf(name, clues.tokens);
  const plain = (values: readonly string[]): Guess[] => values.map((value) => ({ key: name, value }));
  const words = wordsOf(name);
  if (uses.length === 0) return plain(['1']);
  if (uses.every(standsForType)) return plain(typesFor(name, clues));
  const qualifies = uses.every(({ before, after }) => /^[A-Za-z_]/.test(after) && !/[\])]$/.test(before));
  const qualifier = clues.qualifiers.find(([pattern]) => pattern.test(words))?.[1];
  const arity = arityOf(uses[0]);
  if (uses.every(({ after }) => /^(?:for|while) /.test(after))) return plain(['']);
  if (isType) return plain(typesFor(name, clues));
  if (arity !== undefined) return functionsFor(name, arity, uses, clues);
  if (uses.every((use) => beginsStatement(use) && use.after.startsWith(';')))
    return plain([/barrier|sync|fence/.test(words) ? clues.phrases.barrier(['local']) : '']);
  if (qualifies && qualifier) return plain([qualifier]);
  if (uses.every(({ after }) => /^\w/.test(after)))
    return plain(qualifies ? ['', '+', clues.dialect.vocabulary.spaceWord('global')] : ['+', '+=']);
  return [...valuesFor(name, uses, clues), ...plain(typesFor(name, clues).slice(0, 1))];
}

function standsForType({ before, after }: NameUse): boolean {
  return before.endsWith('sizeof (') || after.startsWith('* )');
}

function typesFor(name: string, { dialect, phrases }: GuessClues): string[] {
  const words = wordsOf(name);
  const width = /(?<!\d)(?:2|4|8|16)$/.exec(words)?.[0] ?? (/vec/.test(words) ? '4' : '');
  const sized = /^([uis])(8|16|32|64)$/.exec(words);
  const known = dialect.foreign.counterpartOf(sized ? `${sized[1] === 'u' ? 'u' : ''}int${sized[2]}_t` : name, false);
  const spelled = words
    .split('_')
    .find((word) => dialect.vocabulary.typeNames.includes(word) && !word.endsWith('signed'));
  const counts = /index|idx|size|count|key/.test(words) ? phrases.typeName(UINT) : undefined;
  const likely = [
    known,
    spelled,
    counts,
    `float${width}`,
    `int${width}`,
    'float',
    phrases.typeName(numberType('float', 4)),
  ];
  return [...new Set(likely.filter((type) => type !== undefined))];
}

function functionsFor(name: string, arity: number, uses: readonly NameUse[], clues: GuessClues): Guess[] {
  const words = wordsOf(name);
  const isMacro =
    name === name.toUpperCase() ||
    /(?:^|_)(?:op|operator|operation|combine|reduce|convert|func|f|zero)(?:_|$)/.test(words);
  if (!isMacro || arity > 8) return [];
  const key = `${name}(${[...'abcdefgh'].slice(0, arity).join(', ')})`;
  if (/barrier|sync/.test(words)) return [{ key, value: clues.phrases.barrier(['local']) }];
  if (arity === 1) return unaryFor(words, uses).map((value) => ({ key, value }));
  if (arity !== 2) return [];
  if (/div.*(?:up|ceil)|ceil.*div/.test(words)) return [{ key, value: '(((a) + (b) - 1) / (b))' }];
  const named = operationNamedIn(name);
  const operations = named ? [named] : [...new Set<Operation>([operationOf(clues), 'sum', 'max', 'min'])];
  return operations.map((operation) => {
    const [name] = OPERATIONS[operation].names;
    const combined = /\w/.test(name) ? `${name}(a, b)` : `((a) ${name} (b))`;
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

function neutralFor(clues: GuessClues): string {
  const floats = clues.tokens.some(({ text }) => /^(?:float|double)\d*$/.test(text));
  return spoken(neutralText(clues, operationOf(clues), floats ? 'float' : 'int'));
}

function valuesFor(name: string, uses: readonly NameUse[], clues: GuessClues): Guess[] {
  const words = wordsOf(name);
  const guess = (value: number | string, role?: string): Guess[] => [{ key: name, value: String(value), role }];
  const group = groupSizeOf(clues);
  const neutral = guess(neutralFor(clues), 'the neutral element');
  if (/neutral|identity|init|zero|default/.test(words)) return neutral;
  const number = NUMBERS.find(([pattern]) => pattern.test(words));
  if (number) return guess(number[1], number[2]);
  if (/(?:^|_)log/.test(words)) return guess(Math.ceil(Math.log2(group)), 'log₂ of the group size');
  if (/warps|num_?warp|warp_count/.test(words)) return guess(Math.ceil(group / 32), 'the number of warps');

  const sizesGroup = ({ before }: NameUse): boolean => clues.beforeGroupSize.test(before);
  if (uses.some(sizesGroup) || /group|block|local|wg|threads|tile|work_?items|lsize/.test(words)) {
    const flat = !clues.usesSecondAxis(clues.tokens);
    return guess(flat ? group : Math.min(group, 8), flat ? 'the group size' : "the group's side");
  }
  if (uses.some(({ before }) => /\b(?:char|short|int|long|float|double)\d* \w+ \[$/.test(before)))
    return guess(8, "the array's length");
  const bounds = uses.some(({ before, after }) => /(?:<|<=|>=)$/.test(before) || after.startsWith('>'));
  if (bounds || /^[nm]$|len|count|size|total|elem|num|dim|width|height|rows|cols/.test(words)) {
    const others = Object.values(clues.defines);
    const length = clues.length ?? 4 * group - 3;
    return others.includes(String(length)) ? guess(8) : guess(length, 'the length');
  }
  return uses.every(({ before, after }) => /(?:^| )[=:]$/.test(before) && after.startsWith(';')) ? neutral : guess(1);
}
