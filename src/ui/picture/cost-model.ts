import { COST_MODEL, type Picture } from '../../picture/picture';
import { count } from '../../picture/words';

const { lanes, banks, bankBytes, segmentBytes } = COST_MODEL;

export const COST_MODEL_SENTENCE = `Model: warps of ${lanes} lanes, ${banks} banks of ${bankBytes} bytes, ${segmentBytes}-byte transactions. A conflict is one extra turn at a bank.`;

export function describeCosts({ terms, costs, rows, groupSize }: Picture): string {
  const parts = [
    `${count(costs.additions, 'addition')} at depth ${costs.depth}`,
    count(costs.divergentWarps, 'divergent warp'),
    count(costs.bankConflicts, 'bank conflict'),
    count(costs.transactions, 'global transaction'),
    costs.globalQueue > 0 && `${count(costs.globalQueue, 'atomic')} on the busiest global cell`,
    costs.localQueue > 0 && `${count(costs.localQueue, 'atomic')} on the busiest ${terms.local} cell`,
    `${costs.active} of ${rows.length * groupSize} turns active`,
  ];
  return `This ${terms.group}: ${parts.filter(Boolean).join(', ')}.`;
}
