import type { ScalarType } from '../../../base/scalar';
import { neutralOf, type Operation } from '../../../ir/operations';
import type { Spelling } from '../../repair';
import { type Range, replace, type SourceCode } from './code';
import type { Workbench } from './typist';

/** Changes a constant where it is spelled: in its `#define`, in the host's defines, or else on the spot. */
export function changeConstant({ code, defines }: Workbench, range: Range, value: string): Spelling {
  const name = code.text(range);
  if (!/^[A-Za-z_]\w*$/.test(name)) return { edits: [replace(range, value)] };
  const definition = new RegExp(`^[ \\t]*#[ \\t]*define[ \\t]+${name}[ \\t]+(.*?)[ \\t]*(?:/[/*].*)?$`, 'md');
  const body = definition.exec(code.source)?.indices?.[1];
  if (Object.hasOwn(defines, name)) return { edits: [], defines: { [name]: value } };
  return { edits: [replace(body ? { start: body[0], end: body[1] } : range, value)] };
}

/** The value that leaves the operation's result as it is. */
export function neutralText({ phrases }: Pick<SourceCode, 'phrases'>, operation: Operation, type: ScalarType): string {
  const value = neutralOf(operation, type);
  if (type === 'bool' || Math.abs(Number(value)) <= 1) return `${value}${type === 'float' ? '.0f' : ''}`;
  return phrases.extremes[type][value > 0 ? 'highest' : 'lowest'];
}

/** As a title says it: 0, and not 0.0f. */
export function spoken(neutral: string): string {
  return neutral.replace('.0f', '');
}
