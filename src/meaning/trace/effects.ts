/** What statements do to the running group's variables and memory. */
import { type NumberType, type ScalarType, SIZE_OF } from '../../base/scalar';
import { combinerFunction } from '../../ir/builtins/common';
import { binaryOperation } from '../../ir/builtins/operators';
import type { Address, Statement, StatementOf } from '../../ir/ir';
import { neutralOf, OPERATIONS, type Operation, operationNamed } from '../../ir/operations';
import { maySplit, teamWidthOf } from '../../ir/teams';
import type { ValueGraph } from './graph';
import type { Landing, TracedGroup, Walker } from './group';
import { isNode, isSame, sampleOf, type Traced } from './node';

/** All read before any writes, as in the simulator's lockstep. */
export function takeEffect(group: TracedGroup, statement: Statement, walkers: readonly Walker[]): void {
  switch (statement.kind) {
    case 'declare':
      for (const walker of walkers)
        group.declare(statement.variable, walker.lane, statement.value && group.valueOf(statement.value, walker));
      break;
    case 'assign':
      for (const walker of walkers) group.assign(statement.variable, walker, group.valueOf(statement.value, walker));
      break;
    case 'loadVector':
      for (const walker of walkers)
        statement.targets.forEach((target, part) => {
          group.declare(target, walker.lane, group.load(statement.address, walker, part * SIZE_OF[target.type]));
        });
      break;
    case 'store': {
      const values = walkers.map((walker) => group.valueOf(statement.value, walker));
      const landings = walkers.map((walker) => group.landingOf(statement.address, walker));
      for (const [i, walker] of walkers.entries()) store(group, statement.address, walker, landings[i], values[i]);
      break;
    }
    case 'atomic':
      atomic(group, statement, walkers);
      break;
    case 'collective':
      collective(group, statement, walkers);
      break;
  }
}

function store(group: TracedGroup, address: Address, walker: Walker, { offset, index }: Landing, value: Traced): void {
  const { graph, tracing } = group;
  const { memory, type } = address;
  const cells = group.memoryOf(memory, walker.lane);
  graph.lane = walker.lane;
  if (index) tracing.steering.add('bin');
  if (index && (!sampleOf(walker.guard) || !cells.holds(offset, type))) {
    for (const each of [index, value]) if (isNode(each)) tracing.excused.add(each);
    return;
  }
  if (!cells.holds(offset, type)) tracing.hasOverrun = true;
  const guard = index ? graph.and(walker.guard, graph.bin(index)) : walker.guard;
  const old = !isNode(guard) ? 0 : cells.isSet(offset) ? cells.read(offset, type, memory) : graph.nothing(type);
  const stored = graph.choose(guard, value, old, type);
  if (memory.space !== 'private' && isNode(stored)) tracing.shared.add(stored);
  cells.write(offset, type, memory, stored);
}

function combined(graph: ValueGraph, operation: Operation, type: ScalarType, a: Traced, b: Traced): Traced {
  const [name] = OPERATIONS[operation].names;
  const compute =
    operation === 'min' || operation === 'max'
      ? combinerFunction(operation, type as NumberType).evaluate(type as NumberType)
      : binaryOperation(name as '+', SIZE_OF[type] < 4 ? 'int' : type);
  return graph.apply(name, type, [a, b], compute);
}

function atomic(group: TracedGroup, statement: StatementOf<'atomic'>, walkers: readonly Walker[]): void {
  const { graph } = group;
  const { address, operation, result } = statement;
  const { type } = address;
  const operands = walkers.map((walker) => ({
    value: group.valueOf(statement.value, walker),
    expected: statement.expected && group.valueOf(statement.expected, walker),
    landing: group.landingOf(address, walker),
  }));
  walkers.forEach((walker, i) => {
    const { value, expected, landing } = operands[i];
    graph.lane = walker.lane;
    const old = group.read(address, walker, landing.offset);
    if (result) group.declare(result, walker.lane, old);
    if (statement.only === 'load') return;
    if (expected !== undefined && [old, expected].some(isNode)) group.tracing.steering.add('retry');
    // Two values that are made differently are taken to differ, as they do on most inputs.
    if (expected !== undefined && !isSame(old, expected)) return;
    if (operation === 'countUp' || operation === 'countDown') {
      store(group, address, walker, landing, counted(group, operation, old, value));
      return;
    }
    const folding = operationNamed(operation);
    const next = folding
      ? combined(graph, folding, type, old, value)
      : operation === 'sub'
        ? graph.apply('-', type, [old, value], binaryOperation('-', type))
        : value;
    store(group, address, walker, landing, next);
  });
}

/** Short of its limit, a count is a sum. */
function counted(
  { graph, tracing }: TracedGroup,
  operation: 'countUp' | 'countDown',
  old: Traced,
  limit: Traced,
): Traced {
  const [now, end] = [sampleOf(old), sampleOf(limit)];
  if (isNode(limit)) tracing.steering.add('branch');
  if (operation === 'countUp') return now >= end ? 0 : combined(graph, 'sum', 'uint', old, 1);
  return now === 0 || now > end ? limit : graph.apply('-', 'uint', [old, 1], binaryOperation('-', 'uint'));
}

function collective(group: TracedGroup, statement: StatementOf<'collective'>, walkers: readonly Walker[]): void {
  const { graph, tracing } = group;
  const { operation, combiner = 'add', from, mask, result } = statement;
  const width = teamWidthOf(statement, group.size);
  const folding = operationNamed(combiner) as Operation;
  const values = new Map(walkers.map((walker) => [walker.lane, group.valueOf(statement.value, walker)]));
  for (const value of values.values()) if (isNode(value)) tracing.shared.add(value);
  const totals = new Map<string, Traced>();
  const startOf = ({ lane }: Walker): number => lane - (lane % width);
  const masks = new Map(maySplit(mask) && !from ? walkers.map((walker) => [walker, group.valueOf(mask, walker)]) : []);
  if ([...masks.values()].some(isNode)) tracing.steering.add('branch');
  const teamOf = (walker: Walker): string => `${startOf(walker)} ${sampleOf(masks.get(walker) ?? 0)}`;
  for (const walker of walkers) {
    graph.lane = walker.lane;
    const source = from && group.valueOf(from, walker);
    if (source !== undefined) {
      if (isNode(source)) tracing.steering.add('branch');
      group.declare(result, walker.lane, values.get(startOf(walker) + Number(sampleOf(source))));
      continue;
    }
    const before = totals.get(teamOf(walker)) ?? neutralOf(folding, result.type);
    const after = combined(graph, folding, result.type, before, values.get(walker.lane) as Traced);
    totals.set(teamOf(walker), after);
    group.declare(result, walker.lane, operation === 'scanExclusive' ? before : after);
  }
  if (operation === 'reduce')
    for (const walker of walkers) group.declare(result, walker.lane, totals.get(teamOf(walker)));
}
