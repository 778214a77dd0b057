import { isFloat } from '../../base/scalar';
import { constantValue } from '../c/constants';
import type { FoldingAtomic, Phrasebook } from '../c/edit/phrasebook';
import { typeName } from '../c/types';
import type { IdQuery, SharedSpace } from '../repair';
import { OPENCL_C } from './dialect';
import { OPENCL_TERMS } from './terms';

const { fenceFlags, extremes, copyWait, orders, scopes } = OPENCL_TERMS.code;

const IDS: Readonly<Record<IdQuery, string>> = {
  localId: 'get_local_id',
  globalId: 'get_global_id',
  groupId: 'get_group_id',
  localSize: 'get_local_size',
  globalSize: 'get_global_size',
};

const FLOAT_UPDATES: Partial<Record<FoldingAtomic, string>> = {
  add: 'as_float(seen) + amount',
  sub: 'as_float(seen) - amount',
  min: 'fmin(as_float(seen), amount)',
  max: 'fmax(as_float(seen), amount)',
};

function flags(spaces: readonly SharedSpace[]): string {
  return spaces.map((space) => fenceFlags[space]).join(' | ');
}

function qualifier(space: SharedSpace, source = ''): string {
  return source.includes('__kernel') || !source.includes('kernel') ? `__${space}` : space;
}

export const OPENCL_PHRASES: Phrasebook = {
  barrier: (spaces) => `barrier(${flags(spaces)})`,
  fences: {
    flags,
    widen: (barrier, space) =>
      barrier.replace(
        /\(\s*([^,)]*?)\s*(?=[,)])/,
        (_, old) => `(${old === '0' ? '' : `${old} | `}${fenceFlags[space]}`,
      ),
  },
  reordered({ name, signatures }, args, { acquires, releases, scope }) {
    if (!name.endsWith('_explicit') || (scope !== 'device' && scope !== 'group')) return undefined;
    const at = signatures[0].split(',').findIndex((parameter) => /order|on_success/.test(parameter));
    const order =
      acquires && releases ? orders.both : acquires ? orders.acquires : releases ? orders.releases : args[at];
    const onFailure = name.includes('compare') ? [args[at + 1]] : [];
    return `${name}(${[...args.slice(0, at), order, ...onFailure, scopes[scope]].join(', ')})`;
  },
  copies: { eventType: 'event_t', wait: (event) => `${copyWait}(1, &${event});` },
  id: (query, axis = 0) => `${IDS[query]}(${axis})`,
  idIn: (call) =>
    call.kind === 'builtinCall' && Object.values(IDS).includes(call.builtin.name)
      ? `${call.builtin.name}(${constantValue(call.args[0])})`
      : undefined,
  typeName: (type) => typeName(OPENCL_C, type),
  vectorPrefix: (type) => `(${typeName(OPENCL_C, type)})`,
  extremes,
  localQualifier: (source) => qualifier('local', source),
  inBuffer: (type, source) => `${qualifier('global', source)} ${type}`,
  unqualified: (specifiers, space) => specifiers.replace(new RegExp(`(__)?${space}\\s+`), ''),
  atomic(operation, type, amount) {
    if (isFloat(type)) return undefined;
    if (amount) return { name: `atomic_${operation}`, args: [amount] };
    return { name: operation === 'add' ? 'atomic_inc' : 'atomic_dec', args: [] };
  },
  retryHelper(code, typist, operation, type, space) {
    const next = FLOAT_UPDATES[operation];
    if (type !== 'float' || !next) return undefined;
    const name = code.freshName(`atomic_${operation}_float`);
    const pointer = (target: string): string => `volatile ${qualifier(space, code.source)} ${target} *`;
    const attempt = ['seen = found;', `found = atomic_cmpxchg((${pointer('uint')})cell, seen, as_uint(${next}));`];
    const loop = [...typist.braced('do', attempt).slice(0, -1), '} while (found != seen);'];
    const head = `void ${name}(${pointer('float')}cell, float amount)`;
    return { name, lines: typist.braced(head, ['uint seen, found = 0;', ...loop]) };
  },
};
