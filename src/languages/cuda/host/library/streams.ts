/** `printf` and `cout`. */
import { isFloat, isSigned } from '../../../../base/scalar';
import { formatPrintf, formatString, parseFormat } from '../../../../ir/builtins/printf';
import type { HostMachine } from '../run/machine';
import { load } from '../run/memory';
import { assign, textOf } from '../run/objects';
import { fieldOf, type HostPlace, numberOf, type RunValue, ZERO } from '../run/values';

/** What is not known is printed as `?`. */
export function formatted(machine: HostMachine, [format, ...args]: readonly RunValue[]): string {
  const written = textOf(format) ?? '?';
  // A width that is an argument is written into the format first.
  let position = 0;
  const whole = written.replace(/%%|%[^a-zA-Z%]*/g, (head) => {
    const filled = head.replaceAll('*', () => String(numberOf(args.splice(position, 1)[0])));
    position += Number(head !== '%%');
    return filled;
  });
  return parseFormat(whole.replace(/(%[\d.]*)L/g, '$1'))
    .map((piece) => {
      const value = piece.kind === 'conversion' ? args.shift() : undefined;
      if (piece.kind !== 'conversion' || !value) return piece.text;
      if (value.kind === 'number' && piece.specifier !== 's')
        return formatPrintf([piece], [{ type: value.scalar, value: value.value }]);
      if (value.kind === 'unknown') machine.gap ??= value;
      return formatString(piece, (piece.specifier === 's' ? textOf(value) : undefined) ?? '?');
    })
    .join('');
}

/** Undefined unless the left is a stream and the right is something that the library prints. */
export function onStream(machine: HostMachine, stream: RunValue, value: RunValue): RunValue | undefined {
  if (stream.kind !== 'place' || !fieldOf(stream, 'spellsTruth')) return undefined;
  const field = (object: HostPlace, name: string): RunValue => load(machine, fieldOf(object, name) as HostPlace);
  const setting = (name: string): number => numberOf(field(stream, name));
  if (value.kind === 'place') {
    if (value.type.kind !== 'record' || value.type.name !== '__setting') return undefined;
    // A setting made under a doubt must not make every later number unknown.
    const target = fieldOf(stream, textOf(field(value, 'field')) ?? '');
    if (target && !machine.doubt) assign(machine, target, field(value, 'value'));
    return stream;
  }
  const text =
    value.kind === 'number'
      ? formatted(machine, [{ kind: 'text', text: formatFor(value, setting) }, value])
      : textOf(value);
  const [columns, pad] = [Math.min(setting('columns'), 1000), String.fromCharCode(setting('pad'))];
  if (text === undefined) machine.print(value.kind === 'unknown' ? value : '?');
  else machine.print(setting('isLeft') ? text.padEnd(columns, pad) : text.padStart(columns, pad));
  if (columns && !machine.doubt) assign(machine, fieldOf(stream, 'columns') as HostPlace, ZERO);
  return stream;
}

function formatFor({ scalar, value }: RunValue & { kind: 'number' }, setting: (name: string) => number): string {
  if (isFloat(scalar)) return `%.${setting('digits')}${String.fromCharCode(setting('style'))}`;
  if (scalar === 'char' || scalar === 'uchar') return '%c';
  if (scalar === 'bool' && setting('spellsTruth')) return String(Boolean(value));
  const radix = String.fromCharCode(setting('radix'));
  return `%l${radix === 'd' && !isSigned(scalar) ? 'u' : radix}`;
}
