/** Finds where a declaration ends and whether it is a function, without understanding it. */
import type { Token } from '../c/lexer';
import type { NameScope } from '../c/parse/scope';
import { CONVERSION, DESTRUCTOR, entityOf } from './entities';
import { angleCloserOf, closerOf, groupEnd, indexOutside, insideAngles, type Tokens } from './tokens';

export interface FunctionOutline {
  readonly name: Token;
  readonly key: string;
  readonly head: Tokens;
  /** Such as `Box<T>::`. */
  readonly qualifier: Tokens;
  readonly pattern?: Tokens;
  /** What stands between its parentheses. */
  readonly parameters: Tokens;
  readonly tail: Tokens;
  readonly body?: Tokens;
}

export interface DeclarationOutline {
  /** Just after its last token. */
  readonly end: number;
  readonly asFunction?: FunctionOutline;
}

const TAKES_PARENTHESES = /^(?:__\w+__|__attribute|__declspec|decltype|typeof|static_assert|explicit)$/;

export function outlineAt(tokens: Tokens, start: number, scope: NameScope): DeclarationOutline {
  let mayBeFunction = true;
  let at = start;
  for (; at < tokens.length; at = groupEnd(tokens, at) + 1) {
    const { text, kind } = tokens[at];
    if (text === ';') return { end: at + 1 };
    if (text === '}') return { end: Math.max(at, start + 1) };
    if (text === '=' || text === 'typedef' || text === 'using') mayBeFunction = false;
    if (!mayBeFunction || kind !== 'name' || TAKES_PARENTHESES.test(text)) continue;
    const open = parametersAfter(tokens, at);
    if (open === undefined) continue;
    if (opensParameters(tokens, open, scope) || isDefinition(tokens, open)) return functionAt(tokens, start, at, open);
    mayBeFunction = false;
  }
  return { end: at };
}

/** The `(` that follows the name at `at`, and any template arguments of it. */
function parametersAfter(tokens: Tokens, at: number): number | undefined {
  let open = at + 1;
  if (tokens[at].text === 'operator') {
    open++;
    while (open < tokens.length && !/^[(;{]$/.test(tokens[open].text)) open++;
  } else if (tokens[open]?.text === '<') open = (angleCloserOf(tokens, open) ?? at) + 1;
  const isPointer = /^[*&]$/.test(tokens[open + 1]?.text ?? '');
  return tokens[open]?.text === '(' && !isPointer ? open : undefined;
}

/** As against a variable's, in `dim3 block(256)`. */
function opensParameters(tokens: Tokens, open: number, scope: NameScope): boolean {
  const first = tokens[open + 1];
  if (first?.kind !== 'name') return /^(?:\)|::|\.\.\.)$/.test(first?.text ?? '');
  const binding = scope.find(first.text);
  return binding?.kind !== 'variable' && !entityOf(binding, 'value');
}

function isDefinition(tokens: Tokens, open: number): boolean {
  return tokens[closerOf(tokens, open) + 1]?.text === '{';
}

function functionAt(tokens: Tokens, start: number, nameAt: number, open: number): DeclarationOutline {
  const close = closerOf(tokens, open);
  const next = tokens[close + 1];
  // The use of a macro that is not defined here, with no `;` after it.
  if (nameAt === start && next?.kind === 'name' && next.span.line > tokens[close].span.line) return { end: close + 1 };
  let bodyAt = indexOutside(tokens, ['{', ';', '}', ':'], close + 1);
  if (tokens[bodyAt]?.text === ':') {
    do bodyAt = indexOutside(tokens, ['{', ';', '}'], closerOf(tokens, bodyAt) + 1);
    while (tokens[bodyAt]?.text === '{' && !/^(?:[)}]|\.\.\.)$/.test(tokens[bodyAt - 1].text));
  }
  const hasBody = tokens[bodyAt]?.text === '{';
  const end = hasBody ? closerOf(tokens, bodyAt) + 1 : bodyAt + Number(tokens[bodyAt]?.text === ';');
  const isDestructor = nameAt > start && tokens[nameAt - 1].text === '~';
  const before = tokens.slice(start, nameAt - Number(isDestructor));
  const qualifierAt = startOfQualifier(before);
  const written = tokens[nameAt];
  const rest = tokens.slice(nameAt + 1, open);
  const isOperator = written.text === 'operator';
  const converts = isOperator && rest[0].kind === 'name';
  const text = isOperator
    ? `operator${rest.map((token) => (converts ? ' ' : '') + token.text).join('')}`
    : written.text;
  return {
    end,
    asFunction: {
      name: { ...written, text },
      key: converts ? CONVERSION : isDestructor ? DESTRUCTOR : text,
      head: [...before.slice(0, qualifierAt), ...(converts ? rest : [])],
      qualifier: before.slice(qualifierAt),
      pattern: !isOperator && rest.length > 0 ? insideAngles(tokens, nameAt + 1, open - 1) : undefined,
      parameters: tokens.slice(open + 1, tokens[close].text === ')' ? close : close + 2),
      tail: tokens.slice(close + 1, bodyAt),
      body: hasBody ? tokens.slice(bodyAt, end) : undefined,
    },
  };
}

function startOfQualifier(before: Tokens): number {
  if (before.at(-1)?.text !== '::') return before.length;
  let start = 0;
  for (let at = 0; at < before.length; at = groupEnd(before, at) + 1)
    if (before[at].kind === 'name' && before[at - 1]?.text !== '::') start = at;
  return start;
}

/** The names that a declaration other than a function's seems to declare. */
export function namesDeclaredBy(tokens: Tokens): Token[] {
  const names: Token[] = [];
  let inValue = false;
  for (let at = 0; at < tokens.length; at = groupEnd(tokens, at) + 1) {
    const { text, kind } = tokens[at];
    if (text === '=' || text === ',' || text === ':') inValue = text !== ',';
    const declares = /^(?:[;=,[{(:]|__attribute__)$/.test(tokens[at + 1]?.text ?? ';');
    if (at > 0 && kind === 'name' && declares && !inValue && !TAKES_PARENTHESES.test(text)) names.push(tokens[at]);
  }
  return names;
}
