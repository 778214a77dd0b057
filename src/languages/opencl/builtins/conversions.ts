/** `convert_*` and `as_*`. There are hundreds, so each is made from its name. */
import { isFloat, NUMBER_TYPES, type NumberType } from '../../../base/scalar';
import type { BuiltinEffect, Rounding } from '../../../ir/builtins/builtin';
import { converting } from '../../../ir/builtins/conversions';
import { ALL_WIDTHS, type Builtin } from '../../c/builtin';

const NAME = new RegExp(`^(convert|as)_(half|${NUMBER_TYPES.join('|')})(2|3|4|8|16)?(_sat)?(?:_(rt[ezpn]))?$`);

const ROUNDINGS: Record<Rounding, string> = { rte: 'to the nearest', rtz: 'toward zero', rtp: 'up', rtn: 'down' };

export function findConversion(name: string): Builtin | undefined {
  const match = NAME.exec(name);
  if (!match) return undefined;
  const [, kind, scalar, lanes = '', saturates, suffix] = match;
  const narrow = scalar === 'half' ? scalar : undefined;
  const [to, width] = [narrow ? 'float' : (scalar as NumberType), Number(lanes || 1)] as const;
  const row = (summary: string, meaning: BuiltinEffect): Builtin => ({
    name,
    summary,
    signatures: [],
    types: NUMBER_TYPES,
    widths: kind === 'as' ? ALL_WIDTHS : [width],
    meaning,
  });
  if (kind === 'as') {
    if (saturates || suffix) return undefined;
    return row(`The same bits, read as \`${scalar}${lanes}\`.`, { kind: 'reinterpret', to, width, narrow });
  }
  if ((saturates && isFloat(to)) || (narrow && suffix && suffix !== 'rte')) return undefined;
  const rounding = (suffix ?? (isFloat(to) ? 'rte' : 'rtz')) as Rounding;
  const limit = saturates ? ' and stopping at the ends of its range' : '';
  const summary = `Converts to \`${scalar}${lanes}\`, rounding ${ROUNDINGS[rounding]}${limit}.`;
  return row(summary, { ...converting(to, width, rounding, Boolean(saturates)), narrow });
}
