import type { Completion, EditorSupport, Grammar } from '../language';
import type { Builtin } from './builtin';
import type { Dialect } from './dialect';

/** It takes only a part of the dialect, so that the editor is downloaded without the compiler. */
export function editorSupport(
  grammar: Grammar,
  { vocabulary, builtins, findBuiltin }: Pick<Dialect, 'vocabulary' | 'builtins' | 'findBuiltin'>,
): EditorSupport {
  return {
    grammar,
    hover(word) {
      const builtin = findBuiltin(word);
      return builtin && describe(builtin, grammar);
    },
    completions: () => [
      ...[...vocabulary.keywords, ...vocabulary.typeNames].map((name): Completion => ({ name, kind: 'keyword' })),
      ...vocabulary.constantNames.map((name): Completion => ({ name, kind: 'constant' })),
      ...builtins.map(({ name, signatures }): Completion => ({ name, kind: 'function', signature: signatures[0] })),
    ],
  };
}

function describe({ signatures: written, isVariable, summary, types, widths }: Builtin, { id }: Grammar): string {
  const signatures = isVariable ? written.map((signature) => signature.replace('()', '')) : written;
  const code = signatures.length > 0 ? `\`\`\`${id}\n${signatures.join('\n')}\n\`\`\`\n` : '';
  const isGeneric = signatures.some((signature) => /\bT\b/.test(signature));
  const vectors = widths.some((width) => width > 1) ? ', or a vector of one' : '';
  return `${code}${summary}${isGeneric ? `\n\n\`T\` is ${types.join(', ')}${vectors}.` : ''}`;
}
