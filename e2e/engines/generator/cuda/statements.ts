/** Statements with no race, whose masks name just the lanes that arrive. */
import { INTEGER_TYPES } from '../../../../src/base/scalar';
import type { Statement } from '../statements';
import { type Company, type CudaScope, condition, integer, integerOf, tameFloat, WORD_TYPES } from './expressions';

const DEEPEST = 3;
const COMPANIES: readonly Company[] = ['thread', 'warp', 'block'];
/** Each cell has one operation, whose order cannot matter. */
export const COUNTERS = ['Add', 'Sub', 'Min', 'Max', 'And', 'Or', 'Xor'];

const absorb = (value: string): string => `absorb(h, ${value});`;
const has = ({ company }: CudaScope, needed: Company): boolean =>
  COMPANIES.indexOf(company) >= COMPANIES.indexOf(needed);

/** Statements in a scope of their own, whose variables all end up in the hash `h`. */
export function block(outer: CudaScope, count: number, company = outer.company): Statement[] {
  const scope = { ...outer, cells: [...outer.cells], depth: outer.depth + 1, company };
  const body = Array.from({ length: count }, () => statement(scope));
  return [...body, ...scope.cells.slice(outer.cells.length).map(({ text }) => absorb(text))];
}

function declaration(scope: CudaScope): string {
  const { dice, cells } = scope;
  const [name, type, value, cell] = [scope.fresh('v'), dice.pick(INTEGER_TYPES), integer(scope, 2), dice.pick(cells)];
  const declared = (text: string, place = name, as = type): string => {
    cells.push({ text: place, type: as });
    return text;
  };
  return dice.any(
    () => declared(`${type} ${name} = ${value.text};`),
    () =>
      declared(`auto ${name} = +${value.text}; ${absorb(`sizeof(${name})`)} ${type} ${name}_ = ${name};`, `${name}_`),
    () => declared(`auto &${name} = ${cell.text};`, name, cell.type),
    () => declared(`int2 ${name} = make_int2(${value.text}, h);`, `${name}.${dice.pick(['x', 'y'])}`, 'int'),
    () => declared(`Ring<${type}, ${1 + dice.below(4)}> ${name}(${value.text}); ${name} ^= h;`, `${name}[u + tid]`),
  );
}

function call(scope: CudaScope): string {
  const { dice } = scope;
  const callable = scope.helpers.filter(({ company }) => has(scope, company));
  const [name, type] = [scope.fresh('f'), dice.pick(INTEGER_TYPES)];
  return dice.any(
    () =>
      `{ auto ${name} = [${dice.pick(['&', '=', '=, &h'])}](auto by) { return by ^ ${integer(scope, 1).text}; }; h++; ${absorb(`${name}(${integerOf(scope, type, 1)})`)} }`,
    callable.length > 0 &&
      (() =>
        `{ auto r = ${dice.pick(callable).name}<${dice.below(4)}>(${integerOf(scope, type, 1)}, h, tid, u); ${absorb('r')} }`),
  );
}

function shuffle(scope: CudaScope): string {
  const { dice } = scope;
  const type = dice.pick(WORD_TYPES);
  const value = dice.any(
    () => integer(scope, 1).text,
    () => tameFloat(scope, 1),
    () => `((double)${integerOf(scope, 'int', 1)} / 3)`,
  );
  const width = dice.pick([2, 4, 8, 16, 32]);
  const by = dice.oneIn(2) ? dice.below(32) : `${integer(scope, 0).text} & 31`;
  const tile = `cg::tiled_partition<${width}>(cg::this_thread_block())`;
  const mode = dice.pick(['', '_up', '_down', '_xor']);
  return dice.any(
    () => `__shfl${mode}_sync(ALL, ${value}, ${by})`,
    () => `__shfl${mode}_sync(ALL, ${value}, ${by}, ${width})`,
    () => `${tile}.shfl${mode}(${integerOf(scope, type, 1)}, ${dice.below(width)})`,
    () => `${tile}.${dice.pick(['any', 'all', 'ballot'])}(${condition(scope, 1)})`,
    () => `folded<${width}>(${integerOf(scope, type, 1)}, ${dice.pick(['Larger', 'Differing'])}<${type}>())`,
    () => `folded<${width}>(${tameFloat(scope, 1)}, [](float a, float b) { return a + b; })`,
    () =>
      `cg::reduce(${tile}, ${integerOf(scope, type, 1)}, cg::${dice.pick(['less', 'greater', 'bit_xor'])}<${type}>())`,
    () => `cg::${dice.pick(['in', 'ex'])}clusive_scan(${tile}, ${integerOf(scope, 'uint', 1)})`,
  );
}

function vote(scope: CudaScope, mask: string): string {
  const { dice } = scope;
  return dice.any(
    () => `__${dice.pick(['all', 'any', 'ballot'])}_sync(${mask}, ${condition(scope, 1)})`,
    () =>
      `__reduce_${dice.pick(['add', 'min', 'max', 'and', 'or', 'xor'])}_sync(${mask}, ${integerOf(scope, 'uint', 1)})`,
    () => `__reduce_${dice.pick(['min', 'max'])}_sync(${mask}, ${integerOf(scope, 'int', 1)})`,
    () => `__shfl_sync(${mask}, ${integer(scope, 1).text}, __ffs(${mask}) - 1)`,
    dice.oneIn(4) && (() => `__match_any_sync(${mask}, ${integerOf(scope, 'uint', 1)} & 3)`),
  );
}

function warpMeeting(scope: CudaScope): string {
  const { dice } = scope;
  const split = (): string => `bool side = ${condition(scope, 1)}; uint mask = __ballot_sync(ALL, side);`;
  return dice.any(
    () => absorb(shuffle(scope)),
    () => absorb(shuffle(scope)),
    () => absorb(vote(scope, 'ALL')),
    () => `{ ${split()} if (side) ${absorb(vote(scope, 'mask'))} }`,
    () => `{ ${split()} if (side) ${absorb(vote(scope, 'mask'))} else ${absorb(vote(scope, '~mask'))} }`,
    () =>
      `tile[tid] = ${integer(scope, 1).text}; __syncwarp(); ${absorb(`tile[tid ^ ${1 + dice.below(31)}]`)} __syncwarp();`,
  );
}

function blockMeeting(scope: CudaScope): string {
  const { dice } = scope;
  const exchange = (cells: string): string =>
    `${cells}[tid] = ${integer(scope, 1).text}; __syncthreads(); ${absorb(`${cells}[(tid + ${1 + dice.below(40)}) % THREADS]`)} __syncthreads();`;
  return dice.any(
    () => exchange('tile'),
    scope.inKernel && (() => exchange('(out + blockIdx.x * THREADS)')),
    () => absorb(`__syncthreads_${dice.pick(['count', 'and', 'or'])}(${condition(scope, 1)})`),
    scope.inKernel &&
      (() =>
        `if (tid == 0) total = u; __syncthreads(); atomic${dice.pick(['Add', 'Max', 'Xor'])}(&total, ${integerOf(scope, 'ulong', 1)}); __syncthreads(); ${absorb('total')} __syncthreads();`),
  );
}

function atomic(scope: CudaScope): string {
  const { dice } = scope;
  const at = dice.below(COUNTERS.length);
  const wide =
    COUNTERS[at] === 'Sub' ? `Max((long long *)longs + ${at}, (long long)` : `${COUNTERS[at]}(longs + ${at}, `;
  return dice.any(
    () => `atomic${COUNTERS[at]}(&words[${at}], ${integerOf(scope, 'uint', 1)});`,
    () => `atomic${wide}${integerOf(scope, 'ulong', 1)});`,
    () => `atomic${wide}${integerOf(scope, 'ulong', 1)});`,
    () => `atomicAdd(floats, ${tameFloat(scope, 1)});`,
    () => `atomicAdd(doubles, ${integerOf(scope, 'int', 1)} * 0.25);`,
    () => `atomic${dice.pick(['Inc', 'Dec'])}(words + ${COUNTERS.length}, 999);`,
  );
}

/** Its test is the same throughout `company`, which therefore stays together. */
function control(scope: CudaScope, company: Company): Statement {
  const { dice } = scope;
  const value = { block: 'u', warp: '(u + tid / 32)', thread: integerOf(scope, 'uint', 1) }[company];
  const i = scope.fresh('i');
  const open = dice.any(
    () => `if (${value} & ${1 + dice.below(3)}) {`,
    () => `for (uint ${i} = ${value} & 3; ${i} > 0; ${i}--) {`,
    () => `for (int ${i} = 4; ${i} > 0; ${i} >>= 1) { if (${value} & ${i}) ${dice.pick(['break', 'continue'])};`,
    !scope.inKernel && (() => `if constexpr (N & 1 || sizeof(T) == ${dice.pick([1, 2, 4, 8])}) {`),
  );
  return { open, body: block(scope, 1 + dice.below(2), company), close: '}' };
}

function statement(scope: CudaScope): Statement {
  const { dice } = scope;
  const nested = (): Statement => control(scope, dice.pick(COMPANIES.filter((each) => has(scope, each))));
  return dice.any<Statement>(
    () => declaration(scope),
    () => `${dice.pick(scope.cells).text} ${dice.pick(['', '^', '|'])}= ${integer(scope, 3).text};`,
    () => call(scope),
    scope.inKernel && (() => atomic(scope)),
    scope.depth < DEEPEST && nested,
    scope.depth < DEEPEST && nested,
    has(scope, 'warp') && (() => warpMeeting(scope)),
    has(scope, 'warp') && (() => warpMeeting(scope)),
    has(scope, 'warp') && (() => warpMeeting(scope)),
    has(scope, 'block') && (() => blockMeeting(scope)),
  );
}
