/** Lowers `printf`. Strings go into the format, so a choice of strings becomes a choice of statements. */
import { UserError } from '../../../base/diagnostic';
import { type FormatPiece, formatString, parseFormat } from '../../../ir/builtins/printf';
import type { Expression } from '../../../ir/ir';
import type * as tree from '../tree';
import { binaryWith, constant } from './build';
import type { Context } from './context';
import { lowerInOrder } from './expressions';
import type { Pointer, PointerRoot } from './pointer';
import { asScalar, type LoweredValue, mapValue } from './value';

export function lowerPrintf(context: Context, call: tree.CExpressionOf<'builtinCall'>): LoweredValue {
  const { out } = context;
  const [first, ...rest] = call.args;
  const pieces = parseFormat(first.kind === 'string' ? first.text : '');
  const lowered = lowerInOrder(context, rest);
  const chooses = lowered.some(([part]) => part.kind === 'pointer' && part.roots.length > 1);
  const values = chooses ? lowered.map((value) => mapValue(value, (scalar) => out.share(scalar))) : lowered;

  function print(): void {
    out.budget.spend(values.length, call.span);
    const at = values.findIndex(([part]) => part.kind === 'pointer' && part.roots.length > 1);
    const pointer = values[at]?.[0];
    if (pointer?.kind !== 'pointer') {
      out.emit({ kind: 'printf', ...withStringsInFormat(pieces, values) });
      return;
    }
    const [root, ...others] = pointer.roots;
    const printFrom = (roots: readonly PointerRoot[]) => (): void => {
      values[at] = [{ ...pointer, roots }];
      print();
      values[at] = [pointer];
    };
    out.branch(binaryWith('==', pointer.tag, root.tag), printFrom([root]), printFrom(others));
  }

  print();
  return [constant('int', 0, call.span)];
}

function withStringsInFormat(
  pieces: readonly FormatPiece[],
  values: readonly LoweredValue[],
): { format: string; args: Expression[] } {
  const args: Expression[] = [];
  const plain = (text: string): string => text.replaceAll('%', '%%');
  let next = 0;
  const format = pieces.map((piece) => {
    if (piece.kind !== 'conversion') return plain(piece.text);
    const value = values[next++];
    if (value[0].kind === 'pointer') return plain(formatString(piece, textAt(value[0])));
    args.push(...value.map(asScalar));
    return piece.text;
  });
  return { format: format.join(''), args };
}

function textAt({ roots: [{ memory }], terms, offset, tag }: Pointer): string {
  if (!memory.contents || terms.length > 0) {
    throw new UserError('`%s` can print only a string that is known when the kernel is compiled.', tag.span);
  }
  return new TextDecoder().decode(memory.contents.subarray(offset)).split('\0')[0];
}
