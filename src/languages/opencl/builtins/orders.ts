/** OpenCL's orders and scopes, in the memory model's terms. One that is known only at run time counts as the strongest. */
import type { MemoryOrder, MemoryScope } from '../../../ir/ordering';

/** Each constant's value is its place in its list. */
export const ORDER_NAMES = ['relaxed', 'consume', 'acquire', 'release', 'acq_rel', 'seq_cst'] as const;
export const SCOPE_NAMES = ['work_item', 'work_group', 'device', 'all_svm_devices', 'sub_group'] as const;

const SCOPES: Record<(typeof SCOPE_NAMES)[number], MemoryScope> = {
  work_item: 'workItem',
  work_group: 'group',
  device: 'device',
  all_svm_devices: 'device',
  sub_group: 'subGroup',
};

export function scopeOf(value?: number): MemoryScope {
  return SCOPES[SCOPE_NAMES[value ?? -1] ?? 'device'];
}

export function orderOf(order?: number, scope?: number, onFailure: number | undefined = order): MemoryOrder {
  const nameOf = (value?: number): string => ORDER_NAMES[value ?? -1] ?? 'seq_cst';
  const acquires = (value?: number): boolean => nameOf(value) !== 'relaxed' && nameOf(value) !== 'release';
  return {
    scope: scopeOf(scope),
    acquires: acquires(order),
    releases: ['release', 'acq_rel', 'seq_cst'].includes(nameOf(order)),
    acquiresOnFailure: acquires(onFailure),
  };
}
