/** `std::string`, as far as labels and messages need it. */
import { stringLiteral } from '../run/evaluate';
import type { HostMachine } from '../run/machine';
import { textOf } from '../run/objects';
import { number, type RunValue } from '../run/values';

export function onText(machine: HostMachine, operator: string, left: RunValue, right: RunValue): RunValue | undefined {
  const [a, b] = [left, right].map((each) =>
    each.kind === 'number' ? String.fromCharCode(Number(each.value)) : textOf(each),
  );
  if (a === undefined || b === undefined) return undefined;
  machine.spend(a.length + b.length);
  if (operator === '+') return { kind: 'text', text: a + b };
  return operator === '==' || operator === '!=' ? number('bool', Number((a === b) === (operator === '=='))) : undefined;
}

export function textMethod(machine: HostMachine, text: string, method: string): RunValue {
  if (method === 'c_str' || method === 'data') return stringLiteral(machine, text);
  if (method === 'size' || method === 'length') return number('ulong', text.length);
  return method === 'empty'
    ? number('bool', Number(!text))
    : machine.unknown(`A string's \`${method}\` is not known here.`);
}
