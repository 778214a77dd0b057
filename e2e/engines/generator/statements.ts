/** Statements with no race, no unsequenced effect and no barrier that part of a group could miss. */
import { isSigned, SIZE_OF } from '../../../src/base/scalar';
import {
  cell,
  condition,
  divisor,
  double,
  index,
  integer,
  integerOf,
  STRUCT_FIELDS,
  tameFloat,
  vector,
} from './expressions';
import { type Named, named, type Scope, type Space, someType, withOne } from './scope';

/** A program without any one of these is still well defined, if it compiles: that is how it is shrunk. */
export type Statement = string | { readonly open: string; readonly body: readonly Statement[]; readonly close: string };

const DEEPEST = 3;
const LOCAL_BARRIER = 'barrier(CLK_LOCAL_MEM_FENCE);';
/** Each counter has one operation, whose order cannot matter. */
export const COUNTER_OPERATIONS = ['add', 'sub', 'min', 'max', 'and', 'or', 'xor'];

const absorb = (value: string): string => `h = h * 31 + ${value};`;

function absorbAll(each: Named): string[] {
  const { name } = each;
  const bits = (text: string, size: number): string => absorb(size === 8 ? `(uint)(${text} ^ (${text} >> 32))` : text);
  switch (each.kind) {
    case 'integer':
      return [bits(name, SIZE_OF[each.type])];
    case 'vector':
      return Array.from({ length: each.width }, (_, at) => bits(`${name}.s${at.toString(16)}`, SIZE_OF[each.type]));
    case 'float':
      return [absorb(`(int)(${name} * 4)`)];
    case 'double':
      return [absorb(`bits_of(${name})`)];
    case 'struct':
      return STRUCT_FIELDS.map(({ text }) => absorb(`${name}.${text}`));
    case 'union':
      return [absorb(`${name}.word`)];
    case 'array':
      return [`for (int i = 0; i < 8; i++) ${absorb(`${name}[i]`)}`];
    case 'pointer':
      return [absorb(`*${name}`)];
    case 'uniform':
      return [absorb(name)];
  }
}

/** Statements in a scope of their own, whose variables all end up in the hash `h`. */
export function block(outer: Scope, count: number, changes: Partial<Scope> = {}, declared: Named[] = []): Statement[] {
  const scope = { ...outer, names: [...outer.names, ...declared], depth: outer.depth + 1, ...changes };
  const body = Array.from({ length: count }, () => statement(scope));
  return [...body, ...scope.names.slice(outer.names.length).map((each) => absorbAll(each).join(' '))];
}

function pointerIn(scope: Scope, space: Space): string {
  const { dice } = scope;
  const one = (): string => {
    const { name, kind } = dice.pick(named(scope, 'array', 'pointer').filter((each) => each.space === space));
    return kind === 'array' && dice.oneIn(2) ? `${name} + (${index(scope, 4)})` : name;
  };
  return dice.oneIn(3) ? `${condition(scope, 0)} ? ${one()} : ${one()}` : one();
}

function structValue(scope: Scope): string {
  const field = (): string => integer(scope, 1).text;
  return scope.dice.any(
    () => `(Record){ ${field()}, ${field()}, ${vector(scope, 'short', 2, 0)}, { ${field()} } }`,
    () => `(Record){ .inner.total = ${field()}, .tag = 3 }`,
    withOne(scope, 'struct', ({ name }) => `turned(${name}, ${field()})`),
    withOne(scope, 'struct', ({ name }) => `${condition(scope, 0)} ? ${name} : turned(${name}, 1)`),
  );
}

export function declaration(scope: Scope): string {
  const { dice, features, fresh } = scope;
  const [name, type, width] = [fresh('v'), someType(scope), dice.pick([2, 3, 4, 4, 8])];
  const [text, entry] = dice.any<[string, Named]>(
    () => [`${type} ${name} = ${integer(scope, 2).text};`, { kind: 'integer', name, type }],
    features.has('float') && (() => [`float ${name} = ${tameFloat(scope, 2)};`, { kind: 'float', name }]),
    features.has('double') && (() => [`double ${name} = ${double(scope, 2)};`, { kind: 'double', name }]),
    features.has('vectors') &&
      (() => [`${type}${width} ${name} = ${vector(scope, type, width, 1)};`, { kind: 'vector', name, type, width }]),
    features.has('structs') && (() => [`Record ${name} = ${structValue(scope)};`, { kind: 'struct', name }]),
    features.has('structs') && (() => [`Word ${name} = { ${integer(scope, 1).text} };`, { kind: 'union', name }]),
    features.has('pointers') &&
      (() => [
        `uint ${name}[8] = { ${integer(scope, 1).text}, h, [5] = 7 };`,
        { kind: 'array', name, space: '__private' },
      ]),
    features.has('pointers') &&
      withOne(scope, 'array', ({ space }) => [
        `${space} uint *${name} = ${pointerIn(scope, space)};`,
        { kind: 'pointer', name, space },
      ]),
  );
  scope.names.push(entry);
  return text;
}

function assignment(scope: Scope): string {
  const { dice } = scope;
  const { text, type } = cell(scope, 1);
  const wraps = !isSigned(type) && SIZE_OF[type] >= 4;
  const small = SIZE_OF[type] < 4;
  return dice.any(
    () => `${text} = ${integer(scope, 3).text};`,
    () => `${text} ${dice.pick(['^', '|', '&', '>>'])}= ${integer(scope, 2).text};`,
    () => `${text} ${dice.pick(['/', '%'])}= ${divisor(scope, 1).text};`,
    () =>
      `${text} ${dice.pick(['+', '-', '*'])}= ${integerOf(scope, wraps ? type : SIZE_OF[type] === 8 ? 'ulong' : 'uint', 2)};`,
    (wraps || small) && (() => dice.pick([`${text}++;`, `--${text};`])),
  );
}

function wholeAssignment(scope: Scope): string {
  const { dice } = scope;
  return dice.any(
    () => assignment(scope),
    withOne(scope, 'float', ({ name }) => `${name} = ${tameFloat(scope, 2)};`),
    withOne(scope, 'double', ({ name }) => `${name} ${dice.pick(['', '+', '*'])}= ${double(scope, 2)};`),
    withOne(
      scope,
      'vector',
      ({ name, type, width }) => `${name} ${dice.pick(['', '^'])}= ${vector(scope, type, width, 2)};`,
    ),
    withOne(scope, 'vector', ({ name, type }) => `${name}.s10 = ${vector(scope, type, 2, 1)};`),
    withOne(scope, 'struct', ({ name }) => `${name} = ${structValue(scope)};`),
    withOne(scope, 'pointer', ({ name, space }) => `${name} = ${pointerIn(scope, space)};`),
    withOne(scope, 'pointer', ({ name, space }) => {
      const other = dice.pick(named(scope, 'pointer').filter((each) => each.space === space)).name;
      const type = `${space} uint *`;
      return dice.oneIn(2)
        ? `{ ${type}t = ${name}; ${name} = ${other}; ${other} = t; }`
        : `{ ${type}both[2] = { ${name}, ${pointerIn(scope, space)} }; ${name} = both[${index(scope, 2)}]; }`;
    }),
    withOne(scope, ['array', 'pointer'], ({ name, space }) =>
      dice.any(
        () => `vstore3(${vector(scope, 'uint', 3, 1)}, 0, ${name});`,
        () => `for (${space} uint *p = ${name} + (${index(scope, 4)}); p < ${name} + 4; ) ${absorb('*p++')}`,
      ),
    ),
  );
}

/** Only one sequenced chain of operators touches `t`, and nothing else in the statement has an effect. */
function effectsInExpression(scope: Scope): string {
  const { dice, helpers } = scope;
  const t = scope.fresh('t');
  const callable = helpers.filter(({ meets }) => !meets);
  const effect = (depth: number): string =>
    dice.any(
      () =>
        dice.pick([`${t}++`, `--${t}`, `(${t} += ${integer(scope, 1).text})`, `(${t} = ${integer(scope, 1).text})`]),
      callable.length > 0 && (() => `${dice.pick(callable).name}(${integer(scope, 1).text}, &${t}, lid, u, shared)`),
      depth > 0 && (() => `(${effect(depth - 1)} ${dice.pick(['&&', '||', ','])} ${effect(depth - 1)})`),
      depth > 0 && (() => `(${condition(scope, 1)} ? ${effect(depth - 1)} : ${effect(depth - 1)})`),
      depth > 0 && (() => `(${integer(scope, 1).text} ^ ${effect(depth - 1)})`),
      depth > 0 && withOne(scope, ['array', 'pointer'], ({ name }) => `${name}[${effect(depth - 1)} & 3]`),
    );
  return `{ uint ${t} = h & 3; ${cell(scope, 1).text} ^= ${effect(2)}; ${absorb(t)} }`;
}

function atomic(scope: Scope): string {
  const { dice } = scope;
  const value = integerOf(scope, 'uint', 1);
  const counter = dice.below(COUNTER_OPERATIONS.length);
  const own = named(scope, 'array', 'pointer').filter(({ space }) => space !== '__private');
  if (dice.oneIn(2)) return `atomic_${COUNTER_OPERATIONS[counter]}(&counters[${counter}], ${value});`;
  const target = `${dice.pick(own).name} + (${index(scope, 4)})`;
  const calls = [
    `inc(${target})`,
    `xchg(${target}, ${value})`,
    `max(${target}, ${value})`,
    `cmpxchg(${target}, ${cell(scope, 0).text}, ${value})`,
  ];
  return `{ uint old = atomic_${dice.pick(calls)}; ${absorb('old')} }`;
}

/** The same in every work-item, though a shader compiler cannot always prove it. */
function uniform(scope: Scope): string {
  const { name } = scope.dice.pick(named(scope, 'uniform'));
  return scope.dice.pick([name, name, `(${name} + lid - lid)`, `(${name} >> 1)`, `(lid < 999 ? ${name} : h)`]);
}

function meeting(scope: Scope): string {
  const { dice, helpers } = scope;
  const name = scope.fresh('u');
  const meeters = helpers.filter(({ meets }) => meets);
  const publish = `shared[lid] = ${integer(scope, 1).text}; ${LOCAL_BARRIER}`;
  const declareUniform = (text: string): string => {
    scope.names.push({ kind: 'uniform', name });
    return text;
  };
  const operand = integerOf(scope, dice.pick(['int', 'uint', scope.features.has('long') ? 'ulong' : 'uint']), 1);
  return dice.any(
    () => `${publish} ${absorb(`shared[(lid + ${1 + dice.below(5)}) % GROUP]`)} ${LOCAL_BARRIER}`,
    () => declareUniform(`${publish} uint ${name} = shared[${uniform(scope)} % GROUP]; ${LOCAL_BARRIER}`),
    () => declareUniform(`uint ${name} = work_group_${dice.pick(['reduce_min', 'reduce_max'])}(${operand});`),
    () =>
      absorb(
        `work_group_${dice.pick(['reduce', 'scan_inclusive', 'scan_exclusive'])}_add(${integerOf(scope, 'uint', 1)})`,
      ),
    meeters.length > 0 &&
      (() =>
        `{ uint t = 1, r = (${uniform(scope)} & 3) && ${dice.pick(meeters).name}(${operand}, &t, lid, u, shared); ${absorb('t + r')} }`),
  );
}

/** `together` keeps the group together: its test is uniform, and only uniform tests may jump out of it. */
function control(scope: Scope, together: boolean): Statement {
  const { dice } = scope;
  // Where the group must stay together, those who part ways may not jump past a barrier.
  const jumps = together === scope.together ? scope.jumps : [];
  const inner = (changes: Partial<Scope> = {}, declared: Named[] = []): Statement[] =>
    block(scope, 1 + dice.below(2), { together, jumps, ...changes }, declared);
  const value = (): string => (together ? uniform(scope) : integer(scope, 1).text);
  const test = (): string => (together ? `(${value()} & ${1 + dice.below(3)})` : condition(scope, 1));
  const leaves = jumps.filter((jump) => jump.includes('return'));
  const loop = (open: (i: string) => string, close: (i: string) => string) => (): Statement => {
    const name = scope.fresh('i');
    const counter: Named = together
      ? { kind: 'uniform', name }
      : { kind: 'integer', name, type: 'uint', readOnly: true };
    const [opening, closing] = [open(name), close(name)];
    const lastBarrierIsPast = together && dice.oneIn(3) ? `if ${condition(scope, 0)} continue; h++; ` : '';
    return {
      open: opening,
      body: inner({ jumps: [...leaves, 'break;', 'continue;'] }, [counter]),
      close: lastBarrierIsPast + closing,
    };
  };
  const clause = (label: string): Statement => ({
    open: `${label}: {`,
    body: inner({ jumps: [...jumps, 'break;'] }),
    close: dice.oneIn(3) ? '}' : '} break;',
  });
  return dice.any<Statement>(
    () => ({ open: `if ${test()} {`, body: inner(), close: '}' }),
    () => ({ open: `if ${test()} {`, body: inner(), close: `} else { ${assignment(scope)} }` }),
    loop(
      (i) => `for (uint ${i} = 0; ${i} < (${value()} & 3); ${i}++) {`,
      () => '}',
    ),
    loop(
      (i) => `{ uint ${i} = ${value()} & 3; while (${i}-- > 0) {`,
      () => '} }',
    ),
    loop(
      (i) => `{ uint ${i} = 0; do {`,
      (i) => `} while (++${i} < 3 && ${test()}); }`,
    ),
    () => ({
      open: `switch (${value()} & 3) {`,
      body: dice
        .pick([
          ['case 0', 'default', 'case 2'],
          ['case 1: case 3', 'case 0'],
        ])
        .map(clause),
      close: '}',
    }),
  );
}

function jump(scope: Scope): string {
  const test = scope.together ? `((${uniform(scope)} & 3) == 1)` : condition(scope, 1);
  return `if ${test} { ${scope.dice.pick(scope.jumps)} }`;
}

function statement(scope: Scope): Statement {
  const { dice, features, together, depth } = scope;
  const nests = depth < DEEPEST;
  return dice.any<Statement>(
    () => declaration(scope),
    () => assignment(scope),
    () => wholeAssignment(scope),
    () => wholeAssignment(scope),
    () => effectsInExpression(scope),
    features.has('atomics') && (() => atomic(scope)),
    scope.jumps.length > 0 && depth > 1 && (() => jump(scope)),
    nests && (() => control(scope, false)),
    nests && (() => control(scope, together)),
    together && (() => meeting(scope)),
    together && (() => meeting(scope)),
  );
}
