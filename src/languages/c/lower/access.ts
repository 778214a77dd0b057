/** Reads and writes memory through a pointer, with one access for each root that it may be in. */
import type { ScalarType } from '../../../base/scalar';
import type { Address, Expression } from '../../../ir/ir';
import { binaryWith, read } from './build';
import type { Context } from './context';
import type { Emitter } from './emitter';
import { type Leaf, storedType } from './layout';
import { narrowBits, widened } from './narrow-floats';
import { chooseByRoot, type Pointer, type PointerRoot, plusBytes } from './pointer';
import { packPointer, unpackPointer } from './stored-pointers';
import { asPointer, asScalar, type LoweredValue, type Part, sharePointer } from './value';

/** An address, less where it is. */
export type Manner = Pick<Address, 'span' | 'asyncCopy' | 'volatile' | 'inRow' | 'alignment'>;

function addressIn(out: Emitter, root: PointerRoot, pointer: Pointer, type: ScalarType, manner: Manner): Address {
  const { terms, offset, members } = pointer;
  return { ...manner, memory: out.memory(root), terms, offset, members, type };
}

/** Has `access` emit its statements for whichever root the pointer is in. */
export function throughPointer(
  out: Emitter,
  pointer: Pointer,
  type: ScalarType,
  manner: Manner,
  access: (address: Address) => void,
): void {
  const [root, ...roots] = pointer.roots;
  const accessRoot = (): void => access(addressIn(out, root, pointer, type, manner));
  if (roots.length === 0) accessRoot();
  else {
    const accessOthers = (): void => throughPointer(out, { ...pointer, roots }, type, manner, access);
    out.branch(binaryWith('==', pointer.tag, root.tag), accessRoot, accessOthers);
  }
}

function isUsedOnce(pointer: Pointer, leaves: readonly Leaf[]): boolean {
  return pointer.roots.length * leaves.length === 1;
}

export function load(context: Context, given: Pointer, leaves: readonly Leaf[], manner: Manner): Part[] {
  const { out } = context;
  const pointer = isUsedOnce(given, leaves) ? given : sharePointer(out, given);
  return leaves.map((leaf) => {
    const type = storedType(leaf);
    const scalar = chooseByRoot(pointer, (root) => {
      const address = addressIn(out, root, plusBytes(pointer, leaf.offset), type, manner);
      return { kind: 'load', type, span: manner.span, address };
    });
    return leaf.pointer ? unpackPointer(context, scalar, leaf.pointer) : widened(scalar, leaf.narrow);
  });
}

/** `lanes` are those of a whole vector. */
export function loadVector(
  context: Context,
  pointer: Pointer,
  lanes: readonly Leaf[],
  manner: Manner,
  aligned: boolean,
): LoweredValue {
  const { out } = context;
  const { span } = manner;
  if (pointer.roots.length > 1 || lanes[0].narrow)
    return load(context, pointer, lanes, manner).map((lane) => out.save(asScalar(lane)));
  const targets = lanes.map((lane) => out.variable(`loaded${lane.path}`, lane.type, span));
  const address = addressIn(out, pointer.roots[0], pointer, lanes[0].type, manner);
  out.emit({ kind: 'loadVector', targets, address, aligned });
  return targets.map((target) => read(target, span));
}

export function storedForm(context: Context, part: Part, leaf: Leaf): Expression {
  return leaf.pointer ? packPointer(context, asPointer(part), leaf.pointer) : narrowBits(asScalar(part), leaf.narrow);
}

/** Reads all that it needs before it writes anything. */
export function store(
  context: Context,
  given: Pointer,
  leaves: readonly Leaf[],
  value: LoweredValue,
  manner: Manner,
): void {
  const { out } = context;
  const pointer = isUsedOnce(given, leaves) ? given : sharePointer(out, given);
  const scalars = leaves.map((leaf, at) => {
    const scalar = storedForm(context, value[at], leaf);
    if (pointer.roots.length > 1) return out.share(scalar);
    return leaves.length > 1 ? out.loadNow(scalar, `value${leaf.path}`) : scalar;
  });
  for (const [at, leaf] of leaves.entries()) {
    throughPointer(out, plusBytes(pointer, leaf.offset), storedType(leaf), manner, (address) =>
      out.emit({ kind: 'store', address, value: scalars[at] }),
    );
  }
}
