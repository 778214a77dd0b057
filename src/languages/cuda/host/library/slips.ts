/** The common mistakes of host code, seen in how its numbers were made. */
import { type Span, spellingOf } from '../../../../base/diagnostic';
import { isFloat } from '../../../../base/scalar';
import type { HostMachine } from '../run/machine';
import { bytesOf, type HostPointer, type HostScalar, numberOf, type RunValue, spelledType } from '../run/values';

/** A number and all that it was made from, nearest first. */
export function partsOf(value: RunValue | undefined): HostScalar[] {
  const parts = value?.kind === 'number' && value.from ? [value] : [];
  for (const { from } of parts) parts.push(...(from?.operands ?? []));
  return parts.filter(({ from }) => from && from.node.span.line > 0);
}

export function literalsOf(value: RunValue | undefined): Span[] {
  return partsOf(value).flatMap(({ from }) => (from?.node.kind === 'literal' ? spellingOf(from.node.span) : []));
}

export function lacksSizeof(size: RunValue): boolean {
  return (
    size.kind === 'number' && size.from !== undefined && !partsOf(size).some(({ from }) => from?.node.kind === 'sizeof')
  );
}

/** Notes the numbers that scale a size. What divides it, or is added to round it, does not. */
export function noteSize(machine: HostMachine, size: RunValue | undefined, isExponent = false): void {
  if (size?.kind !== 'number' || !size.from) return;
  const { node, operands } = size.from;
  const [left, right] = operands;
  if (node.kind === 'literal' && node.span.line > 0) {
    const span = spellingOf(node.span);
    machine.sizeLiterals.set(span.start, { span, value: numberOf(size), isExponent });
  }
  if (!('operator' in node)) return;
  if (node.operator === '*') for (const factor of operands) noteSize(machine, factor);
  else if (node.operator === '<<') noteSize(machine, right, true);
  else noteSize(machine, node.operator === '+' && right.value > left.value ? right : left, isExponent);
}

/** For a size in bytes that is meant to cover what `pointer` points at. */
export function suspectCount(
  machine: HostMachine,
  what: 'copy' | 'fill' | 'allocation',
  { type, block }: HostPointer,
  size: RunValue | undefined,
  span: Span | undefined,
): void {
  if (!size || !span?.line || !block || type.kind === 'opaque') return;
  const { text } = machine;
  const [each, count, right] = [bytesOf(type), numberOf(size), `sizeof(${spelledType(type)})`];
  if (
    each > 1 &&
    (what === 'allocation'
      ? lacksSizeof(size)
      : count * each <= block.size &&
        !text.of(span).includes('sizeof') &&
        (lacksSizeof(size) || count * each === block.size))
  ) {
    const title = `This ${what} is counted in cells, and the call takes bytes.`;
    machine.suspect(span, title, `Multiply by \`${right}\``, text.replace(span, `${text.operand(span)} * ${right}`));
  }
  for (const part of partsOf(size)) {
    const node = part.from?.node;
    if (node?.kind === 'sizeof' && numberOf(part) < each)
      machine.suspect(
        node.span,
        `\`${text.of(node.span)}\` is ${part.value}, and each cell of \`${block.name}\` has ${each} bytes.`,
        `Use \`${right}\``,
        text.replace(node.span, right),
      );
  }
  if (what !== 'allocation' && block.request && count !== block.size) {
    const whole = text.of(block.request.span);
    machine.suspect(
      span,
      `This ${what} is of ${count} bytes, and \`${block.name}\` has ${block.size}.`,
      `Make it \`${whole}\``,
      text.replace(span, whole),
    );
  }
}

/** As the `n + size - 1` before `/ size` is. */
function isRoundedUp(whole: HostScalar, part: number): boolean {
  const node = whole.from?.node;
  const isSum = node?.kind === 'binary' && (node.operator === '+' || node.operator === '-');
  return isSum && partsOf(whole).some((each) => [part - 1, part].includes(numberOf(each)));
}

/** A division that drops a remainder, among what a grid is made from. */
export function suspectRounding(machine: HostMachine, blocks: RunValue): void {
  const { text } = machine;
  for (const { from, value } of partsOf(blocks)) {
    const node = from?.node;
    if (node?.kind !== 'binary' || node.operator !== '/' || !from) continue;
    const [whole, part] = from.operands.map(numberOf);
    if (
      whole % part === 0 ||
      from.operands.some(({ scalar }) => isFloat(scalar)) ||
      isRoundedUp(from.operands[0], part)
    )
      continue;
    const [span, left, right] = node.operatorSpan.macro?.spelling
      ? text.around(node.operatorSpan.macro.spelling)
      : [node.span, text.of(node.left.span), text.of(node.right.span)];
    const title = `The grid is rounded down: ${whole} / ${part} gives ${value}, and leaves ${whole % part} over.`;
    const rounded = `(${left} + ${right} - 1) / ${right}`;
    machine.suspect(
      span,
      title,
      'Round the grid up',
      text.replace(span, text.of(span).length > left.length + right.length + 3 ? `(${rounded})` : rounded),
    );
  }
}

/** `threads` is the text of the block's size. */
export function suspectSharedBytes(
  machine: HostMachine,
  shape: readonly Span[],
  threads: string,
  given: RunValue | undefined,
  cells: readonly string[],
): void {
  const { text } = machine;
  for (const cell of new Set(cells)) {
    const bytes = `${threads} * sizeof(${cell})`;
    const remedy = `Give it \`${bytes}\` shared bytes`;
    if (!given)
      machine.suspect(
        machine.at,
        'This launch gives the `extern __shared__` array no bytes: it has no third argument.',
        remedy,
        text.replace(shape[1], `${text.of(shape[1])}, ${bytes}`),
      );
    else
      machine.suspect(
        shape[2],
        `This launch gives the \`extern __shared__\` array only ${numberOf(given)} bytes.`,
        remedy,
        text.replace(shape[2], bytes),
      );
  }
}

/** For memory that a launch writes, and may read first. `span` is the argument's. */
export function suspectUncleared(machine: HostMachine, { block }: HostPointer, span: Span): void {
  if (!block?.request) return;
  const { text, prefix, at } = machine;
  const clear = `${prefix}Memset(${text.of(span)}, 0, ${text.of(block.request.span)});`;
  machine.suspect(
    block.span,
    `\`${block.name}\` is not cleared before the launch on line ${at.line}.`,
    `Clear it with \`${prefix}Memset\``,
    text.before(at, clear),
  );
}
