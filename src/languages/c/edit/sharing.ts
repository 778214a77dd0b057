import type { TextEdit } from '../../../base/diagnostic';
import type { Kernel } from '../../../ir/ir';
import type { RepairOf, Spelling } from '../../repair';
import { subexpressionsOf } from '../walk';
import { bodyOf, insert, replace } from './code';
import { nameFor } from './ids';
import type { Workbench } from './typist';

export function* makePrivate({ code }: Workbench, { memory }: RepairOf<'make-private'>): Generator<Spelling> {
  const { statement } = code.declarationAt(memory.span) ?? {};
  if (statement?.declarators.length !== 1) return;
  yield { edits: [replace(statement.specifiers, code.phrases.unqualified(code.text(statement.specifiers), 'local'))] };
}

/** An array loses its initialiser, which local memory may not have. */
export function* makeShared({ code, typist }: Workbench, { holders }: RepairOf<'make-shared'>): Generator<Spelling> {
  const declared = holders.flatMap(({ span }) => code.declarationAt(span) ?? []);
  const shared = new Set(declared.map(({ declarator }) => declarator));
  if (shared.size === 0) return;
  const qualifier = code.phrases.localQualifier(code.source);
  const edits = [...new Set(declared.map(({ statement }) => statement))].map((statement) => {
    const type = code.text(statement.specifiers);
    const textsOf = (isShared: boolean): string[] =>
      statement.declarators.filter((one) => shared.has(one) === isShared).map(({ span }) => code.text(span));
    const local = textsOf(true).map((text) => text.replace(/\]\s*=.*/s, ']'));
    const lines = [`${qualifier} ${code.phrases.unqualified(type, 'private')} ${local.join(', ')};`];
    const others = textsOf(false);
    return typist.rewrite(statement, others.length > 0 ? [...lines, `${type} ${others.join(', ')};`] : lines);
  });
  yield { edits, words: [qualifier, ...[...shared].map(({ variable }) => variable.name)] };
}

export function* removeStore(
  { code, typist }: Workbench,
  { address: { span } }: RepairOf<'remove-store'>,
): Generator<Spelling> {
  const guard = code.enclosing(span, 'if');
  const isAlone = guard && !guard.whenFalse && bodyOf(guard.whenTrue).length === 1;
  const store = isAlone ? guard : code.statementAt(span);
  if (store && code.parentOf(store)?.kind === 'block') yield { edits: [typist.remove(store.span)] };
}

export function* firstOnly({ code, typist }: Workbench, { at }: RepairOf<'first-only'>): Generator<Spelling> {
  const statement = code.statementAt(at);
  if (statement) yield { edits: [typist.guard(statement, `${nameFor(code, 'localId', statement.span)} == 0`)] };
}

export function* indexByGroup({ code }: Workbench, { address }: RepairOf<'index-by-group'>): Generator<Spelling> {
  const index = code.subscriptAt(address.span)?.index;
  if (index) yield { edits: [replace(index.span, nameFor(code, 'groupId', index.span))] };
}

export function* storeToNewBuffer(
  bench: Workbench,
  { kernel, address }: RepairOf<'store-to-new-buffer'>,
): Generator<Spelling> {
  const { code } = bench;
  const access = code.expressionAt(address.span);
  const pointer =
    access && subexpressionsOf(access).find(({ kind, type }) => kind === 'variable' && type.kind === 'pointer');
  const name = code.freshName('results', 'group_results');
  const target = code.phrases.inBuffer(address.memory.element.name, code.source);
  const added = addParameter(bench, kernel, `${target}${/\w\* /.test(code.source) ? '* ' : ' *'}${name}`);
  if (pointer && added) yield { edits: [added, replace(pointer.span, name)], parameter: { name } };
}

export function addParameter({ code, typist }: Workbench, kernel: Kernel, declaration: string): TextEdit | undefined {
  const parameters = code.functionAt(kernel.span)?.parameters ?? [];
  const last = parameters.at(-1)?.extent;
  if (!last) return undefined;
  const onOwnLine = last.line !== parameters[0].extent?.line;
  return insert(last.end, onOwnLine ? typist.joined([',', declaration], last.start) : `, ${declaration}`);
}
