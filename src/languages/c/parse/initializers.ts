import { zeroOf } from '../../../base/scalar';
import { noSuchField, pathToField } from '../check/access';
import { assignable, named, vectorOf } from '../check/conversions';
import { CompileError } from '../log';
import type { CExpression, Initializer } from '../tree';
import { INT, sameType, scalarType, sizeOf, type Type, type TypeOf, widthOf } from '../types';
import { requireWithinLimits } from './declarators';
import { assignment, constantInteger } from './expressions';
import type { Parser } from './parser';

interface InitializerSlot {
  readonly type: Type;
  readonly offset: number;
}

/** An array or record being filled, and which of its parts comes next. */
interface Level extends InitializerSlot {
  next: number;
}

/**
 * initializer = assignment | "{" (designator* "=")? initializer ("," (designator* "=")? initializer)* ","? "}"
 *
 * Also gives the type, complete with the length that an array took from it. `role` names what is initialised.
 */
export function initializer(parser: Parser, type: Type, role: string): { parts: Initializer; type: Type } {
  const filler = new Filler(parser, role);
  const first = parser.peek();
  const slot = { type, offset: 0 };
  const length = parser.at('{') ? filler.braced(slot) : filler.place(slot, assignment(parser));
  if (type.kind !== 'array' || type.length > 0) return { parts: filler.parts, type };
  if (length === 0) throw new CompileError('This array needs a length, or at least one value.', first.span);
  const complete = { ...type, length };
  requireWithinLimits(complete, first.span);
  return { parts: filler.parts, type: complete };
}

function partCount(type: Type): number {
  if (type.kind === 'array') return type.length || Infinity;
  return type.kind === 'record' ? type.fields.length : 1;
}

function slotAt({ type, offset, next }: Level): InitializerSlot {
  if (type.kind === 'array') return { type: type.element, offset: offset + next * sizeOf(type.element) };
  return type.kind === 'record'
    ? { type: type.fields[next].type, offset: offset + type.fields[next].offset }
    : { type, offset };
}

function holdsText(type: Type): type is TypeOf<'array'> {
  return type.kind === 'array' && type.element.kind === 'scalar' && type.element.scalar.endsWith('char');
}

function takesWhole(type: Type, value: CExpression): boolean {
  if (type.kind === 'array') return value.kind === 'string' && holdsText(type);
  return type.kind !== 'record' || sameType(type, value.type) || type.fields.length === 0;
}

class Filler {
  readonly parts: { offset: number; value: CExpression }[] = [];

  constructor(
    private readonly parser: Parser,
    private readonly role: string,
  ) {}

  /** Gives the number of elements filled. */
  place({ type, offset }: InitializerSlot, value: CExpression): number {
    if (value.kind === 'string' && holdsText(type)) {
      const bytes = [...new TextEncoder().encode(value.text), 0].slice(0, type.length || undefined);
      for (const [at, byte] of bytes.entries()) {
        this.place(
          { type: type.element, offset: offset + at },
          { kind: 'constant', value: byte, type: INT, span: value.span },
        );
      }
      return bytes.length;
    }
    if (type.kind === 'array') throw new CompileError("An array's values must be between `{` and `}`.", value.span);
    this.parts.push({ offset, value: assignable(value, type, this.role, this.parser.log) });
    return 1;
  }

  /** Gives the number of elements filled. Inner braces may be left out, as in C. */
  braced(whole: InitializerSlot): number {
    const { parser } = this;
    if (whole.type.kind === 'vector') return this.place(whole, this.lanes(whole.type));
    parser.expect('{');
    const levels: Level[] = [{ ...whole, next: 0 }];
    let filled = 0;
    if (parser.peek().kind === 'string' && holdsText(whole.type)) filled = this.place(whole, assignment(parser));
    else {
      while (!parser.at('}')) {
        if (parser.at('.') || parser.at('[')) this.designate(levels);
        this.element(levels);
        filled = Math.max(filled, levels[0].next + 1);
        advance(levels);
        if (!parser.accept(',')) break;
      }
    }
    parser.expect('}');
    return filled;
  }

  private element(levels: Level[]): void {
    const { parser } = this;
    if (levels[0].next >= partCount(levels[0].type)) {
      throw new CompileError(
        `There are too many values for ${named(parser.dialect, levels[0].type)}.`,
        parser.peek().span,
      );
    }
    let slot = slotAt(levels[levels.length - 1]);
    const constructed = parser.extension?.isAggregate(slot.type) === false;
    if (constructed) {
      this.place(slot, parser.extension?.braced(slot.type) ?? assignment(parser));
      return;
    }
    if (parser.at('{')) {
      parser.nested(() => this.braced(slot));
      return;
    }
    const value = assignment(parser);
    while (!takesWhole(slot.type, value)) {
      levels.push({ ...slot, next: 0 });
      slot = slotAt(levels[levels.length - 1]);
    }
    this.place(slot, value);
  }

  /** designator = "." name | "[" constant "]" */
  private designate(levels: Level[]): void {
    const { parser } = this;
    let slot: InitializerSlot = levels[0];
    levels.length = 0;
    while (parser.at('.') || parser.at('[')) {
      for (const next of this.designator(slot.type)) {
        levels.push({ type: slot.type, offset: slot.offset, next });
        slot = slotAt(levels[levels.length - 1]);
      }
    }
    parser.expect('=');
  }

  /** The positions to descend through. */
  private designator(type: Type): number[] {
    const { parser } = this;
    if (parser.accept('.')) {
      const name = parser.expectName();
      const path = type.kind === 'record' && pathToField(type, name.text);
      if (!path) throw noSuchField(parser.dialect, type, name);
      const owners = [type, ...path.map((field) => field.type)];
      return path.map((field, at) => (owners[at] as TypeOf<'record'>).fields.indexOf(field));
    }
    parser.expect('[');
    const { value, span } = constantInteger(parser, 'This index');
    if (type.kind !== 'array' || value < 0 || value >= partCount(type)) {
      throw new CompileError(`${named(parser.dialect, type)} has no element ${value}.`, span);
    }
    parser.expect(']');
    return [Number(value)];
  }

  private lanes(type: TypeOf<'vector'>): CExpression {
    const { parser } = this;
    const open = parser.expect('{');
    const values: CExpression[] = [];
    while (!parser.at('}')) {
      values.push(assignment(parser));
      if (!parser.accept(',')) break;
    }
    parser.expect('}');
    const span = parser.spanFrom(open);
    for (let lanes = values.reduce((sum, value) => sum + widthOf(value.type), 0); lanes < type.width; lanes++) {
      values.push({ kind: 'constant', value: zeroOf(type.scalar), type: scalarType(type.scalar), span });
    }
    return vectorOf(parser.dialect, type, values, span);
  }
}

/** Moves to the next part, leaving each inner array or record that is now full. */
function advance(levels: Level[]): void {
  for (;;) {
    const level = levels[levels.length - 1];
    const count = partCount(level.type);
    level.next = level.type.kind === 'record' && level.type.isUnion ? count : level.next + 1;
    if (level.next < count || levels.length === 1) return;
    levels.pop();
  }
}
