import { type Scalar, type ScalarType, SIZE_OF, SUB_GROUP_SIZE } from '../base/scalar';
import type { Combiner } from '../ir/builtins/builtin';
import { binaryOperation, conversion } from '../ir/builtins/operators';
import type { StatementOf } from '../ir/ir';
import { neutralOf, operationOf } from '../ir/operations';
import type { Column, Lanes } from './observer';
import type { Pass } from './passes';

type Combine = (a: Scalar, b: Scalar) => Scalar;

/** The lanes that take part in one collective together: all of them, or each sub-group's. */
export function teamsOf({ scope }: StatementOf<'collective'>, { ids, count }: Lanes): number[][] {
  const teams: number[][] = [];
  for (const lane of ids.subarray(0, count)) {
    const team = scope === 'group' ? 0 : Math.floor(lane / SUB_GROUP_SIZE);
    teams[team] ??= [];
    teams[team].push(lane);
  }
  return teams.filter(Boolean);
}

/** Floats are combined in the order that the shaders use, so that the engines agree bit for bit. */
export function collect(
  statement: StatementOf<'collective'>,
  groupSize: number,
  values: Column,
  from: Column | undefined,
  result: Column,
): Pass {
  const { operation, scope, combiner = 'add' } = statement;
  const { type } = statement.result;
  const width = scope === 'group' ? groupSize : SUB_GROUP_SIZE;
  const combine = combinerOf(combiner, type);
  const neutral = neutralOf(operationOf(combiner), type);
  return (lanes) => {
    for (const team of teamsOf(statement, lanes)) {
      const first = team[0] - (team[0] % width);
      const cells = new Array<Scalar>(Math.min(width, groupSize - first)).fill(neutral);
      for (const lane of team) cells[lane - first] = values[lane];
      if (operation === 'reduce') reduce(cells, combine);
      else if (operation !== 'shuffle') scan(cells, combine);
      for (const lane of team) {
        const at = lane - first;
        const source = { reduce: 0, scanInclusive: at, scanExclusive: at - 1, shuffle: Number(from?.[lane]) };
        result[lane] = cells[source[operation]] ?? neutral;
      }
    }
  };
}

function reduce(cells: Scalar[], combine: Combine): void {
  for (let stride = (2 ** Math.ceil(Math.log2(cells.length))) >> 1; stride > 0; stride >>= 1)
    for (let i = 0; i < stride && i + stride < cells.length; i++) cells[i] = combine(cells[i], cells[i + stride]);
}

function scan(cells: Scalar[], combine: Combine): void {
  for (let gap = 1; gap < cells.length; gap *= 2)
    for (let i = cells.length - 1; i >= gap; i--) cells[i] = combine(cells[i - gap], cells[i]);
}

function combinerOf(combiner: Combiner, type: ScalarType): Combine {
  if (combiner === 'min') return (a, b) => (b < a || Number.isNaN(a) ? b : a);
  if (combiner === 'max') return (a, b) => (b > a || Number.isNaN(a) ? b : a);
  if (SIZE_OF[type] >= 4) return binaryOperation('+', type);
  const [add, narrow] = [binaryOperation('+', 'int'), conversion('int', type)];
  return (a, b) => narrow(add(a, b));
}
