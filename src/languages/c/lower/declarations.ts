/** Gives each variable its place: IR variables where it can, and memory where it must be addressed. */

import { type Span, UserError } from '../../../base/diagnostic';
import { viewOf, WRITE } from '../../../base/scalar';
import type { Memory, Space, Variable } from '../../../ir/ir';
import { targetsOf } from '../../../ir/walk';
import type { Dialect } from '../dialect';
import type * as tree from '../tree';
import { sizeOf, type Type } from '../types';
import { store, storedForm } from './access';
import { constant } from './build';
import type { Context } from './context';
import { lowerInOrder } from './expressions';
import { fitsVariables, type Leaf, layoutOf, leavesOf, shapeOf, storedType } from './layout';
import { assignmentsTo, fixedPlace, type ObjectPlace, type Slot, variablesOf, writePlace } from './place';
import { type Pointer, plusIndex, pointerTo } from './pointer';
import { referredPlace, refersTo } from './references';
import { asPointer, type LoweredValue, mapPointer, type Part, zeroFor } from './value';

/** A longer array is cleared by a loop. */
const MOST_CLEARED_ONE_BY_ONE = 8;

/** A variable, or a call's result. */
interface DeclaredHolder {
  readonly name: string;
  readonly type: Type;
  readonly span: Span;
}

function describeMemory(
  dialect: Dialect,
  { out }: Context,
  { name, type, span }: DeclaredHolder,
  space: Space,
): Omit<Memory, 'id'> {
  const { element, shape } = shapeOf(type);
  if (space === 'constant' || space === 'global') out.budget.holdConstant(sizeOf(type), span);
  const contents = space === 'constant' ? new Uint8Array(sizeOf(type)) : undefined;
  return { name, space, span, element: layoutOf(dialect, element, span), shape, ...(contents && { contents }) };
}

/** New memory, unwritten. `owner` is the node of the tree that it belongs to. */
export function privateMemory(context: Context, owner: object, name: string, type: Type, span: Span): Pointer {
  const root = context.facts.root(context.instance, owner, () =>
    describeMemory(context.dialect, context, { name, type, span }, 'private'),
  );
  context.out.emit({ kind: 'allocate', memory: context.out.memory(root) });
  return pointerTo(root, span);
}

export function stringMemory(context: Context, node: tree.CExpressionOf<'string'>): Pointer {
  const { facts } = context;
  const root = facts.root(facts.kernel, node, () => {
    const memory = describeMemory(context.dialect, context, { ...node, name: 'text' }, 'constant');
    memory.contents?.set(new TextEncoder().encode(node.text).subarray(0, sizeOf(node.type)));
    return memory;
  });
  return pointerTo(root, node.span);
}

/** The leaves that an initialiser sets, in order, with their parts. */
function lowerInitializer(context: Context, initializer: tree.Initializer): { leaf: Leaf; part: Part }[] {
  const values = lowerInOrder(
    context,
    initializer.map(({ value }) => value),
  );
  return initializer.flatMap(({ offset, value }, at) =>
    leavesOf(value.type, value.span).map((leaf, lane) => ({
      leaf: { ...leaf, offset: offset + leaf.offset },
      part: values[at][lane],
    })),
  );
}

/** For a type that fits in variables. */
export function initialValue(context: Context, type: Type, initializer: tree.Initializer, span: Span): LoweredValue {
  const given = new Map(lowerInitializer(context, initializer).map(({ leaf, part }) => [leaf.offset, part]));
  return leavesOf(type, span).map((leaf) => given.get(leaf.offset) ?? zeroFor(leaf, span));
}

export function initialiseMemory(
  context: Context,
  pointer: Pointer,
  type: Type,
  initializer: tree.Initializer,
  span: Span,
): void {
  const { out } = context;
  const clear = (at: Pointer, leaves: readonly Leaf[]): void =>
    store(
      context,
      at,
      leaves,
      leaves.map((leaf) => zeroFor(leaf, span)),
      { span },
    );
  let given = lowerInitializer(context, initializer);
  const keyOf = (leaf: Leaf): string => `${leaf.offset} ${leaf.type}`;
  const covered = new Set(given.map(({ leaf }) => keyOf(leaf)));
  const { element } = shapeOf(type);
  const length = sizeOf(type) / sizeOf(element);
  const elementLeaves = leavesOf(element, span);
  if (length > MOST_CLEARED_ONE_BY_ONE && (covered.size < length * elementLeaves.length || !fitsVariables(element))) {
    const whole = (value: number) => constant('uint', value, span);
    out.count(whole(0), whole(length), whole(1), (i) => clear(plusIndex(pointer, i, sizeOf(element)), elementLeaves));
    if (given.every(({ part }) => part.kind === 'constant' && Object.is(Number(part.value), 0))) given = [];
  } else if (length <= MOST_CLEARED_ONE_BY_ONE) {
    clear(
      pointer,
      leavesOf(type, span).filter((leaf) => !covered.has(keyOf(leaf))),
    );
  }
  for (const { leaf, part } of given) store(context, pointer, [leaf], [part], { span });
}

/** Lowers constant data or a symbol, whose first value must fold. */
function declareConstant(context: Context, { variable, initializer = [], span }: tree.Declarator): void {
  const { out, facts, usage, statics } = context;
  const refuse = (): never => {
    throw new UserError(
      `\`${variable.name}\` is \`${context.dialect.vocabulary.spaceWord(variable.space)}\`, so its value must be known when the kernel is compiled.`,
      span,
    );
  };
  const folded = <Result>(lower: () => Result): Result => {
    const [effects, result] = out.capture(lower);
    return effects.length > 0 ? refuse() : result;
  };
  if (fitsVariables(variable.type) && !usage.addressed.has(variable) && !variable.isSymbol) {
    if (usage.selfReferring.has(variable)) refuse();
    statics.set(variable, fixedPlace(folded(() => initialValue(context, variable.type, initializer, span))));
    return;
  }
  const root = facts.root(facts.kernel, variable, () => {
    const { contents, ...memory } = describeMemory(context.dialect, context, variable, variable.space);
    return variable.isSymbol
      ? { ...memory, symbol: { initial: new Uint8Array(sizeOf(variable.type)) } }
      : { ...memory, contents };
  });
  statics.set(variable, { kind: 'memory', pointer: pointerTo(root, span) });
  const view = viewOf(root.memory.contents ?? root.memory.symbol?.initial ?? refuse());
  for (const { leaf, part } of folded(() => lowerInitializer(context, initializer))) {
    const scalar = storedForm(context, part, leaf);
    WRITE[storedType(leaf)](view, leaf.offset, scalar.kind === 'constant' ? scalar.value : refuse());
  }
}

function declareStatic(context: Context, declarator: tree.Declarator): void {
  const { out, facts, statics } = context;
  const { variable } = declarator;
  if (statics.has(variable)) return;
  if (variable.space !== 'local') declareConstant(context, declarator);
  else {
    const describe = (): Omit<Memory, 'id'> => describeMemory(context.dialect, context, variable, 'local');
    // All the arrays that the launch sizes are views of one memory.
    const root =
      variable.type.kind === 'array' && variable.type.length === 0
        ? facts.root(facts.kernel, facts.kernel, () => ({ ...describe(), shape: undefined }))
        : facts.root(facts.kernel, variable, describe);
    out.memory(root);
    statics.set(variable, { kind: 'memory', pointer: pointerTo(root, variable.span) });
  }
}

export function placeOfVariable(context: Context, variable: tree.CVariable): ObjectPlace {
  const global = context.globals.get(variable);
  if (global) declareStatic(context, global);
  const place = context.places.get(variable) ?? context.statics.get(variable);
  if (!place && context.caller) return placeOfVariable(context.caller, variable);
  if (!place) throw new UserError(`\`${variable.name}\` is used outside the call that declares it.`, variable.span);
  return place;
}

/** Declares variables that may be assigned, unwritten unless `value` is given. */
export function assignableSlots(
  context: Context,
  owner: object,
  holder: DeclaredHolder,
  role: Variable['role'],
  value?: LoweredValue,
): ObjectPlace {
  const { out, facts, instance } = context;
  const slots = leavesOf(holder.type, holder.span).map((leaf, at): Slot => {
    const name = holder.name + leaf.path;
    if (!leaf.pointer) return { kind: 'variable', variable: out.variable(name, leaf.type, holder.span, role) };
    const reach = instance.reach(owner, leaf.offset);
    const elementSize = sizeOf(leaf.pointer.target) || 1;
    if (value) facts.widen(reach, asPointer(value[at]), elementSize);
    // A pointer declared without a value always has an offset, under its own name, for a finding to call unwritten.
    const unset = !value && role === 'declared';
    if (unset) reach.unit ||= elementSize;
    const tag = reach.roots.length > 1 ? out.variable(`${name}.memory`, 'uint', holder.span) : undefined;
    const offset = reach.unit > 0 ? out.variable(unset ? name : `${name}.offset`, 'int', holder.span, role) : undefined;
    return { kind: 'pointer', reach, elementSize, tag, offset };
  });
  for (const [at, slot] of slots.entries()) {
    const declared = value
      ? assignmentsTo(context, slot, value[at])
      : variablesOf(slot).map((variable) => ({ variable }));
    for (const declaration of declared) {
      out.mutable.add(declaration.variable);
      out.emit({ kind: 'declare', ...declaration });
    }
  }
  return { kind: 'slots', slots };
}

/** The temporaries that the latest statement declared, if they are exactly `value`: they can take the user's names. */
function adoptable(context: Context, value: LoweredValue, since: number): readonly Variable[] | undefined {
  const last = context.out.statements.at(-1);
  if (context.out.time === since || !last || !['loadVector', 'atomic', 'collective'].includes(last.kind))
    return undefined;
  const targets = targetsOf(last);
  const same = value.every((part, at) => part.kind === 'variable' && part.variable === targets[at]);
  return same && targets.length === value.length && targets[0]?.role === 'temporary' ? targets : undefined;
}

/** Declares variables that are never assigned. A pointer needs none but for its indices. */
function settledSlots(
  context: Context,
  { name, type, span }: DeclaredHolder,
  value: LoweredValue,
  since: number,
): ObjectPlace {
  const { out } = context;
  const adopted = adoptable(context, value, since);
  const slots = leavesOf(type, span).map((leaf, at): Slot => {
    const part = value[at];
    if (part.kind === 'pointer') {
      const nameFor = (scalar: Part): string => `${name}${leaf.path}.${scalar === part.tag ? 'memory' : 'offset'}`;
      return { kind: 'fixed', part: mapPointer(part, (scalar) => out.freeze(scalar, nameFor(scalar))) };
    }
    if (adopted)
      return {
        kind: 'variable',
        variable: Object.assign(adopted[at], { name: name + leaf.path, span, role: 'declared' }),
      };
    const variable = out.variable(name + leaf.path, leaf.type, span, 'declared');
    out.emit({ kind: 'declare', variable, value: part });
    return { kind: 'variable', variable };
  });
  return { kind: 'slots', slots };
}

function needsMemory({ usage }: Context, variable: tree.CVariable): boolean {
  return !fitsVariables(variable.type) || usage.addressed.has(variable);
}

/** Whether a parameter can simply stand for its argument. */
export function keepsItsValue(context: Context, variable: tree.CVariable): boolean {
  return !needsMemory(context, variable) && !context.usage.assigned.has(variable);
}

export function declareUnwritten(context: Context, variable: tree.CVariable): ObjectPlace {
  const place: ObjectPlace = needsMemory(context, variable)
    ? { kind: 'memory', pointer: privateMemory(context, variable, variable.name, variable.type, variable.span) }
    : assignableSlots(context, variable, variable, 'declared');
  context.places.set(variable, place);
  return place;
}

/** `since` is when lowering the value began. */
export function declareWith(
  context: Context,
  variable: tree.CVariable,
  value: LoweredValue,
  since = context.out.time,
): void {
  if (needsMemory(context, variable)) {
    writePlace(context, declareUnwritten(context, variable), variable.type, value, variable.span);
  } else if (context.usage.assigned.has(variable)) {
    context.places.set(variable, assignableSlots(context, variable, variable, 'declared', value));
  } else context.places.set(variable, settledSlots(context, variable, value, since));
}

/** Whether the declarator needs a place of its own in each work-item. */
export function isPrivate({ usage }: Context, { variable }: tree.Declarator): boolean {
  return variable.space === 'private' && (variable.value === undefined || usage.addressed.has(variable));
}

export function lowerDeclarator(context: Context, declarator: tree.Declarator): void {
  const { variable, initializer } = declarator;
  const { type, span } = variable;
  if (variable.space !== 'private') declareStatic(context, declarator);
  else if (initializer && refersTo(variable, initializer[0]?.value))
    context.places.set(variable, referredPlace(context, variable, initializer[0].value));
  else if (!isPrivate(context, declarator)) {
    context.places.set(variable, fixedPlace([constant(leavesOf(type, span)[0].type, variable.value ?? 0, span)]));
  } else {
    const early = !initializer || needsMemory(context, variable) || context.usage.selfReferring.has(variable);
    const place = context.places.get(variable) ?? (early ? declareUnwritten(context, variable) : undefined);
    if (!initializer) return;
    const since = context.out.time;
    if (!place) declareWith(context, variable, initialValue(context, type, initializer, span), since);
    else if (place.kind === 'memory') initialiseMemory(context, place.pointer, type, initializer, span);
    else writePlace(context, place, type, initialValue(context, type, initializer, span), span);
  }
}
